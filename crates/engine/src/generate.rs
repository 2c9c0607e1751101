//! The generators: Go types or samples to CRDs, a CRD to a sample, and RBAC markers to roles.

use manifix_crdgen::{Assumption, Options, SourceFile};
use manifix_custom::{applied_size, is_definition, size_warning};
use manifix_diagnostic::{Diagnostic, RuleCode, Severity, Span};
use manifix_yaml::{Document, Node, emit, split_documents};
use serde_json::Value as Json;

use crate::go::{by_file, is_go, refusals};
use crate::{Descriptions, Engine, Project, ScaffoldError};

/// What a generator made of some files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// Where there are errors, they are the best that could be made.
    pub documents: Vec<GeneratedDocument>,
    /// What the files leave out, and what was taken for it.
    pub assumptions: Vec<Assumption>,
    /// For each of the files.
    pub diagnostics: Vec<Vec<Diagnostic>>,
    /// The index of [`Self::first_kind`].
    first_kind: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeneratedDocument {
    pub file_name: String,
    /// YAML.
    pub text: String,
    /// Of a CRD, the bytes that count against [`APPLY_LIMIT`](crate::APPLY_LIMIT).
    pub applied_size: Option<usize>,
    /// Of a CRD, the `apiVersion` and the `kind` of each of its versions.
    pub defines: Vec<(String, String)>,
    /// Of a CRD, the file and the place that stand for it.
    pub(crate) origin: Option<(usize, Span)>,
}

impl GeneratedDocument {
    fn new(file_name: String, text: String) -> Self {
        Self {
            file_name,
            text,
            applied_size: None,
            defines: Vec::new(),
            origin: None,
        }
    }
}

impl Generated {
    /// All documents as one text, each after a `---` line.
    pub fn text(&self) -> String {
        self.documents
            .iter()
            .flat_map(|document| ["---\n", &document.text])
            .collect()
    }

    /// The CRD of the kind that the Go source declares first, which is the one that a project is made for.
    pub fn first_kind(&self) -> Option<&GeneratedDocument> {
        self.documents.get(self.first_kind)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().flatten().any(Diagnostic::is_error)
    }

    fn refused(files: &[SourceFile]) -> Option<Self> {
        Some(Self {
            diagnostics: refusals(files)?,
            ..Self::default()
        })
    }

    /// Returns the warning for a CRD that is too large.
    fn add_crd(&mut self, crd: &Json, (file, span): (usize, Span), remedy: &str) -> Option<Diagnostic> {
        let (file_name, size) = (manifix_crdgen::file_name(crd), applied_size(crd));
        let name = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        let (group, kind) = (name(&crd["spec"]["group"]), name(&crd["spec"]["names"]["kind"]));
        let versions = crd["spec"]["versions"].as_array().into_iter().flatten();
        self.documents.push(GeneratedDocument {
            applied_size: Some(size),
            defines: versions
                .map(|version| (format!("{group}/{}", name(&version["name"])), kind.clone()))
                .collect(),
            origin: Some((file, span)),
            ..GeneratedDocument::new(file_name, emit::document(crd))
        });
        size_warning(size, span, remedy)
    }
}

impl Engine {
    /// From Go types or, if none of the files is Go, from the sample resources in them. What the server would refuse
    /// in the result is an error. Without `descriptions`, imported Go types have none.
    pub fn generate_crds(
        &self,
        files: &[SourceFile],
        options: &Options,
        descriptions: Option<&Descriptions>,
    ) -> Generated {
        if let Some(refused) = Generated::refused(files) {
            return refused;
        }
        let mut generated = if files.iter().any(is_go) {
            from_go(files, options, descriptions)
        } else {
            from_samples(files, options)
        };
        // A fault in the source leaves holes, which would be reported once more.
        if !generated.has_errors() {
            for (file, error) in self.refusals_of_crds(files, &generated) {
                generated.diagnostics[file].push(error);
            }
        }
        generated
    }

    /// The files that have an error of any sort: in their `crds`, in an RBAC marker, or by a lint.
    pub fn faulty_files<'a>(&self, files: &'a [SourceFile], crds: &Generated) -> Vec<&'a SourceFile> {
        let lints = if files.iter().any(is_go) {
            self.lint_go(files)
        } else {
            by_file(files, [])
        };
        let has_error = |index: usize| {
            crds.diagnostics[index]
                .iter()
                .chain(&lints[index])
                .any(Diagnostic::is_error)
        };
        (0..files.len())
            .filter(|&index| has_error(index))
            .map(|index| &files[index])
            .collect()
    }
}

