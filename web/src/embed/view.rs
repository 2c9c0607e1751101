//! What the element shows.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_diagnostic::report::Range;
use manifix_protocol::{File, FileContext, InputType, RenderOptions};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::link::snapshot;
use super::options::Options;
use crate::components::controls::TabList;
use crate::components::prose::prose;
use crate::components::{Generated, Output, OutputRequest, Workbench};
use crate::session::TYPING_PAUSE_MS;
use crate::snapshot::Document;
use crate::{Editor, WorkerClient};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct EmbeddedProps {
    pub(super) checker: WorkerClient,
    /// There is at least one, and their number never changes.
    pub(super) files: Vec<EmbeddedFile>,
    pub(super) options: Option<Rc<Options>>,
    pub(super) on_edit: Callback<()>,
}

#[derive(Clone, PartialEq)]
pub(super) struct EmbeddedFile {
    /// `None` for a block without `data-file`, which is then the only one.
    pub(super) name: Option<AttrValue>,
    pub(super) editor: Rc<Editor>,
    /// What Reset goes back to.
    pub(super) original: AttrValue,
}

impl EmbeddedFile {
    pub(super) fn is_edited(&self) -> bool {
        self.original != self.editor.text()
    }

    fn to_file(&self) -> File {
        File {
            name: self.name.as_deref().unwrap_or_default().to_owned(),
            text: self.editor.text(),
        }
    }
}

/// All that the context is made from.
#[derive(PartialEq)]
struct ContextKey {
    options: Option<Rc<Options>>,
    original: AttrValue,
    active: usize,
    /// The sum of the revisions of the other files.
    other_revisions: u32,
    crd_options: manifix_protocol::Options,
    /// `None` until the reader changes them.
    render: Option<RenderOptions>,
}

impl ContextKey {
    fn context(&self, files: &[EmbeddedFile]) -> Option<Rc<FileContext>> {
        let options = self.options.as_ref()?;
        let mut context = FileContext {
            options: self.crd_options.clone(),
            render: self.render.clone().unwrap_or_else(|| options.render()),
            ..options.context(&self.original)
        };
        for (index, file) in files.iter().enumerate() {
            if index != self.active {
                context.others.push(file.to_file());
            } else if let Some(name) = &file.name {
                context.name = name.to_string();
            }
        }
        Some(Rc::new(context))
    }
}

