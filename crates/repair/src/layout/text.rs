//! Tries a line as more of the scalar that is open above it.

use manifix_schema::Type;
use manifix_yaml::outline::{Form, Shape};

use super::choice::{Action, Choice, Price, State, Step};
use super::fit::{self, has_capital};
use super::frame::{Body, Frame, mix};
use super::sheet::{Column, Sheet};
use crate::costs::{self, Cost};

/// How many lines of a text are read to tell what kind of text it is.
const LOOK_BACK: usize = 40;

pub(super) fn steps<'a>(sheet: &'a Sheet<'a>, state: &State<'a>, line: usize, out: &mut Vec<Step<'a>>) {
    let (top, run) = (&state.top, state.run);
    let spaces = sheet.spaces(line);
    let is_block = matches!(top.body, Body::Bar | Body::Text { .. });
    let has_own_inner_indent = is_block && sheet.has_own_inner_indent(line, top.owner.line);
    let column = if has_own_inner_indent {
        spaces
    } else {
        sheet.column(line)
    };
    let mut add = |action, shift: Column, body: Body, (cost, opens_fault): (Cost, bool)| {
        let margin = if let Body::Text { column, .. } = body {
            column
        } else {
            top.owner.column + 1
        };
        // Past the margin, tabs and the like are the text's own.
        let opens_fault = opens_fault || (shift == 0 && spaces < margin);
        let choice = Choice {
            shift,
            opens_fault,
            ..Choice::new(top, line, action)
        };
        let is_moved = sheet.is_flat || choice.changes_layout(sheet);
        let oddity = if is_moved && action == Action::Text {
            looks_like_structure(sheet, state, line)
        } else {
            0
        };
        let inner_indent = if body == Body::Plain {
            0
        } else {
            column + shift - margin
        };
        out.push(Step {
            state: State {
                top: top.clone().with_body(body),
                run: run.after(&choice),
                resume: line + 1,
            },
            price: Price::paid(cost + oddity),
            choice: Some(choice),
            meaning: mix(1, inner_indent as u64),
        });
    };
    let price = |shift| match has_own_inner_indent {
        true => run.price_in_spaces(sheet, line, shift, top.depth),
        false => run.price(sheet, line, shift, top.depth),
    };
    let deeper = top.owner.column + sheet.step() - column;
    let mut first_shifts = vec![0, run.shift, deeper];
    first_shifts.retain(|&shift| column + shift > top.owner.column && (shift == deeper || !sheet.is_flat));
    first_shifts.sort_by_key(|&it| it);
    first_shifts.dedup();

    match top.body {
        // Another key with a block of its own, level with this one's, is the next entry.
        Body::Bar | Body::Text { .. } if opens_sibling_block(sheet, top, line) => {}
        // With `|2` the margin is measured from the key, so the text can only move with it.
        Body::Bar if let Some(depth) = stated_depth(sheet, top.owner.line) => {
            let margin = top.owner.column + depth;
            let with_key = top.owner.column - sheet.owner_column(top.owner.line);
            let shift = if column + with_key >= margin {
                with_key
            } else {
                margin - column
            };
            add(Action::Text, shift, Body::Text { column: margin, shift }, price(shift));
            let has_only_key_slipped = shift != 0 && run.depth + 1 == top.depth;
            if has_only_key_slipped && column >= margin {
                add(
                    Action::Text,
                    0,
                    Body::Text {
                        column: margin,
                        shift: 0,
                    },
                    price(0),
                );
            }
        }
        Body::Bar => {
            for shift in first_shifts {
                let (cost, opens_fault) = price(shift);
                let odd = if shift == deeper { 0 } else { costs::ODD_INDENT };
                add(
                    Action::Text,
                    shift,
                    Body::Text {
                        column: column + shift,
                        shift,
                    },
                    (cost + odd, opens_fault),
                );
            }
        }
        Body::Text {
            column: margin,
            shift: 0,
        } if spaces >= margin && run.shift == 0 => add(Action::Text, 0, top.body, (0, false)),
        Body::Text {
            column: margin,
            shift: own,
        } => {
            // The lines of a text move as one; a run within it ends where the text's own margin is met again.
            if column + own >= margin {
                add(Action::Text, own, top.body, (0, false));
            }
            if run.shift != own && column + run.shift >= margin {
                let cost = match column + own == margin {
                    true if may_nest_under_line_above(sheet, line) => costs::SPLIT_RUN,
                    true => costs::SHIFT + costs::SPLIT_RUN,
                    false => 0,
                };
                add(Action::Text, run.shift, top.body, (cost, false));
            } else if column + own < margin {
                add(Action::Text, margin - column, top.body, price(margin - column));
            }
            let is_second = sheet
                .previous_data_line(line)
                .and_then(|last| sheet.previous_data_line(last))
                == Some(top.owner.line);
            if own != 0 && column == margin && is_second {
                add(
                    Action::Text,
                    0,
                    Body::Text {
                        column: margin,
                        shift: 0,
                    },
                    (costs::SPLIT_RUN, false),
                );
            }
        }
        Body::Plain if can_run_on(sheet, line) => {
            // Only words are wrapped. After a name or a path, a stray line is something else, such as half a key.
            let above = sheet.lines[top.owner.line].content;
            let value = Shape::read(above).value.of(above);
            let is_wrapped = value.is_empty() || value.contains(' ');
            for shift in first_shifts
                .into_iter()
                .filter(|&shift| is_wrapped || shift == 0 || shift == run.shift)
            {
                let (cost, opens_fault) = price(shift);
                let odd = costs::RUN_ON_SCALAR + if sheet.is_loose(line) { costs::RESHIFT } else { 0 };
                add(Action::Text, shift, Body::Plain, (cost + odd, opens_fault));
            }
        }
        Body::Empty if may_lack_bar(sheet, state, line) => {
            let cost = match top.owner.name {
                name if name.contains('.') => costs::ADD_BAR - costs::UNLIKELY_NAME,
                name if is_wrapper_name(sheet, name)
                    || !sheet.types_of_field(name).is_empty() && is_free_form_entry(sheet, top) =>
                {
                    costs::ADD_BAR + costs::UNLIKELY_NAME
                }
                _ if !is_free_form_entry(sheet, top) && starts_with_field(sheet, line) => {
                    costs::ADD_BAR + 2 * costs::FIELD_IN_FREE_FORM
                }
                _ => costs::ADD_BAR,
            };
            add(
                Action::AddBar,
                run.shift,
                Body::Text {
                    column: column + run.shift,
                    shift: run.shift,
                },
                (cost, true),
            );
        }
        _ => {}
    }
}

