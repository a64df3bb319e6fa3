//! The real window, on an X server of its own, driven as a person would.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::*;

/// The panel ends before this column.
const PAST_PANEL: usize = 335;

/// A message shows for a few seconds within this many rows of the window's bottom. Pictures leave them out.
const MESSAGE_ROWS: usize = 160;

const TOOLS_TAB: &str = "155 65";
const SCARE_BUTTON: &str = "190 120";

/// In the message of a viewer that starts with fewer boids than the scene has.
const FEWER_BOIDS: &str = "showing";

pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked rather than killed, so that the X server removes its lock file.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        }
        let _ = self.0.wait();
    }
}

pub fn spawn(command: &mut Command) -> Process {
    Process(
        command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs what tests need")),
    )
}

struct Desktop {
    viewer: Process,
    _manager: Process,
    _server: Process,
    display: String,
    window: String,
    /// Where the viewer saves.
    folder: Folder,
}

impl Desktop {
    fn open(arguments: &str, scale: &str) -> Self {
        let options = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"];
        let mut server = spawn(Command::new("Xvfb").args(options).stdout(Stdio::piped()).stderr(Stdio::null()));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let manager = spawn(Command::new("openbox").env("DISPLAY", &display).stdout(Stdio::null()));
        eventually("the window manager", || xdotool(&display, "get_desktop"));
        let folder = Folder::new();
        let (viewer, window) = launch(&folder, &display, arguments, scale);
        Self { viewer, _manager: manager, _server: server, display, window, folder }.once_shown()
    }

    /// The viewer must have been closed.
    fn reopen(mut self, arguments: &str) -> Self {
        (self.viewer, self.window) = launch(&self.folder, &self.display, arguments, "1");
        self.once_shown()
    }

    fn once_shown(self) -> Self {
        self.send("windowactivate --sync WINDOW");
        self.wait_for("the first frame", |picture| picture.mean_color()[2] > 15.0);
        self
    }

    fn send(&self, commands: &str) -> String {
        xdotool(&self.display, &commands.replace("WINDOW", &self.window)).expect(commands)
    }

    fn picture(&self) -> Image {
        without_messages(self.whole_picture())
    }

    fn whole_picture(&self) -> Image {
        let mut import = Command::new("import");
        // Not compressed, which would be most of the work.
        let output = import
            .args(["-silent", "-window", &self.window, "-define", "png:compression-level=0"])
            .args(["-define", "png:compression-filter=0", "png24:-"])
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        assert!(output.status.success(), "no screenshot; has the viewer stopped?");
        Image::from_png(&output.stdout)
    }

    #[track_caller]
    fn wait_for(&self, what: &str, holds: impl Fn(&Image) -> bool) -> Image {
        eventually(what, || Some(self.picture()).filter(&holds))
    }

    /// The processor time that the viewer has used, in hundredths of a second.
    fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.viewer.0.id())).unwrap();
        // Its 14th and 15th fields are the times in user and kernel mode.
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// The picture once it has not changed for a second, with the viewer idle. While the viewer compiles a shader its
    /// picture is still too, but out of date.
    #[track_caller]
    fn settled(&self) -> Image {
        eventually("a still picture", || {
            let (first, ticks) = (self.picture(), self.ticks());
            sleep(Duration::from_secs(1));
            let was_idle = self.ticks() - ticks < 5;
            was_idle.then(|| self.picture()).filter(|second| second.pixels == first.pixels)
        })
    }

    /// Sends input that must change the picture from the column `left` on, and gives the still picture after it.
    #[track_caller]
    fn changes(&self, before: &Image, left: usize, commands: &str) -> Image {
        self.send(commands);
        self.wait_for(commands, |picture| picture.differences(before, left) > 20);
        self.settled()
    }

    /// Closes the window as its close button does, and gives what the viewer printed.
    fn close(&mut self) -> String {
        self.send("key alt+F4");
        let (status, messages) = self.ended();
        assert!(status.success(), "{status}: {messages}");
        messages
    }

    fn ended(&mut self) -> (ExitStatus, String) {
        let status = eventually("the viewer to exit", || self.viewer.0.try_wait().unwrap());
        let mut messages = String::new();
        self.viewer.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        (status, messages)
    }
}

fn without_messages(mut picture: Image) -> Image {
    let kept = picture.height.saturating_sub(MESSAGE_ROWS).max(1);
    picture.pixels[kept * picture.width..].fill([0; 3]);
    picture
}

