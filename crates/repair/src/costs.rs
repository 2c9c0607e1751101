//! Every price that ranks one repair above another.
//!
//! A repair costs the sum of its edits, its penalties and the findings that it leaves. The cheapest wins.
//!
//! The unit is arbitrary, and only differences matter. A higher price means "less likely to be what happened". For
//! scale: a forgotten pair of quotes costs 8, a wrongly indented block 20, a field in the wrong object 23, and
//! leaving an unknown field as it is 40.
//!
//! The winner is sure only if it leads by [`MARGIN`]. So a penalty below the margin settles which fix is listed first,
//! and one of the margin or more can by itself make a fix sure.
//!
//! Each constant has one meaning. Two that happen to be equal may be changed apart.

pub(crate) type Cost = u32;

// Thresholds. These are compared with costs, and are not part of any.

/// A fix is sure when every alternative that ends in other data costs at least this much more.
pub(crate) const MARGIN: Cost = 8;
/// Beside a best candidate that is not sure, those that trail it by less than this are offered too.
pub(crate) const ALTERNATIVE_RANGE: Cost = 16;
/// A candidate must gain this much for its own diagnostic to replace the checker's.
pub(crate) const MIN_GAIN_TO_REDIAGNOSE: Cost = 8;
/// The layout search drops a path that falls further than this behind the cheapest.
pub(crate) const BEAM_SPREAD: Cost = 46;
// A path that is dropped for being too far behind could not have made the winner unsure.
const _: () = assert!(BEAM_SPREAD > SHIFT + MARGIN);
/// A line that costs more than this to place is searched widely, and so are the lines around it.
pub(crate) const SUSPECT_LINE_THRESHOLD: Cost = 2;
/// A key does not belong in a block where the findings that it would leave are estimated at this much or more.
pub(crate) const MISPLACED_KEY_THRESHOLD: Cost = 23;
/// A move that costs less than this is preferred even to renaming the key to a missing required field.
pub(crate) const NEARBY_MOVE_THRESHOLD: Cost = 27;

// Findings that a repair leaves.

/// A document that does not parse.
pub(crate) const SYNTAX_ERROR: Cost = 400;
/// Added for a text that still does not parse, and whose syntax error is no further down than before.
pub(crate) const NO_PARSING_PROGRESS: Cost = 400;
/// An object whose kind is unknown, so that nothing in it is checked.
pub(crate) const UNKNOWN_KIND: Cost = 120;
/// An unknown field or a value of the wrong type, which the server cannot decode.
pub(crate) const UNDECODABLE: Cost = 40;
/// Added for each line under an undecodable field, because those lines go unchecked.
pub(crate) const UNCHECKED_LINE: Cost = 3;
/// The most that is added for the lines under one field, so that a long block does not outweigh all else.
pub(crate) const MAX_UNCHECKED_LINES: Cost = 20 * UNCHECKED_LINE;
/// Any other error, such as a value that the server's rules refuse.
pub(crate) const INVALID: Cost = 26;
/// A warning.
pub(crate) const WARNING: Cost = 5;
/// Added to the gain of a candidate for a warning. A warning is cheap to leave, but its fix is still wanted.
pub(crate) const WARNING_FIX_BONUS: Cost = 26;
/// The most that a candidate pays for new findings inside what it moved or renamed. They were there, but unchecked.
pub(crate) const MAX_REVEALED: Cost = 14;
/// What all CEL rules together cost that fail once a repair lets them run. They say little about where a field belongs.
pub(crate) const REVEALED_CEL_RULES: Cost = 4;

// Penalties for a text that parses but loses data.

/// Text after the end of a document's root, which kubectl silently drops.
pub(crate) const DROPPED_TEXT: Cost = 120;
/// A key that stands twice in one map.
pub(crate) const DUPLICATE_KEY: Cost = 30;
/// A key, a dash or a `|` with nothing after it.
pub(crate) const EMPTY_VALUE: Cost = 12;

// Estimates, which the layout search uses in place of running the checker. Where none is listed here, it uses the
// price of the finding or of the likely fix.

/// A required field that a block lacks. It is half of [`INVALID`], because a misplaced field may yet be moved there.
pub(crate) const ESTIMATED_MISSING_FIELD: Cost = 13;
/// A string that is not among the allowed values, and so is probably misspelt.
pub(crate) const ESTIMATED_ENUM_TYPO: Cost = 14;
/// A line that the search passes over. It is so high that any placement of the line pushes it out of the beam.
pub(crate) const ESTIMATED_SKIPPED_LINE: Cost = 2 * BEAM_SPREAD;

// Shifting lines. A run is consecutive lines that are shifted by the same amount.

