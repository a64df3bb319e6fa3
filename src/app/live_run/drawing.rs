//! The viewer's renderer, and the quality that it draws at.

use crate::app::quality::AutoQuality;
use crate::flock::Flock;
use crate::render::{Meshes, Renderer, Style};
use crate::scene::Quality;
use crate::sim::Change;

pub(super) struct Drawing {
    pub renderer: Renderer,
    pub auto_quality: AutoQuality,
}

impl Drawing {
    /// `first_quality` is the quality that Auto tries first.
    pub fn new(flock: &Flock, meshes: Meshes, first_quality: Quality) -> Self {
        let style = Style::live(&flock.scene.look, &flock.gpu, first_quality);
        Self { renderer: Renderer::new(flock, meshes, style), auto_quality: AutoQuality::new(first_quality) }
    }

    /// Adapts to an edit that has been made to the flock.
    pub fn apply(&mut self, flock: &Flock, change: Change, meshes: Meshes) {
        if change.renderer {
            self.renderer = Renderer::new(flock, meshes, self.style(flock));
        }
        if change.frame_time {
            self.auto_quality.forget_frame_times();
            self.update_style(flock);
        }
    }

    /// Records how long a frame took, and changes an automatic quality to suit. Returns whether the renderer is new.
    pub fn adapt_quality(&mut self, flock: &Flock, wall_seconds: f32) -> bool {
        if flock.scene.look.quality != Quality::Auto {
            return false;
        }
        self.auto_quality.record_frame(wall_seconds);
        self.update_style(flock)
    }

    fn style(&self, flock: &Flock) -> Style {
        Style::live(&flock.scene.look, &flock.gpu, self.auto_quality.quality())
    }

    /// A renderer is made for one style, so another style needs a new renderer. Returns whether it made one.
    fn update_style(&mut self, flock: &Flock) -> bool {
        let style = self.style(flock);
        let has_changed = style != self.renderer.style;
        if has_changed {
            self.renderer = Renderer::new(flock, self.renderer.meshes.clone(), style);
        }
        has_changed
    }
}
