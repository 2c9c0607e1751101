//! Generates one version's types file. It has the user's types, with what they lack added, and without what the
//! scaffold provides in other files.

use manifix_crdgen::Form;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Patch, SourceMap, Span};
use manifix_go::{File, Parts, SourceFile, lines};
use minijinja::context;

use super::error::{ScaffoldError, parse_generated};
use super::gofmt::{self, ImportSpec, import_lines};
use super::kinds::{KindSource, complete_kinds};
use super::packages::is_standard_library;
use super::project::Project;
use super::selection::{SetAside, select};
use super::templates::render;
use crate::syntax::{is_kind, is_root};

/// The starts of the markers that are dropped, because they would override the project's names or role, or keep the
/// file out of the build.
const DROPPED_MARKERS: &[&str] = &[
    "+groupName",
    "+versionName",
    "+kubebuilder:rbac",
    "+kubebuilder:skip",
    "+kubebuilder:object:generate",
    "+build",
];

pub(super) struct TypesFile {
    pub(super) text: String,
    /// The user's declarations that are not in it.
    pub(super) set_aside: Vec<SetAside>,
}

impl TypesFile {
    /// Each step parses the text of the one before it, and changes one thing.
    pub(super) fn generate(project: &Project, version_index: usize) -> Result<Self, ScaffoldError> {
        let version = &project.versions[version_index];
        let draft = |text: String| SourceFile::new(format!("the types of {version}"), text);

        let input = Input::of_version(project, version_index);
        let with_kind = draft(add_kind(project, &input.parse()?)?);
        input.check_with_crd_generator(project)?;

        let with_lists = draft(add_lists(&parse_generated(&with_kind)?));
        let complete = parse_generated(&with_lists)?;
        let roots = complete.types().filter(|&declared| is_root(declared));
        let root_names: Vec<&str> = roots.map(|declared| declared.name()).collect();
        let selection = select(&[&complete], &root_names)?;

        let selected = draft(selection.text);
        let with_markers = draft(set_markers(project, version, &parse_generated(&selected)?));
        Ok(Self {
            text: format_as_package(&parse_generated(&with_markers)?, version),
            set_aside: selection.set_aside,
        })
    }
}

/// The part of the user's types that is for one version.
struct Input {
    source: SourceFile,
    /// The index in [`Project::types`] of the text that it is cut from.
    index: usize,
    /// Leads from `source` to that text.
    source_map: SourceMap,
}

impl Input {
    fn of_version(project: &Project, version_index: usize) -> Self {
        let index = if project.types.len() > 1 { version_index } else { 0 };
        let text = project.types.get(index).map_or("", String::as_str);
        let package = package_span(text, &project.versions[version_index]);
        let span = package.unwrap_or(Span::new(0, text.len()));
        Self {
            source: SourceFile::new("", span.of(text)),
            index,
            source_map: SourceMap::of_copy(span),
        }
    }

    fn parse(&self) -> Result<File<'_>, ScaffoldError> {
        File::parse(&self.source).map_err(|error| self.error(error.diagnostic()))
    }

    /// Refuses what controller-gen would refuse. This runs before any change, so that the error is in the user's text.
    fn check_with_crd_generator(&self, project: &Project) -> Result<(), ScaffoldError> {
        let mut options = project.options.clone();
        options.group = Some(project.group.clone());
        let generated = manifix_crdgen::generate(std::slice::from_ref(&self.source), &options, None);
        for (_, diagnostic) in generated.diagnostics {
            if diagnostic.is_error() {
                return Err(self.error(diagnostic));
            }
        }
        Ok(())
    }

    fn error(&self, diagnostic: Diagnostic) -> ScaffoldError {
        let mapped = self.source_map.map_diagnostic(diagnostic);
        ScaffoldError::Types {
            index: self.index,
            diagnostic: Box::new(mapped.expect("the input has no generated text")),
        }
    }
}

/// Where one package is in a text that may hold those of several versions.
fn package_span(text: &str, package: &str) -> Option<Span> {
    let parts = Parts::new(&[SourceFile::new("", text)]);
    let mut spans = Vec::new();
    for (index, part) in parts.files().iter().enumerate() {
        if File::parse(part).is_ok_and(|file| file.package_name() == Some(package)) {
            let whole_part = Span::new(0, part.text.len());
            spans.push(parts.source_map(index).source(whole_part)?);
        }
    }
    spans.into_iter().reduce(Span::cover)
}

