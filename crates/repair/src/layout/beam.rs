//! The beam: carries the cheapest states from line to line, each with the few cheapest paths that reach it.

use super::choice::{Action, Choice, Price, Run, State, Step};
use super::frame::{Body, Frame, mix};
use super::sheet::Sheet;
use super::{fit, place, suspects, text};
use crate::costs::{Cost, ODD_INDENT, SPREAD};

/// The states that a whole search may expand, shared out among the lines.
const STEP_BUDGET: usize = 40_000;
const NARROWEST: usize = 6;
const WIDEST: usize = 32;
const WIDEST_WHEN_FLAT: usize = 128;
/// The runners-up are kept for the checker to choose from, and to tell whether the winner is a clear one.
const PATHS_PER_STATE: usize = 12;
const RESULTS: usize = 24;

#[derive(Clone, Copy, Default)]
struct Path {
    price: Price,
    /// The last of its choices that changes anything, in `Beam::history`.
    last_change: Option<usize>,
    meaning: u64,
}

struct Beam<'a> {
    sheet: &'a Sheet<'a>,
    /// Cheapest first, and so are each state's paths.
    states: Vec<(State<'a>, Vec<Path>)>,
    history: Vec<(Choice<'a>, Option<usize>)>,
}

/// The cheapest ways through the whole sheet, each as the choices that change a line.
pub(super) fn search<'a>(sheet: &'a Sheet<'a>) -> Vec<(Price, Vec<Choice<'a>>)> {
    let width =
        (STEP_BUDGET / sheet.lines.len()).clamp(NARROWEST, if sheet.is_flat { WIDEST_WHEN_FLAT } else { WIDEST });
    let suspects = if sheet.is_flat {
        vec![true; sheet.lines.len()]
    } else {
        scout(sheet)
    };
    let mut beam = Beam::new(sheet);
    for (line, is_suspect) in suspects.into_iter().enumerate() {
        beam.advance(line, if is_suspect { width } else { NARROWEST }, is_suspect);
    }
    beam.finish()
}

/// Follows just the cheapest state, to see where the text gives trouble. The checker knows of other places.
fn scout<'a>(sheet: &'a Sheet<'a>) -> Vec<bool> {
    let mut beam = Beam::new(sheet);
    let troubles = (0..sheet.lines.len()).filter(|&line| {
        let before = beam.cheapest();
        beam.advance(line, 1, true);
        beam.cheapest() > before + ODD_INDENT
    });
    suspects::around(sheet, troubles.chain(sheet.error_lines()))
}

