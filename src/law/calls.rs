//! Writes `all_rules`, the shader module whose functions call each rule's hooks in order.

use super::rule::{Group, Rule};

/// What `all_rules` is made from: the lines that each rule adds to each part of it.
#[derive(Default)]
struct Parts {
    imports: String,
    /// The functions that read each rule's `Settings`.
    readers: String,
    sums: String,
    prepare: String,
    flocks_with: String,
    see: String,
    avoid: String,
    /// For each group.
    steer: [String; 3],
    next_setting: usize,
    next_arrow: usize,
}

impl Parts {
    fn add(&mut self, rule: &Rule) {
        let name = rule.name;
        for hook in &rule.hooks {
            self.import(name, hook.name);
        }
        if rule.has_sum {
            self.import(name, "Sum");
            self.sums += &format!("    {name}: {name}_Sum,\n");
        }
        if !rule.settings.is_empty() {
            self.import(name, "Settings");
            self.add_settings_reader(rule);
        }

        let add = |part: &mut String, statement: String| match rule.is_optional() {
            true => *part += &format!("    if OPTIONAL_FEATURES {{ {statement} }}\n"),
            false => *part += &format!("    {statement}\n"),
        };
        if let Some(call) = call(rule, "prepare", "(*me)") {
            add(&mut self.prepare, format!("{call};"));
        }
        if let Some(call) = call(rule, "flocks_with", "me") {
            add(&mut self.flocks_with, format!("if !{call} {{ return false; }}"));
        }
        if let Some(call) = call(rule, "see", "me") {
            add(&mut self.see, format!("next.{name} = {call};"));
        }
        if let Some(call) = call(rule, "avoid", "me") {
            add(&mut self.avoid, format!("next.{name} = {call};"));
        }
        let steering = &mut self.steer[rule.group as usize];
        if let Some(call) = call(rule, "update", "(*me)") {
            add(steering, format!("{call};"));
        }
        if let Some(force) = call(rule, "steer", "(*me)") {
            let statement = format!("add_force(total, arrows, {}u, {force});", self.next_arrow);
            self.next_arrow += 1;
            match call(rule, "is_on", "(*me)") {
                Some(is_on) => add(steering, format!("if {is_on} {{ {statement} }}")),
                None => add(steering, statement),
            }
        }
    }

    fn import(&mut self, rule: &str, item: &str) {
        self.imports += &format!("import package::rules::{rule}::{item} as {rule}_{item};\n");
    }

    fn add_settings_reader(&mut self, rule: &Rule) {
        let slots = self.next_setting..self.next_setting + rule.settings.len();
        self.next_setting = slots.end;
        let values = slots.map(|slot| format!("params.rule_settings[species][{}][{}]", slot / 4, slot % 4));
        let (name, values) = (rule.name, values.collect::<Vec<String>>().join(", "));
        self.readers +=
            &format!("fn {name}_settings(species: u32) -> {name}_Settings {{ return {name}_Settings({values}); }}\n");
    }
}

/// A call of one of a rule's hooks, if it has that hook. `boid` is how the calling function names the boid's value.
fn call(rule: &Rule, hook: &str, boid: &str) -> Option<String> {
    let (name, hook) = (rule.name, rule.hooks.iter().find(|own| own.name == hook)?);
    let arguments = hook.parameters.iter().map(|parameter| match parameter.name.text {
        "me" if parameter.type_name.starts_with("ptr<") => "me".into(),
        "me" => boid.into(),
        "sum" => format!("sums.{name}"),
        "settings" => format!("{name}_settings({boid}.species)"),
        other => other.to_owned(),
    });
    Some(format!("{name}_{}({})", hook.name, arguments.collect::<Vec<String>>().join(", ")))
}

/// The rules must be in order.
pub(super) fn module_source(rules: &[Rule]) -> String {
    let mut parts = Parts::default();
    rules.iter().for_each(|rule| parts.add(rule));
    let Parts { imports, readers, sums, prepare, flocks_with, see, avoid, steer, .. } = parts;
    let [ordinary, added, escape] = [Group::Ordinary, Group::Added, Group::Escape].map(|group| &steer[group as usize]);
    let steering = "me: ptr<function, Boid>, neighborhood: Neighborhood, sums: Sums, total: ptr<function, Total>, \
                    arrows: ptr<function, Arrows>";
    format!(
        "import package::flock::params::{{OPTIONAL_FEATURES, params}};
import package::law::boid::{{Boid, Neighbor, Neighborhood}};
import package::law::forces::{{Arrows, Total, add_force}};
{imports}
{readers}
struct Sums {{
{sums}}}

fn prepare_all(me: ptr<function, Boid>) {{
{prepare}}}

fn flocks_with_all(me: Boid, other: Neighbor) -> bool {{
{flocks_with}    return true;
}}

fn see_all(me: Boid, other: Neighbor, sums: Sums) -> Sums {{
    var next = sums;
{see}    return next;
}}

fn avoid_all(me: Boid, other: Neighbor, sums: Sums) -> Sums {{
    var next = sums;
{avoid}    return next;
}}

fn steer_ordinary({steering}) {{
{ordinary}}}

fn steer_added({steering}) {{
{added}}}

fn steer_escape({steering}) {{
{escape}}}
"
    )
}
