//! Draws a report's plots as SVG.

use std::fmt::Write;

const WIDTH: f64 = 460.0;
const HEIGHT: f64 = 250.0;
/// Left, right, top and bottom.
const MARGINS: [f64; 4] = [58.0, 14.0, 10.0, 42.0];
const PATH_COLORS: [&str; 8] = ["#2a6fbb", "#d9702a", "#2f9469", "#c2455f", "#7c5cbf", "#a08a1e", "#1d9bb0", "#8a6d5a"];

/// Makes any text safe to put between tags, or in an attribute's quotes.
pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// With three significant digits, or all those of a large whole part.
pub(super) fn rounded(number: f64) -> String {
    match number.abs() {
        size if !size.is_finite() => "–".into(),
        0.0 => "0".into(),
        size if !(1e-3..1e7).contains(&size) => format!("{number:.2e}"),
        size => format!("{number:.*}", (2.0 - size.log10().floor()).max(0.0) as usize),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Line,
    /// A line with a dot at each point.
    Dots,
    /// Points with no line.
    Scatter,
    Bars,
    /// Each series has its own color, and both axes have one scale.
    Map {
        is_y_down: bool,
    },
}

pub(super) struct Plot {
    pub style: Style,
    /// Of the x axis and of the y axis.
    pub labels: [String; 2],
    pub series: Vec<Vec<[f64; 2]>>,
    /// A level that is marked by a dashed line, and its name.
    pub level: Option<(f64, &'static str)>,
    /// The least and the greatest value on each axis.
    pub ranges: [[f64; 2]; 2],
}

impl Plot {
    /// `None` if there is no point to draw. The ranges take in zero, except on a map.
    pub fn new(style: Style, labels: [String; 2], series: Vec<Vec<[f64; 2]>>) -> Option<Self> {
        let points = || series.iter().flatten().filter(|[x, y]| x.is_finite() && y.is_finite());
        let start =
            if matches!(style, Style::Map { .. }) { *points().next()? } else { points().next().map(|_| [0.0; 2])? };
        let ranges = [0, 1].map(|axis| {
            points().fold([start[axis]; 2], |[low, high], point| [low.min(point[axis]), high.max(point[axis])])
        });
        let mut plot = Self { style, labels, series, level: None, ranges };
        if style == Style::Bars {
            plot.ranges[0][1] += plot.series[0][0][0];
        }
        Some(plot)
    }

    pub fn reaching(mut self, y: f64) -> Self {
        self.ranges[1] = [self.ranges[1][0].min(y), self.ranges[1][1].max(y)];
        self
    }

    pub fn with_level(self, level: f64, name: &'static str) -> Self {
        Self { level: Some((level, name)), ..self }.reaching(level)
    }

    pub fn svg(&self, color: &str, title: &str) -> String {
        let [left, right, top, bottom] = MARGINS;
        let (width, height) = (WIDTH - left - right, HEIGHT - top - bottom);
        let [x_range, y_range] = self.drawn_ranges(width / height);
        let is_y_down = self.style == Style::Map { is_y_down: true };
        let x_of = |x: f64| left + width * (x - x_range[0]) / (x_range[1] - x_range[0]);
        let y_of =
            |y: f64| top + height * if is_y_down { y - y_range[0] } else { y_range[1] - y } / (y_range[1] - y_range[0]);

        let mut svg = format!(r#"<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{}">"#, escaped(title));
        let (end, floor) = (left + width, top + height);
        for (x, label) in ticks(x_range, 6.0).into_iter().map(|(x, label)| (x_of(x), label)) {
            _ = write!(
                svg,
                r#"<path class="grid" d="M{x:.1} {top}V{floor}"/><text x="{x:.1}" y="{}">{label}</text>"#,
                floor + 16.0
            );
        }
        for (y, label) in ticks(y_range, 5.0).into_iter().map(|(y, label)| (y_of(y), label)) {
            _ = write!(svg, r#"<path class="grid" d="M{left} {y:.1}H{end}"/>"#);
            _ = write!(svg, r#"<text class="end" x="{}" y="{:.1}">{label}</text>"#, left - 6.0, y + 4.0);
        }
        let [x_label, y_label] = self.labels.each_ref().map(|label| escaped(label));
        _ = write!(svg, r#"<text class="label" x="{}" y="{}">{x_label}</text>"#, left + 0.5 * width, HEIGHT - 6.0);
        _ = write!(
            svg,
            r#"<text class="label" transform="translate(12 {}) rotate(-90)">{y_label}</text>"#,
            top + 0.5 * height
        );
        for (index, points) in self.series.iter().enumerate() {
            let color =
                if matches!(self.style, Style::Map { .. }) { PATH_COLORS[index % PATH_COLORS.len()] } else { color };
            let placed: Vec<[f64; 2]> = points.iter().map(|[x, y]| [x_of(*x), y_of(*y)]).collect();
            svg += &self.marks(&placed, y_of(0.0), color);
        }
        if let Some((level, name)) = self.level.map(|(level, name)| (y_of(level), name)) {
            _ = write!(svg, r#"<path class="level" d="M{left} {level:.1}H{end}"/>"#);
            _ = write!(svg, r#"<text class="end" x="{}" y="{:.1}">{name}</text>"#, end - 4.0, level - 5.0);
        }
        svg + "</svg>"
    }

    /// With some room round the points. `aspect` is the width over the height.
    fn drawn_ranges(&self, aspect: f64) -> [[f64; 2]; 2] {
        let [x, y] = self.ranges.map(|[low, high]| if high > low { [low, high] } else { [low, low + 1.0] });
        if !matches!(self.style, Style::Map { .. }) {
            return [x, [y[0] - if y[0] < 0.0 { 0.05 * (y[1] - y[0]) } else { 0.0 }, y[1] + 0.05 * (y[1] - y[0])]];
        }
        let half_height = 0.53 * (y[1] - y[0]).max((x[1] - x[0]) / aspect);
        [(x, aspect * half_height), (y, half_height)]
            .map(|([low, high], half)| [low.midpoint(high) - half, low.midpoint(high) + half])
    }

    /// `points` and `zero` are in the picture's own units. A line breaks at a point that is not finite.
    fn marks(&self, points: &[[f64; 2]], zero: f64, color: &str) -> String {
        let (mut line, mut dots) = (String::new(), String::new());
        for part in points.split(|[x, y]| !(x + y).is_finite()) {
            for (index, [x, y]) in part.iter().enumerate() {
                match self.style {
                    Style::Bars => _ = write!(line, "M{x:.1} {zero:.1}V{y:.1}"),
                    Style::Scatter => {}
                    _ => _ = write!(line, "{}{x:.1} {y:.1}", if index == 0 { "M" } else { " " }),
                }
                if matches!(self.style, Style::Dots | Style::Scatter) || part.len() == 1 && self.style != Style::Bars {
                    _ = write!(dots, "M{x:.1} {y:.1}h0");
                }
            }
        }
        let (line_width, dot_width) = match self.style {
            Style::Bars => (0.85 * 2.0 * (points[0][0] - MARGINS[0]), 0.0),
            Style::Map { .. } => (0.9, 2.0),
            Style::Line => (1.5, 3.0),
            Style::Dots | Style::Scatter => (1.5, 5.0),
        };
        let path = |data: &str, width: f64, class: &str| match data {
            "" => String::new(),
            _ => format!(r#"<path class="{class}" stroke="{color}" stroke-width="{width:.1}" d="{data}"/>"#),
        };
        path(&line, line_width, "line") + &path(&dots, dot_width, "dots")
    }
}

/// Round numbers within a range, about `count` of them, each with its label.
fn ticks([low, high]: [f64; 2], count: f64) -> Vec<(f64, String)> {
    let rough = (high - low) / count;
    let power = 10_f64.powf(rough.log10().floor());
    let step = power * [1.0, 2.0, 5.0, 10.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0);
    let label = |value: f64| match (-step.log10().floor()).max(0.0) as usize {
        _ if value == 0.0 => "0".into(),
        decimals if decimals > 4 || step >= 1e5 => format!("{value:.1e}"),
        decimals => format!("{value:.decimals$}"),
    };
    let values =
        (0..20).map(|index| ((low / step).ceil() + f64::from(index)) * step).take_while(|value| *value <= high);
    values.map(|value| (value, label(value))).collect()
}
