//! Rows of the panel, made from the settings' own declarations: a label, a control, and a way back to the default.

use egui::{Align, Button, CollapsingHeader, ComboBox, DragValue, Label, Layout, Response, RichText, Slider};
use egui::{SliderClamping, TextEdit, Ui, Vec2, vec2};
use toml::Value;

use super::icons::{self, Icon};
use crate::scene::setting::{Kind, number_in};
use crate::scene::{Color, SETTING_RANGE, Section, Setting};

const HEIGHT: f32 = 20.0;
const RESET: f32 = 18.0;
const CHOICE_WIDTH: f32 = 96.0;
/// A slider reaches this many times the default. Larger values can be typed.
const REACH: f64 = 4.0;
/// A weight's slider ends at the first of these that leaves some room above its default, so that equal weights mostly
/// look equal, in any scene.
const WEIGHT_ENDS: [f64; 5] = [4.0, 10.0, 40.0, 100.0, 400.0];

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
        let is_reset = Row::show(ui, &label(setting), setting.help, is_changed, |ui, row| {
            if let Some(value) = &mut edited {
                control(ui, row, setting, value, default.as_ref());
            }
            let mut is_given = edited.is_some();
            if is_optional && row.part == Part::Beside && row.labeled(ui.checkbox(&mut is_given, "")).changed() {
                let suits = |first: &Value| (setting.put)(&mut S::default(), first, &setting.range).is_some();
                let first = [Value::Float(10.0), vec![0.0; 3].into()].into_iter().find(suits);
                edited = default.clone().or(first).filter(|_| is_given);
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

pub(super) fn label<S>(setting: &Setting<S>) -> String {
    setting.label.map_or_else(|| capitalized(setting.key), str::to_owned)
}

/// A row has two lines: its label with a small control beside it, and a wide control below.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Beside,
    Below,
}

/// One part of a row, while its controls are added.
struct Row<'a> {
    part: Part,
    /// The same in both parts.
    id: egui::Id,
    label: &'a str,
    help: &'a str,
}

impl Row<'_> {
    /// Calls `controls` for each part. Returns whether the user asked for the default.
    fn show(
        ui: &mut Ui,
        label: &str,
        help: &str,
        is_changed: bool,
        mut controls: impl FnMut(&mut Ui, &Row<'_>),
    ) -> bool {
        let shown = ui.push_id(label, |ui| {
            let row = Row { part: Part::Beside, id: ui.scope_id(), label, help };
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().button_padding = vec2(5.0, 1.0);
            let first_line = vec2(ui.available_width(), HEIGHT);
            let is_reset = ui.allocate_ui_with_layout(first_line, Layout::right_to_left(Align::Center), |ui| {
                ui.scope(|ui| controls(ui, &row));
                let is_reset = reset_button(ui, label, is_changed);
                let text = Label::new(label).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(text).on_hover_text(help));
                is_reset
            });
            controls(ui, &Row { part: Part::Below, ..row });
            is_reset.inner
        });
        shown.inner
    }

    /// Gives a control the row's label, for a screen reader, and its help.
    fn labeled(&self, response: Response) -> Response {
        response.ctx.accesskit_node_builder(response.id, |node| node.set_label(self.label));
        response.on_hover_text(self.help)
    }
}

/// It takes its room even while it is hidden, so that no widget moves or changes its id in the middle of a drag.
fn reset_button(ui: &mut Ui, label: &str, is_shown: bool) -> bool {
    if !is_shown {
        ui.allocate_space(Vec2::splat(RESET));
        return false;
    }
    let button = icons::sized_button(ui, RESET, Icon::Reset, &format!("Reset {label}"));
    button.on_hover_text("Back to the scene's own value").clicked()
}

fn control<S>(ui: &mut Ui, row: &Row<'_>, setting: &Setting<S>, value: &mut Value, default: Option<&Value>) {
    match (&mut *value, row.part) {
        (Value::Boolean(is_on), Part::Beside) => _ = row.labeled(ui.checkbox(is_on, "")),
        (Value::String(word), Part::Beside) if !setting.words.is_empty() => {
            let choices = ComboBox::from_id_salt("choices").width(CHOICE_WIDTH).selected_text(capitalized(word));
            let shown = choices.show_ui(ui, |ui| {
                for &choice in setting.words {
                    ui.selectable_value(word, choice.into(), capitalized(choice));
                }
            });
            row.labeled(shown.response);
        }
        (Value::String(_), Part::Beside) if setting.key == "color" => color(ui, row, value),
        (Value::String(text), Part::Below) if setting.words.is_empty() && setting.key != "color" => {
            typed(ui, row, text)
        }
        (Value::Array(points), Part::Below) if points[0].is_array() => {
            ui.spacing_mut().item_spacing.y = 2.0;
            points.iter_mut().for_each(|point| control(ui, row, setting, point, None));
        }
        (Value::Array(parts), Part::Below) => {
            let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
            ui.horizontal(|ui| {
                for part in parts {
                    let mut number = number_in(part).unwrap_or_default();
                    let field = field(setting, &mut number, 10.0).max_decimals(1);
                    if row.labeled(ui.add_sized([width.floor(), HEIGHT], field)).changed() {
                        *part = number.into();
                    }
                }
            });
        }
        (Value::Integer(_) | Value::Float(_), _) => number(ui, row, setting, value, default.and_then(number_in)),
        _ => {}
    }
}

