//! The faults of Go types, a file to each: its code, its explanation, its wording and its fixes.

pub(crate) mod bad_marker;
pub(crate) mod duplicate_type;
pub(crate) mod float_field;
mod go_syntax;
pub(crate) mod marker_mismatch;
mod misplaced_marker;
pub(crate) mod missing_json_tag;
mod misspelt_marker;
pub(crate) mod recursive_type;
pub(crate) mod storage_version;
pub(crate) mod type_too_large;
pub(crate) mod unknown_import;
pub(crate) mod unknown_type;
pub(crate) mod unsupported_type;

use std::collections::{BTreeMap, HashSet};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Fix, Rule, Span};
use manifix_go::marker::Marker;
use manifix_go::{File, TypeDecl};

use crate::Generated;
use crate::fields::JsonTag;
use crate::index::{Declared, Index, Source};
use crate::kinds::{Kind, is_kind};
use crate::markers::{self, Effect, Target};

/// Their examples are Go, as it might be pasted.
pub static RULES: &[&Rule] = &[
    &go_syntax::RULE,
    &duplicate_type::RULE,
    &unknown_type::RULE,
    &unknown_import::RULE,
    &unsupported_type::RULE,
    &float_field::RULE,
    &missing_json_tag::RULE,
    &recursive_type::RULE,
    &type_too_large::RULE,
    &bad_marker::RULE,
    &marker_mismatch::RULE,
    &misspelt_marker::RULE,
    &misplaced_marker::RULE,
    &storage_version::RULE,
];

fn change_to(text: &str, span: Span, is_sure: bool) -> Fix {
    Fix::new(
        format!("Change to {}", backticked(text)),
        is_sure,
        vec![Edit::replace(span, text)],
    )
}

/// Where the types and the fields of a file start.
type Starts = BTreeMap<usize, Target>;

/// Judges each marker by itself: its name, its place and its arguments.
pub(crate) fn check_markers(index: &Index, kinds: &[Kind], out: &mut Generated) {
    let roots = kinds
        .iter()
        .flat_map(|kind| &kind.versions)
        .map(|version| index.types[version.root.declared()]);
    let roots: HashSet<_> = roots
        .map(|declared| (declared.source.index, declared.decl.start))
        .collect();
    for package in index.packages.iter().filter(|package| !package.is_vendored) {
        let fields = package
            .files
            .iter()
            .flat_map(|source| source.file.types())
            .flat_map(|decl| decl.fields());
        let is_api = package.setting("groupName").is_some() || fields.filter_map(JsonTag::of).next().is_some();
        for &source in &package.files {
            let is_root = |decl: &TypeDecl| {
                roots.contains(&(source.index, decl.start)) || is_kind(index, Declared { source, decl: *decl })
            };
            let (kinds, others): (Vec<_>, Vec<_>) = source.file.types().partition(is_root);
            check_file(source, is_api, &kinds, &others, out);
        }
    }
}

fn repeats_package_name(file: &File, marker: &Marker) -> bool {
    marker.is("versionName") && file.package_name() == Some(marker.value().trim())
}

fn check_file(source: Source, is_api: bool, kinds: &[TypeDecl], others: &[TypeDecl], out: &mut Generated) {
    let file = source.file;
    let fields = file
        .types()
        .flat_map(|decl| decl.fields())
        .map(|field| (file.field_span(field).start, Target::Field));
    let starts: Starts = file
        .types()
        .map(|decl| (decl.start, Target::Type))
        .chain(fields)
        .collect();
    let found = file.markers().iter().filter_map(|marker| {
        let Some((definition, _)) = markers::define(marker) else {
            return misspelt_marker::check(marker);
        };
        match (markers::target(marker, definition), &definition.effect) {
            (_, Effect::Elsewhere) => None,
            // kubebuilder's tutorial has it on a type, where it is ignored to no effect.
            (None, _) if repeats_package_name(file, marker) => None,
            (None, _) => is_api.then(|| misplaced_marker::diagnostic(file, &starts, marker, definition)),
            (Some(Target::Type), Effect::OfKind)
                if let Some(decl) = others.iter().find(|it| it.start == marker.next_token) =>
            {
                // One defined from an imported kind is a kind too, once that package is there.
                (!decl.fields().is_empty()).then(|| misplaced_marker::not_on_kind(file, marker, *decl, kinds))
            }
            (Some(_), _) => bad_marker::check(marker, definition),
        }
    });
    let docs = starts.keys().filter_map(|&start| file.doc_span(start));
    let found = found.chain(docs.flat_map(|doc| misspelt_marker::check_doc(file, doc)));
    out.diagnostics
        .extend(found.map(|diagnostic| (source.index, diagnostic)));
}
