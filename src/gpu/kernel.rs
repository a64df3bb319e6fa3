//! A compute kernel with its buffers bound.

use super::Gpu;
use super::shaders::Shader;

/// Threads to a workgroup, as in shaders/shared/dispatch.wgsl.
pub(crate) const WORKGROUP: u32 = 128;
const MAX_GROUPS: u32 = 65_535;

/// Names a compiled pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KernelSpec {
    pub shader: Shader,
    pub entry: &'static str,
    /// Values for the shader's `override` constants.
    pub switches: Vec<(&'static str, bool)>,
}

pub(crate) type Binding<'a> = (u32, wgpu::BindingResource<'a>);

/// A kernel and its number of threads.
pub(crate) type Task = (Kernel, u32);

#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Kernel {
    /// `buffers` are by binding number, and must be just those that the entry point uses.
    pub fn new(gpu: &Gpu, spec: KernelSpec, buffers: &[(u32, &wgpu::Buffer)]) -> Self {
        Self::with(gpu, spec, buffers, &[])
    }

    /// `new` for a kernel that also binds textures or parts of buffers.
    pub fn with(gpu: &Gpu, spec: KernelSpec, buffers: &[(u32, &wgpu::Buffer)], others: &[Binding<'_>]) -> Self {
        let whole = buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding()));
        let mut pipelines = gpu.pipelines.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let pipeline = pipelines.entry(spec).or_insert_with_key(|spec| compile(gpu, spec)).clone();
        let bindings = bind(gpu, &pipeline.get_bind_group_layout(0), whole.chain(others.iter().cloned()));
        Self { pipeline, bindings }
    }

    /// Runs at least `threads` threads; the kernel ignores those that it does not need.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        let groups = threads.div_ceil(WORKGROUP).max(1);
        let rows = groups.div_ceil(MAX_GROUPS);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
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

fn compile(gpu: &Gpu, spec: &KernelSpec) -> wgpu::ComputePipeline {
    let constants = spec.constants();
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(&format!("{:?} {}", spec.shader, spec.entry)),
        layout: None,
        module: &gpu.module(spec.shader),
        entry_point: Some(spec.entry),
        compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
        cache: None,
    })
}
