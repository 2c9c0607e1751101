//! The header of the RBAC view.

use manifix_protocol::GeneratedOutput;
use yew::prelude::*;

use super::options::checkbox;

/// Says so if the role has more than the user's markers ask for, and offers the role of those alone.
pub(super) fn header(output: &GeneratedOutput, wants_markers_only: &UseStateHandle<bool>) -> Html {
    if output.rbac == output.marked_rbac {
        return Html::default();
    }
    let has_markers = !output.marked_rbac.is_empty();
    let explanation = match (has_markers, **wants_markers_only) {
        (false, _) => "The project's role: what its controller needs. RBAC markers in any Go tab add to it.",
        (true, false) => "The project's role: what your markers ask for, and what its controller needs.",
        (true, true) => "The project's role also has what its controller needs.",
    };
    let setter = wants_markers_only.setter();
    let on_toggle = Callback::from(move |is_on| setter.set(is_on));
    html! {
        <div class="about">
            <p class="muted">{ explanation }</p>
            if has_markers { { checkbox("Only what my markers ask for", **wants_markers_only, on_toggle) } }
        </div>
    }
}
