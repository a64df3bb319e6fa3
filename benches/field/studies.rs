//! The runs behind each table in docs/model.md, and the field values that they are compared with.

use std::ops::{Range, RangeInclusive};

use stormo::field::{Shape, Snapshot, mean, variation};
use stormo::{Error, Gpu};

use super::measurement::Measurement;
use super::measurement::Tuning::{self, Tuned, Untuned};
use super::silhouette::Silhouette;
use super::snapshot::correlation_length;
use super::trial::{HuntOutcome, Trial};

const WARMUP: f64 = 10.0;
const MINUTE: u32 = 60;
const HUNT: u32 = 25;
const RECOVERY: u32 = 30;
const GRAVITY: f64 = 9.81;
/// In degrees: how steeply the starlings' camera looks up at them.
const ELEVATION: f64 = 14.0;

pub struct Study {
    pub name: &'static str,
    /// Never tune a scene on these seeds. If a study fails and its scene is then retuned, give it new seeds.
    pub seeds: Range<u32>,
    pub run: fn(&Gpu, u32) -> Result<Vec<Measurement>, Error>,
}

pub const STUDIES: [Study; 9] = [
    Study { name: "starlings", seeds: 131..139, run: starlings },
    Study { name: "correlation", seeds: 101..105, run: correlation },
    Study { name: "fish", seeds: 111..115, run: fish },
    Study { name: "bait-ball", seeds: 201..205, run: bait_ball },
    Study { name: "small", seeds: 101..105, run: small },
    Study { name: "large", seeds: 101..103, run: large },
    Study { name: "shapes", seeds: 131..134, run: shapes },
    Study { name: "folds", seeds: 131..132, run: folds },
    Study { name: "million", seeds: 101..102, run: million },
];

fn measurement(
    name: &'static str,
    field: &'static str,
    target: RangeInclusive<f64>,
    tuning: Tuning,
    value: f64,
) -> Measurement {
    Measurement { name, field, target, field_range: None, tuning, value }
}

fn at_least(least: f64) -> RangeInclusive<f64> {
    least..=f64::INFINITY
}

fn at_most(most: f64) -> RangeInclusive<f64> {
    f64::NEG_INFINITY..=most
}

/// The mean of each of some measures over a calm minute.
fn calm_means<const N: usize>(trial: &Trial, measures: [fn(&Snapshot) -> f64; N]) -> Result<[f64; N], Error> {
    let measured = trial.watch(MINUTE)?.map(|snapshot| snapshot.map(|snapshot| measures.map(|of| of(&snapshot))));
    let rows: Vec<[f64; N]> = measured.collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|column| mean(rows.iter().map(|row| row[column]))))
}

