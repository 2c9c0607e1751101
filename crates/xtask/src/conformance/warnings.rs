//! Compares the server's warnings with the checker's, rule by rule.

use manifix_engine::{Diagnostic, RuleCode};

use RuleCode::{
    AmbiguousAddress, BadKeyPair, DeprecatedAnnotation, DeprecatedField, DeprecatedLabel, DeprecatedVersion,
    DoubtfulValue, DuplicateItem, ExportedObject, FractionalBytes, Millibytes, NamelessObject, NoEffect,
    OverlappingPath, OverlappingPort, TooLargeToApply,
};

/// Words by which to know each of the server's warnings, and the rules that may foresee it. The first match counts.
const WARNINGS: &[(&str, &[RuleCode])] = &[
    ("annotation", &[DeprecatedAnnotation]),
    ("is deprecated in v1.", &[DeprecatedVersion]),
    ("IP address", &[AmbiguousAddress]),
    ("IP prefix", &[AmbiguousAddress]),
    ("IPv6 ", &[AmbiguousAddress]),
    ("CIDR value", &[AmbiguousAddress]),
    ("tls: ", &[BadKeyPair]),
    ("x509: ", &[BadKeyPair]),
    ("fractional byte", &[FractionalBytes, Millibytes]),
    ("overlapping paths", &[OverlappingPath]),
    ("port definition", &[OverlappingPort, DuplicateItem]),
    ("duplicate port name", &[OverlappingPort]),
    ("duplicate ", &[DuplicateItem]),
    ("hides previous definition", &[DuplicateItem]),
    ("null labelSelector", &[NoEffect]),
    ("is invalid, ", &[NoEffect]),
    ("invalid empty name", &[NoEffect]),
    ("no sources provided", &[NoEffect, RuleCode::DisabledField]),
    ("hostIP set without", &[NoEffect]),
    ("is ignored ", &[NoEffect]),
    ("unrecognized format", &[NoEffect]),
    ("a DNS label is recommended", &[DoubtfulValue]),
    ("negative value", &[DoubtfulValue]),
    ("In Indexed Jobs", &[DoubtfulValue]),
    ("domain-qualified finalizer", &[DoubtfulValue]),
    ("deprecated since", &[DeprecatedLabel]),
    ("node-role.kubernetes.io/control-plane", &[DeprecatedLabel]),
    ("deprecated", &[DeprecatedField]),
    ("CRON_TZ", &[DeprecatedField]),
];

/// The rules that claim no more than that the server warns.
const ECHOES: &[RuleCode] = &[
    AmbiguousAddress,
    BadKeyPair,
    DeprecatedAnnotation,
    DeprecatedField,
    DeprecatedLabel,
    DoubtfulValue,
    FractionalBytes,
    NoEffect,
    OverlappingPath,
    OverlappingPort,
];

/// The rules that claim that one kind of `kubectl apply` refuses the object.
const APPLY_REFUSALS: &[RuleCode] = &[DuplicateItem, ExportedObject, NamelessObject, TooLargeToApply];

/// Words by which to know a warning that the checker does not claim to foresee.
const EXCUSES: &[&str] = &[
    // The Pod Security level of the namespace.
    "PodSecurity",
    // Before 1.33 the server warns of text that is no address at all, even of a range with a space before it.
    "unable to parse IP",
    "ParseAddr(\" ",
    "unexpected character",
];

/// One way in which the warnings of the two differ.
#[derive(Debug, PartialEq)]
pub(super) enum Difference<'a> {
    /// The server gives this warning, and no rule foresees it.
    Missed(&'a str),
    /// The server gives no such warning.
    Unfounded(&'a Diagnostic),
}

/// The first difference, for an object that both accept.
pub(super) fn difference<'a>(server: &'a [String], checker: &'a [Diagnostic]) -> Option<Difference<'a>> {
    for warning in server {
        let is_foreseen = checker
            .iter()
            .any(|diagnostic| rules_of(warning).contains(&diagnostic.code));
        if !is_foreseen && !EXCUSES.iter().any(|excuse| warning.contains(excuse)) {
            return Some(Difference::Missed(warning));
        }
    }
    let is_given = |code: &RuleCode| server.iter().any(|warning| rules_of(warning).contains(code));
    let mut echoes = checker.iter().filter(|diagnostic| ECHOES.contains(&diagnostic.code));
    echoes.find(|echo| !is_given(&echo.code)).map(Difference::Unfounded)
}

fn rules_of(warning: &str) -> &'static [RuleCode] {
    let known = WARNINGS.iter().find(|(words, _)| warning.contains(words));
    known.map_or(&[], |(_, rules)| rules)
}

/// The first diagnostic that says that `kubectl apply` refuses the object.
pub(super) fn apply_refusal(checker: &[Diagnostic]) -> Option<&Diagnostic> {
    checker
        .iter()
        .find(|diagnostic| APPLY_REFUSALS.contains(&diagnostic.code))
}

#[cfg(test)]
mod tests {
    use manifix_engine::{Version, Workspace};

    use super::*;

    #[test]
    fn a_warning_must_be_foreseen_by_its_own_rule() {
        let service =
            "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 1}], externalName: b}}";
        let checker = Workspace::bundled(Version::v1(34)).check_text(service);
        let ignored = [r#"spec.externalName is ignored when spec.type is not "ExternalName""#.to_owned()];
        let unknown = ["something new".to_owned()];
        assert_eq!(difference(&ignored, &checker), None);
        assert_eq!(difference(&ignored, &[]), Some(Difference::Missed(&ignored[0])));
        assert_eq!(difference(&unknown, &checker), Some(Difference::Missed(&unknown[0])));
        assert_eq!(difference(&[], &checker), Some(Difference::Unfounded(&checker[0])));
    }
}
