//! Unpacks a chart's `.tgz`.

use manifix_filetree::FileContent;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use crate::limits::{MAX_ARCHIVE_FILES, MAX_FILE_BYTES, MAX_UNPACKED_BYTES};

const BLOCK_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub struct ArchiveFile {
    /// From the chart's folder, with slashes. It never leaves that folder.
    pub path: String,
    pub content: FileContent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArchiveProblem {
    Corrupt,
    BadPath(String),
    TooLarge,
    TooManyFiles,
}

/// The files of a packaged chart. A link counts as an empty file, as it does for Helm.
pub fn unpack(archive: &[u8]) -> Result<Vec<ArchiveFile>, ArchiveProblem> {
    let deflated = after_gzip_header(archive).ok_or(ArchiveProblem::Corrupt)?;
    let tar = decompress_to_vec_with_limit(deflated, MAX_UNPACKED_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => ArchiveProblem::TooLarge,
        _ => ArchiveProblem::Corrupt,
    })?;
    let mut files = Vec::new();
    let mut long_name = None;
    let mut rest = &tar[..];
    while rest.iter().take(BLOCK_BYTES).any(|&byte| byte != 0) {
        let member = take_member(&mut rest).ok_or(ArchiveProblem::Corrupt)?;
        match member.type_flag {
            b'x' => long_name = extended_path(member.content),
            b'L' => long_name = Some(until_zero(member.content)),
            b'g' | b'K' => {}
            b'5' => long_name = None,
            _ if member.content.len() > MAX_FILE_BYTES => return Err(ArchiveProblem::TooLarge),
            _ if files.len() == MAX_ARCHIVE_FILES => return Err(ArchiveProblem::TooManyFiles),
            _ => {
                let name = long_name.take().unwrap_or(member.name);
                if !name.ends_with('/') {
                    let path = path_in_chart(&name).ok_or(ArchiveProblem::BadPath(name))?;
                    let content = content_of(member.content);
                    files.push(ArchiveFile { path, content });
                }
            }
        }
    }
    if files.is_empty() {
        Err(ArchiveProblem::Corrupt)
    } else {
        Ok(files)
    }
}

fn content_of(bytes: &[u8]) -> FileContent {
    match str::from_utf8(bytes) {
        Ok(text) => FileContent::Text(text.into()),
        Err(_) => FileContent::Binary(bytes.into()),
    }
}

fn after_gzip_header(archive: &[u8]) -> Option<&[u8]> {
    const HAS_CHECKSUM: u8 = 2;
    const HAS_EXTRA: u8 = 4;
    const HAS_NAME: u8 = 8;
    const HAS_COMMENT: u8 = 16;
    let ([0x1f, 0x8b, 8, flags, ..], mut rest) = archive.split_first_chunk::<10>()? else {
        return None;
    };
    if flags & HAS_EXTRA != 0 {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for flag in [HAS_NAME, HAS_COMMENT] {
        if flags & flag != 0 {
            rest = &rest[memchr::memchr(0, rest)? + 1..];
        }
    }
    if flags & HAS_CHECKSUM != 0 {
        rest.get(2..)
    } else {
        Some(rest)
    }
}

struct Member<'a> {
    name: String,
    type_flag: u8,
    content: &'a [u8],
}

fn take_member<'a>(rest: &mut &'a [u8]) -> Option<Member<'a>> {
    let (header, after) = rest.split_at_checked(BLOCK_BYTES)?;
    let size = usize::from_str_radix(until_zero(&header[124..136]).trim(), 8).ok()?;
    let content = after.get(..size)?;
    *rest = after.get(size.next_multiple_of(BLOCK_BYTES)..).unwrap_or_default();
    let mut name = until_zero(&header[..100]);
    let prefix = until_zero(&header[345..500]);
    if header[257..].starts_with(b"ustar\0") && !prefix.is_empty() {
        name = format!("{prefix}/{name}");
    }
    let type_flag = header[156];
    Some(Member {
        name,
        type_flag,
        content,
    })
}

fn until_zero(field: &[u8]) -> String {
    let end = memchr::memchr(0, field).unwrap_or(field.len());
    String::from_utf8_lossy(&field[..end]).into()
}

/// The path among the records of a PAX header, each of which is such as `18 path=web/a.txt`.
fn extended_path(records: &[u8]) -> Option<String> {
    let mut records = str::from_utf8(records).ok()?.lines();
    records.find_map(|record| Some(record.split_once(' ')?.1.strip_prefix("path=")?.into()))
}

/// `name` without the archive's top folder. `None` if it is not inside that.
fn path_in_chart(name: &str) -> Option<String> {
    const MAX_PATH_BYTES: usize = 4096;
    let name = name.replace('\\', "/");
    let (_, inner) = name.split_once('/')?;
    let path = manifix_sprig::path::clean(inner);
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/', ..]);
    let is_inside = path != "." && !path.starts_with("..") && !path.starts_with('/') && !has_drive;
    (is_inside && path.len() <= MAX_PATH_BYTES).then_some(path)
}
