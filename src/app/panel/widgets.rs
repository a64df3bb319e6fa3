//! Rows of the panel, made from the settings' own declarations: a label, a control, and a way back to the default.

use egui::{Align, CollapsingHeader, ComboBox, DragValue, Label, Layout, Response, RichText, Sense, Slider};
use egui::{SliderClamping, TextEdit, Ui, Vec2, WidgetInfo, vec2};
use toml::Value;

use crate::scene::setting::{Kind, number_in};
use crate::scene::{Color, Section, Setting};

/// The panel's width, including its scroll bar.
pub(super) const WIDTH: f32 = LABEL + CONTROL + RESET + 4.0 * GAP;
const LABEL: f32 = 100.0;
const CONTROL: f32 = 164.0;
const NUMBER: f32 = 72.0;
const RESET: f32 = 14.0;
const GAP: f32 = 5.0;
const HEIGHT: f32 = 20.0;
/// A slider reaches this many times the default. Larger values can be typed.
const REACH: f64 = 4.0;

/// Edits one or more sections at once. It shows the values of the first, and a change sets them all.
pub(super) struct Form<'a, S> {
    /// Each section, with the section that holds its defaults.
    pub sections: Vec<(&'a mut S, &'a S)>,
}

impl<'a, S: Section> Form<'a, S> {
    pub fn one(section: &'a mut S, defaults: &'a S) -> Self {
        Self { sections: vec![(section, defaults)] }
    }

    pub fn rows(&mut self, ui: &mut Ui, keys: &[&str]) {
        keys.iter().for_each(|key| self.row(ui, key));
    }

    pub fn rows_but(&mut self, ui: &mut Ui, shown: &[&str]) {
        for setting in S::SETTINGS.iter().filter(|setting| !shown.contains(&setting.key)) {
            self.row(ui, setting.key);
        }
    }

    pub fn row(&mut self, ui: &mut Ui, key: &str) {
        let setting = S::setting(key).expect("the panel names real keys");
        let (value, default) = ((setting.get)(self.sections[0].0), (setting.get)(self.sections[0].1));
        let is_changed = self.sections.iter().any(|(now, default)| (setting.get)(now) != (setting.get)(default));
        let is_optional = (setting.get)(&S::default()).is_none();
        let mut edited = value.clone();
        let is_reset = row(ui, &label(key), setting.help, is_changed, |ui, row_label| {
            let mut is_given = edited.is_some();
            if is_optional && labeled(ui.checkbox(&mut is_given, ""), row_label).changed() {
                edited = is_given.then(|| default.clone().unwrap_or(Value::Float(10.0)));
            }
            if let Some(value) = &mut edited {
                control(ui, row_label, setting, value, default.as_ref());
            }
        });
        for (section, defaults) in &mut self.sections {
            match &edited {
                _ if is_reset => (setting.copy)(section, defaults),
                _ if edited == value => {}
                // A typed value that is not allowed leaves the setting as it was.
                Some(value) => _ = (setting.put)(section, value, &setting.range),
                None => (setting.copy)(section, &S::default()),
            }
        }
    }
}

pub(super) fn label(key: &str) -> String {
    let words = match key {
        "neighbors" => "chosen by",
        "nearest" => "how many",
        "fov" => "field of view",
        "size" => "world size",
        key => key,
    };
    capitalized(words)
}

/// The label and the help of a row, which each control in the row shares.
pub(super) struct RowLabel<'a> {
    id: egui::Id,
    help: &'a str,
}

fn labeled(response: Response, row_label: &RowLabel<'_>) -> Response {
    response.labelled_by(row_label.id).on_hover_text(row_label.help)
}

fn cell<T>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let cell = ui.allocate_ui_with_layout(vec2(width, HEIGHT), Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(width);
        contents(ui)
    });
    cell.inner
}

