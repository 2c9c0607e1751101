//! The verdict on the whole folder: its problems, what was not checked, and what was skipped.

use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_filetype::describes_its_folder;
use manifix_protocol::FixScope;
use manifix_protocol::folder::{Counts, ListedProblem};
use yew::prelude::*;

use super::FolderFiles;
use super::state::{Message, Place, SurveyStatus};
use super::survey::Survey;
use crate::components::controls::{TabList, button};
use crate::components::prose::prose;
use crate::components::{counted, severity_class, severity_name, status_heading};

/// How many files a list shows at first, and how many more with each click, so that it is quick to render.
const FILES_PER_PAGE: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum List {
    Problems,
    NotChecked,
    Skipped,
}

/// In the order of [`List`].
const LISTS: [(List, &str); 3] = [
    (List::Problems, "Problems"),
    (List::NotChecked, "Not checked"),
    (List::Skipped, "Skipped"),
];

#[derive(Properties)]
pub(super) struct OverviewProps {
    pub(super) files: FolderFiles,
    /// A sentence on each file that could not be read.
    pub(super) unreadable: Rc<[String]>,
    pub(super) survey: Option<Rc<Survey>>,
    pub(super) status: SurveyStatus,
    /// It stays mounted behind an open file, so that the user finds the list as they left it.
    pub(super) is_hidden: bool,
    pub(super) send: Callback<Message>,
}

/// While it is hidden, no change has it rendered again. Typing in a file would otherwise go over all files.
impl PartialEq for OverviewProps {
    fn eq(&self, other: &Self) -> bool {
        self.is_hidden && other.is_hidden
    }
}

#[component]
pub(super) fn Overview(props: &OverviewProps) -> Html {
    let OverviewProps { status, send, .. } = props;
    let list = use_state(|| List::Problems);
    let limit = use_state(|| FILES_PER_PAGE);
    let on_choose = Callback::from({
        let set_list = list.setter();
        let set_limit = limit.setter();
        move |index: usize| {
            set_list.set(LISTS[index].0);
            set_limit.set(FILES_PER_PAGE);
        }
    });
    let on_more = Callback::from({
        let limit = limit.clone();
        move |_| limit.set(*limit + FILES_PER_PAGE)
    });

    let current = props.survey.as_ref().filter(|_| *status == SurveyStatus::Done);
    let total = current.map(|survey| survey.total).unwrap_or_default();
    let fix_all = |warnings| send.reform(move |_| Message::FixAll(FixScope { guess: false, warnings }));
    html! {
        <>
            <header>
                <div role="status">{ heading(props) }</div>
                <button
                    class="button primary"
                    title="Preview every sure fix for an error, in all files"
                    disabled={total.fixable_errors == 0}
                    onclick={fix_all(false)}
                >{ "Fix all files" }</button>
            </header>
            if let SurveyStatus::Running(checked) = status {
                <progress aria-label="Files checked" value={checked.to_string()} max={props.files.len().to_string()} />
            }
            if let SurveyStatus::Failed(_) = status {
                <div class="note waiting">
                    <p>{ "Your files are as you left them." }</p>
                    { button("Try again", send.reform(|_| Message::Survey)) }
                </div>
            }
            if let Some(survey) = &props.survey {
                <p class="coverage">{ coverage(survey, props.unreadable.len()) }</p>
                { projects_note(props) }
                <TabList
                    label="Lists"
                    class="tabs"
                    tabs={LISTS.map(|(_, title)| AttrValue::Static(title)).to_vec()}
                    chosen={*list as usize}
                    {on_choose}
                />
                <div class="findings">
                    if *list == List::Problems && total.fixable_warnings > 0 {
                        <div class="note">
                            <p>{ "Fix all leaves warnings alone." }</p>
                            { button("Review their fixes", fix_all(true)) }
                        </div>
                    }
                    { Listing { props, survey, list: *list }.view(*limit, on_more) }
                </div>
            }
        </>
    }
}

/// Leads to the output of the first chart or overlay.
fn projects_note(props: &OverviewProps) -> Html {
    let with_project = props
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| describes_its_folder(&file.name));
    // A base says less than its overlay, and a subchart lies deeper than its chart.
    let rank = |name: &str| (name.contains("base/"), name.matches('/').count());
    let Some((index, _)) = with_project.min_by_key(|(_, file)| rank(&file.name)) else {
        return Html::default();
    };
    html! {
        <div class="note coverage">
            <p>{ "A file of a chart or an overlay opens with the output beside it." }</p>
            { button("Show the output", props.send.reform(move |_| Message::Open(index, None))) }
        </div>
    }
}

/// It says "No problems found" only if everything could be checked.
fn heading(props: &OverviewProps) -> Html {
    let survey = match (props.status, &props.survey) {
        (SurveyStatus::Failed(failure), _) => return status_heading("warning", "Not checked", &failure.to_string()),
        (_, Some(survey)) => survey,
        (_, None) => {
            let title = format!("Checking {}…", counted(props.files.len(), "file", "files"));
            return status_heading("spinner", &title, "Nothing leaves your browser.");
        }
    };
    let version = survey.version;
    if let Some(problems) = describe_problems(survey.total) {
        let class = if survey.total.errors > 0 { "error" } else { "warning" };
        let files = counted(List::Problems.files_in(survey).len(), "file", "files");
        let detail = format!("Checked against Kubernetes {version}.");
        status_heading(class, &format!("{problems} in {files}"), &detail)
    } else if survey.files.iter().all(|file| file.summary.skipped.is_some()) {
        status_heading("blank", "Nothing to check", "No file here is a Kubernetes manifest.")
    } else if survey.total.notes > 0 || !props.unreadable.is_empty() {
        let detail = format!("Not everything could be checked for Kubernetes {version}.");
        status_heading("info", "No errors in what was checked", &detail)
    } else {
        status_heading(
            "clear",
            "No problems found",
            &format!("Checked against Kubernetes {version}."),
        )
    }
}

