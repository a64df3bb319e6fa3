//! Links a shader file and all that it imports into one WGSL text.
//!
//! The syntax is a subset of WESL's: `import` statements, and `@if` on a top-level declaration. Every top-level name
//! gets its file's name as a suffix, so a file can use only what it declares or imports. Every line keeps its place
//! within its file, so an error in the linked text can be traced back. Bindings are numbered here, and the CPU binds
//! them by name.

use std::collections::{HashMap, HashSet};

use naga::valid::{Capabilities, ModuleInfo, Validator};

use super::syntax::{Declaration, Outline, line_of, linked_name};

/// Importing from this module means importing from the file that is being linked. It is how the neighbor search calls
/// back into whichever kernel uses it.
const KERNEL: &str = "kernel";

/// What a shader is linked from.
pub(crate) struct Library<'a> {
    /// Each module's name, such as `flock/params`, and its text.
    pub modules: Vec<(&'a str, &'a str)>,
    /// The `@if` flags that are true.
    pub flags: &'a [&'a str],
}

/// A shader as one text, which any WebGPU implementation accepts.
pub(crate) struct Linked {
    pub wgsl: String,
    /// In order: each module's name, and the line of `wgsl` that it starts on.
    modules: Vec<(String, usize)>,
}

struct Module<'a> {
    name: &'a str,
    source: &'a str,
    outline: Outline<'a>,
}

impl Module<'_> {
    fn error_at(&self, byte: usize, message: &str) -> String {
        located(self.name, line_of(self.source, byte), message)
    }
}

fn located(module: &str, line: usize, message: &str) -> String {
    format!("shaders/{module}.wgsl:{line}: {message}")
}

impl<'a> Library<'a> {
    /// Links `root`, followed by any `others` that the caller will add calls to.
    pub fn link(&self, root: &str, others: &[&str]) -> Result<Linked, String> {
        let modules = self.load_with_imports(&[&[root], others].concat())?;
        let mut linked = Linked { wgsl: String::new(), modules: Vec::new() };
        let (mut next_line, mut next_binding) = (1, 0);
        for module in &modules {
            let text = rewrite(module, &names_in_scope(module, &modules)?, &mut next_binding);
            linked.modules.push((module.name.into(), next_line));
            next_line += text.matches('\n').count();
            linked.wgsl += &text;
        }
        Ok(linked)
    }

    fn load(&self, name: &str) -> Option<Result<Module<'a>, String>> {
        let &(name, source) = self.modules.iter().find(|(own, _)| *own == name)?;
        Some(match Outline::parse(source) {
            Ok(mut outline) => {
                let holds = |(flag, value): (&str, bool)| self.flags.contains(&flag) == value;
                outline.declarations.retain(|declaration| declaration.condition.is_none_or(holds));
                Ok(Module { name, source, outline })
            }
            Err((message, byte)) => Err(located(name, line_of(source, byte), message)),
        })
    }

    /// Each once, starting with the given ones.
    fn load_with_imports(&self, names: &[&str]) -> Result<Vec<Module<'a>>, String> {
        let mut modules = Vec::new();
        for name in names {
            modules.push(self.load(name).ok_or_else(|| format!("there is no file shaders/{name}.wgsl"))??);
        }
        let mut next = 0;
        while let Some(module) = modules.get(next) {
            let mut added: Vec<Module<'a>> = Vec::new();
            for import in &module.outline.imports {
                let is_loaded = modules.iter().chain(&added).any(|other| other.name == import.module);
                if import.module != KERNEL && !is_loaded {
                    let missing = format!("there is no file shaders/{}.wgsl", import.module);
                    added.push(self.load(&import.module).ok_or_else(|| module.error_at(import.item.start, &missing))??);
                }
            }
            modules.extend(added);
            next += 1;
        }
        Ok(modules)
    }
}

/// The linked name for each name that a module declares or imports. The first of `modules` is the root.
fn names_in_scope<'a>(module: &Module<'a>, modules: &[Module<'a>]) -> Result<HashMap<&'a str, String>, String> {
    let declared = module.outline.declarations.iter();
    let mut names: HashMap<&str, String> = declared.map(|own| (own.name, linked_name(module.name, own.name))).collect();
    for import in &module.outline.imports {
        let from = modules.iter().find(|other| other.name == import.module).unwrap_or(&modules[0]);
        let (item, fail) = (import.item.text, |message: String| Err(module.error_at(import.item.start, &message)));
        if from.outline.find(item).is_none() {
            return fail(format!("shaders/{}.wgsl declares no `{item}`", from.name));
        }
        if names.insert(import.local_name, linked_name(from.name, item)).is_some() {
            return fail(format!("`{}` already names something else here; import it with `as`", import.local_name));
        }
    }
    Ok(names)
}

/// A module's declarations with their linked names, each on its own lines as before.
fn rewrite(module: &Module<'_>, names: &HashMap<&str, String>, next_binding: &mut u32) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for declaration in &module.outline.declarations {
        let fixed = tokens_that_name_no_item(declaration);
        for (index, token) in declaration.tokens.iter().enumerate() {
            // Comments, imports and the declarations that `@if` dropped all leave only their line breaks.
            let gap = &module.source[copied..token.start];
            match gap.matches('\n').count() {
                0 if !gap.is_empty() => text.push(' '),
                breaks => text += &"\n".repeat(breaks),
            }
            if index == 0 && declaration.is_binding() {
                text += &format!("@group(0) @binding({next_binding}) ");
                *next_binding += 1;
            }
            // A local variable that shadows a top-level name is renamed with it, and so still shadows it.
            let new_name = names.get(token.text).filter(|_| !fixed.contains(&token.start));
            text += new_name.map_or(token.text, String::as_str);
            copied = token.span().end;
        }
    }
    text + "\n"
}

