//! Predators that eat, and evolution.

use std::collections::BTreeMap;

use stormo::Animal;

use crate::support::*;

fn by_id(boids: Vec<Animal>) -> BTreeMap<u32, Animal> {
    boids.into_iter().map(|boid| (boid.id, boid)).collect()
}

#[test]
fn the_eaten_never_return_and_no_id_is_reused() {
    for settings in
        ["evolution.enabled=false predator.catch_radius=0", "evolution.enabled=false", "evolution.population_limit=1.3"]
    {
        let scene = scene("evolution", &format!("count=400 {settings}"));
        let (keys, mut simulation) = (Settings::of(&scene), start(&scene));
        let (mut before, mut next_id, mut gone) = (by_id(simulation.boids().unwrap()), 400, 0);
        for _ in 0..250 {
            let predators = simulation.predators().unwrap();
            let boids = after(&mut simulation, 1);
            let (count, now) = (boids.len(), by_id(boids));
            assert!(count == now.len() && count <= 520 && count == simulation.count().unwrap() as usize);
            for id in now.keys().filter(|id| !before.contains_key(id)) {
                assert_eq!(*id, next_id);
                next_id += 1;
            }
            for (id, was) in &before {
                let apart = |other: &Animal| short_way(position(other) - position(was), keys.wrap()).length();
                let gap = predators.iter().map(apart).fold(f64::MAX, f64::min) - keys.number("predator.0.catch_radius");
                let is_starved = was.heritage.is_some_and(|own| own.energy < 0.0);
                let genes = |boid: &Animal| boid.heritage.map(|own| (own.flee, own.cohesion));
                match now.get(id) {
                    Some(is) => {
                        assert!(apart(is) < 0.35 && genes(is) == genes(was) && (gap > -1e-4 || simulation.steps() == 1))
                    }
                    None => assert!(gap < 0.6 || is_starved, "{was:?}"),
                }
                gone += u32::from(!now.contains_key(id));
            }
            before = now;
        }
        println!("{settings}: {gone} gone, {} born", next_id - 400);
        assert_eq!((gone > 20, next_id > 420), (!settings.contains("catch_radius"), settings.contains("limit")));
    }
}

#[test]
fn the_files_count_the_eaten_and_give_the_weights() {
    let folder = Folder::new();
    let tracks =
        folder.run("run evolution --count 200 --warmup 1 --seconds 5 --every 150 --out - --measures measures.csv");
    assert!(tracks.lines().next().unwrap().ends_with(",neighbors,energy,separation,alignment,cohesion,flee"));
    let last = tracks.lines().filter(|row| row.starts_with("150,") && row.contains(",boid,"));
    let flees: Vec<f64> = last.map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();
    let measures = folder.read("measures.csv");
    let rows: Vec<Vec<&str>> = measures.lines().map(|row| row.split(',').collect()).collect();
    let cell = |row: usize, name: &str| {
        rows[row][rows[0].iter().position(|column| *column == name).unwrap()].parse::<f64>().unwrap()
    };
    assert!(cell(1, "eaten") == 0.0 && cell(2, "eaten") > 5.0 && cell(2, "count") == flees.len() as f64);
    assert_eq!(cell(2, "count"), cell(1, "count") + cell(2, "born") - cell(2, "eaten") - cell(2, "starved"));
    assert!((cell(2, "flee") / mean(&flees, |flee| *flee) - 1.0).abs() < 1e-5);

    let all_eaten = "sandbox --count 30 --set predator.enabled=true --set predator.catch_radius=99 --steps 5";
    assert!(folder.run(&format!("run {all_eaten} --measures - --links links.csv")).ends_with(",0,,,,,,0,,30\n"));
}

#[test]
fn with_no_food_all_starve() {
    let scene = scene("evolution", "count=50 evolution.food=0 evolution.cost=1 predator.enabled=false");
    let mut simulation = start(&scene);
    assert_eq!([10, 120].map(|steps| after(&mut simulation, steps).len()), [50, 0]);
}

#[test]
fn flee_rises_under_a_predator_that_eats_and_not_without_one() {
    // With no predator, food is made short, so that boids still die and are born, and genes still mutate.
    let turnover = "predator.enabled=false evolution.sharing=0 evolution.cost=0.5";
    let [safe, hunted] = [turnover, ""].map(|settings| {
        [1, 2, 3, 4].map(|seed| {
            let scene = scene("evolution", &format!("seed={seed} {settings}"));
            let mut simulation = start(&scene);
            let [first, last] = [0, scene.steps_in(60.0)].map(|steps| after(&mut simulation, steps));
            assert!(last.last().unwrap().id > scene.count() + 50, "too few were born");
            let flee = |boids: &[Animal]| mean(boids, |boid| boid.heritage.unwrap().flee.into());
            flee(&last) / flee(&first)
        })
    });
    println!("flee grew {hunted:.2?} times when hunted, and {safe:.2?} when not");
    // From seed to seed they spread by 0.09 and 0.03, about means of 1.24 and 1.
    assert!(mean(&hunted, |growth| *growth) > 1.1 && mean(&safe, |growth| *growth) < 1.05);
}
