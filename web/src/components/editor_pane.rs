use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::problem_card::{Choice, ProblemCard};
use crate::{Editor, Report};

#[derive(PartialEq, Properties)]
pub struct EditorPaneProps {
    pub editor: Rc<Editor>,
    pub report: Option<Rc<Report>>,
    /// Gets the number of edits so far.
    pub on_edit: Callback<u32>,
    pub on_choice: Callback<Choice>,
}

/// Shows the editor, marks the report's problems in it, and fills the tooltips that CodeMirror opens.
#[component]
pub fn EditorPane(EditorPaneProps { editor, report, on_edit, on_choice }: &EditorPaneProps) -> Html {
    let parent = use_node_ref();
    // The elements in tooltips, each with the index of its problem.
    let tooltips = use_mut_ref(Vec::<(usize, Element)>::new);

    let (opened, render) = (tooltips.clone(), use_force_update());
    use_effect_with((parent.clone(), editor.clone(), on_edit.clone()), move |(parent, editor, on_edit)| {
        // Weak, because the editor holds this closure.
        let (edited, on_edit) = (Rc::downgrade(editor), on_edit.clone());
        editor.attach(
            &parent.cast::<Element>().expect("effects run after rendering"),
            move || on_edit.emit(edited.upgrade().map_or(0, |editor| editor.edits())),
            move |index, content| {
                opened.borrow_mut().push((index, content));
                render.force_update();
            },
        );
    });
    use_effect_with((editor.clone(), report.clone()), |(editor, report)| match report {
        Some(report) => editor.mark(report.revision.edits, &report.problems),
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
