//! Small plots of the measures over time.

use egui::{Sense, Stroke, Ui, pos2, vec2};

use crate::app::history::MeasureHistory;
use crate::measure::Measures;

const EVOLVED: &str = "The mean of the boids' own weights.";

pub(super) struct Plot {
    label: &'static str,
    help: &'static str,
    value: fn(&Measures) -> Option<f32>,
    unit: &'static str,
    decimals: usize,
}

pub(super) const WEIGHTS: [Plot; 4] = [
    Plot { label: "Mean flee", help: EVOLVED, value: |measures| measures.weights[3], unit: "", decimals: 2 },
    Plot { label: "Mean separation", help: EVOLVED, value: |measures| measures.weights[0], unit: "", decimals: 2 },
    Plot { label: "Mean alignment", help: EVOLVED, value: |measures| measures.weights[1], unit: "", decimals: 2 },
    Plot { label: "Mean cohesion", help: EVOLVED, value: |measures| measures.weights[2], unit: "", decimals: 2 },
];

pub(super) const MEASURES: [Plot; 8] = [
    Plot {
        label: "Order",
        help: "100% when all head the same way.",
        value: |measures| measures.order.map(|share| 100.0 * share),
        unit: "%",
        decimals: 0,
    },
    Plot {
        label: "Alive",
        help: "How many boids there are.",
        value: |measures| (measures.eaten > 0 || measures.weights[0].is_some()).then_some(measures.count as f32),
        unit: "",
        decimals: 0,
    },
    Plot {
        label: "Milling",
        help: "How much they circle their middle together.",
        value: |measures| measures.milling.map(|share| 100.0 * share),
        unit: "%",
        decimals: 0,
    },
    Plot { label: "Speed", help: "Their mean speed.", value: |measures| measures.speed, unit: " m/s", decimals: 2 },
    Plot {
        label: "Neighbors",
        help: "How many neighbors each boid reacts to.",
        value: |measures| measures.neighbors,
        unit: "",
        decimals: 1,
    },
    Plot {
        label: "Nearest",
        help: "The mean distance to the nearest other boid.",
        value: |measures| measures.nearest_distance,
        unit: " m",
        decimals: 2,
    },
    Plot {
        label: "Groups",
        help: "How many separate flocks there are.",
        value: |measures| Some(measures.groups as f32),
        unit: "",
        decimals: 0,
    },
    Plot {
        label: "Largest group",
        help: "The share of all boids in the largest flock.",
        value: |measures| measures.largest_group.map(|share| 100.0 * share),
        unit: "%",
        decimals: 0,
    },
];

pub(super) fn show(ui: &mut Ui, history: &MeasureHistory, plots: &[Plot]) {
    let Some((now, newest)) = history.entries.back() else { return };
    for plot in plots {
        let Some(value) = (plot.value)(newest) else { continue };
        let values = || history.entries.iter().filter_map(|(time, measures)| Some((*time, (plot.value)(measures)?)));
        // Every plot starts from zero, so that small wobbles look small.
        let top = if plot.unit == "%" { 100.0 } else { 1.2 * values().fold(1e-9, |top, (_, value)| value.max(top)) };
        ui.horizontal(|ui| {
            let (area, painter) = ui.allocate_painter(vec2(ui.spacing().slider_width, 17.0), Sense::hover());
            let place = |(time, value): (f64, f32)| {
                let along = ((time - (now - history.span).max(0.0)) / history.span) as f32;
                let inner = area.rect.shrink(1.0);
                pos2(inner.left() + along * inner.width(), inner.bottom() - value / top * inner.height())
            };
            painter.rect_filled(area.rect, 2.0, ui.visuals().extreme_bg_color);
            painter.line(values().map(place).collect(), Stroke::new(1.5, ui.visuals().hyperlink_color));
            ui.label(format!("{} {value:.*}{}", plot.label, plot.decimals, plot.unit)).on_hover_text(plot.help);
        });
    }
}
