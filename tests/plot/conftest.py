import warnings

import pytest
from matplotlib import pyplot, rcParams


@pytest.fixture(autouse=True)
def _every_figure_draws_and_leaves_the_settings_alone():
    pyplot.switch_backend("agg")
    pyplot.close("all")
    before = dict(rcParams)
    yield
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # A missing glyph, or a collapsed layout.
        for number in pyplot.get_fignums():
            pyplot.figure(number).draw_without_rendering()
    pyplot.close("all")
    assert dict(rcParams) == before


@pytest.fixture
def texts():
    return lambda labels: [label.get_text() for label in labels]
