//! The folder that the page has open, or the tabs of a chart or an overlay. The files are judged as the command judges
//! those of a folder.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use manifix_engine::report::problems;
use manifix_engine::{
    ChartOptions, Content, File, FileDiagnostic, FileId, FileReport, Files, Language, Severity, Workspace,
    is_checked_in_folders,
};
use manifix_protocol::folder::{
    Counts, Digest, FileSummary, FixedFile, FolderFix, FolderQuery, FolderResult, ListedProblem,
};
use manifix_protocol::{FileContext, FixResult, FixScope, Need, Problems, Query, QueryResult};

use super::{OpenFile, fix_options, previous};

/// How many problems of each severity a file's summary lists, so that one file does not fill the overview. The rest
/// are counted, and shown when the file is opened.
const MAX_LISTED: usize = 5;

pub(super) struct Folder {
    pub(super) workspace: Workspace,
    /// It names the file that queries are about.
    pub(super) context: FileContext,
    /// In the order in which the files were first put.
    pub(super) ids: Vec<FileId>,
    pub(super) ids_by_name: HashMap<String, FileId>,
    /// The files that may need a part of the catalogue that the workspace lacks.
    unprovided: BTreeSet<FileId>,
}

impl Folder {
    pub(super) fn new(mut workspace: Workspace, context: FileContext) -> Self {
        workspace.set_previous(previous::workspace_of(&workspace, &context.previous));
        Self {
            workspace,
            context,
            ids: Vec::new(),
            ids_by_name: HashMap::new(),
            unprovided: BTreeSet::new(),
        }
    }

    /// The open file is empty until its text comes with a query.
    pub(super) fn of_tabs(workspace: Workspace, mut context: FileContext) -> Self {
        let mut files = std::mem::take(&mut context.others);
        files.push(manifix_protocol::File {
            name: context.name.clone(),
            text: String::new(),
        });
        // Which tab is open must make no difference to the results.
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let mut folder = Self::new(workspace, context);
        for file in files {
            folder.put(file.name, &file.text);
        }
        folder
    }

    /// Comes before each query, with its attachment. Among tabs, that is the text of the open file.
    pub(super) fn update(&mut self, attachment: &str) {
        if !self.context.is_in_folder {
            self.put(self.context.name.clone(), attachment);
        }
        self.workspace.set_chart_options(self.chart_options());
    }

    /// A values file that has been closed or renamed is not given.
    fn chart_options(&self) -> ChartOptions {
        let given = &self.context.render;
        let present = given.values.iter().filter(|name| self.ids_by_name.contains_key(*name));
        let mut options = ChartOptions {
            values: present.map(PathBuf::from).collect(),
            ..ChartOptions::default()
        };
        if !given.set.is_empty() {
            options.set.push(given.set.clone());
        }
        if !given.release.is_empty() {
            options.release.clone_from(&given.release);
        }
        if !given.namespace.is_empty() {
            options.namespace.clone_from(&given.namespace);
        }
        options
    }

    pub(super) fn put_binary(&mut self, name: String, bytes: &[u8]) {
        self.add(File::binary(name, bytes));
    }

    pub(super) fn put(&mut self, name: String, text: &str) {
        let id = match self.ids_by_name.get(&name) {
            Some(&id) => {
                self.workspace.change(id, text.to_owned());
                id
            }
            None => self.add(File::found(name, text)),
        };
        if self.workspace.language(id) != Language::Go {
            self.unprovided.insert(id);
        }
    }

    fn add(&mut self, file: File) -> FileId {
        let id = self.workspace.add(file);
        self.ids.push(id);
        self.ids_by_name.insert(self.workspace.name(id).to_owned(), id);
        id
    }

    /// What any file lacks of the catalogue. Asking for all of it first saves checking the files again as it arrives.
    pub(super) fn need(&mut self) -> Option<Need> {
        let mut names = BTreeSet::new();
        for id in std::mem::take(&mut self.unprovided) {
            let missing = self.workspace.missing_catalogue_files(id);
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
            Query::Fix(scope) => QueryResult::Fixed(self.fix_open_file(scope)),
            Query::Assist(assist) => self.open_file().assist(assist),
            Query::Render => match self.output() {
                Some(output) => QueryResult::ForEditor(serde_json::to_string(&output).expect("it is plain data")),
                None => QueryResult::Nothing,
            },
            _ => QueryResult::Nothing,
        }
    }

