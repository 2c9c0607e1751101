//! Holds `manifix rbac` and `manifix scaffold` against controller-gen, the Go compiler and a real API server.
//!
//! Every test here is ignored, because it needs those. `./dev operator` installs them, starts a server and runs the
//! tests. The projects and their logs are left in `target/tmp/operator`.

mod builds;
mod in_cluster;
mod roles;

mod support {
    pub(crate) mod cluster;
    pub(crate) mod files;
    pub(crate) mod process;
    pub(crate) mod project;
    pub(crate) mod scaffolded;
}
