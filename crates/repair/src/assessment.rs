//! Prices what the checker finds in a text, and compares the texts before and after a patch.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_check::{Cause, Finding, FindingId, list};
use manifix_diagnostic::{Patch, RuleCode, Severity, Span};
use manifix_yaml::{Document, Node, SyntaxError, Value};

use crate::costs::{self, Cost};

/// What is wrong with one text.
pub(crate) struct Assessment {
    /// In the checker's order, so that an index means the same in both lists.
    pub(crate) findings: Vec<PricedFinding>,
    /// The penalties for empty values, duplicate keys and dropped text.
    penalty: Cost,
    pub(crate) duplicate_keys: usize,
    /// The keys beside the `items` of a List, where nothing is checked.
    pub(crate) stray_list_keys: usize,
    pub(crate) parses: bool,
    /// Equal for texts that hold the same data, however it is written.
    pub(crate) data_hash: u64,
}

/// What the search keeps of a [`Finding`] once the parsed tree is gone.
pub(crate) struct PricedFinding {
    pub(crate) id: FindingId,
    pub(crate) span: Span,
    /// The cost of leaving it as it is.
    pub(crate) cost: Cost,
    /// How many lines the server cannot decode because of it.
    undecodable_lines: usize,
    /// CEL rules run only on a value that has no other error, so fixing an error can make one fail.
    is_cel_rule: bool,
}

/// What a patch does to the findings of a text.
pub(crate) struct Effect {
    /// The indices of the findings that it resolves.
    pub(crate) resolved: Vec<usize>,
    /// By how much it makes the text cheaper. It is negative if the text gets worse.
    pub(crate) gain: i64,
}

impl Assessment {
    pub(crate) fn new(documents: &[Result<Document, SyntaxError>], findings: &[Finding]) -> Self {
        let mut penalty = 0;
        let mut duplicate_keys = 0;
        let mut stray_list_keys = 0;
        let mut empty_values = 0;
        let mut data_hash = 0_u64;
        for document in documents.iter().flatten() {
            duplicate_keys += document.overwritten().count();
            if document.dropped().is_some() {
                penalty += costs::DROPPED_TEXT;
            }
            if let Some(root) = document.root() {
                stray_list_keys += list::count_stray_keys(root);
                data_hash = data_hash.rotate_left(1) ^ hash_data(root, &mut empty_values);
            }
        }
        penalty += empty_values * costs::EMPTY_VALUE;
        penalty += duplicate_keys as Cost * costs::DUPLICATE_KEY;
        Self {
            findings: findings.iter().map(PricedFinding::new).collect(),
            penalty,
            duplicate_keys,
            stray_list_keys,
            parses: documents.iter().all(Result::is_ok),
            data_hash,
        }
    }

    /// How many findings keep the server from decoding some part of the text.
    pub(crate) fn undecodable_findings(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.undecodable_lines > 0)
            .count()
    }

    pub(crate) fn undecodable_lines(&self) -> usize {
        self.findings.iter().map(|finding| finding.undecodable_lines).sum()
    }

    /// The cost of ending a repair with this text. `original` assesses the text that the user wrote.
    pub(crate) fn remaining_cost(&self, original: &Self) -> Cost {
        let mut cel_rules = 0;
        let mut others = 0;
        for finding in &self.findings {
            if finding.is_cel_rule {
                cel_rules += finding.cost;
            } else {
                others += finding.cost;
            }
        }
        // CEL rules do not run on what cannot be decoded. At their full price, the search would prefer a repair that
        // keeps them from running.
        if original.undecodable_findings() > 0 {
            cel_rules = cel_rules.min(costs::REVEALED_CEL_RULES);
        }
        self.penalty + others + cel_rules
    }

    /// Compares this text with the one `after` the patch.
    ///
    /// A new finding within `scope`, a span of this text, was only revealed by the patch and costs little. So does a
    /// failing CEL rule anywhere, because it is reported on the object that has the rule and not on the field.
    pub(crate) fn effect_of(&self, patch: &Patch, scope: Span, after: &Self) -> Effect {
        let source_map = patch.source_map();
        // The old findings that no new one has been matched with. Those that stay here are resolved.
        let mut unmatched: VecDeque<usize> = (0..self.findings.len()).collect();

        // Match the findings that stayed in place first, so that one that moved cannot take their match.
        let mut moved_or_new = Vec::new();
        for finding in &after.findings {
            let origin = source_map.source(finding.span);
            let is_same = |old: &PricedFinding| Some(old.span) == origin && old.id == finding.id;
            match unmatched.iter().position(|&old| is_same(&self.findings[old])) {
                Some(position) => _ = unmatched.remove(position),
                None => moved_or_new.push((finding, origin)),
            }
        }

        let mut revealed = 0;
        let mut caused = 0;
        let mut reveals_cel_rule = false;
        for (finding, origin) in moved_or_new {
            let moved_from = unmatched.iter().position(|&old| self.findings[old].id == finding.id);
            if let Some(position) = moved_from {
                unmatched.remove(position);
            } else if finding.is_cel_rule {
                reveals_cel_rule = true;
            } else if origin.is_none_or(|span| scope.contains(span)) {
                revealed += finding.cost;
            } else {
                caused += finding.cost;
            }
        }
        if reveals_cel_rule {
            revealed += costs::REVEALED_CEL_RULES;
        }

        let resolved = Vec::from(unmatched);
        let resolved_cost: Cost = resolved.iter().map(|&old| self.findings[old].cost).sum();
        let saved = self.penalty + resolved_cost;
        let added = after.penalty + caused + revealed.min(costs::MAX_REVEALED);
        Effect {
            resolved,
            gain: i64::from(saved) - i64::from(added),
        }
    }
}

