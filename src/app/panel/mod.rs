//! The panel, and all else that lies over the scene.

mod animals;
mod editor;
mod files;
mod gallery;
mod goals;
mod handle;
mod help;
mod home;
mod icons;
mod layout;
mod legend;
mod list;
mod markers;
mod messages;
mod models;
mod obstacles;
mod played;
mod plots;
mod rules;
mod search;
mod settings;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod tools;
mod widgets;

use egui::{Align2, Area, Button, Frame, Id, Response, RichText, ScrollArea, TextEdit, Ui, vec2};
use web_time::Instant;

use self::editor::Editor;
use self::files::Files;
use self::gallery::Gallery;
use self::help::Help;
use self::icons::Icon;
use self::layout::{Layout, MARGIN, WIDTH, card};
use self::messages::Message;
use self::widgets::CountSlider;
use super::action::{Action, SaveKind};
use super::settings::WindowState;
use super::workspace::Workspace;
use crate::error::Result;
use crate::flock::Capacity;
use crate::gpu::Gpu;
use crate::message::{brief, tell};
use crate::render::Framing;
use crate::scene::{ModelFile, Scene, Section, Species};

/// In percent, for each press of Ctrl and plus.
const SCALE_NOTCH: i32 = 10;

/// The edited scene and the actions that the panel collects in one frame.
pub(super) struct Draft {
    pub scene: Scene,
    /// The scene's keyed settings are shown as they are at this time.
    pub time: f64,
    pub actions: Vec<Action>,
}

impl Draft {
    fn on_click(&mut self, response: Response, tip: &str, action: Action) {
        if response.on_hover_text(tip).clicked() {
            self.actions.push(action);
        }
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
enum Page {
    Home,
    Scenes,
    Tools,
    Settings,
    Files,
    Help,
}

const TABS: [(Page, &str); 5] = [
    (Page::Home, "Flock"),
    (Page::Scenes, "Scenes"),
    (Page::Tools, "Tools"),
    (Page::Settings, "Settings"),
    (Page::Files, "Files"),
];

/// Where the keyboard's focus is to go.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    OpenTab,
    SearchField,
}

pub(super) struct Panel {
    pub is_shown: bool,
    /// In percent.
    pub scale: u32,
    /// Whether it shows only its first controls. Until the user chooses, that depends on the window.
    is_folded: Option<bool>,
    page: Page,
    /// What is typed in the search field.
    query: String,
    wanted_focus: Option<Focus>,
    last_focused: Option<Id>,
    message: Option<Message>,
    notices: Vec<String>,
    /// The index of the species that the rules' settings change, or `None` for all species.
    chosen: Option<usize>,
    count: CountSlider,
    /// The index of the last experiment that was shown, and its species as it was before the experiment changed it.
    unchanged_species: Option<(usize, Species)>,
    editor: Option<Editor>,
    gallery: Gallery,
    files: Files,
    help: Help,
    /// Of the whole panel and of its foot, at the last frame. They are 0 before the first.
    height: f32,
    foot_height: f32,
    adapter: String,
}

impl Panel {
    pub fn new(gpu: &Gpu, scale: u32) -> Self {
        let most = Capacity::of(gpu.memory_limits()).drawn_beside(0);
        Self {
            is_shown: true,
            scale,
            is_folded: None,
            page: Page::Home,
            query: String::new(),
            wanted_focus: None,
            last_focused: None,
            message: Some(Message::new(
                "Drag to look around, scroll or pinch to zoom, and click an animal to inspect it",
            )),
            notices: Vec::new(),
            chosen: None,
            count: CountSlider { most, most_live: if gpu.is_software() { 5000 } else { 500_000 } },
            unchanged_species: None,
            editor: None,
            gallery: Gallery::default(),
            files: Files::default(),
            help: Help::default(),
            height: 0.0,
            foot_height: 0.0,
            adapter: gpu.name(),
        }
    }

    pub fn set_look(context: &egui::Context) {
        theme::apply(context);
    }

    /// Shows a notice in the panel until it is dismissed, and prints it too.
    pub fn tell(&mut self, notice: String) {
        tell(&notice);
        self.notices.push(notice);
    }

    pub fn note_that_no_file_was_chosen(&mut self) {
        self.files.was_dialog_closed_empty = true;
    }

    /// Returns whether there was one, and so whether the picture must be drawn again.
    pub fn drop_old_message(&mut self) -> bool {
        self.message.take_if(|message| message.is_old()).is_some()
    }

    fn open(&mut self, page: Page) {
        (self.page, self.is_shown, self.is_folded) = (page, true, Some(false));
    }

    fn go_home(&mut self) {
        (self.page, self.query) = (Page::Home, String::new());
    }

