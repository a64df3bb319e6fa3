//! Each check must fail when the shaders that it is for are broken.

use super::*;
use crate::gpu::Store;
use crate::gpu::shaders::Shader;

type Sabotage = &'static [(&'static str, &'static str)];

fn gpu(sabotage: Sabotage) -> Gpu {
    for (right, _) in sabotage {
        assert!(Shader::ALL.iter().any(|shader| shader.source(Store::Buffer).contains(right)), "no shader has {right}");
    }
    let mut gpu = pollster::block_on(Gpu::new(None)).unwrap();
    gpu.sabotage = sabotage;
    gpu
}

#[track_caller]
fn assert_fails(check: Check, sabotage: Sabotage, words: &str) {
    let why = pollster::block_on(check.run(&gpu(sabotage))).unwrap_err().to_string();
    assert!(why.contains(words), "{why}");
}

#[test]
fn every_entry_point_is_compiled() {
    let gpu = gpu(&[]);
    pollster::block_on(Check::Pipelines.run(&gpu)).unwrap();
    let compiled = gpu.compiled();
    for &shader in Shader::ALL {
        // A render pipeline goes by its vertex stage, but those of the screen all share theirs.
        let unnamed = if shader == Shader::Screen { naga::ShaderStage::Vertex } else { naga::ShaderStage::Fragment };
        let module = naga::front::wgsl::parse_str(&shader.source(Store::Buffer)).unwrap();
        for point in module.entry_points.iter().filter(|point| point.stage != unnamed) {
            let is_compiled = compiled.iter().any(|spec| spec.shader == shader && spec.entry == point.name);
            assert!(is_compiled, "{shader:?} {}", point.name);
        }
    }
}

#[test]
fn a_search_that_misses_a_sliver_of_its_ball_fails() {
    assert_fails(Check::Search(Neighbors::Radius), &[("radius * 1.0001", "radius * 0.97")], "has the neighbors");
}

#[test]
fn a_search_that_breaks_ties_wrongly_fails() {
    assert_fails(Check::Search(Neighbors::Nearest), &[(".id) < ids)", ".id) > ids)")], "full of ties, boid");
}

/// A compiler may round one expression differently in each place that it appears. Here no two are rounded alike.
#[test]
fn the_nearest_are_exact_though_no_distance_comes_out_the_same_twice() {
    let unsteady: Sabotage = &[(
        "fn square_length(offset: vec3f) -> f32 {",
        "var<private> calls: u32;
         fn square_length(offset: vec3f) -> f32 {
             calls++;
             let square = dot(offset, offset);
             let is_rounded = fract(square) != 0.0;
             return square * (1.0 + f32(is_rounded) * 2e-7 * f32(hash(calls) % 4u));
         }
         fn unused(offset: vec3f) -> f32 {",
    )];
    pollster::block_on(Check::Search(Neighbors::Nearest).run(&gpu(unsteady))).unwrap();
}

#[test]
fn a_run_that_stands_still_fails() {
    assert_fails(Check::Repeat, &[("Place(arrival.position, me.id)", "Place(me.position, me.id)")], "only 0 of");
}

#[test]
fn a_picture_with_no_splats_fails() {
    assert_fails(Check::Picture, &[("clip.xyz / clip.w, opacity)", "clip.xyz / clip.w, 0.0)")], "at the splat level");
}

#[test]
fn a_pipeline_that_fails_is_named_and_spoils_only_the_checks_that_need_it() {
    let open = async || Ok(gpu(&[("fn classify(", "fn classify_(")]));
    let mut text = String::new();
    let report = pollster::block_on(async { run(open().await, open, |lines| text += lines).await });
    assert!(!report.ok && report.verdict().contains("failed: pipelines, picture."), "{text}");
    assert!(text.contains("FAILED  pipelines") && text.contains("`Cull classify`"), "{text}");
}
