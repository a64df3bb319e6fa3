//! The options that every command with a scene shares.

use std::path::{Path, PathBuf};

use clap::Args;

use super::values;
use crate::error::{Error, Result, suggest};
use crate::gpu::Gpu;
use crate::io::{Target, read_boids};
use crate::scene::{BUILT_IN, BuiltIn, Overrides, Scene};
use crate::sim::{Animal, Simulation};

#[derive(Args, Clone)]
#[command(next_help_heading = "Scene options")]
pub(super) struct SceneOptions {
    /// The number of boids in all, such as 5000, 250k or 2M. A larger flock gets a larger world
    #[arg(long, value_name = "N", value_parser = values::count, allow_hyphen_values = true)]
    pub count: Option<u32>,
    /// Overrides a scene key, such as species.cohesion=0.5; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::assignment)]
    set: Vec<(String, String)>,
    /// The random seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..), allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Starts from the boids in a track file, at its last step
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// The track file's own name for a column, such as x=pos_x; repeatable
    #[arg(long, value_name = "COLUMN=NAME", value_parser = values::column, requires = "init")]
    column: Vec<(String, String)>,
    /// Picks the GPU whose name contains TEXT
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
}

/// All that a run starts from, read and checked before any GPU is opened.
pub(super) struct Setup {
    pub scene: Scene,
    pub boids: Option<Vec<Animal>>,
    pub adapter: Option<String>,
    inputs: Vec<Target>,
}

impl SceneOptions {
    pub fn overrides(&self) -> Overrides {
        Overrides { count: self.count, set: self.set.clone(), seed: self.seed }
    }

    pub fn load(&self, name: &str) -> Result<Setup> {
        self.apply(open_scene(name)?, name)
    }

    /// `name` is where the scene came from.
    pub fn apply(&self, scene: Scene, name: &str) -> Result<Setup> {
        let scene = self.overrides().apply(scene)?;
        let boids = self.init.as_ref().map(|path| read_boids(path, &self.column, &scene)).transpose()?;
        if boids.as_ref().is_some_and(Vec::is_empty) {
            eprintln!("warning: the --init file has a header but no boids");
        }
        let inputs = self.init.iter().map(PathBuf::as_path).chain([Path::new(name)]).map(Target::file).collect();
        Ok(Setup { scene, boids, adapter: self.adapter.clone(), inputs })
    }
}

fn open_scene(name: &str) -> Result<Scene> {
    let (names, path) = (BUILT_IN.map(|built_in| built_in.name), Path::new(name));
    if BuiltIn::named(name).is_some() {
        Scene::built_in(name)
    } else if path.exists() || path.extension().is_some() || path.components().count() > 1 {
        Scene::open(path)
    } else {
        let help = "`stormo --help` lists the commands";
        Err(Error::Input(format!("`{name}` is not a built-in scene or a file; {} ({help})", suggest(name, &names))))
    }
}

impl Setup {
    pub fn gpu(&self) -> Result<Gpu> {
        pollster::block_on(Gpu::new(self.adapter.as_deref()))
    }

    pub fn start(&self, gpu: &Gpu) -> Result<Simulation> {
        Simulation::from_either(gpu, &self.scene, self.boids.as_deref())
    }

    /// Where an option's output goes. Its extension must be one of `formats`, and it must not be an input.
    pub fn target(&self, option: &str, path: &Path, formats: &[&str]) -> Result<Target> {
        let refuse = |why: String| Err(Error::Input(format!("{option} {}: {why}", path.display())));
        let target = Target::file(path);
        if formats.contains(&"csv") && path == Path::new("-") {
            Ok(Target::Stdout)
        } else if !formats.iter().any(|format| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(format))) {
            let formats = formats.join(" or .");
            refuse(format!("the extension picks the format, and this one cannot be written; use .{formats}"))
        } else if self.inputs.contains(&target) {
            refuse("this is also an input, which would be lost; name another file".into())
        } else {
            Ok(target)
        }
    }
}
