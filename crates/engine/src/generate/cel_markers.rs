//! Compiles the CEL rules of CRDs that were made from Go, and reports each fault in its marker.

use manifix_crd::JsonSchemaProps;
use manifix_crdgen::{Generated, Origin, SourceFile};
use manifix_custom::{RuleFault, Written, faults_of_rules};
use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::Version;

/// Each diagnostic comes with the index of its file among the `files` that the CRDs were `made` from.
pub(crate) fn check(made: &Generated, files: &[SourceFile], release: Version) -> Vec<(usize, Diagnostic)> {
    // A marker that is refused, or a type that is not given, leaves a hole in a schema. That is no fault of a rule.
    let has_errors = made.diagnostics.iter().any(|(_, diagnostic)| diagnostic.is_error());
    let may_lack_types = !made.diagnostics.is_empty();
    let is_trusted = |schema| !(has_errors || (may_lack_types && has_open_part(schema)));

    let mut diagnostics = Vec::new();
    for crd in &made.crds {
        for (version, &kind) in crd.definition.spec.versions.iter().zip(&crd.origins) {
            for fault in faults_of_rules(version.root_schema(), release) {
                if fault.is_of_text_alone() || is_trusted(fault.schema) {
                    let origin = fault.rule.marker.map_or(kind, |index| made.rule_markers[index]);
                    diagnostics.push((origin.file, in_marker(&fault, origin, &files[origin.file].text)));
                }
            }
        }
    }
    // Of a rule that no kind uses, the type of `self` is not known. To CEL, that of an int-or-string is not either.
    let untyped = JsonSchemaProps {
        x_int_or_string: true,
        x_validations: made.unused_rules.clone(),
        ..JsonSchemaProps::default()
    };
    for fault in faults_of_rules(&untyped, release) {
        if let Some(index) = fault.rule.marker.filter(|_| fault.is_of_text_alone()) {
            let origin = made.rule_markers[index];
            diagnostics.push((origin.file, in_marker(&fault, origin, &files[origin.file].text)));
        }
    }
    // A type that is used in several places has its rules in each.
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.span));
    diagnostics.dedup_by_key(|(file, diagnostic)| (*file, diagnostic.span));
    diagnostics
}

fn in_marker(fault: &RuleFault, marker: Origin, file: &str) -> Diagnostic {
    let name = if fault.is_in_message {
        "messageExpression="
    } else {
        "rule="
    };
    let argument_start = marker.span.of(file).find(name).map_or(0, |offset| offset + name.len());
    let from_argument = Span::new(marker.span.start + argument_start, marker.span.end);
    fault.in_marker(Written::new(file, from_argument))
}

/// Whether anything in `schema` keeps unknown fields, as what stands in for an unknown type does.
fn has_open_part(schema: &JsonSchemaProps) -> bool {
    let properties = schema.properties().map(|(_, property)| property);
    let mut parts = properties.chain(schema.items()).chain(schema.map_values());
    schema.x_preserve_unknown_fields || parts.any(has_open_part)
}
