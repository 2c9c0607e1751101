//! Walks a function once, in the order of its text, to record what it does and which variable each name means.

use std::collections::HashMap;

use manifix_go::ast::{self, DeclStmt, Element, Expression, Statement};
use manifix_go::token::Operator;

use crate::syntax::as_literal;

/// What is in a function, including the function literals inside it.
pub(crate) struct Body<'a> {
    /// Its own index in [`Analysis::bodies`](super::Analysis::bodies).
    pub(crate) index: usize,
    pub(crate) file: usize,
    pub(crate) function: &'a ast::FuncDecl,
    pub(crate) calls: Vec<&'a ast::Call>,
    pub(crate) literals: Vec<&'a ast::CompositeLit>,
    pub(crate) assignments: Vec<&'a ast::AssignStmt>,
    pub(crate) branches: Vec<Branch<'a>>,
    /// Every name that follows a dot, or is a key in a literal.
    pub(crate) members: Vec<&'a str>,
    /// The variable that each identifier reads, by the identifier's position.
    pub(crate) reads: HashMap<usize, Variable<'a>>,
}

/// An `if` statement.
pub(crate) struct Branch<'a> {
    pub(crate) statement: &'a ast::IfStmt,
    /// The signature of the innermost function or function literal around it.
    pub(crate) enclosing_signature: &'a ast::FuncType,
}

/// A variable, as it is at one point of the function.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'a> {
    /// The position of its declaration, which tells it from others of the same name.
    pub(crate) id: usize,
    pub(super) type_source: TypeSource<'a>,
    /// Which of the function's parameters it is, if it is one.
    pub(super) parameter_index: Option<usize>,
    /// What the nearest assignment above gave it. Control flow is ignored.
    pub(crate) latest_value: Option<&'a Expression>,
}

/// Where a variable's type comes from.
#[derive(Clone, Copy)]
pub(super) enum TypeSource<'a> {
    /// The `T` of `var x T`.
    Annotation(&'a Expression),
    /// The `f()` of `x, y := f()`.
    Initializer(AssignedValue<'a>),
    /// The `items` of `for _, x := range items`.
    ElementOf(&'a Expression),
    Unknown,
}

/// What one variable gets from the right side of an assignment.
#[derive(Clone, Copy)]
pub(super) struct AssignedValue<'a> {
    pub(super) expression: &'a Expression,
    /// Which of the expression's values it is. A call may have several.
    pub(super) index: usize,
}

impl<'a> Body<'a> {
    pub(super) fn new(index: usize, file: usize, function: &'a ast::FuncDecl) -> Self {
        let body = Self {
            index,
            file,
            function,
            calls: Vec::new(),
            literals: Vec::new(),
            assignments: Vec::new(),
            branches: Vec::new(),
            members: Vec::new(),
            reads: HashMap::new(),
        };
        let mut visitor = Visitor {
            body,
            scopes: vec![Scope::new()],
            signature: &function.typ,
        };
        visitor.visit_function(function);
        visitor.body
    }

    pub(crate) fn name(&self) -> &'a str {
        &self.function.name.name
    }

    /// Whether `member` is among [`Self::members`].
    pub(crate) fn mentions(&self, member: &str) -> bool {
        self.members.contains(&member)
    }

    /// Whether a value is `T{…}`, or a variable that was initialized with that. If so, `T` is not an interface.
    pub(crate) fn is_literal(&self, value: &Expression) -> bool {
        let type_source = self.variable(value).map(|variable| variable.type_source);
        match type_source {
            Some(TypeSource::Initializer(initial)) => as_literal(initial.expression).is_some(),
            _ => as_literal(value).is_some(),
        }
    }

    /// The variable in `x`, `&x` or `*x`.
    pub(crate) fn variable(&self, expression: &Expression) -> Option<Variable<'a>> {
        match expression {
            Expression::Ident(name) => self.reads.get(&name.pos).copied(),
            Expression::Operation(unary) if unary.y.is_none() => self.variable(&unary.x),
            Expression::Star(star) => self.variable(&star.right),
            Expression::Paren(parenthesized) => self.variable(&parenthesized.expr),
            _ => None,
        }
    }

    /// What was last assigned to the variable in `expression`.
    pub(crate) fn latest_value(&self, expression: &Expression) -> Option<&'a Expression> {
        self.variable(expression)?.latest_value
    }
}

type Scope<'a> = HashMap<&'a str, Variable<'a>>;

struct Visitor<'a> {
    body: Body<'a>,
    /// The innermost is last.
    scopes: Vec<Scope<'a>>,
    /// The signature of the function or function literal that is being visited.
    signature: &'a ast::FuncType,
}

