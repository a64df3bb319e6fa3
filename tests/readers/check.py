"""Reads Stormo's files with other people's readers, and compares them with the CSV of the same run."""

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

    flow = numbers([row], "flow_x flow_y flow_z") if "flow_x" in row else 0
    heading = Gf.Vec3d(*(numbers([row], "vx vy vz") - flow)[0].tolist()).GetNormalized()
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
    predator_prims = [prim for prim in stage.Traverse() if prim.GetName().startswith("Predator_")]
    frames, codes = list(frames_of(table)), flock.GetPositionsAttr().GetTimeSamples()
    if "frame" in frames[0][0][0]:
        # A film has no frame at its very end.
        frames.pop()
    assert len(codes) == len(frames) and (codes[0], codes[-1]) == (stage.GetStartTimeCode(), stage.GetEndTimeCode())
    sizes = {}
    for code, (boids, predators) in zip(codes, frames):
        assert abs(code / stage.GetTimeCodesPerSecond() - float((boids + predators)[0]["time"])) < 1e-9
        assert list(flock.GetIdsAttr().Get(code)) == [int(row["id"]) for row in boids]
        names = [bodies[index].GetMetadata("displayName") for index in flock.GetProtoIndicesAttr().Get(code)]
        assert names == [row["species"].removeprefix("'") for row in boids]
        np.testing.assert_array_equal(np.reshape(flock.GetPositionsAttr().Get(code), (-1, 3)), numbers(boids, "x y z"))
        np.testing.assert_array_equal(np.reshape(flock.GetVelocitiesAttr().Get(code), (-1, 3)), numbers(boids, "vx vy vz"))
        for name in {"beat", "bank", "effort", "neighbors", "fear", "leader"} & set(frames[0][0][0]):
            primvar = UsdGeom.PrimvarsAPI(flock).GetPrimvar(name)
            assert primvar.GetInterpolation() == "vertex"
            np.testing.assert_array_equal(primvar.Get(code), numbers(boids, name).ravel())
        for matrix, row in zip(flock.ComputeInstanceTransformsAtTime(code, code), boids, strict=True):
            check_attitude(matrix, row)
            size = matrix.GetRow3(2).GetLength()
            assert abs(sizes.setdefault(row["id"], size) - size) < 5e-3, "each boid keeps its size"
        shown = [prim for prim in predator_prims if UsdGeom.Imageable(prim).ComputeVisibility(code) != "invisible"]
        for prim, row in zip(shown, predators, strict=True):
            check_attitude(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(code), row)
    lengths = [np.ptp(np.array(UsdGeom.Mesh(body).GetPointsAttr().Get())[:, 2]) for body in bodies if "_pose" not in body.GetName()]
    print(*(f"{code:g}" for code in codes), *(f"{length:.2f} m" for length in lengths))
    print(f"sizes {min(sizes.values()):.1f} to {max(sizes.values()):.1f}")


def poses(path):
    """Each animal's prototype is the pose of its beat, and the poses are one body that goes smoothly through a cycle."""
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(path)
    for prim in ["Flock", "Predator_0/Body"]:
        instancer = UsdGeom.PointInstancer(stage.GetPrimAtPath(f"/Stormo/{prim}"))
        meshes = [UsdGeom.Mesh(stage.GetPrimAtPath(target)) for target in instancer.GetPrototypesRel().GetTargets()]
        assert len({len(mesh.GetFaceVertexIndicesAttr().Get()) for mesh in meshes}) == 1
        rest, *posed = [np.array(mesh.GetPointsAttr().Get()) for mesh in meshes]
        size, cycle = np.ptp(rest, axis=0).max(), np.array(posed[:16])
        reach = np.linalg.norm(cycle - rest, axis=2).max() / size
        jump = np.linalg.norm(cycle - np.roll(cycle, 1, axis=0), axis=2).max() / size
        assert 0.03 < reach < 0.6 and 0 < jump < 0.8 * reach, (prim, reach, jump)
        print(f"{prim} moves by up to {reach:.2f} of its size;", end=" ")
    flock = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Stormo/Flock"))
    indices = np.array(flock.GetProtoIndicesAttr().Get(10))
    beats = np.array(UsdGeom.PrimvarsAPI(flock).GetPrimvar("beat").Get(10))
    assert len(set(indices)) > 8
    np.testing.assert_array_equal(indices[indices > 0] - 1, np.round(16 * beats[indices > 0]) % 16)


def obstacle(path, *codes):
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(path)
    for code in codes:
        box = UsdGeom.Imageable(stage.GetPrimAtPath("/Stormo/Obstacle_0")).ComputeWorldBound(float(code), "default")
        print(*(f"{part:.2f}" for part in box.ComputeCentroid()))


