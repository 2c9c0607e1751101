//! Every marker of controller-gen v0.21.0: its name, where it counts, its arguments and what it does.

use manifix_go::marker::Arguments::{self, Named, Single};
use manifix_go::marker::{Kind, Parameter};

use self::Effect::{Flag, Keyword, OfKind, Read};
use crate::schema::{INT_OR_STRING, PRESERVE_UNKNOWN};

pub(crate) const TYPE: &str = "kubebuilder:validation:Type";
pub(crate) const OPTIONAL: &str = "kubebuilder:validation:Optional";
const REQUIRED: &str = "kubebuilder:validation:Required";
pub(crate) const SCHEMALESS: &str = "kubebuilder:validation:Schemaless";
pub(crate) const IMMUTABLE: &str = "k8s:immutable";
pub(crate) const CONSTANT_ENUM: &str = "k8s:enum";

/// The markers that say whether a field is required. The first of them that it has decides.
pub(crate) const PRESENCE: [(&str, bool); 6] = [
    (OPTIONAL, false),
    (REQUIRED, true),
    ("optional", false),
    ("k8s:optional", false),
    ("required", true),
    ("k8s:required", true),
];

const VALIDATION: &str = "kubebuilder:validation:";
const ITEMS: &str = "kubebuilder:validation:items:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Package,
    Type,
    Field,
}

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) targets: &'static [Target],
    pub(crate) arguments: Arguments,
    pub(crate) effect: Effect,
    has_items_form: bool,
}

