//! The measures of docs/data.md for a few animals. One dispatch to the GPU would take longer than all of this.

use super::individual::{Individual, Space};
use super::snapshot::{milling, order};
use super::statistics::mean;
use crate::measure::Measures;
use crate::scene::Grouping;

/// It tests every pair.
pub(crate) fn measure(animals: &[Individual], space: Space, grouping: &Grouping) -> Measures {
    let count = animals.len();
    let square =
        |one: usize, other: usize| space.short_way(animals[other].place() - animals[one].place()).length_squared();
    let nearest =
        |one: usize| (0..count).filter(|other| *other != one).map(|other| square(one, other)).reduce(f64::min);
    let known = |number: f64| Some(number as f32).filter(|number| !number.is_nan());
    let sizes = group_sizes(count, square, grouping);
    Measures {
        count: count as u32,
        order: known(order(animals)).map(|order| order.min(1.0)),
        milling: known(milling(animals, space)).map(|milling| milling.min(1.0)),
        speed: known(mean(animals.iter().filter_map(Individual::motion).map(|velocity| velocity.length()))),
        nearest_distance: known(mean((0..count).filter_map(nearest).map(f64::sqrt))),
        groups: sizes.len() as u32,
        largest_group: known(sizes.into_iter().max().unwrap_or(0) as f64 / count as f64),
        ..Measures::default()
    }
}

/// By DBSCAN. `square` gives the square of the distance between two animals.
fn group_sizes(count: usize, square: impl Fn(usize, usize) -> f64, grouping: &Grouping) -> Vec<usize> {
    // The setting has 32 bits, and a distance that is written as the same number must count.
    let reach = f64::from(grouping.group_distance.next_up()).powi(2);
    let is_core =
        |one: &usize| (0..count).filter(|other| square(*one, *other) <= reach).count() >= grouping.group_min as usize;
    let (mut cores, borders): (Vec<usize>, Vec<usize>) = (0..count).partition(is_core);
    let (mut sizes, mut grouped) = (Vec::new(), Vec::<(usize, usize)>::new());
    while let Some(first) = cores.pop() {
        let start = grouped.len();
        grouped.push((first, sizes.len()));
        let mut next = start;
        while let Some(&(member, group)) = grouped.get(next) {
            grouped.extend(cores.extract_if(.., |core| square(member, *core) <= reach).map(|core| (core, group)));
            next += 1;
        }
        sizes.push(grouped.len() - start);
    }
    for border in borders {
        let near =
            grouped.iter().map(|(core, group)| (square(border, *core), *core, *group)).filter(|near| near.0 <= reach);
        if let Some((_, _, group)) = near.min_by_key(|(square, core, _)| (square.to_bits(), *core)) {
            sizes[group] += 1;
        }
    }
    sizes
}
