//! Says which templates gave no document under any of the values, and which value switches each on.

use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Label, RuleCode, Severity};
use manifix_helm::template::syntax::{Keyword, Node, Operand, Pipeline, Template, Term};
use manifix_helm::template::{Value, ValuePath};
use manifix_helm::{Problem, RenderedTemplate, Rendering};

use super::super::usage::{KeyTree, Scope, Symbol, Walker};

/// How many templates get a label. The message counts the rest.
const MAX_LABELS: usize = 7;

/// What a value must be for a condition to hold.
#[derive(PartialEq)]
enum Switch {
    Set(ValuePath),
    Off(ValuePath),
    EqualTo(ValuePath, String),
}

pub(super) fn check(renderings: &[&Rendering]) -> Option<FileDiagnostic> {
    let first = *renderings.first()?;
    let root = first.charts.first()?;
    let is_silent_everywhere = |template: &&RenderedTemplate| {
        let mut all = renderings
            .iter()
            .filter_map(|rendering| rendering.template(&template.name));
        template.chart == 0 && all.all(RenderedTemplate::gave_no_document)
    };
    let mut names = Vec::new();
    let mut labels = Vec::new();
    for template in first.templates.iter().filter(is_silent_everywhere) {
        let Some(file) = template.file else { continue };
        let syntax = first.syntax(file)?;
        // A file of helpers or of checks has no document to give.
        if !syntax.body.iter().any(|node| may_print(node, syntax)) {
            continue;
        }
        names.push(
            template
                .name
                .split_once("/templates/")
                .map_or("", |(_, name)| name)
                .to_owned(),
        );
        if labels.len() < MAX_LABELS {
            let mut search = Search::new(first, syntax);
            labels.extend(search.first_closed_block(&syntax.body).map(|label| Label {
                span: FileSpan::new(file, label.span),
                message: label.message,
            }));
        }
    }

    let mut sentences = Vec::new();
    if !names.is_empty() {
        let names = list(names.iter().map(String::as_str), "or");
        sentences.push(format!("Nothing was rendered from {names}."));
    }
    let subcharts = switched_off_subcharts(renderings);
    if !subcharts.is_empty() {
        sentences.push(format!("No values switched on {}.", subcharts.join(" or ")));
    }
    if sentences.is_empty() {
        return None;
    }
    sentences.push("To check what is switched off, give values with `--values`, or in `ci/*-values.yaml`.".to_owned());
    let mut note = Diagnostic::new(Severity::Info, RuleCode::NotChecked, root.place, sentences.join(" "));
    note.labels = labels;
    Some(note)
}

/// Those of the root chart. One that is missing has a note of its own.
fn switched_off_subcharts(renderings: &[&Rendering]) -> Vec<String> {
    let first = renderings[0];
    let is_missing = |fault: &manifix_helm::Fault| matches!(fault.problem, Problem::MissingDependency { .. });
    if first.templates.is_empty() || first.faults.iter().any(is_missing) {
        return Vec::new();
    }
    let mut descriptions = Vec::new();
    for dependency in &first.charts[0].dependencies {
        let path = ValuePath::of_keys([dependency.name.as_str()]);
        let mut charts = renderings.iter().flat_map(|rendering| &rendering.charts);
        let tag = dependency.tags.first().map(|tag| format!("tags.{tag}"));
        if let Some(switch) = dependency.conditions.first().cloned().or(tag)
            && !charts.any(|chart| chart.values_path == path)
        {
            let name = backticked(&dependency.name);
            descriptions.push(format!("the subchart {name} (by {})", backticked(&switch)));
        }
    }
    descriptions
}

fn may_print(node: &Node, syntax: &Template) -> bool {
    match node {
        Node::Text(span) => {
            let lines = syntax.source.bytes()[span.range()].split(|&byte| byte == b'\n');
            let mut contents = lines.map(<[u8]>::trim_ascii);
            contents.any(|line| !line.is_empty() && !line.starts_with(b"#") && line != b"---")
        }
        Node::Action(_, pipeline) => {
            let fails = pipeline
                .commands
                .iter()
                .any(|command| command.function() == Some("fail"));
            pipeline.variables.is_empty() && !fails
        }
        Node::Call(_) => true,
        Node::Block(block) => {
            let mut nodes = block.branches.iter().flat_map(|branch| &branch.body);
            nodes.any(|node| may_print(node, syntax))
        }
        _ => false,
    }
}

/// Reads the conditions of one template against the values.
struct Search<'a> {
    values: &'a Value,
    syntax: &'a Template,
    walker: Walker<'a>,
    scope: Scope,
}

