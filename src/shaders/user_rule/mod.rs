//! Checks the code of a scene's own rule, and makes it a shader module that is safe to link into the steering kernel.
//!
//! Scenes arrive by link, so no code is trusted. `screen` refuses what a rule has no use for, before naga sees it, and
//! `loops` makes every loop count its turns. naga then checks the code with only the contract in scope. Last, `hooks`
//! checks its functions and measures their work.

mod hooks;
mod loops;
mod mistake;
mod screen;

use std::sync::{Arc, Mutex, PoisonError};

use naga::valid::{Capabilities, Validator};
use naga::{BinaryOperator, Expression, Function, Handle, Literal};

pub(crate) use self::hooks::Hooks;
use self::loops::{Counted, starts_loop};
use self::mistake::Fault;
pub(crate) use self::mistake::Mistake;
use super::syntax::tokenize;
use super::{Library, SOURCES};
use crate::guard::guarded;

/// In one step, a rule's loops may take this many turns for each boid, and that many more for each of its neighbors.
pub(crate) const TURNS_PER_BOID: u32 = 1000;
pub(crate) const TURNS_PER_NEIGHBOR: u32 = 16;
/// A scene is checked at every edit and for every run of a sweep, so this many answers are kept.
const MOST_KEPT: usize = 64;

/// These stand in for shaders/law/given.wgsl. They are uniforms here, so that a rule cannot assign to them.
const STAND_INS: &str = "@group(0) @binding(0) var<uniform> settings: stormo_Settings;
@group(0) @binding(1) var<uniform> clock: Clock;
fn random(me: Boid, n: u32) -> f32 { return 0.0; }
fn stormo_is_out_of_turns() -> bool { return false; }
";
const SURFACE_STAND_IN: &str = "fn nearest_surface(point: vec3f) -> NearestSurface { return NearestSurface(); }";

/// What every rule's module has beside the user's code. src/law/user.rs sets the variables.
const ADDITIONS: &str = "
import package::law::contract::{Boid, Clock, NearestSurface, Neighbor};
import package::law::given::{clock, random};
var<private> settings: stormo_Settings;
var<private> stormo_turns: i32;
fn stormo_is_out_of_turns() -> bool { stormo_turns = max(stormo_turns - 1, -1); return stormo_turns < 0; }
";

pub(crate) struct CheckedRule {
    /// A module for the linker.
    pub source: Arc<str>,
    /// The same linked with what it imports, for another compiler to judge.
    pub linked: String,
    pub hooks: Hooks,
    pub has_loops: bool,
    pub uses_memory: bool,
}

type Answer = Result<Arc<CheckedRule>, Mistake>;

/// `settings` are the names of the rule's settings.
pub(crate) fn check(code: &str, settings: &[&str]) -> Answer {
    static KEPT: Mutex<Vec<(String, String, Answer)>> = Mutex::new(Vec::new());
    let (mut kept, names) = (KEPT.lock().unwrap_or_else(PoisonError::into_inner), settings.join(" "));
    if let Some((.., answer)) = kept.iter().find(|(own_code, own_names, _)| own_code == code && *own_names == names) {
        return answer.clone();
    }
    // Half-typed code is far from what naga is tested on.
    let failed = |_| Err(Fault::anywhere("the compiler fails on this code; write it another way"));
    let answer = guarded(|| check_anew(code, settings))
        .unwrap_or_else(failed)
        .map(Arc::new)
        .map_err(|fault| fault.in_code(code));
    if kept.len() == MOST_KEPT {
        _ = kept.remove(0);
    }
    kept.push((code.into(), names, answer.clone()));
    answer
}

/// The names that follow `settings.` in some code, in order and perhaps repeated.
pub(crate) fn settings_read(code: &str) -> Vec<&str> {
    let tokens = tokenize(code);
    let reads = tokens.windows(3).filter(|three| three[0].text == "settings" && three[1].text == ".");
    reads.map(|three| three[2].text).filter(|name| is_setting_name(name)).collect()
}

/// Whether WGSL allows it as the name of a struct's member.
pub(crate) fn is_setting_name(name: &str) -> bool {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_plain
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !name.contains("__")
        && !naga::keywords::wgsl::RESERVED.contains(&name)
}

