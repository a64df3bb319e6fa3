//! Searches a recording for turns and leaders, one stretch of frames at a time.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::film::{Film, individuals, is_sampled};
use crate::error::Result;
use crate::field::{self, Individual, Leadership, Paths, TurnSearch, mean};

/// The most positions in one stretch of frames and in all of them, and the most animals.
const MOST_IN_A_STRETCH: usize = 500_000;
const MOST_IN_STRETCHES: usize = 2_000_000;
const MOST_FOLLOWED: usize = 2000;
/// A faster film is thinned, so that a turn's span has no more frames than this.
const MOST_FRAMES_IN_A_SPAN: f64 = 15.0;
/// A turn's reach in spans, and its least jump in radians over a span. For starlings these give 1.6 s and 3 m/s².
const REACH_IN_SPANS: f64 = 3.2;
const LEAST_ANGLE: f64 = 0.14;

#[derive(Default, Serialize)]
pub(super) struct Turns {
    pub span: f64,
    pub least_jump: f64,
    pub share_of_time_searched: f64,
    pub animals_followed: usize,
    pub found: Vec<TurnFigures>,
}

#[derive(Serialize)]
pub(super) struct TurnFigures {
    /// From the file's first frame.
    pub time: f64,
    pub first: String,
    pub mean_delay: f64,
    pub speed: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Leader {
    pub id: String,
    pub lead: f64,
    pub correlation: f64,
    /// The number of turns that it began.
    pub turns_begun: usize,
}

impl Film<'_> {
    pub fn turns_and_leaders(&self) -> Result<(Turns, Vec<Leader>)> {
        let (recording, span) = (self.recording, self.turn_span);
        let stride = (span / recording.interval() / MOST_FRAMES_IN_A_SPAN - 1e-6).ceil().max(1.0) as usize;
        let rate = 1.0 / (stride as f64 * recording.interval());
        let search =
            TurnSearch { span, reach: REACH_IN_SPANS * span, least_jump: LEAST_ANGLE / span * self.mean_speed };
        let (margin, followed) = (search.margin(rate), (self.usual_count() as usize).min(MOST_FOLLOWED));
        let frames = (recording.last.index - recording.first.index) as usize / stride + 1;
        let searchable = frames.saturating_sub(2 * margin);
        // Stretches overlap by their margins, so that each frame is searched in just one.
        let length = (MOST_IN_A_STRETCH / followed).clamp(2 * margin, 2000.max(2 * margin));
        let stretches = searchable.div_ceil(length);
        let skip = stretches.div_ceil((MOST_IN_STRETCHES / followed / (length + 2 * margin)).max(1)).max(1);

        let mut leadership = Leadership::new(((search.reach * rate).round() as usize).clamp(1, margin));
        let (mut found, mut searched, mut begun, mut animals_followed) = (Vec::new(), 0, HashMap::new(), 0);
        for first in (0..stretches).step_by(skip).map(|stretch| stretch * length) {
            (self.check_interrupt)()?;
            let own = length.min(searchable - first);
            let stretch = self.stretch(first * stride, own + 2 * margin, stride)?;
            animals_followed = stretch.iter().map(Vec::len).fold(animals_followed, usize::max);
            let paths = Paths::new(&stretch, rate, self.space);
            leadership.add(&paths, margin);
            searched += own;
            for turn in paths.turns(search) {
                let Some(&(leader, _)) = turn.delays.first() else { continue };
                *begun.entry(leader).or_insert(0) += 1;
                let (time, mean_delay) =
                    (first as f64 / rate + turn.time, mean(turn.delays.iter().map(|(_, delay)| *delay)));
                found.push(TurnFigures { time, first: (self.name_of)(leader), mean_delay, speed: turn.speed });
            }
        }
        // A turn at the end of one stretch shows again at the start of the next.
        found.dedup_by(|next, last| next.time - last.time < 0.5 * search.reach);
        let leader = |lead: field::Lead| Leader {
            id: (self.name_of)(lead.id),
            lead: lead.time,
            correlation: lead.correlation,
            turns_begun: begun.get(&lead.id).copied().unwrap_or(0),
        };
        let share_of_time_searched = searched as f64 / frames as f64;
        let turns = Turns { span, least_jump: search.least_jump, share_of_time_searched, animals_followed, found };
        Ok((turns, leadership.leads().into_iter().map(leader).collect()))
    }

    /// So many frames, `stride` apart, from `start` frames after the first. Of too many animals, it keeps those that are
    /// seen longest, or among equals an even sample.
    fn stretch(&self, start: usize, frames: usize, stride: usize) -> Result<Vec<Vec<Individual>>> {
        let (recording, thinning) = (self.recording, (self.usual_count() as u32).div_ceil(MOST_FOLLOWED as u32));
        let first = recording.first.index + start as i64;
        let numbers =
            [first, first + (frames * stride) as i64].map(|index| recording.frames_before(|stamp| stamp.index < index));
        let [from, to] = numbers;
        let (mut stretch, mut times_seen) = (vec![Vec::new(); frames], HashMap::<u32, usize>::new());
        for stamp in recording.stamps(from?..to?)? {
            let along = (stamp.index - first) as usize;
            if along.is_multiple_of(stride) {
                let animals = &mut stretch[along / stride];
                *animals = individuals(&recording.records(stamp)?);
                animals.retain(|animal| is_sampled(animal.id, thinning) && animal.velocity.is_some());
                animals.iter().for_each(|animal| *times_seen.entry(animal.id).or_default() += 1);
            }
        }
        let mut ids: Vec<u32> = times_seen.keys().copied().collect();
        ids.sort_unstable_by_key(|id| (std::cmp::Reverse(times_seen[id]), *id));
        let kept = BTreeSet::from_iter(ids.into_iter().take(MOST_FOLLOWED));
        stretch.iter_mut().for_each(|animals| animals.retain(|animal| kept.contains(&animal.id)));
        Ok(stretch)
    }
}
