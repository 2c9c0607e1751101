//! The demands that many rules make. Each is silent about a value that is absent or of the wrong type.

use std::ops::{Bound, RangeBounds};

use manifix_yaml::{Entry, Node, Value};

use crate::formats::Format;
use crate::quantity::Quantity;
use crate::rules::structure::{invalid_enum, missing_field};
use crate::wording::{code, list};
use crate::{Cause, Context, Finding};

/// The value of a field that is no pointer in Go, where `""`, `0`, `false` and `[]` count as absent.
pub(crate) fn given<'a>(parent: Node<'a>, path: &str) -> Option<Node<'a>> {
    parent.at(path).filter(|node| match node.value() {
        Value::Int(0) | Value::Bool(false) => false,
        _ => !node.is_empty(),
    })
}

/// The string at `path`, or else the empty one.
pub(crate) fn text<'a>(parent: Node<'a>, path: &str) -> &'a str {
    parent.at(path).and_then(Node::as_str).unwrap_or_default()
}

/// The items of the list at `path`, if there is one.
pub(crate) fn items<'a>(parent: Node<'a>, path: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
    parent.at(path).into_iter().flat_map(Node::items)
}

/// Whether the boolean at `path` is there and true.
pub(crate) fn is_true(parent: Node, path: &str) -> bool {
    parent.at(path).and_then(Node::as_bool) == Some(true)
}

/// The entries of the map at `path`, if there is one.
pub(crate) fn entries<'a>(parent: Node<'a>, path: &str) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
    parent.at(path).into_iter().flat_map(Node::entries)
}

/// Whether the list at `path` holds this string.
pub(crate) fn holds(parent: Node, path: &str, wanted: &str) -> bool {
    items(parent, path).any(|item| item.as_str() == Some(wanted))
}

/// The number in `25%`.
pub(crate) fn percent(text: &str) -> Option<i64> {
    let digits = text.strip_suffix('%').filter(|digits| crate::formats::is_digits(digits))?;
    Some(digits.parse().unwrap_or(i64::MAX))
}

impl<'a> Context<'a> {
    /// A string, be it a value or a key, must have this format. Returns whether nothing was wrong.
    pub(crate) fn format(&mut self, node: impl Into<Option<Node<'a>>>, format: Format) -> bool {
        let Some(node) = node.into() else { return true };
        // A null item of a list reaches the server as the empty string.
        let Some(written) = node.as_str().or(node.is_null().then_some("")) else { return true };
        let Err(flaw) = format(written) else { return true };
        let is_key = node.key().is_none() && node.parent().is_some_and(|parent| parent.value() == Value::Map);
        let finding = if is_key {
            self.rule.finding(node.headline(), format!("{} cannot be a key here: it {flaw}.", code(written)))
        } else {
            self.fault(node, &format!("cannot be {}: it {flaw}", code(written)))
        };
        self.report(finding.tidy(node, format));
        false
    }

    /// A whole number must lie in `range`, whose ends are inclusive or open.
    pub(crate) fn range(&mut self, node: impl Into<Option<Node<'a>>>, range: impl RangeBounds<i64>) {
        let Some(node) = node.into() else { return };
        let Some(number) = node.as_int().filter(|number| !range.contains(number)) else { return };
        let demand = match (range.start_bound(), range.end_bound()) {
            (Bound::Included(least), Bound::Included(most)) => format!("lie between {least} and {most}"),
            (Bound::Included(least), _) => format!("be at least {least}"),
            (_, Bound::Included(most)) => format!("be at most {most}"),
            _ => "be another number".into(),
        };
        // `0644` is octal, so the number that the server sees may be news.
        self.refuse(node, &format!("must {demand}, but it is {number}"));
    }

    /// A port, as a number or, where the type allows it, as a name.
    pub(crate) fn port(&mut self, node: impl Into<Option<Node<'a>>>) {
        let Some(node) = node.into() else { return };
        match node.as_str() {
            Some(name) if name.parse::<u16>().is_ok_and(|number| number > 0) => {
                self.quoted_number(node, "is quoted, so it is read as a port's name. Write the number without quotes");
            }
            Some(_) => _ = self.format(node, crate::formats::port_name),
            None => self.range(node, 1..=65535),
        }
    }

