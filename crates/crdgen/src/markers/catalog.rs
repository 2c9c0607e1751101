//! Every marker of controller-gen v0.23.0: its name, where it counts, its arguments and what it does.

use manifix_go::marker::Arguments::{self, Named, Single};
use manifix_go::marker::{Kind, Parameter};

use self::Effect::{LookedUp, OfKind, Set};

pub(crate) const TYPE: &str = "kubebuilder:validation:Type";
pub(crate) const OPTIONAL: &str = "kubebuilder:validation:Optional";
const REQUIRED: &str = "kubebuilder:validation:Required";
pub(crate) const SCHEMALESS: &str = "kubebuilder:validation:Schemaless";
pub(crate) const IMMUTABLE: &str = "k8s:immutable";
pub(crate) const CONSTANT_ENUM: &str = "k8s:enum";
pub(crate) const GROUP_NAME: &str = "groupName";
pub(crate) const VERSION_NAME: &str = "versionName";
pub(crate) const SKIP: &str = "kubebuilder:skip";

/// The markers that say whether a field is required. Of those that a field has, the first here decides.
pub(crate) const REQUIREDNESS: [(&str, bool); 6] = [
    (OPTIONAL, false),
    (REQUIRED, true),
    ("optional", false),
    ("k8s:optional", false),
    ("required", true),
    ("k8s:required", true),
];

const VALIDATION_PREFIX: &str = "kubebuilder:validation:";
const ITEMS_PREFIX: &str = "kubebuilder:validation:items:";

/// What a marker can be attached to.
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
    /// It may also be written with `items:`, to apply to the items of a list.
    has_items_form: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Sets a keyword of the schema to the argument, or to true if the marker takes none.
    Set(Keyword, Needs),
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
    /// A required value must not be empty either.
    NotEmpty,
    /// A rule on how many of some fields are set.
    Choice(Choice),
    /// Allows just the constants that are declared with the type.
    ConstantEnum,
    /// It is about the CRD, and so counts only on a kind.
    OfKind(KindSetting),
    /// It does nothing by itself. The code that it concerns looks for it by name.
    LookedUp,
    /// It is for another of controller-gen's generators.
    OtherGenerator,
}

/// The keywords of a schema that a marker sets without further ado.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Type,
    Format,
    Nullable,
    Example,
    Enum,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    Pattern,
    MinItems,
    MaxItems,
    UniqueItems,
    MinProperties,
    MaxProperties,
    EmbeddedResource,
    IntOrString,
    PreserveUnknownFields,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    AtMost,
    Exactly,
    AtLeast,
}

/// What a marker on a kind says about its CRD.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KindSetting {
    Resource,
    StatusSubresource,
    ScaleSubresource,
    PrinterColumn,
    SelectableField,
    Metadata,
    StorageVersion,
    SkipVersion,
    UnservedVersion,
    DeprecatedVersion,
}

const ON_PACKAGE: &[Target] = &[Target::Package];
const ON_TYPE: &[Target] = &[Target::Type];
const ON_FIELD: &[Target] = &[Target::Field];
const ON_FIELD_OR_TYPE: &[Target] = &[Target::Field, Target::Type];
const ON_FIELD_OR_PACKAGE: &[Target] = &[Target::Field, Target::Package];
const NO_ARGUMENTS: Arguments = Arguments::None;

const fn marker(name: &'static str, targets: &'static [Target], arguments: Arguments, effect: Effect) -> Definition {
    Definition {
        name,
        targets,
        arguments,
        effect,
        has_items_form: false,
    }
}

/// A marker for fields and types that has an `items:` form.
const fn validation(name: &'static str, arguments: Arguments, effect: Effect) -> Definition {
    Definition {
        name,
        targets: ON_FIELD_OR_TYPE,
        arguments,
        effect,
        has_items_form: true,
    }
}

const fn choice(name: &'static str, choice: Choice) -> Definition {
    marker(name, ON_TYPE, Single(Kind::Strings), Effect::Choice(choice))
}

