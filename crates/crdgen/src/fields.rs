//! The schema of a struct: its fields, their tags, and which of them are required.

use manifix_go::{ast, tag_value};
use serde_json::json;

use crate::index::Declared;
use crate::markers::{self, Setting, Target};
use crate::rules::{marker_mismatch, missing_json_tag};
use crate::schema::{Schema, VALIDATIONS};
use crate::translate::Translator;

pub(crate) struct JsonTag(String);

impl JsonTag {
    pub(crate) fn of(field: &ast::Field) -> Option<Self> {
        tag_value(&field.tag.as_ref()?.value, "json").map(Self)
    }

    pub(crate) fn name(&self) -> &str {
        self.0.split(',').next().unwrap_or_default()
    }

    fn has(&self, option: &str) -> bool {
        self.0.split(',').skip(1).any(|written| written == option)
    }

    fn is_inline(&self) -> bool {
        self.name().is_empty() || self.has("inline")
    }
}

impl<'a> Translator<'a, '_> {
    pub(crate) fn structure(&mut self, Declared { source, decl }: Declared<'a>, own: &[Setting]) -> Schema {
        let is_all_optional = self.index.packages[source.package].setting(markers::OPTIONAL).is_some();
        let mut object = Schema::of_type("object");
        for field in decl.fields() {
            let is_unexported = |name: &ast::Ident| !name.name.starts_with(char::is_uppercase);
            if self.options.ignore_unexported_fields && field.name.first().is_some_and(is_unexported) {
                continue;
            }
            let Some(tag) = JsonTag::of(field) else {
                self.out
                    .report(source.index, missing_json_tag::diagnostic(source.file, field));
                continue;
            };
            if tag.0 == "-" {
                continue;
            }
            let start = source.file.field_span(field).start;
            let settings: Vec<_> = markers::read(source.file.markers_before(start), Target::Field).collect();
            let has = |name: &str| settings.iter().any(|setting| setting.name() == name);
            let is_required = markers::PRESENCE.iter().find(|(name, _)| has(name)).map_or_else(
                || !(is_all_optional || tag.is_inline() || tag.has("omitempty")),
                |(_, is_required)| *is_required,
            );
            let name = tag.name();
            if is_required {
                object.required.insert(name.into());
                for choice in own.iter().filter(|setting| setting.is_choice_of(name)) {
                    self.out
                        .report(source.index, marker_mismatch::required_choice(choice, name));
                }
            }

            let schema = if has(markers::SCHEMALESS) {
                Schema::default()
            } else {
                self.expression(source, &field.typ)
            };
            let mut schema = schema.with("description", self.doc(source, start));
            self.apply(source, &settings, None, &mut schema);
            if tag.is_inline() {
                object.all_of.push(schema);
                continue;
            }
            // The field's own rule is not run once the field is gone.
            if has(markers::IMMUTABLE) && !is_required {
                let rule = format!("!has(oldSelf.{name}) || has(self.{name})");
                object.push(
                    VALIDATIONS,
                    json!({"rule": rule, "message": format!("field {name} is immutable once set")}),
                );
            }
            object.properties.insert(name.into(), schema);
        }
        object
    }
}
