//! The variables and the optional features that an expression may use, for each place where Kubernetes takes CEL.

use std::collections::BTreeMap;
use std::sync::Arc;

use manifix_schema::Version;

use crate::Declaration;
use crate::signatures::parse_type;
use crate::types::{Object, Type};

/// From this release on, a device has `allowMultipleAllocations` without a feature gate being set.
const SHARED_DEVICES_SINCE: Version = Version::v1(36);

#[derive(Clone, Debug)]
pub struct Environment {
    pub(crate) release: Version,
    pub(crate) variables: BTreeMap<&'static str, Type>,
    pub(crate) extension: Option<Extension>,
}

/// What only one kind of expression has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    /// `Object{}`, `JSONPatch{}` and `jsonpatch.escapeKey`.
    Mutation,
    /// `cel.bind`, and `semver` in releases that have it nowhere else.
    Device,
}

impl Environment {
    fn new(release: Version, variables: impl IntoIterator<Item = (&'static str, Type)>) -> Self {
        Self {
            release,
            variables: variables.into_iter().collect(),
            extension: None,
        }
    }

    /// For a CRD's rule on a value that is declared as `this`.
    pub fn of_rule(this: &Declaration, release: Version) -> Self {
        Self::new(release, [("self", this.ty.clone()), ("oldSelf", this.ty.clone())])
    }

    /// For a rule with `optionalOldSelf`.
    #[must_use]
    pub fn with_optional_old_self(mut self) -> Self {
        if let Some(old_self) = self.variables.get_mut("oldSelf") {
            *old_self = Type::optional(old_self.clone());
        }
        self
    }

    /// What every expression of an admission policy or a webhook has.
    pub fn of_admission(release: Version) -> Self {
        let variables = [
            ("object", Type::Dyn),
            ("oldObject", Type::Dyn),
            ("request", request()),
            ("namespaceObject", namespace()),
        ];
        Self::new(release, variables)
    }

    #[must_use]
    pub fn with_params(mut self) -> Self {
        self.variables.insert("params", Type::Dyn);
        self
    }

    #[must_use]
    pub fn with_authorizer(mut self) -> Self {
        self.variables.insert("authorizer", Type::Opaque("Authorizer"));
        self.variables
            .insert("authorizer.requestResource", Type::Opaque("ResourceCheck"));
        self
    }

    /// Adds `variables`, with a field for each of a policy's variables and the type of its expression.
    #[must_use]
    pub fn with_variables(mut self, variables: &[(&str, Type)]) -> Self {
        let fields = variables.iter().map(|(name, ty)| (*name, as_variable(ty)));
        self.variables.insert("variables", object("variables", "", fields));
        self
    }

    #[must_use]
    pub fn with_mutations(mut self) -> Self {
        self.extension = Some(Extension::Mutation);
        self
    }

    /// For a selector of devices, with the declaration that prices it.
    pub fn of_device(release: Version) -> (Self, Declaration) {
        let by_domain_and_name = |value| Declaration::map(63, Declaration::map(32, value, 32), 32);
        let mut fields = vec![
            ("driver", Declaration::sized(Type::String, 63, 2)),
            ("attributes", by_domain_and_name(Declaration::sized(Type::Any, 64, 1))),
            (
                "capacity",
                by_domain_and_name(Declaration::of(Type::Opaque("Quantity"))),
            ),
        ];
        if release >= SHARED_DEVICES_SINCE {
            fields.push(("allowMultipleAllocations", Declaration::sized(Type::Bool, 1, 4)));
        }
        let device = Type::Object(Arc::new(Object {
            name: "Device".to_owned(),
            fields: fields
                .into_iter()
                .map(|(name, field)| (name.to_owned(), field))
                .collect(),
            is_open: false,
        }));
        let mut environment = Self::new(release, [("device", device.clone())]);
        environment.extension = Some(Extension::Device);
        (environment, Declaration::of(device))
    }

    pub fn variable(&self, name: &str) -> Option<&Type> {
        self.variables.get(name)
    }
}

impl Type {
    /// `Object`, or a part of it such as `Object.spec`: what a mutation merges into a resource.
    pub fn apply_configuration(name: &str) -> Self {
        Self::Object(Arc::new(Object {
            name: name.to_owned(),
            fields: BTreeMap::new(),
            is_open: true,
        }))
    }

    pub fn json_patches() -> Self {
        Self::list(Self::json_patch())
    }

    pub(crate) fn json_patch() -> Self {
        object("JSONPatch", "op from path", [("value", Self::Dyn)])
    }
}

/// The server remembers only the built-in types of a policy's variables.
fn as_variable(ty: &Type) -> Type {
    match ty {
        Type::Object(_) | Type::Opaque(_) | Type::Optional(_) | Type::Type => Type::Dyn,
        _ => ty.map_parameters(as_variable),
    }
}

/// `strings` names the fields of that type, and `others` has the rest.
fn object<'a>(name: &str, strings: &'a str, others: impl IntoIterator<Item = (&'a str, Type)>) -> Type {
    let strings = strings.split_whitespace().map(|field| (field, Type::String));
    let fields = strings.chain(others);
    Type::Object(Arc::new(Object {
        name: name.to_owned(),
        fields: fields
            .map(|(field, ty)| (field.to_owned(), Declaration::of(ty)))
            .collect(),
        is_open: false,
    }))
}

fn request() -> Type {
    let kind = object("GroupVersionKind", "group version kind", []);
    let resource = object("GroupVersionResource", "group version resource", []);
    let memberships = [
        ("groups", parse_type("list(string)")),
        ("extra", parse_type("map(string, list(string))")),
    ];
    let others = [
        ("kind", kind.clone()),
        ("requestKind", kind),
        ("resource", resource.clone()),
        ("requestResource", resource),
        ("userInfo", object("UserInfo", "username uid", memberships)),
        ("dryRun", Type::Bool),
        ("options", Type::Dyn),
    ];
    let strings = "name namespace operation subResource requestSubResource";
    object("AdmissionRequest", strings, others)
}

fn namespace() -> Type {
    let finalizers = ("finalizers", parse_type("list(string)"));
    let metadata_fields = [
        ("labels", parse_type("map(string, string)")),
        ("annotations", parse_type("map(string, string)")),
        ("creationTimestamp", Type::Timestamp),
        ("deletionTimestamp", Type::Timestamp),
        ("deletionGracePeriodSeconds", Type::Int),
        ("generation", Type::Int),
        finalizers.clone(),
    ];
    let metadata_strings = "name generateName namespace UID resourceVersion";
    let time = [("lastTransitionTime", Type::Timestamp)];
    let condition = object("NamespaceCondition", "status type message reason", time);
    let conditions = [("conditions", Type::list(condition))];
    let parts = [
        (
            "metadata",
            object("NamespaceMetadata", metadata_strings, metadata_fields),
        ),
        ("spec", object("NamespaceSpec", "", [finalizers])),
        ("status", object("NamespaceStatus", "phase", conditions)),
    ];
    object("Namespace", "", parts)
}
