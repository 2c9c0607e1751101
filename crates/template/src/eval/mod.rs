//! Runs templates.

mod call;
mod dependencies;
mod expression;
mod statement;

use std::mem;
use std::sync::Arc;

use manifix_diagnostic::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use call::Call;
pub use dependencies::{Dependencies, Footprint};

use crate::limits::{MAX_CALL_DEPTH, MAX_STEPS, MAX_TOTAL_STEPS};
use crate::reads::{Reads, Recorder};
use crate::syntax::{Node, Template};
use crate::value::Entries;
use crate::{
    Budget, Error, Library, Limit, Map, Origin, Problem, Result, Site, Text, TextBuilder, Tracked, Trail, Value,
    nearest_name,
};

/// A set of named templates, and the history of running them. When it is dropped, it undoes what they did to shared
/// maps. It empties the others that they have put collections into, since a map that holds itself would never be freed.
pub struct Evaluator {
    library: &'static Library,
    named: FxHashMap<Text, Named>,
    /// The strings that were run as templates, by their identity.
    parsed_strings: FxHashMap<usize, Arc<Template>>,
    trail: Trail,
    recorder: Recorder,
    /// Each map that templates have changed in such a way, with the entries to leave it with.
    changed_maps: Vec<(Map, Arc<Entries>)>,
    total_steps_left: usize,

    // Of the template that is running.
    budget: Budget,
    depth: usize,
    files: FxHashSet<FileId>,
    /// What each name that it called stood for.
    called: FxHashMap<Text, Option<Named>>,
    stand_ins: Vec<&'static str>,
    changed_shared_data: bool,
}

/// A whole template, or a definition in it.
#[derive(Clone)]
struct Named {
    template: Arc<Template>,
    definition: Option<usize>,
}

impl Named {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.template, &other.template) && self.definition == other.definition
    }

    fn body(&self) -> &[Node] {
        match self.definition {
            Some(index) => &self.template.definitions[index].body,
            None => &self.template.body,
        }
    }
}

/// The result of running one template.
pub struct Execution {
    /// What it printed, up to the error if there is one.
    pub text: Text,
    pub error: Option<Box<Error>>,
    /// Those of the templates that ran, and those that functions read. Sorted.
    pub files: Vec<FileId>,
    /// Whether it changed a map that later templates see.
    pub changed_shared_data: bool,
    /// The functions that gave a stand-in, each once.
    pub stand_ins: Vec<&'static str>,
    pub footprint: Footprint,
}

/// What an evaluator has learnt from all of its templates.
pub struct Records {
    pub trail: Arc<Trail>,
    reads: Arc<Reads>,
}

/// The state of one call of a template.
struct Frame<'t> {
    template: &'t Template,
    variables: Vec<Variable<'t>>,
    output: TextBuilder,
}

struct Variable<'t> {
    name: &'t str,
    slot: Slot,
}

/// A value, and how Go's reflection holds it. That matters only for nil: a field of a nil that is still in its
/// `interface {}` is an error, and a field of the bare nil that a pipeline gives is nil again.
#[derive(Clone)]
struct Slot {
    value: Value,
    is_in_interface: bool,
}

impl Slot {
    fn bare(value: Value) -> Self {
        let is_in_interface = false;
        Self { value, is_in_interface }
    }

    fn element(value: Value) -> Self {
        let is_in_interface = true;
        Self { value, is_in_interface }
    }
}

impl Frame<'_> {
    fn site(&self, span: Span) -> Site {
        self.template.source.site_of(span.range())
    }

    fn written(&self, span: Span) -> String {
        String::from_utf8_lossy(&self.template.source.bytes()[span.range()]).into()
    }

    /// Gives an error its place, unless it has one from further in.
    #[cold]
    fn place(&self, error: impl Into<Box<Error>>, span: Span) -> Box<Error> {
        let mut error = error.into();
        if !error.has_span {
            error.has_span = true;
            error.span = self.site(span).span();
        }
        error
    }

    #[cold]
    fn place_in_action(&self, error: impl Into<Box<Error>>, action: Span) -> Box<Error> {
        let mut error = self.place(error, action);
        if !error.has_action {
            error.has_action = true;
            error.action = self.site(action).span();
        }
        error
    }
}

impl Evaluator {
    pub fn new(library: &'static Library) -> Self {
        Self {
            library,
            named: FxHashMap::default(),
            parsed_strings: FxHashMap::default(),
            trail: Trail::default(),
            recorder: Recorder::default(),
            changed_maps: Vec::new(),
            total_steps_left: MAX_TOTAL_STEPS,
            budget: Budget::new(0),
            depth: 0,
            files: FxHashSet::default(),
            called: FxHashMap::default(),
            stand_ins: Vec::new(),
            changed_shared_data: false,
        }
    }

