/// Bytes between stored counts, so that a position in a minified file costs no more than any other.
const STRIDE: usize = 256;

/// Turns byte offsets into the units that people and editors count in.
pub struct LineIndex<'a> {
    bytes: &'a [u8],
    line_starts: Vec<usize>,
    checkpoints: Vec<Count>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in Unicode code points.
    pub column: usize,
    /// From the start of the text, in UTF-16 code units, as JavaScript indexes strings.
    pub utf16: usize,
}

#[derive(Clone, Copy, Default)]
struct Count {
    chars: usize,
    utf16: usize,
}

impl Count {
    fn after(self, bytes: &[u8]) -> Self {
        let chars = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let surrogate_pairs = bytes.iter().filter(|&&byte| byte >= 0xF0).count();
        Self {
            chars: self.chars + chars,
            utf16: self.utf16 + chars + surrogate_pairs,
        }
    }
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let first_line = text.len() - text.trim_start_matches('\u{feff}').len();
        let line_starts = [first_line]
            .into_iter()
            .chain(text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        let mut checkpoints = vec![Count::default()];
        for chunk in text.as_bytes().chunks(STRIDE) {
            checkpoints.push(checkpoints[checkpoints.len() - 1].after(chunk));
        }
        Self {
            bytes: text.as_bytes(),
            line_starts,
            checkpoints,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset).max(1);
        let (here, line_start) = (self.count(offset), self.count(self.line_starts[line - 1]));
        Position {
            line,
            column: here.chars.saturating_sub(line_start.chars) + 1,
            utf16: here.utf16,
        }
    }

    fn count(&self, offset: usize) -> Count {
        self.checkpoints[offset / STRIDE].after(&self.bytes[offset - offset % STRIDE..offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_code_points_for_columns_and_utf16_for_offsets() {
        let text = "a: 1\r\n名: 🚀 x";
        assert_eq!(
            LineIndex::new(text).position(text.len() - 1),
            Position {
                line: 2,
                column: 6,
                utf16: 12
            }
        );
    }

    #[test]
    fn a_byte_order_mark_takes_no_column() {
        assert_eq!(
            LineIndex::new("\u{feff}kind").position(3),
            Position {
                line: 1,
                column: 1,
                utf16: 1
            }
        );
    }

    #[test]
    fn long_lines_count_like_short_ones() {
        let text = "é🚀".repeat(500);
        assert_eq!(
            LineIndex::new(&text).position(text.len()),
            Position {
                line: 1,
                column: 1001,
                utf16: 1500
            }
        );
    }
}
