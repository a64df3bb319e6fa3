//! Scene keys, each with its default, unit, range and help; `further.rs` has the rest. Within one format the defaults never change.

use glam::Vec3;

use super::body::{AUTO_CLIP, Body, PredatorBody};
use super::color::Color;
use super::files::{CameraFile, ImageFile};
use super::setting::{Kind, Range, Section, Setting, UNBOUNDED, choice, section};
use crate::shaders::flock::boid;

pub(crate) const MAX_COUNT: u32 = 200_000_000;
pub(crate) const MAX_SPECIES: usize = boid::MAX_SPECIES as usize;
pub(crate) const MAX_PREDATORS: usize = boid::MAX_PREDATORS as usize;
/// In meters. The limit keeps squared distances far from overflowing a 32-bit float.
pub(crate) const MAX_LENGTH: f64 = 1e6;
/// In seconds.
pub(crate) const MAX_TIME: f64 = 1e6;

pub(super) const WEIGHT: Range = 0.0..=1000.0;
const BODY_LENGTH: Range = 0.0001..=1000.0;
const CLIP_NAME: Range = 1.0..=1000.0;
const SLOPE: Range = 1.0..=89.0;
const STROKE_RATE: Range = 0.01..=10.0;
const LENGTH: Range = 0.0..=MAX_LENGTH;
pub(super) const PLACE: Range = -MAX_LENGTH..=MAX_LENGTH;
pub(super) const SPEED: Range = 0.0..=10_000.0;
pub(super) const FORCE: Range = 0.0..=1e6;
pub(super) const TIME: Range = 0.0..=MAX_TIME;

choice!(Edges { Steer = "steer", Wrap = "wrap", Open = "open" });
choice!(Stroke { Auto = "auto", Swim = "swim", Flap = "flap", Rigid = "rigid", Walk = "walk" });
choice!(Steering { Flock = "flock", None = "none" });
choice!(Moves { Free = "free", Ground = "ground" });
choice!(Forward { PlusZ = "+z", MinusZ = "-z", PlusX = "+x", MinusX = "-x" });
choice!(Neighbors { Radius = "radius", Nearest = "nearest" });
choice!(Combine { Sum = "sum", Precedence = "precedence" });
choice!(Start { Flock = "flock", Scattered = "scattered", Mill = "mill", Source = "source", Grid = "grid" });
choice!(Backdrop { Water = "water", Dusk = "dusk", Plain = "plain", Night = "night", Day = "day" });
choice!(ColorBy { Natural = "natural", Heading = "heading", Speed = "speed", Species = "species", Group = "group",
    Fear = "fear", Leader = "leader", Flee = "flee" });
choice!(Viewpoint { Free = "free", Ground = "ground", Boid = "boid", Predator = "predator" });
choice!(Quality { Auto = "auto", Low = "low", Medium = "medium", High = "high" });
choice!(Level { Auto = "auto", Fine = "fine", Medium = "medium", Coarse = "coarse", Splat = "splat" });

section! {
    /// The keys at the top of a scene file.
    Run {
        /// One scene and one seed give one run.
        ["Random seed"] seed: i64 = 1;
        /// Simulation steps a second, whatever the display does.
        ["Steps a second"] rate: u32 = 60, "1/s", 1.0..=10_000.0;
    }
}

section! {
    World {
        /// Width, height and depth, centered on the origin. A 2D world ignores its depth.
        ["World size"] size: [f32; 3] = [30.0, 12.0, 30.0], "m", LENGTH;
        /// At the edges boids steer back inside, wrap round to the other side, or meet nothing.
        ["At the edges"] edges: Edges = Edges::Steer;
        /// With 2, the world is the x-y plane, and every z of the scene counts as 0.
        dimensions: u32 = 3, "", 2.0..=3.0;
    }
}

