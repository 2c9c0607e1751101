use std::cmp::Reverse;
use std::sync::LazyLock;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::File;
use manifix_go::marker::{Arguments, Marker};

use super::fixes::change_to;
use crate::markers::catalog::{self, Effect};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::MisspeltMarker,
    severity: Severity::Warning,
    explanation: "controller-gen drops a marker that it does not know without a word, so the CRD lacks what it was \
        meant to say. Names are case-sensitive, and a value follows `=`.",
    bad: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Minimun=1
	Size int32 `json:"size"`
}
"#,
    good: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Minimum=1
	Size int32 `json:"size"`
}
"#,
};

static KNOWN_NAMES: LazyLock<Vec<String>> = LazyLock::new(catalog::all_names);

/// Markers of the `kubebuilder` command and of its book.
const OTHER_TOOLS: [&str; 2] = ["+kubebuilder:scaffold:", "+kubebuilder:docs-gen:"];

/// No known name is nearly this long, so a longer text is not compared with them.
const MAX_NAME_BYTES: usize = 80;

/// The same for the first word of a marker, which is compared with `kubebuilder`.
const MAX_FIRST_WORD_BYTES: usize = 19;

/// The greatest distance from a known name at which changing to that name can be a sure fix.
const MAX_SURE_DISTANCE: usize = 2;

enum Fault<'a> {
    Unknown { name: &'a str },
    Misspelt { corrected: &'a str },
    MissingPlus,
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::Unknown { name } => format!("controller-gen has no marker {}, and ignores it.", backticked(name)),
            Self::Misspelt { corrected } => format!(
                "controller-gen does not know this marker, and ignores it. Did you mean {}?",
                backticked(corrected)
            ),
            Self::MissingPlus => "Without a `+`, this is not a marker but part of the description.".into(),
        }
    }

    fn at(&self, span: Span) -> Diagnostic {
        RULE.diagnostic(span, self.message())
    }
}

/// A known name that a marker may have been meant to have.
struct Guess {
    distance: usize,
    name: &'static str,
    /// How much of the marker's text the name takes the place of.
    replaced_bytes: usize,
    /// The whole marker under that name.
    corrected: String,
}

/// For a marker that has no definition.
pub(crate) fn check(marker: &Marker) -> Option<Diagnostic> {
    if OTHER_TOOLS.iter().any(|prefix| marker.text.starts_with(prefix)) {
        return None;
    }
    let text = &marker.text[1..];
    let is_kubebuilder = starts_like_kubebuilder(text);
    let guesses = guesses(text, is_kubebuilder);
    let Some(best) = guesses.first() else {
        let fault = Fault::Unknown {
            name: marker.names()[0],
        };
        return is_kubebuilder.then(|| fault.at(marker.span));
    };

    let has_rival = guesses
        .iter()
        .any(|other| other.name != best.name && other.distance <= best.distance);
    // The cluster refuses any CRD with `uniqueItems`, so a typo in that marker is what keeps the CRD working.
    let is_sure = !has_rival && best.distance <= MAX_SURE_DISTANCE && !best.name.ends_with("UniqueItems");
    let mut diagnostic = Fault::Misspelt {
        corrected: &best.corrected,
    }
    .at(marker.span);
    diagnostic.fixes.push(change_to(&best.corrected, marker.span, is_sure));
    Some(diagnostic)
}

fn starts_like_kubebuilder(text: &str) -> bool {
    let first_word = text
        .trim_start()
        .split([':', '=', ' '])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    first_word.len() <= MAX_FIRST_WORD_BYTES && strsim::osa_distance(&first_word, "kubebuilder") <= 2
}

/// Nearest first. `text` is the marker without its `+`.
fn guesses(text: &str, is_kubebuilder: bool) -> Vec<Guess> {
    // The name ends at the `=`, or earlier if another mark was written in its place.
    let equals = text.find('=').unwrap_or(text.len());
    let marks = text[..equals].match_indices([':', ' ', '.', ',', ';']);
    let name_ends = marks.map(|(offset, _)| offset).chain([equals]);

    let mut guesses = Vec::new();
    for name_end in name_ends.filter(|&name_end| name_end <= MAX_NAME_BYTES) {
        let written = text[..name_end].to_lowercase().replace(' ', "");
        let is_whole_name = name_end == equals || text[name_end..].trim_matches(['.', ',', ';', ':']).is_empty();
        if !is_kubebuilder && !is_whole_name {
            continue;
        }
        for name in KNOWN_NAMES.iter() {
            let known = name.to_lowercase();
            let distance = if is_kubebuilder {
                kubebuilder_distance(&written, &known)
            } else {
                short_name_distance(&written, &known)
            };
            if let Some(distance) = distance
                && let Some(corrected) = correct(text, name_end, name)
            {
                guesses.push(Guess {
                    distance,
                    name,
                    replaced_bytes: name_end,
                    corrected,
                });
            }
        }
    }
    guesses.sort_by_key(|guess| (guess.distance, Reverse(guess.replaced_bytes)));
    guesses
}

