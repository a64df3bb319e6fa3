//! The parts of a USD file whose shape is known from the start: the bodies, their material, the obstacles and the ground.

use glam::Vec3;

use super::stage::{Attribute, Prim, Value};
use crate::error::Result;
use crate::flock::Origin;
use crate::mesh::{Corner, Geometry, Terrain};
use crate::render::PosedBody;
use crate::scene::{Obstacle, Scene};

/// Shows a mesh's own colors in any renderer.
pub(super) fn material() -> Prim {
    let surface = vec![
        Attribute::with("uniform token info:id", Value::Token("UsdPreviewSurface")),
        Attribute::connected("color3f inputs:diffuseColor", "/Stormo/Skin/Color.outputs:result"),
        Attribute::with("float inputs:roughness", Value::Float(0.45)),
        Attribute::new("token outputs:surface"),
    ];
    let color = vec![
        Attribute::with("uniform token info:id", Value::Token("UsdPrimvarReader_float3")),
        Attribute::with("string inputs:varname", Value::Text("displayColor".into())),
        Attribute::new("float3 outputs:result"),
    ];
    let output = Attribute::connected("token outputs:surface", "/Stormo/Skin/Surface.outputs:surface");
    let children = vec![Prim::new("Shader", "Surface", surface), Prim::new("Shader", "Color", color)];
    Prim { children, ..Prim::new("Material", "Skin", vec![output]) }
}

/// A name for a prim, which may have only ASCII letters, digits and underscores, and no digit first.
pub(super) fn identifier(name: &str, number: usize) -> String {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("{}{name}_{number}", if name.starts_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" })
}

pub(super) fn transform_order(operations: &[&'static str]) -> Attribute {
    Attribute::with("uniform token[] xformOpOrder", Value::Tokens(operations.into()))
}

/// What changes with a mesh's pose. With no normals, its faces are flat.
fn surface(corners: &[Corner], length: f32) -> Vec<Attribute> {
    let points = Vec::from_iter(corners.iter().map(|corner| corner.position * length));
    let extent = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    let normals = Vec::from_iter(corners.iter().map(|corner| corner.normal));
    let mut surface = vec![
        Attribute::with("float3[] extent", Value::Float3s(extent.into())),
        Attribute::with("point3f[] points", Value::Float3s(points)),
    ];
    if !normals.contains(&Vec3::ZERO) {
        surface.push(Attribute::with("normal3f[] normals", Value::Float3s(normals)).per_vertex());
    }
    surface
}

/// `name` is shown to people. The points are `length` times the corners'.
pub(super) fn mesh(prim: &str, name: &str, corners: &[Corner], triangles: &[[u32; 3]], length: f32) -> Prim {
    let colors = corners.iter().map(|corner| corner.color).collect();
    let mut attributes = vec![
        Attribute::with("uniform bool doubleSided", Value::Bool(true)),
        Attribute::with("uniform token subdivisionScheme", Value::Token("none")),
        Attribute::with("int[] faceVertexCounts", Value::Ints(vec![3; triangles.len()])),
        Attribute::with("int[] faceVertexIndices", Value::Ints(bytemuck::cast_slice(triangles).into())),
        Attribute::with("color3f[] primvars:displayColor", Value::Float3s(colors)).per_vertex(),
    ];
    attributes.extend(surface(corners, length));
    Prim {
        display_name: Some(name.into()),
        schemas: vec!["MaterialBindingAPI"],
        relationships: vec![("material:binding", vec!["/Stormo/Skin".into()])],
        ..Prim::new("Mesh", prim, attributes)
    }
}

/// A body as it is to be written. Its points are at life size, and its transform scales it to the size that is drawn.
pub(super) struct NamedBody<'a> {
    pub body: &'a PosedBody,
    pub prim: String,
    /// This one is shown to people.
    pub name: &'a str,
    pub length: f32,
    pub drawn_size: f32,
}

/// A point instancer at a path, for samples to be added to. Its prototypes are each body at rest, and then each in its poses.
pub(super) fn instancer(path: &str, bodies: &[NamedBody<'_>], attributes: Vec<Attribute>) -> Prim {
    let (mut at_rest, mut posed) = (Vec::new(), Vec::new());
    for NamedBody { body, prim, name, length, drawn_size } in bodies {
        let mut whole = mesh(prim, name, &body.at_rest.corners, &body.at_rest.triangles, *length);
        let scale = Attribute::with("float3 xformOp:scale", Value::Float3(Vec3::splat(*drawn_size)));
        whole.attributes.extend([scale, transform_order(&["xformOp:scale"])]);
        at_rest.push(whole);
        for (index, corners) in body.poses.iter().enumerate() {
            let pose = Prim::new("Mesh", format!("{prim}_pose{index}"), surface(corners, *length));
            posed.push(Prim { inherits: Some(format!("{path}/Bodies/{prim}")), ..pose });
        }
    }
    let children: Vec<Prim> = at_rest.into_iter().chain(posed).collect();
    Prim {
        relationships: vec![(
            "prototypes",
            children.iter().map(|body| format!("{path}/Bodies/{}", body.name)).collect(),
        )],
        children: vec![Prim { children, ..Prim::new("Scope", "Bodies", Vec::new()) }],
        ..Prim::new("PointInstancer", path.rsplit('/').next().unwrap_or(path), attributes)
    }
}

/// As it stands at the start. If it `moves`, it gets a transform for samples to be added to. Reads any mesh.
pub(super) fn obstacle(name: &str, obstacle: &Obstacle, center: Vec3, moves: bool) -> Result<Prim> {
    let mut operations = Vec::from_iter(moves.then_some("xformOp:transform"));
    let mut prim = if obstacle.is_plain_ball() {
        let radius = obstacle.ball_radius();
        operations.push("xformOp:translate");
        let attributes = vec![
            Attribute::with("double radius", Value::Double(radius.into())),
            Attribute::with("float3[] extent", Value::Float3s(vec![Vec3::splat(-radius), Vec3::splat(radius)])),
            Attribute::with("float3 xformOp:translate", Value::Float3(center)),
        ];
        Prim::new("Sphere", name, attributes)
    } else {
        let (Geometry { mut corners, triangles }, transform) = (Geometry::of(obstacle)?, obstacle.transform(center));
        for corner in &mut corners {
            (corner.position, corner.normal) =
                (transform.transform_point3(corner.position), obstacle.turn() * corner.normal);
        }
        mesh(name, name, &corners, &triangles, 1.0)
    };
    prim.attributes.extend(moves.then(|| Attribute::new("matrix4d xformOp:transform")));
    prim.attributes.extend((!operations.is_empty()).then(|| transform_order(&operations)));
    Ok(prim)
}

/// Reads any image.
pub(super) fn ground(scene: &Scene, origin: Origin) -> Result<Option<Prim>> {
    let geometry = Terrain::of(scene, origin.0, None)?.map(|terrain| terrain.geometry());
    Ok(geometry.map(|Geometry { corners, triangles }| mesh("Ground", "Ground", &corners, &triangles, 1.0)))
}
