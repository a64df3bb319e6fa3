//! Where the panel and the cards go in a window, which may be a phone's.

use egui::{Align2, Area, Color32, Context, Frame, Ui, Vec2, vec2};

use super::widgets::WIDTH;

const MARGIN: f32 = 10.0;
const CARD_FILL: Color32 = Color32::from_rgba_premultiplied(11, 16, 24, 235);
const CARD_WIDTH: f32 = 440.0;
/// In a window that is smaller than this on either side, in points, the whole panel would hide the scene.
const SMALL_WINDOW: Vec2 = vec2(500.0, 400.0);

pub(super) struct Layout {
    pub is_small: bool,
    pub panel_corner: Align2,
    pub panel_height: f32,
    pub message_corner: Align2,
    /// The largest size of any card other than the panel.
    pub card: Vec2,
}

impl Layout {
    /// On an upright phone, this zooms the panel to the width of the screen and puts it under the thumb.
    pub fn fit(context: &Context) -> Self {
        let window = context.content_rect().size() * context.zoom_factor();
        let is_upright = window.x < SMALL_WINDOW.x && window.y > window.x;
        // The zoom goes in steps of 5%, because each zoom rounds the window's size afresh and would never settle
        // otherwise.
        let zoom = (20.0 * window.x.round() / (WIDTH + 4.0 * MARGIN)).floor() / 20.0;
        context.set_zoom_factor(if is_upright { zoom.clamp(0.4, 1.3) } else { 1.0 });

        let height = |share: f32| (share * context.content_rect().height() - 4.0 * MARGIN).max(0.0);
        let card_width = (context.content_rect().width() - 4.0 * MARGIN).clamp(0.0, CARD_WIDTH);
        Self {
            is_small: window.x < SMALL_WINDOW.x || window.y < SMALL_WINDOW.y,
            panel_corner: if is_upright { Align2::CENTER_BOTTOM } else { Align2::LEFT_TOP },
            panel_height: height(if is_upright { 0.65 } else { 1.0 }),
            message_corner: if is_upright { Align2::CENTER_TOP } else { Align2::RIGHT_BOTTOM },
            card: vec2(card_width, height(if is_upright { 0.65 } else { 1.0 })),
        }
    }
}

pub(super) fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let inset = -MARGIN * vec2(corner.x().to_sign(), corner.y().to_sign());
    let area = Area::new(egui::Id::unique(name)).anchor(corner, inset).fade_in(false);
    area.show(ui.ctx(), |ui| Frame::window(ui.style()).fill(CARD_FILL).inner_margin(MARGIN).show(ui, contents));
}
