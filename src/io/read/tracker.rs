//! Follows each animal of a track file from frame to frame, to count its gaps and to find its velocity.

use std::collections::HashMap;

use glam::DVec3;

use super::entries::Sample;
use super::frames::{Frame, Frames};
use crate::error::Result;
use crate::flock::MAX_VELOCITY;
use crate::scene::World;

/// The message for a file in which each animal has its own timestamps.
pub(super) const STAGGERED: &str = "its animals are not stamped with the same times, so each time has only some of them; \
                                    round the times to whole frames, or add a column `frame`";

/// Counts what is missing from a file. None of it is filled in.
#[derive(Clone, Default, serde::Serialize)]
pub(crate) struct Gaps {
    /// How often an animal was lost and found again.
    pub absences: u64,
    /// The total length of those absences, in frames.
    pub frames_away: u64,
    pub skipped_frames: u64,
    pub unplaced_rows: u64,
    pub without_velocity: u64,
}

struct TrackedFrame {
    frame: Frame,
    /// For each sample, its displacement and the time that took, summed over the frame before and the frame after.
    moves: Vec<(DVec3, f64)>,
}

/// The samples that have an id. They come first.
fn tracked(frame: &Frame) -> &[Sample] {
    &frame.samples[..frame.samples.partition_point(Sample::is_tracked)]
}

pub(crate) struct Tracker {
    pub frames: Frames,
    pub gaps: Gaps,
    /// The ids that are not in the newest frame, each with the index of the last frame that it was in.
    lost: HashMap<i64, i64>,
    animals: usize,
    /// How often an animal was in two frames in a row.
    continuations: u64,
    world: World,
    /// The newest frame. Its velocities are not known until the frame after it is read.
    held: Option<TrackedFrame>,
}

impl Tracker {
    pub fn new(frames: Frames, world: &World) -> Result<Self> {
        if !frames.has_id_column()
            && !frames.has_velocities()
            && frames.count > 1
            && let Some(option) = frames.likely_id_option()
        {
            return Err(frames.refuse(format!(
                "it has no column `id`, but another seems to be that; give {option}, or remove it if it is not"
            )));
        }
        let (gaps, lost) = Default::default();
        let mut tracker = Self { frames, gaps, lost, animals: 0, continuations: 0, world: world.clone(), held: None };
        tracker.held = tracker.read()?;
        tracker.animals = tracker.held.as_ref().map_or(0, |first| tracked(&first.frame).len());
        Ok(tracker)
    }

    /// Those of the frame that `next_frame` will give, still without their velocities.
    pub fn next_samples(&self) -> &[Sample] {
        self.held.as_ref().map_or(&[], |held| &held.frame.samples)
    }

    /// Gives a file with no times this many frames a second. Call it before the first frame is taken.
    pub fn assume_fps(&mut self, fps: f64) {
        let steps_a_second = fps * self.frames.usual_step();
        self.frames.about.fps = Some(steps_a_second);
        self.held.iter_mut().for_each(|first| first.frame.time = Some(first.frame.step as f64 / steps_a_second));
    }

    /// How many different animals have been seen so far. `None` in a file with no ids.
    pub fn animals(&self) -> Option<usize> {
        self.frames.has_ids.then_some(self.animals)
    }

    /// Whether velocities are in meters per second. Without times, they are in meters per frame.
    pub fn knows_speeds(&self) -> bool {
        self.frames.has_velocities() || self.frames.has_times() || self.frames.about.fps.is_some()
    }

    fn finds_velocities(&self) -> bool {
        self.frames.has_ids && !self.frames.has_velocities()
    }

    fn read(&mut self) -> Result<Option<TrackedFrame>> {
        let Some(mut frame) = self.frames.next_frame()? else { return Ok(None) };
        if !self.frames.has_times() {
            frame.time = self.frames.about.fps.map(|fps| frame.step as f64 / fps);
        }
        self.gaps.unplaced_rows += frame.rows_without_position;
        let moves = vec![(DVec3::ZERO, 0.0); if self.finds_velocities() { frame.samples.len() } else { 0 }];
        Ok(Some(TrackedFrame { frame, moves }))
    }

