//! Renders the engine's messages, which have names between backticks.

use yew::prelude::*;

/// What stands between backticks becomes `<code>`. A message quotes the user's text, so none of it is taken for markup.
pub(crate) fn prose(message: &str) -> Html {
    html! {
        for (plain, code) in split_at_backticks(message) {
            { plain }
            if let Some(code) = code { <code>{ code }</code> }
        }
    }
}

/// A longer text, with an empty line between its paragraphs.
pub(super) fn paragraphs(text: &str) -> Html {
    html! { for paragraph in text.trim().split("\n\n") { <p>{ prose(paragraph) }</p> } }
}

/// Runs of plain text, each with the code that follows it. A backtick without a partner stays as it is.
fn split_at_backticks(mut message: &str) -> Vec<(&str, Option<&str>)> {
    let mut pieces = Vec::new();
    while let Some((plain, rest)) = message.split_once('`')
        && let Some((code, rest)) = rest.split_once('`')
    {
        pieces.push((plain, Some(code)));
        message = rest;
    }
    pieces.push((message, None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_pairs_of_backticks() {
        assert_eq!(
            split_at_backticks("`a` in `名`."),
            [("", Some("a")), (" in ", Some("名")), (".", None)]
        );
    }

    #[test]
    fn keeps_a_lone_backtick() {
        assert_eq!(split_at_backticks("`a` and ` b"), [("", Some("a")), (" and ` b", None)]);
    }
}
