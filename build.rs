//! Builds the shaders into the program, and derives the Rust side of each from its WGSL. See src/shaders/mod.rs.

#[allow(dead_code)]
#[path = "src/shaders/syntax.rs"]
mod syntax;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use syntax::{Declaration, Outline, line_of, linked_name};

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    let sources = read_sources();
    let mut generator = Generator::default();
    for (module, source) in &sources {
        match Outline::parse(source) {
            Ok(outline) => _ = generator.outlines.insert(module, outline),
            Err((message, byte)) => {
                println!("cargo::error=shaders/{module}.wgsl:{}: {message}", line_of(source, byte));
                return;
            }
        }
    }
    match generator.generate() {
        Ok(code) => fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("shaders.rs"), code).unwrap(),
        Err(message) => println!("cargo::error={message}"),
    }
}

/// Each shaders/FOLDER/FILE.wgsl, by the name `FOLDER/FILE`.
fn read_sources() -> BTreeMap<String, String> {
    let mut sources = BTreeMap::new();
    let mut folders = vec![Path::new("shaders").to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "wgsl") {
                let name = path.strip_prefix("shaders").unwrap().with_extension("");
                sources.insert(name.to_str().unwrap().replace('\\', "/"), fs::read_to_string(&path).unwrap());
            }
        }
    }
    sources
}

/// A WGSL type as Rust has it, with WGSL's size and alignment in bytes.
struct RustType {
    name: String,
    size: usize,
    alignment: usize,
}

#[derive(Default)]
struct Generator<'a> {
    outlines: BTreeMap<&'a str, Outline<'a>>,
    /// The Rust for each item, by its module and its name.
    items: BTreeMap<&'a str, BTreeMap<&'a str, String>>,
    /// For each struct by its linked name, an expression for its size and its members' offsets in Rust.
    layouts: BTreeMap<String, String>,
}

