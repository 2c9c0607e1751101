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

/// How every value starts that SOPS has encrypted.
pub(crate) const SOPS_PREFIX: &str = "ENC[AES256_GCM,";

/// The span of the string that the error `finding` refuses, if another string in its place could be right.
/// That is where a placeholder or a template's action would explain the error.
fn refused_string(schema: &Schema, text: &str, finding: &Finding) -> Option<Span> {
    if !finding.is_error() {
        return None;
    }
    let is_about_a_string = match finding.cause {
        Cause::Other | Cause::ValidationRule | Cause::NotAmong { .. } => {
            // A finding about a whole map may underline its first `key: value` line.
            let underlines_an_entry = Shape::read(finding.span.of(text)).key.is_some();
            !underlines_an_entry
        }
        Cause::WrongType { node, expected } => node.as_str().is_some() && !is_collection(&schema[expected]),
        _ => false,
    };
    is_about_a_string.then_some(finding.span)
}

fn is_collection(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Map(_) | Type::Object(_) | Type::Resource)
}
