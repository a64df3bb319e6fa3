//! The page that saves and opens.

use std::path::PathBuf;

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Key, RichText, TextEdit, Ui};

use super::widgets::{choices, note};
use super::{Draft, theme};
use crate::app::action::{Action, SaveKind};
use crate::app::platform;
use crate::app::save::Saved;
use crate::app::workspace::Workspace;
use crate::io::has_extension;

const MOST_LISTED: usize = 5;
const KINDS: [(SaveKind, &str, &str); 4] = [
    (SaveKind::Moment, "Moment", "Every animal, setting and the view, to go on from exactly here."),
    (SaveKind::Settings, "Settings", "A scene file that you can edit. Its run starts from the beginning."),
    (SaveKind::Picture, "Picture", "What is on screen, with no panel. F12 saves one at once."),
    (SaveKind::Video, "Video", "The last 10 seconds, from where the camera is now."),
];

pub(super) struct Files {
    kind: SaveKind,
    /// `None` until the user types one. Until then, a free name is offered.
    name: Option<String>,
    wants_focus: bool,
    path_to_open: String,
    /// The newest moments in the current folder. `None` until they have been looked for.
    moments: Option<Vec<PathBuf>>,
    /// The outcome of the last save.
    pub saved: Option<Saved>,
    pub was_dialog_closed_empty: bool,
}

impl Default for Files {
    fn default() -> Self {
        let (kind, path_to_open) = (SaveKind::Moment, String::new());
        Self {
            kind,
            name: None,
            wants_focus: false,
            path_to_open,
            moments: None,
            saved: None,
            was_dialog_closed_empty: false,
        }
    }
}

/// A path as people paste it, which may be in quotes, or start at their home folder.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

/// A name as it was typed when saving lacks the ending that the file got.
fn with_saved_ending(path: PathBuf) -> PathBuf {
    let endings = [SaveKind::Moment, SaveKind::Settings].map(|kind| path.with_added_extension(kind.extension()));
    endings.into_iter().find(|longer| !platform::is_taken(&path) && platform::is_taken(longer)).unwrap_or(path)
}

fn was_entered(ui: &Ui, field: &egui::Response) -> bool {
    field.lost_focus() && ui.input(|keys| keys.key_pressed(Key::Enter))
}

impl Files {
    /// Gets ready for the user to type a name, or to take the one on offer with Enter.
    pub fn ask_for_name(&mut self, kind: SaveKind) {
        (self.kind, self.name, self.wants_focus, self.saved) = (kind, None, true, None);
    }

    /// Has the folder's moments looked for again.
    pub fn forget_folder(&mut self) {
        self.moments = None;
    }

    fn path_for(&self, name: &str) -> PathBuf {
        let path = typed_path(name);
        if has_extension(&path, self.kind.extension()) {
            path
        } else {
            path.with_added_extension(self.kind.extension())
        }
    }

    fn free_name(&self, workspace: &Workspace) -> String {
        let name = PathBuf::from(workspace.source.short_name().to_lowercase().replace(' ', "-")).with_extension("");
        let mut names = (1_u64..).map(|number| format!("{}-{number}", name.display()));
        names.find(|name| !platform::is_taken(&self.path_for(name))).unwrap_or_default()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
        ui.strong("Save");
        self.saving(ui, workspace, draft);
        if platform::COPY_LINK.is_some() {
            draft.on_click(ui.button("Copy link"), "A link that opens these settings and this view", Action::CopyLink);
        }
        if let Some(saved) = &self.saved {
            ui.push_id("saved", |ui| outcome(ui, saved));
        }
        ui.separator();
        ui.strong("Open");
        self.opening(ui, workspace, draft);
    }

    fn saving(&mut self, ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
        if let Some(index) = choices(ui, &KINDS.map(|(kind, name, _)| (name, kind == self.kind))) {
            (self.kind, self.saved) = (KINDS[index].0, None);
        }
        note(ui, KINDS[self.kind as usize].2);
        let mut name = self.name.clone().unwrap_or_else(|| self.free_name(workspace));
        let line = ui.horizontal(|ui| {
            let label = ui.label("Name");
            let mut field = TextEdit::singleline(&mut name).desired_width(ui.available_width() - 78.0).show(ui);
            let response = field.response.response.labelled_by(label.id);
            if std::mem::take(&mut self.wants_focus) {
                response.request_focus();
                field.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(name.len()))));
                field.state.store(ui.ctx(), response.id);
            }
            let (path, is_named) = (self.path_for(&name), !name.trim().is_empty());
            let is_taken = platform::is_taken(&path);
            // Enter alone never replaces a file.
            let is_entered = was_entered(ui, &response) && !is_taken;
            let button = Button::new(if is_taken { "Replace" } else { "Save" }).selected(!is_taken);
            if ui.add_enabled(is_named, button).clicked() || is_entered && is_named {
                draft.actions.push(Action::Save(self.kind, path.clone()));
                self.name = None;
            } else if response.changed() {
                self.name = Some(name);
            }
            (path, is_taken)
        });
        let (path, is_taken) = line.inner;
        if is_taken {
            ui.colored_label(theme::WARNING, format!("{} exists already.", path.display()));
        } else if let Some(whole) =
            std::path::absolute(&path).ok().filter(|_| platform::HAS_PATHS && self.saved.is_none())
        {
            note(ui, format!("As {}", whole.display()));
        }
    }

    fn opening(&mut self, ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
        for path in self.moments.get_or_insert_with(platform::saved_moments).iter().take(MOST_LISTED) {
            let button = Button::new(path.display().to_string()).truncate();
            let button = ui.add_sized([ui.available_width(), 0.0], button);
            draft.on_click(button, "Goes on from this moment", Action::OpenFile(path.clone()));
        }
        ui.horizontal(|ui| {
            if platform::HAS_PATHS {
                let label = ui.label("File");
                let field = TextEdit::singleline(&mut self.path_to_open).hint_text("a path or link, then Enter");
                let field = ui.add(field.desired_width(ui.available_width() - 78.0)).labelled_by(label.id);
                if was_entered(ui, &field) && !self.path_to_open.trim().is_empty() {
                    draft.actions.push(Action::open(with_saved_ending(typed_path(&self.path_to_open))));
                }
            }
            if ui.button("Browse").clicked() {
                self.was_dialog_closed_empty = false;
                draft.actions.push(Action::Browse);
            }
        });
        // A dialog that cannot open gives the same answer as one that is canceled.
        if self.was_dialog_closed_empty {
            let cure = if cfg!(target_os = "linux") { ", or install xdg-desktop-portal or zenity" } else { "" };
            ui.colored_label(theme::WARNING, format!("No file was chosen. If no dialog opened, type the path{cure}."));
        } else if workspace.run.canvas.takes_drops {
            note(ui, "Or drop a saved moment, a scene file or a .glb model on the window.");
        }
    }
}

fn outcome(ui: &mut Ui, saved: &Saved) {
    ui.colored_label(if saved.is_failure { theme::WARNING } else { theme::ACCENT }, &saved.message);
    if let Some(command) = &saved.command {
        ui.collapsing("To film it from a terminal", |ui| {
            ui.add(egui::Label::new(RichText::new(command).monospace()).wrap());
            if ui.button("Copy").clicked() {
                platform::copy_text(ui.ctx(), command);
            }
        });
    }
}
