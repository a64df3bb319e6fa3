//! Writes a stage as binary USD, in version 0.8 of the "crate" format: a header, the values, and then tables that give
//! each path its fields. The crates that write it hold a whole stage in memory, and a run can be far larger than that.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::{Pod, bytes_of, cast_slice};
use half::f16;

use super::stage::{Attribute, Format, Prim, Spool, Stage, Value};
use crate::io::provenance::FIRST_WORDS;

const MAGIC: &[u8; 16] = b"PXR-USDC\0\x08\0\0\0\0\0\0";
const HEADER_BYTES: u64 = 88;
const SECTION_NAME_BYTES: usize = 16;
/// The most that the names and texts of a file which Stormo wrote can take.
const MOST_TOKEN_BYTES: u64 = 16 << 20;

/// The format's numbers for the types of values.
#[derive(Clone, Copy)]
enum Type {
    Bool = 1,
    Int = 3,
    Int64 = 5,
    Float = 8,
    Double = 9,
    String = 10,
    Token = 11,
    Matrix4d = 15,
    Quatf = 17,
    Quath = 18,
    Vec2f = 20,
    Vec3d = 23,
    Vec3f = 24,
    Dictionary = 31,
    TokenListOp = 32,
    PathListOp = 34,
    TokenVector = 41,
    Specifier = 42,
    Variability = 44,
    TimeSamples = 46,
    DoubleVector = 48,
}

/// The format's numbers for what a path can name.
#[derive(Clone, Copy)]
enum Spec {
    Attribute = 1,
    Prim = 6,
    Layer = 7,
    Relationship = 8,
}

/// Bits that say which lists a list operation has.
const EXPLICIT_ITEMS: u8 = 0b11;
const PREPENDED_ITEMS: u8 = 0b10_0000;
/// A value within another is reached by a jump, which here always leads to just after itself.
const JUMP: i64 = 8;

/// Stands for a value: its type, and either the value itself or where in the file that is.
#[derive(Clone, Copy)]
struct Rep(u64);

impl Rep {
    const IS_ARRAY: u64 = 1 << 63;
    const IS_INLINE: u64 = 1 << 62;

    fn inline(kind: Type, bits: u32) -> Self {
        Self(Self::IS_INLINE | (kind as u64) << 48 | u64::from(bits))
    }
}

/// The items, after their number.
fn counted<T: Pod>(items: &[T]) -> Vec<u8> {
    [bytes_of(&(items.len() as u64)), cast_slice(items)].concat()
}

/// One LZ4 block, after its size and a 0 that says that it is the only one.
fn compressed(bytes: &[u8]) -> Vec<u8> {
    counted(&[&[0], &lz4_flex::block::compress(bytes)[..]].concat())
}

/// Integers are stored as differences. Before them come the commonest one, and two bits for each that give its size.
/// Here all are of the full size, which the compression makes up for.
fn compressed_integers(numbers: impl Iterator<Item = i32>) -> Vec<u8> {
    let mut last = 0;
    let differences: Vec<i32> =
        numbers.map(|number| number.wrapping_sub(std::mem::replace(&mut last, number))).collect();
    compressed(&[&[0; 4], &vec![0xff; differences.len().div_ceil(4)][..], cast_slice(&differences)].concat())
}

/// Turns values into bytes.
struct Encoder {
    /// Each name or text once. A string is stored as the number of its token, among the strings.
    tokens: Vec<String>,
    token_numbers: HashMap<String, u32>,
    strings: Vec<u32>,
    /// Those that are yet to be written, and where in the file they will start.
    bytes: Vec<u8>,
    start: u64,
}

impl Encoder {
    fn token(&mut self, text: &str) -> u32 {
        *self.token_numbers.entry(text.into()).or_insert_with(|| {
            // A 0 ends a token.
            self.tokens.push(text.replace('\0', "\u{fffd}"));
            self.tokens.len() as u32 - 1
        })
    }

    fn string(&mut self, text: &str) -> u32 {
        let token = self.token(text);
        self.strings.push(token);
        self.strings.len() as u32 - 1
    }

