"""What each player achieved in a game. A migrated game has it worked out when first needed."""

from contextlib import suppress

import msgspec

from treeferee.games import looking_back
from treeferee.games.parts import Feats
from treeferee.journal.store import Game, Journal


def _of(journal: Journal, game: Game) -> dict[str, Feats]:
    with suppress(ValueError):  # its result counts even if its entries cannot be read
        return looking_back.feats(journal, game)
    return {}


def of_games(journal: Journal, games: list[Game]) -> dict[int, dict[str, Feats]]:
    decoder = msgspec.json.Decoder(dict[str, Feats])
    kept = {number: decoder.decode(data) for number, data in journal.feats().items()}
    worked_out = {game.number: _of(journal, game) for game in games if game.number not in kept}
    journal.keep_feats(worked_out)
    return kept | worked_out
