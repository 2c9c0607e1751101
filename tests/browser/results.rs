//! The list of problems and the summary above it.

use manifix_web::components::{CardAction, ProblemList, ProblemListProps, Summary, SummaryProps};
use wasm_bindgen_test::wasm_bindgen_test;
use yew::Callback;

use crate::support::{BROKEN, Mounted, UNEDITED, mended, recorder, report_on};

const CUSTOM_RESOURCE: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\n";

async fn list(text: &str, on_action: Callback<CardAction>) -> Mounted<ProblemList> {
    Mounted::with(ProblemListProps {
        report: report_on(text),
        on_action,
    })
    .await
}

async fn summary_title(text: &str) -> String {
    let props = SummaryProps {
        report: report_on(text),
    };
    let summary = Mounted::<Summary>::with(props).await;
    summary.texts("h2").concat()
}

#[wasm_bindgen_test]
async fn a_card_reports_its_place_and_its_fix_with_the_revision() {
    let (on_action, actions) = recorder();
    let list = list(BROKEN, on_action).await;
    list.click(".finding");
    list.click(".fix");
    let problem = &report_on(BROKEN).findings.problems[0];
    let expected = [
        CardAction::Show(UNEDITED, problem.range),
        CardAction::Apply(UNEDITED, problem.fixes[0].clone()),
    ];
    assert_eq!(*actions.borrow(), expected);
}

#[wasm_bindgen_test]
async fn names_are_code_and_markup_in_them_stays_text() {
    let list = list(&format!("{}<b>bold</b>: 1\n", mended()), Callback::noop()).await;
    assert!(list.texts(".message code").contains(&"<b>bold</b>".to_owned()));
    assert_eq!(list.texts("b"), [""; 0]);
}

#[wasm_bindgen_test]
async fn a_long_list_is_cut_short_with_a_count() {
    let named = |number| CUSTOM_RESOURCE.replace("name: a", &format!("name: n{number}"));
    let resources: Vec<String> = (0..53).map(named).collect();
    let list = list(&resources.join("---\n"), Callback::noop()).await;
    assert_eq!(list.texts("li").len(), 50);
    assert_eq!(list.texts(".unlisted"), ["3 more are not listed."]);
}

#[wasm_bindgen_test]
async fn the_all_clear_is_only_for_text_that_was_all_checked() {
    assert_eq!(summary_title(&mended()).await, "No problems found");
    assert_eq!(
        summary_title(&format!("{}---\n{CUSTOM_RESOURCE}", mended())).await,
        "1 part not checked"
    );
    assert_eq!(
        summary_title(&format!("{BROKEN}---\n{CUSTOM_RESOURCE}")).await,
        "1 error, 1 part not checked"
    );
}
