//! Text that is not a manifest yet, because a tool or a person has to go over it first. Each gets one diagnostic.

mod encrypted;
mod go_value;
mod kustomization;
pub(crate) mod merge_conflict;
pub(crate) mod no_object;
pub(crate) mod placeholder;
pub(crate) mod template;
pub(crate) mod web_page;

use manifix_diagnostic::Span;
use manifix_schema::{Schema, Type};
use manifix_yaml::outline::Shape;

use crate::{Cause, Finding};

family![
    encrypted,
    go_value,
    placeholder,
    template,
    kustomization,
    merge_conflict,
    web_page,
    no_object
];

/// How each value starts that SOPS has encrypted.
pub(crate) const SOPS_VALUE: &str = "ENC[AES256_GCM,";

/// Where the string stands that `finding` refuses, if other text in its place could be right.
fn refused_value(schema: &Schema, text: &str, finding: &Finding) -> Option<Span> {
    let span = finding.span;
    let is_about_text = match finding.cause {
        // The first line of a map may be all that shows of a fault elsewhere in it.
        Cause::Other | Cause::ValidationRule | Cause::NotAmong { .. } => Shape::read(span.of(text)).key.is_none(),
        Cause::WrongType { node, expected } => {
            node.as_str().is_some()
                && !matches!(
                    schema[expected],
                    Type::List(_) | Type::Map(_) | Type::Object(_) | Type::Resource
                )
        }
        _ => false,
    };
    (is_about_text && finding.is_error()).then_some(span)
}
