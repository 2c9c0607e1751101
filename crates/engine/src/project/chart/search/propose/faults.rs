//! Candidates for a template that does not parse, or that stops.

use manifix_check::spelling::is_within_distance;
use manifix_diagnostic::{Edit, FileSpan, Place, Span};
use manifix_helm::template::syntax::{Action, Keyword, Operand, SyntaxProblem, Term};
use manifix_helm::template::{Kind, Parameter, Problem as TemplateProblem, nearest_name};
use manifix_helm::{Fault, Problem, Rendering};

use super::super::candidate::{Candidate, Mistake, Remedy, Support, replace};
use super::super::costs::{self, Cost};
use crate::project::chart::draft::Draft;
use crate::project::chart::faults::given_value;
use crate::project::chart::source_line::SourceLine;

/// The fields of the top level, which `.` has lost inside `range` and `with`.
const BUILT_IN_OBJECTS: [&str; 7] = [
    "Values",
    "Release",
    "Chart",
    "Capabilities",
    "Files",
    "Template",
    "Subcharts",
];

pub(super) fn candidates(draft: &Draft, rendering: &Rendering, fault: &Fault) -> Vec<Candidate> {
    let (Problem::Template(problem), Some(place)) = (&fault.problem, fault.span) else {
        return Vec::new();
    };
    let mut site = Site {
        draft,
        rendering,
        fault,
        place,
        candidates: Vec::new(),
    };
    match problem {
        TemplateProblem::Syntax(problem) => site.mend_syntax(problem),
        TemplateProblem::UnknownTemplate {
            name,
            nearest: Some(nearest),
        } => site.respell(name, nearest),
        TemplateProblem::NilPointer { path, .. } => {
            site.reach_top_level();
            site.allow_unset(path);
        }
        TemplateProblem::NoField { field, .. } => {
            site.reach_top_level();
            site.respell_built_in(field);
        }
        TemplateProblem::WrongType {
            function,
            expected,
            found,
            ..
        } => {
            site.include_in_place_of_template();
            site.convert_argument(function, *expected, *found);
        }
        TemplateProblem::Incomparable(Kind::Float, Kind::Int(_))
        | TemplateProblem::Incomparable(Kind::Int(_), Kind::Float) => {
            site.compare_as_integers();
        }
        _ => {}
    }
    site.candidates
}

struct Site<'a> {
    draft: &'a Draft<'a>,
    rendering: &'a Rendering,
    fault: &'a Fault,
    place: FileSpan,
    candidates: Vec<Candidate>,
}

impl<'a> Site<'a> {
    fn offer(&mut self, remedy: Remedy, edits: Vec<Edit<FileSpan>>, cost: Cost, support: Support) {
        let mistake = Mistake::Fault {
            fault: Box::new(self.fault.clone()),
            remedy,
        };
        let candidate = Candidate::new(mistake, self.place, edits, cost);
        self.candidates.push(candidate.with_support(support));
    }

    fn offer_replacement(&mut self, place: FileSpan, meant: String, support: Support) {
        let edit = replace(place, &meant);
        let written = self.draft.text_at(place).to_owned();
        self.offer(Remedy::Replace { written, meant }, vec![edit], costs::SLIP, support);
    }

    fn insert(&self, offset: usize, text: impl Into<String>) -> Edit<FileSpan> {
        replace(self.place.with_span(Span::empty_at(offset)), text)
    }

