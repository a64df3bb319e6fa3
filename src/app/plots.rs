//! The last half minute's measures, and their plots.

use std::collections::VecDeque;

use egui::{Sense, Stroke, Ui, pos2, vec2};

use crate::error::Result;
use crate::gpu::Gpu;
use crate::measure::{Measures, Meter};
use crate::sim::Simulation;

/// Measuring costs a few steps' work, so it is done this many seconds of the run apart.
const INTERVAL: f64 = 0.5;
const SPAN: f64 = 30.0;
/// Evolution is slow, so its plots are this many times as long.
const SLOWNESS: f64 = 8.0;
const EVOLVED: &str = "The mean of the boids' own weights.";

struct Plot {
    label: &'static str,
    help: &'static str,
    value: fn(&Measures) -> Option<f32>,
    unit: &'static str,
    decimals: usize,
}

const WEIGHTS: [Plot; 4] = [
    Plot { label: "Mean flee", help: EVOLVED, value: |measures| measures.weights[3], unit: "", decimals: 2 },
    Plot { label: "Mean separation", help: EVOLVED, value: |measures| measures.weights[0], unit: "", decimals: 2 },
    Plot { label: "Mean alignment", help: EVOLVED, value: |measures| measures.weights[1], unit: "", decimals: 2 },
    Plot { label: "Mean cohesion", help: EVOLVED, value: |measures| measures.weights[2], unit: "", decimals: 2 },
];

const PLOTS: [Plot; 7] = [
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
        help: "How many each heeds.",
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

pub(super) struct Plots {
    /// Made when first needed, so that the first frame does not wait for its kernels.
    meter: Option<Meter>,
    /// With the time of each, oldest first.
    history: VecDeque<(f64, Measures)>,
    requested_at: f64,
    span: f64,
}

impl Plots {
    pub fn new() -> Self {
        Self { meter: None, history: VecDeque::new(), requested_at: f64::NEG_INFINITY, span: SPAN }
    }

    /// For a run whose boids or groups are no longer what the meter was made for.
    pub fn renew(&mut self) {
        (self.meter, self.requested_at) = (None, f64::NEG_INFINITY);
    }

    /// Takes in an answer and asks for the next, with no waiting. Returns whether another frame is needed.
    pub fn update(&mut self, gpu: &Gpu, simulation: &mut Simulation, paused: bool) -> Result<bool> {
        let meter = self.meter.get_or_insert_with(|| Meter::new(gpu, simulation));
        let answer = meter.answer()?;
        self.span = if simulation.scene().evolution.enabled { SLOWNESS * SPAN } else { SPAN };
        if let Some(measures) = answer {
            self.history.push_back((self.requested_at, measures));
            self.history.retain(|(time, _)| *time >= self.requested_at - self.span);
        }
        let age = simulation.time() - self.requested_at;
        if !meter.is_busy()
            && age > if paused { 0.0 } else { INTERVAL * f64::from(simulation.scene().look.tempo.max(1.0)) }
        {
            meter.request(simulation)?;
            self.requested_at = simulation.time();
        }
        Ok(answer.is_some() || meter.is_busy())
    }

    pub fn newest(&self) -> Option<&Measures> {
        self.history.back().map(|(_, measures)| measures)
    }

    pub fn show(&self, ui: &mut Ui) {
        self.draw(ui, &PLOTS);
    }

    pub fn show_weights(&self, ui: &mut Ui) {
        self.draw(ui, &WEIGHTS);
    }

    fn draw(&self, ui: &mut Ui, plots: &[Plot]) {
        let Some((now, newest)) = self.history.back() else { return };
        for plot in plots {
            let Some(value) = (plot.value)(newest) else { continue };
            let values = || self.history.iter().filter_map(|(time, measures)| Some((*time, (plot.value)(measures)?)));
            // From zero, so that small wobbles look small.
            let top =
                if plot.unit == "%" { 100.0 } else { 1.2 * values().fold(1e-9, |top, (_, value)| value.max(top)) };
            ui.horizontal(|ui| {
                let (area, painter) = ui.allocate_painter(vec2(ui.spacing().slider_width, 17.0), Sense::hover());
                let place = |(time, value): (f64, f32)| {
                    let along = ((time - (now - self.span).max(0.0)) / self.span) as f32;
                    let inner = area.rect.shrink(1.0);
                    pos2(inner.left() + along * inner.width(), inner.bottom() - value / top * inner.height())
                };
                painter.rect_filled(area.rect, 2.0, ui.visuals().extreme_bg_color);
                painter.line(values().map(place).collect(), Stroke::new(1.5, ui.visuals().hyperlink_color));
                ui.label(format!("{} {value:.*}{}", plot.label, plot.decimals, plot.unit)).on_hover_text(plot.help);
            });
        }
    }
}
