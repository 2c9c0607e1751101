//! Icons and plain buttons.

use yew::prelude::*;

/// An SVG path on a grid of 20 by 20.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Icon(&'static str);

impl Icon {
    pub(crate) const ADD: Self = Self("M10 4v12M4 10h12");
    pub(crate) const BACK: Self = Self("M16 10H4m5-5-5 5 5 5");
    pub(crate) const BOOK: Self =
        Self("M10 5.5C8 4 5.5 4 3 4.5v11C5.5 15 8 15 10 16.5c2-1.5 4.5-1.5 7-1v-11C14.5 4 12 4 10 5.5v11");
    pub(crate) const CLOSE: Self = Self("m6 6 8 8m0-8-8 8");
    pub(crate) const COPY: Self = Self("M7.5 7.5h9v9h-9zM12.5 7.5v-4h-9v9h4");
    pub(crate) const DONE: Self = Self("m4 10.5 4 4 8-9");
    pub(crate) const DOWNLOAD: Self = Self("M10 3v9.5M6 9l4 4 4-4M4 16.5h12");
    pub(crate) const FILE: Self = Self("M5 3h6l4 4v10H5zM11 3v4h4");
    pub(crate) const FOLDER: Self = Self("M2.5 15.5v-11h5l2 2h6v3m-13 6 3-6H18l-3 6z");
    pub(crate) const HELP: Self = Self("M7 7a3 3 0 1 1 4.5 2.6C10.5 10.2 10 11 10 12.5M10 16v.1");
    pub(crate) const PREVIEW: Self = Self("M2 10c4-7 12-7 16 0-4 7-12 7-16 0zM8 10a2 2 0 1 0 4 0 2 2 0 1 0-4 0");
    pub(crate) const RENAME: Self = Self("m4 16 1-4 8.5-8.5 3 3L8 15zM11.5 5.5l3 3");
    pub(crate) const THEME: Self = Self("M16.5 12A7 7 0 1 1 8 3.5a6.2 6.2 0 0 0 8.5 8.5z");
    pub(crate) const UNDO: Self = Self("M7.5 4 4 7.5 7.5 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8");

    pub(crate) fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d={self.0} /></svg> }
    }
}

/// Without `onclick`, it is disabled.
pub(crate) fn icon_button(icon: Icon, label: impl Into<AttrValue>, onclick: Option<Callback<MouseEvent>>) -> Html {
    let label = label.into();
    html! {
        <button type="button" class="tool" aria-label={&label} title={&label} disabled={onclick.is_none()} {onclick}>
            { icon.view() }
        </button>
    }
}

pub(crate) fn button(label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{ label }</button> }
}
