//! What is under the cursor, and the way to it.

use manifix_schema::Type;

use super::sketch::{Label, Sketch, Spot};
use super::summary::inner_object;
use super::{Assistant, kinds};
use crate::answer::{Crumb, Hover};

impl Assistant<'_> {
    /// The field whose key or value is at `offset`; on the value of `kind`, that kind.
    pub fn hover(self, text: &str, offset: usize) -> Option<Hover> {
        let sketch = Sketch::around(self.schema, text, offset)?;
        let (spot, word) = sketch.word_at(offset)?;
        let is_kind = spot.key() == Some("kind") && word == spot.value_span();
        if let Some(kind) = spot.parent()?.kind().filter(|_| is_kind) {
            let hit = self.kind_hit(kind);
            return Some(Hover {
                range: word.into(),
                path: hit.path,
                field: hit.field,
            });
        }
        // The items of a list and the entries of a map have no description of their own.
        let owner = |spot: Spot| self.schema.object(spot.parent()?.ty()?);
        let (spot, owner) = spot
            .ty()
            .and(spot.lineage().find_map(|spot| Some((spot, owner(spot)?))))?;
        let field = self.field_summary(owner, owner.field(spot.key()?)?);
        Some(Hover {
            range: word.into(),
            path: self.path_of(spot).unwrap_or_default(),
            field,
        })
    }

    /// The kind, keys and indexes that lead to `offset`.
    pub fn breadcrumb(self, text: &str, offset: usize) -> Vec<Crumb> {
        let Some(sketch) = Sketch::around(self.schema, text, offset) else {
            return Vec::new();
        };
        let crumb = |spot: Spot| {
            let (label, span) = match spot.label() {
                Label::Root => spot
                    .get("kind")
                    .map(|kind| (kind.scalar().to_owned(), kind.value_span()))?,
                Label::Item(index) => (format!("[{index}]"), spot.head()),
                Label::Key | Label::Word => (spot.key()?.to_owned(), spot.head()),
            };
            (!label.is_empty()).then(|| Crumb {
                label,
                path: self.path_of(spot),
                range: span.into(),
            })
        };
        let mut crumbs: Vec<_> = sketch.enclosing(offset).lineage().filter_map(crumb).collect();
        crumbs.reverse();
        crumbs
    }

    /// The path to explain for `offset`. It ends at the first key that the schema does not have there.
    pub fn path_at(self, text: &str, offset: usize) -> Option<String> {
        let sketch = Sketch::around(self.schema, text, offset)?;
        let mut unknown_keys = Vec::new();
        for spot in sketch.enclosing(offset).lineage() {
            let Some(path) = self.path_of(spot) else {
                unknown_keys.extend(spot.key());
                continue;
            };
            let has_fields = spot.ty().is_some_and(|ty| inner_object(self.schema, ty).is_some());
            return Some(
                match unknown_keys
                    .last()
                    .filter(|key| has_fields && !key.contains(['.', '/', ' ']))
                {
                    Some(key) => format!("{path}.{key}"),
                    None => path,
                },
            );
        }
        None
    }

    fn path_of(self, spot: Spot) -> Option<String> {
        spot.ty()?;
        let is_field = |spot: &Spot| {
            spot.parent()
                .and_then(Spot::ty)
                .is_some_and(|ty| matches!(self.schema[ty], Type::Object(_)))
        };
        let start = kinds::path(self.schema, spot.lineage().find(|spot| spot.is_resource())?.kind()?);
        let fields = spot.lineage().take_while(|spot| !spot.is_resource()).filter(is_field);
        let mut names: Vec<_> = fields.filter_map(Spot::key).chain([start.as_str()]).collect();
        names.reverse();
        Some(names.join("."))
    }
}
