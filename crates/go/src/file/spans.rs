//! Finds where the nodes of the tree are in the user's text.

use gosyn::ast::{self, Expression};
use manifix_diagnostic::Span;

use super::File;

impl File<'_> {
    /// The token at a `pos` of the tree: a name, a literal, a keyword, a bracket, or an operator's first character.
    pub fn token_span(&self, position: usize) -> Span {
        self.earlier_token_span(position, 0)
    }

    /// From the token at one `pos` to the token at another, such as the two of a block's `pos`.
    pub fn span_between(&self, (first, last): (usize, usize)) -> Span {
        self.token_span(first).cover(self.token_span(last))
    }

    pub fn span(&self, expression: &Expression) -> Span {
        let until_token = |first, last_position| self.span(first).cover(self.token_span(last_position));
        let from_token = |first_position, last| self.token_span(first_position).cover(self.span(last));
        // The tree has no position for the keywords `map` and `struct`, only for the bracket after them.
        let keyword_before = |bracket_position| self.earlier_token_span(bracket_position, 1);
        match expression {
            Expression::Ident(identifier) => self.token_span(identifier.pos),
            Expression::BasicLit(literal) => {
                // A number such as `1.5e-3` is several of our tokens.
                let start = self.tree.offset(literal.pos);
                Span::new(start, start + literal.value.len())
            }
            Expression::Selector(selector) => until_token(&selector.x, selector.sel.pos),
            Expression::Call(call) => self.call_span(call),
            Expression::Index(indexing) => until_token(&indexing.left, indexing.pos.1),
            Expression::IndexList(indexing) => until_token(&indexing.left, indexing.pos.1),
            Expression::Slice(slicing) => until_token(&slicing.left, slicing.pos.1),
            Expression::TypeAssert(assertion) => until_token(&assertion.left, assertion.pos.1),
            Expression::CompositeLit(literal) => until_token(&literal.typ, literal.val.pos.1),
            Expression::FuncLit(function) => self.span_between((function.typ.pos, function.body.pos.1)),
            Expression::Paren(parenthesized) => self.span_between(parenthesized.pos),
            Expression::Ellipsis(ellipsis) => match &ellipsis.elt {
                Some(element) => from_token(ellipsis.pos, element),
                // Each of the three dots is a token.
                None => self.span_between((ellipsis.pos, ellipsis.pos + 2)),
            },
            Expression::Range(range) => from_token(range.pos, &range.right),
            Expression::Star(star) => from_token(star.pos, &star.right),
            Expression::Operation(operation) => {
                let operator_and_first_operand = from_token(operation.pos, &operation.x);
                match &operation.y {
                    Some(second_operand) => operator_and_first_operand.cover(self.span(second_operand)),
                    None => operator_and_first_operand,
                }
            }
            Expression::List(items) => {
                let spans = items.iter().map(|item| self.span(item));
                spans.reduce(Span::cover).unwrap_or_default()
            }
            Expression::TypePointer(pointer) => from_token(pointer.pos, &pointer.typ),
            Expression::TypeArray(array) => from_token(array.pos.0, &array.typ),
            Expression::TypeSlice(slice) => from_token(slice.pos.0, &slice.typ),
            // The arrow may come before or after `chan`.
            Expression::TypeChannel(channel) => from_token(channel.pos.0.min(channel.pos.1), &channel.typ),
            Expression::TypeMap(map) => keyword_before(map.pos.0).cover(self.span(&map.val)),
            Expression::TypeStruct(body) => keyword_before(body.pos.0).cover(self.token_span(body.pos.1)),
            Expression::TypeInterface(interface) => match interface.methods.pos {
                Some((_, closing_brace)) => self.span_between((interface.pos, closing_brace)),
                None => self.token_span(interface.pos),
            },
            Expression::TypeFunction(signature) => self.signature_span(signature),
        }
    }

    pub fn call_span(&self, call: &ast::Call) -> Span {
        self.span(&call.func).cover(self.token_span(call.pos.1))
    }

    /// A field or a parameter, from its name to its tag. A field's doc and markers are found by the start of this.
    pub fn field_span(&self, field: &ast::Field) -> Span {
        let mut span = self.span(&field.typ);
        if let Some(name) = field.name.first() {
            span = span.cover(self.token_span(name.pos));
        }
        if let Some(tag) = &field.tag {
            span = span.cover(self.token_span(tag.pos));
        }
        span
    }

    /// From `func` to the last result.
    pub fn signature_span(&self, signature: &ast::FuncType) -> Span {
        // The methods of an interface have no `func`, and their `pos` is 0.
        let keyword = (signature.pos > 0).then(|| self.token_span(signature.pos));
        let parameters = signature.params.pos.map(|parentheses| self.span_between(parentheses));
        let results = signature.result.pos.map(|parentheses| self.span_between(parentheses));
        // A single result needs no parentheses.
        let last_result = signature.result.list.last().map(|result| self.span(&result.typ));
        let parts = [keyword, parameters, results, last_result].into_iter().flatten();
        parts.reduce(Span::cover).unwrap_or_default()
    }

    /// The token that is `distance` tokens before the one at `position`.
    fn earlier_token_span(&self, position: usize, distance: usize) -> Span {
        let next_index = self.first_token_from(self.tree.offset(position) + 1);
        let token = self.tokens.get(next_index.saturating_sub(1 + distance));
        token.map(|token| token.span).unwrap_or_default()
    }
}
