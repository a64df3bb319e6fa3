//! A camera that is taken from a .glb file.

use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use super::builder::{FLOAT, Model};
use super::folder_with;
use crate::support::*;

const DOT: &str = "fish --init one.csv --set species.law=none --set species.min_speed=0 --set species.length=0.05 \
                   --set look.backdrop=plain --set camera.file=model.glb --transparent --fps 8 --seconds 2";

#[test]
fn a_point_lands_where_the_files_camera_sees_it_as_that_moves_rolls_and_zooms() {
    let rig = (Vec3::splat(2.0), Quat::from_rotation_y(0.2), Vec3::new(1.0, 0.5, 0.0));
    let places = [Vec3::new(0.0, 0.0, 3.0), Vec3::new(-0.5, 0.4, 2.0)];
    let turns = [Quat::IDENTITY, Quat::from_rotation_z(0.5) * Quat::from_rotation_x(-0.2)];
    let (fovs, point) = ([0.9_f32, 0.6], Vec3::new(0.7, 0.9, -0.4));

    let mut model = Model::fish();
    model.push("/cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }));
    let camera = model.push("/nodes", json!({ "camera": 0 }));
    let [scale, translation] = [rig.0, rig.2].map(|vector| vector.to_array());
    let parent =
        json!({ "children": [camera], "scale": scale, "rotation": rig.1.to_array(), "translation": translation });
    let parent = model.push("/nodes", parent);
    model.push("/scenes/0/nodes", json!(parent));
    let [moves, rolls] = [model.accessor(&places, FLOAT, "VEC3"), model.accessor(&turns, FLOAT, "VEC4")];
    let zooms = model.accessor(&fovs, FLOAT, "SCALAR");
    let channels = [("translation", moves), ("rotation", rolls), ("pointer", zooms)];
    model.animate("shot", &[0.5, 1.5], &channels.map(|(path, values)| (camera, path, "LINEAR", values)));
    let lens = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/cameras/0/perspective/yfov" } } });
    let folder = folder_with(&model.with("/animations/0/channels/2/target", lens));
    folder.write("one.csv", format!("x,y,z,vx,vy,vz\n{},{},{},0,0,0\n", point.x, point.y, point.z));

    for (frame, share) in [(0, 0.0), (7, 0.375), (15, 1.0)] {
        let own =
            Affine3A::from_rotation_translation(turns[0].slerp(turns[1], share), places[0].lerp(places[1], share));
        let seen =
            (Affine3A::from_scale_rotation_translation(rig.0, rig.1, rig.2) * own).inverse().transform_point3(point);
        let focal_pixels = 100.0 / (0.5 * (fovs[0] + share * (fovs[1] - fovs[0]))).tan();
        let expected = [150.0 - focal_pixels * seen.x / seen.z, 100.0 + focal_pixels * seen.y / seen.z];
        let image = folder.render(&format!("{DOT} --frames {frame}"));
        let covered: Vec<usize> = (0..image.alpha.len()).filter(|pixel| image.alpha[*pixel] > 0).collect();
        let drawn =
            [mean(&covered, |pixel| (pixel % 300) as f64 + 0.5), mean(&covered, |pixel| (pixel / 300) as f64 + 0.5)];
        assert_close(&drawn, &expected.map(f64::from), 0.6);
    }
}

#[test]
fn a_file_with_no_camera_is_refused() {
    let folder = folder_with(&Model::fish());
    folder.refuses("render fish --set camera.file=model.glb --out a.png", &["model.glb", "no camera", "Cameras"]);
}
