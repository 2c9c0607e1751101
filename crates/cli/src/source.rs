//! Finds, reads and writes back the files named on the command line.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use manifix_engine::{MAX_TEXT_BYTES, SourceFile};
use walkdir::{DirEntry, WalkDir};

use crate::{replace, terminal};

pub(crate) struct Source {
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    /// Its name as given, and its text, with the byte order mark if it has one.
    pub(crate) file: SourceFile,
    encoding: &'static Encoding,
}

/// The endings of the files that are taken from a folder.
pub(crate) const MANIFESTS: &[&str] = &["yaml", "yml", "json"];
pub(crate) const GO: &[&str] = &["go"];
pub(crate) const MANIFESTS_AND_GO: &[&str] = &["yaml", "yml", "json", "go"];

/// Reads each file under `paths` in turn. One that cannot be read does not stop the others.
pub(crate) fn read_all(paths: &[PathBuf], endings: &[&str]) -> impl Iterator<Item = Result<Source>> {
    let files = paths.iter().flat_map(|path| {
        if path.is_dir() {
            files_in(path, endings)
        } else {
            vec![Ok(path.clone())]
        }
    });
    files.map(|file| Source::read(&file?))
}

fn files_in(folder: &Path, endings: &[&str]) -> Vec<Result<PathBuf>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() > 0 && (name.as_encoded_bytes().starts_with(b".") || name == "vendor" || name == "node_modules")
    };
    let is_wanted = |path: &Path| {
        // Reading a FIFO or a device may never end. A broken link is kept, to be reported.
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let ending = path.extension().unwrap_or_default();
        endings.iter().any(|known| ending.eq_ignore_ascii_case(known)) && !is_special
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry));
    let mut files: Vec<Result<_>> = entries.map(|entry| Ok(entry?.into_path())).collect();
    files.retain(|found| found.as_deref().map_or(true, is_wanted));
    // A mistyped folder must not pass for a clean one.
    if files.is_empty() {
        files.push(Err(anyhow!(
            "{} holds no file that ends in .{}",
            folder.display(),
            endings.join(", .")
        )));
    }
    files
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::decode(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn decode(path: &Path) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let reader: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut bytes = Vec::new();
        reader.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() <= MAX_TEXT_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_TEXT_BYTES >> 20
        );

        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let text = encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .filter(|text| !text.contains('\0'));
        let text = text.context("it is neither UTF-8 text nor UTF-16 with a byte order mark; save it as UTF-8")?;
        let file = SourceFile::new(path.display().to_string(), text);
        Ok(Self {
            path: (!is_stdin).then(|| path.to_owned()),
            file,
            encoding,
        })
    }

    /// Replaces the file, in the encoding that it had. Standard input goes to standard output.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        match &self.path {
            Some(path) => replace::contents(path, &self.encode(&self.file.text), &self.encode(text)),
            None if self.encoding == UTF_8 => Ok(terminal::print_data(text)?),
            None => Ok(io::stdout().write_all(&self.encode(text))?),
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}
