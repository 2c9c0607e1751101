//! Makes up values: mostly plausible for their field, and now and then odd.

use std::collections::BTreeMap;

use fastrand::Rng;
use manifix_schema::{Format, Object, Schema, Type, TypeId};
use serde_json::{Value, json};

/// Endings of field names, in lower case, and the strings that suit them. The first match counts.
const HINTS: &[(&str, &str)] = &[
    (
        "ip ips addresses nameservers",
        "10.96.0.50 10.1.2.3 None fd00::1 127.0.0.1 0.0.0.0 169.254.1.1 224.0.0.1 010.1.1.1 ::ffff:1.2.3.4 FD00:0::1 db.example.com",
    ),
    (
        "cidr cidrs except ranges",
        "10.0.0.0/8 10.1.0.0/16 10.1.2.3/16 0.0.0.0/0 fd00::/64 10.0.0.0/33 10.0.0.1 010.0.0.0/8",
    ),
    (
        "fieldpath",
        "metadata.name metadata.labels metadata.labels['app'] spec.nodeName status.podIP status.hostIPs .a .spec",
    ),
    (
        "jsonpath replicaspath selectorpath",
        ".spec.replicas .status.replicas .spec.a .a .metadata.name spec.a .spec['a']",
    ),
    (
        "path paths directory",
        "/data /data/ / a a/b ../a ..a /a/../b /a//b /a/./b /a%2fb /a(b /a/.*",
    ),
    (
        "url urls uri",
        "https://example.com/hook http://example.com https://u@example.com https://example.com?a https://example.com#a https:// /healthz *",
    ),
    (
        "host hosts hostname externalname",
        "example.com *.example.com web example.com. a.*.com 10.0.0.1 example.com:80",
    ),
    ("apiversion apiversions version versions", "v1 apps/v1 v1beta1 * a/b/c"),
    (
        "group groups",
        "apps example.com rbac.authorization.k8s.io * shop.k8s.io",
    ),
    (
        "kind",
        "Deployment Role ClusterRole User Group ServiceAccount PersistentVolumeClaim ReplicationController",
    ),
    (
        "resource resources resourcename",
        "pods pods/log pods/* */* */scale * cpu memory limits.cpu requests.memory",
    ),
    (
        "key keys",
        "app example.com/tier kubernetes.io/hostname metadata.name a",
    ),
    ("expression rule", "true 'a' 1"),
    ("schedule", "@daily @every @often"),
    ("timezone", "UTC Europe/Paris Local Mars/Olympus"),
    (
        "driver provisioner controller signername class",
        "example.com/web csi.example.com web",
    ),
    (
        "type",
        "object string integer array boolean number Container Pod PersistentVolumeClaim Opaque",
    ),
];

// Each of these strings is a list of words to choose from.
const NAMES: &str = "web a b data";
const ODD_STRINGS: &str = "Web a_b a.b -a a- 1a 80 a/b a/b/c . .. * a%b a:b a=b a--b é a,b example.com/a system-a";
const KEYS: &str = "app a b example.com/tier";
const RESOURCES: &str = "cpu memory storage cpu memory storage ephemeral-storage hugepages-2Mi example.com/gpu pods \
    requests.cpu limits.memory count/pods services requests.example.com/gpu kubernetes.io/a gpu";
const QUANTITIES: &str = "1 2 1Gi 4Mi 500m 1.5 0 -1 100u 1e3";
const PORTS_AND_PERCENTAGES: &str = "http 25% 100% 101% 0% 80 -1% Http a-very-long-port-name";
const NUMBERS: &[i64] = &[1, 1, 1, 2, 3, 10, 80, 80, 443, 600, 3600, 30080];
const ODD_NUMBERS: &[i64] = &[
    0,
    0,
    -1,
    -1,
    31,
    101,
    256,
    512,
    1801,
    20001,
    65535,
    65536,
    86401,
    2_147_483_647,
];

/// The values that each field name has in sample manifests.
pub(super) struct Vocabulary(BTreeMap<String, Vec<Value>>);

impl Vocabulary {
    pub(super) fn learn(samples: &[Value]) -> Self {
        let mut vocabulary = Self(BTreeMap::new());
        for sample in samples {
            vocabulary.add("", sample);
        }
        vocabulary
    }

    fn add(&mut self, name: &str, value: &Value) {
        match value {
            Value::Object(entries) => entries.iter().for_each(|(key, child)| self.add(key, child)),
            Value::Array(items) => items.iter().for_each(|item| self.add(name, item)),
            _ => {
                let known = self.0.entry(name.to_owned()).or_default();
                if !known.contains(value) {
                    known.push(value.clone());
                }
            }
        }
    }
}

