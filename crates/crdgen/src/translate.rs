//! Translates one Go type to a schema, in which other named types are only referred to.

use std::collections::HashMap;
use std::rc::Rc;

use manifix_crd::ValidationRule;
use manifix_descriptions::Descriptions;
use manifix_go::ast::{self, Expression};

use crate::imported::{Marshaler, OBJECT_META};
use crate::index::{DeclaredType, Index, PackageFile};
use crate::markers::catalog::{self, Target};
use crate::markers::{self, ParsedMarker};
use crate::options::Options;
use crate::output::Origin;
use crate::report::Report;
use crate::resolve::Resolved;
use crate::rules::marker_mismatch::Fault as Mismatch;
use crate::rules::{float_field, missing_json_tag, unknown_import, unknown_type, unsupported_type};
use crate::schema::{Schema, TypeId};
use crate::syntax::{JsonTag, identifier, is_exported};
use crate::{apply_markers, imported_schema};

pub(crate) struct Translator<'a, 'r> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) options: &'r Options,
    pub(crate) report: &'r mut Report,
    descriptions: Option<&'r Descriptions>,
    /// Each type is translated once, however often it is used.
    cache: HashMap<TypeId, Rc<Schema>>,
}

impl<'a, 'r> Translator<'a, 'r> {
    pub(crate) fn new(
        index: &'a Index<'a>,
        options: &'r Options,
        descriptions: Option<&'r Descriptions>,
        report: &'r mut Report,
    ) -> Self {
        Self {
            index,
            options,
            report,
            descriptions,
            cache: HashMap::new(),
        }
    }

    pub(crate) fn schema_of(&mut self, id: TypeId) -> Rc<Schema> {
        if let Some(schema) = self.cache.get(&id) {
            return Rc::clone(schema);
        }
        let schema = Rc::new(match id {
            TypeId::Declared(type_index) => self.translate_declared(type_index),
            TypeId::Imported(imported) if imported.id() == OBJECT_META && self.options.embedded_object_meta => {
                embedded_object_meta()
            }
            TypeId::Imported(imported) => imported_schema::schema_of(imported, self.descriptions),
        });
        self.cache.insert(id, Rc::clone(&schema));
        schema
    }

    fn translate_declared(&mut self, type_index: usize) -> Schema {
        let declared = self.index.types[type_index];
        let DeclaredType { source, decl } = declared;
        let markers = declared.markers();
        let type_marker = markers
            .iter()
            .find(|marker| marker.is(catalog::TYPE) || marker.is(catalog::CONSTANT_ENUM));

        let mut schema = match self.index.marshaler(type_index) {
            // Its Go type says nothing about its JSON, so the markers alone describe it.
            Some(Marshaler::Json) if type_marker.is_some() => Schema::default(),
            Some(Marshaler::Text) => {
                if let Some(stated) = type_marker
                    && stated.is(catalog::TYPE)
                    && stated.value != "string"
                {
                    self.report
                        .push(source.index, Mismatch::TextMarshalerNotString.at(stated.marker.span));
                }
                Schema::of_type("string")
            }
            _ => {
                let mut schema = match &decl.spec.typ {
                    Expression::TypeStruct(_) => self.translate_struct(declared, &markers),
                    expression => self.translate_expression(source, expression),
                };
                schema.keywords.description = self.doc_comment(source, decl.start);
                schema
            }
        };

        let is_enum = markers.iter().any(|marker| marker.is(catalog::CONSTANT_ENUM));
        let constants = if is_enum {
            apply_markers::constants_of(self.index, declared)
        } else {
            Vec::new()
        };
        self.apply_markers(source, &markers, &constants, &mut schema);
        schema
    }

    fn translate_struct(&mut self, declared: DeclaredType<'a>, struct_markers: &[ParsedMarker]) -> Schema {
        let source = declared.source;
        let mut object = Schema::of_type("object");
        for field in declared.decl.fields() {
            let is_unexported = field.name.first().is_some_and(|name| !is_exported(name));
            if is_unexported && self.options.ignore_unexported_fields {
                continue;
            }
            match JsonTag::of(field) {
                None => self
                    .report
                    .push(source.index, missing_json_tag::diagnostic(source.file, field)),
                Some(tag) if tag.omits_field() => {}
                Some(tag) => self.add_field(&mut object, source, field, &tag, struct_markers),
            }
        }
        object
    }

