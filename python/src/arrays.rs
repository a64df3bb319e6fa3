//! NumPy arrays, to and from the library's vectors.

use std::collections::HashMap;
use std::sync::Arc;

use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use stormo::{Cells, DataFrame};

pub type Array<'py> = Bound<'py, PyAny>;

pub fn vector<T: Element>(py: Python<'_>, items: Vec<T>) -> Array<'_> {
    PyArray1::from_vec(py, items).into_any()
}

/// As NumPy's usual integers, whose differences do not wrap round.
pub fn whole_numbers(numbers: &[u32]) -> Vec<i64> {
    numbers.iter().copied().map(i64::from).collect()
}

pub fn matrix<T: Element>(py: Python<'_>, cells: Vec<T>, columns: usize) -> PyResult<Array<'_>> {
    let rows = cells.len() / columns;
    Ok(PyArray1::from_vec(py, cells).reshape([rows, columns])?.into_any())
}

/// With 32 bits, as the GPU holds them, unless the run needs 64.
pub fn positions(py: Python<'_>, positions: Vec<[f64; 3]>, is_far_from_zero: bool) -> PyResult<Array<'_>> {
    let cells = positions.into_flattened();
    if is_far_from_zero { matrix(py, cells, 3) } else { matrix(py, cells.iter().map(|cell| *cell as f32).collect(), 3) }
}

/// A copy, since another thread could change the array once the GIL is released.
pub fn rows<T: Element + bytemuck::Pod, const N: usize>(array: &PyReadonlyArray2<'_, T>) -> PyResult<Vec<[T; N]>> {
    if array.shape()[1] != N || !array.is_c_contiguous() {
        return Err(PyValueError::new_err(format!("expected an array in C order with {N} columns")));
    }
    Ok(array.as_slice()?.as_chunks().0.to_vec())
}

pub fn columns(py: Python<'_>, frame: DataFrame) -> PyResult<Bound<'_, PyDict>> {
    let columns = PyDict::new(py);
    for (name, cells) in frame.into_columns() {
        let array = match cells {
            Cells::Flag(cells) => vector(py, cells),
            Cells::Whole(cells) => vector(py, cells),
            Cells::Single(cells) => vector(py, cells),
            Cells::Double(cells) => vector(py, cells),
            Cells::Text(cells) => strings(py, &cells),
            _ => return Err(PyTypeError::new_err(format!("column `{name}` has no type in NumPy"))),
        };
        columns.set_item(name, array)?;
    }
    Ok(columns)
}

/// Equal cells share one Python string.
fn strings<'py>(py: Python<'py>, cells: &[Arc<str>]) -> Array<'py> {
    let mut made: HashMap<&str, Bound<'py, PyString>> = HashMap::new();
    let objects = cells.iter().map(|cell| made.entry(cell).or_insert_with(|| PyString::new(py, cell)).clone());
    vector(py, objects.map(|string| string.into_any().unbind()).collect())
}
