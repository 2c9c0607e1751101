//! What each function does with the values that it is given.

use manifix_helm::template::Text;

use super::{Reach, Symbol, Walker};

impl Walker<'_> {
    /// A function that is not named here may print all of its arguments.
    pub(super) fn function(&mut self, name: &str, arguments: &[Symbol]) -> Symbol {
        match (name, arguments) {
            ("not" | "empty" | "all" | "any" | "eq" | "ne" | "lt" | "le" | "gt" | "ge", _)
            | ("kindIs" | "kindOf" | "typeIs" | "typeIsLike" | "typeOf", _) => Symbol::Unknown,
            ("and" | "or" | "default" | "coalesce", _) => Symbol::any_of(arguments.iter().cloned()),
            ("ternary", [yes, no, _]) => Symbol::any_of([yes.clone(), no.clone()]),
            ("required" | "deepCopy" | "mustDeepCopy", [.., value]) | ("omit" | "pick" | "unset", [value, ..]) => {
                value.clone()
            }
            ("list" | "tuple", _) => Symbol::List(arguments.into()),
            ("dict", _) => self.dict(arguments),
            ("first" | "mustFirst" | "last" | "mustLast", [list]) => self.item(list),
            ("len" | "keys", _) => {
                for collection in arguments {
                    self.item(collection);
                }
                Symbol::Unknown
            }
            ("hasKey", [map, key]) => {
                self.look_up(map, key);
                Symbol::Unknown
            }
            ("index" | "get", [collection, keys @ ..]) => self.look_up_each(collection, keys),
            ("dig", [keys @ .., default, map]) => Symbol::any_of([self.look_up_each(map, keys), default.clone()]),
            ("pluck", [key, maps @ ..]) => Symbol::List(maps.iter().map(|map| self.look_up(map, key)).collect()),
            // These change their first argument, which may be printed under its own name later.
            ("set" | "merge" | "mustMerge" | "mergeOverwrite" | "mustMergeOverwrite", [target, added @ ..]) => {
                for value in added {
                    self.consume_values(value);
                }
                let merged = if name == "set" { &[] } else { added };
                Symbol::any_of([target].into_iter().chain(merged).cloned())
            }
            ("include", [helper, argument]) => {
                self.include(helper, argument);
                Symbol::Unknown
            }
            ("tpl", [text, dot]) => {
                if let Symbol::Text(text) = text {
                    self.walk_text(&Text::from(&**text), dot.clone());
                }
                self.consume(text, Reach::Whole);
                self.consume_values(dot);
                Symbol::Unknown
            }
            // The name of a template file stays known for one, so that `include` does not take it for any helper's.
            ("print" | "printf", _) if let Some(base_path) = arguments.iter().find(|it| is_in_template(it)) => {
                base_path.clone()
            }
            _ => {
                for argument in arguments {
                    self.consume(argument, Reach::Whole);
                }
                Symbol::Unknown
            }
        }
    }

    fn look_up_each(&mut self, collection: &Symbol, keys: &[Symbol]) -> Symbol {
        let mut found = collection.clone();
        for key in keys {
            found = self.look_up(&found, key);
        }
        found
    }

    fn dict(&mut self, arguments: &[Symbol]) -> Symbol {
        let mut entries = Vec::new();
        for pair in arguments.chunks(2) {
            match pair {
                [Symbol::Text(key), value] => entries.push((key.clone(), value.clone())),
                _ => self.consume_values(&Symbol::List(pair.into())),
            }
        }
        Symbol::Dict(entries.into())
    }

    fn include(&mut self, helper: &Symbol, argument: &Symbol) {
        for name in helper.alternatives() {
            match name {
                Symbol::Text(name) if !name.contains("/templates/") => self.call_helper(name.as_bytes(), argument),
                // Each file is walked by itself.
                Symbol::Text(_) => self.consume_values(argument),
                _ if is_in_template(name) => self.consume_values(argument),
                _ => self.call_every_helper(argument),
            }
        }
    }
}

/// Whether it is such as `.Template.BasePath`.
fn is_in_template(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::BuiltIn { fields, .. } if *fields[0] == *"Template")
}
