//! How much an adapter can hold.

use wgpu::Adapter;

use super::array::{ITEM_BYTES, ROW_BOIDS};

#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// In bytes, if the driver tells.
    pub memory: Option<u64>,
    /// The most items in one buffer or texture.
    pub longest_array: u64,
}

impl Room {
    pub fn of(adapter: &Adapter) -> Self {
        Self::new(&adapter.limits(), memory(adapter))
    }

    pub fn new(limits: &wgpu::Limits, memory: Option<u64>) -> Self {
        let in_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / ITEM_BYTES;
        let in_texture = u64::from(limits.max_texture_dimension_2d) * u64::from(ROW_BOIDS);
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
            let heaps = memory.memory_heaps_as_slice().iter();
            let own = heaps.filter(|heap| heap.flags.contains(ash::vk::MemoryHeapFlags::DEVICE_LOCAL));
            return own.map(|heap| heap.size).max();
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
