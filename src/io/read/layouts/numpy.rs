//! A plain array of frame × animal × coordinate.

use super::bodies::{self, Animal, MOST_PARTS, Part, Rows};
use super::points::Id;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit};
use crate::io::read::npy::Array;
use crate::io::read::source::LongTable;

pub(super) fn read(array: Array<'static>) -> Reading<LongTable> {
    let mut about =
        About::new("a NumPy array", if array.shape.last() == Some(&3) { Unit::Unknown } else { Unit::Pixels });
    about.note("its axes are frame, animal and coordinate");
    from_array(about, array)
}

pub(super) fn from_array(about: About, mut array: Array<'static>) -> Reading<LongTable> {
    let animals = animals_in(&array.shape)?;
    let (mut frames, width) = (0..array.shape[0], array.shape[1] * array.shape[2]);
    bodies::table(about, false, animals, Rows::counted(move || frames.next().map(|_| array.read(width)).transpose()))
}

pub(super) fn animals_in(shape: &[u64]) -> Reading<Vec<Animal>> {
    let &[_, animals @ ..=MOST_PARTS, axes @ (2 | 3)] = shape else {
        return Err(format!(
            "its array has the shape {shape:?}; save one of frames x animals x 2 or 3, with up to {MOST_PARTS} animals"
        ));
    };
    let part = |index: u64| Part::at((index * axes) as usize, axes == 3);
    Ok((0..animals).map(|index| Animal { id: Id::Number(index as i64), parts: vec![part(index)] }).collect())
}