/// Scopes and variables.
impl<'a> Visitor<'a> {
    fn in_new_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope::new());
        visit(self);
        self.scopes.pop();
    }

    fn look_up(&mut self, name: &ast::Ident) -> Option<&mut Variable<'a>> {
        let mut innermost_first = self.scopes.iter_mut().rev();
        innermost_first.find_map(|scope| scope.get_mut(name.name.as_str()))
    }

    /// Like `:=`, this keeps a variable that the innermost scope already has.
    fn declare(&mut self, name: &'a ast::Ident, type_source: TypeSource<'a>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.entry(&name.name).or_insert(Variable {
                id: name.pos,
                type_source,
                parameter_index: None,
                latest_value: None,
            });
        }
    }

    /// Declares a receiver, parameters or named results.
    fn declare_fields(&mut self, fields: &'a ast::FieldList) {
        for field in &fields.list {
            for name in &field.name {
                self.declare(name, TypeSource::Annotation(&field.typ));
            }
        }
    }

    fn assign(&mut self, name: &ast::Ident, value: Option<AssignedValue<'a>>) {
        if let Some(value) = value
            && let Some(variable) = self.look_up(name)
        {
            variable.latest_value = Some(value.expression);
        }
    }
}

/// The walk.
impl<'a> Visitor<'a> {
    fn visit_function(&mut self, function: &'a ast::FuncDecl) {
        if let Some(receiver) = &function.recv {
            self.declare_fields(receiver);
        }
        self.declare_fields(&function.typ.params);
        self.declare_fields(&function.typ.result);

        let parameters = function.typ.params.list.iter().flat_map(|field| &field.name);
        for (index, name) in parameters.enumerate() {
            if let Some(variable) = self.look_up(name) {
                variable.parameter_index = Some(index);
            }
        }
        if let Some(block) = &function.body {
            self.visit_statements(&block.list);
        }
    }

    fn visit_block(&mut self, statements: &'a [Statement]) {
        self.in_new_scope(|visitor| visitor.visit_statements(statements));
    }