pub(crate) enum Effect {
    /// Sets this keyword to the argument.
    Keyword(&'static str, Needs),
    /// Sets this keyword to true.
    Flag(&'static str),
    Default,
    /// Its argument is JSON.
    JsonDefault,
    Title,
    ExternalDocs,
    ListType,
    ListKey,
    MapType(Needs),
    Rule,
    Immutable,
    /// A rule on how many of some fields are set.
    Choice {
        test: &'static str,
        amount: &'static str,
        verb: &'static str,
    },
    ConstantEnum,
    /// It is about the CRD, and so counts only on a kind.
    OfKind,
    /// It is looked for by name.
    Read,
    /// It is for another generator.
    Elsewhere,
}

/// The type that a marker can be applied to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    Number,
    Text,
    List,
    Object,
    /// An object, or a named type.
    Struct,
}

const PACKAGE: &[Target] = &[Target::Package];
const ON_TYPE: &[Target] = &[Target::Type];
const FIELD: &[Target] = &[Target::Field];
const EITHER: &[Target] = &[Target::Field, Target::Type];
const FIELD_OR_ALL: &[Target] = &[Target::Field, Target::Package];
const BARE: Arguments = Arguments::None;

const fn marker(name: &'static str, targets: &'static [Target], arguments: Arguments, effect: Effect) -> Definition {
    Definition {
        name,
        targets,
        arguments,
        effect,
        has_items_form: false,
    }
}

const fn validation(name: &'static str, arguments: Arguments, effect: Effect) -> Definition {
    Definition {
        name,
        targets: EITHER,
        arguments,
        effect,
        has_items_form: true,
    }
}

const fn choice(name: &'static str, test: &'static str, amount: &'static str, verb: &'static str) -> Definition {
    marker(
        name,
        ON_TYPE,
        Single(Kind::Strings),
        Effect::Choice { test, amount, verb },
    )
}

const fn elsewhere(name: &'static str) -> Definition {
    marker(name, &[], BARE, Effect::Elsewhere)
}

const fn text(name: &'static str) -> Parameter {
    Parameter::required(name, Kind::String)
}

const fn optional_text(name: &'static str) -> Parameter {
    Parameter::optional(name, Kind::String)
}

const fn optional_list(name: &'static str) -> Parameter {
    Parameter::optional(name, Kind::Strings)
}

const RULE: &[Parameter] = &[
    text("rule"),
    optional_text("message"),
    optional_text("messageExpression"),
    optional_text("reason"),
    optional_text("fieldPath"),
    Parameter::optional("optionalOldSelf", Kind::Bool),
];
const DOCS: &[Parameter] = &[text("url"), optional_text("description")];
const SCALE: &[Parameter] = &[text("specpath"), text("statuspath"), optional_text("selectorpath")];
const COLUMN: &[Parameter] = &[
    text("name"),
    text("type"),
    text("JSONPath"),
    optional_text("description"),
    optional_text("format"),
    Parameter::optional("priority", Kind::Int),
];
const RESOURCE: &[Parameter] = &[
    optional_text("path"),
    optional_list("shortName"),
    optional_list("categories"),
    optional_text("singular"),
    optional_text("scope"),
];
const METADATA: &[Parameter] = &[optional_list("annotations"), optional_list("labels")];
const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";

/// In the order in which they are applied, as some depend on what others have set.
pub(super) static DEFINITIONS: &[Definition] = &[
    validation(TYPE, Single(Kind::String), Keyword("type", Needs::Nothing)),
    validation("kubebuilder:validation:XIntOrString", BARE, Flag(INT_OR_STRING)),
    marker(CONSTANT_ENUM, ON_TYPE, BARE, Effect::ConstantEnum),
    validation(
        "kubebuilder:validation:Maximum",
        Single(Kind::Number),
        Keyword("maximum", Needs::Number),
    ),
    validation(
        "kubebuilder:validation:Minimum",
        Single(Kind::Number),
        Keyword("minimum", Needs::Number),
    ),
    validation(
        "kubebuilder:validation:MultipleOf",
        Single(Kind::Number),
        Keyword("multipleOf", Needs::Number),
    ),
    validation(
        "kubebuilder:validation:ExclusiveMaximum",
        Single(Kind::Bool),
        Keyword("exclusiveMaximum", Needs::Number),
    ),
    validation(
        "kubebuilder:validation:ExclusiveMinimum",
        Single(Kind::Bool),
        Keyword("exclusiveMinimum", Needs::Number),
    ),
    validation(
        "kubebuilder:validation:MaxLength",
        Single(Kind::Int),
        Keyword("maxLength", Needs::Text),
    ),
    validation(
        "kubebuilder:validation:MinLength",
        Single(Kind::Int),
        Keyword("minLength", Needs::Text),
    ),
    validation(
        "kubebuilder:validation:Pattern",
        Single(Kind::String),
        Keyword("pattern", Needs::Text),
    ),
    validation(
        "kubebuilder:validation:MaxItems",
        Single(Kind::Int),
        Keyword("maxItems", Needs::List),
    ),
    validation(
        "kubebuilder:validation:MinItems",
        Single(Kind::Int),
        Keyword("minItems", Needs::List),
    ),
    validation(
        "kubebuilder:validation:UniqueItems",
        Single(Kind::Bool),
        Keyword("uniqueItems", Needs::List),
    ),
    validation(
        "kubebuilder:validation:MaxProperties",
        Single(Kind::Int),
        Keyword("maxProperties", Needs::Object),
    ),
    validation(
        "kubebuilder:validation:MinProperties",
        Single(Kind::Int),
        Keyword("minProperties", Needs::Object),
    ),
    validation(
        "kubebuilder:validation:Enum",
        Single(Kind::List),
        Keyword("enum", Needs::Nothing),
    ),
    validation(
        "kubebuilder:validation:Format",
        Single(Kind::String),
        Keyword("format", Needs::Nothing),
    ),
    validation(
        "kubebuilder:validation:XPreserveUnknownFields",
        BARE,
        Flag(PRESERVE_UNKNOWN),
    ),
    validation(
        "kubebuilder:validation:XEmbeddedResource",
        BARE,
        Flag(EMBEDDED_RESOURCE),
    ),
    validation("kubebuilder:validation:XValidation", Named(RULE), Effect::Rule),
    marker(IMMUTABLE, FIELD, BARE, Effect::Immutable),
    choice("kubebuilder:validation:AtMostOneOf", "<=", "at most", "may"),
    choice("kubebuilder:validation:ExactlyOneOf", "==", "exactly", "must"),
    choice("kubebuilder:validation:AtLeastOneOf", ">=", "at least", "must"),
    marker("default", FIELD, Single(Kind::Any), Effect::JsonDefault),
    marker("kubebuilder:default", FIELD, Single(Kind::Any), Effect::Default),
    marker(
        "kubebuilder:example",
        FIELD,
        Single(Kind::Any),
        Keyword("example", Needs::Nothing),
    ),
    marker("kubebuilder:title", EITHER, Single(Kind::Any), Effect::Title),
    marker("kubebuilder:externalDocs", EITHER, Named(DOCS), Effect::ExternalDocs),
    marker(
        "kubebuilder:pruning:PreserveUnknownFields",
        EITHER,
        BARE,
        Flag(PRESERVE_UNKNOWN),
    ),
    marker(
        "kubebuilder:validation:EmbeddedResource",
        FIELD,
        BARE,
        Flag(EMBEDDED_RESOURCE),
    ),
    marker("nullable", FIELD, BARE, Flag("nullable")),
    marker("listType", EITHER, Single(Kind::String), Effect::ListType),
    marker("listMapKey", EITHER, Single(Kind::String), Effect::ListKey),
    marker("mapType", EITHER, Single(Kind::String), Effect::MapType(Needs::Object)),
    marker(
        "structType",
        EITHER,
        Single(Kind::String),
        Effect::MapType(Needs::Struct),
    ),
    marker(SCHEMALESS, FIELD, BARE, Read),
    marker(OPTIONAL, FIELD_OR_ALL, BARE, Read),
    marker(REQUIRED, FIELD_OR_ALL, BARE, Read),
    marker("optional", FIELD, BARE, Read),
    marker("required", FIELD, BARE, Read),
    marker("k8s:optional", FIELD, BARE, Read),
    marker("k8s:required", FIELD, BARE, Read),
    marker("groupName", PACKAGE, Single(Kind::String), Read),
    marker("versionName", PACKAGE, Single(Kind::String), Read),
    marker("kubebuilder:skip", PACKAGE, BARE, Read),
    marker("kubebuilder:resource", ON_TYPE, Named(RESOURCE), OfKind),
    marker("kubebuilder:subresource:status", ON_TYPE, BARE, OfKind),
    marker("kubebuilder:subresource:scale", ON_TYPE, Named(SCALE), OfKind),
    marker("kubebuilder:printcolumn", ON_TYPE, Named(COLUMN), OfKind),
    marker(
        "kubebuilder:selectablefield",
        ON_TYPE,
        Named(&[text("JSONPath")]),
        OfKind,
    ),
    marker("kubebuilder:metadata", ON_TYPE, Named(METADATA), OfKind),
    marker("kubebuilder:storageversion", ON_TYPE, BARE, OfKind),
    marker("kubebuilder:skipversion", ON_TYPE, BARE, OfKind),
    marker("kubebuilder:unservedversion", ON_TYPE, BARE, OfKind),
    marker(
        "kubebuilder:deprecatedversion",
        ON_TYPE,
        Named(&[optional_text("warning")]),
        OfKind,
    ),
    elsewhere("kubebuilder:object:root"),
    elsewhere("kubebuilder:object:generate"),
    elsewhere("kubebuilder:rbac"),
    elsewhere("kubebuilder:webhook"),
    elsewhere("kubebuilder:webhookconfiguration"),
    elsewhere("kubebuilder:ac:generate"),
    elsewhere("kubebuilder:ac:output:package"),
];

/// The definition with this name, and whether the name is its `items:` form.
pub(crate) fn lookup(name: &str) -> Option<(&'static Definition, bool)> {
    let of_items = name.strip_prefix(ITEMS);
    let is_named = |definition: &&Definition| match of_items {
        Some(short) => definition.has_items_form && definition.name.strip_prefix(VALIDATION) == Some(short),
        None => definition.name == name,
    };
    DEFINITIONS
        .iter()
        .find(is_named)
        .map(|definition| (definition, of_items.is_some()))
}

pub(crate) fn all_names() -> impl Iterator<Item = String> {
    let of_items = DEFINITIONS
        .iter()
        .filter(|it| it.has_items_form)
        .map(|it| it.name.replace(VALIDATION, ITEMS));
    DEFINITIONS
        .iter()
        .map(|definition| definition.name.to_owned())
        .chain(of_items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fixtures_use_every_marker() {
        let fixtures = [
            include_str!("../../tests/fixtures/validation/types.go"),
            include_str!("../../tests/fixtures/values/types.go"),
            include_str!("../../tests/fixtures/shapes/types.go"),
            include_str!("../../tests/fixtures/versions/api/old/types.go"),
            include_str!("../../tests/fixtures/versions/api/v1/types.go"),
            include_str!("../../tests/fixtures/versions/api/v2/types.go"),
            include_str!("../../tests/fixtures/versions/api/v3/types.go"),
        ]
        .concat();
        let is_used = |name: &str| {
            ['=', ':', '\n']
                .iter()
                .any(|next| fixtures.contains(&format!("+{name}{next}")))
        };
        let is_ours = |name: &str| lookup(name).is_some_and(|(it, _)| !matches!(it.effect, Effect::Elsewhere));
        assert_eq!(
            all_names()
                .filter(|name| is_ours(name) && !is_used(name))
                .collect::<Vec<_>>(),
            [""; 0]
        );
    }
}