    /// A count, or a percentage such as `25%`, which is `capped` at 100 or not. Returns the number, if it is valid.
    pub(crate) fn int_or_percent(&mut self, node: impl Into<Option<Node<'a>>>, capped: bool) -> Option<i64> {
        let node = node.into()?;
        let Some(written) = node.as_str() else {
            self.range(node, 0..);
            return node.as_int().filter(|&number| number >= 0);
        };
        match percent(written) {
            Some(number) if capped && number > 100 => self.refuse(node, "must not be more than 100%"),
            Some(number) => return Some(number),
            None if crate::formats::is_digits(written) => {
                self.quoted_number(node, "is quoted, so it must be a percentage. Write a count without quotes");
            }
            None => self.refuse(node, &format!("must be a count or a percentage such as `25%`, not {}", code(written))),
        }
        None
    }

    fn quoted_number(&mut self, node: Node<'a>, predicate: &str) {
        let integer = self.schema.type_ids().find(|&id| self.schema[id] == manifix_schema::Type::Int32);
        let cause = integer.map_or(Cause::Other, |expected| Cause::WrongType { node, expected });
        self.report(self.fault(node, predicate).because(cause));
    }

    /// A string must be one of `choices`. Reported as `invalid-enum`.
    pub(crate) fn among(&mut self, node: impl Into<Option<Node<'a>>>, choices: &[&str]) {
        if let Some(node) = node.into().filter(|node| node.as_str().is_some_and(|written| !choices.contains(&written)))
        {
            let choices: Vec<_> = choices.iter().map(|&choice| choice.to_owned()).collect();
            invalid_enum::check(node, &choices).into_iter().for_each(|finding| self.report(finding));
        }
    }

