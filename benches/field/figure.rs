//! A measured figure beside the field's, and the Markdown table of them.

use std::ops::RangeInclusive;

use super::snapshot::mean;

/// Whether any setting was chosen to bring a figure into range.
#[derive(Clone, Copy)]
pub enum Came {
    Tuned,
    Unasked,
}

pub struct Figure {
    pub name: &'static str,
    pub field: &'static str,
    pub target: RangeInclusive<f64>,
    pub came: Came,
    pub value: f64,
}

/// `seeds` has the same figures for each seed.
pub fn table(seeds: &[Vec<Figure>]) -> String {
    let mut table = "| | field | target | Stormo | seeds | |\n| --- | --- | --- | --- | --- | --- |\n".to_owned();
    for (row, Figure { name, field, target, came, .. }) in seeds[0].iter().enumerate() {
        let values = || seeds.iter().map(|figures| figures[row].value);
        let value = mean(values());
        let show = |number: f64| {
            format!(
                "{number:.*}",
                if value < 1.0 {
                    3
                } else if value < 10.0 {
                    2
                } else {
                    1
                }
            )
        };
        let (least, most) = (values().fold(f64::NAN, f64::min), values().fold(f64::NAN, f64::max));
        let spread = if seeds.len() > 1 { format!("{} to {}", show(least), show(most)) } else { String::new() };
        let wanted = match (*target.start(), *target.end()) {
            (least, f64::INFINITY) => format!("at least {least}"),
            (f64::NEG_INFINITY, most) => format!("at most {most}"),
            (least, most) => format!("{least} to {most}"),
        };
        let came = if matches!(came, Came::Tuned) { "tuned" } else { "unasked" };
        let verdict = if target.contains(&value) { "" } else { ", **fails**" };
        table += &format!("| {name} | {field} | {wanted} | {} | {spread} | {came}{verdict} |\n", show(value));
    }
    table
}
