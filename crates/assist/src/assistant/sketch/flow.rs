//! Sketches what is written in brackets, JSON included.

use manifix_diagnostic::Span;
use manifix_yaml::outline::Form;

use super::{Label, Node, Sketch};

impl Sketch<'_> {
    /// Reads the collection in `span` as the value of `holder`. Gives up, keeping what it has, if it is too deep.
    pub(super) fn read_flow(&mut self, holder: usize, span: Span) -> Option<()> {
        let mut open = Vec::new();
        // The node whose value comes next.
        let mut awaiting = Some(holder);
        for token in tokens(self.text, span) {
            let (written, inside) = (token.of(self.text), open.last().copied());
            let form = match written.as_bytes()[0] {
                b'{' => Form::FlowMap,
                b'[' => Form::FlowList,
                b'"' | b'\'' => Form::Quoted,
                b'}' | b']' | b',' => {
                    if written != "," {
                        let closed: usize = open.pop()?;
                        self.nodes[closed].value.end = token.end.max(self.nodes[closed].value.end);
                    }
                    awaiting = None;
                    continue;
                }
                b':' if written == ":" => {
                    awaiting = self.nodes[inside?].children.last().copied();
                    self.nodes[awaiting?].label = Label::Key;
                    continue;
                }
                _ => Form::Plain,
            };
            let id = match awaiting.take() {
                Some(id) => id,
                None if self.nodes[inside?].form == Form::FlowList => {
                    self.add(inside?, Node::new(Label::Item(0), Span::empty_at(token.start), None))?
                }
                None => {
                    let name = if form == Form::Quoted {
                        inside_quotes(self.text, token)
                    } else {
                        token
                    };
                    self.add(inside?, Node::new(Label::Word, name, None))?;
                    continue;
                }
            };
            self.nodes[id].form = form;
            if id != holder {
                self.nodes[id].value = token;
            }
            open.extend(matches!(form, Form::FlowMap | Form::FlowList).then_some(id));
        }
        Some(())
    }
}

/// A quoted token without its quotes, of which the second may be missing.
pub(super) fn inside_quotes(text: &str, token: Span) -> Span {
    let (quote, rest) = token.of(text).split_at(1);
    Span::new(token.start + 1, token.end - usize::from(rest.ends_with(quote)))
}

/// Punctuation and scalars, none of which runs past its line.
fn tokens(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let mut at = span.start;
    std::iter::from_fn(move || {
        loop {
            let rest = text[at..span.end].trim_ascii_start();
            let start = span.end - rest.len();
            let length = match *rest.as_bytes().first()? {
                b'#' => {
                    at = start + rest.find('\n')?;
                    continue;
                }
                b'{' | b'}' | b'[' | b']' | b',' | b':' => 1,
                b'"' | b'\'' => quoted_length(rest.as_bytes()),
                _ => plain_length(rest.as_bytes()),
            };
            at = start + length;
            return Some(Span::new(start, at));
        }
    })
}

fn quoted_length(bytes: &[u8]) -> usize {
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\r' | b'\n' => return at,
            _ if byte == bytes[0] && !is_escaped => return at + 1,
            _ => is_escaped = !is_escaped && byte == b'\\' && bytes[0] == b'"',
        }
    }
    bytes.len()
}

fn plain_length(bytes: &[u8]) -> usize {
    let is_break = |byte: &u8| b",[]{}\n".contains(byte);
    let ends = |&at: &usize| match bytes[at] {
        b':' => bytes
            .get(at + 1)
            .is_none_or(|next| next.is_ascii_whitespace() || is_break(next)),
        b'#' => bytes[at - 1].is_ascii_whitespace(),
        byte => is_break(&byte),
    };
    bytes[..(1..bytes.len()).find(ends).unwrap_or(bytes.len())]
        .trim_ascii_end()
        .len()
}
