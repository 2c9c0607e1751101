//! A schema of a CRD together with the way to it.

use manifix_cel::Step;
use manifix_cel::escaping::unescape;
use manifix_crd::JsonSchemaProps;
use manifix_yaml::Node;

#[derive(Clone, Debug, Hash)]
pub(super) enum Turn {
    Property(String),
    Items,
    Values,
}

#[derive(Clone)]
pub(super) struct Place<'m> {
    pub(super) schema: &'m JsonSchemaProps,
    pub(super) path: Vec<Turn>,
    /// The schema that each turn of `path` starts from.
    ancestors: Vec<&'m JsonSchemaProps>,
}

impl<'m> Place<'m> {
    /// Each place in `root` that has rules.
    pub(super) fn all_with_rules(root: &'m JsonSchemaProps) -> Vec<Self> {
        let mut found = Vec::new();
        let mut place = Self {
            schema: root,
            path: Vec::new(),
            ancestors: Vec::new(),
        };
        place.collect(&mut found);
        found
    }

    fn collect(&mut self, found: &mut Vec<Self>) {
        let schema = self.schema;
        if !schema.x_validations.is_empty() {
            found.push(self.clone());
        }
        let properties = schema
            .properties()
            .map(|(name, property)| (Turn::Property(name.to_owned()), property));
        for (turn, inner) in properties.chain(element_of(schema)) {
            self.enter(turn, inner);
            self.collect(found);
            self.path.pop();
            self.ancestors.pop();
            self.schema = schema;
        }
    }

    fn enter(&mut self, turn: Turn, inner: &'m JsonSchemaProps) {
        self.path.push(turn);
        self.ancestors.push(self.schema);
        self.schema = inner;
    }

    /// The place that a rule here reaches by `steps`, if the schema has it.
    pub(super) fn after(&self, steps: &[Step]) -> Option<Self> {
        let mut place = self.clone();
        for step in steps {
            let (turn, inner) = match step {
                Step::Field(escaped) => {
                    let name = unescape(escaped);
                    let property = place.schema.property(&name)?;
                    (Turn::Property(name), property)
                }
                Step::Element => element_of(place.schema)?,
                Step::Key | Step::Index => return None,
            };
            place.enter(turn, inner);
        }
        Some(place)
    }

    /// The lists and maps around it, the outermost first.
    pub(super) fn collections(&self) -> Vec<Self> {
        let is_collection = |depth: &usize| {
            let schema = self.ancestors[*depth];
            schema.items.is_some() || schema.additional_properties.is_some()
        };
        let at_depth = |depth: usize| Self {
            schema: self.ancestors[depth],
            path: self.path[..depth].to_vec(),
            ancestors: self.ancestors[..depth].to_vec(),
        };
        (0..self.path.len()).filter(is_collection).map(at_depth).collect()
    }

    /// Such as `spec.hosts[*].name`.
    pub(super) fn name(&self) -> String {
        let mut name = String::new();
        for turn in &self.path {
            match turn {
                Turn::Property(property) => name += &format!(".{property}"),
                Turn::Items | Turn::Values => name += "[*]",
            }
        }
        name.strip_prefix('.').unwrap_or("self").to_owned()
    }
}

fn element_of(schema: &JsonSchemaProps) -> Option<(Turn, &JsonSchemaProps)> {
    let items = schema.items().map(|items| (Turn::Items, items));
    items.or_else(|| Some((Turn::Values, schema.map_values()?)))
}

/// The node of the schema that `path` leads to from the node `root`.
pub(super) fn follow<'a>(root: Node<'a>, path: &[Turn]) -> Option<Node<'a>> {
    path.iter().try_fold(root, |node, turn| match turn {
        Turn::Property(name) => node.get("properties")?.get(name),
        Turn::Items => node.get("items"),
        Turn::Values => node.get("additionalProperties"),
    })
}
