//! The requirements that many rules share, as methods of [`Context`](crate::Context).
//!
//! Each reports under the rule that is running, unless it says otherwise. Each is silent about a value that is absent
//! or of the wrong type, because the structure walk reports those.

mod fields;
mod lists;
mod numbers;
mod strings;
