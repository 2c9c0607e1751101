//! Estimates the most that a program can cost, by the server's method.
//!
//! Reading a variable or a field costs 1, and so do most calls. A loop multiplies the cost of its body by the size of
//! its range, and a function on strings or lists costs by their sizes (`calls`). A size comes from a literal, from the
//! schema (`paths`), or from a function that is known to bound its result. Any other size counts as endless.

mod calls;
mod loops;
mod paths;

use manifix_diagnostic::Span;
use manifix_schema::Version;

pub use paths::Step;
use paths::{Path, Paths};

use crate::environment::Extension;
use crate::syntax::{Expr, Kind, Select, SelectMode};
use crate::{Declaration, Program, Type, Value};

const COST_OF_LIST: u64 = 10;
const COST_OF_MAP: u64 = 30;
const COST_OF_STRUCT: u64 = 40;

/// Before this release, `has()` is free, whatever is in it.
const PRESENCE_TEST_COSTS_SINCE: Version = Version::v1(28);

/// Before this release, the server looks sizes up later, and knows none for what is in a list that is built.
const SIZES_OF_MEMBERS_SINCE: Version = Version::v1(33);

pub struct Cost {
    pub max: u64,
    /// The sizes that were looked at, each once, with what was taken for it.
    pub drivers: Vec<(Driver, u64)>,
}

/// A size on which a cost may depend.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Driver {
    /// That of a part of the declaration.
    Declared(Vec<Step>),
    /// That of a computed value, which the server takes to be endless.
    Unknown(Span),
}

impl Program {
    /// `root` declares its variables. The sizes in `assumed` replace the real ones, to show what a bound would change.
    pub fn cost(&self, root: &Declaration, assumed: &[(Driver, u64)]) -> Cost {
        let mut estimator = Estimator {
            program: self,
            root,
            assumed,
            drivers: Vec::new(),
            paths: Paths::default(),
            locals: Vec::new(),
        };
        let max = estimator.estimate(&self.root).cost;
        Cost {
            max,
            drivers: estimator.drivers,
        }
    }
}

/// What is known of one node.
#[derive(Clone, Copy, Default)]
struct Estimate {
    cost: u64,
    path: Path,
    /// Its size, if that does not wait to be looked up by its path.
    size: Option<u64>,
    /// The size of a loop's variable, which counts only if neither its path nor its type gives one.
    size_as_member: Option<u64>,
    /// For a list or a map that the expression builds, the sizes of what is in it.
    members: Option<Members>,
}

#[derive(Clone, Copy, Default)]
struct Members {
    key: u64,
    value: u64,
}

impl Members {
    fn union(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        Some(Self {
            key: one?.key.max(other?.key),
            value: one?.value.max(other?.value),
        })
    }
}

impl Estimate {
    fn costing(cost: u64) -> Self {
        Self {
            cost,
            ..Self::default()
        }
    }

    fn sized(cost: u64, size: u64) -> Self {
        Self {
            size: Some(size),
            ..Self::costing(cost)
        }
    }
}

struct Estimator<'a> {
    program: &'a Program,
    root: &'a Declaration,
    assumed: &'a [(Driver, u64)],
    drivers: Vec<(Driver, u64)>,
    paths: Paths,
    /// The variables of the macros around the node, the innermost last.
    locals: Vec<Local<'a>>,
}

struct Local<'a> {
    name: &'a str,
    estimate: Estimate,
    /// A step that is added to its path anew wherever it is read.
    pending_step: Option<Step>,
}

impl<'a> Estimator<'a> {
    fn estimate(&mut self, expr: &'a Expr) -> Estimate {
        match &expr.kind {
            Kind::Literal(Value::String(text)) => Estimate::sized(0, text.chars().count() as u64),
            Kind::Literal(Value::Bytes(bytes)) => Estimate::sized(0, bytes.len() as u64),
            Kind::Literal(_) => Estimate::sized(0, 1),
            Kind::Name(name) => self.name(name),
            Kind::Select(select) => self.select(select),
            Kind::Call(call) => self.call(call, expr),
            Kind::Logic(..) => Estimate::costing(self.cost_of_children(expr)),
            Kind::Struct(..) => Estimate::costing(self.cost_of_children(expr).saturating_add(COST_OF_STRUCT)),
            Kind::List(items) => self.collection(COST_OF_LIST, items.iter().map(|item| (None, &item.value))),
            Kind::Map(entries) => self.collection(
                COST_OF_MAP,
                entries.iter().map(|(key, entry)| (Some(key), &entry.value)),
            ),
            Kind::Loop(each) => self.comprehension(each),
            Kind::Binding(binding) => self.binding(binding, expr),
        }
    }

