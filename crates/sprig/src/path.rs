//! Paths with slashes, as Go's `path` reads them.

use manifix_template::Parameter::Str;
use manifix_template::{Call, Function, Result, Value};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("base", &[Str], base),
    Function::new("osBase", &[Str], base),
    Function::new("dir", &[Str], dir),
    Function::new("osDir", &[Str], dir),
    Function::new("clean", &[Str], |call| call.computed_text(clean(&call.str(0)))),
    Function::new("osClean", &[Str], |call| call.computed_text(clean(&call.str(0)))),
    Function::new("ext", &[Str], ext),
    Function::new("osExt", &[Str], ext),
    Function::new("isAbs", &[Str], |call| Ok(call.bytes(0).starts_with(b"/").into())),
    Function::new("osIsAbs", &[Str], |call| Ok(call.bytes(0).starts_with(b"/").into())),
];

/// The shortest path with the same meaning.
pub fn clean(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            ".." if is_absolute => {}
            _ => parts.push(part),
        }
    }
    match (is_absolute, parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}

fn base(call: &mut Call) -> Result<Value> {
    let path = call.bytes(0);
    let Some(last) = path.iter().rposition(|&byte| byte != b'/') else {
        return call.computed_text(if path.is_empty() { "." } else { "/" });
    };
    let start = memchr::memrchr(b'/', &path[..last]).map_or(0, |slash| slash + 1);
    Ok(call.text(0).slice(start..last + 1).into())
}

fn dir(call: &mut Call) -> Result<Value> {
    let path = call.str(0);
    call.computed_text(clean(path.trim_end_matches(|c| c != '/')))
}

fn ext(call: &mut Call) -> Result<Value> {
    let path = call.text(0);
    let dot = memchr::memrchr2(b'.', b'/', path.bytes()).filter(|&found| path.bytes()[found] == b'.');
    Ok(path.slice(dot.unwrap_or(path.len())..path.len()).into())
}
