//! Pairs each value of an updated resource with the one that is stored, for `oldSelf` and for ratcheting.
//!
//! Ratcheting is the server's leniency towards a value that breaks the schema but that the update leaves as it was.

use std::collections::HashMap;

use manifix_crd::JsonSchemaProps;
use manifix_schema::Version;
use serde_json::Value as Json;

use crate::error::{FieldError, PathSegment};

/// The first release in which ratcheting is on by default.
const RATCHETING_SINCE: Version = Version::v1(30);

/// What is stored in the place of a value.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    /// `None` if nothing is, or if the value is in a list whose items have no keys to pair them by.
    pub(crate) value: Option<&'a Json>,
    /// Whether the value is in such a list, and that list has not changed.
    is_in_unchanged_list: bool,
    has_ratcheting: bool,
}

impl<'a> Earlier<'a> {
    /// For a new resource.
    pub(crate) const NONE: Self = Self {
        value: None,
        is_in_unchanged_list: false,
        has_ratcheting: false,
    };

    pub(crate) fn of_resource(stored: &'a Json, release: Version) -> Self {
        Self {
            value: Some(stored),
            is_in_unchanged_list: false,
            has_ratcheting: release >= RATCHETING_SINCE,
        }
    }

    pub(crate) fn field(self, key: &str) -> Self {
        let value = self.value.and_then(|fields| fields.get(key));
        Self {
            value: value.filter(|value| !value.is_null()),
            ..self
        }
    }

    /// For each item of `list`, which has this `schema`.
    pub(crate) fn items(self, list: &[Json], schema: &JsonSchemaProps) -> Vec<Self> {
        let stored = self.value.and_then(Json::as_array);
        let Some(stored) = stored else {
            return vec![Self { value: None, ..self }; list.len()];
        };
        if schema.x_list_type != "map" {
            let unpaired = Self {
                value: None,
                is_in_unchanged_list: stored == list,
                ..self
            };
            return vec![unpaired; list.len()];
        }
        let key_of = |item: &Json| Json::from_iter(schema.x_list_map_keys.iter().map(|key| item[key].clone()));
        let by_key: HashMap<Json, &Json> = stored.iter().map(|item| (key_of(item), item)).collect();
        let paired = list.iter().map(|item| Self {
            value: by_key.get(&key_of(item)).copied(),
            ..self
        });
        paired.collect()
    }

    /// Whether the server overlooks what is wrong with `value`, unless a rule with `oldSelf` finds it.
    pub(crate) fn ratchets(self, value: &Json) -> bool {
        self.has_ratcheting && (self.is_in_unchanged_list || self.value == Some(value))
    }

    /// Whether ratcheting overlooks an `error` in `resource`, whose stored form this is.
    pub(crate) fn excuses(self, error: &FieldError, resource: &Json, root_schema: &JsonSchemaProps) -> bool {
        let mut earlier = self;
        let mut value = resource;
        let mut schema = root_schema;
        for segment in &error.path {
            let inner_schema = match (segment, value) {
                (PathSegment::Key(key), _) => {
                    earlier = earlier.field(key);
                    value = &value[key];
                    schema.member(key)
                }
                (&PathSegment::Index(index), Json::Array(items)) if index < items.len() => {
                    earlier = earlier.items(items, schema)[index];
                    value = &items[index];
                    schema.items()
                }
                (PathSegment::Index(_), _) => return false,
            };
            schema = inner_schema.unwrap_or(JsonSchemaProps::empty());
        }
        earlier.ratchets(value)
    }
}
