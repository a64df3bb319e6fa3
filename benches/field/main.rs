//! Compares the built-in scenes with field data, and writes the tables in docs/model.md.
//!
//! `cargo bench --bench field [-- STUDY...]`. With `--from-seed N` it only prints, for tuning on other seeds.

mod measurement;
mod silhouette;
mod snapshot;
mod studies;
mod trial;
mod waves;

use std::error::Error;
use std::io::Write;
use std::path::Path;

use clap::Parser;
use stormo::Gpu;

use self::studies::{STUDIES, Study};

#[derive(Parser)]
struct Options {
    /// The tables to make; all, if none is named
    #[arg(value_parser = STUDIES.map(|study| study.name))]
    studies: Vec<String>,
    /// Runs from this seed on, and leaves the manual as it is
    #[arg(long)]
    from_seed: Option<u32>,
    /// Cargo passes this under `cargo bench`, but not under `cargo test`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    if !options.bench {
        return Ok(());
    }
    let gpu = pollster::block_on(Gpu::new(None))?;
    let is_wanted =
        |study: &&Study| options.studies.is_empty() || options.studies.iter().any(|name| name == study.name);
    for Study { name, seeds, run } in STUDIES.iter().filter(is_wanted) {
        let first = options.from_seed.unwrap_or(seeds.start);
        let last = first + seeds.len() as u32 - 1;
        let mut results = Vec::new();
        for seed in first..=last {
            let measurements = run(&gpu, seed)?;
            eprintln!(
                "{name}, seed {seed}: {:.3?}",
                measurements.iter().map(|measurement| measurement.value).collect::<Vec<f64>>()
            );
            results.push(measurements);
        }
        let seeds = if last > first { format!("Seeds {first} to {last}") } else { format!("Seed {first}") };
        let table = format!("{}\n{seeds}, on {}.\n", measurement::table(&results), gpu.name());
        println!("{name}\n\n{table}");
        if options.from_seed.is_none() {
            put_in_manual(name, &table)?;
        }
    }
    Ok(())
}

/// Replaces what lies between `<!-- NAME -->` and the next `<!-- end -->`.
fn put_in_manual(name: &str, table: &str) -> Result<(), Box<dyn Error>> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let (path, mark) = (docs.join("model.md"), format!("<!-- {name} -->\n"));
    let manual = std::fs::read_to_string(&path)?;
    let parts = manual.split_once(&mark).and_then(|(before, rest)| Some((before, rest.split_once("<!-- end -->")?.1)));
    let (before, after) = parts.ok_or_else(|| format!("{} has no place marked {mark}", path.display()))?;
    let mut beside = tempfile::NamedTempFile::new_in(&docs)?;
    write!(beside, "{before}{mark}{table}<!-- end -->{after}")?;
    beside.as_file().set_permissions(path.metadata()?.permissions())?;
    beside.persist(&path)?;
    Ok(())
}