fn from_go(files: &[SourceFile], options: &Options, descriptions: Option<&Descriptions>) -> Generated {
    let generated = manifix_crdgen::generate(files, options, descriptions);
    let mut out = Generated::default();
    let remedy = if options.max_desc_len == Some(0) {
        "Embed fewer or smaller types"
    } else {
        "Set the description length to 0"
    };
    let warnings = generated.crds.iter().filter_map(|crd| {
        let origin = crd.origins.first()?;
        Some((
            origin.file,
            out.add_crd(&crd.value, (origin.file, origin.span), remedy)?,
        ))
    });
    let diagnostics = by_file(files, warnings.chain(generated.diagnostics));
    let first_kind = (0..generated.crds.len())
        .min_by_key(|&index| generated.crds[index].rank)
        .unwrap_or_default();
    Generated {
        assumptions: generated.assumptions,
        diagnostics,
        first_kind,
        ..out
    }
}

fn from_samples(files: &[SourceFile], options: &Options) -> Generated {
    let mut out = Generated::default();
    let (mut samples, mut places) = (Vec::new(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let syntax_errors = each_object(&file.text, |object| {
            samples.push(object.to_json());
            places.push((index, object.get("apiVersion").unwrap_or(object).headline()));
        });
        out.diagnostics.push(syntax_errors);
    }
    match manifix_sample::infer(&samples, options.group.as_deref()) {
        Ok(crds) => {
            for crd in crds {
                let first = samples
                    .iter()
                    .position(|sample| sample["kind"] == crd["spec"]["names"]["kind"]);
                let (file, span) = places[first.unwrap_or_default()];
                let warning = out.add_crd(&crd, (file, span), "Give the samples fewer fields");
                out.diagnostics[file].extend(warning);
            }
        }
        Err((sample, error)) => {
            let (file, span) = places[sample];
            out.diagnostics[file].push(Diagnostic::new(
                Severity::Error,
                RuleCode::UnknownKind,
                span,
                error.to_string(),
            ));
        }
    }
    out
}

/// The roles that the `+kubebuilder:rbac` markers in `files` ask for.
pub fn generate_roles(files: &[SourceFile], role_name: &str) -> Generated {
    if let Some(refused) = Generated::refused(files) {
        return refused;
    }
    let rbac = manifix_operator::rbac(files, role_name);
    Generated {
        diagnostics: by_file(files, rbac.diagnostics),
        ..of_roles(&rbac.roles)
    }
}

/// The roles of a project from [`Project::of`]: what its controller needs, and what the user's markers ask for.
pub fn generate_project_roles(project: &Project) -> Result<Generated, ScaffoldError> {
    Ok(of_roles(&manifix_operator::project_roles(project)?))
}

fn of_roles(roles: &[Json]) -> Generated {
    let document = |role| GeneratedDocument::new("role.yaml".into(), emit::document(role));
    Generated {
        documents: roles.iter().map(document).collect(),
        ..Generated::default()
    }
}

impl Engine {
    /// A commented resource for each CRD in `file`. A constraint that one does not meet is a note on its CRD.
    pub fn generate_samples(&self, file: &SourceFile) -> Generated {
        let mut out = Generated {
            diagnostics: vec![self.check(&file.text)],
            ..Generated::default()
        };
        out.diagnostics[0].retain(|found| found.is_error() && found.code != RuleCode::NoObject);
        if out.has_errors() {
            return out;
        }
        each_object(&file.text, |crd| {
            let Some(sample) = is_definition(crd)
                .then(|| manifix_sample::sample(&crd.to_json()))
                .flatten()
            else {
                return;
            };
            let span = crd.at("metadata.name").unwrap_or(crd).headline();
            let note = |unmet| {
                Diagnostic::new(
                    Severity::Info,
                    RuleCode::NotChecked,
                    span,
                    format!("The sample may be refused. {unmet}"),
                )
            };
            out.diagnostics[0].extend(sample.unmet.iter().map(note));
            let file_name = format!(
                "{}.yaml",
                crd.at("spec.names.plural").and_then(Node::as_str).unwrap_or("sample")
            );
            out.documents.push(GeneratedDocument::new(file_name, sample.text));
        });
        out
    }
}

/// Visits each document of `text`, or the items of one that is a `List`. Returns the syntax errors.
fn each_object(text: &str, mut visit: impl FnMut(Node)) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for span in split_documents(text) {
        match Document::parse(text, span) {
            Ok(document) => crate::custom::objects(&document).for_each(&mut visit),
            Err(error) => errors.push(Diagnostic::new(
                Severity::Error,
                RuleCode::Syntax,
                error.span,
                error.problem.to_string(),
            )),
        }
    }
    errors
}
