use std::rc::Rc;

use manifix_protocol::{Answer, Help, Role, Setting, Task};
use yew::prelude::*;

use super::controls::TabList;
use super::overlays::overlay;
use super::panels::{Explain, Kubectl};
use super::results::Results;
use super::status_bar::status_bar;
use super::{EditorPane, Setup};
use crate::checker::use_answer;
use crate::session::{Session, use_session};
use crate::state::{Action, Panel};
use crate::{Checker, Editor, Report};

/// A held arrow key moves the cursor faster than this.
const CURSOR_PAUSE_MS: u32 = 80;
const PANELS: [(Panel, &str); 3] = [
    (Panel::Problems, "Problems"),
    (Panel::Explain, "Explain"),
    (Panel::Kubectl, "kubectl error"),
];

#[derive(Clone, PartialEq, Properties)]
pub struct WorkbenchProps {
    /// For another editor, mount another workbench: give it a `key`.
    pub editor: Rc<Editor>,
    pub checker: Checker,
    pub setting: Rc<Setting>,
    /// What screen readers call the editor, if not by its role.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Fixes are then shown as diffs, and not applied.
    #[prop_or_default]
    pub read_only: bool,
    #[prop_or_default]
    pub on_edit: Callback<()>,
    /// Gets `None` while there is no verdict.
    #[prop_or_default]
    pub on_report: Callback<Option<Rc<Report>>>,
}

/// One editor, checked as it is typed in, with its problems and their fixes.
#[component]
pub fn Workbench(props: &WorkbenchProps) -> Html {
    let (session, state) = use_session(props);
    let on_event = use_handler(&session, Session::hear);
    let on_choice = use_handler(&session, |session, choice| session.choose(choice));
    let on_mend = use_handler(&session, Session::mend);
    let on_retry = use_handler(&session, |session, _: MouseEvent| session.dispatch(Action::Retried));
    let on_help = use_handler(&session, |session, request| session.help(request));
    let on_explain = use_handler(&session, |session, path| session.dispatch(Action::Explained(path)));
    let on_error = use_handler(&session, |session, error| session.dispatch(Action::ErrorPasted(error)));
    let on_report = props.on_report.clone();
    use_effect_with(state.report(), move |report| on_report.emit(report.clone()));
    let on_panel = use_handler(&session, |session, index: usize| {
        session.dispatch(Action::PanelChosen(PANELS[index].0))
    });

    let (subject, is_manifest) = (session.subject(), props.setting.role == Role::Manifest);
    let to_cursor = state
        .cursor
        .filter(|_| is_manifest)
        .map(|cursor| Task::Assist(Help::Trail(cursor)));
    let inquiry = use_answer(&subject, to_cursor, CURSOR_PAUSE_MS);
    let trail = match inquiry.answer.as_deref() {
        Some(Answer::Trail(trail)) => trail.as_slice(),
        _ => &[],
    };
    let panel = match state.panel {
        Panel::Explain if is_manifest => {
            let path = state
                .explained
                .clone()
                .or_else(|| trail.iter().rev().find_map(|(_, path)| path.clone()));
            let cursor = state.cursor.filter(|_| state.explained.is_none());
            Some(html! { <Explain {subject} {path} {cursor} on_explain={&on_explain} /> })
        }
        Panel::Kubectl => Some(html! { <Kubectl {subject} error={&state.kubectl_error} {on_error} /> }),
        _ => None,
    };
    let tabs = html! {
        if is_manifest {
            <TabList
                label="Panels"
                class="tabs"
                tabs={PANELS.map(|(_, title)| AttrValue::Static(title)).to_vec()}
                chosen={state.panel as usize}
                on_choose={on_panel}
            />
        }
    };
    let label = props
        .label
        .clone()
        .unwrap_or(AttrValue::Static(match props.setting.role {
            Role::Manifest => "Manifest",
            Role::Go => "Go source",
            Role::Sample => "Sample",
        }));
    let setup = Setup {
        role: props.setting.role,
        label: label.clone(),
        read_only: props.read_only,
    };
    let is_busy =
        state.is_outdated || state.is_mending || state.report().is_some_and(|report| report.setting != props.setting);
    html! {
        <div class="workbench">
            <div class="sheet">
                <EditorPane
                    editor={&props.editor}
                    {setup}
                    report={state.report()}
                    {on_event}
                    {on_help}
                    on_choice={&on_choice}
                />
                { status_bar(trail, &on_explain) }
            </div>
            <Results
                label={format!("{label} results")}
                verdict={state.verdict.clone()}
                applied={state.applied.clone()}
                {is_busy}
                {tabs}
                {panel}
                {on_mend}
                {on_choice}
                {on_retry}
            />
            if let Some(dialog) = &state.dialog { { overlay(dialog, props, &session) } }
        </div>
    }
}

/// A callback that stays the same from one render to the next, so that children are left alone.
#[hook]
fn use_handler<Input>(session: &Rc<Session>, handle: fn(&Rc<Session>, Input)) -> Callback<Input>
where
    Input: 'static,
{
    // Weak, because the session holds the editor, which holds callbacks.
    let session = Rc::downgrade(session);
    use_callback((), move |input, ()| {
        if let Some(session) = session.upgrade() {
            handle(&session, input);
        }
    })
}
