//! Moves a run's boids into new buffers, when its counts or its species change.

use std::cmp::Ordering;

use super::change::old_indices;
use super::ids::IdRanges;
use super::sources::read_waiting;
use super::start::{Births, born};
use crate::error::{Error, Result};
use crate::flock::{Buffers, Capacity, Flock, FlockBounds, Layout, Solids};
use crate::gpu::{Gpu, Kernel, Scan};
use crate::scene::{MAX_SPECIES, Scene, Start};
use crate::shaders::sim::resize::{self, Fate, GONE};
use crate::shaders::{Buffer, EntryPoint};

/// What becomes of one species of the new scene.
struct Plan {
    /// Its index in the old scene, unless it is new.
    old_index: Option<usize>,
    /// How many of its boids stay, and how many are added.
    kept: u32,
    added: u32,
    /// How many more are to come out of its source.
    waiting: u32,
}

/// Deaths and births can make the number alive differ from the scene's count. Lowering a species' count then never adds
/// boids, and raising it never removes any.
fn plan(old: &Scene, new: &Scene, ids: &IdRanges, were_waiting: &[u32]) -> Vec<Plan> {
    let mut plans = Vec::new();
    for (species, old_index) in new.species.iter().zip(old_indices(old, new)) {
        let alive = old_index.map_or(0, |index| ids.count(index));
        let all = alive + old_index.map_or(0, |index| were_waiting[index]);
        let wanted = match old_index.map(|index| species.count.cmp(&old.species[index].count)) {
            Some(Ordering::Less) => all.min(species.count),
            Some(Ordering::Equal) => all,
            Some(Ordering::Greater) | None => all.max(species.count),
        };
        let kept = alive.min(wanted);
        let waiting = if species.start == Start::Source { wanted - kept } else { 0 };
        plans.push(Plan { old_index, kept, added: wanted - kept - waiting, waiting });
    }
    plans
}

/// Gives a flock the boids of a new scene, but not its settings. Added boids start within `bounds`. If the new scene is
/// refused, the flock stays as it was.
pub(super) fn resize_flock(
    flock: &mut Flock,
    ids: &mut IdRanges,
    scene: &Scene,
    solids: &Solids,
    bounds: &FlockBounds,
) -> Result<()> {
    if flock.has_turnover {
        ids.read_from(flock)?;
    }
    let plans = plan(&flock.scene, scene, ids, &read_waiting(flock)?);
    let (kept, added): (u32, u32) =
        (plans.iter().map(|plan| plan.kept).sum(), plans.iter().map(|plan| plan.added).sum());
    let mut layout = Layout::new(scene);
    layout.slots = layout.slots.max(kept + added + plans.iter().map(|plan| plan.waiting).sum::<u32>());
    if ids.next_id + u64::from(added) > 1 << 32 {
        return Err(Error::limit("this run has used up its ids, which are never reused; reset it"));
    }
    let most = Capacity::for_scene(&flock.gpu, scene).drawn_beside(flock.slots());
    if layout.slots > most {
        return Err(Error::limit(format!("only {most} boids fit in memory beside those here; go down to that first")));
    }

    let had_boids = (0..flock.scene.species.len()).any(|species| ids.count(species) > 0);
    *ids = ids.keeping(plans.iter().map(|plan| plan.old_index.map(|index| (index, plan.kept))));
    let mut fates = [Fate { species: GONE, highest_id: 0 }; MAX_SPECIES];
    for (new_index, plan) in plans.iter().enumerate() {
        if let (Some(old_index), Some(highest_id)) = (plan.old_index, ids.highest_id(new_index)) {
            fates[old_index] = Fate { species: new_index as u32, highest_id };
        }
    }
    let new_buffers = flock.buffers.resized(&flock.gpu, layout);
    move_boids(&flock.gpu, &flock.buffers, &new_buffers, &fates);
    flock.buffers = new_buffers;
    flock.gpu.write(&flock.buffers.waiting, &plans.iter().map(|plan| plan.waiting).collect::<Vec<_>>());

    let births = Births {
        counts: plans.iter().map(|plan| plan.added).collect(),
        first_id: ids.next_id as u32,
        flock: had_boids.then_some((bounds.center, bounds.velocity)),
    };
    flock.fill(kept, born(scene, flock.origin, solids, births).inspect(|boid| ids.add(boid.id, boid.species)))?;
    ids.write_next_id(flock);
    Ok(())
}

/// Moves the boids that stay to the start of the new buffers, with no readback.
fn move_boids(gpu: &Gpu, old: &Buffers, new: &Buffers, fates: &[Fate]) {
    let mut arrays: Vec<[Buffer<glam::UVec4>; 2]> = vec![
        [old.newest.places.cast(), new.newest.places.cast()],
        [old.newest.motions.cast(), new.newest.motions.cast()],
        [old.newest.poses.cast(), new.newest.poses.cast()],
        [old.newest.memories.cast(), new.newest.memories.cast()],
    ];
    for (old_extra, new_extra) in old.all_extras().into_iter().zip(new.all_extras()) {
        if old_extra.slots > 0 && new_extra.slots > 0 {
            arrays.push([old_extra.newest.clone(), new_extra.newest.clone()]);
        }
    }
    let fates = &gpu.filled("fates", fates, wgpu::BufferUsages::STORAGE);
    let new_indices = &gpu.storage("new indices", Scan::padded(old.layout.slots + 1));
    let dispatch = |entry: EntryPoint, [old_items, new_items]: &[Buffer<glam::UVec4>; 2]| {
        let bindings = old.bindings().with(resize::Bindings { fates, new_indices, old_items, new_items });
        Kernel::new(gpu, entry, &bindings).on(old.layout.slots)
    };
    let mut dispatches = vec![dispatch(resize::MARK, &arrays[0])];
    dispatches.extend(Scan::new(gpu, new_indices).dispatches);
    dispatches.extend(arrays.iter().map(|pair| dispatch(resize::MOVE_ITEMS, pair)));
    gpu.dispatch(&dispatches);
}
