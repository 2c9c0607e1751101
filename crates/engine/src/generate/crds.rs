//! CRDs from Go types, or from sample resources.

use manifix_check::{applied, list};
use manifix_crd::CustomResourceDefinition;
use manifix_custom::{SizeRemedy, size_warning};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Place, RuleCode, Severity};
use manifix_filetype::Language;
use manifix_yaml::{Document, emit, split_documents};
use serde_json::Value as Json;

use super::{Generated, GeneratedDocument, cel_markers};
use crate::Workspace;
use crate::go::sorted;

/// A resource to infer a CRD from.
struct Sample {
    value: Json,
    /// Its `apiVersion`.
    place: FileSpan,
}

impl Workspace {
    /// The CRDs of the Go inputs or, if there are none, of the sample resources in the other inputs.
    /// What the server would refuse in the result is an error.
    pub fn generate_crds(&self) -> &Generated {
        self.cache.of_inputs.generated_crds.get_or_init(|| {
            // An operator's folder holds manifests too, and those are not meant as samples.
            let has_go = self.inputs_in(Language::Go).next().is_some();
            let language = if has_go { Language::Go } else { Language::Yaml };
            if let Err(refusals) = self.check_sizes(language) {
                return Generated::refused(refusals);
            }
            let mut generated = if has_go {
                self.crds_from_go()
            } else {
                self.crds_from_samples()
            };
            // A fault in the source leaves a hole in the CRD, which would be reported once more.
            if !generated.has_errors() {
                generated
                    .diagnostics
                    .extend(self.refusals_of_crds(&generated, language));
            }
            generated.diagnostics.sort_by_key(|diagnostic| diagnostic.span.file);
            generated
        })
    }

    /// All that is wrong with the inputs as the source of an operator: the diagnostics of [`Self::generate_crds`], and
    /// those of the RBAC markers, the controller code and the changes since the earlier files. In the order of the files
    /// and their texts.
    pub fn check_as_operator(&self) -> Vec<FileDiagnostic> {
        let mut diagnostics = [&self.generate_crds().diagnostics, self.go_lints()].concat();
        diagnostics.extend(self.updates_in_go().cloned());
        sorted(diagnostics)
    }

    fn crds_from_go(&self) -> Generated {
        let sources = self.go_sources();
        let made = manifix_crdgen::generate(&sources.files, &self.crd_options, self.descriptions.as_deref());
        let remedy = if self.crd_options.max_desc_len == Some(0) {
            SizeRemedy::SmallerTypes
        } else {
            SizeRemedy::TurnOffDescriptions
        };

        let mut generated = Generated::default();
        for crd in &made.crds {
            if let Some(origin) = crd.origins.first() {
                generated.add_crd(
                    &crd.definition,
                    FileSpan::new(sources.ids[origin.file], origin.span),
                    remedy,
                );
            }
        }
        let in_rules = cel_markers::check(&made, &sources.files, self.version());
        generated.diagnostics.extend(sources.locate(in_rules));
        generated.diagnostics.extend(sources.locate(made.diagnostics));
        Generated {
            documents: generated.documents,
            assumptions: made.assumptions,
            diagnostics: sorted(generated.diagnostics),
            first_kind: (0..made.crds.len())
                .min_by_key(|&index| made.crds[index].rank)
                .unwrap_or_default(),
        }
    }

    fn crds_from_samples(&self) -> Generated {
        let mut generated = Generated::default();
        let samples = self.read_samples(&mut generated.diagnostics);
        let values: Vec<Json> = samples.iter().map(|sample| sample.value.clone()).collect();
        match manifix_sample::infer(&values, self.crd_options.group.as_deref()) {
            Ok(crds) => {
                for crd in crds {
                    let is_of_kind = |sample: &&Sample| sample.value["kind"] == crd.spec.names.kind;
                    let first = samples.iter().find(is_of_kind).unwrap_or(&samples[0]);
                    generated.add_crd(&crd, first.place, SizeRemedy::SmallerSamples);
                }
            }
            Err((index, error)) => {
                let place = samples[index].place;
                let refusal = Diagnostic::new(Severity::Error, RuleCode::UnknownKind, place, error.to_string());
                generated.diagnostics.push(refusal);
            }
        }
        generated
    }

    fn read_samples(&self, syntax_errors: &mut Vec<FileDiagnostic>) -> Vec<Sample> {
        let mut samples = Vec::new();
        for entry in self.inputs_in(Language::Yaml) {
            let text = &entry.file.text;
            for span in split_documents(text) {
                match Document::parse(text, span) {
                    Ok(document) => {
                        for object in list::objects(&document) {
                            let span = object.get("apiVersion").unwrap_or(object).primary_span();
                            samples.push(Sample {
                                value: object.to_json(),
                                place: FileSpan::new(entry.id, span),
                            });
                        }
                    }
                    Err(error) => {
                        let place = FileSpan::new(entry.id, error.span);
                        let message = error.problem.to_string();
                        syntax_errors.push(Diagnostic::new(Severity::Error, RuleCode::Syntax, place, message));
                    }
                }
            }
        }
        samples
    }
}

impl Generated {
    /// If `crd` is too large to apply, `origin` gets a warning that ends with `remedy`.
    fn add_crd(&mut self, crd: &CustomResourceDefinition, origin: FileSpan, remedy: SizeRemedy) {
        let json = crd.to_json();
        let size = applied::size(&json);
        self.documents.push(GeneratedDocument {
            applied_size: Some(size),
            defines: kinds_defined_by(crd),
            origin: Some(origin),
            ..GeneratedDocument::new(crd.file_name(), emit::document(&json))
        });
        if let Some(warning) = size_warning(size, origin.span(), remedy) {
            self.diagnostics.push(warning.in_file(origin.file));
        }
    }
}

/// The `apiVersion` and the `kind` of each version.
fn kinds_defined_by(crd: &CustomResourceDefinition) -> Vec<(String, String)> {
    let spec = &crd.spec;
    let api_versions = spec.versions.iter().map(|version| spec.api_version_of(version));
    api_versions
        .map(|api_version| (api_version, spec.names.kind.clone()))
        .collect()
}