section! {
    Species {
        /// Names the species in tracks and in --set.
        name: String = "sardine".into(), "", 1.0..=100.0;
        /// How it is drawn. A model's path counts from the scene file's folder.
        ["Body or model"] body: Body = Body::Fish;
        /// How its body moves. With auto, a model plays its own animation, or with none flaps or swims as suits its speed.
        ["Body motion"] stroke: Stroke = Stroke::Auto;
        /// Where a model's nose points in its file. Its back must be toward +y.
        ["Model's nose"] forward: Forward = Forward::PlusZ;
        /// The name of the model's animation to play. With auto, one for flying, swimming or walking, or else the first.
        ["Model's animation"] animation: String = AUTO_CLIP.into(), "", CLIP_NAME;
        /// How fast its body beats, as a multiple of what suits its length and speed. An animation takes one beat.
        ["Rate of body motion"] stroke_rate: f32 = 1.0, "", STROKE_RATE;
        /// Draws it in one color, in place of its body's own.
        color: Color = Color(None);
        /// How many there are.
        count: u32 = 2000, "", 0.0..=MAX_COUNT as f64;
        /// From nose to tail.
        ["Body length"] length: f32 = 0.2, "m", BODY_LENGTH;
        /// How much individuals differ in size, cruise speed and beat: each by up to this share, either way.
        ["Individual differences"] variety: f32 = 0.0, "", 0.0..=0.5;

        /// The built-in rules steer it, or only the scene's own rules, its speed limits and solid things act on it.
        ["Built-in law"] law: Steering = Steering::Flock;
        /// It swims or flies freely, or walks on the scene's ground.
        ["Free or on the ground"] moves: Moves = Moves::Free;
        /// A walker keeps off ground that is steeper than this.
        ["Steepest ground"] max_slope: f32 = 35.0, "degrees", SLOPE;
        /// It never moves slower, unless it lands.
        ["Slowest speed"] min_speed: f32 = 0.15, "m/s", SPEED;
        /// The speed it returns to, as far as its limits allow.
        ["Cruising speed"] cruise_speed: f32 = 0.45, "m/s", SPEED;
        /// It never moves faster.
        ["Fastest speed"] max_speed: f32 = 2.0, "m/s", SPEED;
        /// The limit on the sum of separation, alignment, cohesion, far sight, shelter, level, cruise, jitter and gusts.
        ["Steering limit"] max_force: f32 = 1.5, "m/s^2", FORCE;
        /// The most that its body can bear, even in flight from a predator. With none given, there is no limit.
        ["Acceleration limit"] max_acceleration: Option<f32> = None, "m/s^2", FORCE;
        /// How long it takes to roll into a turn and out of one; 0 turns at once.
        ["Time to roll into a turn"] inertia: f32 = 0.0, "s", 0.0..=1000.0;
        /// The share of gravity that it gives way to: it sinks as it banks, slows in a climb and speeds up in a dive.
        ["Pull of gravity"] sink: f32 = 0.0, "", 0.0..=1.0;

        /// Its neighbors are all boids in view within the radius, or the nearest few however far.
        ["Neighbors chosen by"] neighbors: Neighbors = Neighbors::Radius;
        /// How far it sees, when its neighbors are all those within the radius.
        ["View radius"] radius: f32 = 0.55, "m", LENGTH;
        /// How many neighbors it has, when they are the nearest.
        ["Number of nearest neighbors"] nearest: u32 = 7, "", 1.0..=32.0;
        /// Its field of view; the rest is a blind cone behind it.
        ["Field of view"] fov: f32 = 300.0, "degrees", 0.0..=360.0;
        /// Closer than this, any boid is avoided, seen or not; 0 turns it off.
        personal_space: f32 = 0.12, "m", LENGTH;

        /// How strongly it keeps its distance from its neighbors.
        separation: f32 = 1.0, "", WEIGHT;
        /// How strongly it matches its neighbors' speed and heading.
        alignment: f32 = 1.0, "", WEIGHT;
        /// How strongly it moves toward its neighbors.
        cohesion: f32 = 1.0, "", WEIGHT;
        /// Weight of steering by the flock beyond its neighbors, to keep to a sheet and to rejoin the rest.
        far_sight: f32 = 0.0, "", WEIGHT;
        /// Weight of refusing to move out of the flock, which makes it mill.
        ["Keep inside the flock"] shelter: f32 = 0.0, "", WEIGHT;
        /// Weight of starting turns at the flock's edge, and of following those of its neighbors.
        ["Join the flock's turns"] turn: f32 = 0.0, "", WEIGHT;
        /// Weight of the pull to level travel.
        ["Keep level"] level: f32 = 1.0, "", WEIGHT;
        /// Weight of returning to the cruise speed.
        ["Return to cruising speed"] cruise: f32 = 1.0, "", WEIGHT;
        /// Weight of its own random wandering.
        ["Random wandering"] jitter: f32 = 1.0, "", WEIGHT;
        /// Weight of fleeing from predators.
        ["Flee from predators"] flee: f32 = 1.0, "", WEIGHT;
        /// Weight of the startle that a scared boid passes on to its neighbors.
        ["Pass on a startle"] alarm: f32 = 0.0, "", WEIGHT;
        /// Weight of closing in again behind a predator, relative to fleeing.
        ["Regroup behind a predator"] regroup: f32 = 1.0, "", WEIGHT;
        /// Weight of steering round obstacles and clear of the ground. At 0 it still glances off them.
        ["Dodge obstacles"] dodge: f32 = 1.0, "", WEIGHT;
        /// Weight of the gentle pull to the middle of a world with steer edges.
        ["Pull to the middle"] home: f32 = 1.0, "", WEIGHT;
        /// Weight of the pull to the middle height of a world with steer edges.
        ["Pull to middle height"] height: f32 = 1.0, "", WEIGHT;

        /// Separation reaches this far, and at least across the personal space.
        ["Reach of separation"] spacing: f32 = 0.35, "m", LENGTH;
        /// When its neighbors are the nearest, separation also reaches this share of the way to the farthest.
        ["Wider reach in a thin flock"] spread: f32 = 0.0, "", 0.0..=1.0;
        /// Separation also pushes it from the crowded side, while its neighbors are nearer than this on average.
        ["Room from a crowd"] room: f32 = 0.0, "m", LENGTH;
        /// Separation reaches this many times as far ahead and behind as to the side.
        ["Extra reach ahead and behind"] headway: f32 = 1.0, "", 0.1..=10.0;
        /// The push from a boid at no distance, at weight 1.
        ["Force of separation"] separation_gain: f32 = 2.0, "m/s^2", FORCE;
        /// How fast it takes up its neighbors' velocity, at weight 1.
        ["Rate of alignment"] alignment_gain: f32 = 2.5, "1/s", WEIGHT;
        /// The pull when all its neighbors lie one way, at weight 1.
        ["Force of cohesion"] cohesion_gain: f32 = 1.1, "m/s^2", FORCE;
        /// The most that jitter adds along each axis, at weight 1.
        ["Force of wandering"] jitter_gain: f32 = 0.3, "m/s^2", FORCE;
        /// How long jitter takes to blend to a new direction; 0 for white noise.
        ["Time between wanders"] jitter_period: f32 = 0.5, "s", 0.0..=1000.0;
        /// A turn climbs or dives toward a height within this share of the world's half-height from the middle.
        ["Climb and dive in turns"] height_swing: f32 = 0.2, "", 0.0..=1.0;
        /// How far ahead it looks for obstacles, at its present speed.
        ["Look ahead for obstacles"] foresight: f32 = 1.5, "s", 0.0..=1000.0;

        /// Far sight keeps it to the sheet that it sees within this distance, or in a small flock a shorter one.
        ["Far sight of the sheet"] far_radius: f32 = 15.0, "m", 0.01..=MAX_LENGTH;
        /// Far sight brings it back to a flock that it sees within this distance.
        ["Far sight of the flock"] far_range: f32 = 200.0, "m", 0.01..=MAX_LENGTH;
        /// The pull into a sheet, at weight 1.
        ["Pull into a sheet"] sheet_gain: f32 = 3.0, "m/s^2", FORCE;
        /// A sheet spreads or shrinks until it has this many boids to a square meter.
        ["Density of a sheet"] sheet_density: f32 = 1.0, "1/m^2", 1e-6..=1e9;
        /// How fast it takes up the velocity of the sheet that it sees, at a far sight of 1.
        ["Alignment by far sight"] far_alignment: f32 = 0.7, "1/s", WEIGHT;
        /// The pull back to the flock, at weight 1.
        ["Pull back to the flock"] rejoin_gain: f32 = 9.0, "m/s^2", FORCE;

        /// The push of a turn, at weight 1.
        ["Force of a turn"] turn_gain: f32 = 0.4, "m/s^2", FORCE;
        /// A boid that starts a turn changes course by at most this, and at least half.
        ["Widest turn"] turn_angle: f32 = 100.0, "degrees", 0.0..=180.0;
        /// How long it holds the new course.
        ["Length of a turn"] turn_duration: f32 = 8.0, "s", TIME;
        /// About how long it then is until some boid starts another turn.
        ["Time between turns"] turn_interval: f32 = 3.0, "s", TIME;
        /// How long it takes to follow a neighbor's turn.
        ["Delay in following a turn"] turn_delay: f32 = 0.4, "s", TIME;

        /// A startle's push ahead and away, at weight 1.
        ["Dash of a startle"] alarm_burst: f32 = 5.0, "m/s^2", FORCE;
        /// A startle's push to one side and back, which rolls the body, at weight 1.
        ["Swerve of a startle"] alarm_swerve: f32 = 4.0, "m/s^2", FORCE;
        /// How long a startle takes.
        ["Length of a startle"] alarm_duration: f32 = 0.4, "s", TIME;
        /// How many times a startle is repeated, with pauses as long as itself. Each makes a wave.
        ["Waves from one startle"] alarm_pulses: u32 = 1, "", 1.0..=10.0;
        /// How long it takes to be startled by a startled neighbor.
        ["Delay in passing a startle"] alarm_delay: f32 = 0.1, "s", TIME;
        /// How long after the first scare an alarm has died out.
        ["Time until an alarm dies"] alarm_life: f32 = 1.0, "s", TIME;

        /// The ordinary rules are summed, or take what is left of the limit in turn: avoidance, alignment, cohesion.
        ["Rules combined by"] combine: Combine = Combine::Sum;
        /// Weight of the pull to the scene's goals.
        ["Pull to the goals"] goal: f32 = 1.0, "", WEIGHT;
        /// The share of the flow that it is carried by.
        ["Carried by the flow"] carry: f32 = 1.0, "", 0.0..=1.0;
        /// Weight of turning to head with the flow; below 0, into it.
        ["Head with the flow"] flow: f32 = 0.0, "", -1000.0..=1000.0;
        /// Weight of fleeing from the pheromone, if there is one.
        ["Flee from the smell of fear"] smell: f32 = 1.0, "", WEIGHT;
        /// Weight of following a boid that breaks away as a leader, relative to a turn. At 0 none does.
        ["Follow leaders"] leadership: f32 = 0.0, "", WEIGHT;
        /// How long a leader leads.
        ["Time that a leader leads"] lead_duration: f32 = 3.0, "s", 0.0..=1000.0;
        /// About how long it then is until there is another.
        ["Time between leaders"] lead_interval: f32 = 2.0, "s", TIME;
        /// How much faster than its cruise speed a leader sets off, as a share.
        ["Leader's extra speed"] lead_dash: f32 = 0.4, "", 0.0..=1.0;
        /// A group that senses that it has more than this tends to split; 0 for no limit.
        ["Largest group before it splits"] group_limit: u32 = 0, "", 0.0..=50_000.0;
        /// Weight of coming down to rest on the ground or on an obstacle. At 0 it never lands.
        ["Come down to rest"] land: f32 = 0.0, "", WEIGHT;
        /// About how long it flies before it lands, from the start, a scare or taking off.
        ["Time in the air"] flight_time: f32 = 10.0, "s", TIME;
        /// How long it rests on average. With none given, it rests until it is scared.
        ["Time at rest"] rest_time: Option<f32> = None, "s", TIME;

        /// It starts as one flock heading along x, scattered over the world, as a ball that mills or on a grid, or streams out of a source.
        ["Starting shape"] start: Start = Start::Flock;
        /// The middle of the starting flock, or of the source.
        ["Starting place"] start_center: [f32; 3] = [0.0, 0.0, 0.0], "m", PLACE;
        /// How tightly the starting flock is packed; in 2D or on the ground, for each square meter.
        ["Starting density"] start_density: f32 = 80.0, "1/m^3", 1e-9..=1e12;
        /// How many come out of its source in a second, until all have.
        ["Flow from its source"] source_rate: f32 = 200.0, "1/s", 0.001..=1e9;
        /// They come out anywhere within this distance of the source's middle.
        ["Radius of its source"] source_radius: f32 = 1.0, "m", LENGTH;
        /// Which way they set off; with all three at 0, every way.
        ["Way out of its source"] source_direction: [f32; 3] = [1.0, 0.0, 0.0], "", PLACE;
    }
}

