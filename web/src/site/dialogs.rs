//! The site's dialogs, apart from the one for sharing.

use yew::prelude::*;

use super::Playground;
use super::drafts::Entry;
use super::playground::{Change, Message};
use super::share::ShareDialog;
use crate::components::controls::button;
use crate::components::dialog::Dialog;
use crate::components::name_dialog::NameDialog;

/// `Mod` is Ctrl, or Command on a Mac.
const SHORTCUTS: &[(&str, &str)] = &[
    ("Mod+.", "Quick fix for the problem at the cursor"),
    ("Mod+Enter", "Fix all"),
    ("F8", "Next problem"),
    ("Shift+F8", "Previous problem"),
    ("Ctrl+Space", "Complete a key or a value"),
    ("F1", "Explain the field at the cursor"),
    ("Mod+F", "Find and replace"),
    ("Mod+Z", "Undo; each fix is one step"),
    ("Tab", "Indent; after Esc, leave the editor"),
    ("Delete", "On a tab, close it"),
];

#[derive(Clone, Copy)]
pub enum SiteDialog {
    Share,
    Rename,
    Drafts,
    About,
}

impl Playground {
    pub(super) fn dialog(&self, dialog: SiteDialog) -> Html {
        let on_close = self.send.reform(|_| Message::Show(None));
        match dialog {
            SiteDialog::Share => {
                let snapshot = self.content.visible_snapshot();
                html! { <ShareDialog {snapshot} checker={self.checker.clone()} {on_close} /> }
            }
            SiteDialog::Rename => {
                let name = self.content.tab_set().active().name.clone();
                let hint = "A name may have folders, as in templates/service.yaml or api/v1/types.go.";
                html! { <NameDialog title="Rename" {hint} {name} on_name={self.changing(Change::Rename)} {on_close} /> }
            }
            SiteDialog::Drafts => self.drafts_dialog(on_close),
            SiteDialog::About => about_dialog(on_close),
        }
    }

    fn drafts_dialog(&self, on_close: Callback<Option<usize>>) -> Html {
        let row = |draft: &Entry| {
            let id = draft.id.clone();
            let delete = self.send.reform(move |event: MouseEvent| match event.detail() {
                0 | 1 => Message::DeleteDraft(id.clone()),
                // The second click of a double click lands on the next draft, so it only refreshes the list.
                _ => Message::Focused,
            });
            html! { <li key={draft.id.as_str()} class="note"><p>{ draft.label() }</p>{ button("Delete", delete) }</li> }
        };
        html! {
            <Dialog title="Your earlier drafts" {on_close}>
                <p class="muted">{ "They stay in this browser until you delete them, which cannot be undone." }</p>
                <ul class="draft-list">{ for self.drafts.earlier().map(row) }</ul>
            </Dialog>
        }
    }
}

fn about_dialog(on_close: Callback<Option<usize>>) -> Html {
    let user_agent = gloo::utils::window().navigator().user_agent();
    let is_mac = user_agent.is_ok_and(|agent| agent.contains("Mac"));
    html! {
        <Dialog title="About manifix" {on_close}>
            <p>
                { "Paste, open or drop a Kubernetes manifest to see what the API server would refuse, and mend it in " }
                { "one click. A CRD in any tab makes its kind known. Or paste Go types, and get their CRD." }
            </p>
            <p>{ "Open or drop a folder to check and mend a Helm chart, an overlay or a whole repository." }</p>
            <p>{ "Nothing leaves your browser. A share link carries its text in itself." }</p>
            <p>{ "The " }<a href="manual/" target="_blank">{ "manual" }</a>{ " has the rest." }</p>
            <h3>{ "Keys" }</h3>
            <dl class="key-list">
                for (keys, effect) in SHORTCUTS {
                    <dt><kbd>{ keys.replace("Mod", if is_mac { "⌘" } else { "Ctrl" }) }</kbd></dt>
                    <dd>{ *effect }</dd>
                }
            </dl>
        </Dialog>
    }
}
