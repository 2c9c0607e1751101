//! When the page's content is saved, and how other content takes its place without any work being lost.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use manifix_filetype::Language;
use manifix_protocol::InputType;
use manifix_schema::Version;
use wasm_bindgen::JsValue;

use super::content::PageContent;
use super::drafts::{DraftEvent, LoadedDraft, Origin};
use super::notice::Notice;
use super::playground::Message;
use super::{Playground, share};
use crate::snapshot::{Snapshot, Unreadable};

/// The most text, in UTF-16, that is saved at every key. More waits for a pause, so that typing stays quick.
const MAX_LENGTH_SAVED_AT_ONCE: usize = 50_000;
/// The pause in typing after which a larger content is saved.
const SAVE_PAUSE_MS: u32 = 400;

/// The content at one moment, which the user may want back after it has been replaced.
#[derive(Clone)]
pub(super) struct Checkpoint {
    pub(super) content: PageContent,
    origin: Origin,
}

impl Playground {
    pub(super) fn save_soon(&mut self) {
        let send = self.send.clone();
        self.save_timer = Some(Timeout::new(SAVE_PAUSE_MS, move || send.emit(Message::Save)));
        if self.content.length() < MAX_LENGTH_SAVED_AT_ONCE {
            self.save();
        }
    }

    pub(super) fn save(&mut self) {
        if self.save_timer.is_none() {
            return;
        }
        self.save_timer = None;
        self.detect_pasted_language();
        self.drafts.save(self.content.snapshot(), self.content.holds_work());
    }

    pub(super) fn is_saved(&self) -> bool {
        self.save_timer.is_none() && self.drafts.is_saved()
    }

    pub(super) fn handle_draft_event(&mut self, event: DraftEvent) {
        if let DraftEvent::Saved(_, outcome) = event {
            self.banners.holds_secret = outcome.is_ok_and(|saved| saved.had_secret);
            self.banners.not_saved = outcome.err();
            self.remove_outdated_link();
        }
        self.drafts.handle_event(event);
    }

    /// Once the content of a link has been edited, a reload has to give the draft and not the link.
    fn remove_outdated_link(&self) {
        let shows_link = matches!(self.drafts.origin(), Origin::Link(_));
        if shows_link || self.is_reading_link {
            return;
        }
        let fragment = window().location().hash().unwrap_or_default();
        if !fragment.is_empty() {
            let url = share::site_url();
            history().replace_state_with_url(&JsValue::NULL, "", Some(&url)).ok();
        }
    }

    /// Saves the content, and returns it as it is at this moment.
    pub(super) fn save_checkpoint(&mut self) -> Checkpoint {
        self.save();
        Checkpoint {
            content: self.content.clone(),
            origin: self.drafts.origin().clone(),
        }
    }

    fn show(&mut self, checkpoint: Checkpoint) {
        self.save();
        self.content = checkpoint.content;
        self.drafts.switch_to(checkpoint.origin);
        self.refresh_context();
    }

    /// Goes back to `before`. What has been typed since becomes an earlier draft.
    pub(super) fn bring_back(&mut self, before: Checkpoint) -> Option<Notice> {
        let since = self.save_checkpoint();
        let has_typed = since.content.has_edits_beyond(&before.content);
        let origin = match (&since.origin, before.origin) {
            // One draft cannot hold both.
            (Origin::Own(now), Origin::Own(then)) if *now == then && has_typed => Origin::blank(),
            // The link has left the address bar.
            (_, Origin::Link(_)) => Origin::blank(),
            (_, origin) => origin,
        };
        self.show(Checkpoint { origin, ..before });
        self.save_soon();
        has_typed.then(|| Notice::undoable("What you typed since is among your earlier drafts.".into(), since))
    }

    pub(super) fn open_draft(&mut self, draft: LoadedDraft) -> Option<Notice> {
        let LoadedDraft { snapshot, id, is_own } = draft;
        let content = match snapshot {
            Ok(snapshot) => PageContent::new(snapshot),
            Err(reason) => return cannot_open("Your draft", reason),
        };
        let origin = match id {
            Some(id) if is_own => Origin::Own(id),
            draft_id => Origin::Opened {
                snapshot: Rc::new(content.snapshot()),
                draft_id,
            },
        };
        self.show(Checkpoint { content, origin });
        None
    }

    /// Follows the address bar: to a link, or with Back from a link to what it replaced.
    pub(super) fn follow_fragment(&mut self, link: Option<Result<Snapshot, Unreadable>>) {
        match link {
            Some(Ok(snapshot)) => self.open_link(snapshot),
            Some(Err(reason)) => self.notice = cannot_open("This link", reason),
            None => {
                if let Some(before) = self.before_link.take() {
                    self.notice = self.bring_back(before);
                }
            }
        }
    }

    fn open_link(&mut self, snapshot: Snapshot) {
        let before = self.save_checkpoint();
        if !matches!(before.origin, Origin::Link(_)) {
            self.before_link = Some(before);
        }
        let wanted_version = snapshot.k8s;
        let content = PageContent::new(snapshot);
        let mut warnings = Vec::new();
        if let Some(wanted) = wanted_version
            && wanted != content.version()
        {
            warnings.push(unknown_version(wanted, content.version()));
        }
        self.notice = match &self.before_link {
            // A link that the page starts with replaces nothing that the user has seen.
            Some(before) if self.is_ready && before.content.holds_work() => {
                let notice = Notice::undoable("The link has replaced your text.".into(), before.clone());
                Some(notice.with_lines(warnings))
            }
            _ => Notice::warning(warnings),
        };
        self.dialog = None;
        self.show(Checkpoint {
            origin: Origin::Link(Rc::new(content.snapshot())),
            content,
        });
    }

    /// People paste Go into a YAML tab, and YAML into a Go tab. In the CRD mode the tab is renamed to match, and among
    /// manifests a banner offers the other mode.
    fn detect_pasted_language(&mut self) {
        let tab_set = self.content.tab_set_mut();
        let input_type = tab_set.input_type(tab_set.active());
        let language = Language::of_text(&tab_set.active().editor.text());
        self.banners.go_among_manifests = input_type == InputType::Manifest && language == Some(Language::Go);

        let new_name = match (input_type, language) {
            (InputType::Go, Some(Language::Yaml)) => "sample.yaml",
            (InputType::Sample, Some(Language::Go)) => "types.go",
            _ => return,
        };
        tab_set.rename(new_name);
        self.refresh_context();
    }
}

fn unknown_version(wanted: Version, used: Version) -> String {
    format!("The link is for Kubernetes {wanted}, which this release does not know. It is checked against {used}.")
}

fn cannot_open(what: &str, reason: Unreadable) -> Option<Notice> {
    Notice::warning(vec![format!("{what} cannot be opened: {reason}.")])
}
