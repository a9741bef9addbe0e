"""Reads what the page sends, without trusting it."""

from collections.abc import Collection
from typing import Any, TypeVar

from treeferee.errors import InputError

Choice = TypeVar("Choice", bound=str)
MAX_TEXT, MAX_ITEMS = 8000, 200


class Fields:
    def __init__(self, data: Any) -> None:
        if not isinstance(data, dict):
            raise InputError("the request is not a JSON object")
        self._data = data

    def __contains__(self, name: str) -> bool:
        return self._data.get(name) is not None

    def flag(self, name: str) -> bool:
        if not isinstance(value := self._data.get(name, False), bool):
            raise InputError(f"{name} must be true or false")
        return value

    def number(self, name: str, low: int = 0, high: int = 10**9) -> int:
        if type(value := self._data.get(name)) is not int or not low <= value <= high:
            raise InputError(f"{name} must be a whole number from {low} to {high}")
        return value

    def text(self, name: str) -> str:
        return self._checked(name, self._data.get(name))

    def texts(self, name: str) -> list[str]:
        if not isinstance(values := self._data.get(name, []), list) or len(values) > MAX_ITEMS:
            raise InputError(f"{name} must be a short list")
        return [self._checked(name, value) for value in values]

    def choice(self, name: str, options: Collection[Choice]) -> Choice:
        return chosen(name, self.text(name), options)

    @staticmethod
    def _checked(name: str, value: object) -> str:
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise InputError(f"{name} must be a short text")
        return value.encode(errors="replace").decode()


def chosen(name: str, text: str, options: Collection[Choice]) -> Choice:
    for option in options:
        if option == text:
            return option
    raise InputError(f"{name} cannot be {text[:40]!r}")
