//! Writes a run as USD: the boids as a point instancer, then the predators, the camera and the obstacles.

mod binary;
mod flock;
mod stage;
mod static_prims;
mod text;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(super) use binary::scene_in_binary;
use glam::{Mat4, Quat, Vec2, Vec3};

use self::binary::BinaryFormat;
use self::stage::{Attribute, Format, Prim, Spool, Stage, Value};
use self::static_prims::{NamedBody, identifier, instancer, transform_order};
use self::text::TextFormat;
use super::output::folder_of;
use super::{Moment, Output, Provenance, Schedule, Target};
use crate::error::Result;
use crate::flock::{Animal, Animals, Origin};
use crate::gpu::Gpu;
use crate::render::{PendingBody, PosedBody, Shot};
use crate::scene::Scene;

/// Text, and binary.
pub(crate) const USD_FORMATS: [&str; 2] = ["usda", "usdc"];
/// A 36 mm film back, in tenths of a meter, as USD measures lenses.
const APERTURE_WIDTH: f32 = 0.36;
const CAMERA: &str = "/Stormo/Camera";

/// Those of a prim that moves and turns, for samples to be added to.
fn placed(mut attributes: Vec<Attribute>) -> Vec<Attribute> {
    attributes.extend(["float3 xformOp:translate", "quatf xformOp:orient"].map(Attribute::new));
    attributes.push(transform_order(&["xformOp:translate", "xformOp:orient"]));
    attributes
}

/// Its body is an instancer of one, so that it changes its pose as a boid does.
fn predator_prim(scene: &Scene, id: usize, body: &PosedBody) -> Prim {
    let (predator, path) = (&scene.predators[id], format!("/Stormo/Predator_{id}/Body"));
    // A model is named after its file, whose name may have any letters.
    let prim = if predator.model().is_some() { identifier(predator.name(), id) } else { predator.name().into() };
    let named = NamedBody {
        body,
        prim,
        name: predator.name(),
        length: predator.length(),
        drawn_size: scene.look.predator_size,
    };
    let attributes = vec![
        Attribute::with("point3f[] positions", Value::Float3s(vec![Vec3::ZERO])),
        Attribute::with("int[] protoIndices", Value::Ints(vec![0])),
    ];
    let own = Prim::new("Xform", format!("Predator_{id}"), placed(vec![Attribute::new("token visibility")]));
    Prim { children: vec![instancer(&path, &[named], attributes)], ..own }
}

pub(super) struct Usd {
    output: Output,
    format: Box<dyn Format + Send>,
    scene: Scene,
    /// As `Scene::with_keyed_features` gives it.
    featured: Scene,
    /// Points have only 32 bits, so they are written relative to this, and the root prim is moved here.
    origin: Origin,
    /// That of each species, and then that of each predator that is enabled.
    bodies: Vec<PosedBody>,
    scenery: Vec<Prim>,
    /// The indices of the obstacles that keys move.
    moving: Vec<usize>,
    /// The picture's width over its height.
    aspect: f32,
    schedule: Schedule,
    end: f64,
    /// The ids and the species of the boids in the last frame.
    last_boids: Option<Vec<(u32, u32)>>,
}

