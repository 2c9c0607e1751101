use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(super) struct PickerProps {
    pub(super) label: &'static str,
    pub(super) options: Vec<String>,
    /// With `None`, it shows a prompt to choose.
    pub(super) chosen: Option<usize>,
    pub(super) on_choose: Callback<usize>,
}

/// A native `<select>`, which every keyboard, phone and screen reader already knows.
#[component]
pub(super) fn Picker(PickerProps { label, options, chosen, on_choose }: &PickerProps) -> Html {
    let select = use_node_ref();
    // Once the user has chosen, a browser ignores the `selected` attribute.
    use_effect_with((select.clone(), *chosen), |(select, chosen)| {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_value(&chosen.map(|index| index.to_string()).unwrap_or_default());
        }
    });
    let on_choose = on_choose.clone();
    let onchange = move |event: Event| {
        if let Ok(index) = event.target_unchecked_into::<HtmlSelectElement>().value().parse() {
            on_choose.emit(index);
        }
    };
    html! {
        <label class="picker">
            <span>{ *label }</span>
            <select ref={select} {onchange}>
                <option value="" hidden=true disabled=true>{ "Choose…" }</option>
                for (index, option) in options.iter().enumerate() {
                    <option value={index.to_string()}>{ option }</option>
                }
            </select>
        </label>
    }
}
