//! A ring over the scene that can be dragged.

use egui::{Area, Color32, Pos2, Rect, Sense, Ui, WidgetInfo};

use super::theme::OUTLINE;

const SIZE: f32 = 20.0;

pub(super) struct Handled {
    /// Where the pointer has dragged it to, in this frame.
    pub dragged_to: Option<Pos2>,
    pub is_clicked: bool,
}

pub(super) fn handle(ui: &Ui, label: &str, center: Pos2, radius: f32) -> Handled {
    let corner = Rect::from_center_size(center, egui::Vec2::splat(SIZE)).min;
    let area = Area::new(egui::Id::unique(label)).fixed_pos(corner).constrain(false).fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        let (response, painter) = ui.allocate_painter(egui::Vec2::splat(SIZE), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, label));
        painter.circle(center, radius, OUTLINE, (if response.hovered() { 2.5 } else { 1.5 }, Color32::WHITE));
        let has_moved = response.drag_started() || response.drag_delta() != egui::Vec2::ZERO;
        let dragged_to = response.interact_pointer_pos().filter(|_| has_moved);
        Handled { dragged_to, is_clicked: response.clicked() }
    });
    shown.inner
}
