//! How much an adapter can hold.

use wgpu::Adapter;

use super::array::ITEM_BYTES;
use crate::shaders::gpu::texels::ROW_ITEMS;

#[derive(Clone, Copy)]
pub(crate) struct MemoryLimits {
    /// In bytes, if the driver tells.
    pub memory: Option<u64>,
    /// The most items in one buffer or texture.
    pub longest_array: u64,
}

impl MemoryLimits {
    pub fn of(adapter: &Adapter) -> Self {
        Self::new(&adapter.limits(), memory(adapter))
    }

    pub fn new(limits: &wgpu::Limits, memory: Option<u64>) -> Self {
        let in_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / ITEM_BYTES;
        let in_texture = u64::from(limits.max_texture_dimension_2d) * u64::from(ROW_ITEMS);
        Self { memory, longest_array: in_buffer.min(in_texture) }
    }
}

/// wgpu does not tell, so each graphics API is asked.
#[cfg_attr(target_family = "wasm", allow(unused))]
pub(super) fn memory(adapter: &Adapter) -> Option<u64> {
    // SAFETY: these only read properties of a live adapter, and keep and destroy nothing.
    unsafe {
        #[cfg(any(windows, target_os = "linux"))]
        if let Some(vulkan) = adapter.as_hal::<wgpu::hal::api::Vulkan>() {
            let instance = vulkan.shared_instance().raw_instance();
            let memory = instance.get_physical_device_memory_properties(vulkan.raw_physical_device());
            return Some(usable_heaps(memory.memory_heaps_as_slice(), adapter.get_info().device_type));
        }
        #[cfg(windows)]
        if let Some(dx12) = adapter.as_hal::<wgpu::hal::api::Dx12>() {
            let about = dx12.raw_adapter().GetDesc2().ok()?;
            let is_discrete = adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
            return Some((about.DedicatedVideoMemory + if is_discrete { 0 } else { about.SharedSystemMemory }) as u64);
        }
        #[cfg(target_os = "macos")]
        if let Some(metal) = adapter.as_hal::<wgpu::hal::api::Metal>() {
            return Some(objc2_metal::MTLDevice::recommendedMaxWorkingSetSize(metal.raw_device()));
        }
    }
    None
}

/// An integrated GPU may have only a few hundred MiB set aside as its own, and goes on in the system's memory.
#[cfg(any(windows, target_os = "linux"))]
fn usable_heaps(heaps: &[ash::vk::MemoryHeap], kind: wgpu::DeviceType) -> u64 {
    let largest = |is_local: bool| {
        let is_wanted =
            |heap: &&ash::vk::MemoryHeap| heap.flags.contains(ash::vk::MemoryHeapFlags::DEVICE_LOCAL) == is_local;
        heaps.iter().filter(is_wanted).map(|heap| heap.size).max().unwrap_or(0)
    };
    largest(true) + if kind == wgpu::DeviceType::IntegratedGpu { largest(false) } else { 0 }
}

#[cfg(any(windows, target_os = "linux"))]
#[test]
fn only_an_integrated_gpu_counts_the_memory_that_it_shares() {
    use ash::vk::{MemoryHeap, MemoryHeapFlags};
    let own = MemoryHeap { size: 512, flags: MemoryHeapFlags::DEVICE_LOCAL };
    let heaps = [own, MemoryHeap { size: 8000, flags: MemoryHeapFlags::empty() }, MemoryHeap { size: 256, ..own }];
    assert_eq!(usable_heaps(&heaps, wgpu::DeviceType::IntegratedGpu), 8512);
    assert_eq!(usable_heaps(&heaps, wgpu::DeviceType::DiscreteGpu), 512);
}
