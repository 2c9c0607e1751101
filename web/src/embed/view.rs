use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{Role, Setting};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::link::snapshot;
use super::options::Options;
use crate::components::prose::prose;
use crate::components::{Generated, Workbench};
use crate::session::TYPING_PAUSE_MS;
use crate::{Checker, Editor};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct EmbeddedProps {
    pub(super) checker: Checker,
    pub(super) editor: Rc<Editor>,
    pub(super) original: AttrValue,
    pub(super) options: Option<Rc<Options>>,
    pub(super) on_edit: Callback<()>,
}

/// A workbench, with Reset and the way to the full playground.
#[component]
pub(super) fn Embedded(
    EmbeddedProps {
        checker,
        editor,
        original,
        options,
        on_edit,
    }: &EmbeddedProps,
) -> Html {
    let render = use_force_update();
    let (generating, resource) = (
        use_state(manifix_protocol::Options::default),
        use_memo((), |()| Editor::new("")),
    );
    let setting = use_memo(
        (options.clone(), original.clone(), (*generating).clone()),
        |(options, original, generating)| {
            options.as_ref().map(|options| {
                Rc::new(Setting {
                    options: generating.clone(),
                    ..options.setting(original)
                })
            })
        },
    );
    let (Some(options), Some(setting)) = (options, &*setting) else {
        return Html::default();
    };
    let on_edit = on_edit.reform(move |()| render.force_update());
    let (reset, text) = (editor.clone(), original.clone());
    let on_reset = move |_| {
        reset.load(&text);
        reset.focus();
    };
    html! {
        <div class="embed">
            { for options.troubles().map(|trouble| html! { <p class="trouble">{ prose(&trouble) }</p> }) }
            <Workbench {editor} checker={checker.clone()} {setting} read_only={options.readonly} {on_edit} />
            if setting.role != Role::Manifest {
                <Generated
                    {editor}
                    edits={editor.edits()}
                    checker={checker.clone()}
                    {setting}
                    {resource}
                    on_options={move |options| generating.set(options)}
                />
            }
            <div class="actions">
                <span>{ "manifix" }</span>
                if !options.readonly {
                    <button disabled={*original == editor.text()} onclick={on_reset}>{ "Reset" }</button>
                }
                if let Some(site) = &options.site {
                    <OpenLink site={site.clone()} {editor} edits={editor.edits()} {setting} />
                }
            </div>
        </div>
    }
}

#[derive(Clone, PartialEq, Properties)]
struct OpenLinkProps {
    site: AttrValue,
    editor: Rc<Editor>,
    edits: u32,
    setting: Rc<Setting>,
}

/// A real link, made in each pause in typing. It leads nowhere while it is out of date.
#[component]
fn OpenLink(props: &OpenLinkProps) -> Html {
    let made = use_state(|| None);
    let set_made = made.setter();
    use_effect_with(props.clone(), |props| {
        let props = props.clone();
        let make = async move {
            let link = snapshot(&props.editor.text(), &props.setting).link(&props.site).await;
            set_made.set(Some((props, link)));
        };
        let pause = Timeout::new(TYPING_PAUSE_MS, || spawn_local(make));
        move || drop(pause)
    });
    match made
        .as_ref()
        .filter(|(about, _)| about == props)
        .map(|(_, link)| link.clone())
    {
        Some(Err(_)) => html! { <span>{ "Too long to open in the playground" }</span> },
        link => {
            html! { <a href={link.and_then(Result::ok)} target="_blank" rel="noreferrer">{ "Open in playground" }</a> }
        }
    }
}
