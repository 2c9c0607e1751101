//! Follows the data of a chart's Secrets back to the values and the files that it may come from.
//!
//! It goes through variables, `with`, `range` and helpers, and takes no account of conditions. Where it loses the
//! trail, all values count.

use std::collections::BTreeSet;

use manifix_diagnostic::Span;
use manifix_filetype::describes_its_folder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ProjectText;
use super::templates::Template;
use crate::actions::{self, Action, Token};

/// How many different values are followed, since each is compared with each key. With more, all values count.
const MAX_READS: usize = 2_000;

/// The fields of the root that hold no values.
const BUILT_IN: [&str; 5] = ["Release", "Chart", "Capabilities", "Template", "Files"];

/// A string that is given to one of these names something, and is no data.
const NAMING_FUNCTIONS: [&str; 22] = [
    "block",
    "contains",
    "date",
    "eq",
    "fail",
    "get",
    "hasKey",
    "hasPrefix",
    "hasSuffix",
    "include",
    "index",
    "join",
    "kindIs",
    "lookup",
    "ne",
    "omit",
    "pick",
    "required",
    "semverCompare",
    "template",
    "trimSuffix",
    "typeIs",
];

#[derive(Default)]
pub(super) struct Flow<'a> {
    /// The values that may reach a Secret.
    pub(super) reads: BTreeSet<Read<'a>>,
    /// The values that any template uses other than to test them.
    pub(super) all_reads: FxHashSet<Vec<&'a str>>,
    pub(super) takes_all_values: bool,
    /// What the paths of the files start with that may reach a Secret.
    file_prefixes: BTreeSet<&'a str>,
    /// The strings in the actions of a Secret, by the index of their file.
    literals: FxHashMap<usize, Vec<Span>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Read<'a> {
    pub(super) keys: Vec<&'a str>,
    /// Whether other keys may stand above the first, as for the values of a subchart.
    pub(super) is_relative: bool,
}

/// An action whose result may reach a Secret.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    file: usize,
    action: usize,
    /// Whether the trail led here through a call, whose arguments are being followed already.
    is_in_callee: bool,
}