impl<'a> Beam<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Self {
        let start = State {
            top: Frame::root(sheet.root()),
            run: Run::NONE,
            resume: 0,
        };
        Self {
            sheet,
            states: vec![(start, vec![Path::default()])],
            history: Vec::new(),
        }
    }

    fn cheapest(&self) -> Cost {
        self.states.first().map_or(0, |(_, paths)| paths[0].price.total())
    }

    fn advance(&mut self, line: usize, width: usize, is_suspect: bool) {
        if self.sheet.lines[line].content.is_empty() && !self.sheet.is_dirty(line) {
            return;
        }
        let (mut found, mut steps) = (Vec::new(), Vec::new());
        let mut best = Cost::MAX - SPREAD;
        for (from, (state, paths)) in self.states.iter().enumerate() {
            let so_far = paths[0].price.total();
            let Some(limit) = (best + SPREAD).checked_sub(so_far) else {
                break;
            };
            self.expand(state, line, limit, is_suspect, &mut steps);
            for step in steps.drain(..) {
                best = best.min(so_far + step.price.total());
                found.push((so_far + step.price.total(), from, step));
            }
        }
        found.retain(|(total, ..)| *total <= best + SPREAD);
        found.sort_by_key(|(total, ..)| *total);

        let mut next: Vec<(State, Vec<Path>)> = Vec::new();
        let mut signatures = Vec::new();
        for (
            _,
            from,
            Step {
                state,
                price,
                choice,
                meaning,
            },
        ) in found
        {
            let signature = state.signature();
            let slot = match signatures.iter().position(|&known| known == signature) {
                Some(slot) => slot,
                None if next.len() == width => continue,
                None => {
                    signatures.push(signature);
                    next.push((state, Vec::new()));
                    next.len() - 1
                }
            };
            let change = choice.filter(|choice| {
                choice.changes_layout(self.sheet) || choice.reading.is_some_and(|reading| reading.damage.is_some())
            });
            for path in self.states[from]
                .1
                .iter()
                .take_while(|path| (path.price + price).total() <= best + SPREAD)
            {
                let last_change = change.map(|_| self.history.len()).or(path.last_change);
                let longer = Path {
                    price: path.price + price,
                    last_change,
                    meaning: mix(path.meaning, meaning),
                };
                if admit(&mut next[slot].1, longer, PATHS_PER_STATE) {
                    self.history.extend(change.map(|choice| (choice, path.last_change)));
                }
            }
        }
        self.states = next;
    }

    fn expand(&self, state: &State<'a>, line: usize, limit: Cost, is_suspect: bool, out: &mut Vec<Step<'a>>) {
        let sheet = self.sheet;
        let stay = |top: Frame<'a>, price, choice| Step {
            state: State { top, ..*state },
            price,
            choice,
            meaning: 0,
        };
        if state.resume > line {
            return out.push(stay(state.top.clone(), Price::default(), None));
        }
        let is_blank = sheet.lines[line].content.is_empty();
        if !is_blank {
            text::steps(sheet, state, line, out);
        }
        if sheet.lines[line].has_data() {
            place::steps(sheet, state, line, limit, is_suspect, out);
            // No reading fits. Going on lets the faults of other lines be found all the same.
            out.push(stay(state.top.clone(), Price::owed(2 * SPREAD), None));
            return;
        }
        let top = &state.top;
        let is_text = out.iter().any(|step| {
            step.choice
                .is_some_and(|choice| choice.shift == 0 && !choice.opens_fault)
        });
        let is_within_text =
            is_blank && matches!(top.body, Body::Text { column, shift } if sheet.spaces(line) + shift >= column);
        if !is_text {
            let is_harmless = is_within_text || (sheet.parses && sheet.lines[line].indent.is_ascii());
            let clean = Choice::new(top, line, Action::Clean);
            let ends_scalar = !is_blank && matches!(top.body, Body::Plain | Body::Text { .. });
            let top = if ends_scalar {
                top.clone().with_body(Body::Closed)
            } else {
                top.clone()
            };
            out.push(stay(
                top,
                Price::default(),
                (sheet.is_dirty(line) && !is_harmless).then_some(clean),
            ));
        }
    }

    fn finish(self) -> Vec<(Price, Vec<Choice<'a>>)> {
        let mut finished = Vec::new();
        for (state, paths) in &self.states {
            let lacks = Price::owed(
                state
                    .top
                    .outwards()
                    .map(|frame| fit::lacks(self.sheet.schema, frame))
                    .sum(),
            );
            for path in paths {
                admit(
                    &mut finished,
                    Path {
                        price: path.price + lacks,
                        ..*path
                    },
                    RESULTS,
                );
            }
        }
        let choices = |path: &Path| {
            let backwards = std::iter::successors(path.last_change, |&change| self.history[change].1);
            let mut choices: Vec<_> = backwards.map(|change| self.history[change].0).collect();
            choices.reverse();
            choices
        };
        finished.iter().map(|path| (path.price, choices(path))).collect()
    }
}

/// Adds `path` if it is among the `most` cheapest, and the cheapest with its meaning.
fn admit(paths: &mut Vec<Path>, path: Path, most: usize) -> bool {
    let place = paths.partition_point(|known| known.price.total() <= path.price.total());
    if place >= most || paths[..place].iter().any(|known| known.meaning == path.meaning) {
        return false;
    }
    paths.retain(|known| known.meaning != path.meaning);
    paths.insert(place, path);
    paths.truncate(most);
    true
}
