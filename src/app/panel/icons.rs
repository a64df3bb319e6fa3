//! Buttons that show a symbol. The symbols are drawn by hand, because the panel's font has none.

use egui::{Color32, Painter, Pos2, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

pub(super) const SIZE: f32 = 26.0;

#[derive(Clone, Copy)]
pub(super) enum Icon {
    Play,
    Pause,
    Step,
    ToStart,
    Key,
    Reset,
    Undo,
    Redo,
    Up,
    Down,
}

/// `label` is its name for a screen reader, and its tooltip together with `key`.
pub(super) fn button(ui: &mut Ui, icon: Icon, label: &str, key: &str) -> Response {
    sized_button(ui, SIZE, icon, label).on_hover_text(format!("{label} ({key})"))
}

pub(super) fn sized_button(ui: &mut Ui, size: f32, icon: Icon, label: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label));
    let look = ui.style().interact(&response);
    if response.hovered() || response.has_focus() {
        ui.painter().rect(rect, look.corner_radius, look.weak_bg_fill, look.bg_stroke, StrokeKind::Inside);
    }
    paint(ui.painter(), icon, rect.center(), look.text_color());
    response
}

fn paint(painter: &Painter, icon: Icon, center: Pos2, color: Color32) {
    let points = |offsets: &[(f32, f32)]| offsets.iter().map(|&(x, y)| center + vec2(x, y)).collect::<Vec<Pos2>>();
    let line = |offsets: &[(f32, f32)], width: f32| _ = painter.line(points(offsets), Stroke::new(width, color));
    let filled = |offsets: &[(f32, f32)]| _ = painter.add(Shape::convex_polygon(points(offsets), color, Stroke::NONE));
    let arc = |middle: Vec2, radius: f32, from: f32, to: f32| -> Vec<(f32, f32)> {
        (0..=16_u8)
            .map(|part| (middle + radius * Vec2::angled(from + (to - from) * f32::from(part) / 16.0)).into())
            .collect()
    };
    match icon {
        Icon::Play => filled(&[(-4.5, -6.5), (6.5, 0.0), (-4.5, 6.5)]),
        Icon::Pause => [-3.5, 3.5].into_iter().for_each(|x| line(&[(x, -6.0), (x, 6.0)], 3.0)),
        Icon::Step => {
            filled(&[(-5.0, -5.0), (3.0, 0.0), (-5.0, 5.0)]);
            line(&[(4.5, -5.0), (4.5, 5.0)], 2.0);
        }
        Icon::ToStart => {
            line(&[(-6.5, -5.0), (-6.5, 5.0)], 2.0);
            [1.0, 7.0].into_iter().for_each(|x| filled(&[(x, -5.0), (x, 5.0), (x - 6.5, 0.0)]));
        }
        Icon::Key => filled(&[(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)]),
        Icon::Reset => {
            line(&arc(Vec2::ZERO, 5.0, -2.6, 2.5), 1.4);
            line(&[(-4.7, -6.3), (-4.3, -2.6), (-0.6, -2.2)], 1.4);
        }
        Icon::Undo | Icon::Redo => {
            let side = if matches!(icon, Icon::Undo) { 1.0 } else { -1.0 };
            let mirrored =
                |offsets: Vec<(f32, f32)>| offsets.into_iter().map(|(x, y)| (side * x, y)).collect::<Vec<_>>();
            line(
                &mirrored([vec![(-6.0, -2.5)], arc(vec2(2.0, 1.5), 4.0, -1.57, 1.57), vec![(-2.0, 5.5)]].concat()),
                1.4,
            );
            line(&mirrored(vec![(-2.5, -6.0), (-6.0, -2.5), (-2.5, 1.0)]), 1.4);
        }
        Icon::Up => line(&[(-5.0, 2.5), (0.0, -2.5), (5.0, 2.5)], 1.5),
        Icon::Down => line(&[(-5.0, -2.5), (0.0, 2.5), (5.0, -2.5)], 1.5),
    }
}
