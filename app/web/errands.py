"""Work that takes minutes, such as a replay. It runs apart, so that no call waits for it."""

import multiprocessing
import os
import secrets
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from treeferee.errors import InputError, UserError
from treeferee.game.phrases import phrase
from treeferee.hardware.tuning import tune_for_video
from treeferee.wording.languages import for_page, translated

Json = dict[str, Any]
KEPT = 200  # answers, for a phone that asks again


def _work(sender: Connection, work: Callable[[], Json], language: str) -> None:
    if hasattr(os, "nice"):  # Windows has none
        os.nice(10)
    tune_for_video()
    try:
        answer = work()
    except UserError as error:
        answer = {"error": for_page(error)}
    except OSError as error:
        answer = {"error": error.strerror or phrase("a file cannot be used")}
    sender.send(translated(answer, language))


class Errands:
    """One runs at a time, since each needs as much memory as a game."""

    def __init__(self) -> None:
        self._answers: dict[str, Json | None] = {}
        self._waiting: dict[str, str] = {}  # the keys of those that have no answer yet, by name
        self._turn, self._is_closed = threading.Lock(), False
        self._process: BaseProcess | None = None

    def _answer_of(self, work: Callable[[], Json], language: str) -> Json:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(sender, work, language), daemon=True)
        with receiver:
            with sender:
                process.start()
            self._process = process
            try:
                answer: Json = receiver.recv()
            finally:
                process.join()
        return answer

    def _run(self, name: str, work: Callable[[], Json], language: str) -> None:
        answer = translated({"error": phrase("Treeferee had a problem")}, language)
        try:
            with self._turn:
                answer = answer if self._is_closed else self._answer_of(work, language)
        except EOFError:
            pass  # it was stopped, or has printed why it failed
        finally:
            self._answers[self._waiting.pop(name)] = answer

    def start(self, name: str, work: Callable[[], Json], language: str) -> Json:
        """One with the name of another that is still to be answered is not done twice."""
        key = self._waiting.setdefault(name, new := secrets.token_hex(8))
        if key == new:
            for old in list(self._answers)[:-KEPT]:
                del self._answers[old]
            self._answers[key] = None
            threading.Thread(target=self._run, args=(name, work, language), daemon=True).start()
        return {"errand": key}

    def answer(self, key: str) -> Json | None:
        """None until it is done."""
        if key not in self._answers:
            raise InputError("that was cut off", "try again")
        return self._answers[key]

    def close(self) -> None:
        self._is_closed = True
        if self._process:
            self._process.terminate()
