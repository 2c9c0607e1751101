//! Runs the queries about Go files and samples.

use manifix_engine::{
    APPLY_LIMIT, Assumption, CrdOptions, DEFAULT_ROLE_NAME, FileDiagnostic, Files, Generated, OperatorProject,
    ScaffoldError, Severity, ownable_kinds,
};
use manifix_protocol::{
    Assumptions, Crd, File, FileContext, GeneratedOutput, GvkField, InputType, Problems, Query, QueryResult, Scaffold,
};

use super::OpenFile;

pub(super) fn crd_options(context: &FileContext) -> CrdOptions {
    let mut options = CrdOptions::default();
    // The page's options are for Go types. It hides them beside a sample, which names its own group.
    if context.input_type == InputType::Go {
        let given = context.options.clone();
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
    pub(super) fn generate(&self, query: Query) -> QueryResult {
        match query {
            Query::Check => QueryResult::Checked(self.findings()),
            Query::Generate => QueryResult::Generated(Box::new(self.output())),
            Query::Sample => match self.workspace.sample_of_first_kind() {
                Some(sample) => QueryResult::Sample(sample),
                None => QueryResult::Nothing,
            },
            Query::Scaffold => match self.scaffold() {
                Ok(scaffold) => QueryResult::Scaffold(scaffold),
                Err(error) => QueryResult::Refused(error.to_string()),
            },
            _ => QueryResult::Nothing,
        }
    }

    fn findings(&self) -> Problems {
        let diagnostics = self.workspace.check_as_operator().into_iter();
        let (own, others): (Vec<_>, Vec<_>) = diagnostics.partition(|diagnostic| diagnostic.span.file == self.id);
        Problems {
            other_files: self.highest_severity_by_file(&others),
            ..self.findings_of(own)
        }
    }

    /// The name of each file that has any of `diagnostics`, with the highest severity among them.
    fn highest_severity_by_file(&self, diagnostics: &[FileDiagnostic]) -> Vec<(String, Severity)> {
        let mut files = Vec::new();
        for of_one_file in diagnostics.chunk_by(|a, b| a.span.file == b.span.file) {
            // Errors sort first.
            if let Some(worst) = of_one_file.iter().min_by_key(|diagnostic| diagnostic.severity) {
                let name = self.workspace.name(worst.span.file);
                files.push((name.to_owned(), worst.severity));
            }
        }
        files
    }

    fn output(&self) -> GeneratedOutput {
        let crds = self.workspace.generate_crds();
        let mut with_errors = self.highest_severity_by_file(&self.workspace.check_as_operator());
        with_errors.retain(|(_, severity)| *severity == Severity::Error);
        let mut output = GeneratedOutput {
            crd: as_one_file(crds),
            assumptions: split_assumptions(&crds.assumptions),
            files_with_errors: with_errors.into_iter().map(|(name, _)| name).collect(),
            ..GeneratedOutput::default()
        };
        if self.context.input_type == InputType::Go {
            output.marked_rbac = self.workspace.generate_roles(DEFAULT_ROLE_NAME).text();
            let of_project = self
                .project()
                .and_then(|project| self.workspace.generate_project_roles(&project));
            output.rbac = match of_project {
                Ok(roles) => roles.text(),
                Err(_) => output.marked_rbac.clone(),
            };
        }
        output
    }

    fn project(&self) -> Result<OperatorProject, ScaffoldError> {
        let mut project = self.workspace.project()?;
        project.owns.clone_from(&self.context.options.owns);
        Ok(project)
    }

    fn scaffold(&self) -> Result<Scaffold, ScaffoldError> {
        let project = self.project()?;
        let scaffold = self.workspace.scaffold(&project)?;
        let files = scaffold.files.into_iter().map(|file| File {
            name: file.path,
            text: file.text,
        });
        Ok(Scaffold {
            name: format!("{}-operator", project.kind.to_lowercase()),
            files: files.collect(),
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

/// Separates the assumptions that an option can override from the others.
fn split_assumptions(assumptions: &[Assumption]) -> Assumptions {
    let mut split = Assumptions::default();
    for assumption in assumptions {
        let assumed_name = match assumption {
            Assumption::Group { group } => Some((GvkField::Group, group)),
            Assumption::Version { version } => Some((GvkField::Version, version)),
            Assumption::Kind { kind, .. } => Some((GvkField::Kind, kind)),
            _ => None,
        };
        // An option overrides only the first assumed group, version or kind.
        let is_first = |field: GvkField| split.overridable.iter().all(|(earlier, _)| *earlier != field);
        match assumed_name {
            Some((field, name)) if is_first(field) => split.overridable.push((field, name.clone())),
            _ => split.notes.push(assumption.to_string()),
        }
    }
    split
}
