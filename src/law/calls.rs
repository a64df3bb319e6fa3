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
        let mut import =
            |item: &str| self.imports += &format!("import package::rules::{name}::{item} as {name}_{item};\n");
        rule.hooks.iter().for_each(|hook| import(hook.name));
        if rule.has_sum {
            import("Sum");
            self.sums += &format!("    {name}: {name}_Sum,\n");
        }
        if !rule.settings.is_empty() {
            import("Settings");
            let slots = self.next_setting..self.next_setting + rule.settings.len();
            self.next_setting = slots.end;
            let values: Vec<String> =
                slots.map(|slot| format!("params.rule_settings[species][{}][{}]", slot / 4, slot % 4)).collect();
            self.readers += &format!(
                "fn {name}_settings(species: u32) -> {name}_Settings {{ return {name}_Settings({}); }}\n",
                values.join(", ")
            );
        }
        for hook in &rule.hooks {
            let has_pointer_to_me = matches!(hook.name, "prepare" | "update" | "steer");
            let me = if has_pointer_to_me { "(*me)" } else { "me" };
            let arguments = hook.parameters.iter().map(|parameter| match parameter.name.text {
                "me" if parameter.type_name.starts_with("ptr<") => "me".into(),
                "me" => me.into(),
                "sum" => format!("sums.{name}"),
                "settings" => format!("{name}_settings({me}.species)"),
                other => other.to_owned(),
            });
            let call = format!("{name}_{}({})", hook.name, arguments.collect::<Vec<String>>().join(", "));
            let (part, statement) = match hook.name {
                "prepare" => (&mut self.prepare, format!("{call};")),
                "flocks_with" => (&mut self.flocks_with, format!("if !{call} {{ return false; }}")),
                "see" => (&mut self.see, format!("next.{name} = {call};")),
                "avoid" => (&mut self.avoid, format!("next.{name} = {call};")),
                "update" => (&mut self.steer[rule.group as usize], format!("{call};")),
                _ => {
                    self.next_arrow += 1;
                    let statement = format!("add_force(total, arrows, {}u, {call});", self.next_arrow - 1);
                    (&mut self.steer[rule.group as usize], statement)
                }
            };
            *part += &match rule.is_optional() {
                true => format!("    if FURTHER {{ {statement} }}\n"),
                false => format!("    {statement}\n"),
            };
        }
    }
}

/// The rules must be in order.
pub(super) fn module_source(rules: &[Rule]) -> String {
    let mut parts = Parts::default();
    rules.iter().for_each(|rule| parts.add(rule));
    let Parts { imports, readers, sums, prepare, flocks_with, see, avoid, steer, .. } = parts;
    let [limited, added, escape] = [Group::Limited, Group::Added, Group::Escape].map(|group| &steer[group as usize]);
    let steering = "me: ptr<function, Boid>, neighborhood: Neighborhood, sums: Sums, total: ptr<function, Total>, \
                    arrows: ptr<function, Arrows>";
    format!(
        "import package::flock::params::{{FURTHER, params}};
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

fn steer_limited({steering}) {{
{limited}}}

fn steer_added({steering}) {{
{added}}}

fn steer_escape({steering}) {{
{escape}}}
"
    )
}
