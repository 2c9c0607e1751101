//! One editor, checked as the user types, with its problems and their fixes.

use std::rc::Rc;

use manifix_diagnostic::report::Range;
use manifix_protocol::{AssistQuery, FileContext, InputType, Query, QueryResult};
use yew::prelude::*;

use super::controls::TabList;
use super::modals::modal;
use super::panels::{Explain, Kubectl, compare};
use super::results::Results;
use super::status_bar::status_bar;
use super::{EditorConfig, EditorPane, Syntax};
use crate::checker::use_query;
use crate::session::{Session, use_session};
use crate::state::{Action, Panel};
use crate::{Editor, Report, WorkerClient};

/// How long the cursor rests before the breadcrumbs follow. A held arrow key moves it faster than this.
const CURSOR_PAUSE_MS: u32 = 80;
const PANELS: [(Panel, &str); 4] = [
    (Panel::Problems, "Problems"),
    (Panel::Explain, "Explain"),
    (Panel::Kubectl, "kubectl error"),
    (Panel::Compare, "Compare"),
];

#[derive(Clone, PartialEq, Properties)]
pub struct WorkbenchProps {
    /// It must not change. To show another editor, give the workbench another `key`.
    pub editor: Rc<Editor>,
    pub checker: WorkerClient,
    pub context: Rc<FileContext>,
    /// What screen readers call the editor. By default, it is named after its input type.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Fixes are then shown as diffs, and not applied.
    #[prop_or_default]
    pub read_only: bool,
    #[prop_or_default]
    pub on_edit: Callback<()>,
    /// Gets `None` while there is no report.
    #[prop_or_default]
    pub on_report: Callback<Option<Rc<Report>>>,
    /// Gets the name of another file, and the place in it that the user wants to see.
    #[prop_or_default]
    pub on_show_elsewhere: Callback<(String, Range)>,
    /// Gives the editor of another file by its name. Without it, a fix that edits another file does nothing.
    #[prop_or_default]
    pub editor_of: Option<Callback<String, Option<Rc<Editor>>>>,
    /// When a fix has changed other files, gets the names of all that it has changed. The host then has to have the text
    /// checked again.
    #[prop_or_default]
    pub on_edit_elsewhere: Callback<Vec<String>>,
    /// Gets the earlier text that the context is to have. Without it, there is no panel for one.
    #[prop_or_default]
    pub on_previous: Option<Callback<String>>,
}

impl WorkbenchProps {
    fn has_panel(&self, panel: Panel) -> bool {
        match panel {
            Panel::Problems => true,
            Panel::Explain | Panel::Kubectl => self.context.input_type == InputType::Manifest,
            Panel::Compare => self.on_previous.is_some(),
        }
    }

    pub(crate) fn other_editor(&self, name: &str) -> Option<Rc<Editor>> {
        self.editor_of.as_ref()?.emit(name.to_owned())
    }
}

#[component]
pub fn Workbench(props: &WorkbenchProps) -> Html {
    let (session, state) = use_session(props);
    let on_event = use_handler(&session, Session::handle_event);
    let on_action = use_handler(&session, |session, action| session.handle_card_action(action));
    let on_fix_all = use_handler(&session, Session::fix_all);
    let on_retry = use_handler(&session, |session, _: MouseEvent| session.dispatch(Action::Retried));
    let on_assist = use_handler(&session, |session, request| session.assist(request));
    let on_explain = use_handler(&session, |session, path| session.dispatch(Action::Explained(path)));
    let on_error = use_handler(&session, |session, error| session.dispatch(Action::ErrorPasted(error)));
    let on_report = props.on_report.clone();
    use_effect_with(state.report(), move |report| on_report.emit(report.clone()));
    let on_panel = use_handler(&session, |session, panel| session.dispatch(Action::PanelChosen(panel)));

    let target = session.target();
    let is_manifest = props.context.input_type == InputType::Manifest;
    let breadcrumbs_query = match state.cursor {
        Some(cursor) if is_manifest => Some(Query::Assist(AssistQuery::Breadcrumbs(cursor))),
        _ => None,
    };
    let request = use_query(&target, breadcrumbs_query, CURSOR_PAUSE_MS);
    let breadcrumbs = match request.result.as_deref() {
        Some(QueryResult::Breadcrumbs(breadcrumbs)) => breadcrumbs.as_slice(),
        _ => &[],
    };
    let panel = match state.panel {
        Panel::Explain if is_manifest => {
            let (path, cursor) = match &state.explained {
                Some(path) => (Some(path.clone()), None),
                None => {
                    let innermost_path = breadcrumbs.iter().rev().find_map(|(_, path)| path.clone());
                    (innermost_path, state.cursor)
                }
            };
            Some(html! { <Explain {target} {path} {cursor} on_explain={&on_explain} /> })
        }
        Panel::Kubectl => Some(html! { <Kubectl {target} error={&state.kubectl_error} {on_error} /> }),
        Panel::Compare => (props.on_previous.as_ref()).map(|on_previous| compare(&props.context, on_previous)),
        _ => None,
    };
    let mut panels = PANELS.to_vec();
    panels.retain(|&(panel, _)| props.has_panel(panel));
    let titles: Vec<_> = panels.iter().map(|&(_, title)| AttrValue::Static(title)).collect();
    let chosen = panels.iter().position(|&(panel, _)| panel == state.panel).unwrap_or(0);
    let tabs = html! {
        if panels.len() > 1 {
            <TabList
                label="Panels"
                class="tabs"
                tabs={titles}
                {chosen}
                on_choose={on_panel.reform(move |index: usize| panels[index].0)}
            />
        }
    };
    let syntax = Syntax::of_context(&props.context);
    let default_label = match props.context.input_type {
        _ if syntax == Syntax::Template => "Template",
        InputType::Manifest => "Manifest",
        InputType::Go => "Go source",
        InputType::Sample => "Sample",
        InputType::Markdown => "Markdown",
    };
    let label = props.label.clone().unwrap_or(AttrValue::Static(default_label));
    let config = EditorConfig {
        input_type: props.context.input_type,
        syntax,
        label: label.clone(),
        read_only: props.read_only,
    };
    let has_new_context = state.report().is_some_and(|report| report.context != props.context);
    let is_busy = state.is_outdated || state.is_fixing || has_new_context;
    html! {
        <div class="workbench">
            <div class="sheet">
                <EditorPane
                    editor={&props.editor}
                    {config}
                    report={state.report()}
                    {on_event}
                    {on_assist}
                    on_action={&on_action}
                />
                { status_bar(breadcrumbs, &on_explain) }
            </div>
            <Results
                label={format!("{label} results")}
                status={state.status.clone()}
                applied={state.applied.clone()}
                {is_busy}
                {tabs}
                {panel}
                {on_fix_all}
                {on_action}
                {on_retry}
            />
            if let Some(dialog) = &state.dialog { { modal(dialog, props, &session) } }
        </div>
    }
}

/// A callback that stays the same from one render to the next, so that children are not rendered again.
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
