//! Changes to a CRD that the server refuses, or that break the objects that are stored or the programs that use them.

mod schema;

use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionVersion};
use manifix_diagnostic::Label;
use serde_json::{Value as Json, json};

use crate::Update;
use crate::cases::{Case, Fixture, accepted, refused};
use crate::path::Path;
use crate::report::UpdateDiagnostic;
use crate::transition::items;

#[derive(Clone, Debug, PartialEq)]
pub struct BreakingChange {
    /// The name of the version that it is in. Empty for a change to the CRD as a whole.
    pub version: String,
    /// The names that lead to its field in a resource. Lists and maps are passed through without a name.
    pub fields: Vec<String>,
    pub(crate) what: Break,
    /// Where it is in the CRD.
    path: Path,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Break {
    Immutable {
        field: &'static str,
        old: String,
        new: String,
    },
    StoredVersionRemoved,
    VersionRemoved,
    VersionUnserved,
    SubresourceRemoved(&'static str),
    FieldRemoved,
    UnknownFieldsDropped,
    Retyped {
        old: String,
        new: String,
    },
    NewlyRequired,
    DefaultChanged {
        old: String,
        new: Option<String>,
    },
    Tightened {
        keyword: &'static str,
        old: Option<String>,
        new: String,
    },
    ChoicesRemoved(Vec<String>),
    ChoicesIntroduced(Vec<String>),
    RuleAdded(String),
    /// A condition under this keyword, such as `oneOf`.
    ConditionAdded(&'static str),
}

impl BreakingChange {
    /// Whether both do the same to a field of the same name, as when one Go type is used in two places.
    pub fn is_like(&self, other: &Self) -> bool {
        self.what == other.what && self.fields.last() == other.fields.last()
    }

    pub fn removes_version(&self) -> bool {
        matches!(self.what, Break::StoredVersionRemoved | Break::VersionRemoved)
    }
}

/// The changes from `old` to `new`. Objects are taken to be stored in the storage version of `old` alone.
pub fn breaking_changes(old: &CustomResourceDefinition, new: &CustomResourceDefinition) -> Vec<BreakingChange> {
    compare(old, new, &[])
}

/// For a CRD that is written as a manifest. `stored` and `updated` are what the server has and would have of it.
pub(crate) fn check(update: Update, stored: &Json, updated: &Json) -> Vec<UpdateDiagnostic> {
    let old = CustomResourceDefinition::from_json(stored);
    let new = CustomResourceDefinition::from_json(updated);
    let mut diagnostics = Vec::new();
    for change in compare(&old, &new, items(&stored["status"]["storedVersions"])) {
        let earlier = change.path.follow(update.earlier);
        let label = Label {
            span: earlier.node.primary_span(),
            message: "before".into(),
        };
        diagnostics.push(UpdateDiagnostic {
            diagnostic: change.diagnostic(change.path.follow(update.new).node.primary_span()),
            earlier: Some(label),
        });
    }
    diagnostics
}

fn compare(old: &CustomResourceDefinition, new: &CustomResourceDefinition, stored_in: &[Json]) -> Vec<BreakingChange> {
    let mut changes = Vec::new();
    let immutable_fields = [
        ("spec.scope", &old.spec.scope, &new.spec.scope),
        ("spec.names.kind", &old.spec.names.kind, &new.spec.names.kind),
    ];
    for (field, old, new) in immutable_fields {
        if old != new {
            changes.push(BreakingChange {
                version: String::new(),
                fields: Vec::new(),
                what: Break::Immutable {
                    field,
                    old: old.clone(),
                    new: new.clone(),
                },
                path: Path::of(field),
            });
        }
    }
    for (index, version) in old.spec.versions.iter().enumerate() {
        let mut finder = Finder {
            version: &version.name,
            fields: Vec::new(),
            changes: &mut changes,
        };
        let path = Path::of("spec.versions").item(index, &json!({"name": version.name}));
        let is_stored = version.storage || stored_in.iter().any(|name| *name == version.name);
        match new.spec.versions.iter().find(|other| other.name == version.name) {
            None if is_stored => finder.report(path, Break::StoredVersionRemoved),
            // Nobody can be using a version that was not served.
            _ if !version.served => {}
            None => finder.report(path, Break::VersionRemoved),
            Some(successor) => finder.compare_versions(version, successor, &path),
        }
    }
    changes
}

/// Collects the changes of one version.
struct Finder<'a> {
    version: &'a str,
    /// The names that lead to the field that is being compared.
    fields: Vec<String>,
    changes: &'a mut Vec<BreakingChange>,
}

impl Finder<'_> {
    fn report(&mut self, path: Path, what: Break) {
        self.changes.push(BreakingChange {
            version: self.version.to_owned(),
            fields: self.fields.clone(),
            what,
            path,
        });
    }

    fn compare_versions(
        &mut self,
        old: &CustomResourceDefinitionVersion,
        new: &CustomResourceDefinitionVersion,
        path: &Path,
    ) {
        if !new.served {
            return self.report(path.key("served"), Break::VersionUnserved);
        }
        let subresources = path.key("subresources");
        if old.has_status_subresource() && !new.has_status_subresource() {
            self.report(subresources.key("status"), Break::SubresourceRemoved("status"));
        }
        if old.scale_subresource().is_some() && new.scale_subresource().is_none() {
            self.report(subresources.key("scale"), Break::SubresourceRemoved("scale"));
        }
        self.compare_schemas(
            old.root_schema(),
            new.root_schema(),
            &path.key("schema").key("openAPIV3Schema"),
        );
    }
}

const CRD: Fixture = Fixture(
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
     spec: {names: {kind: Cart, plural: carts}, scope: Namespaced, \
     versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}",
);

pub(crate) static CASES: &[Case] = &[
    refused(CRD, "", "spec: {scope: Cluster}"),
    refused(CRD, "", "spec: {names: {kind: Basket}}"),
    refused(
        CRD,
        "",
        "spec: {versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}",
    ),
    accepted(
        CRD,
        "",
        "spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}, \
         {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}",
    ),
];
