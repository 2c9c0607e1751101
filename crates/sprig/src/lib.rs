//! The Sprig functions that Helm offers to templates. Each keeps the origins of the bytes that it passes on.
//!
//! Nothing here is random or reads a clock: such functions give fixed stand-ins (`stand_ins`). Where Sprig would
//! panic, the function fails, so one with `must` in its name mostly differs in nothing.

mod case;
mod convert;
mod crypto;
mod date;
mod dicts;
mod encoding;
pub mod json;
mod lists;
mod logic;
mod math;
pub mod path;
mod regex;
pub mod semver;
mod stand_ins;
mod strings;
pub mod time;
mod url;
mod words;

use manifix_template::Function;

/// All but `env`, `expandenv` and `getHostByName`, which would reach outside.
pub fn functions() -> impl Iterator<Item = &'static Function> {
    let families = [
        case::FUNCTIONS,
        convert::FUNCTIONS,
        crypto::FUNCTIONS,
        date::FUNCTIONS,
        dicts::FUNCTIONS,
        encoding::FUNCTIONS,
        json::FUNCTIONS,
        lists::FUNCTIONS,
        logic::FUNCTIONS,
        math::FUNCTIONS,
        path::FUNCTIONS,
        regex::FUNCTIONS,
        semver::FUNCTIONS,
        stand_ins::FUNCTIONS,
        strings::FUNCTIONS,
        url::FUNCTIONS,
        words::FUNCTIONS,
    ];
    families.into_iter().flatten()
}
