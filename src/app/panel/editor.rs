//! Edits the code of one rule while the flock runs. Code that has a mistake stays here, and the run keeps what it had.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Label, RichText, ScrollArea, Sides, TextBuffer, TextEdit, TextStyle, Ui};

use super::rules::short_name;
use super::theme;
use super::widgets::note;
use crate::gpu::{Gpu, Verdict};
use crate::message::brief;
use crate::scene::{Code, NamedNumbers, Rule};
use crate::shaders::user_rule::{Mistake, settings_read};

/// The code is tried once no key has been pressed for this many seconds.
const PAUSE: f64 = 0.4;
/// In points: the room that is kept under the code, for a message.
const FOOT_HEIGHT: f32 = 64.0;
const MISTAKE_BACKGROUND: Color32 = Color32::from_rgb(92, 52, 24);

pub(super) struct Editor {
    /// Of its rule in the scene.
    pub index: usize,
    text: String,
    /// The rule's code at the last frame. An undo or a saved file can change it.
    running: Code,
    /// When the text last changed, if it has not been tried since.
    typed_at: Option<f64>,
    /// A rule that Stormo accepts, while the GPU's own compiler judges it. A browser's is the stricter of the two.
    on_trial: Option<(Rule, Verdict)>,
    mistake: Option<Mistake>,
}

impl Editor {
    pub fn new(index: usize, rule: &Rule) -> Self {
        let (text, running) = (rule.code.0.to_string(), rule.code.clone());
        Self { index, text, running, typed_at: None, on_trial: None, mistake: None }
    }

    /// `usual` is the rule as the scene's source gives it. Returns whether the editor stays open.
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu, rule: &mut Rule, usual: Option<&Rule>) -> bool {
        if std::mem::replace(&mut self.running, rule.code.clone()) != rule.code && *rule.code.0 != self.text {
            *self = Self::new(self.index, rule);
        }
        let (_, close) = Sides::new().show(ui, |ui| ui.strong(short_name(rule)), |ui| ui.button("Close the code"));
        let now = ui.input(|input| input.time);
        if self.text_area(ui) {
            (self.typed_at, self.on_trial) = (Some(now), None);
        }
        if self.typed_at.take_if(|typed_at| now - *typed_at >= PAUSE).is_some() {
            let edited = with_code(rule, usual, &self.text);
            match edited.checked() {
                Ok(checked) => self.on_trial = Some((edited, gpu.try_shader(&checked.linked))),
                Err(mistake) => self.mistake = Some(mistake),
            }
        }
        if let Some((edited, verdict)) = self.on_trial.take_if(|(_, verdict)| verdict.get().is_some()) {
            self.mistake = verdict.get().and_then(|refusal| refusal.as_deref().map(from_browser));
            if self.mistake.is_none() {
                *rule = edited;
            }
        }
        if self.typed_at.is_some() || self.on_trial.is_some() {
            ui.ctx().request_repaint();
        }
        self.foot(ui);
        !close.clicked()
    }

    /// Returns whether the text has changed.
    fn text_area(&mut self, ui: &mut Ui) -> bool {
        let wrong_line = self.mistake.as_ref().and_then(|mistake| Some(mistake.place?.0));
        let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, _width: f32| {
            let job = colored(ui, text.as_str(), wrong_line);
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let numbers: Vec<String> = (1..=self.text.split('\n').count()).map(|line| format!("{line:>2}")).collect();
        let area = ScrollArea::both().auto_shrink([false, true]).max_height(ui.available_height() - FOOT_HEIGHT);
        let shown = area.show(ui, |ui| {
            let line = ui.horizontal_top(|ui| {
                ui.add(Label::new(RichText::new(numbers.join("\n")).monospace().weak()).selectable(false).extend());
                let field = TextEdit::multiline(&mut self.text).code_editor().frame(egui::Frame::NONE);
                let field = ui.add(field.desired_width(ui.available_width()).layouter(&mut lay_out));
                field.ctx.accesskit_node_builder(field.id, |node| node.set_label("The rule's code"));
                field.changed()
            });
            line.inner
        });
        shown.inner
    }

    fn foot(&self, ui: &mut Ui) {
        ui.separator();
        match &self.mistake {
            Some(mistake) => {
                ui.label(RichText::new(brief(&mistake.to_string())).small().color(theme::WARNING));
                note(ui, "The last code with no mistake runs on.");
            }
            None => _ = note(ui, "This runs as you type. Each settings.NAME gets a slider. Saving the scene keeps it."),
        }
    }
}

/// From words such as `Error while parsing WGSL: :3:74 error: …`. The linker keeps each line's number, but not its columns.
fn from_browser(words: &str) -> Mistake {
    let first = words.lines().next().unwrap_or_default();
    let located = first.split_once(" error: ").and_then(|(place, why)| Some((place.rsplit(':').nth(1)?, why)));
    let message = match located {
        Some((line, why)) => format!("line {line}: {why}"),
        None => words.into(),
    };
    Mistake { message, place: None }
}

/// The rule with other code, which has the settings that it reads and those that its source gave it. New ones are 1.
fn with_code(rule: &Rule, usual: Option<&Rule>, code: &str) -> Rule {
    let (read, mut settings) = (settings_read(code), NamedNumbers::default());
    let is_kept = |name: &str| read.contains(&name) || usual.is_some_and(|usual| usual.settings.get(name).is_some());
    settings.0.extend(rule.settings.0.iter().filter(|(name, _)| is_kept(name)).cloned());
    for name in read {
        if settings.get(name).is_none() {
            settings.0.push((name.into(), 1.0));
        }
    }
    Rule { code: Code(code.into()), file: None, settings, ..rule.clone() }
}

/// Dims the comments, and marks the line with a mistake. No line is wrapped, so that each stays beside its number.
fn colored(ui: &Ui, text: &str, wrong_line: Option<usize>) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let background = if wrong_line == Some(number) { MISTAKE_BACKGROUND } else { Color32::TRANSPARENT };
        for (part, color) in [(code, theme::TEXT), (comment, theme::WEAK_TEXT)] {
            let font_id = TextStyle::Monospace.resolve(ui.style());
            job.append(part, 0.0, TextFormat { font_id, color, background, ..Default::default() });
        }
    }
    job
}
