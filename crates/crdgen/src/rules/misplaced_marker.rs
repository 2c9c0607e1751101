use std::collections::BTreeMap;
use std::ops::Range;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity};
use manifix_go::marker::{Marker, Place};
use manifix_go::{File, TypeDecl, lines};

use crate::markers::catalog::{Definition, Target};

pub(super) static RULE: Rule = Rule {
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

/// The types and the fields of a file, by the offset at which each starts.
pub(crate) type TargetsByOffset = BTreeMap<usize, Target>;

/// `allowed` is what the marker is defined for.
enum Fault<'a> {
    AtLineEnd,
    TooFarAbove,
    OnType { allowed: &'a [Target] },
    OnField { allowed: &'a [Target] },
    Elsewhere { allowed: &'a [Target] },
    NotOnKind { type_name: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        const IGNORED: &str = "controller-gen ignores this marker";
        let name = |target: &Target| match target {
            Target::Package => "the package",
            Target::Type => "a type",
            Target::Field => "a field",
        };
        let any_of = |targets: &[Target]| targets.iter().map(name).collect::<Vec<_>>().join(" or ");
        match self {
            Self::AtLineEnd => format!("{IGNORED} at the end of a line."),
            Self::TooFarAbove => format!("{IGNORED} so far above what it is for."),
            Self::OnType { allowed } => format!("{IGNORED} on a type; it is for {}.", any_of(allowed)),
            Self::OnField { allowed } => format!("{IGNORED} on a field; it is for {}.", any_of(allowed)),
            Self::Elsewhere { allowed } => format!("{IGNORED} here; it belongs above {}.", any_of(allowed)),
            Self::NotOnKind { type_name } => format!("{IGNORED}, as {} is not a kind.", backticked(type_name)),
        }
    }
}

/// For a marker that applies to nothing where it stands.
pub(crate) fn without_target(
    file: &File,
    targets: &TargetsByOffset,
    marker: &Marker,
    definition: &Definition,
) -> Diagnostic {
    let allowed = definition.targets;
    let allowed_target_in = |offsets: Range<usize>| {
        let (&offset, _) = targets.range(offsets).find(|(_, target)| allowed.contains(target))?;
        Some(offset)
    };

    let mut fixes = Vec::new();
    let fault = if marker.place == Place::LineEnd {
        let line_start = lines::start(file.text(), marker.span.start);
        if let Some(target) = allowed_target_in(line_start..marker.span.start) {
            fixes.extend(move_above(file, marker, target, "Move it to the line above".into()));
        }
        Fault::AtLineEnd
    } else if let Some(target) = allowed_target_in(marker.next_token..marker.next_token + 1) {
        fixes.extend(move_above(file, marker, target, "Move it down".into()));
        Fault::TooFarAbove
    } else {
        match marker.place {
            Place::Type | Place::AboveType => Fault::OnType { allowed },
            Place::Field => Fault::OnField { allowed },
            _ => Fault::Elsewhere { allowed },
        }
    };
    if marker.place == Place::Type && allowed == [Target::Package] {
        fixes.extend(detach_from_type(file, marker));
    }

    let mut diagnostic = RULE.diagnostic(marker.span, fault.message());
    diagnostic.fixes = fixes;
    diagnostic
}

/// For a marker about the CRD on the type `decl`, which is not a kind. `kinds` are those of the file.
pub(crate) fn not_on_kind(file: &File, marker: &Marker, decl: TypeDecl, kinds: &[TypeDecl]) -> Diagnostic {
    let fault = Fault::NotOnKind { type_name: decl.name() };
    let mut diagnostic = RULE.diagnostic(marker.span, fault.message());

    let owns_type =
        |kind: &&TypeDecl| matches!(decl.name().strip_prefix(kind.name()), Some("Spec" | "Status" | "List"));
    let Some(kind) = kinds.iter().find(owns_type) else {
        return diagnostic;
    };
    let kind_has_marker = file
        .markers_before(kind.start)
        .iter()
        .any(|other| other.names()[0] == marker.names()[0]);
    if !kind_has_marker {
        let title = format!("Move it to {}", backticked(kind.name()));
        diagnostic.fixes.extend(move_above(file, marker, kind.start, title));
    }
    diagnostic
}

/// Moves the marker to the line above the type or the field that starts at the offset `target`.
fn move_above(file: &File, marker: &Marker, target: usize, title: String) -> Option<Fix> {
    let text = file.text();
    let added = lines::attach(text, target, &[marker.comment.of(text)])?;
    let removed = lines::remove(text, marker.comment);
    Some(Fix::new(title, true, vec![added, removed]))
}

/// Makes a package's marker a block of its own above the type's doc comment.
fn detach_from_type(file: &File, marker: &Marker) -> Option<Fix> {
    // Only the nearest block above a doc comment counts for the type, so a new block would cut off one that is there.
    let has_block_above = file
        .markers_before(marker.next_token)
        .iter()
        .any(|other| other.place == Place::AboveType);
    if has_block_above {
        return None;
    }
    let text = file.text();
    let doc = file.doc_span(marker.next_token)?;
    let added = lines::attach(text, doc.start, &[marker.comment.of(text), ""])?;
    let removed = lines::remove(text, marker.comment);
    let edits = if removed.span.start == added.span.start {
        vec![Edit::replace(removed.span, added.text)]
    } else {
        vec![added, removed]
    };
    Some(Fix::new("Set it apart from the type".into(), true, edits))
}
