//! A value measured in Stormo beside the one from field studies, and the Markdown table of such values.

use std::ops::RangeInclusive;

use stormo::field::mean;

/// Whether any setting was chosen to bring a measurement into range.
#[derive(Clone, Copy)]
pub enum Tuning {
    Tuned,
    Untuned,
}

pub struct Measurement {
    pub name: &'static str,
    /// What field studies found, as the table prints it.
    pub field: &'static str,
    pub target: RangeInclusive<f64>,
    /// The range that they found, where the target is wider.
    pub field_range: Option<RangeInclusive<f64>>,
    pub tuning: Tuning,
    pub value: f64,
}

impl Measurement {
    pub fn in_field(self, range: RangeInclusive<f64>) -> Self {
        Self { field_range: Some(range), ..self }
    }
}

/// `seeds` has one list for each seed, with the same measurements in the same order.
pub fn table(seeds: &[Vec<Measurement>]) -> String {
    let mut table = "| | field | target | Stormo | seeds | |\n| --- | --- | --- | --- | --- | --- |\n".to_owned();
    for (row, Measurement { name, field, target, field_range, tuning, .. }) in seeds[0].iter().enumerate() {
        let values = || seeds.iter().map(|measurements| measurements[row].value);
        let value = mean(values());
        let decimals = match value {
            ..1.0 => 3,
            1.0..10.0 => 2,
            _ => 1,
        };
        let show = |number: f64| format!("{number:.decimals$}");
        let (least, most) = (values().fold(f64::NAN, f64::min), values().fold(f64::NAN, f64::max));
        let spread = if seeds.len() > 1 { format!("{} to {}", show(least), show(most)) } else { String::new() };
        let wanted = match (*target.start(), *target.end()) {
            (least, f64::INFINITY) => format!("at least {least}"),
            (f64::NEG_INFINITY, most) => format!("at most {most}"),
            (least, most) => format!("{least} to {most}"),
        };
        let tuning = if matches!(tuning, Tuning::Tuned) { "tuned" } else { "unasked" };
        let verdict = if !target.contains(&value) {
            ", **fails**"
        } else if field_range.as_ref().is_some_and(|range| !range.contains(&value)) {
            ", *outside the field's range*"
        } else {
            ""
        };
        table += &format!("| {name} | {field} | {wanted} | {} | {spread} | {tuning}{verdict} |\n", show(value));
    }
    table
}
