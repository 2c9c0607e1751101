//! What the site does for a chart or an overlay in its tabs, and how a pasted template becomes a chart.

use std::rc::Rc;

use manifix_diagnostic::RuleCode;
use manifix_protocol::{File, Query, QueryResult};
use yew::platform::spawn_local;

use super::Playground;
use super::drafts::Origin;
use super::files::OpenedFile;
use super::notice::Notice;
use super::playground::{Change, Message};
use super::saving::Checkpoint;
use crate::Editor;
use crate::checker::Failure;
use crate::components::OutputRequest;
use crate::snapshot::Document;

/// A template with one of these is Helm's, and not another tool's.
const HELM_WORDS: [&str; 4] = [".Values", ".Release.", ".Chart.", "include \""];

/// The files that the worker has made for the template in `editor`.
pub struct StartedChart {
    editor: Rc<Editor>,
    files: Result<Vec<File>, Failure>,
}

impl Playground {
    pub(super) fn handle_output_request(&mut self, request: OutputRequest) {
        let tab_set = self.content.tab_set_mut();
        match request {
            OutputRequest::Open(name) => tab_set.activate(tab_set.index_of(&name).unwrap_or(tab_set.active_index())),
            OutputRequest::Add(file) if tab_set.has_room() => {
                tab_set.add(Document::new(&file.name, &file.text));
                tab_set.active().editor.focus_at_end();
            }
            OutputRequest::Add(_) => {}
            OutputRequest::Options(options) => self.content.render = options,
        }
    }

    /// Whether the active tab has been found to be a Helm template, and has no chart.
    pub(super) fn shows_lone_template(&self) -> bool {
        let Some(report) = &self.report else { return false };
        let mut problems = report.findings.problems.iter();
        let is_template = problems.any(|problem| problem.code == RuleCode::Template.as_str());
        if !is_template || self.context.is_project() {
            return false;
        }
        let text = self.content.tab_set().active().editor.js_text();
        HELM_WORDS.iter().any(|word| text.includes(word, 0))
    }

    pub(super) fn request_chart(&self) {
        let editor = self.content.tab_set().active().editor.clone();
        let checker = self.checker.clone();
        let send = self.send.clone();
        spawn_local(async move {
            let files = match checker.run_without_context(Query::StartChart, &editor.text()).await {
                Ok(QueryResult::Chart(files)) => Ok(files),
                Ok(_) => Err(Failure::Crashed),
                Err(failure) => Err(failure),
            };
            send.emit(Message::Change(Change::Chart(StartedChart { editor, files })));
        });
    }

    /// The user may have gone on to something else during the download.
    pub(super) fn still_wants(&self, chart: &StartedChart) -> bool {
        let tab_set = self.content.tab_set();
        tab_set.active().editor == chart.editor && !tab_set.is_project()
    }

    pub(super) fn start_chart(&mut self, chart: StartedChart, before: Checkpoint) -> Option<Notice> {
        match chart.files {
            Ok(files) => self.content.tab_set_mut().start_chart(files),
            Err(failure) => return Notice::warning(vec![failure.to_string()]),
        }
        let line = "Your text has become a template of a chart. Its values are in the tab values.yaml.";
        Some(Notice::undoable(line.into(), before))
    }

    pub(super) fn open_project(&mut self, opened: &[OpenedFile], before: Checkpoint) -> Option<Notice> {
        let documents = opened.iter().filter_map(OpenedFile::document);
        let replaced_work = self.content.show_project(documents.collect());
        self.drafts.switch_to(Origin::blank());
        replaced_work.then(|| Notice::undoable("The folder's files have replaced your text.".into(), before))
    }
}
