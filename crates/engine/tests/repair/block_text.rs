//! The text under a `|` comes through every shift and move as it was.

use manifix_engine::FixOptions;

use crate::harness::*;

/// Each with what may follow `value: `.
const BLOCKS: [&str; 6] = [
    "|+\n    a\n\n",
    "|2\n      deep\n    shallow\n",
    "|\n    all:\n    \tmake\n",
    "|\n    \u{3000}wide\n    \u{a0}\n    end\n",
    "|\n    a\n      \n    b\n      \n",
    ">-\n    # no comment\n\n    key: no key\n",
];

fn variables(block: &str) -> String {
    format!("env:\n- name: A\n  value: {block}")
}

#[track_caller]
fn assert_same_data(broken: &str, mended: &str) {
    let fixed = WORKSPACE.fix_text(broken, FixOptions::default());
    assert_eq!(
        data(&fixed.text),
        data(mended),
        "{broken}became\n{}by {:?}",
        fixed.text,
        offers(broken)
    );
}

#[test]
fn through_a_shift_to_either_side() {
    for block in BLOCKS.map(variables) {
        let mended = container(&block);
        assert_same_data(&pod(&block), &mended);
        let too_deep: String = block
            .lines()
            .map(|line| {
                if line.is_empty() {
                    "\n".into()
                } else {
                    format!("  {line}\n")
                }
            })
            .collect();
        assert_same_data(&container(&too_deep), &mended);
    }
}

#[test]
fn through_a_move_to_before_a_blank_line() {
    for block in BLOCKS.map(variables) {
        let broken = deployment(&block, "") + "\n      hostPID: true\n";
        let in_container: String = block
            .lines()
            .map(|line| {
                if line.is_empty() {
                    "\n".into()
                } else {
                    format!("        {line}\n")
                }
            })
            .collect();
        assert_same_data(&broken, &(deployment("", "") + &in_container + "      hostPID: true\n"));
    }
}

#[test]
fn a_body_level_with_its_key_ends_at_the_next_key_with_a_block() {
    assert_guess(
        &config_map("a.conf: |\nx {\n  y;\n}\nb.conf: |\nz {\n  w;\n}"),
        &config_map("a.conf: |\n  x {\n    y;\n  }\nb.conf: |\n  z {\n    w;\n  }"),
    );
}

#[test]
fn a_line_that_has_slipped_out_goes_back_in() {
    for (line, mended) in [
        ("EOF", config_map("run.sh: |\n  cat <<EOF\n  a\n  EOF\n  ls")),
        ("```", config_map("README: |\n  Run\n  ```\n  ls\n  ```\n  now.")),
        ("\tcc a.c", config_map("Makefile: |\n  all:\n  \tcc a.c\n  clean:")),
    ] {
        assert_guess(&mended.replace(&format!("\n    {line}"), &format!("\n{line}")), &mended);
    }
}

#[test]
fn the_last_line_of_a_certificate_is_no_separator() {
    let secret = object(
        "v1",
        "Secret",
        "stringData:\n  ca: |\n    -----BEGIN X-----\n    -----END X-----",
    );
    assert_sure(
        &format!("{secret}{}", config_map("a: b")),
        &format!("{secret}---\n{}", config_map("a: b")),
    );
}
