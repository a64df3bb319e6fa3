//! A group's principal axes.

use glam::{DMat3, DVec3};

/// Jacobi's method needs about five for a matrix of this size.
const SWEEPS: usize = 12;

/// The principal axes of some positions, thinnest first. A flat group has two.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// The standard deviation along each.
    pub spreads: Vec<f64>,
    /// Each one's direction.
    pub axes: Vec<[f64; 3]>,
}

impl Shape {
    /// `offsets` count from their mean.
    pub(super) fn new(offsets: impl ExactSizeIterator<Item = DVec3>, is_flat: bool) -> Self {
        let count = offsets.len() as f64;
        let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        let (mut covariance, mut axes) = (offsets.map(outer).sum::<DMat3>() / count, DMat3::IDENTITY);
        let planes: &[(usize, usize)] = if is_flat { &[(0, 1)] } else { &[(0, 1), (0, 2), (1, 2)] };
        // Each rotation makes the covariance between two axes zero.
        for &(one, other) in planes.iter().cycle().take(SWEEPS * planes.len()) {
            let difference = covariance.col(one)[one] - covariance.col(other)[other];
            let (sine, cosine) = (0.5 * (2.0 * covariance.col(one)[other] / difference).atan()).sin_cos();
            let mut rotation = DMat3::IDENTITY;
            if sine.is_finite() {
                *rotation.col_mut(one) = cosine * DVec3::AXES[one] + sine * DVec3::AXES[other];
                *rotation.col_mut(other) = cosine * DVec3::AXES[other] - sine * DVec3::AXES[one];
            }
            (covariance, axes) = (rotation.transpose() * covariance * rotation, axes * rotation);
        }
        let mut order = if is_flat { vec![0, 1] } else { vec![0, 1, 2] };
        order.sort_by(|one, other| covariance.diagonal()[*one].total_cmp(&covariance.diagonal()[*other]));
        Self {
            spreads: order.iter().map(|axis| covariance.diagonal()[*axis].abs().sqrt()).collect(),
            axes: order.iter().map(|axis| axes.col(*axis).into()).collect(),
        }
    }

    /// The square of how far an offset from the middle is toward the edge, in standard deviations.
    pub(super) fn outwardness(&self, offset: DVec3) -> f64 {
        self.axes.iter().zip(&self.spreads).map(|(axis, spread)| (offset.dot((*axis).into()) / spread).powi(2)).sum()
    }
}
