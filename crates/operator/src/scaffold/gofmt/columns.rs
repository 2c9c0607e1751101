//! Lines up cells in columns, as gofmt does.

/// Joins the cells of each row into a line.
///
/// A column runs through neighbouring rows for as long as each has a further cell after it. A column whose cells are
/// all empty takes no room.
pub(super) fn align(rows: &[Vec<String>]) -> Vec<String> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..column_count {
        let has_further_cell = |row: &Vec<String>| column + 1 < row.len();
        let mut row_index = 0;
        for run in rows.chunk_by(|above, below| has_further_cell(above) && has_further_cell(below)) {
            // The last cell of a row is in a run by itself, and is not padded.
            let width = if has_further_cell(&run[0]) {
                padded_width(run, column)
            } else {
                0
            };
            for row in run {
                let cell = row.get(column).map_or("", String::as_str);
                let padding = " ".repeat(width.saturating_sub(cell.chars().count()));
                lines[row_index].extend([cell, &padding]);
                row_index += 1;
            }
        }
    }
    lines
}

/// The width of the widest cell of a column, and of the space after it.
fn padded_width(rows: &[Vec<String>], column: usize) -> usize {
    match rows.iter().map(|row| row[column].chars().count()).max() {
        None | Some(0) => 0,
        Some(widest) => widest + 1,
    }
}
