//! Seeded manifests that use the whole range of YAML, and seeded damage to them.

use fastrand::Rng;

/// What may follow `value: `, with any further lines indented from that key.
const STRINGS: [&str; 14] = [
    "plain words",
    "http://a.example:80/b#c",
    "'it''s: #1'",
    "\"tab\\there \\\"q\\\"\"",
    "\"1.10\"",
    "\"wrapped\n  over lines\"",
    "plain and\n  wrapped",
    "|\n  #!/bin/sh\n  cat <<EOF\n  name: x\n  EOF",
    "|+\n  kept\n\n",
    "|2\n      deep\n  shallow",
    "|-\n  all:\n  \tmake\n    \n  \u{3000}end",
    ">\n  folded\n\n  - text",
    "!!str 5",
    "*word",
];

fn indented(text: &str, columns: usize) -> String {
    let indent = |line: &str| {
        if line.is_empty() {
            "\n".into()
        } else {
            format!("{:columns$}{line}\n", "")
        }
    };
    text.lines().map(indent).collect()
}

fn item(text: &str) -> String {
    format!("- {}", &indented(text, 2)[2..])
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn container(rng: &mut Rng, index: usize) -> String {
    let mut text = format!(
        "name: c{index} # container {index}\nimage: {}\n",
        pick(rng, &["a:1", "'b'", "\"c\""])
    );
    text += pick(
        rng,
        &[
            "",
            "args: [a, \"b, c\", '-d']\n",
            "args:\n- -v\n- --at=x:1\n",
            "command:\n  - run\n",
        ],
    );
    text += "env:\n";
    for variable in 0..rng.usize(1..3) {
        text += &item(&format!("name: V{variable}\nvalue: {}\n", pick(rng, &STRINGS)));
    }
    text += match (index, rng.bool()) {
        (0, _) => "securityContext: &context\n  runAsUser: 1\n  privileged: false\n",
        (_, true) => "securityContext: *context\n",
        (_, false) => "securityContext:\n  <<: *context\n  runAsGroup: 2\n",
    };
    let ports = format!("# the port\nports:\n- containerPort: 8{index}\n  protocol: UDP\n");
    text + pick(rng, &["", "tty: true\n", &ports])
}

fn pod(rng: &mut Rng) -> String {
    let containers: String = (0..rng.usize(1..3)).map(|index| item(&container(rng, index))).collect();
    let head =
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: &word web\n  labels: {app: web}\nspec:\n  hostPID: true\n";
    format!(
        "{head}  containers:\n{}  restartPolicy: Never\n",
        indented(&containers, pick(rng, &["  ", "    "]).len())
    )
}

fn config_map(rng: &mut Rng) -> String {
    let entries: String = (0..rng.usize(1..4))
        .map(|index| format!("file{index}.txt: {}\n", pick(rng, &STRINGS)))
        .collect();
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: &word files\ndata:\n{}immutable: true\n",
        indented(&entries, 2)
    )
}

/// A valid manifest: one object, several documents, or a `List`.
pub(crate) fn manifest(rng: &mut Rng) -> String {
    let objects: Vec<_> = (0..rng.usize(1..3))
        .map(|index| {
            let object = if rng.bool() { pod(rng) } else { config_map(rng) };
            // Two objects with one name would be duplicates.
            object.replacen("&word ", &format!("&word {}", "other-".repeat(index)), 1)
        })
        .collect();
    if rng.u8(..3) > 0 {
        return objects.join("---\n");
    }
    format!(
        "apiVersion: v1\nkind: List\nitems:\n{}",
        objects.iter().map(|object| item(object)).collect::<String>()
    )
}

/// One slip of the hand on a line that holds a key or an item. It loses nothing, so the data can be had back.
pub(crate) fn damage(rng: &mut Rng, text: &str) -> String {
    let structural: Vec<_> = manifix_yaml::outline::structural_lines(text).collect();
    let candidates: Vec<_> = structural
        .iter()
        .filter(|it| it.content.contains(": ") || it.content.ends_with(':'))
        .collect();
    let line = candidates[rng.usize(..candidates.len())];
    let column = line.indent.len();
    let is_below = |other: &manifix_yaml::outline::Line| other.content.is_empty() || other.indent.len() > column;
    let block_length: usize = manifix_yaml::outline::lines(&text[line.end..])
        .take_while(is_below)
        .map(|it| it.end - it.start)
        .sum();
    let (own, block) = (&text[line.start..line.end], &text[line.start..line.end + block_length]);
    let outdented = |text: &str, by: usize| -> String {
        let spaces = |line: &str| line.len() - line.trim_start_matches(' ').len();
        text.split_inclusive('\n')
            .map(|line| &line[spaces(line).min(by).min(column)..])
            .collect()
    };
    let (replaced, damaged) = match rng.u8(..9) {
        0 => (own, indented(own, rng.usize(1..4))),
        1 => (own, outdented(own, rng.usize(1..4))),
        2 => (block, indented(block, rng.usize(1..5))),
        3 => (block, outdented(block, rng.usize(1..5))),
        4 => (own, own.replacen("  ", "\t", 1).replace("\t ", "\t")),
        5 => (own, own.replacen(": ", pick(rng, &[":", "：", ":\u{a0}"]), 1)),
        6 => (own, own.replacen("- ", "  ", 1)),
        7 => (
            own,
            own.replacen("me:", "em:", 1)
                .replacen("lue:", "ule:", 1)
                .replacen("mage:", "mag:", 1),
        ),
        _ => (
            own,
            own.replacen(": true", ": \"true\"", 1)
                .replacen(": 80", ": '80'", 1)
                .replacen("\"1.10\"", "1.10", 1),
        ),
    };
    [&text[..line.start], &damaged, &text[line.start + replaced.len()..]].concat()
}

/// Any one edit, which may well lose something: a character or a line that is dropped, doubled or replaced.
pub(crate) fn mangle(rng: &mut Rng, text: &str) -> String {
    let start = text.floor_char_boundary(rng.usize(..text.len()));
    let end = text.floor_char_boundary(start + pick(rng, &["", "", "1", "12", "123456"]).len());
    let inserted = pick(
        rng,
        &[
            "", "", " ", "  ", "\n", "\"", "'", "-", "- ", ":", ": ", "#", "|", "*", "&", "\t", "[", "un",
        ],
    );
    [&text[..start], inserted, &text[end..]].concat()
}
