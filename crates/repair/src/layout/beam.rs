//! The beam search. It carries the cheapest states from line to line, each with the few cheapest paths that reach it.

use super::block::{Block, Content, mix};
use super::choice::{Action, Choice};
use super::input::LayoutInput;
use super::run::Run;
use super::state::{Score, State, Step};
use super::{fit, place, scalars, suspects};
use crate::costs::{self, Cost};

/// The states that one search may expand, which bounds its time. They are shared evenly among the lines, within the
/// three widths below. At each line, the costlier states are dropped.
const STATE_BUDGET: usize = 40_000;
/// The states that are kept at a line that is not suspect, and the least at any line.
const MIN_WIDTH: usize = 6;
/// The most states that are kept at a suspect line.
const MAX_WIDTH: usize = 32;
/// The same in a text that has lost all its indentation, where the columns rule nothing out.
const MAX_WIDTH_WHEN_FLAT: usize = 128;
/// The most paths that are kept to one state. The checker may prefer a runner-up, and they tell whether the winner is a
/// clear one. The costlier ones are dropped.
const MAX_PATHS_PER_STATE: usize = 12;
/// The most layouts that a search returns, since each may take several checks. The costlier ones are dropped.
const MAX_SOLUTIONS: usize = 24;

/// A way through all the lines.
pub(super) struct Solution<'a> {
    pub(super) score: Score,
    /// The choices that change a line, from the top down.
    pub(super) changes: Vec<Choice<'a>>,
}

/// The cheapest solutions, in order.
pub(super) fn search<'a>(input: &'a LayoutInput<'a>) -> Vec<Solution<'a>> {
    let lines = &input.lines;
    let max_width = if lines.is_flat { MAX_WIDTH_WHEN_FLAT } else { MAX_WIDTH };
    let suspect_width = (STATE_BUDGET / lines.count()).clamp(MIN_WIDTH, max_width);
    let mut beam = Beam::new(input);
    for (line, is_suspect) in find_suspects(input).into_iter().enumerate() {
        let width = if is_suspect { suspect_width } else { MIN_WIDTH };
        beam.advance(line, width, is_suspect);
    }
    beam.finish()
}

/// Makes a first pass with just the cheapest state, to see which lines are costly to place. The checker's errors add
/// to those.
fn find_suspects<'a>(input: &'a LayoutInput<'a>) -> Vec<bool> {
    let lines = &input.lines;
    if lines.is_flat {
        return vec![true; lines.count()];
    }
    let mut problem_lines: Vec<_> = lines.error_lines().collect();
    let mut greedy = Beam::new(input);
    for line in 0..lines.count() {
        let before = greedy.best_total();
        greedy.advance(line, 1, true);
        if greedy.best_total() > before + costs::SUSPECT_LINE_THRESHOLD {
            problem_lines.push(line);
        }
    }
    suspects::around(lines, &problem_lines)
}

struct Beam<'a> {
    input: &'a LayoutInput<'a>,
    /// Cheapest first.
    nodes: Vec<Node<'a>>,
    /// The changes of all paths. Paths with a common start share its changes.
    changes: Vec<Change<'a>>,
}

/// A state, and the ways to reach it.
struct Node<'a> {
    state: State<'a>,
    signature: u64,
    /// Cheapest first, and never empty.
    paths: Vec<Path>,
}

/// A way through the lines so far.
#[derive(Clone, Copy, Default)]
struct Path {
    score: Score,
    /// An index into [`Beam::changes`].
    last_change: Option<usize>,
    /// Equal for paths that build the same tree, in whichever columns.
    structure_hash: u64,
}

/// A choice that changes a line, linked to the one before it on its path.
struct Change<'a> {
    choice: Choice<'a>,
    previous: Option<usize>,
}

/// A step from one of the beam's nodes.
struct Edge<'a> {
    /// An index into [`Beam::nodes`].
    from: usize,
    step: Step<'a>,
    /// The total of the cheapest path that ends with this step.
    total: Cost,
}

impl<'a> Beam<'a> {
    fn new(input: &'a LayoutInput<'a>) -> Self {
        let state = State {
            block: Block::root(input.root_type),
            run: Run::NONE,
            next_line: 0,
        };
        let start = Node {
            signature: state.signature(),
            state,
            paths: vec![Path::default()],
        };
        Self {
            input,
            nodes: vec![start],
            changes: Vec::new(),
        }
    }

    fn best_total(&self) -> Cost {
        self.nodes.first().map_or(0, |node| node.paths[0].score.total())
    }

    /// Moves the beam past `line`, and keeps at most `width` states.
    fn advance(&mut self, line: usize, width: usize, is_suspect: bool) {
        let lines = &self.input.lines;
        if lines.is_blank(line) && !lines.has_non_space_indent(line) {
            return;
        }
        let edges = self.edges(line, is_suspect);
        let max_total = edges.first().map_or(0, |cheapest| cheapest.total + costs::BEAM_SPREAD);

        let mut next: Vec<Node> = Vec::new();
        for Edge { from, step, .. } in edges {
            let signature = step.state.signature();
            let target = match next.iter().position(|node| node.signature == signature) {
                Some(known) => known,
                None if next.len() == width => continue,
                None => {
                    next.push(Node {
                        state: step.state,
                        signature,
                        paths: Vec::new(),
                    });
                    next.len() - 1
                }
            };
            let change = step
                .choice
                .filter(|choice| choice.changes_layout(lines) || choice.changes_punctuation());
            for path in &self.nodes[from].paths {
                let mut longer = Path {
                    score: path.score + step.score,
                    last_change: path.last_change,
                    structure_hash: mix(path.structure_hash, step.structure_hash),
                };
                if longer.score.total() > max_total {
                    break;
                }
                if change.is_some() {
                    // The change is stored at this index below, unless the path is dropped.
                    longer.last_change = Some(self.changes.len());
                }
                let is_kept = insert_path(&mut next[target].paths, longer, MAX_PATHS_PER_STATE);
                if is_kept && let Some(choice) = change {
                    self.changes.push(Change {
                        choice,
                        previous: path.last_change,
                    });
                }
            }
        }
        self.nodes = next;
    }

