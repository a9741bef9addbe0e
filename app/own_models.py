"""What `--model`, or `model` in the settings, names: a YOLO that was trained elsewhere."""

import contextlib
import shlex
from pathlib import Path

from treeferee import decks
from treeferee.errors import InputError, UserError
from treeferee.game.phrases import phrase
from treeferee.models.exported import ExportedModel, UnfitModelError
from treeferee.settings import read_settings
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detect.own_model import OwnModel, mismatch

_EXPORT = "export an OBB model with: yolo export model={} format=ncnn imgsz=256"


def _refusal(path: Path, reason: object, hint: str) -> InputError:
    return InputError(
        phrase("the model cannot be used: {reason}", reason=str(reason)),
        terminal=hint,
        page="whoever set Treeferee up can change the model in its settings",
        where=path,
    )


def _opened(path: Path) -> ExportedModel:
    """Any file of an export stands for its folder."""
    if not path.exists():
        raise _refusal(path, "there is no such folder", "check its name")
    if path.is_file() and path.suffix not in (".param", ".bin", ".yaml"):
        weights = shlex.quote(str(path)) if path.suffix == ".pt" else "best.pt"
        raise _refusal(path, "it is not an export for ncnn", _EXPORT.format(weights))
    try:
        return ExportedModel(path.parent if path.is_file() else path)
    except UnfitModelError as error:
        raise _refusal(path, error, _EXPORT.format("best.pt")) from None


class ChosenModel:
    """With no path, it is no model, and fits every deck."""

    def __init__(self, path: Path | None = None, *, is_for_every_deck: bool = False) -> None:
        self.path, self._is_for_every_deck = path, is_for_every_deck
        self._model = _opened(path) if path else None
        self._suited: dict[tuple[str, ...], OwnModel] = {}  # by the decks' types

    @classmethod
    def of(cls, given: Path | None, *, for_one_deck: bool = True) -> "ChosenModel":
        """One from the settings rests while a deck is played with that has other types."""
        saved = read_settings(folder := decks.data_folder()).model
        path = given or (folder / Path(saved).expanduser() if saved else None)
        return cls(path, is_for_every_deck=bool(given) and for_one_deck)

    def _stored_deck(self) -> Deck | None:
        """One whose types are its classes."""
        for name in decks.names() if self._model else ():
            with contextlib.suppress(UserError):  # `deck list` reports a damaged one
                if self._model and not mismatch(self._model, deck := decks.load(name)):
                    return deck
        return None

    @classmethod
    def for_play(cls, given: Path | None) -> "ChosenModel":
        """It is refused now, and not at the start of a game, if it fits no deck."""
        chosen = cls.of(given, for_one_deck=False)
        chosen.for_deck(chosen._stored_deck())
        return chosen

    def for_deck(self, deck: Deck | None) -> OwnModel | None:
        """None is the built-in deck."""
        if not (self.path and self._model):
            return None
        is_another_s = deck is None or mismatch(self._model, deck)
        if is_another_s and not self._is_for_every_deck and self._stored_deck():
            return None
        hint = "train it on what `treeferee deck dataset` makes of the deck"
        if deck is None:
            classes = ", ".join(self._model.names[:12])
            raise _refusal(self.path, f"it needs a taught deck with the types {classes}", hint)
        if deck.types not in self._suited:
            try:
                self._suited[deck.types] = OwnModel(self._model, deck)
            except UnfitModelError as error:
                raise _refusal(self.path, error, hint) from None
        return self._suited[deck.types]
