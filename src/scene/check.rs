//! What a scene's keys must satisfy together.

use super::ground::MOST_HILLS;
use super::key_error::{Checked, KeyError};
use super::obstacle::MAX_MESHES;
use super::{MAX_COUNT, Moves, Predator, Scene, Shape, Species, Viewpoint};
use crate::error::{Error, Result};

/// The longest lead, in steps, that shaders/rules/lead.wgsl can count.
const MOST_LEAD_STEPS: u32 = 130_000;
/// In meters.
const NARROWEST_WORLD: f32 = 0.001;
/// The most times that an animal may go round a wrapped world in a step. This many laps on all three axes cross fewer
/// walls than `MOST_WALLS` in shaders/flock/balls.wgsl.
const MOST_LAPS: f32 = 50.0;
/// Past this, summed over the axes, a cell would give away more pheromone than it has.
const MOST_DIFFUSION: f32 = 0.5;
const RIGID_BUT_ANIMATED: &str = "a rigid body plays no animation; set `stroke` or `animation` to auto";

impl Scene {
    /// Checks the rules that involve several keys. Call it once all keys are set, so that their order does not matter.
    /// Starting a run does so too.
    pub fn check(&self) -> Result<()> {
        self.find_error().map_err(|error| Error::scene(error.to_string()))
    }

    pub(super) fn find_error(&self) -> Checked<()> {
        self.check_values()?;
        self.check_rules()?;
        self.check_keys()
    }

    /// `check`, for the settings at one moment between two keys of a scene that has passed it.
    pub(crate) fn check_moment(&self, seconds: f64) -> Result<()> {
        self.check_values().map_err(|error| Error::scene(format!("between two keys, at {seconds:.3} s, {error}")))
    }

    /// All that keys in time can change.
    pub(super) fn check_values(&self) -> Checked<()> {
        check_count(self.count()).or_else(|error| refuse(&["species"], error.to_string()))?;
        for (index, species) in self.species.iter().enumerate() {
            let Species { name, min_speed, max_speed, .. } = species;
            if min_speed > max_speed {
                let why =
                    format!("min_speed ({min_speed}) is above max_speed ({max_speed}); lower one or raise the other");
                return refuse(&["species", name, "min_speed"], why);
            }
            if self.species[..index].iter().any(|earlier| earlier.name == *name) {
                let why = format!("two species are named `{name}`; give each its own");
                return refuse(&["species", &index.to_string(), "name"], why);
            }
            if species.model().is_some_and(|model| model.is_rigid_but_animated()) {
                return refuse(&["species", name, "animation"], RIGID_BUT_ANIMATED.into());
            }
            if species.leadership > 0.0 && self.steps_in(species.lead_duration.into()) > MOST_LEAD_STEPS {
                let why = format!("it is over {MOST_LEAD_STEPS} steps; lower it or `rate`");
                return refuse(&["species", name, "lead_duration"], why);
            }
        }
        for (index, predator) in self.predators.iter().enumerate() {
            if predator.model().is_some_and(|model| model.is_rigid_but_animated()) {
                return refuse(&["predator", &index.to_string(), "animation"], RIGID_BUT_ANIMATED.into());
            }
            let Predator { start, stop, .. } = predator;
            if let Some(stop) = stop.filter(|stop| stop < start) {
                let why = format!("stop ({stop}) is before start ({start}); both count from the end of the warm-up");
                return refuse(&["predator", &index.to_string(), "stop"], why);
            }
            let (key, why) = match predator.strike {
                None if predator.strike_at.is_some() => {
                    ("strike_at", "it aims a cued attack; give its time in `strike`")
                }
                Some(strike) if strike <= *start => ("strike", "it must be after `start`, when the predator may enter"),
                Some(strike) if stop.is_some_and(|stop| stop < strike) => ("strike", "it must not be after `stop`"),
                _ => continue,
            };
            return refuse(&["predator", &index.to_string(), key], why.into());
        }
        if let Some(index) = self.goals.iter().position(|goal| goal.shape.is_some() && goal.is_direction(&self.world)) {
            return refuse(&["goal", &index.to_string(), "shape"], "a shape needs a place; remove `direction`".into());
        }
        if self.camera.file.is_some() && (self.camera.view != Viewpoint::Free || self.world.is_flat()) {
            return refuse(&["camera", "file"], "it needs a 3D world, and a `view` of `free`".into());
        }
        self.check_solids()?;
        self.check_ground()?;
        self.check_world()
    }

