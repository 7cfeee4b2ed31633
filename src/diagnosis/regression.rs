//! Least squares, for a few unknowns.

/// The weights for which the sum of each row's weighted features is nearest its last entry, and the share of the
/// variation that they explain. `None` if the rows do not decide them.
pub(super) fn least_squares<const N: usize>(rows: &[([f64; N], f64)]) -> Option<([f64; N], f64)> {
    // Gram–Schmidt on the columns keeps twice the digits that the normal equations would.
    let mut columns: [Vec<f64>; N] = std::array::from_fn(|column| rows.iter().map(|row| row.0[column]).collect());
    let mut residuals: Vec<f64> = rows.iter().map(|row| row.1).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let remove = |from: &mut [f64], basis: &[f64]| {
        let share = dot(from, basis) / dot(basis, basis);
        from.iter_mut().zip(basis).for_each(|(entry, basis)| *entry -= share * basis);
        share
    };
    let (sizes, total) = (columns.each_ref().map(|column| dot(column, column)), dot(&residuals, &residuals));
    let (mut shares, mut weights) = ([[0.0; N]; N], [0.0; N]);
    for column in 0..N {
        let (basis, later) = columns[column..].split_first_mut()?;
        (dot(basis, basis) > 1e-12 * sizes[column]).then_some(())?;
        later
            .iter_mut()
            .zip(&mut shares[column][column + 1..])
            .for_each(|(other, share)| *share = remove(other, basis));
        weights[column] = remove(&mut residuals, basis);
    }
    for column in (0..N).rev() {
        weights[column] -= dot(&shares[column], &weights);
    }
    Some((weights, 1.0 - dot(&residuals, &residuals) / total))
}

#[cfg(test)]
mod tests {
    use super::least_squares;

    #[test]
    fn a_line_through_three_points_is_the_hand_worked_one() {
        let ([intercept, slope], _) =
            least_squares(&[([1.0, 0.0], 6.0), ([1.0, 1.0], 0.0), ([1.0, 2.0], 0.0)]).unwrap();
        assert_eq!([intercept, slope], [5.0, -3.0]);
        assert!(least_squares(&[([1.0, 2.0], 1.0), ([2.0, 4.0], 3.0)]).is_none());
    }
}