section! {
    Predator {
        /// How it is drawn. A model's path counts from the scene file's folder.
        ["Kind of predator"] body: PredatorBody = PredatorBody::Shark;
        /// Whether it hunts in this run.
        ["Hunts"] enabled: bool = false;
        /// When it enters.
        ["Enters at"] start: f32 = 0.0, "s", TIME;
        /// When it gives up and leaves. With no time given, it never does.
        ["Leaves at"] stop: Option<f32> = None, "s", TIME;
        /// Cues its first attack to hit at this time. It then enters from far off, up to 10 s before, but not before `start`.
        ["Strikes at the time"] strike: Option<f32> = None, "s", TIME;
        /// Where a cued attack hits. Left out, it is the middle of the flock.
        ["Strikes at the place"] strike_at: Option<[f32; 3]> = None, "m", PLACE;
        /// The bearing that a cued attack comes from: 0 is from +z, and 90 from +x.
        ["Strikes from the bearing"] strike_from: f32 = 90.0, "degrees", -360.0..=360.0;
        /// It swims or flies freely, or walks on the scene's ground.
        ["Hunts free or on the ground"] moves: Moves = Moves::Free;
        /// If it walks, it keeps off ground that is steeper than this.
        ["Predator's steepest ground"] max_slope: f32 = 35.0, "degrees", SLOPE;
        /// Its speed in an attack.
        ["Attack speed"] speed: f32 = 2.5, "m/s", SPEED;
        /// Its speed between attacks. With none given, it never slows.
        ["Speed between attacks"] cruise_speed: Option<f32> = None, "m/s", SPEED;
        /// The limit on its turning. It changes speed at half of this.
        ["Turning limit"] max_force: f32 = 3.5, "m/s^2", FORCE;
        /// Boids closer than this flee.
        ["Scares within"] scare_radius: f32 = 2.0, "m", LENGTH;
        /// Boids also flee from where its velocity would take it within this time.
        ["Prey see it coming for"] warning: f32 = 0.0, "s", 0.0..=1000.0;
        /// Boids closer than this are eaten; at 0 it never eats.
        ["Eats within"] catch_radius: f32 = 0.0, "m", LENGTH;
        /// The longest that it chases the nearest boid ahead, from first contact.
        ["Longest chase"] attack: f32 = 3.0, "s", TIME;
        /// How long it then carries straight on.
        ["Time carrying straight on"] overshoot: f32 = 1.5, "s", TIME;
        /// How long it then keeps pace just outside the flock, before it comes round again.
        ["Wait between attacks"] shadow: f32 = 0.0, "s", TIME;
        /// How steeply above the flock it waits, and so attacks from; below 0, from beneath.
        ["Angle of its dive"] dive: f32 = 0.0, "degrees", -80.0..=80.0;
        /// It steers for `course`, and does not choose its own way. It still scares and eats.
        ["Is steered"] steered: bool = false;
        /// The velocity that a steered predator takes up, as fast as `max_force` allows, and up to `speed`.
        ["Steered course"] course: [f32; 3] = [0.0, 0.0, 0.0], "m/s", -10_000.0..=10_000.0;

        /// From nose to tail. Left out, a shark is 2.2 m, a falcon 0.46 m, a lion 2.4 m, and a model like whichever it moves like.
        ["Predator's length"] length: Option<f32> = None, "m", BODY_LENGTH;
        /// How its body moves. With auto, a model plays its own animation, or with none flaps or swims as suits its speed.
        ["Predator's body motion"] stroke: Stroke = Stroke::Auto;
        /// Where a model's nose points in its file. Its back must be toward +y.
        ["Predator model's nose"] forward: Forward = Forward::PlusZ;
        /// The name of the model's animation to play. With auto, one for flying, swimming or walking, or else the first.
        ["Predator model's animation"] animation: String = AUTO_CLIP.into(), "", CLIP_NAME;
        /// How fast its body beats, as a multiple of what suits its length and speed. An animation takes one beat.
        ["Rate of predator's motion"] stroke_rate: f32 = 1.0, "", STROKE_RATE;
    }
}

