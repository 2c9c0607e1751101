//! Checks each marker by itself: its name, its place and its arguments.

use std::collections::HashSet;

use manifix_diagnostic::Diagnostic;
use manifix_go::marker::Marker;
use manifix_go::{File, TypeDecl};

use crate::index::{DeclaredType, Index, Package, PackageFile};
use crate::kinds::{Kind, is_kind};
use crate::markers;
use crate::markers::catalog::{self, Effect, Target};
use crate::output::Origin;
use crate::report::Report;
use crate::rules::misplaced_marker::{self, TargetsByOffset};
use crate::rules::{bad_marker, misspelt_marker};
use crate::syntax::has_json_tags;

pub(crate) fn check(index: &Index, kinds: &[Kind], report: &mut Report) {
    let versions = kinds.iter().flat_map(|kind| kind.versions.values());
    let roots: HashSet<Origin> = versions.map(|root| index.types[root.type_index()].origin()).collect();
    for package in &index.packages {
        if package.is_vendored {
            continue;
        }
        let is_api = is_api_package(package);
        for &source in &package.files {
            for diagnostic in FileChecker::new(index, source, &roots, is_api).check() {
                report.push(source.index, diagnostic);
            }
        }
    }
}

fn is_api_package(package: &Package) -> bool {
    let mut types = package.files.iter().flat_map(|source| source.file.types());
    package.marker(catalog::GROUP_NAME).is_some() || types.any(has_json_tags)
}

struct FileChecker<'a> {
    file: &'a File<'a>,
    /// Outside an API package, a marker that applies to nothing is likely meant for another tool.
    is_api: bool,
    kinds: Vec<TypeDecl<'a>>,
    other_types: Vec<TypeDecl<'a>>,
    targets: TargetsByOffset,
}

impl<'a> FileChecker<'a> {
    /// `roots` are the declarations of the types that CRDs are made from.
    fn new(index: &Index, source: PackageFile<'a>, roots: &HashSet<Origin>, is_api: bool) -> Self {
        let file = source.file;
        let mut kinds = Vec::new();
        let mut other_types = Vec::new();
        let mut targets = TargetsByOffset::new();
        for decl in file.types() {
            let declared = DeclaredType { source, decl };
            if roots.contains(&declared.origin()) || is_kind(index, declared) {
                kinds.push(decl);
            } else {
                other_types.push(decl);
            }
            targets.insert(decl.start, Target::Type);
            for field in decl.fields() {
                targets.insert(file.field_span(field).start, Target::Field);
            }
        }
        Self {
            file,
            is_api,
            kinds,
            other_types,
            targets,
        }
    }

    fn check(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for marker in self.file.markers() {
            diagnostics.extend(self.check_marker(marker));
        }
        for &offset in self.targets.keys() {
            if let Some(doc) = self.file.doc_span(offset) {
                diagnostics.extend(misspelt_marker::check_doc_comment(self.file, doc));
            }
        }
        diagnostics
    }

    fn check_marker(&self, marker: &Marker) -> Option<Diagnostic> {
        let Some(found) = markers::identify(marker) else {
            return misspelt_marker::check(marker);
        };
        let definition = found.definition;
        if definition.effect == Effect::OtherGenerator {
            return None;
        }
        if markers::target(marker, definition).is_none() {
            if !self.is_api || self.repeats_package_name(marker) {
                return None;
            }
            return Some(misplaced_marker::without_target(
                self.file,
                &self.targets,
                marker,
                definition,
            ));
        }
        if matches!(definition.effect, Effect::OfKind(_))
            && let Some(&decl) = self.other_types.iter().find(|decl| decl.start == marker.next_token)
        {
            // A type that is defined from an imported kind is a kind too, once that package is there.
            if decl.fields().is_empty() {
                return None;
            }
            return Some(misplaced_marker::not_on_kind(self.file, marker, decl, &self.kinds));
        }
        bad_marker::check_arguments(marker, definition)
    }

    /// kubebuilder's tutorial has such a marker on a type. It is ignored there, and nothing is lost by that.
    fn repeats_package_name(&self, marker: &Marker) -> bool {
        marker.is(catalog::VERSION_NAME) && self.file.package_name() == Some(marker.value().trim())
    }
}