/// The text of `file` with the kind written out, or with an example if it declares nothing.
fn add_kind(project: &Project, file: &File) -> Result<String, ScaffoldError> {
    let kind = &project.kind;
    let refuse = |message: String| Err(ScaffoldError::Project(message));
    for declared in file.types() {
        if is_kind(declared) && !project.has_kind(declared.name()) {
            let other = backticked(declared.name());
            return refuse(format!(
                "The types declare the kind {other}, and the project's kind is `{kind}`."
            ));
        }
    }
    if file.declarations().is_empty() {
        let example = render(include_str!("../../templates/api/example.go.j2"), &context! { kind });
        return Ok([file.text(), &example].join("\n"));
    }

    let find_type = |name: &str| file.types().find(|declared| declared.name() == name);
    if let Some(declared) = find_type(kind) {
        if !is_kind(declared) {
            return refuse(format!(
                "To be a kind, `{kind}` has to embed `TypeMeta` and `ObjectMeta`. If it is the spec, call it \
                 `{kind}Spec`."
            ));
        }
        return Ok(file.text().to_owned());
    }
    let Some(spec) = find_type(&format!("{kind}Spec")) else {
        return refuse(format!("The types declare neither `{kind}` nor `{kind}Spec`."));
    };
    let status = find_type(&format!("{kind}Status")).map(|status| status.name().to_owned());
    let source = KindSource {
        kind: kind.clone(),
        type_name: spec.name().to_owned(),
        form: Form::Spec { status },
    };
    complete_kinds(file, &[source])
}

/// The text of `file`, with a list type for each kind that has none.
fn add_lists(file: &File) -> String {
    let mut text = file.text().to_owned();
    for declared in file.types().filter(|&declared| is_kind(declared)) {
        let kind = declared.name();
        let list = format!("{kind}List");
        if !file.types().any(|other| other.name() == list) {
            text += &render(include_str!("../../templates/api/list.go.j2"), &context! { kind });
        }
    }
    text
}

/// The text of `file`, in which just the kinds and their lists are marked as roots, and the project's kind is marked
/// as the storage version just if it is the hub of several.
fn set_markers(project: &Project, version: &str, file: &File) -> String {
    let text = file.text();
    let is_storage_version = project.has_conversion() && project.hub() == version;
    let mut patch = Patch::default();
    for declared in file.types() {
        let is_project_kind = declared.name() == project.kind;
        let markers = file.markers_before(declared.start);
        for marker in markers {
            let is_false_root = marker.is("kubebuilder:object:root") && !is_root(declared);
            if is_false_root || (is_project_kind && marker.is("kubebuilder:storageversion")) {
                patch.add(&[lines::remove(text, marker.comment)]);
            }
        }

        let mut new_markers = Vec::new();
        if is_root(declared) && !markers.iter().any(|marker| marker.is("kubebuilder:object:root")) {
            new_markers.push("// +kubebuilder:object:root=true");
        }
        if is_project_kind && is_storage_version {
            new_markers.push("// +kubebuilder:storageversion");
        }
        patch.add(&[lines::insert_above(text, declared.start, new_markers)]);
    }
    patch.apply(text)
}

/// The declarations of `file`, formatted, under a new package clause and the imports that they need.
fn format_as_package(file: &File, package: &str) -> String {
    let formatted = gofmt::format_file(file);
    let mut lines = formatted.header;
    lines.extend([String::new(), format!("package {package}"), String::new()]);
    lines.push(import_declaration(file, &formatted.code));
    lines.extend(formatted.body);

    lines.retain(|line| !is_dropped_comment(line));
    lines.dedup_by(|below, above| below.is_empty() && above.is_empty());
    format!("{}\n", lines.join("\n").trim())
}

/// Whether a line is one of [`DROPPED_MARKERS`], or one of Go's directives, which can run a program.
fn is_dropped_comment(line: &str) -> bool {
    let Some(comment) = line.strip_prefix("//") else {
        return false;
    };
    // A marker may have a space before it. A directive may not.
    let is_directive = comment.starts_with("go:") || comment.starts_with("line ");
    is_directive
        || DROPPED_MARKERS
            .iter()
            .any(|start| comment.trim_start().starts_with(start))
}

/// Imports the packages that `code` names, with those of the standard library in a group of their own.
fn import_declaration(file: &File, code: &str) -> String {
    let mut standard = Vec::new();
    let mut others = Vec::new();
    for name in qualifiers(code) {
        let Some(import) = file.import(name) else { continue };
        let spec = if import.path.rsplit('/').next() == Some(name) {
            ImportSpec::new(&import.path)
        } else {
            ImportSpec::with_alias(&import.path, name)
        };
        if is_standard_library(&import.path) {
            standard.push(spec);
        } else {
            others.push(spec);
        }
    }

    let mut groups: Vec<String> = Vec::new();
    for specs in [standard, others] {
        if !specs.is_empty() {
            groups.push(import_lines(specs).iter().map(|line| format!("\t{line}\n")).collect());
        }
    }
    format!("import (\n{})", groups.join("\n"))
}

/// Each `a` of `a.b` in some code, including that of `...a.b`.
fn qualifiers(code: &str) -> impl Iterator<Item = &str> {
    let dotted_names = code.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
    dotted_names.filter_map(|name| {
        let (qualifier, _) = name.trim_start_matches('.').split_once('.')?;
        Some(qualifier)
    })
}
