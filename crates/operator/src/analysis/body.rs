//! One pass over a function, in the order of its text: which variable each name means, and what the function does.

use std::collections::HashMap;

use manifix_go::ast::{self, DeclStmt, Element, Expression, Statement};
use manifix_go::token::Operator;

use super::syntax::as_literal;

pub(crate) struct Body<'a> {
    pub(crate) file: usize,
    pub(crate) function: &'a ast::FuncDecl,
    pub(crate) calls: Vec<&'a ast::Call>,
    pub(crate) literals: Vec<&'a ast::CompositeLit>,
    pub(crate) assignments: Vec<&'a ast::AssignStmt>,
    /// Each with the signature of the function, or function literal, that it is in.
    pub(crate) branches: Vec<(&'a ast::IfStmt, &'a ast::FuncType)>,
    /// Every name that is selected with a dot, or is a key in a literal.
    pub(crate) members: Vec<&'a str>,
    /// By the position of the name.
    pub(crate) reads: HashMap<usize, Variable<'a>>,
}

/// A variable, as it is at one point of the function.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'a> {
    /// The position of its declaration, which tells it from others of the same name.
    pub(crate) id: usize,
    pub(crate) source: Source<'a>,
    /// Which of the function's parameters it is.
    pub(crate) parameter: Option<usize>,
    /// What the nearest assignment above gave it.
    pub(crate) latest: Option<&'a Expression>,
}

/// Where a variable's type comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Declared(&'a Expression),
    /// The nth value of an expression.
    Value(&'a Expression, usize),
    /// An item of what a loop ranges over.
    Item(&'a Expression),
    Unknown,
}

impl<'a> Body<'a> {
    pub(super) fn walk(file: usize, function: &'a ast::FuncDecl) -> Self {
        let body = Self {
            file,
            function,
            calls: Vec::new(),
            literals: Vec::new(),
            assignments: Vec::new(),
            branches: Vec::new(),
            members: Vec::new(),
            reads: HashMap::new(),
        };
        let mut walk = Walk {
            body,
            scopes: vec![HashMap::new()],
            signature: &function.typ,
        };
        walk.declare_fields(function.recv.iter().flat_map(|receiver| &receiver.list));
        walk.declare_fields(function.typ.params.list.iter().chain(&function.typ.result.list));
        for (index, name) in function
            .typ
            .params
            .list
            .iter()
            .flat_map(|field| &field.name)
            .enumerate()
        {
            if let Some(variable) = walk.find(name) {
                variable.parameter = Some(index);
            }
        }
        walk.statements(function.body.iter().flat_map(|block| &block.list));
        walk.body
    }

    /// Whether a value is `T{…}`, or a variable that was declared as that. Then `T` is no interface.
    pub(crate) fn is_literal(&self, value: &Expression) -> bool {
        let declared = self.variable(value).and_then(|it| {
            if let Source::Value(value, _) = it.source {
                Some(value)
            } else {
                None
            }
        });
        as_literal(declared.unwrap_or(value)).is_some()
    }

    /// The variable that `x`, `&x` or `*x` is about.
    pub(crate) fn variable(&self, expression: &Expression) -> Option<Variable<'a>> {
        match expression {
            Expression::Ident(name) => self.reads.get(&name.pos).copied(),
            Expression::Operation(it) if it.y.is_none() => self.variable(&it.x),
            Expression::Star(it) => self.variable(&it.right),
            Expression::Paren(it) => self.variable(&it.expr),
            _ => None,
        }
    }
}

struct Walk<'a> {
    body: Body<'a>,
    scopes: Vec<HashMap<&'a str, Variable<'a>>>,
    signature: &'a ast::FuncType,
}

