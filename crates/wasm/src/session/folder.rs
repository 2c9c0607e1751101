//! The folder that the page has open. Its files are judged as the command judges those of a folder.

use std::collections::{BTreeSet, HashMap};

use manifix_engine::report::problems;
use manifix_engine::{Content, File, FileDiagnostic, FileId, Files, Language, Role, Severity, Workspace};
use manifix_protocol::folder::{Counts, FileSummary, FixedFile, FolderFix, FolderQuery, FolderResult, ListedProblem};
use manifix_protocol::{FileContext, FixScope, Need, Problems, Query, QueryResult};

use super::{OpenFile, fix_options};

/// How many problems of each severity a file's summary lists, so that one file does not fill the overview. The rest
/// are counted, and shown when the file is opened.
const MAX_LISTED: usize = 5;

pub(super) struct Folder {
    pub(super) workspace: Workspace,
    /// It names the file that queries are about.
    pub(super) context: FileContext,
    /// In the order in which the files were first put.
    ids: Vec<FileId>,
    ids_by_name: HashMap<String, FileId>,
    /// The files that may need a part of the catalogue that the workspace lacks.
    unprovided: BTreeSet<FileId>,
}

impl Folder {
    pub(super) fn new(workspace: Workspace, context: FileContext) -> Self {
        Self {
            workspace,
            context,
            ids: Vec::new(),
            ids_by_name: HashMap::new(),
            unprovided: BTreeSet::new(),
        }
    }

    pub(super) fn put(&mut self, name: String, text: &str) {
        let id = match self.ids_by_name.get(&name) {
            Some(&id) => {
                self.workspace.change(id, text.to_owned());
                id
            }
            None => self.add(name, text),
        };
        if self.workspace.language(id) != Language::Go {
            self.unprovided.insert(id);
        }
    }

    fn add(&mut self, name: String, text: &str) -> FileId {
        let id = self.workspace.add(File::new(&name, text).with_role(Role::Found));
        self.ids.push(id);
        self.ids_by_name.insert(name, id);
        id
    }

    /// What any file lacks of the catalogue. Asking for all of it first saves checking the files again as it arrives.
    pub(super) fn need(&mut self) -> Option<Need> {
        let mut names = BTreeSet::new();
        for id in std::mem::take(&mut self.unprovided) {
            let missing = self.workspace.missing_catalogue_files(self.workspace.text(id));
            if !missing.is_empty() {
                self.unprovided.insert(id);
                names.extend(missing);
            }
        }
        (!names.is_empty()).then(|| Need::CatalogueFiles(names.into_iter().collect()))
    }

    pub(super) fn run(&self, query: Query, attachment: &str) -> QueryResult {
        match query {
            Query::Folder => {
                let query = manifix_json::from_str(attachment).expect("the page speaks the protocol");
                let json = serde_json::to_string(&self.answer(query));
                QueryResult::Folder(json.expect("a result is plain data"))
            }
            Query::Check => self.check_open_file(),
            Query::Fix(scope) => self.open_file().fix(scope),
            Query::Assist(assist) => self.open_file().assist(assist),
            Query::Rule(_) | Query::Redact(_) | Query::Generate | Query::Sample | Query::Scaffold => {
                QueryResult::Nothing
            }
        }
    }

    fn open_file(&self) -> OpenFile {
        OpenFile {
            workspace: self.workspace.clone(),
            id: self.ids_by_name[&self.context.name],
            context: self.context.clone(),
        }
    }

    fn check_open_file(&self) -> QueryResult {
        let report = self.workspace.report(self.ids_by_name[&self.context.name]);
        match report.skipped {
            Some(content) => QueryResult::Refused(skip_note(content)),
            None => QueryResult::Checked(Problems::new(&self.workspace, report.diagnostics)),
        }
    }

    fn answer(&self, query: FolderQuery) -> FolderResult {
        match query {
            FolderQuery::Prepare(slice) => {
                for &id in &self.ids[slice] {
                    self.workspace.prepare(id);
                }
                FolderResult::Prepared
            }
            FolderQuery::Summarize(slice) => {
                let summaries = self.ids[slice].iter().map(|&id| self.summarize(id));
                FolderResult::Summaries(summaries.collect())
            }
            FolderQuery::Fix(scope) => FolderResult::Fixed(self.fix(scope)),
        }
    }

    fn summarize(&self, id: FileId) -> FileSummary {
        let report = self.workspace.report(id);
        let with_severity = |severity| {
            report
                .diagnostics
                .iter()
                .filter(move |found| found.severity == severity)
        };

        let mut first_few = Vec::new();
        for severity in [Severity::Error, Severity::Warning, Severity::Info] {
            first_few.extend(with_severity(severity).take(MAX_LISTED).cloned());
        }
        let listed = problems(&self.workspace, &first_few)
            .into_iter()
            .map(|problem| ListedProblem {
                severity: problem.severity,
                message: problem.message,
                range: problem.range,
            });
        FileSummary {
            skipped: report.skipped.map(skip_note),
            counts: Counts {
                errors: with_severity(Severity::Error).count(),
                warnings: with_severity(Severity::Warning).count(),
                notes: with_severity(Severity::Info).count(),
                fixable_errors: with_severity(Severity::Error).filter(has_sure_fix).count(),
                fixable_warnings: with_severity(Severity::Warning).filter(has_sure_fix).count(),
                objects_checked: report.objects.checked,
                objects_partly_checked: report.objects.partly_checked,
                objects_not_checked: report.objects.not_checked,
            },
            problems: listed.collect(),
        }
    }

    /// Works on a copy, because the page only previews the result until the user accepts it.
    fn fix(&self, scope: FixScope) -> FolderFix {
        let mut mended = self.workspace.clone();
        let mut titles_by_file = HashMap::new();
        for fixed in mended.fix(&self.ids, fix_options(scope)) {
            titles_by_file.insert(fixed.file, fixed.titles());
        }

        let mut files = Vec::new();
        let mut errors_left = 0;
        for (index, &id) in self.ids.iter().enumerate() {
            errors_left += mended.check(id).iter().filter(|found| found.is_error()).count();
            if mended.text(id) != self.workspace.text(id) {
                files.push(FixedFile {
                    index,
                    text: mended.text(id).to_owned(),
                    applied: titles_by_file.remove(&id).unwrap_or_default(),
                });
            }
        }
        FolderFix { files, errors_left }
    }
}

fn has_sure_fix(diagnostic: &&FileDiagnostic) -> bool {
    diagnostic.fixes.first().is_some_and(|fix| fix.sure)
}

fn skip_note(content: Content) -> String {
    let note = match content {
        Content::Nothing => "It holds no Kubernetes object.",
        Content::Template => "It is a template.",
        Content::Patch => "It is a patch.",
        _ => "It is for another tool.",
    };
    note.to_owned()
}
