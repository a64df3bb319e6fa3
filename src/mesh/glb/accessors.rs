//! Reads the arrays of numbers in a glTF file: dense, sparse, or with no data at all.

use std::cell::Cell;

use bytemuck::Pod;
use glam::Vec3;
use gltf::Accessor;
use gltf::accessor::sparse::{IndexType, Sparse};
use gltf::accessor::util::{Item, ItemIter, Iter};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::View;

use super::{Checked, broken};

/// A small file can ask for any amount of memory, by sparse accessors or by using one accessor many times.
const MAX_NUMBERS: usize = 64_000_000;

pub(super) struct Accessors<'a> {
    blob: &'a [u8],
    is_quantized: bool,
    numbers_read: Cell<usize>,
}

fn unreadable(what: &str) -> String {
    broken(format!("the data of its {what} is cut short or of a wrong type"))
}

impl<'a> Accessors<'a> {
    pub fn new(blob: &'a [u8], is_quantized: bool) -> Self {
        Self { blob, is_quantized, numbers_read: Cell::new(0) }
    }

    pub fn bytes(&self, view: &View<'_>) -> Option<&'a [u8]> {
        self.blob.get(view.offset()..)?.get(..view.length())
    }

    /// All the components of all the items, in a row. `what` names them in an error.
    pub fn floats(&self, accessor: &Accessor<'_>, shapes: &[Dimensions], what: &str) -> Checked<Vec<f32>> {
        if accessor.data_type() == DataType::U32 || !shapes.contains(&accessor.dimensions()) {
            return Err(unreadable(what));
        }
        // Only quantization allows integers that stand for themselves, and some exporters leave out the flag.
        let is_normalized = accessor.normalized() || !self.is_quantized;
        let to_float = |whole: f32, most: f32| if is_normalized { (whole / most).max(-1.0) } else { whole };
        match accessor.data_type() {
            DataType::I8 => self.components(accessor, what, |whole: i8| to_float(whole.into(), 127.0)),
            DataType::U8 => self.components(accessor, what, |whole: u8| to_float(whole.into(), 255.0)),
            DataType::I16 => self.components(accessor, what, |whole: i16| to_float(whole.into(), 32_767.0)),
            DataType::U16 => self.components(accessor, what, |whole: u16| to_float(whole.into(), 65_535.0)),
            _ => self.components(accessor, what, |float: f32| float),
        }
    }

    /// `floats`, of which each must be finite.
    pub fn finite(&self, accessor: &Accessor<'_>, shape: Dimensions, what: &str) -> Checked<Vec<f32>> {
        let numbers = self.floats(accessor, &[shape], what)?;
        if numbers.iter().all(|number| number.is_finite()) {
            Ok(numbers)
        } else {
            Err(broken(format!("a number in its {what} is not finite")))
        }
    }

    /// Positions or normals, or a morph target's changes to them.
    pub fn vectors(&self, accessor: &Accessor<'_>, what: &str) -> Checked<Vec<Vec3>> {
        if accessor.data_type() != DataType::F32 && !self.is_quantized {
            return Err(unreadable(what));
        }
        Ok(self.floats(accessor, &[Dimensions::Vec3], what)?.chunks(3).map(Vec3::from_slice).collect())
    }

    /// The numbers of vertices or of joints.
    pub fn indices(&self, accessor: &Accessor<'_>, shape: Dimensions, what: &str) -> Checked<Vec<u32>> {
        match accessor.data_type() {
            _ if accessor.dimensions() != shape => Err(unreadable(what)),
            DataType::U8 => self.components(accessor, what, |index: u8| index.into()),
            DataType::U16 => self.components(accessor, what, |index: u16| index.into()),
            DataType::U32 => self.components(accessor, what, |index: u32| index),
            _ => Err(unreadable(what)),
        }
    }

    fn components<C: Item + Pod, T>(
        &self,
        accessor: &Accessor<'_>,
        what: &str,
        convert: impl Fn(C) -> T,
    ) -> Checked<Vec<T>> {
        self.check(accessor, what)?;
        let components: Vec<C> = match accessor.dimensions() {
            Dimensions::Scalar => self.items::<C, C>(accessor),
            Dimensions::Vec2 => self.items::<[C; 2], C>(accessor),
            Dimensions::Vec3 => self.items::<[C; 3], C>(accessor),
            Dimensions::Vec4 => self.items::<[C; 4], C>(accessor),
            Dimensions::Mat4 => self.items::<[[C; 4]; 4], C>(accessor),
            Dimensions::Mat2 | Dimensions::Mat3 => return Err(unreadable(what)),
        };
        Ok(components.into_iter().map(convert).collect())
    }

    fn items<I: Item + Pod, C: Pod>(&self, accessor: &Accessor<'_>) -> Vec<C> {
        let items: Vec<I> = match Iter::new(accessor.clone(), |_| Some(self.blob)) {
            Some(items) => items.collect(),
            None => vec![I::zero(); accessor.count()],
        };
        bytemuck::cast_slice(&items).to_vec()
    }

    /// Checks that an accessor lies within the file, and counts its numbers toward the limit.
    fn check(&self, accessor: &Accessor<'_>, what: &str) -> Checked<()> {
        let (count, size) = (accessor.count(), accessor.size());
        if count == 0 || accessor.view().is_some_and(|view| self.span(&view, accessor.offset(), count, size).is_none())
        {
            return Err(unreadable(what));
        }
        let numbers = count.saturating_mul(accessor.dimensions().multiplicity());
        self.numbers_read.set(self.numbers_read.get().saturating_add(numbers));
        if self.numbers_read.get() > MAX_NUMBERS {
            return Err(format!(
                "a model's vertices, morph targets and keyframes may hold at most {MAX_NUMBERS} numbers in all, and its \
                 {what} is past that; decimate it, or export fewer morph targets and keyframes"
            ));
        }
        let Some(sparse) = accessor.sparse() else { return Ok(()) };
        let values = self.span(&sparse.values().view(), sparse.values().offset(), sparse.count(), size);
        let indices = values.and_then(|_| self.sparse_indices(&sparse)).ok_or_else(|| unreadable(what))?;
        // The crate would skip the rest of them without a word.
        if !indices.is_sorted_by(|one, next| one < next) || indices.iter().any(|index| *index as usize >= count) {
            return Err(broken(format!("the sparse indices of its {what} are out of order or out of range")));
        }
        Ok(())
    }

    fn sparse_indices(&self, sparse: &Sparse<'_>) -> Option<Vec<u32>> {
        let indices = sparse.indices();
        let (bytes, stride) =
            self.span(&indices.view(), indices.offset(), sparse.count(), indices.index_type().size())?;
        Some(match indices.index_type() {
            IndexType::U8 => ItemIter::<u8>::new(bytes, stride).map(u32::from).collect(),
            IndexType::U16 => ItemIter::<u16>::new(bytes, stride).map(u32::from).collect(),
            IndexType::U32 => ItemIter::<u32>::new(bytes, stride).collect(),
        })
    }

    /// The bytes of `count` items in a view, and the stride between them. It is `None` unless all are there.
    fn span(&self, view: &View<'_>, offset: usize, count: usize, size: usize) -> Option<(&'a [u8], usize)> {
        let stride = Some(view.stride().unwrap_or(size)).filter(|stride| *stride >= size)?;
        let length = count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?;
        Some((self.bytes(view)?.get(offset..)?.get(..length)?, stride))
    }
}
