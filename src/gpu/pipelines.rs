//! Compiles each shader and pipeline once, and names any that fails.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::shaders::Shader;
use super::{Gpu, KernelSpec, mesa22};
use crate::task::spawn;

/// Names a render pipeline: an entry point, its target's format, and its samples.
type RenderKey = (KernelSpec, wgpu::TextureFormat, u32);

#[derive(Debug, Default)]
pub(super) struct Pipelines {
    /// By shader, and by whether it is unrolled.
    modules: Mutex<HashMap<(Shader, bool), Arc<Module>>>,
    compute: Mutex<HashMap<KernelSpec, wgpu::ComputePipeline>>,
    render: Mutex<HashMap<RenderKey, wgpu::RenderPipeline>>,
}

#[derive(Debug)]
struct Module {
    compiled: wgpu::ShaderModule,
    /// `None` for a shader with an error, which the device reports.
    parsed: Option<naga::Module>,
}

/// An entry point, as a pipeline's descriptor needs it.
pub(crate) struct EntryPoint {
    pub module: wgpu::ShaderModule,
    pub name: &'static str,
    constants: Vec<(&'static str, f64)>,
}

impl EntryPoint {
    pub fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The names of the `override` constants that an entry point uses, itself or through the functions that it calls.
fn constants_used(module: &naga::Module, entry: &str) -> Vec<String> {
    let mut module = module.clone();
    module.entry_points.retain(|point| point.name == entry);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module.overrides.iter().filter_map(|(_, constant)| constant.name.clone()).collect()
}

impl Gpu {
    /// The entry point `name` of a spec's shader. It is given only those of the spec's switches that it uses, since
    /// Safari refuses a pipeline that sets any other.
    pub(crate) fn entry_point(&self, spec: &KernelSpec, name: &'static str) -> EntryPoint {
        let module = self.module(spec.shader, spec.is_unrolled);
        let parsed = module.parsed.as_ref().filter(|_| !spec.switches.is_empty());
        let used = parsed.map(|parsed| constants_used(parsed, name)).unwrap_or_default();
        let switches = spec.switches.iter().filter(|(switch, _)| used.iter().any(|used| used == switch));
        let constants = switches.map(|&(switch, on)| (switch, f64::from(on))).collect();
        EntryPoint { module: module.compiled.clone(), name, constants }
    }

    fn module(&self, shader: Shader, is_unrolled: bool) -> Arc<Module> {
        let compile = || {
            let mut source = shader.source(self.searched);
            #[cfg(test)]
            for (right, wrong) in self.sabotage {
                source = source.replace(right, wrong);
            }
            if is_unrolled {
                source = mesa22::unrolled(&source);
            }
            if self.inlines_uniforms {
                source = mesa22::veiled(&source);
            }
            let parsed = naga::front::wgsl::parse_str(&source).ok();
            let label = format!("{shader:?}");
            let descriptor =
                wgpu::ShaderModuleDescriptor { label: Some(&label), source: wgpu::ShaderSource::Wgsl(source.into()) };
            // A counter in every loop would cost the search up to a quarter of its time. Indices are still checked.
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: each loop counts toward a bound, clears bits, or walks a tree whose links lead one way. Bounds
            // that come from the grid are at most the count of boids, and positions are kept finite.
            let compiled = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
            Arc::new(Module { compiled, parsed })
        };
        locked(&self.pipelines.modules).entry((shader, is_unrolled)).or_insert_with(compile).clone()
    }

    pub(super) fn compute_pipeline(&self, spec: KernelSpec) -> wgpu::ComputePipeline {
        let compile = |spec: &KernelSpec| {
            self.compile_named(&spec.name(), || {
                let entry = self.entry_point(spec, spec.entry);
                self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(&spec.name()),
                    layout: None,
                    module: &entry.module,
                    entry_point: Some(entry.name),
                    compilation_options: entry.options(),
                    cache: None,
                })
            })
        };
        locked(&self.pipelines.compute).entry(spec).or_insert_with_key(compile).clone()
    }

    pub(crate) fn render_pipeline(
        &self,
        key: RenderKey,
        compile: impl FnOnce(&RenderKey) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        let compile = |key: &RenderKey| self.compile_named(&key.0.name(), || compile(key));
        locked(&self.pipelines.render).entry(key).or_insert_with_key(compile).clone()
    }

    /// Runs `compile`, which makes a pipeline. If that fails, so does the next `check`, with the pipeline's name.
    pub(crate) fn compile_named<T>(&self, name: &str, compile: impl FnOnce() -> T) -> T {
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let compiled = compile();
        let (internal, invalid) = (internal.pop(), invalid.pop());
        let (failures, name) = (Arc::clone(&self.failures), name.to_owned());
        spawn(async move {
            if let Some(error) = internal.await.or(invalid.await) {
                _ = failures.pipeline.set((name, error.to_string()));
            }
        });
        compiled
    }

    /// Each pipeline so far, by its first entry point.
    pub(crate) fn compiled(&self) -> Vec<KernelSpec> {
        let mut specs: Vec<KernelSpec> = locked(&self.pipelines.compute).keys().cloned().collect();
        specs.extend(locked(&self.pipelines.render).keys().map(|(spec, ..)| spec.clone()));
        specs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Store;

    /// Found by another way than `constants_used`: by following the calls.
    fn reaches(module: &naga::Module, function: &naga::Function, name: &str) -> bool {
        let is_named = |expression: &naga::Expression| match expression {
            naga::Expression::Override(constant) => module.overrides[*constant].name.as_deref() == Some(name),
            _ => false,
        };
        let body = format!("{:?}", function.body);
        let mut called = module.functions.iter().filter(|(handle, _)| body.contains(&format!("function: {handle:?},")));
        function.expressions.iter().any(|(_, expression)| is_named(expression))
            || called.any(|(_, callee)| reaches(module, callee, name))
    }

    #[test]
    fn each_entry_point_is_given_the_constants_that_it_uses_and_no_other() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut left_out = 0;
        for &shader in Shader::ALL {
            let module: &naga::Module =
                Box::leak(naga::front::wgsl::parse_str(&shader.source(Store::Buffer)).unwrap().into());
            let names: Vec<&str> = module.overrides.iter().map(|(_, each)| each.name.as_deref().unwrap()).collect();
            for point in &module.entry_points {
                let spec = names.iter().fold(shader.entry(&point.name), |spec, name| spec.switch(name, true));
                let given: Vec<&str> = gpu.entry_point(&spec, spec.entry).constants.iter().map(|each| each.0).collect();
                let used: Vec<&str> =
                    names.iter().copied().filter(|name| reaches(module, &point.function, name)).collect();
                assert_eq!(given, used, "{}", spec.name());
                left_out += names.len() - given.len();
            }
        }
        assert!(left_out > 0);
    }

    #[test]
    fn a_pipeline_that_fails_names_itself_and_points_to_the_check() {
        let mut gpu = pollster::block_on(Gpu::new(None)).unwrap();
        gpu.sabotage = &[("fn rank(", "fn rank_(")];
        let why = crate::Simulation::new(&gpu, &crate::Scene::built_in("sandbox").unwrap()).err().unwrap().to_string();
        assert!(why.contains("the pipeline `Sort rank`") && why.contains("`stormo check`"), "{why}");
    }
}
