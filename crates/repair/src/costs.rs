//! The one table of costs. An explanation costs its edits, its oddities and the faults that it leaves.

pub(crate) type Cost = u32;

/// A fix is sure when every explanation that ends in other data costs at least this much more.
pub(crate) const MARGIN: Cost = 8;
/// How far behind the leader a path of the search may fall.
pub(crate) const SPREAD: Cost = 46;
// A path that is dropped for being too far behind could not have made the winner unsure.
const _: () = assert!(SPREAD > SHIFT + MARGIN);

// Faults that are left.

pub(crate) const UNPARSEABLE: Cost = 400;
/// A field or value that the server cannot decode.
pub(crate) const UNDECODABLE: Cost = 40;
/// For each line under an undecodable field, which hides the faults of those lines.
pub(crate) const HIDDEN_LINE: Cost = 3;
/// An object whose kind is unknown, which hides all its faults.
pub(crate) const UNKNOWN_KIND: Cost = 120;
/// A value that decodes, but that the server's rules refuse.
pub(crate) const INVALID: Cost = 26;
/// The most that a fix is charged for the faults that it brings to light in what it moved or renamed.
pub(crate) const REVEALED: Cost = 14;
/// What a fix is charged for the CEL rules that it lets run and fail. They say little about where a field belongs.
pub(crate) const REVEALED_RULES: Cost = 4;
pub(crate) const DUPLICATE_KEY: Cost = 30;
pub(crate) const EMPTY_PARENT: Cost = 12;
pub(crate) const WARNING: Cost = 5;

// Edits to the layout.

/// Shifting a run of lines by one level. Each further level, up to `FARTHEST_SHIFT`, costs one more.
pub(crate) const SHIFT: Cost = 20;
pub(crate) const FARTHEST_SHIFT: Cost = 4;
/// Shifting a line differently from the one above, when both start in one column: their nesting was lost together.
pub(crate) const RESHIFT: Cost = 7;
/// Placing a line where no usual width of its tabs would put it.
pub(crate) const ODD_TAB: Cost = 5;
/// Taking one more entry or item along.
pub(crate) const ONE_MORE: Cost = 1;
/// Shifting a key but not what is under it.
pub(crate) const SPLIT_RUN: Cost = 2;
pub(crate) const DASH: Cost = 14;
/// The same edit as on the line above: a habit, not another slip.
pub(crate) const AGAIN: Cost = 4;
pub(crate) const ADD_PARENT: Cost = 26;
pub(crate) const DROP_PARENT: Cost = 22;
pub(crate) const ADD_BAR: Cost = 22;

// Edits within a line.

pub(crate) const PUNCTUATION: Cost = 8;
pub(crate) const EQUALS_FOR_COLON: Cost = 12;
pub(crate) const ADD_COLON: Cost = 16;
/// Dropping the `[]` or `{}` that a template left above the entries that were added.
pub(crate) const EMPTY_BRACKETS: Cost = 14;
pub(crate) const QUOTE: Cost = 8;
/// Quoting what reads as a map or a list.
pub(crate) const QUOTE_STRUCTURE: Cost = 16;
pub(crate) const RESHAPE: Cost = 16;
/// By `spelling::typo_distance`'s distance.
pub(crate) const RESPELL: [Cost; 4] = [8, 10, 14, 25];
/// Renaming a key to a field with which it shares only a word.
pub(crate) const KINDRED_NAME: Cost = 28;
/// Writing a value that nothing in the text points to. Never cheap enough to be sure.
pub(crate) const GUESS: Cost = 22;
/// Removing a field that cannot stay beside its neighbours. It is a last resort, so it gains next to nothing.
pub(crate) const REMOVE: Cost = INVALID - 2;

// Moves.

pub(crate) const MOVE: Cost = 23;
/// For each level by which a home is farther than the nearest one.
pub(crate) const FARTHER: Cost = 4;
/// A home that is not where the entry seems to be heading.
pub(crate) const OFF_COURSE: Cost = 2;
pub(crate) const CREATE_PARENT: Cost = 6;
pub(crate) const MERGE: Cost = 6;
/// A free-form map takes any key, so that it takes this one is no evidence.
pub(crate) const INTO_FREE_FORM: Cost = 11;
/// A field that an older API version had in this very place.
pub(crate) const FORMER_FIELD: Cost = 6;
/// Another API version, for the sake of a field that it has.
pub(crate) const OTHER_VERSION: Cost = 34;

// Oddities: what valid manifests seldom do.

/// An indent that is not the file's usual one.
pub(crate) const ODD_INDENT: Cost = 2;
/// A key of a free-form map, or a line of text, that an enclosing object lacks as a field.
pub(crate) const FIELD_IN_FREE_FORM: Cost = 8;
/// A name that speaks against the edit: a file name dropped as a wrapper, a field name made a file.
pub(crate) const UNLIKELY_NAME: Cost = 10;
pub(crate) const RARE_FIELD: Cost = 8;
pub(crate) const RUN_ON_SCALAR: Cost = 3;
/// Where indentation is lost: leaving a block that could have taken the line.
pub(crate) const PASS_OVER: Cost = 2;
/// Where indentation is lost: the most for breaking the alphabetical order that a map had kept.
pub(crate) const OUT_OF_ORDER: Cost = 4;
