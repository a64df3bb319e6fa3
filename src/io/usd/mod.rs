//! Writes a run as USD text: the boids as a point instancer, then the predators, the camera and the obstacles.

mod samples;
mod static_prims;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use glam::{DVec3, Mat3, Quat, Vec3};

use self::samples::{List, Samples, Tuple};
use super::output::folder_of;
use super::{Moment, Output, Provenance, Target};
use crate::error::Result;
use crate::flock::{Animal, Animals, Origin, size_factor};
use crate::render::{Sculpture, Shot, attitude};
use crate::scene::Scene;

/// A 36 mm film back at 16:9, in tenths of a meter, as USD measures lenses.
const APERTURE: [f32; 2] = [0.36, 0.2025];

/// A string literal. USD shares JSON's escapes, except for control characters other than a newline, which are replaced.
fn string(text: &str) -> String {
    serde_json::Value::from(text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")).to_string()
}

/// A quaternion, with the real part first as USD writes it.
fn rotation(axes: Mat3) -> Tuple<4> {
    let [x, y, z, w] = Quat::from_mat3(&axes).into();
    Tuple([w, x, y, z])
}

/// The time samples of a prim that has its own transform: a predator or the camera.
struct MovingPrim {
    translate: Samples,
    orient: Samples,
    /// A predator's visibility, or the camera's focal length.
    other: Samples,
}

impl MovingPrim {
    fn new(folder: &Path, other: &'static str) -> io::Result<Self> {
        Ok(Self {
            translate: Samples::new(folder, "float3 xformOp:translate")?,
            orient: Samples::new(folder, "quatf xformOp:orient")?,
            other: Samples::new(folder, other)?,
        })
    }

    fn place(&mut self, time_code: f64, position: Vec3, axes: Mat3) -> io::Result<()> {
        self.translate.add(time_code, Tuple(position.into()))?;
        self.orient.add(time_code, rotation(axes))
    }

    fn copy_to(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, r#"        uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]"#)?;
        [self.translate, self.orient, self.other].into_iter().try_for_each(|samples| samples.copy_to(out))
    }
}

const FLOCK: [&str; 7] = [
    "int64[] ids",
    "int[] protoIndices",
    "point3f[] positions",
    "quath[] orientations",
    "vector3f[] velocities",
    "float[] primvars:beat",
    "float[] primvars:effort",
];

struct Tracks {
    /// The samples of each attribute in `FLOCK`.
    flock: Vec<Samples>,
    /// Only where individuals differ in size.
    scales: Option<Samples>,
    /// The predators that are enabled, with their ids.
    predators: Vec<(usize, MovingPrim)>,
    camera: MovingPrim,
}

impl Tracks {
    fn new(folder: &Path, scene: &Scene) -> io::Result<Self> {
        let enabled = (0..scene.predators.len()).filter(|id| scene.predators[*id].enabled);
        Ok(Self {
            scales: scene.has_variety().then(|| Samples::new(folder, "float3[] scales")).transpose()?,
            flock: FLOCK.iter().map(|attribute| Samples::new(folder, attribute)).collect::<io::Result<_>>()?,
            predators: enabled
                .map(|id| Ok((id, MovingPrim::new(folder, "token visibility")?)))
                .collect::<io::Result<_>>()?,
            camera: MovingPrim::new(folder, "float focalLength")?,
        })
    }

    fn add(
        &mut self,
        scene: &Scene,
        origin: Origin,
        time_code: f64,
        animals: &Animals,
        shot: Option<Shot>,
    ) -> io::Result<()> {
        let local = |animal: &Animal| (DVec3::from(animal.precise_position()) - origin.0).as_vec3();
        let boids = || animals.boids.iter();
        let values: [&dyn std::fmt::Display; FLOCK.len()] = [
            &List(boids().map(|boid| boid.id)),
            &List(boids().map(|boid| boid.species)),
            &List(boids().map(|boid| Tuple(local(boid).into()))),
            &List(boids().map(|boid| rotation(attitude(scene, boid)))),
            &List(boids().map(|boid| Tuple(boid.velocity))),
            &List(boids().map(|boid| boid.beat)),
            &List(boids().map(|boid| boid.effort)),
        ];
        self.flock.iter_mut().zip(values).try_for_each(|(samples, value)| samples.add(time_code, value))?;
        // Sizes change only when boids come or go.
        if let Some(scales) = self.scales.as_mut().filter(|scales| scales.is_empty() || scene.has_turnover()) {
            let size = |boid: &Animal| size_factor(boid.id, scene.species[boid.species as usize].variety);
            scales.add(time_code, List(boids().map(|boid| Tuple([size(boid); 3]))))?;
        }
        for (id, prim) in &mut self.predators {
            let predator: Option<&Animal> = animals.predators.iter().find(|predator| predator.id as usize == *id);
            prim.other.add(time_code, if predator.is_some() { r#""inherited""# } else { r#""invisible""# })?;
            if let Some(predator) = predator {
                prim.place(time_code, local(predator), attitude(scene, predator))?;
            }
        }
        if let Some(Shot { eye, axes, picture_height }) = shot {
            self.camera.place(time_code, eye, axes)?;
            self.camera.other.add(time_code, APERTURE[1] / picture_height)?;
        }
        Ok(())
    }
}

pub(super) struct Usd {
    output: Output,
    scene: Scene,
    /// Points have only 32 bits, so they are written relative to this, and the root prim is moved here.
    origin: Origin,
    /// The body of each species.
    bodies: Vec<Sculpture>,
    /// The body of each predator that is enabled.
    predator_bodies: Vec<Sculpture>,
    /// Their prims.
    obstacles: String,
    tracks: Tracks,
    fps: f64,
    end: f64,
}

impl Usd {
    pub fn create(target: &Target, scene: &Scene, origin: Origin, fps: f64) -> Result<Self> {
        let bodies = scene.species.iter().map(Sculpture::of_boid).collect::<Result<_>>()?;
        let enabled = scene.predators.iter().filter(|predator| predator.enabled);
        let predator_bodies = enabled.map(Sculpture::of_predator).collect::<Result<_>>()?;
        let obstacles = static_prims::obstacles(scene, origin)? + &static_prims::ground(scene, origin)?;
        let output = Output::create(target)?;
        let folder = target.path().map_or(Path::new("."), folder_of);
        let tracks = Tracks::new(folder, scene).map_err(|error| target.failed(error))?;
        Ok(Self { output, scene: scene.clone(), origin, bodies, predator_bodies, obstacles, tracks, fps, end: 0.0 })
    }

    pub fn write(&mut self, moment: Moment, animals: &Animals, shot: Option<Shot>) -> Result<()> {
        self.end = moment.time_code;
        self.tracks
            .add(&self.scene, self.origin, self.end, animals, shot)
            .map_err(|error| self.output.target.failed(error))
    }

    pub fn close(self, provenance: &Provenance) -> Result<Output> {
        let Self { mut output, scene, origin, bodies, predator_bodies, obstacles, tracks, fps, end } = self;
        let write = |out: &mut BufWriter<&mut Output>| {
            write_header(out, fps, end, provenance)?;
            if !origin.is_zero() {
                let DVec3 { x, y, z } = origin.0;
                writeln!(out, "\n    double3 xformOp:translate = ({x}, {y}, {z})")?;
                writeln!(out, r#"    uniform token[] xformOpOrder = ["xformOp:translate"]"#)?;
            }
            write_flock(out, &scene, &bodies, tracks.flock.into_iter().chain(tracks.scales).collect())?;
            for ((id, prim), body) in tracks.predators.into_iter().zip(&predator_bodies) {
                write_predator(out, &scene, id, prim, body)?;
            }
            write_camera(out, &scene, tracks.camera)?;
            writeln!(out, "{obstacles}{}}}", static_prims::MATERIAL)?;
            out.flush()
        };
        let written = write(&mut BufWriter::with_capacity(1 << 16, &mut output));
        written.map_err(|error| output.target.failed(error))?;
        Ok(output)
    }
}

fn write_header(out: &mut impl Write, fps: f64, end: f64, provenance: &Provenance) -> io::Result<()> {
    let entries = provenance.entries().map(|(key, value)| format!("        string {key} = {}\n", string(&value)));
    write!(
        out,
        r#"#usda 1.0
(
    defaultPrim = "Stormo"
    metersPerUnit = 1
    upAxis = "Y"
    startTimeCode = 0
    endTimeCode = {end}
    framesPerSecond = {fps}
    timeCodesPerSecond = {fps}
    customLayerData = {{
{}    }}
)

def Xform "Stormo"
{{"#,
        entries.concat()
    )
}

fn write_flock(out: &mut impl Write, scene: &Scene, bodies: &[Sculpture], flock: Vec<Samples>) -> io::Result<()> {
    let prims: Vec<String> = scene
        .species
        .iter()
        .enumerate()
        .map(|(index, species)| static_prims::identifier(&species.name, index))
        .collect();
    let prototypes = List(prims.iter().map(|prim| format!("</Stormo/Flock/Bodies/{prim}>")));
    write!(
        out,
        r#"
    def PointInstancer "Flock"
    {{
        rel prototypes = {prototypes}
        float[] primvars:beat (interpolation = "vertex")
        float[] primvars:effort (interpolation = "vertex")
"#
    )?;
    flock.into_iter().try_for_each(|samples| samples.copy_to(out))?;
    write!(out, "\n        def Scope \"Bodies\"\n        {{")?;
    for ((prim, species), body) in prims.iter().zip(&scene.species).zip(bodies) {
        write!(out, "{}", static_prims::mesh(prim, &species.name, body, species.length, scene.look.boid_size))?;
    }
    writeln!(out, "        }}\n    }}")
}

fn write_predator(
    out: &mut impl Write,
    scene: &Scene,
    id: usize,
    prim: MovingPrim,
    body: &Sculpture,
) -> io::Result<()> {
    let predator = &scene.predators[id];
    writeln!(out, "\n    def Xform \"Predator_{id}\"\n    {{")?;
    prim.copy_to(out)?;
    // A model is named after its file, whose name may have any letters.
    let name = predator.name();
    let mesh_prim = if predator.model().is_some() { static_prims::identifier(name, id) } else { name.into() };
    writeln!(out, "{}    }}", static_prims::mesh(&mesh_prim, name, body, predator.length(), scene.look.predator_size))
}

fn write_camera(out: &mut impl Write, scene: &Scene, prim: MovingPrim) -> io::Result<()> {
    let shortest = scene.species.iter().map(|species| species.length).fold(f32::MAX, f32::min);
    let clipping = Tuple([0.25 * shortest, (100.0 * scene.world.extent().max_element()).max(1000.0)]);
    let [width, height] = APERTURE;
    write!(
        out,
        r#"
    def Camera "Camera"
    {{
        float horizontalAperture = {width}
        float verticalAperture = {height}
        float2 clippingRange = {clipping}
"#
    )?;
    prim.copy_to(out)?;
    writeln!(out, "    }}")
}
