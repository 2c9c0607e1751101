//! What stands above the CRD: its size, what was assumed, and the options.

use manifix_protocol::{Assumed, Crd, Options, Part, Role, Setting};
use yew::prelude::*;

use super::options::{Form, checkbox, text_field};
use crate::components::controls::button;
use crate::components::prose::prose;

pub(super) fn about(crd: &Crd, assumptions: &Assumed, setting: &Setting, on_options: &Callback<Options>) -> Html {
    let form = Form {
        options: &setting.options,
        on_options,
    };
    html! {
        <div class="about">
            { size(crd, setting.role, form) }
            if *assumptions != Assumed::default() { { assumed(assumptions, form) } }
            if setting.role == Role::Go { { options(form) } }
        </div>
    }
}

fn size(
    Crd {
        largest, bytes, limit, ..
    }: &Crd,
    role: Role,
    form: Form,
) -> Html {
    let is_over = bytes > limit;
    let (value, max, high) = (bytes.to_string(), limit.to_string(), (limit / 10 * 9).to_string());
    html! {
        <>
            <label class={classes!("size", is_over.then_some("error"))}>
                <meter {value} {max} {high} optimum="0" />
                <span>{ format!("{} of {} bytes", grouped(*bytes), grouped(*limit)) }</span>
                if let Some(name) = largest { <span class="muted">{ name }{ ", the largest" }</span> }
            </label>
            if is_over {
                <div class="note" role="alert">
                    <p>{ prose("Too large for `kubectl apply`, unless you add `--server-side`.") }</p>
                    if role == Role::Go && form.options.max_desc_len != Some(0) {
                        { button("Drop descriptions", form.changing(|options, _| options.max_desc_len = Some(0))) }
                    }
                </div>
            }
        </>
    }
}

fn assumed(assumptions: &Assumed, form: Form) -> Html {
    let field = |(part, value): &(Part, String)| {
        let (label, slot): (_, fn(&mut Options) -> &mut Option<String>) = match part {
            Part::Group => ("Group", |options| &mut options.group),
            Part::Version => ("Version", |options| &mut options.version),
            Part::Kind => ("Kind", |options| &mut options.kind),
        };
        let typed = slot(&mut form.options.clone()).clone();
        text_field(
            label,
            typed,
            value,
            form.changing(move |options, typed| *slot(options) = typed),
        )
    };
    html! {
        <fieldset>
            <legend>{ "Assumed, because the source does not say" }</legend>
            <div class="row">{ for assumptions.choices.iter().map(field) }</div>
            <p class="muted">for remark in &assumptions.remarks { { prose(remark) }{ " " } }</p>
        </fieldset>
    }
}

fn options(form: Form) -> Html {
    let Options {
        max_desc_len,
        embedded_object_meta,
        allow_floats,
        ignore_unexported_fields,
        ..
    } = *form.options;
    let on_length = form.changing(|options, typed: Option<String>| {
        options.max_desc_len = typed.and_then(|digits| digits.parse().ok());
    });
    html! {
        <details>
            <summary>{ options_summary(form.options) }</summary>
            { text_field("Longest description, in bytes", max_desc_len.map(|it| it.to_string()), "No limit", on_length) }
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
    let mut active = Vec::from_iter(options.max_desc_len.map(|bytes| match bytes {
        0 => "no descriptions".to_owned(),
        _ => format!("descriptions cut to {bytes} bytes"),
    }));
    let flags = [
        (options.embedded_object_meta, "embedded metadata kept"),
        (options.allow_floats, "floats allowed"),
        (options.ignore_unexported_fields, "unexported fields ignored"),
    ];
    active.extend(
        flags
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, phrase)| phrase.to_owned()),
    );
    if active.is_empty() {
        "Options".into()
    } else {
        format!("Options: {}", active.join(", "))
    }
}

/// 262,144
fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
