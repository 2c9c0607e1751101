//! The files that are rendered from templates.
//!
//! Nothing is escaped. The only text of the user's that goes into a template is checked names, Go identifiers, and
//! markers, which are one line and stay in a comment.

use manifix_go::SourceFile;
use minijinja::{Environment, UndefinedBehavior, Value};

pub(super) struct Template {
    /// The path of the file, which is itself a template.
    path: &'static str,
    text: &'static str,
    condition: Condition,
}

/// Which projects have a file.
enum Condition {
    Always,
    IfChildren,
    IfConversion,
}

/// What decides which files a project has.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub(super) has_children: bool,
    pub(super) has_conversion: bool,
}

/// Takes a [`Condition`], the name of a template without its `.j2`, and the path of the file if that is not the name.
macro_rules! template {
    ($condition:ident, $name:literal) => {
        template!($condition, $name => $name)
    };
    ($condition:ident, $name:literal => $path:literal) => {
        Template {
            path: $path,
            text: include_str!(concat!("../../templates/", $name, ".j2")),
            condition: Condition::$condition,
        }
    };
}

pub(super) static FOR_PROJECT: &[Template] = &[
    template!(Always, "Dockerfile"),
    template!(Always, "Makefile"),
    template!(Always, "PROJECT"),
    template!(Always, "README.md"),
    template!(Always, "gitignore" => ".gitignore"),
    template!(Always, "go.mod"),
    template!(Always, "cmd/main.go"),
    template!(Always, "internal/controller.go" => "internal/controller/{{ singular }}_controller.go"),
    template!(IfChildren, "internal/children.go" => "internal/controller/children.go"),
    template!(IfConversion, "internal/convert.go" => "internal/convert/convert.go"),
    template!(Always, "config/crd/kustomization.yaml"),
    template!(Always, "config/default/kustomization.yaml"),
    template!(Always, "config/manager/kustomization.yaml"),
    template!(Always, "config/manager/manager.yaml"),
    template!(Always, "config/rbac/kustomization.yaml"),
    template!(Always, "config/rbac/leader_election.yaml"),
    template!(Always, "config/rbac/role_binding.yaml"),
    template!(Always, "config/rbac/service_account.yaml"),
    template!(IfConversion, "config/webhook/certificate.yaml"),
    template!(IfConversion, "config/webhook/kustomization.yaml"),
    template!(IfConversion, "config/webhook/service.yaml"),
];

pub(super) static FOR_VERSION: &[Template] = &[
    template!(Always, "api/groupversion_info.go" => "api/{{ version }}/groupversion_info.go"),
    template!(Always, "api/deepcopy.go" => "api/{{ version }}/zz_generated.deepcopy.go"),
    template!(IfConversion, "api/conversion.go" => "api/{{ version }}/{{ singular }}_conversion.go"),
];

/// Renders those of `templates` that a project with these features has.
pub(super) fn render_files(templates: &[Template], context: &Value, features: Features) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for template in templates {
        let is_needed = match template.condition {
            Condition::Always => true,
            Condition::IfChildren => features.has_children,
            Condition::IfConversion => features.has_conversion,
        };
        if is_needed {
            files.push(SourceFile::new(
                render(template.path, context),
                render(template.text, context),
            ));
        }
    }
    files
}

pub(super) fn render(template: &str, context: &Value) -> String {
    let mut environment = Environment::empty();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment
        .render_str(template, context)
        .expect("the tests render every template")
}