section! {
    Camera {
        /// It circles the flock freely, stands on the ground, or rides behind a boid or a predator.
        view: Viewpoint = Viewpoint::Free;
        /// The id of the boid or the predator that it rides behind.
        ride: u32 = 0, "", 0.0..=u32::MAX as f64;
        /// Whether it keeps the flock in frame.
        follow: bool = true;
        /// The point it looks at, when it does not follow.
        target: [f32; 3] = [0.0, 0.0, 0.0], "m", PLACE;
        /// How far it is from that point, or on the ground from the world's middle; 0 picks a distance to suit.
        distance: f32 = 0.0, "m", LENGTH;
        /// Its bearing: 0 looks along -z, and 90 along -x. In a ride, 0 looks the way the animal goes.
        yaw: f32 = 0.0, "degrees", -360.0..=360.0;
        /// Its elevation: above 0 it looks down.
        pitch: f32 = 0.0, "degrees", -90.0..=90.0;
        /// The vertical field of view.
        ["Angle of the lens"] fov: f32 = 45.0, "degrees", 1.0..=150.0;
        /// How fast it circles by itself.
        ["Circling speed"] orbit: f32 = 0.0, "degrees/s", -360.0..=360.0;
        /// The moment of the run at which `render` starts. Even a following camera is then at its target, if not 0.
        start: Option<f32> = None, "s", TIME;
        /// In a ride, the bearing that it has turned to by then; left out, the animal's own.
        heading: Option<f32> = None, "degrees", -360.0..=360.0;
        /// With `heading`, how far it has tilted down after the animal by then.
        tilt: f32 = 0.0, "degrees", -90.0..=90.0;
        /// Takes the camera's place, direction and lens from the first camera in a file, as it is animated there.
        file: Option<CameraFile> = None;
        /// The width of the lens's opening, which blurs what is out of focus. The viewer draws all sharp.
        aperture: f32 = 0.0, "m", 0.0..=1000.0;
        /// How far ahead the picture is sharp; 0 focuses on what the camera follows, or on its target.
        focus: f32 = 0.0, "m", LENGTH;
    }
}

