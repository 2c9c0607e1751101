//! Tells Go from YAML where no file name does.

use manifix_protocol::Role;

/// `Role::Go` or `Role::Sample`, if the text clearly looks like Go or like YAML.
pub(crate) fn role_by_looks(text: &str) -> Option<Role> {
    let has_line = |starts: &[&str]| {
        text.lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    let is_go = has_line(&["package ", "type ", "func ", "import (", "// +", "//+"]);
    match (
        is_go,
        has_line(&["apiVersion:", "kind:", "spec:"]) || text.trim_start().starts_with('{'),
    ) {
        (true, false) => Some(Role::Go),
        (false, true) => Some(Role::Sample),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_go_from_yaml_only_where_that_is_clear() {
        assert_eq!(role_by_looks("type FooSpec struct {\n}"), Some(Role::Go));
        assert_eq!(role_by_looks("kind: Foo\ntype: Opaque\n"), Some(Role::Sample));
        assert_eq!(role_by_looks("{\n  \"kind\": \"Foo\"\n}"), Some(Role::Sample));
        assert_eq!(role_by_looks("package a\nconst b = `\nkind: Pod\n`"), None);
        assert_eq!(role_by_looks(""), None);
    }
}
