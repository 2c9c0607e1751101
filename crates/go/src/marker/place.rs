//! Decides what each marker is attached to.

use std::collections::{HashMap, HashSet};

use gosyn::ast::Declaration;
use manifix_diagnostic::Span;

use super::{Marker, Place};
use crate::File;
use crate::comments::marker_text;
use crate::syntax::offset;

/// The places of the comments above something: its doc comment, the nearest block above that, and earlier ones.
type Places = [Place; 3];

const PACKAGE: Places = [Place::Package; 3];
const FUNCTION: Places = [Place::Function, Place::Package, Place::Package];
const DECLARATION: Places = [Place::Declaration, Place::Package, Place::Package];
const TYPE: Places = [Place::Type, Place::AboveType, Place::Package];
const GROUPED_TYPE: Places = [Place::Type, Place::AboveType, Place::Inside];
const FIELD: Places = [Place::Field, Place::Field, Place::Inside];
const ELSEWHERE: Places = [Place::Inside; 3];

pub(crate) fn collect<'a>(file: &File<'a>) -> Vec<Marker<'a>> {
    let text = file.text();
    let starts = starts(file);
    let function_ends: HashSet<_> = file
        .functions()
        .filter_map(|function| Some(offset(function.body.as_ref()?.pos.1)))
        .collect();
    let mut markers = Vec::new();
    for gap in &file.gaps {
        let places = starts.get(&gap.next_token).unwrap_or(&ELSEWHERE);
        // Go gives a comment at the end of a line to the field or declaration there. With neither, it stands free.
        let is_claimed = gap.has_trailing
            && gap
                .previous_token
                .is_some_and(|token| !matches!(token.of(text), "{" | "(") && !function_ends.contains(&token.start));
        for (index, group) in gap.groups.iter().enumerate() {
            let distance = gap.groups.len() - index - usize::from(gap.has_doc);
            let place = if index == 0 && is_claimed {
                Place::LineEnd
            } else {
                places[distance.min(2)]
            };
            markers.extend(group.iter().filter_map(|&comment| {
                let written = marker_text(comment.of(text))?;
                let start = comment.start + comment.of(text).find('+')?;
                let span = Span::new(start, start + written.len());
                Some(Marker {
                    text: written,
                    span,
                    comment,
                    place,
                    next_token: gap.next_token,
                })
            }));
        }
    }
    markers
}

fn starts(file: &File) -> HashMap<usize, Places> {
    let mut starts = HashMap::from([(file.text().len(), PACKAGE)]);
    starts.extend(file.header.package_starts.iter().map(|&start| (start, PACKAGE)));
    starts.extend(file.header.import_starts.iter().map(|&start| (start, DECLARATION)));
    starts.extend(file.declarations().iter().map(|declaration| match declaration {
        Declaration::Function(function) => (offset(function.typ.pos), FUNCTION),
        Declaration::Type(group) if group.pos1.is_none() => (offset(group.pos0), TYPE),
        Declaration::Type(group) => (offset(group.pos0), DECLARATION),
        Declaration::Const(group) => (offset(group.pos0), DECLARATION),
        Declaration::Variable(group) => (offset(group.pos0), DECLARATION),
    }));
    for declared in file.types() {
        starts.entry(declared.start).or_insert(GROUPED_TYPE);
        starts.extend(
            declared
                .fields()
                .iter()
                .map(|field| (file.field_span(field).start, FIELD)),
        );
    }
    starts
}
