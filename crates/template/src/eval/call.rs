//! What a function sees of its call: its arguments, the origins for its result, and the evaluator's services.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use super::{Evaluator, Named};
use crate::limits::{BYTES_PER_STEP, MAX_ITEMS};
use crate::origin::FlowId;
use crate::syntax::Template;
use crate::tracked::PathId;
use crate::{
    Budget, Data, Entry, Error, Failure, Limit, List, Map, Origin, Problem, ReadKind, Result, Site, Step, StepKind,
    Text, TextBuilder, Value, format,
};

/// Moving this many entries of a map, or copying this many items of a list, costs as much as one step.
const ITEMS_PER_STEP: usize = 8;

/// One call of a function. The arguments have the types that its parameters declare, so reading them cannot fail.
pub struct Call<'a> {
    pub(super) evaluator: &'a mut Evaluator,
    pub arguments: &'a [Value],
    pub(super) name: &'static str,
    pub(super) site: Site,
}

impl<'a> Call<'a> {
    pub fn value(&self, index: usize) -> &'a Value {
        &self.arguments[index]
    }

    pub fn text(&self, index: usize) -> &'a Text {
        self.value(index).as_text().unwrap_or_else(|| Text::empty())
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        self.text(index).bytes()
    }

    pub fn str(&self, index: usize) -> Cow<'a, str> {
        self.text(index).as_str()
    }

    pub fn int(&self, index: usize) -> i64 {
        self.value(index).as_int().unwrap_or_default()
    }

    pub fn map(&self, index: usize) -> &'a Map {
        static EMPTY: LazyLock<Map> = LazyLock::new(|| Map::nil(&crate::types::MAP));
        self.value(index).as_map().unwrap_or_else(|| &EMPTY)
    }

    /// The origin of what is computed from all of the arguments.
    pub fn origin(&mut self) -> Origin {
        self.origin_from(self.arguments)
    }

    /// The origin of what is computed from `values`.
    pub fn origin_from(&mut self, values: &[Value]) -> Origin {
        self.depend_on_origins(values);
        let inputs = self.evaluator.trail.flow_from(values, false);
        let call = self.site;
        Origin::Computed { call, inputs }
    }

    /// A lookup that gives a map does not depend on where that is written, but what is computed from the map does.
    fn depend_on_origins(&mut self, values: &[Value]) {
        for value in values {
            let items = value.as_list().map_or(std::slice::from_ref(value), List::items);
            for map in items.iter().filter_map(Value::as_map) {
                self.evaluator.recorder.record(map, b"", ReadKind::Whole, None);
            }
        }
    }

    /// The origin of what the function adds by itself, such as punctuation.
    pub fn own_origin(&self) -> Origin {
        let inputs = FlowId::NONE;
        let call = self.site;
        Origin::Computed { call, inputs }
    }

    pub fn padding_origin(&self) -> Origin {
        Origin::Padding { call: self.site }
    }

    /// The origin of a fixed result that takes the place of a random one, or of one that depends on the clock.
    pub fn stand_in_origin(&mut self) -> Origin {
        if !self.evaluator.stand_ins.contains(&self.name) {
            self.evaluator.stand_ins.push(self.name);
        }
        self.depend_on_origins(self.arguments);
        let inputs = self.evaluator.trail.flow_from(self.arguments, true);
        let call = self.site;
        Origin::Computed { call, inputs }
    }

    /// A number or another scalar that is computed from all of the arguments.
    pub fn computed(&mut self, data: Data) -> Result<Value> {
        Ok(Value::new(data, self.origin()))
    }

    /// A string that is computed from all of the arguments.
    pub fn computed_text(&mut self, bytes: impl AsRef<[u8]>) -> Result<Value> {
        Ok(Text::new(bytes, self.origin()).into())
    }

    pub fn failure(&self, failure: Failure) -> Box<Error> {
        let name = self.name;
        Problem::Function { name, failure }.into()
    }

    /// The error for a `value` that is not of the `expected` sort, which is such as "a list".
    pub fn unsupported(&self, expected: &'static str, value: &Value) -> Box<Error> {
        let found = value.kind();
        self.failure(Failure::Unsupported { expected, found }).blaming(value)
    }

    /// The error for a string argument that is not what is `expected`, which is such as "a version".
    pub fn malformed(&self, expected: &'static str, index: usize) -> Box<Error> {
        let text = self.text(index).to_string();
        self.failure(Failure::Malformed { expected, text })
            .blaming(self.value(index))
    }

    /// For work beyond reading the strings among the arguments and making the result, which are paid for already.
    pub fn budget(&mut self) -> &mut Budget {
        &mut self.evaluator.budget
    }

    /// Must come before a function walks all of `value`. It refuses one that is cyclic or too large, and records that
    /// its maps were read.
    pub fn consume(&mut self, value: &Value) -> Result<()> {
        self.evaluator.consume(value, self.site)
    }

    /// `value` as `%v` prints it.
    pub fn to_text(&mut self, value: &Value) -> Result<Text> {
        self.consume(value)?;
        Ok(format::to_text(value))
    }

    /// The value under `key`, or as the error the zero that Go gives for a key that is not there.
    pub fn look_up(&mut self, map: &Map, key: &[u8]) -> std::result::Result<Value, Value> {
        let site = self.site;
        self.evaluator.look_up(map, key, || site)
    }

    pub fn record_read(&mut self, map: &Map, kind: ReadKind) {
        self.evaluator.recorder.record(map, b"", kind, Some(self.site));
    }

    /// Must come before a function uses the entries of `map`, or their number, in a way that is no read of the user's
    /// values. Otherwise its result would be kept when they change.
    pub fn depend_on_entries(&mut self, map: &Map) {
        self.evaluator.recorder.record(map, b"", ReadKind::Keys, None);
    }

    /// Go's `reflect.DeepEqual`, for which values of different types always differ.
    pub fn are_equal(&mut self, one: &Value, other: &Value) -> Result<bool> {
        let Evaluator { budget, recorder, .. } = &mut *self.evaluator;
        let mut look_at = |map: &Map| _ = recorder.record(map, b"", ReadKind::Keys, None);
        Ok(one.equals_at(other, 0, budget, &mut look_at)?)
    }

    /// Records that the output depends on the file that `content` is from.
    pub fn record_file(&mut self, content: &Value) {
        self.evaluator.files.extend(content.origin.site().file());
    }

    pub fn insert(&mut self, map: &Map, entry: Entry) -> Result<()> {
        if map.is_nil() {
            return Err(self.failure(Failure::NilMap));
        }
        if map.is_shared() {
            self.note_change_of_shared(map);
            entry.value.mark_shared(self.budget())?;
        } else if entry.value.is_collection() && !map.is_noted() {
            // Only so can a map come to hold itself.
            map.set_noted(true);
            self.evaluator.changed_maps.push((map.clone(), Arc::default()));
        }
        self.budget().spend(1 + map.len() / ITEMS_PER_STEP.pow(2))?;
        map.insert(entry);
        Ok(())
    }

    pub fn remove(&mut self, map: &Map, key: &[u8]) -> Result<()> {
        self.budget().spend(map.len() / ITEMS_PER_STEP.pow(2))?;
        // What is left decides whether the map is empty.
        self.depend_on_entries(map);
        if map.is_shared() && map.get(key).is_some() {
            self.note_change_of_shared(map);
        }
        map.remove(key);
        Ok(())
    }

    fn note_change_of_shared(&mut self, map: &Map) {
        self.evaluator.changed_shared_data = true;
        if !map.is_noted() {
            map.set_noted(true);
            self.evaluator.changed_maps.push((map.clone(), map.entries()));
        }
    }

    /// What the template with this name prints.
    pub fn include(&mut self, name: &Text, dot: &Value) -> Result<Text> {
        let named = self.evaluator.find(name)?;
        self.execute(&named, dot, StepKind::Include(name.clone()))
    }

    /// What `source` prints when it is run as a template. Its definitions last for that long.
    pub fn run_string(&mut self, source: &Text, dot: &Value) -> Result<Text> {
        if !source.contains("{{") {
            return Ok(source.clone());
        }
        let template = self.parse(source)?;
        let replaced = self.evaluator.add_definitions(&template);
        let named = Named {
            template: template.clone(),
            definition: None,
        };
        let result = self.execute(&named, dot, StepKind::Tpl);
        for (name, earlier) in replaced.into_iter().rev() {
            match earlier {
                Some(earlier) => self.evaluator.named.insert(name.clone(), earlier),
                None => self.evaluator.named.remove(name),
            };
        }
        result
    }

    fn parse(&mut self, source: &Text) -> Result<Arc<Template>> {
        /// The trees of longer strings, or of more, are not kept.
        const MAX_KEPT_BYTES: usize = 1 << 12;
        const MAX_KEPT: usize = 1 << 10;
        if let Some(template) = self.evaluator.parsed_strings.get(&source.identity()) {
            return Ok(template.clone());
        }
        // A tree takes far more memory than its text.
        let action_count = memchr::memmem::find_iter(source.bytes(), b"{{").count();
        self.budget().spend(4 * action_count + source.len() / 8)?;
        let template = Arc::new(Template::of_text(source, self.evaluator.library));
        if let Some(first) = template.errors.first() {
            let mut error: Box<Error> = Problem::Syntax(first.problem.clone()).into();
            error.has_span = true;
            error.span = source.site_of(first.span.range()).span();
            error.calls.push(self.step(StepKind::Tpl));
            return Err(error);
        }
        let kept = &mut self.evaluator.parsed_strings;
        if source.len() <= MAX_KEPT_BYTES && kept.len() < MAX_KEPT {
            kept.insert(source.identity(), template.clone());
        }
        Ok(template)
    }

    fn execute(&mut self, named: &Named, dot: &Value, kind: StepKind) -> Result<Text> {
        let mut output = TextBuilder::default();
        if let Err(mut error) = self.evaluator.execute(named, dot.clone(), &mut output) {
            error.calls.push(self.step(kind));
            return Err(error);
        }
        output.change_steps(self.evaluator.trail.stepper(kind, self.site));
        Ok(output.finish())
    }

    fn step(&self, kind: StepKind) -> Step {
        let span = self.site.span();
        Step { kind, span }
    }

    /// Runs a function's body, and pays for the strings that it is given and for what it makes.
    pub(super) fn run(&mut self, body: fn(&mut Call) -> Result<Value>) -> Result<Value> {
        for argument in self.arguments {
            if let Data::Str(text) | Data::Bytes(text) = &argument.data {
                self.budget().spend(text.steps() / 4)?;
            }
            if let Data::Bytes(_) = argument.data {
                self.record_file(argument);
            }
        }
        let inputs_before = self.evaluator.trail.input_count();
        let result = body(self)?;
        let new_inputs = self.evaluator.trail.input_count() - inputs_before;
        let steps = match &result.data {
            Data::Str(text) if text.is_too_long() => return Err(Limit::TextBytes.into()),
            Data::Str(text) if text.is_new() => text.steps(),
            Data::List(list) if list.is_new() && list.items().len() > MAX_ITEMS => return Err(Limit::Items.into()),
            Data::List(list) if list.is_new() => list.items().len() / 2,
            Data::Map(map) if map.is_new() => map.len(),
            _ => 0,
        };
        self.budget().spend(steps + new_inputs / ITEMS_PER_STEP)?;
        Ok(result)
    }
}

impl Evaluator {
    pub(super) fn consume(&mut self, value: &Value, site: Site) -> Result<()> {
        self.consume_at(value, site, None, 0).map_err(Into::into)
    }

    /// `recorded` is the nearest tracked map around `value`. Its record covers the maps that belong in it.
    fn consume_at(
        &mut self,
        value: &Value,
        site: Site,
        mut recorded: Option<PathId>,
        depth: usize,
    ) -> std::result::Result<(), Limit> {
        self.budget.visit(depth)?;
        match &value.data {
            Data::Str(text) | Data::Bytes(text) => self.budget.spend(text.steps())?,
            Data::List(list) => {
                for item in list.items() {
                    self.consume_at(item, site, recorded, depth + 1)?;
                }
            }
            Data::Map(map) => {
                if let Some(path) = map.path() {
                    if !recorded.is_some_and(|outer| self.recorder.reads.is_within(path, outer)) {
                        self.recorder.record(map, b"", ReadKind::Whole, Some(site));
                    }
                    recorded = Some(path);
                }
                for entry in map.entries().iter() {
                    self.budget.spend(entry.key.len() / BYTES_PER_STEP)?;
                    self.consume_at(&entry.value, site, recorded, depth + 1)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
