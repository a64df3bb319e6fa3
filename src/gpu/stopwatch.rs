//! Times compute passes by the GPU's own clock, or by the wall's where it has none that works.

use std::time::Instant;

use super::Gpu;
use super::kernel::{Dispatch, dispatch_all};
use crate::error::Result;

pub(crate) struct Stopwatch {
    gpu: Gpu,
    pub has_timestamps: bool,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), has_timestamps: gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) }
    }

    /// Runs each list of dispatches as one pass, and gives its milliseconds.
    /// `None` means that the timestamps made no sense, as on some Macs; from then on the wall's clock is used.
    pub fn time(&mut self, passes: &[Vec<Dispatch>]) -> Result<Option<Vec<f64>>> {
        let busy: Vec<&[Dispatch]> =
            passes.iter().map(Vec::as_slice).filter(|dispatches| !dispatches.is_empty()).collect();
        let times = if self.has_timestamps { self.by_timestamps(&busy)? } else { Some(self.by_wall(&busy)?) };
        self.has_timestamps &= times.is_some();
        Ok(times.and_then(|times| {
            let mut times = times.into_iter();
            passes.iter().map(|dispatches| if dispatches.is_empty() { Some(0.0) } else { times.next() }).collect()
        }))
    }

    fn by_wall(&self, passes: &[&[Dispatch]]) -> Result<Vec<f64>> {
        let awaited = |dispatches: &[Dispatch]| self.gpu.wait(Some(self.gpu.dispatch(dispatches)));
        passes.iter().map(|dispatches| milliseconds(|| awaited(dispatches))).collect()
    }

    fn by_timestamps(&self, passes: &[&[Dispatch]]) -> Result<Option<Vec<f64>>> {
        let (gpu, count) = (&self.gpu, 2 * passes.len() as u32);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        let query_set = &gpu.device.create_query_set(&descriptor);
        let resolved = gpu.buffer::<u64>("timestamps", count, wgpu::BufferUsages::QUERY_RESOLVE);
        gpu.submit(|encoder| {
            for (dispatches, first) in passes.iter().zip((0..).step_by(2)) {
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                });
                let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                dispatch_all(&mut encoder.begin_compute_pass(&descriptor), *dispatches);
            }
            encoder.resolve_query_set(query_set, 0..count, &resolved, 0);
        });
        Ok(durations(&gpu.read(&resolved.cast(), count / 2)?, gpu.queue.get_timestamp_period()))
    }
}

/// In milliseconds, from each pass's first and last tick.
fn durations(ticks: &[[u64; 2]], tick_nanoseconds: f32) -> Option<Vec<f64>> {
    let duration = |&[begin, end]: &[u64; 2]| end.checked_sub(begin).filter(|_| begin > 0);
    ticks.iter().map(|pair| duration(pair).map(|ticks| ticks as f64 * f64::from(tick_nanoseconds) / 1e6)).collect()
}

/// By the wall's clock.
pub(crate) fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64() * 1000.0)
}

#[test]
fn timestamps_that_are_zero_or_run_backward_are_not_believed() {
    assert_eq!(durations(&[[10, 500_010], [600_000, 600_000]], 4.0), Some(vec![2.0, 0.0]));
    assert_eq!(durations(&[[10, 20], [0, 0]], 1.0), None);
    assert_eq!(durations(&[[20, 10]], 1.0), None);
}

#[test]
fn both_clocks_time_each_pass_that_has_work() {
    let gpu = pollster::block_on(Gpu::new(None)).unwrap();
    let scan = super::Scan::new(&gpu, &gpu.storage::<u32>("counts", super::Scan::padded(100_000)));
    for mut stopwatch in [Stopwatch::new(&gpu), Stopwatch { gpu: gpu.clone(), has_timestamps: false }] {
        let passes = [scan.dispatches.to_vec(), vec![], scan.dispatches.to_vec()];
        let times = (0..2).find_map(|_| stopwatch.time(&passes).unwrap()).unwrap();
        assert_eq!(times.iter().map(|&time| time > 0.0).collect::<Vec<_>>(), [true, false, true]);
    }
}
