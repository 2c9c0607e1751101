//! The ways to read one line: as it is written, and with its punctuation corrected.

use std::borrow::Cow;

use manifix_diagnostic::Span;
use manifix_yaml::outline::{Form, Line, Shape};
use manifix_yaml::{Document, Problem, Value, resolve_plain};

use super::punctuation;
use crate::costs::Cost;
use crate::rules::bad_punctuation::Mistake;

pub(super) struct Reading<'a> {
    /// The line's content after any corrections, and the further lines of a quoted or bracketed value.
    pub(super) text: Cow<'a, str>,
    pub(super) shape: Shape,
    /// The first mistake that it corrects. `None` for the line as it is written.
    pub(super) mistake: Option<Mistake>,
    /// The cost of all its corrections.
    pub(super) cost: Cost,
}

impl Reading<'_> {
    pub(super) fn has_dash(&self) -> bool {
        !self.shape.dashes.is_empty()
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.shape.key.map(|key| key.of(&self.text))
    }

    pub(super) fn value_text(&self) -> &str {
        self.shape.value.of(&self.text)
    }

    /// `None` where the line alone does not tell the value.
    pub(super) fn value(&self) -> Option<Value<'_>> {
        let written = self.value_text();
        match self.shape.form {
            Form::Plain => Some(resolve_plain(written)),
            Form::Quoted => Some(Value::Str(&written[1..written.len() - 1])),
            Form::BlockScalar => Some(Value::Str("")),
            Form::FlowMap => Some(Value::Map),
            Form::FlowList => Some(Value::List),
            Form::Absent | Form::Alias | Form::Broken => None,
        }
    }

    /// How many lines below this one its value takes up.
    pub(super) fn further_lines(&self) -> usize {
        self.value_text().matches('\n').count()
    }

    pub(super) fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default().trim_ascii_end()
    }
}

/// The readings of `line` that are valid YAML. `parses` says whether the whole `document` is.
pub(super) fn of_line<'a>(document: &'a str, line: &Line<'a>, parses: bool) -> Vec<Reading<'a>> {
    let read_shape = |text: &str| {
        let mut shape = Shape::read(text);
        if !parses && !is_well_formed(shape.value.of(text), shape.form, document) {
            shape.form = Form::Broken;
        }
        shape
    };
    let content = line.content_span();
    let shape = read_shape(&document[content.start..]);
    let end = content.end.max(content.start + shape.value.end);
    let mut readings = vec![Reading {
        text: Cow::Borrowed(&document[content.start..end]),
        shape,
        mistake: None,
        cost: 0,
    }];

    // A line may have several mistakes, so each stage also corrects the readings of the stages before it.
    for stage in punctuation::STAGES {
        let mut corrected = Vec::new();
        for reading in &readings {
            for correction in stage(reading.first_line(), &reading.shape) {
                corrected.push(Reading {
                    shape: read_shape(&correction.text),
                    text: correction.text.into(),
                    mistake: reading.mistake.or(Some(correction.mistake)),
                    cost: reading.cost + correction.cost,
                });
            }
        }
        readings.append(&mut corrected);
    }
    readings.retain(|reading| {
        // In a text that parses, empty brackets have nothing under them, and so are meant.
        let is_needless = parses && reading.mistake == Some(Mistake::EmptyBrackets);
        reading.shape.form != Form::Broken && !is_needless
    });
    readings
}

/// Whether the parser takes the value. [`Shape::read`] only finds where it ends.
fn is_well_formed(value: &str, form: Form, document: &str) -> bool {
    match form {
        Form::Alias => document.contains(&format!("&{}", &value[1..])),
        Form::Quoted | Form::FlowMap | Form::FlowList => match Document::parse(value, Span::new(0, value.len())) {
            Ok(_) => true,
            // Its anchor may be elsewhere in the document.
            Err(error) => matches!(error.problem, Problem::UnknownAlias(_)),
        },
        _ => true,
    }
}