    /// A button shows for itself what it has done. For a key, a message says so.
    pub fn act(&mut self, action: Action, is_by_key: bool, workspace: &mut Workspace) -> Result<()> {
        if let Action::OpenModel(file) = action {
            return self.use_model(file, workspace);
        }
        self.act_on_panel(&action, workspace);
        let before = workspace.scene().clone();
        workspace.act(action.clone())?;
        if workspace.refusal.is_some() {
            self.is_shown = true;
            return Ok(());
        }
        if matches!(
            action,
            Action::OpenScene(_) | Action::OpenExperiment(_) | Action::OpenFile(_) | Action::OpenTracks(_)
        ) {
            (self.chosen, self.editor, self.files) = (None, None, Files::default());
            if matches!(self.page, Page::Scenes | Page::Help | Page::Files) {
                self.go_home();
            }
        }
        let is_said = is_by_key || matches!(action, Action::Undo | Action::Redo | Action::Reset);
        if let Some(text) = messages::describe(&action, &before, workspace).filter(|_| is_said) {
            self.message = Some(Message::new(text));
        }
        Ok(())
    }

    /// The model goes to the species whose rules are shown, or else to the first. The first page has its controls.
    fn use_model(&mut self, file: ModelFile, workspace: &mut Workspace) -> Result<()> {
        let species = self.chosen.filter(|chosen| *chosen < workspace.scene().species.len()).unwrap_or(0);
        self.is_shown = true;
        if let Some(done) = workspace.use_model(file, species)? {
            self.go_home();
            self.open(Page::Home);
            self.message = Some(Message::new(done));
        }
        Ok(())
    }

    fn act_on_panel(&mut self, action: &Action, workspace: &mut Workspace) {
        match *action {
            Action::TogglePanel => {
                self.is_shown = !self.is_shown;
                self.message = (!self.is_shown).then(|| Message::new("Tab shows the panel, and Down moves into it"));
            }
            Action::ToggleHelp if self.page == Page::Help && self.is_shown => self.go_home(),
            Action::ToggleHelp => self.open(Page::Help),
            Action::Back => self.go_home(),
            Action::FocusPanel => {
                self.open(self.page);
                self.wanted_focus = Some(Focus::OpenTab);
                self.message = Some(Message::new("Tab moves on, Space or the arrows change things, and Esc leaves"));
            }
            Action::FindSetting => {
                self.open(Page::Settings);
                self.wanted_focus = Some(Focus::SearchField);
            }
            Action::EditRule(index) => {
                self.editor = workspace.scene().rules.get(index).map(|rule| Editor::new(index, rule));
            }
            Action::AskForName(kind) => {
                self.open(Page::Files);
                self.files.ask_for_name(kind);
                // Otherwise the moment would be gone by the time that it had a name.
                if kind != SaveKind::Settings {
                    workspace.pause_for_now();
                }
            }
            Action::ScalePanel(notches) => {
                let wanted = if notches == 0 { 100 } else { self.scale as i32 + SCALE_NOTCH * notches };
                self.scale = WindowState::clamped("panel_scale", wanted as f32) as u32;
                self.message = Some(Message::new(format!("Panel size: {}%", self.scale)));
            }
            _ => {}
        }
    }

