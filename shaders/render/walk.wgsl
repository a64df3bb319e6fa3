// Moves a four-legged body through its stride. Everything turns in the plane of its side, so a point here is (forward,
// up), and a turn is a complex number. A positive angle lifts the nose.

import package::common::math::sin_turns;
import package::render::bend::Surface;
import package::render::instance::Instance;

// The limbs. The four legs come first: left hind, right hind, left fore and right fore.
const FORELEGS: u32 = 2u;
const NECK: u32 = 4u;
const TAIL: u32 = 5u;
// A leg's bones: above its knee or hock, below that, and its foot.
const BONES: f32 = 3.0;

// In body lengths: the stride that a `maneuver` of 1 stands for, and those between which a walk becomes a gallop.
const LONGEST_STRIDE: f32 = 4.0;
const GALLOP_STRIDES: vec2f = vec2f(0.85, 1.25);
// When in the stride each foot lands. A walk has four even beats. In a gallop the hind feet land, then the fore feet,
// and then all four are in the air.
const WALK_FOOTFALLS: vec4f = vec4f(0.0, 0.5, 0.25, 0.75);
const GALLOP_FOOTFALLS: vec4f = vec4f(0.0, 0.12, 0.4, 0.53);
// The share of a slow stride for which a foot is down.
const WALK_DUTY: f32 = 0.63;
// In a leg's own lengths: the farthest that the body passes over a foot that is down, and the most that it stretches.
const LONGEST_STANCE: f32 = 0.85;
const MOST_STRETCH: f32 = 1.08;
// A shoulder blade slides and a spine flexes, so the top of a leg follows its foot by this share.
const SHOULDER_SLIDE: f32 = 0.2;

struct Stride {
    // In body lengths.
    length: f32,
    beat: f32,
    // From 0 to 1: from standing to walking, and from walking to galloping.
    moving: f32,
    galloping: f32,
}

// Turns a point about the origin, and then moves it.
struct Bone {
    turn: vec2f,
    shift: vec2f,
}

fn turn_by(radians: f32) -> vec2f {
    return vec2f(cos(radians), sin(radians));
}

fn turned(point: vec2f, turn: vec2f) -> vec2f {
    return vec2f(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x);
}

// It also scales, if the two differ in length.
fn turn_between(before: vec2f, after: vec2f) -> vec2f {
    return turned(after, vec2f(before.x, -before.y)) / dot(before, before);
}

fn moved(point: vec2f, bone: Bone) -> vec2f {
    return turned(point, bone.turn) + bone.shift;
}

// The bone that takes a joint from where it is at rest to where it is now.
fn bone_at(rest: vec2f, now: vec2f, turn: vec2f) -> Bone {
    return Bone(turn, now - turned(rest, turn));
}

fn blend_bones(first: Bone, second: Bone, share: f32) -> Bone {
    return Bone(mix(first.turn, second.turn, share), mix(first.shift, second.shift, share));
}

// A gallop rocks the back up off the hind legs and down onto the forelegs, and throws it highest after those.
fn trunk_of(stride: Stride) -> Bone {
    let pitch = 0.075 * stride.galloping * sin_turns(stride.beat + 0.17);
    let leap = 0.004 + 0.018 * sin_turns(stride.beat + 0.39);
    let bob = -0.004 + 0.003 * sin_turns(2.0 * stride.beat);
    return Bone(turn_by(pitch), vec2f(0.0, mix(stride.moving * bob, leap, stride.galloping)));
}

// The head nods as each forefoot lands in a walk, and once in a gallop, when it is also held lower.
fn neck_angle(stride: Stride) -> f32 {
    let walking = stride.moving * (0.045 * sin_turns(2.0 * stride.beat - 0.1) - 0.05);
    return mix(walking, 0.09 * sin_turns(stride.beat + 0.05) - 0.08, stride.galloping);
}

// The tail streams out in a gallop, and a wave runs down it.
fn tail_angle(stride: Stride, along: f32) -> f32 {
    let wave = sin_turns(stride.beat - 0.5 * along);
    return mix(stride.moving * (0.05 * wave - 0.08), 0.16 * wave - 0.6, stride.galloping);
}

