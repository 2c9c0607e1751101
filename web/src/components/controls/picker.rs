use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// Options under a heading, or under none if that is empty.
#[derive(PartialEq)]
pub(crate) struct Group(pub(crate) &'static str, pub(crate) Vec<String>);

#[derive(PartialEq, Properties)]
pub(crate) struct PickerProps {
    pub(crate) label: &'static str,
    pub(crate) groups: Vec<Group>,
    /// Counts through all groups. With `None`, it shows a prompt to choose.
    pub(crate) chosen: Option<usize>,
    pub(crate) on_choose: Callback<usize>,
}

/// A native `<select>`, which every keyboard, phone and screen reader already knows.
#[component]
pub(crate) fn Picker(
    PickerProps {
        label,
        groups,
        chosen,
        on_choose,
    }: &PickerProps,
) -> Html {
    let select = use_node_ref();
    // Once the user has chosen, a browser ignores the `selected` attribute.
    let (shown, value) = (
        select.clone(),
        chosen.map(|index| index.to_string()).unwrap_or_default(),
    );
    use_effect(move || {
        if let Some(select) = shown.cast::<HtmlSelectElement>() {
            select.set_value(&value);
        }
    });
    let on_choose = on_choose.clone();
    let onchange = move |event: Event| {
        if let Ok(index) = event.target_unchecked_into::<HtmlSelectElement>().value().parse() {
            on_choose.emit(index);
        }
    };
    let mut indices = 0_usize..;
    let group = |Group(heading, options): &Group| {
        let option =
            |(option, index): (&String, usize)| html! { <option value={index.to_string()}>{ option }</option> };
        let options: Html = options.iter().zip(&mut indices).map(option).collect();
        if heading.is_empty() {
            options
        } else {
            html! { <optgroup label={*heading}>{ options }</optgroup> }
        }
    };
    let groups: Html = groups.iter().filter(|group| !group.1.is_empty()).map(group).collect();
    html! {
        <label class="picker">
            <span>{ *label }</span>
            // Or a reload may restore an older choice, as if the user had made it.
            <select ref={select} autocomplete="off" {onchange}>
                <option value="" hidden=true disabled=true>{ "Choose…" }</option>
                { groups }
            </select>
        </label>
    }
}
