//! The device, and the few helpers that every GPU stage shares.

mod adapter;
mod array;
mod capacity;
mod kernel;
mod readback;
mod scan;
pub(crate) mod shaders;
mod stopwatch;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};

use wgpu::util::DeviceExt;

pub(crate) use adapter::{adapters, describe, instance, missing_feature};
pub(crate) use array::{Array, Store};
pub(crate) use capacity::Capacity;
pub(crate) use kernel::{Binding, Kernel, KernelSpec, Task, WORKGROUP, bind, dispatch_all};
pub(crate) use readback::{Peek, Pending};
pub(crate) use scan::Scan;
pub(crate) use stopwatch::{Stopwatch, milliseconds};

use crate::error::{Error, Result};

const LOST: &str = "the device was lost; try again, with a smaller --count or radius";

/// Names a render pipeline: an entry point, its target's format, and its samples.
type RenderKey = (KernelSpec, wgpu::TextureFormat, u32);

/// A GPU, or a software stand-in for one. Clones share the device and its compiled shaders.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// What holds the sorted places and motions.
    pub(crate) searched: Store,
    pub(crate) inlines_uniforms: bool,
    modules: Arc<Mutex<HashMap<shaders::Shader, wgpu::ShaderModule>>>,
    pipelines: Arc<Mutex<HashMap<KernelSpec, wgpu::ComputePipeline>>>,
    render_pipelines: Arc<Mutex<HashMap<RenderKey, wgpu::RenderPipeline>>>,
    /// The first error that the device reported. Those after it are only its echoes.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, or the fastest whose name contains `name` in any letter case.
    pub async fn new(name: Option<&str>) -> Result<Self> {
        Self::open(&instance(), name, None).await
    }

    pub(crate) async fn open(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let adapter = adapter::choose(instance, name, surface).await?;
        let searched = Store::for_search(adapter::is_software(&adapter))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter::limits(&adapter),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            Error::Gpu(format!("cannot open {}: {error}; try another with --adapter", describe(&adapter)))
        })?;

        let failure = Arc::new(OnceLock::new());
        let on_error = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it ran out of memory; try a smaller --count or --size".into(),
                other => other.to_string(),
            });
        }));
        let on_loss = Arc::clone(&failure);
        device.set_device_lost_callback(move |_, why| {
            on_loss.get_or_init(|| format!("{LOST} ({why})"));
        });
        let (modules, pipelines, render_pipelines) = Default::default();
        let inlines_uniforms = adapter::inlines_uniforms(&adapter);
        Ok(Self { adapter, device, queue, searched, inlines_uniforms, modules, pipelines, render_pipelines, failure })
    }

    /// The adapter, its driver and its graphics API.
    pub fn name(&self) -> String {
        describe(&self.adapter)
    }

    pub(crate) fn is_software(&self) -> bool {
        adapter::is_software(&self.adapter)
    }

    pub(crate) fn module(&self, shader: shaders::Shader) -> wgpu::ShaderModule {
        let mut modules = self.modules.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        modules.entry(shader).or_insert_with(|| shader.compile(self)).clone()
    }

    /// Compiles each only once.
    pub(crate) fn render_pipeline(
        &self,
        key: RenderKey,
        compile: impl FnOnce(&RenderKey) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        let mut pipelines = self.render_pipelines.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        pipelines.entry(key).or_insert_with_key(compile).clone()
    }

    #[cfg(test)]
    pub(crate) fn compiled_kernels(&self) -> usize {
        self.pipelines.lock().unwrap().len()
    }

    /// Fails if the device has reported an error.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |why| Err(self.failed(why)))
    }

    fn failed(&self, why: impl std::fmt::Display) -> Error {
        Error::Gpu(format!("{} failed: {why}", self.name()))
    }

    /// Blocks until a submission is done, or all of them.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics when it finds the device lost while polling.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        self.check()?;
        polled.map_err(|_| self.failed(LOST))?.map(drop).map_err(|error| self.failed(error))
    }

    pub(crate) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Submits one compute pass.
    pub(crate) fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) -> wgpu::SubmissionIndex {
        self.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))
    }

    /// Room for `count` items and at least one, zeroed, that kernels can bind and the CPU can copy.
    pub(crate) fn buffer<T>(&self, label: &str, count: u32, also: wgpu::BufferUsages) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: u64::from(count.max(1)) * size_of::<T>() as u64,
            usage: Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST | also,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn storage<T>(&self, label: &str, count: u32) -> wgpu::Buffer {
        self.buffer::<T>(label, count, wgpu::BufferUsages::empty())
    }

    pub(crate) fn uniform<T>(&self, label: &str) -> wgpu::Buffer {
        self.buffer::<T>(label, 1, wgpu::BufferUsages::UNIFORM)
    }

    /// A small buffer that never changes.
    pub(crate) fn constant<T: bytemuck::Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
    }

    pub(crate) fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.write_at(buffer, 0, items);
    }

    pub(crate) fn write_at<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        self.queue.write_buffer(buffer, first as u64 * size_of::<T>() as u64, bytemuck::cast_slice(items));
    }
}