/// A workbench, with a tab for each named file, Reset, and a link to the full playground.
#[component]
pub(super) fn Embedded(props: &EmbeddedProps) -> Html {
    let EmbeddedProps {
        checker,
        files,
        options,
        on_edit,
    } = props;
    let force_render = use_force_update();
    let active = use_state(|| 0);
    let crd_options = use_state(manifix_protocol::Options::default);
    let render = use_state(|| None);
    let resource = use_memo((), |()| Editor::new(""));

    let editor = &files[*active].editor;
    let revisions: u32 = files.iter().map(|file| file.editor.revision()).sum();
    let key = ContextKey {
        options: options.clone(),
        original: files[*active].original.clone(),
        active: *active,
        other_revisions: revisions - editor.revision(),
        crd_options: (*crd_options).clone(),
        render: (*render).clone(),
    };
    let context = use_memo(key, |key| key.context(files));
    let (Some(options), Some(context)) = (options, &*context) else {
        return Html::default();
    };

    let names: Vec<AttrValue> = files.iter().filter_map(|file| file.name.clone()).collect();
    let editor_of = Callback::from({
        let files = files.clone();
        move |name: String| Some(files[index_of(&files, &name)?].editor.clone())
    });
    let on_open = Callback::from({
        let files = files.clone();
        let set_active = active.setter();
        move |name: String| {
            if let Some(index) = index_of(&files, &name) {
                set_active.set(index);
            }
        }
    });
    let on_show_elsewhere = on_open.reform({
        let editor_of = editor_of.clone();
        move |(name, range): (String, Range)| {
            if let Some(editor) = editor_of.emit(name.clone()) {
                editor.select(editor.revision(), range.utf16_start, range.utf16_end);
                editor.focus();
            }
            name
        }
    });
    let set_render = render.setter();
    let on_request = move |request| match request {
        OutputRequest::Open(name) => on_open.emit(name),
        OutputRequest::Options(options) => set_render.set(Some(options)),
        OutputRequest::Add(_) => {}
    };
    let on_edit = on_edit.reform(move |()| force_render.force_update());
    let on_reset = {
        let files = files.clone();
        let editor = editor.clone();
        let on_edit = on_edit.clone();
        move |_| {
            for file in files.iter().filter(|file| file.is_edited()) {
                file.editor.load(&file.original);
                // Only the editor that is shown reports its edits.
                if file.editor != editor {
                    on_edit.emit(());
                }
            }
            editor.focus();
        }
    };
    let set_active = active.setter();
    html! {
        <div class={classes!("embed", context.is_project().then_some("project"))}>
            { for options.errors(&names).iter().map(|error| html! { <p class="trouble">{ prose(error) }</p> }) }
            if !names.is_empty() {
                <div class="bar">
                    <TabList
                        label="Files"
                        class="tabs"
                        tabs={names}
                        chosen={*active}
                        on_choose={move |index| set_active.set(index)}
                    />
                </div>
            }
            <Workbench
                key={*active}
                {editor}
                checker={checker.clone()}
                {context}
                read_only={options.readonly}
                on_edit={&on_edit}
                {on_show_elsewhere}
                {editor_of}
                on_edit_elsewhere={on_edit.reform(drop)}
            />
            if context.is_project() {
                <Output
                    {editor}
                    revision={editor.revision()}
                    checker={checker.clone()}
                    {context}
                    can_add=false
                    {on_request}
                />
            }
            if context.input_type != InputType::Manifest {
                <Generated
                    {editor}
                    revision={editor.revision()}
                    checker={checker.clone()}
                    {context}
                    {resource}
                    on_options={move |options| crd_options.set(options)}
                />
            }
            <div class="actions">
                <span>{ "manifix" }</span>
                if !options.readonly {
                    <button disabled={!files.iter().any(EmbeddedFile::is_edited)} onclick={on_reset}>{ "Reset" }</button>
                }
                if let Some(site) = &options.site {
                    <OpenLink site={site.clone()} files={files.clone()} active={*active} {revisions} {context} />
                }
            </div>
        </div>
    }
}

fn index_of(files: &[EmbeddedFile], name: &str) -> Option<usize> {
    files.iter().position(|file| file.name.as_deref() == Some(name))
}

#[derive(Clone, PartialEq, Properties)]
struct OpenLinkProps {
    site: AttrValue,
    files: Vec<EmbeddedFile>,
    active: usize,
    /// The sum of those of all files.
    revisions: u32,
    context: Rc<FileContext>,
}

/// A plain link, made again in each pause in typing. It has no `href` while it is out of date.
#[component]
fn OpenLink(props: &OpenLinkProps) -> Html {
    // The latest link, with the properties that it was made for.
    let latest = use_state(|| None);
    let set_latest = latest.setter();
    use_effect_with(props.clone(), |props| {
        let props = props.clone();
        let make_link = async move {
            let document_of = |file: &EmbeddedFile| {
                let name = file.name.as_deref().unwrap_or(&props.context.name);
                Document::new(name, &file.editor.text())
            };
            let documents = props.files.iter().map(document_of).collect();
            let link = snapshot(documents, props.active, &props.context)
                .link(&props.site)
                .await;
            set_latest.set(Some((props, link)));
        };
        let timer = Timeout::new(TYPING_PAUSE_MS, || spawn_local(make_link));
        move || drop(timer)
    });

    let current = latest.as_ref().filter(|(made_for, _)| made_for == props);
    let href = match current {
        Some((_, Err(_))) => return html! { <span>{ "Too long to open in the playground" }</span> },
        Some((_, Ok(link))) => Some(link.clone()),
        None => None,
    };
    html! { <a {href} target="_blank" rel="noreferrer">{ "Open in playground" }</a> }
}