section! {
    Look {
        /// What the animals move in.
        backdrop: Backdrop = Backdrop::Water;
        /// A picture to show in place of the backdrop, which still gives the light. It is scaled and cropped to fill the frame.
        picture: Option<ImageFile> = None;
        /// What the boids' colors show.
        color_by: ColorBy = ColorBy::Natural;
        /// How much of its path each boid trails behind it, brightest where it fled; 0 for none.
        ["Length of trails"] trails: f32 = 0.0, "s", 0.0..=60.0;
        /// The id of a boid to draw with its view, its neighbors and each rule's force.
        ["Picked boid"] highlight: Option<u32> = None, "", 0.0..=u32::MAX as f64;
        /// Whether streaks show the flow, if there is one.
        ["Streaks show the flow"] streaks: bool = true;
        /// Whether a haze shows the pheromone, if there is one.
        ["Haze shows the pheromone"] haze: bool = true;
        /// Seconds of the run that the viewer shows in each second. The steps do not change.
        ["Playback speed"] tempo: f32 = 1.0, "", 0.1..=16.0;
        /// How long the waves and the clouds have been moving when the run begins.
        ["Age of waves and clouds"] time: f32 = 0.0, "s", TIME;
        /// Draws boids this many times life size. The simulation does not change.
        ["Drawn size of boids"] boid_size: f32 = 1.0, "", 0.1..=100.0;
        /// Draws predators this many times life size. The simulation does not change.
        ["Drawn size of predators"] predator_size: f32 = 1.0, "", 0.1..=100.0;
        /// Lower is faster. With auto, the viewer picks the highest that keeps it smooth, and files are rendered at high.
        ["Picture quality"] quality: Quality = Quality::Auto;
        /// How far off boids keep their finer bodies. Less is faster.
        ["Reach of fine bodies"] detail: f32 = 1.0, "", 0.1..=100.0;
        /// Draws every boid at one level of detail, rather than by its size in the picture.
        ["Detail of bodies"] level: Level = Level::Auto;
    }
}