    fn cost_of_children(&mut self, expr: &'a Expr) -> u64 {
        sum(expr.kind.children().into_iter().map(|child| self.estimate(child).cost))
    }

    fn name(&mut self, name: &str) -> Estimate {
        let (estimate, step) = match self.locals.iter().rfind(|local| local.name == name) {
            Some(local) => (local.estimate, local.pending_step.clone()),
            None => (Estimate::default(), Some(Step::Field(name.to_owned()))),
        };
        Estimate {
            cost: 1,
            path: step.map_or(estimate.path, |step| self.paths.append(estimate.path, step)),
            ..estimate
        }
    }

    fn select(&mut self, select: &'a Select) -> Estimate {
        if select.mode == SelectMode::Presence && self.release() < PRESENCE_TEST_COSTS_SINCE {
            return Estimate::default();
        }
        let operand = self.estimate(&select.operand);
        match select.mode {
            SelectMode::Presence => Estimate::costing(operand.cost),
            // To the server `.?` is a call, so it loses track of the path.
            SelectMode::Optional => Estimate::costing(operand.cost.saturating_add(1)),
            SelectMode::Plain => {
                let is_charged = matches!(self.type_of(&select.operand), Type::Map(..) | Type::Object(_));
                Estimate {
                    path: self.paths.append(operand.path, Step::Field(select.field.text.clone())),
                    ..Estimate::costing(operand.cost.saturating_add(is_charged.into()))
                }
            }
        }
    }

    /// A list or a map that is written out. Only a map's entries have keys.
    fn collection(&mut self, base_cost: u64, entries: impl Iterator<Item = (Option<&'a Expr>, &'a Expr)>) -> Estimate {
        let mut cost = base_cost;
        let mut count = 0;
        let mut members = Members::default();
        for (key, value) in entries {
            let key_estimate = key.map(|key| (self.estimate(key), key));
            let value_estimate = self.estimate(value);
            let key_size = key_estimate.map_or(1, |(estimate, key)| self.size_or_endless(estimate, key));
            members.key = members.key.max(key_size);
            members.value = members.value.max(self.size_or_endless(value_estimate, value));
            cost = sum([cost, key_estimate.map_or(0, |(key, _)| key.cost), value_estimate.cost]);
            count += 1;
        }
        Estimate {
            members: Some(members).filter(|_| self.tracks_members()),
            ..Estimate::sized(cost, count)
        }
    }

    fn release(&self) -> Version {
        self.program.environment.release
    }

    fn tracks_members(&self) -> bool {
        self.release() >= SIZES_OF_MEMBERS_SINCE
    }

    fn type_of(&self, expr: &Expr) -> &'a Type {
        self.program.annotations.type_of(expr)
    }

    fn size(&mut self, estimate: Estimate, expr: &Expr) -> Option<u64> {
        let ty = self.type_of(expr);
        let is_seen_through = self.tracks_members() || !matches!(ty, Type::Optional(_));
        let by_type = (is_scalar(ty) && is_seen_through).then_some(1);
        let by_path = || self.declared_size(estimate.path, None);
        estimate.size.or_else(by_path).or(by_type).or(estimate.size_as_member)
    }

    fn size_or_endless(&mut self, estimate: Estimate, expr: &Expr) -> u64 {
        self.size(estimate, expr).unwrap_or_else(|| self.endless(expr))
    }

    fn endless(&mut self, expr: &Expr) -> u64 {
        self.consult(Driver::Unknown(expr.span), u64::MAX)
    }

    /// The size of what `path` leads to, or of the part of that which is one `further` step away.
    fn declared_size(&mut self, path: Path, further: Option<Step>) -> Option<u64> {
        // In a CRD, the server takes the first step to be `self`, even where it is a field of a computed value.
        let (first, rest) = self.paths.steps(path).split_first()?;
        let is_device = self.program.environment.extension == Some(Extension::Device);
        if is_device && !matches!(first, Step::Field(name) if name == "device") {
            return None;
        }
        let steps: Vec<_> = rest.iter().cloned().chain(further).collect();
        let size = paths::max_size(self.root, &steps)?;
        Some(self.consult(Driver::Declared(steps), size))
    }

    fn consult(&mut self, driver: Driver, size: u64) -> u64 {
        let assumed = self.assumed.iter().find(|(known, _)| *known == driver);
        let size = assumed.map_or(size, |&(_, assumed)| assumed);
        if size > 1 && self.drivers.iter().all(|(known, _)| *known != driver) {
            self.drivers.push((driver, size));
        }
        size
    }
}

fn is_scalar(ty: &Type) -> bool {
    match ty {
        Type::Optional(content) => is_scalar(content),
        _ => matches!(
            ty,
            Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp
        ),
    }
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

/// Rounded up, and in floating point as on the server.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}
