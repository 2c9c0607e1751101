//! Cargo wants a target in every package. This one is never built.