/// For a marker that starts like `kubebuilder`, and so is surely meant for controller-gen.
fn kubebuilder_distance(written: &str, known: &str) -> Option<usize> {
    let as_typo = edit_distance(written, known, 3);
    if written.rsplit(':').next() != known.rsplit(':').next() {
        return as_typo;
    }
    // It may be the right word under the wrong prefix, such as `kubebuilder:validation:default`.
    let mut as_wrong_prefix = 2;
    if written.contains(":items:") != known.contains(":items:") {
        as_wrong_prefix += 1;
    }
    if !known.starts_with("kubebuilder") {
        as_wrong_prefix += 1;
    }
    Some(as_typo.map_or(as_wrong_prefix, |as_typo| as_typo.min(as_wrong_prefix)))
}

/// Other tools have short markers of their own, so any other marker must be very near to a known one.
fn short_name_distance(written: &str, known: &str) -> Option<usize> {
    if known.starts_with("kubebuilder") {
        return None;
    }
    let max_distance = if known.starts_with("k8s:") { 0 } else { 1 };
    edit_distance(written, known, max_distance)
}

/// `None` if it is more than `max_distance`.
fn edit_distance(written: &str, known: &str, max_distance: usize) -> Option<usize> {
    if written.len().abs_diff(known.len()) > max_distance {
        return None;
    }
    let distance = strsim::osa_distance(written, known);
    (distance <= max_distance).then_some(distance)
}

/// The whole marker with `name` in the place of `text[..name_end]`, unless the rest does not suit that name.
fn correct(text: &str, name_end: usize, name: &str) -> Option<String> {
    let definition = catalog::lookup(name)?.definition;
    let rest = &text[name_end..];
    let arguments = rest.trim_start_matches([':', '=', ' ', ',']);
    let corrected = match definition.arguments {
        // The catalog does not know the arguments of other generators' markers.
        _ if definition.effect == Effect::OtherGenerator => {
            if arguments.is_empty() {
                format!("+{name}")
            } else if rest.starts_with([':', ' ']) && arguments.contains('=') {
                format!("+{name}:{arguments}")
            } else {
                format!("+{name}={arguments}")
            }
        }
        Arguments::None if matches!(arguments.trim_matches(['.', ';']), "" | "true") => format!("+{name}"),
        Arguments::Single(_) if !arguments.is_empty() => format!("+{name}={arguments}"),
        Arguments::Named(_) if arguments.is_empty() => format!("+{name}"),
        Arguments::Named(_) if arguments.contains('=') => format!("+{name}:{arguments}"),
        _ => return None,
    };
    (corrected[1..] != *text).then_some(corrected)
}

/// Reports the lines of a doc comment that would be markers if they had their `+`.
pub(crate) fn check_doc_comment(file: &File, doc: Span) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut line_start = doc.start;
    for line in doc.of(file.text()).split_inclusive('\n') {
        if let Some(in_line) = marker_without_plus(line) {
            let span = in_line.shifted(line_start);
            let mut diagnostic = Fault::MissingPlus.at(span);
            // Taking the `+` off is also how people turn a marker off, so this is not sure.
            diagnostic.fixes.push(Fix::new(
                "Add the `+`".into(),
                false,
                vec![Edit::insert(span.start, "+")],
            ));
            diagnostics.push(diagnostic);
        }
        line_start += line.len();
    }
    diagnostics
}

/// The span within `line` of a comment's text, if that is a known `kubebuilder:` marker but for its `+`.
fn marker_without_plus(line: &str) -> Option<Span> {
    const PREFIX: &str = "kubebuilder:";
    let text = line.trim_start().strip_prefix("//")?.trim();
    if !text.starts_with(PREFIX) {
        return None;
    }
    // The last part before the `=` may be the name of the first argument.
    let name = text.split('=').next()?;
    let (shorter_name, _) = name.rsplit_once(':')?;
    if catalog::lookup(name).is_none() && catalog::lookup(shorter_name).is_none() {
        return None;
    }
    let start = line.find(PREFIX)?;
    Some(Span::new(start, start + text.len()))
}
