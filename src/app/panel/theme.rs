//! The panel's look: dark, rounded and low in contrast, so that the picture beside it comes first.

use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, CornerRadius, FontId, Shadow, Stroke, SurrenderFocusOn, TextStyle, vec2};

pub(super) const CARD: Color32 = Color32::from_rgba_premultiplied(13, 18, 26, 236);
pub(super) const TEXT: Color32 = Color32::from_rgb(222, 228, 234);
pub(super) const WEAK_TEXT: Color32 = Color32::from_rgb(152, 164, 178);
pub(super) const ACCENT: Color32 = Color32::from_rgb(132, 208, 216);
pub(super) const WARNING: Color32 = Color32::from_rgb(255, 205, 120);
const CHOSEN: Color32 = Color32::from_rgb(40, 96, 110);
const CONTROL: Color32 = Color32::from_rgb(37, 46, 59);
const HOVERED: Color32 = Color32::from_rgb(56, 69, 86);
/// A wider dark line is drawn under each light one that lies over the picture, so that it shows on any backdrop.
pub(super) const OUTLINE: Color32 = Color32::from_black_alpha(120);

pub(super) fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    // The viewer has its own keys for this, and remembers the size.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    // Otherwise a text field keeps the keys while a slider is dragged, and Ctrl+Z undoes the typing and not the drag.
    context.options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Presses);
    context.global_style_mut(|style| {
        let sizes =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 12.0), (TextStyle::Heading, 16.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.5;
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.icon_width = 16.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.tooltip_width = 300.0;
        // It has a column of its own, since a floating one would cover the ends of lines.
        style.spacing.scroll = ScrollStyle { bar_width: 4.0, foreground_color: false, ..ScrollStyle::solid() };

        let visuals = &mut style.visuals;
        visuals.window_fill = Color32::from_rgb(22, 29, 40);
        visuals.window_corner_radius = CornerRadius::same(10);
        (visuals.window_shadow, visuals.window_stroke) =
            (Shadow::NONE, Stroke::new(1.0, Color32::from_white_alpha(14)));
        visuals.extreme_bg_color = Color32::from_rgb(7, 10, 15);
        (visuals.weak_text_color, visuals.hyperlink_color) = (Some(WEAK_TEXT), ACCENT);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (CHOSEN, Stroke::new(1.0, Color32::WHITE));
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Circle);
        visuals.text_cursor.blink = false;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, Color32::from_white_alpha(14));
        let look = |fill: Color32, text: Color32, rim: Color32| WidgetVisuals {
            bg_fill: HOVERED,
            weak_bg_fill: fill,
            bg_stroke: Stroke::new(1.0, rim),
            corner_radius: CornerRadius::same(5),
            fg_stroke: Stroke::new(1.5, text),
            expansion: 0.0,
        };
        widgets.inactive = look(CONTROL, TEXT, Color32::TRANSPARENT);
        widgets.hovered = look(HOVERED, Color32::WHITE, Color32::TRANSPARENT);
        widgets.open = widgets.hovered;
        // This is also the look of the widget that has the keyboard's focus.
        widgets.active = WidgetVisuals { bg_fill: CHOSEN, ..look(HOVERED, Color32::WHITE, ACCENT) };
    });
}
