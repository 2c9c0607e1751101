use manifix_check::Finding;
use manifix_check::wording::subject;
use manifix_diagnostic::wording::{capitalized, list};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RepeatedListKey,
    severity: Severity::Error,
    explanation: "A custom resource repeats an item of a list that its CRD declares a set, or the keys of an item \
        where it declares a map.",
    bad: crd!(
        "
            properties:
              topics: {type: array, items: {type: string}, x-kubernetes-list-type: set}
",
        "
  topics: [paid, shipped, paid]
"
    ),
    good: crd!(
        "
            properties:
              topics: {type: array, items: {type: string}, x-kubernetes-list-type: set}
",
        "
  topics: [paid, shipped]
"
    ),
};

pub(super) fn finding<'a>(item: Node, first: usize, keys: &[String]) -> Finding<'a> {
    let key_of = |item: Node| keys.first().and_then(|key| item.get(key)).unwrap_or(item).headline();
    let what = if keys.is_empty() {
        "value".into()
    } else {
        list(keys.iter().map(String::as_str), "and")
    };
    let message = format!("{} has the same {what} as an earlier one.", capitalized(&subject(item)));
    let finding = super::finding(&RULE, key_of(item), message);
    match item.parent().and_then(|list| list.items().nth(first)) {
        Some(earlier) => finding.label(key_of(earlier), "first used here"),
        None => finding,
    }
}
