//! Finds the values that may reach a Secret: those that one reads, and those whose name says that they are secret.

use manifix_check::spelling::typo_distance;
use manifix_diagnostic::Span;
use manifix_filetype::describes_its_folder;
use manifix_yaml::outline::Form;
use rustc_hash::FxHashSet;

use super::flow::{Flow, Read};
use super::lines::{self, Line, keys_upward};
use super::{PLACEHOLDER, ProjectText};

/// Under it, a kustomization has the values of a chart.
pub(super) const INLINE_KEY: &str = "valuesInline";

/// A secret value may lead to others, as an alias does. If they go on for more rounds than this, all values count.
const MAX_ROUNDS: usize = 8;
/// How deep keys are compared. Whatever is deeper counts as secret.
const MAX_DEPTH: usize = 50;

/// A Secret may read such a key from a subchart that is not at hand, or from a line that is not written yet.
const SECRET_ENDINGS: [&str; 10] = [
    "accesskey",
    "apikey",
    "credential",
    "pass",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secretkey",
    "token",
];

struct ValuesFile<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    is_kustomization: bool,
    /// The anchors that secret values refer to.
    anchors: FxHashSet<&'a str>,
}

/// The secret scalars of each file.
pub(super) fn find<'a>(files: impl Iterator<Item = &'a ProjectText>, flow: &mut Flow<'a>) -> Vec<Vec<Span>> {
    let mut files: Vec<ValuesFile> = files.map(ValuesFile::read).collect();
    let leads = |files: &[ValuesFile], flow: &Flow| {
        let anchors: usize = files.iter().map(|file| file.anchors.len()).sum();
        anchors + flow.reads.len() + usize::from(flow.takes_all_values)
    };
    for _ in 0..MAX_ROUNDS {
        let leads_before = leads(&files, flow);
        let found = files.iter_mut().map(|file| file.secrets(flow)).collect();
        if leads(&files, flow) == leads_before {
            return found;
        }
    }
    flow.takes_all_values = true;
    files.iter_mut().map(|file| file.secrets(flow)).collect()
}

/// `set` has assignments with commas between them, as `--set` takes them.
pub(super) fn set_without_secrets(set: &str, flow: &Flow) -> String {
    let mut kept: Vec<String> = Vec::new();
    let mut is_secret = false;
    let mut follows_backslash = false;
    for part in set.split(',') {
        // A part without a key goes on with the value before it: a list, or a comma that is escaped or should be.
        match part.split_once('=').filter(|_| !follows_backslash) {
            Some((path, value)) => {
                let mut keys = path.trim().split(['.', '[']);
                let is_secret_key = |key: &str| is_secret_name(key, Form::Plain) || is_near_a_read(key, flow);
                is_secret = flow.takes_all_values || keys.any(is_secret_key);
                let tells_nothing = matches!(value, "" | "true" | "false" | "null");
                let value = if is_secret && !tells_nothing {
                    PLACEHOLDER
                } else {
                    value
                };
                kept.push(format!("{path}={value}"));
            }
            None if is_secret => {}
            None => kept.push(part.to_owned()),
        }
        follows_backslash = part.ends_with('\\');
    }
    kept.join(",")
}

impl<'a> ValuesFile<'a> {
    fn read(file: &'a ProjectText) -> Self {
        Self {
            text: &file.text,
            lines: lines::read(&file.text),
            is_kustomization: describes_its_folder(&file.path),
            anchors: FxHashSet::default(),
        }
    }

    /// Also notes the further values that they lead to.
    fn secrets(&mut self, flow: &mut Flow<'a>) -> Vec<Span> {
        let paths: Vec<Option<Vec<&str>>> = (0..self.lines.len()).map(|index| self.path_of(index)).collect();
        let present: FxHashSet<&[&str]> = paths.iter().flatten().map(Vec::as_slice).collect();

        let mut is_secret: Vec<bool> = Vec::new();
        for (line, path) in self.lines.iter().zip(&paths) {
            let is_inherited = line.parent.is_some_and(|parent| is_secret[parent]);
            let is_own = path
                .as_ref()
                .is_some_and(|path| self.is_secret(line, path, &present, flow));
            is_secret.push(is_inherited || is_own);
        }

        let mut scalars = Vec::new();
        for (line, _) in self.lines.iter().zip(is_secret).filter(|(_, is_secret)| *is_secret) {
            let value = line.value.of(self.text);
            let aliases = value
                .split([' ', ',', '[', ']', '{', '}'])
                .filter_map(|word| word.strip_prefix('*'));
            self.anchors.extend(aliases);
            flow.add_reads_of(value);
            scalars.extend(line.scalars(self.text));
        }
        scalars
    }

