//! Candidates for keys of the values that are not where the templates look for them, or not spelt as they do.

use manifix_check::spelling::{is_within_distance, similar_names};
use manifix_check::{Cause, Finding};
use manifix_diagnostic::{FileId, FileSpan, Place, Span};
use manifix_helm::template::{Problem as TemplateProblem, ReadKind, Role, Segment, Source, ValuePath};
use manifix_helm::{Fault, Problem, RenderedTemplate, Rendering, SchemaProblem, ValuesFile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs::{self, Cost};
use super::Scene;
use super::keys::{Key, Keys, Mentions, cost_of_respelling};
use super::lines::shift_in_file;
use crate::project::chart::draft::Draft;
use crate::project::chart::source_line::SourceLine;

/// The most respellings that are priced in one step, since each takes a pass over the chart's text.
const MAX_RESPELLINGS: usize = 12;

/// The names of a path, without the indexes of lists.
type Names = Vec<String>;

fn names(path: &ValuePath) -> Names {
    let keys = path.0.iter().filter_map(|segment| match segment {
        Segment::Key(key) => Some(key.clone()),
        Segment::Index(_) => None,
    });
    keys.collect()
}

/// What the templates and the schema asked of the values.
#[derive(Default)]
struct Demands {
    found: FxHashSet<Names>,
    /// By the path of their map.
    absent: FxHashMap<Names, Vec<String>>,
    /// The key that the schema does not allow.
    refused: Option<Names>,
    /// The value that a template stops at.
    offending: Option<FileSpan>,
}

impl Demands {
    fn of(rendering: &Rendering, fault: Option<&Fault>) -> Self {
        let mut demands = Self::default();
        for read in rendering.reads().filter(|read| read.kind != ReadKind::Absent) {
            demands.found.insert(names(&read.path()));
        }
        for (path, _) in reads_in_vain(rendering) {
            demands.add_absent(names(&path));
        }
        let Some(fault) = fault else { return demands };
        demands.offending = fault.value;
        match (&fault.problem, &fault.absent) {
            (Problem::Template(TemplateProblem::NilPointer { field, .. }), Some(path)) => {
                demands.add_absent([names(path), vec![field.clone()]].concat());
            }
            (Problem::Schema { path, problem }, _) => match problem {
                SchemaProblem::Required(key) => demands.add_absent([names(path), vec![key.clone()]].concat()),
                SchemaProblem::UnknownKey => demands.refused = Some(names(path)),
                _ => {}
            },
            _ => {}
        }
        demands
    }

    fn add_absent(&mut self, mut path: Names) {
        if let Some(key) = path.pop() {
            self.absent.entry(path).or_default().push(key);
        }
    }
}

/// For each key that no template looks at, the edits that make it one which they miss.
pub(super) fn strays(draft: &Draft, rendering: &Rendering, fault: Option<&Fault>) -> Vec<Candidate> {
    let demands = Demands::of(rendering, fault);
    let mentions = Mentions::of(draft, rendering);
    let mut candidates = Vec::new();
    for values in &rendering.values_files {
        let keys = Keys::of(draft.text(values.file));
        let present = keys.0.iter().map(|key| (key.parent, key.name)).collect();
        let file = StrayFinder {
            draft,
            values,
            keys: &keys,
            present,
            demands: &demands,
            mentions: &mentions,
        };
        file.add_candidates(&mut candidates);
    }
    candidates
}

struct StrayFinder<'a> {
    draft: &'a Draft<'a>,
    values: &'a ValuesFile,
    keys: &'a Keys<'a>,
    /// Each key, after the index of its parent.
    present: FxHashSet<(Option<usize>, &'a str)>,
    demands: &'a Demands,
    mentions: &'a Mentions<'a>,
}

impl StrayFinder<'_> {
    fn add_candidates(&self, candidates: &mut Vec<Candidate>) {
        let keys = &self.keys.0;
        let mut respellings = 0;
        for (index, key) in keys.iter().enumerate() {
            // The last key of a block has slid out of it, and may even have taken the place of another.
            if let Some(previous) = key.previous
                && let Some(cost) = self.want_of(Some(previous), key.name)
            {
                candidates.extend(self.shift(index, self.child_column(previous), Some(previous), cost));
                // Or else its parent has slid in among its children.
                if previous + 1 == index {
                    candidates.extend(self.shift(previous, key.column.saturating_sub(2), key.parent, cost));
                }
            }
            // A `range` over a map meets a key that has slid out of one of its entries.
            if let Some(previous) = key.previous.filter(|_| self.holds_offending_value(key)) {
                let cost = costs::AGAINST_EVIDENCE;
                let has_children = previous + 1 < index;
                let shift = self.shift(index, self.child_column(previous), Some(previous), cost);
                candidates.extend(
                    shift
                        .filter(|_| has_children)
                        .map(|shift| shift.with_support(Support::Guess)),
                );
            }
            let path = self.path(Some(index));
            let is_refused = self.demands.refused.as_ref() == Some(&path);
            let is_read =
                self.demands.found.contains(&path) || self.mentions.has(self.keys.name_of(key.parent), key.name);
            if is_read && !is_refused {
                continue;
            }
            if let Some(parent) = key.parent {
                let grandparent = keys[parent].parent;
                if let Some(cost) = self.want_of(grandparent, key.name).or(is_refused.then_some(0)) {
                    candidates.extend(self.shift(index, keys[parent].column, grandparent, cost));
                }
                // Its parent is really its sibling, and has slid out of the block that both are in.
                if let Some(uncle) = keys[parent].previous
                    && let Some(cost) = self.want_of(Some(uncle), key.name)
                {
                    candidates.extend(self.shift(parent, key.column, Some(uncle), cost));
                }
            }
            if let Some(previous) = key.previous.filter(|_| is_refused) {
                candidates.extend(self.shift(index, self.child_column(previous), Some(previous), 0));
            }
            if respellings < MAX_RESPELLINGS
                && let Some(candidate) = self.respelling(index, is_refused)
            {
                respellings += 1;
                candidates.push(candidate);
            }
        }
    }

    fn holds_offending_value(&self, key: &Key) -> bool {
        let value = self.demands.offending.filter(|value| value.file == self.values.file);
        let line = || SourceLine::at(self.draft.text(self.values.file), key.span.start);
        value.is_some_and(|value| (key.span.end..=line().end).contains(&value.start))
    }

    /// From the root chart's values.
    fn path(&self, index: Option<usize>) -> Names {
        let mut path = names(&self.values.path);
        path.extend(self.keys.path(index).into_iter().map(str::to_owned));
        path
    }

    fn absent_under(&self, parent: Option<usize>) -> &[String] {
        self.demands.absent.get(&self.path(parent)).map_or(&[], Vec::as_slice)
    }

    /// What it adds to the cost of an edit that the key `name` is wanted under `parent`. `None` if it is not.
    fn want_of(&self, parent: Option<usize>, name: &str) -> Option<Cost> {
        if self.present.contains(&(parent, name)) {
            None
        } else if self.absent_under(parent).iter().any(|absent| absent == name) {
            Some(-costs::EVIDENCE)
        } else {
            self.mentions.has(self.keys.name_of(parent), name).then_some(0)
        }
    }

    fn child_column(&self, parent: usize) -> usize {
        let first_child = self.keys.0.get(parent + 1).filter(|next| next.parent == Some(parent));
        first_child.map_or(self.keys.0[parent].column + 2, |child| child.column)
    }

    fn shift(&self, index: usize, column: usize, parent: Option<usize>, cost: Cost) -> Option<Candidate> {
        let key = &self.keys.0[index];
        let line = SourceLine::at(self.draft.text(self.values.file), key.span.start);
        let by = Some(column as isize - key.column as isize).filter(|&by| by != 0)?;
        let parent = parent.map(|parent| self.keys.0[parent].name.to_owned());
        let mut candidate = shift_in_file(self.values.file, line, by, parent)?;
        candidate.cost += cost;
        Some(candidate)
    }

    fn respelling(&self, index: usize, is_refused: bool) -> Option<Candidate> {
        let key = &self.keys.0[index];
        let absent = self.absent_under(key.parent).iter().map(String::as_str);
        let mut wanted: Vec<&str> = absent
            .chain(self.mentions.under(self.keys.name_of(key.parent)))
            .collect();
        if is_refused {
            wanted.extend(self.words_of_schemas());
        }
        wanted.retain(|&name| !self.present.contains(&(key.parent, name)));
        let &(distance, meant) = similar_names(key.name, wanted)
            .first()
            .filter(|(distance, _)| *distance <= 2)?;

        let place = FileSpan::new(self.values.file, key.span);
        // Where the templates and the values each have one spelling, the values are edited more often.
        let cost = cost_of_respelling(self.draft, key.name, meant) - costs::HINT;
        let mistake = Mistake::MisspeltKey {
            written: key.name.to_owned(),
            meant: meant.to_owned(),
        };
        let support = if distance <= 1 && cost < costs::SLIP - costs::HINT {
            Support::Evident
        } else {
            Support::Guess
        };
        Some(Candidate::new(mistake, place, vec![replace(place, meant)], cost).with_support(support))
    }

    /// The strings of each `values.schema.json`, among which are the keys that it allows.
    fn words_of_schemas(&self) -> impl Iterator<Item = &str> {
        let files = self.draft.tree.files_under("".as_ref());
        let schemas = files.filter(|(path, _)| path.ends_with("values.schema.json"));
        let texts = schemas.filter_map(|(_, file)| file.content.text());
        texts
            .flat_map(|text| text.split('"'))
            .filter(|word| word.chars().all(char::is_alphanumeric))
    }
}

