//! Says in a few words what a key has just done, whether or not the panel is shown.

use std::time::Duration;

use web_time::Instant;

use super::home::{predator_name, rule_name};
use super::tools::view_name;
use super::widgets::{capitalized, label};
use crate::app::action::Action;
use crate::app::workspace::Workspace;
use crate::scene::{Scene, Section};

const LEAST_TIME: Duration = Duration::from_millis(1500);
const TIME_PER_LETTER: Duration = Duration::from_millis(45);
/// More changed settings than this are not named one by one.
const MOST_NAMED: usize = 4;

/// It shows for long enough to be read.
pub(super) struct Message {
    pub text: String,
    /// When it was first drawn. On a slow adapter, that may be seconds after it was made.
    pub shown_at: Option<Instant>,
}

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), shown_at: None }
    }

    pub fn is_old(&self) -> bool {
        self.shown_at.is_some_and(|since| since.elapsed() > LEAST_TIME + TIME_PER_LETTER * self.text.len() as u32)
    }
}

/// What an action has done, if that needs saying. `before` is the scene as it was.
pub(super) fn describe(action: &Action, before: &Scene, workspace: &Workspace) -> Option<String> {
    let (scene, run) = (workspace.scene(), &workspace.run);
    Some(match action {
        Action::TogglePredators => match predator_name(scene) {
            Some(name) if scene.has_predators() && workspace.paused => format!("The {name} comes when you play"),
            Some(name) if scene.has_predators() => format!("The {name} is coming"),
            Some(name) => format!("The {name} is leaving"),
            None => "This scene has no hunter".into(),
        },
        Action::ToggleNearest => format!("Neighbors: {}", rule_name(scene.species[0].neighbors, scene).to_lowercase()),
        Action::DropObstacle => "Obstacle dropped".into(),
        Action::ClearObstacles => "Obstacles cleared".into(),
        Action::TogglePause => if workspace.paused { "Paused" } else { "Playing" }.into(),
        Action::ToggleSlowMotion => if workspace.is_slow { "Slow motion" } else { "Usual speed" }.into(),
        Action::Step => format!("Step {}", run.simulation.steps()),
        Action::Skip(_) if workspace.source.is_played() || !scene.keys.is_empty() => {
            format!("Paused at {:.1} s", run.simulation.time())
        }
        Action::Skip(_) => match run.reachable_steps().end().saturating_sub(run.position()) {
            0 => "Paused at the latest moment".into(),
            steps => format!("Rewound by {:.1} s", f64::from(steps) / f64::from(scene.run.rate)),
        },
        Action::AddKey => format!("Key added at {:.2} s", run.simulation.time()),
        Action::Reset => "Started again".into(),
        Action::Frame => "Flock framed".into(),
        Action::NextView if scene.world.is_flat() => "A flat world has only one view".into(),
        Action::NextView => format!("View: {}", view_name(run.camera.as_ref()?.viewpoint()).to_lowercase()),
        Action::OpenScene(_) if workspace.is_edited() => capitalized(&workspace.source.name) + ", with your changes",
        Action::OpenScene(_) => capitalized(&workspace.source.name),
        Action::Undo if before == scene => "Nothing to undo".into(),
        Action::Redo if before == scene => "Nothing to redo".into(),
        Action::Undo => format!("Undone: {}", difference(before, scene)),
        Action::Redo => format!("Redone: {}", difference(before, scene)),
        _ => return None,
    })
}

/// Names what differs between two scenes.
pub(super) fn difference(one: &Scene, other: &Scene) -> String {
    let mut names = Vec::new();
    if one.counts() != other.counts() {
        return "number of animals".into();
    }
    if one.has_predators() != other.has_predators() {
        names.push("hunter".into());
    } else {
        names.extend(in_lists("predators", &one.predators, &other.predators));
    }
    names.extend(in_lists("species", &one.species, &other.species));
    names.extend((one.rules != other.rules).then(|| "your own rules".into()));
    names.extend((one.obstacles != other.obstacles).then(|| "obstacles".into()));
    names.extend(labels(&one.ground, &other.ground));
    names.extend(in_lists("goals", &one.goals, &other.goals));
    names.extend(in_lists("vortices", &one.vortices, &other.vortices));
    names.extend(
        [labels(&one.run, &other.run), labels(&one.world, &other.world), labels(&one.flow, &other.flow)].concat(),
    );
    names.extend([labels(&one.pheromone, &other.pheromone), labels(&one.evolution, &other.evolution)].concat());
    names.extend([labels(&one.look, &other.look), labels(&one.measures, &other.measures)].concat());
    names.extend(labels(&one.camera, &other.camera));
    names.dedup();
    match &names[..] {
        [name] => name.to_lowercase(),
        [others @ .., last] if names.len() <= MOST_NAMED => format!("{} and {last}", others.join(", ")).to_lowercase(),
        _ => "several settings".into(),
    }
}

fn labels<S: Section>(one: &S, other: &S) -> Vec<String> {
    S::SETTINGS.iter().filter(|setting| (setting.get)(one) != (setting.get)(other)).map(label).collect()
}

fn in_lists<S: Section>(name: &str, one: &[S], other: &[S]) -> Vec<String> {
    if one.len() != other.len() {
        return vec![name.into()];
    }
    one.iter().zip(other).flat_map(|(one, other)| labels(one, other)).collect()
}
