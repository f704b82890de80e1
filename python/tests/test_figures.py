import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import starmaze

FORMATS = ["svg", "png", "pdf", "csv"]


@pytest.fixture
def sweep():
    return starmaze.sample(order=4, p=[0.2, 0.5, 0.7], keys=500, seed=1, out="sweep")


def saved(figure, name):
    for extension in FORMATS:
        figure.save(f"{name}.{extension}")
    return [Path(f"{name}.{extension}").read_bytes() for extension in FORMATS]


@pytest.mark.parametrize("name", ["coverage-by-p", "coverage-order4-p0.5", "joint-order4-p0.5"])
def test_data_is_the_csv_file_and_both_survive_a_pickle(sweep, name):
    figure = sweep.plot(name, width="86mm", dpi=50)
    copy = pickle.loads(pickle.dumps(figure))
    assert saved(copy, "copy") == saved(figure, "figure")
    table = pd.read_csv("figure.csv")
    assert len(table) > 3
    pd.testing.assert_frame_equal(figure.data, table, check_exact=True)
    pd.testing.assert_frame_equal(copy.data, table, check_exact=True)


def test_the_arguments_are_the_flags_of_the_command(sweep, command):
    with pytest.warns(UserWarning, match="the range hides 1 of 3 values"):
        figure = sweep.plot(
            x_scale="log", x_range=np.array([0.3, 1]), y_range="0:16", x_label="P", y_label=""
        )
    flags = "--x-scale log --x-range 0.3:1 --y-range 0:16 --x-label P --y-label ''"
    command(f"plot sweep {flags} --out a.svg")
    assert figure._repr_svg_() == Path("a.svg").read_text(encoding="utf-8")
    assert figure.data.query("series == 'order 4'").x.tolist() == [0.5, 0.7]


def test_save_takes_its_own_dpi_or_else_that_of_plot(sweep):
    figure = sweep.plot(width="3in", dpi=50)
    for dpi, pixels in [(100, 300), (None, 150)]:
        figure.save("a.png", dpi=dpi)
        with Image.open("a.png") as image:
            assert (image.width, round(image.info["dpi"][0])) == (pixels, pixels / 3)


def test_labels_that_look_like_numbers_or_formulas_stay_text():
    census = starmaze.census(2)
    figure = census.plot(over=[census, census], labels=["007", "NA", "=1"])
    assert figure.data.series.unique().tolist() == ["007", "NA", "=1"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"x_range": (2, 1)}, ValueError, "lower end first"),
        ({"x_range": (0, float("nan"))}, ValueError, "x_range: .* is no range"),
        ({"x_range": (1, 2, 3)}, TypeError, "x_range takes two numbers"),
        ({"y_range": 5}, TypeError, "y_range takes two numbers"),
        ({"y_range": (0, 1), "y_scale": "log"}, ValueError, "reaches 0"),
        ({"dpi": 10**6}, ValueError, "10 to 2400"),
    ],
)
def test_bad_choices_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        starmaze.census(2).plot(**arguments)
