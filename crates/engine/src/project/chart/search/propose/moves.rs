//! Moves a misplaced field in the text of its template, where it has actions and conditions that the output lacks.

use std::sync::Arc;

use manifix_diagnostic::{Edit, FileId, FileSpan, Span};
use manifix_helm::template::{Role, Source};
use manifix_yaml::outline::{self, Line};

use super::super::candidate::replace;
use super::Scene;
use crate::project::chart::source_line::SourceLine;
use crate::project::chart::template_text::{TemplateText, first_comment_above};

/// A fix of the output that takes a field out in one place, and puts it in at another.
pub(super) struct Move<'a> {
    file: FileId,
    template: Arc<TemplateText>,
    /// The line of the template that the field starts on.
    key: SourceLine<'a>,
    /// The line of the output that it is put above.
    above: usize,
    /// The column of the first line that is put in.
    column: usize,
    /// How far to the right the field goes.
    by: isize,
    /// The lines of the parents that it lacks there.
    new_parents: String,
}

impl<'a> Move<'a> {
    /// `None` if `edits` do something else, or no template has the field's key.
    pub(super) fn of(scene: &Scene<'a>, edits: &[Edit]) -> Option<Self> {
        let [_, _] = edits else { return None };
        let deletion = edits.iter().find(|edit| edit.text.is_empty())?;
        let insertion = edits.iter().find(|edit| edit.span.is_empty())?;
        let is_deleted = |line: &&Line| line.has_data() && deletion.span.contains(line.content_span());
        let deleted: Vec<&Line> = scene.lines.iter().filter(is_deleted).collect();
        let inserted: Vec<Line> = outline::lines(&insertion.text).filter(Line::has_data).collect();
        let (parents, moved) = inserted.split_at(inserted.len().checked_sub(deleted.len())?);
        if deleted.iter().zip(moved).any(|(old, new)| old.content != new.content) {
            return None;
        }

        let (file, key) = written_line(scene, deleted.first()?)?;
        let parent_lines = parents.iter().map(|line| format!("{}{}\n", line.indent, line.content));
        Some(Self {
            file,
            template: scene.draft.template_text(file),
            key,
            above: scene.lines.partition_point(|line| line.start < insertion.span.start),
            column: inserted[0].indent.len(),
            by: moved[0].indent.len() as isize - key.indent() as isize,
            new_parents: parent_lines.collect(),
        })
    }

    /// Whether the output shows all of the field, so that a move of what is printed leaves nothing behind.
    pub(super) fn is_plain_text(&self) -> bool {
        let field = self.template.field(self.key);
        field.is_some_and(|field| !self.template.has_actions(field))
    }

    /// Puts the field above one of its new siblings. `None` if none of them is printed under the same conditions.
    pub(super) fn edits(&self, scene: &Scene) -> Option<Vec<Edit<FileSpan>>> {
        let field = self.template.field(self.key)?;
        let fits = |line: &SourceLine| {
            !field.span().contains(line.content_span()) && self.template.is_same_branch(field.first.start, line.start)
        };
        let sibling = self.siblings(scene).find(fits)?;
        let text = format!("{}{}\n", self.new_parents, self.template.shifted(field, self.by)?);

        let place = Span::empty_at(first_comment_above(sibling).start);
        let end_of_file = scene.draft.text(self.file).len();
        let end = field.last.next().map_or(end_of_file, |next| next.start);
        Some(vec![
            replace(FileSpan::new(self.file, place), text),
            replace(FileSpan::new(self.file, Span::new(field.first.start, end)), ""),
        ])
    }

    /// The template's lines for the keys of the map that the field goes to, from the top.
    fn siblings(&self, scene: &Scene<'a>) -> impl Iterator<Item = SourceLine<'a>> {
        let is_outside = |line: &Line| line.has_data() && line.indent.len() < self.column;
        let parent = scene.lines[..self.above].iter().rposition(is_outside);
        let from_top = &scene.lines[parent.map_or(0, |parent| parent + 1)..];
        let of_map = from_top.iter().take_while(move |line| !is_outside(line));
        let is_key =
            |line: &&Line| line.has_data() && line.indent.len() == self.column && !line.content.starts_with('-');
        let written = of_map.filter(is_key).filter_map(|line| written_line(scene, line));
        written.filter_map(|(file, line)| (file == self.file).then_some(line))
    }
}

/// Whether `edits` take lines out of a template and put lines in where other conditions hold. These values would not
/// show the harm.
pub(super) fn changes_conditions(scene: &Scene, edits: &[Edit<FileSpan>]) -> bool {
    let is_in_template = |edit: &&Edit<FileSpan>| scene.document.rendering.syntax(edit.span.file).is_some();
    let has_lines = |text: &str| text.contains('\n') && !text.trim_ascii().is_empty();
    let in_templates = edits.iter().filter(is_in_template);
    let takes_lines = |edit: &&Edit<FileSpan>| has_lines(scene.draft.text_at(edit.span));
    let Some(origin) = in_templates.clone().find(takes_lines).map(|edit| edit.span) else {
        return false;
    };
    let template = scene.draft.template_text(origin.file);
    let mut of_lines = in_templates.filter(|edit| takes_lines(edit) || has_lines(&edit.text));
    of_lines.any(|edit| edit.span.file != origin.file || !template.is_same_branch(origin.start, edit.span.start))
}

/// The line of a template that starts as `line` does, in the same column.
fn written_line<'a>(scene: &Scene<'a>, line: &Line) -> Option<(FileId, SourceLine<'a>)> {
    let first_byte = scene.document.byte_at(line.content_span().start)?;
    let Source::Copied { span, role, .. } = first_byte.source() else {
        return None;
    };
    let is_template = role == Role::Literal && scene.document.rendering.syntax(span.file).is_some();
    let written = SourceLine::at(scene.draft.text(span.file), span.start);
    let is_alike = written.starts_at(span.start) && written.indent() == line.indent.len();
    (is_template && is_alike).then_some((span.file, written))
}
