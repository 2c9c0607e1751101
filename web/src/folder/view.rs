//! How the folder view is laid out.

use std::rc::Rc;

use manifix_protocol::FileContext;
use manifix_schema::Version;
use yew::prelude::*;

use super::dialogs::FolderDialog;
use super::file_tree::FileTree;
use super::overview::Overview;
use super::state::SurveyStatus;
use super::{FolderView, Message};
use crate::components::controls::{CopyButton, Icon, OptionGroup, Picker, button, icon_button};
use crate::components::{Output, Workbench};
use crate::site::theme;

impl FolderView {
    pub(super) fn page(&self) -> Html {
        let is_overview = self.open.is_none();
        let is_surveying = matches!(self.status, SurveyStatus::Running(_));
        html! {
            <>
                { self.masthead() }
                <main class={classes!("split", self.shows_tree.then_some("shows-tree"))}>
                    <nav class="sidebar" aria-label="Folder">
                        <button
                            type="button"
                            class="to-overview"
                            aria-current={is_overview.to_string()}
                            onclick={self.send.reform(|_| Message::ShowOverview)}
                        >{ "Overview" }</button>
                        <FileTree
                            host={self.host.clone()}
                            tree={&self.tree}
                            survey={self.survey.clone()}
                            open={self.open}
                            on_open={&self.on_open}
                        />
                        <div class="sidebar-actions">
                            { button("New file", self.send.reform(|_| Message::Show(Some(FolderDialog::NewFile)))) }
                            if self.fits_in_tabs() { { button("Open as tabs", self.send.reform(|_| Message::OpenAsTabs)) } }
                        </div>
                        <p class="muted">
                            { "A folder is not kept in drafts or links" }
                            if self.fits_in_tabs() { { ", but tabs are" } }
                            { ". Download what you change." }
                        </p>
                    </nav>
                    <div class="pane">
                        <section
                            class="results overview"
                            aria-label="Folder results"
                            aria-busy={is_surveying.to_string()}
                            hidden={!is_overview}
                        >
                            <Overview
                                files={&self.files}
                                unreadable={&self.unreadable}
                                survey={self.survey.clone()}
                                status={self.status}
                                is_hidden={!is_overview}
                                send={&self.send}
                            />
                        </section>
                        if let Some(index) = self.open { { self.file_bar(index) }{ self.workbench(index) } }
                    </div>
                    if let Some(index) = self.open.filter(|_| self.has_projects) { { self.output(index) } }
                </main>
                <aside class="remarks" aria-label="Messages">{ self.notice() }</aside>
                if let Some(dialog) = &self.dialog { { self.dialog(dialog) } }
            </>
        }
    }

    fn masthead(&self) -> Html {
        let send = &self.send;
        let versions: Vec<_> = Version::all().rev().collect();
        let host = self.host.clone();
        let on_close = Callback::from(move |_| host.close());
        let on_theme = Callback::from(|_| theme::toggle());
        html! {
            <header class="masthead">
                <h1><span class="logo"></span>{ "manifix" }</h1>
                <div class="pickers">
                    <h2 class="folder-name">{ Icon::FOLDER.view() }<span>{ self.host.name() }</span></h2>
                    <button
                        type="button"
                        class="button to-tree"
                        aria-pressed={self.shows_tree.to_string()}
                        onclick={send.reform(|_| Message::ToggleTree)}
                    >{ "Files" }</button>
                    <Picker
                        label="Kubernetes"
                        groups={vec![OptionGroup::without_heading(versions.iter().map(Version::to_string).collect())]}
                        chosen={versions.iter().position(|&version| version == self.version)}
                        on_choose={send.reform(move |index: usize| Message::Version(versions[index]))}
                    />
                </div>
                <div class="actions">
                    { button("Download", send.reform(|_| Message::Show(Some(FolderDialog::Download)))) }
                    { button("Close folder", on_close) }
                    { icon_button(Icon::THEME, "Switch between light and dark", Some(on_theme)) }
                    <a
                        class="tool"
                        href="manual/playground.html#check-a-folder"
                        target="_blank"
                        aria-label="Manual"
                        title="Manual"
                    >
                        { Icon::BOOK.view() }
                    </a>
                </div>
            </header>
        }
    }

    fn file_bar(&self, index: usize) -> Html {
        let file = &self.files[index];
        let text_to_copy = Callback::from({
            let editor = file.editor().clone();
            move |()| editor.text()
        });
        let editor = file.editor().clone();
        let on_undo = editor.can_undo().then(|| {
            Callback::from(move |_| {
                editor.undo();
                editor.focus();
            })
        });
        html! {
            <div class="bar">
                { icon_button(Icon::BACK, "Back to the overview", Some(self.send.reform(|_| Message::ShowOverview))) }
                <h2 class="path">{ &file.name }</h2>
                <div class="tools">
                    { icon_button(Icon::UNDO, "Undo", on_undo) }
                    <CopyButton label="Copy" text={text_to_copy} />
                </div>
            </div>
        }
    }

    fn context(&self, index: usize) -> Rc<FileContext> {
        let file = &self.files[index];
        Rc::new(FileContext {
            name: file.name.to_string(),
            is_in_folder: true,
            render: self.render.clone(),
            previous: self.previous.clone(),
            ..FileContext::new(self.version, file.input_type())
        })
    }

    fn output(&self, index: usize) -> Html {
        let file = &self.files[index];
        html! {
            <Output
                editor={file.editor()}
                revision={file.revision() + self.generation}
                checker={self.checker.clone()}
                context={self.context(index)}
                can_add=true
                on_request={self.send.reform(Message::Output)}
            />
        }
    }

    fn workbench(&self, index: usize) -> Html {
        let file = &self.files[index];
        if file.bytes.is_some() {
            return html! { <p class="waiting">{ "This file is not text. A chart or an overlay can still read it." }</p> };
        }
        let context = self.context(index);
        let files = self.files.clone();
        let editor_of = Callback::from(move |name: String| {
            let file = files.iter().find(|file| file.name == name)?;
            Some(file.editor().clone())
        });
        html! {
            <Workbench
                key={format!("{index}.{}", self.generation)}
                editor={file.editor()}
                checker={self.checker.clone()}
                {context}
                on_edit={self.send.reform(|()| Message::Edited)}
                on_show_elsewhere={self.send.reform(|(name, range)| Message::OpenByName(name, range))}
                {editor_of}
                on_previous={self.send.reform(Message::Previous)}
                on_edit_elsewhere={self.send.reform(Message::EditedElsewhere)}
            />
        }
    }

    fn notice(&self) -> Html {
        let Some(notice) = &self.notice else {
            return Html::default();
        };
        html! {
            <div class="notice" role="alert">
                <p>{ &notice.text }</p>
                if notice.undoable.is_some() { { button("Undo the fixes", self.send.reform(|_| Message::Undo)) } }
                { icon_button(Icon::CLOSE, "Dismiss", Some(self.send.reform(|_| Message::Dismiss))) }
            </div>
        }
    }
}