    fn token_list<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
        counted(&Vec::from_iter(texts.into_iter().map(|text| self.token(text))))
    }

    fn store(&mut self, kind: Type, bytes: &[u8]) -> Rep {
        let rep = Rep((kind as u64) << 48 | (self.start + self.bytes.len() as u64));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        rep
    }

    fn array<T: Pod>(&mut self, kind: Type, items: &[T]) -> Rep {
        Rep(Rep::IS_ARRAY | if items.is_empty() { (kind as u64) << 48 } else { self.store(kind, &counted(items)).0 })
    }

    fn value(&mut self, value: &Value) -> Rep {
        match value {
            Value::Bool(is_on) => Rep::inline(Type::Bool, (*is_on).into()),
            Value::Float(number) => Rep::inline(Type::Float, number.to_bits()),
            Value::Token(text) => Rep::inline(Type::Token, self.token(text)),
            Value::Text(text) => Rep::inline(Type::String, self.string(text)),
            Value::Double(number) => self.store(Type::Double, bytes_of(number)),
            Value::Float2(vector) => self.store(Type::Vec2f, bytes_of(vector)),
            Value::Float3(vector) => self.store(Type::Vec3f, bytes_of(vector)),
            Value::Double3(vector) => self.store(Type::Vec3d, bytes_of(vector)),
            Value::Rotation(rotation) => self.store(Type::Quatf, bytes_of(rotation)),
            Value::Matrix(matrix) => self.store(Type::Matrix4d, bytes_of(matrix)),
            Value::Ints(numbers) => self.array(Type::Int, numbers),
            Value::Longs(numbers) => self.array(Type::Int64, numbers),
            Value::Floats(numbers) => self.array(Type::Float, numbers),
            Value::Float3s(vectors) => self.array(Type::Vec3f, vectors),
            Value::Rotations(rotations) => {
                let halves =
                    rotations.iter().map(|rotation| rotation.to_array().map(|part| f16::from_f32(part).to_bits()));
                self.array(Type::Quath, &Vec::from_iter(halves))
            }
            Value::Tokens(texts) => {
                let tokens = Vec::from_iter(texts.iter().map(|text| self.token(text)));
                self.array(Type::Token, &tokens)
            }
        }
    }

    fn token_vector<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> Rep {
        let list = self.token_list(texts);
        self.store(Type::TokenVector, &list)
    }

    fn samples(&mut self, samples: &[(f64, Rep)]) -> Rep {
        let (times, reps): (Vec<f64>, Vec<u64>) = samples.iter().map(|(time_code, rep)| (*time_code, rep.0)).unzip();
        let times = self.store(Type::DoubleVector, &counted(&times));
        self.store(Type::TimeSamples, &[bytes_of(&JUMP), bytes_of(&times.0), bytes_of(&JUMP), &counted(&reps)].concat())
    }

    fn dictionary(&mut self, entries: &[(&str, String)]) -> Rep {
        let mut bytes = bytes_of(&(entries.len() as u64)).to_vec();
        for (key, text) in entries {
            let (key, value) = (self.string(key), Rep::inline(Type::String, self.string(text)));
            bytes.extend([bytes_of(&key), bytes_of(&JUMP), bytes_of(&value.0)].concat());
        }
        self.store(Type::Dictionary, &bytes)
    }
}

/// What one path names.
enum Item<'a> {
    Layer,
    Prim(&'a Prim),
    Attribute(&'a Attribute),
    Relationship(&'a str, &'a [String]),
}

struct Node<'a> {
    path: String,
    item: Item<'a>,
    /// How many of the nodes that follow it are within it.
    within: usize,
    has_next_sibling: bool,
}

/// Lists an item and all that is within it, depth first.
fn list_nodes<'a>(stage: &'a Stage, item: Item<'a>, path: String, has_next_sibling: bool, nodes: &mut Vec<Node<'a>>) {
    let inner: Vec<(Item<'a>, String)> = match item {
        Item::Layer => vec![(Item::Prim(&stage.root), format!("/{}", stage.root.name))],
        Item::Prim(prim) => {
            let relationships = prim
                .relationships
                .iter()
                .map(|(name, targets)| (Item::Relationship(name, targets), format!("{path}.{name}")));
            let attributes = prim.attributes.iter().map(|one| (Item::Attribute(one), format!("{path}.{}", one.name)));
            let children = prim.children.iter().map(|child| (Item::Prim(child), format!("{path}/{}", child.name)));
            relationships.chain(attributes).chain(children).collect()
        }
        _ => Vec::new(),
    };
    let (own, count) = (nodes.len(), inner.len());
    nodes.push(Node { path, item, within: 0, has_next_sibling });
    for (index, (item, path)) in inner.into_iter().enumerate() {
        list_nodes(stage, item, path, index + 1 < count, nodes);
    }
    nodes[own].within = nodes.len() - own - 1;
}

