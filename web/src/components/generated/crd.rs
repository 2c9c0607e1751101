//! The header of the CRD view: the CRD's size, what was assumed, and the options.

use manifix_protocol::{Assumptions, Crd, FileContext, GvkField, InputType, Options};
use yew::prelude::*;

use super::options::{Form, checkbox, text_field};
use crate::components::controls::button;
use crate::components::prose::prose;

pub(super) fn header(
    crd: &Crd,
    assumptions: &Assumptions,
    context: &FileContext,
    on_options: &Callback<Options>,
) -> Html {
    let form = Form {
        options: &context.options,
        on_options,
    };
    html! {
        <div class="about">
            { size_meter(crd, context.input_type, form) }
            if *assumptions != Assumptions::default() { { assumptions_form(assumptions, form) } }
            if context.input_type == InputType::Go { { options_form(form) } }
        </div>
    }
}

fn size_meter(crd: &Crd, input_type: InputType, form: Form) -> Html {
    let Crd {
        largest, bytes, limit, ..
    } = crd;
    let is_over = bytes > limit;
    let usage = format!(
        "{} of {} bytes",
        with_thousands_separators(*bytes),
        with_thousands_separators(*limit)
    );
    let value = bytes.to_string();
    let max = limit.to_string();
    // The meter changes colour at 90%.
    let high = (limit / 10 * 9).to_string();
    html! {
        <>
            <label class={classes!("size", is_over.then_some("error"))}>
                <meter {value} {max} {high} optimum="0" />
                <span>{ usage }</span>
                if let Some(name) = largest { <span class="muted">{ name }{ ", the largest" }</span> }
            </label>
            if is_over {
                <div class="note" role="alert">
                    <p>{ prose("Too large for `kubectl apply`, unless you add `--server-side`.") }</p>
                    if input_type == InputType::Go && form.options.max_desc_len != Some(0) {
                        { button("Drop descriptions", form.changing(|options, _| options.max_desc_len = Some(0))) }
                    }
                </div>
            }
        </>
    }
}

fn assumptions_form(assumptions: &Assumptions, form: Form) -> Html {
    let input = |&(field, ref assumed): &(GvkField, String)| {
        let label = match field {
            GvkField::Group => "Group",
            GvkField::Version => "Version",
            GvkField::Kind => "Kind",
        };
        let typed = option_for(field, &mut form.options.clone()).take();
        let on_input = form.changing(move |options, typed| *option_for(field, options) = typed);
        text_field(label, typed, assumed, on_input)
    };
    html! {
        <fieldset>
            <legend>{ "Assumed, because the source does not say" }</legend>
            <div class="row">{ for assumptions.overridable.iter().map(input) }</div>
            <p class="muted">for note in &assumptions.notes { { prose(note) }{ " " } }</p>
        </fieldset>
    }
}

/// The option that overrides the assumed value of `field`.
fn option_for(field: GvkField, options: &mut Options) -> &mut Option<String> {
    match field {
        GvkField::Group => &mut options.group,
        GvkField::Version => &mut options.version,
        GvkField::Kind => &mut options.kind,
    }
}

fn options_form(form: Form) -> Html {
    let Options {
        max_desc_len,
        embedded_object_meta,
        allow_floats,
        ignore_unexported_fields,
        ..
    } = *form.options;
    let typed_length = max_desc_len.map(|bytes| bytes.to_string());
    let on_length = form.changing(|options, typed: Option<String>| {
        options.max_desc_len = typed.and_then(|digits| digits.parse().ok());
    });
    html! {
        <details>
            <summary>{ options_summary(form.options) }</summary>
            { text_field("Longest description, in bytes", typed_length, "No limit", on_length) }
            { checkbox("Keep the metadata of embedded objects", embedded_object_meta,
                form.changing(|options, on| options.embedded_object_meta = on)) }
            { checkbox("Allow floats", allow_floats, form.changing(|options, on| options.allow_floats = on)) }
            { checkbox("Ignore unexported fields", ignore_unexported_fields,
                form.changing(|options, on| options.ignore_unexported_fields = on)) }
        </details>
    }
}

/// Names the options that are on, because they outlast the text that they were set for.
fn options_summary(options: &Options) -> String {
    let mut active = Vec::new();
    match options.max_desc_len {
        None => {}
        Some(0) => active.push("no descriptions".to_owned()),
        Some(bytes) => active.push(format!("descriptions cut to {bytes} bytes")),
    }
    if options.embedded_object_meta {
        active.push("embedded metadata kept".to_owned());
    }
    if options.allow_floats {
        active.push("floats allowed".to_owned());
    }
    if options.ignore_unexported_fields {
        active.push("unexported fields ignored".to_owned());
    }
    if active.is_empty() {
        "Options".into()
    } else {
        format!("Options: {}", active.join(", "))
    }
}

/// Writes 262144 as "262,144".
fn with_thousands_separators(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_thousands_separators(number / 1000), number % 1000)
    }
}
