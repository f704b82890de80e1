"""The PDF files of `plot` and `draw`, as another program reads them."""

import numpy as np
import pypdfium2
import pytest
from matplotlib.image import imread


def page_of(file):
    [page] = pypdfium2.PdfDocument(file)
    return page


def test_a_narrow_figure_has_text_that_can_be_selected_and_read(command):
    command("sample --order 4,5 --p 0:1:0.1 --keys 1000 --seed 1 --out a")
    command("plot a --figure coverage-sd-by-p --width 86mm --title 'Größe ± ρ' --out a.pdf")
    page = page_of("a.pdf")
    width, height = page.get_size()
    assert width == pytest.approx(86 / 25.4 * 72, abs=0.01)
    letters = page.get_textpage()
    text = letters.get_text_range()
    assert all(
        words in text for words in ["Größe ± ρ", "order 4", "Standard deviation of coverage"]
    )
    for at in [at for at, letter in enumerate(text) if letter.isdigit()]:
        left, bottom, right, top = letters.get_charbox(at)
        # A digit of 7-point type is 4.8 points tall.
        assert top - bottom > 4.8 and 0 < left < right < width and 0 < bottom < top < height


@pytest.mark.parametrize(
    "drawing", ["plot a --figure joint", "plot a --figure cycles-log", "draw floorplan --solution"]
)
def test_a_pdf_looks_like_the_png(command, drawing):
    command("sample --keys 100k --seed 1 --out a")
    for extension in ["pdf", "png"]:
        command(f"{drawing} --out a.{extension}")
    drawn = page_of("a.pdf").render(300 / 72, rev_byteorder=True).to_numpy()[:, :, :3]
    arrays = [drawn, 255 * imread("a.png")]
    height, width = (min(array.shape[axis] for array in arrays) // 10 for axis in (0, 1))
    # Each square of 10 pixels, since the two smooth their edges differently.
    a, b = (
        array[: 10 * height, : 10 * width].reshape(height, 10, width, 10, 3).mean(axis=(1, 3))
        for array in arrays
    )
    assert a.min() < 100 and np.abs(a - b).max() < 70
