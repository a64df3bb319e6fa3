//! Makes a model that the user has dropped or opened into an animal's body, or an obstacle.

use super::{Workspace, input_error_message};
use crate::app::tools::Tool;
use crate::error::{Error, Result};
use crate::io::has_extension;
use crate::mesh::Geometry;
use crate::render::Meshes;
use crate::scene::{
    AUTO_CLIP, Body, Forward, ModelFile, Obstacle, PredatorBody, Scene, Section, Shape, Stroke, Viewpoint,
};

impl Workspace {
    /// Gives a model to the predator that the camera rides, or else to the species at an index. A model that the scene
    /// has already is read again, and keeps its settings. With the obstacle tool, it becomes an obstacle. Returns what was
    /// done, or `None` if it was refused.
    pub fn use_model(&mut self, file: ModelFile, species: usize) -> Result<Option<String>> {
        let mut done = None;
        let outcome = self.undoably(|workspace| {
            done = Some(workspace.take_model(file, species)?);
            Ok(())
        });
        self.refusal = input_error_message(outcome)?;
        Ok(done)
    }

    fn take_model(&mut self, mut file: ModelFile, species: usize) -> Result<String> {
        self.check_no_video()?;
        let refusal = |why: &str| Err(Error::file(format!("{}: {why}", file.path.display())));
        let is_obstacle = self.tools.tool == Tool::Obstacle && !self.scene().world.is_flat();
        if !(has_extension(&file.path, "glb") || is_obstacle && file.is_obj()) {
            return refusal("a model must be a binary glTF file; export it as .glb");
        } else if file.path.to_str().is_none() {
            return refusal("a scene cannot hold a path that is not UTF-8; rename it");
        }
        file.anchor("".as_ref());
        if is_obstacle {
            return self.add_obstacle(file);
        }

        let (mut scene, name) = (self.scene().clone(), file.name().to_owned());
        let ridden = self.run.camera.as_ref().filter(|camera| camera.viewpoint() == Viewpoint::Predator);
        let predator = ridden.map(|camera| camera.ride as usize).filter(|slot| *slot < scene.predators.len());
        let target = match predator {
            Some(slot) => scene.predators[slot].model(),
            None => scene.species[species].model(),
        };
        // A model that another animal has may be meant for this one too, but not if the page has been asking for it.
        let is_known = target.is_some_and(|model| file.is_version_of(model.file))
            || scene.models().any(|model| model.file.is_awaited() && file.is_version_of(model.file));
        scene.model_files_mut().filter(|own| file.is_version_of(own)).for_each(|own| own.clone_from(&file));
        if is_known {
            self.edit_bodies(&scene)?;
            return Ok(format!("Read {name}"));
        }

        let mut try_facing = |forward: Forward| {
            let animal = give_model(&mut scene, predator, species, &file, forward);
            self.edit_bodies(&scene).map(|()| format!("{name} is now the body of the {animal}"))
        };
        // A flat model that faces along x has no length along z, and could not be turned if it were refused.
        try_facing(Forward::PlusZ).or_else(|error| try_facing(Forward::PlusX).map_err(|_| error))
    }

    /// Puts it at the flock's center, and scales it to half of the world's height.
    fn add_obstacle(&mut self, file: ModelFile) -> Result<String> {
        let (mut scene, done) = (self.scene().clone(), format!("{} is now an obstacle", file.name()));
        let mut obstacle = Obstacle { shape: Shape::Mesh, mesh: Some(file), ..Obstacle::default() };
        let [low, high] = Geometry::of(&obstacle)?.bounds();
        let scale = obstacle.enlarge(0.5 * scene.world.size[1] / (high - low).max_element());
        let flock_center = self.run.simulation.flock().origin.to_scene(self.run.bounds().center).as_vec3();
        obstacle.center =
            (flock_center - scale * low.midpoint(high)).to_array().map(|along| Obstacle::clamped("center", along));
        scene.add_obstacle(obstacle)?;
        scene.check()?;
        self.run.edit(&scene, None).map(|()| done)
    }

    /// Reads the models again whether or not the scene has changed, since their files may have.
    fn edit_bodies(&mut self, scene: &Scene) -> Result<()> {
        self.run.edit(scene, Some(Meshes::new(&self.run.gpu, scene)?))
    }
}

/// Gives a model to a predator, or with none to a species, and returns that animal's name. The stroke and the animation
/// were chosen for the old body, and so go back to auto.
fn give_model(
    scene: &mut Scene,
    predator: Option<usize>,
    species: usize,
    file: &ModelFile,
    forward: Forward,
) -> String {
    let settings = (forward, Stroke::Auto, AUTO_CLIP.to_owned());
    match predator.map(|slot| &mut scene.predators[slot]) {
        Some(predator) => {
            // Its length may have come from its old body.
            predator.length = Some(predator.length());
            predator.body = PredatorBody::Model(file.clone());
            (predator.forward, predator.stroke, predator.animation) = settings;
            "hunter".into()
        }
        None => {
            let species = &mut scene.species[species];
            species.body = Body::Model(file.clone());
            (species.forward, species.stroke, species.animation) = settings;
            species.name.clone()
        }
    }
}

/// What to say after a scene is saved or linked to, if it names models.
pub(super) fn note_on_models(scene: &Scene) -> Option<String> {
    let names = scene.model_names(|_| true)?;
    Some(format!("It only names {names}, so keep and share that with it."))
}