// Where a foot is from its place at rest, and in z how far it is curled, from 0 to 1. While it is down it goes back just
// as fast as the body goes forward, and so stays where it is on the ground.
fn footstep(stride: Stride, leg: u32, leg_length: f32) -> vec3f {
    let footfalls = mix(WALK_FOOTFALLS, GALLOP_FOOTFALLS, stride.galloping);
    let phase = fract(stride.beat - footfalls[leg]);
    let duty = min(WALK_DUTY, LONGEST_STANCE * leg_length / max(stride.length, 1e-6));
    let stance = duty * stride.length;
    let swing = saturate((phase - duty) / (1.0 - duty));
    // It carries on backward as it lifts, and reaches past where it will land.
    let follow_through = min(stride.length - stance, 3.6 * leg_length) * swing * (1.0 - swing) * (2.0 * swing - 1.0);
    let forward = stance * (0.5 - min(phase / duty, 1.0) + smoothstep(0.0, 1.0, swing)) + follow_through;
    let arc = stride.moving * sin_turns(0.5 * swing);
    let lift = leg_length * mix(0.1, 0.36, stride.galloping) * arc;
    return vec3f(forward, lift, arc * (1.3 - swing));
}

// `joints` has the top of the leg, its knee or hock, and its ankle, at rest. `along` counts bones from the trunk.
fn leg_bone(stride: Stride, trunk: Bone, leg: u32, joints: mat3x2f, along: f32) -> Bone {
    let straight = joints[2] - joints[0];
    let leg_length = length(straight);
    let foot = footstep(stride, leg, leg_length);
    let top = moved(joints[0], trunk) + vec2f(SHOULDER_SLIDE * foot.x, 0.0);
    let wanted = joints[2] + foot.xy - top;
    let extension = min(length(wanted) / leg_length, MOST_STRETCH);
    let reach = normalize(wanted) * extension * leg_length;

    // A leg that is too long for its reach folds: a knee forward, and a hock backward. The exact angle would start with
    // a jerk, so it is eased in.
    let slack = max(1.0 - extension * extension, 0.0);
    let fold = select(-0.3, 0.46, leg >= FORELEGS) * leg_length * slack * inverseSqrt(slack + 0.1);
    let unfolded = turned(joints[1] - joints[0], turn_between(straight, reach));
    let knee = top + unfolded + fold * normalize(vec2f(-reach.y, reach.x));
    let ankle = top + reach;

    let upper = bone_at(joints[0], top, turn_between(joints[1] - joints[0], knee - top));
    let lower = bone_at(joints[1], knee, turn_between(joints[2] - joints[1], ankle - knee));
    // A foot is flat while it is down, and trails from its leg in the air.
    let trailing = turned(normalize(lower.turn), turn_by(-0.8 * foot.z));
    let sole = bone_at(joints[2], ankle, normalize(mix(vec2f(1.0, 0.0), trailing, saturate(2.0 * foot.z))));
    let weights = saturate(along - vec3f(0.0, 1.0, 2.0));
    return blend_bones(blend_bones(blend_bones(trunk, upper, weights.x), lower, weights.y), sole, weights.z);
}

// `share` is how far down its limb the point is, from 0 to 1. `to_joints` has the way from it to each of the limb's
// joints.
fn walk(rest: Surface, instance: Instance, limb: u32, share: f32, to_joints: mat3x3f) -> Surface {
    let stride_length = LONGEST_STRIDE * instance.maneuver;
    let galloping = smoothstep(GALLOP_STRIDES.x, GALLOP_STRIDES.y, stride_length);
    let stride = Stride(stride_length, instance.beat, smoothstep(0.0, 0.3, stride_length), galloping);
    let point = rest.position.zy;
    let joints = mat3x2f(point + to_joints[0].zy, point + to_joints[1].zy, point + to_joints[2].zy);

    let trunk = trunk_of(stride);
    var bone = trunk;
    if limb < NECK {
        bone = leg_bone(stride, trunk, limb, joints, BONES * share);
    } else {
        let angle = share * select(tail_angle(stride, share), neck_angle(stride), limb == NECK);
        bone = bone_at(joints[0], moved(joints[0], trunk), turned(trunk.turn, turn_by(angle)));
    }
    let position = moved(point, bone);
    let normal = turned(rest.normal.zy, bone.turn);
    return Surface(vec3f(rest.position.x, position.yx), vec3f(rest.normal.x, normal.yx));
}
