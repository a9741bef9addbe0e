"""Everything that may be said in a game of Arboretum."""

from enum import Enum, auto


class Said(Enum):
    PLANTED = auto()
    DISCARDED = auto()
    DREW = auto()
    DREW_OWN = auto()
    LAST_TURN = auto()
    LAST_TURN_OF = auto()
    ENDED = auto()
    HAND_TOLD = auto()
    SPECIES = auto()
    # Fouls
    NOT_ADJACENT = auto()
    OUT_OF_TURN = auto()
    MISSING_DISCARD = auto()
    INSIDE_PILE = auto()
    DISTURBED = auto()
    # Corrections
    PILE_IS_BACK = auto()
    PLAY_ON = auto()
    SWAPPED = auto()
    RENAMED = auto()
    SURVEYED = auto()
    HAND_CHANGED = auto()
    # Questions
    ASK_HARD_TO_READ = auto()
    ASK_BESIDE = auto()
    ASK_BESIDE_HIDDEN = auto()
    ASK_REARRANGED = auto()
    ASK_PLACE_TAKEN = auto()
    ASK_ON_TABLE_ALREADY = auto()
    ASK_SPECIES_TOO_MANY = auto()
    ASK_NO_PLANTING = auto()
    ASK_NO_DISCARD = auto()
    ASK_TURN_UNSEEN = auto()
    ASK_TOO_FEW_DRAWS = auto()
    ASK_TOO_MANY_DRAWS = auto()
    ASK_CLEARED = auto()
    ASK_HOLDS = auto()
    ASK_HAND_SIZE = auto()
    ASK_TWICE = auto()
    ASK_IN_PIECES = auto()
