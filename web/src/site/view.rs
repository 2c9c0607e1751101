//! How the page is laid out.

use std::rc::Rc;

use manifix_protocol::Role;
use yew::prelude::*;

use super::dialogs::SiteDialog;
use super::file_tabs::FileTabs;
use super::playground::{Change, Message};
use super::{Playground, files};
use crate::components::controls::{CopyButton, Icon, button, icon_button};
use crate::components::{Generated, Workbench};
use crate::json::to_js;
use crate::transfer::save_marked;

impl Playground {
    pub(super) fn changing<Input: 'static>(&self, change: impl Fn(Input) -> Change + 'static) -> Callback<Input> {
        self.send.reform(move |input| Message::Change(change(input)))
    }

    pub(super) fn page(&self) -> Html {
        if !self.is_ready {
            return Html::default();
        }
        let editor = &self.workspace.desk().active().editor;
        let workbench = html! {
            <Workbench
                key={Rc::as_ptr(editor) as usize}
                {editor}
                checker={self.checker.clone()}
                setting={&self.setting}
                on_edit={&self.on_edit}
                on_report={&self.on_report}
            />
        };
        html! {
            <>
                { self.masthead() }
                <main class="split">
                    <div class="pane">{ self.file_bar() }{ workbench }</div>
                    if self.setting.role != Role::Manifest {
                        <Generated
                            {editor}
                            edits={editor.edits()}
                            checker={self.checker.clone()}
                            setting={&self.setting}
                            resource={&self.workspace.resource}
                            on_options={self.changing(Change::Options)}
                            on_edit={&self.on_edit}
                        />
                    }
                </main>
                <aside class="remarks" aria-label="Notices" data-saved={self.is_saved().to_string()}>
                    <div aria-live="polite">{ self.remarks() }</div>
                    if let Some(notice) = &self.notice { { notice.view(&self.send) } }
                </aside>
                if let Some(dialog) = self.dialog { { self.dialog(dialog) } }
            </>
        }
    }

    fn file_bar(&self) -> Html {
        let desk = self.workspace.desk();
        let on_open = self.changing(Change::Open);
        let (copied, saved, undone) = (
            desk.active().clone(),
            desk.active().clone(),
            desk.active().editor.clone(),
        );
        let download = move |_| {
            save_marked(
                saved.name.rsplit('/').next().unwrap_or_default(),
                &saved.editor.content(),
                to_js(&saved.mark),
            );
        };
        let undo = undone.can_undo().then(|| {
            Callback::from(move |_| {
                undone.undo();
                undone.focus();
            })
        });
        let rename = self.send.reform(|_| Message::Show(Some(SiteDialog::Rename)));
        html! {
            <div class="bar">
                <FileTabs
                    tabs={desk.tabs().to_vec()}
                    active={desk.active_index()}
                    checker={self.checker.clone()}
                    setting={&self.setting}
                    report={self.report.clone()}
                    on_choose={self.changing(Change::Tab)}
                    on_close={self.changing(Change::CloseTab)}
                />
                { icon_button(Icon::ADD, "New tab", desk.has_room().then(|| self.changing(|_| Change::NewTab))) }
                <div class="tools">
                    { icon_button(Icon::UNDO, "Undo", undo) }
                    { icon_button(Icon::OPEN, "Open files", Some((move |_| files::choose(on_open.clone())).into())) }
                    { icon_button(Icon::RENAME, "Rename", Some(rename)) }
                    <CopyButton label="Copy" text={Callback::from(move |()| copied.editor.text())} />
                    { icon_button(Icon::DOWNLOAD, "Download", Some(download.into())) }
                </div>
            </div>
        }
    }

    fn remarks(&self) -> Html {
        html! {
            <>
                if let Some(cause) = self.remarks.not_saved { <p class="remark warning">{ cause.to_string() }</p> }
                if self.remarks.holds_secret {
                    <p class="remark info">{ "Secrets are kept out of your draft, and so are private keys. They will be gone after a reload." }</p>
                }
                if self.remarks.go_among_manifests {
                    <p class="remark info">
                        { "This looks like Go." }
                        { button("Build a CRD from it", self.changing(|_| Change::OpenAsGo)) }
                    </p>
                }
            </>
        }
    }
}
