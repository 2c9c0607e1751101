use crate::applied::{self, APPLY_LIMIT};
use crate::rules::metadata::name::is_kubernetes_object;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::TooLargeToApply,
    severity: Severity::Warning,
    explanation: "Plain `kubectl apply` keeps a copy of the whole object in an annotation, and annotations may \
        have 262,144 bytes. A ConfigMap with a dashboard may pass that. Split the object, or use `kubectl apply \
        --server-side`. `kubectl create` and Helm are not affected. A CRD gets `crd-too-large` instead.",
    bad: "",
    good: "",
};

#[derive(Hash)]
struct Fault {
    size: usize,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "Plain `kubectl apply` refuses this object: its copy in an annotation takes {} bytes, and the limit is \
            {APPLY_LIMIT}. Split it, or use `kubectl apply --server-side`.",
            self.size
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[on("*", check_object)];

/// A character takes up to six bytes in JSON, and those of an annotation count once more.
const MAX_GROWTH: usize = 7;

fn check_object<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    // Measuring takes time, and without an alias a short text is sure to fit.
    let has_alias = object.document().targets_of_aliases_in(object.span()).next().is_some();
    let is_short = object.span().len() < APPLY_LIMIT / MAX_GROWTH && !has_alias;
    if is_short || cx.kind_name() == "CustomResourceDefinition" || asks_argo_for_no_copy(object) {
        return;
    }
    let size = applied::size(&object.to_json());
    if size > APPLY_LIMIT && is_kubernetes_object(cx, object) && cx.is_error_free(object) {
        cx.report(object.get("kind").unwrap_or(object), Fault { size });
    }
}

fn asks_argo_for_no_copy(object: Node) -> bool {
    let annotations = object.at("metadata.annotations");
    let options = annotations.and_then(|annotations| annotations.get("argocd.argoproj.io/sync-options")?.as_str());
    options.is_some_and(|options| options.contains("ServerSideApply=true") || options.contains("Replace=true"))
}

pub(super) static CASES: &[Case] = &[];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::codes_in;

    fn codes(annotations: &str, data: &str) -> Vec<RuleCode> {
        let metadata = format!("{{name: a, namespace: default, annotations: {{{annotations}}}}}");
        let text = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {metadata}, data: {{{data}}}}}");
        codes_in(&text)
    }

    fn entry(character: &str, length: usize) -> String {
        format!("a: '{}'", character.repeat(length))
    }

    #[test]
    fn the_limit_is_the_servers_to_the_byte() {
        assert_eq!(codes("", &entry("x", LONGEST)), []);
        assert_eq!(codes("", &entry("x", LONGEST + 1)), [RULE.code]);
    }

    /// The longest value that a real server takes from `kubectl apply` in this ConfigMap.
    const LONGEST: usize = 261_978;

    #[test]
    fn escapes_and_aliases_count() {
        assert_eq!(codes("", &entry("<", 50_000)), [RULE.code]);
        let copies: String = (0..9).map(|index| format!(", b{index}: *a")).collect();
        assert_eq!(codes("", &format!("a: &a {}{copies}", "x".repeat(30_000))), [RULE.code]);
    }

    #[test]
    fn an_object_that_argo_applies_on_the_server_passes() {
        let option = "argocd.argoproj.io/sync-options: ServerSideApply=true";
        assert_eq!(codes(option, &entry("x", 300_000)), []);
    }
}
