//! Judges each pair of objects, and places the result in the files of both sides.

use std::cell::OnceCell;
use std::sync::Arc;

use manifix_check::list;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Label, RuleCode, Severity, Span};
use manifix_update::{Update, UpdateDiagnostic, is_live};
use manifix_yaml::{Document, Node, SyntaxError};

use super::inventory::{Inventory, Object, Source, Stream};
use super::pairing::{Partner, pair};
use super::{Updates, in_earlier};
use crate::Workspace;
use crate::cluster::Cluster;

type Parsed<'a> = Result<Document<'a>, SyntaxError>;

/// One of the two workspaces. Each of its documents is parsed and checked once, and only if it is needed.
struct Side<'a> {
    workspace: &'a Workspace,
    inventory: &'a Inventory,
    parsed: &'a [OnceCell<Parsed<'a>>],
    objects: Vec<OnceCell<Vec<Node<'a>>>>,
    checked: Vec<OnceCell<Checked>>,
}

struct Checked {
    cluster: Arc<Cluster>,
    /// In the order of the text.
    errors: Vec<Span>,
}

pub(super) fn all(previous: &Workspace, workspace: &Workspace) -> Updates {
    let earlier_documents = cells(previous.inventory());
    let new_documents = cells(workspace.inventory());
    let earlier = Side::new(previous, &earlier_documents);
    let new = Side::new(workspace, &new_documents);

    let mut updates = Updates::default();
    for (object, partner) in new.inventory.objects.iter().zip(pair(earlier.inventory, new.inventory)) {
        match partner {
            Partner::Nothing => updates.counts.new += 1,
            Partner::Ambiguous => {
                updates.counts.existing += 1;
                if let Some(note) = ambiguity(&new, object) {
                    updates.add(note);
                }
            }
            Partner::Object(index) => {
                updates.counts.existing += 1;
                compare(&earlier, &earlier.inventory.objects[index], &new, object, &mut updates);
            }
        }
    }
    updates
}

fn compare(earlier: &Side, earlier_object: &Object, new: &Side, object: &Object, updates: &mut Updates) {
    let earlier_stream = earlier.inventory.stream_of(earlier_object);
    let stream = new.inventory.stream_of(object);
    if !is_whole(earlier_stream) || !is_whole(stream) {
        return;
    }
    // An unchanged resource matters only if its CRD has been tightened around it.
    let is_unchanged = earlier.text_of(earlier_object) == new.text_of(object);
    let may_be_custom = new
        .workspace
        .built_in
        .checker
        .may_be_custom_group(&object.identity.group);
    if is_unchanged && !(may_be_custom && new.may_have_errors(stream)) {
        return;
    }
    let (Some(earlier_node), Some(node)) = (earlier.node(earlier_object), new.node(object)) else {
        return;
    };
    let update = Update {
        earlier: earlier_node,
        new: node,
    };
    let checked = new.checked(object);
    let verdict = manifix_update::check(&checked.cluster.checker, &checked.cluster.installed, update);
    updates
        .tolerated
        .extend(verdict.tolerated.iter().map(|&span| stream.place(span)));
    if verdict.diagnostics.is_empty() {
        return;
    }

    // A misplaced field also reads as a change. And a manifest that the server refuses was never stored.
    let is_valid = checked.errors_in(node).all(|error| verdict.tolerated.contains(&error));
    let was_stored = is_live(earlier_node) || earlier.checked(earlier_object).errors_in(earlier_node).next().is_none();
    if is_valid && was_stored {
        for found in verdict.diagnostics {
            updates.add(place(found, earlier_stream, new.workspace, stream));
        }
    }
}

/// Whether all of it could be rendered.
fn is_whole(stream: &Stream) -> bool {
    stream.output().is_none_or(|output| output.is_whole())
}

fn place(found: UpdateDiagnostic, earlier: &Stream, workspace: &Workspace, stream: &Stream) -> FileDiagnostic {
    let Diagnostic {
        severity,
        code,
        message,
        span,
        labels,
        ..
    } = found.diagnostic;
    let mut diagnostic = Diagnostic::new(severity, code, stream.place(span), message);
    for Label { span, message } in labels {
        let span = stream.place(span);
        if span != diagnostic.span {
            diagnostic.labels.push(Label { span, message });
        }
    }
    if let Some(Label { span, message }) = found.earlier {
        let span = in_earlier(earlier.place(span));
        diagnostic.labels.push(Label { span, message });
    }
    if let Some(output) = stream.output() {
        output.name_project(workspace, &mut diagnostic);
    }
    diagnostic
}

fn ambiguity(new: &Side, object: &Object) -> Option<FileDiagnostic> {
    let name = new.node(object)?.at("metadata.name")?;
    let place: FileSpan = new.inventory.stream_of(object).place(name.span());
    let message = format!(
        "Not checked as an update: the earlier files have several of {} named {}. \
         Give it a namespace, or compare with just one of them.",
        backticked(&object.identity.kind),
        backticked(&object.identity.name)
    );
    Some(Diagnostic::new(Severity::Info, RuleCode::NotChecked, place, message))
}

/// One for each document.
fn cells<T>(inventory: &Inventory) -> Vec<OnceCell<T>> {
    inventory.documents.iter().map(|_| OnceCell::new()).collect()
}

impl<'a> Side<'a> {
    fn new(workspace: &'a Workspace, parsed: &'a [OnceCell<Parsed<'a>>]) -> Self {
        let inventory = workspace.inventory();
        Self {
            workspace,
            inventory,
            parsed,
            objects: cells(inventory),
            checked: cells(inventory),
        }
    }

    fn text_of(&self, object: &Object) -> &'a str {
        self.inventory.text_of(self.workspace, object)
    }

    fn may_have_errors(&self, stream: &Stream) -> bool {
        match stream.source {
            Source::File(file) => self
                .workspace
                .analysis(file)
                .report
                .diagnostics
                .iter()
                .any(Diagnostic::is_error),
            Source::Project(_) => true,
        }
    }

    fn parsed(&self, object: &Object) -> &'a Parsed<'a> {
        let text = self.inventory.stream_of(object).text(self.workspace);
        let span = self.inventory.documents[object.document].span;
        self.parsed[object.document].get_or_init(|| Document::parse(text, span))
    }

    fn node(&self, object: &Object) -> Option<Node<'a>> {
        let document = self.parsed(object).as_ref().ok()?;
        let objects = self.objects[object.document].get_or_init(|| list::objects(document));
        objects.get(object.position).copied()
    }

    fn checked(&self, object: &Object) -> &Checked {
        self.checked[object.document].get_or_init(|| {
            let cluster = self
                .inventory
                .stream_of(object)
                .cluster(self.workspace, self.text_of(object));
            let mut findings = cluster.checker.check(self.parsed(object));
            // A placeholder is filled in before it is applied, and a version may have been served at the time.
            findings.retain(|finding| !matches!(finding.rule.code, RuleCode::Placeholder | RuleCode::UnservedVersion));
            findings.retain(|finding| finding.severity() == Severity::Error);
            let mut errors: Vec<Span> = findings.into_iter().map(|finding| finding.span).collect();
            errors.sort();
            Checked { cluster, errors }
        })
    }
}

impl Checked {
    fn errors_in(&self, object: Node) -> impl Iterator<Item = Span> {
        let span = object.span();
        let first = self.errors.partition_point(|error| error.start < span.start);
        self.errors[first..]
            .iter()
            .copied()
            .take_while(move |error| error.start < span.end)
    }
}
