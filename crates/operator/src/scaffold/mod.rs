//! An operator's project in kubebuilder's layout. Its CRDs and its role are generated from its own Go files, and a
//! project that is read from the user's files is refused unless it has the very CRDs that those files give.

mod api;
mod bindings;
mod children;
mod columns;
mod crds;
mod declarations;
mod deepcopy;
mod gap;
mod kinds;
mod layout;
mod names;
mod packages;
mod pasted;
mod permissions;
mod project;
mod selection;
mod templates;

use manifix_descriptions::Descriptions;
use manifix_diagnostic::Diagnostic;
use manifix_diagnostic::wording::list;
use manifix_go::{File, SourceFile};
use manifix_yaml::emit;
use minijinja::{Value, context};

pub use children::ownable_kinds;
pub use permissions::project_roles;
pub use project::Project;

use crate::analysis::syntax::is_kind;
use crate::{DEFAULT_ROLE_NAME, rbac};
use api::Api;
use children::Children;
use deepcopy::DeepCopy;
use selection::SetAside;
use templates::{When, render};

/// Of the name that the project's own objects start with, so that theirs stay within a DNS label.
const LONGEST_NAME: usize = 40;

/// Holds the user's code that the project does not build. Go passes over a file with this ending.
const SET_ASIDE_PATH: &str = "not-built.go.txt";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scaffold {
    /// In the order of their relative paths.
    pub files: Vec<SourceFile>,
    /// What the user has to know of what became of their code, with names between backticks.
    pub notes: Vec<String>,
}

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

/// The CRDs equal controller-gen's only with `descriptions`, which imported types take theirs from.
pub fn scaffold(project: &Project, descriptions: Option<&Descriptions>) -> Result<Scaffold, ScaffoldError> {
    project.check()?;
    let children = Children::named(&project.owns)?;
    let fill = |templates: &[(&str, &str, When)], context: &Value| -> Vec<_> {
        let wanted = templates.iter().filter(|(.., when)| match when {
            When::Always => true,
            When::Owning => !children.0.is_empty(),
            When::Converting => project.versions.len() > 1,
        });
        wanted
            .map(|(path, text, _)| SourceFile::new(render(path, context), render(text, context)))
            .collect()
    };
    let singular = project.kind.to_lowercase();
    let names = names(project, &singular);

    let (mut files, mut set_aside) = (Vec::new(), project.set_aside.clone());
    for (nth, version) in project.versions.iter().enumerate() {
        let (text, left_out) = Api::new(project, nth).types_file()?;
        // One text may serve several versions.
        let left_out = Vec::from_iter(left_out.into_iter().filter(|it| !set_aside.contains(it)));
        set_aside.extend(left_out);
        let types = SourceFile::new(format!("api/{version}/{singular}_types.go"), text);
        let parsed = parse(&types)?;
        let kinds = Vec::from_iter(parsed.types().filter(|it| is_kind(*it)).map(|it| it.name()));
        let context = context! { version, kinds, copy => DeepCopy::of(&parsed), ..names.clone() };
        files.push(types.clone());
        files.extend(fill(templates::FOR_VERSION, &context));
    }
    let crds = crds::generate(project, &files, descriptions)?;
    let notes = Vec::from_iter(
        project
            .notes
            .iter()
            .cloned()
            .chain(note_on(&set_aside))
            .chain(note_on_markers(project)),
    );
    let controller = controller(project, &crds[0].value, &parse(&files[0])?, &children)?;
    let crd_files = Vec::from_iter(crds.iter().map(|crd| &crd.file_name));
    let crd_generator = crds::generator_argument(&project.options);
    let context = context! { notes, crd_files, crd_generator, ..names.clone() };
    files.extend(fill(templates::FOR_PROJECT, &context! { ..controller, ..context }));

    let roles = rbac(&files, DEFAULT_ROLE_NAME).roles;
    files.push(SourceFile::new("config/rbac/role.yaml", stream(&roles)));
    if let Some(bindings) = files
        .iter_mut()
        .find(|file| file.path == "config/rbac/role_binding.yaml")
    {
        bindings.text += &stream(&permissions::further_bindings(&roles, short_name(&singular)));
    }
    for crd in &crds {
        files.push(SourceFile::new(
            format!("config/crd/bases/{}", crd.file_name),
            stream([&crd.value]),
        ));
        files.extend(crds::samples(&crd.value));
    }
    if !set_aside.is_empty() {
        let texts = Vec::from_iter(set_aside.iter().map(|it| it.text.trim_end()));
        files.push(SourceFile::new(SET_ASIDE_PATH, texts.join("\n\n") + "\n"));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Scaffold { files, notes })
}

fn note_on(set_aside: &[SetAside]) -> Option<String> {
    let titles = list(set_aside.iter().map(|it| it.title.as_str()), "and");
    (!set_aside.is_empty()).then(|| {
        format!(
            "The project writes its own controller and conversions, and does not build {titles}. That code is in \
             `{SET_ASIDE_PATH}`, for you to move in."
        )
    })
}

/// Types that are given by themselves do not change the role.
fn note_on_markers(project: &Project) -> Option<String> {
    let types = Vec::from_iter(project.types.iter().map(|text| SourceFile::new("", text)));
    let are_lost = project.crds.is_empty() && !rbac(&types, DEFAULT_ROLE_NAME).roles.is_empty();
    are_lost.then(|| "The RBAC markers among the types are not in the role. Add them to the controller.".into())
}

fn short_name(singular: &str) -> &str {
    &singular[..singular.len().min(LONGEST_NAME)]
}

/// What every template may use.
fn names(project: &Project, singular: &str) -> Value {
    let name = short_name(singular);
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
    let has_status = has_status(crd, &project.versions[0]);
    Ok(context! {
        needed_markers => permissions::controller_markers(project, crd, children)?,
        given_markers => project.rbac_markers,
        plural => crd["spec"]["names"]["plural"],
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

fn has_status(crd: &serde_json::Value, version: &str) -> bool {
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    versions.any(|it| it["name"] == version && it["subresources"]["status"].is_object())
}

fn parse(types: &SourceFile) -> Result<File<'_>, ScaffoldError> {
    File::parse(types).map_err(|error| ScaffoldError::Project(format!("In {}: {}", types.path, error.message)))
}

/// As controller-gen writes one.
fn stream<'a>(documents: impl IntoIterator<Item = &'a serde_json::Value>) -> String {
    documents
        .into_iter()
        .map(|document| format!("---\n{}", emit::document(document)))
        .collect()
}
