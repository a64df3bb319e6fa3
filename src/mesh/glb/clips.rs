//! Chooses which of a model's animations to play, and reads it.

use std::collections::BTreeSet;

use gltf::Document;
use gltf::accessor::Dimensions;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::accessors::Accessors;
use super::channel::{Channel, Interpolation, Property};
use super::file::File;
use super::rig::NodePose;
use super::{Checked, broken, unplayable};
use crate::message::did_you_mean;
use crate::scene::{ClipChoice, ModelSettings, Stroke};

const MAX_CLIPS: usize = 1000;
const MAX_CHANNELS: usize = 20_000;
/// In one channel.
const MAX_KEYFRAMES: usize = 100_000;

/// How the names of the clips of an animal on the move begin, with the most fitting first.
const FLYING_WORDS: [&str; 8] = ["fly", "flap", "flight", "swim", "run", "gallop", "trot", "walk"];
const WALKING_WORDS: [&str; 8] = ["run", "gallop", "trot", "walk", "swim", "fly", "flap", "flight"];
const OTHER_WORDS: [&str; 8] = ["swim", "walk", "trot", "run", "gallop", "fly", "flap", "flight"];

/// An animation, as the file's JSON has it.
#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    channels: Vec<ChannelEntry>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct ChannelEntry {
    sampler: usize,
    target: Target,
}

/// A target with no node belongs to an extension, and moves something else, such as a material's color.
#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: Box<RawValue>,
    #[serde(default)]
    extensions: serde_json::Value,
}

#[derive(Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    #[serde(default)]
    interpolation: Interpolation,
}

impl Animation {
    fn sampler_of(&self, entry: &ChannelEntry) -> Checked<&Sampler> {
        self.samplers.get(entry.sampler).ok_or_else(|| broken("a channel names a sampler that is not there"))
    }
}

/// One animation, or several that play together.
#[derive(Default)]
pub(super) struct Clip {
    /// Each with the times of the first and the last keyframe of its animation.
    channels: Vec<(Channel, [f32; 2])>,
    pub seconds: f32,
}

impl Clip {
    /// Moves the nodes to where they are at a phase from 0 to 1.
    pub fn apply(&self, phase: f32, nodes: &mut [NodePose]) {
        for (channel, [start, end]) in &self.channels {
            channel.apply((1.0 - phase) * start + phase * end, &mut nodes[channel.node]);
        }
    }

    /// The nodes whose morph targets it weighs.
    pub fn morphed_nodes(&self) -> BTreeSet<usize> {
        self.targets().filter(|(_, property)| *property == Property::Weights).map(|(node, _)| node).collect()
    }

    fn targets(&self) -> impl Iterator<Item = (usize, Property)> {
        self.channels.iter().map(|(channel, _)| (channel.node, channel.property))
    }

    fn moves(&self) -> bool {
        self.channels.iter().any(|(channel, _)| channel.moves())
    }
}

fn animations_of(file: &File) -> Checked<Vec<Animation>> {
    let animations = file.animations.as_ref().map(|json| serde_json::from_str(json.get())).transpose();
    Ok(animations.map_err(|why| broken(format!("in its animations: {why}")))?.unwrap_or_default())
}

/// From all of a file's animations: the channels that move some nodes, and any that zooms the camera at an index.
pub(super) fn camera_channels(
    file: &File,
    accessors: &Accessors<'_>,
    nodes: &[usize],
    camera: usize,
) -> Checked<(Vec<Channel>, Option<Channel>)> {
    let (mut channels, mut zoom, mut moved) = (Vec::new(), None, BTreeSet::new());
    let (document, lens) = (&file.document, format!("/cameras/{camera}/perspective/yfov"));
    for animation in &animations_of(file)? {
        for entry @ ChannelEntry { target, .. } in &animation.channels {
            if target.node.is_some_and(|node| nodes.contains(&node)) {
                channels.extend(read_channel(target, animation.sampler_of(entry)?, document, accessors)?);
            } else if target.extensions["KHR_animation_pointer"]["pointer"] == lens {
                let kind = (Property::Weights, Dimensions::Scalar, 1);
                zoom = Some(read_keyframes(animation.sampler_of(entry)?, 0, kind, document, accessors)?);
            }
        }
    }
    if !channels.iter().all(|channel| moved.insert((channel.node, channel.property))) {
        return Err("several animations move its camera; export only the active action".into());
    }
    Ok((channels, zoom))
}

