//! Widgets made from the settings' own declarations.

use egui::{Slider, SliderClamping, Ui};
use toml::Value;

use crate::scene::Section;

/// A slider reaches this many times the value that the scene opened with. Larger values can be typed.
const REACH: f64 = 4.0;

/// A slider for a numeric key, with its unit and help. It shows the first of `sections` and sets them all.
pub(super) fn slider<S: Section>(ui: &mut Ui, label: &str, key: &str, sections: &mut [S], opened_with: &S) {
    let setting = S::setting(key).expect("the panel names real keys");
    let value_in = |section: &S| match (setting.get)(section) {
        Some(Value::Integer(whole)) => (whole as f64, true),
        value => (value.and_then(|value| value.as_float()).unwrap_or_default(), false),
    };
    let (mut value, is_whole) = value_in(&sections[0]);
    let (least, most) = (*setting.range.start(), *setting.range.end());
    let usual = Some(value_in(opened_with).0).filter(|usual| *usual > 0.0).unwrap_or(1.0);
    let end = if is_whole { most } else { most.min(REACH * usual) };
    let unit = match setting.unit {
        "" => String::new(),
        "degrees" => "°".into(),
        unit => format!(" {unit}"),
    };
    let slider = Slider::new(&mut value, least..=end).clamping(SliderClamping::Never).text(label).suffix(unit);
    let slider = if is_whole { slider.step_by(1.0).max_decimals(0) } else { slider };
    if ui.add(slider).on_hover_text(setting.help).changed() {
        for section in sections {
            // A typed value that is not allowed leaves the setting as it was.
            (setting.put)(section, &Value::Float(value.clamp(least, most)), &setting.range);
        }
    }
}

pub(super) fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
