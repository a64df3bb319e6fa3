//! A compute kernel with its buffers bound.

use std::sync::Arc;

use super::shaders::Shader;
use super::{Array, Gpu};

/// Threads to a workgroup, as in shaders/shared/dispatch.wgsl.
pub(crate) const WORKGROUP: u32 = 128;
const MAX_GROUPS: u32 = 65_535;
pub(super) const FOLDED_ROW: u32 = 1024;
pub(crate) const MOST_THREADS_IN_A_ROW: u32 = MAX_GROUPS * WORKGROUP;

/// How far a kernel's threads look, which decides how long it takes in a dense clump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    Cell,
    Neighbors,
    Groups,
}

impl Reach {
    pub const ALL: [Self; 3] = [Self::Cell, Self::Neighbors, Self::Groups];
}

/// Names a compiled pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KernelSpec {
    pub shader: Shader,
    pub entry: &'static str,
    /// Values for the shader's `override` constants.
    pub switches: Vec<(&'static str, bool)>,
    pub reach: Option<Reach>,
    /// Whether every thread searches, so that the time it takes shows the speed of the device.
    pub shows_speed: bool,
    pub is_unrolled: bool,
}

pub(crate) type Binding<'a> = (u32, wgpu::BindingResource<'a>);

/// A kernel and its number of threads.
pub(crate) type Task = (Kernel, u32);

#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    search: Option<Arc<Search>>,
}

/// What a searching kernel was made from.
struct Search {
    spec: KernelSpec,
    bound: Vec<(u32, Array)>,
}

impl Kernel {
    /// `buffers` are by binding number, and must be just those that the entry point uses.
    pub fn new(gpu: &Gpu, spec: KernelSpec, buffers: &[(u32, &wgpu::Buffer)]) -> Self {
        Self::with(gpu, spec, buffers, &[])
    }

    /// `new` for a kernel that also binds textures or parts of buffers.
    pub fn with(gpu: &Gpu, spec: KernelSpec, buffers: &[(u32, &wgpu::Buffer)], others: &[Binding<'_>]) -> Self {
        let whole = buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding()));
        let resources = whole.chain(others.iter().cloned());
        let search = spec.reach.map(|_| {
            let bound = resources.clone().map(|(binding, resource)| (binding, Array::of(resource)));
            Arc::new(Search { spec: spec.clone(), bound: bound.collect() })
        });
        let pipeline = gpu.compute_pipeline(spec);
        Self { bindings: bind(gpu, &pipeline.get_bind_group_layout(0), resources), pipeline, search }
    }

    pub fn reach(&self) -> Option<Reach> {
        self.search.as_ref()?.spec.reach
    }

    pub fn shows_speed(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.spec.shows_speed)
    }

    /// The same, for a driver that limits the turns of its loops.
    pub fn unrolled(&self, gpu: &Gpu) -> Self {
        let Some(Search { spec, bound }) = self.search.as_deref() else { return self.clone() };
        let bound: Vec<Binding<'_>> = bound.iter().map(|(binding, array)| (*binding, array.resource())).collect();
        Self::with(gpu, KernelSpec { is_unrolled: true, ..spec.clone() }, &[], &bound)
    }

    /// Runs at least `threads` threads; the kernel ignores those that it does not need.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        let groups = threads.div_ceil(WORKGROUP).max(1);
        let row = if groups > MAX_GROUPS { FOLDED_ROW } else { groups };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(row, groups.div_ceil(row), 1);
    }
}

pub(crate) fn dispatch_all(pass: &mut wgpu::ComputePass<'_>, tasks: &[Task]) {
    for (kernel, threads) in tasks {
        kernel.dispatch(pass, *threads);
    }
}

pub(crate) fn bind<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = Binding<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
