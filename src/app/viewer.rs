//! Joins the workspace to its window: events, frames, and the settings kept between launches.

use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::action::Action;
use super::display::Display;
use super::gui::Gui;
use super::input::Input;
use super::panel::Panel;
use super::platform::ScreenReader;
use super::settings::{Settings, SettingsStore, WindowState};
use super::source::InitialScene;
use super::workspace::Workspace;
use super::{Launch, keys, platform};
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::message::tell;
use crate::render::Size;
use crate::scene::Overrides;
use crate::sim::InitialState;

/// The smallest size, in points, that a remembered window opens at.
const SMALLEST_WINDOW: Size = Size { width: 400, height: 300 };

/// The settings are saved once they have stayed the same for this many polls in a row.
const STEADY_POLLS: u32 = 4;
/// A gap this long between two polls means that the viewer was frozen.
const FROZEN_AFTER: Duration = Duration::from_secs(2);

type Dialog = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

pub(super) struct Viewer {
    // Fields drop in order, and everything that uses the device must be dropped before `display`.
    workspace: Workspace,
    gui: Gui,
    display: Display,
    input: Input,
    panel: Panel,
    store: SettingsStore,
    /// The settings at the last poll, without the camera's.
    polled_settings: Option<Settings>,
    /// For how many polls in a row the settings have stayed the same and the viewer has not been frozen.
    steady_polls: u32,
    last_poll: Instant,
    /// The window's size in points, when it was last not full screen.
    window_size: [u32; 2],
    dialog: Option<Dialog>,
    title: String,
    is_occluded: bool,
    /// Whether the last frame found nothing to draw on, so that `poll` must ask for another. Windows and Wayland send
    /// no event when a hidden window shows again.
    has_missed_frame: bool,
}

impl Viewer {
    /// Makes the window at once. The rest is a future, because a browser opens the GPU asynchronously.
    pub fn open(event_loop: &ActiveEventLoop, launch: Launch) -> impl Future<Output = Result<Self>> + use<> {
        let WindowState { width, height, .. } = launch.window();
        let last_size = Size { width: width.max(SMALLEST_WINDOW.width), height: height.max(SMALLEST_WINDOW.height) };
        let size = launch.size.unwrap_or(last_size);
        let window =
            Display::window(event_loop, size).map(|window| (ScreenReader::connect(event_loop, &window), window));
        let is_remembered = launch.initial.remembered_world.is_some();
        let advice = if is_remembered { format!("\n{}", platform::HOW_TO_START_AFRESH) } else { String::new() };
        let add_advice =
            move |error: Error| if let Error::Gpu(why) = error { Error::Gpu(why + &advice) } else { error };
        async move {
            let (screen_reader, window) = window?;
            let display = Display::open(window, launch.adapter.as_deref()).await;
            display.and_then(|display| Self::new(display, screen_reader, size, launch)).map_err(add_advice)
        }
    }

    fn new(display: Display, screen_reader: ScreenReader, size: Size, launch: Launch) -> Result<Self> {
        let mut panel = Panel::new(&display.gpu, launch.window().panel_scale);
        let Launch { initial, is_named, is_fresh, mut store, paused, .. } = launch;
        let (tools, kept) = store.settings.take().map(|settings| (settings.tools, settings.scenes)).unzip();
        let (source, is_remembered) = (initial.source.clone(), initial.remembered_world.is_some());
        if let InitialState::Checkpoint(checkpoint) = &initial.state
            && let Some(why) = checkpoint.why_not_exact(&display.gpu)
        {
            panel.tell(format!("Note: {why}."));
        }
        let open = |initial| Workspace::open(&display.gpu, display.canvas(), initial, kept.as_deref().unwrap_or(&[]));
        let mut workspace = match open(initial) {
            Err(Error::Input(why)) if is_remembered => {
                store.set_aside(&why);
                let overrides = Overrides { count: source.overrides.count, ..Overrides::default() };
                open(if is_named { InitialScene::of(source)? } else { InitialScene::default_scene(overrides)? })?
            }
            opened => opened?,
        };
        if let Some(mut tools) = tools.filter(|_| !is_fresh) {
            tools.tool = if is_remembered && !is_named { tools.tool } else { workspace.tools.tool };
            workspace.tools = tools;
        }
        workspace.paused = paused;
        if let Some(notice) = store.notice.take() {
            panel.tell(notice);
        }
        let mut viewer = Self {
            workspace,
            gui: Gui::new(&display, screen_reader),
            display,
            input: Input::default(),
            panel,
            store,
            polled_settings: None,
            steady_polls: 0,
            last_poll: Instant::now(),
            window_size: [size.width, size.height],
            dialog: None,
            title: String::new(),
            is_occluded: false,
            // On Wayland, the request for the first frame is answered before there is a viewer to draw it.
            has_missed_frame: true,
        };
        viewer.refresh();
        Ok(viewer)
    }

