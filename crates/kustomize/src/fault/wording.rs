//! Words each finding for someone who is new to Kustomize.

use std::fmt::{self, Display, Formatter};

use manifix_diagnostic::wording::{backticked, list};
use manifix_yaml::MAX_DEPTH;

use super::{FaultKind, GapKind, OperationFailure, WarningKind};
use crate::limits::{
    MAX_FIELD_SPECS, MAX_MERGED_ITEMS, MAX_NESTING, MAX_OBJECT_BYTES, MAX_OBJECTS, MAX_STEPS, MAX_TOTAL_BYTES,
    MAX_VISITS,
};
use crate::{Limit, ObjectId, Shape};

impl Display for FaultKind {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&message(self))
    }
}

fn message(kind: &FaultKind) -> String {
    use FaultKind::*;
    let code = backticked;
    match kind {
        Syntax(problem) => problem.to_string(),
        Limit(limit) => limit.to_string(),
        UnknownField { name, .. } => format!("Kustomize has no field {} here.", code(name)),
        WrongType { field, expected, found } if field.is_empty() => {
            format!("Kustomize needs {expected} here, and this is {found}.")
        }
        WrongType { field, expected, found } | WrongShape { field, expected, found } => {
            format!(
                "Kustomize needs {expected} under {}, and this is {found}.",
                code(field)
            )
        }
        UnknownValue { field, value, allowed } => {
            let allowed = list(allowed.iter().copied(), "or");
            format!("`{field}` must be {allowed}, not {}.", code(value))
        }
        MissingField { fields } => format!("This needs {}.", list(fields.iter().copied(), "or")),
        ConflictingFields { first, second } => format!("Give `{first}` or `{second}`, not both."),
        EmptyKustomization => "Kustomize refuses an empty kustomization. List its files under `resources`.".into(),
        MissingFile { written, .. } => format!("There is no file or folder {}.", code(written)),
        OutsideRoot { written } => format!(
            "Kustomize does not load {}, which is outside this kustomization's folder. \
             Move the file here, or give its folder a kustomization and list that folder.",
            code(written)
        ),
        ExpectedFile { written } => format!("{} is a folder, and Kustomize needs a file here.", code(written)),
        ExpectedFolder { written } => format!("{} is a file, and a component is a folder.", code(written)),
        NotText { written } => format!("{} is not UTF-8 text.", code(written)),
        NoKustomization { written, .. } => format!(
            "The folder {} has no kustomization.yaml. Add one, or list the folder's files one by one.",
            code(written)
        ),
        SeveralKustomizations => "This folder has more than one kustomization file. Keep one.".into(),
        Cycle { written } => format!(
            "{} is, or holds, a folder that is already being built. Kustomize refuses that as a cycle.",
            code(written)
        ),
        ComponentAsResource { written } => format!("{} is a Component. List it under `components`.", code(written)),
        ResourceAsComponent { written } => format!(
            "{} is not a Component. List it under `resources`, or give it `kind: Component`.",
            code(written)
        ),
        ListedTwice { written, .. } => format!("{} is listed twice. Remove one of the entries.", code(written)),
        NotAnObject => "Kustomize needs an object here: a map with a `kind` and a `metadata.name`.".into(),
        MissingKind => "Kustomize needs a `kind` in every object and every strategic merge patch.".into(),
        MissingName => "Kustomize needs a `metadata.name` in every object and every strategic merge patch.".into(),
        DuplicateObject { id, .. } => {
            format!("The {id} is in this build twice. To change an object, list the change under `patches`.")
        }
        DuplicateKey { key, .. } => format!("Kustomize refuses a map that has the key {} twice.", code(key)),
        KeyNotString { key } => format!("Kustomize needs every key to be a string. Quote {}.", code(key)),
        Unprintable { text, shape } => format!(
            "Kustomize cannot write {} as {shape}. A replacement keeps the type of the value that it replaces.",
            code(text)
        ),
        NotAPatch => "A patch is either part of an object, or a list of operations with `op` and `path`.".into(),
        PatchNotJson => "Kustomize reads a patch that starts with `[` as JSON. Quote its keys and strings, or write it as a list with dashes.".into(),
        KeyLosesQuotes { key } => format!("Kustomize writes the key {} without quotes, and then fails since it is not a string. Use another key.", code(key)),
        EmptyPatch => "This patch is empty.".into(),
        JsonPatchWithoutTarget => "A list of operations needs a `target` that says which objects it changes.".into(),
        SeveralPatchesWithTarget => {
            "A patch with a `target` must be one document. Give each document an entry, or remove the `target`.".into()
        }
        PatchTargetNotFound { id, .. } => format!(
            "This patch is for the {id}, with the apiVersion {}, which is not among the resources.",
            code(&id.gvk.api_version())
        ),
        AmbiguousObject { id } => format!("More than one object is, or once was, the {id}. Kustomize cannot choose."),
        UnknownDirective { directive } => {
            format!(
                "`$patch` must be `delete`, `replace` or `merge`, not {}.",
                code(directive)
            )
        }
        JsonPatch { object, failure, .. } => format!("This operation fails on the {object}: {failure}."),
        BadPattern { pattern } => {
            format!(
                "Kustomize reads {} as a regular expression, and it is not one.",
                code(pattern)
            )
        }
        BadLabelSelector { selector } => {
            format!("{} is not a selector, such as `app=web,tier!=db`.", code(selector))
        }
        BadLiteral { .. } => "A literal is written `KEY=value`.".into(),
        BadFileSource { .. } => "A file is written `path` or `key=path`.".into(),
        DuplicateDataKey { key, .. } => format!("This generator has the key {} twice.", code(key)),
        GeneratorClash { id, .. } => {
            format!("The {id} already exists. To change it, add `behavior: merge` or `behavior: replace`.")
        }
        NothingToMergeInto { id, .. } => {
            format!("There is no {id} to merge into or replace. Check its name and namespace, or remove `behavior`.")
        }
        ChartFailed { name } => format!("Helm cannot render the chart {} with these values.", code(name)),
        ReplicasNotFound { name, .. } => {
            format!(
                "No Deployment, StatefulSet or other workload with replicas is named {}.",
                code(name)
            )
        }
        ReplacementSourceNotFound { .. } => "No object matches this replacement's `source`.".into(),
        AmbiguousReplacementSource { first, second } => {
            format!("A `source` must match one object, and this matches the {first} and the {second}.")
        }
        FieldNotFound { object, path } => format!("The {object} has no value at {}.", code(path)),
        BadDelimiter { text } => format!("{} has no part for this `delimiter` and `index`.", code(text)),
        AmbiguousReference { name, first, second } => {
            format!(
                "{} could mean the {first} or the {second}. Kustomize cannot choose.",
                code(name)
            )
        }
        DuplicateVar { name, .. } => format!("The var {} is defined twice in this build.", code(name)),
        VarSourceNotFound { name } => format!("No object matches the `objref` of the var {}.", code(name)),
        ConflictingFieldSpecs { path } => {
            format!(
                "The field {} is already configured, with another value of `create`.",
                code(path)
            )
        }
        ValidatorChangesObjects => "A validator must not change objects. List it under `transformers`.".into(),
    }
}

