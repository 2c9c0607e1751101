//! Reads flow style, which nests by brackets and includes JSON, into a partial tree.

use manifix_diagnostic::Span;
use manifix_yaml::outline::Form;

use super::{Node, NodeId, PartialTree, Role};

impl PartialTree<'_> {
    /// Reads the collection in `span` as the value of `holder`.
    ///
    /// At a token that has no place, or is too deep, it stops with `None` and keeps the nodes so far.
    pub(super) fn read_flow(&mut self, holder: NodeId, span: Span) -> Option<()> {
        // The nodes whose brackets are open, outermost first.
        let mut open: Vec<NodeId> = Vec::new();
        let mut awaiting_value = Some(holder);
        let mut offset = span.start;
        while let Some(token) = next_token(self.text, offset, span.end) {
            offset = token.end;
            match self.text.as_bytes()[token.start] {
                b',' => awaiting_value = None,
                b'}' | b']' => {
                    let closed = open.pop()?;
                    let value = &mut self.nodes[closed].value;
                    value.end = value.end.max(token.end);
                    awaiting_value = None;
                }
                b':' => {
                    let collection = *open.last()?;
                    let key = *self.nodes[collection].children.last()?;
                    self.nodes[key].role = Role::Entry;
                    awaiting_value = Some(key);
                }
                first_byte => {
                    let form = form_starting_with(first_byte);
                    let id = match awaiting_value.take() {
                        Some(id) => id,
                        None => {
                            let collection = *open.last()?;
                            if self.nodes[collection].form != Form::FlowList {
                                self.add_flow_key(collection, token, form)?;
                                continue;
                            }
                            let item = Node::new(Role::Item(0), Span::empty_at(token.start), None);
                            self.add_child(collection, item)?
                        }
                    };
                    self.nodes[id].form = form;
                    // The caller has set the holder's span.
                    if id != holder {
                        self.nodes[id].value = token;
                    }
                    if matches!(form, Form::FlowMap | Form::FlowList) {
                        open.push(id);
                    }
                }
            }
        }
        Some(())
    }

    /// The key is incomplete until its colon is read.
    fn add_flow_key(&mut self, map: NodeId, token: Span, form: Form) -> Option<NodeId> {
        let key = if form == Form::Quoted {
            inside_quotes(self.text, token)
        } else {
            token
        };
        self.add_child(map, Node::new(Role::IncompleteKey, key, None))
    }
}

fn form_starting_with(byte: u8) -> Form {
    match byte {
        b'{' => Form::FlowMap,
        b'[' => Form::FlowList,
        b'"' | b'\'' => Form::Quoted,
        _ => Form::Plain,
    }
}

/// A quoted token without its quotes, of which the closing one may be missing.
pub(super) fn inside_quotes(text: &str, token: Span) -> Span {
    let (quote, rest) = token.of(text).split_at(1);
    let end = if rest.ends_with(quote) {
        token.end - 1
    } else {
        token.end
    };
    Span::new(token.start + 1, end)
}

/// The first punctuation mark or scalar between `from` and `end`, skipping comments. No token runs past its line.
fn next_token(text: &str, from: usize, end: usize) -> Option<Span> {
    let mut rest = text[from..end].trim_ascii_start();
    while rest.starts_with('#') {
        let line_end = rest.find('\n')?;
        rest = rest[line_end..].trim_ascii_start();
    }
    let bytes = rest.as_bytes();
    let length = match bytes.first()? {
        b'{' | b'}' | b'[' | b']' | b',' | b':' => 1,
        b'"' | b'\'' => quoted_length(bytes),
        _ => plain_length(bytes),
    };
    let start = end - rest.len();
    Some(Span::new(start, start + length))
}

/// The length of the quoted scalar that `bytes` start with. One that is not closed ends with its line.
fn quoted_length(bytes: &[u8]) -> usize {
    let quote = bytes[0];
    let mut is_escaped = false;
    for (index, &byte) in bytes.iter().enumerate().skip(1) {
        if matches!(byte, b'\r' | b'\n') {
            return index;
        }
        if byte == quote && !is_escaped {
            return index + 1;
        }
        is_escaped = !is_escaped && byte == b'\\' && quote == b'"';
    }
    bytes.len()
}

/// The length of the plain scalar that `bytes` start with.
fn plain_length(bytes: &[u8]) -> usize {
    let end = (1..bytes.len()).find(|&index| ends_plain_scalar(bytes, index));
    bytes[..end.unwrap_or(bytes.len())].trim_ascii_end().len()
}

fn ends_plain_scalar(bytes: &[u8], index: usize) -> bool {
    let is_delimiter = |byte: &u8| b",[]{}\n".contains(byte);
    match bytes[index] {
        b':' => bytes
            .get(index + 1)
            .is_none_or(|next| next.is_ascii_whitespace() || is_delimiter(next)),
        b'#' => bytes[index - 1].is_ascii_whitespace(),
        byte => is_delimiter(&byte),
    }
}