/// Starting a run, with a shift of up to one level.
pub(crate) const SHIFT: Cost = 20;
/// Added for each further level of the shift.
pub(crate) const SHIFT_FURTHER_LEVEL: Cost = 1;
/// The most that is added for further levels, so that a far shift stays cheaper than leaving an error.
pub(crate) const MAX_SHIFT_FURTHER_LEVELS: Cost = 4;
/// Extending a run to one more sibling. The children of a shifted line come along for free.
pub(crate) const SHIFT_SIBLING: Cost = 1;
/// Shifting a line differently from the one above, when both start in one column and so lost their nesting together.
pub(crate) const RESHIFT: Cost = 7;
/// Shifting a key but not what is under it.
pub(crate) const SPLIT_RUN: Cost = 2;
/// Placing a line where no usual width of its tabs would put it.
pub(crate) const UNUSUAL_TAB_WIDTH: Cost = 5;
/// The same, where the line above is shifted alike.
pub(crate) const UNUSUAL_TAB_WIDTH_AGAIN: Cost = 1;
/// The penalty for an indent that is not the file's usual one.
pub(crate) const UNUSUAL_INDENT: Cost = 2;

// Adding and removing dashes and parents.

/// Adding or removing the dash of a list item.
pub(crate) const DASH: Cost = 14;
/// The same edit of a dash as on the line above. The author has then made one mistake throughout, and not two.
pub(crate) const DASH_AGAIN: Cost = 4;
/// Added for a new dash on a line that is level with the dashes above. It may as well belong to the last item.
pub(crate) const DASH_ON_OUTDENTED_LINE: Cost = 4;
/// Added for a new dash on a line that already starts with something like a dash.
pub(crate) const SECOND_DASH: Cost = 10;
/// Writing a missing key above some lines.
pub(crate) const ADD_PARENT: Cost = 26;
/// Added if that key is the free-form map of a small object, such as the `matchLabels` of a selector.
pub(crate) const ADD_FREE_FORM_PARENT: Cost = 5;
/// Removing a key and keeping what is under it.
pub(crate) const DROP_PARENT: Cost = 22;
/// Added if that key looks meant: it is a field elsewhere in the kind, or the user's own name in a free-form map.
pub(crate) const DROP_MEANINGFUL_PARENT: Cost = 10;

// Reading lines as part of a scalar.

/// Adding the `|` that makes the lines under a key a block scalar.
pub(crate) const ADD_BAR: Cost = 22;
/// The same after a key with a dot, which is probably the name of a file.
pub(crate) const ADD_BAR_AFTER_FILE_NAME: Cost = 12;
/// The same after a key that is named like a field, and so is probably no file.
pub(crate) const ADD_BAR_AFTER_FIELD_NAME: Cost = 32;
/// The same above a line that starts with a camel-cased field, and so is probably YAML.
pub(crate) const ADD_BAR_ABOVE_FIELD: Cost = 38;
/// Shifting the lines of a block scalar by different amounts, which changes its inner indentation.
pub(crate) const SPLIT_BLOCK_SCALAR: Cost = 2;
/// The same, where it nests a line under one that opens no block in the scalar's own language.
pub(crate) const SPLIT_BLOCK_SCALAR_UNPROMPTED: Cost = 22;
/// The penalty for a plain scalar that continues on another line.
pub(crate) const CONTINUATION_LINE: Cost = 3;
/// Added if that line's column is unreliable, so that nothing shows it to be a continuation.
pub(crate) const UNPROVEN_CONTINUATION_LINE: Cost = 7;
/// The penalty for shifting a comment into a scalar.
pub(crate) const COMMENT_INTO_SCALAR: Cost = 1;
/// The penalty for shifting a line into a scalar when it reads as the next field, file or item.
pub(crate) const STRUCTURE_INTO_SCALAR: Cost = 8;
/// The penalty for shifting a `key: value` line into a scalar that has no other such line.
pub(crate) const FIRST_ENTRY_INTO_SCALAR: Cost = 4;

// Penalties for where a key ends up.

/// A key in a free-form map, or a line of a scalar, that an enclosing object lacks as a field.
pub(crate) const FIELD_IN_FREE_FORM: Cost = 8;
/// Shifting a key into a free-form map when the kind has a field of that name.
pub(crate) const FIELD_AS_LABEL: Cost = 5;
/// The same for a camel-cased name, which is no everyday word.
pub(crate) const CAMEL_CASE_FIELD_AS_LABEL: Cost = 10;
/// Choosing a free-form map as a key's new place. It takes any key, so that it takes this one is no evidence.
pub(crate) const INTO_FREE_FORM: Cost = 11;
/// A key that looks like an annotation among the labels, or the other way round.
pub(crate) const LABEL_ANNOTATION_MIX_UP: Cost = 1;
/// A field that few manifests set in this place.
pub(crate) const RARE_FIELD: Cost = 8;
/// Where columns are unreliable: closing a block that could have taken the line.
pub(crate) const CLOSE_FITTING_BLOCK: Cost = 2;
/// Where columns are unreliable: breaking the alphabetical order of a map, for each key that had kept it.
pub(crate) const OUT_OF_ORDER: Cost = 1;
/// The most that breaking the order costs, however long the map is.
pub(crate) const MAX_OUT_OF_ORDER: Cost = 4;

// Edits within a line.