    fn add_field(
        &mut self,
        object: &mut Schema,
        source: PackageFile<'a>,
        field: &'a ast::Field,
        tag: &JsonTag,
        struct_markers: &[ParsedMarker],
    ) {
        let name = tag.name();
        let start = source.file.field_span(field).start;
        let markers = markers::parse_all(source.file.markers_before(start), Target::Field);
        let has_marker = |name: &str| markers.iter().any(|marker| marker.is(name));

        let is_required = self.is_required(source, tag, &markers);
        if is_required {
            object.required.insert(name.into());
            for choice in struct_markers.iter().filter(|marker| marker.is_choice_of(name)) {
                let fault = Mismatch::RequiredInChoice { field: name.into() };
                self.report.push(source.index, fault.at(choice.marker.span));
            }
        }

        let mut schema = if has_marker(catalog::SCHEMALESS) {
            Schema::default()
        } else {
            self.translate_expression(source, &field.typ)
        };
        schema.keywords.description = self.doc_comment(source, start);
        self.apply_markers(source, &markers, &[], &mut schema);
        if tag.is_inline() {
            object.all_of.push(schema);
            return;
        }
        // The field's own rule does not run once the field is gone, so its parent forbids removing it.
        if has_marker(catalog::IMMUTABLE) && !is_required {
            let rule = format!("!has(oldSelf.{name}) || has(self.{name})");
            let message = format!("field {name} is immutable once set");
            object.keywords.x_validations.push(ValidationRule::new(rule, message));
        }
        object.properties.insert(name.into(), schema);
    }

    fn is_required(&self, source: PackageFile, tag: &JsonTag, field_markers: &[ParsedMarker]) -> bool {
        for (name, is_required) in catalog::REQUIREDNESS {
            if field_markers.iter().any(|marker| marker.is(name)) {
                return is_required;
            }
        }
        let is_package_optional = self.index.packages[source.package].marker(catalog::OPTIONAL).is_some();
        let may_be_omitted = tag.has_option("omitempty") || tag.has_option("omitzero");
        !(is_package_optional || tag.is_inline() || may_be_omitted)
    }

    fn translate_expression(&mut self, source: PackageFile<'a>, expression: &'a Expression) -> Schema {
        match expression {
            Expression::Ident(_) | Expression::Selector(_) => self.translate_name(source, expression),
            Expression::TypePointer(pointer) => self.translate_expression(source, &pointer.typ),
            Expression::TypeSlice(slice) if identifier(&slice.typ) == Some("byte") => {
                Schema::formatted("string", "byte")
            }
            Expression::TypeSlice(slice) => Schema::list(self.translate_expression(source, &slice.typ)),
            Expression::TypeArray(array) => Schema::list(self.translate_expression(source, &array.typ)),
            Expression::TypeMap(map) => {
                if !self.index.is_map_key(source, &map.key) {
                    self.report
                        .push(source.index, unsupported_type::map_key(source.file, &map.key));
                }
                Schema::map(self.translate_expression(source, &map.val))
            }
            _ => self.report_unsupported(source, expression),
        }
    }

    fn translate_name(&mut self, source: PackageFile<'a>, expression: &'a Expression) -> Schema {
        let file = source.file;
        let span = file.span(expression);
        let diagnostic = match self.index.resolve(source, expression) {
            Resolved::Predeclared(name) => return self.translate_predeclared(source, expression, name),
            Resolved::Named(id, assumption) => {
                if let Some(assumption) = assumption {
                    self.report.assume(assumption);
                }
                return self.translate_reference(source, expression, id);
            }
            Resolved::Unnamed => return self.report_unsupported(source, expression),
            // The file that does not parse may well declare it.
            Resolved::Undeclared(package) if self.index.program.packages()[package].is_incomplete => {
                return Schema::anything();
            }
            Resolved::Undeclared(package) => unknown_type::undeclared(file, span, &self.index.packages[package]),
            Resolved::NotImported(alias) => unknown_type::not_imported(file, span, alias),
            Resolved::Foreign(path) => unknown_type::misspelt_imported_type(file, span, &path)
                .unwrap_or_else(|| unknown_import::diagnostic(file, span, &path)),
        };
        self.report.push(source.index, diagnostic);
        Schema::anything()
    }

