//! Questions about Go files and samples.

use manifix_engine::{
    APPLY_LIMIT, Assumption, CrdOptions, DEFAULT_ROLE_NAME, FileDiagnostic, Files, Generated, Project, ScaffoldError,
    Severity, ownable_kinds,
};
use manifix_protocol::{Answer, Assumed, Crd, File, Findings, Output, Part, Role, Scaffold, Setting, Task};

use super::OpenFile;

pub(super) fn crd_options(setting: &Setting) -> CrdOptions {
    let mut options = CrdOptions::default();
    // The page's options are for Go types. It hides them beside a sample, which names its own group.
    if setting.role == Role::Go {
        let given = setting.options.clone();
        options.group = given.group;
        options.version = given.version;
        options.kind = given.kind;
        options.max_desc_len = given.max_desc_len;
        options.embedded_object_meta = given.embedded_object_meta;
        options.allow_floats = given.allow_floats;
        options.ignore_unexported_fields = given.ignore_unexported_fields;
    }
    options
}

impl OpenFile {
    pub(super) fn generate(&self, task: Task) -> Answer {
        match task {
            Task::Check => Answer::Checked(self.findings()),
            Task::Generate => Answer::Generated(Box::new(self.output())),
            Task::Sample => self
                .workspace
                .sample_of_first_kind()
                .map_or(Answer::Nothing, Answer::Sample),
            Task::Scaffold => match self.scaffold() {
                Ok(scaffold) => Answer::Scaffold(scaffold),
                Err(error) => Answer::Refused(error.to_string()),
            },
            Task::Fix(_) | Task::Rule(_) | Task::Assist(_) | Task::Screen { .. } => Answer::Nothing,
        }
    }

    fn findings(&self) -> Findings {
        let diagnostics = self.workspace.check_as_operator().into_iter();
        let (own, others): (Vec<_>, Vec<_>) = diagnostics.partition(|diagnostic| diagnostic.span.file == self.id);
        Findings {
            elsewhere: self.gravest_by_file(&others),
            ..Findings::new(&self.workspace, own)
        }
    }

    /// The name of each file that has any of `diagnostics`, with the gravest severity among them.
    fn gravest_by_file(&self, diagnostics: &[FileDiagnostic]) -> Vec<(String, Severity)> {
        let mut files = Vec::new();
        for of_one_file in diagnostics.chunk_by(|a, b| a.span.file == b.span.file) {
            if let Some(gravest) = of_one_file.iter().min_by_key(|diagnostic| diagnostic.severity) {
                files.push((self.workspace.name(gravest.span.file).to_owned(), gravest.severity));
            }
        }
        files
    }

    fn output(&self) -> Output {
        let crds = self.workspace.generate_crds();
        let mut with_errors = self.gravest_by_file(&self.workspace.check_as_operator());
        with_errors.retain(|(_, severity)| *severity == Severity::Error);
        let mut output = Output {
            crd: as_one_file(crds),
            assumptions: assumed(&crds.assumptions),
            faulty: with_errors.into_iter().map(|(name, _)| name).collect(),
            ..Output::default()
        };
        if self.setting.role == Role::Go {
            output.marked_rbac = self.workspace.generate_roles(DEFAULT_ROLE_NAME).text();
            let of_project = self
                .project()
                .and_then(|project| self.workspace.generate_project_roles(&project));
            output.rbac = of_project.map_or_else(|_| output.marked_rbac.clone(), |roles| roles.text());
        }
        output
    }

    fn project(&self) -> Result<Project, ScaffoldError> {
        let mut project = self.workspace.project()?;
        project.owns.clone_from(&self.setting.options.owns);
        Ok(project)
    }

    fn scaffold(&self) -> Result<Scaffold, ScaffoldError> {
        let project = self.project()?;
        let scaffold = self.workspace.scaffold(&project)?;
        Ok(Scaffold {
            name: format!("{}-operator", project.kind.to_lowercase()),
            files: scaffold
                .files
                .into_iter()
                .map(|file| File {
                    name: file.path,
                    text: file.text,
                })
                .collect(),
            notes: scaffold.notes,
            ownable: ownable_kinds().map(str::to_owned).collect(),
        })
    }
}

fn as_one_file(crds: &Generated) -> Option<Crd> {
    let largest = crds.documents.iter().max_by_key(|crd| crd.applied_size)?;
    let has_several = crds.documents.len() > 1;
    let name = if has_several { "crds.yaml" } else { &largest.file_name };
    Some(Crd {
        file: File {
            name: name.to_owned(),
            text: crds.text(),
        },
        defines: crds.documents.iter().flat_map(|crd| crd.defines.clone()).collect(),
        largest: has_several.then(|| largest.file_name.clone()),
        bytes: largest.applied_size?,
        limit: APPLY_LIMIT,
    })
}

fn assumed(assumptions: &[Assumption]) -> Assumed {
    let mut assumed = Assumed::default();
    for assumption in assumptions {
        let choice = match assumption {
            Assumption::Group { group } => Some((Part::Group, group)),
            Assumption::Version { version } => Some((Part::Version, version)),
            Assumption::Kind { kind, .. } => Some((Part::Kind, kind)),
            _ => None,
        };
        // An option changes only the first assumed group, version or kind.
        let is_first = |part: Part| assumed.choices.iter().all(|(taken, _)| *taken != part);
        match choice {
            Some((part, name)) if is_first(part) => assumed.choices.push((part, name.clone())),
            _ => assumed.remarks.push(assumption.to_string()),
        }
    }
    assumed
}
