//! One version's types file: the user's types, with what they lack, and without what the scaffold itself provides.

use std::collections::BTreeMap;

use manifix_check::wording::code;
use manifix_crdgen::conventional_import;
use manifix_diagnostic::{Diagnostic, Patch, Span};
use manifix_go::ast::Declaration;
use manifix_go::{File, Parts, SourceFile, lines, receiver_type};
use minijinja::context;

use super::layout::{Layout, import_lines};
use super::names::TAKEN;
use super::templates::render;
use super::{Project, ScaffoldError};
use crate::analysis::syntax::{is_kind, is_root};

const ROOT: &str = "// +kubebuilder:object:root=true";
const STORED: &str = "// +kubebuilder:storageversion";

/// The starts of markers that would overrule the project's names or role, or keep the file out of the build.
const OVERRULING: &[&str] =
    &["+groupName", "+versionName", "+kubebuilder:rbac", "+kubebuilder:skip", "+kubebuilder:object:generate", "+build"];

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
        Self { project, version, index, section, given: section.of(text) }
    }

    pub(super) fn types_file(&self) -> Result<String, ScaffoldError> {
        let given = SourceFile::new("", self.given);
        let whole = SourceFile::new("", [self.given, "\n", &self.lacking(&self.parse(&given)?)?].concat());
        self.check(&whole.text)?;
        let marked = SourceFile::new("", self.marked(&self.parse(&whole)?));
        Ok(self.tidied(&self.parse(&marked)?))
    }

    fn parse<'s>(&self, source: &'s SourceFile) -> Result<File<'s>, ScaffoldError> {
        File::parse(source).map_err(|error| self.fault(error.diagnostic()))
    }

    fn fault(&self, mut diagnostic: Diagnostic) -> ScaffoldError {
        // A fault in what was added to the text is shown at its end.
        let end = self.section.len();
        diagnostic.span = Span::new(diagnostic.span.start.min(end), diagnostic.span.end.min(end));
        diagnostic.labels.retain(|label| label.span.end <= end);
        diagnostic.fixes.retain(|fix| fix.edits.iter().all(|edit| edit.span.end <= end));
        ScaffoldError::Types { index: self.index, diagnostic: Box::new(diagnostic.shifted(self.section.start)) }
    }

    fn is_stored(&self) -> bool {
        self.project.versions.len() > 1 && self.project.versions[0] == self.version
    }

    /// The kind, its spec, its status and its list, where the user has not written them.
    fn lacking(&self, file: &File) -> Result<String, ScaffoldError> {
        let kind = &self.project.kind;
        let lacks = |suffix: &str| !file.types().any(|it| it.name().strip_prefix(kind) == Some(suffix));
        let refuse = |fault: String| Err(ScaffoldError::Project(fault));
        if let Some(other) = file.types().find(|it| is_kind(*it) != (it.name() == kind)) {
            return refuse(match is_kind(other) {
                true => format!(
                    "The types declare the kind {}, and the project's one kind is `{kind}`.",
                    code(other.name())
                ),
                false => format!(
                    "To be a kind, `{kind}` has to embed `TypeMeta` and `ObjectMeta`. If it is the spec, call it `{kind}Spec`."
                ),
            });
        }
        if lacks("") && lacks("Spec") && !file.declarations().is_empty() {
            return refuse(format!("The types declare neither `{kind}` nor `{kind}Spec`."));
        }
        let [spec, status] = ["Spec", "Status"].map(|suffix| lacks("") && lacks(suffix));
        let lacks = context! { kind => lacks(""), spec, status, list => lacks("List") };
        Ok(render(include_str!("../../templates/api/types.go.j2"), &context! { kind, lacks }))
    }

    /// Refuses what controller-gen would.
    fn check(&self, text: &str) -> Result<(), ScaffoldError> {
        let mut options = manifix_crdgen::Options::default();
        options.group = Some(self.project.group.clone());
        let generated = manifix_crdgen::generate(&[SourceFile::new("", text)], &options, None);
        let error = generated.diagnostics.into_iter().find(|(_, diagnostic)| diagnostic.is_error());
        error.map_or(Ok(()), |(_, diagnostic)| Err(self.fault(diagnostic)))
    }

    /// With the markers that make roots of the kind and its list, and that say whether this version is stored.
    fn marked(&self, file: &File) -> String {
        let text = file.text();
        let mut patch = Patch::default();
        for marker in file.markers().iter().filter(|it| it.is("kubebuilder:storageversion")) {
            patch.add(&[lines::remove(text, marker.comment)]);
        }
        for declared in file.types().filter(|it| is_root(*it)) {
            let is_marked = file.markers_before(declared.start).iter().any(|it| it.is("kubebuilder:object:root"));
            let markers = [(ROOT, !is_marked), (STORED, is_kind(declared) && self.is_stored())];
            let lines = markers.into_iter().filter(|(_, is_needed)| *is_needed).map(|(marker, _)| marker);
            patch.add(&[lines::insert_above(text, declared.start, lines)]);
        }
        patch.apply(text)
    }

    /// Whether a declaration is the user's to give. A paste may also hold a controller, or the scheme's wiring.
    fn keeps(&self, file: &File, declaration: &Declaration, written: &str) -> bool {
        let is_reconciler = |name: &str| name.ends_with("Reconciler") && name != self.project.kind;
        match declaration {
            Declaration::Function(it) => match (receiver_type(it), it.name.name.as_str()) {
                (None, "init") => !written.contains("SchemeBuilder"),
                (None, _) => true,
                (_, "Hub" | "ConvertTo" | "ConvertFrom") => false,
                (Some(owner), _) => !is_reconciler(owner) && file.types().any(|it| it.name() == owner),
            },
            Declaration::Type(it) => !it.specs.iter().any(|spec| is_reconciler(&spec.name.name)),
            Declaration::Variable(it) => !it.specs.iter().flat_map(|it| &it.name).any(|it| TAKEN.contains(&&*it.name)),
            Declaration::Const(_) => true,
        }
    }

    fn tidied(&self, file: &File) -> String {
        let Layout { heading, body, code } = Layout::of(file, |it, written| self.keeps(file, it, written));
        let package = ["".into(), format!("package {}", self.version), "".into()];
        let mut lines: Vec<_> = [heading, package.into(), imports(file, &code), body].concat();
        lines.retain(|line| !line.strip_prefix("//").is_some_and(overrules));
        lines.dedup_by(|below, above| below.is_empty() && above.is_empty());
        format!("{}\n", lines.join("\n").trim())
    }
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
        let path = file.import(name).map(|import| import.path.clone()).or_else(|| conventional_import(name));
        paths.extend(path.map(|path| (name, path)));
    }
    let group = |is_standard: bool| {
        let members =
            paths.iter().filter(|(_, path)| path.split('/').next().is_some_and(|it| !it.contains('.')) == is_standard);
        let aliased =
            members.map(|(&name, path)| (path.as_str(), if path.rsplit('/').next() == Some(name) { "" } else { name }));
        Vec::from_iter(import_lines(aliased).iter().map(|line| format!("\t{line}\n"))).concat()
    };
    let groups = Vec::from_iter([group(true), group(false)].into_iter().filter(|group| !group.is_empty()));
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