    pub fn draft(&mut self, workspace: &Workspace) -> Draft {
        let species = workspace.scene().species.len();
        if species == 1 || self.chosen.is_some_and(|chosen| chosen >= species) {
            self.chosen = None;
        }
        let time = workspace.run.simulation.time();
        Draft { scene: workspace.scene().shown_at(time), time, actions: Vec::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, draft: &mut Draft) {
        let context = ui.ctx().clone();
        self.editor.take_if(|editor| editor.index >= draft.scene.rules.len());
        let has_tall_legend = legend::is_tall(workspace.scene()) && self.editor.is_none();
        let mut layout = Layout::fit(&context, self.scale, self.is_folded, self.height, has_tall_legend);
        let editor_column = self.editor.is_some().then(|| layout.make_room_for_editor());
        let is_dragging = context.dragged_id().or(context.drag_stopped_id()).is_some();
        workspace.undo.note_drag(is_dragging, context.drag_started_id().is_some());
        workspace.frame_within(if self.is_shown { layout.framing() } else { Framing::WHOLE });
        if let Some(notice) = workspace.notice.take() {
            self.tell(notice);
        }
        if let Some(saved) = workspace.saved.take() {
            if saved.is_failure {
                self.open(Page::Files);
            }
            self.files.forget_folder();
            (self.message, self.files.saved) = (Some(Message::new(brief(&saved.message))), Some(saved));
        }
        if self.is_shown {
            self.cards(ui, &layout, workspace, draft);
            if let Some(column) = editor_column {
                self.editor(ui, column, workspace, draft);
            }
        }
        self.message(ui, &layout);
    }

    fn editor(&mut self, ui: &Ui, column: egui::Rect, workspace: &Workspace, draft: &mut Draft) {
        let mut stays_open = false;
        if let Some(editor) = &mut self.editor
            && let Some(rule) = draft.scene.rules.get_mut(editor.index)
        {
            let usual = workspace.defaults.rules.iter().find(|usual| usual.name == rule.name);
            card(ui, "Code", Align2::RIGHT_TOP, column, |ui| {
                stays_open = editor.show(ui, &workspace.run.gpu, rule, usual);
            });
        }
        self.editor.take_if(|_| !stays_open);
    }

    fn cards(&mut self, ui: &mut Ui, layout: &Layout, workspace: &mut Workspace, draft: &mut Draft) {
        let corner = if layout.is_stacked { Align2::CENTER_BOTTOM } else { Align2::LEFT_TOP };
        let is_folded = self.is_folded.unwrap_or(layout.is_narrow);
        let taken = card(ui, "Panel", corner, layout.panel, |ui| self.panel(ui, is_folded, layout, workspace, draft));
        if std::mem::replace(&mut self.height, taken.height()) != taken.height() {
            ui.ctx().request_repaint();
        }
        card(ui, "Playback", Align2::LEFT_TOP, layout.timeline, |ui| {
            timeline::show(ui, workspace, draft, layout.has_two_timeline_rows());
        });
        if let Some(column) = layout.legend.filter(|_| legend::is_needed(workspace.scene())) {
            card(ui, "Legend", Align2::RIGHT_TOP, column, |ui| {
                ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
                    legend::key(ui, &draft.scene, &workspace.run);
                    legend::highlighted_boid(ui, draft, &workspace.run);
                });
            });
        }
        if let Some(camera) = &workspace.run.camera {
            goals::paths(ui, layout, &mut draft.scene, camera, workspace.run.simulation.time() as f32);
            if workspace.tools.tool == super::tools::Tool::Obstacle {
                obstacles::rings(ui, layout, &mut draft.scene, workspace.run.simulation.flock(), camera);
            }
            markers::pointer(ui, layout, workspace, camera);
            markers::way_back(ui, layout, workspace, camera, draft);
            if workspace.tools.marks_hunters {
                markers::hunters(ui, layout, workspace, camera);
            }
        }
    }

