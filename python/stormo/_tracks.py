"""Track files, simulated or filmed."""

import json
import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack

from . import _native
from ._arguments import Columns, FilePath, Value, real_number, toml_keys

_NUMBERS = ("fps", "scale", "likelihood", "turn_span")


class Reading(TypedDict, total=False):
    """What a track file does not say itself. Each is as the option of `stormo analyze` with that name."""

    fps: float | None
    """Frames a second, for a file with no times."""
    scale: float | None
    """Meters for each unit of the file."""
    columns: Mapping[str, str]
    """The file's own names for columns, such as `{"x": "pos_x"}`."""
    layout: str
    """Settles the layout of a file that could have several."""
    parts: Sequence[str]
    """The body parts whose middle is an animal's position."""
    likelihood: float
    """A part that DeepLabCut gives a lower likelihood is lost."""
    up: Literal["y", "z"]
    """The file's axis that is up."""
    species: str
    """Reads only the animals of this species."""
    turn_span: float
    """For a report: about how long the animals take to begin a turn."""
    set: Mapping[str, Value]
    """Keys of `measures` and `world`."""


def read_tracks(path: FilePath, **reading: Unpack[Reading]) -> Columns:
    """Reads any file that `stormo analyze` does, into a row for each animal in each frame.

    The columns are step, time, id, any species, x, y, z, vx, vy and vz, and `pandas.DataFrame` takes them. Lengths are
    in meters if the file or `scale` tells how, and otherwise stay in the file's unit. A gap has no row. A time or a
    velocity that is not known is NaN. What was recognized and assumed is logged to "stormo", at the level INFO.
    """
    columns, description = _native.read_tracks(path, _options(reading))
    logging.getLogger("stormo").info("%s is %s", path, description)
    return columns


def analyze(path: FilePath, *, adapter: str | None = None, **reading: Unpack[Reading]) -> Columns:
    """The measures of each frame of a track file, with the columns of `Simulation.measures`."""
    return _native.analyze(path, _options(reading), adapter)


def report(
    *files: FilePath | tuple[FilePath, Reading],
    out: FilePath | None = None,
    adapter: str | None = None,
) -> list[dict[str, Any]]:
    """Takes the figures of field studies from track files, as `stormo analyze --json` does.

    Args:
        files: Each is a path, or a path and how to read it, such as `("fish.h5", {"fps": 50, "scale": 0.0004})`.
        out: An .html file to write the page of plots to, with the files side by side.
        adapter: Picks the GPU whose name contains this text.

    Returns:
        A dict for each file.
    """
    if not files:
        raise ValueError("name at least one track file")
    if out is not None and not os.fspath(out).lower().endswith((".html", ".htm")):
        raise ValueError(f"{out}: a report is a web page; end its name in .html")
    pairs = [(file[0], _options(file[1])) if isinstance(file, tuple) else (file, _options({})) for file in files]
    return list(json.loads(_native.report(pairs, out, adapter))["files"])


def _options(reading: Mapping[str, Any]) -> dict[str, object]:
    if unknown := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"no option is named {min(unknown)}; choose from {', '.join(Reading.__annotations__)}")
    if reading.get("up", "y") not in ("y", "z"):
        raise ValueError(f'up must be "y" or "z", not {reading["up"]!r}')
    parts = reading.get("parts", [])
    return {name: None if reading.get(name) is None else real_number(name, reading[name]) for name in _NUMBERS} | {
        "columns": list(reading.get("columns", {}).items()),
        "layout": reading.get("layout"),
        "parts": [parts] if isinstance(parts, str) else list(parts),
        "is_z_up": reading.get("up") == "z",
        "species": reading.get("species"),
        "set": toml_keys(reading.get("set")),
    }