/// For each field that `template` reads in vain, where the values have a key that is nearly the same.
pub(super) fn misspelt_fields(draft: &Draft, rendering: &Rendering, template: &RenderedTemplate) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (mut path, span) in reads_in_vain(rendering) {
        let is_used = |place: &FileSpan| template.file == Some(place.file) || template.depends_on.contains(&place.file);
        let (Some(place), Some(Segment::Key(written))) = (span.filter(is_used), path.0.pop()) else {
            continue;
        };
        // Helm drops a key that is null, but it is spelt right.
        let siblings = keys_at(rendering, &path);
        let near = similar_names(&written, siblings.iter().map(String::as_str));
        let Some(&(distance, meant)) = near
            .first()
            .filter(|(distance, meant)| *distance <= 2 && *meant != written)
        else {
            continue;
        };
        let Some(offset) = draft.text_at(place).rfind(&written) else {
            continue;
        };
        let place = place.with_span(Span::new(0, written.len()).shifted(place.start + offset));
        let cost = cost_of_respelling(draft, &written, meant);
        let support = if distance <= 1 && cost < costs::SLIP {
            Support::Evident
        } else {
            Support::Guess
        };
        let edit = replace(place, meant);
        let meant = meant.to_owned();
        let candidate = Candidate::new(Mistake::MisspeltField { written, meant }, place, vec![edit], cost);
        candidates.push(candidate.with_support(support));
        if candidates.len() == MAX_RESPELLINGS {
            break;
        }
    }
    candidates
}

