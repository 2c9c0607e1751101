//! The rules on what Helm accepts in silence.

use manifix_diagnostic::{Rule, RuleCode, Severity};

pub(crate) static MISPRINTED_NUMBER: Rule = Rule {
    code: RuleCode::MisprintedNumber,
    severity: Severity::Warning,
    explanation: "A template prints a whole number as `2e+06` or as `%!d(float64=80)`. Helm reads every number in a \
        values file as a float. Go prints a float of a million or more with an exponent, and `%d` takes no float at \
        all. Pass the value through `int64`, or quote it in the values file.",
    bad: "",
    good: "",
};

pub(crate) static UNREAD_VALUE: Rule = Rule {
    code: RuleCode::UnreadValue,
    severity: Severity::Warning,
    explanation: "A values file has a key that the chart never reads, and that nearly matches one that it does. It \
        is misspelt, is at the wrong depth, lacks the name of its subchart, or is written with dots as for `--set`. \
        Helm ignores such a key, so the default stays in force.",
    bad: "",
    good: "",
};
