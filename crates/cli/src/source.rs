//! Reads a file, and writes it back in the encoding that it had.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use manifix_engine::{Language, MAX_TEXT_BYTES, is_data};

use crate::{replace, terminal};

/// The path that stands for standard input.
const STDIN: &str = "-";

/// How a packaged chart starts.
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// A file as it was read.
pub(crate) struct Source {
    /// As it was given, or `-` for standard input.
    pub(crate) name: String,
    /// `None` for standard input.
    pub(crate) path: Option<PathBuf>,
    /// From the root, and through every link. `None` where there is no such path, as for a pipe.
    pub(crate) real_path: Option<PathBuf>,
    /// With the byte order mark, if it has one.
    pub(crate) text: Arc<str>,
    encoding: &'static Encoding,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let real_path = (path != Path::new(STDIN)).then(|| fs::canonicalize(path).ok());
        Self::read_known(path, real_path.flatten())
    }

    /// As [`Self::read`], for a file whose real path is known.
    pub(crate) fn read_known(path: &Path, real_path: Option<PathBuf>) -> Result<Self> {
        let source = read_bytes(path).and_then(|bytes| Self::decode(path, real_path, &bytes));
        source.with_context(|| format!("cannot read {}", path.display()))
    }

    /// As [`Self::read_known`], for a file in a folder. A repository also holds huge data files and prose in old
    /// encodings. Such a file reads as empty, and is then skipped, unless it may be a manifest.
    pub(crate) fn read_found(path: &Path, real_path: Option<PathBuf>) -> Result<Self> {
        let source = read_bytes(path).and_then(|bytes| match Self::decode(path, real_path.clone(), &bytes) {
            Err(_) if !may_be_manifest_or_go(path, &bytes) => Self::decode(path, real_path, b""),
            decoded => decoded,
        });
        source.with_context(|| format!("cannot read {}", path.display()))
    }

    pub(crate) fn decode(path: &Path, real_path: Option<PathBuf>, bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= MAX_TEXT_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_TEXT_BYTES >> 20
        );
        ensure!(
            !bytes.starts_with(GZIP_MAGIC),
            "it is an archive; unpack it, and give its folder"
        );
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let text = encoding
            .decode_without_bom_handling_and_without_replacement(bytes)
            .filter(|text| !text.contains('\0'))
            .context("it is neither UTF-8 text nor UTF-16 with a byte order mark; save it as UTF-8")?;
        let is_stdin = path == Path::new(STDIN);
        Ok(Self {
            name: path.display().to_string(),
            path: (!is_stdin).then(|| path.to_owned()),
            real_path,
            text: text.into(),
            encoding,
        })
    }

    /// As [`Self::decode`], for a file that a chart or an overlay uses. `None` if that needs its very bytes: it is not
    /// text, or it is data in UTF-16, which Helm and Kustomize copy as it is.
    pub(crate) fn decode_used(path: &Path, real_path: Option<PathBuf>, bytes: &[u8]) -> Option<Self> {
        let source = Self::decode(path, real_path, bytes).ok()?;
        let is_recoded_data = source.encoding != UTF_8 && is_data(&source.name);
        (!is_recoded_data).then_some(source)
    }

    /// As an input for the engine.
    pub(crate) fn to_file(&self) -> manifix_engine::File {
        let file = manifix_engine::File::sharing(&self.name, self.text.clone());
        match &self.real_path {
            Some(path) => file.with_path(path.clone()),
            None => file,
        }
    }

    /// Replaces the file, in the encoding that it had. Standard input goes to standard output.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        match &self.path {
            Some(path) => replace::contents(path, &self.encode(&self.text), &self.encode(text)),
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

/// Stops one byte past the limit, so that a larger file is refused at once.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        // With room for all of it, one call reads it.
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        bytes.reserve(size.min(MAX_TEXT_BYTES as u64) as usize + 1);
        Box::new(file)
    };
    reader.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn may_be_manifest_or_go(path: &Path, bytes: &[u8]) -> bool {
    match Language::of_name(&path.to_string_lossy()) {
        Some(Language::Go) => true,
        Some(Language::Markdown) => false,
        // UTF-16 has a zero byte beside each letter.
        _ => String::from_utf8_lossy(bytes).replace('\0', "").contains("apiVersion"),
    }
}