/// The actions that lead to one another by a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group<'a> {
    /// Those that set a variable in the file with this index.
    Assignments(usize, &'a str),
    Helper(&'a str),
    Callers(&'a str),
    /// Those that print in the file with this index.
    File(usize),
}

struct Tracer<'t, 'a> {
    templates: &'t [Option<Template<'a>>],
    groups: FxHashMap<Group<'a>, Vec<Step>>,
    followed: FxHashSet<(Group<'a>, bool)>,
    pending: Vec<Step>,
    flow: Flow<'a>,
}

impl<'a> Flow<'a> {
    /// `templates` has an entry for each file.
    pub(super) fn of(templates: &[Option<Template<'a>>]) -> Self {
        let mut tracer = Tracer {
            templates,
            groups: FxHashMap::default(),
            followed: FxHashSet::default(),
            pending: Vec::new(),
            flow: Self::default(),
        };
        for (file, template) in templates.iter().enumerate() {
            if let Some(template) = template {
                tracer.add_template(file, template);
            }
        }
        let mut visited = FxHashSet::default();
        while let Some(step) = tracer.pending.pop() {
            if visited.insert(step) {
                tracer.follow(step);
            }
        }
        tracer.flow
    }

    /// Follows the actions in a secret value, which `tpl` may run.
    pub(super) fn add_reads_of(&mut self, value: &'a str) {
        for action in actions::read(value) {
            self.takes_all_values |= action.calls().next().is_some();
            for keys in (0..action.tokens.len()).filter_map(|index| action.values_path(index)) {
                self.add_read(keys, true);
            }
        }
    }

    pub(super) fn reads_file(&self, file: &ProjectText) -> bool {
        let is_charts_own = describes_its_folder(&file.path) || file.name() == "values.yaml";
        let is_named = |prefix: &&str| file.path.starts_with(prefix) || file.path.contains(&format!("/{prefix}"));
        !is_charts_own && self.file_prefixes.iter().any(is_named)
    }

    pub(super) fn literals_in(&self, file: usize) -> impl Iterator<Item = Span> {
        self.literals.get(&file).into_iter().flatten().copied()
    }

    fn add_read(&mut self, keys: Vec<&'a str>, is_relative: bool) {
        if keys.is_empty() || self.reads.len() >= MAX_READS {
            self.takes_all_values = true;
        } else {
            self.reads.insert(Read { keys, is_relative });
        }
    }
}

impl<'t, 'a> Tracer<'t, 'a> {
    fn add_template(&mut self, file: usize, template: &Template<'a>) {
        let step_at = |action| Step {
            file,
            action,
            is_in_callee: false,
        };
        self.pending.extend(template.sinks.iter().copied().map(step_at));
        for (index, action) in template.actions.iter().enumerate() {
            let mut groups: Vec<Group> = action.calls().flatten().map(Group::Callers).collect();
            if action.is_assignment() {
                groups.extend(assigned_variables(action).map(|name| Group::Assignments(file, name)));
            }
            if action.prints() || action.defines().is_some() {
                let helper = action.helper.and_then(|helper| template.actions[helper].defines());
                groups.push(helper.map_or(Group::File(file), Group::Helper));
            }
            for group in groups {
                self.groups.entry(group).or_default().push(step_at(index));
            }
            if !action.is_condition() {
                let paths = (0..action.tokens.len()).filter_map(|token| action.values_path(token));
                self.flow.all_reads.extend(paths);
            }
        }
    }

    fn template(&self, file: usize) -> &'t Template<'a> {
        self.templates[file].as_ref().expect("steps are only in templates")
    }

    fn follow(&mut self, step: Step) {
        let template = self.template(step.file);
        let action = &template.actions[step.action];
        if !step.is_in_callee {
            let literals = self.flow.literals.entry(step.file).or_default();
            literals.extend(data_strings(action));
        }
        for (index, token) in action.tokens.iter().enumerate() {
            let Some(word) = token.word() else { continue };
            let follows_bracket = index > 0 && action.tokens[index - 1].is_symbol(")") && word != ".";
            if let Some(keys) = action.values_path(index) {
                self.flow.add_read(keys, template.file.path.contains("charts/"));
            } else if word.split('.').any(|name| name == "Files") {
                self.add_files(&action.tokens[index + 1..]);
            } else if let Some(variable) = variable_of(word) {
                self.follow_group(Group::Assignments(step.file, variable), step.is_in_callee);
            } else if is_own_field(word) && !follows_bracket {
                self.follow_dot(step, word);
            }
        }
        for helper in action.calls() {
            self.follow_call(action, helper);
        }
    }

    fn add_files(&mut self, arguments: &[Token<'a>]) {
        let path = arguments.first().and_then(|token| token.string()).unwrap_or_default();
        let prefix = path.split(['*', '?', '[', '{']).next().unwrap_or_default();
        self.flow.file_prefixes.insert(prefix);
    }

    /// `word` is the dot, or a field of it.
    fn follow_dot(&mut self, step: Step, word: &'a str) {
        let actions = &self.template(step.file).actions;
        // Even in a `with`, `$` is what the template or the helper was given.
        let action = &actions[step.action];
        let giver = if word.starts_with('$') {
            action.helper
        } else {
            action.dot
        };
        let Some(giver) = giver.filter(|&giver| giver != step.action) else {
            // The root has no such field, so `.Values` is misspelt or an `end` has come too early.
            if let Some(key) = word.rsplit('.').next().filter(|key| !matches!(*key, "" | "$")) {
                self.flow.add_read(vec![key], true);
            }
            return;
        };
        match actions[giver].defines() {
            Some(_) if step.is_in_callee => {}
            Some(helper) => {
                // The callers are followed for their arguments, and must not lead into the Secret's header.
                self.followed.insert((Group::Helper(helper), true));
                self.follow_group(Group::Callers(helper), false);
            }
            None => self.pending.push(Step { action: giver, ..step }),
        }
    }

    fn follow_call(&mut self, action: &Action<'a>, helper: Option<&'a str>) {
        let group = match helper {
            Some(name) => Some(Group::Helper(name)),
            None => self.file_named_in(action).map(Group::File),
        };
        match group.filter(|group| self.groups.contains_key(group)) {
            Some(group) => self.follow_group(group, true),
            None => self.flow.takes_all_values = true,
        }
    }

    /// The template that `include (print $.Template.BasePath "/config.yaml")` means.
    fn file_named_in(&self, action: &Action) -> Option<usize> {
        let end = action.strings().find(|string| string.starts_with('/'))?;
        let is_named = |template: &Template| template.file.path.ends_with(end);
        self.templates
            .iter()
            .position(|template| template.as_ref().is_some_and(is_named))
    }

    fn follow_group(&mut self, group: Group<'a>, is_in_callee: bool) {
        if self.followed.insert((group, is_in_callee)) {
            let steps = self.groups.get(&group).into_iter().flatten();
            self.pending.extend(steps.map(|&step| Step { is_in_callee, ..step }));
        }
    }
}

/// `$name` of `$name.field`. The root, `$`, is none.
fn variable_of(word: &str) -> Option<&str> {
    word.split('.')
        .next()
        .filter(|name| name.len() > 1 && name.starts_with('$'))
}

/// Those before the `=`, and those that a function such as `set` changes in place.
fn assigned_variables<'a>(action: &Action<'a>) -> impl Iterator<Item = &'a str> {
    let changes_in_place = ["set", "merge", "mergeOverwrite", "mustMerge"]
        .iter()
        .any(|word| action.has_word(word));
    let tokens = action
        .tokens
        .iter()
        .take_while(move |token| changes_in_place || !token.is_symbol("="));
    tokens.filter_map(|token| variable_of(token.word()?))
}

fn is_own_field(word: &str) -> bool {
    word.starts_with(['.', '$']) && !word.split('.').any(|name| BUILT_IN.contains(&name))
}

/// The strings of `action` that may be data, such as the password in `default "…"`.
fn data_strings(action: &Action) -> Vec<Span> {
    let mut spans = Vec::new();
    // For each open bracket, the command that it has so far.
    let mut commands = vec![Command::default()];
    for token in &action.tokens {
        let depth = commands.len() - 1;
        if token.is_symbol("(") {
            commands[depth].length += 1;
            commands.push(Command::default());
        } else if token.is_symbol(")") && depth > 0 {
            commands.pop();
        } else if token.is_symbol("|") || token.is_symbol("=") {
            commands[depth] = Command::default();
        } else {
            let command = &mut commands[depth];
            if command.length == 0 {
                command.function = token.word().unwrap_or_default();
            }
            if token.string().is_some_and(|string| command.takes_as_data(string)) {
                spans.push(token.span());
            }
            command.length += 1;
        }
    }
    spans
}

/// A function and its arguments, as far as they have been read.
#[derive(Default)]
struct Command<'a> {
    function: &'a str,
    /// Counts the function too.
    length: usize,
}

impl Command<'_> {
    /// Whether `string` is data as its next argument.
    fn takes_as_data(&self, string: &str) -> bool {
        let is_name = match self.function {
            "dict" => self.length % 2 == 1,
            "set" => self.length == 2,
            "printf" if self.length == 1 && string.contains('%') => !spells_out_a_value(string),
            function => NAMING_FUNCTIONS.contains(&function) || function.contains(".Files."),
        };
        !is_name && string.contains(char::is_alphanumeric)
    }
}

/// As `user:hunter2@%s` and `key=abc&id=%s` do.
fn spells_out_a_value(format: &str) -> bool {
    let mut values = format.split([':', '=']).skip(1);
    values.any(|value| value.trim_start().starts_with(char::is_alphanumeric) && !is_port(value))
}

fn is_port(value: &str) -> bool {
    let digits = value.split('/').next().unwrap_or(value);
    digits.parse::<u16>().is_ok()
}
