//! What must hold of any run, however its work is split and whatever its GPU does.

use glam::DVec3;

use super::*;
use crate::error::Error;
use crate::flock::FlockBounds;
use crate::gpu::Budget;
use crate::measure::{Measures, Meter};
use crate::scene::random::seeds;
use crate::search::TaskQueue;

impl Simulation {
    /// `has_stepped` if every boid has since its speeds were last changed.
    pub(crate) fn assert_sound(&self, has_stepped: bool) {
        let (boids, scene) = (self.boids().unwrap(), self.scene());
        let is_finite = |animal: &Animal| {
            let genes =
                animal.heritage.map(|own| own.energy + own.separation + own.alignment + own.cohesion + own.flee);
            let others = [animal.bank, animal.beat, animal.effort, animal.fear, genes.unwrap_or(0.0)];
            [&animal.position[..], &animal.velocity, &others].concat().iter().all(|number| number.is_finite())
        };
        for animal in boids.iter().chain(&self.predators().unwrap()) {
            assert!(is_finite(animal), "{animal:?} at step {} of {scene:?}", self.steps());
        }
        for boid in boids.iter().filter(|_| has_stepped) {
            let (speed, kind) = (boid.own_velocity().as_dvec3().length(), &scene.species[boid.species as usize]);
            // Adding the flow and taking it off again rounds.
            let slack = 1e-15 + 2e-7 * DVec3::from(boid.flow.map(f64::from)).length();
            let least = if kind.land > 0.0 { 0.0 } else { kind.min_speed };
            let allowed = f64::from(least) * 0.9999 - slack..=f64::from(kind.max_speed) * 1.0001 + slack;
            assert!(allowed.contains(&speed), "{boid:?} at step {} of {scene:?}", self.steps());
        }
        assert!(boids.is_sorted_by(|one, next| one.id < next.id) && boids.len() == self.count().unwrap() as usize);
    }
}

fn gpu() -> Gpu {
    pollster::block_on(Gpu::new(None)).unwrap()
}

fn measure(simulation: &mut Simulation) -> Result<Measures> {
    Meter::new(&simulation.indexed).measure(&mut simulation.indexed.search_newest()?)?.wait()
}

#[test]
fn any_valid_scene_keeps_its_boids_finite_and_within_their_speeds() {
    let gpu = gpu();
    for mut random in seeds(60) {
        let scene = Scene::random(&mut random);
        let mut simulation = Simulation::new(&gpu, &scene).unwrap();
        simulation.allow_far_animals();
        for steps in [1, 1, 30] {
            simulation.step(steps).unwrap();
            simulation.assert_sound(true);
        }
        let all = measure(&mut simulation).unwrap();
        let waiting: u32 = sources::read_waiting(simulation.flock()).unwrap().iter().sum();
        assert_eq!(all.count + waiting + all.eaten + all.starved, scene.count() + all.born);
        let means = [all.order, all.milling, all.speed, all.nearest_distance, all.largest_group];
        assert!(means.into_iter().flatten().all(|mean| mean.is_finite() && mean >= 0.0), "{all:?}");
    }
}

/// Its boids, links and measures.
fn outcome(mut simulation: Simulation) -> (Vec<Animal>, Vec<Link>, String) {
    let measures = measure(&mut simulation).unwrap();
    (simulation.boids().unwrap(), simulation.links().unwrap(), format!("{measures:?}"))
}

fn hunted(name: &str, count: u32) -> Scene {
    let mut scene = Scene::built_in(name).unwrap();
    scene.share_count(count);
    scene.set("predator.enabled", "true").map(|()| scene).unwrap()
}

#[test]
fn work_in_slices_gives_the_same_bits() {
    let whole = gpu();
    let mut sliced = whole.clone();
    sliced.budget = Budget::fixed(30_000);
    for name in ["fish", "starlings", "evolution"] {
        let [whole, sliced] = [&whole, &sliced].map(|gpu| {
            let mut simulation = Simulation::new(gpu, &hunted(name, 700)).unwrap();
            simulation.step(40).map(|()| outcome(simulation)).unwrap()
        });
        assert!(whole == sliced, "{name}");
    }
}

