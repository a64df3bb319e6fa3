//! Finds the flock's groups, to count them or to color them.

use crate::error::Result;
use crate::gpu::{Kernel, PipelineSpec};
use crate::search::{IndexedFlock, Search, SearchRange, Task};
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::measure::groups::{self, Grouping};
use crate::shaders::search::walk_ball::ANY_NEAREST;
use crate::shaders::{Buffer, EntryPoint};

/// The kernels that find a flock's groups, and what they leave.
pub(super) struct Groups {
    pub tasks: Vec<Task>,
    /// At each group's root, its size.
    pub sizes: Buffer<u32>,
}

impl Groups {
    /// Its tasks fill `sizes`.
    pub fn counting(indexed: &IndexedFlock) -> Self {
        Self::new(indexed, None)
    }

    fn new(indexed: &IndexedFlock, names: Option<&Buffer<u32>>) -> Self {
        let (gpu, scene, slots) = (&indexed.flock.gpu, &indexed.flock.scene, indexed.flock.slots());
        let grouping = Grouping { distance: scene.measures.group_distance, least: scene.measures.group_min };
        let (sizes, no_names) = (gpu.storage("group sizes", slots), gpu.storage("no names", 0));
        let own = groups::Bindings {
            grouping: &gpu.constant("grouping", grouping),
            parents: &gpu.storage("parents", slots),
            sizes: &sizes,
            names: names.unwrap_or(&no_names),
        };
        let search = |entry: EntryPoint| {
            let spec = PipelineSpec::from(entry).switch(WRAP, scene.world.wraps()).switch(ANY_NEAREST, false);
            indexed.search_task(spec, SearchRange::Groups, own)
        };
        let mut tasks = vec![search(groups::FIND_CORES).calibrating_budget(), search(groups::JOIN_CORES)];
        if names.is_some() {
            let spread_names = Kernel::new(gpu, groups::SPREAD_NAMES, &indexed.bindings().with(own));
            tasks.extend([search(groups::FIND_NAMES), spread_names.on(slots).into()]);
        } else {
            tasks.push(search(groups::COUNT_MEMBERS));
        }
        Self { tasks, sizes }
    }
}

/// Names each boid's group by the lowest id in it.
pub(crate) struct GroupNames(Groups);

impl GroupNames {
    /// `names` has an item for each of the flock's slots.
    pub fn new(indexed: &IndexedFlock, names: &Buffer<u32>) -> Self {
        Self(Groups::new(indexed, Some(names)))
    }

    /// Fills the buffer of names.
    pub fn find(&self, search: &mut Search<'_>) -> Result<()> {
        search.run(self.0.tasks.clone())
    }
}
