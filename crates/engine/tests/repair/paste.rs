use manifix_diagnostic::RuleCode;
use manifix_engine::FixOptions;
use serde_json::json;

use crate::harness::*;

#[test]
fn missing_spaces() {
    assert_guess(
        &container("env:\n- name: A\n-name:B"),
        &container("env:\n- name: A\n- name: B"),
    );
    assert_sure(
        &container("args:\n- host:80\ntty:true"),
        &container("args:\n- host:80\ntty: true"),
    );
}

#[test]
fn invisible_characters_go_only_where_they_break_the_structure() {
    let mended = config_map("a: one\u{a0}two # x\u{a0}y\nb: z");
    assert_sure(&mended.replace("  ", "\u{a0}\u{a0}"), &mended);
    assert_sure(
        &mended.replace("b: z", "b:\u{a0}z").replace("kind", "\u{200b}kind"),
        &mended,
    );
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
    assert_guess(
        &config_map("a: \"one # first\nb: \"two\""),
        &config_map("a: \"one\" # first\nb: \"two\""),
    );
    assert_sure(&config_map("a: \"one”\nb: x"), &config_map("a: \"one\"\nb: x"));
    assert_sure(
        &container("args: [\"a,b\", \"c]\ntty: true"),
        &container("args: [\"a,b\", \"c\"]\ntty: true"),
    );
    assert_sure(
        &config_map("a: \"one\n  two\"\nb: 2"),
        &config_map("a: \"one\n  two\"\nb: \"2\""),
    );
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
    assert_guess(&format!("kubectl apply -f - <<'END'\n{mended}END\n"), &mended);
    assert_guess(&format!("```yaml\n{mended}```\n"), &mended);
}

#[test]
fn a_line_that_cannot_be_read_does_not_hide_the_fault_above_it() {
    let codes: Vec<_> = WORKSPACE
        .check_text(&container(" tty: true\n} what {"))
        .iter()
        .map(|found| found.code.as_str())
        .collect();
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
        clean
            .lines()
            .enumerate()
            .map(|(index, line)| format!("{}{line}\n", mark(index)))
            .collect()
    };
    assert_guess(&marked(&|_| "> ".into()), &clean);
    assert_guess(&marked(&|_| "+".into()), &clean);
    assert_guess(&marked(&|index| format!("{:>4}  ", index + 7)), &clean);
    assert!(
        WORKSPACE
            .check_text(&marked(&|index| "> ".repeat(index % 2)))
            .iter()
            .all(|found| found.code != RuleCode::StrayText)
    );
}

#[test]
fn prose_around_a_manifest_is_kept_as_comments() {
    let clean = service("");
    let post = format!("Here is my file:\n```yaml\n{clean}```\nIt does not work.\n");
    assert_guess(&post, &format!("# Here is my file:\n{clean}# It does not work.\n"));
    assert_guess(
        &format!("a.yaml\n{clean}$ kubectl apply\n"),
        &format!("# a.yaml\n{clean}# $ kubectl apply\n"),
    );
    assert_guess(&clean.replacen("apiVersion: ", "apiVersion = ", 1), &clean);
    assert_abstains(&container("..."));
}

#[test]
fn lost_line_breaks_come_back_unless_a_comment_hides_them() {
    let clean = container("args: [a, 'b: c']\nworkingDir: /srv");
    let joined = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    assert_guess(&joined(&clean), &clean);
    assert_guess(&clean.replace('\n', "\\n"), &clean);
    assert_sure(&clean.replace("metadata:\n  name", "metadata: name"), &clean);
    assert!(
        WORKSPACE
            .check_text(&joined(&container("# why\ntty: true")))
            .iter()
            .all(|found| found.code != RuleCode::LostIndentation)
    );
}

#[test]
fn broken_json_gets_no_layout() {
    let broken = "{\n \"apiVersion\": \"v1\"\n \"kind\": \"Namespace\"\n}\n";
    assert_eq!(
        Vec::from_iter(
            WORKSPACE
                .check_text(broken)
                .iter()
                .map(|found| (found.code.as_str(), found.fixes.len()))
        ),
        [("syntax", 0)]
    );
}

