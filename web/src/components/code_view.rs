//! Highlighted read-only text, or a diff.

use web_sys::Element;
use yew::prelude::*;

use crate::editor::{Syntax, Viewer};
use crate::json::to_js;

#[derive(PartialEq, Properties)]
pub(crate) struct CodeViewProps {
    pub(crate) label: AttrValue,
    pub(crate) language: Syntax,
    pub(crate) text: AttrValue,
    /// If set, the view shows how `text` differs from it.
    #[prop_or_default]
    pub(crate) original: Option<AttrValue>,
}

#[component]
pub(crate) fn CodeView(props: &CodeViewProps) -> Html {
    let CodeViewProps {
        label,
        language,
        text,
        original,
    } = props;
    let parent = use_node_ref();
    let viewer = use_mut_ref(|| None::<Viewer>);

    // A diff needs a new viewer when either text changes.
    let diff = original.clone().map(|original| (original, text.clone()));
    use_effect_with((label.clone(), *language, diff), {
        let parent = parent.clone();
        let viewer = viewer.clone();
        let text = text.clone();
        move |(label, language, diff)| {
            let original = diff.as_ref().map(|(original, _)| original.as_str());
            let create = |parent: Element| Viewer::new(&parent, label, to_js(language), &text, original);
            viewer.replace(parent.cast().map(create));
            move || {
                if let Some(viewer) = viewer.take() {
                    viewer.destroy();
                }
            }
        }
    });
    // A plain text is updated in place, so that the reader keeps their scroll position.
    let plain_text = original.is_none().then(|| text.clone());
    use_effect_with(plain_text, move |text| {
        if let Some(viewer) = viewer.borrow().as_ref()
            && let Some(text) = text
        {
            viewer.show(text);
        }
    });
    html! { <div ref={parent} class={if original.is_some() { "diff" } else { "editor" }}></div> }
}
