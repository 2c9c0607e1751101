//! What the server says of a manifest.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verdict {
    Accepted,
    /// Never without a complaint.
    Refused(Vec<Complaint>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Complaint {
    /// Such as `spec.ports[0].name`; empty if the server names none.
    pub(super) field: String,
    pub(super) message: String,
}

impl Verdict {
    /// Reads the body of a response that is not a success.
    pub(super) fn from_status(body: &str) -> Self {
        let status: Value = serde_json::from_str(body).unwrap_or_default();
        // Validation runs before storage, so a name clash means that the object itself passed.
        if status["reason"] == "AlreadyExists" {
            return Self::Accepted;
        }
        let complaint = |cause: &Value| Complaint {
            field: cause["field"].as_str().unwrap_or_default().to_owned(),
            message: cause["message"].as_str().unwrap_or(body).to_owned(),
        };
        match status["details"]["causes"].as_array() {
            Some(causes) if !causes.is_empty() => Self::Refused(causes.iter().map(complaint).collect()),
            _ => Self::Refused(vec![complaint(&status)]),
        }
    }

    /// Reads the standard error of a kubectl that failed.
    pub(super) fn from_kubectl(output: &str) -> Self {
        let is_complaint = |line: &&str| !line.starts_with("Warning:") && !line.contains("(AlreadyExists)");
        let complaint = |line: &str| Complaint { field: String::new(), message: line.to_owned() };
        let complaints: Vec<_> = output.lines().filter(is_complaint).map(complaint).collect();
        if complaints.is_empty() { Self::Accepted } else { Self::Refused(complaints) }
    }

    pub(super) fn complaints(&self) -> &[Complaint] {
        match self {
            Self::Accepted => &[],
            Self::Refused(complaints) => complaints,
        }
    }

    pub(super) fn summary(&self) -> String {
        let line = |Complaint { field, message }: &Complaint| format!("{field} {message}").trim().to_owned();
        match self {
            Self::Accepted => "accepted".into(),
            Self::Refused(complaints) => complaints.iter().map(line).collect::<Vec<_>>().join("; "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_clash_is_not_a_refusal() {
        assert_eq!(Verdict::from_status(r#"{"reason": "AlreadyExists"}"#), Verdict::Accepted);
        assert_eq!(Verdict::from_kubectl("Warning: old\nError from server (AlreadyExists): x"), Verdict::Accepted);
    }

    #[test]
    fn any_other_failure_has_a_complaint() {
        let invalid = r#"{"details": {"causes": [{"field": "spec.ports", "message": "none"}]}}"#;
        assert_eq!(Verdict::from_status(invalid).summary(), "spec.ports none");
        assert_eq!(Verdict::from_status("not JSON").summary(), "not JSON");
    }
}
