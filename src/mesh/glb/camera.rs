//! Reads a camera, with its animation, from a binary glTF file.

use glam::{Affine3A, Mat3, Vec3};

use super::accessors::Accessors;
use super::channel::Channel;
use super::rig::Rig;
use super::{Checked, broken, clips, file};
use crate::error::Result;
use crate::mesh::mesh_error;
use crate::scene::{CameraFile, MAX_LENGTH};

/// A file of a shot may hold its whole set too.
const MAX_FILE_MIB: u64 = 256;
/// In radians.
const FOVS: std::ops::RangeInclusive<f32> = 1e-4..=3.1;

pub(crate) struct CameraPath {
    rig: Rig,
    node: usize,
    /// Those that move it, or anything that it hangs from.
    channels: Vec<Channel>,
    fov: f32,
    zoom: Option<Channel>,
}

/// A camera at one moment.
pub(crate) struct CameraPose {
    pub eye: Vec3,
    /// The columns point right, up and backward.
    pub axes: Mat3,
    /// Vertical, in radians.
    pub fov: f32,
}

impl CameraPath {
    pub fn read(CameraFile(file): &CameraFile) -> Result<Self> {
        let bytes = match file.is_awaited() {
            true => Err("a web page cannot read a camera's file; open this scene in the desktop viewer".into()),
            false => file.read("camera.file", MAX_FILE_MIB),
        };
        bytes.and_then(|bytes| Self::from_bytes(&bytes)).map_err(|why| mesh_error(file, &why))
    }

    fn from_bytes(bytes: &[u8]) -> Checked<Self> {
        let file = file::parse(bytes)?;
        let accessors = Accessors::new(&file.blob, file.is_quantized);
        let rig = Rig::read(&file.document, &accessors, false)?;
        let shown = file.document.nodes().filter(|node| rig.is_shown(node.index()));
        let (node, camera) = shown
            .filter_map(|node| Some((node.index(), node.camera()?.index())))
            .next()
            .ok_or("it has no camera; in Blender, export it with Include > Data > Cameras")?;
        let lens = file.document.as_json().cameras[camera].perspective.as_ref();
        let fov = lens.ok_or("its camera is orthographic; give it a perspective lens")?.yfov;
        let (channels, zoom) = clips::camera_channels(&file, &accessors, &rig.lineage(node), camera)?;
        let path = Self { rig, node, channels, fov, zoom };
        let is_sound = |CameraPose { eye, axes, fov }: CameraPose| {
            eye.abs().cmple(Vec3::splat(MAX_LENGTH as f32)).all() && axes.is_finite() && FOVS.contains(&fov)
        };
        if [0.0, path.seconds()].into_iter().all(|time| is_sound(path.at(time))) {
            Ok(path)
        } else {
            Err(broken("its camera is out of range, or has no direction or no lens"))
        }
    }

    /// The time from which it stands still.
    pub fn seconds(&self) -> f32 {
        self.channels.iter().chain(&self.zoom).flat_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    pub fn at(&self, seconds: f32) -> CameraPose {
        let mut nodes = self.rig.at_rest();
        self.channels.iter().for_each(|channel| channel.apply(seconds, &mut nodes[channel.node]));
        let Affine3A { matrix3, translation } = self.rig.pose(nodes).transforms[self.node];
        // A camera ignores its scale, and tracked shots are often scaled.
        let backward = Vec3::from(matrix3.z_axis).normalize();
        let right = Vec3::from(matrix3.y_axis).cross(backward).normalize();
        let fov = self.zoom.as_ref().map_or(self.fov, |zoom| zoom.sample(seconds)[0]);
        CameraPose { eye: translation.into(), axes: Mat3::from_cols(right, backward.cross(right), backward), fov }
    }
}