    fn visit_statements(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            self.visit_statement(statement);
        }
    }

    fn visit_optional(&mut self, statement: &'a Option<Box<Statement>>) {
        if let Some(statement) = statement {
            self.visit_statement(statement);
        }
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Expr(statement) => self.visit_expression(&statement.expr),
            Statement::IncDec(statement) => self.visit_expression(&statement.expr),
            Statement::Send(send) => {
                self.visit_expression(&send.chan);
                self.visit_expression(&send.value);
            }
            Statement::Return(statement) => self.visit_expressions(&statement.ret),
            Statement::Go(statement) => self.visit_call(&statement.call),
            Statement::Defer(statement) => self.visit_call(&statement.call),
            Statement::Block(block) => self.visit_block(&block.list),
            Statement::Label(labelled) => self.visit_statement(&labelled.stmt),
            Statement::Assign(assignment) => self.visit_assignment(assignment),
            Statement::Declaration(DeclStmt::Variable(group)) => {
                for spec in &group.specs {
                    self.visit_var_spec(spec);
                }
            }
            Statement::If(statement) => self.in_new_scope(|visitor| visitor.visit_if(statement)),
            Statement::For(statement) => self.in_new_scope(|visitor| {
                visitor.visit_optional(&statement.init);
                visitor.visit_optional(&statement.cond);
                visitor.visit_optional(&statement.post);
                visitor.visit_block(&statement.body.list);
            }),
            Statement::Range(statement) => self.in_new_scope(|visitor| visitor.visit_range(statement)),
            Statement::Switch(switch) => self.in_new_scope(|visitor| {
                visitor.visit_optional(&switch.init);
                visitor.visit_expressions(switch.tag.as_slice());
                visitor.visit_cases(&switch.block);
            }),
            Statement::TypeSwitch(switch) => self.in_new_scope(|visitor| {
                visitor.visit_optional(&switch.init);
                visitor.visit_optional(&switch.tag);
                visitor.visit_cases(&switch.block);
            }),
            Statement::Select(select) => {
                for clause in &select.body.body {
                    self.in_new_scope(|visitor| {
                        visitor.visit_optional(&clause.comm);
                        visitor.visit_statements(&clause.body);
                    });
                }
            }
            Statement::Declaration(_) | Statement::Empty(_) | Statement::Branch(_) => {}
        }
    }

    fn visit_if(&mut self, statement: &'a ast::IfStmt) {
        self.visit_optional(&statement.init);
        self.visit_expression(&statement.cond);
        self.body.branches.push(Branch {
            statement,
            enclosing_signature: self.signature,
        });
        self.visit_block(&statement.body.list);
        self.visit_optional(&statement.else_);
    }

    fn visit_cases(&mut self, block: &'a ast::CaseBlock) {
        for clause in &block.body {
            self.visit_expressions(&clause.list);
            self.visit_block(&clause.body);
        }
    }

    fn visit_range(&mut self, range: &'a ast::RangeStmt) {
        self.visit_expression(&range.expr);
        if let Some((_, Operator::Define)) = range.op {
            if let Some(Expression::Ident(key)) = &range.key {
                self.declare(key, TypeSource::Unknown);
            }
            if let Some(Expression::Ident(value)) = &range.value {
                self.declare(value, TypeSource::ElementOf(&range.expr));
            }
        }
        self.visit_block(&range.body.list);
    }

    fn visit_assignment(&mut self, assignment: &'a ast::AssignStmt) {
        self.visit_expressions(&assignment.right);
        self.body.assignments.push(assignment);
        for (index, target) in assignment.left.iter().enumerate() {
            let Expression::Ident(name) = target else {
                self.visit_expression(target);
                continue;
            };
            let value = assigned_value(&assignment.right, index);
            if assignment.op == Operator::Define {
                self.declare(name, value.map_or(TypeSource::Unknown, TypeSource::Initializer));
            }
            self.assign(name, value);
        }
    }

    fn visit_var_spec(&mut self, spec: &'a ast::VarSpec) {
        self.visit_expressions(&spec.values);
        for (index, name) in spec.name.iter().enumerate() {
            let value = assigned_value(&spec.values, index);
            let type_source = match (&spec.typ, value) {
                (Some(annotation), _) => TypeSource::Annotation(annotation),
                (None, Some(value)) => TypeSource::Initializer(value),
                (None, None) => TypeSource::Unknown,
            };
            self.declare(name, type_source);
            self.assign(name, value);
        }
    }

    fn visit_expressions(&mut self, expressions: &'a [Expression]) {
        for expression in expressions {
            self.visit_expression(expression);
        }
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        match expression {
            Expression::Ident(name) => {
                if let Some(variable) = self.look_up(name).copied() {
                    self.body.reads.insert(name.pos, variable);
                }
            }
            Expression::Call(call) => self.visit_call(call),
            Expression::Selector(selector) => {
                self.visit_expression(&selector.x);
                self.body.members.push(&selector.sel.name);
            }
            Expression::CompositeLit(literal) => {
                self.body.literals.push(literal);
                self.visit_elements(&literal.val);
            }
            Expression::FuncLit(function) => self.in_new_scope(|visitor| {
                let outer_signature = std::mem::replace(&mut visitor.signature, &function.typ);
                visitor.declare_fields(&function.typ.params);
                visitor.declare_fields(&function.typ.result);
                visitor.visit_statements(&function.body.list);
                visitor.signature = outer_signature;
            }),
            Expression::Operation(operation) => {
                self.visit_expression(&operation.x);
                if let Some(right) = &operation.y {
                    self.visit_expression(right);
                }
            }
            Expression::Index(indexing) => {
                self.visit_expression(&indexing.left);
                self.visit_expression(&indexing.index);
            }
            Expression::Slice(slicing) => self.visit_expression(&slicing.left),
            Expression::TypeAssert(assertion) => self.visit_expression(&assertion.left),
            Expression::Paren(parenthesized) => self.visit_expression(&parenthesized.expr),
            Expression::Star(star) => self.visit_expression(&star.right),
            Expression::Range(range) => self.visit_expression(&range.right),
            Expression::List(items) => self.visit_expressions(items),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: &'a ast::Call) {
        self.visit_expression(&call.func);
        self.visit_expressions(&call.args);
        self.body.calls.push(call);
    }

    fn visit_elements(&mut self, literal: &'a ast::LiteralValue) {
        for element in &literal.values {
            if let Some(Element::Expr(Expression::Ident(key))) = &element.key {
                self.body.members.push(&key.name);
            }
            match &element.val {
                Element::Expr(value) => self.visit_expression(value),
                Element::LitValue(nested) => self.visit_elements(nested),
            }
        }
    }
}

/// What the variable at `index` on the left of an assignment gets from the expressions on its right.
fn assigned_value(right: &[Expression], index: usize) -> Option<AssignedValue<'_>> {
    match right {
        [expression] => Some(AssignedValue { expression, index }),
        _ => right
            .get(index)
            .map(|expression| AssignedValue { expression, index: 0 }),
    }
}