impl Usd {
    pub fn create(
        gpu: &Gpu,
        target: &Target,
        scene: &Scene,
        origin: Origin,
        schedule: Schedule,
        aspect: f32,
    ) -> Result<Self> {
        let (featured, at_start) = (scene.with_keyed_features(), scene.at(0.0));
        let bodies = PendingBody::all(gpu, &featured)?.into_iter().map(PendingBody::wait).collect::<Result<_>>()?;
        let at_keys: Vec<Scene> = scene.keys.iter().map(|key| scene.at(key.time.into())).collect();
        let moves = |index: &usize| at_keys.iter().any(|later| later.obstacles[*index] != at_start.obstacles[*index]);
        let (moving, mut scenery): (Vec<usize>, _) = ((0..scene.obstacles.len()).filter(moves).collect(), Vec::new());
        for (index, obstacle) in at_start.obstacles.iter().enumerate() {
            let center = origin.place(scene, obstacle.center);
            scenery.push(static_prims::obstacle(
                &format!("Obstacle_{index}"),
                obstacle,
                center,
                moving.contains(&index),
            )?);
        }
        scenery.extend(static_prims::ground(&at_start, origin)?);

        let (output, folder) = (Output::create(target)?, target.path().map_or(Path::new("."), folder_of));
        let format: io::Result<Box<dyn Format + Send>> = match target.is_in("usdc") {
            true => BinaryFormat::new(folder).map(|format| Box::new(format) as _),
            false => Spool::new(folder).map(|spool| Box::new(TextFormat(spool)) as _),
        };
        let (format, scene) = (format.map_err(|error| target.failed(error))?, scene.clone());
        Ok(Self {
            output,
            format,
            scene,
            featured,
            origin,
            bodies,
            scenery,
            moving,
            aspect,
            schedule,
            end: 0.0,
            last_boids: None,
        })
    }

    pub fn write(&mut self, moment: Moment, animals: &Animals, shot: Option<Shot>) -> Result<()> {
        if self.schedule.film_frames().is_some_and(|frames| moment.frame >= frames) {
            return Ok(());
        }
        self.end = moment.time_code;
        let samples = [
            self.boid_samples(&animals.boids),
            self.predator_samples(&animals.predators),
            self.obstacle_samples(moment),
        ];
        for (path, value) in
            samples.into_iter().flatten().chain(shot.into_iter().flat_map(|shot| camera_samples(shot, self.aspect)))
        {
            self.format.add_sample(&path, self.end, &value).map_err(|error| self.output.target.failed(error))?;
        }
        Ok(())
    }

    fn boid_samples(&mut self, boids: &[Animal]) -> Vec<(String, Value)> {
        let mut attributes = flock::states(&self.featured, self.origin, &self.bodies, boids);
        // USD blends between samples, so where boids come and go, each frame must have its own.
        let present = Some(boids.iter().map(|boid| (boid.id, boid.species)).collect());
        if self.featured.has_turnover() || self.last_boids != present {
            attributes.extend(flock::identities(&self.featured, boids));
        }
        self.last_boids = present;
        attributes.into_iter().filter_map(|one| Some((format!("{}.{}", flock::PATH, one.name), one.value?))).collect()
    }

    /// The id and the body of each that is enabled.
    fn predators(&self) -> impl Iterator<Item = (usize, &PosedBody)> {
        let enabled = (0..self.featured.predators.len()).filter(|id| self.featured.predators[*id].enabled);
        enabled.zip(&self.bodies[self.scene.species.len()..])
    }

    fn predator_samples(&self, present: &[Animal]) -> Vec<(String, Value)> {
        let mut samples = Vec::new();
        for (id, body) in self.predators() {
            let (path, animal) =
                (format!("/Stormo/Predator_{id}"), present.iter().find(|animal| animal.id as usize == id));
            samples.push((
                format!("{path}.visibility"),
                Value::Token(if animal.is_some() { "inherited" } else { "invisible" }),
            ));
            let Some(animal) = animal else { continue };
            samples
                .push((format!("{path}.xformOp:translate"), Value::Float3(flock::local_position(animal, self.origin))));
            samples.push((format!("{path}.xformOp:orient"), Value::Rotation(flock::orientation(&self.scene, animal))));
            let prototype = Value::Ints(vec![body.pose_of(animal).map_or(0, |pose| 1 + pose as i32)]);
            samples.push((format!("{path}/Body.protoIndices"), prototype));
            // Blender follows an instancer through time only if its positions have samples.
            samples.push((format!("{path}/Body.positions"), Value::Float3s(vec![Vec3::ZERO])));
        }
        samples
    }

