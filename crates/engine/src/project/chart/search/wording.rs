//! Words the mistakes that the search finds, and their fixes.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Label, RuleCode, Severity};

use super::candidate::{Candidate, Mistake, Remedy};
use crate::project::chart::faults;
use crate::project::chart::placement::PRINTED_HERE;
use crate::project::chart::run::Chart;

/// The error by which a mistake shows.
#[derive(Clone, Copy)]
pub(super) struct Symptom {
    pub(super) code: RuleCode,
    pub(super) place: FileSpan,
}

impl Candidate {
    /// Without fixes.
    pub(super) fn to_diagnostic(&self, chart: &Chart, symptom: Symptom) -> FileDiagnostic {
        let (code, message) = match &self.mistake {
            Mistake::Repaired { diagnostic, .. } => return (**diagnostic).clone(),
            Mistake::Fault { fault, .. } => return faults::error(chart, fault),
            mistake => (mistake.code(symptom), mistake.message()),
        };
        let mut diagnostic = Diagnostic::new(Severity::Error, code, self.place, message);
        let label = |span, message: &str| Label {
            span,
            message: message.into(),
        };
        match (self.printer, symptom.code) {
            (Some(printer), _) => diagnostic.labels.push(label(printer, PRINTED_HERE)),
            (None, RuleCode::TemplateFailure) => {
                diagnostic.labels.push(label(symptom.place, "the template stops here"))
            }
            (None, _) if self.mistake.is_far_from_its_effect() => {
                diagnostic.labels.push(label(symptom.place, "so this is refused"));
            }
            (None, _) => {}
        }
        diagnostic.labels.retain(|label| label.span != self.place);
        diagnostic
    }
}

impl Mistake {
    fn is_far_from_its_effect(&self) -> bool {
        matches!(
            self,
            Self::MisspeltKey { .. } | Self::MisspeltField { .. } | Self::KeptDefault { .. }
        )
    }

    fn code(&self, symptom: Symptom) -> RuleCode {
        match self {
            Self::Width { written, wanted, .. } if written < wanted => RuleCode::UnderIndented,
            Self::Shift { by, .. } if *by > 0 => RuleCode::UnderIndented,
            Self::MissingIndent { .. } => RuleCode::UnderIndented,
            Self::Width { .. } | Self::Shift { .. } | Self::IndentedTwice { .. } => RuleCode::OverIndented,
            Self::IndentInMidLine { .. } | Self::Trim { .. } => RuleCode::BadLineBreak,
            Self::MissingToYaml => RuleCode::PrintedGoValue,
            Self::SpacedBraces => RuleCode::BadPunctuation,
            _ => symptom.code,
        }
    }

