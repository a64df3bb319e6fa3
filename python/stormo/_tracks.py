"""Track files, simulated or filmed."""

from collections.abc import Mapping

from . import _native
from ._arguments import Columns, FilePath, Value, real_number, toml_keys


def read_tracks(path: FilePath, *, fps: float | None = None, columns: Mapping[str, str] | None = None) -> Columns:
    """Reads any file that `stormo analyze` does, into a row for each animal in each frame.

    The columns are step, time, id, x, y, z, vx, vy and vz, in meters and seconds, and `pandas.DataFrame` takes them.
    A gap has no row. A time or a velocity that is not known is NaN.

    Args:
        path: The file.
        fps: Frames a second, for a file with no times.
        columns: The file's own names for columns, such as `{"x": "pos_x"}`.
    """
    return _native.read_tracks(path, _options(fps, columns, None))


def analyze(
    path: FilePath,
    *,
    fps: float | None = None,
    columns: Mapping[str, str] | None = None,
    set: Mapping[str, Value] | None = None,
    adapter: str | None = None,
) -> Columns:
    """The measures of each frame of a track file, with the columns of `Simulation.measures`.

    It takes the arguments of `read_tracks`, and in `set` any keys of `measures` and `world`.
    """
    return _native.analyze(path, _options(fps, columns, set), adapter)


def _options(
    fps: float | None,
    columns: Mapping[str, str] | None,
    keys: Mapping[str, Value] | None,
) -> dict[str, object]:
    return {
        "fps": None if fps is None else real_number("fps", fps),
        "columns": list((columns or {}).items()),
        "set": toml_keys(keys),
    }
