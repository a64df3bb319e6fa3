"""Checks callers' arguments, and puts them in the forms that the compiled module takes."""

import json
import math
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

FilePath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = ArrayLike | FilePath | Mapping[str, Any]
"""What a scene's key can be set to: a number, a switch, a word, a path, or a list of those."""
Columns: TypeAlias = dict[str, NDArray[Any]]
"""Arrays of one length, by name. `pandas.DataFrame` takes them as they are."""

Float = TypeVar("Float", np.float32, np.float64)

MAX_U32 = 2**32 - 1
MAX_SECONDS = 1e6


def whole_number(name: str, value: SupportsIndex, least: int = 0, most: int = MAX_U32) -> int:
    """Also takes a float such as 1e6, if it is whole."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = None
    if number is None or not least <= number <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return number


def real_number(name: str, value: SupportsFloat) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a number, not {value!r}") from None


def seconds(name: str, value: float) -> float:
    number = real_number(name, value)
    if not 0 <= number <= MAX_SECONDS:
        raise ValueError(f"{name} must be from 0 to {MAX_SECONDS:.0f} seconds, not {value!r}")
    return number


def picture_size(size: Sequence[int]) -> tuple[int, int]:
    if np.shape(size) != (2,):
        raise ValueError(f"size must be a width and a height, such as (640, 360), not {size!r}")
    return whole_number("the width", size[0], least=1), whole_number("the height", size[1], least=1)


def matrix(name: str, rows: ArrayLike, widths: Sequence[int], dtype: type[Float]) -> NDArray[Float]:
    """The rows in C order. They may have any of `widths`, and are padded with zeros to the last."""
    try:
        array = np.asanyarray(rows)
        if array.dtype.kind not in "iufO":
            raise TypeError(f"its type is {array.dtype}")
        # What is masked or too large becomes NaN or infinite, which is then refused by its row.
        with np.errstate(over="ignore"):
            numbers = np.ma.filled(array.astype(dtype, copy=False), math.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be rows of real numbers, but {error}") from None
    if numbers.shape == (0,):
        numbers = numbers.reshape(0, widths[-1])
    if numbers.ndim != 2 or numbers.shape[1] not in widths:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise ValueError(f"{name} must have the shape {shapes}, not {numbers.shape}")
    if numbers.shape[1] < widths[-1]:
        numbers = np.pad(numbers, ((0, 0), (0, widths[-1] - numbers.shape[1])))
    return np.require(numbers, dtype, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def toml_keys(keys: Mapping[str, Value] | None) -> list[tuple[str, str]]:
    """Each key with its value as TOML."""
    if keys is None:
        return []
    if not isinstance(keys, Mapping) or not all(isinstance(key, str) for key in keys):
        raise ValueError(f'expected keys and their values, such as {{"species.cohesion": 2}}, not {keys!r}')
    return [(key, _toml(key, value)) for key, value in keys.items()]


def _toml(key: str, value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _toml(key, value.tolist())
        case os.PathLike():
            return _toml(key, os.fspath(value))
        case bool():
            return "true" if value else "false"
        case int() | float():
            return repr(value)
        case str():
            # JSON's strings are TOML's too, but for this one character.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case Mapping():
            pairs = (f"{_toml(key, name)} = {_toml(key, item)}" for name, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        case Sequence():
            return "[" + ", ".join(_toml(key, item) for item in value) + "]"
    raise ValueError(f"{key}: must be a number, a switch, a word or a list of those, not {value!r}")
