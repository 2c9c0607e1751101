//! The site's state, and how each thing that the user does changes it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use manifix_diagnostic::report::Range;
use manifix_protocol::{FileContext, Options};
use manifix_schema::Version;
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, PageTransitionEvent};
use yew::prelude::*;

use super::content::PageContent;
use super::dialogs::SiteDialog;
use super::drafts::{self, DraftEvent, Drafts, LoadedDraft, Origin, SaveError};
use super::files::{self, Opened, OpenedFile, Opener, Selection};
use super::notice::Notice;
use super::project::StartedChart;
use super::saving::Checkpoint;
use super::theme;
use crate::components::{OutputRequest, counted};
use crate::snapshot::{Document, MAX_TABS, Mode, Snapshot, Unreadable, is_go};
use crate::{Report, WorkerClient};

#[derive(PartialEq, Properties)]
pub struct PlaygroundProps {
    /// The absolute URL of the release's folder, with its last slash.
    pub assets: AttrValue,
    pub opener: Opener,
}

pub struct Playground {
    pub(super) content: PageContent,
    /// The context of the active tab. It is made again only when something other than that tab's text changes.
    pub(super) context: Rc<FileContext>,
    pub(super) checker: WorkerClient,
    /// The latest report on the active tab.
    pub(super) report: Option<Rc<Report>>,
    /// Whether the draft and the URL have been read. Until then, it is not known what to show.
    pub(super) is_ready: bool,
    pub(super) is_reading_link: bool,
    pub(super) notice: Option<Notice>,
    pub(super) dialog: Option<SiteDialog>,
    pub(super) banners: Banners,
    pub(super) send: Callback<Message>,
    pub(super) on_edit: Callback<()>,
    pub(super) on_report: Callback<Option<Rc<Report>>>,
    pub(super) on_show_elsewhere: Callback<(String, Range)>,
    pub(super) drafts: Drafts,
    /// Runs while there is a change that has not been handed to `drafts`.
    pub(super) save_timer: Option<Timeout>,
    /// What the browser's Back button brings back.
    pub(super) before_link: Option<Checkpoint>,
    /// Whether the browser is to ask before it closes the page.
    would_lose_work: Rc<Cell<bool>>,
    _listeners: [EventListener; 6],
}

/// What the last save found. Each is shown for as long as it holds.
#[derive(Default)]
pub(super) struct Banners {
    pub(super) not_saved: Option<SaveError>,
    pub(super) holds_secret: bool,
    pub(super) go_among_manifests: bool,
}

pub enum Message {
    Change(Change),
    Selected(Selection),
    Opened(Opened),
    Edited,
    /// A fix has changed other tabs than the active one.
    EditedElsewhere,
    Output(OutputRequest),
    /// The user has changed the earlier text to compare with.
    Previous(String),
    /// The active tab is a template, and is to get a chart.
    ChartWanted,
    Save,
    Drafts(DraftEvent),
    Reported(Option<Rc<Report>>),
    /// The draft to start from has been read.
    Resumed(Option<LoadedDraft>),
    /// The URL's fragment may have changed.
    Navigated,
    /// The URL's fragment has been read. It may not be that of a share link.
    FragmentRead(Option<Result<Snapshot, Unreadable>>),
    /// The user has come back from another window.
    Focused,
    OpenDraft(String),
    DeleteDraft(String),
    ZipFailed,
    BringBack,
    Dismiss,
    Show(Option<SiteDialog>),
}

/// A change of the content other than typing.
pub enum Change {
    Mode(Mode),
    Version(Version),
    Options(Options),
    Tab(usize),
    /// Go to a place in the tab with this name.
    Place(String, Range),
    NewTab,
    CloseTab(usize),
    Rename(String),
    Open(Vec<OpenedFile>),
    /// The active manifest is Go, and is to be opened as that.
    OpenAsGo,
    Example(usize),
    Chart(StartedChart),
    /// The files of a folder take the place of the manifests.
    Project(Vec<OpenedFile>),
    /// `None` if another window has deleted it.
    EarlierDraft(Option<Box<LoadedDraft>>),
    Reset,
}

impl Component for Playground {
    type Message = Message;
    type Properties = PlaygroundProps;

