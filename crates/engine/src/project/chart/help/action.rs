//! Completion and hover between the braces of an action.

use manifix_assist::answer::{CompletionKind, Completions, Hover, Summary};
use manifix_diagnostic::{FileId, Files};
use manifix_helm::template::syntax::{Node, Template};
use manifix_helm::{Helper, library};

use super::super::usage::{KeyTree, Scope, Symbol, Walker};
use super::cursor::{Typed, Word, word_at};
use super::{LoadedChart, completion, functions, summary};
use crate::Workspace;

pub(super) fn hover(workspace: &Workspace, file: FileId, offset: usize) -> Option<Hover> {
    let text = workspace.text(file);
    let template = Template::of_file(None, text.as_bytes(), library());
    let (span, word) = word_at(template.action_at(offset)?, offset)?;
    let name = text.get(span.range())?;
    let mut choices = workspace
        .load_for_template(file)?
        .choices(&template, offset, &word)
        .into_iter();
    Some(Hover {
        range: span.into(),
        path: String::new(),
        field: choices.find(|choice| choice.name == name)?,
    })
}

pub(super) fn complete(workspace: &Workspace, file: FileId, offset: usize) -> Option<Completions> {
    let typed = Typed::at(workspace.text(file), offset)?;
    let (span, word) = word_at(typed.template.action_at(offset)?, offset)?;
    let choices = workspace
        .load_for_template(file)?
        .choices(&typed.template, offset, &word);
    let items = choices
        .into_iter()
        .map(|choice| completion(CompletionKind::Key, choice));
    Some(Completions {
        range: typed.original(span).into(),
        items: items.collect(),
    })
}

impl LoadedChart<'_> {
    /// All that may stand in the place of `word`.
    fn choices(&self, template: &Template, offset: usize, word: &Word) -> Vec<Summary> {
        if self.rendering.charts.is_empty() {
            return Vec::new();
        }
        let mut walker = Walker::new(&self.rendering, KeyTree::default());
        let mut scope = self.scope_at(template, offset, &mut walker);
        match word {
            Word::Field { term, parents } => {
                let mut members = self.members(&walker.term_with_fields(term, parents, &mut scope));
                // Other keys can be reached only with `index`.
                members.retain(|member| is_identifier(&member.name));
                members
            }
            Word::Key { before } => {
                let mut map = walker.operand(&before[0], &mut scope);
                for key in &before[1..] {
                    let key = walker.operand(key, &mut scope);
                    map = walker.look_up(&map, &key);
                }
                self.members(&map)
            }
            Word::Variable => {
                let innermost_first = scope.variables.iter().rev();
                distinct(innermost_first.map(|(name, symbol)| self.describe(name, symbol)))
            }
            Word::Function { starts_action } => {
                let keywords = functions::keywords().filter(|_| *starts_action);
                keywords.chain(functions::all()).collect()
            }
            Word::HelperName => self.helpers(),
        }
    }

    fn scope_at(&self, template: &Template, offset: usize, walker: &mut Walker) -> Scope {
        let own = self
            .rendering
            .sources
            .iter()
            .find(|source| source.file == Some(self.file));
        let chart = own.map_or(0, |source| source.chart);
        let (dot, body) = match template.definition_at(offset) {
            None => (walker.select_chart(chart), &template.body),
            Some(helper) => {
                for index in 0..self.rendering.charts.len() {
                    walker.walk_chart(index);
                }
                // A helper that nothing calls yet will most likely be given the context.
                let context = walker.select_chart(chart);
                let argument = walker.first_argument_of(&helper.name.text);
                (argument.cloned().unwrap_or(context), &helper.body)
            }
        };
        let mut scope = Scope::new(dot);
        walker.advance_to(offset, body, &mut scope);
        scope
    }

    fn members(&self, symbol: &Symbol) -> Vec<Summary> {
        let members = symbol.alternatives().iter().flat_map(|one| match one {
            Symbol::Values(path) => self.keys_under(path),
            Symbol::Context(chart) => self.built_in_members(chart, &[]),
            Symbol::BuiltIn { chart, fields } => self.built_in_members(chart, fields),
            Symbol::Dict(entries) => entries.iter().map(|(key, value)| self.describe(key, value)).collect(),
            _ => Vec::new(),
        });
        distinct(members)
    }

    /// For a variable, or an entry of a `dict`.
    fn describe(&self, name: &str, symbol: &Symbol) -> Summary {
        let described = symbol.alternatives().iter().find_map(|one| match one {
            Symbol::Values(path) if path.0.is_empty() => Some(summary(name, ".Values", None)),
            Symbol::Values(path) => Some(Summary {
                type_name: format!(".Values.{path}"),
                ..self.describe_value(name, path)
            }),
            Symbol::Context(_) => {
                let description = "The dot at the top of the template, with `.Values`, `.Release` and the rest.";
                Some(summary(name, "context", Some(description.to_owned())))
            }
            Symbol::BuiltIn { fields, .. } => Some(summary(name, &format!(".{}", fields.join(".")), None)),
            Symbol::Text(_) => Some(summary(name, "string", None)),
            Symbol::Dict(_) => Some(summary(name, "map", None)),
            Symbol::List(_) => Some(summary(name, "list", None)),
            Symbol::Unknown | Symbol::AnyOf(_) => None,
        });
        described.unwrap_or_else(|| summary(name, "", None))
    }

    /// Those of the root chart come first.
    fn helpers(&self) -> Vec<Summary> {
        let mut helpers = Vec::from_iter(self.rendering.helpers.iter().filter(|helper| helper.is_in_force));
        helpers.sort_by_key(|helper| (helper.chart, &helper.name));
        distinct(helpers.into_iter().map(|helper| {
            let chart = &self.rendering.charts[helper.chart].name;
            summary(&helper.name, &format!("helper of {chart}"), self.comment_on(helper))
        }))
    }

    /// The comment directly before its `define`.
    fn comment_on(&self, helper: &Helper) -> Option<String> {
        let definition = helper.span?;
        let text = self.workspace.text(definition.file);
        let end = text[..definition.start].trim_end().len();
        let body = &self.rendering.syntax(definition.file)?.body;
        let before = body.partition_point(|node| node.span().start < end);
        let Node::Comment(tag) = body[..before].last().filter(|node| node.span().end == end)? else {
            return None;
        };
        let (_, after_opening) = tag.span.of(text).split_once("/*")?;
        let (content, _) = after_opening.rsplit_once("*/")?;
        Some(content.trim().replace('\r', ""))
    }
}

/// Of those with one name, the first.
fn distinct(summaries: impl Iterator<Item = Summary>) -> Vec<Summary> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut kept = Vec::new();
    for summary in summaries {
        if seen.insert(summary.name.clone()) {
            kept.push(summary);
        }
    }
    kept
}

fn is_identifier(name: &str) -> bool {
    !name.starts_with(char::is_numeric) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
