//! What a file is, as far as its name and a glance at its text can tell.
//!
//! It is a crate of its own because the page needs these answers before it has downloaded the engine.

use serde::{Deserialize, Serialize};

/// A text without this word holds no CRD.
pub const CRD_KIND: &str = "CustomResourceDefinition";

/// The names under which Kustomize looks for a kustomization.
pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The file that makes its folder a Helm chart.
pub const CHART_NAME: &str = "Chart.yaml";

/// Whether the file at `path` can say that other files are patches or templates.
pub fn describes_its_folder(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name == CHART_NAME || KUSTOMIZATION_NAMES.contains(&name)
}

/// Whether the file at `path` is a template, if it is in a chart.
pub fn is_template(path: &str) -> bool {
    path.starts_with("templates/") || path.contains("/templates/") || path.ends_with(".tpl")
}

/// Whether a search through a folder takes the file at `path`.
pub fn is_checked_in_folders(path: &str) -> bool {
    Language::of_name(path).is_some() || describes_its_folder(path)
}

/// Whether a chart or an overlay only copies the file at `path`, as it does a script for a ConfigMap.
pub fn is_data(path: &str) -> bool {
    !is_checked_in_folders(path) && !is_template(path)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    /// JSON too, since it is YAML.
    Yaml,
    Go,
    /// Prose, with manifests in fenced blocks.
    Markdown,
}

impl Language {
    /// By the name if it tells, or else by the text. What neither tells is taken for YAML.
    pub fn of(name: &str, text: &str) -> Self {
        Self::of_name(name)
            .or_else(|| Self::of_text(text))
            .unwrap_or(Self::Yaml)
    }

    pub fn of_name(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "go" => Some(Self::Go),
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "yaml" | "yml" | "json" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// The first line that tells decides, because a ConfigMap may hold Go, and a Go string may hold a manifest.
    pub fn of_text(text: &str) -> Option<Self> {
        text.trim_start_matches('\u{feff}').lines().find_map(Self::of_line)
    }

    /// A plain `//` comment does not tell, because people also put one above YAML and JSON.
    fn of_line(line: &str) -> Option<Self> {
        const YAML_STARTS: [&str; 6] = ["apiVersion:", "kind:", "metadata:", "spec:", "data:", "{"];
        const GO_STARTS: [&str; 6] = ["package ", "import (", "func ", "type ", "// +", "//+"];

        if YAML_STARTS.iter().any(|start| line.starts_with(start)) {
            return Some(Self::Yaml);
        }
        let code = line.trim_start();
        let has_struct_tag = code.contains("`json:\"");
        let is_go = has_struct_tag || GO_STARTS.iter().any(|start| code.starts_with(start));
        is_go.then_some(Self::Go)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides_before_the_text() {
        assert_eq!(Language::of("types.GO", "kind: Pod"), Language::Go);
        assert_eq!(Language::of("a.json", "package a"), Language::Yaml);
        assert_eq!(Language::of("notes.txt", "package a"), Language::Go);
        assert_eq!(Language::of("-", ""), Language::Yaml);
    }

    #[test]
    fn the_first_line_that_tells_decides() {
        for (text, language) in [
            ("type FooSpec struct {\n}", Some(Language::Go)),
            ("\u{feff}// +kubebuilder:rbac:urls=/a,verbs=get", Some(Language::Go)),
            ("// Size is big.\n\tSize int `json:\"size\"`", Some(Language::Go)),
            ("package a\nconst b = `\nkind: Pod\n`", Some(Language::Go)),
            ("kind: ConfigMap\ndata:\n  a.go: |\n    package a", Some(Language::Yaml)),
            ("// pod.yaml\napiVersion: v1\n", Some(Language::Yaml)),
            ("// pod.json\n{\n  \"kind\": \"Pod\"\n}", Some(Language::Yaml)),
            ("// Nothing yet.", None),
        ] {
            assert_eq!(Language::of_text(text), language, "{text}");
        }
    }

    #[test]
    fn only_a_whole_name_describes_a_folder() {
        assert!(describes_its_folder("overlays/prod/kustomization.yaml"));
        assert!(!describes_its_folder("my-Chart.yaml"));
    }
}
