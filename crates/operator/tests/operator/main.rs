mod controllers;
mod harness;
mod permissions;
mod roles;
mod rules;
mod scaffold;
mod types;