#[rustfmt::skip]
fn starlings(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let trial = Trial::new(gpu, "starlings", 2000, seed, WARMUP)?;
    let (tracks, snapshots) = trial.record(MINUTE)?;
    let hunt = trial.hunt(HUNT, RECOVERY, Some(&tracks))?;
    let calm = |of: fn(&Snapshot) -> f64| mean(snapshots.iter().map(of));
    let shapes: Vec<Shape> = snapshots.iter().map(Snapshot::shape).collect();
    let shape = |of: fn(&Shape) -> f64| mean(shapes.iter().map(of));
    let turns = tracks.turn_speeds();
    let joined = Trial::new(gpu, "starlings", 500, seed, WARMUP)?.beside_its_copy(60.0, RECOVERY)?;
    let waves = || turns.iter().copied().filter(|speed| speed.is_finite());
    Ok(vec![
        measurement("speed, m/s", "10.6", 9.0..=12.0, Tuned, calm(Snapshot::speed)),
        measurement("speed among birds, SD / mean", "0.13 to 0.2", 0.08..=0.2, Tuned, calm(Snapshot::speed_variation)).in_field(0.13..=0.2),
        measurement("order", "0.96 ± 0.03", 0.9..=0.99, Tuned, calm(Snapshot::order)).in_field(0.93..=0.99),
        measurement("distance to the nearest, m", "0.68 to 1.51", 0.7..=1.5, Tuned, calm(Snapshot::nearest_distance)),
        measurement("its SD / mean", "0.28 to 0.34", 0.25..=0.36, Tuned, calm(Snapshot::nearest_variation)).in_field(0.28..=0.34),
        measurement("% closer than 0.38 m", "rare", at_most(2.0), Tuned, calm(|now| 100.0 * now.share_closer_than(0.38))),
        measurement("% closer than 0.2 m", "rare", at_most(1.0), Untuned, calm(|now| 100.0 * now.share_closer_than(0.2))),
        measurement("share with the nearest to the side", "over chance, 0.5", at_least(0.5), Tuned, calm(Snapshot::share_with_nearest_beside)),
        measurement("share of the 10 nearest still so after 1 s", "0.77", 0.65..=0.85, Tuned, tracks.nearest_kept(1.0)),
        measurement("the same after 3.5 s", "0.5", 0.35..=0.6, Tuned, tracks.nearest_kept(3.5)),
        measurement("middle axis / thinnest", "2.8 ± 0.4", 2.2..=3.4, Tuned, shape(|shape| shape.spreads[1] / shape.spreads[0])).in_field(2.4..=3.2),
        measurement("longest axis / thinnest", "5.6 ± 1.0", 4.4..=7.0, Tuned, shape(|shape| shape.spreads[2] / shape.spreads[0])).in_field(4.6..=6.6),
        measurement("its variation over time", "", at_least(0.15), Tuned, variation(shapes.iter().map(|shape| shape.spreads[2] / shape.spreads[0]))),
        // An even ellipsoid is 2 sqrt(5) deviations across.
        measurement("thickness, m", "5 to 19", 5.0..=19.0, Tuned, shape(|shape| 20.0_f64.sqrt() * shape.spreads[0])),
        measurement("thin axis · gravity", "0.93 ± 0.04", 0.85..=0.98, Tuned, shape(|shape| shape.axes[0][1].abs())).in_field(0.89..=0.97),
        measurement("heading · gravity", "0.13", at_most(0.26), Tuned, calm(Snapshot::slope)),
        measurement("spacing at the edge / at the center", "0.65 to 0.82", at_most(1.0), Tuned, calm(Snapshot::edge_over_center)).in_field(0.65..=0.82),
        measurement("correlation length / flock's length", "0.35", 0.28..=0.42, Tuned, calm(correlation_length)),
        measurement("speed of a turn across the flock, m/s", "20 to 40", 20.0..=40.0, Tuned, mean(waves())),
        measurement("share of turns that are one wave", "", at_least(0.5), Tuned, waves().count() as f64 / turns.len() as f64),
        measurement("speed of an alarm wave, m/s", "3.7 to 25; mean 13", 5.0..=25.0, Tuned, hunt.alarm_speed()),
        measurement("share in one group, calm", "", at_least(0.9), Tuned, calm(Snapshot::largest_group)),
        measurement("the same, 30 s after a 25 s hunt", "", at_least(0.9), Tuned, hunt.afterward.largest_group()),
        measurement("passes in that hunt", "", at_least(3.0), Tuned, hunt.passes.into()),
        measurement("the falcon's stoop, m/s", "31 to 39", 31.0..=39.0, Tuned, hunt.stoop_speed),
        measurement("the hardest dodge, *g*", "", at_most(4.0), Tuned, hunt.hardest_dodge / GRAVITY),
        measurement("share in one group, 30 s after two flocks of 500 start 60 m apart", "", at_least(0.9), Tuned, joined.largest_group()),
    ])
}

fn correlation(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let of = |name: &'static str, count: u32| {
        let [length] = calm_means(&Trial::new(gpu, "starlings", count, seed, WARMUP)?, [correlation_length])?;
        Ok(measurement(name, "0.35", 0.28..=0.42, Untuned, length))
    };
    [of("correlation length, 500 birds", 500), of("the same, 4,000 birds", 4000)].into_iter().collect()
}

#[rustfmt::skip]
fn fish(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let trial = Trial::new(gpu, "fish", 2000, seed, WARMUP)?;
    let (tracks, snapshots) = trial.record(MINUTE)?;
    let hunt = trial.hunt(HUNT, RECOVERY, Some(&tracks))?;
    let calm = |of: fn(&Snapshot) -> f64| mean(snapshots.iter().map(of));
    let (length, cruise_speed) = (trial.number("species", "length"), trial.number("species", "cruise_speed"));
    Ok(vec![
        measurement("distance to the nearest, lengths", "0.7 to 1.0", 0.7..=1.0, Tuned, calm(Snapshot::nearest_distance) / length),
        measurement("speed, lengths a second", "1 to 2", 1.0..=2.0, Tuned, calm(Snapshot::speed) / length),
        measurement("order", "over 0.65", at_least(0.8), Tuned, calm(Snapshot::order)),
        measurement("milling", "under 0.35", at_most(0.35), Untuned, calm(Snapshot::milling)),
        measurement("speed of an alarm wave / `cruise_speed`", "many times", at_least(3.0), Tuned, hunt.alarm_speed() / cruise_speed),
        measurement("share in one group, calm", "", at_least(0.9), Tuned, calm(Snapshot::largest_group)),
        measurement("the same, 30 s after a 25 s hunt", "", at_least(0.9), Tuned, hunt.afterward.largest_group()),
        measurement("passes in that hunt", "", at_least(3.0), Tuned, hunt.passes.into()),
    ])
}

