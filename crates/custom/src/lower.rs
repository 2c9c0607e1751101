//! Turns a CRD's schema into the model that built-in kinds use, so that the walk, repair and completion serve both.

use manifix_descriptions::Descriptions;
use manifix_diagnostic::wording::capitalized;
use manifix_schema::{Field, Object, Schema, Type, TypeId};

use crate::Props;
use crate::props::HEADER;

/// The start of the pattern that generators give to a `resource.Quantity`.
const QUANTITY_PATTERN: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|";

pub(crate) struct Lowering<'a> {
    pub(crate) schema: &'a mut Schema,
    pub(crate) descriptions: &'a mut Descriptions,
}

/// Where a schema stands in its CRD.
#[derive(Clone)]
struct Place {
    /// What its object's id starts with, such as `example.com/v1/Shop/spec/tills`.
    path: String,
    /// What messages call its object, such as `Till`.
    name: String,
    is_resource: bool,
    is_item: bool,
    in_open_list: bool,
    /// In a `status` that the server drops, where only unknown fields are refused.
    is_dropped: bool,
}

impl Lowering<'_> {
    pub(crate) fn kind(&mut self, api_version: &str, kind: &str, props: Props, drops_status: bool) -> TypeId {
        let (path, name) = (format!("{api_version}/{kind}"), kind.to_owned());
        let place = Place {
            path,
            name,
            is_resource: true,
            is_item: false,
            in_open_list: false,
            is_dropped: false,
        };
        let object = self.object(props, &place, drops_status);
        self.add(object)
    }

    fn lower(&mut self, props: Props, place: &Place) -> TypeId {
        let place = &Place {
            is_resource: props.is_embedded(),
            ..place.clone()
        };
        let member = |in_open_list| Place {
            name: singular(&place.name),
            is_item: true,
            in_open_list,
            ..place.clone()
        };
        let ty = match props.text("type") {
            "array" => {
                let item = props
                    .items()
                    .map(|item| self.lower(item, &member(place.in_open_list || props.is_open())));
                Type::List(item.unwrap_or(TypeId::ANY))
            }
            "object" if let Some(value) = props.values() => Type::Map(self.lower(value, &member(false))),
            "object" if props.is_open() && props.properties().next().is_none() && !place.is_resource => {
                Type::Map(TypeId::ANY)
            }
            "object" => self.object(props, place, false),
            _ if place.is_dropped => Type::Any,
            _ if props.is_int_or_string() && props.text("pattern").starts_with(QUANTITY_PATTERN) => Type::Quantity,
            // Not `IntOrString`, whose numbers have 32 bits.
            _ if props.is_int_or_string() => Type::Either(self.add(Type::String), self.add(Type::Int64)),
            "boolean" => Type::Boolean,
            "integer" if props.text("format") == "int32" && self.schema.version.minor() >= 36 => Type::Int32,
            "integer" => Type::Int64,
            "number" => Type::Number,
            "string" if props.list("enum").is_empty() => Type::String,
            "string" => Type::Enum(
                props
                    .list("enum")
                    .iter()
                    .filter_map(|choice| Some(choice.as_str()?.into()))
                    .collect(),
            ),
            _ => Type::Any,
        };
        self.add(ty)
    }

    fn object(&mut self, props: Props, place: &Place, drops_status: bool) -> Type {
        let id = format!("{}.{}", place.path, place.name);
        self.describe(&id, None, props);
        let common = self.schema.object(self.schema.any_kind).filter(|_| place.is_resource);
        let mut fields: Vec<_> = common.iter().flat_map(|object| object.fields.clone()).collect();
        for (name, field) in props
            .properties()
            .filter(|(name, _)| !(place.is_resource && HEADER.contains(name)))
        {
            let owner = if place.is_resource && matches!(name, "spec" | "status") {
                &place.name
            } else {
                ""
            };
            let below = Place {
                path: format!("{}/{name}", place.path),
                name: format!(
                    "{owner}{}",
                    capitalized(&name.replace(|c: char| !c.is_alphanumeric(), ""))
                ),
                is_item: false,
                in_open_list: false,
                is_dropped: place.is_dropped || (drops_status && name == "status"),
                ..*place
            };
            self.describe(&id, Some(name), field);
            fields.push(Field {
                name: name.to_owned(),
                ty: self.lower(field, &below),
                // Where a null may be valid, the walk cannot tell what is missing, and leaves it to the validator.
                required: props.requires(name) && !takes_null(field) && !(place.is_item && takes_null(props)),
                keeps_empty: true,
                unvalidated: below.is_dropped,
            });
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Type::Object(Object {
            id,
            fields,
            open: place.in_open_list || props.is_open(),
            ..Object::default()
        })
    }

    fn describe(&mut self, object: &str, field: Option<&str>, props: Props) {
        let text = props.text("description");
        if !text.is_empty() {
            self.descriptions.insert(object, field, text);
        }
    }

    fn add(&mut self, ty: Type) -> TypeId {
        if ty == Type::Any {
            return TypeId::ANY;
        }
        self.schema.types.push(ty);
        TypeId::at(self.schema.types.len() - 1)
    }
}

fn takes_null(props: Props) -> bool {
    props.flag("nullable") || props.default().is_some()
}

/// Good enough for a message: `Policies`, `Matches` and `Rules`, but `Status`.
fn singular(name: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let stem = endings
        .into_iter()
        .find_map(|(many, one)| Some(format!("{}{one}", name.strip_suffix(many)?)));
    stem.unwrap_or_else(|| name.to_owned())
}