    /// Brings the title up to date, and asks for a frame.
    fn refresh(&mut self) {
        let title = format!("Stormo: {}", self.workspace.source.name);
        if title != self.title {
            self.title = title;
            platform::set_title(&self.display.window, &self.title);
            if let Some(notice) = self.workspace.lowered_count_notice() {
                tell(&notice);
            }
        }
        self.display.window.request_redraw();
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let window = &self.display.window;
        match *event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Resized(size) if size.height > 0 && size.width > 0 && window.fullscreen().is_none() => {
                self.window_size = <[u32; 2]>::from(size.to_logical::<u32>(window.scale_factor()))
                    .map(|side| side.clamp(1, Size::MAX_SIDE));
            }
            _ => {}
        }
        let actions = self.input.actions(event, window, &self.gui, self.workspace.tools.tool.effect().is_some());
        let key = if let WindowEvent::KeyboardInput { event, .. } = event { Some(event) } else { None };
        if key.is_none_or(|key| keys::reaches(&self.gui, key)) {
            self.gui.handle(window, event);
        }
        self.workspace.set_pointer(self.input.pointing(window, &self.gui));
        actions.into_iter().try_for_each(|action| self.act(action, key.is_some()))
    }

    fn act(&mut self, action: Action, is_by_key: bool) -> Result<()> {
        match action {
            Action::ToggleFullScreen => self.display.toggle_full_screen(),
            Action::CheckGpu => {
                self.save_settings();
                if let Some(check_gpu) = platform::CHECK_GPU {
                    check_gpu();
                }
            }
            Action::Browse if self.dialog.is_none() => self.dialog = Some(Box::pin(platform::browse())),
            _ => {}
        }
        self.panel.act(action, is_by_key, &mut self.workspace)?;
        self.refresh();
        Ok(())
    }

    /// Attends to what sends no event: a hidden window, an old message, the scene's file, the file dialog, and settings
    /// that are yet to be kept.
    pub fn poll(&mut self) -> Result<()> {
        if std::mem::take(&mut self.has_missed_frame) | self.panel.drop_old_message() {
            self.display.window.request_redraw();
        }
        if self.workspace.reload_if_saved()? {
            self.panel.is_shown |= self.workspace.file_error.is_some();
            self.refresh();
        }
        let mut context = Context::from_waker(Waker::noop());
        if let Some(Poll::Ready(file)) = self.dialog.as_mut().map(|dialog| dialog.as_mut().poll(&mut context)) {
            self.dialog = None;
            match file {
                Some(file) => self.act(Action::open(file), false)?,
                None if platform::HAS_PATHS => self.panel.note_that_no_file_was_chosen(),
                None => {}
            }
            self.refresh();
        }
        if let Some(open) = platform::take_link_or_file() {
            self.act(open, false)?;
        }
        self.save_settings_if_steady();
        Ok(())
    }

    /// Saves the settings once they stop changing, so that they outlive a killed viewer and a moving slider or camera
    /// writes nothing. Settings that freeze the viewer are not saved, since they would freeze the next launch too.
    fn save_settings_if_steady(&mut self) {
        let mut now = self.settings();
        now.scenes[0].scene.camera = Default::default();
        let was_frozen = self.last_poll.elapsed() >= FROZEN_AFTER;
        self.last_poll = Instant::now();
        let is_steady = !was_frozen && self.polled_settings.as_ref() == Some(&now);
        self.steady_polls = if is_steady { self.steady_polls.saturating_add(1) } else { 0 };
        self.polled_settings = Some(now);
        if self.steady_polls == STEADY_POLLS {
            self.save_settings();
        }
    }

    fn settings(&self) -> Settings {
        let [width, height] = self.window_size;
        let window = WindowState { width, height, panel_scale: self.panel.scale };
        Settings { window, tools: self.workspace.tools.clone(), scenes: self.workspace.kept_scenes() }
    }

    pub fn is_window_gone(&self) -> bool {
        guarded(|| self.display.size()).is_err()
    }

    /// Saves the settings after a failure, and adds where they are to the error.
    pub fn save_after_failure(&mut self, error: Error) -> Error {
        self.store.save_after_failure(self.settings(), error)
    }

    pub fn save_settings(&mut self) {
        self.store.save(self.settings());
        if let Some(notice) = self.store.notice.take() {
            self.panel.tell(notice);
            self.refresh();
        }
    }

    fn frame(&mut self) -> Result<()> {
        let (workspace, display) = (&mut self.workspace, &mut self.display);
        // Taken, so that after an early return the run does not try to make up for the time that it was not shown.
        let last_frame = workspace.last_frame.take();
        workspace.run.resize(display.size());
        workspace.poll()?;
        if workspace.run.camera.is_none() {
            display.window.request_redraw();
            return Ok(());
        }
        if self.is_occluded {
            return Ok(());
        }
        let Some(texture) = display.acquire()? else {
            self.has_missed_frame = true;
            return Ok(());
        };

        // The run moves first, so that what the panel draws over the animals is in step with them.
        workspace.set_pointer(self.input.pointing(&display.window, &self.gui));
        workspace.advance(last_frame)?;
        let mut draft = self.panel.draft(workspace);
        self.gui.run(display, |ui| self.panel.show(ui, workspace, &mut draft));
        let target = texture.texture.create_view(&Default::default());
        if let Some(camera) = workspace.run.camera.clone() {
            workspace.run.draw(&camera, &target, |encoder| self.gui.record(display, encoder, &target))?;
        }
        display.present(texture);

        let wants_measures = self.panel.is_shown && workspace.video.is_none() || workspace.comparison.is_some();
        let is_measuring = wants_measures && workspace.run.measure(workspace.paused)?;
        if is_measuring || workspace.needs_another_frame() || draft.scene != workspace.scene().shown_at(draft.time) {
            display.window.request_redraw();
        }
        display.gpu.check()?;
        workspace.edit_at(draft.time, draft.scene)?;
        draft.actions.into_iter().try_for_each(|action| self.act(action, false))
    }
}