#[test]
fn a_comment_as_javascript_writes_it_becomes_one_of_yaml() {
    let json = "// first\n{\n  \"apiVersion\": \"v1\",\n  // why\n  \"kind\": \"Namespace\",\n  \"metadata\": {\"name\": \"a\"}\n}\n";
    assert_guess(json, &json.replace("//", "# //"));
    let script = config_map("run.js: |\n  // kept\n  go()");
    assert_guess(&format!("// a/b\n{script}"), &format!("# // a/b\n{script}"));
}

#[test]
fn a_doubled_quote_goes() {
    assert_sure(&config_map("a: \"x:y\"\"\nb: z"), &config_map("a: \"x:y\"\nb: z"));
    assert_sure(&config_map("a: \"\"x\""), &config_map("a: \"x\""));
}

#[test]
fn quotes_inside_a_value_stay_where_they_are() {
    let items = |text: &str| {
        data(&WORKSPACE.fix_text(&container(text), guessing()).text).unwrap()[0]["spec"]["containers"][0]["args"]
            .clone()
    };
    assert_eq!(items("args:\n- \"$IN\" > \"$OUT\""), json!(["\"$IN\" > \"$OUT\""]));
    assert_eq!(items("args:\n- log \"a: b # c\""), json!(["log \"a: b # c\""]));
    assert_eq!(
        items("args: [\"-c\", \"cp \"a\" \"b\"\"]"),
        json!(["-c", "cp \"a\" \"b\""])
    );
    assert_eq!(items("args:\n- run\n-x"), json!(["run", "-x"]));
}

#[test]
fn wrapped_base64_is_joined() {
    let (line, end) = ("QUJD".repeat(19), "QQ==");
    let secret =
        |gap: &str| object("v1", "Secret", "data:") + &format!("  a: {line}{gap}{line}{gap}{end}\n  b: {end}\n");
    for gap in ["\n", "\n  ", "\n    "] {
        assert_guess(&secret(gap), &secret(""));
    }
}

#[test]
fn a_line_break_between_two_entries_comes_back() {
    let mended = container("workingDir: /srv\ntty: true");
    for gap in [" ", "    "] {
        assert_guess(&mended.replace("\n    tty", &format!("{gap}tty")), &mended);
    }
    assert_guess(&mended.replace("\n    workingDir", "workingDir"), &mended);
    let labelled = config_map("a: b").replace(
        "  name: app\n",
        "  name: app\n  labels:\n    a.io/x: p\n    a.io/y: q\n",
    );
    assert_guess(&labelled.replace("p\n    a.io", "pa.io"), &labelled);
    assert_guess(&format!("# Ours.{mended}"), &format!("# Ours.\n{mended}"));
    assert_guess(
        &config_map("a: see the name: web"),
        &config_map("a: \"see the name: web\""),
    );
}

#[test]
fn a_command_above_a_manifest_is_never_deleted() {
    let (command, clean) = ("kubectl create secret generic a --from-literal=b=c\n", service(""));
    assert_guess(
        &format!("{command}cat <<EOF | kubectl apply -f -\n{clean}EOF\n"),
        &format!("# {command}{clean}"),
    );
}

#[test]
fn what_go_printed_is_named_and_written_as_yaml() {
    let printed = container("resources: map[claims:[] limits:map[cpu:2 memory:1Gi]] # ours");
    assert_eq!(WORKSPACE.check_text(&printed)[0].code.as_str(), "printed-go-value");
    assert_guess(
        &printed,
        &container("# ours\nresources:\n  claims: []\n  limits:\n    cpu: 2\n    memory: 1Gi"),
    );
    assert_guess(&container("resources: <nil>"), &container("resources: null"));
}

fn guessing() -> FixOptions {
    FixOptions::default().guess(true)
}
