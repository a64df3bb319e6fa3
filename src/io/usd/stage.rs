//! As much of USD's data model as Stormo writes, for either of its file formats.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use glam::{DMat4, DVec3, Quat, Vec2, Vec3};

pub(super) enum Value {
    Bool(bool),
    Float(f32),
    Double(f64),
    Token(&'static str),
    Text(String),
    Float2(Vec2),
    Float3(Vec3),
    Double3(DVec3),
    Rotation(Quat),
    Matrix(DMat4),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Floats(Vec<f32>),
    Float3s(Vec<Vec3>),
    /// With 16 bits to a number.
    Rotations(Vec<Quat>),
    Tokens(Vec<&'static str>),
}

pub(super) struct Attribute {
    pub is_uniform: bool,
    pub kind: &'static str,
    pub name: String,
    pub value: Option<Value>,
    /// Whether it has a value for each point.
    pub is_per_vertex: bool,
    /// The path of another attribute, which gives it its value.
    pub source: Option<&'static str>,
}

impl Attribute {
    /// `declaration` is as in a text file, such as `uniform token info:id`. It gets any samples that were added for it.
    pub fn new(declaration: &'static str) -> Self {
        let (rest, name) = declaration.rsplit_once(' ').expect("it has a type and a name");
        let (is_uniform, kind) = rest.strip_prefix("uniform ").map_or((false, rest), |kind| (true, kind));
        Self { is_uniform, kind, name: name.into(), value: None, is_per_vertex: false, source: None }
    }

    pub fn with(declaration: &'static str, value: Value) -> Self {
        Self { value: Some(value), ..Self::new(declaration) }
    }

    pub fn per_vertex(self) -> Self {
        Self { is_per_vertex: true, ..self }
    }

    pub fn connected(declaration: &'static str, source: &'static str) -> Self {
        Self { source: Some(source), ..Self::new(declaration) }
    }
}

#[derive(Default)]
pub(super) struct Prim {
    pub kind: &'static str,
    pub name: String,
    pub display_name: Option<String>,
    pub schemas: Vec<&'static str>,
    /// The path of a prim that gives it all that it does not have itself.
    pub inherits: Option<String>,
    pub attributes: Vec<Attribute>,
    /// Each one's name, and the paths that it points to.
    pub relationships: Vec<(&'static str, Vec<String>)>,
    pub children: Vec<Prim>,
}

impl Prim {
    pub fn new(kind: &'static str, name: impl Into<String>, attributes: Vec<Attribute>) -> Self {
        Self { kind, name: name.into(), attributes, ..Self::default() }
    }
}

pub(super) struct Stage {
    pub metadata: Vec<(&'static str, Value)>,
    pub custom_data: Vec<(&'static str, String)>,
    pub root: Prim,
}

/// One of the two file formats.
pub(super) trait Format {
    /// `path` is the attribute's. Its samples must come in order of time.
    fn add_sample(&mut self, path: &str, time_code: f64, value: &Value) -> io::Result<()>;

    fn finish(self: Box<Self>, stage: &Stage, out: &mut dyn Write) -> io::Result<()>;
}

/// The samples so far. Either format needs them in another place than the end, so their bytes wait in a temporary file.
pub(super) struct Spool<T> {
    pub file: BufWriter<File>,
    pub length: u64,
    /// For each attribute's path: each sample's time code, and whatever the format needs to find it.
    pub samples: BTreeMap<String, Vec<(f64, T)>>,
}

impl<T> Spool<T> {
    /// The temporary file goes in `folder`, and takes about as much space as the output.
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            file: BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(folder)?),
            length: 0,
            samples: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, path: &str, time_code: f64, bytes: &[u8], entry: T) -> io::Result<()> {
        self.samples.entry(path.into()).or_default().push((time_code, entry));
        self.length += bytes.len() as u64;
        self.file.write_all(bytes)
    }
}
