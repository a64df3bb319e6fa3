//! idtracker.ai: an array of frame × animal × 2 with its frame rate, in a pickled dictionary or in HDF5.

use std::io::Read;

use super::bodies::{self, Rows};
use super::numpy;
use crate::io::read::Reading;
use crate::io::read::about::{About, Unit};
use crate::io::read::hdf5::Hdf5;
use crate::io::read::npy::MOST_BYTES;
use crate::io::read::pickle::Pickle;
use crate::io::read::source::LongTable;

const POSITIONS: &str = "trajectories";

fn about(number: impl Fn(&str) -> Option<f64>) -> About {
    let positive = |key: &str| number(key).filter(|number| *number > 0.0 && number.is_finite());
    let (fps, body_length) = (positive("frames_per_second"), positive("body_length"));
    About { fps, body_length, ..About::new("idtracker.ai", Unit::Pixels) }
}

pub(super) fn from_pickle(file: impl Read) -> Reading<LongTable> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err("a pickle may have 1 GiB; save just its array of positions, with numpy.save".into());
    }
    let pickle = Pickle::parse(&bytes)?;
    let dictionary = pickle.only_object(pickle.root).unwrap_or(pickle.root);
    let Some(array) = pickle.get(dictionary, POSITIONS).and_then(|array| pickle.array(array)) else {
        return Err(format!(
            "it is a pickle, but not idtracker.ai's, which has an array `{POSITIONS}`. Stormo never runs a pickle, so \
             save the positions as a plain array or as CSV"
        ));
    };
    numpy::from_array(about(|key| pickle.number(pickle.get(dictionary, key)?)), array)
}

pub(super) fn from_hdf5(file: &Hdf5) -> Reading<LongTable> {
    let (animals, mut frames) = (numpy::animals_in(&file.shape(POSITIONS)?)?, file.frames(POSITIONS, false)?);
    bodies::table(about(|name| file.number(name)), false, animals, Rows::counted(move || frames.next_frame()))
}
