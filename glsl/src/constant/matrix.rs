//! Linear algebra on components stored column by column.

/// `inner` is the number of columns on the left, and of rows on the right.
pub(super) fn multiply(left: &[f64], right: &[f64], inner: usize) -> Vec<f64> {
    let (rows, columns) = (left.len() / inner, right.len() / inner);
    let entry = |at: usize| {
        (0..inner).map(|k| left[k * rows + at % rows] * right[at / rows * inner + k]).sum()
    };
    (0..rows * columns).map(entry).collect()
}

pub(super) fn transpose(matrix: &[f64], rows: usize) -> Vec<f64> {
    let columns = matrix.len() / rows;
    (0..matrix.len()).map(|at| matrix[at % columns * rows + at / columns]).collect()
}

pub(super) fn determinant(matrix: &[f64], size: usize) -> f64 {
    match size {
        0 => 1.0,
        _ => (0..size).map(|row| matrix[row] * cofactor(matrix, size, 0, row)).sum(),
    }
}

pub(super) fn inverse(matrix: &[f64], size: usize) -> Vec<f64> {
    let whole = determinant(matrix, size);
    (0..size * size).map(|at| cofactor(matrix, size, at % size, at / size) / whole).collect()
}

fn cofactor(matrix: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant(&kept.map(|at| matrix[at]).collect::<Vec<_>>(), size - 1);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}