    /// `expression` names the type `id`.
    fn translate_reference(&mut self, source: PackageFile, expression: &Expression, id: TypeId) -> Schema {
        let mut schema = match id {
            TypeId::Imported(imported) if !imported.has_schema() => return self.report_unsupported(source, expression),
            TypeId::Declared(type_index) if identifier(expression).is_some() => self.reference_to_local(type_index),
            _ => Schema::reference_to(id),
        };
        if let Some(collection) = self.index.underlying_collection(id) {
            schema.keywords.r#type = Some(collection.into());
        }
        schema.origin = Some(Origin {
            file: source.index,
            span: source.file.span(expression),
        });
        schema
    }

    /// A type of the same package. Of a scalar, controller-gen knows enough here for a field's markers to apply.
    fn reference_to_local(&mut self, type_index: usize) -> Schema {
        // An alias of a named type is passed over, with its doc comment and its markers.
        let id = self.alias_target(type_index).unwrap_or(TypeId::Declared(type_index));
        let mut schema = Schema::reference_to(id);
        let TypeId::Declared(target) = id else {
            return schema;
        };
        let DeclaredType { source, decl } = self.index.types[target];
        if self.index.underlying_scalar(source, &decl.spec.typ).is_some() {
            let scalar = self.schema_of(id);
            schema.keywords.r#type.clone_from(&scalar.keywords.r#type);
            schema.keywords.format.clone_from(&scalar.keywords.format);
        }
        schema
    }

    fn alias_target(&self, type_index: usize) -> Option<TypeId> {
        let DeclaredType { source, decl } = self.index.types[type_index];
        if !decl.spec.alias {
            return None;
        }
        self.index.named_type(source, &decl.spec.typ)
    }

    fn translate_predeclared(&mut self, source: PackageFile, expression: &Expression, name: &str) -> Schema {
        match name {
            "string" => Schema::of_type("string"),
            "bool" => Schema::of_type("boolean"),
            "int32" | "uint32" | "rune" => Schema::formatted("integer", "int32"),
            "int64" | "uint64" => Schema::formatted("integer", "int64"),
            "float32" | "float64" => {
                if !self.options.allow_floats {
                    self.report
                        .push(source.index, float_field::diagnostic(source.file.span(expression)));
                }
                Schema::of_type("number")
            }
            "any" | "error" | "complex64" | "complex128" => self.report_unsupported(source, expression),
            _ => Schema::of_type("integer"),
        }
    }

    /// Returns the schema that stands in for the type.
    fn report_unsupported(&mut self, source: PackageFile, expression: &Expression) -> Schema {
        self.report
            .push(source.index, unsupported_type::diagnostic(source.file, expression));
        Schema::anything()
    }

    fn apply_markers(
        &mut self,
        source: PackageFile,
        markers: &[ParsedMarker],
        constants: &[String],
        schema: &mut Schema,
    ) {
        apply_markers::apply(markers, source.index, constants, schema, self.report);
    }

    /// Of the type or the field that starts at the offset `start`.
    fn doc_comment(&self, source: PackageFile, start: usize) -> String {
        if self.options.max_desc_len == Some(0) {
            return String::new();
        }
        source.file.doc(start)
    }
}

/// What controller-gen's `generateEmbeddedObjectMeta` makes of `ObjectMeta`.
fn embedded_object_meta() -> Schema {
    let string = || Schema::of_type("string");
    let mut object = Schema::of_type("object");
    object.properties.extend([
        ("name".into(), string()),
        ("namespace".into(), string()),
        ("labels".into(), Schema::map(string())),
        ("annotations".into(), Schema::map(string())),
        ("finalizers".into(), Schema::list(string())),
    ]);
    object
}
