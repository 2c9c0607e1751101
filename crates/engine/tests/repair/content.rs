//! What a file is, and what follows from that.

use manifix_engine::{Content, File, FixOptions, Stop};

use crate::harness::*;

const SOPS_BLOCK: &str = "sops:\n  mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]\n  version: 3.9.0\n";

#[track_caller]
fn assert_all_are(content: Content, texts: &[&str]) {
    for text in texts {
        let mut workspace = WORKSPACE.clone();
        let file = workspace.add(File::new("a.yaml", *text));
        assert_eq!(workspace.classify(file), Some(content), "{text}");
        if content != Content::Manifest {
            assert_untouched(text);
        }
    }
}

#[test]
fn other_tools_files_are_told_apart_and_never_written() {
    assert_all_are(
        Content::OtherTool,
        &[
            "name: ci\non: [push]\njobs:\n  build:\n\truns-on: linux\n",
            "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
            "kind: StatefulSet\nreplicaCount: 2\nlabels: {}\n",
            "image: a\nextraDeploy:\n- apiVersion: v1\n  kind: Secret\n  metadata:\n    name: a\n",
            "apiVersion: v1\nkind: Config\npreferences: {}\n",
            "apiVersion: install.istio.io/v1alpha1\nkind: IstioOperator\nspec:\n  profile: minimal\n",
            "apiVersion: v1\nkind: Template\nmetadata:\n  name: a\nobjects: []\n",
            "apiVersion: tool/v3\nkind: Pipeline\nmetadata:\n  name: a\n  owner: b\n",
            "apiVersion: backstage.io/v1alpha1\nkind: API\nmetadata:\n  name: a\n  description: b\n",
            "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 9\n",
            "{\n  // options\n  \"version\": 1,\n  \"data\": {\"kind\": \"a\"}\n}\n",
            "kind: role\nversion: v7\nmetadata:\n  name: a\nspec: {}\n",
            "apiVersion: slo/v1\nkind: Service\nmetadata:\n  name: a\nspec: {}\n",
            "- hosts: all\n  tasks: []\n",
            r#"[{"tag": "v5", "body": "Set apiVersion: v1 and kind: Pod in the metadata: block"}]"#,
            "[\n  {\n    \"body\": \"apiVersion: v1\",\n    \"note\": \"kind: Pod\"\n  }\n]\n",
        ],
    );
}

#[test]
fn a_damaged_manifest_is_not_taken_for_another_tools_file() {
    let clean = config_map("a: b");
    let numbered: String = clean
        .lines()
        .enumerate()
        .map(|(index, line)| format!("{index} {line}\n"))
        .collect();
    assert_all_are(
        Content::Manifest,
        &[
            &clean.replace("apiVersion", "qqapiVersion"),
            &clean.replace("kind: ConfigMap\n", ""),
            r#"[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}]"#,
            &clean.replace("ConfigMap", "cm"),
            &clean.replace("v1", "core/v1"),
            &clean.replace(": ", "："),
            &clean.replace('\n', " "),
            &clean.replace("\n  ", "\n"),
            &clean.replace("\nkind", "\n  kind"),
            &numbered,
            "metadata:\n  name: a\n  apiVersion: v1\n  kind: Secret\n",
            "kind: List\nitems: []\nitem: a\n",
            "apiVersion: app/v1\nkind: Deploy\nmetadata:\n  name: a\n",
            "apiVersion: networking.k8s.io/v2\nkind: Ingress\nspec: {}\n",
            "{\"apiVersion\": \"v1\" \"kind\": \"Pod\", \"metadata\": {}}",
            "{\n  \"apiVersion\": \"v1\"\n  \"kind\": \"Pod\",\n  \"metadata\": {}\n}",
            &object("shop.example.com/v1", "Basket", ""),
        ],
    );
}

#[test]
fn patches_templates_and_conflicts_are_never_written() {
    let typo = container("ttY: true");
    assert_all_are(Content::Patch, &[&container("$patch: delete\nttY: true")]);
    assert_all_are(
        Content::Template,
        &[
            &format!("{typo}---\n{{{{- if .Values.a }}}}\n"),
            &container("#@ if a:\nttY: true"),
        ],
    );
    assert_all_are(
        Content::Conflict,
        &[&format!("{typo}---\n<<<<<<< HEAD\na: b\n=======\n>>>>>>> main\n")],
    );
    assert_all_are(Content::WebPage, &["\n<!DOCTYPE html>\n<p>kind: Pod</p>\n"]);
    assert_all_are(Content::Nothing, &["", "# a\n---\n"]);
}

#[test]
fn another_tools_document_is_left_alone_beside_a_manifest() {
    let both = |key: &str| {
        format!(
            "apiVersion: v1\nkind: Config\nusers: []\n---\n{}",
            container(&format!("{key}: true"))
        )
    };
    let fixed = WORKSPACE.fix_text(&both("ttY"), FixOptions::default().guess(true));
    assert_eq!(
        (fixed.text, fixed.stop),
        (both("tty"), Some(Stop::Protected(Content::Manifest)))
    );
}

#[test]
fn an_encrypted_file_is_judged_as_far_as_it_can_be_read() {
    let secret = object(
        "v1",
        "Secret",
        "data:\n  a: ENC[AES256_GCM,data:YQ==,iv:aXY=,tag:dGFn,type:str]",
    ) + SOPS_BLOCK;
    let said = |text: &str| {
        Vec::from_iter(
            WORKSPACE
                .check_text(text)
                .iter()
                .map(|found| (found.code.as_str(), found.fixes.len())),
        )
    };
    assert_eq!(said(&secret), [("encrypted", 0)]);
    let misspelt = secret.replace("\ndata:", "\ndtaa:");
    assert_eq!(said(&misspelt), [("unknown-field", 0), ("encrypted", 0)]);
    assert_all_are(
        Content::Encrypted,
        &[
            &misspelt,
            &secret.replace("  name", "\tname"),
            &format!("{}---\n{secret}", pod("ttY: true")),
        ],
    );
}
