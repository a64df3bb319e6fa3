//! Rules that are wrong, or that try to reach beyond their contract.

use super::*;

const STEER: &str = "fn steer(me: Boid) -> vec3f { return vec3f(); }";

fn refusal(rules: &str) -> String {
    let started = Scene::from_toml(&format!("{FREE}{rules}")).and_then(|scene| Simulation::new(gpu(), &scene));
    started.err().unwrap_or_else(|| panic!("{rules} was accepted")).to_string()
}

fn steering(body: &str) -> String {
    format!("fn steer(me: Boid) -> vec3f {{\n{body}\n}}")
}

#[test]
fn wrong_code_is_refused_with_its_place_and_its_cause() {
    let doubling: String =
        (1..60).map(|n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }}\n", n - 1)).collect();
    let cases = [
        (steering("return vec3f(1.0 +);"), "line 2, column 19: expected expression"),
        (steering("return 1.0;"), "line 2, column 8"),
        (steering("if me.id == 0u { return vec3f(); }"), "on every path"),
        (steering("loop { if me.id == 0u { return vec3f(); } break; }"), "on every path"),
        (steering("for (;;) {} for (;;) {} return none;"), "line 2, column 32: no definition"),
        (steering("return me.speed;"), "line 2, column 11: invalid field accessor `speed`"),
        (steering("return vec3f(settings.gain);"), "line 2, column 23: the rule has no setting `gain`"),
        (steering("clock.dt = 0.0; return vec3f();"), "cannot change what it is given"),
        (steering("return vec3f(1.0 / 0.0);"), "divides by zero"),
        (steering("return me.velocity / 0.0;"), "line 2, column 8: this divides by zero"),
        (steering("let none = 0.0; return vec3f(1.0 / none);"), "divides by zero"),
        (steering("return steer(me);"), "recursive"),
        (steering("return params.origin;"), "no definition in scope for identifier: `params`"),
        (steering("return params__flock_params.origin;"), "Stormo's own"),
        (steering("stormo_turns = 9; return vec3f();"), "Stormo's own"),
        (steering("workgroupBarrier(); return vec3f();"), "cannot wait"),
        (steering("return dpdx(me.position);"), "only for drawing"),
        (steering("var all = array<f32, 100000000>(); return vec3f();"), "at most 64"),
        (steering("var all = array<array<f32, 64>, 64>(); return vec3f();"), "at most 64"),
        (steering("var all = array<mat4x4f, 64>(); return vec3f();"), "1024 bytes"),
        (steering(&format!("return vec3f(1.0{});", "+1.0".repeat(5000))), "split it"),
        (steering(&format!("{}{} return vec3f();", "{".repeat(5000), "}".repeat(5000))), "nesting"),
        (steering(&format!("if true {{}}{} return vec3f();", " else if true {}".repeat(1500))), "use `switch`"),
        (
            format!("fn g0() -> f32 {{ return 1.0; }}\n{doubling}{}", steering("return vec3f(g59());")),
            "5000 operations",
        ),
        ("fn steer(me: Boid) -> vec3f {".into(), "line 1, column 1: this lacks its `;` or its `}`"),
        ("fn steer(me: Boid) -> f32 { return 0.0; }".into(), "as `fn steer(me: Boid, sum: Sum) -> vec3f`"),
        (
            format!("{STEER}\nfn see(me: Boid) {{}}"),
            "line 2, column 1: `see` must be declared as `fn see(me: Boid, other",
        ),
        (format!("{STEER}\nconst remember = 1;"), "`remember` must be declared"),
        ("fn stear(me: Boid) -> vec3f { return vec3f(); }".into(), "needs a function `fn steer("),
        (
            format!("@group(0) @binding(0) var<storage> all: array<f32>;\n{STEER}"),
            "line 1, column 1: a rule declares no bindings",
        ),
        (format!("var<uniform> all: f32;\n{STEER}"), "declares no bindings"),
        (format!("{STEER}\n@compute @workgroup_size(1) fn main() {{}}"), "entry points"),
        (format!("var<private> count: f32;\n{STEER}"), "keep state with `remember`"),
        (format!("override FLAT: bool;\n{STEER}"), "no `override`"),
        (format!("import package::flock::params::params;\n{STEER}"), "imports nothing"),
        (format!("struct Boid {{ x: f32 }}\n{STEER}"), "line 1, column 8: redefinition of `Boid`"),
        (format!("struct A {{ x: f32 }}\nstruct B {{ a: A }}\n{STEER}"), "cannot hold another"),
        (format!("fn f(to: ptr<uniform, Clock>) {{}}\n{STEER}"), "ptr<function"),
        (format!("{STEER}\n//{}", "long ".repeat(7000)), "32 KiB"),
    ];
    let mut wrong = Vec::new();
    for (code, words) in cases {
        let why = refusal(&rule("mine", "", &code));
        wrong.extend((!why.starts_with("rule.mine.code: ") || !why.contains(words)).then_some((words, why)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn wrong_keys_are_refused_with_the_cure() {
    let remembers = format!("{STEER} fn remember(me: Boid) -> vec4f {{ return vec4f(); }}");
    for (rules, words) in [
        ("[[rule]]\nname = 'empty'".to_owned(), "give the rule its `code`, or a `file`"),
        ("[[rule]]\nfile = '/dev/zero'".to_owned(), "a .wgsl file"),
        (rule("a", "file = 'a.wgsl'", STEER), "only one of the two"),
        (rule("a", "species = ['sardines']", STEER), "did you mean `sardine`"),
        (rule("a", "settings.target = 1", STEER), "`target` cannot be a name"),
        (rule("a", "settings.'x: f32 } fn' = 1", STEER), "cannot be a name"),
        (rule("a", "settings.gain = nan", STEER), "numbers"),
        (rule("a", "", STEER).repeat(2), "give each its own"),
        (rule("a", "", STEER).repeat(9), "at most 8"),
        (rule("a", "", &remembers) + &rule("b", "", &remembers), "only one memory"),
    ] {
        let why = refusal(&rules);
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn an_endless_loop_stops_the_run_and_is_named() {
    let folder = Folder::new();
    let in_see = "struct Sum { x: f32 }
        fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum { for (;;) { for (var i = 0u; i >= 0u; i++) {} } return sum; }";
    for code in [steering("loop {}"), steering("while true { continue; } return vec3f();"), format!("{in_see}{STEER}")]
    {
        folder.write("a.toml", FREE.to_owned() + &rule("fine", "", STEER) + &rule("stuck", "", &code));
        folder.refuses("run a.toml --steps 100000000", &["a loop in the rule `stuck` does not end"]);
    }
}

#[test]
fn a_result_that_is_not_finite_is_dropped_and_named_and_does_not_spread() {
    let code = "struct Sum { count: f32, heard: f32 }
        fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum { return Sum(sum.count + 1.0, sum.heard + other.memory.x); }
        fn steer(me: Boid, sum: Sum) -> vec3f { return vec3f(60.0 * sum.count / sum.count, 0.0, 0.0); }
        fn remember(me: Boid, sum: Sum) -> vec4f { return vec4f(1.0 / sum.count); }";
    let rules = rule("lift", "", &steering("return vec3f(0.0, 60.0, 0.0);")) + &rule("mean", "", code);
    let boids = [0.0, 0.1, 9.0].map(|x| ([x, 0.0, 0.0], [0.0; 3]));
    let mut simulation = start_with(&free(&rules, ""), &boids);
    let found = after(&mut simulation, 1);
    let numbers: Vec<f64> =
        found.iter().flat_map(|boid| [velocity(boid).x, velocity(boid).y, memory(boid).x]).collect();
    assert_close(&numbers, &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.0], 1e-5);
    let messages = simulation.dropped_results().unwrap();
    assert!(messages.len() == 1 && messages[0].contains("`mean`"), "{messages:?}");

    let folder = Folder::new();
    folder.write("a.toml", FREE.to_owned() + &rules);
    for command in ["run a.toml --steps 600", "sweep a.toml --seeds 3 --steps 9 --out a.csv"] {
        assert_eq!(folder.log(command).matches("the rule `mean` gave a result that is not finite").count(), 1);
    }
}