/// Returns the names of a file's animations, and the one to play if there is one.
pub(super) fn choose(
    file: &File,
    accessors: &Accessors<'_>,
    settings: &ModelSettings<'_>,
) -> Checked<(Vec<String>, Option<Clip>)> {
    if settings.clip == ClipChoice::None {
        return Ok((Vec::new(), None));
    }
    let animations = animations_of(file).map_err(unplayable)?;
    if animations.len() > MAX_CLIPS {
        return Err(unplayable(format!(
            "a model may have at most {MAX_CLIPS} animations; export only the one to play"
        )));
    }
    let names = names_of(&animations);
    let read = |index: usize| {
        let clip = read_clip(&animations[index], &file.document, accessors);
        clip.map_err(|why| unplayable(format!("the animation `{}`: {why}", names[index])))
    };
    let clip = match settings.clip {
        ClipChoice::Named(name) => Some(read(find(name, &names)?)?),
        _ => default_clip(&names, settings.stroke, read)?,
    };
    Ok((names, clip))
}

/// An animation with no name of its own, or with another's, is called by its position.
fn names_of(animations: &[Animation]) -> Vec<String> {
    let mut names = Vec::new();
    for (index, animation) in animations.iter().enumerate() {
        let own = animation.name.clone().filter(|name| !name.is_empty() && !names.contains(name));
        names.push(own.unwrap_or_else(|| format!("animation_{index}")));
    }
    names
}

fn find(name: &str, names: &[String]) -> Checked<usize> {
    let in_any_case = || names.iter().position(|own| own.eq_ignore_ascii_case(name));
    names.iter().position(|own| own == name).or_else(in_any_case).ok_or_else(|| {
        if names.is_empty() {
            return format!("it has no animations, and so none named `{name}`; set `animation` to auto");
        }
        let nearest = did_you_mean(name, &names.iter().map(String::as_str).collect::<Vec<_>>());
        let nearest = nearest.map(|nearest| format!("; {nearest}")).unwrap_or_default();
        format!("it has no animation `{name}`; set `animation` to one of {}{nearest}", names.join(", "))
    })
}

/// The animation that is named for a way of traveling. Failing that, the first that moves, with each later one that
/// moves only other things: Blender exports one for each object, such as each wing.
fn default_clip(names: &[String], stroke: Stroke, read: impl Fn(usize) -> Checked<Clip>) -> Checked<Option<Clip>> {
    let words = match stroke {
        Stroke::Flap => FLYING_WORDS,
        Stroke::Walk => WALKING_WORDS,
        _ => OTHER_WORDS,
    };
    for word in words {
        // The shortest name is the plainest: Swim, rather than Swim_Left.
        let named = (0..names.len()).filter(|index| has_word_starting(&names[*index], word));
        let clip = named.min_by_key(|index| names[*index].len()).map(&read).transpose()?;
        if clip.as_ref().is_some_and(Clip::moves) {
            return Ok(clip);
        }
    }
    let (mut together, mut taken) = (Clip::default(), BTreeSet::new());
    for index in 0..names.len() {
        let clip = read(index)?;
        if clip.moves() && !clip.targets().any(|target| taken.contains(&target)) {
            taken.extend(clip.targets());
            together.seconds = together.seconds.max(clip.seconds);
            together.channels.extend(clip.channels);
            check_channel_count(together.channels.len()).map_err(unplayable)?;
        }
    }
    Ok(Some(together).filter(Clip::moves))
}