    /// The keys that lead to a line. `None` if it is no part of any values.
    fn path_of(&self, index: usize) -> Option<Vec<&'a str>> {
        let mut keys: Vec<&str> = keys_upward(&self.lines, index).take(MAX_DEPTH + 1).collect();
        if self.is_kustomization {
            keys.truncate(keys.iter().position(|key| *key == INLINE_KEY)?);
        }
        keys.reverse();
        Some(keys)
    }

    /// `present` has the paths of all lines.
    fn is_secret(&self, line: &Line, path: &[&str], present: &FxHashSet<&[&str]>, flow: &Flow) -> bool {
        let before_value = &self.text[line.body.start..line.value.start];
        let mut anchors = before_value.split(' ').filter_map(|word| word.strip_prefix('&'));
        if flow.takes_all_values || path.len() > MAX_DEPTH || anchors.any(|anchor| self.anchors.contains(anchor)) {
            return true;
        }
        if self.hides_secret_key(line, flow) {
            return true;
        }
        let Some(key) = line.key else { return false };
        let name = key.rsplit('.').next().unwrap_or(key);
        if is_secret_name(name, line.form) {
            return true;
        }

        // A key that no template uses may be misspelt or in the wrong place, or else the Secret's action is.
        let is_used = (1..=path.len()).any(|length| flow.all_reads.contains(&path[..length]));
        let is_meant_by = |read: &Read| {
            let last = read.last_key();
            name == last || (!present.contains(&read.keys[..]) && is_near(name, last))
        };
        let mut reads = flow.reads.iter();
        reads.any(|read| read.leads_to(path) || (!is_used && is_meant_by(read)))
    }

    /// Whether the line has keys that its outline does not show, as in `a: {b: c}` or `b:c`, and a secret one is among
    /// them.
    fn hides_secret_key(&self, line: &Line, flow: &Flow) -> bool {
        let is_text = line.key.is_some() && matches!(line.form, Form::Plain | Form::Quoted);
        let value = line.value.of(self.text);
        let mut before_separators = value
            .split_inclusive([':', '='])
            .filter(|part| part.ends_with([':', '=']));
        !is_text
            && before_separators.any(|part| {
                let mut words = part.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
                let key = words.rfind(|word| !word.is_empty()).unwrap_or_default();
                is_secret_name(key, Form::Plain) || flow.reads.iter().any(|read| read.last_key() == key)
            })
    }
}

impl Read<'_> {
    fn last_key(&self) -> &str {
        self.keys.last().expect("a read has a key")
    }

    fn leads_to(&self, path: &[&str]) -> bool {
        path == self.keys || (self.is_relative && path.ends_with(&self.keys))
    }
}

fn is_near_a_read(key: &str, flow: &Flow) -> bool {
    flow.reads.iter().any(|read| is_near(key, read.last_key()))
}

/// Whether one may be the other with a typo, or half typed.
fn is_near(key: &str, read: &str) -> bool {
    let is_typo = key.len() >= 4 && typo_distance(key, read).is_some_and(|distance| distance <= 2);
    is_typo || key.starts_with(read) || (key.len() >= 3 && read.starts_with(key))
}

/// `form` is that of the key's value.
fn is_secret_name(key: &str, form: Form) -> bool {
    let letters = key.chars().filter(char::is_ascii_alphabetic);
    let name: String = letters.map(|letter| letter.to_ascii_lowercase()).collect();
    let refers_to_secret = name.contains("existing") || name.contains("pull");
    let singular = name.strip_suffix('s').unwrap_or(&name);
    let has_ending = |ending: &&str| name.ends_with(ending) || singular.ends_with(ending);
    // With keys under it, `secret` mostly describes one, as it does in a volume.
    let is_secret_itself = name.ends_with("secret") && !matches!(form, Form::Absent | Form::FlowMap);
    !refers_to_secret && (is_secret_itself || SECRET_ENDINGS.iter().any(has_ending))
}
