//! `.helmignore`.

use manifix_diagnostic::{FileSpan, Span};
use rustc_hash::FxHashMap;

use crate::cache::Source;
use crate::glob::{Dialect, Glob};
use crate::{Fault, Problem};

/// Helm always leaves out hidden files directly under `templates/`.
const DEFAULT_RULE: &str = "templates/.?*";

pub(super) struct Rules {
    rules: Vec<Rule>,
    ignored_folders: FxHashMap<String, bool>,
}

struct Rule {
    glob: Glob,
    /// Whether it is held against the whole path, not only the last part.
    is_anchored: bool,
    is_for_folders: bool,
    is_negated: bool,
}

impl Rules {
    pub(super) fn new(file: Option<&Source>, faults: &mut Vec<Fault>) -> Self {
        let mut rules = Vec::new();
        if let Some(file) = file {
            let mut start = file.span().start;
            for line in file.bytes().split(|&byte| byte == b'\n') {
                let pattern = String::from_utf8_lossy(line.trim_ascii());
                if !pattern.is_empty() && !pattern.starts_with('#') {
                    let span = Span::new(start, start + line.trim_ascii_end().len());
                    match Rule::new(&pattern) {
                        Some(rule) => rules.push(rule),
                        None => faults.push(Fault::new(
                            Problem::BadIgnorePattern,
                            file.id.map(|id| FileSpan::new(id, span)),
                        )),
                    }
                }
                start += line.len() + 1;
            }
        }
        rules.extend(Rule::new(DEFAULT_RULE));
        let ignored_folders = FxHashMap::default();
        Self { rules, ignored_folders }
    }

    /// Whether the file at `path`, or a folder that it is in, is left out.
    pub(super) fn ignores(&mut self, path: &str) -> bool {
        for (slash, _) in path.match_indices('/') {
            let folder = &path[..slash];
            if !self.ignored_folders.contains_key(folder) {
                let is_ignored = self.rules.iter().any(|rule| rule.ignores(folder, true));
                self.ignored_folders.insert(folder.into(), is_ignored);
            }
            if self.ignored_folders[folder] {
                return true;
            }
        }
        self.rules.iter().any(|rule| rule.ignores(path, false))
    }
}

impl Rule {
    fn new(line: &str) -> Option<Self> {
        if line.contains("**") {
            return None;
        }
        let positive = line.strip_prefix('!').unwrap_or(line);
        let pattern = positive.strip_suffix('/').unwrap_or(positive);
        Some(Self {
            glob: Glob::new(pattern.strip_prefix('/').unwrap_or(pattern), Dialect::Path)?,
            is_anchored: pattern.contains('/'),
            is_for_folders: positive.ends_with('/'),
            is_negated: line.starts_with('!'),
        })
    }

    /// Unlike Git's, a negated rule of Helm's leaves out all that it does not match.
    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let base = path.rsplit('/').next().unwrap_or(path);
        let applies = is_folder || !self.is_for_folders;
        let matches = applies && self.glob.matches(if self.is_anchored { path } else { base });
        matches != self.is_negated
    }
}
