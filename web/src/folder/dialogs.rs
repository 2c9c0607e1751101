//! The dialogs of the folder view.

use std::rc::Rc;

use manifix_protocol::File;
use yew::prelude::*;

use super::changes::Proposal;
use super::state::Task;
use super::{FolderFiles, FolderView, Message};
use crate::components::dialog::Dialog;
use crate::components::name_dialog::NameDialog;
use crate::components::{CodeView, OutputRequest, counted, fix_titles};
use crate::editor::Syntax;

/// How many diffs of a review start open. Each is an editor, so the others are made only when they are opened.
const MAX_DIFFS_OPEN_AT_FIRST: usize = 10;

pub(super) enum FolderDialog {
    /// The worker is running Fix all. Closing the dialog drops its result.
    Fixing {
        _task: Task,
    },
    Review(Rc<Proposal>),
    Download,
    NewFile,
    /// The callback gets whether the folder may be closed.
    Close(Callback<bool>),
}

impl FolderView {
    pub(super) fn dialog(&self, dialog: &FolderDialog) -> Html {
        match dialog {
            FolderDialog::Fixing { .. } => html! {
                <Dialog
                    key="fixing"
                    title="Fix all files"
                    dismiss="Cancel"
                    on_close={self.send.reform(|_| Message::Show(None))}
                >
                    <p class="spinner">{ "Working out the fixes…" }</p>
                </Dialog>
            },
            FolderDialog::Review(proposal) => self.review_dialog(proposal),
            FolderDialog::Download => self.download_dialog(),
            FolderDialog::NewFile => self.new_file_dialog(),
            FolderDialog::Close(reply) => self.close_dialog(reply.clone()),
        }
    }

    fn review_dialog(&self, proposal: &Rc<Proposal>) -> Html {
        let accepted = proposal.clone();
        let on_close = self.send.reform(move |pressed: Option<usize>| match pressed {
            Some(_) => Message::Accept(accepted.clone()),
            None => Message::Show(None),
        });
        html! {
            <Dialog
                key="review"
                title="All sure fixes"
                class="wide"
                dismiss="Keep my files"
                buttons={vec!["Accept"]}
                {on_close}
            >
                <p class="muted">{ &proposal.summary }</p>
                for position in 0..proposal.files.len() {
                    <FileChange files={&self.files} {proposal} {position} />
                }
            </Dialog>
        }
    }

    fn download_dialog(&self) -> Html {
        let changed = self.files.iter().filter(|file| file.is_changed()).count();
        let mut buttons = vec!["All files"];
        if changed > 0 {
            buttons.push("Changed files");
        }
        let on_close = self.send.reform(|pressed: Option<usize>| match pressed {
            Some(index) => Message::Download {
                with_unchanged: index == 0,
            },
            None => Message::Show(None),
        });
        html! {
            <Dialog key="download" title="Download a zip" dismiss="Cancel" {buttons} {on_close}>
                if changed == 0 {
                    <p>{ "No file has been changed." }</p>
                } else {
                    <p>
                        <b>{ "Changed files" }</b>
                        { format!(" holds the {} that you changed. ", counted(changed, "file", "files")) }
                        { "Unpack it, and copy them over your own." }
                    </p>
                }
                <p>
                    <b>{ "All files" }</b>
                    { format!(" holds the {} in the tree. ", counted(self.files.len(), "file", "files")) }
                    { "It is not a copy of your folder: it lacks what is hidden, ignored, vendored or unreadable, " }
                    { "and what is not YAML, JSON, Markdown or Go, unless a chart or an overlay may read it." }
                </p>
                <p class="muted">{ "Each file keeps its path, its encoding and its line ends." }</p>
            </Dialog>
        }
    }

    /// The name starts with the folder of the open file.
    fn new_file_dialog(&self) -> Html {
        let open_name = self.open.map_or("", |index| &self.files[index].name);
        let folder = &open_name[..open_name.rfind('/').map_or(0, |slash| slash + 1)];
        let on_name = self.send.reform(|name| {
            let text = String::new();
            Message::Output(OutputRequest::Add(File { name, text }))
        });
        let on_close = self.send.reform(|_| Message::Show(None));
        let hint = "Give its path in the folder. It is in this page only, until you download it.";
        let name = format!("{folder}new.yaml");
        html! { <NameDialog key="new" title="New file" {hint} {name} {on_name} {on_close} /> }
    }

    fn close_dialog(&self, reply: Callback<bool>) -> Html {
        let unsaved = self.files.iter().filter(|file| file.has_unsaved_changes()).count();
        let on_close = self.send.reform(move |pressed: Option<usize>| {
            reply.emit(pressed == Some(0));
            Message::Show((pressed == Some(1)).then_some(FolderDialog::Download))
        });
        let buttons = vec!["Discard the changes", "Download…"];
        html! {
            <Dialog key="close" title="Close this folder?" dismiss="Keep it open" {buttons} {on_close}>
                <p>
                    { counted(unsaved, "file has", "files have") }
                    { " changes that you have not downloaded. A folder is not kept in a draft, so they would be lost." }
                </p>
            </Dialog>
        }
    }
}

#[derive(PartialEq, Properties)]
struct FileChangeProps {
    files: FolderFiles,
    proposal: Rc<Proposal>,
    /// Among the files of the proposal.
    position: usize,
}

/// One file of a review, whose diff opens and closes.
#[component]
fn FileChange(props: &FileChangeProps) -> Html {
    let fixed = &props.proposal.files[props.position];
    let file = &props.files[fixed.index];
    let is_open = use_state(|| props.position < MAX_DIFFS_OPEN_AT_FIRST);
    let onclick = Callback::from({
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    });
    html! {
        <div class="file-change">
            <button type="button" class="path" aria-expanded={is_open.to_string()} {onclick}>{ &file.name }</button>
            if *is_open {
                { fix_titles(&fixed.applied) }
                <CodeView
                    label={format!("Changes to {}", file.name)}
                    language={Syntax::of_file(&file.name)}
                    text={fixed.text.clone()}
                    original={String::from(file.text())}
                />
            }
        </div>
    }
}
