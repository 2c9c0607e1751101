//! The cost of each function and operator, and the size of its result.

use manifix_schema::Version;

use super::{COST_OF_LIST, Estimate, Estimator, Members, Step, scaled, sum};
use crate::signatures::Overload;
use crate::syntax::{Call, Expr};
use crate::{Type, Value};

/// What it costs to read one byte of a string.
const PER_BYTE: f64 = 0.1;

/// How many passes over a text one byte of a pattern is taken to cause.
const PER_PATTERN_BYTE: f64 = 0.25;

/// The length that is assumed for the pattern of a named format.
const FORMAT_PATTERN_BYTES: f64 = 128.0;

/// Before this release, the server takes two quantities or URLs that are compared to be endless.
const OPAQUE_EQUALITY_PRICED_SINCE: Version = Version::v1(30);

/// Before this release, reading a quantity costs 1.
const QUANTITIES_PRICED_SINCE: Version = Version::v1(31);

#[derive(Clone, Copy)]
struct Argument<'a> {
    expr: &'a Expr,
    estimate: Estimate,
}

impl Argument<'_> {
    /// Its value, if it is a whole number that is written out. A negative one counts as 0.
    fn as_count(self) -> Option<u64> {
        match self.expr.as_literal()? {
            &Value::Int(count) => Some(count.max(0).cast_unsigned()),
            _ => None,
        }
    }
}

impl<'a> Estimator<'a> {
    pub(super) fn call(&mut self, call: &'a Call, expr: &'a Expr) -> Estimate {
        let function = call.function.text.as_str();
        let arguments = self.arguments(call);
        let mut result = Estimate::default();
        for overload in self.program.annotations.overloads_of(expr) {
            let own = self.overload(function, overload, &arguments);
            result = Estimate {
                cost: result.cost.max(own.cost),
                size: result.size.max(own.size),
                members: result.members.or(own.members),
                ..own
            };
        }
        let costs: Vec<_> = arguments.iter().map(|argument| argument.estimate.cost).collect();
        result.cost = match costs[..] {
            [condition, if_true, if_false] if function == "?:" => condition.saturating_add(if_true.max(if_false)),
            _ => sum(costs).saturating_add(result.cost),
        };
        if function == "[]" {
            self.locate_member(&mut result, arguments[0], expr);
        }
        result
    }

