//! Takes out of a chart or an overlay whatever may end up in a Secret.
//!
//! Nothing is rendered, because a chart is often broken while it is edited, and its Secret may be switched off.
//! `templates` finds the data of each Secret, `flow` follows that back to the values and the files that it reads, and
//! `values` takes those out. `generators` does the same for a kustomization. Keys stay, so the rest still renders.

mod flow;
mod generators;
mod lines;
mod templates;
mod values;

use manifix_diagnostic::{Edit, Span};
use manifix_filetype::{CHART_NAME, Language, describes_its_folder, is_template};

use self::flow::Flow;
use self::generators::Generators;
use self::templates::Template;
use super::redacted;
use crate::Workspace;

/// It is a plain scalar wherever it stands, and valid base64.
const PLACEHOLDER: &str = "REDACTED";

/// The files of a chart or an overlay, each as its path and its text, and what follows `--set`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectTexts {
    pub files: Vec<ProjectText>,
    pub set: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectText {
    pub path: String,
    pub text: String,
}

impl Workspace {
    /// As [`Self::without_secrets`], for files that belong together. What has no secret comes back unchanged.
    pub fn project_without_secrets(&self, project: &ProjectTexts) -> ProjectTexts {
        let files = &project.files;
        let templates: Vec<Option<Template>> = files.iter().map(Template::read).collect();
        let generators = Generators::of(files);
        let is_chart = files.iter().any(|file| file.name() == CHART_NAME) || templates.iter().any(Option::is_some);

        let mut flow = Flow::of(&templates);
        let holds_values = |index: &usize| templates[*index].is_none() && files[*index].may_hold_values(is_chart);
        let value_files: Vec<usize> = (0..files.len()).filter(holds_values).collect();
        let mut edits = vec![Vec::new(); files.len()];
        let secret_values = values::find(value_files.iter().map(|&index| &files[index]), &mut flow);
        for (&index, spans) in value_files.iter().zip(secret_values) {
            edits[index].extend(spans.into_iter().map(redact));
        }

        let mut kept = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let mut edits = std::mem::take(&mut edits[index]);
            edits.extend(generators.secrets_in(file).into_iter().map(redact));
            if let Some(template) = &templates[index] {
                edits.extend(template.edits(self));
                edits.extend(flow.literals_in(index).map(redact));
            } else if flow.reads_file(file) && !file.text.trim().is_empty() {
                edits.push(redact(Span::new(0, file.text.trim_end().len())));
            }
            let mut text = redacted(&file.text, edits).unwrap_or_else(|| file.text.clone());

            let is_screened = templates[index].is_some() && is_template(&file.path);
            let language = Language::of_name(&file.path).unwrap_or(Language::Yaml);
            if !is_screened && let Some(screened) = self.without_secrets(&text, language) {
                text = screened;
            }
            kept.push(ProjectText {
                path: file.path.clone(),
                text,
            });
        }
        ProjectTexts {
            files: kept,
            set: values::set_without_secrets(&project.set, &flow),
        }
    }
}

impl ProjectText {
    fn name(&self) -> &str {
        base_name(&self.path)
    }

    fn is_named_values(&self) -> bool {
        self.path.to_ascii_lowercase().contains("values")
    }

    /// Any YAML beside a chart may be given as values, unless it is a manifest.
    fn may_hold_values(&self, is_beside_chart: bool) -> bool {
        if describes_its_folder(&self.path) {
            return self.text.contains(values::INLINE_KEY);
        }
        let has_key = |key: &str| self.text.lines().any(|line| line.starts_with(key));
        let is_manifest = has_key("apiVersion:") && has_key("kind:");
        let is_yaml = Language::of_name(&self.path) == Some(Language::Yaml) || !self.name().contains('.');
        self.is_named_values() || (is_beside_chart && is_yaml && !is_manifest)
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn redact(span: Span) -> Edit {
    Edit::replace(span, PLACEHOLDER)
}
