//! Cuts the branches that a pipeline's switches rule out. A driver would do so too, but only after it has inlined every
//! call in them, which is most of the time that it takes to compile the steering kernel.

use std::collections::HashMap;

use naga::{
    Arena, BinaryOperator, Block, Expression, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator,
};

use super::Switch;

/// The values that are known of the variables in which naga keeps the result of a `&&` or a `||`.
type Temporaries = HashMap<Handle<LocalVariable>, bool>;

/// A switch that is not listed has its default. What is no longer used is removed, variables included.
pub(crate) fn prune(module: &mut Module, switches: &[(Switch, bool)]) {
    let value = |(_, own): (_, &naga::Override)| {
        let given = switches.iter().rfind(|(switch, _)| own.name.as_deref() == Some(switch.0));
        given.map(|(_, is_on)| *is_on).or_else(|| match module.global_expressions[own.init?] {
            Expression::Literal(Literal::Bool(default)) => Some(default),
            _ => None,
        })
    };
    let switches: Vec<Option<bool>> = module.overrides.iter().map(value).collect();
    // naga lists a function after all those that it calls.
    let mut results = Vec::new();
    let entry_points = module.entry_points.iter_mut().map(|point| &mut point.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entry_points) {
        let mut pruner = Pruner {
            expressions: &function.expressions,
            variables: &function.local_variables,
            switches: &switches,
            results: &results,
            known: HashMap::new(),
            returned: Vec::new(),
        };
        function.body = pruner.block(std::mem::take(&mut function.body), &mut Temporaries::new());
        let result = pruner.returned.into_iter().reduce(|one, other| one.filter(|_| one == other));
        results.push(result.flatten());
        // A name would keep its expression in use.
        function.named_expressions.clear();
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

/// For one function.
struct Pruner<'a> {
    expressions: &'a Arena<Expression>,
    variables: &'a Arena<LocalVariable>,
    /// By index: each switch's value, and what each earlier function always returns.
    switches: &'a [Option<bool>],
    results: &'a [Option<bool>],
    /// Of the expressions so far that are always true or always false.
    known: HashMap<Handle<Expression>, bool>,
    /// For each `return` so far.
    returned: Vec<Option<bool>>,
}

impl Pruner<'_> {
    fn value(&self, handle: Handle<Expression>) -> Option<bool> {
        match self.expressions[handle] {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::Override(switch) => self.switches[switch.index()],
            Expression::CallResult(function) => self.results[function.index()],
            _ => self.known.get(&handle).copied(),
        }
    }

    fn temporary(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        let Expression::LocalVariable(variable) = self.expressions[pointer] else { return None };
        self.variables[variable].name.is_none().then_some(variable)
    }

    fn evaluate(&self, handle: Handle<Expression>, temporaries: &Temporaries) -> Option<bool> {
        match self.expressions[handle] {
            Expression::Load { pointer } => temporaries.get(&self.temporary(pointer)?).copied(),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => Some(!self.value(expr)?),
            Expression::Binary { op: op @ (BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr), left, right } => {
                let (deciding, sides) = (op == BinaryOperator::LogicalOr, [self.value(left), self.value(right)]);
                if sides.contains(&Some(deciding)) { Some(deciding) } else { sides[0].and(sides[1]) }
            }
            _ => None,
        }
    }

    fn block(&mut self, block: Block, temporaries: &mut Temporaries) -> Block {
        let mut kept = Block::new();
        for (statement, span) in block.span_into_iter() {
            match statement {
                Statement::If { condition, accept, reject } if self.value(condition).is_some() => {
                    let taken = if self.value(condition) == Some(true) { accept } else { reject };
                    kept.extend_block(self.block(taken, temporaries));
                }
                statement => kept.push(self.statement(statement, temporaries), span),
            }
            if kept.last().is_some_and(Statement::is_terminator) {
                break;
            }
        }
        kept
    }

    fn statement(&mut self, mut statement: Statement, temporaries: &mut Temporaries) -> Statement {
        let mut inner = |block: &mut Block, temporaries: &mut Temporaries| {
            *block = self.block(std::mem::take(block), temporaries);
        };
        match &mut statement {
            Statement::Block(block) => inner(block, temporaries),
            Statement::If { accept, reject, .. } => {
                let mut if_accepted = temporaries.clone();
                inner(accept, &mut if_accepted);
                inner(reject, temporaries);
                temporaries.retain(|variable, value| if_accepted.get(variable) == Some(value));
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| inner(&mut case.body, &mut Temporaries::new()));
                temporaries.clear();
            }
            Statement::Loop { body, continuing, break_if } => {
                inner(body, &mut Temporaries::new());
                // What is never reached may use values that have been cut.
                if body.last().is_some_and(Statement::is_terminator) && !continues(body) {
                    (*continuing, *break_if) = (Block::new(), None);
                }
                temporaries.clear();
            }
            Statement::Emit(range) => {
                for handle in range.clone() {
                    self.known.extend(self.evaluate(handle, temporaries).map(|value| (handle, value)));
                }
            }
            Statement::Store { pointer, value } => match (self.temporary(*pointer), self.value(*value)) {
                (Some(variable), Some(value)) => _ = temporaries.insert(variable, value),
                (Some(variable), None) => _ = temporaries.remove(&variable),
                (None, _) => {}
            },
            Statement::Return { value } => self.returned.push(value.and_then(|value| self.value(value))),
            _ => {}
        }
        statement
    }
}

/// Whether a loop's body has a `continue` of its own.
fn continues(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Continue => true,
        Statement::Block(block) => continues(block),
        Statement::If { accept, reject, .. } => continues(accept) || continues(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| continues(&case.body)),
        _ => false,
    })
}

#[test]
fn only_what_the_switches_rule_out_is_cut() {
    let source = "
        override ON: bool = false;
        override OFF: bool = false;
        @group(0) @binding(0) var<storage, read_write> count: u32;
        fn cut() { count = 0u; }
        fn by_switch() { count = 1u; }
        fn by_data() { count = 2u; }
        fn by_flag() { count = 3u; }
        fn is_due() -> bool { return OFF && count > 0u; }
        fn is_even() -> bool { if count == 2u { return true; } return OFF; }
        @compute @workgroup_size(1) fn main() {
            if is_due() || !ON { cut(); }
            for (var turn = 0u; OFF && turn < count; turn++) { cut(); }
            if ON || count > 0u { by_switch(); } else { cut(); }
            if OFF || (ON && is_even()) { by_data(); }
            var flag = OFF;
            for (var turn = 0u; turn < count; turn++) { if flag { by_flag(); } flag = ON; }
            if !OFF { return; }
            cut();
        }";
    let mut module = naga::front::wgsl::parse_str(source).unwrap();
    prune(&mut module, &[(Switch("ON"), true)]);
    naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    let has = |name: &str| module.functions.iter().any(|(_, function)| function.name.as_deref() == Some(name));
    assert_eq!(["cut", "by_switch", "by_data", "by_flag"].map(has), [false, true, true, true]);
}
