//! The types of expressions, as far as the code that is shown tells. None means unknown, never wrong.

use manifix_go::TypeDecl;
use manifix_go::ast::{self, Expression};
use manifix_go::token::Operator;

use super::body::Source;
use super::syntax::{callee, field_names, receiver};
use super::{Body, Code};

/// How many steps one question may take, so that no chain of variables exhausts the stack or the user.
const PATIENCE: u8 = 24;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type<'a> {
    Named(Name<'a>),
    Pointer(Box<Type<'a>>),
    Slice(Box<Type<'a>>),
    Map(Box<Type<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name<'a> {
    pub(crate) home: Home<'a>,
    pub(crate) name: &'a str,
}

/// The package of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Home<'a> {
    Shown(usize),
    /// Known only by its import path.
    Imported(&'a str),
    /// Known only by what a fragment without imports calls it.
    Called(&'a str),
}

impl<'a> Type<'a> {
    /// The name of `T` or `*T`.
    pub(crate) fn name(&self) -> Option<Name<'a>> {
        match self {
            Self::Named(name) => Some(*name),
            Self::Pointer(target) => target.name(),
            _ => None,
        }
    }

    fn item(self) -> Option<Self> {
        if let Self::Slice(item) | Self::Map(item) = self {
            Some(*item)
        } else {
            None
        }
    }

    fn target(self) -> Option<Self> {
        if let Self::Pointer(target) = self {
            Some(*target)
        } else {
            None
        }
    }

    fn pointer(self) -> Self {
        Self::Pointer(Box::new(self))
    }
}

impl<'a> Code<'a> {
    pub(crate) fn type_of(&self, body: &Body<'a>, value: &'a Expression) -> Option<Type<'a>> {
        self.infer(body, value, 0, PATIENCE)
    }

    /// The type that `written` spells in a file.
    pub(crate) fn spelt(&self, file: usize, written: &'a Expression) -> Option<Type<'a>> {
        let inner = |written| self.spelt(file, written).map(Box::new);
        match written {
            Expression::Ident(it) => Some(Type::Named(Name {
                home: Home::Shown(self.package(file)),
                name: &it.name,
            })),
            Expression::Selector(it) => {
                let Expression::Ident(qualifier) = &*it.x else {
                    return None;
                };
                let name = Name {
                    home: self.home(file, &qualifier.name),
                    name: &it.sel.name,
                };
                Some(Type::Named(self.pasted_kind(name).unwrap_or(name)))
            }
            Expression::TypePointer(it) => inner(&it.typ).map(Type::Pointer),
            Expression::Star(it) => inner(&it.right).map(Type::Pointer),
            Expression::TypeSlice(it) => inner(&it.typ).map(Type::Slice),
            Expression::TypeMap(it) => inner(&it.val).map(Type::Map),
            _ => None,
        }
    }

    /// The file and the declaration of a type, if they are shown.
    pub(crate) fn declaration(&self, name: Name<'a>) -> Option<(usize, TypeDecl<'a>)> {
        self.types.get(&name).copied()
    }

    /// The function that a call runs, if it is shown.
    pub(crate) fn called(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<usize> {
        self.find_called(body, call, PATIENCE)
    }

    /// The package that `x` in `x.f()` names, unless it is a variable.
    pub(crate) fn package_called(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<Home<'a>> {
        match receiver(call)? {
            name @ Expression::Ident(it) if body.variable(name).is_none() => Some(self.home(body.file, &it.name)),
            _ => None,
        }
    }

    fn find_called(&self, body: &Body<'a>, call: &'a ast::Call, steps: u8) -> Option<usize> {
        let (home, owner) = match (self.package_called(body, call), receiver(call)) {
            (Some(home), _) => (home, None),
            (None, Some(value)) => self
                .infer(body, value, 0, steps)?
                .name()
                .map(|it| (it.home, Some(it.name)))?,
            (None, None) if body.variable(&call.func).is_some() => return None,
            (None, None) => (Home::Shown(self.package(body.file)), None),
        };
        self.functions.get(&(home, owner, callee(call))).copied()
    }

    /// The type of the nth value of an expression.
    fn infer(&self, body: &Body<'a>, value: &'a Expression, nth: usize, steps: u8) -> Option<Type<'a>> {
        let steps = steps.checked_sub(1)?;
        let inner = |value| self.infer(body, value, 0, steps);
        match value {
            Expression::Call(call) => self.result(body, call, nth, steps),
            _ if nth > 0 => None,
            Expression::Ident(_) => match body.variable(value)?.source {
                Source::Declared(written) => self.spelt(body.file, written),
                Source::Value(value, nth) => self.infer(body, value, nth, steps),
                Source::Item(items) => inner(items)?.item(),
                Source::Unknown => None,
            },
            Expression::CompositeLit(it) => self.spelt(body.file, &it.typ),
            Expression::TypeAssert(it) => self.spelt(body.file, it.right.as_deref()?),
            Expression::Operation(it) if it.y.is_none() && it.op == Operator::And => inner(&it.x).map(Type::pointer),
            Expression::Operation(it) if it.y.is_none() && it.op == Operator::Star => inner(&it.x)?.target(),
            Expression::Star(it) => inner(&it.right)?.target(),
            Expression::Paren(it) => inner(&it.expr),
            Expression::Index(it) => inner(&it.left)?.item(),
            Expression::Selector(it) => self.field(inner(&it.x)?.name()?, &it.sel.name),
            _ => None,
        }
    }

    fn result(&self, body: &Body<'a>, call: &'a ast::Call, nth: usize, steps: u8) -> Option<Type<'a>> {
        match (callee(call), receiver(call), call.args.first()) {
            ("new", None, Some(value)) if body.variable(value).is_some() => {
                self.infer(body, value, 0, steps).map(Type::pointer)
            }
            ("new", None, Some(written)) => self.spelt(body.file, written).map(Type::pointer),
            ("make", None, Some(written)) => self.spelt(body.file, written),
            ("DeepCopy", Some(original), None) => {
                // A named map or slice would return itself.
                let name = self.infer(body, original, 0, steps)?.name()?;
                self.is_struct(name).then(|| Type::Named(name).pointer())
            }
            _ => {
                let called = &self.bodies[self.find_called(body, call, steps)?];
                let results = called.function.typ.result.list.iter();
                let mut types = results.flat_map(|field| std::iter::repeat_n(&field.typ, field.name.len().max(1)));
                self.spelt(called.file, types.nth(nth)?)
                    .filter(|_| called.function.typ.typ_params.list.is_empty())
            }
        }
    }

    fn field(&self, owner: Name<'a>, name: &str) -> Option<Type<'a>> {
        if let Some((file, declared)) = self.declaration(owner) {
            let field = declared
                .fields()
                .iter()
                .find(|field| field_names(field).any(|it| it == name))?;
            return self
                .spelt(file, &field.typ)
                .filter(|_| declared.spec.params.list.is_empty());
        }
        let item = owner.name.strip_suffix("List").filter(|_| name == "Items")?;
        Some(Type::Slice(Box::new(Type::Named(Name { name: item, ..owner }))))
    }

    /// Whether it is sure to be a struct.
    pub(crate) fn is_struct(&self, name: Name<'a>) -> bool {
        match self.declaration(name) {
            Some((_, declared)) => matches!(declared.spec.typ, Expression::TypeStruct(_)),
            None => self.built_in(name).is_some() || name.name.ends_with("Spec") || name.name.ends_with("Status"),
        }
    }
}
