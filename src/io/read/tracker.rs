//! Follows each animal of a track file from frame to frame, to count its gaps and to find its velocity.

use std::collections::HashMap;

use glam::DVec3;

use super::{Frame, Frames};
use crate::error::Result;
use crate::flock::MAX_VELOCITY;
use crate::scene::World;

pub(super) const STAGGERED: &str = "its animals are not stamped with the same times, so each time has only some of them; \
                                    round the times to whole frames, or add a column `frame`";

/// All that a file lacks, none of which is filled in.
#[derive(Default)]
pub(crate) struct Gaps {
    /// Times that an animal was lost and found again, and the frames that it was away for in all.
    pub absences: u64,
    pub frames_away: u64,
    pub skipped_frames: u64,
    pub unplaced_rows: u64,
    pub without_velocity: u64,
}

/// A frame, and for each of its animals the way and the time to where it is in the frames on either side.
struct Window {
    frame: Frame,
    moves: Vec<(DVec3, f64)>,
}

pub(crate) struct Tracker {
    pub frames: Frames,
    pub gaps: Gaps,
    /// Those that are not in the newest frame, with the slot of the last that they were in.
    lost: HashMap<i64, i64>,
    animals: usize,
    /// Times that an animal was in two frames in a row.
    continuations: u64,
    world: World,
    fps: Option<f64>,
    /// It waits for the frame after it.
    held: Option<Window>,
}

impl Tracker {
    /// `fps` gives the times of a file that has none.
    pub fn new(frames: Frames, world: &World, fps: Option<f64>) -> Result<Self> {
        if !frames.has_ids()
            && !frames.has_velocities()
            && frames.count > 1
            && let Some(option) = frames.likely_id_option()
        {
            return Err(frames.refuse(format!(
                "it has no column `id`, but another seems to be that; give {option}, or remove it if it is not"
            )));
        }
        let (gaps, lost) = Default::default();
        let mut tracker =
            Self { frames, gaps, lost, animals: 0, continuations: 0, world: world.clone(), fps, held: None };
        tracker.held = tracker.read()?;
        tracker.animals = tracker.held.as_ref().map_or(0, |first| first.frame.samples.len());
        Ok(tracker)
    }

    /// `None` in a file with no ids.
    pub fn animals(&self) -> Option<usize> {
        self.frames.has_ids().then_some(self.animals)
    }

    /// Without times, velocities are found as meters a frame.
    pub fn knows_speeds(&self) -> bool {
        self.frames.has_velocities() || self.frames.has_times() || self.fps.is_some()
    }

    fn finds_velocities(&self) -> bool {
        self.frames.has_ids() && !self.frames.has_velocities()
    }

    fn read(&mut self) -> Result<Option<Window>> {
        let Some(mut frame) = self.frames.next_frame()? else { return Ok(None) };
        if !self.frames.has_times() {
            frame.time = self.fps.map(|fps| frame.step as f64 / fps);
        }
        self.gaps.unplaced_rows += frame.unplaced;
        let moves = vec![(DVec3::ZERO, 0.0); if self.finds_velocities() { frame.samples.len() } else { 0 }];
        Ok(Some(Window { frame, moves }))
    }

    /// An animal's velocity is its move from the frame before to the frame after, or over the one of them that it is in.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        let Some(mut now) = self.held.take() else { return Ok(None) };
        if let Some(mut next) = self.read()? {
            self.gaps.skipped_frames += (next.frame.slot - now.frame.slot - 1) as u64;
            if self.frames.has_ids() {
                self.join(&mut now, &mut next)?;
            }
            self.held = Some(next);
        } else {
            self.check_continuity()?;
        }
        for (sample, (way, time)) in now.frame.samples.iter_mut().zip(now.moves) {
            sample.velocity = (time > 0.0).then(|| (way / time).as_vec3());
            if sample.velocity.is_some_and(|velocity| velocity.abs().max_element() > MAX_VELOCITY) {
                let why = format!("at step {} an animal moves at over {MAX_VELOCITY} m/s", now.frame.step);
                return Err(self.frames.refuse(format!("{why}; give the units in the header, such as `x (mm)`")));
            }
        }
        self.gaps.without_velocity +=
            now.frame.samples.iter().filter(|sample| sample.velocity.is_none()).count() as u64;
        Ok(Some(now.frame))
    }

    /// At the end: refuses a file in which animals can hardly be followed, whose measures would say little or mislead.
    fn check_continuity(&self) -> Result<()> {
        let refuse = |why: &str| Err(self.frames.refuse(why.into()));
        let is_mostly_absent = self.gaps.absences > self.continuations;
        // A row with no position may be of an animal that does.
        let has_several = self.frames.count > 1 && self.animals as u64 > 1 + self.gaps.unplaced_rows;
        let never_recur = has_several && self.continuations + self.gaps.absences == 0;
        if is_mostly_absent && self.frames.is_timed() {
            refuse(STAGGERED)
        } else if is_mostly_absent && self.finds_velocities() {
            refuse(
                "most animals are missing from the frame after one that they are in, so few velocities can be found; \
                 number the frames so that all animals share them, or give `vx` and `vy`",
            )
        } else if never_recur && self.finds_velocities() {
            let option = self.frames.likely_id_option().unwrap_or("--column id=NAME".into());
            refuse(&format!("no `id` is in more than one frame; name the column of the animals' ids with {option}"))
        } else {
            Ok(())
        }
    }

    /// From one frame to the next, if velocities can be found between them.
    fn interval(&self, frames: [&Frame; 2]) -> Result<Option<f64>> {
        let [from, to] = frames.map(|frame| if self.knows_speeds() { frame.time } else { Some(frame.step as f64) });
        let are_adjacent = frames[1].slot == frames[0].slot + 1;
        match from.zip(to).filter(|_| are_adjacent && self.finds_velocities()) {
            Some((from, to)) if to <= from => Err(self.frames.refuse(format!(
                "`time` does not rise from frame {} to the next; write it with more digits, or remove it and use --fps",
                frames[0].step
            ))),
            times => Ok(times.map(|(from, to)| to - from)),
        }
    }

    fn join(&mut self, now: &mut Window, next: &mut Window) -> Result<()> {
        let (interval, slot) = (self.interval([&now.frame, &next.frame])?, now.frame.slot);
        let continuations = self.continuations;
        let mut earlier = now.frame.samples.iter().enumerate().peekable();
        for (index, sample) in next.frame.samples.iter().enumerate() {
            while let Some((_, gone)) = earlier.next_if(|(_, other)| other.id < sample.id) {
                self.lost.insert(gone.id, slot);
            }
            let before = earlier.next_if(|(_, other)| other.id == sample.id);
            let last_seen = before.map(|_| slot).or_else(|| self.lost.remove(&sample.id));
            let away = last_seen.map_or(0, |last| next.frame.slot - last - 1) as u64;
            self.animals += usize::from(last_seen.is_none());
            self.continuations += u64::from(before.is_some() && away == 0);
            self.gaps.absences += away.min(1);
            self.gaps.frames_away += away;
            if let Some(((own, before), time)) = before.zip(interval) {
                let way = sample.position - before.position;
                let way = if self.world.wraps() { self.world.short_way(way.as_vec3()).as_dvec3() } else { way };
                now.moves[own] = (now.moves[own].0 + way, now.moves[own].1 + time);
                next.moves[index] = (way, time);
            }
        }
        self.lost.extend(earlier.map(|(_, gone)| (gone.id, slot)));
        if now.frame.is_fleeting && self.continuations == continuations {
            return Err(self.frames.refuse(STAGGERED.into()));
        }
        Ok(())
    }
}
