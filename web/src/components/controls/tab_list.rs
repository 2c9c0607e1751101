//! A row of tabs.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::Icon;

/// A coloured dot on a tab.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TabBadge {
    pub(crate) class: &'static str,
    pub(crate) tooltip: &'static str,
}

#[derive(PartialEq, Properties)]
pub(crate) struct TabListProps {
    pub(crate) label: &'static str,
    pub(crate) class: &'static str,
    pub(crate) tabs: Vec<AttrValue>,
    /// In the order of `tabs`.
    #[prop_or_default]
    pub(crate) badges: Vec<Option<TabBadge>>,
    pub(crate) chosen: usize,
    pub(crate) on_choose: Callback<usize>,
    #[prop_or_default]
    pub(crate) on_close: Option<Callback<usize>>,
}

/// One stop for the Tab key; the arrows, Home, End and Delete do the rest.
#[component]
pub(crate) fn TabList(props: &TabListProps) -> Html {
    let TabListProps {
        label,
        class,
        tabs,
        badges,
        chosen,
        on_choose,
        on_close,
    } = props;
    let list = use_node_ref();
    let was_key_pressed = use_mut_ref(|| false);
    use_effect_with((*chosen, tabs.len()), {
        let list = list.clone();
        let was_key_pressed = was_key_pressed.clone();
        move |&(chosen, _)| {
            let Some(list) = list.cast::<Element>() else { return };
            let selector = format!(":scope > :nth-child({})", chosen + 1);
            let Ok(Some(tab)) = list.query_selector(&selector) else {
                return;
            };
            let tab: HtmlElement = tab.unchecked_into();
            // This centres the tab. `scrollIntoView` would also scroll a page that embeds the playground.
            list.set_scroll_left(tab.offset_left() + (tab.offset_width() - list.client_width()) / 2);
            let should_focus = was_key_pressed.take();
            if should_focus {
                tab.focus().ok();
            }
        }
    });

    let current = *chosen;
    let count = tabs.len();
    let choose = on_choose.clone();
    let close = on_close.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let (callback, index) = match (event.key().as_str(), &close) {
            ("ArrowRight", _) => (&choose, (current + 1) % count),
            ("ArrowLeft", _) => (&choose, (current + count - 1) % count),
            ("Home", _) => (&choose, 0),
            ("End", _) => (&choose, count - 1),
            ("Delete", Some(close)) => (close, current),
            _ => return,
        };
        event.prevent_default();
        was_key_pressed.replace(true);
        callback.emit(index);
    };
    let tab = |(index, name): (usize, &AttrValue)| {
        let close_icon = on_close.as_ref().map(|on_close| {
            let onclick = on_close.reform(move |event: MouseEvent| {
                event.stop_propagation();
                index
            });
            // ARIA allows no button inside a tab. Keyboard users press Delete instead.
            html! { <span class="closer" title="Close" aria-hidden="true" {onclick}>{ Icon::CLOSE.view() }</span> }
        });
        let badge = badges.get(index).copied().flatten();
        html! {
            <button
                role="tab"
                class={badge.map(|badge| classes!("marked", badge.class))}
                title={badge.map(|badge| badge.tooltip)}
                aria-selected={(index == *chosen).to_string()}
                aria-keyshortcuts={close_icon.is_some().then_some("Delete")}
                tabindex={if index == *chosen { "0" } else { "-1" }}
                onclick={on_choose.reform(move |_| index)}
            ><span>{ name }</span>{ close_icon }</button>
        }
    };
    html! {
        <div ref={list} role="tablist" class={*class} aria-label={*label} {onkeydown}>
            { for tabs.iter().enumerate().map(tab) }
        </div>
    }
}
