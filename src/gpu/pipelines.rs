//! Compiles each shader and pipeline once, binds their variables by name, and reports any that fails.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Gpu, old_mesa};
use crate::shaders::syntax::linked_name;
use crate::shaders::{BindingSet, EntryPoint, Library, SOURCES, Share, Switch, batched, prune};
use crate::task::spawn;

/// Each edit of a rule's code makes another kernel, so no more than this many with generated modules are kept.
const MOST_GENERATED: usize = 64;

/// Once the compiler has answered: its words, if it refuses a shader.
pub(crate) type Verdict = Arc<OnceLock<Option<String>>>;

/// All that decides a compiled pipeline's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineSpec {
    pub entry: EntryPoint,
    switches: Vec<(Switch, bool)>,
    generated: Vec<GeneratedModule>,
    has_long_loops: bool,
    /// For a kernel of a batch: its variables that each flock has its own of.
    shares: Vec<(String, Share)>,
}

/// A module that is written at run time, which shaders import like any file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GeneratedModule {
    pub name: String,
    pub source: Arc<str>,
}

impl From<EntryPoint> for PipelineSpec {
    fn from(entry: EntryPoint) -> Self {
        Self { entry, switches: Vec::new(), generated: Vec::new(), has_long_loops: false, shares: Vec::new() }
    }
}

impl PipelineSpec {
    /// The entry point need not use the switch.
    pub fn switch(mut self, switch: Switch, is_on: bool) -> Self {
        self.switches.push((switch, is_on));
        self
    }

    pub fn importing(self, generated: Vec<GeneratedModule>) -> Self {
        Self { generated, ..self }
    }

    /// For a kernel whose loops grow with the data, so that an old driver may end them early.
    pub fn with_long_loops(self) -> Self {
        Self { has_long_loops: true, ..self }
    }

    pub(super) fn batched(self, shares: Vec<(String, Share)>) -> Self {
        Self { shares, ..self }
    }
}

/// A shader variable that must be bound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    linked_name: String,
    binding: u32,
    /// One for reading it and one for writing it.
    passes: u64,
}

