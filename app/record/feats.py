"""What each player achieved in a game. A migrated game has it worked out when first needed."""

from contextlib import suppress

import msgspec

from treeferee.games import looking_back
from treeferee.games.parts import Feats
from treeferee.journal.store import Game, Journal


def of_games(journal: Journal, games: list[Game]) -> dict[int, dict[str, Feats]]:
    kept, worked_out = journal.feats(), {}
    for game in games:
        if game.number not in kept:
            worked_out[game.number] = "{}"
            with suppress(ValueError):  # its result counts even if its entries cannot be read
                worked_out[game.number] = msgspec.json.encode(
                    looking_back.feats(journal, game)
                ).decode()
    journal.keep_feats(worked_out)
    decoder = msgspec.json.Decoder(dict[str, Feats])
    return {number: decoder.decode(data) for number, data in (kept | worked_out).items()}
