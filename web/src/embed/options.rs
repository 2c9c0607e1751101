//! The element's attributes, and what they mean for the playground.

use manifix_filetype::Language;
use manifix_protocol::{File, FileContext, InputType, RenderOptions};
use manifix_schema::Version;
use serde::Deserialize;
use yew::AttrValue;

/// See `Options` in web/embed/runtime.ts.
#[derive(PartialEq, Deserialize)]
pub(super) struct Options {
    k8s: Option<String>,
    mode: Option<String>,
    crds: Crds,
    /// The names of the files that a chart is given at first.
    values: Vec<String>,
    pub(super) readonly: bool,
    pub(super) site: Option<String>,
}

#[derive(PartialEq, Deserialize)]
struct Crds {
    files: Vec<File>,
    /// The references that could not be read.
    missing: Vec<String>,
}

impl Options {
    /// In the CRD mode, the `original` text decides between Go and a sample.
    pub(super) fn context(&self, original: &str) -> FileContext {
        let wanted_version = self.k8s.as_ref().and_then(|k8s| k8s.parse().ok());
        let version = wanted_version.unwrap_or(Version::NEWEST);
        if self.mode.as_deref() == Some("crd") {
            let input_type = match Language::of_text(original) {
                Some(Language::Yaml) => InputType::Sample,
                Some(Language::Go | Language::Markdown) | None => InputType::Go,
            };
            return FileContext::new(version, input_type);
        }
        FileContext {
            others: self.crds.files.clone(),
            ..FileContext::new(version, InputType::Manifest)
        }
    }

    pub(super) fn render(&self) -> RenderOptions {
        RenderOptions {
            values: self.values.clone(),
            ..RenderOptions::default()
        }
    }

    /// Mistakes in the attributes, for the author of the host's page. `names` are those of its files.
    pub(super) fn errors(&self, names: &[AttrValue]) -> Vec<String> {
        let mut errors = Vec::new();
        if let Some(k8s) = &self.k8s
            && let Err(error) = k8s.parse::<Version>()
        {
            errors.push(format!("{error}."));
        }
        if let Some(mode) = &self.mode
            && !matches!(mode.as_str(), "" | "manifest" | "crd")
        {
            errors.push(format!("There is no mode `{mode}`; choose `manifest` or `crd`."));
        }
        for name in &self.crds.missing {
            errors.push(format!("The CRDs of `{name}` could not be read."));
        }
        for values in self
            .values
            .iter()
            .filter(|&values| !names.iter().any(|name| name == values))
        {
            errors.push(format!("No block has `data-file=\"{values}\"`, which `values` names."));
        }
        errors
    }
}
