//! Kinds for types that are pasted without one.

use std::collections::HashSet;

use manifix_diagnostic::wording::capitalized;
use manifix_go::ast::Expression;

use crate::fields::JsonTag;
use crate::imported::Imported;
use crate::index::{Declared, Index, Source};
use crate::resolve::TypeId;
use crate::schema::Schema;
use crate::{Assumption, Form, Generated, Options, Purpose};

/// The type of one version of a kind. Numbers are indexes into [`Index::types`].
#[derive(Clone, Copy)]
pub(crate) enum Root {
    Declared(usize),
    /// A struct with a spec that lacks `TypeMeta` or `ObjectMeta`.
    Completed(usize),
    /// The conventional struct around a spec and a status.
    Assumed {
        spec: usize,
        status: Option<usize>,
    },
}

impl Root {
    /// The type whose markers describe the kind.
    pub(crate) fn declared(self) -> usize {
        match self {
            Self::Declared(number) | Self::Completed(number) | Self::Assumed { spec: number, .. } => number,
        }
    }

    pub(crate) fn form(self, index: &Index) -> Form {
        match self {
            Self::Declared(_) => Form::Whole,
            Self::Completed(_) => Form::Headless,
            Self::Assumed { status, .. } => Form::Spec {
                status: status.map(|it| index.types[it].decl.name().into()),
            },
        }
    }

    pub(crate) fn schema(self) -> Schema {
        let named = |number| Schema::named(TypeId::Declared(number));
        let mut object = Schema::of_type("object");
        object
            .all_of
            .extend(Imported::with_id("meta/v1.TypeMeta").map(|it| Schema::named(TypeId::Imported(it))));
        object.properties.insert("metadata".into(), Schema::of_type("object"));
        match self {
            Self::Declared(number) => return named(number),
            Self::Completed(number) => object.all_of.push(named(number)),
            Self::Assumed { spec, status } => {
                object.properties.insert("spec".into(), named(spec));
                object
                    .properties
                    .extend(status.map(|status| ("status".into(), named(status))));
            }
        }
        object
    }
}

/// A kind for each struct among `candidates` that nothing else uses, of the likeliest sort that there is.
pub(crate) fn assume_roots(
    index: &Index,
    candidates: Vec<usize>,
    options: &Options,
    out: &mut Generated,
) -> Vec<(String, Root)> {
    let mut used = HashSet::new();
    for (number, &Declared { source, decl }) in index.types.iter().enumerate().filter(|(_, it)| !is_list(it)) {
        let types = decl.fields().iter().map(|field| &field.typ).chain([&decl.spec.typ]);
        used.extend(
            types
                .filter_map(|it| element(index, source, it))
                .filter(|&id| id != TypeId::Declared(number)),
        );
    }
    let is_open = |declared: &Declared| {
        let may_assume = index.purpose == Purpose::Generate || declared.source.file.package_name().is_none();
        may_assume && matches!(declared.decl.spec.typ, Expression::TypeStruct(_))
    };
    let open: Vec<_> = candidates
        .into_iter()
        .filter(|&number| is_open(&index.types[number]))
        .collect();
    let is_free = |number: &usize| !used.contains(&TypeId::Declared(*number));
    let name = |number: usize| index.types[number].decl.name();
    let tags = |number: usize| index.types[number].decl.fields().iter().filter_map(JsonTag::of);
    let around = |spec: usize, stem: &str| {
        let status = index.packages[index.types[spec].source.package]
            .types
            .get(format!("{stem}Status").as_str());
        let kind = if stem.is_empty() {
            "Example".into()
        } else {
            capitalized(stem)
        };
        (
            kind,
            Root::Assumed {
                spec,
                status: status.copied(),
            },
        )
    };

    let completed = |it: usize| {
        tags(it)
            .any(|tag| tag.name() == "spec")
            .then(|| (name(it).to_owned(), Root::Completed(it)))
    };
    let spec = |it: usize| Some(around(it, name(it).strip_suffix("Spec")?));
    let is_plain = |it| !name(it).ends_with("Status") && !is_list(&index.types[it]) && tags(it).next().is_some();
    let free = || open.iter().copied().filter(is_free);
    let mut roots: Vec<_> = free().filter_map(|it| spec(it).or_else(|| completed(it))).collect();
    if roots.is_empty() && index.purpose == Purpose::Generate {
        // Types that use each other leave none free.
        let plain = free().find(|&it| is_plain(it)).map(|it| around(it, name(it)));
        roots.extend(plain.or_else(|| open.iter().find_map(|&it| spec(it))));
    }

    if let (Some((first, _)), Some(chosen)) = (
        roots.first().cloned(),
        options.kind.as_ref().filter(|it| !it.is_empty()),
    ) {
        roots
            .iter_mut()
            .filter(|(kind, _)| *kind == first)
            .for_each(|(kind, _)| kind.clone_from(chosen));
    }
    for (kind, root) in &roots {
        let status = if let Root::Assumed { status, .. } = root {
            status.map(|it| name(it).into())
        } else {
            None
        };
        out.assume(Assumption::Kind {
            kind: kind.clone(),
            from: name(root.declared()).into(),
            status,
        });
    }
    roots
}

fn is_list(declared: &Declared) -> bool {
    let has_items = || {
        declared
            .decl
            .fields()
            .iter()
            .filter_map(JsonTag::of)
            .any(|tag| tag.name() == "items")
    };
    declared.decl.name().ends_with("List") && has_items()
}

/// The named type that is left when pointers, lists and maps are taken off.
fn element<'a>(index: &Index<'a>, source: Source<'a>, expression: &'a Expression) -> Option<TypeId> {
    match expression {
        Expression::TypePointer(it) => element(index, source, &it.typ),
        Expression::TypeSlice(it) => element(index, source, &it.typ),
        Expression::TypeArray(it) => element(index, source, &it.typ),
        Expression::TypeMap(it) => element(index, source, &it.val),
        _ => index.named(source, expression),
    }
}