    /// The server takes a receiver last. The order in which it settles the sizes matters to the shared paths.
    fn arguments(&mut self, call: &'a Call) -> Vec<Argument<'a>> {
        let (receiver, others) = call.arguments.split_at(call.is_method.into());
        let mut arguments = Vec::new();
        for expr in others.iter().chain(receiver) {
            let mut estimate = self.estimate(expr);
            if self.tracks_members() {
                estimate.size = self.size(estimate, expr);
            }
            arguments.push(Argument { expr, estimate });
        }
        if !self.tracks_members() {
            for argument in &mut arguments {
                argument.estimate.size = self.size(argument.estimate, argument.expr);
            }
        }
        arguments.rotate_right(receiver.len());
        arguments
    }

    /// Gives the `result` of indexing a `collection` its path and its size.
    fn locate_member(&mut self, result: &mut Estimate, collection: Argument, expr: &Expr) {
        if !matches!(self.type_of(collection.expr), Type::Optional(_)) {
            result.path = self.paths.append(collection.estimate.path, Step::Element);
            result.size = collection.estimate.members.map(|members| members.value);
            if self.tracks_members() {
                result.size = self.size(*result, expr);
            }
        }
    }

    fn size_of(&mut self, argument: Argument) -> u64 {
        argument.estimate.size.unwrap_or_else(|| self.endless(argument.expr))
    }

    fn reading(&mut self, argument: Argument) -> u64 {
        scaled(self.size_of(argument), PER_BYTE)
    }

    /// The cost of the call itself, without that of its arguments.
    fn overload(&mut self, function: &str, overload: &Overload, arguments: &[Argument]) -> Estimate {
        let own = self
            .operator(function, overload, arguments)
            .or_else(|| self.string_function(function, overload, arguments))
            .or_else(|| self.list_function(function, arguments))
            .or_else(|| {
                self.kubernetes_function(function, overload, arguments)
                    .map(Estimate::costing)
            });
        own.unwrap_or(Estimate::costing(1))
    }

    fn operator(&mut self, function: &str, overload: &Overload, arguments: &[Argument]) -> Option<Estimate> {
        Some(match (function, overload.parameters.as_slice(), arguments) {
            ("dyn", _, &[value]) if self.tracks_members() => Estimate {
                size: value.estimate.size,
                members: value.estimate.members,
                ..Estimate::costing(1)
            },
            ("?:", _, &[_, one, other]) => Estimate {
                members: Members::union(one.estimate.members, other.estimate.members),
                ..Estimate::sized(0, self.size_of(one).max(self.size_of(other)))
            },
            ("==", _, &[left, right]) if let Some(cost) = self.opaque_equality(left, right) => Estimate::costing(cost),
            ("==" | "!=", _, &[left, right])
            | ("<" | "<=" | ">" | ">=", [Type::String | Type::Bytes, _], &[left, right]) => {
                Estimate::costing(self.reading(left).min(self.reading(right)))
            }
            ("in", [_, Type::List(_)], &[_, list]) => Estimate::costing(scaled(self.size_of(list), 1.0)),
            ("+", [Type::String | Type::Bytes, _], &[left, right]) => {
                let size = sum([self.size_of(left), self.size_of(right)]);
                Estimate::sized(scaled(size, PER_BYTE), size)
            }
            ("+", [Type::List(_), _], &[left, right]) => Estimate {
                members: Members::union(left.estimate.members, right.estimate.members),
                ..Estimate::sized(1, sum([self.size_of(left), self.size_of(right)]))
            },
            _ => return None,
        })
    }

    fn opaque_equality(&self, left: Argument, right: Argument) -> Option<u64> {
        match (self.type_of(left.expr), self.type_of(right.expr)) {
            _ if self.release() < OPAQUE_EQUALITY_PRICED_SINCE => None,
            (Type::Opaque("URL"), Type::Opaque("URL")) => Some(scaled(right.estimate.size.unwrap_or(1), PER_BYTE)),
            (Type::Opaque("Format"), Type::Opaque("Format")) => Some(scaled(64, PER_BYTE)),
            (Type::Opaque(_), Type::Opaque(_)) => Some(1),
            _ => None,
        }
    }

    fn string_function(&mut self, function: &str, overload: &Overload, arguments: &[Argument]) -> Option<Estimate> {
        let (&text, rest) = arguments.split_first()?;
        Some(match (function, &overload.parameters[0], rest) {
            ("bytes", Type::String, _) => Estimate::sized(self.reading(text), self.size_of(text).saturating_mul(4)),
            ("strings.quote", ..) => {
                Estimate::sized(self.reading(text), sum([self.size_of(text); 2]).saturating_add(2))
            }
            ("string", Type::Bytes, _)
            | ("lowerAscii" | "upperAscii" | "substring" | "trim" | "url" | "jsonpatch.escapeKey", ..) => {
                Estimate::sized(self.reading(text), self.size_of(text))
            }
            ("format", ..) => Estimate::costing(self.reading(text)),
            ("startsWith" | "endsWith", _, &[part]) => Estimate::costing(self.reading(part)),
            ("contains", _, &[part]) => Estimate::costing(self.reading(text).saturating_mul(self.reading(part))),
            // The server overlooks `matches(text, pattern)`, which thus costs 1.
            ("matches", _, &[pattern]) if overload.is_method => Estimate::costing(self.searching(text, pattern)),
            ("find" | "findAll", _, &[pattern, ..]) => {
                Estimate::sized(self.searching(text, pattern), self.size_of(text))
            }
            ("replace", _, &[old, new, ..]) => self.replacing(text, old, new),
            ("split", ..) => {
                let size = self.size_of(text);
                let most = match rest.get(1).and_then(|most| most.expr.as_literal()) {
                    Some(Value::Int(most)) => most.cast_unsigned(),
                    _ => size,
                };
                Estimate::sized(scaled(size, 2.0 * PER_BYTE), most)
            }
            _ => return None,
        })
    }

    fn searching(&mut self, text: Argument, pattern: Argument) -> u64 {
        let one_pass = scaled(self.size_of(text).saturating_add(1), PER_BYTE);
        one_pass.saturating_mul(scaled(self.size_of(pattern), PER_PATTERN_BYTE))
    }

    fn replacing(&mut self, text: Argument, old: Argument, new: Argument) -> Estimate {
        let size = self.size_of(text);
        let new_size = self.size_of(new);
        let longest = match old.expr.as_string_literal().map_or(0, |old| old.chars().count() as u64) {
            0 => size.saturating_add(1).saturating_mul(new_size).saturating_add(size),
            old_size if new_size <= old_size => size,
            old_size => size.div_ceil(old_size).saturating_mul(new_size),
        };
        Estimate::sized(scaled(size, 2.0 * PER_BYTE), longest)
    }

    fn list_function(&mut self, function: &str, arguments: &[Argument]) -> Option<Estimate> {
        let (&list, rest) = arguments.split_first()?;
        let item_type = self.type_of(list.expr).parameters().into_iter().next();
        Some(match (function, rest) {
            ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", _) => {
                let per_item = match item_type {
                    None => return Some(Estimate::costing(self.reading(list))),
                    Some(Type::String | Type::Bytes) => scaled(self.size_of_items(list), PER_BYTE).saturating_add(1),
                    Some(_) => 1,
                };
                Estimate::costing(self.size_of(list).saturating_mul(per_item))
            }
            ("join", _) => {
                let count = self.size_of(list);
                let item_size = item_type.map_or(0, |_| self.size_of_items(list));
                let separator_size = rest.first().map_or(0, |&separator| self.size_of(separator));
                let separators = count.saturating_sub(1).saturating_mul(separator_size);
                let size = count.saturating_mul(item_size).saturating_add(separators);
                Estimate::sized(scaled(size, PER_BYTE), size)
            }
            ("sets.contains" | "sets.intersects" | "sets.equivalent", &[other]) => {
                let pairs = self.size_of(list).saturating_mul(self.size_of(other));
                let passes = if function == "sets.equivalent" { 2.0 } else { 1.0 };
                Estimate::costing(scaled(pairs, passes).saturating_add(1))
            }
            ("slice", &[start, end]) => {
                let end = end.as_count().unwrap_or_else(|| self.size_of(list));
                building(end.wrapping_sub(start.as_count().unwrap_or(0)), 1.0)
            }
            ("lists.range", _) => building(list.as_count().unwrap_or_else(|| self.endless(list.expr)), 1.0),
            ("reverse" | "flatten", []) => building(self.size_of(list), 1.0),
            ("flatten", &[depth]) => building(self.size_of(list), depth.as_count().unwrap_or(u64::MAX) as f64),
            ("distinct", _) => sorting(self.size_of(list), &Type::Int),
            ("sort", _) => sorting(self.size_of(list), item_type.unwrap_or(&Type::Dyn)),
            _ => return None,
        })
    }