/// Gives the viewer and its window.
fn launch(folder: &Folder, display: &str, arguments: &str, scale: &str) -> (Process, String) {
    let mut command = folder.command(arguments);
    command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").stderr(Stdio::piped());
    // Most real GPUs cannot present to Xvfb.
    command.args(["--adapter", "llvmpipe"]);
    let viewer = spawn(command.env("WINIT_X11_SCALE_FACTOR", scale));
    (viewer, eventually("the window", || xdotool(display, "search --onlyvisible --name ^Stormo")))
}

fn xdotool(display: &str, commands: &str) -> Option<String> {
    let output = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", display).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn drag(button: u32, from: &str, to: &str) -> String {
    format!("mousemove --window WINDOW {from} mousedown {button} mousemove --window WINDOW {to} mouseup {button}")
}

#[test]
fn the_viewer_answers_the_pointer_and_the_keys() {
    let mut desktop = Desktop::open("--count 300 --size 800x500 --paused", "1");
    desktop.send("mousemove --window WINDOW 600 100");
    let first = desktop.settled();
    sleep(Duration::from_secs(2));
    assert_eq!(first.differences(&desktop.picture(), 0), 0, "paused and untouched");

    let stepped = desktop.changes(&first, PAST_PANEL, "key s");
    let mut picture = desktop.changes(&stepped, PAST_PANEL, "key r");
    assert_eq!(picture.differences(&first, 0), 0, "a reset returns to the start");

    let (orbit, pan) = (drag(1, "500 200", "600 240"), drag(3, "500 200", "560 200"));
    let shift_pan = format!("keydown shift {} keyup shift", drag(1, "500 200", "500 260"));
    for commands in [&orbit, "click --repeat 3 4", "click 5", &pan, &shift_pan, "key f"] {
        picture = desktop.changes(&picture, PAST_PANEL, commands);
    }

    let on_panel = format!(
        "{} click 4",
        drag(1, "150 34", "700 100").replace("mouseup 1", "mouseup 1 mousemove --window WINDOW 14 300")
    );
    desktop.send(&on_panel);
    assert_eq!(desktop.settled().differences(&picture, PAST_PANEL), 0, "input on the panel stays there");

    for commands in
        ["mousemove --window WINDOW 600 100 key n", "key question", "key Escape", "key h", "key Tab", "key Tab"]
    {
        picture = desktop.changes(&picture, 0, commands);
    }
    // The shark is on. After a reset it stands ahead of the school, in a picture that is otherwise the same.
    let zoomed_out = desktop.changes(&picture, PAST_PANEL, "click --repeat 10 5");
    let hunted = desktop.changes(&zoomed_out, PAST_PANEL, "key r");
    picture = desktop.changes(&hunted, 0, "key h key r");
    assert!((20..9000).contains(&picture.differences(&hunted, PAST_PANEL)), "the shark alone has gone");

    // Were the pause lost in a change of scene, the picture would never settle.
    picture = desktop.changes(&picture, PAST_PANEL, "key 2");
    assert!(
        picture.mean_color()[0] > picture.mean_color()[2]
            && desktop.send("getwindowname WINDOW") == "Stormo: starlings"
    );
    picture = desktop.changes(&picture, PAST_PANEL, "mousemove --window WINDOW 60 98 click 1");
    assert_eq!(desktop.send("getwindowname WINDOW"), "Stormo: fish");

    // The fish kept their edits, which can still be undone.
    let undone = desktop.changes(&picture, 0, "mousemove --window WINDOW 600 100 key ctrl+z");
    let larger = desktop.changes(&undone, 0, "key ctrl+plus");
    picture = desktop.changes(&larger, 0, "key ctrl+0 key ctrl+shift+z");

    desktop.send("key space");
    for _ in 0..3 {
        picture = desktop.wait_for("motion", |next| next.differences(&picture, PAST_PANEL) > 1000);
    }
    desktop.send("key p");
    desktop.settled();
    assert!(!desktop.close().contains(FEWER_BOIDS), "a count that was given is kept");
}

