use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::problem_card::{Choice, ProblemCard};
use super::{Event, HelpRequest, Setup};
use crate::{Editor, Report};

#[derive(PartialEq, Properties)]
pub struct EditorPaneProps {
    pub editor: Rc<Editor>,
    pub setup: Setup,
    pub report: Option<Rc<Report>>,
    pub on_event: Callback<Event>,
    #[prop_or_default]
    pub on_help: Callback<HelpRequest>,
    pub on_choice: Callback<Choice>,
}

/// Shows the editor, marks the report's problems in it, and fills the tooltips that CodeMirror opens.
#[component]
pub fn EditorPane(props: &EditorPaneProps) -> Html {
    let EditorPaneProps {
        editor,
        setup,
        report,
        on_event,
        on_help,
        on_choice,
    } = props;
    let parent = use_node_ref();
    // The elements in tooltips, each with the index of its problem.
    let tooltips = use_mut_ref(Vec::<(usize, Element)>::new);

    use_effect_with((editor.clone(), setup.clone()), |(editor, setup)| {
        editor.configure(setup)
    });
    let (opened, render) = (tooltips.clone(), use_force_update());
    let attachment = (parent.clone(), editor.clone(), on_event.clone(), on_help.clone());
    use_effect_with(attachment, move |(parent, editor, on_event, on_help)| {
        let on_tooltip = Callback::from(move |tooltip| {
            opened.borrow_mut().push(tooltip);
            render.force_update();
        });
        editor.attach(
            &parent.cast().expect("effects run after rendering"),
            on_event.clone(),
            on_tooltip,
            on_help.clone(),
        );
        let editor = editor.clone();
        move || editor.detach()
    });
    use_effect_with((editor.clone(), report.clone()), |(editor, report)| match report {
        Some(report) => editor.mark(report.edits, &report.findings.problems),
        None => editor.mark(editor.edits(), &[]),
    });

    // CodeMirror does not say when a tooltip closes.
    tooltips.borrow_mut().retain(|(_, content)| content.is_connected());
    let card = |(index, content): &(usize, Element)| {
        let card = html! { <ProblemCard report={report.clone()?} index={*index} {on_choice} /> };
        Some(create_portal(card, content.clone()))
    };
    // One node however many there are, or Yew would pair the `div` with another and make it anew, without the editor.
    let cards: Html = tooltips.borrow().iter().filter_map(card).collect();
    html! {
        <>
            <div ref={parent} class="editor"></div>
            { cards }
        </>
    }
}
