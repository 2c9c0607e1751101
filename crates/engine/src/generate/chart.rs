//! Makes the rest of a chart for a template that was pasted by itself, so that it can be rendered.

use std::collections::BTreeSet;

use manifix_filetype::CHART_NAME;
use manifix_yaml::emit;

use crate::actions::{self, Action};

/// How deep the values go. A template that reads deeper gets no value for that.
const MAX_DEPTH: usize = 20;
/// How many keys one map of the values gets. Further ones are left for the user to write.
const MAX_KEYS: usize = 1_000;

const CHART: &str = "apiVersion: v2\nname: chart\nversion: 0.1.0\nappVersion: \"1.0.0\"\n";
const VALUES_HEADER: &str = "# The keys that your template reads. The values are made up: put in your own.\n";
const HELPERS_HEADER: &str =
    "{{/* Stand-ins for the helpers that your template calls. Paste your own over them. */}}\n";

/// The ends of the names that hold a list in most charts.
const LIST_NAMES: [&str; 12] = [
    "args",
    "command",
    "constraints",
    "containers",
    "env",
    "envfrom",
    "hosts",
    "mounts",
    "ports",
    "secrets",
    "tolerations",
    "volumes",
];

/// A file that goes beside a template, with its path in the chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartFile {
    pub path: &'static str,
    pub text: String,
}

/// What a template does with a value. Where it does several things, the greatest decides.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    #[default]
    Tested,
    /// It is printed unless it is empty, and then a default is.
    Optional,
    /// It is the subject of a `with`.
    Entered,
    Printed,
    PrintedAsYaml,
    Ranged,
}

/// The keys in the order in which the template reads them.
#[derive(Default)]
struct Key<'a> {
    name: &'a str,
    usage: Use,
    children: Vec<Self>,
}

/// The values that `template` reads, a `Chart.yaml`, and stand-ins for the helpers that it calls.
pub fn chart_for_template(template: &str) -> Vec<ChartFile> {
    let actions = actions::read(template);
    let mut files = vec![ChartFile {
        path: "values.yaml",
        text: values_for(&actions),
    }];
    let helpers = helpers_for(&actions);
    if !helpers.is_empty() {
        files.push(ChartFile {
            path: "templates/_helpers.tpl",
            text: format!("{HELPERS_HEADER}{helpers}"),
        });
    }
    files.push(ChartFile {
        path: CHART_NAME,
        text: CHART.to_owned(),
    });
    files
}

fn values_for(actions: &[Action]) -> String {
    let mut root = Key::default();
    // For each action, the value that it makes the dot.
    let mut subjects: Vec<Option<Vec<&str>>> = Vec::new();
    for action in actions {
        let dot = action.dot.and_then(|index| subjects[index].as_deref());
        let mut paths = Vec::new();
        for index in 0..action.tokens.len() {
            paths.extend(action.values_path(index).or_else(|| path_from_dot(action, index, dot)));
        }
        paths.retain(|path| path.len() <= MAX_DEPTH);
        let usage = use_in(action);
        for path in &paths {
            root.add(path, usage);
        }
        subjects.push(paths.pop().filter(|_| usage == Use::Entered));
    }

    let mut text = VALUES_HEADER.to_owned();
    for key in &root.children {
        key.write(&mut text, "", 0);
    }
    text
}

fn path_from_dot<'a>(action: &Action<'a>, index: usize, dot: Option<&[&'a str]>) -> Option<Vec<&'a str>> {
    let fields = action.tokens[index].word()?.strip_prefix('.')?;
    let mut path = dot?.to_vec();
    path.extend(fields.split('.').filter(|field| !field.is_empty()));
    Some(path)
}

fn use_in(action: &Action) -> Use {
    let is_compared = ["eq", "ne", "contains", "gt", "lt"]
        .iter()
        .any(|word| action.has_word(word));
    match action.keyword() {
        "range" => Use::Ranged,
        "with" => Use::Entered,
        _ if action.is_condition() && !is_compared => Use::Tested,
        _ if action.has_word("toYaml") || action.has_word("toJson") => Use::PrintedAsYaml,
        _ if action.has_word("default") => Use::Optional,
        _ => Use::Printed,
    }
}

impl<'a> Key<'a> {
    fn add(&mut self, path: &[&'a str], usage: Use) {
        let Some((&name, rest)) = path.split_first() else {
            self.usage = self.usage.max(usage);
            return;
        };
        let position = self.children.iter().position(|child| child.name == name);
        if position.is_none() && self.children.len() < MAX_KEYS {
            self.children.push(Self {
                name,
                ..Self::default()
            });
        } else if position.is_none() {
            return;
        }
        let position = position.unwrap_or(self.children.len() - 1);
        self.children[position].add(rest, usage);
    }

    fn write(&self, text: &mut String, parent: &str, depth: usize) {
        *text += &format!("{}{}:", "  ".repeat(depth), emit::string(self.name));
        if self.children.is_empty() {
            *text += &format!(" {}", self.made_up_value(parent));
        }
        text.push('\n');
        for child in &self.children {
            child.write(text, self.name, depth + 1);
        }
    }

    /// One that the cluster is likely to take, so that the errors that show are the template's.
    fn made_up_value(&self, parent: &str) -> &'static str {
        let name = self.name.to_ascii_lowercase();
        let ends_with_any = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
        match self.usage {
            Use::Tested => "true",
            Use::Ranged | Use::Entered | Use::PrintedAsYaml if ends_with_any(&LIST_NAMES) => "[]",
            Use::Ranged => "[]",
            Use::Entered | Use::PrintedAsYaml => "{}",
            Use::Optional if !ends_with_any(&["repository", "image", "registry"]) => "\"\"",
            _ if name.ends_with("port") => "8080",
            _ if ends_with_any(&["count", "replicas", "limit", "threshold", "weight"]) => "1",
            _ if ends_with_any(&["seconds", "percentage"]) => "30",
            _ if name.ends_with("pullpolicy") => "IfNotPresent",
            _ if name == "type" && parent == "service" => "ClusterIP",
            _ if name == "cpu" => "100m",
            _ if ends_with_any(&["memory", "size", "storage"]) => "1Gi",
            _ if ends_with_any(&["tag", "version"]) => "\"1.0.0\"",
            _ if name.ends_with("path") => "/example",
            _ if name.ends_with("schedule") => "\"0 * * * *\"",
            _ if name.ends_with("enabled") => "true",
            _ => "example",
        }
    }
}

fn helpers_for(actions: &[Action]) -> String {
    let mut known: BTreeSet<&str> = actions.iter().filter_map(Action::defines).collect();
    let mut text = String::new();
    for action in actions {
        for name in action.calls().flatten() {
            if !known.insert(name) {
                continue;
            }
            let body = if name.to_ascii_lowercase().contains("label") {
                "app.kubernetes.io/instance: {{ .Release.Name }}\n"
            } else if action.indents() {
                ""
            } else {
                "{{ .Release.Name }}\n"
            };
            // A helper that is given anything but the root has no `.Release`.
            let body = if action.has_word("dict") {
                body.replace("{{ .Release.Name }}", "example")
            } else {
                body.to_owned()
            };
            text += &format!("\n{{{{- define \"{name}\" -}}}}\n{body}{{{{- end }}}}\n");
        }
    }
    text
}
