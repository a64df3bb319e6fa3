//! Writes a scene as complete, commented TOML.

use toml::Value;

use super::{FORMAT, Scene, Section};

impl Scene {
    /// Every setting as commented TOML, with no `base`, which reads back to the same scene.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        if self.predators.is_empty() {
            text += "predator = []\n";
        }
        text += &section("", &self.run);
        text += &section("\n[world]", &self.world);
        text.extend(self.species.iter().map(|species| section("\n[[species]]", species)));
        text.extend(self.predators.iter().map(|predator| section("\n[[predator]]", predator)));
        text.extend(self.obstacles.iter().map(|obstacle| section("\n[[obstacle]]", obstacle)));
        text.extend(self.goals.iter().map(|goal| section("\n[[goal]]", goal)));
        text += &section("\n[flow]", &self.flow);
        text.extend(self.vortices.iter().map(|vortex| section("\n[[vortex]]", vortex)));
        text += &section("\n[pheromone]", &self.pheromone);
        text += &section("\n[evolution]", &self.evolution);
        text += &section("\n[camera]", &self.camera);
        text += &section("\n[look]", &self.look);
        text + &section("\n[measures]", &self.measures)
    }
}

fn section<S: Section>(heading: &str, section: &S) -> String {
    let mut text = format!("{heading}\n");
    for setting in S::SETTINGS {
        let assignment = match (setting.get)(section) {
            Some(value) => format!("{} = {}", setting.key, on_one_line(&value)),
            None => format!("# {} =", setting.key),
        };
        let unit = if setting.unit.is_empty() { String::new() } else { format!(", in {}", setting.unit) };
        let allowed = (setting.allowed)(&setting.range);
        text += &format!("{assignment:<28} # {} ({allowed}{unit})\n", setting.help);
    }
    text
}

/// As TOML, but with text escaped as JSON has it, so that it can stand in a command or another file's header.
pub(crate) fn on_one_line(value: &Value) -> String {
    match value {
        Value::String(text) => serde_json::Value::from(text.as_str()).to_string().replace('\x7f', "\\u007f"),
        other => other.to_string(),
    }
}
