//! The examples at the end of each command's help.

pub(super) const ALL: &str = "Examples:
  stormo
  stormo starlings --count 100k
  stormo --tracks filmed.csv
  stormo render fish --seconds 3 --out fish.mp4
  stormo run sandbox --measures measures.csv";

pub(super) const RUN: &str = "Examples:
  stormo run starlings --count 5k --every 6 --out tracks.csv
  stormo run sandbox --set species.jitter=8 --measures -
  stormo run fish --count 3k --seconds 3 --fps 30 --out flock.usdc
  stormo run --tracks trajectories.npy --scale 0.0004 --out tracks.parquet
  stormo run evolution --seconds 600 --save long.stormo
  stormo run --resume long.stormo --seconds 600 --save long.stormo";

pub(super) const RENDER: &str = "Examples:
  stormo render starlings --size 1920x1080 --out starlings.png
  stormo render fish --set predator.enabled=true --seconds 3 --out shark.mp4
  stormo render logo --seconds 11 --fps 24000/1001 --transparent --out logo-%04d.exr
  stormo render bait-ball --warmup 5 --seconds 4 --loop --out ball.mp4
  stormo render fish --tracks filmed.csv --out filmed.mp4
  stormo render --resume strike.stormo --seconds 5 --out strike.mp4";

pub(super) const ANALYZE: &str = "Examples:
  stormo analyze tracks.csv
  stormo analyze fishDLC.h5 --fps 50 --scale 0.0004 --report fish.html
  stormo analyze filmed.csv model.parquet --report both.html";

pub(super) const SWEEP: &str = "Example:
  stormo sweep sandbox --vary species.jitter=0,5,10 --seeds 3 --out sweep.csv";

pub(super) const BENCH: &str = "Examples:
  stormo bench
  stormo bench starlings --count 100k --json";

pub(super) const CHECK: &str = "Examples:
  stormo check
  stormo check --adapter @2 --json";

pub(super) const SCENES: &str = "Examples:
  stormo scenes
  stormo scenes fish > mine.toml";

pub(super) const COMPLETIONS: &str = "Examples:
  source <(stormo completions bash)
  stormo completions fish > ~/.config/fish/completions/stormo.fish";

#[test]
fn every_example_is_a_command_line_that_stormo_takes() {
    use clap::Parser;
    for line in
        [ALL, RUN, RENDER, ANALYZE, SWEEP, BENCH, CHECK, SCENES, COMPLETIONS].iter().flat_map(|all| all.lines().skip(1))
    {
        let command = line[line.find("stormo").unwrap()..].split(['>', ')']).next().unwrap();
        super::Cli::try_parse_from(command.split_whitespace()).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}