impl Variable {
    /// The size in bytes of what is bound to it, and how many times a kernel goes over that.
    pub(super) fn traffic(&self, bindings: &BindingSet<'_>) -> (u64, u64) {
        let size = match bindings.get(&self.linked_name) {
            Some(wgpu::BindingResource::Buffer(part)) => part.size.map_or(part.buffer.size(), u64::from),
            Some(wgpu::BindingResource::TextureView(view)) => {
                view.texture().format().theoretical_memory_footprint(view.texture().size())
            }
            _ => 0,
        };
        (size, self.passes)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pipeline<T> {
    pub raw: T,
    pub variables: Arc<[Variable]>,
}

/// One entry point, ready for a pipeline's descriptor.
pub(crate) struct Stage {
    pub module: wgpu::ShaderModule,
    pub name: String,
    /// Only those that it uses, since Safari refuses a pipeline that sets any other.
    constants: Vec<(&'static str, f64)>,
    variables: Vec<Variable>,
}

impl Stage {
    pub fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

/// A shader file's name, the generated modules that it imports, whether it checks its loops, and its batched variables.
type ModuleKey = (&'static str, Vec<GeneratedModule>, bool, Vec<(String, Share)>);
/// A render pipeline's spec, its other entry point, its target's format, and its number of samples.
type RenderKey = (PipelineSpec, EntryPoint, wgpu::TextureFormat, u32);

#[derive(Debug, Default)]
pub(super) struct Pipelines {
    modules: Mutex<HashMap<ModuleKey, Arc<Module>>>,
    compute: Mutex<HashMap<PipelineSpec, Pipeline<wgpu::ComputePipeline>>>,
    render: Mutex<HashMap<RenderKey, Pipeline<wgpu::RenderPipeline>>>,
}

#[derive(Debug)]
struct Module {
    wgsl: String,
    /// All of it, for the pipelines that share it.
    compiled: OnceLock<wgpu::ShaderModule>,
    parsed: naga::Module,
    info: naga::valid::ModuleInfo,
}

impl Module {
    /// As `Variable::passes`, for one entry point.
    fn passes_over(&self, variable: &naga::GlobalVariable, entry: &str) -> Option<u64> {
        use naga::valid::GlobalUse;
        let (handle, _) = self.parsed.global_variables.iter().find(|(_, each)| each.name == variable.name)?;
        let index = self.parsed.entry_points.iter().position(|point| point.name == entry)?;
        let used = self.info.get_entry_point(index)[handle];
        Some(match variable.space {
            // naga counts a store to a texture as a read of its handle too.
            naga::AddressSpace::Handle => 1,
            _ => u64::from(used.contains(GlobalUse::READ)) + u64::from(used.contains(GlobalUse::WRITE)),
        })
    }
}

pub(super) fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A browser takes only text.
#[cfg(target_family = "wasm")]
fn shader_source(wgsl: &str, _parsed: &naga::Module) -> wgpu::ShaderSource<'static> {
    wgpu::ShaderSource::Wgsl(wgsl.to_owned().into())
}

/// Given the text, wgpu would parse it a second time, which delays the first frame.
#[cfg(not(target_family = "wasm"))]
fn shader_source(_wgsl: &str, parsed: &naga::Module) -> wgpu::ShaderSource<'static> {
    wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(parsed.clone()))
}

/// A module with only one entry point, and what that uses.
fn reachable_from(module: &naga::Module, entry: &str) -> naga::Module {
    let mut module = module.clone();
    module.entry_points.retain(|point| point.name == entry);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module
}

impl Gpu {
    /// `entry` is the spec's own, or one that its file declares or imports the file of. If `is_pruned`, it gets a module of
    /// its own, with only the code that its switches leave.
    fn stage(&self, spec: &PipelineSpec, entry: EntryPoint, is_pruned: bool) -> Stage {
        let (module, name) = (self.module(spec), linked_name(entry.module, entry.name));
        let mut used = reachable_from(&module.parsed, &name);
        let compiled = if is_pruned {
            prune(&mut used, &spec.switches);
            self.compile(entry.module, "", &used)
        } else {
            module.compiled.get_or_init(|| self.compile(entry.module, &module.wgsl, &module.parsed)).clone()
        };
        let is_used = |switch: Switch| used.overrides.iter().any(|(_, own)| own.name.as_deref() == Some(switch.0));
        let switches = spec.switches.iter().filter(|(switch, _)| is_used(*switch));
        let variables = used.global_variables.iter().filter_map(|(_, variable)| {
            Some(Variable {
                linked_name: variable.name.clone()?,
                binding: variable.binding?.binding,
                passes: module.passes_over(variable, &name)?,
            })
        });
        Stage {
            module: compiled,
            constants: switches.map(|&(switch, is_on)| (switch.0, f64::from(is_on))).collect(),
            variables: variables.collect(),
            name,
        }
    }

    /// The linked names of the variables that a kernel must have bound.
    pub(super) fn variable_names(&self, spec: &PipelineSpec) -> Vec<String> {
        let used = reachable_from(&self.module(spec).parsed, &linked_name(spec.entry.module, spec.entry.name));
        let bound = used.global_variables.iter().filter(|(_, variable)| variable.binding.is_some());
        bound.filter_map(|(_, variable)| variable.name.clone()).collect()
    }

    fn module(&self, spec: &PipelineSpec) -> Arc<Module> {
        let checks_loops = spec.has_long_loops && self.faults.limits_loops;
        let compile = || {
            // With a shader that is not valid, an empty one stands in until the next `check` reports the error.
            let (wgsl, parsed, info) = self.link(spec, checks_loops).unwrap_or_else(|error| {
                _ = self.failures.pipeline.set((spec.entry.to_string(), error));
                Default::default()
            });
            Arc::new(Module { wgsl, compiled: OnceLock::new(), parsed, info })
        };
        let key = (spec.entry.module, spec.generated.clone(), checks_loops, spec.shares.clone());
        locked(&self.pipelines.modules).entry(key).or_insert_with(compile).clone()
    }

    fn compile(&self, label: &str, wgsl: &str, parsed: &naga::Module) -> wgpu::ShaderModule {
        let source = shader_source(wgsl, parsed);
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
        // A counter in every loop would cost the search up to a quarter of its time. Indices are still checked.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: each loop counts toward a bound, clears bits, or walks a tree whose links lead one way. Bounds
        // that come from the grid are at most the count of boids, and positions are kept finite. The loops of
        // a scene's own rules count their turns.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    fn link(
        &self,
        spec: &PipelineSpec,
        checks_loops: bool,
    ) -> Result<(String, naga::Module, naga::valid::ModuleInfo), String> {
        let flags = self.search_form.flags();
        let mut library = Library { modules: SOURCES.to_vec(), flags: &flags };
        library.modules.extend(spec.generated.iter().map(|module| (&*module.name, &*module.source)));
        #[cfg(test)]
        library.modules.splice(..0, self.replaced_shaders.iter().map(|(name, source)| (*name, source.as_str())));
        let mut linked = library.link(spec.entry.module, checks_loops.then_some(old_mesa::LOOP_CHECK).as_slice())?;
        if checks_loops {
            linked.wgsl = old_mesa::with_loop_checks(&linked.wgsl);
        }
        if !spec.shares.is_empty() {
            linked.wgsl = batched(&linked.wgsl, &linked.parse()?.0, &spec.shares);
        } else if self.faults.inlines_uniforms {
            linked.wgsl = old_mesa::with_opaque_params(&linked.wgsl);
        }
        let (parsed, info) = linked.parse()?;
        Ok((linked.wgsl, parsed, info))
    }

    pub(super) fn compute_pipeline(&self, spec: PipelineSpec) -> Pipeline<wgpu::ComputePipeline> {
        let compile = |spec: &PipelineSpec| {
            let label = spec.entry.to_string();
            self.compile_named(&label, || {
                // A browser takes only text, and so gets the whole file.
                let stage = self.stage(spec, spec.entry, !cfg!(target_family = "wasm"));
                let raw = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(&label),
                    layout: None,
                    module: &stage.module,
                    entry_point: Some(&stage.name),
                    compilation_options: stage.options(),
                    cache: None,
                });
                Pipeline { raw, variables: stage.variables.into() }
            })
        };
        let mut pipelines = locked(&self.pipelines.compute);
        if pipelines.keys().filter(|spec| !spec.generated.is_empty()).count() > MOST_GENERATED {
            pipelines.retain(|spec, _| spec.generated.is_empty());
            locked(&self.pipelines.modules).retain(|(_, generated, ..), _| generated.is_empty());
        }
        pipelines.entry(spec).or_insert_with_key(compile).clone()
    }

