//! An expression that has been parsed and checked.

use manifix_diagnostic::Span;

use crate::check::{self, Annotations};
use crate::error::{Error, ErrorKind};
use crate::syntax::{self, Expr};
use crate::{Environment, Type};

#[derive(Debug)]
pub struct Program {
    pub(crate) root: Expr,
    pub(crate) annotations: Annotations,
    pub(crate) environment: Environment,
}

impl Program {
    /// Fails on the first fault for which the server would refuse `source`.
    pub fn compile(source: &str, environment: &Environment) -> Result<Self, Error> {
        let root = syntax::parse(source)?;
        let annotations = check::check(&root, environment)?;
        Ok(Self {
            root,
            annotations,
            environment: environment.clone(),
        })
    }

    /// Fails unless the result has just one of the `allowed` types. The error names the first of them.
    pub fn returning(self, allowed: &[Type]) -> Result<Self, Error> {
        match allowed.first() {
            Some(expected) if !allowed.contains(self.result_type()) => {
                let kind = ErrorKind::WrongResult {
                    expected: expected.to_string(),
                    found: self.result_type().to_string(),
                };
                Err(Error::new(self.root.span, kind))
            }
            _ => Ok(self),
        }
    }

    pub fn result_type(&self) -> &Type {
        self.annotations.type_of(&self.root)
    }

    /// Where it first reads this variable of its environment.
    pub fn first_use_of(&self, variable: &str) -> Option<Span> {
        self.annotations.first_uses.get(variable).copied()
    }
}
