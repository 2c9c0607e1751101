//! Checks all files of the folder, a slice at a time, so that the queries of the open file can come between.

use std::ops::Range;
use std::rc::Rc;

use manifix_protocol::folder::{Counts, Digest, FileSummary, FolderFix, FolderQuery, FolderResult};
use manifix_protocol::{FileContext, FixScope, InputType, Query, QueryResult, RenderOptions};
use manifix_schema::Version;
use yew::Callback;

use super::FolderFiles;
use crate::WorkerClient;
use crate::checker::Failure;
use crate::json::to_json;

/// How many files a slice has at most. A key press waits for one slice, so it has to be quick.
const MAX_SLICE_FILES: usize = 100;
/// A slice ends with the file that brings its texts to this length, in UTF-16.
const MAX_SLICE_LENGTH: usize = 100_000;

/// What the folder was found to hold at one moment.
#[derive(PartialEq, Eq)]
pub struct Survey {
    pub(super) version: Version,
    /// One for each file of the folder.
    pub(super) files: Vec<SurveyedFile>,
    pub(super) total: Counts,
    /// One for each slice. The worker does not send the same summaries again.
    digests: Vec<Digest>,
}

#[derive(PartialEq, Eq)]
pub(super) struct SurveyedFile {
    /// The revision that was checked.
    pub(super) revision: u32,
    pub(super) is_changed: bool,
    pub(super) summary: Rc<FileSummary>,
}

/// Asks the worker about the whole folder.
#[derive(Clone)]
pub(super) struct Surveyor {
    pub(super) checker: WorkerClient,
    pub(super) files: FolderFiles,
    pub(super) version: Version,
    pub(super) render: RenderOptions,
    pub(super) previous: String,
}

impl Surveyor {
    /// `on_progress` gets the number of files that have been checked. No file may change while this runs.
    pub(super) async fn survey(
        self,
        earlier: Option<Rc<Survey>>,
        on_progress: Callback<usize>,
    ) -> Result<Survey, Failure> {
        let slices = self.slices();
        for slice in &slices {
            self.ask(FolderQuery::Prepare(slice.clone())).await?;
            on_progress.emit(slice.end);
        }

        let mut survey = Survey {
            version: self.version,
            files: Vec::new(),
            total: Counts::default(),
            digests: Vec::new(),
        };
        for (index, slice) in slices.into_iter().enumerate() {
            let known = earlier.as_ref().and_then(|earlier| earlier.digests.get(index).copied());
            let answer = self.ask(FolderQuery::Summarize(slice.clone(), known)).await?;
            let (digest, summaries): (Digest, Vec<Rc<FileSummary>>) = match (answer, &earlier) {
                (FolderResult::Summaries(digest, summaries), _) => {
                    (digest, summaries.into_iter().map(Rc::new).collect())
                }
                (FolderResult::SameSummaries, Some(earlier)) => {
                    let files = earlier.files[slice.clone()].iter();
                    (earlier.digests[index], files.map(|file| file.summary.clone()).collect())
                }
                _ => return Err(Failure::Crashed),
            };
            survey.digests.push(digest);
            for (file, summary) in self.files[slice].iter().zip(summaries) {
                survey.total.add(summary.counts);
                survey.files.push(SurveyedFile {
                    revision: file.revision(),
                    is_changed: file.is_changed(),
                    summary,
                });
            }
        }
        Ok(survey)
    }

    pub(super) async fn fix(self, scope: FixScope) -> Result<FolderFix, Failure> {
        match self.ask(FolderQuery::Fix(scope)).await? {
            FolderResult::Fixed(fix) => Ok(fix),
            _ => Err(Failure::Crashed),
        }
    }

    fn slices(&self) -> Vec<Range<usize>> {
        let mut slices = Vec::new();
        let mut start = 0;
        let mut length = 0;
        for (index, file) in self.files.iter().enumerate() {
            let end = index + 1;
            length += file.length();
            if length >= MAX_SLICE_LENGTH || end - start == MAX_SLICE_FILES || end == self.files.len() {
                slices.push(start..end);
                start = end;
                length = 0;
            }
        }
        slices
    }

    async fn ask(&self, query: FolderQuery) -> Result<FolderResult, Failure> {
        let context = Rc::new(FileContext {
            is_in_folder: true,
            render: self.render.clone(),
            previous: self.previous.clone(),
            ..FileContext::new(self.version, InputType::Manifest)
        });
        match self.checker.run(context, Query::Folder, to_json(&query).into()).await? {
            QueryResult::Folder(json) => manifix_json::from_str(&json).map_err(|_| Failure::Crashed),
            _ => Err(Failure::Crashed),
        }
    }
}
