//! Says what is at the cursor: the hover, the breadcrumb, and the path to explain.

use super::partial_tree::{NodeRef, PartialTree, Role, Token};
use super::summary::inner_object;
use super::{Assistant, kinds};
use crate::answer::{Crumb, Hover};

impl Assistant<'_> {
    /// The field whose key or value is at `offset`; on the value of `kind`, that kind.
    pub fn hover(self, text: &str, offset: usize) -> Option<Hover> {
        let tree = PartialTree::of_document_at(self.schema, text, offset)?;
        let Token { node, span } = tree.token_at(offset)?;

        let is_kind_value = node.key() == Some("kind") && span == node.value_span();
        if is_kind_value && let Some(kind) = node.parent()?.kind() {
            return Some(Hover {
                range: span.into(),
                path: kinds::path(self.schema, kind),
                field: self.kind_summary(kind),
            });
        }

        // There is nothing to say of what the schema lacks.
        node.ty()?;
        // The items of a list and the entries of a map have no description, so the field that holds them is shown.
        let field_node = node.ancestors().find(|ancestor| ancestor.owner().is_some())?;
        let owner = field_node.owner()?;
        let field = owner.field(field_node.key()?)?;
        Some(Hover {
            range: span.into(),
            path: self.path_of(field_node).unwrap_or_default(),
            field: self.field_summary(owner, field),
        })
    }

    /// The kind, keys and indexes that lead to `offset`.
    pub fn breadcrumb(self, text: &str, offset: usize) -> Vec<Crumb> {
        let Some(tree) = PartialTree::of_document_at(self.schema, text, offset) else {
            return Vec::new();
        };
        let innermost = tree.enclosing_node(offset);
        let mut crumbs: Vec<_> = innermost.ancestors().filter_map(|node| self.crumb(node)).collect();
        crumbs.reverse();
        crumbs
    }

    fn crumb(self, node: NodeRef) -> Option<Crumb> {
        let (label, span) = match node.role() {
            Role::Root => {
                let kind = node.get("kind")?;
                (kind.scalar_text().to_owned(), kind.value_span())
            }
            Role::Item(index) => (format!("[{index}]"), node.key_or_dash()),
            Role::Entry | Role::IncompleteKey => (node.key()?.to_owned(), node.key_or_dash()),
        };
        if label.is_empty() {
            return None;
        }
        Some(Crumb {
            label,
            path: self.path_of(node),
            range: span.into(),
        })
    }

    /// The path to explain for `offset`. It ends with the first key that the schema does not have there, so that its
    /// explanation can say where that key belongs.
    pub fn path_at(self, text: &str, offset: usize) -> Option<String> {
        let tree = PartialTree::of_document_at(self.schema, text, offset)?;
        let mut outermost_unknown_key = None;
        for node in tree.enclosing_node(offset).ancestors() {
            let Some(path) = self.path_of(node) else {
                outermost_unknown_key = node.key().or(outermost_unknown_key);
                continue;
            };
            let has_fields = node.ty().is_some_and(|ty| inner_object(self.schema, ty).is_some());
            return match outermost_unknown_key {
                // A key with one of these characters cannot be written in a path.
                Some(key) if has_fields && !key.contains(['.', '/', ' ']) => Some(format!("{path}.{key}")),
                _ => Some(path),
            };
        }
        None
    }

    /// `None` if the schema has no such place, or does not have the kind of the object that `node` is in.
    fn path_of(self, node: NodeRef) -> Option<String> {
        node.ty()?;
        let resource = node.ancestors().find(|ancestor| ancestor.is_resource())?;
        let kind_path = kinds::path(self.schema, resource.kind()?);

        let mut names = Vec::new();
        for ancestor in node.ancestors().take_while(|ancestor| !ancestor.is_resource()) {
            if ancestor.owner().is_some()
                && let Some(field_name) = ancestor.key()
            {
                names.push(field_name);
            }
        }
        names.push(&kind_path);
        names.reverse();
        Some(names.join("."))
    }
}
