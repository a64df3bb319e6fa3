//! Finds the functions by which Stormo calls a rule, checks their signatures, and measures their work.

use naga::{Block, Handle, Module, Statement, Type, TypeInner};

use super::mistake::Fault;
use crate::shaders::syntax::Outline;

/// In operations, with every call written out. More would take a driver too long to compile.
const MOST_WORK: u64 = 5000;
const MOST_TYPE_BYTES: u32 = 1024;
/// In operations: about what looking at eight obstacles takes.
const SURFACE_WORK: u64 = 400;

#[derive(Clone, Copy)]
pub(crate) struct Hook {
    pub takes_sum: bool,
    /// In operations, for one call and one turn of each of its loops.
    pub work: u64,
}

pub(crate) struct Hooks {
    pub see: Option<Hook>,
    pub steer: Hook,
    pub remember: Option<Hook>,
}

impl Hooks {
    /// The module must be valid.
    pub(super) fn of(module: &Module, outline: &Outline<'_>) -> Result<Self, Fault> {
        if module.types.iter().any(|(_, each)| each.inner.size(module.to_ctx()) > MOST_TYPE_BYTES) {
            let why = format!("a struct or an array may take {MOST_TYPE_BYTES} bytes; make it smaller");
            return Err(Fault::anywhere(why));
        }
        let works = work_of_each(module);
        let hook = |name: &str, parameters: &str, types: &[&str], result: &str| {
            let Some(declaration) = outline.find(name) else { return Ok(None) };
            let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
            let hook = found.and_then(|(handle, function)| {
                let own: Vec<&str> = function.arguments.iter().map(|each| type_name(module, each.ty)).collect();
                // One that needs nothing from the neighbors may leave out the sum.
                let fits = own == types || name != "see" && own == ["Boid"];
                let fits = fits && type_name(module, function.result.as_ref()?.ty) == result;
                fits.then(|| Hook { takes_sum: own.len() > 1, work: works[handle.index()] })
            });
            let why = || format!("`{name}` must be declared as `fn {name}({parameters}) -> {result}`");
            hook.map(Some).ok_or_else(|| Fault::at(&declaration.tokens[0], why()))
        };
        let no_steer = "a rule needs a function `fn steer(me: Boid, sum: Sum) -> vec3f`";
        let hooks = Self {
            see: hook("see", "me: Boid, other: Neighbor, sum: Sum", &["Boid", "Neighbor", "Sum"], "Sum")?,
            steer: hook("steer", "me: Boid, sum: Sum", &["Boid", "Sum"], "vec3f")?
                .ok_or_else(|| Fault::anywhere(no_steer))?,
            remember: hook("remember", "me: Boid, sum: Sum", &["Boid", "Sum"], "vec4f")?,
        };
        if hooks.work() > MOST_WORK {
            let why = format!("with every call written out, it has over {MOST_WORK} operations; make it simpler");
            return Err(Fault::anywhere(why));
        }
        Ok(hooks)
    }

    fn all(&self) -> impl Iterator<Item = Hook> {
        [self.see, Some(self.steer), self.remember].into_iter().flatten()
    }

    pub fn work(&self) -> u64 {
        self.all().map(|hook| hook.work).sum()
    }

    pub fn has_sum(&self) -> bool {
        self.all().any(|hook| hook.takes_sum)
    }
}

/// For the types that a hook may have. Any other has no name.
fn type_name(module: &Module, handle: Handle<Type>) -> &str {
    match module.types[handle].inner {
        TypeInner::Vector { size: naga::VectorSize::Tri, scalar: naga::Scalar::F32 } => "vec3f",
        TypeInner::Vector { size: naga::VectorSize::Quad, scalar: naga::Scalar::F32 } => "vec4f",
        TypeInner::Struct { .. } => module.types[handle].name.as_deref().unwrap_or_default(),
        _ => "",
    }
}

/// By each function's index. naga lists a function after all those that it calls.
fn work_of_each(module: &Module) -> Vec<u64> {
    let mut works: Vec<u64> = Vec::new();
    for (_, function) in module.functions.iter() {
        let variables = function.local_variables.iter();
        let bytes: u64 = variables.map(|(_, each)| u64::from(module.types[each.ty].inner.size(module.to_ctx()))).sum();
        let hidden = if function.name.as_deref() == Some("nearest_surface") { SURFACE_WORK } else { 0 };
        let work = function.expressions.len() as u64 + bytes / 16 + hidden + work_of_statements(&function.body, &works);
        // Calls that double at each level would soon overflow.
        works.push(work.min(MOST_WORK + 1));
    }
    works
}

fn work_of_statements(block: &Block, works: &[u64]) -> u64 {
    let within = |block: &Block| work_of_statements(block, works);
    let work = |statement: &Statement| match statement {
        Statement::Emit(_) => 0,
        Statement::Call { function, .. } => 1 + works[function.index()],
        Statement::Block(block) => within(block),
        Statement::If { accept, reject, .. } => 1 + within(accept) + within(reject),
        Statement::Switch { cases, .. } => cases.iter().map(|case| 1 + within(&case.body)).sum(),
        Statement::Loop { body, continuing, .. } => 1 + within(body) + within(continuing),
        _ => 1,
    };
    block.iter().map(work).sum()
}