/// Returns whether the user asked for the default.
fn row(ui: &mut Ui, label: &str, help: &str, is_changed: bool, control: impl FnOnce(&mut Ui, &RowLabel<'_>)) -> bool {
    let row = ui.push_id(label, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let id = cell(ui, LABEL, |ui| ui.add(Label::new(label).truncate()).on_hover_text(help).id);
            cell(ui, CONTROL, |ui| control(ui, &RowLabel { id, help }));
            is_changed && reset_button(ui, label)
        })
    });
    row.inner.inner
}

/// Draws a counterclockwise arrow by hand, because the panel's font has none.
fn reset_button(ui: &mut Ui, label: &str) -> bool {
    let (response, painter) = ui.allocate_painter(Vec2::splat(RESET), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Reset {label}")));
    let (center, stroke) = (response.rect.center(), (1.4, ui.style().interact(&response).text_color()));
    let arc: Vec<egui::Pos2> =
        (0..=16_u8).map(|part| center + 4.8 * Vec2::angled(-2.6 + 0.32 * f32::from(part))).collect();
    painter.line(vec![arc[0] + vec2(-0.4, -3.6), arc[0], arc[0] + vec2(3.6, 0.4)], stroke);
    painter.line(arc, stroke);
    response.on_hover_text("Back to the scene's own value.").clicked()
}

fn control<S>(ui: &mut Ui, row_label: &RowLabel<'_>, setting: &Setting<S>, value: &mut Value, default: Option<&Value>) {
    match value {
        Value::Boolean(is_on) => {
            labeled(ui.checkbox(is_on, ""), row_label);
        }
        Value::String(word) if !setting.words.is_empty() => {
            let choices = ComboBox::from_id_salt("choices").width(CONTROL).truncate().selected_text(capitalized(word));
            let shown = choices.show_ui(ui, |ui| {
                for &choice in setting.words {
                    ui.selectable_value(word, choice.into(), capitalized(choice));
                }
            });
            labeled(shown.response, row_label);
        }
        Value::String(_) if setting.key == "color" => color(ui, row_label, value),
        Value::String(text) => {
            // The text being typed is kept apart from the setting, since it may not be a valid value yet.
            let id = ui.scope_id().with("typed");
            let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.clone());
            let field = labeled(ui.add_sized([CONTROL, HEIGHT], TextEdit::singleline(&mut typed)), row_label);
            if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, typed));
            } else {
                *text = typed;
            }
        }
        Value::Array(points) if points[0].is_array() => {
            ui.vertical(|ui| {
                for point in points {
                    ui.horizontal(|ui| control(ui, row_label, setting, point, None));
                }
            });
        }
        Value::Array(parts) => {
            ui.spacing_mut().button_padding.x = 2.0;
            for part in parts {
                let mut number = number_in(part).unwrap_or_default();
                let field = field(setting, &mut number, 10.0).max_decimals(1);
                if labeled(ui.add_sized([(CONTROL - 2.0 * GAP) / 3.0, HEIGHT], field), row_label).changed() {
                    *part = number.into();
                }
            }
        }
        _ => number(ui, row_label, setting, value, default.and_then(number_in)),
    }
}

fn field<'a, S>(setting: &Setting<S>, number: &'a mut f64, usual: f64) -> DragValue<'a> {
    let unit = match setting.unit {
        "" => String::new(),
        unit => format!(" {unit}").replace(" degrees", "°").replace(" 1/", "/").replace("^2", "²").replace("^3", "³"),
    };
    let field = DragValue::new(number).range(setting.range.clone()).clamp_existing_to_range(false);
    field.speed(0.01 * usual).suffix(unit).update_while_editing(false)
}

