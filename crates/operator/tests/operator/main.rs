//! Tests of the lints, the roles and the scaffold, through the public interface.

mod controllers;
mod harness;
mod permissions;
mod roles;
mod rules;
mod scaffold;
mod types;
