//! Compiles a CRD's schema to the types of `manifix_schema`, so that the structure walk, repair and completion serve
//! custom kinds as they serve built-in ones.

use manifix_crd::{CustomResourceDefinitionVersion, HEADER_FIELDS, JsonSchemaProps};
use manifix_descriptions::Descriptions;
use manifix_schema::{Field, Kind, Object, Schema, Type, TypeId, type_names};

/// The start of the pattern that generators give to a `resource.Quantity`.
const QUANTITY_PATTERN: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|";

/// The first minor release whose server enforces the range of `format: int32`.
const INT32_ENFORCED_SINCE: u8 = 36;

/// Adds the types of one version of a kind to `schema`, and returns the type of a whole resource.
pub(crate) fn lower_kind(
    schema: &mut Schema,
    descriptions: &mut Descriptions,
    kind: &Kind,
    version: &CustomResourceDefinitionVersion,
) -> TypeId {
    let root = Position {
        path: format!("{}/{}", kind.api_version, kind.name),
        name: kind.name.clone(),
        is_resource: true,
        drops_status: version.has_status_subresource(),
        ..Position::default()
    };
    let mut lowering = Lowering { schema, descriptions };
    let object = lowering.lower_object(version.root_schema(), &root);
    lowering.add(object)
}

/// Where a schema stands in its CRD.
#[derive(Clone, Default)]
struct Position {
    /// What its object's id starts with, such as `example.com/v1/Shop/spec/tills`.
    path: String,
    /// What messages call its object, such as `Till`.
    name: String,
    /// It is the whole resource, or an embedded one.
    is_resource: bool,
    /// It is an item of a list or a value of a map.
    is_element: bool,
    /// It is an item of a list that keeps unknown fields.
    list_keeps_unknown: bool,
    /// It is the whole resource, and the server drops its `status`.
    drops_status: bool,
    /// It is in a `status` that the server drops, where only unknown fields are refused.
    is_dropped: bool,
}

impl Position {
    fn of_field(&self, name: &str, field: &JsonSchemaProps) -> Self {
        Self {
            path: format!("{}/{name}", self.path),
            name: type_names::of_field(name, self.is_resource.then_some(&self.name)),
            is_resource: field.x_embedded_resource,
            is_dropped: self.is_dropped || (self.drops_status && name == "status"),
            ..Self::default()
        }
    }

    fn of_element(&self, element: &JsonSchemaProps) -> Self {
        Self {
            path: self.path.clone(),
            name: type_names::of_element(&self.name),
            is_resource: element.x_embedded_resource,
            is_element: true,
            is_dropped: self.is_dropped,
            ..Self::default()
        }
    }
}

struct Lowering<'a> {
    schema: &'a mut Schema,
    descriptions: &'a mut Descriptions,
}

impl Lowering<'_> {
    fn lower(&mut self, props: &JsonSchemaProps, position: &Position) -> TypeId {
        let ty = match props.type_name() {
            "array" => self.lower_list(props, position),
            "object" if let Some(values) = props.map_values() => {
                Type::Map(self.lower(values, &position.of_element(values)))
            }
            "object" if props.keeps_unknown_fields() && props.properties.is_empty() && !position.is_resource => {
                Type::Map(TypeId::ANY)
            }
            "object" => self.lower_object(props, position),
            _ if position.is_dropped => Type::Any,
            _ => self.lower_scalar(props),
        };
        self.add(ty)
    }

    fn lower_list(&mut self, props: &JsonSchemaProps, position: &Position) -> Type {
        let Some(items) = props.items() else {
            return Type::List(TypeId::ANY);
        };
        let mut item_position = position.of_element(items);
        item_position.list_keeps_unknown = position.list_keeps_unknown || props.keeps_unknown_fields();
        Type::List(self.lower(items, &item_position))
    }

    fn lower_scalar(&mut self, props: &JsonSchemaProps) -> Type {
        if props.x_int_or_string {
            if props
                .pattern
                .as_ref()
                .is_some_and(|pattern| pattern.starts_with(QUANTITY_PATTERN))
            {
                return Type::Quantity;
            }
            // Not `IntOrString`, whose numbers have 32 bits.
            return Type::Either(self.add(Type::String), self.add(Type::Int64));
        }
        match props.type_name() {
            "boolean" => Type::Boolean,
            "integer" if props.format == "int32" && self.schema.version.minor() >= INT32_ENFORCED_SINCE => Type::Int32,
            "integer" => Type::Int64,
            "number" => Type::Number,
            "string" if props.enum_values().is_empty() => Type::String,
            "string" => {
                let choices = props.enum_values().iter().filter_map(|choice| choice.as_str());
                Type::Enum(choices.map(Into::into).collect())
            }
            _ => Type::Any,
        }
    }

    fn lower_object(&mut self, props: &JsonSchemaProps, position: &Position) -> Type {
        let id = format!("{}.{}", position.path, position.name);
        self.describe(&id, None, props);

        let mut fields = Vec::new();
        if position.is_resource
            && let Some(header) = self.schema.object(self.schema.any_kind)
        {
            fields.clone_from(&header.fields);
        }
        let may_be_null = position.is_element && accepts_null(props);
        for (name, field) in props.properties() {
            if position.is_resource && HEADER_FIELDS.contains(&name) {
                continue;
            }
            self.describe(&id, Some(name), field);
            let field_position = position.of_field(name, field);
            fields.push(Field {
                name: name.to_owned(),
                ty: self.lower(field, &field_position),
                // Where a null may be valid, the walk cannot tell what is missing, and leaves it to the validator.
                required: props.requires(name) && !accepts_null(field) && !may_be_null,
                keeps_empty: true,
                unvalidated: field_position.is_dropped,
            });
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Type::Object(Object {
            id,
            fields,
            open: position.list_keeps_unknown || props.keeps_unknown_fields(),
            ..Object::default()
        })
    }

    fn describe(&mut self, object: &str, field: Option<&str>, props: &JsonSchemaProps) {
        if !props.description.is_empty() {
            self.descriptions.insert(object, field, &props.description);
        }
    }

    fn add(&mut self, ty: Type) -> TypeId {
        if ty == Type::Any {
            return TypeId::ANY;
        }
        self.schema.add_type(ty)
    }
}

/// A null is kept where it is allowed, and replaced where there is a default.
fn accepts_null(props: &JsonSchemaProps) -> bool {
    props.nullable || props.default.is_some()
}
