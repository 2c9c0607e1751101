use manifix_go::marker::{Marker, Place};
use manifix_go::tag_value;

use super::prelude::*;
use crate::analysis::compiled_files;
use crate::syntax::is_number_type;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DefaultDefeatsZero,
    severity: Severity::Warning,
    explanation: "A field's default replaces an explicit `false` or `0` whenever Go code writes the object. \
        `omitempty` leaves the zero out of the JSON, and the server then fills in the default, as when a \
        controller adds a finalizer. A pointer tells zero from absent.",
    bad: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AppSpec `json:"spec"`
}

type AppSpec struct {
	// +kubebuilder:default=true
	Enabled bool `json:"enabled,omitempty"`
}
"#,
    good: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AppSpec `json:"spec"`
}

type AppSpec struct {
	// +kubebuilder:default=true
	Enabled *bool `json:"enabled,omitempty"`
}
"#,
};

enum Fault<'a> {
    ZeroOverwritten {
        /// `omitempty` or `omitzero`.
        tag_option: &'a str,
        zero: &'a str,
        default: &'a str,
    },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::ZeroOverwritten {
                tag_option,
                zero,
                default,
            } => format!(
                "With `{tag_option}`, Go leaves out an explicit `{zero}`, and the server then writes the default {} \
                 over it. Make the field a pointer.",
                backticked(default)
            ),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, file) in compiled_files(analysis.program) {
        for field in file.types().flat_map(|declared| declared.fields()) {
            if let Some(finding) = check_field(analysis, index, field) {
                findings.push(finding);
            }
        }
    }
    findings
}

fn check_field<'a>(analysis: &Analysis<'a>, file_index: usize, field: &'a ast::Field) -> Option<Finding> {
    let file = analysis.file(file_index);
    let markers_above = file.markers_before(file.field_span(field).start);
    let mut markers: Vec<&Marker> = markers_above
        .iter()
        .filter(|marker| marker.place == Place::Field)
        .collect();
    let default = *markers
        .iter()
        .find(|marker| marker.is("kubebuilder:default") || marker.is("default"))?;

    let tag = tag_value(&field.tag.as_ref()?.value, "json")?;
    let mut tag_options = tag.split(',').skip(1);
    let tag_option = tag_options.find(|&option| matches!(option, "omitempty" | "omitzero"))?;

    let Type::Named(mut type_name) = analysis.resolve_type(file_index, &field.typ)? else {
        return None;
    };
    // For a type such as `type Port int32`, go by its definition and add its markers.
    if let Some(local) = analysis.local_type(type_name) {
        let Type::Named(underlying) = analysis.resolve_type(local.file, &local.declared.spec.typ)? else {
            return None;
        };
        type_name = underlying;
        markers.extend(analysis.file(local.file).markers_before(local.declared.start));
    }

    let fault = Fault::ZeroOverwritten {
        tag_option,
        zero: overwritten_zero(type_name.name, default, &markers)?,
        default: default.value(),
    };
    let span = file.span(&field.typ);
    let mut finding = Finding::new(file_index, RULE.diagnostic(span, fault.message()));
    finding.add_label(default.span, "the default");
    // The code that uses the field has to change too.
    finding.add_fix(
        "Make it a pointer",
        Applicability::Maybe,
        vec![Edit::insert(span.start, "*")],
    );
    Some(finding)
}

/// The zero value of the type, if it is a valid value and the default is another.
fn overwritten_zero(type_name: &str, default: &Marker, markers: &[&Marker]) -> Option<&'static str> {
    if type_name == "bool" && default.value().trim() == "true" {
        return Some("false");
    }
    if is_number_type(type_name) && number(default)? != 0.0 && !forbid_zero(markers) {
        return Some("0");
    }
    None
}

fn number(marker: &Marker) -> Option<f64> {
    marker.value().trim().parse().ok()
}

fn forbid_zero(markers: &[&Marker]) -> bool {
    let named = |name: &'static str| markers.iter().copied().filter(move |marker| marker.is(name));
    let is_true = |name| named(name).any(|marker| marker.value() == "true");
    let is_minimum_exclusive = is_true("kubebuilder:validation:ExclusiveMinimum");
    let is_maximum_exclusive = is_true("kubebuilder:validation:ExclusiveMaximum");

    let mut minimums = named("kubebuilder:validation:Minimum").filter_map(number);
    let mut maximums = named("kubebuilder:validation:Maximum").filter_map(number);
    let mut enums = named("kubebuilder:validation:Enum");
    minimums.any(|minimum| minimum > 0.0 || (minimum == 0.0 && is_minimum_exclusive))
        || maximums.any(|maximum| maximum < 0.0 || (maximum == 0.0 && is_maximum_exclusive))
        || enums.any(|marker| !lists_zero(marker))
}

fn lists_zero(enum_marker: &Marker) -> bool {
    let mut items = enum_marker.value().split([';', ',', '{', '}']);
    items.any(|item| item.trim() == "0")
}