    /// If the file has no velocities, each is found from the animal's move from the frame before to the frame after.
    /// If the animal is in only one of those, the move is between that frame and this one.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        let Some(mut now) = self.held.take() else { return Ok(None) };
        if let Some(mut next) = self.read()? {
            self.gaps.skipped_frames += (next.frame.index - now.frame.index - 1) as u64;
            if self.frames.has_ids {
                self.join(&mut now, &mut next)?;
            }
            self.held = Some(next);
        } else {
            self.check_continuity()?;
        }
        for (sample, (displacement, time)) in now.frame.samples.iter_mut().zip(now.moves) {
            sample.velocity = (time > 0.0).then(|| (displacement / time).as_vec3());
            if sample.velocity.is_some_and(|velocity| velocity.abs().max_element() > MAX_VELOCITY) {
                let why = format!("at step {} an animal moves at over {MAX_VELOCITY} m/s", now.frame.step);
                return Err(self
                    .frames
                    .refuse(format!("{why}; give --scale, or the units in the header, such as `x (mm)`")));
            }
        }
        self.gaps.without_velocity +=
            now.frame.samples.iter().filter(|sample| sample.velocity.is_none()).count() as u64;
        Ok(Some(now.frame))
    }

    /// Refuses a file in which few animals can be followed from frame to frame, since its measures would mislead. Call
    /// this after the last frame.
    fn check_continuity(&self) -> Result<()> {
        let refuse = |why: &str| Err(self.frames.refuse(why.into()));
        let is_mostly_absent = self.gaps.absences > self.continuations;
        // Ids are followed only in rows with a position, so each row with none could be an id that comes again.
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

    /// The time from one frame to the next, if velocities are to be found between them.
    fn interval(&self, frames: [&Frame; 2]) -> Result<Option<f64>> {
        let [from, to] = frames.map(|frame| if self.knows_speeds() { frame.time } else { Some(frame.step as f64) });
        let are_adjacent = frames[1].index == frames[0].index + 1;
        match from.zip(to).filter(|_| are_adjacent && self.finds_velocities()) {
            Some((from, to)) if to <= from => Err(self.frames.refuse(format!(
                "`time` does not rise from frame {} to the next; write it with more digits, or remove it and use --fps",
                frames[0].step
            ))),
            times => Ok(times.map(|(from, to)| to - from)),
        }
    }

    /// Matches the animals of two frames by id, to count absences and to add up their moves.
    fn join(&mut self, now: &mut TrackedFrame, next: &mut TrackedFrame) -> Result<()> {
        let (interval, now_index) = (self.interval([&now.frame, &next.frame])?, now.frame.index);
        let continuations = self.continuations;
        let mut earlier = tracked(&now.frame).iter().enumerate().peekable();
        for (index, sample) in tracked(&next.frame).iter().enumerate() {
            while let Some((_, gone)) = earlier.next_if(|(_, other)| other.id < sample.id) {
                self.lost.insert(gone.id, now_index);
            }
            let before = earlier.next_if(|(_, other)| other.id == sample.id);
            let last_seen = before.map(|_| now_index).or_else(|| self.lost.remove(&sample.id));
            let away = last_seen.map_or(0, |last| next.frame.index - last - 1) as u64;
            self.animals += usize::from(last_seen.is_none());
            self.continuations += u64::from(before.is_some() && away == 0);
            self.gaps.absences += away.min(1);
            self.gaps.frames_away += away;
            if let Some(((own, before), time)) = before.zip(interval) {
                let displacement = sample.position - before.position;
                let displacement = if self.world.wraps() {
                    self.world.short_way(displacement.as_vec3()).as_dvec3()
                } else {
                    displacement
                };
                now.moves[own] = (now.moves[own].0 + displacement, now.moves[own].1 + time);
                next.moves[index] = (displacement, time);
            }
        }
        self.lost.extend(earlier.map(|(_, gone)| (gone.id, now_index)));
        if now.frame.is_close_to_next && self.continuations == continuations {
            return Err(self.frames.refuse(STAGGERED.into()));
        }
        Ok(())
    }
}
