//! Finds where a tracker has written 0, 0 for an animal that it had lost.
//!
//! An animal may also truly pass through that point. So it counts as lost only if it jumps there and back.

use std::collections::HashMap;

use glam::DVec3;

/// A move is a jump if it is this many times as long as the animal's moves just before and after.
const JUMP: f64 = 5.0;

/// A stretch of frames in which an animal is at 0, 0.
struct Stay {
    /// The first and the last frame's clocks.
    clocks: [f64; 2],
    frames: f64,
    /// Where the animal was in its frame before, and in its frame after.
    before: Option<DVec3>,
    after: Option<DVec3>,
    /// The length of its move before that.
    last_move: Option<f64>,
}

impl Stay {
    /// `next_move` is the length of the animal's move from `after`.
    fn is_lost(&self, next_move: Option<f64>) -> bool {
        let across = self.before.zip(self.after).map(|(before, after)| before.distance(after) / (self.frames + 1.0));
        let usual = [self.last_move, next_move, across].into_iter().flatten().reduce(f64::max);
        let mut ends = self.before.into_iter().chain(self.after);
        usual.is_some_and(|usual| ends.all(|end| end.truncate().length() > JUMP * usual))
    }
}

#[derive(Default)]
struct Track {
    last: Option<DVec3>,
    last_move: Option<f64>,
    stay: Option<Stay>,
}

/// It is given every position of an animal with an id, in order of time.
#[derive(Default)]
pub(super) struct ZeroFinder {
    tracks: HashMap<i64, Track>,
    lost: LostAtZero,
}

/// For each id, the first and last clocks of the stretches in which it is lost, in order.
#[derive(Default)]
pub(super) struct LostAtZero(HashMap<i64, Vec<[f64; 2]>>);

/// A flat file may have any constant z.
pub(super) fn is_zero(position: DVec3) -> bool {
    position.x == 0.0 && position.y == 0.0
}

impl ZeroFinder {
    pub fn add(&mut self, id: i64, clock: f64, position: DVec3) {
        let track = self.tracks.entry(id).or_default();
        let this_move = track.last.filter(|_| !is_zero(position)).map(|last| last.distance(position));
        if let Some(stay) = track.stay.take_if(|stay| stay.after.is_some())
            && stay.is_lost(this_move)
        {
            self.lost.0.entry(id).or_default().push(stay.clocks);
        }
        if is_zero(position) {
            let (before, last_move) = (track.last.take(), track.last_move);
            let stay =
                track.stay.get_or_insert(Stay { clocks: [clock; 2], frames: 0.0, before, after: None, last_move });
            (stay.clocks[1], stay.frames) = (clock, stay.frames + 1.0);
        } else {
            track.stay.iter_mut().for_each(|stay| stay.after = Some(position));
            (track.last, track.last_move) = (Some(position), this_move.or(track.last_move));
        }
    }

    pub fn finish(mut self) -> LostAtZero {
        for (id, track) in self.tracks {
            if let Some(stay) = track.stay.filter(|stay| stay.is_lost(None)) {
                self.lost.0.entry(id).or_default().push(stay.clocks);
            }
        }
        self.lost
    }
}

impl LostAtZero {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, id: i64, clock: f64) -> bool {
        self.0.get(&id).is_some_and(|stays| {
            stays.get(stays.partition_point(|[_, last]| *last < clock)).is_some_and(|[first, _]| *first <= clock)
        })
    }
}