impl Node<'_> {
    /// How the format tells what follows: a child, a sibling, both with the way to the sibling, or neither.
    fn jump(&self) -> i32 {
        match (self.within > 0, self.has_next_sibling) {
            (true, true) => self.within as i32 + 1,
            (true, false) => -1,
            (false, true) => 0,
            (false, false) => -2,
        }
    }
}

pub(super) struct BinaryFormat {
    spool: Spool<Rep>,
    encoder: Encoder,
}

impl BinaryFormat {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let (tokens, token_numbers, strings, bytes) = Default::default();
        let mut encoder = Encoder { tokens, token_numbers, strings, bytes, start: HEADER_BYTES };
        // A property's token is told from a prim's by its sign, so none may have the number 0.
        encoder.token("");
        Ok(Self { spool: Spool::new(folder)?, encoder })
    }

    fn fields(
        &mut self,
        stage: &Stage,
        node: &Node<'_>,
        numbers: &HashMap<&str, u32>,
    ) -> (Spec, Vec<(&'static str, Rep)>) {
        let encoder = &mut self.encoder;
        let paths = |encoder: &mut Encoder, targets: Vec<&str>| {
            let targets = Vec::from_iter(targets.into_iter().map(|target| numbers[target]));
            encoder.store(Type::PathListOp, &[&[EXPLICIT_ITEMS], &counted(&targets)[..]].concat())
        };
        let (uniform, mut fields) = (("variability", Rep::inline(Type::Variability, 1)), Vec::new());
        let spec = match node.item {
            Item::Layer => {
                fields.extend(stage.metadata.iter().map(|(key, value)| (*key, encoder.value(value))));
                fields.push(("customLayerData", encoder.dictionary(&stage.custom_data)));
                fields.push(("primChildren", encoder.token_vector([stage.root.name.as_str()])));
                Spec::Layer
            }
            Item::Prim(prim) => {
                let relationships = prim.relationships.iter().map(|(name, _)| *name);
                fields.push(("specifier", Rep::inline(Type::Specifier, 0)));
                fields.push(("typeName", encoder.value(&Value::Token(prim.kind))));
                fields.push((
                    "properties",
                    encoder.token_vector(relationships.chain(prim.attributes.iter().map(|one| &*one.name))),
                ));
                fields.push(("primChildren", encoder.token_vector(prim.children.iter().map(|child| &*child.name))));
                fields.extend(prim.display_name.clone().map(|name| ("displayName", encoder.value(&Value::Text(name)))));
                fields.extend(prim.inherits.as_ref().map(|path| ("inheritPaths", paths(encoder, vec![path]))));
                if !prim.schemas.is_empty() {
                    let list = [vec![PREPENDED_ITEMS], encoder.token_list(prim.schemas.iter().copied())].concat();
                    fields.push(("apiSchemas", encoder.store(Type::TokenListOp, &list)));
                }
                Spec::Prim
            }
            Item::Attribute(attribute) => {
                fields.push(("typeName", encoder.value(&Value::Token(attribute.kind))));
                fields.extend(attribute.is_uniform.then_some(uniform));
                fields.extend(attribute.value.as_ref().map(|value| ("default", encoder.value(value))));
                fields
                    .extend(attribute.is_per_vertex.then(|| ("interpolation", encoder.value(&Value::Token("vertex")))));
                fields.extend(attribute.source.map(|source| ("connectionPaths", paths(encoder, vec![source]))));
                fields.extend(
                    self.spool.samples.get(&node.path).map(|samples| ("timeSamples", encoder.samples(samples))),
                );
                Spec::Attribute
            }
            Item::Relationship(_, targets) => {
                fields.extend([uniform, ("targetPaths", paths(encoder, targets.iter().map(String::as_str).collect()))]);
                Spec::Relationship
            }
        };
        (spec, fields)
    }

    /// The tables, each with its name.
    fn sections(&mut self, stage: &Stage) -> [(&'static str, Vec<u8>); 6] {
        let mut nodes = Vec::new();
        list_nodes(stage, Item::Layer, "/".into(), false, &mut nodes);
        let numbers: HashMap<&str, u32> = nodes.iter().map(|node| node.path.as_str()).zip(0..).collect();
        let (mut names, mut reps, mut field_sets) = (Vec::new(), Vec::new(), Vec::new());
        let (mut elements, mut first_fields, mut specs) = (Vec::new(), Vec::new(), Vec::new());
        for node in &nodes {
            let (spec, fields) = self.fields(stage, node, &numbers);
            specs.push(spec as i32);
            first_fields.push(field_sets.len() as i32);
            for (name, rep) in fields {
                field_sets.push(names.len() as i32);
                names.push(self.encoder.token(name) as i32);
                reps.push(rep.0);
            }
            field_sets.push(-1);
            elements.push(match node.item {
                Item::Layer => 0,
                Item::Prim(prim) => self.encoder.token(&prim.name) as i32,
                Item::Attribute(attribute) => -(self.encoder.token(&attribute.name) as i32),
                Item::Relationship(name, _) => -(self.encoder.token(name) as i32),
            });
        }
        let Encoder { tokens, strings, .. } = &self.encoder;
        let (count, integers) = (
            |count: usize| (count as u64).to_le_bytes().to_vec(),
            |list: Vec<i32>| compressed_integers(list.into_iter()),
        );
        let (token_bytes, in_order) = (tokens.join("\0") + "\0", compressed_integers(0..nodes.len() as i32));
        let jumps = compressed_integers(nodes.iter().map(Node::jump));
        [
            ("TOKENS", [count(tokens.len()), count(token_bytes.len()), compressed(token_bytes.as_bytes())].concat()),
            ("STRINGS", counted(strings)),
            ("FIELDS", [count(names.len()), integers(names), compressed(cast_slice(&reps))].concat()),
            ("FIELDSETS", [count(field_sets.len()), integers(field_sets)].concat()),
            ("PATHS", [count(nodes.len()), count(nodes.len()), in_order.clone(), integers(elements), jumps].concat()),
            ("SPECS", [count(nodes.len()), in_order, integers(first_fields), integers(specs)].concat()),
        ]
    }
}

impl Format for BinaryFormat {
    fn add_sample(&mut self, path: &str, time_code: f64, value: &Value) -> io::Result<()> {
        let rep = self.encoder.value(value);
        self.spool.add(path, time_code, &std::mem::take(&mut self.encoder.bytes), rep)?;
        self.encoder.start = HEADER_BYTES + self.spool.length;
        Ok(())
    }

    fn finish(mut self: Box<Self>, stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
        let sections = self.sections(stage);
        let Encoder { bytes: mut rest, start, .. } = self.encoder;
        let mut contents = bytes_of(&(sections.len() as u64)).to_vec();
        for (name, section) in sections {
            contents.extend(format!("{name:\0<SECTION_NAME_BYTES$}").bytes());
            contents.extend(cast_slice(&[start + rest.len() as u64, section.len() as u64]));
            rest.extend(section);
        }
        let mut header = [MAGIC, bytes_of(&(start + rest.len() as u64))].concat();
        header.resize(HEADER_BYTES as usize, 0);
        let mut spooled = self.spool.file.into_inner()?;
        spooled.rewind()?;
        io::copy(&mut header.chain(spooled).chain(&rest[..]).chain(&contents[..]), out).map(drop)
    }
}

/// The scene that a file records, if Stormo wrote it. It is one of the tokens, which are the first section.
pub(in crate::io) fn scene_in_binary(path: &Path) -> io::Result<Option<String>> {
    let mut file = File::open(path)?;
    let mut read =
        |start: u64, bytes: &mut [u8]| file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(bytes));
    let (mut header, mut contents, mut sizes) = ([0_u64; 3], [0_u64; 4], [0_u64; 3]);
    read(0, bytemuck::cast_slice_mut(&mut header))?;
    if !cast_slice(&header).starts_with(&MAGIC[..8]) {
        return Ok(None);
    }
    read(header[2], bytemuck::cast_slice_mut(&mut contents))?;
    read(contents[3], bytemuck::cast_slice_mut(&mut sizes))?;
    let [_, size, compressed_size] = sizes.map(|size| size.min(MOST_TOKEN_BYTES) as usize);
    let mut block = vec![0; compressed_size.max(1)];
    read(contents[3] + size_of_val(&sizes) as u64, &mut block)?;
    let tokens = lz4_flex::block::decompress(&block[1..], size).unwrap_or_default();
    Ok(String::from_utf8_lossy(&tokens).split('\0').find(|token| token.starts_with(FIRST_WORDS)).map(Into::into))
}
