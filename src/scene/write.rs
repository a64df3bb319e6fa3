//! Writes a scene as complete, commented TOML.

use toml::Value;

use super::{FORMAT, Scene, Section};

/// The obstacles after these are written in short, so that the most that a scene can have fit in a scene file.
const MOST_IN_FULL: usize = 16;

/// A setting and its value, in words.
pub(super) struct Entry {
    pub key: &'static str,
    /// `None` for an optional key that is left out.
    pub value: Option<String>,
    pub help: &'static str,
    /// The values that are allowed, and their unit.
    pub allowed: String,
}

impl Scene {
    /// Every setting as commented TOML, with no `base`, which reads back to the same scene.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        if self.predators.is_empty() {
            text += "predator = []\n";
        }
        for (heading, entries) in self.tables() {
            text += &if heading.is_empty() { "\n".into() } else { format!("\n{heading}\n") };
            for Entry { key, value, help, allowed } in entries {
                let assignment = value.map_or_else(|| format!("# {key} ="), |value| format!("{key} = {value}"));
                text += &if help.is_empty() {
                    assignment + "\n"
                } else {
                    format!("{assignment:<28} # {help} ({allowed})\n")
                };
            }
        }
        text
    }

    /// Each table's heading and entries. The first table holds the top-level keys, so its heading is empty.
    pub(super) fn tables(&self) -> Vec<(&'static str, Vec<Entry>)> {
        let mut tables = vec![table("", &self.run), table("[world]", &self.world)];
        tables.extend(self.species.iter().map(|species| table("[[species]]", species)));
        tables.extend(self.rules.iter().map(|rule| table("[[rule]]", rule)));
        tables.extend(self.predators.iter().map(|predator| table("[[predator]]", predator)));
        tables.push(table("[ground]", &self.ground));
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let table = if index < MOST_IN_FULL { table } else { short_table };
            tables.push(table("[[obstacle]]", obstacle));
        }
        tables.extend(self.goals.iter().map(|goal| table("[[goal]]", goal)));
        tables.push(table("[flow]", &self.flow));
        tables.extend(self.vortices.iter().map(|vortex| table("[[vortex]]", vortex)));
        tables.extend([table("[pheromone]", &self.pheromone), table("[evolution]", &self.evolution)]);
        tables.extend([
            table("[camera]", &self.camera),
            table("[look]", &self.look),
            table("[measures]", &self.measures),
        ]);
        for (index, key) in self.keys.iter().enumerate() {
            tables.push(if index == 0 { table("[[key]]", key) } else { short_table("[[key]]", key) });
        }
        tables
    }

    pub(crate) fn to_table(&self) -> toml::Table {
        self.to_toml().parse().expect("a scene prints as TOML")
    }
}

fn table<S: Section>(heading: &'static str, section: &S) -> (&'static str, Vec<Entry>) {
    let entries = S::SETTINGS.iter().map(|setting| {
        let unit = if setting.unit.is_empty() { String::new() } else { format!(", in {}", setting.unit) };
        let print = if setting.key == "code" { on_own_lines } else { on_one_line };
        let value = (setting.get)(section).as_ref().map(print);
        Entry { key: setting.key, value, help: setting.help, allowed: (setting.allowed)(&setting.range) + &unit }
    });
    (heading, entries.collect())
}

/// With no help, and no key that is at its default.
fn short_table<S: Section>(heading: &'static str, section: &S) -> (&'static str, Vec<Entry>) {
    let default = S::default();
    let changed = S::SETTINGS.iter().filter(|setting| (setting.get)(section) != (setting.get)(&default));
    let entry = |setting: &super::Setting<S>| {
        let value = (setting.get)(section).as_ref().map(on_one_line);
        Entry { key: setting.key, value, help: "", allowed: String::new() }
    };
    (heading, changed.map(entry).collect())
}

/// Prints text as a TOML string of several lines. It is the kind with escapes, which a header in ASCII needs.
fn on_own_lines(text: &Value) -> String {
    let escaped = |line: &str| {
        let quoted = on_one_line(&line.into());
        quoted[1..quoted.len() - 1].to_owned()
    };
    let lines: Vec<String> = text.as_str().unwrap_or_default().split('\n').map(escaped).collect();
    format!("\"\"\"\n{}\"\"\"", lines.join("\n"))
}

/// Prints a value as TOML on one line, so that it can stand in a command or another file's header. Text is escaped as
/// in JSON, which TOML also reads.
pub(crate) fn on_one_line(value: &Value) -> String {
    match value {
        Value::String(text) => serde_json::Value::from(text.as_str()).to_string().replace('\x7f', "\\u007f"),
        other => other.to_string(),
    }
}
