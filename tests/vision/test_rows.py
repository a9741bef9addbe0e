import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from treeferee.datasets.art import paint
from treeferee.datasets.stage import camera, project
from treeferee.vision.decks.teaching.rows import in_rows
from treeferee.vision.detection import Detection


@given(
    st.integers(2, 40),
    st.integers(2, 10),
    st.floats(0, 0.6),
    st.floats(-0.4, 0.4),
    st.integers(0, 99),
)
def test_reading_order_under_tilt_with_a_short_last_row(count, columns, tilt, roll, seed):
    rng = np.random.default_rng(seed)
    view = camera((3000, 3000), 60, tilt, rng.normal(0, 0.3), roll)
    spots = [(index % columns * 1.8 - 6, index // columns * 1.8 - 6) for index in range(count)]
    shapes = [paint.turned(paint.box(-0.5, -0.75, 0.5, 0.75), rng.uniform(0, 7)) for _ in spots]
    cards = [
        Detection(project(shape + spot + rng.normal(0, 0.07, 2), view))
        for shape, spot in zip(shapes, spots, strict=True)
    ]
    rows = in_rows([cards[index] for index in rng.permutation(count)])
    assert [card for row in rows for card in row] == cards
