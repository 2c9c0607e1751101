//! One version's types file: the user's types, with what they lack, and without what the scaffold itself provides.

use std::collections::BTreeMap;

use manifix_crdgen::Form;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Patch, SourceMap, Span};
use manifix_go::{File, Parts, SourceFile, lines};
use minijinja::context;

use super::kinds::{KindSource, write_out};
use super::layout::{Layout, import_lines};
use super::selection::{SetAside, select};
use super::templates::render;
use super::{Project, ScaffoldError, parse};
use crate::analysis::syntax::{is_kind, is_root};

const ROOT: &str = "// +kubebuilder:object:root=true";
const STORED: &str = "// +kubebuilder:storageversion";

/// The starts of markers that would overrule the project's names or role, or keep the file out of the build.
const OVERRULING: &[&str] = &[
    "+groupName",
    "+versionName",
    "+kubebuilder:rbac",
    "+kubebuilder:skip",
    "+kubebuilder:object:generate",
    "+build",
];

pub(super) struct Api<'a> {
    project: &'a Project,
    version: &'a str,
    /// Which of the project's types these are, and which part of that text.
    index: usize,
    section: Span,
    /// The text of that part.
    given: &'a str,
}

impl<'a> Api<'a> {
    pub(super) fn new(project: &'a Project, nth: usize) -> Self {
        let (version, index) = (&project.versions[nth], if project.types.len() > 1 { nth } else { 0 });
        let text = project.types.get(index).map_or("", String::as_str);
        let section = section(text, version);
        Self {
            project,
            version,
            index,
            section,
            given: section.of(text),
        }
    }

    /// The text of the file, and the user's declarations that are not in it.
    pub(super) fn types_file(&self) -> Result<(String, Vec<SetAside>), ScaffoldError> {
        let given = SourceFile::new("", self.given);
        let given = File::parse(&given).map_err(|error| self.fault(error.diagnostic()))?;
        let draft = |text: String| SourceFile::new(format!("the types of {}", self.version), text);
        let with_kind = draft(self.with_kind(&given)?);
        self.check()?;
        let with_lists = draft(with_lists(&parse(&with_kind)?));
        let whole = parse(&with_lists)?;
        let roots = Vec::from_iter(whole.types().filter(|it| is_root(*it)).map(|it| it.name()));
        let selection = select(&[&whole], &roots)?;
        let marked = draft(self.marked(&parse(&draft(selection.text))?));
        Ok((self.tidied(&parse(&marked)?), selection.set_aside))
    }

    fn fault(&self, diagnostic: Diagnostic) -> ScaffoldError {
        let diagnostic = SourceMap::of_copy(self.section)
            .map_diagnostic(diagnostic)
            .expect("a section is all copied");
        ScaffoldError::Types {
            index: self.index,
            diagnostic: Box::new(diagnostic),
        }
    }

    fn is_stored(&self) -> bool {
        self.project.versions.len() > 1 && self.project.versions[0] == self.version
    }

    /// The user's types with the kind written out, or an example if there are none.
    fn with_kind(&self, file: &File) -> Result<String, ScaffoldError> {
        let kind = &self.project.kind;
        let declared = |name: String| file.types().any(|it| it.name() == name).then_some(name);
        let refuse = |fault: String| Err(ScaffoldError::Project(fault));
        if let Some(other) = file
            .types()
            .find(|it| is_kind(*it) && !self.project.has_kind(it.name()))
        {
            return refuse(format!(
                "The types declare the kind {}, and the project's kind is `{kind}`.",
                backticked(other.name())
            ));
        }
        if file.declarations().is_empty() {
            let example = render(include_str!("../../templates/api/example.go.j2"), &context! { kind });
            return Ok([file.text(), &example].join("\n"));
        }
        match (
            file.types().find(|it| it.name() == kind),
            declared(format!("{kind}Spec")),
        ) {
            (Some(whole), _) if is_kind(whole) => Ok(file.text().to_owned()),
            (Some(_), _) => refuse(format!(
                "To be a kind, `{kind}` has to embed `TypeMeta` and `ObjectMeta`. If it is the spec, \
                 call it `{kind}Spec`."
            )),
            (None, Some(type_name)) => {
                let form = Form::Spec {
                    status: declared(format!("{kind}Status")),
                };
                write_out(
                    file,
                    &[KindSource {
                        kind: kind.clone(),
                        type_name,
                        form,
                    }],
                )
            }
            (None, None) => refuse(format!("The types declare neither `{kind}` nor `{kind}Spec`.")),
        }
    }

