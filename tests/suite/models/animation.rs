//! A model's own animation. Each pose is compared with a still model whose vertices the test has put there itself.

use std::f32::consts::TAU;

use glam::{Mat3, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::builder::*;
use super::{folder_with, mismatches, picture_of};
use crate::support::*;

const RIGID: &str = "--set species.stroke=rigid";

#[track_caller]
fn assert_shows(found: &Image, expected: Model) {
    let expected = picture_of(&expected.in_cube(), 0.0, 0.0, RIGID);
    let (covered, wrong) = (expected.alpha.iter().filter(|alpha| **alpha == 255).count(), mismatches(found, &expected));
    assert!(covered > 500 && wrong < 10, "{wrong} of {covered} pixels are wrong");
}

fn moved_wedge(change: impl Fn(Vec3) -> Vec3) -> Model {
    Model::of_triangles(&wedge().into_iter().map(change).collect::<Vec<_>>())
}

/// A tube along z on a chain of joints. Every vertex follows every joint, and so needs two sets of them.
struct Eel {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// For each vertex and joint, in 255ths.
    weights: Vec<[u8; Self::JOINTS]>,
}

impl Eel {
    const JOINTS: usize = 6;
    const SPACING: f32 = 1.2;

    fn new() -> Self {
        let cells = (0..12).flat_map(|ring| (0..8).map(move |side| [ring, side]));
        let corners = cells.flat_map(|[ring, side]| {
            [[0, 0], [0, 1], [1, 0], [0, 1], [1, 1], [1, 0]].map(|[along, round]| [ring + along, side + round])
        });
        let (mut positions, mut normals, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for [ring, side] in corners {
            let normal = glam::Vec2::from_angle(TAU * side as f32 / 8.0).extend(0.0);
            positions.push(0.6 * normal + Vec3::Z * (0.5 * ring as f32 - 3.0));
            normals.push(normal);
            let mut own = [10; Self::JOINTS];
            own[(ring / 2).min(Self::JOINTS - 1)] += 195;
            weights.push(own);
        }
        Self { positions, normals, weights }
    }

    /// From the mesh's space to a joint's, in the pose that the mesh was bound in.
    fn inverse_bind(joint: usize) -> Mat4 {
        Mat4::from_translation(Vec3::Z * (3.0 - Self::SPACING * joint as f32))
    }

    /// The joints' nodes are bent, so that the file's own pose is not the one that the mesh was bound in.
    fn bend_at_rest(joint: usize) -> f32 {
        0.05 * joint as f32
    }

    /// At 1, 2 and 4 seconds.
    fn bends(joint: usize) -> [f32; 3] {
        let first = if joint.is_multiple_of(2) { -0.35 } else { 0.1 };
        [first, 0.25, first]
    }

    fn axis() -> Vec3 {
        vec3(1.0, 0.4, 0.2).normalize()
    }

    fn offset(joint: usize) -> Vec3 {
        Vec3::Z * if joint == 0 { -3.0 } else { Self::SPACING }
    }

    fn with_normals(positions: &[Vec3], normals: &[Vec3]) -> Model {
        let mut model = Model::of_triangles(positions);
        let normals = model.accessor(normals, FLOAT, "VEC3");
        model.with("/meshes/0/primitives/0/attributes/NORMAL", json!(normals))
    }

    fn model(&self) -> Model {
        let mut model = Self::with_normals(&self.positions, &self.normals);
        // A skinned mesh must ignore this.
        model.document["nodes"][0] = json!({"mesh": 0, "skin": 0, "scale": [3, 3, 3], "translation": [1, 2, 0]});
        let mut channels = Vec::new();
        for joint in 0..Self::JOINTS {
            let rotation = Quat::from_axis_angle(Self::axis(), Self::bend_at_rest(joint)).to_array();
            let mut node = json!({"translation": Self::offset(joint).to_array(), "rotation": rotation});
            if joint + 1 < Self::JOINTS {
                node["children"] = json!([joint + 2]);
            }
            // Every other keyframe is negated, which is the same rotation, and must be reached by the short way.
            let keys = [0, 1, 2].map(|key| {
                let rotation = Quat::from_axis_angle(Self::axis(), Self::bends(joint)[key]) * [1.0, -1.0, 1.0][key];
                rotation.to_array().map(|part| (32_767.0 * part).round() as i16)
            });
            channels.push((model.push("/nodes", node), "rotation", "LINEAR", model.normalized(&keys, I16, "VEC4")));
        }
        model.animate("Swim", &[1.0, 2.0, 4.0], &channels);
        let armature = model.push("/nodes", json!({"children": [1], "scale": [1, 1.3, 0.9]}));
        model.push("/scenes/0/nodes", json!(armature));
        let binds = model.accessor(&Vec::from_iter((0..Self::JOINTS).map(Self::inverse_bind)), FLOAT, "MAT4");
        model.push("/skins", json!({"joints": [1, 2, 3, 4, 5, 6], "inverseBindMatrices": binds}));

        let count = self.positions.len();
        let first: Vec<[u8; 4]> = self.weights.iter().map(|own| [own[0], own[1], own[2], own[3]]).collect();
        let second: Vec<[u16; 4]> =
            self.weights.iter().map(|own| [own[5], own[4], 0, 0].map(|weight| 257 * u16::from(weight))).collect();
        for (name, accessor) in [
            ("JOINTS_0", model.accessor(&vec![[0_u8, 1, 2, 3]; count], U8, "VEC4")),
            ("JOINTS_1", model.accessor(&vec![[5_u16, 4, 0, 0]; count], U16, "VEC4")),
            ("WEIGHTS_0", model.normalized(&first, U8, "VEC4")),
            ("WEIGHTS_1", model.normalized(&second, U16, "VEC4")),
        ] {
            model.document["meshes"][0]["primitives"][0]["attributes"][name] = json!(accessor);
        }
        model.in_cube()
    }

    /// Linear blend skinning, as the glTF specification gives it.
    fn posed(&self, bend: impl Fn(usize) -> f32) -> Model {
        let (mut parent, mut joints) = (Mat4::from_scale(vec3(1.0, 1.3, 0.9)), Vec::new());
        for joint in 0..Self::JOINTS {
            parent *= Mat4::from_translation(Self::offset(joint)) * Mat4::from_axis_angle(Self::axis(), bend(joint));
            joints.push(parent * Self::inverse_bind(joint));
        }
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        for (vertex, weights) in self.weights.iter().enumerate() {
            let skin: Mat4 =
                joints.iter().zip(weights).map(|(joint, weight)| *joint * (f32::from(*weight) / 255.0)).sum();
            positions.push(skin.transform_point3(self.positions[vertex]));
            normals.push((Mat3::from_mat4(skin).inverse().transpose() * self.normals[vertex]).normalize());
        }
        Self::with_normals(&positions, &normals)
    }
}

#[test]
fn a_skinned_model_takes_the_poses_of_a_plain_cpu_version() {
    let eel = Eel::new();
    let model = eel.model();
    assert_shows(&picture_of(&model, 0.3, 1.0, RIGID), eel.posed(Eel::bend_at_rest));
    for beat in [0.0, 0.21, 0.7] {
        let seconds = 1.0 + 3.0 * beat;
        let bend = |joint: usize| match Eel::bends(joint) {
            [from, to, _] if seconds < 2.0 => from + (to - from) * (seconds - 1.0),
            [_, from, to] => from + (to - from) * (seconds - 2.0) / 2.0,
        };
        assert_shows(&picture_of(&model, beat, 1.0, ""), eel.posed(bend));
    }
}

/// A wedge whose node rises by 2 in its first second, and sinks again in the next three.
fn bobbing_wedge(interpolation: &str) -> Model {
    let mut model = Model::of_triangles(&wedge());
    let heights: &[f32] = match interpolation {
        // Each value is between the slope that it arrives at and the one that it leaves at.
        "CUBICSPLINE" => &[9.0, 0.0, 0.0, 0.0, 2.0, 1.0, -2.0, 0.0, 9.0],
        _ => &[0.0, 2.0, 0.0],
    };
    let values = model.accessor(&Vec::from_iter(heights.iter().map(|height| Vec3::Y * *height)), FLOAT, "VEC3");
    model.animate("Bob", &[0.0, 1.0, 4.0], &[(0, "translation", interpolation, values)]);
    model.in_cube()
}

#[test]
fn each_interpolation_gives_the_specifications_value() {
    // Halfway through an interval, a Hermite spline is at the mean, plus its length times the slopes' difference over 8.
    for (interpolation, height) in [("LINEAR", 1.0), ("STEP", 2.0), ("CUBICSPLINE", 1.0 + 3.0 * (1.0 + 2.0) / 8.0)] {
        let found = picture_of(&bobbing_wedge(interpolation), 2.5 / 4.0, 1.0, "");
        assert_shows(&found, moved_wedge(|corner| corner + Vec3::Y * height));
    }
}

#[test]
fn effort_scales_the_motion_about_the_middle_of_the_stroke() {
    for (effort, height) in [(0.0, 1.0), (0.25, 1.5), (0.5, 2.0)] {
        let found = picture_of(&bobbing_wedge("LINEAR"), 0.25, effort, "");
        assert_shows(&found, moved_wedge(|corner| corner + Vec3::Y * height));
    }
}

#[test]
fn morph_targets_have_their_weights_at_rest_and_in_an_animation() {
    let lean = |corner: Vec3| Vec3::Y * corner.z;
    let mut model = Model::of_triangles(&wedge());
    let dense = model.positions(&wedge().into_iter().map(lean).collect::<Vec<_>>());
    // As Blender writes one: sparse, over zeros. It moves the tip of the fin.
    let changes = model.sparse(&[14], &[Vec3::Y * 2.0]);
    let zeros = json!({"componentType": FLOAT, "type": "VEC3", "count": 15});
    let [sparse, empty] = [0; 2].map(|_| model.push("/accessors", zeros.clone()));
    let weights = model.normalized(&[0_u8, 0, 255, 255, 102, 0, 0, 0, 255], U8, "SCALAR");
    model.animate("", &[0.0, 1.0, 2.0], &[(0, "weights", "LINEAR", weights)]);
    let model = model
        .with(&format!("/accessors/{sparse}/sparse"), changes)
        .with("/meshes/0/primitives/0/targets", [dense, sparse, empty].map(|target| json!({"POSITION": target})).into())
        .with("/meshes/0/weights", json!([-0.5, 1, 0]))
        .in_cube();
    for (options, [leaning, raised]) in [(RIGID, [-0.5, 1.0]), ("", [0.5, 0.2])] {
        let mut corners: Vec<Vec3> = wedge().into_iter().map(|corner| corner + leaning * lean(corner)).collect();
        corners[14].y += 2.0 * raised;
        assert_shows(&picture_of(&model, 0.25, 1.0, options), Model::of_triangles(&corners));
    }
}

/// Each clip takes the wedge to its own height halfway through.
pub fn wedge_with_clips(clips: &[(&str, f32)]) -> Model {
    let mut model = Model::of_triangles(&wedge());
    for &(name, height) in clips {
        let values = model.accessor(&[Vec3::ZERO, Vec3::Y * height, Vec3::ZERO], FLOAT, "VEC3");
        model.animate(name, &[0.0, 1.0, 2.0], &[(0, "translation", "LINEAR", values)]);
    }
    model.in_cube()
}

#[test]
fn the_clip_is_the_one_named_or_one_for_traveling() {
    let clips = [("Butterfly|Idle", -3.0), ("Swim_Left", -2.0), ("FastSwim", -1.0), ("", 1.0), ("Rig|flying", 2.0)];
    let model = wedge_with_clips(&clips);
    for (options, height) in [
        ("", -1.0),
        ("--set species.cruise_speed=10", 2.0),
        ("--set species.animation=swim_left --set species.stroke=flap", -2.0),
        ("--set species.animation=animation_3", 1.0),
    ] {
        assert_shows(&picture_of(&model, 0.5, 1.0, options), moved_wedge(|corner| corner + Vec3::Y * height));
    }
    let (folder, render) = (folder_with(&model), "render fish --count 1 --set species.body=model.glb --out a.png");
    let listed = "Butterfly|Idle, Swim_Left, FastSwim, animation_3, Rig|flying";
    folder.refuses(&format!("{render} --set species.animation=Dive"), &["model.glb", "`Dive`", listed]);
    folder.refuses(&format!("{render} --set species.animation=FastSwim {RIGID}"), &["animation", "rigid"]);
    folder.write("model.glb", Model::fish().bytes());
    folder.refuses(&format!("{render} --set species.animation=Swim"), &["has no animations"]);
}

#[test]
fn clips_that_move_different_things_play_together_and_a_pose_is_passed_over() {
    let mut model = wedge_with_clips(&[("T-pose", 0.0), ("BodyAction", 2.0), ("Other", -2.0)]);
    let scales = model.accessor(&[Vec3::ONE, Vec3::splat(1.5), Vec3::ONE], FLOAT, "VEC3");
    model.animate("Breathe", &[0.0, 3.0, 6.0], &[(0, "scale", "LINEAR", scales)]);
    // KHR_animation_pointer's channels have no node.
    model.push("/animations/3/channels", json!({"sampler": 0, "target": {"path": "pointer"}}));
    assert_shows(&picture_of(&model, 0.5, 1.0, ""), moved_wedge(|corner| 1.5 * corner + 2.0 * Vec3::Y));
}

#[test]
fn a_stroke_that_the_scene_gives_takes_the_place_of_the_animation_even_of_a_broken_one() {
    let (plain, animated) = (wedge_with_clips(&[]), bobbing_wedge("LINEAR"));
    let broken = animated.clone().with("/animations/0/samplers", json!("none"));
    for stroke in ["swim", "flap", "rigid"] {
        let [plain, animated, broken] = [&plain, &animated, &broken]
            .map(|model| picture_of(model, 0.25, 1.0, &format!("--set species.stroke={stroke}")));
        assert!(plain.differences(&animated, 0) == 0 && plain.differences(&broken, 0) == 0, "{stroke}");
    }
}

#[test]
fn an_animation_that_travels_is_played_on_the_spot() {
    let [on_the_spot, traveling] = [0.0, 100.0].map(|distance| {
        let mut model = Model::of_triangles(&wedge());
        let path = [Vec3::ZERO, vec3(0.0, 1.0, 0.5 * distance), Vec3::Z * distance];
        let values = model.accessor(&path, FLOAT, "VEC3");
        model.animate("Run", &[0.0, 1.0, 2.0], &[(0, "translation", "LINEAR", values)]);
        [0.0, 0.5].map(|beat| picture_of(&model, beat, 1.0, ""))
    });
    assert!(mismatches(&traveling[0], &traveling[1]) > 1000);
    assert!((0..2).all(|beat| mismatches(&on_the_spot[beat], &traveling[beat]) < 10));
}

/// A long, flat body across x, whose tips a morph target raises and lowers as wings.
pub fn flapping_wing() -> Model {
    let mut model = Model::new(1.0, 0.06);
    let positions: Vec<Vec3> = bytemuck::pod_collect_to_vec(&model.data[..625 * size_of::<Vec3>()]);
    let lift = |point: &Vec3| vec3(0.0, 0.05 * point.z * point.z, -0.3 * point.z);
    let target = model.positions(&positions.iter().map(lift).collect::<Vec<_>>());
    let weights = model.accessor(&[0.0_f32, 1.0, 0.0, -1.0, 0.0], FLOAT, "SCALAR");
    model.animate("Fly", &[0.0, 1.0, 2.0, 3.0, 4.0], &[(1, "weights", "LINEAR", weights)]);
    model.with("/meshes/0/primitives/0/targets", json!([{"POSITION": target}]))
}

#[test]
fn every_level_of_detail_plays_the_animation_at_one_size() {
    let model = flapping_wing();
    // The first and the last row and column that it covers, seen from ahead and above.
    let bounds = |beat: f32, level: &str| {
        let view = "--set camera.yaw=90 --set camera.pitch=20 --set camera.distance=1.2";
        let image = picture_of(&model, beat, 1.0, &format!("{view} --set look.level={level}"));
        let covered: Vec<usize> = (0..image.alpha.len()).filter(|index| image.alpha[*index] > 0).collect();
        let columns = || covered.iter().map(|index| index % 300);
        let (top, bottom) = (covered[0] / 300, covered[covered.len() - 1] / 300);
        [top, bottom, columns().min().unwrap(), columns().max().unwrap()].map(|place| place as f64)
    };
    let [up, down] = [0.25, 0.75].map(|beat| bounds(beat, "fine"));
    assert!(up[0] < down[0] - 25.0 && up[1] < down[1] - 25.0, "{up:?} {down:?}");
    for level in ["medium", "coarse"] {
        assert_close(&bounds(0.25, level), &up, 0.06 * (up[3] - up[2]));
        assert_close(&bounds(0.75, level), &down, 0.06 * (up[3] - up[2]));
    }
    let flock = "fish --count 200 --set species.body=model.glb --set camera.distance=12 --set camera.pitch=30";
    let covers = folder_with(&model).coverage_by_level(flock);
    assert!(covers[0] > 300.0 && is_steady(covers), "{covers:?}");
}

#[test]
fn a_stroke_rate_multiplies_the_beat() {
    for name in ["fish", "starlings"] {
        let [usual, slow] = [1.0, 0.25].map(|rate| {
            let mut simulation = start(&still(name, &format!("count=1 stroke_rate={rate}")));
            let before = after(&mut simulation, 1)[0].beat;
            f64::from(after(&mut simulation, 1)[0].beat - before).rem_euclid(1.0)
        });
        assert_close(&[slow / usual], &[0.25], 1e-3);
    }
}

#[test]
fn a_broken_or_oversized_animation_is_refused_with_the_cause_and_the_cure() {
    let (bobbing, eel) = (bobbing_wedge("LINEAR"), Eel::new().model());
    let changed = |pointer: &str, value: Value| bobbing.clone().with(pointer, value);
    let with_keys = |times: &[f32], heights: &[f32]| {
        let mut model = Model::of_triangles(&wedge());
        let values = model.accessor(&Vec::from_iter(heights.iter().map(|height| Vec3::Y * *height)), FLOAT, "VEC3");
        model.animate("Bob", times, &[(0, "translation", "LINEAR", values)]);
        model
    };
    let copies = |pointer: &str, count: usize| {
        changed(pointer, vec![bobbing.document.pointer(pointer).unwrap()[0].clone(); count].into())
    };
    let mut morphed = Model::of_triangles(&wedge());
    let weights = morphed.accessor(&Vec::from_iter((0..514).map(|index| index as f32)), FLOAT, "SCALAR");
    morphed.animate("Morph", &[0.0, 1.0], &[(0, "weights", "LINEAR", weights)]);
    let morphed = morphed.with("/meshes/0/primitives/0/targets", vec![json!({"POSITION": 0}); 257].into());
    let endless = json!({"componentType": FLOAT, "type": "VEC3", "count": 4_000_000_000_u32});
    let many_joints = json!({"joints": vec![1; 20_001]});

    let (folder, render) = (Folder::new(), "render fish --count 1 --set species.body=model.glb --out a.png");
    for (model, words) in [
        (changed("/animations/0/channels/0/sampler", json!(5)), "sampler that is not there"),
        (changed("/animations/0/channels/0/target/node", json!(99)), "node that is not there"),
        (changed("/animations/0/channels/0/target/path", json!("spin")), "spin"),
        (changed("/animations/0/channels/0/target/path", json!("rotation")), "wrong type"),
        (changed("/animations/0/samplers/0/output", json!(99)), "data that is not there"),
        (changed("/animations/0/samplers/0/interpolation", json!("WOBBLY")), "WOBBLY"),
        (changed("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE")), "9 numbers, not 27"),
        (changed("/accessors/1/count", json!(4)), "cut short"),
        (changed("/accessors/2/count", json!(0)), "keyframe times"),
        (changed("/accessors/1", endless), "64000000 numbers"),
        (with_keys(&[0.0, 2.0, 1.0], &[0.0, 1.0, 0.0]), "go backward"),
        (with_keys(&[0.0, f32::NAN, 1.0], &[0.0, 1.0, 0.0]), "not finite"),
        (with_keys(&[0.0, 1.0, 2.0], &[0.0, f32::INFINITY, 0.0]), "not finite"),
        (with_keys(&[0.0, 1.0, 2.0], &[0.0, 3e38, 0.0]), "not a finite number"),
        (with_keys(&[0.0, 1.0, 2.0], &[0.0, 80.0, 0.0]), "10.0 times the model's length, and the limit is 8"),
        (with_keys(&vec![0.0; 100_001], &[0.0]), "100000 keyframes"),
        (copies("/animations", 1001), "1000 animations"),
        (copies("/animations/0/channels", 20_001), "20000 channels"),
        (copies("/nodes", 20_001), "20000 nodes"),
        (eel.clone().with("/skins/0", many_joints), "20000 joints"),
        (morphed, "256 animated morph targets"),
    ] {
        folder.write("model.glb", model.bytes());
        folder.refuses(render, &["model.glb", words, "set `stroke`"]);
    }
    let attributes = "/meshes/0/primitives/0/attributes";
    for (pointer, value, words) in [
        ("/skins/0/joints", json!([1, 2]), "a joint that its skin does not have"),
        ("/skins/0/joints", json!([1, 2, 3, 4, 5, 6, 6]), "more joints than inverse bind matrices"),
        ("/skins/0/joints", json!([99]), "out of bounds"),
        ("/skins/0/inverseBindMatrices", json!(0), "inverse bind matrices"),
        (&format!("{attributes}/JOINTS_0"), json!(0), "JOINTS_0"),
        (&format!("{attributes}/JOINTS_2"), json!(0), "no WEIGHTS_2"),
        (&format!("{attributes}/JOINTS_8"), json!(0), "at most 32 joints"),
        (&format!("{attributes}/WEIGHTS_1"), json!(2), "WEIGHTS_1 has 3 items"),
    ] {
        folder.write("model.glb", eel.clone().with(pointer, value).bytes());
        folder.refuses(render, &["model.glb", words]);
    }
}
