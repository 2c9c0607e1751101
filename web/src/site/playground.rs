//! The site's state, and how each thing that the user does changes it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use manifix_protocol::{Options, Setting};
use manifix_schema::Version;
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, PageTransitionEvent};
use yew::prelude::*;

use super::dialogs::SiteDialog;
use super::drafts::{self, Drafts, Found, News, NotSaved, Standing};
use super::files::{self, Opened};
use super::notice::Notice;
use super::saving::Shelved;
use super::theme;
use super::workspace::Workspace;
use crate::components::counted;
use crate::snapshot::{Document, MAX_TABS, Mode, Snapshot, Unreadable, is_go};
use crate::{Checker, Report};

#[derive(PartialEq, Properties)]
pub struct PlaygroundProps {
    /// The absolute URL of the release's folder, with its last slash.
    pub assets: AttrValue,
}

pub struct Playground {
    pub(super) workspace: Workspace,
    /// Of the active tab. Made anew only when something other than that tab's text changes.
    pub(super) setting: Rc<Setting>,
    pub(super) checker: Checker,
    /// The latest verdict on the active tab.
    pub(super) report: Option<Rc<Report>>,
    /// Until the draft and the URL have been read, it is not known what to show.
    pub(super) is_ready: bool,
    pub(super) is_reading_link: bool,
    pub(super) notice: Option<Notice>,
    pub(super) dialog: Option<SiteDialog>,
    pub(super) remarks: Remarks,
    pub(super) send: Callback<Message>,
    pub(super) on_edit: Callback<()>,
    pub(super) on_report: Callback<Option<Rc<Report>>>,
    pub(super) drafts: Drafts,
    /// Runs while there is a change that has not been handed to `drafts`.
    pub(super) unsaved: Option<Timeout>,
    /// What the browser's Back button brings back.
    pub(super) before_link: Option<Shelved>,
    /// Whether the browser is to ask before it closes the page.
    would_lose_work: Rc<Cell<bool>>,
    _listeners: [EventListener; 6],
}

/// What was noticed when the draft was last saved.
#[derive(Default)]
pub(super) struct Remarks {
    pub(super) not_saved: Option<NotSaved>,
    pub(super) holds_secret: bool,
    pub(super) go_among_manifests: bool,
}

pub enum Message {
    Change(Change),
    Edited,
    Save,
    Drafts(News),
    Reported(Option<Rc<Report>>),
    /// The draft to start from has been read.
    Resumed(Option<Found>),
    /// The URL's fragment may have changed.
    Navigated,
    /// The URL's fragment has been read. It may not be that of a share link.
    Arrived(Option<Result<Snapshot, Unreadable>>),
    /// The user has come back from another window.
    Focused,
    OpenDraft(String),
    DeleteDraft(String),
    BringBack,
    Dismiss,
    Show(Option<SiteDialog>),
}

/// A change of the workspace other than typing.
pub enum Change {
    Mode(Mode),
    Version(Version),
    Options(Options),
    Tab(usize),
    NewTab,
    CloseTab(usize),
    Rename(String),
    Open(Vec<Opened>),
    /// The active manifest is Go, and is to be opened as that.
    OpenAsGo,
    Example(usize),
    /// `None` if another window has deleted it.
    EarlierDraft(Option<Box<Found>>),
    Reset,
}

impl Component for Playground {
    type Message = Message;
    type Properties = PlaygroundProps;

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(|message| message);
        theme::restore();
        files::take_drops(send.reform(|files| Message::Change(Change::Open(files))));
        context
            .link()
            .send_future(async { Message::Resumed(drafts::resume().await) });

