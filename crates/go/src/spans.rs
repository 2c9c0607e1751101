//! Where the nodes of the tree are in the user's text.

use gosyn::ast::{self, Expression};
use manifix_diagnostic::Span;

use crate::File;
use crate::syntax::offset;

impl File<'_> {
    /// The token at a `pos` of the tree: a name, a literal, a keyword, a bracket, or an operator's first character.
    pub fn token_span(&self, position: usize) -> Span {
        self.token_at(position, 0)
    }

    /// From the token at one `pos` to the token at another, such as the two of a block's `pos`.
    pub fn span_between(&self, (first, last): (usize, usize)) -> Span {
        self.token_span(first).cover(self.token_span(last))
    }

    pub fn span(&self, expression: &Expression) -> Span {
        let token = |position| self.token_span(position);
        let until = |first, last| self.span(first).cover(token(last));
        let from = |first, last| token(first).cover(self.span(last));
        match expression {
            Expression::Ident(it) => token(it.pos),
            // A number may be several of our tokens.
            Expression::BasicLit(it) => Span::new(offset(it.pos), offset(it.pos) + it.value.len()),
            Expression::Selector(it) => until(&it.x, it.sel.pos),
            Expression::Call(it) => self.call_span(it),
            Expression::Index(it) => until(&it.left, it.pos.1),
            Expression::IndexList(it) => until(&it.left, it.pos.1),
            Expression::Slice(it) => until(&it.left, it.pos.1),
            Expression::TypeAssert(it) => until(&it.left, it.pos.1),
            Expression::CompositeLit(it) => until(&it.typ, it.val.pos.1),
            Expression::FuncLit(it) => self.span_between((it.typ.pos, it.body.pos.1)),
            Expression::Paren(it) => self.span_between(it.pos),
            Expression::Ellipsis(it) => match &it.elt {
                Some(element) => from(it.pos, element),
                None => self.span_between((it.pos, it.pos + 2)),
            },
            Expression::Range(it) => from(it.pos, &it.right),
            Expression::Star(it) => from(it.pos, &it.right),
            Expression::Operation(it) => it.y.iter().map(|y| self.span(y)).fold(from(it.pos, &it.x), Span::cover),
            Expression::List(items) => items
                .iter()
                .map(|item| self.span(item))
                .reduce(Span::cover)
                .unwrap_or_default(),
            Expression::TypePointer(it) => from(it.pos, &it.typ),
            Expression::TypeArray(it) => from(it.pos.0, &it.typ),
            Expression::TypeSlice(it) => from(it.pos.0, &it.typ),
            Expression::TypeChannel(it) => from(it.pos.0.min(it.pos.1), &it.typ),
            Expression::TypeMap(it) => self.token_at(it.pos.0, 1).cover(self.span(&it.val)),
            Expression::TypeStruct(it) => self.token_at(it.pos.0, 1).cover(token(it.pos.1)),
            Expression::TypeInterface(it) => self.span_between((it.pos, it.methods.pos.map_or(it.pos, |pos| pos.1))),
            Expression::TypeFunction(it) => self.signature_span(it),
        }
    }

    pub fn call_span(&self, call: &ast::Call) -> Span {
        self.span(&call.func).cover(self.token_span(call.pos.1))
    }

    /// A field or a parameter, from its name to its tag. The start is the key to a field's doc and markers.
    pub fn field_span(&self, field: &ast::Field) -> Span {
        let name = field.name.first().map(|name| name.pos);
        let tag = field.tag.as_ref().map(|tag| tag.pos);
        name.into_iter()
            .chain(tag)
            .map(|position| self.token_span(position))
            .fold(self.span(&field.typ), Span::cover)
    }

    /// From `func` to the last result.
    pub fn signature_span(&self, signature: &ast::FuncType) -> Span {
        // The methods of an interface have no `func`.
        let keyword = (signature.pos > 0).then(|| self.token_span(signature.pos));
        let lists = [signature.params.pos, signature.result.pos].map(|pos| pos.map(|pos| self.span_between(pos)));
        let result = signature.result.list.last().map(|result| self.span(&result.typ));
        lists
            .into_iter()
            .chain([keyword, result])
            .flatten()
            .reduce(Span::cover)
            .unwrap_or_default()
    }

    /// The token that is `back` tokens before the one at `position`.
    fn token_at(&self, position: usize, back: usize) -> Span {
        let after = self
            .tokens
            .partition_point(|token| token.span.start <= offset(position));
        self.tokens
            .get(after.saturating_sub(1 + back))
            .map(|token| token.span)
            .unwrap_or_default()
    }
}
