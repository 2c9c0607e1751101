//! Runs the steps from Go files to CRDs: parse, index, find the kinds, check, and assemble a CRD of each kind.

use manifix_descriptions::Descriptions;
use manifix_diagnostic::Diagnostic;
use manifix_go::{Parts, Program, SourceFile};

use crate::assemble::Assembler;
use crate::index::Index;
use crate::options::{Options, Purpose};
use crate::output::{Generated, Origin};
use crate::report::Report;
use crate::rules::duplicate_type;
use crate::translate::Translator;
use crate::{check_markers, kinds};

/// The CRDs of the kinds in `files`, assuming what they leave out. Without `descriptions`, imported types have none.
pub fn generate(files: &[SourceFile], options: &Options, descriptions: Option<&Descriptions>) -> Generated {
    run(files, options, descriptions, Purpose::Generate)
}

/// What is wrong with the API types and CRD markers among any Go files. A file with a package clause is taken to be
/// whole: no kind is assumed for it. The CRDs have no descriptions of imported types.
pub fn check(files: &[SourceFile], options: &Options) -> Generated {
    run(files, options, None, Purpose::Check)
}

fn run(files: &[SourceFile], options: &Options, descriptions: Option<&Descriptions>, purpose: Purpose) -> Generated {
    // A pasted text may hold several Go files, so all that follows works on its parts.
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let mut report = Report::default();
    for (file, error) in program.errors() {
        report.push(file, error.diagnostic());
    }

    let index = Index::new(&program, purpose);
    let kinds = kinds::find(&index, options, &mut report);
    duplicate_type::check(&index, &mut report);
    check_markers::check(&index, &kinds, &mut report);

    let mut assembler = Assembler::new(Translator::new(&index, options, descriptions, &mut report));
    let mut crds = Vec::new();
    for kind in &kinds {
        crds.extend(assembler.assemble(kind));
    }
    crds.sort_by(|a, b| a.file_name.cmp(&b.file_name));
    let unused_rules = crate::unused_rules::find(&index, &mut report);

    trace_origins(crds.iter_mut().flat_map(|crd| &mut crd.origins), &parts);
    trace_origins(&mut report.rule_markers, &parts);
    Generated {
        crds,
        assumptions: report.assumptions,
        rule_markers: report.rule_markers,
        unused_rules,
        diagnostics: trace_diagnostics(report.diagnostics, &parts),
    }
}

/// Moves each origin from its part to the file that the caller gave.
fn trace_origins<'a>(origins: impl IntoIterator<Item = &'a mut Origin>, parts: &Parts) {
    for origin in origins {
        let span = parts.source_map(origin.file).source(origin.span);
        origin.span = span.expect("a part is all copied");
        origin.file = parts.source_index(origin.file);
    }
}

/// Does the same for diagnostics, sorts them, and keeps one for each place and code.
fn trace_diagnostics(in_parts: Vec<(usize, Diagnostic)>, parts: &Parts) -> Vec<(usize, Diagnostic)> {
    let mut diagnostics: Vec<_> = in_parts.into_iter().map(|found| parts.trace(found)).collect();
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.span, diagnostic.code));
    diagnostics.dedup_by_key(|(file, diagnostic)| (*file, diagnostic.span, diagnostic.code));
    diagnostics
}
