//! Which role a pasted text should have, where no file name tells.

use manifix_filetype::Language;
use manifix_protocol::Role;

/// `Role::Go` or `Role::Sample`, if the text shows its language.
pub(crate) fn role_by_looks(text: &str) -> Option<Role> {
    match Language::of_text(text)? {
        Language::Go => Some(Role::Go),
        Language::Yaml | Language::Markdown => Some(Role::Sample),
    }
}