pub(super) struct Generator<'a> {
    pub(super) schema: &'a Schema,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) rng: Rng,
}

impl Generator<'_> {
    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    fn word(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split_whitespace().collect();
        self.rng.choice(words).unwrap_or_default().to_owned()
    }

    /// A value of type `ty` for the field `name`, with optional fields down to `depth`.
    pub(super) fn value(&mut self, ty: TypeId, name: &str, depth: u8) -> Value {
        let schema = self.schema;
        match &schema[ty] {
            Type::Boolean => self.rng.bool().into(),
            Type::Int32 | Type::Int64 | Type::Number => self.number(name),
            Type::Enum(choices) if !self.one_in(8) => self.rng.choice(choices).cloned().into(),
            Type::String | Type::Enum(_) => self.string(name),
            Type::Formatted(Format::Base64) => self.word("YQ== e30=").into(),
            Type::Formatted(Format::Time) => "2025-01-31T09:00:00Z".into(),
            Type::Formatted(Format::MicroTime) => "2025-01-31T09:00:00.000000Z".into(),
            Type::IntOrString if self.rng.bool() => self.number(name),
            Type::IntOrString => self.word(PORTS_AND_PERCENTAGES).into(),
            Type::Quantity => self.word(QUANTITIES).into(),
            Type::List(item) => {
                let length = if self.one_in(6) { 2 } else { 1 };
                (0..length).map(|_| self.value(*item, name, depth)).collect()
            }
            Type::Map(item) => json!({ self.key(*item): self.value(*item, "", depth) }),
            Type::Either(first, second) => {
                let chosen = if self.one_in(4) { second } else { first };
                self.value(*chosen, name, depth)
            }
            Type::Object(object) => self.object(object, depth),
            Type::Any | Type::Resource => {
                let values = [
                    json!("a"),
                    json!(1),
                    json!(1.5),
                    json!(true),
                    json!({}),
                    json!({"a": 1}),
                    json!(["a"]),
                ];
                self.rng.choice(values).unwrap_or_default()
            }
        }
    }

    /// An object with its required fields and, unless `depth` is used up, about two of the others.
    fn object(&mut self, object: &Object, depth: u8) -> Value {
        let odds_of_optional = object.fields.len().div_ceil(2).max(2);
        let mut entries = serde_json::Map::new();
        for field in &object.fields {
            if field.required || (depth > 0 && self.one_in(odds_of_optional)) {
                let value = self.value(field.ty, &field.name, depth.saturating_sub(1));
                entries.insert(field.name.clone(), value);
            }
        }
        entries.into()
    }

    /// A key for a map whose values are of type `item`.
    pub(super) fn key(&mut self, item: TypeId) -> String {
        if self.one_in(6) {
            return self.odd_string();
        }
        match self.schema[item] {
            Type::Quantity => self.word(RESOURCES),
            _ => self.word(KEYS),
        }
    }

    /// Now and then, a value that a field of this name has in a sample.
    fn sampled_value(&mut self, name: &str, has_right_type: fn(&Value) -> bool) -> Option<Value> {
        let value = self.rng.choice(self.vocabulary.0.get(name)?)?;
        if has_right_type(value) && self.one_in(3) {
            Some(value.clone())
        } else {
            None
        }
    }

    fn number(&mut self, name: &str) -> Value {
        let pool = if self.one_in(3) { ODD_NUMBERS } else { NUMBERS };
        if let Some(value) = self.sampled_value(name, Value::is_i64) {
            return value;
        }
        self.rng.choice(pool).copied().into()
    }

    fn string(&mut self, name: &str) -> Value {
        if self.one_in(5) {
            return self.odd_string().into();
        }
        if let Some(value) = self.sampled_value(name, Value::is_string) {
            return value;
        }
        self.word(words_for(name)).into()
    }

    fn odd_string(&mut self) -> String {
        match self.rng.u8(..10) {
            0 => String::new(),
            1 => {
                // These lie on either side of the server's limits on names and labels.
                let length = self.rng.choice([16, 53, 63, 64, 253, 254, 1100]);
                "a".repeat(length.unwrap_or_default())
            }
            2 => {
                let with_whitespace = self.rng.choice([" ", " a", "a b", "a\n", "a\nb"]);
                with_whitespace.unwrap_or_default().to_owned()
            }
            _ => self.word(ODD_STRINGS),
        }
    }
}

/// The words that suit a field of this name.
fn words_for(name: &str) -> &'static str {
    let name = name.to_lowercase();
    for (endings, words) in HINTS {
        if endings.split(' ').any(|ending| name.ends_with(ending)) {
            return words;
        }
    }
    NAMES
}
