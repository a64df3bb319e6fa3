//! Samples a model's animation at even steps, and brings it to the size, place and heading of a body.

use glam::{Mat3, Vec3};

use crate::mesh::glb::{Checked, MAX_TRIANGLES, Model, Point, unplayable};
use crate::scene::{ClipChoice, Forward, ModelSettings, Stroke};
use crate::shaders::render::model::KEY_REACH;

/// The greatest ratio of a model's width or height to its length.
const MAX_ASPECT: f32 = 50.0;
/// An animation is cut into this many frames for each of its seconds, within `FRAMES`.
const FRAMES_PER_SECOND: f32 = 30.0;
const FRAMES: [usize; 2] = [64, 256];
/// A large model gets fewer frames, to keep its vertices times its frames within this. The largest still gets 16.
const MOST_POINTS: usize = 16 * 3 * MAX_TRIANGLES;
/// A vertex that moves less than this share of the model's length does not move to the eye.
const LEAST_MOTION: f32 = 1e-4;

/// A point for each vertex of a mesh.
pub(super) type Pose = Vec<Point>;

/// A body of length 1 about the origin, with its nose toward +z.
pub(super) struct Baked {
    /// How it is held when it makes no effort.
    pub neutral: Pose,
    /// At the start of each frame, and at the end of the last. It is empty if the model does not move.
    pub frames: Vec<Pose>,
}

pub(super) fn bake(model: &Model, settings: &ModelSettings<'_>) -> Checked<Baked> {
    let turn = turn_toward_z(settings.forward);
    let pose_at = |phase: Option<f32>| -> Checked<Pose> {
        let turned = |point: Point| Point { position: turn * point.position, normal: turn * point.normal };
        Ok(model.pose(phase)?.into_iter().map(turned).collect())
    };
    let at_rest = pose_at(None)?;
    let still = || Baked { neutral: at_rest.clone(), frames: Vec::new() }.normalized(settings.forward);
    let Some(seconds) = model.clip_seconds() else { return still() };

    let count = ((seconds * FRAMES_PER_SECOND) as usize).clamp(FRAMES[0], FRAMES[1]).min(MOST_POINTS / at_rest.len());
    let frames = (0..=count).map(|frame| pose_at(Some(frame as f32 / count as f32)));
    let mut frames = frames.collect::<Checked<Vec<Pose>>>()?;
    keep_in_place(&mut frames);
    let neutral = neutral_pose(&at_rest, &frames, settings.stroke).clone();
    let baked = Baked { neutral, frames }.normalized(settings.forward)?;

    let distances = baked.frames.iter().flat_map(|frame| offsets(&baked.neutral, frame)).map(Vec3::length);
    match distances.fold(0.0, f32::max) {
        reach if reach > KEY_REACH => Err(unplayable(format!(
            "its animation moves a vertex by {reach:.1} times the model's length, and the limit is {KEY_REACH}; \
             animate it on the spot"
        ))),
        // The animation moves something else, such as a camera, or only carries the model along.
        reach if reach < LEAST_MOTION && settings.clip == ClipChoice::Auto => still(),
        _ => Ok(baked),
    }
}

/// Written out, so that a quarter turn rounds nothing.
fn turn_toward_z(forward: Forward) -> Mat3 {
    let nose = match forward {
        Forward::PlusZ => Vec3::Z,
        Forward::MinusZ => Vec3::NEG_Z,
        Forward::PlusX => Vec3::X,
        Forward::MinusX => Vec3::NEG_X,
    };
    Mat3::from_cols(Vec3::Y.cross(nose), Vec3::Y, nose).transpose()
}

fn offsets(from: &Pose, to: &Pose) -> impl Iterator<Item = Vec3> {
    from.iter().zip(to).map(|(from, to)| to.position - from.position)
}

fn bounds(pose: &Pose) -> (Vec3, Vec3) {
    let positions = || pose.iter().map(|point| point.position);
    (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max))
}

/// Takes out root motion, since the simulation moves the animal. An animation has it if it ends in the pose that it
/// began in, but somewhere else.
fn keep_in_place(frames: &mut [Pose]) {
    let last = frames.len() - 1;
    let travel = offsets(&frames[0], &frames[last]).sum::<Vec3>() / frames[0].len() as f32;
    if offsets(&frames[0], &frames[last]).all(|offset| offset.distance(travel) < 0.25 * travel.length()) {
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.iter_mut().for_each(|point| point.position -= travel * index as f32 / last as f32);
        }
    }
}

/// A bird glides with its wings at their widest. Any other animal rests in the pose that is nearest the middle of its
/// stroke. The file's own pose will not always do, since it may be any frame, or a pose for rigging.
fn neutral_pose<'a>(at_rest: &'a Pose, frames: &'a [Pose], stroke: Stroke) -> &'a Pose {
    let best = |poses: Vec<&'a Pose>, cost: &dyn Fn(&Pose) -> f32| {
        let costs = poses.into_iter().map(|pose| (cost(pose), pose));
        costs.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(at_rest, |(_, pose)| pose)
    };
    if stroke == Stroke::Flap {
        return best(frames.iter().collect(), &|pose| {
            let (low, high) = bounds(pose);
            low.x - high.x
        });
    }
    let (cycle, mut mean) = (&frames[1..], vec![Point::default(); at_rest.len()]);
    for frame in cycle {
        mean.iter_mut().zip(frame).for_each(|(mean, point)| mean.position += point.position / cycle.len() as f32);
    }
    best([at_rest].into_iter().chain(frames).collect(), &|pose| offsets(&mean, pose).map(Vec3::length_squared).sum())
}

impl Baked {
    /// Centers it, and scales it to length 1.
    fn normalized(mut self, forward: Forward) -> Checked<Self> {
        let (low, high) = bounds(&self.neutral);
        let size = high - low;
        if size.z * MAX_ASPECT <= size.max_element() || !size.z.is_normal() {
            let axis = &forward.word()[1..];
            return Err(format!("it has no length along {axis}; set `forward` to the way that its nose points"));
        }
        for point in self.frames.iter_mut().flatten().chain(&mut self.neutral) {
            point.position = (point.position - 0.5 * (low + high)) / size.z;
        }
        Ok(self)
    }
}
