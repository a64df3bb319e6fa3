//! The parts of a USD file that do not move: the bodies, their material, the obstacles and the ground.

use glam::Vec3;

use super::samples::{List, Tuple};
use super::string;
use crate::error::Result;
use crate::flock::Origin;
use crate::mesh::{Geometry, Terrain};
use crate::render::Sculpture;
use crate::scene::{Obstacle, Scene};

/// Shows a mesh's own colors in any renderer.
pub(super) const MATERIAL: &str = r#"
    def Material "Skin"
    {
        token outputs:surface.connect = </Stormo/Skin/Surface.outputs:surface>

        def Shader "Surface"
        {
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor.connect = </Stormo/Skin/Color.outputs:result>
            float inputs:roughness = 0.45
            token outputs:surface
        }

        def Shader "Color"
        {
            uniform token info:id = "UsdPrimvarReader_float3"
            string inputs:varname = "displayColor"
            float3 outputs:result
        }
    }
"#;

/// A name for a prim, which may have only ASCII letters, digits and underscores, and no digit first.
pub(super) fn identifier(name: &str, number: usize) -> String {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("{}{name}_{number}", if name.starts_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" })
}

/// A body's mesh. Its points are at life size, and its transform scales it to the size that the scene draws.
pub(super) fn mesh(prim: &str, name: &str, body: &Sculpture, length: f32, drawn_size: f32) -> String {
    let points = || body.corners.iter().map(|corner| corner.position * length);
    let extent = [points().reduce(Vec3::min), points().reduce(Vec3::max)].map(Option::unwrap_or_default);
    // With no normals, its faces are flat.
    let normals = List(body.corners.iter().map(|corner| Tuple(corner.normal.into())));
    let has_normals = body.corners.iter().all(|corner| corner.normal != Vec3::ZERO);
    let normals = if has_normals {
        format!(r#"normal3f[] normals = {normals} (interpolation = "vertex")"#)
    } else {
        String::new()
    };
    format!(
        r#"
            def Mesh "{prim}" (
                prepend apiSchemas = ["MaterialBindingAPI"]
                displayName = {name}
            )
            {{
                uniform bool doubleSided = 1
                uniform token subdivisionScheme = "none"
                rel material:binding = </Stormo/Skin>
                float3 xformOp:scale = {scale}
                uniform token[] xformOpOrder = ["xformOp:scale"]
                float3[] extent = {extent}
                int[] faceVertexCounts = {counts}
                int[] faceVertexIndices = {indices}
                point3f[] points = {points}
                {normals}
                color3f[] primvars:displayColor = {colors} (interpolation = "vertex")
            }}
"#,
        name = string(name),
        scale = Tuple([drawn_size; 3]),
        extent = List(extent.iter().map(|corner| Tuple(corner.to_array()))),
        counts = List(body.triangles.iter().map(|_| 3)),
        indices = List(body.triangles.iter().flatten()),
        points = List(points().map(|point| Tuple(point.into()))),
        colors = List(body.corners.iter().map(|corner| Tuple(corner.color.into()))),
    )
}

/// Reads any meshes.
pub(super) fn obstacles(scene: &Scene, origin: Origin) -> Result<String> {
    let prims = scene.obstacles.iter().enumerate().map(|(number, obstacle)| {
        let center = origin.place(scene, obstacle.center);
        if !obstacle.is_plain_ball() {
            return solid(&format!("Obstacle_{number}"), obstacle, center);
        }
        let (center, radius) = (Tuple(center.into()), obstacle.ball_radius());
        Ok(format!(
            r#"
    def Sphere "Obstacle_{number}"
    {{
        double radius = {radius}
        float3[] extent = [{}, {}]
        float3 xformOp:translate = {center}
        uniform token[] xformOpOrder = ["xformOp:translate"]
    }}
"#,
            Tuple([-radius; 3]),
            Tuple([radius; 3]),
        ))
    });
    prims.collect()
}

/// Empty for a scene with none. Reads any image.
pub(super) fn ground(scene: &Scene, origin: Origin) -> Result<String> {
    let Some(terrain) = Terrain::of(scene, origin.0, None)? else { return Ok(String::new()) };
    let Geometry { corners, triangles } = terrain.geometry();
    Ok(mesh("Ground", "Ground", &Sculpture { corners, triangles }, 1.0, 1.0))
}

fn solid(prim: &str, obstacle: &Obstacle, center: Vec3) -> Result<String> {
    let (Geometry { mut corners, triangles }, transform) = (Geometry::of(obstacle)?, obstacle.transform(center));
    for corner in &mut corners {
        (corner.position, corner.normal) =
            (transform.transform_point3(corner.position), obstacle.turn() * corner.normal);
    }
    Ok(mesh(prim, prim, &Sculpture { corners, triangles }, 1.0, 1.0))
}