    /// Has the compiler judge a shader. Unlike in a pipeline, a refusal does no harm.
    pub(crate) fn try_shader(&self, wgsl: &str) -> Verdict {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        _ = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("a rule"), source });
        let (refusal, verdict) = (scope.pop(), Verdict::default());
        let answer = Arc::clone(&verdict);
        spawn(async move { _ = answer.set(refusal.await.map(|error| error.to_string())) });
        verdict
    }

    /// `create` is given the spec's own stage and then the other.
    pub(crate) fn render_pipeline(
        &self,
        key: RenderKey,
        create: impl FnOnce(&Stage, &Stage) -> wgpu::RenderPipeline,
    ) -> Pipeline<wgpu::RenderPipeline> {
        let compile = |(spec, other, ..): &RenderKey| {
            self.compile_named(&spec.entry.to_string(), || {
                let (own, other) = (self.stage(spec, spec.entry, false), self.stage(spec, *other, false));
                let mut variables = own.variables.clone();
                variables.extend(
                    other
                        .variables
                        .iter()
                        .filter(|each| own.variables.iter().all(|own| own.binding != each.binding))
                        .cloned(),
                );
                Pipeline { raw: create(&own, &other), variables: variables.into() }
            })
        };
        locked(&self.pipelines.render).entry(key).or_insert_with_key(compile).clone()
    }

    /// Binds each of a pipeline's variables to the resource of its name.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        variables: &[Variable],
        bindings: &BindingSet<'_>,
    ) -> wgpu::BindGroup {
        let own = self.loop_flag.as_ref().map(old_mesa::flag_binding).unwrap_or_default();
        let mut entries = Vec::new();
        for Variable { linked_name, binding, .. } in variables {
            match bindings.get(linked_name).or(own.get(linked_name)) {
                Some(resource) => entries.push(wgpu::BindGroupEntry { binding: *binding, resource: resource.clone() }),
                None => _ = self.failures.other.set(format!("nothing is bound to the shader variable `{linked_name}`")),
            }
        }
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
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

    /// The entry points of each pipeline so far.
    pub(crate) fn compiled(&self) -> Vec<Vec<EntryPoint>> {
        let mut all: Vec<_> = locked(&self.pipelines.compute).keys().map(|spec| vec![spec.entry]).collect();
        all.extend(locked(&self.pipelines.render).keys().map(|(spec, other, ..)| vec![spec.entry, *other]));
        all
    }

    /// Replaces a piece of text in the shader file that has it, for a test of what happens when a shader is wrong.
    #[cfg(test)]
    pub(crate) fn alter_shader(&mut self, right: &str, wrong: &str) {
        let having: Vec<_> = SOURCES.iter().filter(|(_, source)| source.contains(right)).collect();
        assert_eq!(having.len(), 1, "one shader must have {right}");
        self.replaced_shaders.push((having[0].0, having[0].1.replace(right, wrong)));
        self.pipelines = Arc::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::Law;
    use crate::shaders::gpu::scan;
    use crate::shaders::syntax::Outline;

    fn gpu() -> Gpu {
        pollster::block_on(Gpu::new(None)).unwrap()
    }

    /// Found by another way than `reachable_from`: by following the calls.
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
    fn each_entry_point_is_given_the_switches_that_it_uses_and_no_other() {
        let gpu = gpu();
        let mut left_out = 0;
        for (file, source) in SOURCES.iter().copied() {
            for declaration in Outline::parse(source).unwrap().declarations.iter().filter(|each| each.stage().is_some())
            {
                let entry = EntryPoint { module: file, name: declaration.name };
                let spec = PipelineSpec::from(entry).importing(Law::built_in().modules(&crate::Scene::default()));
                let module: &naga::Module = Box::leak(gpu.module(&spec).parsed.clone().into());
                let names: Vec<&str> = module.overrides.iter().map(|(_, each)| each.name.as_deref().unwrap()).collect();
                let spec = names.iter().fold(spec, |spec, name| spec.switch(Switch(name), true));
                let stage = gpu.stage(&spec, entry, false);
                let given: Vec<&str> = stage.constants.iter().map(|each| each.0).collect();
                let function = &module.entry_points.iter().find(|point| point.name == stage.name).unwrap().function;
                let used: Vec<&str> = names.iter().copied().filter(|name| reaches(module, function, name)).collect();
                assert_eq!(given, used, "{entry}");
                left_out += names.len() - given.len();
            }
        }
        assert!(left_out > 0);
    }

    #[test]
    fn a_pipeline_that_fails_names_itself_and_its_line_and_points_to_the_check() {
        let mut gpu = gpu();
        gpu.alter_shader("var before = scan_lanes(lane, sum);", "var before = scan_lane(lane, sum);");
        gpu.compute_pipeline(scan::REDUCE.into());
        let (_, source) = SOURCES.iter().find(|(name, _)| *name == "gpu/scan").unwrap();
        let line = 1 + source.lines().position(|line| line.contains("var before = scan_lanes")).unwrap();
        let why = gpu.check().unwrap_err().to_string();
        for words in ["the pipeline `gpu/scan reduce`", "`stormo check`", &format!("shaders/gpu/scan.wgsl:{line}: ")] {
            assert!(why.contains(words), "{why}");
        }
    }

    #[test]
    fn a_variable_with_nothing_bound_to_it_is_named() {
        let gpu = gpu();
        crate::gpu::Kernel::new(&gpu, scan::SCAN_CHUNKS, &BindingSet::default());
        assert!(gpu.check().unwrap_err().to_string().contains("shader variable `chunk_sums__gpu_scan`"));
    }
}
