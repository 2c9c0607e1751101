//! Compiles and prices the selectors of devices, in classes and in claims.

use manifix_cel::{Environment, Type};
use manifix_check::Finding;
use manifix_schema::Version;
use manifix_yaml::Node;

use super::cost::{Priced, Scope};
use super::{Fault, Problem, compile, source_of};

/// The server's limits on one selector.
const MAX_BYTES: usize = 10 << 10;
const MAX_COST: u64 = 1_000_000;

/// The fields that lead to selectors, in any of the kinds that have some.
const WAY_TO_SELECTORS: [&str; 6] = ["spec", "devices", "requests", "exactly", "firstAvailable", "selectors"];

pub(super) fn check<'a>(object: Node, release: Version) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let mut pending = vec![object];
    while let Some(node) = pending.pop() {
        if let Some(expression) = node.at("cel.expression")
            && let Some(source) = source_of(expression)
            && let Err(fault) = check_selector(source, release)
        {
            findings.push(fault.finding_in(expression));
        }
        pending.extend(node.items());
        pending.extend(WAY_TO_SELECTORS.iter().filter_map(|key| node.get(key)));
    }
    findings
}

fn check_selector(source: &str, release: Version) -> Result<(), Box<Fault>> {
    if source.len() > MAX_BYTES {
        return Err(Box::new(Fault::whole(Problem::TooLong { max_bytes: MAX_BYTES })));
    }
    let (environment, device) = Environment::of_device(release);
    // An attribute has no type until a device is looked at, and may well be a flag.
    let program = compile(source, &environment, &[Type::Bool, Type::Any])?;
    let priced = Priced {
        source,
        program,
        this: device,
        place: None,
        collections: Vec::new(),
    };
    match priced.cost() {
        ..=MAX_COST => Ok(()),
        cost => Err(Box::new(priced.fault(Scope::Expression, cost, MAX_COST, MAX_COST))),
    }
}
