//! The custom kinds that a checker knows.

use std::sync::{Arc, OnceLock};

use manifix_check::Finding;
use manifix_check::extension::Extension;
use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionSpec, CustomResourceDefinitionVersion};
use manifix_descriptions::Descriptions;
use manifix_schema::{Availability, Kind, Schema, Version};
use manifix_yaml::Node;

use crate::validator::Validator;
use crate::{expressions, lower, rules};

/// Whether `object` is a CRD in the one API version that has a schema for each of its versions.
pub fn is_definition(object: Node) -> bool {
    let field = |name| object.get(name).and_then(Node::as_str);
    field("apiVersion") == Some(CustomResourceDefinition::API_VERSION)
        && field("kind") == Some(CustomResourceDefinition::KIND)
}

/// The installed CRDs. As a checker's extension, it checks their resources, CRDs themselves, and all CEL.
#[derive(Clone, Default)]
pub struct InstalledCrds {
    /// Shared, so that a copy with further CRDs added keeps the compiled validators.
    kinds: Vec<Arc<CustomKind>>,
    descriptions: Descriptions,
}

/// One version of one CRD.
struct CustomKind {
    api_version: String,
    name: String,
    crd: Arc<CustomResourceDefinition>,
    /// An index into the versions of `crd`.
    version: usize,
    /// Compiled when the first resource of the kind is checked.
    validator: OnceLock<Validator>,
}

impl InstalledCrds {
    /// Adds the kinds of `crd` here and to `schema`. They replace those of an earlier CRD with the same group and kind.
    pub fn install(&mut self, schema: &mut Schema, crd: &Arc<CustomResourceDefinition>) {
        let spec = &crd.spec;
        if spec.group.is_empty() || spec.names.kind.is_empty() {
            return;
        }
        self.add_kinds(schema, spec);
        for (index, version) in spec.versions.iter().enumerate() {
            self.kinds.push(Arc::new(CustomKind {
                api_version: spec.api_version_of(version),
                name: spec.names.kind.clone(),
                crd: crd.clone(),
                version: index,
                validator: OnceLock::new(),
            }));
        }
    }

    fn add_kinds(&mut self, schema: &mut Schema, spec: &CustomResourceDefinitionSpec) {
        let name = &spec.names.kind;
        schema
            .kinds
            .retain(|kind| !(kind.custom && kind.group() == spec.group && kind.name == *name));

        let preferred = preferred_api_version(spec);
        for version in &spec.versions {
            let api_version = spec.api_version_of(version);
            let mut kind = Kind {
                replacement: preferred.clone().filter(|preferred| *preferred != api_version),
                api_version,
                name: name.clone(),
                namespaced: spec.is_namespaced(),
                availability: Availability::Removed,
                root: None,
                deprecated: None,
                removed: None,
                custom: true,
                catalogue_release: None,
            };
            if version.served {
                kind.availability = Availability::Served;
                kind.root = Some(lower::lower_kind(schema, &mut self.descriptions, &kind, version));
            }
            schema.kinds.push(kind);
        }
    }

    pub fn descriptions(&self) -> &Descriptions {
        &self.descriptions
    }

    /// The validator of a kind, and the version of the CRD that it was compiled from.
    pub(crate) fn compiled(
        &self,
        kind: &Kind,
        release: Version,
    ) -> Option<(&Validator, &CustomResourceDefinitionVersion)> {
        let installed = self
            .kinds
            .iter()
            .rfind(|custom| custom.name == kind.name && custom.api_version == kind.api_version)?;
        let version = &installed.crd.spec.versions[installed.version];
        let validator = installed
            .validator
            .get_or_init(|| Validator::new(version.root_schema(), release));
        Some((validator, version))
    }

    fn check_resource<'a>(&self, resource: Node<'a>, kind: &'a Kind, release: Version) -> Vec<Finding<'a>> {
        let Some((validator, version)) = self.compiled(kind, release) else {
            return Vec::new();
        };
        let errors = validator.validate_resource(resource.to_json(), version);

        let mut findings = rules::resource::findings(resource, errors);
        if version.deprecated {
            findings.extend(rules::resource::deprecation(resource, kind));
        }
        findings
    }
}

/// The version to move to: one that is served and not deprecated, and the stored one if possible.
fn preferred_api_version(spec: &CustomResourceDefinitionSpec) -> Option<String> {
    let current = spec
        .versions
        .iter()
        .filter(|version| version.served && !version.deprecated);
    let preferred = current.max_by_key(|version| version.storage)?;
    Some(spec.api_version_of(preferred))
}

impl Extension for InstalledCrds {
    fn check<'a>(&self, schema: &'a Schema, object: Node<'a>, kind: &'a Kind, is_error_free: bool) -> Vec<Finding<'a>> {
        match kind.root {
            Some(_) if kind.catalogue_release.is_some() => Vec::new(),
            Some(_) if kind.custom => self.check_resource(object, kind, schema.version),
            Some(_) if is_definition(object) => rules::definition::check(object, schema.version, is_error_free),
            Some(_) => expressions::check_built_in(object, kind, schema.version),
            None => Vec::new(),
        }
    }
}