#[test]
fn a_search_whose_density_cannot_be_awaited_is_sliced_as_for_the_worst_and_gives_the_same_bits() {
    let [awaited, unawaited] = [true, false].map(|can_wait| {
        let mut gpu = gpu();
        gpu.budget = Budget::fixed(1_000_000);
        let mut scene = Scene::built_in("fish").unwrap();
        scene.share_count(3000);
        let mut simulation = Simulation::new(&gpu, &scene).unwrap();
        let tasks: Vec<_> = Stage::ALL.into_iter().flat_map(|stage| simulation.stage_tasks(stage)).collect();
        let before = gpu.submissions();
        let scheduler = &mut simulation.indexed.scheduler;
        if can_wait { scheduler.run(tasks) } else { scheduler.run_without_waiting(TaskQueue::new(tasks)) }.unwrap();
        (gpu.submissions() - before, simulation.boids().unwrap())
    });
    // At the worst, 256 threads fill the budget.
    assert!(awaited.0 < 12 && unawaited.0 >= 12, "{} and {} submissions", awaited.0, unawaited.0);
    assert!(awaited.1 == unawaited.1);
}

/// The probes choose between these by when their answer comes, so a run would not repeat if they differed.
#[test]
fn crowded_cells_give_the_same_bits_whether_they_are_merged_or_ranked_and_with_the_tree_or_without() {
    let (gpu, mut random) = (gpu(), fastrand::Rng::with_seed(1));
    let mut scene = Scene::built_in("fish").unwrap();
    scene.set("species.radius", "0.002").and_then(|()| scene.set("species.personal_space", "0")).unwrap();
    let boid = |id: u32| {
        let side = [10.0, 0.01, 0.0, 0.1][id as usize % 4];
        Animal::new(id, [0; 3].map(|_| side * (random.f32() - 0.5)), [random.f32(), random.f32(), 0.0])
    };
    let boids: Vec<Animal> = (0..3001).map(boid).collect();
    let [merged, ranked] = [true, false].map(|may_be_crowded| {
        let mut simulation = Simulation::with_boids(&gpu, &scene, &boids).unwrap();
        let IndexedFlock { flock, index, .. } = &mut simulation.indexed;
        let mut tasks = [index.grid_tasks(flock), index.sort_tasks(flock, may_be_crowded)].concat();
        tasks.extend(if may_be_crowded { index.tree_tasks() } else { Vec::new() });
        tasks.extend(simulation.stage_tasks(Stage::Steer));
        gpu.dispatch(tasks.iter().map(|task| &task.dispatch));
        let in_order = gpu.read(&simulation.flock().buffers.newest.motions.cast::<u32>(), 4 * 3001).unwrap();
        (tasks.len(), in_order)
    });
    assert!(merged.0 > ranked.0 + 8 && merged.1 == ranked.1);
}

#[test]
fn a_small_clump_counts_as_crowded_even_at_a_step_whose_grid_fits_it_and_an_even_flock_never_does() {
    let (gpu, mut random) = (gpu(), fastrand::Rng::with_seed(1));
    let still = "[[species]]\nradius = 0\npersonal_space = 0\nmin_speed = 0\nmax_speed = 0";
    let scene = Scene::from_toml(still).unwrap();
    for tenths_in_clump in [0, 3, 5, 8] {
        let boid = |id: u32| {
            let side = if id % 10 < tenths_in_clump { 0.001 } else { 30.0 };
            Animal::new(id, [0; 3].map(|_| 1.0 + side * (random.f32() - 0.5)), [0.0; 3])
        };
        let mut simulation = Simulation::with_boids(&gpu, &scene, &(0..50_000).map(boid).collect::<Vec<_>>()).unwrap();
        for step in 0..12 {
            simulation.indexed.scheduler.forget_density();
            simulation.step(1).and_then(|()| simulation.wait()).unwrap();
            let scheduler = &mut simulation.indexed.scheduler;
            scheduler.poll_probes().unwrap();
            assert_eq!(scheduler.workload.may_be_crowded(), tenths_in_clump > 0, "{tenths_in_clump} at step {step}");
        }
    }
}

