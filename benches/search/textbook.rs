//! Runs textbook.wgsl, on the adapter that Stormo uses.

use stormo::{Animal, Gpu};
use wgpu::util::DeviceExt;

/// As textbook.wgsl has them.
const WORKGROUP: u32 = 128;
const CELLS_PER_CHUNK: u32 = 256;
const WORDS_PER_BOID: usize = 8;

pub struct TextbookFlock {
    device: wgpu::Device,
    queue: wgpu::Queue,
    boids: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// Each with its number of workgroups.
    kernels: [(wgpu::ComputePipeline, u32); 5],
}

fn open_same_adapter(gpu: &Gpu) -> (wgpu::Device, wgpu::Queue) {
    let adapters = pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::all()));
    let adapter = adapters.iter().find(|adapter| gpu.name().starts_with(&adapter.get_info().name));
    pollster::block_on(adapter.expect("Stormo found it").request_device(&Default::default())).expect("it opens")
}

impl TextbookFlock {
    pub fn new(gpu: &Gpu, animals: &[Animal], radius: f32) -> Self {
        let (device, queue) = open_same_adapter(gpu);
        let count = animals.len() as u32;
        let reach = animals.iter().flat_map(|boid| boid.position).map(f32::abs).fold(0.0, f32::max) + 2.0 * radius;
        let side = (2.0 * reach / radius).ceil() as u32;
        let constants = format!(
            "const RADIUS: f32 = {radius:?}; const CORNER: f32 = -{reach:?}; \
             const SIDE: u32 = {side}; const COUNT: u32 = {count};"
        );
        let source = wgpu::ShaderSource::Wgsl((constants + include_str!("textbook.wgsl")).into());
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop counts toward a bound. Stormo's are compiled the same way.
        let module = unsafe {
            device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
        };

        let filled = |contents: &[u8]| {
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let zeros = |words: u32| filled(&vec![0; 4 * words as usize]);
        let state: Vec<[[f32; 4]; 2]> =
            animals.iter().map(|boid| [boid.position, boid.velocity].map(|[x, y, z]| [x, y, z, 0.0])).collect();
        let (state, cells) = (bytemuck::cast_slice(&state), side.pow(3) + 1);
        let chunks = cells.div_ceil(CELLS_PER_CHUNK).next_multiple_of(WORKGROUP);
        let buffers = [filled(state), filled(state), zeros(cells), zeros(cells), zeros(chunks), zeros(4)];

        let entry = |binding: u32| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: false },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &[0, 1, 2, 3, 4, 5].map(entry);
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let bound = (0..)
            .zip(&buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(bound),
        });
        let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
        let pipeline_layout = device.create_pipeline_layout(&layouts);
        let kernel = |(name, threads): (&str, u32)| {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            });
            (pipeline, threads.div_ceil(WORKGROUP))
        };
        let kernels =
            [("count", count), ("sum_chunks", chunks), ("find_starts", chunks), ("scatter", count), ("steer", count)]
                .map(kernel);
        Self { boids: buffers[0].clone(), device, queue, bind_group, kernels }
    }

    /// Takes a step, and waits for it.
    pub fn step(&self) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.bind_group, &[]);
        for (pipeline, workgroups) in &self.kernels {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the step ends");
    }

    /// The neighbors of all the boids together, at the last step.
    pub fn neighbors(&self) -> u64 {
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &self.boids.slice(..), move |bytes| {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes.expect("it can be read")[..]);
            _ = sender.send(words.chunks(WORDS_PER_BOID).map(|boid| u64::from(boid[3])).sum());
        });
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the copy ends");
        receiver.recv().expect("the copy has ended")
    }
}
