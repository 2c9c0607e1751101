//! A drop-down menu.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq)]
pub(crate) struct OptionGroup {
    pub(crate) heading: Option<&'static str>,
    pub(crate) options: Vec<String>,
}

impl OptionGroup {
    pub(crate) fn without_heading(options: Vec<String>) -> Self {
        Self { heading: None, options }
    }

    /// Each option's value is its index in the whole menu, starting at `first_index`.
    fn view(&self, first_index: usize) -> Html {
        let option =
            |(option, index): (&String, usize)| html! { <option value={index.to_string()}>{ option }</option> };
        let options: Html = self.options.iter().zip(first_index..).map(option).collect();
        match self.heading {
            Some(heading) => html! { <optgroup label={heading}>{ options }</optgroup> },
            None => options,
        }
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct PickerProps {
    pub(crate) label: &'static str,
    pub(crate) groups: Vec<OptionGroup>,
    /// An index that runs through all groups. With `None`, the menu shows a prompt to choose.
    pub(crate) chosen: Option<usize>,
    pub(crate) on_choose: Callback<usize>,
}

/// A native `<select>`, which every keyboard, phone and screen reader already knows.
#[component]
pub(crate) fn Picker(props: &PickerProps) -> Html {
    let PickerProps {
        label,
        groups,
        chosen,
        on_choose,
    } = props;
    let select = use_node_ref();
    // Once the user has chosen, a browser ignores the `selected` attribute.
    use_effect({
        let select = select.clone();
        let value = chosen.map(|index| index.to_string()).unwrap_or_default();
        move || {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let on_choose = on_choose.clone();
    let onchange = move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        if let Ok(index) = select.value().parse() {
            on_choose.emit(index);
        }
    };

    let mut views = Vec::new();
    let mut first_index = 0;
    for group in groups.iter().filter(|group| !group.options.is_empty()) {
        views.push(group.view(first_index));
        first_index += group.options.len();
    }
    let groups = Html::from_iter(views);
    html! {
        <label class="picker">
            <span>{ *label }</span>
            // With autocomplete, a reload may restore an older choice as if the user had made it.
            <select ref={select} autocomplete="off" {onchange}>
                <option value="" hidden=true disabled=true>{ "Choose…" }</option>
                { groups }
            </select>
        </label>
    }
}
