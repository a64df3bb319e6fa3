//! Finds and chooses adapters.

use wgpu::{Adapter, DeviceType, DownlevelFlags};

use super::old_mesa::Faults;
use crate::error::{Error, Result};
use crate::shaders::gpu::dispatch::WORKGROUP;
use crate::shaders::gpu::texels::ROW_ITEMS;

const DRIVER_ADVICE: &str = if cfg!(target_os = "macos") {
    "Stormo needs a Mac that supports Metal"
} else if cfg!(target_family = "wasm") {
    "try another browser"
} else if cfg!(windows) {
    "install your graphics card's driver, with DirectX 12 or Vulkan"
} else {
    "install your graphics card's Vulkan driver, or Mesa's, which also runs with no GPU \
     (on Debian and Ubuntu: sudo apt install mesa-vulkan-drivers libvulkan1)"
};

pub(crate) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

/// Every adapter, the likely fastest first. It is an error to have none.
pub(crate) async fn adapters(instance: &wgpu::Instance) -> Result<Vec<Adapter>> {
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let mut adapters = if cfg!(target_family = "wasm") {
        // A browser has no list, and unless asked gives the frugal one.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        Vec::from_iter(
            instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }).await,
        )
    } else {
        instance.enumerate_adapters(wgpu::Backends::all()).await
    };
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::IntegratedGpu if saves_power => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::VirtualGpu | DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    });
    if adapters.is_empty() {
        let narrowed = std::env::var("WGPU_BACKEND").map(|backend| format!(" for WGPU_BACKEND={backend}"));
        return Err(Error::Gpu(format!("found no GPU adapter{}; {DRIVER_ADVICE}", narrowed.unwrap_or_default())));
    }
    Ok(adapters)
}

pub(super) async fn choose(
    instance: &wgpu::Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<Adapter> {
    let mut adapters = adapters(instance).await?;
    if let Some(name) = name.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()) {
        let all: Vec<String> = adapters.iter().map(describe).collect();
        // Like GPUs have one name, so only their places in the list tell them apart.
        let place = name.strip_prefix('@').and_then(|place| place.parse::<usize>().ok());
        let mut are_named = all.iter().zip(1..).map(|(own, own_place)| match place {
            Some(place) => place == own_place,
            None => own.to_lowercase().contains(&name.to_lowercase()),
        });
        adapters.retain(|_| are_named.next() == Some(true));
        if adapters.is_empty() {
            let why = if place.is_some() { "there is no adapter" } else { "no adapter's name contains" };
            return Err(Error::option(format!("{why} `{name}`; choose from: {}", all.join("; "))));
        }
    }
    let mut refusals = Vec::new();
    for adapter in adapters {
        let cannot_present = surface.is_some_and(|surface| !adapter.is_surface_supported(surface));
        match missing_feature(&adapter).or(cannot_present.then_some("a way to draw to this window")) {
            None => return Ok(adapter),
            Some(missing) => refusals.push(format!("{} lacks {missing}", describe(&adapter))),
        }
    }
    Err(Error::Gpu(format!("{}; {DRIVER_ADVICE}", refusals.join("; "))))
}

pub(crate) fn missing_feature(adapter: &Adapter) -> Option<&'static str> {
    lack(adapter.get_downlevel_capabilities().flags, &adapter.limits())
}

fn lack(flags: DownlevelFlags, limits: &wgpu::Limits) -> Option<&'static str> {
    let threads = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    let needs = [
        (flags.contains(DownlevelFlags::COMPUTE_SHADERS), "compute shaders"),
        (flags.contains(DownlevelFlags::VERTEX_STORAGE), "storage buffers in vertex shaders"),
        (flags.contains(DownlevelFlags::INDIRECT_EXECUTION), "indirect drawing"),
        (flags.contains(DownlevelFlags::SHADER_F16_IN_F32), "packed half floats"),
        (limits.max_storage_buffers_per_shader_stage >= 8, "8 storage buffers to a shader"),
        (limits.max_storage_textures_per_shader_stage >= 4, "4 storage textures to a shader"),
        (limits.max_texture_dimension_2d >= ROW_ITEMS, "textures 8192 wide"),
        (limits.max_uniform_buffer_binding_size >= 32 << 10, "uniform buffers of 32 KiB"),
        (threads >= WORKGROUP, "workgroups of 128 threads"),
    ];
    needs.into_iter().find(|(has, _)| !has).map(|(_, what)| what)
}

/// WebGPU's defaults, so that what runs here runs anywhere, but with buffers and textures as large as the adapter's.
pub(super) fn limits(adapter: &Adapter) -> wgpu::Limits {
    let own = adapter.limits();
    let storage_buffers = wgpu::Limits::default().max_storage_buffers_per_shader_stage;
    wgpu::Limits {
        max_storage_buffers_per_shader_stage: storage_buffers + Faults::of(adapter).extra_buffers(),
        max_storage_textures_per_shader_stage: own.max_storage_textures_per_shader_stage.min(SEARCH_TEXTURES),
        max_buffer_size: own.max_buffer_size,
        max_storage_buffer_binding_size: own.max_storage_buffer_binding_size,
        ..wgpu::Limits::default().using_resolution(own.clone()).or_worse_values_from(&own)
    }
}

/// The storage textures that steering binds with a scene's own rules, if the search reads textures too.
pub(super) const SEARCH_TEXTURES: u32 = 6;

pub(super) fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

pub(crate) fn describe(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    let parts = [info.name, info.driver_info, format!("{:?}", info.backend)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

#[test]
fn what_an_adapter_lacks_is_named() {
    let (all, usual) = (DownlevelFlags::all(), wgpu::Limits::default);
    assert_eq!(lack(all, &usual()), None);
    assert_eq!(lack(all - DownlevelFlags::VERTEX_STORAGE, &usual()), Some("storage buffers in vertex shaders"));
    assert_eq!(lack(all, &wgpu::Limits::downlevel_defaults()), Some("8 storage buffers to a shader"));
    assert_eq!(
        lack(all, &wgpu::Limits { max_compute_workgroup_size_x: 64, ..usual() }),
        Some("workgroups of 128 threads")
    );
}
