//! Generates an operator's project in kubebuilder's layout.
//!
//! The project's CRDs and its role are generated from its own Go files. A project that is read from the user's files
//! is refused unless it has exactly the CRDs that those files give.

mod children;
mod context;
mod crds;
mod declarations;
mod deepcopy;
mod error;
mod from_source;
mod gofmt;
mod kinds;
mod known_fields;
mod merge;
mod names;
mod packages;
mod permissions;
mod project;
mod selection;
mod templates;
mod types_file;

use manifix_descriptions::Descriptions;
use manifix_diagnostic::wording::list;
use manifix_go::SourceFile;
use manifix_yaml::emit;
use serde_json::Value;

pub use children::ownable_kinds;
pub use error::ScaffoldError;
pub use permissions::project_roles;
pub use project::Project;

use crate::rbac::{DEFAULT_ROLE_NAME, rbac};
use children::Children;
use error::parse_generated;
use selection::SetAside;
use templates::{Features, render_files};
use types_file::TypesFile;

/// Holds the user's code that the project does not build. Go ignores a file with this extension.
const SET_ASIDE_PATH: &str = "not-built.go.txt";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scaffold {
    /// In the order of their relative paths.
    pub files: Vec<SourceFile>,
    /// Sentences that tell the user what became of their code, with names between backticks.
    pub notes: Vec<String>,
}

/// Generates the project's files. Imported types take their descriptions from `descriptions`, so only with those do
/// the CRDs equal controller-gen's.
pub fn scaffold(project: &Project, descriptions: Option<&Descriptions>) -> Result<Scaffold, ScaffoldError> {
    project.check()?;
    let children = Children::from_names(&project.owns)?;
    let features = Features {
        has_children: !children.is_empty(),
        has_conversion: project.has_conversion(),
    };

    let ApiPackages { mut files, set_aside } = api_packages(project, features)?;
    let crds = crds::generate(project, &files, descriptions)?;
    let notes = notes(project, &set_aside);

    let hub_types = parse_generated(&files[0])?;
    let context = context::for_project(project, &crds, &hub_types, &children, &notes)?;
    files.extend(render_files(templates::FOR_PROJECT, &context, features));
    add_roles(project, &mut files);

    for crd in &crds {
        let path = format!("config/crd/bases/{}", crd.file_name);
        files.push(SourceFile::new(path, yaml_stream([&crd.definition.to_json()])));
        files.extend(crds::samples(&crd.definition));
    }
    if !set_aside.is_empty() {
        let texts: Vec<&str> = set_aside.iter().map(|code| code.text.trim_end()).collect();
        files.push(SourceFile::new(SET_ASIDE_PATH, texts.join("\n\n") + "\n"));
    }
    files.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(Scaffold { files, notes })
}

/// The packages under `api/`, one for each version.
struct ApiPackages {
    /// The first is the types file of the hub.
    files: Vec<SourceFile>,
    /// All of the user's code that is not in them.
    set_aside: Vec<SetAside>,
}

fn api_packages(project: &Project, features: Features) -> Result<ApiPackages, ScaffoldError> {
    let mut files = Vec::new();
    let mut set_aside = project.set_aside.clone();
    for (index, version) in project.versions.iter().enumerate() {
        let mut types = TypesFile::generate(project, index)?;
        // One text may serve several versions.
        types.set_aside.retain(|code| !set_aside.contains(code));
        set_aside.extend(types.set_aside);

        let path = format!("api/{version}/{}_types.go", project.singular());
        let types_file = SourceFile::new(path, types.text);
        let context = context::for_version(project, version, &parse_generated(&types_file)?);
        files.push(types_file);
        files.extend(render_files(templates::FOR_VERSION, &context, features));
    }
    Ok(ApiPackages { files, set_aside })
}

/// Adds the roles that the markers in `files` ask for, and binds the manager to all of them.
fn add_roles(project: &Project, files: &mut Vec<SourceFile>) {
    let roles = rbac(files, DEFAULT_ROLE_NAME).roles;
    files.push(SourceFile::new("config/rbac/role.yaml", yaml_stream(&roles)));

    let extra_bindings = permissions::extra_bindings(&roles, &project.short_name());
    if let Some(bindings) = files
        .iter_mut()
        .find(|file| file.path == "config/rbac/role_binding.yaml")
    {
        bindings.text += &yaml_stream(&extra_bindings);
    }
}

fn notes(project: &Project, set_aside: &[SetAside]) -> Vec<String> {
    let mut notes = project.notes.clone();
    if !set_aside.is_empty() {
        let titles = list(set_aside.iter().map(|code| code.title.as_str()), "and");
        notes.push(format!(
            "The project writes its own controller and conversions, and does not build {titles}. That code is in \
             `{SET_ASIDE_PATH}`, for you to move in."
        ));
    }
    if loses_rbac_markers(project) {
        notes.push("The RBAC markers among the types are not in the role. Add them to the controller.".into());
    }
    notes
}

/// Only a project from [`Project::from_source`] takes over the user's RBAC markers.
fn loses_rbac_markers(project: &Project) -> bool {
    if project.is_from_source() {
        return false;
    }
    let types: Vec<_> = project.types.iter().map(|text| SourceFile::new("", text)).collect();
    !rbac(&types, DEFAULT_ROLE_NAME).roles.is_empty()
}

/// As in controller-gen's output, every document starts with `---`.
fn yaml_stream<'a>(documents: impl IntoIterator<Item = &'a Value>) -> String {
    documents
        .into_iter()
        .map(|document| format!("---\n{}", emit::document(document)))
        .collect()
}