    /// The steps past `line` from every node, cheapest first, that stay within [`costs::BEAM_SPREAD`] of the cheapest.
    fn edges(&self, line: usize, is_suspect: bool) -> Vec<Edge<'a>> {
        let mut edges = Vec::new();
        let mut steps = Vec::new();
        let mut max_total = Cost::MAX;
        for (from, node) in self.nodes.iter().enumerate() {
            let so_far = node.paths[0].score.total();
            if so_far > max_total {
                break;
            }
            add_steps(
                self.input,
                &node.state,
                line,
                max_total - so_far,
                is_suspect,
                &mut steps,
            );
            for step in steps.drain(..) {
                let total = so_far + step.score.total();
                max_total = max_total.min(total + costs::BEAM_SPREAD);
                edges.push(Edge { from, step, total });
            }
        }
        edges.retain(|edge| edge.total <= max_total);
        edges.sort_by_key(|edge| edge.total);
        edges
    }

    /// Closes the blocks that are still open, and returns the cheapest paths.
    fn finish(self) -> Vec<Solution<'a>> {
        let mut paths = Vec::new();
        for node in &self.nodes {
            let open_blocks = node.state.block.self_and_ancestors();
            let closing: Cost = open_blocks
                .map(|block| fit::closing_estimate(self.input.schema, block))
                .sum();
            for mut path in node.paths.iter().copied() {
                path.score.estimate += closing;
                insert_path(&mut paths, path, MAX_SOLUTIONS);
            }
        }
        paths.iter().map(|path| self.solution(path)).collect()
    }

    fn solution(&self, path: &Path) -> Solution<'a> {
        let mut changes = Vec::new();
        let mut next = path.last_change;
        while let Some(index) = next {
            changes.push(self.changes[index].choice);
            next = self.changes[index].previous;
        }
        changes.reverse();
        Solution {
            score: path.score,
            changes,
        }
    }
}

/// Inserts `path` into the sorted `paths`, if it is among the `max_count` cheapest and is the cheapest with its
/// structure. Returns whether it was inserted.
fn insert_path(paths: &mut Vec<Path>, path: Path, max_count: usize) -> bool {
    let has_same_structure = |other: &Path| other.structure_hash == path.structure_hash;
    let position = paths.partition_point(|other| other.score.total() <= path.score.total());
    if position >= max_count || paths[..position].iter().any(has_same_structure) {
        return false;
    }
    paths.retain(|other| !has_same_structure(other));
    paths.insert(position, path);
    paths.truncate(max_count);
    true
}

/// Fills `steps`, which is empty, with the ways past `line` from `state`. Those above `max_cost` may be left out.
fn add_steps<'a>(
    input: &'a LayoutInput<'a>,
    state: &State<'a>,
    line: usize,
    max_cost: Cost,
    is_suspect: bool,
    steps: &mut Vec<Step<'a>>,
) {
    // The line is part of a quoted or bracketed value that has been placed already.
    if state.next_line > line {
        steps.push(pass_over(state));
        return;
    }
    if !input.lines.is_blank(line) {
        scalars::add_steps(input, state, line, steps);
    }
    if input.lines[line].has_data() {
        place::add_steps(input, state, line, max_cost, is_suspect, steps);
        // If the line fits nowhere, skipping it still lets the mistakes of other lines be found.
        let mut skip = pass_over(state);
        skip.score.estimate = costs::ESTIMATED_SKIPPED_LINE;
        steps.push(skip);
        return;
    }
    // A line that starts with `#` is no comment if it is inside a block scalar as it stands.
    let mut choices = steps.iter().filter_map(|step| step.choice);
    let is_scalar_content = choices.any(|choice| choice.shift == 0 && !choice.starts_mistake);
    if !is_scalar_content {
        steps.push(pass_over_comment_or_blank(input, state, line));
    }
}

/// The step that changes nothing.
fn pass_over<'a>(state: &State<'a>) -> Step<'a> {
    Step {
        state: State {
            block: state.block.clone(),
            ..*state
        },
        score: Score::default(),
        choice: None,
        structure_hash: 0,
    }
}

fn pass_over_comment_or_blank<'a>(input: &LayoutInput, state: &State<'a>, line: usize) -> Step<'a> {
    let lines = &input.lines;
    let content = state.block.content;
    let is_blank = lines.is_blank(line);
    let mut step = pass_over(state);

    // A comment ends a scalar.
    if !is_blank && matches!(content, Content::PlainScalar | Content::BlockScalar { .. }) {
        step.state.block = step.state.block.with_content(Content::Complete);
    }
    // Tabs and the like do no harm past the margin of a block scalar, or where the parser has accepted them.
    let is_inside_scalar = match content {
        Content::BlockScalar { margin, shift } => is_blank && lines.leading_spaces(line) + shift >= margin,
        _ => false,
    };
    let is_accepted = lines.parses && lines[line].indent.is_ascii();
    if lines.has_non_space_indent(line) && !is_inside_scalar && !is_accepted {
        step.choice = Some(Choice::new(&state.block, line, Action::CleanIndent));
    }
    step
}