/// Whether a word of a name starts so, as `swim` does in `Fish|FastSwimming`, and `fly` does not in `Butterfly`.
fn has_word_starting(name: &str, start: &str) -> bool {
    // What comes before a bar is the name of the armature.
    let name = name.rsplit('|').next().unwrap_or(name);
    name.to_ascii_lowercase().match_indices(start).any(|(at, _)| {
        let is_capital = name.as_bytes()[at].is_ascii_uppercase();
        name[..at]
            .chars()
            .next_back()
            .is_none_or(|before| !before.is_alphabetic() || is_capital && before.is_lowercase())
    })
}

fn check_channel_count(count: usize) -> Checked<()> {
    if count > MAX_CHANNELS {
        return Err(format!("an animation may have at most {MAX_CHANNELS} channels; animate fewer joints"));
    }
    Ok(())
}

fn read_clip(animation: &Animation, document: &Document, accessors: &Accessors<'_>) -> Checked<Clip> {
    check_channel_count(animation.channels.len())?;
    let mut channels = Vec::new();
    for entry in &animation.channels {
        channels.extend(read_channel(&entry.target, animation.sampler_of(entry)?, document, accessors)?);
    }
    let times = || channels.iter().flat_map(|channel| channel.times.iter().copied());
    let span = [times().reduce(f32::min), times().reduce(f32::max)].map(Option::unwrap_or_default);
    Ok(Clip { seconds: span[1] - span[0], channels: channels.into_iter().map(|channel| (channel, span)).collect() })
}

/// Returns `None` for a channel that has no part of the model to move.
fn read_channel(
    target: &Target,
    sampler: &Sampler,
    document: &Document,
    accessors: &Accessors<'_>,
) -> Checked<Option<Channel>> {
    let Some(node) = target.node else { return Ok(None) };
    let node = document.nodes().nth(node).ok_or_else(|| broken("a channel names a node that is not there"))?;
    let property = serde_json::from_str(target.path.get()).map_err(|why| broken(format!("a channel's path: {why}")))?;
    let (shape, width) = match property {
        Property::Translation | Property::Scale => (Dimensions::Vec3, 3),
        Property::Rotation => (Dimensions::Vec4, 4),
        Property::Weights => {
            let first_part = node.mesh().and_then(|mesh| mesh.primitives().next());
            (Dimensions::Scalar, first_part.map_or(0, |part| part.morph_targets().len()))
        }
    };
    (width > 0)
        .then(|| read_keyframes(sampler, node.index(), (property, shape, width), document, accessors))
        .transpose()
}

/// Each value has the shape of an accessor's item, and is `width` numbers in all.
fn read_keyframes(
    sampler: &Sampler,
    node: usize,
    (property, shape, width): (Property, Dimensions, usize),
    document: &Document,
    accessors: &Accessors<'_>,
) -> Checked<Channel> {
    let accessor =
        |index: usize| document.accessors().nth(index).ok_or_else(|| broken("a sampler names data that is not there"));
    let (input, output) = (accessor(sampler.input)?, accessor(sampler.output)?);
    if input.count() > MAX_KEYFRAMES {
        return Err(format!("a channel may have at most {MAX_KEYFRAMES} keyframes; export one cycle of the stroke"));
    }
    let times = accessors.finite(&input, Dimensions::Scalar, "keyframe times")?;
    if !times.is_sorted() {
        return Err(broken("its keyframe times go backward"));
    }
    let values = accessors.finite(&output, shape, "keyframe values")?;
    let expected = (times.len() * sampler.interpolation.values_per_key()).saturating_mul(width);
    if values.len() != expected {
        return Err(broken(format!("{} keyframes have {} numbers, not {expected}", times.len(), values.len())));
    }
    Ok(Channel { node, property, interpolation: sampler.interpolation, times, width, values })
}
