//! The types of lists, maps and structs that are written out.

use super::inference::is_at_least_as_general;
use super::{Checked, Checker, OPTIONALS_SINCE};
use crate::Type;
use crate::environment::Extension;
use crate::error::{Error, ErrorKind};
use crate::syntax::{Element, Expr, Word};

impl<'a> Checker<'a> {
    pub(super) fn list(&mut self, items: &'a [Element]) -> Checked {
        let mut item_types = Vec::new();
        for item in items {
            item_types.push(self.element(item)?);
        }
        Ok(Type::list(self.join(item_types)))
    }

    pub(super) fn map(&mut self, entries: &'a [(Expr, Element)]) -> Checked {
        let mut key_types = Vec::new();
        let mut value_types = Vec::new();
        for (key, value) in entries {
            key_types.push(self.check(key)?);
            value_types.push(self.element(value)?);
        }
        Ok(Type::map(self.join(key_types), self.join(value_types)))
    }

    pub(super) fn object(&mut self, name: &Word, fields: &'a [(Word, Element)]) -> Checked {
        let has_mutations = self.environment.extension == Some(Extension::Mutation);
        let ty = match name.text.split('.').next() {
            Some("google") => return Err(Error::new(name.span, ErrorKind::Unsupported)),
            Some("Object") if has_mutations => Type::apply_configuration(&name.text),
            _ if has_mutations && name.text == "JSONPatch" => Type::json_patch(),
            _ => return Err(Error::new(name.span, ErrorKind::UnknownType)),
        };
        for (field, element) in fields {
            let expected = match &ty {
                Type::Object(object) => self.field(object, field, name.span)?,
                _ => Type::Dyn,
            };
            if element.is_optional {
                self.expect(&element.value, &Type::optional(expected))?;
            } else {
                self.expect(&element.value, &expected)?;
            }
        }
        Ok(ty)
    }

    fn element(&mut self, element: &'a Element) -> Checked {
        if !element.is_optional {
            return self.check(&element.value);
        }
        self.require_release(OPTIONALS_SINCE, element.value.span)?;
        self.content_of_optional(&element.value)
    }

    /// Checks that `expr` is an optional, and gives the type of its value.
    pub(super) fn content_of_optional(&mut self, expr: &'a Expr) -> Checked {
        let content = self.inference.fresh();
        match self.expect(expr, &Type::optional(content.clone()))? {
            Type::Dyn => Ok(Type::Dyn),
            _ => Ok(self.inference.resolve(&content)),
        }
    }

    /// The type that covers all `types`. Whether they may differ is decided once they are final.
    fn join(&mut self, types: Vec<Type>) -> Type {
        let mut types = types.into_iter();
        let mut joined = types.next().unwrap_or_else(|| self.inference.fresh());
        for ty in types {
            if !self.inference.unify(&joined, &ty) {
                joined = Type::Dyn;
            } else if !is_at_least_as_general(&joined, &ty) {
                joined = ty;
            }
        }
        joined
    }
}
