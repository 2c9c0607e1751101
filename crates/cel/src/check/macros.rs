//! The types of loops and bindings.

use manifix_schema::Version;

use super::{Checked, Checker, OPTIONALS_SINCE};
use crate::Type;
use crate::environment::Extension;
use crate::error::{Error, ErrorKind};
use crate::signatures;
use crate::syntax::{Binding, BindingKind, Loop, LoopKind};

const TWO_VARIABLES_SINCE: Version = Version::v1(33);
const SORT_BY_SINCE: Version = Version::v1(35);

impl<'a> Checker<'a> {
    pub(super) fn comprehension(&mut self, each: &'a Loop) -> Checked {
        let range = self.check(&each.range)?;
        let has_two_variables = each.variables.len() == 2;
        if has_two_variables {
            self.require_release(TWO_VARIABLES_SINCE, each.name_span)?;
        }
        if each.kind == LoopKind::SortBy {
            self.require_release(SORT_BY_SINCE, each.name_span)?;
        }
        let variable_types: [&Type; 2] = match &range {
            Type::List(item) if has_two_variables => [&Type::Int, item],
            Type::List(item) => [item, item],
            Type::Map(key, value) if each.kind != LoopKind::SortBy => [key, value],
            Type::Dyn | Type::Variable(_) => {
                self.inference.unify(&Type::Dyn, &range);
                [&Type::Dyn, &Type::Dyn]
            }
            _ => {
                let found = range.to_string();
                return Err(Error::new(each.range.span, ErrorKind::NotIterable { found }));
            }
        };
        let outer_count = self.locals.len();
        for (variable, ty) in each.variables.iter().zip(variable_types) {
            self.locals.push((variable, ty.clone()));
        }
        if let Some(filter) = &each.filter {
            self.expect(filter, &Type::Bool)?;
        }
        let result = self.loop_result(each, variable_types[0].clone())?;
        self.locals.truncate(outer_count);
        Ok(result)
    }

    /// `first` is the type of the loop's first variable.
    fn loop_result(&mut self, each: &'a Loop, first: Type) -> Checked {
        let body = &each.body;
        match each.kind {
            LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne => {
                self.expect(body, &Type::Bool)?;
                Ok(Type::Bool)
            }
            LoopKind::Filter => {
                self.expect(body, &Type::Bool)?;
                Ok(Type::list(first))
            }
            LoopKind::Map => Ok(Type::list(self.check(body)?)),
            LoopKind::TransformMap => Ok(Type::map(first, self.check(body)?)),
            LoopKind::TransformMapEntry => {
                let entries = Type::map(self.inference.fresh(), self.inference.fresh());
                self.expect(body, &entries)?;
                Ok(entries)
            }
            LoopKind::SortBy => {
                let key = self.check(body)?;
                let keys = Type::list(key.clone());
                let mut sorts = signatures::overloads("sort").iter();
                if sorts.any(|sort| self.inference.unify(&keys, &sort.parameters[0])) {
                    return Ok(Type::list(first));
                }
                let kind = ErrorKind::NoOverload {
                    function: "sortBy".to_owned(),
                    is_method: false,
                    found: vec![key.to_string()],
                    signatures: Vec::new(),
                };
                Err(Error::new(each.name_span, kind))
            }
        }
    }

    pub(super) fn binding(&mut self, binding: &'a Binding) -> Checked {
        let bound = if binding.kind != BindingKind::Bind {
            self.require_release(OPTIONALS_SINCE, binding.name_span)?;
            self.content_of_optional(&binding.value)?
        } else if self.environment.extension == Some(Extension::Device) {
            self.check(&binding.value)?
        } else {
            let known = Vec::new();
            return Err(Error::new(binding.name_span, ErrorKind::UnknownFunction { known }));
        };
        self.locals.push((&binding.variable, bound));
        let result = match binding.kind {
            BindingKind::Bind => self.check(&binding.body)?,
            BindingKind::OptMap => Type::optional(self.check(&binding.body)?),
            BindingKind::OptFlatMap => {
                let optional = Type::optional(self.inference.fresh());
                self.expect(&binding.body, &optional)?
            }
        };
        self.locals.pop();
        Ok(result)
    }
}