#[test]
fn each_run_of_a_batch_has_the_measures_that_it_has_alone() {
    let gpu = pollster::block_on(Gpu::for_batches(None)).unwrap();
    let every_rule = "species.neighbors=nearest species.group_limit=20 species.leadership=1 species.far_sight=1 \
                      flow.gusts=1 flow.current=[1,0,0] pheromone.enabled=true pheromone.resolution=16";
    for (name, counts, settings) in [("fish", [100, 1, 128], ""), ("evolution", [140, 200, 170], every_rule)] {
        let runs = [0, 1, 2].map(|run| {
            let mut scene = hunted(name, counts[run]);
            let settings = format!("{settings} seed={run} species.cohesion={run} evolution.population_limit=1.25");
            let pairs = settings.split_whitespace().filter_map(|setting| setting.split_once('='));
            pairs.for_each(|(key, value)| scene.set(key, value).unwrap());
            (scene, InitialState::Seed)
        });
        let kind = BatchKind::of(&runs[0].0).unwrap();
        assert!(runs.iter().all(|(scene, _)| BatchKind::of(scene) == Some(kind)));
        let mut batch = Batch::start(&gpu, kind, &runs).unwrap();
        batch.warm_up_by(|batch| batch.step(5)).and_then(|()| batch.step(150)).unwrap();
        for ((scene, _), in_batch) in runs.iter().zip(batch.measure().unwrap()) {
            let mut simulation = Simulation::new(&gpu, scene).unwrap();
            simulation.warm_up(5).and_then(|()| simulation.step(150)).unwrap();
            assert_eq!(format!("{:?}", in_batch.unwrap()), format!("{:?}", measure(&mut simulation).unwrap()));
        }
    }
}

/// The scheduler refuses a search that looks too long, so this one hides its length from the probes.
#[test]
fn a_search_that_the_driver_ends_early_fails_every_later_readback_of_that_flock_alone() {
    let mut gpu = gpu();
    gpu.alter_shader("total += run.y - run.x;", "total += min(run.y - run.x, 1u) * u32(total == 0u);");
    let toml = "world.edges = 'open'\n[[species]]\ncount = 150000\nradius = 0\npersonal_space = 0\n\
                [[species]]\nname = 'seer'\ncount = 3\nradius = 1000\nfov = 360";
    let mut simulation = Simulation::new(&gpu, &Scene::from_toml(toml).unwrap()).unwrap();
    let mut other = Simulation::new(&gpu, &hunted("fish", 100)).unwrap();
    match simulation.step(1).and_then(|()| simulation.boids()) {
        Ok(boids) => assert!(boids[150_000..].iter().all(|seer| seer.neighbors == 150_002)),
        Err(error) => {
            assert!(gpu.faults.limits_loops && error.to_string().contains("65,535 turns"), "{error}");
            assert!(simulation.wait().is_err() && simulation.predators().is_err() && simulation.links().is_err());
        }
    }
    other.step(1).unwrap();
    other.assert_sound(true);
}

#[test]
fn a_dense_step_comes_in_parts_and_can_be_canceled_at_any() {
    let mut gpu = gpu();
    gpu.budget = Budget::fixed(3_000_000);
    let mut scene = hunted("fish", 3000);
    scene.set("species.radius", "99").unwrap();
    let [mut whole, mut simulation] = [0; 2].map(|_| Simulation::new(&gpu, &scene).unwrap());
    [&mut whole, &mut simulation].into_iter().for_each(|simulation| simulation.step(1).unwrap());
    let before = simulation.boids().unwrap();
    let frames = (1..).find(|frames| {
        for frame in 0..*frames {
            simulation.step_without_waiting(u32::from(frame == 0)).and_then(|()| gpu.wait(None)).unwrap();
            simulation.assert_sound(true);
        }
        let is_whole = !simulation.cancel_step();
        assert!(is_whole || simulation.steps() == 1 && simulation.boids().unwrap() == before);
        is_whole
    });
    whole.step(1).unwrap();
    assert!(frames > Some(3) && simulation.steps() == 2, "{frames:?}");
    assert!(simulation.boids().unwrap() == whole.boids().unwrap());
}

