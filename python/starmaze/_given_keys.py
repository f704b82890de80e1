"""Keys in whatever form a caller has them: names, files, a table's `key` column, or digits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from starmaze._engine import Job, Keys
from starmaze._settings import Path, path

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

KeyLike: TypeAlias = "Path | bytes | bytearray | ArrayLike"
KeysLike: TypeAlias = "KeyLike | Iterable[str] | Iterable[bytes]"


def read(keys: KeysLike, job: Job) -> tuple[Keys, bool]:
    """Also says whether it was one key, and no collection."""
    import numpy as np

    given = _plain(keys)
    if isinstance(given, os.PathLike):
        # A path names a file, even one called "gray".
        return Keys.resolve(os.path.join(os.curdir, path("the key's path", given)), job)
    if isinstance(given, str):
        return Keys.resolve(os.path.expanduser(given), job)
    if isinstance(given, bytes):
        return Keys.from_bytes([given]), True
    if isinstance(given, Mapping):
        raise TypeError("keys cannot be a mapping; give its values, or its `key` column")
    if isinstance(given, Iterable) and not hasattr(given, "__array__"):
        given = list(given)
        if (column := _column(given)) is not None:
            return column, False
    array = as_array(given)
    is_column = array.dtype.kind in "OUT" and array.ndim > 0 and array.shape[1:] in [(), (1,)]
    if is_column and (column := _column(array.ravel().tolist())) is not None:
        return column, False
    check_shape(array, "(digits,) or (count, digits)")
    if np.ma.is_masked(array):
        masked = np.argwhere(np.ma.getmaskarray(array))[0].tolist()
        raise ValueError(f"keys{masked} is masked, but a key needs every digit")
    return _pack(np.asarray(array)), array.ndim == 1


def as_array(values: Any) -> NDArray[Any]:  # noqa: ANN401 (whatever NumPy takes)
    """As `numpy.asarray`, but a mask stays, even that of a list's row."""
    import numpy as np

    parts = values if isinstance(values, list | tuple) else [values]
    has_mask = any(isinstance(part, np.ma.MaskedArray) for part in parts)
    return np.ma.asanyarray(values) if has_mask else np.asarray(values)


def check_shape(array: NDArray[Any], wanted: str) -> None:
    if array.ndim not in (1, 2):
        raise ValueError(f"the shape is {array.shape}, and must be {wanted}")


def _plain(cell: Any) -> Any:  # noqa: ANN401 (all else passes through)
    """A table's cell as `str` or `bytes`. NumPy would take other buffers for a byte a digit."""
    if type(cell).__name__ == "bytes_":
        raise TypeError("NumPy's byte strings drop a key's last zeros; keep keys as dtype=object")
    if hasattr(cell, "as_py"):  # pyarrow's
        return cell.as_py()
    is_view = isinstance(cell, memoryview) and isinstance(cell.obj, bytes | bytearray)
    return bytes(cell) if is_view or isinstance(cell, bytearray) else cell


def _column(cells: list[Any]) -> Keys | None:
    """The keys in a column of text or of packed bytes, or None if it holds neither."""
    if not set(map(type, cells)) <= {str, bytes}:
        # A database hands over each row as a tuple.
        cells = [_plain(c[0] if isinstance(c, tuple) and len(c) == 1 else c) for c in cells]
    if all(isinstance(cell, str) for cell in cells):
        return Keys.parse(cells)
    if all(isinstance(cell, bytes) for cell in cells):
        return Keys.from_bytes(cells)
    for kind in (str, bytes):
        fits = [isinstance(cell, kind) for cell in cells]
        if any(fits):
            at = fits.index(False)
            raise ValueError(f"key {at} is {cells[at]!r:.40}, but others are {kind.__name__}")
    return None


def _pack(array: NDArray[Any]) -> Keys:
    import numpy as np

    digits = np.atleast_2d(_unsigned(array))
    try:
        return Keys.pack(digits)
    except IndexError as bad:
        place = bad.args[-array.ndim :]
        raise ValueError(f"keys{list(place)} is {array[place]}, but a digit is 0 or 1") from None
    except ValueError as bad:
        raise ValueError(f"the shape is {array.shape}, and {bad}") from None


def _unsigned(array: NDArray[Any]) -> NDArray[np.unsignedinteger[Any]]:
    """The same digits, with no copy if they are integers. What is no digit becomes more than 1."""
    import numpy as np

    if array.dtype.kind == "O":  # as pandas' nullable integers are
        try:
            array = array.astype(float)
        except (TypeError, ValueError):
            raise ValueError(
                "not every cell is a digit; of a table, give the `key` column"
            ) from None
    if array.dtype.kind == "f":
        return np.where(array == 0, np.uint8(0), np.where(array == 1, np.uint8(1), np.uint8(2)))
    if array.dtype.kind not in "biu":
        raise TypeError(f"digits are booleans or integers, not {array.dtype}")
    return np.require(array, array.dtype.newbyteorder("="), "A").view(f"u{array.itemsize}")
