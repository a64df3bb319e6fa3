//! The runs of a sweep, in order: the first varied key changes slowest, and the seed fastest.

use std::ops::Range;

use toml::Value;

use crate::cli::init::is_start_key;
use crate::error::{Error, Result};
use crate::io::{Cells, Rows};
use crate::scene::setting::number_in;
use crate::scene::{Overrides, Scene, on_one_line};

const MAX_RUNS: u64 = 1_000_000;

/// A key, and the values that it takes. There is at least one.
#[derive(Clone)]
pub(super) struct Axis {
    pub key: String,
    values: Vec<Value>,
    cells: Cells,
}

impl Axis {
    /// Reads `KEY=A,B,C`.
    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        let wanted = "expected KEY=A,B,C, such as species.jitter=0,0.5,1";
        let (key, list) = text.split_once('=').ok_or(wanted)?;
        let word = |word: &str| word.trim().parse().unwrap_or_else(|_| word.trim().into());
        let values = match format!("[{list}]").parse() {
            Ok(Value::Array(values)) => values,
            _ => list.split(',').map(word).collect(),
        };
        if values.is_empty() {
            return Err(wanted.into());
        }
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string().into(), Into::into);
        let cells = None
            .or_else(|| values.iter().map(Value::as_bool).collect::<Option<_>>().map(Cells::Flag))
            .or_else(|| values.iter().map(Value::as_integer).collect::<Option<_>>().map(Cells::Whole))
            .or_else(|| values.iter().map(number_in).collect::<Option<_>>().map(Cells::Double))
            .unwrap_or_else(|| Cells::Text(values.iter().map(text).collect()));
        Ok(Self { key: key.trim().into(), values, cells })
    }
}

impl std::fmt::Display for Axis {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}={}", self.key, self.values.iter().map(on_one_line).collect::<Vec<_>>().join(","))
    }
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub fn parse(text: &str) -> std::result::Result<Self, &'static str> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

pub(super) struct Grid {
    base: Scene,
    axes: Vec<Axis>,
    first_seed: i64,
    seeds: u64,
    pub runs: u64,
}

impl Grid {
    /// With no `seeds`, each combination is run with the scene's own.
    pub fn new(base: Scene, axes: &[Axis], seeds: Option<u32>) -> Result<Self> {
        for (index, Axis { key, .. }) in axes.iter().enumerate() {
            if key == "seed" {
                return Err(Error::option("--vary seed: use --seeds N, which runs the seeds 1 to N"));
            }
            if axes[..index].iter().any(|earlier| earlier.key == *key) {
                return Err(Error::option(format!("--vary {key} is given twice; list all its values in one")));
            }
        }
        let (first_seed, seeds) = seeds.map_or((base.run.seed, 1), |seeds| (1, seeds.into()));
        let runs = axes.iter().try_fold(seeds, |runs: u64, axis| runs.checked_mul(axis.values.len() as u64));
        let too_many = || Error::limit(format!("a sweep may have {MAX_RUNS} runs; use fewer values or --seeds"));
        let runs = runs.filter(|runs| *runs <= MAX_RUNS).ok_or_else(too_many)?;
        Ok(Self { base, axes: axes.into(), first_seed, seeds, runs })
    }

    /// A shard is a consecutive range of runs, so the shards' rows in order are those of the whole sweep.
    pub fn runs_of(&self, Shard { index, count }: Shard) -> Range<u64> {
        let end = |index: u32| self.runs * u64::from(index) / u64::from(count);
        end(index - 1)..end(index)
    }

    /// Each axis, with the position of the run's value on it.
    fn picks(&self, run: u64) -> impl Iterator<Item = (&Axis, usize)> {
        self.axes.iter().scan(self.runs, move |span, axis| {
            *span /= axis.values.len() as u64;
            Some((axis, (run / *span) as usize % axis.values.len()))
        })
    }

    fn seed(&self, run: u64) -> i64 {
        self.first_seed + (run % self.seeds) as i64
    }

    pub fn scene(&self, run: u64) -> Result<Scene> {
        let mut scene = self.base.clone();
        for (axis, pick) in self.picks(run) {
            scene.set_value(&axis.key, &axis.values[pick]).map_err(|why| Error::option(format!("--vary {why}")))?;
        }
        scene.run.seed = self.seed(run);
        scene.check().map(|()| scene).map_err(|error| self.name_run_in_error(run, error))
    }

    /// The first run of each combination of values.
    pub fn combinations(&self) -> impl Iterator<Item = u64> + use<> {
        (0..self.runs).step_by(self.seeds as usize)
    }

    /// Refuses a varied key that would label rows with values that made no difference to them.
    pub fn check_effects(&self, has_init: bool, is_filmed: bool) -> Result<()> {
        let effect = |run: u64| {
            let scene = self.scene(run)?;
            Ok((scene.without_unused_keys(), scene.camera.start.filter(|_| is_filmed)))
        };
        let mut stride = self.runs;
        for Axis { key, values, .. } in &self.axes {
            let refuse = |why: &str| Err(Error::option(format!("--vary {key} has no effect: {why}")));
            let count = values.len() as u64;
            stride /= count;
            if has_init && is_start_key(key) {
                return refuse("--init gives the boids and their places; leave out one of the two");
            }
            if self.is_overridden(key) {
                return refuse("a later --vary sets all that it does; put the narrower key last, or leave it out");
            }
            // Each of these runs differs from the one a stride before it in this key alone.
            let mut later = self.combinations().filter(|run| !(run / stride).is_multiple_of(count));
            let differs = later.find_map(|run| match (effect(run), effect(run - stride)) {
                (Ok(one), Ok(other)) => (one != other).then_some(Ok(())),
                (Err(error), _) | (_, Err::<_, Error>(error)) => Some(Err(error)),
            });
            if differs.transpose()?.is_none() && count > 1 {
                return refuse(
                    "with the scene's other settings, all its values give the same measures. Turn on what it belongs \
                     to, such as with --set predator.enabled=true, or leave it out",
                );
            }
        }
        Ok(())
    }

    /// Whether the varied keys after this one set all that it does.
    fn is_overridden(&self, key: &str) -> bool {
        let later = self.axes.iter().skip_while(|axis| axis.key != key).skip(1);
        self.base.is_covered(key, later.map(|axis| axis.key.as_str()))
    }

    /// Refuses an option that every run would override.
    pub fn check_options(&self, options: &Overrides, has_seeds: bool) -> Result<()> {
        for (key, _) in &options.set {
            let by_seeds = has_seeds && key.trim() == "seed";
            if by_seeds || self.base.is_covered(key, self.axes.iter().map(|axis| axis.key.as_str())) {
                return Err(Error::option(format!(
                    "--set {key} has no effect, since the sweep varies it; leave it out"
                )));
            }
        }
        Ok(())
    }

    /// Adds a run's varied values and seed to an error's message.
    pub fn name_run_in_error(&self, run: u64, error: Error) -> Error {
        error.in_context(&format!("with {}", self.describe(run)))
    }

    pub fn describe(&self, run: u64) -> String {
        let settings = self.picks(run).map(|(axis, pick)| format!("{}={} ", axis.key, axis.values[pick]));
        format!("{}seed={}", settings.collect::<String>(), self.seed(run))
    }

    /// The first columns of `rows` rows of a run, which hold its varied values and its seed.
    pub fn labels(&self, run: u64, rows: usize) -> Rows<'_> {
        let varied = self.picks(run).map(|(axis, pick)| (axis.key.as_str(), axis.cells.repeated(pick, rows)));
        varied.chain([("seed", Cells::Whole(vec![self.seed(run); rows]))]).collect()
    }
}
