//! Puts a CRD together from the versions of a kind and the markers on them.

use std::collections::BTreeMap;

use manifix_crd::{
    CustomResourceColumnDefinition, CustomResourceDefinition, CustomResourceDefinitionSpec,
    CustomResourceDefinitionVersion, CustomResourceSubresourceScale, JsonSchemaProps, SelectableField,
};

use crate::expand::expand;
use crate::kinds::Kind;
use crate::markers::ParsedMarker;
use crate::markers::catalog::{Effect, KindSetting};
use crate::merge::flatten;
use crate::output::Crd;
use crate::plural::plural;
use crate::root::Root;
use crate::rules::bad_marker::Fault as BadMarker;
use crate::rules::storage_version;
use crate::schema::{Schema, TypeId};
use crate::translate::Translator;
use crate::truncate::truncate_descriptions;

/// A CRD names this release as its generator, so that it does not differ from one that the release generates.
const CONTROLLER_GEN_VERSION: &str = "v0.23.0";

pub(crate) struct Assembler<'a, 'r> {
    translator: Translator<'a, 'r>,
    /// The size of all schemas so far, which [`expand`] bounds.
    expanded_bytes: usize,
}

impl<'a, 'r> Assembler<'a, 'r> {
    pub(crate) fn new(translator: Translator<'a, 'r>) -> Self {
        Self {
            translator,
            expanded_bytes: 0,
        }
    }

    /// `None` if every version is skipped.
    pub(crate) fn assemble(&mut self, kind: &Kind) -> Option<Crd> {
        let index = self.translator.index;
        let mut crd = CustomResourceDefinition::new(&kind.group, &kind.name, &plural(&kind.name));
        let mut roots = Vec::new();
        for (name, &root) in &kind.versions {
            if let Some(version) = self.assemble_version(name, root, &mut crd) {
                crd.spec.versions.push(version);
                roots.push(root);
            }
        }
        match crd.spec.versions.as_mut_slice() {
            [] => return None,
            [only] => only.storage = true,
            _ => {}
        }
        let declarations: Vec<_> = roots.iter().map(|root| index.types[root.type_index()]).collect();
        storage_version::check(&crd.spec, &declarations, self.translator.report);

        // A marker may have changed the plural.
        crd.metadata.name = crd.spec.required_name();
        let annotation = CustomResourceDefinition::GENERATOR_ANNOTATION;
        crd.metadata
            .annotations
            .insert(annotation.into(), CONTROLLER_GEN_VERSION.into());
        Some(Crd {
            file_name: crd.file_name(),
            definition: crd,
            origins: declarations.iter().map(|declared| declared.origin()).collect(),
            forms: roots.iter().map(|root| root.form(index)).collect(),
            rank: kind.versions.values().map(|root| root.type_index()).min()?,
        })
    }

    /// `None` if the version is skipped. Its markers about the CRD as a whole apply to `crd` even then.
    fn assemble_version(
        &mut self,
        name: &str,
        root: Root,
        crd: &mut CustomResourceDefinition,
    ) -> Option<CustomResourceDefinitionVersion> {
        let mut version = CustomResourceDefinitionVersion::new(name);
        if root.assumed_status().is_some() {
            version.enable_status_subresource();
        }
        let declared = self.translator.index.types[root.type_index()];
        let mut is_skipped = false;
        for marker in declared.markers() {
            let Effect::OfKind(setting) = marker.definition.effect else {
                continue;
            };
            is_skipped |= setting == KindSetting::SkipVersion;
            if let Err(fault) = apply_setting(setting, &marker, crd, &mut version) {
                self.translator
                    .report
                    .push(declared.source.index, fault.at(marker.marker.span));
            }
        }
        if is_skipped {
            return None;
        }
        version.schema.open_api_v3_schema = self.root_schema(root);
        Some(version)
    }