fn bait_ball(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let trial = Trial::new(gpu, "bait-ball", 5000, seed, WARMUP)?;
    let [milling, order] = calm_means(&trial, [Snapshot::milling, Snapshot::order])?;
    let HuntOutcome { passes, afterward: after, .. } = trial.hunt(HUNT, MINUTE, None)?;
    Ok(vec![
        measurement("milling", "over 0.65", at_least(0.65), Tuned, milling),
        measurement("order", "under 0.35", at_most(0.35), Tuned, order),
        measurement("milling, a minute after a 25 s hunt", "", at_least(0.65), Tuned, after.milling()),
        measurement("order, the same", "", at_most(0.35), Tuned, after.order()),
        measurement("passes in that hunt", "", at_least(3.0), Tuned, passes.into()),
    ])
}

/// Speed, spacing and the share in one group, for a scene at another size.
fn at_another_size(
    trial: &Trial,
    names: [&'static str; 3],
    targets: &Targets,
    tuning: Tuning,
) -> Result<Vec<Measurement>, Error> {
    let values = calm_means(trial, [Snapshot::speed, Snapshot::nearest_distance, Snapshot::largest_group])?;
    Ok((0..3).map(|row| measurement(names[row], "", targets[row].clone(), tuning, values[row])).collect())
}

type Targets = [RangeInclusive<f64>; 3];
const BIRDS: Targets = [9.0..=12.0, 0.7..=1.5, 0.8..=f64::INFINITY];
/// For a length of 0.2 m.
const FISH: Targets = [0.2..=0.6, 0.12..=0.26, 0.8..=f64::INFINITY];

macro_rules! names {
    ($who:literal) => {
        [concat!($who, ": speed, m/s"), "distance to the nearest, m", "share in one group"]
    };
}

fn small(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let mut measurements =
        at_another_size(&Trial::new(gpu, "starlings", 200, seed, WARMUP)?, names!("200 starlings"), &BIRDS, Tuned)?;
    measurements.extend(at_another_size(
        &Trial::new(gpu, "fish", 200, seed, WARMUP)?,
        names!("200 fish"),
        &FISH,
        Untuned,
    )?);
    Ok(measurements)
}

/// At half the usual rate, to save time.
fn large(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let mut measurements = at_another_size(
        &Trial::new(gpu, "starlings", 50_000, seed, WARMUP)?.with("rate", 30)?,
        names!("50,000 starlings"),
        &BIRDS,
        Tuned,
    )?;
    measurements.extend(at_another_size(
        &Trial::new(gpu, "fish", 20_000, seed, WARMUP)?.with("rate", 30)?,
        names!("20,000 fish"),
        &FISH,
        Tuned,
    )?);
    Ok(measurements)
}

const NOT_OVALS: &str = "share of outlines that are not ovals";

fn is_not_oval(now: &Snapshot) -> f64 {
    f64::from(!Silhouette::new(now.animals(), ELEVATION).is_oval())
}

/// How a small flock looks, as it is and without each of Stormo's own two shaping rules.
fn shapes(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let flock = || Trial::new(gpu, "starlings", 1000, seed, WARMUP);
    let row = |(name, trial, tuning): (&'static str, Trial, Tuning)| {
        calm_means(&trial, [is_not_oval]).map(|[share]| measurement(name, "", at_least(0.75), tuning, share))
    };
    let trials = [
        (NOT_OVALS, flock()?, Tuned),
        ("the same with no gusts", flock()?.with("flow.gusts", 0)?, Untuned),
        ("the same with no far sight", flock()?.with("species.far_sight", 0)?, Untuned),
    ];
    trials.into_iter().map(row).collect()
}

/// How the whole flock looks. At half the usual rate, to save time.
fn folds(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let trial = Trial::new(gpu, "starlings", 50_000, seed, WARMUP)?.with("rate", 30)?;
    let darkness = |now: &Snapshot| Silhouette::new(now.animals(), ELEVATION).range_of_darkness();
    let [not_ovals, darkness] = calm_means(&trial, [is_not_oval, darkness])?;
    Ok(vec![
        measurement(NOT_OVALS, "", at_least(0.75), Tuned, not_ovals),
        measurement("darkest / lightest part", "", at_least(5.0), Tuned, darkness),
    ])
}

/// At a quarter of the usual rate, to save time.
fn million(gpu: &Gpu, seed: u32) -> Result<Vec<Measurement>, Error> {
    let trial = Trial::new(gpu, "starlings", 1_000_000, seed, WARMUP)?.with("rate", 15)?;
    at_another_size(&trial, names!("a million starlings"), &BIRDS, Untuned)
}
