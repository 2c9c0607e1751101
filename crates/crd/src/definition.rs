//! A CustomResourceDefinition and its versions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{self, is_default};
use crate::schema::JsonSchemaProps;

/// A CRD of `apiextensions.k8s.io/v1`, with the fields that manifix reads or generates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", from = "Value")]
pub struct CustomResourceDefinition {
    pub api_version: String,
    pub kind: String,
    pub metadata: ObjectMeta,
    pub spec: CustomResourceDefinitionSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ObjectMeta {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub annotations: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CustomResourceDefinitionSpec {
    pub group: String,
    pub names: CustomResourceDefinitionNames,
    pub scope: String,
    pub versions: Vec<CustomResourceDefinitionVersion>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomResourceDefinitionNames {
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub list_kind: String,
    pub plural: String,
    #[serde(skip_serializing_if = "is_default")]
    pub singular: String,
    #[serde(skip_serializing_if = "is_default")]
    pub short_names: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub categories: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomResourceDefinitionVersion {
    pub name: String,
    pub served: bool,
    pub storage: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecation_warning: String,
    pub schema: CustomResourceValidation,
    #[serde(skip_serializing_if = "is_default")]
    pub subresources: Option<CustomResourceSubresources>,
    #[serde(skip_serializing_if = "is_default")]
    pub additional_printer_columns: Vec<CustomResourceColumnDefinition>,
    #[serde(skip_serializing_if = "is_default")]
    pub selectable_fields: Vec<SelectableField>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CustomResourceValidation {
    #[serde(rename = "openAPIV3Schema")]
    pub open_api_v3_schema: JsonSchemaProps,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CustomResourceSubresources {
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<CustomResourceSubresourceStatus>,
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<CustomResourceSubresourceScale>,
}

/// Its presence turns the status subresource on. It has no settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CustomResourceSubresourceStatus {}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomResourceSubresourceScale {
    #[serde(skip_serializing_if = "is_default")]
    pub spec_replicas_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub status_replicas_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub label_selector_path: String,
}

/// A column of `kubectl get`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomResourceColumnDefinition {
    pub name: String,
    pub r#type: String,
    pub json_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub format: String,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SelectableField {
    #[serde(skip_serializing_if = "is_default")]
    pub json_path: String,
}

impl CustomResourceDefinition {
    pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
    pub const KIND: &str = "CustomResourceDefinition";
    /// The annotation that controller-gen leaves on its CRDs. `manifix crd` leaves it too.
    pub const GENERATOR_ANNOTATION: &str = "controller-gen.kubebuilder.io/version";

    /// A namespaced CRD with the conventional names, and no versions yet.
    pub fn new(group: &str, kind: &str, plural: &str) -> Self {
        let names = CustomResourceDefinitionNames {
            kind: kind.to_owned(),
            list_kind: format!("{kind}List"),
            plural: plural.to_owned(),
            singular: kind.to_lowercase(),
            ..CustomResourceDefinitionNames::default()
        };
        let spec = CustomResourceDefinitionSpec {
            group: group.to_owned(),
            names,
            scope: "Namespaced".into(),
            versions: Vec::new(),
        };
        Self {
            api_version: Self::API_VERSION.into(),
            kind: Self::KIND.into(),
            metadata: ObjectMeta {
                name: spec.required_name(),
                ..ObjectMeta::default()
            },
            spec,
        }
    }

    pub fn from_json(value: &Value) -> Self {
        Self {
            api_version: json::string(&value["apiVersion"]),
            kind: json::string(&value["kind"]),
            metadata: ObjectMeta::from_json(&value["metadata"]),
            spec: CustomResourceDefinitionSpec::from_json(&value["spec"]),
        }
    }

    /// The keys of each object are sorted, as in controller-gen's output.
    pub fn to_json(&self) -> Value {
        json::write(self)
    }

    /// As controller-gen names the file of a CRD, such as `example.com_widgets.yaml`.
    pub fn file_name(&self) -> String {
        let name = format!("{}_{}.yaml", self.spec.group, self.spec.names.plural);
        // The names are the user's text, and callers may write a file by them.
        name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_")
    }
}

impl From<Value> for CustomResourceDefinition {
    fn from(value: Value) -> Self {
        Self::from_json(&value)
    }
}

impl ObjectMeta {
    fn from_json(value: &Value) -> Self {
        Self {
            name: json::string(&value["name"]),
            annotations: string_map(&value["annotations"]),
            labels: string_map(&value["labels"]),
        }
    }
}

fn string_map(value: &Value) -> BTreeMap<String, String> {
    let mut map = BTreeMap::new();
    for (key, value) in json::entries(value) {
        if let Some(text) = json::optional_string(value) {
            map.insert(key.clone(), text);
        }
    }
    map
}

impl CustomResourceDefinitionSpec {
    /// The only `metadata.name` that the server accepts for the CRD.
    pub fn required_name(&self) -> String {
        format!("{}.{}", self.names.plural, self.group)
    }

    pub fn is_namespaced(&self) -> bool {
        self.scope != "Cluster"
    }

    /// The `apiVersion` of the resources of one version.
    pub fn api_version_of(&self, version: &CustomResourceDefinitionVersion) -> String {
        format!("{}/{}", self.group, version.name)
    }

    fn from_json(value: &Value) -> Self {
        Self {
            group: json::string(&value["group"]),
            names: CustomResourceDefinitionNames::from_json(&value["names"]),
            scope: json::string(&value["scope"]),
            versions: json::list(&value["versions"], CustomResourceDefinitionVersion::from_json),
        }
    }
}

impl CustomResourceDefinitionNames {
    fn from_json(value: &Value) -> Self {
        Self {
            kind: json::string(&value["kind"]),
            list_kind: json::string(&value["listKind"]),
            plural: json::string(&value["plural"]),
            singular: json::string(&value["singular"]),
            short_names: json::strings(&value["shortNames"]),
            categories: json::strings(&value["categories"]),
        }
    }
}

impl CustomResourceDefinitionVersion {
    /// A version that is served and not stored, with an empty schema.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            served: true,
            ..Self::default()
        }
    }

    /// The schema of a whole resource.
    pub fn root_schema(&self) -> &JsonSchemaProps {
        &self.schema.open_api_v3_schema
    }

    pub fn has_status_subresource(&self) -> bool {
        self.subresources
            .as_ref()
            .is_some_and(|subresources| subresources.status.is_some())
    }

    pub fn enable_status_subresource(&mut self) {
        self.subresources.get_or_insert_default().status = Some(CustomResourceSubresourceStatus {});
    }

    pub fn scale_subresource(&self) -> Option<&CustomResourceSubresourceScale> {
        self.subresources.as_ref()?.scale.as_ref()
    }

    fn from_json(value: &Value) -> Self {
        let open_api_v3_schema = JsonSchemaProps::from_json(&value["schema"]["openAPIV3Schema"]);
        let columns = &value["additionalPrinterColumns"];
        Self {
            name: json::string(&value["name"]),
            served: json::flag(&value["served"]),
            storage: json::flag(&value["storage"]),
            deprecated: json::flag(&value["deprecated"]),
            deprecation_warning: json::string(&value["deprecationWarning"]),
            schema: CustomResourceValidation { open_api_v3_schema },
            subresources: json::object(&value["subresources"], CustomResourceSubresources::from_json),
            additional_printer_columns: json::list(columns, CustomResourceColumnDefinition::from_json),
            selectable_fields: json::list(&value["selectableFields"], SelectableField::from_json),
        }
    }
}

impl CustomResourceSubresources {
    fn from_json(value: &Value) -> Self {
        Self {
            status: json::object(&value["status"], |_| CustomResourceSubresourceStatus {}),
            scale: json::object(&value["scale"], CustomResourceSubresourceScale::from_json),
        }
    }
}

impl CustomResourceSubresourceScale {
    fn from_json(value: &Value) -> Self {
        Self {
            spec_replicas_path: json::string(&value["specReplicasPath"]),
            status_replicas_path: json::string(&value["statusReplicasPath"]),
            label_selector_path: json::string(&value["labelSelectorPath"]),
        }
    }
}

impl CustomResourceColumnDefinition {
    fn from_json(value: &Value) -> Self {
        Self {
            name: json::string(&value["name"]),
            r#type: json::string(&value["type"]),
            json_path: json::string(&value["jsonPath"]),
            description: json::string(&value["description"]),
            format: json::string(&value["format"]),
            priority: value["priority"].as_i64().unwrap_or_default(),
        }
    }
}

impl SelectableField {
    fn from_json(value: &Value) -> Self {
        Self {
            json_path: json::string(&value["jsonPath"]),
        }
    }
}
