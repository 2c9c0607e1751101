//! A fix that several rules offer.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Fix, Span};

pub(super) fn change_to(text: &str, span: Span, is_sure: bool) -> Fix {
    let title = format!("Change to {}", backticked(text));
    Fix::new(title, is_sure, vec![Edit::replace(span, text)])
}