    pub(super) fn open_id(&self) -> FileId {
        self.ids_by_name[&self.context.name]
    }

    fn open_file(&self) -> OpenFile {
        OpenFile {
            workspace: self.workspace.clone(),
            id: self.open_id(),
            context: self.context.clone(),
        }
    }

    fn check_open_file(&self) -> QueryResult {
        let report = self.workspace.report(self.open_id());
        if report.skipped.is_some() && self.offers_open_file() {
            return QueryResult::Refused("To check it as values, tick it above the output.".to_owned());
        }
        if let Some(note) = self.skip_note(self.open_id(), &report) {
            return QueryResult::Refused(note);
        }
        let mut problems = Problems::new(&self.workspace, report.diagnostics);
        problems.comparison = previous::describe(&self.workspace, &self.context);
        // A folder has its survey for this.
        if !self.context.is_in_folder {
            for &id in self.ids.iter().filter(|&&id| id != self.open_id()) {
                // Errors sort first.
                let highest = self.workspace.check(id).iter().map(|found| found.severity).min();
                let name = self.workspace.name(id);
                problems
                    .other_files
                    .extend(highest.map(|severity| (name.to_owned(), severity)));
            }
        }
        QueryResult::Checked(problems)
    }

    /// Also mends the files that the open file's fixes edit, since a fault in a template may be mended in the values.
    fn fix_open_file(&self, scope: FixScope) -> FixResult {
        let open = self.open_id();
        let diagnostics = self.workspace.check(open);
        let best_fixes = diagnostics.iter().filter_map(|found| found.fixes.first());
        let edits = best_fixes
            .filter(|fix| fix.sure || scope.guess)
            .flat_map(|fix| &fix.edits);
        let files: BTreeSet<FileId> = edits.map(|edit| edit.span.file).chain([open]).collect();
        let files = Vec::from_iter(files);

        let mut mended = self.workspace.clone();
        let fixed = mended.fix(&files, fix_options(scope));
        let is_changed_other = |id: &&FileId| **id != open && mended.text(**id) != self.workspace.text(**id);
        let others = files.iter().filter(is_changed_other).map(|&id| manifix_protocol::File {
            name: mended.name(id).to_owned(),
            text: mended.text(id).to_owned(),
        });
        FixResult {
            text: mended.text(open).to_owned(),
            applied: fixed.iter().flat_map(|fixed| fixed.titles()).collect(),
            errors_left: mended.check(open).iter().filter(|found| found.is_error()).count(),
            others: others.collect(),
        }
    }

    /// Why the file was not checked, if it was not.
    fn skip_note(&self, id: FileId, report: &FileReport) -> Option<String> {
        let is_read = || self.workspace.projects_using(id).next().is_some();
        let note = match report.skipped {
            Some(Content::Nothing) => "It holds no Kubernetes object.",
            Some(Content::Template) => "It is a template.",
            Some(Content::Patch) => "It is a patch.",
            Some(_) => "It is for another tool.",
            None if is_checked_in_folders(self.workspace.name(id)) || is_read() => return None,
            None => "No chart or overlay reads it.",
        };
        Some(note.to_owned())
    }

    fn answer(&self, query: FolderQuery) -> FolderResult {
        match query {
            FolderQuery::Prepare(slice) => {
                for &id in &self.ids[slice] {
                    self.workspace.prepare(id);
                }
                FolderResult::Prepared
            }
            FolderQuery::Summarize(slice, known) => {
                let summaries: Vec<_> = self.ids[slice].iter().map(|&id| self.summarize(id)).collect();
                let digest = digest_of(&summaries);
                if known == Some(digest) {
                    FolderResult::SameSummaries
                } else {
                    FolderResult::Summaries(digest, summaries)
                }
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
            skipped: self.skip_note(id, &report),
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

fn digest_of(summaries: &[FileSummary]) -> Digest {
    let mut hasher = DefaultHasher::new();
    hasher.write(&serde_json::to_vec(summaries).expect("a summary is plain data"));
    hasher.finish().cast_signed()
}

fn has_sure_fix(diagnostic: &&FileDiagnostic) -> bool {
    diagnostic.fixes.first().is_some_and(|fix| fix.sure)
}
