//! The folder view's state, and how each thing that the user does changes it.

use std::rc::Rc;

use futures::future::{AbortHandle, abortable};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::JsString;
use manifix_diagnostic::report::Range;
use manifix_filetype::describes_its_folder;
use manifix_protocol::{FixScope, RenderOptions};
use manifix_schema::Version;
use wasm_bindgen::JsValue;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::changes::{AppliedChanges, Proposal};
use super::dialogs::FolderDialog;
use super::host::SourceFile;
use super::survey::{Survey, Surveyor};
use super::tree::Tree;
use super::{FolderFile, FolderFiles, Host, SharedFiles};
use crate::WorkerClient;
use crate::checker::Failure;
use crate::components::OutputRequest;
use crate::json::{from_js, to_js};
use crate::site::files::OpenedFile;

/// The pause in typing after which the whole folder is checked again. The open file is checked sooner.
const SURVEY_PAUSE_MS: u32 = 600;

#[derive(PartialEq, Properties)]
pub struct FolderViewProps {
    pub host: Host,
}

pub struct FolderView {
    pub(super) host: Host,
    pub(super) files: FolderFiles,
    /// The same, for the checker.
    pub(super) shared_files: SharedFiles,
    /// Whether there is a chart or an overlay among them.
    pub(super) has_projects: bool,
    /// A sentence on each file that could not be read.
    pub(super) unreadable: Rc<[String]>,
    pub(super) tree: Rc<Tree>,
    pub(super) checker: WorkerClient,
    pub(super) version: Version,
    pub(super) render: RenderOptions,
    /// The earlier text that all files are compared with.
    pub(super) previous: String,
    /// Stays up after a change until the next one replaces it, so that nothing flickers.
    pub(super) survey: Option<Rc<Survey>>,
    pub(super) status: SurveyStatus,
    /// The index of the file in the editor. Without one, the overview is shown.
    pub(super) open: Option<usize>,
    /// Whether the tree is shown on a screen that has no room for it beside the rest.
    pub(super) shows_tree: bool,
    /// Counts the changes to several files, after each of which the open file has to be checked again.
    pub(super) generation: u32,
    pub(super) notice: Option<Notice>,
    pub(super) dialog: Option<FolderDialog>,
    pub(super) send: Callback<Message>,
    pub(super) on_open: Callback<usize>,
    /// The overview's entry that led to the open file.
    came_from: Option<web_sys::HtmlElement>,
    survey_timer: Option<Timeout>,
    running_survey: Option<Task>,
    _before_unload: EventListener,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SurveyStatus {
    /// With the number of files that have been checked.
    Running(usize),
    Done,
    Failed(Failure),
}

/// A message about something that just happened.
pub(super) struct Notice {
    pub(super) text: String,
    pub(super) undoable: Option<AppliedChanges>,
}

/// A place in one revision of a file.
#[derive(Clone, Copy)]
pub struct Place {
    pub(super) revision: u32,
    pub(super) range: Range,
}

#[expect(
    private_interfaces,
    reason = "Yew makes it public, but only `CloseRequested` is sent from outside"
)]
pub enum Message {
    Open(usize, Option<Place>),
    /// A label leads to the file with this name.
    OpenByName(String, Range),
    ShowOverview,
    ToggleTree,
    Version(Version),
    Edited,
    Survey,
    SurveyProgressed(usize),
    Surveyed(Result<Survey, Failure>),
    FixAll(FixScope),
    /// A fix of the open file has changed others. These are the names of all that it has changed.
    EditedElsewhere(Vec<String>),
    Output(OutputRequest),
    Previous(String),
    OpenAsTabs,
    Proposed(Result<Proposal, Failure>),
    Accept(Rc<Proposal>),
    Undo,
    Download {
        with_unchanged: bool,
    },
    /// The index and the text of each changed file in the zip. `None` if it could not be made.
    Downloaded(Option<Vec<(usize, JsString)>>),
    /// The callback gets whether the folder may be closed.
    CloseRequested(Callback<bool>),
    Show(Option<FolderDialog>),
    Dismiss,
}

