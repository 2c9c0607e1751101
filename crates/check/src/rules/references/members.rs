//! What the rules on ports and keys share: when a member is known to be missing, and which one was meant.

use manifix_diagnostic::{FileDiagnostic, RuleId};

use super::index::{Index, Matches};
use super::likeness::{is_typo, likeliest};
use super::source::{Placed, Scope};
use super::summary::{Class, Link, Object, Scalar, is_literal};

/// A port or a key that an object asks of those that one of its links leads to.
pub(super) struct Request<'r, 's> {
    pub(super) index: &'r Index<'s>,
    pub(super) from: &'r Placed<'s>,
    pub(super) link: &'s Link,
    pub(super) matches: &'r Matches<'s>,
    pub(super) written: &'r Scalar,
}

impl<'s> Request<'_, 's> {
    /// The objects that the link was meant for, if there is evidence of that and none `has` the member. Never empty.
    pub(super) fn holders_without(&self, has: &dyn Fn(&Object) -> bool) -> Option<Vec<&'s Placed<'s>>> {
        let Matches { scope, objects } = self.matches;
        let may_have = |holder: &&Placed| has(holder) || holder.is_open || self.may_be_misread(holder);
        if objects.iter().any(may_have) || !is_literal(&self.written.text) {
            return None;
        }
        let mut holders = objects.clone();
        holders.retain(|holder| self.link.reaches(holder) && (scope.is_near() || self.is_meant_from_afar(holder)));
        let first = holders.first()?;

        for other in self.index.matches(self.from, self.link, Scope::Workspace)? {
            // A copy elsewhere that has a referrer of its own, as in `prod/` beside `dev/`, is no help to this one.
            let is_separate = scope.is_near() && !other.shares(Scope::Folder, self.from) && other.is_taken(self.from);
            if has(other) && !is_separate {
                return None;
            }
        }
        let may_be_patched_in = self.index.may_be_supplied(first, &self.written.text);
        (!may_be_patched_in).then_some(holders)
    }

    /// A port or a key that is in the wrong place has an error already. Within a file, a Service is told all the same.
    fn may_be_misread(&self, holder: &Placed) -> bool {
        holder.source.has_errors && (self.from.class != Class::Service || self.matches.scope != Scope::File)
    }

    /// Unrelated examples often share a name such as `web`, so outside the folder a match alone is not enough.
    fn is_meant_from_afar(&self, holder: &Placed) -> bool {
        let has_typo = || {
            holder
                .member_names()
                .any(|name| is_typo(&self.written.text, &name.text))
        };
        match self.matches.scope {
            Scope::Workspace => false,
            _ if self.link.shares_named_namespace(holder) => self.matches.objects.len() == 1 || has_typo(),
            Scope::Neighborhood => has_typo(),
            _ => false,
        }
    }

    /// A diagnostic that offers the likeliest of the holders' names, leaving out those that are `ruled_out`.
    pub(super) fn report(
        &self,
        rule: RuleId,
        message: String,
        holders: &[&Placed],
        ruled_out: &dyn Fn(&str) -> bool,
    ) -> Option<FileDiagnostic> {
        let mut names = Vec::new();
        let mut owners = Vec::new();
        for holder in holders {
            for name in holder.member_names().filter(|name| !ruled_out(&name.text)) {
                names.push(name);
                owners.push(holder);
            }
        }
        match likeliest(&self.written.text, &names) {
            Some(index) => self.report_with_fix(rule, message, owners[index], names[index]),
            None => self.report_without_fix(rule, message, holders[0]),
        }
    }

    pub(super) fn report_with_fix(
        &self,
        rule: RuleId,
        message: String,
        holder: &Placed,
        meant: &Scalar,
    ) -> Option<FileDiagnostic> {
        let label = match holder.class {
            Class::Workload => "they have this one",
            _ => "it has this one",
        };
        let mut diagnostic = self.from.report(rule, self.written, message)?;
        diagnostic.labels.extend(holder.label(meant, label));
        diagnostic
            .fixes
            .extend(self.from.replacement(self.written, &meant.text));
        Some(diagnostic)
    }

    pub(super) fn report_without_fix(&self, rule: RuleId, message: String, holder: &Placed) -> Option<FileDiagnostic> {
        let mut diagnostic = self.from.report(rule, self.written, message)?;
        diagnostic.labels.extend(holder.label(&holder.name, "defined here"));
        Some(diagnostic)
    }
}
