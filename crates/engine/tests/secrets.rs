//! What is kept out of drafts and links, and what is not.

use std::sync::LazyLock;

use manifix_engine::{Language, Version, Workspace};

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::NEWEST));

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\ndata:\n  password: hunter2\n";
const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  colour: blue\n";
const BODY: &str = "MIIEvQIBADANBgkqhunter2AQEFAASC";

fn key() -> String {
    format!("-----BEGIN RSA PRIVATE KEY-----\n{BODY}\nhunter2=\n-----END RSA PRIVATE KEY-----\n")
}

/// Also shows that nothing is left to take out.
#[track_caller]
fn kept(text: &str) -> String {
    let kept = WORKSPACE
        .without_secrets(text, Language::Yaml)
        .unwrap_or_else(|| panic!("nothing was found in\n{text}"));
    assert!(!kept.contains("hunter2"), "{text}\nleft\n{kept}");
    assert_eq!(WORKSPACE.without_secrets(&kept, Language::Yaml), None);
    kept
}

#[test]
fn a_secret_is_found_however_it_is_written_or_broken() {
    for (right, wrong) in [
        ("kind: Secret", "kind: Secert"),
        ("kind: Secret", "kind: Sec"),
        ("kind: Secret", "knid: Secret"),
        ("kind: Secret", "kind Secret"),
        ("kind: Secret", "kind: “Secret”"),
        ("kind: Secret", "Kind:secret"),
        ("kind: Secret", "  kind: Secret"),
        ("kind: Secret", "kind:\n  Secret"),
        ("kind: Secret\n", ""),
        ("apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n", ""),
        ("apiVersion", "Save this as login.yaml:\n```yaml\napiVersion"),
        ("\ndata:", "\ndta:"),
        ("\ndata:", "\n---\ndata:"),
        ("  password", "  config: |\n---\npassword"),
        (
            "  password",
            "  kubeconfig: |\napiVersion: v1\nkind: Config\nusers:\n- token",
        ),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " "),
        ("\n", "\n+"),
        ("\n", "\n# "),
    ] {
        kept(&SECRET.replace(right, wrong));
    }
    kept(r#"{"apiVersion":"v1","kind":"Secret","data":{"a":"hunter2"}}"#);
    kept(r#"{"apiVersion":"v1","kind":"Secret","data":{"a":"hunter2",}"#);
    kept("{\n  “apiVersion”: “v1”,\n  “kind”: “Secret”,\n  “data”: {“a”: “hunter2”}\n}\n");
    kept("kind: Pod\n--- {kind: Secret, data: {a: hunter2}}\n");
}

#[test]
fn no_two_slips_of_the_pen_hide_a_secret() {
    let mut random = fastrand::Rng::with_seed(13);
    let value = SECRET.find("hunter2").unwrap();
    for _ in 0..1500 {
        let mut text = SECRET.to_owned();
        for _ in 0..2 {
            let at = random.usize(..value - 2);
            match random.u8(..3) {
                0 => drop(text.remove(at)),
                _ => text.insert(at, char::from(*random.choice(b" \t\n:-\"'x{").unwrap())),
            }
        }
        kept(&text);
    }
}

#[test]
fn a_key_at_the_margin_does_not_end_its_secret() {
    let secret = SECRET.replace("  password", &format!("  tls.key: |\n{}  password", key()));
    let kept = kept(&format!("{CONFIG_MAP}---\n{secret}---\n{CONFIG_MAP}"));
    assert_eq!(
        (kept.matches(CONFIG_MAP).count(), kept.matches("stood here").count()),
        (2, 1)
    );
}

#[test]
fn the_neighbours_of_a_secret_stay_without_separators_too() {
    let data_first = "data:\n  password: hunter2\nkind: Secret\napiVersion: v1\n";
    for secret in [SECRET, data_first] {
        for separator in ["---\n", ""] {
            let kept = kept(&[CONFIG_MAP, secret, CONFIG_MAP].join(separator));
            assert_eq!(kept.matches(CONFIG_MAP).count(), 2, "{kept}");
        }
    }
}

#[test]
fn only_the_secret_goes_from_what_holds_one() {
    let indented = |text: &str| text.trim_end().replace('\n', "\n    ");
    for text in [
        format!(
            "kind: List\nitems:\n  - {}\n  - {}\n",
            indented(SECRET),
            indented(CONFIG_MAP)
        ),
        format!("colour: blue\nextraObjects:\n  - {}\n", indented(SECRET)),
        format!("{CONFIG_MAP}  login.yaml: |\n    {}\n  size: big\n", indented(SECRET)),
        format!("{CONFIG_MAP}# {}\n", SECRET.replace('\n', "\n# ")),
    ] {
        let kept = kept(&text);
        assert!(kept.contains("colour: blue"), "{kept}");
        assert!(
            WORKSPACE
                .check_text(&kept)
                .iter()
                .all(|found| !found.code.as_str().contains("syntax")),
            "{kept}"
        );
    }
}

#[test]
fn what_only_speaks_of_a_secret_stays() {
    let policy = "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata:\n  name: a\nspec:\n  rules:\n  - generate:\n      \
        apiVersion: v1\n      kind: Secret\n      name: a\n      data:\n        stringData:\n          a: b\n";
    for text in [
        policy,
        &policy.replace("name: a\nspec:", "name: a\nspec"),
        "kind: Gateway\nmetadata: {}\nspec:\n  certificateRefs:\n  - kind: Secret\n    name: a\n",
        "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nspec:\n  secretStoreRef: {kind: SecretStore}\n  data: []\n",
        "kind: ConfigMap\ndata:\n  名: Secret\n",
        &CONFIG_MAP.replace("ConfigMap", "ConfgMap"),
        &format!("{CONFIG_MAP}data:\n  size: big\n"),
        "replicas: 1\ndata:\n  size: 1Gi\n",
        "note: It starts with -----BEGIN RSA PRIVATE KEY----- and a line break.\nsize: big\n",
        &format!(
            "ca: |\n  {}",
            key().replace("RSA PRIVATE KEY", "CERTIFICATE").replace('\n', "\n  ")
        ),
    ] {
        assert_eq!(WORKSPACE.without_secrets(text, Language::Yaml), None, "{text}");
    }
}

#[test]
fn a_private_key_goes_from_any_text() {
    let (key, stand_in) = (key(), "(A private key stood here.)");
    let cut_short = key.split("-----END").next().unwrap();
    for written in [&key, cut_short] {
        let block = format!(
            "{CONFIG_MAP}  key: |\n    {}\n  size: big\n",
            written.trim_end().replace('\n', "\n    ")
        );
        assert_eq!(
            kept(&block),
            format!("{CONFIG_MAP}  key: |\n    {stand_in}\n  size: big\n")
        );
        let quoted = format!("key: \"{}\"\nsize: big\n", written.trim_end().replace('\n', "\\n"));
        assert_eq!(kept(&quoted), format!("key: \"{stand_in}\"\nsize: big\n"));
    }
    let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &key);
    assert_eq!(
        kept(&format!("client-key-data: {encoded}\nsize: big\n")),
        format!("client-key-data: {stand_in}\nsize: big\n")
    );
    assert_eq!(
        WORKSPACE.without_secrets(&format!("const key = `{key}`\n"), Language::Go),
        Some(format!("const key = `{stand_in}\n`\n"))
    );
}

#[test]
fn go_keeps_its_code_and_loses_a_manifest_of_a_secret() {
    let code = "type A struct {\n\tObjectMeta `json:\"metadata\"`\n}\nvar s = Secret{Kind: \"Secret\", Data: nil}\n";
    assert_eq!(WORKSPACE.without_secrets(code, Language::Go), None);
    let kept = WORKSPACE
        .without_secrets(&format!("{code}const login = `{SECRET}`\n"), Language::Go)
        .unwrap();
    assert!(kept.starts_with(code) && !kept.contains("hunter2"), "{kept}");
    let kept = WORKSPACE
        .without_secrets(&format!("// {}\n{code}", SECRET.replace('\n', "\n// ")), Language::Go)
        .unwrap();
    assert!(
        kept.ends_with(&format!("\n{code}")) && !kept.contains("hunter2"),
        "{kept}"
    );
}