    fn panel(&mut self, ui: &mut Ui, is_folded: bool, layout: &Layout, workspace: &mut Workspace, draft: &mut Draft) {
        ui.set_width(WIDTH);
        if workspace.video.is_some() {
            ui.disable();
        }
        self.head(ui, is_folded, layout, workspace, draft);
        if is_folded {
            home::first_controls(ui, workspace, draft);
            if layout.legend.is_none() && draft.scene.look.highlight.is_some() {
                ScrollArea::vertical().show(ui, |ui| legend::highlighted_boid(ui, draft, &workspace.run));
            }
            return status::warnings(ui, workspace, &mut self.notices);
        }
        self.tabs(ui);
        if self.page == Page::Settings && !workspace.source.is_played() {
            self.search_field(ui);
            settings::species_choice(ui, &mut self.chosen, &draft.scene);
        }
        let height = ui.available_height() - self.foot_height;
        let page = ScrollArea::vertical().id_salt(self.page).auto_shrink([false, true]).min_scrolled_height(0.0);
        page.max_height(height).show(ui, |ui| {
            let has_legend = layout.legend.is_none() && matches!(self.page, Page::Home | Page::Tools);
            // Its length changes from frame to frame, which must not change the ids of the widgets after it.
            if has_legend && draft.scene.look.highlight.is_some() {
                ui.scope(|ui| legend::highlighted_boid(ui, draft, &workspace.run));
                ui.separator();
            }
            match self.page {
                Page::Home | Page::Settings if workspace.source.is_played() => played::show(ui, self, workspace, draft),
                Page::Home => home::show(ui, self, workspace, draft),
                Page::Scenes => self.gallery.show(ui, workspace, draft),
                Page::Tools => tools::show(ui, workspace, draft),
                Page::Settings if self.query.trim().is_empty() => settings::show(ui, self, workspace, draft),
                Page::Settings => search::show(ui, self, workspace, draft),
                Page::Files => self.files.show(ui, workspace, draft),
                Page::Help => self.help.show(ui, draft),
            }
            if has_legend {
                legend::key(ui, &draft.scene, &workspace.run);
            }
            self.scroll_to_focus(ui);
        });
        let foot = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.separator();
            status::figures(ui, workspace, &self.adapter);
            status::warnings(ui, workspace, &mut self.notices);
        });
        let height = foot.response.rect.height() + ui.spacing().item_spacing.y;
        if std::mem::replace(&mut self.foot_height, height) != height {
            ui.ctx().request_repaint();
        }
    }

    fn head(&mut self, ui: &mut Ui, is_folded: bool, layout: &Layout, workspace: &Workspace, draft: &mut Draft) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let title = RichText::new("Stormo").heading().extra_letter_spacing(1.0).color(theme::ACCENT);
            ui.allocate_ui(vec2(WIDTH - 3.0 * icons::SIZE - 56.0, icons::SIZE), |ui| {
                ui.set_min_width(ui.available_width());
                ui.label(title);
            });
            let undo = &workspace.undo;
            for (icon, label, key, versions, action) in [
                (Icon::Undo, "Undo", "Ctrl+Z", &undo.earlier, Action::Undo),
                (Icon::Redo, "Redo", "Ctrl+Shift+Z", &undo.later, Action::Redo),
            ] {
                let button = ui.add_enabled_ui(!versions.is_empty(), |ui| icons::button(ui, icon, label, key)).inner;
                draft.actions.extend(button.clicked().then_some(action));
            }
            let help = Button::selectable(self.page == Page::Help && !is_folded, "Help");
            if ui.add_sized([48.0, icons::SIZE], help).on_hover_text("Experiments, and the keys (?)").clicked() {
                if is_folded { self.open(Page::Help) } else { draft.actions.push(Action::ToggleHelp) }
            }
            let icon = if is_folded == layout.is_stacked { Icon::Up } else { Icon::Down };
            let label = if is_folded { "Unfold the panel" } else { "Fold the panel" };
            if icons::sized_button(ui, icons::SIZE, icon, label).on_hover_text(label).clicked() {
                self.is_folded = Some(!is_folded);
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 2.0);
            for (page, name) in TABS {
                let color = if self.page == page { theme::TEXT } else { theme::WEAK_TEXT };
                let tab = Button::new(RichText::new(name).color(color)).frame_when_inactive(false);
                let tab = ui.add_sized([(WIDTH / TABS.len() as f32).floor(), 24.0], tab);
                let line = if self.page == page { (2.0, theme::ACCENT).into() } else { ui.visuals().window_stroke };
                ui.painter().hline(tab.rect.x_range(), tab.rect.bottom(), line);
                let is_entry = self.page == page || self.page == Page::Help;
                if self.wanted_focus.take_if(|focus| *focus == Focus::OpenTab && is_entry).is_some() {
                    tab.request_focus();
                }
                if tab.has_focus() {
                    ui.painter().rect_stroke(tab.rect, 5, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
                }
                if tab.clicked() {
                    (self.page, self.query) = (page, String::new());
                    self.files.forget_folder();
                }
            }
        });
        ui.add_space(2.0);
    }

    /// It has one id wherever it is, so that it keeps the focus when typing in it turns the page.
    fn search_field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.query).id(Id::unique("search")).hint_text("Find a setting");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0)));
        field.ctx.accesskit_node_builder(field.id, |node| node.set_label("Find a setting"));
        if self.wanted_focus.take_if(|focus| *focus == Focus::SearchField).is_some() {
            field.request_focus();
        }
    }

    /// Brings a widget of the page into view when the keyboard moves to it.
    fn scroll_to_focus(&mut self, ui: &Ui) {
        let focused = ui.memory(|memory| memory.focused());
        let widget = focused.filter(|_| focused != self.last_focused).and_then(|id| ui.ctx().read_response(id));
        if let Some(widget) = widget.filter(|widget| ui.min_rect().contains_rect(widget.rect)) {
            ui.scroll_to_rect(widget.rect.expand(20.0), None);
        }
        self.last_focused = focused;
    }

    /// Shows the message above the timeline. Clicks go through it.
    fn message(&mut self, ui: &Ui, layout: &Layout) {
        let Some(message) = &mut self.message else { return };
        message.shown_at.get_or_insert_with(Instant::now);
        let within = if self.is_shown { layout.clear } else { layout.window }.shrink(MARGIN);
        let area = Area::new(Id::unique("message")).pivot(Align2::CENTER_BOTTOM).fixed_pos(within.center_bottom());
        area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
            Frame::new().fill(theme::CARD).corner_radius(8).inner_margin(vec2(12.0, 6.0)).show(ui, |ui| {
                ui.set_max_width((within.width() - 24.0).max(0.0));
                let text = ui.label(&message.text);
                ui.ctx().accesskit_node_builder(text.id, |node| node.set_live(egui::accesskit::Live::Polite));
            })
        });
    }
}