/// Work in the background, which ends when this is dropped.
pub(super) struct Task(AbortHandle);

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Component for FolderView {
    type Message = Message;
    type Properties = FolderViewProps;

    fn create(ctx: &Context<Self>) -> Self {
        let host = ctx.props().host.clone();
        let file_of = |file: SourceFile| match file.bytes() {
            Some(bytes) => FolderFile::binary(file.name(), bytes.into()),
            None => FolderFile::new(file.name(), file.text()),
        };
        let shared_files = SharedFiles::default();
        let files = shared_files.add(host.files().into_iter().map(file_of));
        let unreadable: Vec<OpenedFile> = from_js(&host.unreadable());
        let assets = host.assets();
        let url_of = Callback::from(move |name| format!("{assets}{name}"));
        let send = ctx.link().callback(|message| message);
        send.emit(Message::Survey);
        Self {
            has_projects: files.iter().any(|file| describes_its_folder(&file.name)),
            unreadable: unreadable.iter().filter_map(OpenedFile::error_message).collect(),
            tree: Rc::new(Tree::new(files.iter().map(|file| file.name.as_str()))),
            checker: WorkerClient::for_folder(url_of, shared_files.clone()),
            version: host.version().parse().unwrap_or(Version::NEWEST),
            render: RenderOptions::default(),
            previous: String::new(),
            survey: None,
            status: SurveyStatus::Running(0),
            open: None,
            shows_tree: false,
            generation: 0,
            notice: None,
            dialog: None,
            on_open: send.reform(|index| Message::Open(index, None)),
            send,
            came_from: None,
            survey_timer: None,
            running_survey: None,
            _before_unload: guard_unsaved_changes(shared_files.clone()),
            shared_files,
            files,
            host,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Open(index, place) => self.open_file(index, place),
            Message::OpenByName(name, range) => {
                if let Some(index) = self.index_of(&name) {
                    let revision = self.files[index].revision();
                    self.open_file(index, Some(Place { revision, range }));
                }
            }
            Message::ShowOverview => {
                self.open = None;
                self.shows_tree = false;
            }
            Message::ToggleTree => self.shows_tree = !self.shows_tree,
            Message::Version(version) => {
                self.version = version;
                self.survey = None;
                self.start_survey();
            }
            Message::Edited => self.survey_soon(),
            Message::Survey => self.start_survey(),
            Message::SurveyProgressed(checked) => {
                self.status = SurveyStatus::Running(checked);
                // Only the overview shows the progress.
                return self.open.is_none();
            }
            Message::Surveyed(Ok(survey)) => {
                self.survey = Some(Rc::new(survey));
                self.status = SurveyStatus::Done;
            }
            Message::Surveyed(Err(failure)) => {
                self.survey = None;
                self.status = SurveyStatus::Failed(failure);
            }
            Message::FixAll(scope) => {
                let fixing = self.surveyor().fix(scope);
                let _task = self.spawn(async { Message::Proposed(fixing.await.map(Proposal::of_fix_all)) });
                self.dialog = Some(FolderDialog::Fixing { _task });
            }
            Message::EditedElsewhere(names) => {
                let indexes = names.iter().filter_map(|name| self.index_of(name));
                self.note_changes(AppliedChanges::of_files(&self.files, indexes));
            }
            Message::Output(request) => self.handle_output_request(request),
            Message::Previous(text) => {
                self.previous = text;
                self.survey_soon();
            }
            Message::OpenAsTabs => self.host.open_as_tabs(self.changed_contents()),
            Message::Proposed(Ok(proposal)) => self.review(proposal),
            Message::Proposed(Err(failure)) => self.tell(format!("{failure} No file was changed.")),
            Message::Accept(proposal) => self.accept(&proposal),
            Message::Undo => self.undo(),
            Message::Download { with_unchanged } => self.download(with_unchanged),
            Message::Downloaded(Some(texts)) => {
                for (index, text) in texts {
                    self.files[index].note_download(text);
                }
            }
            Message::Downloaded(None) => self.tell("The zip could not be made. Check your connection.".into()),
            Message::CloseRequested(reply) => {
                if self.files.iter().any(|file| file.has_unsaved_changes()) {
                    self.dialog = Some(FolderDialog::Close(reply));
                } else {
                    reply.emit(true);
                }
            }
            Message::Show(dialog) => self.dialog = dialog,
            Message::Dismiss => self.notice = None,
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.page()
    }

    fn rendered(&mut self, _: &Context<Self>, _is_first: bool) {
        if self.open.is_none()
            && let Some(entry) = self.came_from.take()
        {
            entry.focus().ok();
        }
    }
}

impl FolderView {
    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    pub(super) fn open_file(&mut self, index: usize, place: Option<Place>) {
        if self.open.is_none() {
            self.came_from = gloo::utils::document()
                .active_element()
                .map(wasm_bindgen::JsCast::unchecked_into);
        }
        self.open = Some(index);
        self.shows_tree = false;
        let editor = self.files[index].editor();
        if let Some(Place { revision, range }) = place {
            editor.select(revision, range.utf16_start, range.utf16_end);
        }
        editor.focus();
    }

    fn surveyor(&self) -> Surveyor {
        Surveyor {
            checker: self.checker.clone(),
            files: self.files.clone(),
            version: self.version,
            render: self.render.clone(),
            previous: self.previous.clone(),
        }
    }

    /// Sends the message that `work` ends with, unless the task has been dropped by then.
    fn spawn(&self, work: impl Future<Output = Message> + 'static) -> Task {
        let (work, handle) = abortable(work);
        let send = self.send.clone();
        spawn_local(async move {
            if let Ok(message) = work.await {
                send.emit(message);
            }
        });
        Task(handle)
    }

    pub(super) fn survey_soon(&mut self) {
        self.running_survey = None;
        self.status = SurveyStatus::Running(0);
        let send = self.send.clone();
        self.survey_timer = Some(Timeout::new(SURVEY_PAUSE_MS, move || send.emit(Message::Survey)));
    }

    fn start_survey(&mut self) {
        self.survey_timer = None;
        self.status = SurveyStatus::Running(0);
        let surveying = self
            .surveyor()
            .survey(self.survey.clone(), self.send.reform(Message::SurveyProgressed));
        self.running_survey = Some(self.spawn(async { Message::Surveyed(surveying.await) }));
    }

    fn review(&mut self, proposal: Proposal) {
        if proposal.files.is_empty() {
            self.tell("No fix could be applied, so the files are unchanged.".into());
        } else {
            self.dialog = Some(FolderDialog::Review(Rc::new(proposal)));
        }
    }

    fn accept(&mut self, proposal: &Proposal) {
        self.note_changes(proposal.apply(&self.files));
    }

    fn note_changes(&mut self, applied: AppliedChanges) {
        self.notice = Some(Notice {
            text: applied.describe(),
            undoable: Some(applied),
        });
        self.dialog = None;
        self.generation += 1;
        self.start_survey();
    }

    fn undo(&mut self) {
        if let Some(applied) = self.notice.take().and_then(|notice| notice.undoable) {
            self.tell(applied.undo(&self.files));
            self.generation += 1;
            self.start_survey();
        }
    }

    /// Shows a notice in place of any dialog.
    pub(super) fn tell(&mut self, text: String) {
        self.dialog = None;
        self.notice = Some(Notice { text, undoable: None });
    }

    /// The name and the content of each file that is changed or new.
    fn changed_contents(&self) -> JsValue {
        let changed = self.files.iter().filter(|file| file.is_changed());
        let contents = changed.map(|file| (file.name.as_str(), file.editor().content()));
        to_js(&contents.collect::<Vec<_>>())
    }

    fn download(&mut self, with_unchanged: bool) {
        self.dialog = None;
        let changed = self.files.iter().enumerate().filter(|(_, file)| file.is_changed());
        let texts = changed.map(|(index, file)| (index, file.text())).collect();
        let saving = self.host.save_zip(self.changed_contents(), with_unchanged);
        let send = self.send.clone();
        spawn_local(async move {
            let was_saved = saving.await.is_ok();
            send.emit(Message::Downloaded(was_saved.then_some(texts)));
        });
    }
}

/// Has the browser ask before it leaves the page with changes that have not been downloaded.
fn guard_unsaved_changes(files: SharedFiles) -> EventListener {
    let cancellable = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::window(), "beforeunload", cancellable, move |event| {
        if files.all().iter().any(|file| file.has_unsaved_changes()) {
            event.prevent_default();
        }
    })
}
