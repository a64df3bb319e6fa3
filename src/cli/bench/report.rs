//! What `stormo bench` prints.

use serde_json::{Map, Value, json};

use super::timing::{Samples, Timing};
use crate::gpu::Gpu;
use crate::render::Size;
use crate::sim::{Simulation, Stage};

pub(super) struct Report<'a> {
    pub name: &'a str,
    pub gpu: &'a Gpu,
    pub simulation: &'a Simulation,
    pub steps: u32,
    pub size: Size,
    pub timing: Timing,
}

impl Report<'_> {
    fn count(&self) -> u32 {
        self.simulation.scene().count()
    }

    fn per_boid(&self, total: u64) -> f64 {
        total as f64 / f64::from(self.count().max(1))
    }

    fn candidates_per_neighbor(&self) -> Option<f64> {
        let search = &self.timing.search;
        (search.neighbors > 0).then(|| search.candidates as f64 / search.neighbors as f64)
    }

    fn rules(&self) -> String {
        let mut rules: Vec<&str> = self.simulation.scene().species.iter().map(|kind| kind.neighbors.word()).collect();
        rules.dedup();
        rules.join(" and ")
    }

    fn method(&self) -> &'static str {
        if self.timing.has_timestamps {
            "stages are by GPU timestamps; step and draw are wall time"
        } else {
            "this adapter has no working timestamps, so each stage is wall time when awaited alone, which overstates it"
        }
    }

    /// Each stage and then their sum: a name, the times and the number of dispatches.
    fn rows(&self) -> Vec<(String, Samples, usize)> {
        let row = |name: String, stages: &[Stage]| {
            let dispatches = stages.iter().map(|&stage| self.timing.dispatches[stage as usize]).sum();
            (name, self.timing.samples(stages), dispatches)
        };
        let stages = Stage::ALL.map(|stage| row(stage.name().into(), &[stage]));
        stages.into_iter().chain([row("all".into(), &Stage::ALL)]).collect()
    }

    pub fn json(&self) -> String {
        let Self { name, gpu, simulation, steps, size, timing } = self;
        let stage = |(name, times, dispatches): (String, Samples, usize)| {
            let numbers = json!({
                "median_ms": times.median(), "spread_ms": times.spread(), "mean_ms": times.mean(),
                "min_ms": times.quantile(0.0), "max_ms": times.quantile(1.0), "dispatches": dispatches,
            });
            (name, numbers)
        };
        let median = |stages: &[Stage]| timing.samples(stages).median();
        let info = gpu.adapter.get_info();
        let report = json!({
            "scene": name, "count": self.count(), "neighbors": self.rules(),
            "mean_neighbors": self.per_boid(timing.search.neighbors),
            "mean_neighbors_after": self.per_boid(timing.last_search.neighbors), "hunters": timing.predators,
            "candidates_per_neighbor": self.candidates_per_neighbor(),
            "bytes_per_boid": self.per_boid(simulation.indexed.bytes()),
            "bytes_moved_per_boid": self.per_boid(timing.bytes_moved),
            "dispatches": timing.dispatches.iter().sum::<usize>(),
            "adapter": gpu.name(), "driver": format!("{} {}", info.driver, info.driver_info).trim(),
            "search": gpu.search_form.store.word(), "walk": gpu.search_form.walk.word(),
            "timestamps": timing.has_timestamps,
            "steps": steps, "size": [size.width, size.height], "method": self.method(),
            "sort_ms": median(&[Stage::Grid, Stage::Sort, Stage::Tree]),
            "steer_ms": median(&[Stage::Steer]), "hunt_ms": median(&[Stage::Hunt]), "step_ms": timing.in_a_row,
            "draw_ms": timing.draw.as_ref().map(Samples::median),
            "draw_spread_ms": timing.draw.as_ref().map(Samples::spread),
            "stages": self.rows().into_iter().map(stage).collect::<Map<String, Value>>(),
        });
        format!("{report}\n")
    }

    pub fn text(&self) -> String {
        let Self { name, gpu, simulation, steps, size: Size { width, height }, timing } = self;
        let tested =
            self.candidates_per_neighbor().map(|ratio| format!(", {ratio:.2} candidates tested for each found"));
        let [before, after] = [&timing.search, &timing.last_search].map(|search| self.per_boid(search.neighbors));
        let [held, moved] = [simulation.indexed.bytes(), timing.bytes_moved].map(|bytes| self.per_boid(bytes));
        let mut lines = vec![
            format!("{name}: {} boids, by {}; predators: {}", self.count(), self.rules(), timing.predators),
            format!("{}; searching {}", gpu.name(), gpu.search_form),
            format!("{before:.1} neighbors a boid ({after:.1} by the end){}", tested.unwrap_or_default()),
            format!("{held:.1} bytes a boid held, and about {moved:.0} moved in a step"),
            format!("{steps} steps; {}", self.method()),
            format!("{:8}{:>10}{:>10}{:>10}  dispatches", "", "median ms", "spread", "mean ms"),
        ];
        let row = |name: &str, times: &Samples| {
            format!("  {name:6}{:10.3}{:10.3}{:10.3}", times.median(), times.spread(), times.mean())
        };
        lines
            .extend(self.rows().iter().map(|(name, times, dispatches)| format!("{}{dispatches:12}", row(name, times))));
        lines.push(format!("  step  {:20}{:10.3}  for steps in a row", "", timing.in_a_row));
        lines.extend(timing.draw.iter().map(|times| format!("{}  at {width}x{height}", row("draw", times))));
        lines.join("\n") + "\n\n"
    }
}
