//! Finds, reads and writes back the files named on the command line.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use manifix_engine::MAX_TEXT_BYTES;
use walkdir::{DirEntry, WalkDir};

pub(crate) struct Source {
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    pub(crate) name: String,
    /// With its byte order mark, if it has one.
    pub(crate) text: String,
    encoding: &'static Encoding,
}

/// Reads each file under `paths` in turn. One that cannot be read does not stop the others.
pub(crate) fn read_all(paths: &[PathBuf]) -> impl Iterator<Item = Result<Source>> {
    let files = paths.iter().flat_map(|path| if path.is_dir() { manifests_in(path) } else { vec![Ok(path.clone())] });
    files.map(|file| {
        file.and_then(|path| Source::read(&path).with_context(|| format!("cannot read {}", path.display())))
    })
}

fn manifests_in(folder: &Path) -> Vec<Result<PathBuf>> {
    let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_manifest = |path: &Path| {
        let ending = path.extension().unwrap_or_default();
        ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known)) && !path.is_dir()
    };
    (WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)))
        .map(|entry| Ok(entry?.into_path()))
        .filter(|found| found.as_deref().map_or(true, is_manifest))
        .collect()
}

impl Source {
    fn read(path: &Path) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let reader: Box<dyn Read> = if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        reader.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= MAX_TEXT_BYTES, "it is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);

        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let text =
            encoding.decode_without_bom_handling_and_without_replacement(&bytes).filter(|text| !text.contains('\0'));
        Ok(Self {
            path: (!is_stdin).then(|| path.to_owned()),
            name: path.display().to_string(),
            text: text.context("it is neither UTF-8 text nor UTF-16 with a byte order mark; save it as UTF-8")?.into(),
            encoding,
        })
    }

    /// Replaces the file whole or not at all, in the encoding that it had. Standard input goes to standard output.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        let bytes: Vec<u8> = match self.encoding {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        };
        let Some(path) = &self.path else { return Ok(io::stdout().write_all(&bytes)?) };
        // Through any symbolic link, which a rename would otherwise replace.
        let target = fs::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(&bytes)?;
        Ok(file.commit()?)
    }
}
