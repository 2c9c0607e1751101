//! Folds named types and inlined fields into the schemas that use them, settling clashes as controller-gen does.

use std::collections::btree_map::Entry;
use std::mem::take;

use manifix_crd::JsonSchemaProps;

use crate::report::Report;
use crate::rules::marker_mismatch;
use crate::schema::{Schema, fill_if_absent, is_absent};

/// Merges each `all_of` in `schema` into the schema that holds it.
pub(crate) fn flatten(schema: &mut Schema, report: &mut Report) {
    for part in take(&mut schema.all_of) {
        merge(schema, part, report);
    }
    for child in schema.children_mut() {
        flatten(child, report);
    }
}

/// Below, `into` is called the earlier schema and `from` the later. A field's type is earlier than its markers.
///
/// The documentation of `from` is dropped.
fn merge(into: &mut Schema, from: Schema, report: &mut Report) {
    // The origin is where a clash is reported, so it must be known before the parts are merged. An embedded struct
    // with a marker has two parts, its type and then its markers, and only the second knows where the field stands.
    let last_part_origin = from.all_of.last().and_then(|last| last.origin);
    into.origin = from.origin.or(last_part_origin).or(into.origin);
    for part in from.all_of {
        merge(into, part, report);
    }

    into.required.extend(from.required);
    for (name, property) in from.properties {
        match into.properties.entry(name) {
            Entry::Occupied(mut present) => {
                present.get_mut().origin = into.origin;
                merge(present.get_mut(), property, report);
            }
            Entry::Vacant(vacant) => {
                vacant.insert(property);
            }
        }
    }
    if let Some(values) = from.map_values {
        match &mut into.map_values {
            Some(present) => merge(present, *values, report),
            None => into.map_values = Some(values),
        }
    }

    if let (Some(present), Some(added)) = (&into.keywords.r#type, &from.keywords.r#type)
        && present != added
        && let Some(origin) = into.origin
    {
        report.push(origin.file, marker_mismatch::type_clash(origin.span, present, added));
    }
    let mut clashes = Clashes::default();
    if into.items.is_some() && from.items.is_some() {
        let [earlier, later] = clashes.get_or_insert_default();
        earlier.items = into.items.take();
        later.items = from.items;
    } else if from.items.is_some() {
        into.items = from.items;
    }
    KeywordMerge {
        into: &mut into.keywords,
        from: from.keywords,
        clashes: &mut clashes,
    }
    .run();
    into.all_of.extend(clashes.into_iter().flatten());
}

/// What both schemas constrain and neither wins is kept apart, as a pair under `allOf`: the earlier, then the later.
type Clashes = Option<[Schema; 2]>;

/// Picks one keyword out of a schema.
type Keyword<T> = fn(&mut JsonSchemaProps) -> &mut T;

struct KeywordMerge<'a> {
    into: &'a mut JsonSchemaProps,
    from: Box<JsonSchemaProps>,
    clashes: &'a mut Clashes,
}

impl KeywordMerge<'_> {
    /// Covers every keyword that a marker or an imported type can set, apart from documentation.
    fn run(mut self) {
        self.prefer_earlier(|props| &mut props.r#type);
        self.prefer_earlier(|props| &mut props.r#enum);

        self.prefer_later(|props| &mut props.x_map_type);
        self.prefer_later(|props| &mut props.x_list_type);
        self.prefer_later(|props| &mut props.x_list_map_keys);
        self.prefer_later(|props| &mut props.nullable);
        self.prefer_later(|props| &mut props.exclusive_minimum);
        self.prefer_later(|props| &mut props.exclusive_maximum);
        self.prefer_later(|props| &mut props.unique_items);
        self.prefer_later(|props| &mut props.x_embedded_resource);
        self.prefer_later(|props| &mut props.x_int_or_string);
        self.prefer_later(|props| &mut props.x_preserve_unknown_fields);

        self.keep_both_unless_equal(|props| &mut props.format);
        self.keep_both_unless_equal(|props| &mut props.pattern);
        self.keep_both_unless_equal(|props| &mut props.default);
        self.keep_both_unless_equal(|props| &mut props.min_properties);
        self.keep_both_unless_equal(|props| &mut props.max_properties);

        self.keep_both(|props| &mut props.minimum);
        self.keep_both(|props| &mut props.maximum);
        self.keep_both(|props| &mut props.multiple_of);
        self.keep_both(|props| &mut props.min_length);
        self.keep_both(|props| &mut props.max_length);
        self.keep_both(|props| &mut props.min_items);
        self.keep_both(|props| &mut props.max_items);
        self.keep_both(|props| &mut props.any_of);

        // The later schema's rules come first.
        self.into.x_validations.splice(..0, self.from.x_validations);
    }

    fn prefer_earlier<T: Default + PartialEq>(&mut self, keyword: Keyword<T>) {
        fill_if_absent(keyword(self.into), take(keyword(&mut self.from)));
    }

    fn prefer_later<T: Default + PartialEq>(&mut self, keyword: Keyword<T>) {
        let added = take(keyword(&mut self.from));
        if !is_absent(&added) {
            *keyword(self.into) = added;
        }
    }

    fn keep_both_unless_equal<T: Default + PartialEq>(&mut self, keyword: Keyword<T>) {
        if keyword(self.into) != keyword(&mut self.from) {
            self.keep_both(keyword);
        }
    }

    fn keep_both<T: Default + PartialEq>(&mut self, keyword: Keyword<T>) {
        let present = keyword(self.into);
        let added = take(keyword(&mut self.from));
        if is_absent(present) {
            *present = added;
        } else if !is_absent(&added) {
            let [earlier, later] = self.clashes.get_or_insert_default();
            *keyword(&mut earlier.keywords) = take(present);
            *keyword(&mut later.keywords) = added;
        }
    }
}