    fn check_solids(&self) -> Checked<()> {
        if self.obstacle_meshes().len() > MAX_MESHES {
            return refuse(
                &["obstacle"],
                format!("they may have at most {MAX_MESHES} different meshes; join some into one file"),
            );
        }
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let is_upright = obstacle.rotation[..2] == [0.0; 2];
            let is_second_container = obstacle.inside && self.obstacles[..index].iter().any(|earlier| earlier.inside);
            let (key, why) = match (obstacle.shape, &obstacle.mesh) {
                _ if is_second_container => {
                    ("inside", "a scene can have only one container; divide it with thin boxes")
                }
                (Shape::Mesh, None) => ("mesh", "the shape is `mesh`, so give the path of a .glb or an .obj file"),
                (Shape::Ball | Shape::Box | Shape::Cylinder, Some(_)) => {
                    ("shape", "it names a mesh, so set this to `mesh`")
                }
                _ if obstacle.is_plain_ball() => continue,
                _ if self.world.wraps() => {
                    ("shape", "a wrapped world can hold only plain balls; set world.edges to steer or open")
                }
                (Shape::Mesh | Shape::Cylinder, _) if self.world.is_flat() => {
                    ("shape", "in a 2D world, use a ball or a box")
                }
                _ if self.world.is_flat() && !is_upright => ("rotation", "in a 2D world, turn it only about z"),
                _ => continue,
            };
            return refuse(&["obstacle", &index.to_string(), key], why.into());
        }
        Ok(())
    }

    fn check_ground(&self) -> Checked<()> {
        let is_walker = |moves: Moves| moves == Moves::Ground;
        if let Some(species) = self.species.iter().find(|species| is_walker(species.moves) && species.land > 0.0) {
            return refuse(&["species", &species.name, "land"], "one that walks cannot land; set this to 0".into());
        }
        let Some(base) = self.ground_base() else {
            let why = || "the scene has no ground to walk on; give `ground.height`".into();
            if let Some(species) = self.species.iter().find(|species| is_walker(species.moves)) {
                return refuse(&["species", &species.name, "moves"], why());
            }
            let walker = self.predators.iter().position(|predator| predator.enabled && is_walker(predator.moves));
            return walker.map_or(Ok(()), |index| refuse(&["predator", &index.to_string(), "moves"], why()));
        };
        let (top, half) =
            (base + if self.ground.is_hilly() { self.ground.relief } else { 0.0 }, 0.5 * self.world.size[1]);
        if self.world.is_flat() {
            refuse(&["ground"], "a 2D world has no ground; remove it, or set world.dimensions to 3".into())
        } else if self.ground.image.is_some() && self.ground.hills.is_some() {
            refuse(&["ground", "hills"], "the ground has an image already; give only one of the two".into())
        } else if self.hills_across().is_some_and(|count| count.max_element() > MOST_HILLS) {
            let least = self.world.size[0].max(self.world.size[2]) / MOST_HILLS;
            let why =
                format!("at most {MOST_HILLS} fit across the world; use a width of at least {least}, or an image");
            refuse(&["ground", "hills"], why)
        } else if self.world.wraps() && (base < -half || top > 0.9 * half) {
            let why = format!(
                "in this wrapped world it must lie from {} up to {}; move it, or make the world higher",
                -half,
                0.9 * half
            );
            refuse(&["ground", "height"], why)
        } else {
            Ok(())
        }
    }

    fn check_world(&self) -> Checked<()> {
        let narrowest = self.world.extent().min_element();
        if narrowest < NARROWEST_WORLD {
            let size = self.world.size;
            return refuse(&["world", "size"], format!("each side must be at least {NARROWEST_WORLD} m, not {size:?}"));
        }
        if self.world.is_flat() && self.camera.view != Viewpoint::Free {
            return refuse(&["camera", "view"], "a 2D world is seen from the front; use `free`".into());
        }
        let crossing = self.pheromone_diffusion().element_sum();
        if crossing > MOST_DIFFUSION {
            let most = 0.99 * self.pheromone.diffusion * MOST_DIFFUSION / crossing;
            return refuse(
                &["pheromone", "diffusion"],
                format!(
                    "it would cross more than a cell in a step; use at most {most:.3}, or a lower \
                 `resolution` or a higher `rate`"
                ),
            );
        }
        if !self.world.wraps() || self.obstacles.is_empty() {
            return Ok(());
        }
        if let Some(index) = self.obstacles.iter().position(|obstacle| 2.0 * obstacle.ball_radius() >= narrowest) {
            let most = 0.5 * narrowest;
            return refuse(
                &["obstacle", &index.to_string(), "radius"],
                format!("it would meet itself in this wrapped world; use a radius under {most}"),
            );
        }
        let speeds = self.species.iter().map(|species| species.max_speed);
        let fastest = speeds.chain(self.predators.iter().map(|predator| predator.speed)).fold(0.0, f32::max);
        let swirl: f32 = self.vortices.iter().map(|vortex| vortex.speed.abs()).sum();
        let fastest = fastest + self.world.project(self.flow.current).length() + swirl + 4.0 * self.flow.turbulence;
        if fastest / self.run.rate as f32 > MOST_LAPS * narrowest {
            return refuse(
                &["world", "size"],
                format!(
                    "at {fastest} m/s an animal would go round this wrapped world over {MOST_LAPS} times in a step, which is \
                 too far to look for obstacles; raise `rate`, or lower the speed"
                ),
            );
        }
        Ok(())
    }
}

fn refuse(path: &[&str], why: String) -> Checked<()> {
    Err(path.iter().rfold(KeyError::new(why), KeyError::under))
}

pub(super) fn check_count(count: u32) -> Result<()> {
    if count > MAX_COUNT {
        return Err(Error::limit(format!("a count of {count} is past the limit; use at most {MAX_COUNT}")));
    }
    Ok(())
}
