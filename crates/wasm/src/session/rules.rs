//! The rules' prose. It is a download of its own, which the full build writes and either build reads.

use manifix_protocol::{Answer, Role, RuleText};

/// A code may have a rule on manifests and another on Go. The one that fits `role` is preferred.
pub(super) fn explain(rules: &[RuleText], code: &str, role: Role) -> Answer {
    let with_code = rules.iter().filter(|rule| rule.code == code);
    let best = with_code.max_by_key(|rule| rule.is_on_go == (role == Role::Go));
    best.cloned().map_or(Answer::Nothing, Answer::Rule)
}

/// The attachment of `Message::Rules`, for web/bundle.js. Not part of the JavaScript API.
#[cfg(feature = "full")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = ruleTexts, skip_typescript)]
#[expect(unreachable_pub, reason = "wasm-bindgen exports it")]
pub fn rule_texts() -> String {
    let text = |rule: &manifix_engine::Rule, is_on_go| RuleText {
        code: rule.code.to_string(),
        is_on_go,
        explanation: rule.explanation.into(),
        bad: rule.bad.into(),
        good: rule.good.into(),
    };
    let on_go = manifix_engine::go_rules().map(|rule| text(rule, true));
    let all: Vec<_> = manifix_engine::rules()
        .map(|rule| text(rule, false))
        .chain(on_go)
        .collect();
    serde_json::to_string(&all).expect("a rule is plain data")
}