    fn root_schema(&mut self, root: Root) -> JsonSchemaProps {
        let mut schema = match expand(root.schema(), &mut self.translator, &mut self.expanded_bytes) {
            Ok(expanded) => expanded,
            Err(too_large) => {
                let origin = self.translator.index.types[root.type_index()].origin();
                self.translator.report.push(origin.file, too_large.at(origin.span));
                let mut any_object = Schema::of_type("object");
                any_object.keywords.x_preserve_unknown_fields = true;
                any_object
            }
        };
        flatten(&mut schema, self.translator.report);
        // Merging dropped the type's documentation, which it would keep if it had `TypeMeta` and `ObjectMeta` itself.
        if let Root::Headless(type_index) = root {
            let mut own = Schema::clone(&self.translator.schema_of(TypeId::Declared(type_index)));
            schema.take_documentation(&mut own);
        }
        // The server has its own schema for the metadata of a resource.
        if let Some(metadata) = schema.properties.get_mut("metadata") {
            *metadata = Schema::of_type("object");
        }
        if let Some(max_bytes) = self.translator.options.max_desc_len {
            truncate_descriptions(&mut schema, max_bytes);
        }
        *schema.into_props()
    }
}

fn apply_setting(
    setting: KindSetting,
    marker: &ParsedMarker,
    crd: &mut CustomResourceDefinition,
    version: &mut CustomResourceDefinitionVersion,
) -> Result<(), BadMarker> {
    match setting {
        KindSetting::StorageVersion => version.storage = true,
        KindSetting::UnservedVersion => version.served = false,
        KindSetting::DeprecatedVersion => {
            version.deprecated = true;
            overwrite_if_given(&mut version.deprecation_warning, marker.string_argument("warning"));
        }
        KindSetting::StatusSubresource => version.enable_status_subresource(),
        KindSetting::ScaleSubresource => {
            version.subresources.get_or_insert_default().scale = Some(CustomResourceSubresourceScale {
                spec_replicas_path: marker.string_argument("specpath"),
                status_replicas_path: marker.string_argument("statuspath"),
                label_selector_path: marker.string_argument("selectorpath"),
            });
        }
        KindSetting::PrinterColumn => {
            version.additional_printer_columns.push(CustomResourceColumnDefinition {
                name: marker.string_argument("name"),
                r#type: marker.string_argument("type"),
                json_path: marker.string_argument("JSONPath"),
                description: marker.string_argument("description"),
                format: marker.string_argument("format"),
                priority: marker.value["priority"].as_i64().unwrap_or_default(),
            });
            // controller-gen writes `subresources: {}` beside any column.
            version.subresources.get_or_insert_default();
        }
        KindSetting::SelectableField => {
            let json_path = marker.string_argument("JSONPath");
            version.selectable_fields.push(SelectableField { json_path });
        }
        KindSetting::Resource => apply_resource(marker, &mut crd.spec),
        KindSetting::Metadata => {
            add_pairs(&mut crd.metadata.annotations, &marker.list_argument("annotations"))?;
            add_pairs(&mut crd.metadata.labels, &marker.list_argument("labels"))?;
        }
        KindSetting::SkipVersion => {}
    }
    Ok(())
}

/// Of several such markers, the last decides the scope and the two lists, even by leaving them out.
fn apply_resource(marker: &ParsedMarker, spec: &mut CustomResourceDefinitionSpec) {
    spec.scope = "Namespaced".into();
    overwrite_if_given(&mut spec.scope, marker.string_argument("scope"));
    overwrite_if_given(&mut spec.names.plural, marker.string_argument("path"));
    overwrite_if_given(&mut spec.names.singular, marker.string_argument("singular"));
    spec.names.short_names = marker.list_argument("shortName");
    spec.names.categories = marker.list_argument("categories");
}

fn overwrite_if_given(field: &mut String, argument: String) {
    if !argument.is_empty() {
        *field = argument;
    }
}

/// Each of `pairs` is written as `name=value`.
fn add_pairs(map: &mut BTreeMap<String, String>, pairs: &[String]) -> Result<(), BadMarker> {
    for pair in pairs {
        let (name, value) = pair.split_once('=').ok_or(BadMarker::PairWithoutEquals)?;
        map.insert(name.into(), value.into());
    }
    Ok(())
}
