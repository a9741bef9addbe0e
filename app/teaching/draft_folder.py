"""Drafts on the disk, so that they outlast a restart. Each is a folder that names no path."""

import re
import secrets
import shutil
import time
from functools import partial
from pathlib import Path

import msgspec

from treeferee.errors import InputError
from treeferee.teaching.draft import Draft, Finding, Photo, Step, Typed
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import DeckError, Game
from treeferee.vision.decks.manifest import FileReader, StoredReference

INDEX = "draft.json"
BLANK_KEPT_S = 24 * 3600  # a draft with nothing in it may still be open on a phone until then
_KEY = re.compile(r"[0-9a-f]{16}")


class _Photo(msgspec.Struct):
    """A `Photo`, with the names of its pictures' files in place of the pictures."""

    cards: list[StoredReference]
    listed: list[str]
    rows: list[int]
    round: bool
    findings: list[Finding]
    labels: str | None
    replacing: bool
    instead_of: str | None
    in_columns: bool
    copies: dict[str, int] = {}

    @classmethod
    def of(cls, photo: Photo) -> "_Photo":
        fields = vars(photo).copy()
        fields["cards"] = [StoredReference.of(card) for card in photo.cards]
        return cls(**fields)

    def opened(self, read: FileReader) -> Photo:
        fields = msgspec.structs.asdict(self)
        fields["cards"] = [card.opened(read) for card in self.cards]
        return Photo(**fields)


class Index(msgspec.Struct):
    """All of a draft but its pictures."""

    name: str
    game: Game | None
    adding: bool
    photos: list[_Photo]
    typed: dict[Step, Typed]
    state: str

    @property
    def is_blank(self) -> bool:
        return not self.photos and not any(typed.labels.strip() for typed in self.typed.values())


def _damaged(detail: object) -> InputError:
    return InputError(
        "this unfinished deck is damaged", "throw it away, and teach the cards again", detail=detail
    )


class DraftFolder:
    """Callers take turns: it has no lock of its own."""

    def __init__(self, data: Path) -> None:
        self._root = data / "drafts"

    def _folder(self, key: str) -> Path:
        if not (_KEY.fullmatch(key) and (self._root / key / INDEX).is_file()):
            raise InputError("that teaching has been finished or thrown away", "see under Decks")
        return self._root / key

    def _index(self, key: str) -> Index:
        try:
            return msgspec.json.decode((self._folder(key) / INDEX).read_bytes(), type=Index)
        except msgspec.DecodeError as error:
            raise _damaged(error) from None

    def indexes(self) -> dict[str, Index | None]:
        """By key, the newest first. One that is damaged is None."""
        found: dict[str, Index | None] = {}
        files = sorted(self._root.glob(f"*/{INDEX}"), key=lambda file: -file.stat().st_mtime)
        for key in filter(_KEY.fullmatch, (file.parent.name for file in files)):
            try:
                found[key] = self._index(key)
            except InputError:
                found[key] = None
        return found

    def begin(self, draft: Draft) -> str:
        """Returns its key, or that of the unfinished draft of the same deck."""
        for key, index in self.indexes().items():
            if index is None:
                continue
            if (index.name, index.game, index.adding) == (draft.name, draft.game, draft.adding):
                return key
            age_s = time.time() - (self._folder(key) / INDEX).stat().st_mtime
            if index.is_blank and age_s > BLANK_KEPT_S:
                self.discard(key)
        self.save(key := secrets.token_hex(8), draft)
        return key

    def load(self, key: str) -> Draft:
        index, read = self._index(key), partial(store.read_file, self._folder(key))
        try:
            photos = [photo.opened(read) for photo in index.photos]
        except DeckError as error:
            raise _damaged(error) from None
        return Draft(index.name, index.game, index.adding, photos, index.typed, index.state)

    def save(self, key: str, draft: Draft) -> None:
        """It is saved whole or not at all."""
        photos = [_Photo.of(photo) for photo in draft.photos]
        index = Index(draft.name, draft.game, draft.adding, photos, draft.typed, draft.state)
        pictures = {card.file: card.jpeg for photo in draft.photos for card in photo.cards}
        (self._root / key).mkdir(parents=True, exist_ok=True)
        store.write_files(self._root / key, pictures | {INDEX: msgspec.json.encode(index)})

    def picture(self, key: str, file: str) -> bytes:
        return store.picture(self._folder(key), file)

    def discard(self, key: str, seen: str | None = None) -> None:
        """`seen` is the state in which it was shown. A damaged draft has none."""
        folder, index = self._folder(key), self.indexes()[key]
        if index and seen not in (None, index.state):
            raise store.ChangedMeanwhileError
        shutil.rmtree(folder)
