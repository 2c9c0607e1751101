//! Checks what is written out in a typed tree: patterns, templates, converted constants, and mixed lists and maps.

use manifix_schema::Version;

use super::{Annotations, Checked};
use crate::Type;
use crate::error::{Error, ErrorKind, Failure, FormatError};
use crate::library::{conversions, template};
use crate::syntax::{Call, Element, Expr, Kind};

/// Before this release, `dyn` may stand beside any other type in a list or a map.
const EXACT_MEMBERS_SINCE: Version = Version::v1(29);

pub(super) fn check(root: &Expr, annotations: &Annotations, release: Version) -> Checked<()> {
    Walker { annotations, release }.visit(root, false)
}

struct Walker<'a> {
    annotations: &'a Annotations,
    release: Version,
}

impl Walker<'_> {
    /// Anywhere inside a call of `format`, types may be mixed.
    fn visit(&self, expr: &Expr, mut is_in_format: bool) -> Checked<()> {
        match &expr.kind {
            Kind::Call(call) => {
                is_in_format |= call.function.text == "format";
                self.check_call(call)?;
            }
            Kind::List(items) if !is_in_format => self.check_alike(items.iter().map(|item| self.typed(item)))?,
            Kind::Map(entries) if !is_in_format => {
                self.check_alike(entries.iter().map(|(key, _)| (key, self.annotations.type_of(key))))?;
                self.check_alike(entries.iter().map(|(_, value)| self.typed(value)))?;
            }
            _ => {}
        }
        let mut children = expr.kind.children().into_iter();
        children.try_for_each(|child| self.visit(child, is_in_format))
    }

    fn typed<'e>(&'e self, element: &'e Element) -> (&'e Expr, &'e Type) {
        match self.annotations.type_of(&element.value) {
            Type::Optional(content) if element.is_optional => (&element.value, content),
            ty => (&element.value, ty),
        }
    }

    fn check_alike<'e>(&self, mut members: impl Iterator<Item = (&'e Expr, &'e Type)>) -> Checked<()> {
        let Some((_, first)) = members.next() else {
            return Ok(());
        };
        let is_excused = |ty| self.release < EXACT_MEMBERS_SINCE && (has_dyn(first) || has_dyn(ty));
        match members.find(|&(_, ty)| ty != first && !is_excused(ty)) {
            None => Ok(()),
            Some((member, found)) => {
                let kind = ErrorKind::MixedLiteral {
                    first: first.to_string(),
                    found: found.to_string(),
                };
                Err(Error::new(member.span, kind))
            }
        }
    }

    fn check_call(&self, call: &Call) -> Checked<()> {
        let function = call.function.text.as_str();
        match (function, call.arguments.as_slice()) {
            ("matches" | "find" | "findAll", [_, written, ..]) => {
                match written.as_string_literal().map(manifix_goregex::translate) {
                    Some(Err(error)) => Err(Error::new(written.span, ErrorKind::BadPattern(error))),
                    _ => Ok(()),
                }
            }
            ("format", [template, values]) => self.check_template(template, values),
            // The server converts a constant once, when it compiles.
            (_, [argument]) if let Some(constant) = argument.as_literal() => {
                match conversions::call(function, constant) {
                    Some(Err(failure)) if failure != Failure::Unsupported => {
                        let function = function.to_owned();
                        Err(Error::new(argument.span, ErrorKind::BadConstant { function }))
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn check_template(&self, template: &Expr, values: &Expr) -> Checked<()> {
        let (Some(text), Kind::List(items)) = (template.as_string_literal(), &values.kind) else {
            return Ok(());
        };
        let fault = |expr: &Expr, error| Error::new(expr.span, ErrorKind::BadFormat(error));
        let pieces = template::parse(text).ok_or_else(|| fault(template, FormatError::BadClause))?;
        let verbs: Vec<char> = pieces.iter().filter_map(template::Piece::verb).collect();
        if verbs.len() != items.len() {
            let count = FormatError::Count {
                clauses: verbs.len(),
                values: items.len(),
            };
            return Err(fault(values, count));
        }
        for (verb, item) in verbs.into_iter().zip(items) {
            if !verb_takes(verb, self.annotations.type_of(&item.value)) {
                return Err(fault(&item.value, FormatError::WrongType { verb }));
            }
        }
        Ok(())
    }
}

fn has_dyn(ty: &Type) -> bool {
    *ty == Type::Dyn || ty.parameters().into_iter().any(has_dyn)
}

fn verb_takes(verb: char, ty: &Type) -> bool {
    let verbs = match ty {
        Type::Dyn | Type::Any => return true,
        Type::Int | Type::Uint => "sdbxXo",
        Type::Double => "sfe",
        Type::Bool => "sb",
        Type::String => "sfexX",
        Type::Bytes => "sxX",
        Type::Object(_) | Type::Opaque(_) | Type::Optional(_) => "",
        _ => "s",
    };
    verbs.contains(verb)
}