impl<'a> Generator<'a> {
    fn generate(&mut self) -> Result<String, String> {
        let modules: Vec<&'a str> = self.outlines.keys().copied().collect();
        let mut sources = String::new();
        for &module in &modules {
            self.add_simple_items(module);
            self.add_bindings(module).map_err(|message| format!("shaders/{module}.wgsl: {message}"))?;
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/shaders/{module}.wgsl\")");
            sources += &format!("({module:?}, include_str!({path})),\n");
        }
        let layouts: String = self.layouts.iter().map(|(name, layout)| format!("({name:?}, {layout}),\n")).collect();
        Ok(format!(
            "pub(crate) const SOURCES: &[(&str, &str)] = &[{sources}];
             #[cfg(test)]
             pub(crate) const LAYOUTS: &[(&str, usize, &[usize])] = &[{layouts}];
             {}",
            self.nested_modules("")
        ))
    }

    /// The Rust modules for the files and folders whose names start with `prefix`.
    fn nested_modules(&self, prefix: &str) -> String {
        let inside = self.items.keys().filter_map(|module| module.strip_prefix(prefix)?.split('/').next());
        let mut children: Vec<&str> = inside.collect();
        children.dedup();
        let mut code = String::new();
        for child in children {
            let path = format!("{prefix}{child}");
            let own: String = self.items.get(path.as_str()).into_iter().flat_map(BTreeMap::values).cloned().collect();
            code += &format!("pub(crate) mod r#{child} {{\n{own}{}}}\n", self.nested_modules(&format!("{path}/")));
        }
        code
    }

    /// Constants, switches and entry points.
    fn add_simple_items(&mut self, module: &'a str) {
        for declaration in &self.outlines[module].declarations {
            let name = declaration.name;
            let code = match declaration.keyword {
                "const" => {
                    let Some((type_name, value)) = numeric_constant(declaration) else { continue };
                    format!("pub(crate) const {name}: {type_name} = {value};\n")
                }
                "override" => {
                    let switch = "crate::shaders::Switch";
                    format!("pub(crate) const {name}: {switch} = {switch}({:?});\n", linked_name(module, name))
                }
                "fn" if declaration.stage().is_some() => {
                    let (entry, capitals) = ("crate::shaders::EntryPoint", name.to_uppercase());
                    format!(
                        "pub(crate) const {capitals}: {entry} = {entry} {{ module: {module:?}, name: {name:?} }};\n"
                    )
                }
                _ => continue,
            };
            self.items.entry(module).or_default().insert(name, code);
        }
    }

    fn add_bindings(&mut self, module: &'a str) -> Result<(), String> {
        let mut variables = BTreeMap::new();
        for variable in self.outlines[module].declarations.iter().filter(|declaration| declaration.is_binding()) {
            variables.insert(variable.name, (variable.type_and_value().0, variable.condition.is_some()));
        }
        if variables.is_empty() {
            return Ok(());
        }
        let (mut fields, mut resources) = (String::new(), String::new());
        for (name, (type_name, is_conditional)) in variables {
            let is_array = is_conditional || type_name.contains("<u32>") && type_name.starts_with("texture");
            let own = format!("bindings.{name}");
            let (field_type, resource) = if is_array || type_name.contains("rgba32uint") {
                ("crate::shaders::Array".into(), format!("{own}.resource()"))
            } else if type_name.starts_with("texture") {
                ("wgpu::TextureView".into(), format!("wgpu::BindingResource::TextureView({own})"))
            } else if type_name == "sampler" {
                ("wgpu::Sampler".into(), format!("wgpu::BindingResource::Sampler({own})"))
            } else {
                let item = array_parts(&type_name).map_or(type_name.as_str(), |(item, _)| item);
                (format!("crate::shaders::Buffer<{}>", self.rust_type(module, item)?.name), format!("{own}.resource()"))
            };
            fields += &format!("pub {name}: &'a {field_type},\n");
            resources += &format!("({:?}, {resource}),\n", linked_name(module, name));
        }
        let code = format!(
            "#[derive(Clone, Copy)]
             pub(crate) struct Bindings<'a> {{ {fields} }}
             impl<'a> From<Bindings<'a>> for crate::shaders::BindingSet<'a> {{
                 fn from(bindings: Bindings<'a>) -> Self {{ Self(vec![{resources}]) }}
             }}\n"
        );
        self.items.entry(module).or_default().insert("Bindings", code);
        Ok(())
    }

    /// The declaration that a name means in a module, and the module that has it.
    fn resolve(&self, module: &'a str, name: &str) -> Result<(&'a str, &Declaration<'a>), String> {
        let import = self.outlines[module].imports.iter().find(|import| import.local_name == name);
        let (module, item) = import.map_or((module, name), |import| (&import.module, import.item.text));
        let found =
            self.outlines.get_key_value(module).and_then(|(module, outline)| Some((*module, outline.find(item)?)));
        found.ok_or_else(|| format!("`{name}` is not declared or imported, or is not a type that the CPU can share"))
    }

    fn rust_type(&mut self, module: &'a str, wgsl: &str) -> Result<RustType, String> {
        let plain = |name: &str, size: usize, alignment: usize| Ok(RustType { name: name.into(), size, alignment });
        if let Some((item, length)) = array_parts(wgsl) {
            let item = self.rust_type(module, item)?;
            let length = match length {
                Some(length) => self.whole_number(module, length)?,
                None => 0,
            };
            return plain(&format!("[{}; {length}]", item.name), length * item.size, item.alignment);
        }
        match wgsl {
            "u32" | "atomic<u32>" => plain("u32", 4, 4),
            "f32" => plain("f32", 4, 4),
            "vec2f" => plain("glam::Vec2", 8, 8),
            "vec3f" => plain("glam::Vec3", 12, 16),
            "vec4f" => plain("glam::Vec4", 16, 16),
            "vec2u" => plain("glam::UVec2", 8, 8),
            "vec3u" => plain("glam::UVec3", 12, 16),
            "vec4u" => plain("glam::UVec4", 16, 16),
            name => self.add_struct(module, name),
        }
    }

    /// Of a literal, or of the constant that it names.
    fn whole_number(&self, module: &'a str, text: &str) -> Result<usize, String> {
        let literal = match text.parse() {
            Ok(number) => return Ok(number),
            Err(_) => numeric_constant(self.resolve(module, text)?.1),
        };
        literal.and_then(|(_, value)| value.parse().ok()).ok_or_else(|| format!("`{text}` must be a plain number"))
    }

    /// Adds a Rust struct with the padding that WGSL's layout rules give it. A test holds the result to naga's.
    fn add_struct(&mut self, module: &'a str, name: &str) -> Result<RustType, String> {
        let (module, declaration) = self.resolve(module, name)?;
        let (name, members) = (declaration.name, declaration.fields());
        let path = format!("crate::shaders::r#{}::{name}", module.replace('/', "::r#"));
        let (mut fields, mut offsets) = (String::new(), String::new());
        let (mut written, mut end, mut alignment) = (0, 0_usize, 1);
        let padding = |from: usize, to: usize| match to - from {
            0 => String::new(),
            bytes => format!("pub _padding_{from}: [u32; {}],\n", bytes / 4),
        };
        for member in members {
            let (member_name, member_type) = (member.name.text, self.rust_type(module, &member.type_name)?);
            let offset = end.next_multiple_of(member_type.alignment);
            fields += &format!("{}pub {member_name}: {},\n", padding(written, offset), member_type.name);
            offsets += &format!("std::mem::offset_of!({path}, {member_name}), ");
            written = offset + member_type.size;
            end = offset + member.size.unwrap_or(member_type.size);
            alignment = alignment.max(member_type.alignment);
            if member_type.size == 0 {
                // A struct that ends in an array of any length has no size, so Rust sees its buffer as words.
                return self.rust_type(module, "u32");
            }
        }
        let size = end.next_multiple_of(alignment);
        fields += &padding(written, size);
        let code = format!(
            "#[repr(C)]
             #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
             pub(crate) struct {name} {{ {fields} }}
             impl Default for {name} {{
                 fn default() -> Self {{ bytemuck::Zeroable::zeroed() }}
             }}\n"
        );
        self.items.entry(module).or_default().insert(name, code);
        self.layouts.insert(linked_name(module, name), format!("size_of::<{path}>(), &[{offsets}]"));
        Ok(RustType { name: path, size, alignment })
    }
}

/// The item type and the length of `array<ITEM, LENGTH>`, or of `array<ITEM>`.
fn array_parts(wgsl: &str) -> Option<(&str, Option<&str>)> {
    let inside = wgsl.strip_prefix("array<")?.strip_suffix('>')?;
    Some(match inside.rsplit_once(',') {
        Some((item, length)) if !length.ends_with('>') => (item, Some(length)),
        _ => (inside, None),
    })
}

/// The type and the Rust literal of a constant that is one `u32` or `f32` literal.
fn numeric_constant(declaration: &Declaration<'_>) -> Option<(String, String)> {
    let (type_name, value) = declaration.type_and_value();
    let literal = match type_name.as_str() {
        "u32" => value.strip_suffix('u').filter(|digits| digits.chars().all(char::is_alphanumeric))?.to_owned(),
        "f32" => format!("{:?}", value.parse::<f32>().ok()?),
        _ => return None,
    };
    Some((type_name, literal))
}
