//! Every price of the search. A cost says how unlikely something is, and the lowest wins.

pub(super) type Cost = i64;

// What is wrong with a rendering. Each of the first three hides any amount of what comes after it.

/// A values file or a `Chart.yaml` that does not parse. Each byte after the error adds one.
pub(super) const UNREAD_FILE: Cost = 1 << 48;
/// A template that does not parse, or stops. Each byte that it has printed by then takes one off.
pub(super) const STOPPED_TEMPLATE: Cost = 1 << 32;
/// A document that does not parse. Each byte after the error adds one.
pub(super) const UNPARSED_DOCUMENT: Cost = 1 << 20;
/// A value that breaks `values.schema.json`.
pub(super) const SCHEMA_FAULT: Cost = 200;
/// An unknown field, or a value of the wrong type.
pub(super) const UNDECODABLE: Cost = 130;
/// Any other error.
pub(super) const INVALID: Cost = 100;

// What passes, but is seldom meant.

pub(super) const WARNING: Cost = 25;
/// A key with nothing under it.
pub(super) const EMPTY_KEY: Cost = 8;
/// A block that is not two columns to the right of its key.
pub(super) const ODD_STEP: Cost = 6;
/// A line that is read as more of the value above it.
pub(super) const RUN_ON_LINE: Cost = 20;
/// Taken off for each key that the schema knows, so that an edit gains nothing by hiding keys in a text or a label.
pub(super) const KNOWN_FIELD: Cost = 5;
/// Taken off for each key of a values file that stands where the templates look for it.
pub(super) const MENTIONED_KEY: Cost = 14;

// Edits.

/// An ordinary slip: a wrong width, a shifted line, a function left out.
pub(super) const SLIP: Cost = 22;
/// Taken off where the source itself points to the slip, as an action in column 12 does to `nindent 12`.
pub(super) const EVIDENCE: Cost = 12;
/// Taken off for a weak sign, such as a comment above the line that it comes to line up with.
pub(super) const HINT: Cost = 3;
/// Added where the source looks right as it is.
pub(super) const AGAINST_EVIDENCE: Cost = 18;
/// Added for an odd number of spaces.
pub(super) const ODD_COLUMN: Cost = 12;
/// Added for each further line that one fix shifts.
pub(super) const FURTHER_LINE: Cost = 6;
/// Added for shifting the lines around a block that is switched off. With other values, that breaks the template.
pub(super) const LINES_LEFT_BEHIND: Cost = 4 * UNDECODABLE;
/// An edit that adds or drops what the author wrote.
pub(super) const GUESS: Cost = 40;

/// A fix is not sure if another that leads to other data costs at most this much more.
pub(super) const RIVAL_MARGIN: Cost = 40;
/// The same, where the source bears the winner out and not its rival.
pub(super) const EVIDENT_RIVAL_MARGIN: Cost = 12;
