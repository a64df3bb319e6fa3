//! Birds that settle, rest, and burst up.

use glam::{DVec3, Vec3Swizzles};
use stormo::{Animal, Scene, Simulation};

use crate::support::*;

const GROUND: f64 = -16.0;

fn is_resting(boid: &Animal) -> bool {
    velocity(boid).length() < 1e-6
}

fn roost(obstacles: &str, settings: &str) -> Scene {
    let mut text = Scene::built_in("roost").unwrap().to_toml();
    text.replace_range(text.find("[[obstacle]]").unwrap()..text.find("[flow]").unwrap(), obstacles);
    with(Scene::from_toml(&text).unwrap(), &format!("count=500 flight_time=1 start_center=[-20,-8,0] {settings}"))
}

#[test]
fn birds_come_down_gently_on_the_ground_and_on_a_top_and_stay_there_in_a_wind() {
    let table = "[[obstacle]]\nshape = 'box'\ncenter = [0, -15, 100]\nsize = [200, 4, 200]\n";
    let mut simulation = start(&roost(table, "turn=0 flow.current=[0.5,0,0]"));
    let (mut before, mut fastest) = (simulation.boids().unwrap(), 0.0_f64);
    for _ in 0..360 {
        let now = after(&mut simulation, 2);
        let landed = before.iter().zip(&now).filter(|(_, is)| is_resting(is));
        fastest = landed.map(|(was, _)| velocity(was).length()).fold(fastest, f64::max);
        before = now;
    }
    assert!(before.iter().all(is_resting) && fastest > 0.5 && fastest < 7.5, "{fastest} m/s");
    let is_at = |height: f64| before.iter().filter(|boid| (0.0..0.02).contains(&(position(boid).y - height))).count();
    assert!(
        is_at(GROUND) > 20 && is_at(-13.0) > 20 && is_at(GROUND) + is_at(-13.0) == 500,
        "{} {}",
        is_at(GROUND),
        is_at(-13.0)
    );
    let later = after(&mut simulation, 120);
    assert!(before.iter().zip(&later).all(|(was, is)| was.position == is.position && is.effort == 0.0));
}

#[test]
fn a_scare_sends_them_up_in_a_wave_and_they_settle_again() {
    // A strip 60 m long, with a bird to each square meter, whose middle the falcon never comes near.
    let places = (0..360_u16).map(|index| [f32::from(index / 6) - 30.0, GROUND as f32 + 0.001, f32::from(index % 6)]);
    let boids: Vec<_> = places.map(|place| (place, [1e-9, 0.0, 0.0])).collect();
    for alarm in [1, 0] {
        let hunt =
            "predator.enabled=true predator.start=0.5 predator.stop=1.6 predator.scare_radius=3 predator.warning=0";
        let scene = roost("", &format!("{hunt} fov=360 flight_time=8 alarm={alarm}"));
        let (mut simulation, mut took_off) = (start_with(&scene, &boids), vec![None; boids.len()]);
        for step in 0..420 {
            for (boid, when) in
                after(&mut simulation, 1).iter().zip(&mut took_off).filter(|(boid, _)| !is_resting(boid))
            {
                when.get_or_insert((step, position(boid), boid.fear));
            }
        }
        let took_off: Vec<(u32, DVec3, f32)> = took_off.into_iter().map(|when| when.expect("all go up")).collect();
        let &(first, origin, _) = took_off.iter().min_by_key(|(step, ..)| *step).unwrap();
        let delay_within = |range: std::ops::Range<f64>| {
            let ring: Vec<_> =
                took_off.iter().filter(|(_, place, _)| range.contains(&place.xz().distance(origin.xz()))).collect();
            mean(&ring, |(step, ..)| f64::from(step - first) / 60.0)
        };
        let delays = [0.0..8.0, 8.0..16.0, 16.0..24.0, 24.0..32.0].map(delay_within);
        println!("alarm {alarm}: delays of {delays:?} s");
        assert!(first >= 30 && delays.is_sorted_by(|one, next| one + 0.2 < *next), "{delays:?}");
        assert!(took_off.iter().filter(|(.., fear)| *fear == 0.0).count() > 200, "most see only their neighbors go");
        assert!(mean(&simulation.boids().unwrap(), |boid| position(boid).y) > GROUND + 3.0);
        assert!(after(&mut simulation, 1200).iter().all(is_resting));
    }
}

#[test]
fn they_leave_by_themselves_after_their_rest_or_when_their_perch_goes() {
    let folder = Folder::new();
    let boids: Vec<_> =
        (0..400_u16).map(|index| ([f32::from(index % 20), -15.999, f32::from(index / 20)], [1e-9, 0.0, 0.0])).collect();
    let resting =
        |simulation: &mut Simulation, steps: u32| mean(&after(simulation, steps), |boid| is_resting(boid).into());
    let mut simulation = start_with(&roost("", "rest_time=2 flight_time=30"), &boids);
    assert_close(&[resting(&mut simulation, 120)], &[(-1.0_f64).exp()], 0.08);

    let mut simulation = start_with(&roost("", ""), &boids);
    assert_eq!(resting(&mut simulation, 60), 1.0);
    simulation.save(folder.path("rest.stormo")).unwrap();
    for edit in ["ground.height=-30", "ground.height=-15", "species.land=0"] {
        folder.run(&format!("run --resume rest.stormo --set {edit} --steps 2 --save after.stormo"));
        assert_eq!(resting(&mut Simulation::load(gpu(), folder.path("after.stormo")).unwrap(), 0), 0.0, "{edit}");
    }
}
