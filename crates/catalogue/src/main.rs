//! Writes the catalogue's files into a folder, for the site and the npm package to serve.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let argument = env::args_os().nth(1);
    let folder = PathBuf::from(argument.ok_or_else(|| io::Error::other("usage: write-catalogue FOLDER"))?);
    fs::create_dir_all(&folder)?;
    for (name, bytes) in manifix_catalogue::BUNDLED_FILES {
        fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}
