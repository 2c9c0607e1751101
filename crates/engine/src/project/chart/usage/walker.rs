//! Goes through every branch of a chart's templates, and of the helpers that they call.

use manifix_helm::template::syntax::{Definition, Node, Template};
use manifix_helm::template::{Data, Text, Value};
use manifix_helm::{Rendering, TemplateSource, library};
use rustc_hash::{FxHashMap, FxHashSet};

use super::key_tree::MAX_DEPTH;
use super::{KeyPath, KeyTree, Reach, Scope, Symbol};

/// How many nodes and symbols are gone through for one rendering. Past it, the usage is not complete.
const MAX_STEPS: usize = 2_000_000;

/// How deep blocks, parentheses and calls may nest, all counted together. Past it, the usage is not complete.
const MAX_NESTING: usize = 80;

/// How many symbols one symbol may hold. A larger one is given up, and all in it counts as read.
const MAX_SYMBOL_SIZE: usize = 120;

pub(crate) struct Walker<'a> {
    rendering: &'a Rendering,
    helpers: FxHashMap<&'a [u8], &'a Definition>,
    pub(super) keys: KeyTree,
    pub(super) is_complete: bool,
    /// Where the values are of the chart whose template is being walked.
    pub(super) chart: KeyPath,
    /// Each helper with each argument that it has been called with.
    pub(super) calls: FxHashSet<(&'a [u8], KeyPath, Symbol)>,
    /// If false, a call is only noted.
    pub(super) enters_helpers: bool,
    /// Each string that has been walked, with the chart that it was walked for.
    strings: FxHashSet<(KeyPath, Text)>,
    first_arguments: FxHashMap<&'a [u8], Symbol>,
    running: Vec<&'a [u8]>,
    steps: usize,
    nesting: usize,
}

impl<'a> Walker<'a> {
    /// What it finds is added to `keys`.
    pub(crate) fn new(rendering: &'a Rendering, keys: KeyTree) -> Self {
        let definitions = rendering.sources.iter().flat_map(|source| &source.syntax.definitions);
        let with_bodies = definitions.filter(|definition| !definition.body.is_empty());
        Self {
            rendering,
            helpers: with_bodies.map(|helper| (helper.name.text.bytes(), helper)).collect(),
            keys,
            is_complete: true,
            chart: KeyPath::default(),
            calls: FxHashSet::default(),
            enters_helpers: true,
            strings: FxHashSet::default(),
            first_arguments: FxHashMap::default(),
            running: Vec::new(),
            steps: 0,
            nesting: 0,
        }
    }

    /// Goes on in the chart with this index, and gives the dot of its templates.
    pub(crate) fn select_chart(&mut self, index: usize) -> Symbol {
        self.chart = KeyPath::from(&self.rendering.charts[index].values_path);
        Symbol::Context(self.chart.clone())
    }

    pub(crate) fn walk_chart(&mut self, index: usize) {
        for source in self.rendering.sources.iter().filter(|source| source.chart == index) {
            self.walk_source(source);
        }
        self.select_chart(index);
        // The chart may hand any of its files to `tpl`. Its README only shows examples.
        let files = self.rendering.charts[index].files.as_map().cloned().unwrap_or_default();
        for file in files.entries().iter() {
            let name = file.key.as_str();
            if !name.ends_with(".md") && !name.ends_with(".md.gotmpl") {
                self.walk_strings(&file.value, 0);
            }
        }
    }

    pub(super) fn walk_source(&mut self, source: &TemplateSource) {
        let context = self.select_chart(source.chart);
        self.is_complete &= source.syntax.errors.is_empty();
        self.walk(&source.syntax.body, &mut Scope::new(context));
    }

    /// Takes each string in the root chart's `values` for a template, since it may be handed to `tpl`.
    pub(super) fn walk_strings_in(&mut self, values: &Value) {
        for (index, chart) in self.rendering.charts.iter().enumerate() {
            self.select_chart(index);
            self.walk_strings(&values.at(&chart.values_path).unwrap_or(Value::NIL), 0);
        }
    }

    pub(super) fn walk_strings_in_defaults(&mut self) {
        for (index, chart) in self.rendering.charts.iter().enumerate() {
            self.select_chart(index);
            self.walk_strings(&chart.defaults, 0);
        }
    }

    /// What the helper was given when it was first called.
    pub(crate) fn first_argument_of(&self, helper: &Text) -> Option<&Symbol> {
        self.first_arguments.get(helper.bytes())
    }