        let send_on = |target: &EventTarget, event: &'static str, message: fn() -> Message| {
            let send = send.clone();
            EventListener::new(target, event, move |_| send.emit(message()))
        };
        let would_lose_work = Rc::new(Cell::new(false));
        let is_at_stake = would_lose_work.clone();
        let cancellable = EventListenerOptions::enable_prevent_default();
        let _listeners = [
            send_on(&window(), "popstate", || Message::Navigated),
            send_on(&window(), "focus", || Message::Focused),
            send_on(&document(), "visibilitychange", || Message::Save),
            EventListener::new(&window(), "pagehide", |_| drafts::hand_over(true)),
            EventListener::new(&window(), "pageshow", |event| {
                // The first one may come before the draft is resumed.
                if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                    drafts::hand_over(false);
                }
            }),
            EventListener::new_with_options(&window(), "beforeunload", cancellable, move |event| {
                if is_at_stake.get() {
                    event.prevent_default();
                }
            }),
        ];

        let assets = context.props().assets.clone();
        let checker = Checker::start(Callback::from(move |name| format!("{assets}{name}")));
        let workspace = Workspace::new(Snapshot::default());
        Self {
            setting: Rc::new(workspace.setting()),
            workspace,
            drafts: Drafts::new(checker.clone(), send.reform(Message::Drafts)),
            checker,
            report: None,
            is_ready: false,
            is_reading_link: false,
            notice: None,
            dialog: None,
            remarks: Remarks::default(),
            on_edit: send.reform(|()| Message::Edited),
            on_report: send.reform(Message::Reported),
            send,
            unsaved: None,
            before_link: None,
            would_lose_work,
            _listeners,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Edited => self.save_soon(),
            Message::Save => self.save(),
            Message::Drafts(news) => self.hear(news),
            Message::Reported(report) => self.report = report,
            Message::Change(change) => {
                self.notice = self.change(change);
                self.settle();
                self.save_soon();
            }
            Message::Resumed(draft) => {
                self.notice = draft.and_then(|draft| self.open_draft(draft));
                self.drafts.refresh();
                self.send.emit(Message::Navigated);
            }
            Message::Navigated => {
                self.is_reading_link = true;
                let fragment = window().location().hash().unwrap_or_default();
                context
                    .link()
                    .send_future(async move { Message::Arrived(Snapshot::from_fragment(&fragment).await) });
            }
            Message::Arrived(link) => {
                self.arrive(link);
                (self.is_ready, self.is_reading_link) = (true, false);
            }
            Message::Focused => self.drafts.refresh(),
            Message::OpenDraft(id) => context
                .link()
                .send_future(async { Message::Change(Change::EarlierDraft(drafts::find(id).await.map(Box::new))) }),
            Message::DeleteDraft(id) => self.drafts.remove(id),
            Message::BringBack => {
                let before = self.notice.take().and_then(|notice| notice.before);
                self.notice = before.and_then(|before| self.bring_back(before));
                self.before_link = None;
            }
            Message::Dismiss => self.notice = None,
            Message::Show(dialog) => self.dialog = dialog,
        }
        self.would_lose_work
            .set(!self.is_saved() && self.workspace.holds_work());
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.page()
    }
}

impl Playground {
    fn change(&mut self, change: Change) -> Option<Notice> {
        let before = self.shelve();
        let desk = self.workspace.desk_mut();
        match change {
            Change::Mode(mode) => self.workspace.mode = mode,
            Change::Version(version) => self.workspace.k8s = Some(version),
            Change::Options(options) => self.workspace.options = options,
            Change::Tab(index) => desk.activate(index),
            Change::NewTab => {
                desk.add_blank();
                desk.active().editor.focus();
            }
            Change::CloseTab(index) => {
                return desk
                    .close(index)
                    .map(|tab| Notice::undoable(format!("Closed {}.", tab.name), before));
            }
            Change::Rename(name) => desk.rename(&name),
            Change::Open(opened) => return self.open(&opened),
            Change::OpenAsGo => {
                let text = desk.active().editor.text();
                desk.close(desk.active_index());
                self.workspace.open(vec![Document::new("types.go", &text)]);
            }
            Change::Example(index) => {
                if self.workspace.show_example(index) {
                    self.drafts
                        .turn_to(Standing::Opened(Rc::new(self.workspace.snapshot()), None));
                    return Some(Notice::undoable("The example has replaced your text.".into(), before));
                }
            }
            Change::EarlierDraft(Some(draft)) => return self.open_draft(*draft),
            Change::EarlierDraft(None) => {
                self.drafts.refresh();
                return Notice::warning(vec!["Another window has since deleted that draft.".into()]);
            }
            Change::Reset => {
                self.workspace = Workspace::new(Snapshot::default());
                let line = match self.drafts.standing() {
                    Standing::Own(_) => "Your draft was cleared.",
                    Standing::Opened(..) => "The page was reset. What it showed is among your earlier drafts.",
                    Standing::Link(_) => "The page was reset.",
                };
                return before
                    .workspace
                    .holds_work()
                    .then(|| Notice::undoable(line.into(), before));
            }
        }
        None
    }

    fn open(&mut self, opened: &[Opened]) -> Option<Notice> {
        let documents: Vec<_> = opened.iter().filter_map(Opened::document).collect();
        let manifests = documents.iter().filter(|document| !is_go(&document.name)).count();
        let is_mixed = manifests > 0 && manifests < documents.len();
        let left_out = self.workspace.open(documents);

        let overflow = (left_out > 0).then(|| format!("Some files were left out: there is room for {MAX_TABS} tabs."));
        let nothing = opened
            .is_empty()
            .then(|| "There was no YAML, JSON or Go file to open.".to_owned());
        let others = counted(manifests, "YAML or JSON file is", "YAML or JSON files are");
        let hidden = is_mixed.then(|| format!("The Go files are shown here. {others} under “Check manifests”."));
        let remarks = opened.iter().filter_map(Opened::remark);
        Notice::warning(
            [overflow, nothing, hidden]
                .into_iter()
                .flatten()
                .chain(remarks)
                .collect(),
        )
    }

    pub(super) fn settle(&mut self) {
        self.setting = Rc::new(self.workspace.setting());
        self.remarks.go_among_manifests = false;
    }
}
