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
}

#[test]
fn a_line_that_cannot_be_read_does_not_hide_the_fault_above_it() {
    let codes: Vec<_> = ENGINE.check(&container(" tty: true\n} what {")).iter().map(|found| found.code).collect();
    assert_eq!(codes.first(), Some(&"over-indented"));
}

#[test]
fn line_ends_that_only_yaml_sees_are_named_or_left_alone() {
    assert_sure(&pod("tty: true").replace('\n', "\r"), &container("tty: true"));
    assert_abstains(&container("tty: true\u{2028}    hostNetwork: true"));
}

#[test]
fn marks_go_only_if_every_line_has_one() {
    let clean = service("type: NodePort");
    let marked = |mark: &dyn Fn(usize) -> String| -> String {
        clean.lines().enumerate().map(|(index, line)| format!("{}{line}\n", mark(index))).collect()
    };
    assert_sure(&marked(&|_| "> ".into()), &clean);
    assert_sure(&marked(&|_| "+".into()), &clean);
    assert_sure(&marked(&|index| format!("{:>4}  ", index + 7)), &clean);
    assert!(ENGINE.check(&marked(&|index| "> ".repeat(index % 2))).iter().all(|found| found.code != "stray-text"));
}

#[test]
fn prose_around_a_manifest_is_kept_as_comments() {
    let clean = service("");
    let post = format!("Here is my file:\n```yaml\n{clean}```\nIt does not work.\n");
    assert_sure(&post, &format!("# Here is my file:\n{clean}# It does not work.\n"));
    assert_sure(&format!("a.yaml\n{clean}$ kubectl apply\n"), &format!("# a.yaml\n{clean}# $ kubectl apply\n"));
    assert_sure(&clean.replacen("apiVersion: ", "apiVersion = ", 1), &clean);
    assert_abstains(&container("..."));
}

#[test]
fn lost_line_breaks_come_back_unless_a_comment_hides_them() {
    let clean = container("args: [a, 'b: c']\nworkingDir: /srv");
    let joined = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    assert_sure(&joined(&clean), &clean);
    assert_sure(&clean.replace('\n', "\\n"), &clean);
    assert_sure(&clean.replace("metadata:\n  name", "metadata: name"), &clean);
    assert!(ENGINE.check(&joined(&container("# why\ntty: true"))).iter().all(|found| found.code != "lost-indentation"));
}

#[test]
fn broken_json_gets_no_layout() {
    let broken = "{\n \"apiVersion\": \"v1\"\n \"kind\": \"Namespace\"\n}\n";
    assert_eq!(
        Vec::from_iter(ENGINE.check(broken).iter().map(|found| (found.code, found.fixes.len()))),
        [("syntax", 0)]
    );
}

#[test]
fn a_comment_as_javascript_writes_it_becomes_one_of_yaml() {
    let json = "// first\n{\n  \"apiVersion\": \"v1\",\n  // why\n  \"kind\": \"Namespace\",\n  \"metadata\": {\"name\": \"a\"}\n}\n";
    assert_sure(json, &json.replace("//", "# //"));
    let script = config_map("run.js: |\n  // kept\n  go()");
    assert_sure(&format!("// a/b\n{script}"), &format!("# // a/b\n{script}"));
}
