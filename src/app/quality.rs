//! Chooses the quality, when that is left on Auto, by how long frames take.

use crate::scene::Quality;

const LEVELS: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];
/// Frames of up to this many seconds count as smooth. The limit allows for a display of 50 Hz.
const SMOOTH: f32 = 1.0 / 45.0;
/// A lower quality is used only if it makes frames this many times as quick. Otherwise the time is going to the
/// steps, or the display is slow.
const WORTHWHILE: f32 = 1.15;
/// A level's frame time is a median over at least this many frames and seconds, so that a pause to compile a shader
/// does not count.
const MEDIAN_FRAMES: usize = 7;
const MEDIAN_SECONDS: f32 = 1.5;
/// When frames become this many times as long or as short, the view or the flock has changed, so all levels are timed
/// again.
const CHANGED: f32 = 1.6;

pub(super) struct AutoQuality {
    /// An index into `LEVELS`.
    level: usize,
    /// The seconds that a frame takes at each level that has been tried.
    frame_times: [Option<f32>; 3],
    /// The seconds of each frame since the last median was taken.
    frames: Vec<f32>,
}

impl AutoQuality {
    pub fn new(first: Quality) -> Self {
        let level = LEVELS.iter().position(|level| *level == first).unwrap_or_default();
        Self { level, frame_times: [None; 3], frames: Vec::new() }
    }

    pub fn quality(&self) -> Quality {
        LEVELS[self.level]
    }

    /// Starts timing afresh from the present level. Call it when the cost of a frame may have changed.
    pub fn forget_frame_times(&mut self) {
        *self = Self::new(self.quality());
    }

    pub fn record_frame(&mut self, seconds: f32) {
        self.frames.push(seconds);
        if self.frames.len() < MEDIAN_FRAMES || self.frames.iter().sum::<f32>() < MEDIAN_SECONDS {
            return;
        }
        let mut frames = std::mem::take(&mut self.frames);
        frames.sort_by(f32::total_cmp);
        let median = frames[frames.len() / 2];
        if self.frame_times[self.level].is_some_and(|before| before.max(median) > CHANGED * before.min(median)) {
            self.forget_frame_times();
        }
        // A level keeps its first frame time, so that levels are compared on much the same view and the quality does
        // not swing back and forth. The exception is a level that was smooth and clearly no longer is.
        let frame_time = *self.frame_times[self.level].get_or_insert(median);
        if frame_time <= SMOOTH && median > WORTHWHILE * SMOOTH {
            self.frame_times[self.level] = Some(median);
        }
        self.level = self.next_level();
    }

    /// The best level of those timed so far, unless a level next to it is still worth trying.
    fn next_level(&self) -> usize {
        let quickest = self.frame_times.into_iter().flatten().fold(f32::INFINITY, f32::min);
        let is_good =
            |frame_time: &Option<f32>| frame_time.is_some_and(|seconds| seconds <= SMOOTH.max(WORTHWHILE * quickest));
        let best = self.frame_times.iter().rposition(is_good).unwrap_or(self.level);
        let is_smooth = self.frame_times[best].is_some_and(|seconds| seconds <= SMOOTH);
        let other = if is_smooth { (best + 1).min(LEVELS.len() - 1) } else { best.saturating_sub(1) };
        if self.frame_times[other].is_none() { other } else { best }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Quality::{High, Low, Medium};

    /// The qualities that `auto` goes through, if a frame takes the given milliseconds at each level.
    fn qualities_tried(auto: &mut AutoQuality, milliseconds: [f32; 3]) -> Vec<Quality> {
        let mut qualities = vec![auto.quality()];
        for frame in 0..5000 {
            let compiling = if frame % 400 == 0 { 3.0 } else { 0.0 };
            auto.record_frame(milliseconds[auto.level] / 1000.0 + compiling);
            qualities.push(auto.quality());
        }
        qualities.dedup();
        qualities
    }

    #[test]
    fn it_settles_on_the_highest_quality_that_is_smooth() {
        assert_eq!(qualities_tried(&mut AutoQuality::new(High), [16.7; 3]), [High]);
        assert_eq!(qualities_tried(&mut AutoQuality::new(High), [16.7, 16.7, 40.0]), [High, Medium]);
        assert_eq!(qualities_tried(&mut AutoQuality::new(High), [100.0, 300.0, 900.0]), [High, Medium, Low]);
        assert_eq!(qualities_tried(&mut AutoQuality::new(Low), [16.7; 3]), [Low, Medium, High]);
        assert_eq!(qualities_tried(&mut AutoQuality::new(Low), [16.7, 50.0, 99.0]), [Low, Medium, Low]);
        assert_eq!(qualities_tried(&mut AutoQuality::new(Low), [100.0, 300.0, 900.0]), [Low]);
    }

    #[test]
    fn it_keeps_a_high_quality_when_a_lower_one_is_no_quicker() {
        assert_eq!(qualities_tried(&mut AutoQuality::new(High), [33.3; 3]), [High, Medium, High]);
    }

    #[test]
    fn it_follows_a_view_that_becomes_costlier_or_cheaper() {
        let mut auto = AutoQuality::new(High);
        qualities_tried(&mut auto, [16.7; 3]);
        assert_eq!(qualities_tried(&mut auto, [20.0, 50.0, 90.0]), [High, Medium, Low]);
        assert_eq!(qualities_tried(&mut auto, [8.0; 3]), [Low, Medium, High]);
    }
}
