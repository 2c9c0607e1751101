//! The schema of one type, in which other named types are only referred to.

use std::collections::HashMap;
use std::rc::Rc;

use manifix_descriptions::Descriptions;
use manifix_go::ast::{self, Expression};

use crate::index::{Declared, Index, Source, identifier};
use crate::markers::{self, Setting};
use crate::resolve::{Marshaler, Resolved, TypeId};
use crate::rules::{float_field, marker_mismatch, unknown_import, unknown_type, unsupported_type};
use crate::schema::Schema;
use crate::{Generated, Options, Origin};

pub(crate) struct Translator<'a, 'o> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) options: &'o Options,
    pub(crate) out: &'o mut Generated,
    /// How many bytes all expansions so far have come to.
    pub(crate) expanded: usize,
    descriptions: Option<&'o Descriptions>,
    schemas: HashMap<TypeId, Rc<Schema>>,
}

impl<'a, 'o> Translator<'a, 'o> {
    pub(crate) fn new(
        index: &'a Index<'a>,
        options: &'o Options,
        descriptions: Option<&'o Descriptions>,
        out: &'o mut Generated,
    ) -> Self {
        Self {
            index,
            options,
            out,
            expanded: 0,
            descriptions,
            schemas: HashMap::new(),
        }
    }

    pub(crate) fn schema(&mut self, id: TypeId) -> Rc<Schema> {
        if let Some(schema) = self.schemas.get(&id) {
            return Rc::clone(schema);
        }
        let schema = Rc::new(match id {
            TypeId::Declared(declared) => self.declared(declared),
            TypeId::Imported(it) if it.id() == "meta/v1.ObjectMeta" && self.options.embedded_object_meta => {
                embedded_metadata()
            }
            TypeId::Imported(imported) => imported.schema(self.descriptions),
        });
        self.schemas.insert(id, Rc::clone(&schema));
        schema
    }

    pub(crate) fn doc(&self, source: Source, start: usize) -> String {
        if self.options.max_desc_len == Some(0) {
            String::new()
        } else {
            source.file.doc(start)
        }
    }

    fn declared(&mut self, number: usize) -> Schema {
        let declared @ Declared { source, decl } = self.index.types[number];
        let settings = declared.settings();
        let stated = settings
            .iter()
            .find(|setting| matches!(setting.name(), markers::TYPE | markers::CONSTANT_ENUM));
        let mut schema = match (self.index.marshaler(number), &decl.spec.typ) {
            (Some(Marshaler::Json), _) if stated.is_some() => Schema::default(),
            (Some(Marshaler::Text), _) => {
                if let Some(setting) = stated.filter(|it| it.name() == markers::TYPE && it.value != "string") {
                    let message = "A type with a `MarshalText` method is always a string.";
                    self.out
                        .report(source.index, marker_mismatch::diagnostic(setting, message));
                }
                Schema::of_type("string")
            }
            (_, Expression::TypeStruct(_)) => self
                .structure(declared, &settings)
                .with("description", self.doc(source, decl.start)),
            (_, expression) => self
                .expression(source, expression)
                .with("description", self.doc(source, decl.start)),
        };
        self.apply(source, &settings, Some(declared), &mut schema);
        schema
    }

    pub(crate) fn apply(
        &mut self,
        source: Source,
        settings: &[Setting],
        owner: Option<Declared<'a>>,
        schema: &mut Schema,
    ) {
        let constants = || owner.map(|declared| markers::constants(self.index, declared));
        for diagnostic in markers::apply(settings, &constants, schema) {
            self.out.report(source.index, diagnostic);
        }
    }

    pub(crate) fn expression(&mut self, source: Source<'a>, expression: &'a Expression) -> Schema {
        match expression {
            Expression::Ident(_) | Expression::Selector(_) => self.name(source, expression),
            Expression::TypePointer(pointer) => self.expression(source, &pointer.typ),
            Expression::TypeSlice(slice) if identifier(&slice.typ) == Some("byte") => {
                Schema::of_type("string").with("format", "byte")
            }
            Expression::TypeSlice(ast::SliceType { typ, .. }) | Expression::TypeArray(ast::ArrayType { typ, .. }) => {
                Schema::list(self.expression(source, typ))
            }
            Expression::TypeMap(map) => {
                if self.index.underlying_scalar(source, &map.key) != Some("string") {
                    self.out
                        .report(source.index, unsupported_type::key(source.file, &map.key));
                }
                Schema::map(self.expression(source, &map.val))
            }
            _ => self.unsupported(source, expression),
        }
    }

