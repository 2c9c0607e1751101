//! Questions about Go files and samples.

use std::cell::Cell;
use std::rc::Rc;

use manifix_engine::{
    APPLY_LIMIT, Assumption, CrdOptions, DEFAULT_ROLE_NAME, Generated, Project, ScaffoldError, SourceFile,
    generate_project_roles, generate_roles, ownable_kinds, scaffold,
};
use manifix_protocol::{Answer, Assumed, Crd, File, Findings, Output, Part, Role, Scaffold, Task};

use super::{Question, fix_options, repair};

/// The place of the question's own text among the files.
const OWN: usize = 0;

/// A text and its CRDs under the current setting. Each edit asks for them twice: for its problems, and to show them.
pub(super) type LastCrds = Cell<Option<(String, Rc<Generated>)>>;

impl Question<'_> {
    pub(super) fn generate(self, task: Task) -> Answer {
        let (files, options) = (self.files(), self.options());
        let is_go = self.setting.role == Role::Go;
        let crds = || self.crds(&files, &options);
        match task {
            Task::Check => Answer::Checked(self.findings(&files, &crds())),
            Task::Fix(reach) if is_go => repair(
                self.engine
                    .fix_go(&files, &options, fix_options(reach), |file| file == OWN)
                    .swap_remove(OWN),
            ),
            Task::Fix(reach) => repair(self.engine.fix(self.text, fix_options(reach))),
            Task::Generate => Answer::Generated(Box::new(self.output(&files, &options, &crds()))),
            Task::Sample => {
                let sample = |crd: &manifix_engine::GeneratedDocument| {
                    self.engine
                        .generate_samples(&SourceFile::new(&crd.file_name, &crd.text))
                        .documents
                        .pop()
                };
                crds()
                    .first_kind()
                    .and_then(sample)
                    .map_or(Answer::Nothing, |it| Answer::Sample(it.text))
            }
            Task::Scaffold => self
                .scaffold(&files, &options)
                .map_or_else(|why| Answer::Refused(why.to_string()), Answer::Scaffold),
            Task::Rule(_) | Task::Assist(_) | Task::Screen { .. } => Answer::Nothing,
        }
    }

    fn findings(self, files: &[SourceFile], crds: &Generated) -> Findings {
        let mut found = crds.diagnostics.clone();
        if self.setting.role == Role::Go {
            found
                .iter_mut()
                .zip(self.engine.lint_go(files))
                .for_each(|(all, lints)| all.extend(lints));
        }
        let others = files.iter().zip(&found).skip(OWN + 1);
        let gravest =
            others.filter_map(|(file, all)| Some((file.path.clone(), all.iter().map(|it| it.severity).min()?)));
        let elsewhere = gravest.collect();
        let mut own = found.swap_remove(OWN);
        own.sort_by_key(|diagnostic| diagnostic.span.start);
        Findings {
            elsewhere,
            ..Findings::new(self.text, own)
        }
    }

    fn crds(self, files: &[SourceFile], options: &CrdOptions) -> Rc<Generated> {
        let generate = || {
            Rc::new(
                self.engine
                    .generate_crds(files, options, self.session.descriptions.as_ref()),
            )
        };
        let last = self.session.generated.take().filter(|(text, _)| text == self.text);
        let (text, crds) = last.unwrap_or_else(|| (self.text.to_owned(), generate()));
        self.session.generated.set(Some((text, crds.clone())));
        crds
    }

    fn files(self) -> Vec<SourceFile> {
        let others = self
            .setting
            .others
            .iter()
            .map(|file| SourceFile::new(&file.name, &file.text));
        [SourceFile::new(&self.setting.name, self.text)]
            .into_iter()
            .chain(others)
            .collect()
    }

    fn options(self) -> CrdOptions {
        let (given, mut options) = (self.setting.options.clone(), CrdOptions::default());
        // The page's options are for Go types, and it hides them beside a sample, which names its own group.
        if self.setting.role != Role::Go {
            return options;
        }
        (options.group, options.version, options.kind) = (given.group, given.version, given.kind);
        (options.max_desc_len, options.embedded_object_meta) = (given.max_desc_len, given.embedded_object_meta);
        (options.allow_floats, options.ignore_unexported_fields) = (given.allow_floats, given.ignore_unexported_fields);
        options
    }

    fn output(self, files: &[SourceFile], options: &CrdOptions, crds: &Generated) -> Output {
        let faulty = self
            .engine
            .faulty_files(files, crds)
            .iter()
            .map(|file| file.path.clone())
            .collect();
        let mut output = Output {
            crd: as_one_file(crds),
            assumptions: assumed(&crds.assumptions),
            faulty,
            ..Output::default()
        };
        if self.setting.role == Role::Go {
            output.marked_rbac = generate_roles(files, DEFAULT_ROLE_NAME).text();
            output.rbac = match self
                .project(files, options)
                .and_then(|project| generate_project_roles(&project))
            {
                Ok(roles) => roles.text(),
                Err(_) => output.marked_rbac.clone(),
            };
        }
        output
    }

    fn project(self, files: &[SourceFile], options: &CrdOptions) -> Result<Project, ScaffoldError> {
        let mut project = Project::of(files, options)?;
        project.owns.clone_from(&self.setting.options.owns);
        Ok(project)
    }

    fn scaffold(self, files: &[SourceFile], options: &CrdOptions) -> Result<Scaffold, ScaffoldError> {
        let project = self.project(files, options)?;
        let scaffolded = scaffold(&project, self.session.descriptions.as_ref())?;
        Ok(Scaffold {
            name: format!("{}-operator", project.kind.to_lowercase()),
            files: scaffolded
                .files
                .into_iter()
                .map(|file| File {
                    name: file.path,
                    text: file.text,
                })
                .collect(),
            notes: scaffolded.notes,
            ownable: ownable_kinds().map(str::to_owned).collect(),
        })
    }
}

fn as_one_file(crds: &Generated) -> Option<Crd> {
    let largest = crds.documents.iter().max_by_key(|crd| crd.applied_size)?;
    let (name, largest_name) = match crds.documents.len() {
        1 => (largest.file_name.clone(), None),
        _ => ("crds.yaml".to_owned(), Some(largest.file_name.clone())),
    };
    let file = File {
        name,
        text: crds.text(),
    };
    let defines = crds.documents.iter().flat_map(|crd| crd.defines.clone()).collect();
    Some(Crd {
        file,
        defines,
        largest: largest_name,
        bytes: largest.applied_size?,
        limit: APPLY_LIMIT,
    })
}

fn assumed(assumptions: &[Assumption]) -> Assumed {
    let mut assumed = Assumed::default();
    for assumption in assumptions {
        let choice = match assumption {
            Assumption::Group { group } => Some((Part::Group, group.clone())),
            Assumption::Version { version } => Some((Part::Version, version.clone())),
            Assumption::Kind { kind, .. } => Some((Part::Kind, kind.clone())),
            _ => None,
        };
        // An option changes only the first of its sort.
        match choice.filter(|(part, _)| assumed.choices.iter().all(|(taken, _)| taken != part)) {
            Some(choice) => assumed.choices.push(choice),
            None => assumed.remarks.push(assumption.to_string()),
        }
    }
    assumed
}
