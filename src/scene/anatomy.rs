//! What follows from an animal's body: its length, its stroke, and how its model is to be read.

use super::body::{AUTO_CLIP, Body, ModelFile, PredatorBody};
use super::sections::{Forward, Moves, Predator, Species, Stroke};

/// Birds cruise at 20 body lengths a second or more, and fish at a few.
const FLYING_LENGTHS_PER_SECOND: f32 = 12.0;
/// From nose to tail, in meters: a blacktip, a peregrine and a lioness.
const SHARK_LENGTH: f32 = 2.2;
const FALCON_LENGTH: f32 = 0.46;
const LION_LENGTH: f32 = 2.4;

/// Which of its own animations a model plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ClipChoice<'a> {
    None,
    Auto,
    Named(&'a str),
}

/// All that decides what body a model becomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelSettings<'a> {
    pub file: &'a ModelFile,
    pub forward: Forward,
    pub clip: ClipChoice<'a>,
    /// It is never `Auto`. It times the beat, and bends a model that plays no animation.
    pub stroke: Stroke,
}

impl<'a> ClipChoice<'a> {
    /// A stroke that the scene asks for takes the place of the model's animation, unless the scene names that too.
    /// But a model has no way to walk other than its own animation.
    fn new(animation: &'a str, stroke: Stroke) -> Self {
        match (animation, stroke) {
            (AUTO_CLIP, Stroke::Auto | Stroke::Walk) => Self::Auto,
            (AUTO_CLIP, _) => Self::None,
            (name, _) => Self::Named(name),
        }
    }
}

impl ModelSettings<'_> {
    pub(super) fn is_rigid_but_animated(&self) -> bool {
        self.stroke == Stroke::Rigid && self.clip != ClipChoice::None
    }
}

fn stroke_at(speed: f32, length: f32) -> Stroke {
    if speed > FLYING_LENGTHS_PER_SECOND * length { Stroke::Flap } else { Stroke::Swim }
}

impl Species {
    /// Its stroke, with `auto` replaced by the stroke that suits its body.
    pub fn stroke(&self) -> Stroke {
        match (self.stroke, &self.body) {
            (Stroke::Auto, Body::Fish) => Stroke::Swim,
            (Stroke::Auto, Body::Starling | Body::Bat) => Stroke::Flap,
            (Stroke::Auto, Body::Wildebeest) => Stroke::Walk,
            (Stroke::Auto, Body::Arrow) => Stroke::Rigid,
            (Stroke::Auto, Body::Model(_)) if self.moves == Moves::Ground => Stroke::Walk,
            (Stroke::Auto, Body::Model(_)) => stroke_at(self.cruise_speed, self.length),
            (chosen, _) => chosen,
        }
    }

    pub fn model(&self) -> Option<ModelSettings<'_>> {
        let Body::Model(file) = &self.body else { return None };
        let clip = ClipChoice::new(&self.animation, self.stroke);
        Some(ModelSettings { file, forward: self.forward, clip, stroke: self.stroke() })
    }

    /// Whether one may come to rest. Only then is it drawn standing or perched when it has.
    pub fn can_rest(&self) -> bool {
        self.land > 0.0
    }

    /// Whether the same meshes and shaders serve both.
    pub fn looks_like(&self, other: &Self) -> bool {
        let stands_alike = self.moves == other.moves && self.can_rest() == other.can_rest();
        self.body == other.body && self.stroke() == other.stroke() && self.model() == other.model() && stands_alike
    }
}

impl Predator {
    /// What tracks, `--set` and the viewer call it.
    pub fn name(&self) -> &str {
        self.body.name()
    }

    /// Its speed between attacks.
    pub fn cruising_speed(&self) -> f32 {
        self.cruise_speed.map_or(self.speed, |cruise| cruise.min(self.speed))
    }

    /// From nose to tail, in meters.
    pub fn length(&self) -> f32 {
        self.length.unwrap_or_else(|| match self.body {
            PredatorBody::Falcon => FALCON_LENGTH,
            PredatorBody::Lion => LION_LENGTH,
            PredatorBody::Model(_) if self.moves == Moves::Ground => LION_LENGTH,
            PredatorBody::Model(_) if stroke_at(self.cruising_speed(), FALCON_LENGTH) == Stroke::Flap => FALCON_LENGTH,
            PredatorBody::Shark | PredatorBody::Model(_) => SHARK_LENGTH,
        })
    }

    /// Its stroke, with `auto` replaced by the stroke that suits its body.
    pub fn stroke(&self) -> Stroke {
        match (self.stroke, &self.body) {
            (Stroke::Auto, PredatorBody::Shark) => Stroke::Swim,
            (Stroke::Auto, PredatorBody::Falcon) => Stroke::Flap,
            (Stroke::Auto, PredatorBody::Lion) => Stroke::Walk,
            (Stroke::Auto, PredatorBody::Model(_)) if self.moves == Moves::Ground => Stroke::Walk,
            (Stroke::Auto, PredatorBody::Model(_)) => stroke_at(self.cruising_speed(), self.length()),
            (chosen, _) => chosen,
        }
    }

    pub fn model(&self) -> Option<ModelSettings<'_>> {
        let PredatorBody::Model(file) = &self.body else { return None };
        let clip = ClipChoice::new(&self.animation, self.stroke);
        Some(ModelSettings { file, forward: self.forward, clip, stroke: self.stroke() })
    }

    /// Whether the same mesh and shaders serve both.
    pub fn looks_like(&self, other: &Self) -> bool {
        let stands_alike = self.moves == other.moves;
        self.body == other.body && self.stroke() == other.stroke() && self.model() == other.model() && stands_alike
    }
}
