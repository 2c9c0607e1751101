use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity};
use manifix_go::marker::{Marker, Place};
use manifix_go::{File, TypeDecl, lines};

use super::Starts;
use crate::markers::{Definition, Target};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MisplacedMarker,
    severity: Severity::Warning,
    explanation: "controller-gen ignores this marker where it is. A marker counts in the doc comment of a type or a \
        field and in the nearest comment block above that; each is defined only for packages, types or \
        fields; and those that describe the CRD count only on the kind itself.",
    bad: r#"type WidgetSpec struct {
	Size int32 `json:"size"` // +optional
}
"#,
    good: r#"type WidgetSpec struct {
	// +optional
	Size int32 `json:"size"`
}
"#,
};

/// For a marker that applies to nothing where it stands.
pub(super) fn diagnostic(file: &File, starts: &Starts, marker: &Marker, definition: &Definition) -> Diagnostic {
    let homes = definition.targets.iter().map(|target| match target {
        Target::Package => "the package",
        Target::Type => "a type",
        Target::Field => "a field",
    });
    let homes = homes.collect::<Vec<_>>().join(" or ");
    let fitting = |range| {
        starts
            .range(range)
            .find(|(_, target)| definition.targets.contains(target))
            .map(|(&at, _)| at)
    };
    let (fault, home) = match marker.place {
        Place::LineEnd => {
            let line = lines::start(file.text(), marker.span.start)..marker.span.start;
            ("at the end of a line".into(), fitting(line))
        }
        _ if fitting(marker.next_token..marker.next_token + 1).is_some() => {
            ("so far above what it is for".into(), Some(marker.next_token))
        }
        Place::Type | Place::AboveType => (format!("on a type; it is for {homes}"), None),
        Place::Field => (format!("on a field; it is for {homes}"), None),
        _ => (format!("here; it belongs above {homes}"), None),
    };
    let mut diagnostic = RULE.diagnostic(marker.span, format!("controller-gen ignores this marker {fault}."));
    let title = if marker.place == Place::LineEnd {
        "Move it to the line above"
    } else {
        "Move it down"
    };
    diagnostic
        .fixes
        .extend(home.and_then(|home| relocate(file, marker, home, title.into())));
    if marker.place == Place::Type && definition.targets == [Target::Package] {
        diagnostic.fixes.extend(detach(file, marker));
    }
    diagnostic
}

/// For a marker about the CRD on a type that is not a kind. `kinds` are those of the file.
pub(super) fn not_on_kind(file: &File, marker: &Marker, decl: TypeDecl, kinds: &[TypeDecl]) -> Diagnostic {
    let message = format!(
        "controller-gen ignores this marker, as {} is not a kind.",
        backticked(decl.name())
    );
    let mut diagnostic = RULE.diagnostic(marker.span, message);
    let is_its_part =
        |kind: &&TypeDecl| matches!(decl.name().strip_prefix(kind.name()), Some("Spec" | "Status" | "List"));
    let lacks_it = |kind: &&TypeDecl| {
        !file
            .markers_before(kind.start)
            .iter()
            .any(|it| it.names()[0] == marker.names()[0])
    };
    let kind = kinds.iter().find(is_its_part).filter(lacks_it);
    diagnostic
        .fixes
        .extend(kind.and_then(|it| relocate(file, marker, it.start, format!("Move it to {}", backticked(it.name())))));
    diagnostic
}

fn relocate(file: &File, marker: &Marker, home: usize, title: String) -> Option<Fix> {
    let text = file.text();
    let added = lines::attach(text, home, &[marker.comment.of(text)])?;
    Some(Fix::new(title, true, vec![added, lines::remove(text, marker.comment)]))
}

/// Makes a package's marker a block of its own above the type's doc comment.
fn detach(file: &File, marker: &Marker) -> Option<Fix> {
    let text = file.text();
    // A new block would push those that are there out of the type's reach.
    let is_free = file
        .markers_before(marker.next_token)
        .iter()
        .all(|other| other.place != Place::AboveType);
    let doc = file.doc_span(marker.next_token).filter(|_| is_free)?;
    let added = lines::attach(text, doc.start, &[marker.comment.of(text), ""])?;
    let removed = lines::remove(text, marker.comment);
    let edits = if removed.span.start == added.span.start {
        vec![Edit::replace(removed.span, added.text)]
    } else {
        vec![added, removed]
    };
    Some(Fix::new("Set it apart from the type".into(), true, edits))
}
