//! Means and fits.

/// NaN if there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The standard deviation over the mean.
pub fn variation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let usual = mean(values.clone());
    mean(values.map(|value| (value - usual).powi(2))).sqrt() / usual
}

/// NaN if there are none.
pub(super) fn mean_vector(vectors: impl Iterator<Item = glam::DVec3>) -> glam::DVec3 {
    let (sum, count) = vectors.fold((glam::DVec3::ZERO, 0.0), |(sum, count), vector| (sum + vector, count + 1.0));
    sum / count
}

/// The slope of y on x, and their correlation.
pub(super) fn fit_line(points: &[(f64, f64)]) -> (f64, f64) {
    let (x, y) = (mean(points.iter().map(|point| point.0)), mean(points.iter().map(|point| point.1)));
    let moment = |of: fn(f64, f64) -> f64| mean(points.iter().map(|point| of(point.0 - x, point.1 - y)));
    let (xx, xy, yy) = (moment(|x, _| x * x), moment(|x, y| x * y), moment(|_, y| y * y));
    (xy / xx, xy / (xx * yy).sqrt())
}
