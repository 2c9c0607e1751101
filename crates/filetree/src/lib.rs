//! The files that a chart or an overlay is rendered from. A renderer sees only these, so it cannot reach the disk.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::FileId;

/// Files by their paths. There are no empty folders and no links. Paths are [`normalized`] on the way in.
#[derive(Clone, Debug, Default)]
pub struct FileTree {
    files: BTreeMap<PathBuf, TreeFile>,
}

/// One state of a file. A clone shares its content.
#[derive(Clone, Debug)]
pub struct TreeFile {
    pub id: FileId,
    pub content: FileContent,
}

/// Two clones of one content compare as equal at once, which is how a cache tells that a file has not changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileContent {
    /// With its byte order mark and its line ends, since spans count those.
    Text(Arc<str>),
    /// Such as an archive or a picture.
    Binary(Arc<[u8]>),
}

impl FileContent {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Binary(_) => None,
        }
    }
}

impl FileTree {
    /// A tree of `(path, text)` pairs, whose ids are their positions.
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut tree = Self::default();
        for (id, (path, text)) in (0..).zip(texts) {
            tree.insert(Path::new(path), FileId(id), FileContent::Text(text.into()));
        }
        tree
    }

    /// A tree of the files in one text, in which each follows a line `-- PATH --`. What precedes them is a comment.
    pub fn of_archive(archive: &str) -> Self {
        let mut files: Vec<(&str, String)> = Vec::new();
        for line in archive.split_inclusive('\n') {
            let header = line
                .trim_end()
                .strip_prefix("-- ")
                .and_then(|rest| rest.strip_suffix(" --"));
            match (header, files.last_mut()) {
                (Some(path), _) => files.push((path, String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => {}
            }
        }
        Self::of_texts(files.iter().map(|(path, text)| (*path, text.as_str())))
    }

    /// Takes the place of a file that has the same path.
    pub fn insert(&mut self, path: &Path, id: FileId, content: FileContent) {
        self.files.insert(normalized(path), TreeFile { id, content });
    }

    pub fn remove(&mut self, path: &Path) {
        self.files.remove(&normalized(path));
    }

    pub fn file(&self, path: &Path) -> Option<&TreeFile> {
        self.files.get(&normalized(path))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files_under(path).next().is_some()
    }

    /// Each file in `folder` and in the folders below it, in the order of their paths.
    pub fn files_under<'a>(&'a self, folder: &Path) -> impl Iterator<Item = (&'a Path, &'a TreeFile)> + use<'a> {
        let folder = normalized(folder);
        // Paths sort by their components, so a folder's files stand together, right after the folder's own path.
        let from_folder = self.files.range((Bound::Excluded(folder.clone()), Bound::Unbounded));
        from_folder
            .take_while(move |(path, _)| path.starts_with(&folder))
            .map(|(path, file)| (path.as_path(), file))
    }
}

/// `path` without `.`, and with each `..` resolved by name alone.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            _ => normalized.push(component),
        }
    }
    normalized
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_under(folder: &str) -> Vec<String> {
        let tree = FileTree::of_texts(["app/a", "app-2/b", "app.yaml", "./app/c/d", "z"].map(|path| (path, "")));
        let files = tree.files_under(Path::new(folder));
        files.map(|(path, _)| path.display().to_string()).collect()
    }

    #[test]
    fn a_folder_holds_only_the_paths_that_go_through_it() {
        assert_eq!(paths_under("app"), ["app/a", "app/c/d"]);
        assert_eq!(paths_under("z/../app/c/"), ["app/c/d"]);
        assert_eq!(paths_under(".").len(), 5);
        assert!(paths_under("app.yaml").is_empty());
    }
}
