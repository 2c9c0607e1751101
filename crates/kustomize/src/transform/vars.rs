//! Fills in `$(NAME)`, the deprecated forerunner of replacements.

use rustc_hash::FxHashMap;

use super::field_path::{self, Step};
use crate::field_spec::FieldSpec;
use crate::limits::{Limit, MAX_OBJECT_BYTES};
use crate::resource::Resource;
use crate::scalar::is_digits;
use crate::tree::Change;
use crate::{Fault, FaultKind, Node, Shape, Var};

/// Marks the object that `var` takes its value from, by which it is found again after any renaming.
pub(crate) fn bind(resources: &mut [Resource], var: &Var) -> Result<(), Fault> {
    let wanted = &var.object;
    let is_wanted = |id: &crate::ObjectId| {
        if wanted.namespace.is_empty() {
            id.name == wanted.name && id.gvk == wanted.gvk
        } else {
            id.is_same_object(wanted)
        }
    };
    let mut found = resources.iter_mut().filter(|resource| resource.ids().any(is_wanted));
    match (found.next(), found.next()) {
        (Some(_), Some(_)) => return Err(FaultKind::AmbiguousObject { id: wanted.clone() }.at(var.place)),
        (Some(resource), None) => resource.history_mut().var_names.push(var.name.clone()),
        (None, _) => {}
    }
    Ok(())
}

pub(crate) fn value(resources: &[Resource], var: &Var) -> Result<Node, Fault> {
    let source = resources
        .iter()
        .find(|resource| resource.history.var_names.contains(&var.name));
    let source = source.ok_or_else(|| FaultKind::VarSourceNotFound { name: var.name.clone() }.at(var.place))?;
    let path = var.field_path.as_deref().unwrap_or("metadata.name");
    let steps = Vec::from_iter(field_path::parse(path).into_iter().flat_map(split_index));
    field_path::lookup(source.tree(), &steps).cloned().ok_or_else(|| {
        let place = var.field_path.as_ref().map_or(var.place, |path| path.place());
        FaultKind::FieldNotFound {
            object: source.id().clone(),
            path: path.to_owned(),
        }
        .at(place)
    })
}

/// A var's path may write an index as `ports[0]`.
fn split_index(step: Step) -> Vec<Step> {
    if let Step::Key(key) = &step
        && let Some((list, index)) = key.strip_suffix(']').and_then(|key| key.rsplit_once('['))
        && is_digits(index)
        && let Ok(index) = index.parse()
    {
        return vec![Step::Key(list.to_owned()), Step::Index(index)];
    }
    vec![step]
}

pub(crate) type Values<'a> = FxHashMap<&'a str, Node>;

pub(crate) fn fill_in(resource: &mut Resource, values: &Values, specs: &[FieldSpec]) -> Result<(), Fault> {
    for spec in specs {
        if !resource.id().gvk.matches(&spec.gvk) {
            continue;
        }
        let changed = spec.apply(resource.tree(), None, &mut |field| {
            if let Some(item) = field.items().iter().find(|item| item.shape() != Shape::String) {
                return Err(Fault::wrong_shape(
                    spec.keys.last().map_or("", String::as_str),
                    Shape::String,
                    item,
                ));
            }
            match field.as_scalar() {
                Some(_) => expand(field, values),
                None => field.change_children(|_, child| expand(child, values)),
            }
        })?;
        resource.update(changed);
    }
    Ok(())
}

/// A string that is one var and nothing else takes that var's type. `$$` stands for `$`.
fn expand(string: &Node, values: &Values) -> Change<Fault> {
    let text = string.text();
    if string.shape() != Shape::String || !text.contains('$') {
        return Ok(None);
    }
    let mut out = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('$') {
        out.push_str(before);
        let Some((name, remainder)) = after.strip_prefix('(').and_then(|inner| inner.split_once(')')) else {
            out.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        match values.get(name).filter(|value| value.as_scalar().is_some()) {
            Some(value)
                if name.len() + "$()".len() == text.len() && matches!(value.shape(), Shape::Number | Shape::Bool) =>
            {
                return Ok(Some(value.clone().styled_as(&Node::null(value.origin))));
            }
            Some(value) => out.push_str(value.text()),
            None => out.extend(["$(", name, ")"]),
        }
        if out.len() > MAX_OBJECT_BYTES {
            return Err(FaultKind::Limit(Limit::ObjectBytes).at(string.origin));
        }
        rest = remainder;
    }
    out.push_str(rest);
    Ok((out != text).then(|| Node::string(&out, string.origin)))
}
