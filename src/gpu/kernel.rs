//! A compute kernel with its resources bound.

use super::Gpu;
use super::pipelines::PipelineSpec;
use crate::shaders::BindingSet;
use crate::shaders::gpu::dispatch::{WORKGROUP, WORKGROUPS_PER_ROW};

const MAX_WORKGROUPS: u32 = 65_535;
/// A larger dispatch is laid out in rows, and so runs up to a row's worth of extra threads.
pub(crate) const MOST_THREADS_IN_A_ROW: u32 = MAX_WORKGROUPS * WORKGROUP;

#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
}

/// A kernel, and how many threads it runs.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub threads: u32,
}

impl Kernel {
    /// `bindings` must have all that the entry point uses, and may have more.
    pub fn new(gpu: &Gpu, spec: impl Into<PipelineSpec>, bindings: &BindingSet<'_>) -> Self {
        let pipeline = gpu.compute_pipeline(spec.into());
        let bind_group = gpu.bind(&pipeline.raw.get_bind_group_layout(0), &pipeline.variables, bindings);
        Self { pipeline: pipeline.raw, bind_group }
    }

    pub fn on(self, threads: u32) -> Dispatch {
        Dispatch { kernel: self, threads }
    }

    /// Runs at least `threads` threads. The kernel must ignore those that it does not need.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        let groups = threads.div_ceil(WORKGROUP).max(1);
        let row = if groups > MAX_WORKGROUPS { WORKGROUPS_PER_ROW } else { groups };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(row, groups.div_ceil(row), 1);
    }
}

pub(crate) fn dispatch_all<'a>(pass: &mut wgpu::ComputePass<'_>, dispatches: impl IntoIterator<Item = &'a Dispatch>) {
    for Dispatch { kernel, threads } in dispatches {
        kernel.dispatch(pass, *threads);
    }
}
