//! Sends a falcon at a flock of starlings, and prints how near it gets each second.
//!
//! `cargo run --release --example falcon`

use stormo::{Animal, Error, Gpu, Scene, Simulation};

fn distance(one: &Animal, other: &Animal) -> f32 {
    one.position.iter().zip(other.position).map(|(from, to)| (to - from).powi(2)).sum::<f32>().sqrt()
}

fn main() -> Result<(), Error> {
    let mut scene = Scene::built_in("starlings")?;
    scene.set_count(2000)?;
    scene.set("species.cohesion", "1.5")?;
    scene.set("predator.enabled", "true")?;

    let gpu = pollster::block_on(Gpu::new(None))?;
    let mut simulation = Simulation::new(&gpu, &scene)?;
    simulation.warm_up(scene.steps_in(1.0))?;

    for _ in 0..5 {
        simulation.step(scene.steps_in(1.0))?;
        let (birds, falcons) = (simulation.boids()?, simulation.predators()?);
        let nearest = birds.iter().map(|bird| distance(bird, &falcons[0])).fold(f32::INFINITY, f32::min);
        let afraid = birds.iter().filter(|bird| bird.fear > 0.5).count();
        println!("{} s: the falcon is {nearest:.1} m from a bird, and {afraid} are afraid", simulation.time());
    }
    Ok(())
}