    fn walk_strings(&mut self, value: &Value, depth: usize) {
        match &value.data {
            Data::Str(text) | Data::Bytes(text) => self.walk_string(text),
            Data::List(list) if depth < MAX_DEPTH => {
                for item in list.items() {
                    self.walk_strings(item, depth + 1);
                }
            }
            Data::Map(map) if depth < MAX_DEPTH => {
                for entry in map.entries().iter() {
                    self.walk_string(&entry.key);
                    self.walk_strings(&entry.value, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn walk_string(&mut self, text: &Text) {
        if text.contains("{{") && self.strings.insert((self.chart.clone(), text.clone())) {
            // It may be another program's template, whose dot is not the context.
            self.walk_text(text, Symbol::Unknown);
        }
    }

    pub(super) fn walk_text(&mut self, text: &Text, dot: Symbol) {
        // Dashboards and alerts are full of actions that are meant for other programs.
        let may_read_values = || text.contains("Values") || text.contains("include") || text.contains("template");
        if text.contains("{{") && may_read_values() {
            let template = Template::of_text(text, library());
            self.walk(&template.body, &mut Scope::new(dot));
        }
    }

    fn walk(&mut self, nodes: &[Node], scope: &mut Scope) {
        self.nested(|walker| {
            for node in nodes {
                walker.node(node, scope);
            }
        });
    }

    fn node(&mut self, node: &Node, scope: &mut Scope) {
        match node {
            Node::Action(_, pipeline) => {
                let printed = self.action(pipeline, scope);
                self.consume(&printed, Reach::Whole);
            }
            Node::Call(call) => {
                let argument = call.pipeline.as_ref().map(|pipeline| self.pipeline(pipeline, scope));
                self.call_helper(call.name.text.bytes(), &argument.unwrap_or(Symbol::Unknown));
            }
            Node::Block(block) => {
                let outer_dot = scope.dot.clone();
                let outer_variable_count = scope.variables.len();
                for branch in &block.branches {
                    self.enter(block.keyword, branch, scope);
                    let variable_count = scope.variables.len();
                    self.walk(&branch.body, scope);
                    scope.variables.truncate(variable_count);
                    scope.dot = outer_dot.clone();
                }
                scope.variables.truncate(outer_variable_count);
            }
            _ => {}
        }
    }

    pub(super) fn call_helper(&mut self, name: &[u8], argument: &Symbol) {
        let Some((&name, &helper)) = self.helpers.get_key_value(name) else {
            return self.consume(argument, Reach::MissingHelper);
        };
        if !self.calls.insert((name, self.chart.clone(), argument.clone())) {
            return;
        }
        if !self.enters_helpers {
            return;
        }
        // A helper that calls itself goes to any depth.
        if self.running.contains(&name) {
            return self.consume_values(argument);
        }
        if *argument != Symbol::Unknown {
            self.first_arguments.entry(name).or_insert_with(|| argument.clone());
        }
        self.running.push(name);
        self.walk(&helper.body, &mut Scope::new(argument.clone()));
        self.running.pop();
    }

    /// For a call whose name is computed.
    pub(super) fn call_every_helper(&mut self, argument: &Symbol) {
        self.consume_values(argument);
        // Such a call in a helper that is reached from here must not start it all again.
        const EVERY_HELPER: &[u8] = b"";
        if !self.calls.insert((EVERY_HELPER, self.chart.clone(), Symbol::Unknown)) {
            return;
        }
        let mut names = Vec::from_iter(self.helpers.keys().copied());
        names.sort_unstable();
        for name in names {
            self.call_helper(name, &Symbol::Unknown);
        }
    }

    /// Notes that something gets `symbol` which may look at any key in it.
    pub(super) fn consume(&mut self, symbol: &Symbol, reach: Reach) {
        match symbol {
            Symbol::Values(path) | Symbol::Context(path) => _ = self.keys.add_read(path, reach),
            _ => {
                for part in symbol.parts() {
                    self.consume(part, reach);
                }
            }
        }
    }

    /// As [`Self::consume`], but for a context. What is read through that is seen wherever `.Values` is written.
    pub(super) fn consume_values(&mut self, symbol: &Symbol) {
        if let Symbol::Values(path) = symbol
            && *path != self.chart
        {
            self.keys.add_read(path, Reach::Whole);
        }
        for part in symbol.parts() {
            self.consume_values(part);
        }
    }

    /// Keeps a template from building a symbol that doubles with each line.
    pub(super) fn bounded(&mut self, symbol: Symbol) -> Symbol {
        let size = symbol.size();
        self.steps += size;
        if size <= MAX_SYMBOL_SIZE {
            return symbol;
        }
        self.consume_values(&symbol);
        Symbol::Unknown
    }

    /// Does `work` one level deeper. `None` past the limits.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.nesting == MAX_NESTING || self.steps > MAX_STEPS {
            self.is_complete = false;
            return None;
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        Some(result)
    }
}
