"""Sends the events to an MQTT broker, and describes them to Home Assistant."""

import json
import queue
import re
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from treeferee.errors import InputError
from treeferee.events.stream import Stream
from treeferee.game.calls import CallType

PORTS = {"mqtt": 1883, "mqtts": 8883}
TOPIC, HOME_ASSISTANT = "treeferee", "homeassistant"
AT_LEAST_ONCE = 1  # MQTT's quality of service. The library keeps such a message until it is taken
RETRY_S, LAST_WORDS_S = (1, 15), 2
_FORM = "write it as mqtt://user:password@host:1883/topic, in which only the host is needed"


def address_of(text: str) -> SplitResult:
    """The error leaves the text out, since it may hold a password."""
    scheme, _, rest = text.rpartition("://") if "://" not in text else text.partition("://")
    login, at, place = rest.rpartition("@")
    try:
        login = re.sub(r"[#/?\[\]]", lambda sign: f"%{ord(sign[0]):X}", login)
        address = urlsplit(f"{scheme.lower() or 'mqtt'}://{login}{at}{place}")
        is_sound = (
            address.scheme in PORTS and address.port != 0 and not re.search(r"[+#?\s]", place)
        )
        if is_sound and address.hostname and address.hostname.encode("idna"):
            return address
    except ValueError:
        pass
    raise InputError("that is no broker's address", _FORM)


def _description(topic: str) -> dict[str, Any]:
    """For Home Assistant's discovery of a device."""
    name = re.sub(r"\W", "_", topic, flags=re.ASCII)
    with_its_kind = "{{ dict(value_json, event_type=value_json.type) | to_json }}"
    winners = "{{ (value_json.winners or []) | join(', ') if value_json.type == 'result' else '' }}"
    components: dict[str, dict[str, Any]] = {
        "call": {"platform": "event", "name": "Call", "value_template": with_its_kind},
        "text": {
            "platform": "sensor",
            "name": "Last call",
            "value_template": "{{ value_json.text[:255] }}",
        },
        "winner": {"platform": "sensor", "name": "Winner", "value_template": winners},
    }
    components["call"]["event_types"] = [*CallType, "started", "warning", "result"]
    return {
        "device": {"identifiers": [name], "name": "Treeferee"},
        "origin": {"name": "Treeferee"},
        "components": {
            key: one | {"unique_id": f"{name}_{key}"} for key, one in components.items()
        },
        "state_topic": f"{topic}/events",
        "availability_topic": f"{topic}/status",
    }


class Broker:
    """All of its work is done on threads of its own."""

    def __init__(self, address: SplitResult, stream: Stream, warn: Callable[[str], None]) -> None:
        try:
            from paho.mqtt import client, enums
        except ModuleNotFoundError:
            raise InputError(
                "a broker needs the `mqtt` extra",
                "install paho-mqtt with the pip beside `treeferee`",
            ) from None
        self._topic, self._warn, self._problem = unquote(address.path).strip("/") or TOPIC, warn, ""
        self._client = client.Client(enums.CallbackAPIVersion.VERSION2)
        if address.username:
            self._client.username_pw_set(unquote(address.username), unquote(address.password or ""))
        if address.scheme == "mqtts":
            self._client.tls_set()
        self._client.reconnect_delay_set(*RETRY_S)
        self._client.will_set(f"{self._topic}/status", "offline", retain=True)
        self._client.on_connect = lambda _, __, ___, answer, ____: self._connected(answer)
        self._client.on_connect_fail = lambda *_: self._note("it cannot be reached")
        self._taken = queue.SimpleQueue[int]()  # the numbers of messages
        self._client.on_publish = lambda _, __, number, *___: self._taken.put(number)
        self._client.connect_async(str(address.hostname), address.port or PORTS[address.scheme])
        self._client.loop_start()
        self._sender = threading.Thread(target=self._send, args=(stream,), daemon=True)
        self._sender.start()

    def _note(self, problem: str) -> None:
        if problem and problem != self._problem:
            self._warn(f"Broker: {problem}. The events wait, and it is tried again.")
        self._problem = problem

    def _connected(self, answer: Any) -> None:
        """A broker that has been restarted may have forgotten what it was to keep."""
        self._note(f"it says: {answer}" if answer.is_failure else "")
        if not answer.is_failure:
            description = _description(self._topic)
            where = f"{HOME_ASSISTANT}/device/{description['device']['identifiers'][0]}/config"
            self._client.publish(where, json.dumps(description), retain=True)
            self._client.publish(f"{self._topic}/status", "online", retain=True)

    def _send(self, stream: Stream) -> None:
        """One at a time, since the library may reorder those that wait for a connection."""
        for event in stream.follow():
            sent = self._client.publish(f"{self._topic}/events", json.dumps(event), AT_LEAST_ONCE)
            while self._taken.get() != sent.mid:
                pass

    def close(self) -> None:
        """Call it once the stream is closed."""
        self._sender.join(LAST_WORDS_S)
        if self._client.is_connected():
            last = self._client.publish(f"{self._topic}/status", "offline", AT_LEAST_ONCE, True)
            if not last.rc:
                last.wait_for_publish(LAST_WORDS_S)
        self._client.disconnect()