impl<'a> Search<'a> {
    fn new(rendering: &'a Rendering, syntax: &'a Template) -> Self {
        let mut walker = Walker::new(rendering, KeyTree::default());
        let scope = Scope::new(walker.select_chart(0));
        Self {
            values: &rendering.values,
            syntax,
            walker,
            scope,
        }
    }

    /// The first block around the template's text that the values keep closed, with all that it takes to get inside.
    fn first_closed_block(&mut self, mut nodes: &'a [Node]) -> Option<Label> {
        let mut first_span = None;
        let mut switches = Vec::new();
        while let Some(position) = nodes.iter().position(|node| may_print(node, self.syntax)) {
            let Node::Block(block) = &nodes[position] else { break };
            let branch = &block.branches[0];
            self.walker
                .advance_to(branch.tag.span.start, &nodes[..position], &mut self.scope);
            self.add_switches(branch.pipeline.as_ref()?, &mut switches);
            if !switches.is_empty() {
                first_span.get_or_insert(branch.tag.span);
            }
            if block.keyword == Keyword::Range {
                break;
            }
            self.walker.enter(block.keyword, branch, &mut self.scope);
            nodes = &branch.body;
        }
        let needs: Vec<String> = switches.iter().map(|switch| self.describe(switch)).collect();
        Some(Label {
            span: first_span?,
            message: format!("needs {}", needs.join(" and ")),
        })
    }

    /// Adds what is lacking for `condition` to hold, as far as that can be told.
    fn add_switches(&mut self, condition: &Pipeline, switches: &mut Vec<Switch>) {
        let [command] = &condition.commands[..] else { return };
        let lacking = match (command.function(), command.arguments()) {
            (None, []) => return self.add_switches_of(&command.operands[0], switches),
            (Some("and"), operands) => {
                for operand in operands {
                    self.add_switches_of(operand, switches);
                }
                return;
            }
            (Some("or"), operands) => {
                let mut ways = Vec::new();
                for operand in operands {
                    let mut way = Vec::new();
                    self.add_switches_of(operand, &mut way);
                    ways.push(way);
                }
                // A way that lacks nothing may hold already.
                ways.into_iter().min_by_key(Vec::len).unwrap_or_default()
            }
            (Some("not"), [operand]) => {
                let path = self.path_of(operand).filter(|path| self.is_true(path));
                Vec::from_iter(path.map(Switch::Off))
            }
            (Some("eq"), [one, other]) => {
                Vec::from_iter(self.equality(one, other).or_else(|| self.equality(other, one)))
            }
            _ => return,
        };
        add_new(switches, lacking);
    }

    fn add_switches_of(&mut self, operand: &Operand, switches: &mut Vec<Switch>) {
        match &operand.term {
            Term::Group(inner) if operand.fields.is_empty() => self.add_switches(inner, switches),
            _ => {
                let path = self.path_of(operand).filter(|path| !self.is_true(path));
                add_new(switches, path.map(Switch::Set));
            }
        }
    }

    fn equality(&mut self, variable: &Operand, constant: &Operand) -> Option<Switch> {
        let print = |value: &Value| manifix_helm::template::format::to_text(value).to_string();
        let wanted = print(constant.constant()?);
        let path = self.path_of(variable)?;
        let holds = self.values.at(&path).is_some_and(|value| print(&value) == wanted);
        (!holds).then_some(Switch::EqualTo(path, wanted))
    }

    fn path_of(&mut self, operand: &Operand) -> Option<ValuePath> {
        match self.walker.operand(operand, &mut self.scope) {
            Symbol::Values(path) => path.to_value_path(),
            _ => None,
        }
    }

    fn is_true(&self, path: &ValuePath) -> bool {
        self.values.at(path).is_some_and(|value| value.is_true())
    }

    fn describe(&self, switch: &Switch) -> String {
        let is_flag = |path| self.values.at(path).is_some_and(|value| value.as_bool().is_some());
        match switch {
            Switch::Set(path) if is_flag(path) => backticked(&format!("{path}=true")),
            Switch::Set(path) => format!("a value for {}", backticked(&path.to_string())),
            Switch::Off(path) if is_flag(path) => backticked(&format!("{path}=false")),
            Switch::Off(path) => format!("no value for {}", backticked(&path.to_string())),
            Switch::EqualTo(path, value) => backticked(&format!("{path}={value}")),
        }
    }
}

fn add_new(switches: &mut Vec<Switch>, more: impl IntoIterator<Item = Switch>) {
    for switch in more {
        if !switches.contains(&switch) {
            switches.push(switch);
        }
    }
}
