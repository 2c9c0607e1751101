//! Infers the types of expressions, and the functions that calls run, as far as the given files tell.
//! Where they do not, the answer is `None` and not a guess.

use manifix_go::ast::{self, Expression};
use manifix_go::token::Operator;

use super::body::TypeSource;
use super::{Analysis, Body, FunctionName, LocalType, PackageRef, Type, TypeName};
use crate::syntax::{callee, has_name, receiver};

/// How many steps, each from an expression to a part of it or to a variable's initializer, one inference may take.
/// It keeps a long chain of variables from overflowing the stack. Past it, the type counts as unknown.
const MAX_INFERENCE_STEPS: u8 = 24;

impl<'a> Analysis<'a> {
    pub(crate) fn type_of(&self, body: &Body<'a>, value: &'a Expression) -> Option<Type<'a>> {
        self.infer(body, value, 0, MAX_INFERENCE_STEPS)
    }

    /// The name of the type of a value, or of the type that it points to.
    pub(crate) fn type_name_of(&self, body: &Body<'a>, value: &'a Expression) -> Option<TypeName<'a>> {
        self.type_of(body, value)?.name()
    }

    /// The type that a type expression, such as `[]*corev1.Pod`, stands for in a file.
    pub(crate) fn resolve_type(&self, file: usize, expression: &'a Expression) -> Option<Type<'a>> {
        let resolve_boxed = |inner| self.resolve_type(file, inner).map(Box::new);
        match expression {
            Expression::Ident(identifier) => {
                let package = PackageRef::Local(self.package_of(file));
                Some(Type::Named(TypeName::new(package, &identifier.name)))
            }
            Expression::Selector(selector) => {
                let Expression::Ident(qualifier) = &*selector.x else {
                    return None;
                };
                let package = self.resolve_qualifier(file, &qualifier.name);
                let name = TypeName::new(package, &selector.sel.name);
                Some(Type::Named(self.local_kind_meant_by(name).unwrap_or(name)))
            }
            Expression::TypePointer(pointer) => resolve_boxed(&pointer.typ).map(Type::Pointer),
            Expression::Star(star) => resolve_boxed(&star.right).map(Type::Pointer),
            Expression::TypeSlice(slice) => resolve_boxed(&slice.typ).map(Type::Slice),
            Expression::TypeMap(map) => resolve_boxed(&map.val).map(Type::Map),
            _ => None,
        }
    }

    /// Whether a type is known to be a struct. An external one is if it is a built-in kind, a spec or a status.
    pub(crate) fn is_struct(&self, name: TypeName<'a>) -> bool {
        match self.local_type(name) {
            Some(local) => matches!(local.declared.spec.typ, Expression::TypeStruct(_)),
            None => self.built_in_kind(name).is_some() || name.name.ends_with("Spec") || name.name.ends_with("Status"),
        }
    }

    /// The body that a call runs, if it is local.
    pub(crate) fn called_body(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<&Body<'a>> {
        self.resolve_call(body, call, MAX_INFERENCE_STEPS)
    }

    /// The package that `x` names in `x.f()`, unless `x` is a variable.
    pub(crate) fn called_package(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<PackageRef<'a>> {
        let receiver = receiver(call)?;
        let Expression::Ident(qualifier) = receiver else {
            return None;
        };
        if body.variable(receiver).is_some() {
            return None;
        }
        Some(self.resolve_qualifier(body.file, &qualifier.name))
    }

    fn resolve_call(&self, body: &Body<'a>, call: &'a ast::Call, steps_left: u8) -> Option<&Body<'a>> {
        let mut function = FunctionName {
            package: PackageRef::Local(self.package_of(body.file)),
            receiver: None,
            name: callee(call),
        };
        if let Some(package) = self.called_package(body, call) {
            function.package = package;
        } else if let Some(value) = receiver(call) {
            let owner = self.infer(body, value, 0, steps_left)?.name()?;
            function.package = owner.package;
            function.receiver = Some(owner.name);
        } else if body.variable(&call.func).is_some() {
            // A variable may hold any function.
            return None;
        }
        let index = *self.functions.get(&function)?;
        Some(&self.bodies[index])
    }

    /// The type of an expression's value at `index`, which is 0 except for the further results of a call.
    fn infer(&self, body: &Body<'a>, value: &'a Expression, index: usize, steps_left: u8) -> Option<Type<'a>> {
        let steps_left = steps_left.checked_sub(1)?;
        let infer_part = |part| self.infer(body, part, 0, steps_left);
        match value {
            Expression::Call(call) => self.infer_call(body, call, index, steps_left),
            _ if index > 0 => None,
            Expression::Ident(_) => match body.variable(value)?.type_source {
                TypeSource::Annotation(annotation) => self.resolve_type(body.file, annotation),
                TypeSource::Initializer(initial) => self.infer(body, initial.expression, initial.index, steps_left),
                TypeSource::ElementOf(collection) => infer_part(collection)?.into_element(),
                TypeSource::Unknown => None,
            },
            Expression::CompositeLit(literal) => self.resolve_type(body.file, &literal.typ),
            Expression::TypeAssert(assertion) => self.resolve_type(body.file, assertion.right.as_deref()?),
            Expression::Operation(unary) if unary.y.is_none() => match unary.op {
                Operator::And => infer_part(&unary.x).map(Type::into_pointer),
                Operator::Star => infer_part(&unary.x)?.into_pointee(),
                _ => None,
            },
            Expression::Star(star) => infer_part(&star.right)?.into_pointee(),
            Expression::Paren(parenthesized) => infer_part(&parenthesized.expr),
            Expression::Index(indexing) => infer_part(&indexing.left)?.into_element(),
            Expression::Selector(selector) => {
                let owner = infer_part(&selector.x)?.name()?;
                self.field_type(owner, &selector.sel.name)
            }
            _ => None,
        }
    }

    fn infer_call(&self, body: &Body<'a>, call: &'a ast::Call, index: usize, steps_left: u8) -> Option<Type<'a>> {
        match (callee(call), receiver(call), call.args.first()) {
            ("new", None, Some(argument)) => {
                // `new` takes a value as well as a type.
                let pointee = match body.variable(argument) {
                    Some(_) => self.infer(body, argument, 0, steps_left)?,
                    None => self.resolve_type(body.file, argument)?,
                };
                Some(pointee.into_pointer())
            }
            ("make", None, Some(argument)) => self.resolve_type(body.file, argument),
            ("DeepCopy", Some(original), None) => {
                // Only the copy of a struct is a pointer. That of a named map or slice is not.
                let name = self.infer(body, original, 0, steps_left)?.name()?;
                self.is_struct(name).then(|| Type::Named(name).into_pointer())
            }
            _ => {
                let called = self.resolve_call(body, call, steps_left)?;
                self.result_type(called, index)
            }
        }
    }

    fn result_type(&self, called: &Body<'a>, index: usize) -> Option<Type<'a>> {
        let signature = &called.function.typ;
        let is_generic = !signature.typ_params.list.is_empty();
        if is_generic {
            return None;
        }
        // `(a, b int)` is one field and two results.
        let fields = signature.result.list.iter();
        let mut results = fields.flat_map(|field| std::iter::repeat_n(&field.typ, field.name.len().max(1)));
        self.resolve_type(called.file, results.nth(index)?)
    }

    fn field_type(&self, owner: TypeName<'a>, field_name: &str) -> Option<Type<'a>> {
        let Some(LocalType { file, declared }) = self.local_type(owner) else {
            // The one field of an external type that is known by convention.
            if field_name != "Items" {
                return None;
            }
            let item = Type::Named(owner.list_item()?);
            return Some(Type::Slice(Box::new(item)));
        };
        let is_generic = !declared.spec.params.list.is_empty();
        if is_generic {
            return None;
        }
        let field = declared.fields().iter().find(|field| has_name(field, field_name))?;
        self.resolve_type(file, &field.typ)
    }
}
