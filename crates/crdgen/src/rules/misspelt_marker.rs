use std::sync::LazyLock;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::File;
use manifix_go::marker::{Arguments, Marker};

use super::change_to;
use crate::markers::{self, Effect};

pub(crate) static RULE: Rule = Rule {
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

static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| markers::all_names().collect());

/// Markers of the `kubebuilder` command and of its book.
const OTHER_TOOLS: [&str; 2] = ["+kubebuilder:scaffold:", "+kubebuilder:docs-gen:"];

/// A known name, and how much of the marker's text it would take the place of.
struct Guess {
    distance: usize,
    name: &'static str,
    length: usize,
}

/// For a marker that has no definition.
pub(super) fn check(marker: &Marker) -> Option<Diagnostic> {
    let text = &marker.text[1..];
    if OTHER_TOOLS.iter().any(|prefix| marker.text.starts_with(prefix)) {
        return None;
    }
    let first_word = text.trim_start().split([':', '=', ' ']).next()?.to_lowercase();
    let is_ours = first_word.len() < 20 && strsim::osa_distance(&first_word, "kubebuilder") <= 2;
    let guesses = guesses(text, is_ours);
    let Some(best) = guesses.first() else {
        let message = format!(
            "controller-gen has no marker {}, and ignores it.",
            backticked(marker.names()[0])
        );
        return is_ours.then(|| RULE.diagnostic(marker.span, message));
    };
    let mended = mend(text, best)?;
    let message = format!(
        "controller-gen does not know this marker, and ignores it. Did you mean {}?",
        backticked(&mended)
    );
    let mut diagnostic = RULE.diagnostic(marker.span, message);
    let is_clear = guesses
        .iter()
        .all(|other| other.name == best.name || other.distance > best.distance);
    // The cluster refuses any CRD with `uniqueItems`, so that slip is what keeps it working.
    let is_sure = is_clear && best.distance <= 2 && !best.name.ends_with("UniqueItems");
    diagnostic.fixes.push(change_to(&mended, marker.span, is_sure));
    Some(diagnostic)
}

/// Nearest first. Other tools have short markers of their own, so those are held to a stricter likeness.
fn guesses(text: &str, is_ours: bool) -> Vec<Guess> {
    const LONGEST: usize = 80;
    let name_end = text.find('=').unwrap_or(text.len());
    let breaks = text[..name_end]
        .match_indices([':', ' ', '.', ',', ';'])
        .map(|(at, _)| at);
    let mut guesses = Vec::new();
    for length in breaks.chain([name_end]).filter(|&length| length <= LONGEST) {
        let written = text[..length].to_lowercase().replace(' ', "");
        let is_whole = text[length..].trim_matches(['.', ',', ';', ':']).is_empty() || length == name_end;
        for name in NAMES
            .iter()
            .filter(|name| is_ours || is_whole && !name.starts_with("kubebuilder"))
        {
            let known = name.to_lowercase();
            let allowed = if is_ours {
                3
            } else {
                usize::from(!known.starts_with("k8s:"))
            };
            let is_near = written.len().abs_diff(known.len()) <= allowed;
            let distance = is_near
                .then(|| strsim::osa_distance(&written, &known))
                .filter(|&it| it <= allowed);
            // The right word under the wrong prefix, such as `kubebuilder:validation:default`.
            let is_moved = || is_ours && written.rsplit(':').next() == known.rsplit(':').next();
            let prefix_cost = || {
                2 + usize::from(written.contains(":items:") != known.contains(":items:"))
                    + usize::from(!known.starts_with("kubebuilder"))
            };
            let distance = distance.into_iter().chain(is_moved().then(prefix_cost)).min();
            guesses.extend(distance.map(|distance| Guess { distance, name, length }));
        }
    }
    guesses.retain(|guess| mend(text, guess).is_some());
    guesses.sort_by_key(|guess| (guess.distance, std::cmp::Reverse(guess.length)));
    guesses
}

/// The whole marker under the guessed name, unless what follows the name does not suit it.
fn mend(text: &str, guess: &Guess) -> Option<String> {
    let (definition, _) = markers::lookup(guess.name)?;
    let (name, rest) = (guess.name, &text[guess.length..]);
    let arguments = rest.trim_start_matches([':', '=', ' ', ',']);
    let mended = match definition.arguments {
        _ if matches!(definition.effect, Effect::Elsewhere) => {
            let is_named = rest.starts_with([':', ' ']) && arguments.contains('=');
            let separator = if arguments.is_empty() {
                ""
            } else if is_named {
                ":"
            } else {
                "="
            };
            format!("+{name}{separator}{arguments}")
        }
        Arguments::None if matches!(arguments.trim_matches(['.', ';']), "" | "true") => format!("+{name}"),
        Arguments::Single(_) if !arguments.is_empty() => format!("+{name}={arguments}"),
        Arguments::Named(_) if arguments.is_empty() => format!("+{name}"),
        Arguments::Named(_) if arguments.contains('=') => format!("+{name}:{arguments}"),
        _ => return None,
    };
    (mended[1..] != *text).then_some(mended)
}

/// Lines of a doc comment that would be markers if they had their `+`.
pub(super) fn check_doc(file: &File, doc: Span) -> Vec<Diagnostic> {
    let mut next = doc.start;
    let unmarked = doc.of(file.text()).split_inclusive('\n').filter_map(|line| {
        let start = next;
        next += line.len();
        let text = line
            .trim_start()
            .strip_prefix("//")?
            .trim()
            .strip_prefix("kubebuilder:")?;
        let at = start + line.find("kubebuilder:")?;
        let span = Span::new(at, at + "kubebuilder:".len() + text.len());
        let name = span.of(file.text()).split('=').next()?;
        markers::lookup(name).or_else(|| markers::lookup(name.rsplit_once(':')?.0))?;
        let mut diagnostic = RULE.diagnostic(span, "Without a `+`, this is not a marker but part of the description.");
        // Taking the `+` off is also how people turn a marker off.
        diagnostic
            .fixes
            .push(Fix::new("Add the `+`".into(), false, vec![Edit::insert(at, "+")]));
        Some(diagnostic)
    });
    unmarked.collect()
}