const fn other_generator(name: &'static str) -> Definition {
    marker(name, &[], NO_ARGUMENTS, Effect::OtherGenerator)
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

/// In the order in which they are applied, as some depend on what others have set.
static DEFINITIONS: &[Definition] = &[
    validation(TYPE, Single(Kind::String), Set(Keyword::Type, Needs::Nothing)),
    validation(
        "kubebuilder:validation:XIntOrString",
        NO_ARGUMENTS,
        Set(Keyword::IntOrString, Needs::Nothing),
    ),
    marker(CONSTANT_ENUM, ON_TYPE, NO_ARGUMENTS, Effect::ConstantEnum),
    validation(
        "kubebuilder:validation:Maximum",
        Single(Kind::Number),
        Set(Keyword::Maximum, Needs::Number),
    ),
    validation(
        "kubebuilder:validation:Minimum",
        Single(Kind::Number),
        Set(Keyword::Minimum, Needs::Number),
    ),
    validation(
        "kubebuilder:validation:MultipleOf",
        Single(Kind::Number),
        Set(Keyword::MultipleOf, Needs::Number),
    ),
    validation(
        "kubebuilder:validation:ExclusiveMaximum",
        Single(Kind::Bool),
        Set(Keyword::ExclusiveMaximum, Needs::Number),
    ),
    validation(
        "kubebuilder:validation:ExclusiveMinimum",
        Single(Kind::Bool),
        Set(Keyword::ExclusiveMinimum, Needs::Number),
    ),
    validation(
        "kubebuilder:validation:MaxLength",
        Single(Kind::Int),
        Set(Keyword::MaxLength, Needs::Text),
    ),
    validation(
        "kubebuilder:validation:MinLength",
        Single(Kind::Int),
        Set(Keyword::MinLength, Needs::Text),
    ),
    validation(
        "kubebuilder:validation:Pattern",
        Single(Kind::String),
        Set(Keyword::Pattern, Needs::Text),
    ),
    validation(
        "kubebuilder:validation:MaxItems",
        Single(Kind::Int),
        Set(Keyword::MaxItems, Needs::List),
    ),
    validation(
        "kubebuilder:validation:MinItems",
        Single(Kind::Int),
        Set(Keyword::MinItems, Needs::List),
    ),
    validation(
        "kubebuilder:validation:UniqueItems",
        Single(Kind::Bool),
        Set(Keyword::UniqueItems, Needs::List),
    ),
    validation(
        "kubebuilder:validation:MaxProperties",
        Single(Kind::Int),
        Set(Keyword::MaxProperties, Needs::Object),
    ),
    validation(
        "kubebuilder:validation:MinProperties",
        Single(Kind::Int),
        Set(Keyword::MinProperties, Needs::Object),
    ),
    validation(
        "kubebuilder:validation:Enum",
        Single(Kind::List),
        Set(Keyword::Enum, Needs::Nothing),
    ),
    validation(
        "kubebuilder:validation:Format",
        Single(Kind::String),
        Set(Keyword::Format, Needs::Nothing),
    ),
    validation(
        "kubebuilder:validation:XPreserveUnknownFields",
        NO_ARGUMENTS,
        Set(Keyword::PreserveUnknownFields, Needs::Nothing),
    ),
    validation(
        "kubebuilder:validation:XEmbeddedResource",
        NO_ARGUMENTS,
        Set(Keyword::EmbeddedResource, Needs::Nothing),
    ),
    validation("kubebuilder:validation:XValidation", Named(RULE), Effect::Rule),
    marker(IMMUTABLE, ON_FIELD, NO_ARGUMENTS, Effect::Immutable),
    choice("kubebuilder:validation:AtMostOneOf", Choice::AtMost),
    choice("kubebuilder:validation:ExactlyOneOf", Choice::Exactly),
    choice("kubebuilder:validation:AtLeastOneOf", Choice::AtLeast),
    marker("default", ON_FIELD, Single(Kind::Any), Effect::JsonDefault),
    marker("kubebuilder:default", ON_FIELD, Single(Kind::Any), Effect::Default),
    marker(
        "kubebuilder:example",
        ON_FIELD,
        Single(Kind::Any),
        Set(Keyword::Example, Needs::Nothing),
    ),
    marker("kubebuilder:title", ON_FIELD_OR_TYPE, Single(Kind::Any), Effect::Title),
    marker(
        "kubebuilder:externalDocs",
        ON_FIELD_OR_TYPE,
        Named(DOCS),
        Effect::ExternalDocs,
    ),
    marker(
        "kubebuilder:pruning:PreserveUnknownFields",
        ON_FIELD_OR_TYPE,
        NO_ARGUMENTS,
        Set(Keyword::PreserveUnknownFields, Needs::Nothing),
    ),
    marker(
        "kubebuilder:validation:EmbeddedResource",
        ON_FIELD,
        NO_ARGUMENTS,
        Set(Keyword::EmbeddedResource, Needs::Nothing),
    ),
    marker(
        "nullable",
        ON_FIELD,
        NO_ARGUMENTS,
        Set(Keyword::Nullable, Needs::Nothing),
    ),
    marker("listType", ON_FIELD_OR_TYPE, Single(Kind::String), Effect::ListType),
    marker("k8s:listType", ON_FIELD_OR_TYPE, Single(Kind::String), Effect::ListType),
    marker("listMapKey", ON_FIELD_OR_TYPE, Single(Kind::String), Effect::ListKey),
    marker(
        "k8s:listMapKey",
        ON_FIELD_OR_TYPE,
        Single(Kind::String),
        Effect::ListKey,
    ),
    marker(
        "k8s:maxItems",
        ON_FIELD,
        Single(Kind::Int),
        Set(Keyword::MaxItems, Needs::List),
    ),
    marker(
        "k8s:minimum",
        ON_FIELD,
        Single(Kind::Number),
        Set(Keyword::Minimum, Needs::Number),
    ),
    marker(
        "k8s:maximum",
        ON_FIELD,
        Single(Kind::Number),
        Set(Keyword::Maximum, Needs::Number),
    ),
    marker(
        "mapType",
        ON_FIELD_OR_TYPE,
        Single(Kind::String),
        Effect::MapType(Needs::Object),
    ),
    marker(
        "structType",
        ON_FIELD_OR_TYPE,
        Single(Kind::String),
        Effect::MapType(Needs::Struct),
    ),
    marker(SCHEMALESS, ON_FIELD, NO_ARGUMENTS, LookedUp),
    marker(OPTIONAL, ON_FIELD_OR_PACKAGE, NO_ARGUMENTS, LookedUp),
    marker(REQUIRED, ON_FIELD_OR_PACKAGE, NO_ARGUMENTS, LookedUp),
    marker("optional", ON_FIELD, NO_ARGUMENTS, LookedUp),
    marker("required", ON_FIELD, NO_ARGUMENTS, LookedUp),
    marker("k8s:optional", ON_FIELD, NO_ARGUMENTS, LookedUp),
    marker("k8s:required", ON_FIELD, NO_ARGUMENTS, Effect::NotEmpty),
    marker(GROUP_NAME, ON_PACKAGE, Single(Kind::String), LookedUp),
    marker(VERSION_NAME, ON_PACKAGE, Single(Kind::String), LookedUp),
    marker(SKIP, ON_PACKAGE, NO_ARGUMENTS, LookedUp),
    marker(
        "kubebuilder:resource",
        ON_TYPE,
        Named(RESOURCE),
        OfKind(KindSetting::Resource),
    ),
    marker(
        "kubebuilder:subresource:status",
        ON_TYPE,
        NO_ARGUMENTS,
        OfKind(KindSetting::StatusSubresource),
    ),
    marker(
        "kubebuilder:subresource:scale",
        ON_TYPE,
        Named(SCALE),
        OfKind(KindSetting::ScaleSubresource),
    ),
    marker(
        "kubebuilder:printcolumn",
        ON_TYPE,
        Named(COLUMN),
        OfKind(KindSetting::PrinterColumn),
    ),
    marker(
        "kubebuilder:selectablefield",
        ON_TYPE,
        Named(&[text("JSONPath")]),
        OfKind(KindSetting::SelectableField),
    ),
    marker(
        "kubebuilder:metadata",
        ON_TYPE,
        Named(METADATA),
        OfKind(KindSetting::Metadata),
    ),
    marker(
        "kubebuilder:storageversion",
        ON_TYPE,
        NO_ARGUMENTS,
        OfKind(KindSetting::StorageVersion),
    ),
    marker(
        "kubebuilder:skipversion",
        ON_TYPE,
        NO_ARGUMENTS,
        OfKind(KindSetting::SkipVersion),
    ),
    marker(
        "kubebuilder:unservedversion",
        ON_TYPE,
        NO_ARGUMENTS,
        OfKind(KindSetting::UnservedVersion),
    ),
    marker(
        "kubebuilder:deprecatedversion",
        ON_TYPE,
        Named(&[optional_text("warning")]),
        OfKind(KindSetting::DeprecatedVersion),
    ),
    other_generator("kubebuilder:object:root"),
    other_generator("kubebuilder:object:generate"),
    other_generator("kubebuilder:rbac"),
    other_generator("kubebuilder:webhook"),
    other_generator("kubebuilder:webhookconfiguration"),
    other_generator("kubebuilder:ac:generate"),
    other_generator("kubebuilder:ac:output:package"),
];

impl Definition {
    /// Markers are applied in this order, whatever the order in which they are written.
    pub(crate) fn position(&self) -> Option<usize> {
        DEFINITIONS.iter().position(|definition| definition.name == self.name)
    }
}

/// What a marker's name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub(crate) definition: &'static Definition,
    /// The name is the definition's `items:` form.
    pub(crate) is_for_items: bool,
}

