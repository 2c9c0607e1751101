//! Prints the table, which the site serves as a file.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(manifix_descriptions::BUNDLED)
}
