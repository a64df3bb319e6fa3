//! Random valid scenes, over the whole range of every setting, for tests.

use fastrand::Rng;
use toml::Value;

use super::setting::Range;
use super::{BUILT_IN, Scene, Section, Setting};

/// A number in the range, which is most often one of its ends or of a random order of magnitude.
fn number(random: &mut Rng, range: &Range) -> f64 {
    let (low, high) = (range.start().max(-1e12), range.end().min(1e12));
    let magnitude = high * 10_f64.powf(-random.f64() * if random.bool() { 9.0 } else { 45.0 });
    let picks = [low, high, 0.0, low + random.f64() * (high - low), magnitude, -magnitude, 3.0 * random.f64()];
    picks[random.usize(..picks.len())].clamp(low, high)
}

fn change_setting<S: Section>(random: &mut Rng, section: &mut S) {
    let Setting { key, range, put, words, .. } = &S::SETTINGS[random.usize(..S::SETTINGS.len())];
    // Large values of these keys would only make a test slow.
    let range = if ["count", "resolution", "population_limit"].contains(key) {
        *range.start()..=*range.start() + 9.0
    } else {
        range.clone()
    };
    let point = |random: &mut Rng| Value::Array((0..3).map(|_| number(random, &range).into()).collect());
    let values = [
        Value::Array((0..random.usize(1..5)).map(|_| point(random)).collect()),
        point(random),
        number(random, &range).into(),
        Value::Integer(number(random, &range) as i64),
        random.bool().into(),
        random.choice(*words).map_or(format!("=\"{}\n", random.u8(..)).into(), |word| Value::from(*word)),
    ];
    // `put` refuses values of the wrong type, so this sets the first value that suits the setting.
    values.iter().find_map(|value| put(section, value, &range));
}

fn change_list<S: Section + Clone>(random: &mut Rng, list: &mut Vec<S>, least: usize) {
    match random.u8(..12) {
        0 if list.len() > least => drop(list.remove(random.usize(..list.len()))),
        1 if list.len() < 4 => list.push(S::default()),
        _ if list.is_empty() => list.push(S::default()),
        _ => {
            let index = random.usize(..list.len());
            change_setting(random, &mut list[index]);
        }
    }
}

impl Scene {
    /// Makes one change, which may leave it invalid.
    pub(crate) fn change_at_random(&mut self, random: &mut Rng) {
        match random.u8(..40) {
            0 => change_setting(random, &mut self.run),
            1..=2 => change_setting(random, &mut self.world),
            3..=6 => change_list(random, &mut self.predators, 0),
            7..=8 => change_list(random, &mut self.obstacles, 0),
            9 => change_list(random, &mut self.goals, 0),
            10 => change_list(random, &mut self.vortices, 0),
            11 => change_setting(random, &mut self.flow),
            12 => change_setting(random, &mut self.pheromone),
            13 => change_setting(random, &mut self.evolution),
            14..=15 => change_setting(random, &mut self.camera),
            16..=17 => change_setting(random, &mut self.look),
            18 => change_setting(random, &mut self.measures),
            19 => change_setting(random, &mut self.ground),
            _ => change_list(random, &mut self.species, 1),
        }
        // Only baking a mesh shows whether it is closed, so `check` would pass one that cannot be a container.
        for obstacle in self.obstacles.iter_mut().filter(|obstacle| obstacle.mesh.is_some()) {
            obstacle.inside = false;
        }
    }

    /// A built-in scene with a few changes, or very many.
    pub(crate) fn random(random: &mut Rng) -> Self {
        let mut scene = Self::built_in(BUILT_IN[random.usize(..BUILT_IN.len())].name).unwrap();
        scene.predators.iter_mut().for_each(|predator| predator.enabled = true);
        scene.share_count(random.u32(..80));
        for _ in 0..1 << random.u8(1..10) {
            let mut changed = scene.clone();
            changed.change_at_random(random);
            if changed.check().is_ok() && changed.count() < 300 {
                scene = changed;
            }
        }
        scene
    }
}

/// The seeds of a property test. `STORMO_SEEDS=A..B` tries others.
pub(crate) fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    let asked = std::env::var("STORMO_SEEDS").ok();
    let ends = asked
        .as_ref()
        .and_then(|range| range.split_once(".."))
        .map(|ends| <[&str; 2]>::from(ends).map(|end| end.parse().unwrap()));
    let [first, end] = ends.unwrap_or([0, usual]);
    (first..end).inspect(|seed| println!("seed {seed}")).map(Rng::with_seed)
}

#[test]
fn any_scene_reads_back_from_its_own_text() {
    for mut random in seeds(200) {
        let scene = Scene::random(&mut random);
        assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap_or_else(|error| panic!("{error}")), scene);
    }
}
