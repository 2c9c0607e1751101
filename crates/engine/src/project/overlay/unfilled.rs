//! Tells the faults of a kustomization or a patch that `envsubst` or a template engine has yet to go over.

use manifix_kustomize::{Fault, FaultKind};
use manifix_yaml::outline::{self, Form, Line, Shape};

use super::Overlay;

const OPENINGS: [&str; 3] = ["{{", "{%", "${"];

pub(super) fn explains(overlay: &Overlay, fault: &Fault) -> bool {
    if !matches!(*fault.kind, FaultKind::Syntax(_)) {
        let written = overlay.text_at(overlay.first_line(fault.place));
        let is_entry = Shape::read(written).key.is_some();
        return !is_entry && OPENINGS.iter().any(|opening| written.contains(opening));
    }
    let text = overlay.text(fault.place.file);
    // The line at fault may be in an inline patch, which is no structural line.
    let own_line = outline::lines(text).find(|line| fault.place.start < line.end);
    outline::structural_lines(text).chain(own_line).any(breaks_syntax)
}

/// Whether the line has an action or a placeholder where YAML takes its braces for its own.
fn breaks_syntax(line: Line) -> bool {
    let shape = Shape::read(line.content);
    let value = shape.value.of(line.content);
    let is_whole_line = shape.key.is_none() && shape.dashes.is_empty();
    let is_in_brackets = shape.form != Form::BlockScalar && value.starts_with(['[', '{']);
    let has_opening = OPENINGS.iter().any(|opening| value.contains(opening));
    has_opening && (is_in_brackets || (is_whole_line && value.starts_with('$')))
}
