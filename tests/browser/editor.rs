//! The editor component, with the real CodeMirror behind it.

use std::rc::Rc;

use manifix_protocol::InputType;
use manifix_web::Editor;
use manifix_web::components::{EditorConfig, EditorPane, EditorPaneProps, Event, Syntax};
use wasm_bindgen_test::wasm_bindgen_test;
use yew::Callback;

use crate::support::{BROKEN, Mounted, UNEDITED, mended, recorder, report_on};

async fn pane(editor: &Rc<Editor>, on_event: Callback<Event>) -> Mounted<EditorPane> {
    let report = Some(report_on(BROKEN));
    let config = EditorConfig {
        input_type: InputType::Manifest,
        syntax: Syntax::Yaml,
        label: "Manifest".into(),
        read_only: false,
    };
    Mounted::with(EditorPaneProps {
        editor: editor.clone(),
        config,
        report,
        on_event,
        on_assist: Callback::noop(),
        on_action: Callback::noop(),
    })
    .await
}

#[wasm_bindgen_test]
async fn underlines_the_fault_after_wide_characters() {
    let pane = pane(&Rc::new(Editor::new(BROKEN)), Callback::noop()).await;
    assert!(pane.texts(".cm-lintRange-error").concat().starts_with("path"));
}

#[wasm_bindgen_test]
async fn underlines_nothing_by_a_report_on_older_text() {
    let editor = Rc::new(Editor::new(BROKEN));
    editor.load(&mended());
    assert_eq!(pane(&editor, Callback::noop()).await.texts(".cm-lintRange"), [""; 0]);
}

#[wasm_bindgen_test]
async fn a_fix_is_one_edit_and_one_undo_step() {
    let editor = Rc::new(Editor::new(BROKEN));
    let (on_event, events) = recorder();
    let _pane = pane(&editor, on_event).await;
    assert!(editor.apply(UNEDITED, &report_on(BROKEN).findings.problems[0].fixes[0]));
    assert_eq!(editor.text(), mended());
    editor.undo();
    assert_eq!(editor.text(), BROKEN);
    assert_eq!(*events.borrow(), [Event::Edited; 2]);
}

#[wasm_bindgen_test]
fn refuses_fixes_made_for_older_text() {
    let editor = Editor::new(BROKEN);
    let newer = format!("# newer\n{BROKEN}");
    editor.load(&newer);
    assert!(!editor.apply(UNEDITED, &report_on(BROKEN).findings.problems[0].fixes[0]));
    assert!(!editor.rewrite(UNEDITED, &mended()));
    assert_eq!(editor.text(), newer);
}

#[wasm_bindgen_test]
fn a_rewrite_gives_the_exact_text_where_emoji_share_a_surrogate() {
    let editor = Editor::new("a: 😀\nb: 名\n");
    assert!(editor.rewrite(UNEDITED, "  b: 名\na: 😁\n"));
    assert_eq!(editor.text(), "  b: 名\na: 😁\n");
}