    fn create(ctx: &Context<Self>) -> Self {
        let send = ctx.link().callback(|message| message);
        theme::restore();
        files::listen_for_drops(send.reform(Message::Selected));
        let on_project = send.reform(|files| Message::Change(Change::Project(files)));
        ctx.props().opener.listen_for_projects(on_project);
        ctx.link()
            .send_future(async { Message::Resumed(drafts::resume().await) });

        let would_lose_work = Rc::new(Cell::new(false));
        let _listeners = listen_to_window(&send, would_lose_work.clone());

        let assets = ctx.props().assets.clone();
        let checker = WorkerClient::start(Callback::from(move |name| format!("{assets}{name}")));
        let content = PageContent::new(Snapshot::default());
        Self {
            context: Rc::new(content.context()),
            content,
            drafts: Drafts::new(checker.clone(), send.reform(Message::Drafts)),
            checker,
            report: None,
            is_ready: false,
            is_reading_link: false,
            notice: None,
            dialog: None,
            banners: Banners::default(),
            on_edit: send.reform(|()| Message::Edited),
            on_report: send.reform(Message::Reported),
            on_show_elsewhere: send.reform(|(name, range)| Message::Change(Change::Place(name, range))),
            send,
            save_timer: None,
            before_link: None,
            would_lose_work,
            _listeners,
        }
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Selected(selection) => {
                let wants_tabs = self.content.mode == Mode::Crd;
                let opener = ctx.props().opener.clone();
                let reading = opener.read(selection, self.content.version(), wants_tabs);
                ctx.link().send_future(async { Message::Opened(reading.await) });
            }
            Message::Opened(Opened::Tabs(files)) => self.send.emit(Message::Change(Change::Open(files))),
            Message::Opened(Opened::Refused(reason)) => self.notice = Notice::warning(vec![reason]),
            Message::Dismiss | Message::Opened(Opened::Nothing) => self.notice = None,
            Message::Edited => self.save_soon(),
            Message::Save => self.save(),
            Message::Drafts(event) => self.handle_draft_event(event),
            Message::Reported(report) => {
                self.report = report;
                // What is being typed may be a slip, so only a paste needs no asking.
                if self.shows_lone_template() && self.content.tab_set().active().editor.take_paste() {
                    self.request_chart();
                }
            }
            Message::Previous(text) => {
                self.content.tab_set_mut().previous = text;
                self.refresh_context();
            }
            Message::ChartWanted => self.request_chart(),
            Message::EditedElsewhere => {
                self.refresh_context();
                self.save_soon();
            }
            Message::Output(request) => {
                self.handle_output_request(request);
                self.refresh_context();
                self.save_soon();
            }
            // The notice stays, since it may be the only way back to a text.
            Message::Change(Change::Chart(chart)) if !self.still_wants(&chart) => {}
            Message::Change(change) => {
                let editor = self.content.tab_set().active().editor.clone();
                self.notice = self.apply_change(change);
                // After files or a draft that took long to read, this dialog would rename another tab.
                if self.content.tab_set().active().editor != editor {
                    self.dialog.take_if(|dialog| matches!(dialog, SiteDialog::Rename));
                }
                self.refresh_context();
                self.save_soon();
            }
            Message::Resumed(draft) => {
                self.notice = match draft {
                    Some(draft) => self.open_draft(draft),
                    None => None,
                };
                self.drafts.refresh();
                self.send.emit(Message::Navigated);
            }
            Message::Navigated => {
                self.is_reading_link = true;
                let fragment = window().location().hash().unwrap_or_default();
                ctx.link().send_future(async move {
                    let link = Snapshot::from_fragment(&fragment).await;
                    Message::FragmentRead(link)
                });
            }
            Message::FragmentRead(link) => {
                self.follow_fragment(link);
                self.is_ready = true;
                self.is_reading_link = false;
            }
            Message::Focused => self.drafts.refresh(),
            Message::OpenDraft(id) => ctx.link().send_future(async {
                let draft = drafts::load(id).await;
                Message::Change(Change::EarlierDraft(draft.map(Box::new)))
            }),
            Message::DeleteDraft(id) => self.drafts.remove(id),
            Message::ZipFailed => {
                self.notice = Notice::warning(vec!["The zip could not be made. Check your connection.".into()]);
            }
            Message::BringBack => {
                let before = self.notice.take().and_then(|notice| notice.before);
                self.notice = match before {
                    Some(before) => self.bring_back(before),
                    None => None,
                };
                self.before_link = None;
            }
            Message::Show(dialog) => self.dialog = dialog,
        }
        let would_lose_work = !self.is_saved() && self.content.holds_work();
        self.would_lose_work.set(would_lose_work);
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.page()
    }
}

