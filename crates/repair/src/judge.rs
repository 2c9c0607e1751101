//! Holds candidate texts against the real parser and checker, under a budget.

use std::cell::Cell;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_check::slots::{self, Slot};
use manifix_check::{Cause, Checker, Finding, FindingId};
use manifix_diagnostic::{Patch, Severity, Span};
use manifix_schema::Schema;
use manifix_yaml::{Document, Entry, Node, Value, split_documents};

use crate::costs::{self, Cost};

/// How many bytes the search for one document's fixes may check: this many times its length, or at least `MIN_BUDGET`.
const BUDGET_FACTOR: usize = 40;
const MIN_BUDGET: usize = 1 << 20;
const MAX_BUDGET: usize = 16 << 20;

pub(crate) struct Judge<'a> {
    checker: &'a Checker,
    budget: Cell<usize>,
}

/// What the checker makes of a text.
pub(crate) struct Verdict {
    /// One for each finding, in their order.
    pub(crate) faults: Vec<Fault>,
    /// Empty parents, duplicate keys and dropped text.
    pub(crate) oddity: Cost,
    pub(crate) duplicates: usize,
    pub(crate) parses: bool,
    /// Equal for texts with equal data.
    pub(crate) data: u64,
}

pub(crate) struct Fault {
    id: FindingId,
    pub(crate) span: Span,
    pub(crate) cost: Cost,
    /// How many lines the server cannot decode because of it.
    pub(crate) undecodable_lines: usize,
    /// Whether it is a broken CEL rule, which any other fault in the value hides.
    is_validation_rule: bool,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(checker: &'a Checker, text: &str) -> Self {
        Self {
            checker,
            budget: Cell::new(text.len().saturating_mul(BUDGET_FACTOR).clamp(MIN_BUDGET, MAX_BUDGET)),
        }
    }

    pub(crate) fn schema(&self) -> &'a Schema {
        self.checker.schema()
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.budget.get() > 0
    }

    /// Charges for one pass over `text`.
    pub(crate) fn charge(&self, text: &str) {
        self.budget.set(self.budget.get().saturating_sub(text.len()));
    }

    /// Checks `text`, and lends the findings to `inspect`.
    pub(crate) fn examine<T>(&self, text: &str, inspect: impl FnOnce(&[Finding], Verdict) -> T) -> T {
        self.charge(text);
        let parsed: Vec<_> = split_documents(text)
            .into_iter()
            .map(|span| Document::parse(text, span))
            .collect();
        let findings: Vec<_> = parsed
            .iter()
            .flat_map(|document| self.checker.check(document))
            .collect();
        let faults = findings.iter().map(Fault::of).collect();
        let mut verdict = Verdict {
            faults,
            oddity: 0,
            duplicates: 0,
            parses: parsed.iter().all(Result::is_ok),
            data: 0,
        };
        for document in parsed.iter().flatten() {
            verdict.duplicates += document.overwritten().count();
            verdict.oddity += document.dropped().map_or(0, |_| costs::UNKNOWN_KIND);
            if let Some(root) = document.root() {
                verdict.data = verdict.data.rotate_left(1) ^ digest(root, &mut verdict.oddity);
            }
        }
        verdict.oddity += verdict.duplicates as Cost * costs::DUPLICATE_KEY;
        inspect(&findings, verdict)
    }

    /// How many keys of `text` stand where the schema expects them.
    pub(crate) fn known_fields(&self, text: &str) -> usize {
        let mut count = 0;
        for span in split_documents(text) {
            if let Some(root) = Document::parse(text, span).as_ref().ok().and_then(Document::root) {
                slots::each_key(self.schema(), root, &mut |_, slot| {
                    count += usize::from(slot == Slot::Field)
                });
            }
        }
        count
    }

    pub(crate) fn verdict(&self, text: &str) -> Verdict {
        self.examine(text, |_, verdict| verdict)
    }
}

/// Hashes the data whatever the order of its keys, and charges `oddity` for each key or dash with nothing after it.
fn digest(node: Node, oddity: &mut Cost) -> u64 {
    let mut hasher = DefaultHasher::new();
    std::mem::discriminant(&node.value()).hash(&mut hasher);
    match node.value() {
        Value::Null => *oddity += if node.span().is_empty() { costs::EMPTY_PARENT } else { 0 },
        Value::Bool(flag) => flag.hash(&mut hasher),
        Value::Int(number) => number.hash(&mut hasher),
        Value::Float(number) => number.to_bits().hash(&mut hasher),
        Value::Str(text) => text.hash(&mut hasher),
        Value::List => node.items().for_each(|item| digest(item, oddity).hash(&mut hasher)),
        Value::Map => (node.entries())
            .map(|entry| digest(entry.value, oddity).wrapping_mul(digest(entry.key, oddity) | 1))
            .fold(0, u64::wrapping_add)
            .hash(&mut hasher),
    }
    hasher.finish()
}