impl<'a> Walk<'a> {
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        self.scopes.push(HashMap::new());
        walk(self);
        self.scopes.pop();
    }

    fn find(&mut self, name: &ast::Ident) -> Option<&mut Variable<'a>> {
        self.scopes
            .iter_mut()
            .rev()
            .find_map(|scope| scope.get_mut(name.name.as_str()))
    }

    /// `:=` declares only the names that its scope lacks.
    fn declare(&mut self, name: &'a ast::Ident, source: Source<'a>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.entry(&name.name).or_insert(Variable {
                id: name.pos,
                source,
                parameter: None,
                latest: None,
            });
        }
    }

    fn declare_fields(&mut self, fields: impl Iterator<Item = &'a ast::Field>) {
        for field in fields {
            field
                .name
                .iter()
                .for_each(|name| self.declare(name, Source::Declared(&field.typ)));
        }
    }

    fn set(&mut self, name: &ast::Ident, value: Source<'a>) {
        if let (Some(variable), Source::Value(value, _)) = (self.find(name), value) {
            variable.latest = Some(value);
        }
    }

    fn block(&mut self, statements: &'a [Statement]) {
        self.scoped(|walk| walk.statements(statements));
    }

    fn statements(&mut self, statements: impl IntoIterator<Item = &'a Statement>) {
        statements.into_iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Expr(it) => self.expressions([&it.expr]),
            Statement::IncDec(it) => self.expressions([&it.expr]),
            Statement::Send(it) => self.expressions([&it.chan, &it.value]),
            Statement::Return(it) => self.expressions(&it.ret),
            Statement::Go(ast::GoStmt { call, .. }) | Statement::Defer(ast::DeferStmt { call, .. }) => self.call(call),
            Statement::Block(it) => self.block(&it.list),
            Statement::Label(it) => self.statement(&it.stmt),
            Statement::Assign(it) => self.assignment(it),
            Statement::Declaration(DeclStmt::Variable(it)) => it.specs.iter().for_each(|spec| self.variables(spec)),
            Statement::If(it) => self.scoped(|walk| {
                walk.statements(it.init.as_deref());
                walk.expressions([&it.cond]);
                walk.body.branches.push((it, walk.signature));
                walk.block(&it.body.list);
                walk.statements(it.else_.as_deref());
            }),
            Statement::For(it) => self.scoped(|walk| {
                walk.statements([&it.init, &it.cond, &it.post].into_iter().filter_map(Option::as_deref));
                walk.block(&it.body.list);
            }),
            Statement::Range(it) => self.scoped(|walk| walk.range(it)),
            Statement::Switch(it) => self.scoped(|walk| {
                walk.statements(it.init.as_deref());
                walk.expressions(&it.tag);
                walk.cases(&it.block);
            }),
            Statement::TypeSwitch(it) => self.scoped(|walk| {
                walk.statements([&it.init, &it.tag].into_iter().filter_map(Option::as_deref));
                walk.cases(&it.block);
            }),
            Statement::Select(it) => {
                for clause in &it.body.body {
                    self.scoped(|walk| walk.statements(clause.comm.as_deref().into_iter().chain(clause.body.iter())));
                }
            }
            Statement::Declaration(_) | Statement::Empty(_) | Statement::Branch(_) => {}
        }
    }

    fn cases(&mut self, block: &'a ast::CaseBlock) {
        for clause in &block.body {
            self.expressions(&clause.list);
            self.block(&clause.body);
        }
    }

    fn range(&mut self, range: &'a ast::RangeStmt) {
        self.expressions([&range.expr]);
        for (target, source) in [(&range.key, Source::Unknown), (&range.value, Source::Item(&range.expr))] {
            if let (Some(Expression::Ident(name)), Some((_, Operator::Define))) = (target, range.op) {
                self.declare(name, source);
            }
        }
        self.block(&range.body.list);
    }

    fn assignment(&mut self, assignment: &'a ast::AssignStmt) {
        self.expressions(&assignment.right);
        self.body.assignments.push(assignment);
        for (index, target) in assignment.left.iter().enumerate() {
            let Expression::Ident(name) = target else {
                self.expressions([target]);
                continue;
            };
            let value = nth_value(&assignment.right, index);
            if assignment.op == Operator::Define {
                self.declare(name, value);
            }
            self.set(name, value);
        }
    }

    fn variables(&mut self, spec: &'a ast::VarSpec) {
        self.expressions(&spec.values);
        for (index, name) in spec.name.iter().enumerate() {
            let value = nth_value(&spec.values, index);
            self.declare(name, spec.typ.as_ref().map_or(value, Source::Declared));
            self.set(name, value);
        }
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) {
        expressions
            .into_iter()
            .for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &'a Expression) {
        match expression {
            Expression::Ident(name) => {
                if let Some(variable) = self.find(name).copied() {
                    self.body.reads.insert(name.pos, variable);
                }
            }
            Expression::Call(it) => self.call(it),
            Expression::Selector(it) => {
                self.expression(&it.x);
                self.body.members.push(&it.sel.name);
            }
            Expression::CompositeLit(it) => {
                self.body.literals.push(it);
                self.elements(&it.val);
            }
            Expression::FuncLit(it) => self.scoped(|walk| {
                let outer = std::mem::replace(&mut walk.signature, &it.typ);
                walk.declare_fields(it.typ.params.list.iter().chain(&it.typ.result.list));
                walk.statements(&it.body.list);
                walk.signature = outer;
            }),
            Expression::Operation(it) => self.expressions([&*it.x].into_iter().chain(it.y.as_deref())),
            Expression::Index(it) => self.expressions([&*it.left, &*it.index]),
            Expression::Slice(it) => self.expression(&it.left),
            Expression::TypeAssert(it) => self.expression(&it.left),
            Expression::Paren(it) => self.expression(&it.expr),
            Expression::Star(it) => self.expression(&it.right),
            Expression::Range(it) => self.expression(&it.right),
            Expression::List(items) => self.expressions(items),
            _ => {}
        }
    }

    fn call(&mut self, call: &'a ast::Call) {
        self.expression(&call.func);
        self.expressions(&call.args);
        self.body.calls.push(call);
    }

    fn elements(&mut self, literal: &'a ast::LiteralValue) {
        for element in &literal.values {
            if let Some(Element::Expr(Expression::Ident(key))) = &element.key {
                self.body.members.push(&key.name);
            }
            match &element.val {
                Element::Expr(value) => self.expression(value),
                Element::LitValue(inner) => self.elements(inner),
            }
        }
    }
}

fn nth_value(values: &[Expression], index: usize) -> Source<'_> {
    match values {
        [only] => Source::Value(only, index),
        _ => values
            .get(index)
            .map_or(Source::Unknown, |value| Source::Value(value, 0)),
    }
}
