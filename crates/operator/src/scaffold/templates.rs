//! The files that are made by filling in names. Only names that `names` has passed, identifiers, and
//! markers, which are one line and stay in a comment, go into them.

use minijinja::{Environment, UndefinedBehavior, Value};

/// Which projects have a file.
#[derive(Clone, Copy)]
pub(super) enum When {
    Always,
    Owning,
    Converting,
}

/// Each is a path, which is a template too, the template for its text, and when it is made.
macro_rules! templates {
    ($($when:ident $template:literal $(=> $path:literal)?,)*) => {
        &[$((templates!(@path $template $($path)?), include_str!(concat!("../../templates/", $template, ".j2")), When::$when)),*]
    };
    (@path $template:literal) => { $template };
    (@path $template:literal $path:literal) => { $path };
}

pub(super) static FOR_PROJECT: &[(&str, &str, When)] = templates![
    Always "Dockerfile",
    Always "Makefile",
    Always "PROJECT",
    Always "README.md",
    Always "gitignore" => ".gitignore",
    Always "go.mod",
    Always "cmd/main.go",
    Always "internal/controller.go" => "internal/controller/{{ singular }}_controller.go",
    Owning "internal/children.go" => "internal/controller/children.go",
    Converting "internal/convert.go" => "internal/convert/convert.go",
    Always "config/crd/kustomization.yaml",
    Always "config/default/kustomization.yaml",
    Always "config/manager/kustomization.yaml",
    Always "config/manager/manager.yaml",
    Always "config/rbac/kustomization.yaml",
    Always "config/rbac/leader_election.yaml",
    Always "config/rbac/role_binding.yaml",
    Always "config/rbac/service_account.yaml",
    Converting "config/webhook/certificate.yaml",
    Converting "config/webhook/kustomization.yaml",
    Converting "config/webhook/service.yaml",
];

pub(super) static FOR_VERSION: &[(&str, &str, When)] = templates![
    Always "api/groupversion_info.go" => "api/{{ version }}/groupversion_info.go",
    Always "api/deepcopy.go" => "api/{{ version }}/zz_generated.deepcopy.go",
    Converting "api/conversion.go" => "api/{{ version }}/{{ singular }}_conversion.go",
];

pub(super) fn render(template: &str, context: &Value) -> String {
    let mut environment = Environment::empty();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment
        .render_str(template, context)
        .expect("the tests render every template")
}