pub(crate) fn lookup(name: &str) -> Option<Lookup> {
    let after_items = name.strip_prefix(ITEMS_PREFIX);
    let definition = DEFINITIONS.iter().find(|definition| match after_items {
        Some(rest) => definition.has_items_form && definition.name.strip_prefix(VALIDATION_PREFIX) == Some(rest),
        None => definition.name == name,
    })?;
    Some(Lookup {
        definition,
        is_for_items: after_items.is_some(),
    })
}

/// With the `items:` forms.
pub(crate) fn all_names() -> Vec<String> {
    let mut names: Vec<_> = DEFINITIONS
        .iter()
        .map(|definition| definition.name.to_owned())
        .collect();
    for definition in DEFINITIONS {
        if definition.has_items_form {
            names.push(definition.name.replace(VALIDATION_PREFIX, ITEMS_PREFIX));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fixtures_use_every_marker() {
        let fixtures = [
            include_str!("../../tests/fixtures/validation/types.go"),
            include_str!("../../tests/fixtures/declarative/types.go"),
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
        let is_for_crds =
            |name: &str| lookup(name).is_some_and(|found| found.definition.effect != Effect::OtherGenerator);
        let mut unused = all_names();
        unused.retain(|name| is_for_crds(name) && !is_used(name));
        assert_eq!(unused, [""; 0]);
    }
}