/// Whether the finding leaves the object without a schema, so that nothing else in it was checked.
pub(crate) fn hides_object(finding: &Finding) -> bool {
    let is_header = |name: &str| matches!(name, "apiVersion" | "kind");
    let is_object = |node: Node| {
        node.parent()
            .and_then(Node::key)
            .map_or(node.key().is_none(), |key| key.as_str() == Some("items"))
    };
    match &finding.cause {
        Cause::OutdatedVersion { .. } => finding.is_error(),
        Cause::MissingField { parent, path, .. } => is_header(path) && is_object(*parent),
        Cause::NotAmong { node, .. } => {
            node.key().and_then(Node::as_str).is_some_and(is_header) && node.parent().is_some_and(is_object)
        }
        Cause::WrongType { node, .. } => node.parent().is_none(),
        _ => false,
    }
}

impl Fault {
    fn of(finding: &Finding) -> Self {
        let hidden_lines = match &finding.cause {
            Cause::UnknownField {
                entry: Entry { value: node, .. },
                ..
            }
            | Cause::FieldOfOtherRelease {
                entry: Entry { value: node, .. },
                ..
            }
            | Cause::WrongType { node, .. } => node.source().matches('\n').count(),
            _ => 0,
        };
        let cost = match (&finding.cause, finding.rule.severity) {
            (Cause::DuplicateKey { .. }, _) | (_, Severity::Info) => 0,
            (_, Severity::Warning) => costs::WARNING,
            (Cause::Syntax, _) => costs::UNPARSEABLE,
            _ if hides_object(finding) => costs::UNKNOWN_KIND,
            (Cause::UnknownField { .. } | Cause::WrongType { .. }, _) => {
                costs::UNDECODABLE + hidden_lines.min(20) as Cost * costs::HIDDEN_LINE
            }
            _ => costs::INVALID,
        };
        // A field of another release is cheap to leave where it is, but nothing under it is checked either.
        let is_undecodable = cost >= costs::UNDECODABLE || matches!(finding.cause, Cause::FieldOfOtherRelease { .. });
        let undecodable_lines = if is_undecodable { 1 + hidden_lines } else { 0 };
        Self {
            id: finding.id(),
            span: finding.span,
            cost,
            undecodable_lines,
            is_validation_rule: matches!(finding.cause, Cause::ValidationRule),
        }
    }
}

/// What a patch does to the faults of a text.
pub(crate) struct Effect {
    /// Indices into the faults from before.
    pub(crate) resolved: Vec<usize>,
    pub(crate) gain: i64,
}

impl Verdict {
    /// `were_rules_hidden` says that CEL rules could not all run on the user's text. Those that fail now then count
    /// for little, or the search would prefer an explanation that keeps them from running.
    pub(crate) fn cost(&self, were_rules_hidden: bool) -> Cost {
        let (rules, others): (Vec<_>, Vec<_>) = self.faults.iter().partition(|fault| fault.is_validation_rule);
        let total = |faults: Vec<&Fault>| faults.iter().map(|fault| fault.cost).sum::<Cost>();
        let most_for_rules = if were_rules_hidden {
            costs::REVEALED_RULES
        } else {
            Cost::MAX
        };
        self.oddity + total(others) + total(rules).min(most_for_rules)
    }

    /// Whether it has a fault that keeps the CEL rules around it from running.
    pub(crate) fn hides_rules(&self) -> bool {
        self.faults.iter().any(|fault| fault.undecodable_lines > 0)
    }

    /// New faults within `scope` were hidden by the one that `patch` mends, and count for little. So do broken CEL
    /// rules anywhere, because a rule is reported on the object that has it and not on the field that breaks it.
    pub(crate) fn effect_of(&self, patch: &Patch, scope: Span, after: &Self) -> Effect {
        let mut resolved: VecDeque<usize> = (0..self.faults.len()).collect();
        let mut strike = |fault: &Fault, place: Option<Span>| {
            let is_same = |&index: &usize| {
                let before = &self.faults[index];
                place.is_none_or(|span| span == before.span) && before.id == fault.id
            };
            resolved
                .iter()
                .position(is_same)
                .map(|at| resolved.remove(at))
                .is_some()
        };
        // A fault that has not stayed in place may still be an old one, in text that moved.
        let source_map = patch.source_map();
        let unplaced: Vec<_> = (after.faults.iter().map(|fault| (fault, source_map.source(fault.span))))
            .filter(|&(fault, origin)| origin.is_none() || !strike(fault, origin))
            .collect();
        let (mut revealed, mut caused, mut broken_rules) = (0, 0, 0);
        for (fault, origin) in unplaced.into_iter().filter(|&(fault, _)| !strike(fault, None)) {
            if fault.is_validation_rule {
                broken_rules = costs::REVEALED_RULES;
            } else if origin.is_none_or(|span| scope.contains(span)) {
                revealed += fault.cost;
            } else {
                caused += fault.cost;
            }
        }
        revealed += broken_rules;
        let saved = self.oddity + resolved.iter().map(|&index| self.faults[index].cost).sum::<Cost>();
        Effect {
            resolved: resolved.into(),
            gain: i64::from(saved) - i64::from(after.oddity + caused + revealed.min(costs::REVEALED)),
        }
    }
}