    fn unsupported(&mut self, source: Source, expression: &Expression) -> Schema {
        self.out
            .report(source.index, unsupported_type::diagnostic(source.file, expression));
        Schema::anything()
    }

    fn name(&mut self, source: Source<'a>, expression: &'a Expression) -> Schema {
        let span = source.file.span(expression);
        let diagnostic = match self.index.resolve(source, expression) {
            Resolved::Predeclared(name) => return self.scalar(source, expression, name),
            Resolved::Named(id, assumption) => {
                assumption
                    .into_iter()
                    .for_each(|assumption| self.out.assume(assumption));
                let schema = match id {
                    TypeId::Imported(imported) if !imported.is_usable() => return self.unsupported(source, expression),
                    TypeId::Declared(number) if identifier(expression).is_some() => self.local(number),
                    _ => Schema::named(id),
                };
                return Schema {
                    origin: Some(Origin {
                        file: source.index,
                        span,
                    }),
                    ..schema
                };
            }
            // The file that does not parse may well declare it.
            Resolved::Undeclared(package) if self.index.program.packages()[package].is_incomplete => None,
            Resolved::Undeclared(package) => Some(unknown_type::undeclared(
                source.file,
                span,
                &self.index.packages[package],
            )),
            Resolved::NotImported(alias) => Some(unknown_type::not_imported(source.file, span, alias)),
            Resolved::Foreign(path) => Some(
                unknown_type::misspelt_import(source.file, span, &path)
                    .unwrap_or_else(|| unknown_import::diagnostic(source.file, span, &path)),
            ),
            Resolved::Unnamed => return self.unsupported(source, expression),
        };
        self.out
            .diagnostics
            .extend(diagnostic.map(|diagnostic| (source.index, diagnostic)));
        Schema::anything()
    }

    /// A type of the same package. Of a scalar, controller-gen knows enough here for a field's markers to apply.
    fn local(&mut self, mut number: usize) -> Schema {
        let Declared { source, decl } = self.index.types[number];
        // An alias of a named type is passed over, with its doc and its markers.
        match self.index.named(source, &decl.spec.typ).filter(|_| decl.spec.alias) {
            Some(TypeId::Declared(target)) => number = target,
            Some(target) => return Schema::named(target),
            None => {}
        }
        let Declared { source, decl } = self.index.types[number];
        let mut schema = Schema::named(TypeId::Declared(number));
        if self.index.underlying_scalar(source, &decl.spec.typ).is_some() {
            let own = self.schema(TypeId::Declared(number));
            schema = schema.with("type", own.text("type")).with("format", own.text("format"));
        }
        schema
    }

    fn scalar(&mut self, source: Source, expression: &Expression, name: &str) -> Schema {
        match name {
            "string" => Schema::of_type("string"),
            "bool" => Schema::of_type("boolean"),
            "int32" | "uint32" | "rune" => Schema::of_type("integer").with("format", "int32"),
            "int64" | "uint64" => Schema::of_type("integer").with("format", "int64"),
            "float32" | "float64" => {
                if !self.options.allow_floats {
                    self.out
                        .report(source.index, float_field::diagnostic(source.file.span(expression)));
                }
                Schema::of_type("number")
            }
            "any" | "error" | "complex64" | "complex128" => self.unsupported(source, expression),
            _ => Schema::of_type("integer"),
        }
    }
}

fn embedded_metadata() -> Schema {
    let text = || Schema::of_type("string");
    let properties = [
        ("name", text()),
        ("namespace", text()),
        ("labels", Schema::map(text())),
        ("annotations", Schema::map(text())),
        ("finalizers", Schema::list(text())),
    ];
    Schema {
        properties: properties.map(|(name, schema)| (name.into(), schema)).into(),
        ..Schema::of_type("object")
    }
}