impl PricedFinding {
    fn new(finding: &Finding) -> Self {
        let unchecked_value = match &finding.cause {
            Cause::UnknownField { entry, .. } | Cause::FieldOfOtherRelease { entry, .. } => Some(entry.value),
            Cause::WrongType { node, .. } => Some(*node),
            _ => None,
        };
        let unchecked_lines = unchecked_value.map_or(0, |value| value.source().matches('\n').count());
        let (cost, stops_decoding) = match (&finding.cause, finding.rule.severity) {
            // A duplicate key is paid for in the assessment's penalty.
            (Cause::DuplicateKey { .. }, _) | (_, Severity::Info) => (0, false),
            _ if is_about_content(finding.rule.code) => (0, false),
            // No repair may gain by moving an expression, or by keeping it from being compiled.
            (Cause::Expression, _) => (0, false),
            (_, Severity::Warning) => (costs::WARNING, false),
            (Cause::Syntax, _) => (costs::SYNTAX_ERROR, true),
            _ if leaves_object_unchecked(finding) => (costs::UNKNOWN_KIND, true),
            (Cause::UnknownField { .. } | Cause::WrongType { .. }, _) => {
                let for_lines = (unchecked_lines as Cost).saturating_mul(costs::UNCHECKED_LINE);
                (costs::UNDECODABLE + for_lines.min(costs::MAX_UNCHECKED_LINES), true)
            }
            _ => (costs::INVALID, false),
        };
        // A field of another release is cheap to leave where it is, but nothing under it is checked either.
        let is_undecodable = stops_decoding || matches!(finding.cause, Cause::FieldOfOtherRelease { .. });
        Self {
            id: finding.id(),
            span: finding.span,
            cost,
            undecodable_lines: if is_undecodable { 1 + unchecked_lines } else { 0 },
            is_cel_rule: matches!(finding.cause, Cause::ValidationRule),
        }
    }
}

/// Whether the rule warns of what many sound manifests say. A repair must not gain by hiding that, or lose by baring it.
fn is_about_content(code: RuleCode) -> bool {
    matches!(
        code,
        RuleCode::AmbiguousAddress
            | RuleCode::BadKeyPair
            | RuleCode::DeprecatedAnnotation
            | RuleCode::DeprecatedField
            | RuleCode::DeprecatedLabel
            | RuleCode::DoubtfulValue
            | RuleCode::DuplicateItem
            | RuleCode::FractionalBytes
            | RuleCode::NamelessObject
            | RuleCode::NoEffect
            | RuleCode::OverlappingPath
            | RuleCode::OverlappingPort
            | RuleCode::TooLargeToApply
    )
}

/// Whether the finding leaves its object without a schema, so that nothing else in it was checked.
pub(crate) fn leaves_object_unchecked(finding: &Finding) -> bool {
    match &finding.cause {
        Cause::OutdatedVersion { .. } => finding.is_error(),
        Cause::MissingField { parent, path, .. } => is_header_key(path) && is_root_or_list_item(*parent),
        Cause::NotAmong { node, .. } => {
            let key = node.key().and_then(Node::as_str);
            key.is_some_and(is_header_key) && node.parent().is_some_and(is_root_or_list_item)
        }
        Cause::WrongType { node, .. } => node.parent().is_none(),
        _ => false,
    }
}

pub(crate) fn is_header_key(key: &str) -> bool {
    matches!(key, "apiVersion" | "kind")
}

/// Whether `node` stands where a whole Kubernetes object does: under no key, or among the `items` of a List.
fn is_root_or_list_item(node: Node) -> bool {
    match node.parent().and_then(Node::key) {
        Some(key) => key.as_str() == Some("items"),
        None => node.key().is_none(),
    }
}

/// Hashes the data, whatever the order of its keys. In the same walk it counts the keys and dashes with no value.
fn hash_data(node: Node, empty_values: &mut Cost) -> u64 {
    let mut hasher = DefaultHasher::new();
    std::mem::discriminant(&node.value()).hash(&mut hasher);
    match node.value() {
        Value::Null if node.span().is_empty() => *empty_values += 1,
        Value::Null => {}
        Value::Bool(flag) => flag.hash(&mut hasher),
        Value::Int(number) => number.hash(&mut hasher),
        Value::Float(number) => number.to_bits().hash(&mut hasher),
        Value::Str(text) => text.hash(&mut hasher),
        Value::List => {
            for item in node.items() {
                hash_data(item, empty_values).hash(&mut hasher);
            }
        }
        Value::Map => {
            // A sum does not depend on order. Multiplying by an odd number loses no bits of the value's hash.
            let mut sum = 0_u64;
            for entry in node.entries() {
                let key = hash_data(entry.key, empty_values);
                let value = hash_data(entry.value, empty_values);
                sum = sum.wrapping_add(value.wrapping_mul(key | 1));
            }
            sum.hash(&mut hasher);
        }
    }
    hasher.finish()
}