    fn message(&self) -> String {
        match self {
            Self::Width {
                function,
                written,
                wanted,
                parent,
            } => {
                let amount = if written < wanted { "little" } else { "much" };
                let place = place_under(parent.as_deref());
                format!(
                    "`{function} {written}` indents too {amount}. What this prints belongs {place}, which takes {wanted}."
                )
            }
            Self::Shift { key, by, parent, .. } => {
                let subject = key.as_deref().map_or("This line".to_owned(), backticked);
                let amount = if *by > 0 { "little" } else { "much" };
                let place = place_under(parent.as_deref());
                format!(
                    "{subject} is indented {} too {amount}. It belongs {place}.",
                    spaces(*by)
                )
            }
            Self::IndentInMidLine { .. } => {
                "`indent` starts no new line, so what this prints is joined to the text before it. `nindent` does."
                    .into()
            }
            Self::IndentedTwice { .. } => {
                "The spaces before this action are printed too, so its first line is indented twice.".into()
            }
            Self::MissingIndent { width } => {
                format!(
                    "What this prints is not indented. It needs `nindent {width}` to stand on lines of its own here."
                )
            }
            Self::Trim { marker } => {
                format!("`{marker}` removes the white space beside it, and so joins text that must stay apart.")
            }
            Self::MissingQuote => "This prints its value without quotes, so YAML does not read it as a string.".into(),
            Self::MissingQuoteOnBothSides { written } => format!(
                "This prints its value without quotes, so YAML does not read it as a string. {} lacks them in the \
                 values too, so Helm spells it another way.",
                backticked(written)
            ),
            Self::NeedlessQuote => "`quote` makes a string of this value, and the field does not take one.".into(),
            Self::MissingToYaml => {
                "This prints a map or a list as Go writes it, which is not YAML. It needs `toYaml`.".into()
            }
            Self::MissingBase64 => {
                "A value under a Secret's `data` must be base64, and this prints it as it is.".into()
            }
            Self::PrintsEmpty { printed } => format!(
                "The value is empty, so this prints {}, which cannot stand among other entries.",
                backticked(printed)
            ),
            Self::LostTopLevel => {
                "Inside `range` and `with`, `.` is not the top level, which is needed here. `$` always is.".into()
            }
            Self::SpacedBraces => "With a space between its braces, this is no action, and is printed as it is.".into(),
            Self::PipedTemplate => "What `template` prints cannot be piped. That of `include` can.".into(),
            Self::MisspeltKey { written, meant } => {
                format!(
                    "The chart looks for {} here, and this key is {}.",
                    backticked(meant),
                    backticked(written)
                )
            }
            Self::MisspeltField { written, meant } => {
                format!(
                    "The values have no {} here. Did you mean {}?",
                    backticked(written),
                    backticked(meant)
                )
            }
            Self::KeptDefault { key } => format!(
                "Helm merges these values with the chart's, so its {} stays, and the two cannot stand together. \
                 Only `null` removes a default.",
                backticked(key)
            ),
            Self::Repaired { diagnostic, .. } => diagnostic.message.clone(),
            Self::Fault { fault, .. } => fault.message(),
        }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Width {
                function,
                written,
                wanted,
                ..
            } => format!("Change `{function} {written}` to `{function} {wanted}`"),
            Self::Shift {
                key, by, further_lines, ..
            } => {
                let others = match further_lines {
                    0 => String::new(),
                    1 => " and the next line".to_owned(),
                    count => format!(" and the next {count} lines"),
                };
                let subject = key.as_deref().map_or("the line".to_owned(), backticked);
                let direction = if *by > 0 { "right" } else { "left" };
                format!("Move {subject}{others} {} to the {direction}", spaces(*by))
            }
            Self::IndentInMidLine { width } => format!("Change `indent` to `nindent {width}`"),
            Self::IndentedTwice { width } => format!("Use `{{{{-` with `nindent {width}`"),
            Self::MissingIndent { width } => format!("Indent what it prints by {width}"),
            Self::Trim { marker } => format!("Remove the `-` of `{marker}`"),
            Self::MissingQuote => "Add `| quote`".into(),
            Self::MissingQuoteOnBothSides { .. } => "Add `| quote`, and quote the value where it is written".into(),
            Self::NeedlessQuote => "Remove `| quote`".into(),
            Self::MissingToYaml => "Print it with `toYaml`".into(),
            Self::MissingBase64 => "Add `| b64enc`".into(),
            Self::PrintsEmpty { .. } => "Print it only if it is set, using `with`".into(),
            Self::SpacedBraces => "Remove the spaces between the braces".into(),
            Self::LostTopLevel => "Start from `$`".into(),
            Self::PipedTemplate => "Change `template` to `include`".into(),
            Self::MisspeltKey { written, meant } | Self::MisspeltField { written, meant } => change(written, meant),
            Self::KeptDefault { key } => format!("Add {}", backticked(&format!("{key}: null"))),
            Self::Repaired { title, .. } => title.clone(),
            Self::Fault { remedy, .. } => match remedy {
                Remedy::Insert(text) => format!("Add `{text}`"),
                Remedy::Remove(text) => format!("Remove this `{text}`"),
                Remedy::Convert(function) => format!("Pass it through `{function}`"),
                Remedy::AllowUnset(path) => format!("Let {} be unset", backticked(path)),
                Remedy::Replace { written, meant } => change(written, meant),
            },
        }
    }
}

fn change(written: &str, meant: &str) -> String {
    format!("Change {} to {}", backticked(written), backticked(meant))
}

fn place_under(parent: Option<&str>) -> String {
    parent.map_or("at the top level".to_owned(), |parent| {
        format!("inside {}", backticked(parent))
    })
}

fn spaces(by: isize) -> String {
    match by.unsigned_abs() {
        1 => "1 space".to_owned(),
        count => format!("{count} spaces"),
    }
}
