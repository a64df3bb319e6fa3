//! A compute kernel with its resources bound.

use std::sync::Arc;

use super::Gpu;
use super::pipelines::PipelineSpec;
use crate::shaders::BindingSet;
use crate::shaders::gpu::dispatch::{WORKGROUP, WORKGROUPS_PER_ROW};

const MAX_WORKGROUPS: u32 = 65_535;
/// A larger dispatch is laid out in rows, and so runs up to a row's worth of extra threads.
pub(crate) const MOST_THREADS_IN_A_ROW: u32 = MAX_WORKGROUPS * WORKGROUP;
/// Of one array. A leaf of the tree takes the most: the places of 16 boids.
const MOST_BYTES_PER_THREAD: u64 = 256;

#[derive(Clone)]
pub(crate) struct Kernel {
    /// `None` for a member of a batch whose leader runs it.
    bound: Option<Bound>,
    /// How many flocks it runs for.
    flocks: u32,
}

#[derive(Clone)]
struct Bound {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    /// `Variable::traffic` for each of its variables.
    traffic: Arc<[(u64, u64)]>,
}

/// A kernel, and how many threads it runs.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub threads: u32,
}

impl Dispatch {
    /// An estimate from the shader's own variables: each array counts once if it is read and once if it is written,
    /// however many neighbors read it. A few threads can go over only a part of an array.
    pub fn bytes_moved(&self) -> u64 {
        let arrays = self.kernel.bound.iter().flat_map(|bound| bound.traffic.iter());
        arrays.map(|(size, passes)| passes * (*size).min(MOST_BYTES_PER_THREAD * u64::from(self.threads))).sum()
    }
}

impl Kernel {
    /// `bindings` must have all that the entry point uses, and may have more.
    pub fn new(gpu: &Gpu, spec: impl Into<PipelineSpec>, bindings: &BindingSet<'_>) -> Self {
        let bound = |spec: PipelineSpec, bindings: &BindingSet<'_>| {
            let pipeline = gpu.compute_pipeline(spec);
            let bind_group = gpu.bind(&pipeline.raw.get_bind_group_layout(0), &pipeline.variables, bindings);
            let traffic = pipeline.variables.iter().map(|variable| variable.traffic(bindings)).collect();
            Some(Bound { pipeline: pipeline.raw, bind_group, traffic })
        };
        match &gpu.batch {
            None => Self { bound: bound(spec.into(), bindings), flocks: 1 },
            Some(batch) if batch.is_leader() => {
                let (spec, mut bindings, mut shares) = (spec.into(), bindings.clone(), Vec::new());
                for name in gpu.variable_names(&spec) {
                    if let Some((share, of_all)) = bindings.get(&name).and_then(|own| batch.widen(own)) {
                        bindings.replace(&name, of_all);
                        shares.push((name, share));
                    }
                }
                Self { bound: bound(spec.batched(shares), &bindings), flocks: batch.members }
            }
            Some(_) => Self { bound: None, flocks: 0 },
        }
    }

    pub fn on(self, threads: u32) -> Dispatch {
        Dispatch { kernel: self, threads }
    }

    /// Runs at least `threads` threads. The kernel must ignore those that it does not need.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        let Some(Bound { pipeline, bind_group, .. }) = &self.bound else { return };
        let groups = threads.div_ceil(WORKGROUP).max(1);
        let row = if groups > MAX_WORKGROUPS { WORKGROUPS_PER_ROW } else { groups };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bind_group, &[]);
        pass.dispatch_workgroups(row, groups.div_ceil(row), self.flocks);
    }
}

pub(crate) fn dispatch_all<'a>(pass: &mut wgpu::ComputePass<'_>, dispatches: impl IntoIterator<Item = &'a Dispatch>) {
    for Dispatch { kernel, threads } in dispatches {
        kernel.dispatch(pass, *threads);
    }
}
