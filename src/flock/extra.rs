//! Optional state: 16 more bytes for each boid, which only some scenes need.

use glam::UVec4;

use crate::gpu::{Dispatch, Gpu, Kernel, Store};
use crate::shaders::flock::store_extra;
use crate::shaders::{Array, BindingSet, Buffer};

/// For its three copies.
pub(super) const BYTES_PER_BOID: u64 = 48;
pub(super) const READ_ONLY_BYTES_PER_BOID: u64 = 32;

pub(crate) struct Extra {
    /// In the order of `Buffers::newest`.
    pub newest: Buffer<UVec4>,
    pub sorted: Array,
    /// Where steering writes the next state, since it can bind no more buffers.
    pub next: Array,
    /// 0 in a scene that has no use for it.
    pub slots: u32,
}

impl Extra {
    pub(super) fn new(gpu: &Gpu, slots: u32) -> Self {
        Self { next: gpu.array("next extra", slots, Store::Texture), ..Self::read_only(gpu, slots) }
    }

    /// For state that steering does not write.
    pub(super) fn read_only(gpu: &Gpu, slots: u32) -> Self {
        Self {
            newest: gpu.storage("extra", slots),
            sorted: gpu.array("sorted extra", slots, Store::Texture),
            next: gpu.array("next extra", 0, Store::Texture),
            slots,
        }
    }

    /// Copies `source`, which is its `sorted` or its `next`, into its `newest`.
    pub fn store(&self, gpu: &Gpu, source: &Array, flock: &BindingSet<'_>) -> Dispatch {
        let bindings = flock.clone().with(store_extra::Bindings { source, newest: &self.newest });
        Kernel::new(gpu, store_extra::MAIN, &bindings).on(self.slots)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.newest.size() + self.sorted.bytes() + self.next.bytes()
    }
}