    fn action_at(&self, place: FileSpan) -> Option<Action<'a>> {
        self.rendering.syntax(place.file)?.action_at(place.start)
    }

    fn operands_at(&self, place: FileSpan) -> Vec<&'a Operand> {
        let pipeline = self.action_at(place).and_then(|action| action.pipeline);
        let commands = pipeline.map(|pipeline| pipeline.all_commands()).unwrap_or_default();
        commands.into_iter().flat_map(|command| &command.operands).collect()
    }

    fn line(&self) -> SourceLine<'a> {
        SourceLine::at(self.draft.text(self.place.file), self.place.start)
    }

    /// Where `text` is on the line of the fault, from the start of the fault on or else before it.
    fn find(&self, text: &str) -> Option<FileSpan> {
        let line = self.line();
        let from_fault = line.text().get(self.place.start.checked_sub(line.start)?..)?;
        let after = from_fault.find(text).map(|offset| self.place.start + offset);
        let start = after.or_else(|| line.text().rfind(text).map(|offset| line.start + offset))?;
        Some(self.place.with_span(Span::new(start, start + text.len())))
    }

    fn respell(&mut self, written: &str, meant: &str) {
        let Some(place) = self.find(written) else { return };
        let support = if is_within_distance(written, meant, 1) {
            Support::Evident
        } else {
            Support::Guess
        };
        self.offer_replacement(place, meant.to_owned(), support);
    }

    fn mend_syntax(&mut self, problem: &SyntaxProblem) {
        let written = self.draft.text_at(self.place);
        match problem {
            SyntaxProblem::UnknownFunction { name, .. } if BUILT_IN_OBJECTS.contains(&name.as_str()) => {
                self.offer_replacement(self.place, format!(".{name}"), Support::Evident);
            }
            SyntaxProblem::UnknownFunction { name, known } => {
                let keywords = ["end", "else", "range", "with", "define", "template"];
                let meant = match name.as_str() {
                    "endif" | "endrange" | "endwith" | "fi" => Some("end"),
                    "elif" | "elseif" | "elsif" => Some("else if"),
                    _ => nearest_name(name, known.iter().copied().chain(keywords)),
                };
                if let Some(meant) = meant {
                    self.respell(name, meant);
                }
            }
            SyntaxProblem::UnspacedTrimMarker => {
                let is_left = self.draft.text(self.place.file)[..self.place.start].ends_with("{{");
                let edit = self.insert(self.place.start + usize::from(is_left), " ");
                let (written, meant) = if is_left { ("{{-", "{{- ") } else { ("-}}", " -}}") };
                let remedy = Remedy::Replace {
                    written: written.to_owned(),
                    meant: meant.to_owned(),
                };
                self.offer(remedy, vec![edit], costs::SLIP, Support::Evident);
            }
            SyntaxProblem::SingleQuotes if !written.contains(['"', '\\']) => {
                let meant = format!("\"{}\"", written.trim_matches('\''));
                self.offer_replacement(self.place, meant, Support::Evident);
            }
            SyntaxProblem::DashInField => self.index_dashed_field(),
            SyntaxProblem::UnclosedBlock(_) => self.add_end(),
            SyntaxProblem::StrayEnd => {
                let line = self.line();
                let whole_line = Span::new(line.start, line.next().map_or(line.end, |next| next.start));
                let Some(action) = self.action_at(self.place) else {
                    return;
                };
                let removed = if line.content_span() == action.tag.span {
                    whole_line
                } else {
                    action.tag.span
                };
                let edit = replace(self.place.with_span(removed), "");
                self.offer(Remedy::Remove("end"), vec![edit], costs::GUESS, Support::Guess);
            }
            SyntaxProblem::UnclosedAction | SyntaxProblem::Unexpected(_) => self.close_action(),
            _ => {}
        }
    }

    fn close_action(&mut self) {
        let line = self.line();
        let Some(open) = line.text().rfind("{{") else { return };
        let inside = &line.text()[open..];
        if inside.contains("}}") {
            return;
        }
        let (edit, support) = match (inside.find("} }"), inside.find('}')) {
            (Some(spaced), _) => {
                let space = Span::new(1, 2).shifted(line.start + open + spaced);
                (replace(self.place.with_span(space), ""), Support::Evident)
            }
            (None, Some(single)) => (self.insert(line.start + open + single, "}"), Support::Evident),
            (None, None) => (self.insert(line.content_span().end, " }}"), Support::Guess),
        };
        self.offer(Remedy::Insert("}}"), vec![edit], costs::SLIP, support);
    }

    /// `.Values.a-b.c` becomes `(index .Values "a-b").c`.
    fn index_dashed_field(&mut self) {
        let line = self.line();
        let Some(before) = self.draft.text(self.place.file).get(line.start..self.place.start) else {
            return;
        };
        let outside_path = before.trim_end_matches(|c: char| c.is_alphanumeric() || "._$".contains(c));
        let owner = before[outside_path.len()..].trim_end_matches('.');
        let owner = if owner.is_empty() { "." } else { owner };
        let from_field = line.text().get(before.len()..).unwrap_or_default();
        let after_field = from_field.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
        let field = &from_field[..from_field.len() - after_field.len()];
        let whole = Span::new(line.start + outside_path.len(), self.place.start + field.len());
        let meant = format!("(index {owner} \"{field}\")");
        self.offer_replacement(self.place.with_span(whole), meant, Support::Evident);
    }

    /// The block most likely ends before the first line that is indented no further than its first line of text.
    fn add_end(&mut self) {
        let opening = self.line();
        let Some(syntax) = self.rendering.syntax(self.place.file) else {
            return;
        };
        let is_definition = self
            .action_at(self.place)
            .is_some_and(|it| it.keyword == Some(Keyword::Define));
        let is_inline = !opening.starts_at(self.place.start);
        let first_text = opening.below().find(|line| line.is_literal());
        let wraps_document = first_text.is_some_and(|line| line.content().starts_with("apiVersion"));
        let column = first_text.map_or(opening.indent(), SourceLine::indent);

        // The lines before which no inner block is open.
        let actions = syntax.actions();
        let mut later_actions = actions
            .iter()
            .filter(|it| it.tag.span.start >= self.place.end)
            .peekable();
        let mut depth = 0;
        let mut ends = Vec::from_iter(is_inline.then_some(opening));
        let mut last_with_text = opening;
        for line in opening.below().filter(|line| !line.content().is_empty()) {
            while let Some(action) = later_actions.next_if(|it| it.tag.span.start < line.start) {
                match action.keyword {
                    Some(Keyword::If | Keyword::With | Keyword::Range) => depth += 1,
                    Some(Keyword::End) => depth -= 1,
                    _ => {}
                }
            }
            let starts_definition = line.content().contains("define \"") || line.content().starts_with("{{/*");
            let is_past_first_text = first_text.is_some_and(|first| line.start > first.start);
            let is_outside = line.indent() < opening.indent() || (line.indent() <= column && is_past_first_text);
            let may_end = if is_definition {
                starts_definition
            } else {
                is_outside && !wraps_document
            };
            if depth == 0 && may_end && last_with_text.start != opening.start {
                ends.push(last_with_text);
            }
            if depth < 0 || ends.len() == 3 {
                break;
            }
            last_with_text = line;
        }
        ends.push(last_with_text);

        for (rank, last) in ends.into_iter().enumerate() {
            let end = if is_inline && last.start == opening.start {
                "{{ end }}".to_owned()
            } else {
                format!("\n{}{{{{- end }}}}", " ".repeat(opening.indent()))
            };
            // A block that ends too late takes in more fields, which must not count in its favour.
            let cost = costs::SLIP + costs::GUESS * rank as Cost;
            self.offer(
                Remedy::Insert("{{- end }}"),
                vec![self.insert(last.end, end)],
                cost,
                Support::Guess,
            );
        }
    }

    /// Inside `range` and `with`, `.Values` is `$.Values`, and a helper wants `$`.
    fn reach_top_level(&mut self) {
        let is_from_dot = |operand: &&Operand| matches!(operand.term, Term::Dot);
        let is_built_in = |operand: &&Operand| {
            operand
                .fields
                .first()
                .is_some_and(|it| BUILT_IN_OBJECTS.contains(&&*it.text))
        };
        let own = self
            .operands_at(self.place)
            .into_iter()
            .filter(is_from_dot)
            .filter(is_built_in);
        let edits: Vec<_> = own.map(|operand| self.insert(operand.span.start, "$")).collect();
        if edits.is_empty() {
            return;
        }
        let cost = costs::SLIP - costs::EVIDENCE;
        self.candidates
            .push(Candidate::new(Mistake::LostTopLevel, self.place, edits, cost));

        for call in self.fault.calls.iter().filter_map(|call| call.span).take(2) {
            let operands = self.operands_at(call).into_iter().filter(is_from_dot);
            let mut dots = operands.filter(|it| it.fields.is_empty() && call.span().contains(it.span));
            let Some(dot) = dots.next().map(|dot| call.with_span(dot.span)) else {
                continue;
            };
            let candidate = Candidate::new(Mistake::LostTopLevel, dot, vec![replace(dot, "$")], cost);
            self.candidates.push(candidate);
        }
    }

    /// `.Values.a.b` becomes `(.Values.a).b`, which is nothing if `a` is not set.
    fn allow_unset(&mut self, path: &str) {
        // A null in the given values is theirs to mend.
        let is_under_values = path.contains("Values.") && given_value(self.rendering, self.fault).is_none();
        if let Some(meant) = path
            .strip_prefix('.')
            .and_then(|name| nearest_name(name, BUILT_IN_OBJECTS))
            && meant != &path[1..]
        {
            return self.respell(&path[1..], meant);
        }
        let mut operands = self.operands_at(self.place).into_iter();
        let starts_with_path = |operand: &&Operand| {
            let written = self.draft.text_at(self.place.with_span(operand.span));
            written.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'))
        };
        let Some(operand) = operands.find(starts_with_path).filter(|_| is_under_values) else {
            return;
        };
        let is_inside = |end: &usize| *end >= operand.span.start + path.len() && *end < operand.span.end;
        let ends: Vec<usize> = operand
            .fields
            .iter()
            .map(|field| field.span.end)
            .filter(is_inside)
            .collect();
        let mut edits = vec![self.insert(operand.span.start, "(".repeat(ends.len()))];
        edits.extend(ends.into_iter().map(|end| self.insert(end, ")")));
        self.offer(
            Remedy::AllowUnset(path.to_owned()),
            edits,
            2 * costs::GUESS,
            Support::Guess,
        );
    }

    /// Such as `.Chart.name` and `.Release.name`.
    fn respell_built_in(&mut self, field: &str) {
        if let Some(meant) = nearest_name(
            field,
            [
                "Name",
                "Version",
                "AppVersion",
                "Namespace",
                "KubeVersion",
                "APIVersions",
            ],
        ) && meant != field
        {
            self.respell(field, meant);
        }
    }

    /// In `template "a" . | nindent 4`, it is the dot that is piped.
    fn include_in_place_of_template(&mut self) {
        let is_template = self
            .action_at(self.place)
            .is_some_and(|it| it.keyword == Some(Keyword::Template));
        if let Some(keyword) = self.find("template \"").filter(|_| is_template) {
            let place = FileSpan {
                end: keyword.start + "template".len(),
                ..keyword
            };
            let candidate = Candidate::new(
                Mistake::PipedTemplate,
                place,
                vec![replace(place, "include")],
                costs::HINT,
            );
            self.candidates.push(candidate.with_support(Support::Evident));
        }
    }

    fn convert_argument(&mut self, function: &str, expected: Parameter, found: Kind) {
        let conversion = match (expected, found) {
            (Parameter::Str, Kind::Map | Kind::List) => "toYaml",
            (Parameter::Str, Kind::Float | Kind::Int(_) | Kind::Bool) => "toString",
            (Parameter::Int, Kind::Float | Kind::Int(_) | Kind::Str) => "int",
            _ => return,
        };
        let Some(pipeline) = self
            .action_at(self.place)
            .filter(|it| it.keyword != Some(Keyword::Template))
            .and_then(|it| it.pipeline)
        else {
            return;
        };
        let Some(command) = pipeline
            .all_commands()
            .into_iter()
            .rfind(|command| command.function() == Some(function) && command.span.range().contains(&self.place.start))
        else {
            return;
        };
        let argument = command
            .arguments()
            .iter()
            .find(|argument| argument.span.contains(self.place.span()));
        let edits = match argument {
            Some(argument) => self.wrap(argument, conversion),
            None => vec![self.insert(command.span.start, format!("{conversion} | "))],
        };
        self.offer(Remedy::Convert(conversion), edits, costs::SLIP, Support::Guess);
    }

    /// Every number of a values file is a float.
    fn compare_as_integers(&mut self) {
        let operands = self.operands_at(self.place).into_iter();
        let is_value = |operand: &&Operand| !operand.fields.is_empty() && self.place.span().contains(operand.span);
        let edits: Vec<_> = operands
            .filter(is_value)
            .flat_map(|operand| self.wrap(operand, "int"))
            .collect();
        if !edits.is_empty() {
            self.offer(Remedy::Convert("int"), edits, costs::SLIP, Support::Guess);
        }
    }

    fn wrap(&self, operand: &Operand, function: &str) -> Vec<Edit<FileSpan>> {
        vec![
            self.insert(operand.span.start, format!("({function} ")),
            self.insert(operand.span.end, ")"),
        ]
    }
}