impl Playground {
    /// Returns the notice to show about the change, if it needs one.
    fn apply_change(&mut self, change: Change) -> Option<Notice> {
        let before = self.save_checkpoint();
        let tab_set = self.content.tab_set_mut();
        match change {
            Change::Mode(mode) => self.content.mode = mode,
            Change::Version(version) => self.content.k8s = Some(version),
            Change::Options(options) => self.content.options = options,
            Change::Tab(index) => tab_set.activate(index),
            Change::Place(name, range) => {
                let index = tab_set.index_of(&name)?;
                tab_set.activate(index);
                let editor = &tab_set.active().editor;
                editor.select(editor.revision(), range.utf16_start, range.utf16_end);
                editor.focus();
            }
            Change::NewTab => {
                tab_set.add_blank();
                tab_set.active().editor.focus();
            }
            Change::CloseTab(index) => {
                let closed = tab_set.close(index)?;
                return Some(Notice::undoable(format!("Closed {}.", closed.name), before));
            }
            Change::Rename(name) => tab_set.rename(&name),
            Change::Open(opened) => return self.open(&opened),
            Change::OpenAsGo => {
                let text = tab_set.active().editor.text();
                tab_set.close(tab_set.active_index());
                self.content.open(vec![Document::new("types.go", &text)]);
            }
            Change::Example(index) => {
                let replaced_work = self.content.show_example(index);
                if replaced_work {
                    self.drafts.switch_to(Origin::Opened {
                        snapshot: Rc::new(self.content.snapshot()),
                        draft_id: None,
                    });
                    return Some(Notice::undoable("The example has replaced your text.".into(), before));
                }
            }
            Change::Chart(chart) => return self.start_chart(chart, before),
            Change::Project(opened) => return self.open_project(&opened, before),
            Change::EarlierDraft(Some(draft)) => return self.open_draft(*draft),
            Change::EarlierDraft(None) => {
                self.drafts.refresh();
                return Notice::warning(vec!["Another window has since deleted that draft.".into()]);
            }
            Change::Reset => {
                self.content = PageContent::new(Snapshot::default());
                let line = match self.drafts.origin() {
                    Origin::Own(_) => "Your draft was cleared.",
                    Origin::Opened { .. } => "The page was reset. What it showed is among your earlier drafts.",
                    Origin::Link(_) => "The page was reset.",
                };
                if before.content.holds_work() {
                    return Some(Notice::undoable(line.into(), before));
                }
            }
        }
        None
    }

    fn open(&mut self, opened: &[OpenedFile]) -> Option<Notice> {
        let documents: Vec<_> = opened.iter().filter_map(OpenedFile::document).collect();
        let manifests = documents.iter().filter(|document| !is_go(&document.name)).count();
        let is_mixed = manifests > 0 && manifests < documents.len();
        let left_out = self.content.open(documents);

        let mut warnings = Vec::new();
        if left_out > 0 {
            warnings.push(format!("Some files were left out: there is room for {MAX_TABS} tabs."));
        }
        if opened.is_empty() {
            warnings.push("There was no YAML, JSON or Go file to open.".to_owned());
        }
        if is_mixed {
            let others = counted(manifests, "YAML or JSON file is", "YAML or JSON files are");
            warnings.push(format!(
                "The Go files are shown here. {others} under “Check manifests”."
            ));
        }
        warnings.extend(opened.iter().filter_map(OpenedFile::error_message));
        Notice::warning(warnings)
    }

    /// Must follow every change of the content other than typing.
    pub(super) fn refresh_context(&mut self) {
        self.context = Rc::new(self.content.context());
        self.banners.go_among_manifests = false;
    }
}

/// Listens for navigation, for a return to the window, and for the page being hidden or closed.
fn listen_to_window(send: &Callback<Message>, would_lose_work: Rc<Cell<bool>>) -> [EventListener; 6] {
    let send_on = |target: &EventTarget, event: &'static str, message: fn() -> Message| {
        let send = send.clone();
        EventListener::new(target, event, move |_| send.emit(message()))
    };
    let cancellable = EventListenerOptions::enable_prevent_default();
    [
        send_on(&window(), "popstate", || Message::Navigated),
        send_on(&window(), "focus", || Message::Focused),
        send_on(&document(), "visibilitychange", || Message::Save),
        EventListener::new(&window(), "pagehide", |_| drafts::begin_handover()),
        EventListener::new(&window(), "pageshow", |event| {
            // Only for a page that comes back from the browser's cache. On a first load, this event may come before
            // `drafts::resume` has read the handover.
            if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                drafts::end_handover();
            }
        }),
        EventListener::new_with_options(&window(), "beforeunload", cancellable, move |event| {
            if would_lose_work.get() {
                event.prevent_default();
            }
        }),
    ]
}
