"""Reads Stormo's files with other people's readers, and holds them to the CSV of the same run."""

import csv
import itertools
import math
import sys

import numpy as np


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def frames_of(path):
    """Each frame's boids and predators."""
    for _, rows in itertools.groupby(rows_of(path), lambda row: row["time"]):
        rows = list(rows)
        yield [[row for row in rows if row["role"] == role] for role in ("boid", "predator")]


def numbers(rows, names):
    return np.array([[row[name] for name in names.split()] for row in rows], dtype=np.float32).reshape(-1, len(names.split()))


def parquet(path, table):
    import pyarrow.parquet as pq

    found, rows = pq.read_table(path), rows_of(table)
    assert found.column_names == list(rows[0]) and found.num_rows == len(rows)
    kinds = {"int64": int, "float": np.float32, "double": float, "bool": lambda cell: cell == "true"}
    for name, column in zip(found.column_names, found.columns):
        read = kinds.get(str(column.type), lambda cell: cell.removeprefix("'"))
        assert column.to_pylist() == [read(row[name]) if row[name] else None for row in rows], name
    notes = {key.decode(): value.decode() for key, value in pq.read_metadata(path).metadata.items()}
    print(pq.read_metadata(path).num_row_groups, *(f"{field.name}:{field.type}" for field in found.schema))
    print(notes["stormo_version"], notes["stormo_seed"], notes["stormo_adapter"])


def ply(pattern, table):
    from plyfile import PlyData

    for number, frame in enumerate(frames_of(table)):
        data = PlyData.read(pattern % number)
        for points, rows in zip([data["vertex"], data["predator"]], frame):
            assert points.count == len(rows)
            for name in set(points.data.dtype.names) - {"species"}:
                np.testing.assert_array_equal(points[name], numbers(rows, name).ravel(), name)
    print(number + 1, sorted(set(data["vertex"]["species"].tolist())), *data["vertex"].data.dtype.names)


def check_attitude(matrix, row):
    from pxr import Gf

    heading = Gf.Vec3d(*numbers([row], "vx vy vz")[0].tolist()).GetNormalized()
    nose, right = (matrix.TransformDir(Gf.Vec3d(*axis)).GetNormalized() for axis in [(0, 0, 1), (-1, 0, 0)])
    assert (nose - heading).GetLength() < 3e-3
    dip = math.sin(math.radians(float(row["bank"]))) * math.hypot(heading[0], heading[2])
    assert abs(right[1] + dip) < 3e-3, "a bank above 0 lowers the right wing"
    np.testing.assert_allclose(matrix.ExtractTranslation(), numbers([row], "x y z")[0], rtol=1e-6)


def usd(path, table):
    from pxr import Usd, UsdGeom, UsdValidation

    stage = Usd.Stage.Open(path)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = [fault.GetMessage() for fault in UsdValidation.ValidationContext(validators).Validate(stage)]
    # usd-core comes without the definitions of the standard shaders.
    assert not [fault for fault in faults if "sdrRegistry" not in fault], faults
    flock = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Stormo/Flock"))
    bodies = [stage.GetPrimAtPath(target) for target in flock.GetPrototypesRel().GetTargets()]
    hunters = [prim for prim in stage.Traverse() if prim.GetName().startswith("Predator_")]
    frames, codes = list(frames_of(table)), flock.GetPositionsAttr().GetTimeSamples()
    assert len(codes) == len(frames) and (codes[0], codes[-1]) == (stage.GetStartTimeCode(), stage.GetEndTimeCode())
    for code, (boids, predators) in zip(codes, frames):
        assert abs(code / stage.GetTimeCodesPerSecond() - float((boids + predators)[0]["time"])) < 1e-9
        assert list(flock.GetIdsAttr().Get(code)) == [int(row["id"]) for row in boids]
        names = [bodies[index].GetMetadata("displayName") for index in flock.GetProtoIndicesAttr().Get(code)]
        assert names == [row["species"].removeprefix("'") for row in boids]
        np.testing.assert_array_equal(np.reshape(flock.GetPositionsAttr().Get(code), (-1, 3)), numbers(boids, "x y z"))
        np.testing.assert_array_equal(np.reshape(flock.GetVelocitiesAttr().Get(code), (-1, 3)), numbers(boids, "vx vy vz"))
        beat = UsdGeom.PrimvarsAPI(flock).GetPrimvar("beat")
        assert beat.GetInterpolation() == "vertex"
        np.testing.assert_array_equal(beat.Get(code), numbers(boids, "beat").ravel())
        for matrix, row in zip(flock.ComputeInstanceTransformsAtTime(code, code), boids, strict=True):
            check_attitude(matrix, row)
        shown = [prim for prim in hunters if UsdGeom.Imageable(prim).ComputeVisibility(code) != "invisible"]
        for prim, row in zip(shown, predators, strict=True):
            check_attitude(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(code), row)
    lengths = [np.ptp(np.array(UsdGeom.Mesh(body).GetPointsAttr().Get())[:, 2]) for body in bodies]
    print(*(f"{code:g}" for code in codes), *(f"{length:.2f} m" for length in lengths))


def project(path, code):
    """Where the file's camera sees its first boid, as shares of the picture from the top left."""
    from pxr import Gf, Usd, UsdGeom

    stage, code = Usd.Stage.Open(path), float(code)
    frustum = UsdGeom.Camera(stage.GetPrimAtPath("/Stormo/Camera")).GetCamera(code).frustum
    position = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Stormo/Flock")).GetPositionsAttr().Get(code)[0]
    x, y, depth = (frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix()).Transform(Gf.Vec3d(position))
    assert -1 < depth < 1
    print((1 + x) / 2, (1 - y) / 2)


def convert(table, path, compression):
    """As another program would save a CSV: with doubles, nulls, small groups and its own kinds of id and time."""
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    found = pyarrow.csv.read_csv(table)
    found = found.set_column(found.column_names.index("frame"), "Frame", found["frame"].cast(pa.uint32()))
    names = pa.array([f"fish {number}" for number in found["id"].to_pylist()]).dictionary_encode()
    found = found.set_column(found.column_names.index("id"), "id", names)
    found = found.append_column("outline", pa.array([[1.0, 2.0]] * found.num_rows))
    pq.write_table(found, path, compression=compression, row_group_size=7)


def durations(path):
    """Times as pandas saves a timedelta: bare whole numbers, whose unit is in its own note."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.table({"time": pa.array([0, 500_000_000], pa.duration("ns")), "id": [1, 1], "x": [0, 1], "y": [0, 0]})
    note = '{"columns": [{"name": "time", "field_name": "time", "numpy_type": "timedelta64[ns]"}]}'
    pq.write_table(table.replace_schema_metadata({"pandas": note}), path)


globals()[sys.argv[1]](*sys.argv[2:])
