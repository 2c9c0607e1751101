//! Runs templates.

mod call;
mod expression;
mod statement;

use std::mem;
use std::sync::Arc;

use manifix_diagnostic::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use call::Call;

use crate::limits::{MAX_CALL_DEPTH, MAX_STEPS, MAX_TOTAL_STEPS};
use crate::syntax::{Node, Template};
use crate::{
    Budget, Error, Library, Limit, Map, Origin, Problem, Reads, Result, Site, Text, TextBuilder, Trail, Value,
    nearest_name,
};

/// A set of named templates, and the history of running them. When it is dropped, it empties the maps that templates
/// have put collections into, since a map that holds itself would never be freed.
pub struct Evaluator {
    library: &'static Library,
    named: FxHashMap<Vec<u8>, Named>,
    /// The strings that were run as templates, by their identity.
    parsed_strings: FxHashMap<usize, Arc<Template>>,
    trail: Trail,
    reads: Reads,
    stand_ins: Vec<&'static str>,
    maybe_cyclic: Vec<Map>,
    total_steps_left: usize,

    // Of the template that is running.
    budget: Budget,
    depth: usize,
    files: FxHashSet<FileId>,
    changed_shared_data: bool,
}

/// A whole template, or a definition in it.
#[derive(Clone)]
struct Named {
    template: Arc<Template>,
    definition: Option<usize>,
}

impl Named {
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
}

/// What an evaluator has learnt from all of its templates.
pub struct Records {
    pub trail: Arc<Trail>,
    pub reads: Reads,
    /// The functions that gave a stand-in, each once.
    pub stand_ins: Vec<&'static str>,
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
            reads: Reads::default(),
            stand_ins: Vec::new(),
            maybe_cyclic: Vec::new(),
            total_steps_left: MAX_TOTAL_STEPS,
            budget: Budget::new(0),
            depth: 0,
            files: FxHashSet::default(),
            changed_shared_data: false,
        }
    }

    /// Adds a template and its definitions. Each takes the place of an earlier one with its name, unless it is blank.
    pub fn add(&mut self, name: &str, template: &Arc<Template>) {
        let whole = Named {
            template: template.clone(),
            definition: None,
        };
        self.define(name.as_bytes(), whole);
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
            replaced.push((name, self.define(name.bytes(), named)));
        }
        replaced
    }

    fn define(&mut self, name: &[u8], named: Named) -> Option<Named> {
        match self.named.get(name) {
            Some(earlier) if named.template.is_blank(named.body()) => Some(earlier.clone()),
            _ => self.named.insert(name.to_vec(), named),
        }
    }

    /// Whether the definition at `index` of `template` is the one that its name stands for.
    pub fn is_in_force(&self, template: &Arc<Template>, index: usize) -> bool {
        let named = self.named.get(template.definitions[index].name.text.bytes());
        named.is_some_and(|named| Arc::ptr_eq(&named.template, template) && named.definition == Some(index))
    }

    /// Has each look at `data` recorded in [`Records::reads`]. It must not be nested deeper than a value may be.
    pub fn track(&mut self, data: &Map) {
        self.reads.track(data);
    }

    pub fn run(&mut self, name: &str, dot: Value) -> Execution {
        let steps = MAX_STEPS.min(self.total_steps_left);
        self.budget = Budget::new(steps);
        self.depth = 0;
        let mut output = TextBuilder::default();
        let named = self.find(&name.into());
        let mut error = named.and_then(|named| self.execute(&named, dot, &mut output)).err();
        self.total_steps_left -= steps - self.budget.left();
        if let Some(error) = &mut error
            && let Origin::Absent(read) = error.culprit
        {
            error.absent = Some(self.reads.path_of(read));
        }
        let mut files = Vec::from_iter(self.files.drain());
        files.sort_unstable();
        Execution {
            text: output.finish(),
            error,
            files,
            changed_shared_data: mem::take(&mut self.changed_shared_data),
        }
    }

    pub fn finish(mut self) -> Records {
        Records {
            trail: Arc::new(mem::take(&mut self.trail)),
            reads: mem::take(&mut self.reads),
            stand_ins: mem::take(&mut self.stand_ins),
        }
    }

    fn find(&self, name: &Text) -> Result<Named> {
        if let Some(named) = self.named.get(name.bytes()) {
            return Ok(named.clone());
        }
        let name = name.to_string();
        let known = self.named.keys().filter_map(|known| str::from_utf8(known).ok());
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
        for map in &self.maybe_cyclic {
            map.replace_entries(Vec::new());
        }
    }
}