/// The starts of the words that belong to another scope: members of structs, and attributes.
fn tokens_that_name_no_item(declaration: &Declaration<'_>) -> HashSet<usize> {
    let mut starts = HashSet::new();
    if declaration.keyword == "struct" {
        starts.extend(declaration.fields().iter().map(|member| member.name.start));
    }
    let (tokens, mut is_in_attribute) = (&declaration.tokens, false);
    for (before, token) in tokens.iter().zip(&tokens[1..]) {
        if before.text == "@" {
            // Only these take words of their own, such as `position` and `flat`, in place of expressions.
            is_in_attribute = matches!(token.text, "builtin" | "interpolate");
        }
        is_in_attribute &= token.text != ")";
        if is_in_attribute || matches!(before.text, "." | "@") {
            starts.insert(token.start);
        }
    }
    starts
}

impl Linked {
    /// Parses and validates it. An error names the file and the line.
    pub fn parse(&self) -> Result<(naga::Module, ModuleInfo), String> {
        let module = naga::front::wgsl::parse_str(&self.wgsl)
            .map_err(|error| self.error_at(error.labels().next().map(|(span, _)| span), error.message().into()))?;
        // All that WebGPU promises, which includes the packing of half floats, and what one form of the search needs.
        let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32 | Capabilities::SUBGROUP;
        let info = Validator::new(Default::default(), capabilities).validate(&module).map_err(|error| {
            let first: &dyn std::error::Error = error.as_inner();
            let causes = std::iter::successors(Some(first), |cause| cause.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            // The spans go from the whole function to the expression at fault.
            self.error_at(error.spans().last().map(|(span, _)| *span), message)
        })?;
        Ok((module, info))
    }

    fn error_at(&self, span: Option<naga::Span>, mut message: String) -> String {
        let mut suffixes: Vec<String> = self.modules.iter().map(|(name, _)| linked_name(name, "")).collect();
        // One suffix may begin with another.
        suffixes.sort_by_key(|suffix| std::cmp::Reverse(suffix.len()));
        for suffix in suffixes {
            message = message.replace(&suffix, "");
        }
        let line = span.and_then(|span| span.to_range()).map_or(1, |range| line_of(&self.wgsl, range.start));
        let (name, first_line) = self.modules.iter().rfind(|(_, first)| *first <= line).expect("the root is on line 1");
        located(name, line - first_line + 1, &message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOOLS: &str = "// Tools.\nconst size: u32 = 2u;\nconst hidden: u32 = 3u;\n\
                         struct Item { size: u32, position: f32 }\n\
                         @if(FAST)\nfn speed() -> u32 { return 9u; }\n@if(!FAST)\nfn speed() -> u32 { return 1u; }\n";

    fn parse(main: &str, tools: &str, flags: &[&str]) -> Result<naga::Module, String> {
        let library = Library { modules: vec![("main", main), ("lib/tools", tools)], flags };
        library.link("main", &[])?.parse().map(|(module, _)| module)
    }

    #[test]
    fn members_attributes_and_shadowing_locals_keep_their_meaning() {
        let main = "import package::lib::tools::{Item, size, hidden as position};\n\
                    @fragment fn main(@builtin(position) at: vec4f) { let size = Item(size, at.x); _ = size.size + position; }";
        assert_eq!(parse(main, TOOLS, &[]).unwrap().entry_points[0].name, "main__main");
    }

    #[test]
    fn flags_choose_between_declarations() {
        for (flags, speed) in [(&["FAST"][..], "U32(9)"), (&[], "U32(1)")] {
            let module = parse("import package::lib::tools::speed;", TOOLS, flags).unwrap();
            assert!(module.functions.len() == 1 && format!("{:?}", module.functions).contains(speed));
        }
    }

    #[test]
    fn each_kind_of_error_names_its_file_and_line() {
        let import = "import package::lib::tools::size;\n\n";
        let cases = [
            ("import package::lib::nothing::size;", "", "main.wgsl:3: there is no file shaders/lib/nothing.wgsl"),
            ("import package::lib::tools::sise;", "", "main.wgsl:3: shaders/lib/tools.wgsl declares no `sise`"),
            ("const size = 1;", "", "main.wgsl:1: `size` already names something else"),
            ("fn f() {\n_ = hidden; }", "", "main.wgsl:4: no definition in scope for identifier: `hidden`"),
            ("", "\nfn open() {", "lib/tools.wgsl:10: this lacks its `;` or its `}`"),
            ("", "fn f() {\n\nlet x = ; }", "lib/tools.wgsl:11: expected expression"),
            (
                "",
                "fn wrong() -> u32 {\n\nreturn size * vec3f(); }",
                "lib/tools.wgsl:11: Function [1] 'wrong' is invalid",
            ),
        ];
        for (in_main, in_tools, expected) in cases {
            let error = parse(&format!("{import}{in_main}"), &format!("{TOOLS}{in_tools}"), &[]).unwrap_err();
            assert!(error.starts_with(&format!("shaders/{expected}")), "{error}");
        }
    }
}