#[test]
fn an_edit_that_packs_the_flock_has_its_density_measured_afresh() {
    let mut gpu = gpu();
    gpu.budget = Budget::fixed(3_000_000);
    let mut scene = hunted("fish", 3000);
    ["world.edges=open", "world.size=[1,1,1]", "predator.enabled=false"].into_iter().for_each(|setting| {
        setting.split_once('=').into_iter().for_each(|(key, value)| scene.set(key, value).unwrap());
    });
    let mut simulation = Simulation::new(&gpu, &scene).unwrap();
    simulation.step(2).unwrap();
    assert!(simulation.indexed.scheduler.steps_per_submission() > 0);
    scene.set("world.edges", "wrap").and_then(|()| simulation.edit(&scene, &FlockBounds::default())).unwrap();
    assert_eq!(simulation.indexed.scheduler.steps_per_submission(), 0);
}

#[test]
fn a_destroyed_device_is_an_error_for_all_that_needs_it() {
    let (gpu, scene) = (gpu(), hunted("fish", 100));
    let mut simulation = Simulation::new(&gpu, &scene).unwrap();
    simulation.step(2).unwrap();
    gpu.device.destroy();
    let results = [
        simulation.step(40),
        simulation.boids().map(drop),
        simulation.links().map(drop),
        measure(&mut simulation).map(drop),
        Simulation::new(&gpu, &scene).map(drop),
    ];
    for result in results {
        assert!(
            matches!(&result, Err(Error::Gpu(why)) if why.contains("was lost") && why.contains(&gpu.name())),
            "{result:?}"
        );
    }
}

#[test]
fn a_flock_past_lowered_limits_is_refused_with_the_number_that_fits() {
    let limits =
        wgpu::Limits { max_storage_buffer_binding_size: 2 << 20, max_buffer_size: 2 << 20, ..Default::default() };
    let gpu = pollster::block_on(Gpu::within(limits, gpu().adapter)).unwrap();
    let start = |count: u32| {
        let mut scene = hunted("starlings", 1);
        scene.set("species.count", &count.to_string()).and_then(|()| Simulation::new(&gpu, &scene))
    };
    let most = (2 << 20) / 16 - 16;
    assert!(matches!(start(most + 1), Err(Error::Input(why)) if why.contains(&format!("up to {most} boids"))));
    let mut simulation = start(most).unwrap();
    simulation.step(1).unwrap();
    simulation.assert_sound(true);
}

#[test]
fn any_scene_goes_on_from_a_checkpoint_bit_for_bit_whether_or_not_it_was_drawn() {
    let gpu = gpu();
    for mut random in seeds(4) {
        let mut simulation = Simulation::new(&gpu, &Scene::random(&mut random)).unwrap();
        simulation.allow_far_animals();
        simulation.step(random.u32(..9)).unwrap();
        let checkpoint = simulation.checkpoint();
        let [first, again] = [false, true].map(|is_restored| {
            if is_restored {
                simulation.restore(&checkpoint).and_then(|_| simulation.indexed.search_drawn().map(drop)).unwrap();
            }
            simulation.step(9).unwrap();
            (simulation.boids().unwrap(), simulation.predators().unwrap())
        });
        assert!(first == again, "{:?}", simulation.scene());
    }
}

#[test]
fn single_steps_in_a_loop_do_not_queue_up() {
    let (gpu, mut scene) = (gpu(), Scene::built_in("fish").unwrap());
    scene.set_count(20_000).unwrap();
    let mut simulation = Simulation::new(&gpu, &scene).unwrap();
    simulation.step(20).and_then(|()| simulation.wait()).unwrap();
    let mut take_steps = |count: u32| (0..count).try_for_each(|_| simulation.step(1)).unwrap();
    take_steps(8);
    let submission_index = Some(gpu.submit(|_| {}));
    take_steps(2);
    gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(std::time::Duration::ZERO) }).unwrap();
}
