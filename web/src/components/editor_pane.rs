//! The component that mounts an [`Editor`].

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::problem_card::{CardAction, ProblemCard};
use super::{AssistRequest, EditorConfig, Event};
use crate::{Editor, Report};

#[derive(PartialEq, Properties)]
pub struct EditorPaneProps {
    pub editor: Rc<Editor>,
    pub config: EditorConfig,
    pub report: Option<Rc<Report>>,
    pub on_event: Callback<Event>,
    #[prop_or_default]
    pub on_assist: Callback<AssistRequest>,
    pub on_action: Callback<CardAction>,
}

/// Shows the editor, marks the report's problems in it, and fills the tooltips that CodeMirror opens.
#[component]
pub fn EditorPane(props: &EditorPaneProps) -> Html {
    let EditorPaneProps {
        editor,
        config,
        report,
        on_event,
        on_assist,
        on_action,
    } = props;
    let parent = use_node_ref();
    // The elements in tooltips, each with the index of its problem.
    let tooltips = use_mut_ref(Vec::<(usize, Element)>::new);

    use_effect_with((editor.clone(), config.clone()), |(editor, config)| {
        editor.configure(config)
    });
    let render = use_force_update();
    let attachment = (parent.clone(), editor.clone(), on_event.clone(), on_assist.clone());
    use_effect_with(attachment, {
        let tooltips = tooltips.clone();
        move |(parent, editor, on_event, on_assist)| {
            let on_tooltip = Callback::from(move |tooltip| {
                tooltips.borrow_mut().push(tooltip);
                render.force_update();
            });
            let parent = parent.cast().expect("effects run after rendering");
            editor.attach(&parent, on_event.clone(), on_tooltip, on_assist.clone());
            let editor = editor.clone();
            move || editor.detach()
        }
    });
    use_effect_with((editor.clone(), report.clone()), |(editor, report)| match report {
        Some(report) => editor.mark(report.revision, &report.findings.problems),
        None => editor.mark(editor.revision(), &[]),
    });

    // CodeMirror does not say when a tooltip closes.
    tooltips.borrow_mut().retain(|(_, content)| content.is_connected());
    let card = |(index, content): &(usize, Element)| {
        let card = html! { <ProblemCard report={report.clone()?} index={*index} {on_action} /> };
        Some(create_portal(card, content.clone()))
    };
    // The cards are one node however many there are. Otherwise Yew would pair the `div` with a card, and create it
    // again without the editor in it.
    let cards: Html = tooltips.borrow().iter().filter_map(card).collect();
    html! {
        <>
            <div ref={parent} class="editor"></div>
            { cards }
        </>
    }
}