impl Display for OperationFailure {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let place = |parent: &str| {
            if parent.is_empty() {
                "it".to_owned()
            } else {
                backticked(parent)
            }
        };
        let message = match self {
            Self::UnknownOperation { name } => format!(
                "`op` must be `add`, `remove`, `replace`, `move`, `copy` or `test`, not {}",
                backticked(name)
            ),
            Self::MissingField { name } => format!("the operation has no `{name}`"),
            Self::MissingKey { parent, key, .. } => format!("{} has no {}", place(parent), backticked(key)),
            Self::BadIndex { parent, index, length } => format!(
                "{} is a list of {length}, counted from 0, and has no item {}",
                place(parent),
                backticked(index)
            ),
            Self::NotACollection { parent } => format!("{} is neither a map nor a list", place(parent)),
            Self::NoLeadingSlash => "a path starts with `/`, and has a `/` before each key".into(),
            Self::TestFailed => "the value there is not the one that it tests for".into(),
        };
        formatter.write_str(&message)
    }
}

impl Display for Limit {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let excess = match self {
            Self::Nesting => format!("Kustomizations include one another more than {MAX_NESTING} deep here"),
            Self::Objects => format!("This makes more than {MAX_OBJECTS} objects"),
            Self::ObjectBytes => format!("This makes an object of more than {} MiB", MAX_OBJECT_BYTES >> 20),
            Self::ObjectDepth => format!("This makes an object more than {MAX_DEPTH} levels deep"),
            Self::TotalBytes => format!("This makes more than {} MiB of objects", MAX_TOTAL_BYTES >> 20),
            Self::Visits => format!("This build enters kustomizations more than {MAX_VISITS} times"),
            Self::Steps => format!("This build's transformers look at objects more than {MAX_STEPS} times"),
            Self::MergedItems => format!("This merges lists of more than {MAX_MERGED_ITEMS} items"),
            Self::FieldSpecs => format!("This configures more than {MAX_FIELD_SPECS} fields"),
        };
        write!(formatter, "{excess}, which is past the limit.")
    }
}

impl Display for GapKind {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let message = match self {
            Self::Remote { url } => format!("{} is not fetched, so it is not checked.", backticked(url)),
            Self::Plugin { kind } => format!(
                "The plugin {} is not run, so its work is not checked.",
                backticked(kind)
            ),
            Self::Chart { name } => format!("The chart {} is not at hand, so it is not checked.", backticked(name)),
        };
        formatter.write_str(&message)
    }
}

impl Display for WarningKind {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let message = match self {
            Self::PatchTarget { .. } => "No object matches this `target`, so the patch changes nothing.".into(),
            Self::ReplacementTarget { .. } => "No object matches this `select`, so nothing is replaced.".into(),
            Self::Image { name, .. } => {
                format!(
                    "No container has the image {}, so this entry changes nothing.",
                    backticked(name)
                )
            }
        };
        formatter.write_str(&message)
    }
}

/// Such as "Deployment `web` in the namespace `shop`".
impl Display for ObjectId {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let is_word = !self.gvk.kind.is_empty() && self.gvk.kind.chars().all(|c| c.is_ascii_alphanumeric());
        let kind = if is_word { &self.gvk.kind } else { "object" };
        write!(formatter, "{kind} {}", backticked(&self.name))?;
        if !self.namespace.is_empty() && !self.is_cluster_scoped {
            write!(formatter, " in the namespace {}", backticked(&self.namespace))?;
        }
        Ok(())
    }
}

impl Display for Shape {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List => "a list",
            Self::Map => "a map",
        })
    }
}
