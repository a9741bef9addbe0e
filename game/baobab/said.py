"""Everything that may be said in a game of Baobab."""

from enum import Enum, auto


class Said(Enum):
    PLACED = auto()
    STOPPED = auto()
    AGREED = auto()
    # Penalties
    MISSED = auto()
    DECLINED = auto()
    TOUCHES_BEES = auto()
    TOO_FEW_FOR_A_SNAKE = auto()
    NOT_BETWEEN = auto()
    GROUND_ON_TREE = auto()
    WRONG_TECHNIQUE = auto()
    FELL = auto()
    # Fouls
    FOURTH_CARD = auto()
    OUT_OF_TURN = auto()
    # Corrections
    MORE_FELL = auto()
    SET_ASIDE = auto()
    PUT_RIGHT = auto()
    MOVED_ONTO_BEES = auto()
    CONCEDED = auto()
    PILE_EMPTY = auto()
    PILE_NOT_EMPTY = auto()
    COUNTED_DRAW = auto()
    COUNTED_PENALTIES = auto()
    COUNTED_BOTH = auto()
    # Questions
    ASK_NOT_THEIR_TURN = auto()
    ASK_OTHER_ARM = auto()
    ASK_NO_ARM = auto()
    ASK_BLAME = auto()
    ASK_FACE_UNSEEN = auto()
    ASK_RIVAL = auto()
    ASK_LOST = auto()
    ASK_LAID = auto()
    ASK_BEE_FAINT = auto()
    ASK_BEE_NEAR = auto()
    ASK_BEE_UNCLEAR = auto()
    ASK_GROUND_NEAR = auto()
    ASK_GROUND_UNCLEAR = auto()
    ASK_SNAKE_UNCOVERED = auto()
    ASK_SNAKE_NEAR = auto()
    ASK_SNAKE_ON_LID = auto()
    ASK_COLLAPSE = auto()
    ASK_FALL_UNSEEN = auto()
    ASK_FALL_TOO_MANY = auto()
    ASK_CHANGED = auto()
    ASK_CHANGED_WHILE_AWAY = auto()
