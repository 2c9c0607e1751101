//! Gives each node of a tree its type, and finds the names and types that the server refuses.

mod calls;
mod collections;
mod constants;
mod inference;
mod macros;

use std::collections::BTreeMap;

use manifix_diagnostic::Span;
use manifix_schema::Version;

use crate::error::{Error, ErrorKind};
use crate::escaping::{escape, is_reserved};
use crate::signatures::Overload;
use crate::syntax::{Expr, Kind, Select, SelectMode, Word};
use crate::types::Object;
use crate::{Environment, Type};
use inference::Inference;

const OPTIONALS_SINCE: Version = Version::v1(29);

/// Before this release, a field `namespace` of a schema can only be read as `__namespace__`.
const RESERVED_FIELD_NAMES_SINCE: Version = Version::v1(32);

const TYPE_NAMES: &str = "bool bytes double int list map null_type optional_type string type uint net.CIDR net.IP";

/// What the checker has learnt, by the ids of the nodes.
#[derive(Debug, Default)]
pub(crate) struct Annotations {
    types: Vec<Type>,
    /// For each call, those that fit. With an argument of type `dyn` there may be several.
    overloads: Vec<Vec<&'static Overload>>,
    pub(crate) first_uses: BTreeMap<&'static str, Span>,
}

impl Annotations {
    pub(crate) fn type_of(&self, expr: &Expr) -> &Type {
        &self.types[expr.id]
    }

    pub(crate) fn overloads_of(&self, call: &Expr) -> &[&'static Overload] {
        &self.overloads[call.id]
    }
}

type Checked<T = Type> = Result<T, Error>;

pub(crate) fn check(root: &Expr, environment: &Environment) -> Checked<Annotations> {
    // The root is made last, and so has the highest id.
    let node_count = root.id + 1;
    let mut checker = Checker {
        environment,
        inference: Inference::default(),
        locals: Vec::new(),
        annotations: Annotations {
            types: vec![Type::Dyn; node_count],
            overloads: vec![Vec::new(); node_count],
            first_uses: BTreeMap::new(),
        },
    };
    let outcome = checker.check(root);
    let mut annotations = checker.annotations;
    for ty in &mut annotations.types {
        *ty = checker.inference.finish(ty);
    }
    if checker.inference.has_given_up() {
        return Err(Error::new(root.span, ErrorKind::Unsupported));
    }
    outcome?;
    constants::check(root, &annotations, environment.release)?;
    Ok(annotations)
}

struct Checker<'a> {
    environment: &'a Environment,
    inference: Inference,
    /// The variables of the macros around the node, the innermost last.
    locals: Vec<(&'a str, Type)>,
    annotations: Annotations,
}

impl<'a> Checker<'a> {
    fn check(&mut self, expr: &'a Expr) -> Checked {
        let ty = match &expr.kind {
            Kind::Literal(value) => Ok(value.literal_type()),
            Kind::Name(name) => self.name(name, expr.span),
            Kind::Select(select) => self.select(select),
            Kind::Call(call) => self.call(call, expr.id),
            Kind::Logic(_, operands) => self.logic(operands),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Struct(name, fields) => self.object(name, fields),
            Kind::Loop(each) => self.comprehension(each),
            Kind::Binding(binding) => self.binding(binding),
        };
        let ty = self.inference.resolve(&ty?);
        self.annotations.types[expr.id] = ty.clone();
        Ok(ty)
    }

    /// Checks `expr`, and that it fits `expected`.
    fn expect(&mut self, expr: &'a Expr, expected: &Type) -> Checked {
        let found = self.check(expr)?;
        if self.inference.unify(&found, expected) {
            return Ok(found);
        }
        let kind = ErrorKind::WrongType {
            expected: expected.to_string(),
            found: found.to_string(),
        };
        Err(Error::new(expr.span, kind))
    }

    fn require_release(&self, since: Version, span: Span) -> Checked<()> {
        if self.environment.release < since {
            return Err(Error::new(span, ErrorKind::TooNew { since }));
        }
        Ok(())
    }

    fn logic(&mut self, operands: &'a [Expr]) -> Checked {
        for operand in operands {
            self.expect(operand, &Type::Bool)?;
        }
        Ok(Type::Bool)
    }

    fn name(&mut self, name: &str, span: Span) -> Checked {
        if let Some((_, ty)) = self.locals.iter().rfind(|(local, _)| *local == name) {
            return Ok(ty.clone());
        }
        if let Some((&variable, ty)) = self.environment.variables.get_key_value(name) {
            self.annotations.first_uses.entry(variable).or_insert(span);
            return Ok(ty.clone());
        }
        if name.starts_with("google.protobuf.") || TYPE_NAMES.split(' ').any(|known| known == name) {
            return Ok(Type::Type);
        }
        let locals = self.locals.iter().map(|(local, _)| *local);
        let in_scope = locals.chain(self.environment.variables.keys().copied());
        let in_scope = in_scope.map(str::to_owned).collect();
        Err(Error::new(span, ErrorKind::UnknownVariable { in_scope }))
    }

    fn select(&mut self, select: &'a Select) -> Checked {
        let Select { operand, field, mode } = select;
        let operand_type = self.check(operand)?;
        if *mode == SelectMode::Optional {
            self.require_release(OPTIONALS_SINCE, Span::new(operand.span.end, field.span.end))?;
        }
        let (owner, is_optional) = match &operand_type {
            Type::Optional(value) => (value.as_ref(), true),
            other => (other, *mode == SelectMode::Optional),
        };
        let field_type = match owner {
            Type::Map(_, value) => value.as_ref().clone(),
            Type::Object(object) => self.field(object, field, operand.span)?,
            Type::Dyn | Type::Any | Type::Variable(_) => {
                self.inference.unify(&Type::Dyn, owner);
                Type::Dyn
            }
            _ => {
                let kind = ErrorKind::NoFields {
                    owner: operand.span,
                    found: owner.to_string(),
                };
                return Err(Error::new(field.span, kind));
            }
        };
        Ok(match mode {
            SelectMode::Presence => Type::Bool,
            _ if is_optional => Type::optional(field_type),
            _ => field_type,
        })
    }

    fn field(&self, object: &Object, field: &Word, owner: Span) -> Checked {
        if object.is_open {
            return Ok(Type::Dyn);
        }
        let mut found = object.fields.get(&field.text);
        if found.is_none() && is_reserved(&field.text) && self.environment.release >= RESERVED_FIELD_NAMES_SINCE {
            found = escape(&field.text).and_then(|escaped| object.fields.get(&escaped));
        }
        match found {
            Some(declaration) => Ok(declaration.ty.clone()),
            None => {
                let fields = object.fields.keys().cloned().collect();
                Err(Error::new(field.span, ErrorKind::UnknownField { owner, fields }))
            }
        }
    }
}
