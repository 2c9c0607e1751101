//! Decides whether two types fit, and learns what the type variables in them stand for.

use std::cell::Cell;

use crate::Type;

/// How many parts of types one question may visit. Loops can double a type at each level. An expression that needs
/// more is not checked.
const MAX_STEPS: usize = 500;

#[derive(Default)]
pub(super) struct Inference {
    bindings: Vec<Option<Type>>,
    /// The earlier bindings of the variables that the present question has changed.
    undo: Vec<(usize, Option<Type>)>,
    steps: Cell<usize>,
    has_given_up: Cell<bool>,
}

impl Inference {
    /// Makes `count` new variables, and gives the number of the first.
    pub(super) fn reserve(&mut self, count: usize) -> usize {
        let first = self.bindings.len();
        self.bindings.resize(first + count, None);
        first
    }

    pub(super) fn fresh(&mut self) -> Type {
        Type::Variable(self.reserve(1))
    }

    /// Whether some answer was cut short by [`MAX_STEPS`], and so cannot be trusted.
    pub(super) fn has_given_up(&self) -> bool {
        self.has_given_up.get()
    }

    /// Binds variables so that each type of `found` fits its counterpart. If that cannot be, it binds none.
    pub(super) fn unify_all(&mut self, found: &[Type], expected: &[Type]) -> bool {
        self.steps.set(0);
        self.undo.clear();
        let fits = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| self.unify_parts(a, b));
        while !fits && let Some((variable, earlier)) = self.undo.pop() {
            self.bindings[variable] = earlier;
        }
        fits
    }

    pub(super) fn unify(&mut self, found: &Type, expected: &Type) -> bool {
        self.unify_all(std::slice::from_ref(found), std::slice::from_ref(expected))
    }

    /// `ty` with all that is known of its variables filled in.
    pub(super) fn resolve(&self, ty: &Type) -> Type {
        self.steps.set(0);
        self.substitute(ty, false)
    }

    /// As [`Self::resolve`], with `dyn` for each variable of which nothing is known.
    pub(super) fn finish(&self, ty: &Type) -> Type {
        self.steps.set(0);
        self.substitute(ty, true)
    }

    fn substitute(&self, ty: &Type, is_final: bool) -> Type {
        if !self.take_step() {
            return Type::Dyn;
        }
        match ty {
            Type::Variable(variable) => match &self.bindings[*variable] {
                Some(bound) => self.substitute(bound, is_final),
                None if is_final => Type::Dyn,
                None => ty.clone(),
            },
            _ => ty.map_parameters(|parameter| self.substitute(parameter, is_final)),
        }
    }

    fn unify_parts(&mut self, one: &Type, other: &Type) -> bool {
        if !self.take_step() {
            return false;
        }
        match (one, other) {
            (Type::Variable(a), Type::Variable(b)) if a == b => true,
            (Type::Variable(a), &Type::Variable(b)) if self.bindings[b].is_none() && self.occurs(b, one) => {
                self.bind(*a, other)
            }
            (ty, Type::Variable(variable)) | (Type::Variable(variable), ty) => self.bind(*variable, ty),
            (Type::Dyn | Type::Any, _) | (_, Type::Dyn | Type::Any) => true,
            (Type::Null, ty) | (ty, Type::Null) => may_be_null(ty),
            _ => {
                let mut pairs = one.parameters().into_iter().zip(other.parameters());
                one.has_shape_of(other) && pairs.all(|(a, b)| self.unify_parts(a, b))
            }
        }
    }

    /// A variable that is bound already is widened, if `ty` is the more general: from `int` to `dyn`, say.
    fn bind(&mut self, variable: usize, ty: &Type) -> bool {
        let earlier = self.bindings[variable].clone();
        if let Some(bound) = &earlier {
            if !self.unify_parts(ty, bound) {
                return false;
            }
            if !is_at_least_as_general(ty, bound) {
                return true;
            }
        }
        if self.occurs(variable, ty) {
            return earlier.is_some();
        }
        self.bindings[variable] = Some(ty.clone());
        self.undo.push((variable, earlier));
        true
    }

    fn occurs(&self, variable: usize, ty: &Type) -> bool {
        if !self.take_step() {
            return true;
        }
        match ty {
            Type::Variable(other) if *other == variable => true,
            Type::Variable(other) => self.bindings[*other]
                .as_ref()
                .is_some_and(|bound| self.occurs(variable, bound)),
            _ => ty
                .parameters()
                .into_iter()
                .any(|parameter| self.occurs(variable, parameter)),
        }
    }

    fn take_step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        let is_allowed = self.steps.get() <= MAX_STEPS;
        if !is_allowed {
            self.has_given_up.set(true);
        }
        is_allowed
    }
}

pub(super) fn is_at_least_as_general(one: &Type, other: &Type) -> bool {
    if matches!(one, Type::Dyn | Type::Any | Type::Variable(_)) {
        return true;
    }
    let mut pairs = one.parameters().into_iter().zip(other.parameters());
    one.has_shape_of(other) && pairs.all(|(a, b)| is_at_least_as_general(a, b))
}

/// Strings, numbers, lists and maps cannot be compared with `null`, even where a schema allows it.
fn may_be_null(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Null | Type::Object(_) | Type::Opaque(_) | Type::Optional(_) | Type::Duration | Type::Timestamp
    )
}