    /// `parent` must have a value at `path` that is not `""` or `[]`. Reported as `missing-field`.
    /// Each of `values` would do, the likeliest first.
    pub(crate) fn require(&mut self, parent: Node<'a>, path: &str, values: &[&str]) -> Option<Node<'a>> {
        let (mut holder, mut rest) = (parent, path);
        while let Some((step, below)) = rest.split_once('.')
            && let Some(next) = holder.get(step)
        {
            (holder, rest) = (next, below);
        }
        let found = holder.get(rest);
        if found.is_some_and(|node| !node.is_empty() || node.value() == Value::Map) {
            return found;
        }
        let is_decoded = matches!(holder.value(), Value::Map | Value::Null);
        if is_decoded && found.is_none_or(|node| self.is_sound(node)) {
            self.report(missing_field::finding(holder, rest, values.iter().map(|&value| value.into()).collect()));
        }
        None
    }

    /// `parent` may have no more than one of `fields`, where `""` and `[]` count as absent. Returns the first.
    pub(crate) fn at_most_one(&mut self, parent: Node<'a>, fields: &[&str]) -> Option<Node<'a>> {
        let mut set = parent.entries().filter(|entry| {
            fields.contains(&entry.name()) && (!entry.value.is_empty() || entry.value.value() == Value::Map)
        });
        let first = set.next()?;
        if let Some(second) = set.next() {
            let message = format!("{} cannot be used together with {}.", code(second.name()), code(first.name()));
            self.report(self.rule.finding(second.key.span(), message).label(first.key.span(), "the other one"));
        }
        Some(first.value)
    }

    /// As [`Self::at_most_one`], but one there must be.
    pub(crate) fn exactly_one(&mut self, parent: Node<'a>, fields: &[&str]) -> Option<Node<'a>> {
        let first = self.at_most_one(parent, fields);
        if first.is_none() {
            self.refuse(parent, &format!("needs one of {}", list(fields.iter().copied(), "or")));
        }
        first
    }

    /// `parent` must have the field that its `tag` selects among `variants`, and none of the others.
    pub(crate) fn tagged(&mut self, parent: Node<'a>, tag: &str, variants: &[(&str, &str)]) {
        let Some(&(value, own)) = variants.iter().find(|&&(value, _)| value == text(parent, tag)) else { return };
        let mut others = variants.iter().filter(|&&(_, field)| field != own).filter_map(|(_, field)| parent.get(field));
        match others.next() {
            Some(other) => self.forbid(other, &format!("cannot go with `{tag}: {value}`, which takes `{own}`")),
            None => _ = self.require(parent, own, &[]),
        }
    }

    /// The object's name must be `name`, which is made of its `parts`.
    pub(crate) fn named_after(&mut self, name: &str, parts: &str) {
        self.forbid(
            given(self.root, "metadata.generateName"),
            &format!("cannot be set, since the name is made of {parts}"),
        );
        if let Some(node) = given(self.root, "metadata.name").filter(|node| node.as_str().is_some_and(|it| it != name))
        {
            let message = format!("This {} must be named {}, after {parts}.", self.kind_name(), code(name));
            // Never sure, since one of the parts may be what is wrong.
            self.report(self.rule.finding(node.headline(), message).rewrite(node, name, false));
        }
    }

    /// A list that holds `*` may hold nothing else.
    pub(crate) fn lone_wildcard(&mut self, list: impl Into<Option<Node<'a>>>) {
        let Some(list) = list.into().filter(|list| list.items().len() > 1) else { return };
        if list.items().any(|item| item.as_str() == Some("*")) {
            self.refuse(list, "has `*`, so it cannot list anything else");
        }
    }

    /// A quantity must be more than zero.
    pub(crate) fn positive(&mut self, amount: impl Into<Option<Node<'a>>>) {
        if let Some(amount) =
            amount.into().filter(|&amount| Quantity::of(amount).is_some_and(|it| it <= Quantity::ZERO))
        {
            self.refuse(amount, "must be more than zero");
        }
    }

    /// A quantity must be zero or more.
    pub(crate) fn not_negative(&mut self, amount: Node<'a>) {
        if Quantity::of(amount).is_some_and(|amount| amount < Quantity::ZERO) {
            self.refuse(amount, "must not be negative");
        }
    }

    /// The list may have `most` items.
    pub(crate) fn longest(&mut self, list: impl Into<Option<Node<'a>>>, most: usize) {
        if let Some(list) = list.into().filter(|list| list.items().len() > most) {
            self.refuse(list, &format!("may have at most {most} items, but it has {}", list.items().len()));
        }
    }

    /// The field whose value is `node` may not be as it is. `reason` goes on from the field's name.
    pub(crate) fn forbid(&mut self, node: impl Into<Option<Node<'a>>>, reason: &str) {
        if let Some(node) = node.into() {
            self.report(self.fault_of_field(node, reason));
        }
    }

    /// As [`Self::forbid`], for a field that has to go.
    pub(crate) fn exclude(&mut self, node: impl Into<Option<Node<'a>>>, reason: &str) {
        if let Some(value) = node.into() {
            let cause = value.key().map_or(Cause::Other, |key| Cause::Excluded { entry: Entry { key, value } });
            self.report(self.fault_of_field(value, reason).because(cause));
        }
    }

    fn fault_of_field(&self, value: Node, reason: &str) -> Finding<'a> {
        let mut finding = self.fault(value, reason);
        finding.diagnostic.span = value.key().unwrap_or(value).headline();
        finding
    }

    /// The string must be one of `names`, which are those of each `what` in scope. Returns whether it is.
    pub(crate) fn refer(&mut self, node: Node<'a>, names: impl Iterator<Item = &'a str> + Clone, what: &str) -> bool {
        let Some(name) = node.as_str().filter(|name| !name.is_empty()) else { return false };
        if names.clone().any(|known| known == name) {
            return true;
        }
        let choices: Vec<_> = names.filter(|name| !name.is_empty()).take(64).map(str::to_owned).collect();
        let known = match list(choices.iter().map(String::as_str), "and") {
            none if none.is_empty() => "The Pod has none.".to_owned(),
            some => format!("The Pod has {some}."),
        };
        let finding = self.rule.finding(node.headline(), format!("There is no {what} named {}. {known}", code(name)));
        self.report(finding.because(Cause::NotAmong { node, choices }));
        false
    }
}
