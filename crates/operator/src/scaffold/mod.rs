//! An operator's project in kubebuilder's layout. Its CRD and role are generated from its own Go files.

mod api;
mod bindings;
mod children;
mod columns;
mod deepcopy;
mod gap;
mod layout;
mod names;
mod project;
mod templates;

use manifix_crdgen::Crd;
use manifix_descriptions::Descriptions;
use manifix_diagnostic::Diagnostic;
use manifix_go::{File, SourceFile};
use manifix_yaml::emit;
use minijinja::{Value, context};

pub use children::ownable_kinds;
pub use project::Project;

use crate::{DEFAULT_ROLE_NAME, rbac};
use api::Api;
use children::Children;
use deepcopy::DeepCopy;
use templates::{When, render};

/// Of the name that the project's own objects start with, so that theirs stay within a DNS label.
const LONGEST_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScaffoldError {
    /// A name is not allowed, or the parts of the project do not fit together.
    #[error("{0}")]
    Project(String),
    /// The first error in the text at `index` of [`Project::types`].
    #[error("{}", diagnostic.message)]
    Types { index: usize, diagnostic: Box<Diagnostic> },
}

/// The project's files, in the order of their relative paths. The CRD equals controller-gen's only with
/// `descriptions`, which imported types take theirs from.
pub fn scaffold(project: &Project, descriptions: Option<&Descriptions>) -> Result<Vec<SourceFile>, ScaffoldError> {
    project.check()?;
    let children = Children::named(&project.owns)?;
    let fill = |templates: &[(&str, &str, When)], context: &Value| -> Vec<_> {
        let wanted = templates.iter().filter(|(.., when)| match when {
            When::Always => true,
            When::Owning => !children.0.is_empty(),
            When::Converting => project.versions.len() > 1,
        });
        wanted.map(|(path, text, _)| SourceFile::new(render(path, context), render(text, context))).collect()
    };
    let singular = project.kind.to_lowercase();
    let names = names(project, &singular);

    let mut files = Vec::new();
    for (nth, version) in project.versions.iter().enumerate() {
        let types = SourceFile::new(format!("api/{version}/{singular}_types.go"), Api::new(project, nth).types_file()?);
        let for_version =
            fill(templates::FOR_VERSION, &context! { version, copy => DeepCopy::of(&parse(&types)?), ..names.clone() });
        files.extend([types].into_iter().chain(for_version));
    }
    let crd = crd(&files, descriptions)?;
    let controller = controller(project, &crd.value, &parse(&files[0])?, &children)?;
    files.extend(fill(templates::FOR_PROJECT, &context! { ..controller, ..names.clone() }));

    let roles = rbac(&files, DEFAULT_ROLE_NAME).roles;
    files.push(SourceFile::new("config/rbac/role.yaml", stream(&roles)));
    files.push(SourceFile::new(format!("config/crd/bases/{}", crd.file_name), stream([&crd.value])));
    for version in &project.versions {
        let path = render(
            "config/samples/{{ short_group }}_{{ version }}_{{ singular }}.yaml",
            &context! { version, ..names.clone() },
        );
        files.push(SourceFile::new(path, sample(&crd.value, version)));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// What every template may use.
fn names(project: &Project, singular: &str) -> Value {
    let name = &singular[..singular.len().min(LONGEST_NAME)];
    let (short_group, domain) = project.group.split_once('.').unwrap_or_default();
    let mut sorted_versions = project.versions.clone();
    sorted_versions.sort();
    context! {
        name,
        singular,
        short_group,
        domain,
        sorted_versions,
        module => format!("example.com/{name}-operator"),
        role_name => DEFAULT_ROLE_NAME,
        group => project.group,
        kind => project.kind,
        versions => project.versions,
        hub => project.versions[0],
        converts => project.versions.len() > 1,
    }
}

/// What the project's templates need to know of the CRD, the hub's types and the children.
fn controller(
    project: &Project,
    crd: &serde_json::Value,
    hub: &File,
    children: &Children,
) -> Result<Value, ScaffoldError> {
    // A marker in the user's types may have chosen it.
    let plural = crd["spec"]["names"]["plural"].as_str().unwrap_or_default();
    names::check_plural(plural)?;
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let has_status = versions.any(|it| it["name"] == project.versions[0] && it["subresources"]["status"].is_object());
    Ok(context! {
        plural,
        namespaced => crd["spec"]["scope"] != "Cluster",
        spec => bindings::Spec::of(hub, &project.kind),
        status => bindings::Status::of(hub, &project.kind, has_status, children),
        children => children.0,
        owns => Vec::from_iter(children.0.iter().map(|child| child.kind)),
        workload => children.workload(),
        runs_pods => children.run_pods(),
        child_packages => children.imports(),
        shape_packages => children.shape_imports(),
    })
}

fn parse(types: &SourceFile) -> Result<File<'_>, ScaffoldError> {
    File::parse(types).map_err(|error| ScaffoldError::Project(format!("In {}: {}", types.path, error.message)))
}

fn crd(files: &[SourceFile], descriptions: Option<&Descriptions>) -> Result<Crd, ScaffoldError> {
    let mut generated = manifix_crdgen::generate(files, &manifix_crdgen::Options::default(), descriptions);
    if let Some((index, error)) = generated.diagnostics.iter().find(|(_, diagnostic)| diagnostic.is_error()) {
        return Err(ScaffoldError::Project(format!("In {}: {}", files[*index].path, error.message)));
    }
    generated.crds.pop().ok_or_else(|| ScaffoldError::Project("The types make no CRD.".into()))
}

fn sample(crd: &serde_json::Value, version: &str) -> String {
    let mut crd = crd.clone();
    if let Some(versions) = crd["spec"]["versions"].as_array_mut() {
        versions.retain(|it| it["name"] == version);
    }
    manifix_sample::bare_sample(&crd).map(|sample| sample.text).unwrap_or_default()
}

/// As controller-gen writes one.
fn stream<'a>(documents: impl IntoIterator<Item = &'a serde_json::Value>) -> String {
    documents.into_iter().map(|document| format!("---\n{}", emit::document(document))).collect()
}