/// Such as "1 error, 2 warnings". `None` if there are neither.
pub(super) fn describe_problems(counts: Counts) -> Option<String> {
    let errors = counted(counts.errors, "error", "errors");
    let warnings = counted(counts.warnings, "warning", "warnings");
    match (counts.errors, counts.warnings) {
        (0, 0) => None,
        (_, 0) => Some(errors),
        (0, _) => Some(warnings),
        _ => Some(format!("{errors}, {warnings}")),
    }
}

/// Such as "Objects: 40 checked, 2 not checked. Files: 12 checked, 3 skipped."
fn coverage(survey: &Survey, unreadable: usize) -> String {
    let unless_none = |count: usize, state: &str| match count {
        0 => String::new(),
        _ => format!(", {count} {state}"),
    };
    let skipped = List::Skipped.files_in(survey).len();
    format!(
        "Objects: {} checked{}{}. Files: {} checked{}{}.",
        survey.total.objects_checked,
        unless_none(survey.total.objects_partly_checked, "checked in part"),
        unless_none(survey.total.objects_not_checked, "not checked"),
        survey.files.len() - skipped,
        unless_none(skipped, "skipped"),
        unless_none(unreadable, "not read"),
    )
}

impl List {
    /// The indexes of its files. Those with errors come first among the problems.
    fn files_in(self, survey: &Survey) -> Vec<usize> {
        let summary = |index: usize| &survey.files[index].summary;
        let mut files: Vec<usize> = (0..survey.files.len()).collect();
        match self {
            Self::Skipped => files.retain(|&index| summary(index).skipped.is_some()),
            Self::NotChecked | Self::Problems => files.retain(|&index| self.count(summary(index).counts) > 0),
        }
        if self == Self::Problems {
            files.sort_by_key(|&index| summary(index).counts.errors == 0);
        }
        files
    }

    /// How many of a file's problems belong in this list.
    fn count(self, counts: Counts) -> usize {
        match self {
            Self::Problems => counts.errors + counts.warnings,
            Self::NotChecked => counts.notes,
            Self::Skipped => 0,
        }
    }

    fn of(problem: &ListedProblem) -> Self {
        match problem.severity {
            Severity::Error | Severity::Warning => Self::Problems,
            Severity::Info => Self::NotChecked,
        }
    }
}

/// One of the lists, with what it takes to render it.
struct Listing<'a> {
    props: &'a OverviewProps,
    survey: &'a Survey,
    list: List,
}

impl Listing<'_> {
    fn view(&self, limit: usize, on_more: Callback<MouseEvent>) -> Html {
        let files = self.list.files_in(self.survey);
        let unreadable = match self.list {
            List::NotChecked => &*self.props.unreadable,
            List::Problems | List::Skipped => &[],
        };
        if files.is_empty() && unreadable.is_empty() {
            let text = match self.list {
                List::Problems => "No file has an error or a warning.",
                List::NotChecked => "Nothing was left unchecked.",
                List::Skipped => "No file was skipped.",
            };
            return html! { <p class="unlisted">{ text }</p> };
        }
        html! {
            <>
                <ul class="problems" aria-label={LISTS[self.list as usize].1}>
                    for sentence in unreadable { <li class="file"><p>{ sentence }</p></li> }
                    for &index in files.iter().take(limit) { { self.file(index) } }
                </ul>
                if files.len() > limit {
                    <div class="note">
                        <p>{ counted(files.len() - limit, "more file is", "more files are") }{ " not listed." }</p>
                        { button("Show more", on_more) }
                    </div>
                }
            </>
        }
    }

    fn file(&self, index: usize) -> Html {
        let file = &self.survey.files[index];
        let open = |place: Option<Place>| self.props.send.reform(move |_| Message::Open(index, place));
        let row = |problem: &ListedProblem| {
            let place = Place {
                revision: file.revision,
                range: problem.range,
            };
            html! {
                <button
                    type="button"
                    class={classes!("row", severity_class(problem.severity))}
                    onclick={open(Some(place))}
                >
                    <span class="severity">{ severity_name(problem.severity) }</span>{ " " }
                    <span class="line">{ format!("Line {}", problem.range.line) }</span>{ " " }
                    <span>{ prose(&problem.message) }</span>
                </button>
            }
        };
        let problems = file.summary.problems.iter();
        let listed: Vec<_> = problems.filter(|problem| List::of(problem) == self.list).collect();
        let unlisted = self.list.count(file.summary.counts) - listed.len();
        html! {
            <li class="file">
                <button type="button" class="path" onclick={open(None)}>{ &self.props.files[index].name }</button>
                { for listed.into_iter().map(row) }
                if let Some(reason) = &file.summary.skipped { <p class="muted">{ reason }</p> }
                if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more in this file.") }</p> }
            </li>
        }
    }
}
