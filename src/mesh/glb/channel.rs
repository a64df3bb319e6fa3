//! One property of one node, as an animation changes it.

use glam::{Quat, Vec3, Vec4};
use serde::Deserialize;

use super::rig::NodePose;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

impl Interpolation {
    /// A keyframe of a cubic spline has a tangent on each side of its value.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Of each keyframe, in seconds and in order. There is at least one.
    pub times: Vec<f32>,
    /// How many numbers make one value.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Channel {
    /// Whether it ever changes.
    pub fn moves(&self) -> bool {
        let has_slope = |key: usize| self.tangents(key).iter().copied().flatten().any(|slope| *slope != 0.0);
        let is_spline = self.interpolation == Interpolation::CubicSpline && self.times.len() > 1;
        (0..self.times.len()).any(|key| self.value(key) != self.value(0) || is_spline && has_slope(key))
    }

    pub fn apply(&self, time: f32, node: &mut NodePose) {
        let value = self.sample(time);
        match self.property {
            Property::Translation => node.translation = Vec3::from_slice(&value),
            Property::Rotation => node.rotation = Quat::from_slice(&value),
            Property::Scale => node.scale = Vec3::from_slice(&value),
            Property::Weights => return node.weights = Some(value),
        }
        node.matrix = None;
    }

    fn item(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    fn value(&self, key: usize) -> &[f32] {
        let per_key = self.interpolation.values_per_key();
        self.item(per_key * key + per_key / 2)
    }

    /// Of a cubic spline: the slope as it arrives at a keyframe, and as it leaves.
    fn tangents(&self, key: usize) -> [&[f32]; 2] {
        [self.item(3 * key), self.item(3 * key + 2)]
    }

    /// As in appendix C of the glTF 2.0 specification.
    pub fn sample(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|key_time| *key_time <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.value(next.saturating_sub(1)).to_vec();
        }
        let (from, to) = (self.value(next - 1), self.value(next));
        let seconds = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / seconds;
        if self.interpolation == Interpolation::CubicSpline {
            let ([_, leaving], [arriving, _]) = (self.tangents(next - 1), self.tangents(next));
            let hermite = |index: usize| {
                let slopes = (1.0 - t) * leaving[index] - t * arriving[index];
                from[index] + t * t * (3.0 - 2.0 * t) * (to[index] - from[index]) + seconds * t * (1.0 - t) * slopes
            };
            (0..self.width).map(hermite).collect()
        } else if self.property == Property::Rotation {
            let [from, to] = [from, to].map(|value| Quat::from_vec4(Vec4::from_slice(value).normalize_or(Vec4::W)));
            from.slerp(to, t).to_array().into()
        } else {
            from.iter().zip(to).map(|(from, to)| from + t * (to - from)).collect()
        }
    }
}