/// Whether the line above opens a block, in the text's own language, or is inside one.
fn may_nest_under_line_above(sheet: &Sheet, line: usize) -> bool {
    sheet.previous_data_line(line).is_some_and(|above| {
        let content = sheet.lines[above].content;
        let opens_block = content.ends_with([':', '{', '[', '(', '\\', '>']) || content.starts_with("- ");
        opens_block
            || [" then", " do", "else"].iter().any(|word| content.ends_with(word))
            || sheet.column(above) >= sheet.column(line)
    })
}

fn stated_depth(sheet: &Sheet, line: usize) -> Option<Column> {
    let content = sheet.lines[line].content;
    Shape::read(content)
        .value
        .of(content)
        .chars()
        .find_map(|c| c.to_digit(10))
        .map(|depth| depth as Column)
}

fn opens_sibling_block(sheet: &Sheet, top: &Frame, line: usize) -> bool {
    if sheet.is_loose(line) || sheet.column(line) != sheet.owner_column(top.owner.line) {
        return false;
    }
    let shape = Shape::read(sheet.lines[line].content);
    shape.key.is_some() && shape.dashes.is_empty() && shape.form == Form::Bar
}

fn may_lack_bar(sheet: &Sheet, State { top, run, .. }: &State, line: usize) -> bool {
    let is_below_key = !top.owner.is_item && sheet.column(line) + run.shift > top.owner.column && !sheet.is_flat;
    sheet.schema[top.ty] == Type::String && is_below_key && sheet.lines[line].has_data()
}

fn starts_with_field(sheet: &Sheet, line: usize) -> bool {
    let key = sheet.readings(line).first().and_then(|reading| reading.key());
    key.is_some_and(|key| has_capital(key) && !sheet.types_of_field(key).is_empty())
}

fn is_free_form_entry(sheet: &Sheet, frame: &Frame) -> bool {
    frame
        .parent
        .as_ref()
        .is_some_and(|parent| matches!(sheet.schema[parent.ty], Type::Map(_)))
}

/// Whether some object, of any kind, keeps a free-form map under this name, as selectors do under `matchLabels`.
pub(super) fn is_wrapper_name(sheet: &Sheet, name: &str) -> bool {
    let schema = sheet.schema;
    let mut fields = schema.type_ids().filter_map(|id| schema.object(id)?.field(name));
    fields.any(|field| matches!(schema[field.ty], Type::Map(_)))
}

fn can_run_on(sheet: &Sheet, line: usize) -> bool {
    let content = sheet.lines[line].content;
    let data = content.split(" #").next().unwrap_or_default();
    // Dots stand for lines that were left out.
    sheet.lines[line].has_data() && !matches!(data, "..." | "…") && !data.contains(": ") && !data.ends_with(':')
}

/// The oddity of pulling a line into a scalar when it reads as the next field, file or item.
fn looks_like_structure(sheet: &Sheet, state: &State, line: usize) -> Cost {
    if !sheet.lines[line].has_data() {
        return costs::ONE_MORE;
    }
    let (content, top) = (sheet.lines[line].content, &state.top);
    let key_column = sheet.column(top.owner.line) + Shape::read(sheet.lines[top.owner.line].content).body as Column;
    if sheet.column(line) > key_column && top.body != Body::Plain && !sheet.is_loose(line) {
        return 0;
    }
    let shape = Shape::read(content);
    let may_be_item = top.body == Body::Plain || top.outwards().any(|frame| frame.owner.is_item);
    let is_field = !sheet.is_flat
        && shape
            .key
            .is_some_and(|key| !sheet.types_of_field(key.of(content)).is_empty());
    if is_field || (shape.key.is_some() && shape.form == Form::Bar) || (!shape.dashes.is_empty() && may_be_item) {
        return costs::FIELD_IN_FREE_FORM;
    }
    // The first `key: value` in a script or in prose is more likely the next entry than a part of it.
    let is_entry = |line: usize| Shape::read(sheet.lines[line].content).key.is_some();
    let mut above = (top.owner.line + 1..line).rev().take(LOOK_BACK).peekable();
    if sheet.column(line) == key_column && is_entry(line) && above.peek().is_some() && !above.any(is_entry) {
        return costs::FIELD_IN_FREE_FORM / 2;
    }
    let as_written = sheet.readings(line).first().filter(|reading| reading.damage.is_none());
    as_written.map_or(0, |reading| fit::field_in_free_form(sheet.schema, top, reading))
}
