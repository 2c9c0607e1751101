use web_sys::Element;
use yew::prelude::*;

use crate::editor::{Language, Viewer};
use crate::json::to_js;

#[derive(PartialEq, Properties)]
pub(super) struct CodeViewProps {
    pub(super) label: AttrValue,
    pub(super) language: Language,
    pub(super) text: AttrValue,
    /// With it, the view is a diff.
    #[prop_or_default]
    pub(super) original: Option<AttrValue>,
}

/// A highlighted text to read.
#[component]
pub(super) fn CodeView(
    CodeViewProps {
        label,
        language,
        text,
        original,
    }: &CodeViewProps,
) -> Html {
    let (parent, viewer) = (use_node_ref(), use_mut_ref(|| None::<Viewer>));
    let (node, made, first_text) = (parent.clone(), viewer.clone(), text.clone());
    // A diff is made anew for another text.
    let diff = original.clone().map(|original| (original, text.clone()));
    use_effect_with((label.clone(), *language, diff), move |(label, language, diff)| {
        let original = diff.as_ref().map(|(original, _)| original.as_str());
        let make = |parent: Element| Viewer::new(&parent, label, to_js(language), &first_text, original);
        made.replace(node.cast().map(make));
        move || made.take().iter().for_each(Viewer::destroy)
    });
    use_effect_with(original.is_none().then(|| text.clone()), move |text| {
        if let Some((viewer, text)) = viewer.borrow().as_ref().zip(text.as_ref()) {
            viewer.show(text);
        }
    });
    html! { <div ref={parent} class={if original.is_some() { "diff" } else { "editor" }}></div> }
}
