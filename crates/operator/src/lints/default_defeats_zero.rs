use manifix_go::marker::{Marker, Place};
use manifix_go::tag_value;

use super::prelude::*;
use crate::analysis::compiled;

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

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let fields = compiled(code.program).flat_map(|(index, file)| {
        file.types()
            .flat_map(|declared| declared.fields())
            .map(move |field| (index, field))
    });
    fields
        .filter_map(|(index, field)| finding(code, index, field))
        .collect()
}

fn finding<'a>(code: &Code<'a>, index: usize, field: &'a ast::Field) -> Option<Finding> {
    let file = code.file(index);
    let own = file
        .markers_before(file.field_span(field).start)
        .iter()
        .filter(|marker| marker.place == Place::Field);
    let mut markers: Vec<_> = own.collect();
    let default = *markers
        .iter()
        .find(|marker| marker.is("kubebuilder:default") || marker.is("default"))?;
    let tag = tag_value(&field.tag.as_ref()?.value, "json")?;
    let option = tag
        .split(',')
        .skip(1)
        .find(|option| matches!(*option, "omitempty" | "omitzero"))?;

    let Type::Named(mut name) = code.spelt(index, &field.typ)? else {
        return None;
    };
    if let Some((home, declared)) = code.declaration(name) {
        markers.extend(code.file(home).markers_before(declared.start));
        let Type::Named(underlying) = code.spelt(home, &declared.spec.typ)? else {
            return None;
        };
        name = underlying;
    }
    let zero = match (
        name.name.trim_end_matches(|c: char| c.is_ascii_digit()),
        default.value().trim(),
    ) {
        ("bool", "true") => "false",
        ("int" | "uint" | "float", _)
            if number(default)? != 0.0 && !markers.iter().any(|it| forbids_zero(it, &markers)) =>
        {
            "0"
        }
        _ => return None,
    };
    let message = format!(
        "With `{option}`, Go leaves out an explicit `{zero}`, and the server then writes the default {} over it. \
         Make the field a pointer.",
        backticked(default.value())
    );
    let span = file.span(&field.typ);
    let diagnostic = RULE.diagnostic(span, message).label(Some(default.span), "the default");
    // Not sure, as the code that uses the field has to change too.
    Some((
        index,
        diagnostic.fix("Make it a pointer", false, [Edit::insert(span.start, "*")]),
    ))
}

fn number(marker: &Marker) -> Option<f64> {
    marker.value().trim().parse().ok()
}

fn forbids_zero(marker: &Marker, all: &[&Marker]) -> bool {
    let is = |marker: &Marker, name: &str| marker.is(&format!("kubebuilder:validation:{name}"));
    let is_exclusive = |name| all.iter().any(|it| is(it, name) && it.value() == "true");
    let passes = |limit: &str, flag, sign: f64| {
        is(marker, limit) && number(marker).is_some_and(|it| it * sign > 0.0 || (it == 0.0 && is_exclusive(flag)))
    };
    passes("Minimum", "ExclusiveMinimum", 1.0)
        || passes("Maximum", "ExclusiveMaximum", -1.0)
        || (is(marker, "Enum")
            && !marker
                .value()
                .split([';', ',', '{', '}'])
                .any(|item| item.trim() == "0"))
}