#[test]
fn a_saved_moment_renders_the_view_that_was_on_screen() {
    let mut desktop = Desktop::open("starlings --count 300 --size 640x400 --paused --set look.quality=low", "1");
    let mut picture = desktop.settled();
    let mut screens = Vec::new();
    // Three saves: a run with a predator; the same from a ride; and a run whose rules changed on the way, rewound.
    let first = format!(
        "key --delay 30 --repeat 20 s key h key --delay 30 --repeat 40 s {} click 4",
        drag(1, "500 200", "560 180")
    );
    for (number, commands) in [
        (1, first.as_str()),
        (2, "key v key v sleep 1 key --repeat 10 s"),
        (3, "key v key v key n key --delay 30 --repeat 90 s key Left sleep 1 key f"),
    ] {
        picture = desktop.changes(&picture, PAST_PANEL, commands);
        desktop.changes(&picture, 0, "key ctrl+s");
        desktop.send(&format!("type moment{number}"));
        desktop.send("key Return");
        eventually("the moment", || desktop.folder.path(&format!("moment{number}.stormo")).exists().then_some(()));
        picture = desktop.changes(&desktop.settled(), 0, "key Escape key F12");
        eventually("the screenshot", || desktop.folder.path(&format!("stormo-{number}.png")).exists().then_some(()));
        let screen = desktop.changes(&picture, 0, "key Tab");
        let screenshot = desktop.folder.image(&format!("stormo-{number}.png"));
        screens.push(screenshot.pixels.clone());
        assert_eq!(screen.differences(&without_messages(screenshot), 0), 0);
        picture = desktop.changes(&screen, 0, "key Tab");
    }
    let messages = desktop.close();
    let commands: Vec<&str> = messages.lines().filter_map(|line| line.strip_prefix("stormo ")).collect();
    assert_eq!(commands.len(), screens.len(), "{messages}");
    for (command, screen) in commands.into_iter().zip(screens) {
        let (command, _) = command.split_once(" --out ").unwrap();
        let words = shlex::split(&format!("{command} --frames 0..0 --out again.png")).unwrap();
        assert!(desktop.folder.command("").args(words).status().unwrap().success(), "{command}");
        let again = desktop.folder.image("again.png");
        let pairs = again.pixels.iter().zip(&screen);
        let unlike = pairs.filter(|(again, screen)| again[1].abs_diff(screen[1]) > 2).count();
        assert!(unlike < 100, "{command}: {unlike} pixels are unlike");
    }
}

#[test]
fn obstacles_and_scares_are_played_with_and_settings_outlive_the_window() {
    let mut desktop = Desktop::open("sandbox --size 880x500 --paused --set look.color_by=species", "1");
    let click = |place: &str| format!("mousemove --window WINDOW {place} click 1 mousemove --window WINDOW 14 14");
    desktop.send("mousemove --window WINDOW 14 14");
    // The first step sorts the boids. Until then a click may, which changes which of two that overlap is drawn on top.
    let bare = desktop.changes(&desktop.settled(), PAST_PANEL, "key s");
    let previewed = desktop.changes(&bare, PAST_PANEL, "mousemove --window WINDOW 600 250");
    let placed = desktop.changes(&previewed, PAST_PANEL, &click("600 250"));
    assert_ne!(placed.pixels[250 * 880 + 600], bare.pixels[250 * 880 + 600]);
    assert_eq!(desktop.changes(&placed, PAST_PANEL, &click("608 242")).differences(&bare, PAST_PANEL), 0, "removed");
    let dropped = desktop.changes(&desktop.settled(), 0, "key o");
    assert_eq!(desktop.changes(&dropped, 0, "key c").differences(&bare, PAST_PANEL), 0, "they are cleared");

    let boids_at_pointer = |picture: &Image| {
        let is_near = |index: usize| ((index % 880) as f32 - 600.0).hypot((index / 880) as f32 - 250.0) < 45.0;
        picture.pixels.iter().enumerate().filter(|(index, pixel)| is_near(*index) && pixel[2] > 120).count()
    };
    let steps = "mousemove --window WINDOW 600 250 key --delay 30 --repeat 60 s";
    let calm = desktop.changes(&bare, PAST_PANEL, steps);
    let reset = desktop.changes(&calm, PAST_PANEL, &format!("key r mousemove --window WINDOW {TOOLS_TAB}"));
    // The pointer stays where it is, since egui loses a click if a move follows within the same slow frame.
    let tools = desktop.changes(&reset, 0, "click 1");
    let hovering = desktop.changes(&tools, 0, &format!("mousemove --window WINDOW {SCARE_BUTTON}"));
    let chosen = desktop.changes(&hovering, 0, "click 1");
    let [calm, scared] = [calm, desktop.changes(&chosen, PAST_PANEL, steps)].each_ref().map(boids_at_pointer);
    assert!(calm > 50 && scared < calm / 4, "{calm} pixels of boids by the pointer, and {scared} when it scares");

    let left = desktop.changes(&chosen, 0, "mousemove --window WINDOW 14 14 key Escape key n key h key o key r");
    desktop.close();
    let mut desktop = desktop.reopen("--paused");
    desktop.wait_for("all as it was left", |picture| picture.differences(&left, PAST_PANEL) < 8000);
    assert_eq!(desktop.settled().differences(&left, PAST_PANEL), 0);

    desktop.close();
    let mut desktop = desktop.reopen("--fresh --count 10");
    assert_eq!((desktop.send("getwindowname WINDOW"), desktop.picture().width), ("Stormo: fish".into(), 1280));
    desktop.close();
    desktop.folder.write("config/stormo/settings.toml", "format = 1\n[vie");
    let mut desktop = desktop.reopen("--size 400x300");
    assert!(desktop.close().contains("set aside"));
    assert_eq!(desktop.folder.read("config/stormo/settings-unused-1.toml"), "format = 1\n[vie");
}