section! {
    Grouping {
        /// Boids this close or closer count toward one group (DBSCAN's epsilon).
        ["Widest gap within a group"] group_distance: f32 = 0.7, "m", 1e-6..=MAX_LENGTH;
        /// A group's core boids have at least this many that close, themselves included.
        ["Fewest that make a group"] group_min: u32 = 3, "", 1.0..=1e6;
    }
}

impl World {
    pub fn is_flat(&self) -> bool {
        self.dimensions == 2
    }

    pub fn wraps(&self) -> bool {
        self.edges == Edges::Wrap
    }

    /// Its size, with a 2D world as deep as it is high.
    pub fn extent(&self) -> Vec3 {
        Vec3::from(self.size).with_z(self.size[if self.is_flat() { 1 } else { 2 }])
    }

    /// Drops the z of a point or a direction if the world is 2D.
    pub fn project(&self, point: impl Into<Vec3>) -> Vec3 {
        if self.is_flat() { point.into().with_z(0.0) } else { point.into() }
    }

    /// An offset, taken round a wrapped world if that is shorter.
    pub fn short_way(&self, offset: Vec3) -> Vec3 {
        if self.wraps() { offset - self.extent() * (offset / self.extent()).round() } else { offset }
    }

    /// How many times as long each side must be for the world to hold `times` as many boids.
    pub fn growth(&self, times: f32) -> f32 {
        if self.is_flat() { times.sqrt() } else { times.cbrt() }
    }
}

impl Species {
    /// `cruise_speed`, within the limits.
    pub fn cruising_speed(&self) -> f32 {
        self.cruise_speed.max(self.min_speed).min(self.max_speed)
    }
}

impl Viewpoint {
    pub fn rides(self) -> bool {
        matches!(self, Self::Boid | Self::Predator)
    }
}
