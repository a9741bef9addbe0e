"""Asks the `play` that is running on this machine for what only it can get from the camera."""

import http.client
import json
from pathlib import Path
from typing import Any

from treeferee.errors import InputError
from treeferee.live import access


def fetch(folder: Path, route: str, body: dict[str, Any] | None = None) -> bytes:
    """Call one of its routes over loopback. It is enough to be able to read the data folder."""
    found = access.running(folder)
    if found is None:
        raise InputError("Treeferee is no longer running")
    connection = http.client.HTTPConnection("127.0.0.1", found.port, timeout=60)
    headers = {"Cookie": f"treeferee-key={found.secret or ''}", "X-Treeferee": found.token}
    try:
        connection.request("GET" if body is None else "POST", route, json.dumps(body), headers)
        answer = (response := connection.getresponse()).read()
        refusal = response.status != http.client.OK and json.loads(answer)["error"]
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"the running Treeferee does not answer: {error}") from None
    finally:
        connection.close()
    if refusal:
        raise InputError(refusal)
    return answer


def ask(folder: Path, route: str, body: dict[str, Any] | None = None) -> Any:
    return json.loads(fetch(folder, route, body))