/// Correcting a space, a quote, a bracket, a comment marker or a look-alike character.
pub(crate) const PUNCTUATION: Cost = 8;
/// Added for reading a dash and one letter, such as `-v`, as an item. It is more often a flag.
pub(crate) const FLAG_AS_ITEM: Cost = 10;
/// Writing `key: value` for `key=value`.
pub(crate) const EQUALS_FOR_COLON: Cost = 12;
/// Adding the colon after a key.
pub(crate) const ADD_COLON: Cost = 16;
/// Dropping the `[]` or `{}` that a template left above the entries that were added.
pub(crate) const DROP_EMPTY_BRACKETS: Cost = 14;
/// Adding, changing or removing the quotes of a scalar.
pub(crate) const QUOTE: Cost = 8;
/// Quoting what reads as a map or a list.
pub(crate) const QUOTE_STRUCTURE: Cost = 16;
/// Quoting a value that starts with a bracket and does not parse. Correcting the brackets is likelier.
pub(crate) const QUOTE_BROKEN_BRACKETS: Cost = 24;
/// Putting back a lost line break.
pub(crate) const ADD_LINE_BREAK: Cost = 8;
/// Putting `---` between two objects.
pub(crate) const ADD_SEPARATOR: Cost = 8;

// Changing names and values.

/// Correcting a typo, indexed by its `typo_distance`.
pub(crate) const TYPO: [Cost; 4] = [8, 10, 14, 25];
/// Added if the corrected key wants a collection and the value is a scalar, or the other way round.
pub(crate) const TYPO_WITH_WRONG_SHAPE: Cost = 8;
/// Correcting the case of a key that then still has to be moved.
pub(crate) const RECASE_MISPLACED_KEY: Cost = 23;
/// Renaming a key to a field with which it shares only a word.
pub(crate) const RELATED_NAME: Cost = 28;
/// The same, where that field is required and missing.
pub(crate) const RELATED_REQUIRED_NAME: Cost = 18;
/// The same, where the key could be moved and keep its name.
pub(crate) const RELATED_NAME_OF_MOVABLE_KEY: Cost = 54;
/// Writing a value in Kubernetes' notation: `2Gi` for `2 GiB`, or `null` for Go's `<nil>`.
pub(crate) const NOTATION: Cost = 10;
/// Writing a value that nothing in the text points to. It gains less than [`MARGIN`] over leaving an [`INVALID`] one.
pub(crate) const GUESS: Cost = 22;
/// Removing a field. It is a last resort, so it is only just cheaper than leaving an [`INVALID`] one.
pub(crate) const REMOVE: Cost = 24;

// Changing the shape of a value.

/// Making a list or a map of a value that has another shape.
pub(crate) const RESHAPE: Cost = 16;
/// Splitting a string into several items. It is listed just ahead of making the string one item.
pub(crate) const SPLIT_INTO_ITEMS: Cost = 15;
/// Making a scalar the `name` of an object, where other fields would take it too.
pub(crate) const WRAP_AS_NAME: Cost = 24;
/// Replacing a list by its only item.
pub(crate) const UNWRAP_LIST: Cost = 14;
/// Replacing a list by an object whose `name` is the list's only item.
pub(crate) const UNWRAP_LIST_AS_NAME: Cost = 30;
/// Added for keeping a mistyped entry in a free-form map, when it could be moved out as a field.
pub(crate) const KEEP_MOVABLE_ENTRY: Cost = 20;
/// Adding a `selector` that copies the labels of the template.
pub(crate) const DERIVE_SELECTOR: Cost = 16;

// Moving entries. Destinations are priced by how much their route exceeds the best one.

/// Moving an entry to the destination with the best route.
pub(crate) const MOVE: Cost = 23;
/// Added for each neighbouring entry that moves along.
pub(crate) const MOVE_NEIGHBOUR: Cost = 1;
/// Added for merging the entry with one of the same name.
pub(crate) const MERGE: Cost = 6;
/// In a route: each level up or down.
pub(crate) const ROUTE_LEVEL: Cost = 4;
/// In a route: each parent that has to be created.
pub(crate) const ROUTE_NEW_PARENT: Cost = 6;
/// In a route: a destination that neither encloses the entry nor lies in the block right below it.
pub(crate) const ROUTE_DETOUR: Cost = 2;
/// In a route: a destination in another item of the same list, such as the next container.
pub(crate) const ROUTE_OTHER_ITEM: Cost = 4;
/// The least that is added to a move that creates a parent, even if its route is the best.
pub(crate) const MIN_NEW_PARENT: Cost = 4;

// API versions.

/// Rewriting a field that an older API version had in this very place.
pub(crate) const FORMER_FIELD: Cost = 6;
/// Moving an object to the API version that replaces its own.
pub(crate) const MIGRATE: Cost = 6;
/// The same without writing out the old defaults. It is listed just behind the migration that does.
pub(crate) const MIGRATE_TO_NEW_DEFAULTS: Cost = 7;
/// Changing to another served API version, for the sake of a field that it has.
pub(crate) const OTHER_VERSION: Cost = 34;
