//! The files that a chart or an overlay is rendered from. A renderer sees only these, so it cannot reach the disk.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::FileId;
use rustc_hash::FxHashMap;

/// Files by their paths. There are no empty folders and no links. Paths are [`normalized`] on the way in.
///
/// A clone shares the files with the original, even after some of them are given another content. So trying a fix costs
/// no more in a large repository than in a small one.
#[derive(Clone, Debug, Default)]
pub struct FileTree {
    shared: Arc<Listing>,
    /// The files that are not as `shared` has them.
    replaced: FilesByPath,
}

/// The text of a path is several times as quick to hash as its components are.
type FilesByPath = FxHashMap<OsString, TreeFile>;

#[derive(Clone, Debug, Default)]
struct Listing {
    files: FilesByPath,
    paths: BTreeSet<PathBuf>,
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
        let path = normalized(path);
        let file = TreeFile { id, content };
        let is_shared = Arc::get_mut(&mut self.shared).is_none();
        if is_shared && self.shared.files.contains_key(path.as_os_str()) {
            self.replaced.insert(path.into(), file);
            return;
        }
        let listing = self.own_listing();
        listing.files.insert(path.clone().into(), file);
        listing.paths.insert(path);
    }

    pub fn remove(&mut self, path: &Path) {
        let path = normalized(path);
        let listing = self.own_listing();
        listing.files.remove(path.as_os_str());
        listing.paths.remove(&path);
    }

    /// The listing, shared with no other tree and with the replaced files in it.
    fn own_listing(&mut self) -> &mut Listing {
        let listing = Arc::make_mut(&mut self.shared);
        listing.files.extend(std::mem::take(&mut self.replaced));
        listing
    }

    pub fn file(&self, path: &Path) -> Option<&TreeFile> {
        let path = as_normalized(path);
        let replaced = self.replaced.get(path.as_os_str());
        replaced.or_else(|| self.shared.files.get(path.as_os_str()))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files_under(path).next().is_some()
    }

    /// Each file in `folder` and in the folders below it, in the order of their paths.
    pub fn files_under<'a>(&'a self, folder: &Path) -> impl Iterator<Item = (&'a Path, &'a TreeFile)> + use<'a> {
        let folder = normalized(folder);
        // Paths sort by their components, so a folder's files stand together, right after the folder's own path.
        let from_folder = (Bound::Excluded(folder.clone()), Bound::Unbounded);
        (self.shared.paths.range(from_folder))
            .take_while(move |path| path.starts_with(&folder))
            .filter_map(|path| Some((path.as_path(), self.file(path)?)))
    }
}

/// `path` without `.`, and with each `..` resolved by name alone.
pub fn normalized(path: &Path) -> PathBuf {
    as_normalized(path).into_owned()
}

/// As [`normalized`], without a copy of a path that already is.
pub fn as_normalized(path: &Path) -> Cow<'_, Path> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let mut names = bytes.strip_prefix(b"/").unwrap_or(bytes).split(|&byte| byte == b'/');
    if MAIN_SEPARATOR == '/' && names.all(|name| !matches!(name, b"" | b"." | b"..")) {
        return Cow::Borrowed(path);
    }
    let mut normalized = PathBuf::with_capacity(bytes.len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            _ => normalized.push(component),
        }
    }
    Cow::Owned(normalized)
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

    #[test]
    fn a_clone_changes_apart_from_its_original() {
        let texts = |tree: &FileTree| -> String {
            let files = tree.files_under(Path::new(""));
            files.filter_map(|(_, file)| file.content.text()).collect()
        };
        let original = FileTree::of_texts([("a", "1"), ("b", "2")]);
        let mut copy = original.clone();
        copy.insert(Path::new("./a"), FileId(0), FileContent::Text("3".into()));
        assert_eq!(texts(&copy), "32");
        copy.insert(Path::new("c//d/"), FileId(2), FileContent::Text("4".into()));
        copy.remove(Path::new("b"));
        assert_eq!(texts(&copy), "34");
        assert_eq!(texts(&original), "12");
    }
}
