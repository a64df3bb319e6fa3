//! Writes a stage as USD text.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use glam::Quat;

use super::stage::{Attribute, Format, Prim, Spool, Stage, Value};

/// A string literal. USD shares JSON's escapes, except for control characters other than a newline, which are replaced.
fn string(text: &str) -> String {
    serde_json::Value::from(text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")).to_string()
}

/// Items between two brackets, with commas.
struct Joined<I>(char, I, char);

impl<I: IntoIterator<Item: Display> + Clone> Display for Joined<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0)?;
        for (index, item) in self.1.clone().into_iter().enumerate() {
            write!(out, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        write!(out, "{}", self.2)
    }
}

fn tuple<I>(items: I) -> Joined<I> {
    Joined('(', items, ')')
}

fn list<I>(items: I) -> Joined<I> {
    Joined('[', items, ']')
}

/// Its real part comes first.
fn parts(rotation: &Quat) -> [f32; 4] {
    [rotation.w, rotation.x, rotation.y, rotation.z]
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A 16-bit float keeps no more digits than these.
        let rounded = |part: f32| (part * 1e4).round() / 1e4;
        match self {
            Self::Bool(is_on) => u8::from(*is_on).fmt(out),
            Self::Float(number) => number.fmt(out),
            Self::Double(number) => number.fmt(out),
            Self::Token(text) => string(text).fmt(out),
            Self::Text(text) => string(text).fmt(out),
            Self::Float2(vector) => tuple(vector.to_array()).fmt(out),
            Self::Float3(vector) => tuple(vector.to_array()).fmt(out),
            Self::Double3(vector) => tuple(vector.to_array()).fmt(out),
            Self::Rotation(rotation) => tuple(parts(rotation)).fmt(out),
            Self::Matrix(matrix) => tuple(matrix.to_cols_array_2d().iter().map(tuple)).fmt(out),
            Self::Ints(numbers) => list(numbers).fmt(out),
            Self::Longs(numbers) => list(numbers).fmt(out),
            Self::Floats(numbers) => list(numbers.iter().map(|number| Float(*number))).fmt(out),
            Self::Float3s(vectors) => list(vectors.iter().map(|vector| tuple(vector.to_array()))).fmt(out),
            Self::Rotations(rotations) => list(rotations.iter().map(|one| tuple(parts(one).map(rounded)))).fmt(out),
            Self::Tokens(texts) => list(texts.iter().map(|text| string(text))).fmt(out),
        }
    }
}

/// A number that may be missing, which USD spells otherwise than Rust.
struct Float(f32);

impl Display for Float {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() { out.write_str("nan") } else { self.0.fmt(out) }
    }
}

pub(super) struct TextFormat(pub Spool<Range<u64>>);

impl Format for TextFormat {
    fn add_sample(&mut self, path: &str, time_code: f64, value: &Value) -> io::Result<()> {
        let (text, start) = (value.to_string(), self.0.length);
        self.0.add(path, time_code, text.as_bytes(), start..start + text.len() as u64)
    }

    fn finish(self: Box<Self>, stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "#usda 1.0\n(")?;
        stage.metadata.iter().try_for_each(|(key, value)| writeln!(out, "    {key} = {value}"))?;
        writeln!(out, "    customLayerData = {{")?;
        stage
            .custom_data
            .iter()
            .try_for_each(|(key, text)| writeln!(out, "        string {key} = {}", string(text)))?;
        writeln!(out, "    }}\n)")?;
        Writer { out, spooled: self.0.file.into_inner()?, samples: self.0.samples }.prim(&stage.root, "", "")
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    spooled: File,
    samples: BTreeMap<String, Vec<(f64, Range<u64>)>>,
}

impl Writer<'_> {
    fn prim(&mut self, prim: &Prim, parent: &str, indent: &str) -> io::Result<()> {
        let (path, inner) = (format!("{parent}/{}", prim.name), format!("{indent}    "));
        let schemas =
            (!prim.schemas.is_empty()).then(|| format!("prepend apiSchemas = {}", Value::Tokens(prim.schemas.clone())));
        let name = prim.display_name.as_ref().map(|name| format!("displayName = {}", string(name)));
        let inherits = prim.inherits.as_ref().map(|path| format!("inherits = <{path}>"));
        let metadata: String =
            schemas.into_iter().chain(inherits).chain(name).map(|line| format!("{inner}{line}\n")).collect();
        let metadata = if metadata.is_empty() { metadata } else { format!(" (\n{metadata}{indent})") };
        writeln!(self.out, "\n{indent}def {} \"{}\"{metadata}\n{indent}{{", prim.kind, prim.name)?;
        for (name, targets) in &prim.relationships {
            writeln!(self.out, "{inner}rel {name} = {}", list(targets.iter().map(|target| format!("<{target}>"))))?;
        }
        prim.attributes.iter().try_for_each(|attribute| self.attribute(attribute, &path, &inner))?;
        prim.children.iter().try_for_each(|child| self.prim(child, &path, &inner))?;
        writeln!(self.out, "{indent}}}")
    }

    fn attribute(&mut self, attribute: &Attribute, prim: &str, indent: &str) -> io::Result<()> {
        let Attribute { is_uniform, kind, name, value, is_per_vertex, source } = attribute;
        let declaration = format!("{indent}{}{kind} {name}", if *is_uniform { "uniform " } else { "" });
        match (source, value) {
            (Some(source), _) => write!(self.out, "{declaration}.connect = <{source}>")?,
            (None, Some(value)) => write!(self.out, "{declaration} = {value}")?,
            (None, None) => write!(self.out, "{declaration}")?,
        }
        writeln!(self.out, "{}", if *is_per_vertex { r#" (interpolation = "vertex")"# } else { "" })?;
        let Some(samples) = self.samples.get(&format!("{prim}.{name}")) else { return Ok(()) };
        writeln!(self.out, "{declaration}.timeSamples = {{")?;
        for (time_code, bytes) in samples {
            write!(self.out, "{indent}    {time_code}: ")?;
            self.spooled.seek(SeekFrom::Start(bytes.start))?;
            io::copy(&mut (&self.spooled).take(bytes.end - bytes.start), self.out)?;
            writeln!(self.out, ",")?;
        }
        writeln!(self.out, "{indent}}}")
    }
}