/// The text being typed is kept apart from the setting, since it may not be a valid value yet.
fn typed(ui: &mut Ui, row: &Row<'_>, text: &mut String) {
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(row.id)).unwrap_or_else(|| text.clone());
    if row.labeled(ui.add(TextEdit::singleline(&mut typed).desired_width(f32::INFINITY))).has_focus() {
        ui.data_mut(|data| data.insert_temp(row.id, typed));
    } else {
        *text = typed;
    }
}

/// Adds a slider that fills the row.
fn wide_slider(ui: &mut Ui, row: &Row<'_>, slider: Slider<'_>) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 14.0;
    row.labeled(ui.add(slider.clamping(SliderClamping::Never).show_value(false)))
}

fn field<'a, S>(setting: &Setting<S>, number: &'a mut f64, usual: f64) -> DragValue<'a> {
    let unit = match setting.unit {
        "" => String::new(),
        unit => format!(" {unit}").replace(" degrees", "°").replace(" 1/", "/").replace("^2", "²").replace("^3", "³"),
    };
    let field = DragValue::new(number).range(setting.range.clone()).clamp_existing_to_range(false);
    field.speed(0.01 * usual).suffix(unit).update_while_editing(false)
}

fn number<S>(ui: &mut Ui, row: &Row<'_>, setting: &Setting<S>, value: &mut Value, default: Option<f64>) {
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
        "" if !is_whole => least..=WEIGHT_ENDS.into_iter().find(|end| *end >= 1.2 * usual).unwrap_or(most).min(most),
        _ => least.max(0.0)..=most.min(REACH * usual.max(if is_whole { 5.0 } else { 0.0 })),
    };
    let response = match row.part {
        Part::Beside => {
            let field = field(setting, &mut number, usual);
            row.labeled(ui.add(if is_whole { field.max_decimals(0).speed(0.2) } else { field }))
        }
        Part::Below => {
            let slider = Slider::new(&mut number, ends);
            wide_slider(ui, row, if is_whole { slider.step_by(1.0) } else { slider.max_decimals(4) })
        }
    };
    if response.changed() {
        *value = if is_whole { (number.round() as i64).into() } else { number.clamp(least, most).into() };
    }
}

fn color(ui: &mut Ui, row: &Row<'_>, value: &mut Value) {
    let Some(Color(mut color)) = Color::from_toml(value, &(0.0..=0.0)) else { return };
    let mut is_natural = color.is_none();
    if ui.checkbox(&mut is_natural, "Natural").on_hover_text(row.help).changed() {
        color = (!is_natural).then_some([230, 159, 0]);
    }
    if let Some(rgb) = &mut color {
        row.labeled(ui.color_edit_button_srgb(rgb));
    }
    if let Some(new) = Color(color).to_toml() {
        *value = new;
    }
}

/// A row for a number that has no declared range. Its slider reaches a few times its default, on that side of zero.
pub(super) fn named_number(ui: &mut Ui, label: &str, help: &str, number: &mut f32, default: Option<f32>) {
    let usual = default.filter(|usual| *usual != 0.0).unwrap_or(1.0);
    let end = REACH as f32 * usual;
    let is_reset = Row::show(ui, label, help, default.is_some_and(|default| default != *number), |ui, row| {
        // A slider rounds what it is given, even if it is not touched.
        let mut edited = *number;
        let response = match row.part {
            Part::Beside => {
                let field = DragValue::new(&mut edited).range(SETTING_RANGE).speed(0.01 * usual.abs());
                row.labeled(ui.add(field.update_while_editing(false)))
            }
            Part::Below => wide_slider(ui, row, Slider::new(&mut edited, end.min(0.0)..=end.max(0.0))),
        };
        if response.changed() {
            *number = edited;
        }
    });
    *number = default.filter(|_| is_reset).unwrap_or(*number);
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
        let help =
            "How many there are. Boids are added and removed with no reset, and a large count gets a larger world.";
        let id = ui.scope_id().with(label);
        let (mut count, mut is_held) = (ui.data_mut(|data| data.remove_temp::<u32>(id)).unwrap_or(now), false);
        let is_reset = Row::show(ui, label, help, now != default, |ui, row| {
            let response = match row.part {
                Part::Beside => {
                    let field = DragValue::new(&mut count).range(0..=self.most).clamp_existing_to_range(false);
                    row.labeled(ui.add(field.speed(0.01 * f64::from(now.max(20))).update_while_editing(false)))
                }
                Part::Below => {
                    wide_slider(ui, row, Slider::new(&mut count, Self::FEWEST..=self.most).logarithmic(true))
                }
            };
            is_held |= response.dragged();
        });
        if is_held && count.max(now) > self.most_live {
            ui.data_mut(|data| data.insert_temp(id, count));
            return None;
        }
        Some(if is_reset { default } else { count }).filter(|count| *count != now)
    }
}

/// Buttons of equal width that fill a line, each with whether it is lit. Returns the index of one that was clicked.
pub(super) fn choices(ui: &mut Ui, choices: &[(&str, bool)]) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = ((ui.available_width() + GAP) / choices.len() as f32 - GAP).floor();
    let line = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 1.0;
        let mut clicked = None;
        for (index, &(text, is_lit)) in choices.iter().enumerate() {
            if ui.add_sized([width, icons::SIZE], Button::new(text).selected(is_lit)).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    });
    line.inner
}

/// Small, quiet text that explains what is above it.
pub(super) fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().weak())
}

pub(super) fn group(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(title).strong());
    ui.push_id(title, |ui| header.show_unindented(ui, contents));
}

/// A key or a word of a scene, as the panel writes it.
pub(super) fn capitalized(word: &str) -> String {
    let mut letters = word.chars().map(|letter| if "_-".contains(letter) { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
