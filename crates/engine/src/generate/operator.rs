//! The roles of an operator, and its whole project.

use manifix_filetype::Language;
use manifix_operator::{Project, Scaffold, ScaffoldError};
use manifix_yaml::emit;
use serde_json::Value as Json;

use super::{Generated, GeneratedDocument};
use crate::Workspace;

impl Workspace {
    /// The roles that the `+kubebuilder:rbac` markers in the Go inputs ask for.
    pub fn generate_roles(&self, role_name: &str) -> Generated {
        if let Err(refusals) = self.check_sizes(Language::Go) {
            return Generated::refused(refusals);
        }
        let sources = self.go_sources();
        let rbac = manifix_operator::rbac(&sources.files, role_name);
        Generated {
            diagnostics: sources.locate(rbac.diagnostics),
            ..Generated::of_roles(&rbac.roles)
        }
    }

    /// The project for the first kind of the Go inputs.
    pub fn project(&self) -> Result<Project, ScaffoldError> {
        Project::from_source(&self.go_sources().files, &self.crd_options)
    }

    /// The roles of `project`: what its controller needs, and what the user's markers ask for.
    pub fn generate_project_roles(&self, project: &Project) -> Result<Generated, ScaffoldError> {
        Ok(Generated::of_roles(&manifix_operator::project_roles(project)?))
    }

    /// The files of `project`.
    pub fn scaffold(&self, project: &Project) -> Result<Scaffold, ScaffoldError> {
        manifix_operator::scaffold(project, self.descriptions.as_deref())
    }
}

impl Generated {
    fn of_roles(roles: &[Json]) -> Self {
        let document = |role| GeneratedDocument::new("role.yaml".into(), emit::document(role));
        Self {
            documents: roles.iter().map(document).collect(),
            ..Self::default()
        }
    }
}