#[test]
fn a_saved_file_is_reloaded_even_in_a_pause() {
    let mut desktop = Desktop::open("sandbox --size 600x400 --paused", "1");
    desktop.close();
    desktop.folder.write("mine.toml", "base = 'sandbox'");
    let mut desktop = desktop.reopen("mine.toml --paused");
    desktop.folder.write("mine.toml", "base = 'sandbox'\nlook.backdrop = 'plain'");
    desktop.wait_for("the new backdrop", |picture| picture.mean_color()[0] > 100.0);
    desktop.close();
    desktop.folder.write("mine.toml", "base = 'sandbox'\nlook.backdrop = 'water'");
    let desktop = desktop.reopen("--paused");
    desktop.wait_for("a change made while it was closed", |picture| {
        picture.mean_color()[2] > 2.0 * picture.mean_color()[0]
    });
}

#[test]
fn the_viewer_survives_hidpi_resizing_and_minimizing() {
    let mut desktop = Desktop::open("--size 400x300", "2");
    assert_eq!(desktop.picture().width, 800);
    for (width, height) in [(1, 1), (900, 40), (700, 500)] {
        desktop.send(&format!("windowsize WINDOW {width} {height}"));
        desktop.wait_for("the new size", |picture| (picture.width, picture.height) == (width, height));
    }
    desktop.send("windowminimize --sync WINDOW sleep 1 windowactivate --sync WINDOW");
    let restored = desktop.wait_for("water in the corner", |picture| picture.pixels[699][2] > 100);
    desktop.wait_for("motion", |picture| picture.differences(&restored, 0) > 1000);
    let messages = desktop.close();
    assert!(
        messages.contains(FEWER_BOIDS) && messages.contains("of 20000 animals"),
        "a slow adapter starts with fewer, and says so: {messages}"
    );
}

#[test]
fn a_window_that_is_destroyed_ends_the_viewer_with_its_settings_kept() {
    let mut desktop = Desktop::open("sandbox --count 123 --size 400x300", "1");
    desktop.send("key o windowclose WINDOW");
    let messages = desktop.ended().1;
    assert!(!messages.contains("panicked"), "{messages}");
    assert!(desktop.folder.read("config/stormo/settings.toml").contains("count = 123"));
}

#[test]
fn with_no_display_the_viewer_says_what_to_do() {
    let output = Folder::new().command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_fails(&output, 1, &["cannot open a window", "stormo render"]);
}

#[test]
fn a_track_file_plays_and_returns_to_its_start() {
    let tracks = Folder::new();
    tracks.write("circles.csv", crate::played::circles());
    let mut desktop =
        Desktop::open(&format!("--tracks {} --size 800x500 --paused", tracks.path("circles.csv").display()), "1");
    assert!(desktop.send("getwindowname WINDOW").ends_with("circles.csv"));
    desktop.send("mousemove --window WINDOW 600 100");
    let first = desktop.settled();
    let later = desktop.changes(&first, PAST_PANEL, "key --delay 30 --repeat 20 s");
    let again = desktop.changes(&later, PAST_PANEL, "key r");
    assert_eq!(again.differences(&first, PAST_PANEL), 0);
    desktop.close();
}
