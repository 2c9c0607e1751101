//! When the workspace is saved, and how another takes its place without any work being lost.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use manifix_protocol::Role;
use manifix_schema::Version;
use wasm_bindgen::JsValue;

use super::drafts::{Found, News, Standing};
use super::notice::Notice;
use super::playground::Message;
use super::workspace::Workspace;
use super::{Playground, share};
use crate::looks::role_by_looks;
use crate::snapshot::{Snapshot, Unreadable};

/// Less text than this is saved at every key. More waits for a pause, so that typing stays quick.
const SMALL_BYTES: usize = 50_000;
const SAVE_PAUSE_MS: u32 = 400;

/// A workspace that has given way to another, and may be wanted back.
#[derive(Clone)]
pub(super) struct Shelved {
    pub(super) workspace: Workspace,
    standing: Standing,
}

impl Playground {
    pub(super) fn save_soon(&mut self) {
        let send = self.send.clone();
        self.unsaved = Some(Timeout::new(SAVE_PAUSE_MS, move || send.emit(Message::Save)));
        if self.workspace.length() < SMALL_BYTES {
            self.save();
        }
    }

    pub(super) fn save(&mut self) {
        if self.unsaved.take().is_none() {
            return;
        }
        self.follow_language();
        self.drafts.save(self.workspace.snapshot(), self.workspace.holds_work());
    }

    pub(super) fn is_saved(&self) -> bool {
        self.unsaved.is_none() && self.drafts.is_saved()
    }

    pub(super) fn hear(&mut self, news: News) {
        if let News::Saved(_, outcome) = news {
            (self.remarks.holds_secret, self.remarks.not_saved) = (outcome == Ok(true), outcome.err());
            // A reload must now give the draft, and not the link that it began as.
            let is_link = matches!(self.drafts.standing(), Standing::Link(_));
            if !is_link && !self.is_reading_link && !window().location().hash().unwrap_or_default().is_empty() {
                history()
                    .replace_state_with_url(&JsValue::NULL, "", Some(&share::site_url()))
                    .ok();
            }
        }
        self.drafts.hear(news);
    }

    /// Saves the workspace, and gives it as it is now.
    pub(super) fn shelve(&mut self) -> Shelved {
        self.save();
        Shelved {
            workspace: self.workspace.clone(),
            standing: self.drafts.standing().clone(),
        }
    }

    fn show(&mut self, Shelved { workspace, standing }: Shelved) {
        self.save();
        self.workspace = workspace;
        self.drafts.turn_to(standing);
        self.settle();
    }

    /// What has been typed since `before` gave way becomes an earlier draft.
    pub(super) fn bring_back(&mut self, before: Shelved) -> Option<Notice> {
        let since = self.shelve();
        let has_typed = since.workspace.has_edits_beyond(&before.workspace);
        let standing = match (&since.standing, before.standing) {
            // One draft cannot hold both.
            (Standing::Own(now), Standing::Own(then)) if *now == then && has_typed => {
                Standing::Opened(Rc::default(), None)
            }
            // The address bar no longer has the link.
            (_, Standing::Link(_)) => Standing::Opened(Rc::default(), None),
            (_, standing) => standing,
        };
        self.show(Shelved { standing, ..before });
        self.save_soon();
        has_typed.then(|| Notice::undoable("What you typed since is among your earlier drafts.".into(), since))
    }

    pub(super) fn open_draft(&mut self, Found { snapshot, id, is_own }: Found) -> Option<Notice> {
        let workspace = match snapshot {
            Ok(snapshot) => Workspace::new(snapshot),
            Err(why) => return cannot_open("Your draft", why),
        };
        let standing = match id {
            Some(id) if is_own => Standing::Own(id),
            id => Standing::Opened(Rc::new(workspace.snapshot()), id),
        };
        self.show(Shelved { workspace, standing });
        None
    }

    /// Follows the address bar: to a link, or with Back from a link to what it replaced.
    pub(super) fn arrive(&mut self, link: Option<Result<Snapshot, Unreadable>>) {
        match link {
            Some(Ok(snapshot)) => self.open_link(snapshot),
            Some(Err(why)) => self.notice = cannot_open("This link", why),
            None => {
                if let Some(before) = self.before_link.take() {
                    self.notice = self.bring_back(before);
                }
            }
        }
    }

    fn open_link(&mut self, snapshot: Snapshot) {
        let before = self.shelve();
        if !matches!(before.standing, Standing::Link(_)) {
            self.before_link = Some(before);
        }
        let replaced = self
            .before_link
            .clone()
            .filter(|before| self.is_ready && before.workspace.holds_work());
        let (wanted, workspace) = (snapshot.k8s, Workspace::new(snapshot));
        let other_version = wanted.filter(|&wanted| wanted != workspace.version());
        let remark = other_version.map(|wanted| unknown_version(wanted, workspace.version()));
        self.notice = match replaced {
            Some(before) => Some(Notice::undoable("The link has replaced your text.".into(), before).and(remark)),
            None => Notice::warning(remark.into_iter().collect()),
        };
        self.dialog = None;
        self.show(Shelved {
            standing: Standing::Link(Rc::new(workspace.snapshot())),
            workspace,
        });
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

fn unknown_version(wanted: Version, used: Version) -> String {
    format!("The link is for Kubernetes {wanted}, which this release does not know. It is checked against {used}.")
}

fn cannot_open(what: &str, why: Unreadable) -> Option<Notice> {
    Notice::warning(vec![format!("{what} cannot be opened: {why}.")])
}
