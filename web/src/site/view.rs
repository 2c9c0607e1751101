//! How the page is laid out.

use std::rc::Rc;

use manifix_protocol::InputType;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::dialogs::SiteDialog;
use super::file_tabs::FileTabs;
use super::playground::{Change, Message};
use super::tab_set::TabSet;
use super::{Playground, files};
use crate::components::controls::{CopyButton, Icon, button, icon_button};
use crate::components::{Generated, Output, Workbench};
use crate::json::to_js;
use crate::transfer::{save_marked, save_zip};

impl Playground {
    /// A callback that sends the change that `change` makes of its input.
    pub(super) fn changing<Input: 'static>(&self, change: impl Fn(Input) -> Change + 'static) -> Callback<Input> {
        self.send.reform(move |input| Message::Change(change(input)))
    }

    pub(super) fn page(&self) -> Html {
        if !self.is_ready {
            return Html::default();
        }
        let editor = &self.content.tab_set().active().editor;
        let is_project = self.context.is_project();
        let editor_of = is_project.then(|| {
            let tab_set = self.content.tab_set().clone();
            Callback::from(move |name: String| Some(tab_set.tabs()[tab_set.index_of(&name)?].editor.clone()))
        });
        let on_previous = (self.context.input_type != InputType::Sample).then(|| self.send.reform(Message::Previous));
        let workbench = html! {
            <Workbench
                key={Rc::as_ptr(editor) as usize}
                {editor}
                checker={self.checker.clone()}
                context={&self.context}
                on_edit={&self.on_edit}
                on_report={&self.on_report}
                on_show_elsewhere={&self.on_show_elsewhere}
                {editor_of}
                {on_previous}
                on_edit_elsewhere={self.send.reform(|_| Message::EditedElsewhere)}
            />
        };
        html! {
            <>
                { self.masthead() }
                <main class={classes!("split", is_project.then_some("project"))}>
                    // A chart has many tabs, so they get the width of both halves.
                    if is_project { { self.file_bar() } }
                    <div class="pane">if !is_project { { self.file_bar() } }{ workbench }</div>
                    if is_project {
                        <Output
                            {editor}
                            revision={editor.revision()}
                            checker={self.checker.clone()}
                            context={&self.context}
                            can_add=true
                            on_request={self.send.reform(Message::Output)}
                        />
                    }
                    if self.context.input_type != InputType::Manifest {
                        <Generated
                            {editor}
                            revision={editor.revision()}
                            checker={self.checker.clone()}
                            context={&self.context}
                            resource={&self.content.resource}
                            on_options={self.changing(Change::Options)}
                            on_edit={&self.on_edit}
                        />
                    }
                </main>
                <aside class="remarks" aria-label="Notices" data-saved={self.is_saved().to_string()}>
                    <div aria-live="polite">{ self.banners() }</div>
                    if let Some(notice) = &self.notice { { notice.view(&self.send) } }
                </aside>
                if let Some(dialog) = self.dialog { { self.dialog(dialog) } }
            </>
        }
    }

    fn file_bar(&self) -> Html {
        let tab_set = self.content.tab_set();
        let on_choose = |choose: fn(Callback<files::Selection>)| {
            let on_select = self.send.reform(Message::Selected);
            Callback::from(move |_| choose(on_select.clone()))
        };
        let text_to_copy = Callback::from({
            let editor = tab_set.active().editor.clone();
            move |()| editor.text()
        });
        let download_label = if tab_set.is_project() {
            "Download all tabs"
        } else {
            "Download"
        };
        let on_download = Callback::from({
            let tab_set = tab_set.clone();
            let on_failure = self.send.reform(|()| Message::ZipFailed);
            move |_| download(&tab_set, on_failure.clone())
        });
        let editor = tab_set.active().editor.clone();
        let on_undo = editor.can_undo().then(|| {
            Callback::from(move |_| {
                editor.undo();
                editor.focus();
            })
        });
        let on_rename = self.send.reform(|_| Message::Show(Some(SiteDialog::Rename)));
        html! {
            <div class="bar">
                <FileTabs
                    tabs={tab_set.tabs().to_vec()}
                    active={tab_set.active_index()}
                    checker={self.checker.clone()}
                    context={&self.context}
                    report={self.report.clone()}
                    on_choose={self.changing(Change::Tab)}
                    on_close={self.changing(Change::CloseTab)}
                />
                { icon_button(Icon::ADD, "New tab", tab_set.has_room().then(|| self.changing(|_| Change::NewTab))) }
                <div class="tools">
                    { icon_button(Icon::UNDO, "Undo", on_undo) }
                    { icon_button(Icon::FILE, "Open files", Some(on_choose(files::choose))) }
                    { icon_button(Icon::FOLDER, "Open a folder", Some(on_choose(files::choose_folder))) }
                    { icon_button(Icon::RENAME, "Rename", Some(on_rename)) }
                    <CopyButton label="Copy" text={text_to_copy} />
                    { icon_button(Icon::DOWNLOAD, download_label, Some(on_download)) }
                </div>
            </div>
        }
    }

    fn banners(&self) -> Html {
        html! {
            <>
                if let Some(cause) = self.banners.not_saved { <p class="remark warning">{ cause.to_string() }</p> }
                if self.banners.holds_secret {
                    <p class="remark info">
                        { "Secrets are kept out of your draft, and so are " }
                        if self.context.is_project() { { "the values that may reach one, and " } }
                        { "private keys. They will be gone after a reload." }
                    </p>
                }
                if self.shows_lone_template() {
                    <p class="remark info">
                        { "This looks like a Helm template." }
                        { button("Render it with values", self.send.reform(|_| Message::ChartWanted)) }
                    </p>
                }
                if self.banners.go_among_manifests {
                    <p class="remark info">
                        { "This looks like Go." }
                        { button("Build a CRD from it", self.changing(|_| Change::OpenAsGo)) }
                    </p>
                }
            </>
        }
    }
}

/// Saves the active tab or, of a chart or an overlay, all tabs as a zip.
fn download(tab_set: &TabSet, on_failure: Callback<()>) {
    if tab_set.is_project() {
        let files = tab_set.to_stored().files;
        spawn_local(async move {
            if !save_zip("manifix", &files).await {
                on_failure.emit(());
            }
        });
        return;
    }
    let tab = tab_set.active();
    let file_name = tab.name.rsplit('/').next().unwrap_or_default();
    save_marked(file_name, &tab.editor.content(), to_js(&tab.mark));
}
