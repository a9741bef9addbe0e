"""Asks the `play` that is running on this machine for what only it can get from the camera."""

import http.client
import json
from pathlib import Path
from typing import Any

from treeferee.errors import InputError
from treeferee.live import access


def ask(folder: Path, route: str, body: dict[str, Any] | None = None) -> Any:
    """Call one of its routes over loopback. It is enough to be able to read the data folder."""
    found = access.running(folder)
    if found is None:
        raise InputError("Treeferee is no longer running")
    connection = http.client.HTTPConnection("127.0.0.1", found["port"], timeout=60)
    headers = {"Cookie": f"treeferee-key={access.secret(folder)}", "X-Treeferee": found["token"]}
    try:
        connection.request("GET" if body is None else "POST", route, json.dumps(body), headers)
        answer = json.load(response := connection.getresponse())
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"the running Treeferee does not answer: {error}") from None
    finally:
        connection.close()
    if response.status != http.client.OK:
        raise InputError(answer["error"])
    return answer