fn check_anew(code: &str, settings: &[&str]) -> Result<CheckedRule, Fault> {
    let code = without_comments(code);
    let tokens = tokenize(&code);
    let outline = screen::screen(&code, &tokens)?;
    let members: String = settings.iter().chain(&["stormo_unused"]).map(|name| format!("{name}: f32, ")).collect();
    let settings_type = format!("struct stormo_Settings {{ {members}}}\n");
    // A rule may use this name for something of its own.
    let takes_surface = outline.find("nearest_surface").is_none();

    let (_, contract) = SOURCES.iter().find(|(name, _)| *name == "law/contract").expect("it is built in");
    let surface = if takes_surface { SURFACE_STAND_IN } else { "" };
    let counted = Counted::new(&code, &outline);
    let module = parse(&counted.text, &format!("\n{contract}{settings_type}{STAND_INS}{surface}"))
        .map_err(|fault| Fault { start: fault.start.map(|start| counted.place_in_code(start)), ..fault })?;
    let hooks = Hooks::of(&module, &outline)?;

    let surface = if takes_surface { "import package::law::given::nearest_surface;\n" } else { "" };
    let source = counted.text + ADDITIONS + &settings_type + surface;
    let modules = SOURCES.iter().copied().chain([("rule", source.as_str())]).collect();
    let linked = Library { modules, flags: &[] }.link("rule", &[]);
    let linked = linked.and_then(|linked| linked.parse().map(|_| linked.wgsl));
    let mentions = |word: &str| tokens.iter().any(|token| token.text == word);
    Ok(CheckedRule {
        linked: linked.map_err(|why| Fault::anywhere(format!("it cannot be joined to Stormo's own code ({why})")))?,
        source: source.into(),
        has_loops: tokens.iter().any(starts_loop),
        uses_memory: hooks.remember.is_some() || mentions("memory"),
        hooks,
    })
}

/// Every byte keeps its place. naga and the linker then cannot disagree on where a comment ends.
fn without_comments(code: &str) -> String {
    let mut text: String = code.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    for token in tokenize(code) {
        text.replace_range(token.span(), token.text);
    }
    text
}

/// Parses and validates a rule's code, followed by all that it is given.
fn parse(code: &str, given: &str) -> Result<naga::Module, Fault> {
    let start_in_code = |span: naga::Span| span.to_range().map(|range| range.start).filter(|start| *start < code.len());
    let module = naga::front::wgsl::parse_str(&format!("{code}{given}")).map_err(|error| {
        let start = error.labels().find_map(|(span, _)| start_in_code(span));
        Fault::from_parser(error.message(), start, &tokenize(code))
    })?;
    let mut validator = Validator::new(Default::default(), Capabilities::SHADER_FLOAT16_IN_FLOAT32);
    let info = validator.validate(&module).map_err(|error| {
        // The spans go from the whole function to the expression at fault.
        Fault::from_validator(error.as_inner(), error.spans().filter_map(|(span, _)| start_in_code(*span)).last())
    })?;
    module.functions.iter().try_for_each(|(_, function)| check_divisors(function))?;
    let is_for_drawing =
        |handle: Handle<Function>| !info[handle].available_stages.contains(naga::valid::ShaderStages::COMPUTE);
    let drawing = module.functions.iter().map(|(handle, _)| handle).find(|handle| is_for_drawing(*handle));
    match drawing {
        Some(handle) => Err(Fault {
            message: "this function uses something that is only for drawing, such as `discard` or `dpdx`".into(),
            start: start_in_code(module.functions.get_span(handle)),
        }),
        None => Ok(module),
    }
}

/// Refuses a division by a plain zero. A driver may work it out while it compiles, and give any number at all.
fn check_divisors(function: &Function) -> Result<(), Fault> {
    for (handle, expression) in function.expressions.iter() {
        if let Expression::Binary { op: BinaryOperator::Divide | BinaryOperator::Modulo, right, .. } = *expression
            && is_zero(function, right)
        {
            let start = function.expressions.get_span(handle).to_range().map(|range| range.start);
            return Err(Fault { message: "this divides by zero, which gives no finite number".into(), start });
        }
    }
    Ok(())
}

fn is_zero(function: &Function, handle: Handle<Expression>) -> bool {
    match function.expressions[handle] {
        Expression::Literal(Literal::F32(number)) => number == 0.0,
        Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_zero(function, value),
        _ => false,
    }
}

#[test]
fn code_with_a_slip_in_it_is_refused_with_no_panic_or_else_links() {
    let scenes = ["couzin", "drones", "optimize"].map(|name| crate::Scene::built_in(name).unwrap());
    let extra =
        ["loop", "for (;;)", "{", "}", "/*", "*/", "//", "η", "array<f32, 2>", "->", "var", "\r", "0.0", "break;"];
    let mut accepted = 0;
    for mut random in crate::scene::random::seeds(1500) {
        let rule = &scenes[random.usize(..scenes.len())].rules[0];
        let (tokens, mut code) = (tokenize(&rule.code.0), rule.code.0.to_string());
        let words = [tokens[random.usize(..tokens.len())].text, extra[random.usize(..extra.len())], ""];
        let span = tokens[random.usize(..tokens.len())].span();
        code.replace_range(if random.bool() { span.start..span.start } else { span }, words[random.usize(..3)]);
        match check_anew(&code, &rule.settings.names()).map_err(|fault| fault.in_code(&code)) {
            Ok(_) => accepted += 1,
            Err(mistake) => assert!(!mistake.message.contains("cannot be joined"), "{mistake}\n{code}"),
        }
    }
    assert!(accepted > 100, "{accepted}");
}
