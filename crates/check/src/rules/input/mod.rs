//! Text that is not a manifest yet, because another tool has to go over it first. Each gets one note.

mod kustomization;
mod placeholder;
mod template;

use manifix_diagnostic::Span;
use manifix_schema::{Schema, Type};
use manifix_yaml::outline::Shape;

use crate::{Cause, Finding};

family![placeholder, template, kustomization];

/// Where the string stands that `finding` refuses, if other text in its place could be right.
fn refused_value(schema: &Schema, text: &str, finding: &Finding) -> Option<Span> {
    let span = finding.diagnostic.span;
    let is_about_text = match finding.cause {
        // The first line of a map may be all that shows of a fault elsewhere in it.
        Cause::Other | Cause::NotAmong { .. } => Shape::read(span.of(text)).key.is_none(),
        Cause::WrongType { node, expected } => {
            node.as_str().is_some()
                && !matches!(schema[expected], Type::List(_) | Type::Map(_) | Type::Object(_) | Type::Resource)
        }
        _ => false,
    };
    (is_about_text && finding.diagnostic.is_error()).then_some(span)
}
