//! Each kind of repair, beside a case in which it must abstain; and the properties that hold for every fix.

mod block_text;
mod content;
mod gate;
mod gate_properties;
mod generator;
mod harness;
mod indentation;
mod many_faults;
mod paste;
mod placement;
mod properties;
mod shape;
mod spelling;
mod versions;
