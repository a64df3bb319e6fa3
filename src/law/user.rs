//! Writes `user_rules`, the shader module whose functions call a scene's own rules.

use std::sync::Arc;

use crate::gpu::GeneratedModule;
use crate::scene::{Rule, Scene};
use crate::shaders::syntax::tokenize;
use crate::shaders::user_rule::{CheckedRule, TURNS_PER_BOID, TURNS_PER_NEIGHBOR};

/// The operations that take about as long as testing one boid for a neighbor, and as all else in one boid's step.
const TEST_WORK: u64 = 50;
const STEP_WORK: u64 = 10_000;

/// Each item that the module may use, after the file that has it.
const IMPORTS: [(&str, &[&str]); 7] = [
    ("flock::params", &["params"]),
    ("flock::sorted", &["rule_memory_at"]),
    ("law::boid", &["Boid", "Neighbor"]),
    ("law::contract", &["Boid as GivenBoid"]),
    ("law::forces", &["Arrows"]),
    ("law::given", &["given_boid", "given_neighbor", "set_clock"]),
    ("law::outcome", &["Outcome", "acts_on", "store_faults", "store_memory", "take_force", "take_memory"]),
];

/// A scene that has not been checked may have rules that are wrong, which are left out.
fn checked_rules(scene: &Scene) -> impl Iterator<Item = (&Rule, Arc<CheckedRule>)> {
    scene.rules.iter().filter_map(|rule| Some((rule, rule.checked().ok()?)))
}

/// At most how many times as long a scene's own rules make a boid's step.
pub(crate) fn slowdown(scene: &Scene) -> u32 {
    let own = |(_, rule): (&Rule, Arc<CheckedRule>)| {
        let (seeing, turn) = (rule.hooks.see.map_or(0, |see| see.work), u64::from(rule.has_loops) * rule.hooks.work());
        let for_each_neighbor = seeing + u64::from(TURNS_PER_NEIGHBOR) * turn;
        let for_each_boid = rule.hooks.work() + u64::from(TURNS_PER_BOID) * turn;
        (for_each_neighbor / TEST_WORK).max(for_each_boid / STEP_WORK) as u32
    };
    1 + checked_rules(scene).map(own).sum::<u32>()
}

/// The lines that each rule adds to each part of the module.
#[derive(Default)]
struct Parts {
    imports: String,
    sums: String,
    begin: String,
    see: String,
    steer: String,
}

impl Parts {
    fn add(&mut self, index: usize, arrow: usize, settings: usize, rule: &CheckedRule) {
        let mut item = |name: &str| {
            self.imports += &format!("import user_rule_{index}::{name} as {name}_{index};\n");
            format!("{name}_{index}")
        };
        let value = |slot: usize| format!("params.user_rules[{index}].settings[{}][{}], ", slot / 4, slot % 4);
        let values: String = (0..settings).map(value).collect();
        self.begin += &format!("    {} = {}({values}0.0);\n", item("settings"), item("stormo_Settings"));
        let mut was_cut_short = "false".to_owned();
        if rule.has_loops {
            let turns = item("stormo_turns");
            self.begin += &format!("    {turns} = {TURNS_PER_BOID};\n");
            self.see += &format!("    {turns} += select({TURNS_PER_NEIGHBOR}, 0, {turns} < 0);\n");
            was_cut_short = format!("({turns} < 0)");
        }
        if rule.hooks.has_sum() {
            self.sums += &format!("    sum_{index}: {},\n", item("Sum"));
        }
        if rule.hooks.see.is_some() {
            self.see += &format!("    next.sum_{index} = {}(state.me, given, state.sum_{index});\n", item("see"));
        }
        let mut call = |name: &str, takes_sum: bool| match takes_sum {
            true => format!("{}(state.me, state.sum_{index})", item(name)),
            false => format!("{}(state.me)", item(name)),
        };
        let force = call("steer", rule.hooks.steer.takes_sum);
        let mut body = format!("take_force(&outcome, arrows, {arrow}u, {index}u, {force}, {was_cut_short});");
        if let Some(remember) = rule.hooks.remember {
            let memory = call("remember", remember.takes_sum);
            body += &format!(" take_memory(&outcome, {index}u, {memory}, {was_cut_short});");
        }
        self.steer += &format!("    if acts_on({index}u, state.me.species) {{ {body} }}\n");
    }
}

/// `user_rules`, and then a module for each rule. With no rules, its functions do nothing and bind nothing.
pub(super) fn modules(scene: &Scene, first_arrow: usize) -> Vec<GeneratedModule> {
    let (mut parts, mut modules) = (Parts::default(), Vec::new());
    let memory_at = |index: &str| match scene.has_rule_memory() {
        true => format!("rule_memory_at({index})"),
        false => "vec4f()".into(),
    };
    let mut store = String::new();
    if !scene.rules.is_empty() {
        parts.begin = format!("    set_clock();\n    state.me = given_boid(me, {});\n", memory_at("me.index"));
        parts.see = format!("    let given = given_neighbor(other, {});\n", memory_at("other.index"));
        store += "    store_faults(outcome);\n";
    }
    if scene.has_rule_memory() {
        store += "    store_memory(index, outcome);\n";
    }
    for (index, (rule, checked)) in checked_rules(scene).enumerate() {
        parts.add(index, first_arrow + index, rule.settings.0.len(), &checked);
        modules.push(GeneratedModule { name: format!("user_rule_{index}"), source: Arc::clone(&checked.source) });
    }

    let Parts { mut imports, sums, begin, see, steer } = parts;
    let declarations = format!(
        "
struct UserState {{
    me: GivenBoid,
{sums}}}

fn begin_user_rules(me: Boid) -> UserState {{
    var state = UserState();
{begin}    return state;
}}

fn see_user_rules(state: UserState, other: Neighbor) -> UserState {{
    var next = state;
{see}    return next;
}}

fn steer_user_rules(state: UserState, arrows: ptr<function, Arrows>) -> Outcome {{
    var outcome = Outcome(vec3f(), state.me.memory, 0u);
{steer}    return outcome;
}}

fn store_outcome(index: u32, outcome: Outcome) {{
{store}}}
"
    );
    let words = tokenize(&declarations);
    for (file, items) in IMPORTS {
        for item in items.iter().filter(|item| words.iter().any(|word| item.rsplit(' ').next() == Some(word.text))) {
            imports += &format!("import package::{file}::{item};\n");
        }
    }
    modules.insert(0, GeneratedModule { name: "user_rules".into(), source: (imports + &declarations).into() });
    modules
}
