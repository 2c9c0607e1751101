//! The site's state, and how each thing that the user does changes it.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, history, window};
use manifix_protocol::{Options, Role, Setting};
use manifix_schema::Version;
use wasm_bindgen::JsValue;
use web_sys::EventTarget;
use yew::prelude::*;

use super::dialogs::SiteDialog;
use super::drafts::{Drafts, EarlierDraft, NotSaved};
use super::files::{self, Opened};
use super::notice::Notice;
use super::theme;
use super::workspace::Workspace;
use crate::Checker;
use crate::looks::role_by_looks;
use crate::snapshot::{Document, MAX_TABS, Mode, Snapshot, Unreadable};

const SAVE_PAUSE_MS: u32 = 400;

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
    /// Until the URL has been read, it is not known what to show.
    pub(super) is_ready: bool,
    pub(super) notice: Option<Notice>,
    pub(super) dialog: Option<SiteDialog>,
    pub(super) remarks: Remarks,
    pub(super) earlier: Vec<EarlierDraft>,
    pub(super) send: Callback<Message>,
    pub(super) on_edit: Callback<()>,
    drafts: Drafts,
    /// Runs while there is a change that is not in the draft.
    unsaved: Option<Timeout>,
    _listeners: [EventListener; 3],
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
    /// The URL's fragment has been read. It may not be that of a share link.
    Arrived(Option<Result<Snapshot, Unreadable>>),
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
    EarlierDraft(String),
    Reset,
}

impl Component for Playground {
    type Message = Message;
    type Properties = PlaygroundProps;

    fn create(context: &Context<Self>) -> Self {
        let (link, send) = (context.link().clone(), context.link().callback(|message| message));
        theme::restore();
        files::take_drops(link.callback(|files| Message::Change(Change::Open(files))));
        let read_url = move || {
            let fragment = window().location().hash().unwrap_or_default();
            link.send_future(async move { Message::Arrived(Snapshot::from_fragment(&fragment).await) });
        };
        read_url();
        let save_on = |target: &EventTarget, event: &'static str| {
            let send = send.clone();
            EventListener::new(target, event, move |_| send.emit(Message::Save))
        };
        let _listeners = [
            EventListener::new(&window(), "hashchange", move |_| read_url()),
            save_on(&document(), "visibilitychange"),
            save_on(&window(), "pagehide"),
        ];

        let assets = context.props().assets.clone();
        let mut drafts = Drafts::default();
        let draft = drafts.resume().unwrap_or_else(|| Ok(Snapshot::default()));
        let notice = draft.as_ref().err().and_then(|why| cannot_open("Your draft", *why));
        let workspace = Workspace::new(draft.unwrap_or_default());
        Self {
            setting: Rc::new(workspace.setting()),
            workspace,
            checker: Checker::start(Callback::from(move |name| format!("{assets}{name}"))),
            is_ready: false,
            notice,
            dialog: None,
            remarks: Remarks::default(),
            earlier: drafts.earlier(),
            on_edit: send.reform(|()| Message::Edited),
            send,
            drafts,
            unsaved: None,
            _listeners,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Edited => self.save_soon(),
            Message::Save => self.save(),
            Message::Change(change) => {
                self.notice = self.change(change);
                self.settle();
                self.save_soon();
            }
            Message::Arrived(link) => {
                self.is_ready = true;
                match link {
                    Some(Ok(snapshot)) => self.open_link(snapshot),
                    Some(Err(why)) => self.notice = cannot_open("This link", why),
                    None => {}
                }
            }
            Message::BringBack => {
                if let Some(before) = self.notice.take().and_then(|notice| notice.before) {
                    self.workspace = before;
                    self.settle();
                    self.save_soon();
                }
            }
            Message::Dismiss => self.notice = None,
            Message::Show(dialog) => self.dialog = dialog,
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.page()
    }
}

