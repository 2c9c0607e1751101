//! Works out the symbol of a pipeline, and notes the keys that it looks up.

use manifix_helm::template::syntax::{Command, Name, Operand, Pipeline, Term};

use super::key_tree::MAX_DEPTH;
use super::{KeyPath, Reach, Scope, Step, Symbol, Walker};

/// How many operands of one command are told apart. With more, all of them count as read.
const MAX_OPERANDS: usize = 120;

const VALUES_METHODS: [&str; 4] = ["AsMap", "Table", "PathValue", "YAML"];

impl Walker<'_> {
    pub(crate) fn pipeline(&mut self, pipeline: &Pipeline, scope: &mut Scope) -> Symbol {
        let mut piped = None;
        for command in &pipeline.commands {
            let result = self.nested(|walker| walker.command(command, piped, scope));
            piped = Some(self.bounded(result.unwrap_or(Symbol::Unknown)));
        }
        piped.unwrap_or(Symbol::Unknown)
    }

    pub(crate) fn operand(&mut self, operand: &Operand, scope: &mut Scope) -> Symbol {
        self.term_with_fields(&operand.term, &operand.fields, scope)
    }

    pub(crate) fn term_with_fields(&mut self, term: &Term, fields: &[Name], scope: &mut Scope) -> Symbol {
        let mut symbol = match term {
            Term::Dot => scope.dot.clone(),
            Term::Variable(name) => scope.variable(&name.text),
            Term::Constant(value) => match value.as_text() {
                Some(text) => Symbol::Text(text.as_str().into()),
                None => Symbol::Unknown,
            },
            Term::Group(pipeline) => {
                let value = self.pipeline(pipeline, scope);
                self.bind(pipeline, value.clone(), scope);
                value
            }
            Term::Nil | Term::Function(_) | Term::UnknownFunction(_) => Symbol::Unknown,
        };
        let mut rest = fields;
        while let Some((field, later)) = rest.split_first() {
            match symbol {
                // One read of the whole path also marks the keys on the way to it.
                Symbol::Values(mut path) if !rest.iter().any(|field| VALUES_METHODS.contains(&&*field.text)) => {
                    path.0.extend(rest.iter().map(|field| Step::Key((*field.text).into())));
                    return self.read(path);
                }
                _ => symbol = self.field(&symbol, &field.text),
            }
            rest = later;
        }
        symbol
    }

    pub(crate) fn field(&mut self, symbol: &Symbol, name: &str) -> Symbol {
        match symbol {
            Symbol::Context(chart) if name == "Values" => Symbol::Values(chart.clone()),
            Symbol::Context(chart) => Symbol::BuiltIn {
                chart: chart.clone(),
                fields: vec![name.into()],
            },
            Symbol::Values(_) if name == "AsMap" => symbol.clone(),
            Symbol::Values(_) if VALUES_METHODS.contains(&name) => {
                self.consume(symbol, Reach::Whole);
                Symbol::Unknown
            }
            Symbol::Values(path) => self.read(path.key(name)),
            Symbol::BuiltIn { chart, fields } if matches!(&fields[..], [only] if **only == *"Subcharts") => {
                Symbol::Context(chart.key(name))
            }
            // The dot may be a copy of the context with further keys.
            Symbol::BuiltIn { .. } | Symbol::Unknown if name == "Values" => Symbol::Values(self.chart.clone()),
            Symbol::BuiltIn { chart, fields } if fields.len() < MAX_DEPTH => Symbol::BuiltIn {
                chart: chart.clone(),
                fields: fields.iter().cloned().chain([name.into()]).collect(),
            },
            Symbol::Dict(entries) => match entries.iter().rfind(|(key, _)| **key == *name) {
                Some((_, value)) => value.clone(),
                // `set` may have put it there.
                None => self.field(&Symbol::Unknown, name),
            },
            Symbol::AnyOf(alternatives) => Symbol::any_of(alternatives.iter().map(|one| self.field(one, name))),
            _ => Symbol::Unknown,
        }
    }

    /// Any item or entry of a collection.
    pub(super) fn item(&mut self, symbol: &Symbol) -> Symbol {
        match symbol {
            Symbol::Values(path) => self.read(path.each()),
            Symbol::AnyOf(alternatives) => Symbol::any_of(alternatives.iter().map(|one| self.item(one))),
            _ => Symbol::any_of(symbol.parts().cloned()),
        }
    }

    /// What `index` gives for one key.
    pub(crate) fn look_up(&mut self, collection: &Symbol, key: &Symbol) -> Symbol {
        let found = key.alternatives().iter().map(|key| match key {
            Symbol::Text(name) => self.field(collection, name),
            _ => self.computed_item(collection),
        });
        let found = Symbol::any_of(found);
        self.bounded(found)
    }

    /// Libraries follow dotted paths from the top of the values. To take that for a read of every key would hide all.
    fn computed_item(&mut self, collection: &Symbol) -> Symbol {
        let items = collection.alternatives().iter().map(|one| match one {
            Symbol::Values(path) if *path == self.chart || path.0.last() == Some(&Step::Computed) => {
                self.read(path.with(Step::Computed))
            }
            _ => self.item(one),
        });
        Symbol::any_of(items)
    }

    fn read(&mut self, path: KeyPath) -> Symbol {
        self.keys.add_read(&path, Reach::Named);
        if path.0.len() > MAX_DEPTH {
            return Symbol::Unknown;
        }
        Symbol::Values(path)
    }

    fn command(&mut self, command: &Command, piped: Option<Symbol>, scope: &mut Scope) -> Symbol {
        let operands = command.arguments().iter();
        let mut arguments: Vec<Symbol> = operands.map(|operand| self.operand(operand, scope)).collect();
        arguments.extend(piped);
        match command.function() {
            Some(name) if arguments.len() < MAX_OPERANDS => self.function(name, &arguments),
            _ => {
                for argument in &arguments {
                    self.consume_values(argument);
                }
                self.operand(&command.operands[0], scope)
            }
        }
    }
}
