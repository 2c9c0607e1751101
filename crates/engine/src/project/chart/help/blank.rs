//! Turns a template into YAML of the same length, so that the help for manifests works on its literal text.

use manifix_helm::library;
use manifix_helm::template::syntax::Template;

/// Stands in for an action that prints a key, or the start of a word.
const FILLER: char = 'x';

pub(super) fn without_actions(text: &str) -> String {
    let template = Template::of_file(None, text.as_bytes(), library());
    let mut yaml = String::with_capacity(text.len());
    for action in template.actions() {
        let span = action.tag.span;
        let (Some(before), Some(inside)) = (text.get(yaml.len()..span.start), text.get(span.range())) else {
            continue;
        };
        yaml += before;
        let is_glued_to_text = text[span.end..].starts_with(|c: char| !c.is_whitespace() && c != '{');
        let is_word = action.prints() && is_glued_to_text && !inside.contains('\n');
        for byte in inside.bytes() {
            yaml.push(match byte {
                b'\n' | b'\r' => char::from(byte),
                _ if is_word => FILLER,
                _ => ' ',
            });
        }
    }
    let copied = yaml.len();
    yaml + &text[copied..]
}
