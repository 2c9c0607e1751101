//! What the server says of a manifest.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verdict {
    Accepted,
    /// There is at least one complaint.
    Refused(Vec<Complaint>),
}

/// A verdict, and the warnings that came with it.
pub(super) struct Answer {
    pub(super) verdict: Verdict,
    pub(super) warnings: Vec<String>,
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
        if is_after_validation(body) {
            return Self::Accepted;
        }
        let status: Value = serde_json::from_str(body).unwrap_or_default();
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
        let mut complaints = Vec::new();
        for line in output.lines() {
            if !line.starts_with("Warning:") && !is_after_validation(line) {
                complaints.push(Complaint {
                    field: String::new(),
                    message: line.to_owned(),
                });
            }
        }
        if complaints.is_empty() {
            Self::Accepted
        } else {
            Self::Refused(complaints)
        }
    }

    pub(super) fn is_accepted(&self) -> bool {
        *self == Self::Accepted
    }

    /// Whether a Pod is refused for naming a class that this cluster lacks. That happens before it is validated.
    pub(super) fn is_for_missing_class(&self) -> bool {
        self.complaints().iter().any(|complaint| {
            let message = &complaint.message;
            let lacks_priority_class =
                message.contains("no PriorityClass with name") && !message.contains("name system-");
            lacks_priority_class || (message.contains("RuntimeClass \"") && message.contains("not found"))
        })
    }

    pub(super) fn complaints(&self) -> &[Complaint] {
        match self {
            Self::Accepted => &[],
            Self::Refused(complaints) => complaints,
        }
    }

    pub(super) fn summary(&self) -> String {
        if self.is_accepted() {
            return "accepted".into();
        }
        let mut parts = Vec::new();
        for Complaint { field, message } in self.complaints() {
            parts.push(format!("{field} {message}").trim().to_owned());
        }
        parts.join("; ")
    }
}

/// A name clash, or a Pod's namespace that does not exist, is only noticed once the object itself has passed.
fn is_after_validation(complaint: &str) -> bool {
    ["\"AlreadyExists\"", "(AlreadyExists)", "failed to lookup namespace"]
        .iter()
        .any(|sign| complaint.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_state_of_the_cluster_is_not_a_refusal() {
        assert_eq!(
            Verdict::from_kubectl("Internal error occurred: failed to lookup namespace a"),
            Verdict::Accepted
        );
        assert_eq!(
            Verdict::from_status(r#"{"reason": "AlreadyExists"}"#),
            Verdict::Accepted
        );
        assert_eq!(
            Verdict::from_kubectl("Warning: old\nError from server (AlreadyExists): x"),
            Verdict::Accepted
        );
    }

    #[test]
    fn any_other_failure_has_a_complaint() {
        let invalid = r#"{"details": {"causes": [{"field": "spec.ports", "message": "none"}]}}"#;
        assert_eq!(Verdict::from_status(invalid).summary(), "spec.ports none");
        assert_eq!(Verdict::from_status("not JSON").summary(), "not JSON");
    }
}
