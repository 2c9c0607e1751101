//! Lines up cells as gofmt does.

/// A column runs through neighbouring rows for as long as each has a further cell after it. One that is empty all the
/// way takes no room.
pub(super) fn align(rows: &[Vec<String>]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let goes_on = |row: &Vec<String>| column + 1 < row.len();
        let mut lines = lines.iter_mut();
        for run in rows.chunk_by(|above, below| goes_on(above) && goes_on(below)) {
            let widest = run
                .iter()
                .filter(|row| goes_on(row))
                .map(|row| row[column].chars().count())
                .max();
            let width = widest.filter(|&width| width > 0).map_or(0, |width| width + 1);
            for (row, line) in run.iter().zip(&mut lines) {
                let cell = row.get(column).map_or("", String::as_str);
                line.extend([cell, &" ".repeat(width.saturating_sub(cell.chars().count()))]);
            }
        }
    }
    lines
}
