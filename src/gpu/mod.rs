//! The device, and the few helpers that every GPU stage shares.

mod adapter;
mod array;
mod budget;
mod kernel;
mod mesa22;
mod pipelines;
mod readback;
mod room;
mod scan;
pub(crate) mod shaders;
mod stopwatch;
#[cfg(test)]
mod translations;

use std::sync::{Arc, OnceLock};

pub(crate) use adapter::{adapters, describe, instance, missing_feature};
pub(crate) use array::{Array, Store};
pub(crate) use budget::Budget;
pub(crate) use kernel::{
    Binding, Kernel, KernelSpec, MOST_THREADS_IN_A_ROW, Reach, Task, WORKGROUP, bind, dispatch_all,
};
pub(crate) use readback::{Peek, Pending};
pub(crate) use room::Room;
pub(crate) use scan::Scan;
pub(crate) use stopwatch::{Stopwatch, milliseconds};

use crate::error::{Error, Result};
use crate::guard::guarded;

/// A browser gives the GPU's answers only between frames, so there `wait` returns at once.
pub(crate) const CAN_WAIT: bool = !cfg!(target_family = "wasm");

const OUT_OF_MEMORY: &str = "it ran out of memory; try fewer boids or a smaller picture";
const LOST: &str = "the device was lost; try again, with fewer boids or a smaller radius";

const HOW_TO_CHECK: &str = if cfg!(target_family = "wasm") { "Press \"Check this GPU\"" } else { "Run `stormo check`" };

/// How a command keeps in touch with long work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub warn: fn(&str),
    pub is_interrupted: fn() -> bool,
}

#[derive(Debug, Default)]
struct Failures {
    /// A loss, or a want of memory, which makes errors of all that follows it.
    cause: OnceLock<String>,
    /// The name of one that could not be compiled, and the compiler's words.
    pipeline: OnceLock<(String, String)>,
    other: OnceLock<String>,
}

/// A GPU, or a software stand-in for one. Clones share the device and its compiled shaders.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// What holds the sorted places and motions.
    pub(crate) searched: Store,
    pub(crate) inlines_uniforms: bool,
    pub(crate) limits_loops: bool,
    pub(crate) budget: Budget,
    pub(crate) watch: Watch,
    /// In bytes, if the driver tells.
    memory: Option<u64>,
    pipelines: Arc<pipelines::Pipelines>,
    /// Text to find in every shader, and what to put in its place.
    #[cfg(test)]
    pub(crate) sabotage: &'static [(&'static str, &'static str)],
    /// The first of each kind that the device reported. Those after it are only its echoes.
    failures: Arc<Failures>,
}

impl Gpu {
    /// Opens the fastest adapter, or the fastest whose name contains `name` in any letter case. `@2` names the second.
    pub async fn new(name: Option<&str>) -> Result<Self> {
        Self::open(&instance(), name, None).await
    }

    pub(crate) async fn open(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let adapter = adapter::choose(instance, name, surface).await?;
        Self::within(adapter::limits(&adapter), adapter).await
    }

    pub(crate) async fn within(required_limits: wgpu::Limits, adapter: wgpu::Adapter) -> Result<Self> {
        let searched = Store::for_search(adapter::is_software(&adapter))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            Error::Gpu(format!("cannot open {}: {error}; try another with --adapter", describe(&adapter)))
        })?;

        let failures = Arc::new(Failures::default());
        let (on_error, on_loss) = (Arc::clone(&failures), Arc::clone(&failures));
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => _ = on_error.cause.set(OUT_OF_MEMORY.into()),
            other => _ = on_error.other.set(other.to_string()),
        }));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.cause.set(if why.is_empty() { LOST.into() } else { format!("{LOST} ({why})") });
        });
        Ok(Self {
            inlines_uniforms: mesa22::inlines_uniforms(&adapter),
            limits_loops: mesa22::limits_loops(&adapter),
            budget: Budget::default(),
            memory: room::memory(&adapter),
            watch: Watch { warn: |_| {}, is_interrupted: || false },
            adapter,
            device,
            queue,
            searched,
            pipelines: Arc::default(),
            #[cfg(test)]
            sabotage: &[],
            failures,
        })
    }

    /// The adapter, its driver and its graphics API.
    pub fn name(&self) -> String {
        describe(&self.adapter)
    }

    pub(crate) fn room(&self) -> Room {
        Room::new(&self.device.limits(), self.memory)
    }

    pub(crate) fn is_software(&self) -> bool {
        adapter::is_software(&self.adapter)
    }

    /// Fails if the device has reported an error.
    pub(crate) fn check(&self) -> Result<()> {
        if let Some((name, words)) = self.failures.pipeline.get() {
            let advice = format!("{HOW_TO_CHECK}, and send its report with this message");
            return Err(self.failed(format!("it cannot compile the pipeline `{name}`. {advice}.\n{words}")));
        }
        self.failures.cause.get().or(self.failures.other.get()).map_or(Ok(()), |why| Err(self.failed(why)))
    }

    fn failed(&self, why: impl ToString) -> Error {
        if self.failures.cause.get().is_none() {
            // A loss is reported only once the queue is empty, and so after its echoes.
            let timeout = Some(std::time::Duration::from_secs(5));
            self.guard(|| self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout }));
        }
        let why = self.failures.cause.get().cloned().unwrap_or_else(|| why.to_string());
        Error::Gpu(format!("{} failed: {why}", self.name()))
    }

    /// Blocks until a submission is done, or all of them.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// Ends when all the work submitted so far is done. Unlike `wait`, it does so in a browser too.
    pub(crate) async fn finished(&self) -> Result<()> {
        #[cfg(target_family = "wasm")]
        {
            let (sender, receiver) = futures_channel::oneshot::channel();
            self.queue.on_submitted_work_done(move || _ = sender.send(()));
            _ = receiver.await;
        }
        self.wait(None)
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        let polled = self.guard(|| self.device.poll(how));
        self.check()?;
        polled.transpose().map(drop).map_err(|error| self.failed(error))
    }

    /// For what panics when it finds the device lost. The next `check` then fails.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let done = guarded(work).ok();
        if done.is_none() {
            _ = self.failures.cause.set(LOST.into());
        }
        done
    }

    pub(crate) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Counts up with each submission, and is one itself.
    #[cfg(test)]
    pub(crate) fn submissions(&self) -> u64 {
        // wgpu shows the number in no other way.
        format!("{:?}", self.submit(|_| {})).trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap()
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
        // Not mapped at creation, since wgpu's helper for that panics on a lost device.
        let (size, usage) = (size_of_val(items) as u64, usage | wgpu::BufferUsages::COPY_DST);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.write(&buffer, items);
        buffer
    }

    pub(crate) fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, items: &[T]) {
        self.write_at(buffer, 0, items);
    }

    pub(crate) fn write_at<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        self.queue.write_buffer(buffer, first as u64 * size_of::<T>() as u64, bytemuck::cast_slice(items));
    }
}
