//! What the element shows.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{FileContext, InputType};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::link::snapshot;
use super::options::Options;
use crate::components::prose::prose;
use crate::components::{Generated, Workbench};
use crate::session::TYPING_PAUSE_MS;
use crate::{Editor, WorkerClient};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct EmbeddedProps {
    pub(super) checker: WorkerClient,
    pub(super) editor: Rc<Editor>,
    pub(super) original: AttrValue,
    pub(super) options: Option<Rc<Options>>,
    pub(super) on_edit: Callback<()>,
}

/// A workbench, with Reset and a link to the full playground.
#[component]
pub(super) fn Embedded(props: &EmbeddedProps) -> Html {
    let EmbeddedProps {
        checker,
        editor,
        original,
        options,
        on_edit,
    } = props;
    let render = use_force_update();
    let crd_options = use_state(manifix_protocol::Options::default);
    let resource = use_memo((), |()| Editor::new(""));
    let context = use_memo(
        (options.clone(), original.clone(), (*crd_options).clone()),
        |(options, original, crd_options)| {
            options.as_ref().map(|options| {
                Rc::new(FileContext {
                    options: crd_options.clone(),
                    ..options.context(original)
                })
            })
        },
    );
    let (Some(options), Some(context)) = (options, &*context) else {
        return Html::default();
    };
    let on_edit = on_edit.reform(move |()| render.force_update());
    let on_reset = {
        let editor = editor.clone();
        let original = original.clone();
        move |_| {
            editor.load(&original);
            editor.focus();
        }
    };
    html! {
        <div class="embed">
            { for options.errors().iter().map(|error| html! { <p class="trouble">{ prose(error) }</p> }) }
            <Workbench {editor} checker={checker.clone()} {context} read_only={options.readonly} {on_edit} />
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
                    <button disabled={*original == editor.text()} onclick={on_reset}>{ "Reset" }</button>
                }
                if let Some(site) = &options.site {
                    <OpenLink site={site.clone()} {editor} revision={editor.revision()} {context} />
                }
            </div>
        </div>
    }
}

#[derive(Clone, PartialEq, Properties)]
struct OpenLinkProps {
    site: AttrValue,
    editor: Rc<Editor>,
    revision: u32,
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
            let link = snapshot(&props.editor.text(), &props.context).link(&props.site).await;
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
