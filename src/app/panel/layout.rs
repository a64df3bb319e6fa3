//! Where the panel, the timeline and the cards go in a window, which may be a phone's, and what they leave clear.

use egui::{Align2, Area, Context, Frame, Pos2, Rect, Ui, Vec2, pos2, vec2};

use super::theme;
use crate::render::Framing;

/// Of what is in the panel, in points.
pub(super) const WIDTH: f32 = 272.0;
pub(super) const MARGIN: f32 = 10.0;
/// From what is in a card to its outer edge.
pub(super) const PADDING: f32 = 11.0;
const PANEL_WIDTH: f32 = WIDTH + 2.0 * PADDING;

/// The timeline's card takes two rows where it is narrower than the first of these, and is never wider than the second.
const TIMELINE_WIDTHS: [f32; 2] = [630.0, 850.0];
const TIMELINE_HEIGHTS: [f32; 2] = [48.0, 80.0];
const LEGEND_WIDTH: f32 = 216.0;
const EDITOR_WIDTH: f32 = 560.0;
/// Where the editor would leave less than this clear, it lies over the flock.
const ROOM_BESIDE_EDITOR: f32 = 240.0;
/// Where less than this is clear beside the panel, the legend goes in the panel.
const ROOM_FOR_LEGEND: f32 = 640.0;
/// In a window that is smaller than this, everything is drawn smaller.
const ROOMY_WINDOW: Vec2 = vec2(740.0, 490.0);
/// Under this width, the panel starts folded, since it would hide most of the scene.
const NARROW_WINDOW: f32 = 500.0;

pub(super) struct Layout {
    pub window: Rect,
    pub is_narrow: bool,
    /// Whether the panel is at the bottom, under the thumb, rather than at the left.
    pub is_stacked: bool,
    /// The most that the panel may take.
    pub panel: Rect,
    pub timeline: Rect,
    /// The most that the legend may take, or `None` if it is in the panel.
    pub legend: Option<Rect>,
    /// The part of the picture that these leave clear, but for a short legend in its corner.
    pub clear: Rect,
}

/// Sizes everything to suit the window and the user's own `scale`, in percent. Returns whether the window is narrow.
fn set_zoom(context: &Context, scale: u32) -> bool {
    let window = (context.content_rect().size() * context.zoom_factor()).round();
    let (is_narrow, filling_the_width) = (window.x < NARROW_WINDOW, window.x / (PANEL_WIDTH + 2.0 * MARGIN));
    let fitting =
        if is_narrow && window.y > window.x { 1.3 } else { (window / ROOMY_WINDOW).min_elem().clamp(0.6, 1.0) };
    let zoom = (fitting.min(filling_the_width) * 0.01 * scale as f32).min(filling_the_width);
    // It goes in steps of 5%, because each zoom rounds the window's size afresh and would never settle otherwise.
    context.set_zoom_factor(((20.0 * zoom + 0.01).floor() / 20.0).max(0.4));
    is_narrow
}

impl Layout {
    /// `panel_height` is the panel's at the last frame. `is_folded` is `None` until the user has chosen.
    pub fn fit(
        context: &Context,
        scale: u32,
        is_folded: Option<bool>,
        panel_height: f32,
        has_tall_legend: bool,
    ) -> Self {
        let (is_narrow, window) = (set_zoom(context, scale), context.content_rect());
        let (inside, is_stacked) = (window.shrink(MARGIN), window.width() < 2.0 * PANEL_WIDTH + 3.0 * MARGIN);
        let mut clear = window;
        let panel = if is_stacked {
            clear.max.y = inside.bottom() - panel_height;
            Align2::CENTER_BOTTOM.align_size_within_rect(vec2(PANEL_WIDTH, 0.52 * inside.height()), inside)
        } else {
            clear.min.x = if is_folded.unwrap_or(is_narrow) { window.left() } else { inside.left() + PANEL_WIDTH };
            Rect::from_min_size(inside.min, vec2(PANEL_WIDTH, inside.height()))
        };
        let width = if is_stacked { PANEL_WIDTH } else { (clear.width() - 2.0 * MARGIN).min(TIMELINE_WIDTHS[1]) };
        let size = vec2(width, TIMELINE_HEIGHTS[usize::from(width < TIMELINE_WIDTHS[0])]);
        let timeline = Align2::CENTER_BOTTOM.anchor_size(pos2(clear.center().x, clear.bottom() - MARGIN), size);
        clear.max.y = timeline.top().max(clear.top());
        let column = clear.shrink(MARGIN).with_min_x(inside.right() - LEGEND_WIDTH);
        let legend = (clear.width() >= ROOM_FOR_LEGEND).then_some(column);
        if legend.is_some() && has_tall_legend {
            clear.max.x = column.left();
        }
        Self { window, is_narrow, is_stacked, panel, timeline, legend, clear }
    }

    /// Returns the most that a rule's editor may take. It has the legend's corner, so the legend goes in the panel.
    pub fn make_room_for_editor(&mut self) -> Rect {
        let inside = self.clear.shrink(MARGIN);
        let column = inside.with_min_x(inside.left().max(inside.right() - EDITOR_WIDTH));
        if column.left() - self.clear.left() >= ROOM_BESIDE_EDITOR {
            self.clear.max.x = column.left();
        }
        self.legend = None;
        column
    }

    pub fn has_two_timeline_rows(&self) -> bool {
        self.timeline.width() < TIMELINE_WIDTHS[0]
    }

    /// Puts the flock in the clear part of the picture.
    pub fn framing(&self) -> Framing {
        Framing::within(self.window.aspect_ratio(), self.place_of(self.clear.min), self.place_of(self.clear.max))
    }

    /// In picture heights from the picture's middle.
    pub fn place_of(&self, point: Pos2) -> glam::Vec2 {
        <[f32; 2]>::from((point - self.window.center()) / self.window.height()).into()
    }

    pub fn point_at(&self, place: glam::Vec2) -> Pos2 {
        self.window.center() + self.window.height() * vec2(place.x, place.y)
    }
}

/// Shows a card with one of its corners at that corner of `within`. Returns the area that it takes.
pub(super) fn card(ui: &Ui, name: &str, corner: Align2, within: Rect, contents: impl FnOnce(&mut Ui)) -> Rect {
    let area = Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&within)).fade_in(false);
    let frame = Frame::window(ui.style()).fill(theme::CARD).inner_margin(PADDING - 1.0);
    let shown = area.accessible_name(name).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_max_size((within.size() - Vec2::splat(2.0 * PADDING)).max(Vec2::ZERO));
            contents(ui);
        })
    });
    shown.inner.response.rect
}
