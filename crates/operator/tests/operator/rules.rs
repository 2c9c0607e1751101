//! What holds for every rule.

use manifix_operator::{RULES, SourceFile, lint};

use crate::harness::*;

#[test]
fn each_bad_example_breaks_just_its_rule_and_each_good_one_none() {
    for rule in RULES {
        assert_eq!(codes(rule.bad), [rule.code.as_str()]);
        assert_eq!(diagnostics(rule.good), [], "{}", rule.code.as_str());
    }
}

#[test]
fn each_sure_fix_gives_the_good_example_however_the_file_is_saved() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sure: Vec<_> = RULES
        .iter()
        .filter(|rule| diagnostics(rule.bad)[0].fixes.iter().any(|fix| fix.sure))
        .collect();
    assert_eq!(sure.len(), 8);
    for rule in sure {
        assert_eq!(fixed(rule.bad), rule.good);
        assert_eq!(fixed(&as_on_windows(rule.bad)), as_on_windows(rule.good));
    }
}

#[test]
fn an_example_that_lacks_any_one_line_or_its_end_causes_no_panic() {
    for text in RULES.iter().flat_map(|rule| [rule.bad, rule.good]) {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        for cut in 0..lines.len() {
            for damaged in [
                lines[..cut].concat(),
                [&lines[..cut], &lines[cut + 1..]].concat().concat(),
            ] {
                for (_, diagnostic) in lint(&[SourceFile::new("", &damaged)], &SCHEMA) {
                    assert!(damaged.get(diagnostic.span.range()).is_some());
                }
            }
        }
    }
}

#[test]
fn cycles_and_long_chains_end() {
    let chain: String = (1..3000).map(|n| format!("x{n} := x{}\n", n - 1)).collect();
    assert_silent(&reconcile(&format!("x0 := y\n{chain}json.Unmarshal(data, x2999)")));
    let helpers = "func a(o client.Object) { b(o); c.Create(ctx, o) }\nfunc b(o client.Object) { a(o) }\n";
    assert_silent(
        &[
            &marker("groups=apps,resources=deployments,verbs=get"),
            helpers,
            &reconcile(""),
        ]
        .concat(),
    );
}