    /// Here the server looks only at the schema, even for a list that is written out.
    fn size_of_items(&mut self, list: Argument) -> u64 {
        let declared = self.declared_size(list.estimate.path, Some(Step::Element));
        declared.unwrap_or_else(|| self.endless(list.expr))
    }

    fn kubernetes_function(&mut self, function: &str, overload: &Overload, arguments: &[Argument]) -> Option<u64> {
        let &last = arguments.last()?;
        let is_text = overload.parameters.last() == Some(&Type::String);
        Some(match function {
            "quantity" | "isQuantity" if self.release() < QUANTITIES_PRICED_SINCE => 1,
            "quantity" | "isQuantity" | "semver" | "isSemver" | "cidr" | "isCIDR" | "isIP" => {
                self.reading(arguments[0])
            }
            "ip" if is_text => self.reading(last),
            "ip.isCanonical" => scaled(self.size_of(last), 2.0 * PER_BYTE),
            "containsIP" | "containsCIDR" => {
                let comparing = if function == "containsIP" { 4 } else { 7 };
                let parsing = if is_text { self.reading(last) } else { 0 };
                parsing.saturating_add(comparing)
            }
            "validate" => scaled(self.reading(last), FORMAT_PATTERN_BYTES * PER_PATTERN_BYTE),
            _ => return None,
        })
    }
}

/// A call that builds a list of `size` items, each at a cost of `per_item`.
fn building(size: u64, per_item: f64) -> Estimate {
    Estimate::sized(sum([scaled(size, per_item), 1, COST_OF_LIST]), size)
}

/// The server assumes that each item is compared with each, and even that the result has so many.
pub(super) fn sorting(size: u64, key_type: &Type) -> Estimate {
    let may_be_text = matches!(key_type, Type::String | Type::Bytes | Type::Dyn);
    building(
        size.saturating_mul(size),
        if may_be_text { 2.0 + PER_BYTE } else { 2.0 },
    )
}
