//! The rules that only an overlay can break. Each takes several files, so none has an example here.

use manifix_diagnostic::{Rule, RuleCode, Severity};

pub(crate) static RULES: &[Rule] = &[
    Rule {
        code: RuleCode::InvalidKustomization,
        severity: Severity::Error,
        explanation: "Kustomize fails on this entry of a kustomization. It may close a cycle, list a Component under \
            `resources`, or name an object for `replicas`, `replacements` or `behavior: merge` that is not there.",
        bad: "",
        good: "",
    },
    Rule {
        code: RuleCode::InvalidPatch,
        severity: Severity::Error,
        explanation: "Kustomize cannot apply this patch. A strategic merge patch without a `target` must have the \
            `apiVersion`, `kind`, name and namespace of one of the resources. The `path` of an operation must lead \
            through keys and items that exist.",
        bad: "",
        good: "",
    },
    Rule {
        code: RuleCode::MissingFile,
        severity: Severity::Error,
        explanation: "A kustomization names a file that does not exist, or a folder that has no kustomization. Paths \
            start from the kustomization's own folder.",
        bad: "",
        good: "",
    },
    Rule {
        code: RuleCode::OutsideRoot,
        severity: Severity::Error,
        explanation: "Kustomize loads a file only from the kustomization's own folder or below. Flux lifts that \
            restriction, and so does `--load-restrictor LoadRestrictionsNone`. So it is not reported if a checked \
            file holds an object of Flux, or names that option.",
        bad: "",
        good: "",
    },
    Rule {
        code: RuleCode::PatchAddsItem,
        severity: Severity::Error,
        explanation: "A patch adds a container, or another item of a list, where it was meant to change one. \
            Kustomize matches items by a key such as `name`, and adds an item that matches none. It is only a \
            warning if the server accepts the result, and the name looks like a typo.",
        bad: "",
        good: "",
    },
    Rule {
        code: RuleCode::UnmatchedEntry,
        severity: Severity::Warning,
        explanation: "A patch's `target`, a replacement's `select` or an entry of `images` matches nothing. Kustomize \
            passes over it in silence. An entry of a Component is reported only if it matches in no overlay, and its \
            name is near one that would.",
        bad: "",
        good: "",
    },
];