    /// Adds a template and its definitions. Each takes the place of an earlier one with its name, unless it is blank.
    pub fn add(&mut self, name: &Text, template: &Arc<Template>) {
        let whole = Named {
            template: template.clone(),
            definition: None,
        };
        self.define(name, whole);
        self.add_definitions(template);
    }

    /// Returns what each name meant before.
    fn add_definitions<'t>(&mut self, template: &'t Arc<Template>) -> Vec<(&'t Text, Option<Named>)> {
        let mut replaced = Vec::with_capacity(template.definitions.len());
        for (index, definition) in template.definitions.iter().enumerate() {
            let named = Named {
                template: template.clone(),
                definition: Some(index),
            };
            let name = &definition.name.text;
            replaced.push((name, self.define(name, named)));
        }
        replaced
    }

    fn define(&mut self, name: &Text, named: Named) -> Option<Named> {
        match self.named.get(name) {
            Some(earlier) if named.template.is_blank(named.body()) => Some(earlier.clone()),
            _ => self.named.insert(name.clone(), named),
        }
    }

    /// Whether the definition at `index` of `template` is the one that its name stands for.
    pub fn is_in_force(&self, template: &Arc<Template>, index: usize) -> bool {
        let named = self.named.get(&template.definitions[index].name.text);
        named.is_some_and(|named| Arc::ptr_eq(&named.template, template) && named.definition == Some(index))
    }

    /// Has each look at `data` recorded. Templates must meet no other tracked data.
    pub fn track(&mut self, data: &Tracked) {
        self.recorder.track(data);
    }

    pub fn run(&mut self, name: &Text, dot: Value) -> Execution {
        let steps = MAX_STEPS.min(self.total_steps_left);
        self.budget = Budget::new(steps);
        self.depth = 0;
        let mut output = TextBuilder::default();
        let named = self.find(name);
        let mut error = named.and_then(|named| self.execute(&named, dot, &mut output)).err();
        let steps = steps - self.budget.left();
        self.total_steps_left -= steps;
        if let Some(error) = &mut error
            && let Origin::Absent(read) = error.culprit
        {
            error.absent = self.recorder.reads.get(read).map(|read| read.path());
        }
        let mut files = Vec::from_iter(self.files.drain());
        files.sort_unstable();
        Execution {
            text: output.finish(),
            error,
            files,
            changed_shared_data: mem::take(&mut self.changed_shared_data),
            stand_ins: mem::take(&mut self.stand_ins),
            footprint: Footprint {
                reads: self.recorder.end_template(),
                called: self.called.drain().collect(),
                steps,
            },
        }
    }

    pub fn finish(mut self) -> Records {
        Records {
            trail: Arc::new(mem::take(&mut self.trail)),
            reads: Arc::new(mem::take(&mut self.recorder.reads)),
        }
    }

    fn find(&mut self, name: &Text) -> Result<Named> {
        let found = self.named.get(name);
        match self.called.get_mut(name) {
            None => _ = self.called.insert(name.clone(), found.cloned()),
            // A `tpl` may give a name a second meaning. The one that lasts is then not known, so none will match.
            Some(first) => _ = first.take_if(|first| found.is_none_or(|found| !found.is_same(first))),
        }
        if let Some(named) = found {
            return Ok(named.clone());
        }
        let name = name.to_string();
        let known = self.named.keys().filter_map(|known| str::from_utf8(known.bytes()).ok());
        let nearest = nearest_name(&name, known).map(String::from);
        Err(Problem::UnknownTemplate { name, nearest }.into())
    }

    /// Leaves what it prints in `output`, even if it fails.
    fn execute(&mut self, named: &Named, dot: Value, output: &mut TextBuilder) -> Result<()> {
        let template = &*named.template;
        self.files.extend(template.source.site_of(0..0).file());
        let definition = named.definition.map(|index| &template.definitions[index]);
        if definition.is_some_and(|definition| definition.end.is_none()) {
            return Err(Problem::Unparsed.into());
        }
        let dot = Slot::bare(dot);
        let mut frame = Frame {
            template,
            variables: vec![Variable {
                name: "$",
                slot: dot.clone(),
            }],
            output: TextBuilder::default(),
        };
        // A call takes about twice the stack of a block, so it counts once here and once for its body.
        self.descend()?;
        let result = self.body(&mut frame, named.body(), &dot);
        *output = frame.output;
        result?;
        self.depth -= 1;
        Ok(())
    }

    /// Goes one level deeper. An error ends the whole run, so only success has to come back up.
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_CALL_DEPTH {
            return Err(Limit::CallDepth.into());
        }
        Ok(self.budget.spend(1)?)
    }
}

impl Drop for Evaluator {
    fn drop(&mut self) {
        for (map, entries) in self.changed_maps.drain(..) {
            map.set_entries(entries);
            map.set_noted(false);
        }
    }
}