    /// Each one's move from where it stood at the start.
    fn obstacle_samples(&self, moment: Moment) -> Vec<(String, Value)> {
        if self.moving.is_empty() {
            return Vec::new();
        }
        let (at_start, now) = (
            self.scene.at(0.0),
            self.scene.at(self.schedule.time_of(self.schedule.first) + moment.time_code / self.schedule.fps()),
        );
        let transform = |scene: &Scene, index: usize| {
            let obstacle = &scene.obstacles[index];
            Mat4::from(obstacle.transform(self.origin.place(scene, obstacle.center))).as_dmat4()
        };
        let sample = |&index: &usize| {
            let moved = transform(&now, index) * transform(&at_start, index).inverse();
            (format!("/Stormo/Obstacle_{index}.xformOp:transform"), Value::Matrix(moved))
        };
        self.moving.iter().map(sample).collect()
    }

    fn camera_prim(&self) -> Prim {
        let shortest = self.scene.species.iter().map(|species| species.length).fold(f32::MAX, f32::min);
        let clipping = Vec2::new(0.25 * shortest, (100.0 * self.scene.world.extent().max_element()).max(1000.0));
        let mut attributes = vec![
            Attribute::with("float horizontalAperture", Value::Float(APERTURE_WIDTH)),
            Attribute::with("float verticalAperture", Value::Float(APERTURE_WIDTH / self.aspect)),
            Attribute::with("float2 clippingRange", Value::Float2(clipping)),
        ];
        attributes.extend(["float focalLength", "float focusDistance", "float fStop"].map(Attribute::new));
        Prim::new("Camera", "Camera", placed(attributes))
    }

    fn root_prim(&mut self) -> Prim {
        let mut root = Prim::new("Xform", "Stormo", Vec::new());
        if !self.origin.is_zero() {
            let translation = Attribute::with("double3 xformOp:translate", Value::Double3(self.origin.0));
            root.attributes = vec![translation, transform_order(&["xformOp:translate"])];
        }
        root.children.push(flock::prim(&self.featured, self.origin, &self.bodies));
        root.children.extend(self.predators().map(|(id, body)| predator_prim(&self.featured, id, body)));
        root.children.push(self.camera_prim());
        root.children.extend(self.scenery.drain(..).chain([static_prims::material()]));
        root
    }

    pub fn close(mut self, provenance: &Provenance) -> Result<Output> {
        let metadata = vec![
            ("defaultPrim", Value::Token("Stormo")),
            ("metersPerUnit", Value::Double(1.0)),
            ("upAxis", Value::Token("Y")),
            ("startTimeCode", Value::Double(0.0)),
            ("endTimeCode", Value::Double(self.end)),
            ("framesPerSecond", Value::Double(self.schedule.fps())),
            ("timeCodesPerSecond", Value::Double(self.schedule.fps())),
        ];
        let stage = Stage { metadata, custom_data: provenance.entries().into(), root: self.root_prim() };
        let mut out = BufWriter::with_capacity(1 << 16, &mut self.output);
        let written = self.format.finish(&stage, &mut out).and_then(|()| out.flush());
        drop(out);
        written.map_err(|error| self.output.target.failed(error))?;
        Ok(self.output)
    }
}

fn camera_samples(Shot { eye, axes, picture_height, aperture, focus }: Shot, aspect: f32) -> [(String, Value); 5] {
    let focal_length = APERTURE_WIDTH / aspect / picture_height;
    // The focal length is in tenths of a meter. An f-stop of 0 means that all is sharp.
    let f_stop = if aperture > 0.0 { 0.1 * focal_length / aperture } else { 0.0 };
    let samples = [
        ("xformOp:translate", Value::Float3(eye)),
        ("xformOp:orient", Value::Rotation(Quat::from_mat3(&axes))),
        ("focalLength", Value::Float(focal_length)),
        ("focusDistance", Value::Float(focus)),
        ("fStop", Value::Float(f_stop)),
    ];
    samples.map(|(name, value)| (format!("{CAMERA}.{name}"), value))
}