    /// Refuses what controller-gen would, at its place in the user's text.
    fn check(&self) -> Result<(), ScaffoldError> {
        let mut options = self.project.options.clone();
        options.group = Some(self.project.group.clone());
        let generated = manifix_crdgen::generate(&[SourceFile::new("", self.given)], &options, None);
        let error = generated
            .diagnostics
            .into_iter()
            .find(|(_, diagnostic)| diagnostic.is_error());
        error.map_or(Ok(()), |(_, diagnostic)| Err(self.fault(diagnostic)))
    }

    /// With the markers that make roots of just the kinds and their lists, and that say whether this version is stored.
    fn marked(&self, file: &File) -> String {
        let text = file.text();
        let mut patch = Patch::default();
        for declared in file.types() {
            let is_reconciled = declared.name() == self.project.kind;
            let mut is_marked_root = false;
            for marker in file.markers_before(declared.start) {
                let marks_root = marker.is("kubebuilder:object:root");
                is_marked_root |= marks_root;
                if (marks_root && !is_root(declared)) || (is_reconciled && marker.is("kubebuilder:storageversion")) {
                    patch.add(&[lines::remove(text, marker.comment)]);
                }
            }
            let markers = [
                (ROOT, is_root(declared) && !is_marked_root),
                (STORED, is_reconciled && self.is_stored()),
            ];
            let lines = markers
                .into_iter()
                .filter(|(_, is_needed)| *is_needed)
                .map(|(marker, _)| marker);
            patch.add(&[lines::insert_above(text, declared.start, lines)]);
        }
        patch.apply(text)
    }

    fn tidied(&self, file: &File) -> String {
        let Layout { heading, body, code } = Layout::of(file);
        let package = ["".into(), format!("package {}", self.version), "".into()];
        let mut lines: Vec<_> = [heading, package.into(), imports(file, &code), body].concat();
        lines.retain(|line| !line.strip_prefix("//").is_some_and(overrules));
        lines.dedup_by(|below, above| below.is_empty() && above.is_empty());
        format!("{}\n", lines.join("\n").trim())
    }
}

/// The text of `file`, and a list type for each kind that has none.
fn with_lists(file: &File) -> String {
    let mut text = file.text().to_owned();
    for kind in file.types().filter(|it| is_kind(*it)).map(|it| it.name()) {
        if !file.types().any(|it| it.name().strip_prefix(kind) == Some("List")) {
            text += &render(include_str!("../../templates/api/list.go.j2"), &context! { kind });
        }
    }
    text
}

/// Whether the text after a comment's slashes is such a marker, or one of Go's directives, which can run a program.
/// With a space before it, a directive is prose.
fn overrules(comment: &str) -> bool {
    ["go:", "line "].iter().any(|start| comment.starts_with(start))
        || OVERRULING.iter().any(|start| comment.trim_start().starts_with(start))
}

/// The import declaration for the packages that `code` names.
fn imports(file: &File, code: &str) -> Vec<String> {
    let words = code.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
    let mut paths = BTreeMap::new();
    for (name, _) in words.filter_map(|word| word.trim_start_matches('.').split_once('.')) {
        paths.extend(file.import(name).map(|import| (name, import.path.clone())));
    }
    let group = |is_standard: bool| {
        let members = paths
            .iter()
            .filter(|(_, path)| path.split('/').next().is_some_and(|it| !it.contains('.')) == is_standard);
        let aliased = members.map(|(&name, path)| {
            (
                path.as_str(),
                if path.rsplit('/').next() == Some(name) {
                    ""
                } else {
                    name
                },
            )
        });
        Vec::from_iter(import_lines(aliased).iter().map(|line| format!("\t{line}\n"))).concat()
    };
    let groups = Vec::from_iter(
        [group(true), group(false)]
            .into_iter()
            .filter(|group| !group.is_empty()),
    );
    vec![format!("import (\n{})", groups.join("\n"))]
}

/// Where a text holds the packages of several versions, the part that is this one's. Otherwise all of it.
fn section(text: &str, version: &str) -> Span {
    let parts = Parts::new(&[SourceFile::new("", text)]);
    let is_own = |part: &SourceFile| File::parse(part).is_ok_and(|file| file.package_name() == Some(version));
    let own = parts.files().iter().enumerate().filter(|(_, part)| is_own(part));
    let spans = own.map(|(index, part)| Span::new(0, part.text.len()).shifted(parts.origin(index).1));
    spans.reduce(Span::cover).unwrap_or(Span::new(0, text.len()))
}
