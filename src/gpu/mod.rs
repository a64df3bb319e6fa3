//! The device, and the helpers that all GPU code shares.

mod adapter;
mod array;
mod batch;
mod budget;
mod buffers;
mod kernel;
mod memory;
mod old_mesa;
mod pipelines;
mod readback;
mod scan;
mod search_form;
mod stopwatch;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use adapter::{adapters, describe, instance, missing_feature};
pub(crate) use array::Store;
pub(crate) use batch::MOST_MEMBERS;
pub(crate) use budget::Budget;
pub(crate) use kernel::{Dispatch, Kernel, MOST_THREADS_IN_A_ROW, dispatch_all};
pub(crate) use memory::MemoryLimits;
pub(crate) use pipelines::{GeneratedModule, Pipeline, PipelineSpec, Verdict};
pub(crate) use readback::{Pending, Poller};
pub(crate) use scan::Scan;
pub(crate) use search_form::SearchForm;
pub(crate) use stopwatch::{Stopwatch, milliseconds};

use self::old_mesa::Faults;
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::shaders::Buffer;

/// A browser gives the GPU's answers only between frames, so there `wait` returns at once.
pub(crate) const CAN_WAIT: bool = !cfg!(target_family = "wasm");

const OUT_OF_MEMORY: &str = "it ran out of memory; try fewer boids or a smaller picture";
const LOST: &str = "the device was lost; try again, with fewer boids or a smaller radius";

const HOW_TO_CHECK: &str = if cfg!(target_family = "wasm") { "Press \"Check this GPU\"" } else { "Run `stormo check`" };

/// Callbacks by which a caller hears of slow work, and stops it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub warn: fn(&str),
    pub is_interrupted: fn() -> bool,
}

#[derive(Debug, Default)]
struct Failures {
    /// A lost device or a lack of memory. Either makes all later work fail too, so it is the one to report.
    cause: OnceLock<String>,
    /// The name of a pipeline that could not be compiled, and the compiler's words.
    pipeline: OnceLock<(String, String)>,
    other: OnceLock<String>,
}

/// A GPU, or a software stand-in for one. Clones share the device and its compiled shaders.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) search_form: SearchForm,
    pub(crate) faults: Faults,
    /// Set by a kernel whose loops the driver ended early. `None` for a driver that never does.
    loop_flag: Option<Buffer<u32>>,
    /// Set for a flock that shares its buffers and dispatches with others.
    batch: Option<Arc<batch::Membership>>,
    pub(crate) budget: Budget,
    pub(crate) watch: Watch,
    /// What `warn_once` has said.
    warnings: Arc<Mutex<HashSet<String>>>,
    /// In bytes, if the driver tells.
    memory: Option<u64>,
    pipelines: Arc<pipelines::Pipelines>,
    /// Shader files by name, to use in place of the real ones.
    #[cfg(test)]
    replaced_shaders: Vec<(&'static str, String)>,
    /// The first of each kind that the device reported. Later ones are usually only its consequences.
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
        let search_form = SearchForm::choose(&adapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: search_form.features() | (adapter.features() & wgpu::Features::TIMESTAMP_QUERY),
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
        let gpu = Self {
            faults: Faults::of(&adapter),
            loop_flag: None,
            batch: None,
            budget: Budget::default(),
            memory: memory::memory(&adapter),
            watch: Watch { warn: |_| {}, is_interrupted: || false },
            warnings: Arc::default(),
            adapter,
            device,
            queue,
            search_form,
            pipelines: Arc::default(),
            #[cfg(test)]
            replaced_shaders: Vec::new(),
            failures,
        };
        Ok(gpu.for_new_flock())
    }

    /// A clone for one flock's work. If the driver ends one of its searches early, only that flock's readbacks fail.
    pub(crate) fn for_new_flock(&self) -> Self {
        // A batch has just its leader's flag.
        let alone = Self { batch: None, ..self.clone() };
        Self { loop_flag: self.faults.limits_loops.then(|| alone.storage("loop flag", 1)), ..self.clone() }
    }

    /// The adapter, its driver and its graphics API.
    pub fn name(&self) -> String {
        describe(&self.adapter)
    }

    /// Has warnings passed to `warn`, such as that a dense clump makes steps slow. Otherwise they are dropped.
    #[must_use]
    pub fn warn_by(mut self, warn: fn(&str)) -> Self {
        self.watch.warn = warn;
        self
    }

    /// Has long work ask `is_interrupted` several times a second, and end with [`Error::Interrupted`] when it says yes.
    /// A simulation is then at a whole step, and can go on.
    #[must_use]
    pub fn interrupt_when(mut self, is_interrupted: fn() -> bool) -> Self {
        self.watch.is_interrupted = is_interrupted;
        self
    }

    /// For long work that does not pass through the scheduler.
    pub(crate) fn check_interrupt(&self) -> Result<()> {
        if (self.watch.is_interrupted)() { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub(crate) fn memory_limits(&self) -> MemoryLimits {
        MemoryLimits::new(&self.device.limits(), self.memory)
    }

    pub(crate) fn is_software(&self) -> bool {
        adapter::is_software(&self.adapter)
    }

    /// For a warning that every readback, or every run of a sweep, would repeat.
    pub(crate) fn warn_once(&self, warning: &str) {
        if pipelines::locked(&self.warnings).insert(warning.into()) {
            (self.watch.warn)(warning);
        }
    }

    /// Fails if the device has reported an error. It is then of no more use, but another can be opened.
    pub fn check(&self) -> Result<()> {
        if let Some((name, words)) = self.failures.pipeline.get() {
            let advice = format!("{HOW_TO_CHECK}, and send its report with this message");
            return Err(self.failed(format!("it cannot compile the pipeline `{name}`. {advice}.\n{words}")));
        }
        self.failures.cause.get().or(self.failures.other.get()).map_or(Ok(()), |why| Err(self.failed(why)))
    }

    fn failed(&self, why: impl ToString) -> Error {
        if self.failures.cause.get().is_none() && self.refuses_work() {
            _ = self.failures.cause.set(LOST.into());
        }
        let why = self.failures.cause.get().cloned().unwrap_or_else(|| why.to_string());
        Error::Gpu(format!("{} failed: {why}", self.name()))
    }

    /// Whether the device is lost. Its callback says so only once the queue is empty, which can be long after the errors
    /// that the loss causes. But from the first moment it refuses even an empty submission.
    fn refuses_work(&self) -> bool {
        let polled = self.guard(|| {
            let submission_index = Some(self.submit(|_| {}));
            self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(std::time::Duration::ZERO) })
        });
        matches!(polled, Some(Err(wgpu::PollError::WrongSubmissionIndex(..))))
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

    /// Runs a wgpu call that panics if the device is lost. In that case it returns `None`, and the next `check` fails.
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

    /// The number of submissions so far, including the empty one that this makes.
    #[cfg(test)]
    pub(crate) fn submissions(&self) -> u64 {
        // wgpu shows the number in no other way.
        format!("{:?}", self.submit(|_| {})).trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap()
    }

    /// Submits one compute pass.
    pub(crate) fn dispatch<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> wgpu::SubmissionIndex {
        self.submit(|encoder| dispatch_all(&mut encoder.begin_compute_pass(&Default::default()), dispatches))
    }
}
