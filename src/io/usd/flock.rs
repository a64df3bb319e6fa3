//! The boids, as a point instancer. Its prototypes are each species' body at rest, and then in each of its poses.

use glam::{DVec3, Quat, Vec3};

use super::stage::{Attribute, Prim, Value};
use super::static_prims::{NamedBody, identifier, instancer};
use crate::flock::{Animal, Origin, size_factor};
use crate::io::{Cells, rows};
use crate::render::{PosedBody, attitude};
use crate::scene::Scene;

pub(super) const PATH: &str = "/Stormo/Flock";

pub(super) fn local_position(animal: &Animal, origin: Origin) -> Vec3 {
    (DVec3::from(animal.precise_position()) - origin.0).as_vec3()
}

pub(super) fn orientation(scene: &Scene, animal: &Animal) -> Quat {
    Quat::from_mat3(&attitude(scene, animal))
}

/// What stays the same for as long as the same boids are there.
pub(super) fn identities(scene: &Scene, boids: &[Animal]) -> Vec<Attribute> {
    let size = |boid: &Animal| Vec3::splat(size_factor(boid.id, scene.species[boid.species as usize].variety));
    let species = boids.iter().map(|boid| boid.species as i32).collect();
    vec![
        Attribute::with("int64[] ids", Value::Longs(boids.iter().map(|boid| boid.id.into()).collect())),
        Attribute::with("int[] primvars:species", Value::Ints(species)).per_vertex(),
        Attribute::with("float3[] scales", Value::Float3s(boids.iter().map(size).collect())),
    ]
}

/// What changes at every frame. `bodies` has one for each species first.
pub(super) fn states(scene: &Scene, origin: Origin, bodies: &[PosedBody], boids: &[Animal]) -> Vec<Attribute> {
    let first_pose =
        |species: usize| scene.species.len() + bodies[..species].iter().map(|body| body.poses.len()).sum::<usize>();
    let prototype = |boid: &Animal| {
        let species = boid.species as usize;
        bodies[species].pose_of(boid).map_or(species, |pose| first_pose(species) + pose) as i32
    };
    let mut attributes = vec![
        Attribute::with("int[] protoIndices", Value::Ints(boids.iter().map(prototype).collect())),
        Attribute::with(
            "point3f[] positions",
            Value::Float3s(boids.iter().map(|boid| local_position(boid, origin)).collect()),
        ),
        Attribute::with(
            "quath[] orientations",
            Value::Rotations(boids.iter().map(|boid| orientation(scene, boid)).collect()),
        ),
        Attribute::with(
            "vector3f[] velocities",
            Value::Float3s(boids.iter().map(|boid| boid.velocity.into()).collect()),
        ),
    ];
    let mut columns = rows::pose_columns(boids);
    // Tracks have it only with a pheromone, but a boid that flees is afraid without one.
    columns.extend((!scene.pheromone.enabled).then(|| rows::fear_column(boids)));
    for (name, cells) in columns.into_iter().chain(rows::rule_columns(scene, boids)) {
        let primvar = match cells {
            Cells::Single(numbers) => Attribute::with("float[] primvar", Value::Floats(numbers)),
            Cells::Whole(numbers) => {
                Attribute::with("int[] primvar", Value::Ints(numbers.iter().map(|number| *number as i32).collect()))
            }
            _ => unreachable!("these columns are all of 32 bits"),
        };
        attributes.push(Attribute { name: format!("primvars:{name}"), ..primvar.per_vertex() });
    }
    attributes
}

/// The prim, for samples to be added to.
pub(super) fn prim(scene: &Scene, origin: Origin, bodies: &[PosedBody]) -> Prim {
    let named = scene.species.iter().zip(bodies).enumerate().map(|(index, (species, body))| NamedBody {
        body,
        prim: identifier(&species.name, index),
        name: &species.name,
        length: species.length,
        drawn_size: scene.look.boid_size,
    });
    let attributes = identities(scene, &[]).into_iter().chain(states(scene, origin, bodies, &[]));
    instancer(
        PATH,
        &Vec::from_iter(named),
        attributes.map(|attribute| Attribute { value: None, ..attribute }).collect(),
    )
}
