mod groups;
mod images;

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use glam::{DVec3, Vec3};
pub use groups::*;
pub use images::*;
use stormo::{Animal, Gpu, Scene, Simulation};

/// A device runs one thing at a time, so each test has one to itself, and leaves it with its shaders to a later one.
static IDLE_GPUS: Mutex<Vec<&'static Gpu>> = Mutex::new(Vec::new());

struct Loan(&'static Gpu);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE_GPUS.lock().unwrap().push(self.0);
    }
}

/// With no adapter this fails, and so does every test that needs one.
pub fn gpu() -> &'static Gpu {
    thread_local! {
        static LOAN: Loan = {
            let idle = IDLE_GPUS.lock().unwrap().pop();
            Loan(idle.unwrap_or_else(|| Box::leak(pollster::block_on(Gpu::new(None)).unwrap().into())))
        };
    }
    LOAN.with(|loan| loan.0)
}

/// Applies `KEY=VALUE` words. A key with no dot is a species' key.
pub fn with(mut scene: Scene, settings: &str) -> Scene {
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        let is_whole = key.contains('.') || ["seed", "rate"].contains(&key);
        scene.set(&if is_whole { key.into() } else { format!("species.{key}") }, value).unwrap();
    }
    scene
}

pub fn scene(name: &str, settings: &str) -> Scene {
    with(Scene::built_in(name).unwrap(), settings)
}

/// A scene in which nothing steers, but for what `settings` turns back on.
pub fn still(name: &str, settings: &str) -> Scene {
    let off = "world.edges=open separation=0 alignment=0 cohesion=0 shelter=0 turn=0 level=0 cruise=0 jitter=0 \
               flee=0 alarm=0 home=0 height=0 sink=0 far_sight=0 flow.gusts=0 variety=0";
    scene(name, &format!("{off} {settings}"))
}

pub fn start(scene: &Scene) -> Simulation {
    Simulation::new(gpu(), scene).unwrap()
}

/// Starts from (position, velocity) pairs, numbered in order.
pub fn start_with(scene: &Scene, boids: &[([f32; 3], [f32; 3])]) -> Simulation {
    let boids: Vec<Animal> = boids.iter().zip(0..).map(|(boid, id)| Animal::new(id, boid.0, boid.1)).collect();
    Simulation::with_boids(gpu(), scene, &boids).unwrap()
}

pub fn after(simulation: &mut Simulation, steps: u32) -> Vec<Animal> {
    simulation.step(steps).unwrap();
    simulation.boids().unwrap()
}

pub fn position(animal: &Animal) -> DVec3 {
    animal.precise_position().into()
}

pub fn velocity(animal: &Animal) -> DVec3 {
    Vec3::from(animal.velocity).as_dvec3()
}

pub fn mean<T>(items: &[T], of: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(of).sum::<f64>() / items.len() as f64
}

pub fn order(boids: &[Animal]) -> f64 {
    boids.iter().map(|boid| velocity(boid).normalize_or_zero()).sum::<DVec3>().length() / boids.len() as f64
}

pub fn in_cube(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// A scene's settings, read back from its own TOML.
pub struct Settings {
    table: toml::Table,
    /// Asked for at every pair of boids.
    wrap: Option<DVec3>,
}

impl Settings {
    pub fn of(scene: &Scene) -> Self {
        let settings = Self { table: scene.to_toml().parse().unwrap(), wrap: None };
        Self { wrap: (settings.word("world.edges") == "wrap").then(|| settings.world_size()), ..settings }
    }

    /// By dotted path, with positions for lists.
    pub fn value(&self, path: &str) -> &toml::Value {
        let mut keys = path.split('.');
        let top = &self.table[keys.next().unwrap()];
        keys.fold(top, |value, key| key.parse::<usize>().map_or_else(|_| &value[key], |index| &value[index]))
    }

    pub fn number(&self, path: &str) -> f64 {
        let value = self.value(path);
        value.as_float().unwrap_or_else(|| value.as_integer().unwrap() as f64)
    }

    /// How many entries a list such as `obstacle` has.
    pub fn entries(&self, list: &str) -> usize {
        self.table.get(list).map_or(0, |entries| entries.as_array().unwrap().len())
    }

    pub fn word(&self, path: &str) -> &str {
        self.value(path).as_str().unwrap()
    }

    pub fn world_size(&self) -> DVec3 {
        [0, 1, 2].map(|axis| f64::from(self.number(&format!("world.size.{axis}")) as f32)).into()
    }

    /// The world's size, if it wraps.
    pub fn wrap(&self) -> Option<DVec3> {
        self.wrap
    }
}

pub fn short_way(offset: DVec3, wrap: Option<DVec3>) -> DVec3 {
    wrap.map_or(offset, |size| offset - size * (offset / size).map(f64::round_ties_even))
}

/// Of a CSV with no quotes.
pub fn column<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let index = table.lines().next().unwrap().split(',').position(|own| own == name).unwrap();
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

pub fn numbers(table: &str, name: &str) -> Vec<f64> {
    column(table, name).into_iter().map(|cell| cell.parse().unwrap()).collect()
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], within: f64) {
    assert!(!found.is_empty() && found.len() == expected.len(), "{} numbers, not {}", found.len(), expected.len());
    let off = found.iter().zip(expected).find(|(found, expected)| (*found - *expected).abs() > within);
    assert!(off.is_none() && !found.iter().any(|number| number.is_nan()), "{off:?} differ by over {within}");
}

/// Only a hang should reach this.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(100));
    }
}

/// A scratch folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stormo"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"));
        command
    }

    /// Runs a command that must succeed, and gives its standard output.
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must succeed, and gives its standard error.
    pub fn log(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stderr).unwrap()
    }

    /// Calls a function of tests/readers/check.py, and gives what it prints.
    pub fn read_with_python(&self, arguments: &str) -> String {
        let mut python = Command::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/readers/bin/python"));
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/check.py")).args(arguments.split_whitespace());
        let output = python.current_dir(self.0.path()).output().expect("the readers, which scripts/test installs");
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must be refused as bad input, with each of `words` in its message.
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        assert_fails(&self.command(arguments).output().unwrap(), 2, words);
    }
}

#[track_caller]
pub fn assert_fails(output: &Output, status: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{words:?}: {message}");
    assert!(words.iter().all(|word| message.contains(word)) && !message.contains("panicked"), "{words:?}: {message}");
}