impl Playground {
    fn change(&mut self, change: Change) -> Option<Notice> {
        let before = self.workspace.clone();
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
                return desk.close(index).map(|tab| Notice::undoable(format!("Closed {}.", tab.name), before));
            }
            Change::Rename(name) => desk.rename(&name),
            Change::Open(opened) => return self.open(&opened),
            Change::OpenAsGo => {
                let text = desk.active().editor.text();
                desk.close(desk.active_index());
                self.workspace.open(vec![Document::new("types.go", &text)]);
            }
            Change::Example(index) => {
                self.save();
                if self.workspace.show_example(index) {
                    self.leave_draft_behind();
                    return Some(Notice::undoable("The example has replaced your text.".into(), before));
                }
            }
            Change::EarlierDraft(key) => {
                self.save();
                let Some(Ok(snapshot)) = self.drafts.take_up(&key) else {
                    self.earlier = self.drafts.earlier();
                    return Notice::warning(vec!["Another window has since changed that draft.".into()]);
                };
                (self.workspace, self.earlier) = (Workspace::new(snapshot), self.drafts.earlier());
            }
            Change::Reset => {
                self.workspace = Workspace::new(Snapshot::default());
                return before.holds_work().then(|| Notice::undoable("Your draft was cleared.".into(), before));
            }
        }
        None
    }

    fn open(&mut self, opened: &[Opened]) -> Option<Notice> {
        let left_out = self.workspace.open(opened.iter().filter_map(Opened::document).collect());
        let overflow = (left_out > 0).then(|| format!("Some files were left out: there is room for {MAX_TABS} tabs."));
        let nothing = opened.is_empty().then(|| "There was no YAML, JSON or Go file to open.".to_owned());
        Notice::warning(overflow.into_iter().chain(nothing).chain(opened.iter().filter_map(Opened::remark)).collect())
    }

    /// The link becomes a draft only once it is changed, and a new one: the draft before it stays.
    fn open_link(&mut self, snapshot: Snapshot) {
        self.save();
        self.leave_draft_behind();
        (self.workspace, self.notice, self.dialog) = (Workspace::new(snapshot), None, None);
        self.settle();
    }

    fn leave_draft_behind(&mut self) {
        self.drafts.branch();
        self.earlier = self.drafts.earlier();
    }

    fn settle(&mut self) {
        self.setting = Rc::new(self.workspace.setting());
        self.remarks.go_among_manifests = false;
    }

    fn save_soon(&mut self) {
        let send = self.send.clone();
        self.unsaved = Some(Timeout::new(SAVE_PAUSE_MS, move || send.emit(Message::Save)));
    }

    fn save(&mut self) {
        if self.unsaved.take().is_none() {
            return;
        }
        self.follow_language();
        let mut snapshot = self.workspace.snapshot();
        self.remarks.holds_secret = snapshot.remove_secrets();
        self.remarks.not_saved = self.drafts.save(&snapshot).err();
        // A reload must now give the draft, and not the link that it began as.
        if window().location().hash().is_ok_and(|fragment| !fragment.is_empty()) {
            history().replace_state_with_url(&JsValue::NULL, "", Some(&super::share::site_url())).ok();
        }
    }

    /// People paste Go into a YAML tab, and YAML into a Go tab.
    fn follow_language(&mut self) {
        let desk = self.workspace.desk_mut();
        let (role, looks) = (desk.role(desk.active()), role_by_looks(&desk.active().editor.text()));
        self.remarks.go_among_manifests = role == Role::Manifest && looks == Some(Role::Go);
        if role != Role::Manifest && looks.is_some_and(|looks| looks != role) {
            desk.rename(if role == Role::Go { "sample.yaml" } else { "types.go" });
            self.settle();
        }
    }
}

fn cannot_open(what: &str, why: Unreadable) -> Option<Notice> {
    Notice::warning(vec![format!("{what} cannot be opened: {why}.")])
}
