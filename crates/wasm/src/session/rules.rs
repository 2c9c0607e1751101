//! The rules' documentation. It is a download of its own, which the full build writes and either build reads.

use manifix_engine::Language;
use manifix_protocol::{QueryResult, RuleText};

/// One code may have a rule for manifests and another for Go. The one for `language` is preferred.
pub(super) fn explain(rules: &[RuleText], code: &str, language: Language) -> QueryResult {
    let with_code = rules.iter().filter(|rule| rule.code == code);
    match with_code.max_by_key(|rule| rule.language == language) {
        Some(rule) => QueryResult::Rule(rule.clone()),
        None => QueryResult::Nothing,
    }
}

/// The attachment of `Request::LoadRules`, for web/bundle.js. Not part of the JavaScript API.
#[cfg(feature = "full")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = ruleTexts, skip_typescript)]
#[expect(unreachable_pub, reason = "wasm-bindgen exports it")]
pub fn rule_texts() -> String {
    let text_of = |rule: &manifix_engine::Rule, language| RuleText {
        code: rule.code.to_string(),
        language,
        explanation: rule.explanation.into(),
        bad: rule.bad.into(),
        good: rule.good.into(),
    };
    let mut texts = Vec::new();
    texts.extend(manifix_engine::rules().map(|rule| text_of(rule, Language::Yaml)));
    texts.extend(manifix_engine::go_rules().map(|rule| text_of(rule, Language::Go)));
    serde_json::to_string(&texts).expect("a rule is plain data")
}