fn number<S>(ui: &mut Ui, row_label: &RowLabel<'_>, setting: &Setting<S>, value: &mut Value, default: Option<f64>) {
    let (mut number, is_whole) = (number_in(value).unwrap_or_default(), value.is_integer());
    let (least, most) = (*setting.range.start(), *setting.range.end());
    let usual =
        default.map(f64::abs).filter(|usual| *usual > 0.0).unwrap_or(if setting.unit == "s" { 2.5 } else { 1.0 });
    let ends = match setting.unit {
        "degrees/s" => -30.0..=30.0,
        "" | "m/s" if least == -most && !is_whole => -REACH * usual..=REACH * usual,
        _ if setting.key == "group_limit" => 0.0..=REACH * usual.max(100.0),
        "degrees" | "%" => least..=most,
        _ if most <= 32.0 => least..=most,
        _ => least.max(0.0)..=most.min(REACH * usual.max(if is_whole { 5.0 } else { 0.0 })),
    };
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER - GAP;
    ui.spacing_mut().button_padding.x = 2.0;
    let slider = Slider::new(&mut number, ends).clamping(SliderClamping::Never).show_value(false);
    let slid =
        labeled(ui.add(if is_whole { slider.step_by(1.0) } else { slider.max_decimals(4) }), row_label).changed();
    let field = field(setting, &mut number, usual);
    let field = if is_whole { field.max_decimals(0).speed(0.2) } else { field };
    if labeled(ui.add_sized([NUMBER, HEIGHT], field), row_label).changed() || slid {
        *value = if is_whole { (number.round() as i64).into() } else { number.clamp(least, most).into() };
    }
}

fn color(ui: &mut Ui, row_label: &RowLabel<'_>, value: &mut Value) {
    let Some(Color(mut color)) = Color::from_toml(value, &(0.0..=0.0)) else { return };
    let mut is_natural = color.is_none();
    if ui.checkbox(&mut is_natural, "Natural").on_hover_text(row_label.help).changed() {
        color = (!is_natural).then_some([230, 159, 0]);
    }
    if let Some(rgb) = &mut color {
        labeled(ui.color_edit_button_srgb(rgb), row_label);
    }
    if let Some(new) = Color(color).to_toml() {
        *value = new;
    }
}

/// The logarithmic slider for a count.
pub(super) struct CountSlider {
    pub most: u32,
    /// A count above this is applied only when the slider is let go, since each change would stall the viewer.
    pub most_live: u32,
}

impl CountSlider {
    const FEWEST: u32 = 10;

    /// Returns the new count, if the user has changed it.
    pub fn row(&self, ui: &mut Ui, label: &str, now: u32, default: u32) -> Option<u32> {
        let mut chosen = None;
        let help =
            "How many there are. Boids are added and removed with no reset, and a large count gets a larger world.";
        let is_reset = row(ui, label, help, now != default, |ui, row_label| {
            let id = ui.scope_id().with("held");
            let mut count = ui.data_mut(|data| data.remove_temp::<u32>(id)).unwrap_or(now);
            ui.spacing_mut().slider_width = CONTROL - NUMBER - GAP;
            let slider = Slider::new(&mut count, Self::FEWEST..=self.most).logarithmic(true).show_value(false);
            let slider = labeled(ui.add(slider.clamping(SliderClamping::Never)), row_label);
            let speed = 0.01 * f64::from(now.max(20));
            let field = DragValue::new(&mut count).range(0..=self.most).clamp_existing_to_range(false).speed(speed);
            let field = labeled(ui.add_sized([NUMBER, HEIGHT], field.update_while_editing(false)), row_label);
            if (slider.dragged() || field.dragged()) && count.max(now) > self.most_live {
                ui.data_mut(|data| data.insert_temp(id, count));
            } else if count != now {
                chosen = Some(count);
            }
        });
        if is_reset { Some(default) } else { chosen }
    }
}

pub(super) fn group(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(starts_open);
    ui.push_id(title, |ui| header.show_unindented(ui, contents));
}

/// A key or a word of a scene, as the panel writes it.
pub(super) fn capitalized(word: &str) -> String {
    let mut letters = word.chars().map(|letter| if "_-".contains(letter) { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