def exr(path, deep_pixels, stage_path, table, frame):
    """Compares the colors with a 16-bit picture's, and the passes with the tracks as the USD file's camera sees them."""
    import OpenEXR
    from pxr import Usd, UsdGeom

    channels = {name: each.pixels for name, each in OpenEXR.File(path, separate_channels=True).channels().items()}
    height, width = channels["Z"].shape
    straight = np.fromfile(deep_pixels, np.uint16).reshape(height, width, 4) / 65535
    linear = np.where(straight < 0.04045, straight / 12.92, ((straight + 0.055) / 1.055) ** 2.4)
    for index, name in enumerate("RGB"):
        np.testing.assert_allclose(channels[name], linear[..., index] * straight[..., 3], atol=1e-3)
    np.testing.assert_allclose(channels["A"], straight[..., 3], atol=1e-3)
    assert (channels["Z"][channels["id"] == 0] == np.float32(1e10)).all()

    stage = Usd.Stage.Open(stage_path)

    def seen(code):
        """By each animal's number in the id pass: its place in pixels, rightward and upward, and its depth."""
        frustum = UsdGeom.Camera(stage.GetPrimAtPath("/Stormo/Camera")).GetCamera(code).frustum
        view, lens = np.array(frustum.ComputeViewMatrix()), np.array(frustum.ComputeProjectionMatrix())
        boids, predators = list(frames_of(table))[code]
        points = np.pad(numbers(boids + predators, "x y z"), ((0, 0), (0, 1)), constant_values=1) @ view
        clip = points @ lens
        places = (0.5 + 0.5 * clip[:, :2] / clip[:, 3:]) * [width, height]
        ids = [int(row["id"]) + 1 for row in boids] + [2**32 - 1 - int(row["id"]) for row in predators]
        return dict(zip(ids, np.column_stack([places, -points[:, 2]])))

    now, later = seen(int(frame)), seen(int(frame) + 1)
    depth_errors, motion_errors, motions = [], [], []
    for number, (x, y, depth) in now.items():
        pixel = int(height - y), int(x)
        if 0 <= x < width and 0 < y <= height and channels["id"][pixel] == number:
            motions.append(later[number][:2] - [x, y])
            depth_errors.append(abs(channels["Z"][pixel] / depth - 1))
            motion_errors.append(np.hypot(*(motions[-1] - [channels["motion.u"][pixel], channels["motion.v"][pixel]])))
    usual_motion = np.median(np.linalg.norm(motions, axis=1))
    print(f"{len(motions)} of {len(now)} own their pixel; depth is off by up to {max(depth_errors):.4f} of itself,", end=" ")
    print(f"and motion by a median of {np.median(motion_errors):.4f} and up to {max(motion_errors):.4f}, of {usual_motion:.3f} pixels")
    assert len(motions) > 0.25 * len(now) and max(depth_errors) < 0.04
    assert np.median(motion_errors) < 0.15 * usual_motion and max(motion_errors) < 0.1


def on_map(stage_path, points_path, table):
    """Compares the last frame's boids, in a USD stage and in a PLY file, with the table's 64-bit positions."""
    from plyfile import PlyData
    from pxr import Gf, Usd, UsdGeom

    boids, _ = list(frames_of(table))[-1]
    expected = [[float(row[axis]) for axis in "xyz"] for row in boids]
    points = PlyData.read(points_path)["vertex"]
    np.testing.assert_array_equal(np.transpose([points[axis] for axis in "xyz"]), expected)
    stage = Usd.Stage.Open(stage_path)
    flock, code = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Stormo/Flock")), stage.GetEndTimeCode()
    to_world = flock.ComputeLocalToWorldTransform(code)
    found = [to_world.Transform(Gf.Vec3d(point)) for point in flock.GetPositionsAttr().Get(code)]
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-6)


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


def times():
    """Writes three abreast, at 0.2 m a frame, with each type of time and each codec. Prints each file's frame time."""
    import decimal

    import pyarrow as pa
    import pyarrow.parquet as pq

    frames, ids = np.divmod(np.arange(18), 3)

    def write(name, time, seconds, column="time", **options):
        table = pa.table({column: time, "id": ids, "x": 0.2 * frames, "y": 1.0 * ids})
        pq.write_table(table, f"{name}.parquet", **options)
        print(f"{name}.parquet", seconds)

    for unit, per_second in [("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)]:
        write(f"duration-{unit}", pa.array(2 * per_second * frames, pa.duration(unit)), 2)
    moments = pa.array(1_700_000_000_000 + 500 * frames, pa.timestamp("ms", "Europe/Rome"))
    write("timestamp", moments, 0.5)
    write("named", moments, 0.5, column="time (ms)")
    write("nanoseconds", moments.cast(pa.timestamp("ns")), 0.5)
    write("int96", moments, 0.5, use_deprecated_int96_timestamps=True)
    write("date", pa.array((19_000 + frames).astype(np.int32), pa.date32()), 86_400)
    write("date64", pa.array(86_400_000 * (19_000 + frames), pa.date64()), 86_400)
    write("time32", pa.array(frames.astype(np.int32), pa.time32("s")), 1)
    write("time64", pa.array(100_000 * frames, pa.time64("us")), 0.1)
    write("decimal", pa.array([decimal.Decimal(int(frame) - 3) / 4 for frame in frames], pa.decimal128(20, 2)), 0.25)
    write("text", pa.array([f"2024-04-07 09:00:0{frame}" for frame in frames]), 1)
    for codec in ["none", "gzip", "brotli", "lz4", "zstd"]:
        write(codec, 0.1 * frames, 0.1, compression=codec)
    write("pages-2", 0.1 * frames, 0.1, compression="zstd", data_page_version="2.0")


globals()[sys.argv[1]](*sys.argv[2:])
