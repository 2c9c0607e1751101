use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::Icon;

#[derive(PartialEq, Properties)]
pub(crate) struct TabListProps {
    pub(crate) label: &'static str,
    pub(crate) class: &'static str,
    pub(crate) tabs: Vec<AttrValue>,
    /// For each tab that has a mark, its tone and what it means.
    #[prop_or_default]
    pub(crate) marks: Vec<Option<(&'static str, &'static str)>>,
    pub(crate) chosen: usize,
    pub(crate) on_choose: Callback<usize>,
    #[prop_or_default]
    pub(crate) on_close: Option<Callback<usize>>,
}

/// One stop for the Tab key; the arrows, Home, End and Delete do the rest.
#[component]
pub(crate) fn TabList(
    TabListProps {
        label,
        class,
        tabs,
        marks,
        chosen,
        on_choose,
        on_close,
    }: &TabListProps,
) -> Html {
    let (list, by_keyboard) = (use_node_ref(), use_mut_ref(|| false));
    let (shown, follows_keys) = (list.clone(), by_keyboard.clone());
    use_effect_with((*chosen, tabs.len()), move |&(chosen, _)| {
        let Some(list) = shown.cast::<Element>() else { return };
        let Some(tab) = list
            .query_selector(&format!(":scope > :nth-child({})", chosen + 1))
            .ok()
            .flatten()
        else {
            return;
        };
        let tab: HtmlElement = tab.unchecked_into();
        // Not `scrollIntoView`, which would also scroll a page that embeds this.
        list.set_scroll_left(tab.offset_left() + (tab.offset_width() - list.client_width()) / 2);
        if follows_keys.take() {
            tab.focus().ok();
        }
    });

    let (at, count, choose, close) = (*chosen, tabs.len(), on_choose.clone(), on_close.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let (callback, index) = match (event.key().as_str(), &close) {
            ("ArrowRight", _) => (&choose, (at + 1) % count),
            ("ArrowLeft", _) => (&choose, (at + count - 1) % count),
            ("Home", _) => (&choose, 0),
            ("End", _) => (&choose, count - 1),
            ("Delete", Some(close)) => (close, at),
            _ => return,
        };
        event.prevent_default();
        by_keyboard.replace(true);
        callback.emit(index);
    };
    let tab = |(index, name): (usize, &AttrValue)| {
        let closer = on_close.as_ref().map(|on_close| {
            let onclick = on_close.reform(move |event: MouseEvent| {
                event.stop_propagation();
                index
            });
            // A tab may not hold a button. Without a pointer, Delete does this.
            html! { <span class="closer" title="Close" aria-hidden="true" {onclick}>{ Icon::CLOSE.view() }</span> }
        });
        let (tone, meaning) = marks.get(index).copied().flatten().unzip();
        html! {
            <button
                role="tab"
                class={tone.map(|tone| classes!("marked", tone))}
                title={meaning}
                aria-selected={(index == *chosen).to_string()}
                aria-keyshortcuts={closer.is_some().then_some("Delete")}
                tabindex={if index == *chosen { "0" } else { "-1" }}
                onclick={on_choose.reform(move |_| index)}
            ><span>{ name }</span>{ closer }</button>
        }
    };
    html! {
        <div ref={list} role="tablist" class={*class} aria-label={*label} {onkeydown}>
            { for tabs.iter().enumerate().map(tab) }
        </div>
    }
}