/// Each key that is looked up and is not there, once for each place that does so.
fn reads_in_vain(rendering: &Rendering) -> impl Iterator<Item = (ValuePath, Option<FileSpan>)> {
    let mut seen = FxHashSet::default();
    let absent = rendering.reads().filter(|read| read.kind == ReadKind::Absent);
    absent
        .map(|read| (read.path(), read.span))
        .filter(move |read| seen.insert(read.clone()))
}

/// The keys that any values file has in the map at `path`.
fn keys_at(rendering: &Rendering, path: &ValuePath) -> Vec<String> {
    let mut keys = Vec::new();
    for values in &rendering.values_files {
        let inner = path.0.strip_prefix(&values.path.0[..]);
        let value = inner.and_then(|inner| values.values.at(&ValuePath(inner.to_vec())));
        if let Some(map) = value.as_ref().and_then(|value| value.as_map()) {
            keys.extend(map.entries().iter().map(|entry| entry.key.to_string()));
        }
    }
    keys
}

/// For each of the chart's own keys on the `suspects` that has been merged into a map of the user's.
pub(super) fn kept_defaults(scene: &Scene, suspects: &[usize], findings: &[Finding]) -> Vec<Candidate> {
    const MAX_CANDIDATES: usize = 4;
    let is_clash = |finding: &Finding| matches!(finding.cause, Cause::Excluded { .. } | Cause::Other);
    let values_files = &scene.document.rendering.values_files;
    let Some(users) = values_files.iter().rfind(|values| values.is_users) else {
        return Vec::new();
    };
    if !findings.iter().any(is_clash) {
        return Vec::new();
    }

    let mut candidates = Vec::new();
    for &index in suspects {
        let mut sources = scene
            .document
            .pieces_in(scene.lines[index].content_span())
            .map(|piece| piece.source());
        let Some(Source::Copied {
            role: Role::Key, span, ..
        }) = sources.next()
        else {
            continue;
        };
        let Some(defaults) = scene.document.values_file(span.file).filter(|values| !values.is_users) else {
            continue;
        };
        let keys = Keys::of(scene.draft.text(span.file));
        let Some(key) = keys.0.iter().find(|key| key.span.start == span.start) else {
            continue;
        };
        let mut parent_path = names(&defaults.path);
        parent_path.extend(keys.path(key.parent).into_iter().map(str::to_owned));
        candidates.extend(unset_default(scene.draft, users.file, &parent_path, key.name));
        if candidates.len() == MAX_CANDIDATES {
            break;
        }
    }
    candidates
}

/// Adds `name: null` to the map at `parent_path` in `file`.
fn unset_default(draft: &Draft, file: FileId, parent_path: &[String], name: &str) -> Option<Candidate> {
    let text = draft.text(file);
    let keys = Keys::of(text);
    let sibling = keys.0.iter().rfind(|key| keys.path(key.parent) == parent_path)?;
    // A key that is nearly the same was meant to replace the default.
    if is_within_distance(sibling.name, name, 1) {
        return None;
    }
    let first_line = SourceLine::at(text, sibling.span.start);
    let is_inside = |line: &SourceLine| {
        let is_own_item = line.indent() == sibling.column && line.content().starts_with("- ");
        line.indent() > sibling.column || is_own_item || line.content().is_empty()
    };
    let inside = first_line.below().take_while(is_inside);
    let last_line = inside
        .filter(|line| !line.content().is_empty())
        .last()
        .unwrap_or(first_line);

    let entry = format!("\n{}{name}: null", " ".repeat(sibling.column));
    let edit = replace(FileSpan::new(file, Span::empty_at(last_line.end)), entry);
    let mistake = Mistake::KeptDefault { key: name.to_owned() };
    let candidate = Candidate::new(
        mistake,
        FileSpan::new(file, sibling.span),
        vec![edit],
        costs::SLIP - costs::EVIDENCE,
    );
    Some(candidate.with_support(Support::Guess))
}
