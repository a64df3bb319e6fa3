//! Each check must fail when the shaders that it is for are broken.

use super::*;
use crate::shaders::SOURCES;
use crate::shaders::syntax::Outline;

/// Pieces of shader text, and what to put in the place of each.
type Sabotage = &'static [(&'static str, &'static str)];

fn gpu(sabotage: Sabotage) -> Gpu {
    let mut gpu = pollster::block_on(Gpu::new(None)).unwrap();
    sabotage.iter().for_each(|(right, wrong)| gpu.alter_shader(right, wrong));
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
    let compiled = gpu.compiled().concat();
    for (module, source) in SOURCES {
        for function in Outline::parse(source).unwrap().declarations.iter().filter(|each| each.stage().is_some()) {
            let is_compiled = compiled.iter().any(|entry| entry.module == *module && entry.name == function.name);
            assert!(is_compiled, "{module} {}", function.name);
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
        "import package::common::random::hash;
         var<private> calls: u32;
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
    assert_fails(Check::Picture, &[("clip.xyz / clip.w, opacity,", "clip.xyz / clip.w, 0.0,")], "at the splat level");
}

#[test]
fn a_pipeline_that_fails_is_named_and_spoils_only_the_checks_that_need_it() {
    let open = async || Ok(gpu(&[("fn classify(", "fn classify_(")]));
    let mut text = String::new();
    let report = pollster::block_on(async { run(open().await, open, |lines| text += lines).await });
    assert!(!report.ok && report.verdict().contains("failed: pipelines, picture."), "{text}");
    assert!(text.contains("FAILED  pipelines") && text.contains("`render/cull classify`"), "{text}");
}
