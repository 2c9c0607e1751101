//! Reads a text line by line, without parsing it. This never fails, so it serves where the parser gives up.
//!
//! [`lines`] separates each line's indentation from its content, and [`Shape::read`] finds the dashes, key and value
//! in that content.

mod line;
mod shape;
mod value;

pub use line::{Line, is_zero_width, lines, structural_lines};
pub use shape::Shape;
pub use value::{Form, quoted_end, value};
