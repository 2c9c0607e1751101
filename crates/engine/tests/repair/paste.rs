use crate::harness::*;

#[test]
fn missing_spaces() {
    assert_sure(&container("env:\n- name: A\n-name:B"), &container("env:\n- name: A\n- name: B"));
    assert_sure(&container("args:\n- host:80\ntty:true"), &container("args:\n- host:80\ntty: true"));
}

#[test]
fn invisible_characters_go_only_where_they_break_the_structure() {
    let mended = config_map("a: one\u{a0}two # x\u{a0}y\nb: z");
    assert_sure(&mended.replace("  ", "\u{a0}\u{a0}"), &mended);
    assert_sure(&mended.replace("b: z", "b:\u{a0}z").replace("kind", "\u{200b}kind"), &mended);
}

#[test]
fn full_width_punctuation_leaves_chinese_text_alone() {
    assert_sure(
        &config_map("title：标题：你好 # 注意：保留\nnote: 甲，乙"),
        &config_map("title: 标题：你好 # 注意：保留\nnote: 甲，乙"),
    );
    assert_sure(&container("args: [\"a\"，\"b\"]"), &container("args: [\"a\",\"b\"]"));
}

#[test]
fn unclosed_quotes_and_brackets() {
    assert_sure(&config_map("a: \"one # first\nb: \"two\""), &config_map("a: \"one\" # first\nb: \"two\""));
    assert_sure(&config_map("a: \"one”\nb: x"), &config_map("a: \"one\"\nb: x"));
    assert_sure(&container("args: [\"a,b\", \"c]\ntty: true"), &container("args: [\"a,b\", \"c\"]\ntty: true"));
    assert_sure(&config_map("a: \"one\n  two\"\nb: 2"), &config_map("a: \"one\n  two\"\nb: \"2\""));
}

#[test]
fn bad_and_missing_separators() {
    let joined = |separator: &str| format!("{}{separator}# the service\n{}", config_map("a: b"), service(""));
    for separator in ["----\n", "--\n", " ---\n", "—\n", ""] {
        assert_sure(&joined(separator), &joined("---\n"));
    }
}

#[test]
fn shell_and_markdown_around_the_text() {
    let mended = config_map("run.sh: |\n  cat <<EOF\n  ```\n  EOF");
    assert_sure(&format!("kubectl apply -f - <<'END'\n{mended}END\n"), &mended);
    assert_sure(&format!("```yaml\n{mended}```\n"), &mended);
    assert_abstains(&format!("Here is the file\n{mended}"));
}

#[test]
fn a_line_that_cannot_be_read_does_not_hide_the_fault_above_it() {
    let codes: Vec<_> = ENGINE.check(&container(" tty: true\n} what {")).iter().map(|found| found.code).collect();
    assert_eq!(codes.first(), Some(&"over-indented"));
}
