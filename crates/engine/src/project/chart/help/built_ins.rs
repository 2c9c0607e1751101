//! The objects that Helm gives every template.

use std::rc::Rc;

use manifix_assist::answer::Summary;

use super::super::usage::KeyPath;
use super::{LoadedChart, summary, values};

struct Member {
    /// From the context, such as `Release.Name`.
    path: &'static str,
    type_name: &'static str,
    description: &'static str,
}

const fn member(path: &'static str, type_name: &'static str, description: &'static str) -> Member {
    Member {
        path,
        type_name,
        description,
    }
}

#[rustfmt::skip]
const MEMBERS: &[Member] = &[
    member("Values", "map", "The chart's `values.yaml`, with the user's values laid over it."),
    member("Release", "object", "This installation of the chart."),
    member("Release.Name", "string", "The name that was given to `helm install`."),
    member("Release.Namespace", "string", "The namespace that the release goes into."),
    member("Release.Service", "string", "Always `Helm`."),
    member("Release.Revision", "number", "1 at first, and one more with each upgrade or rollback."),
    member("Release.IsInstall", "boolean", "Whether this is a first installation."),
    member("Release.IsUpgrade", "boolean", "Whether this is an upgrade."),
    member("Chart", "object", "The fields of `Chart.yaml`, each with a capital letter."),
    member("Chart.Name", "string", "The chart's name or, for a subchart with one, its alias."),
    member("Chart.Version", "string", "The version of the chart itself."),
    member("Chart.AppVersion", "string", "The version of the application that the chart installs."),
    member("Chart.Description", "string", "One sentence on the chart."),
    member("Chart.Annotations", "map", "The `annotations` of `Chart.yaml`."),
    member("Chart.APIVersion", "string", "The format of `Chart.yaml`, such as `v2`."),
    member("Chart.Dependencies", "list", "The subcharts that are switched on."),
    member("Chart.Deprecated", "boolean", "Whether the chart is marked as deprecated."),
    member("Chart.Home", "string", "The address of the project's page."),
    member("Chart.Icon", "string", "The address of the chart's icon."),
    member("Chart.IsRoot", "boolean", "False in a subchart."),
    member("Chart.Keywords", "list", "The words that a search finds the chart by."),
    member("Chart.KubeVersion", "string", "The versions of Kubernetes that the chart accepts."),
    member("Chart.Maintainers", "list", "Each has a `Name`, an `Email` and a `URL`."),
    member("Chart.Sources", "list", "The addresses of the project's source."),
    member("Chart.Type", "string", "`application` or `library`."),
    member("Capabilities", "object", "What the cluster supports."),
    member("Capabilities.APIVersions", "list", "The API versions and kinds that the cluster serves."),
    member("Capabilities.APIVersions.Has", "VERSION", "Whether it serves, say, `apps/v1` or `apps/v1/Deployment`."),
    member("Capabilities.KubeVersion", "object", "The cluster's version of Kubernetes."),
    member("Capabilities.KubeVersion.Version", "string", "Such as `v1.34.0`, perhaps with a vendor's suffix."),
    member("Capabilities.KubeVersion.Major", "string", "The first number of the version."),
    member("Capabilities.KubeVersion.Minor", "string", "The second number of the version."),
    member("Capabilities.KubeVersion.GitVersion", "string", "An older name for `Version`."),
    member("Capabilities.HelmVersion", "object", "The Helm that renders the chart."),
    member("Capabilities.HelmVersion.Version", "string", "Such as `v4.2.0`."),
    member("Files", "object", "The chart's files outside `templates/`, but for those in `.helmignore`."),
    member("Files.Get", "PATH", "The text of a file. It is empty if there is no such file."),
    member("Files.GetBytes", "PATH", "The bytes of a file."),
    member("Files.Glob", "PATTERN", "The files whose paths match, such as `config/*.json`."),
    member("Files.Lines", "PATH", "The lines of a file, as a list."),
    member("Files.AsConfig", "string", "The files as the `data` of a ConfigMap."),
    member("Files.AsSecrets", "string", "The files as the `data` of a Secret, in base64."),
    member("Template", "object", "The file that is being rendered."),
    member("Template.Name", "string", "Such as `shop/templates/service.yaml`."),
    member("Template.BasePath", "string", "Such as `shop/templates`."),
    member("Subcharts", "map", "The context of each subchart, by its name."),
];

impl LoadedChart<'_> {
    /// What is under `fields` in the context of the chart whose values are at `chart`.
    pub(super) fn built_in_members(&self, chart: &KeyPath, fields: &[Rc<str>]) -> Vec<Summary> {
        let parent = fields.join(".");
        let charts = &self.rendering.charts;
        if parent == "Subcharts" {
            let subcharts = charts
                .iter()
                .filter(|other| KeyPath::from(&other.values_path).parent().as_ref() == Some(chart));
            return subcharts
                .map(|subchart| summary(&subchart.name, "context", None))
                .collect();
        }
        let own = charts.iter().find(|own| KeyPath::from(&own.values_path) == *chart);
        let metadata = own.map(|own| &own.metadata).filter(|_| parent == "Chart");

        let mut members = Vec::new();
        for member in MEMBERS {
            let (own_parent, name) = member.path.rsplit_once('.').unwrap_or(("", member.path));
            if own_parent != parent {
                continue;
            }
            let value = metadata.and_then(|metadata| metadata.get(name));
            let description = match value.filter(|value| value.as_text().is_some() && value.is_true()) {
                Some(value) => format!("Value: {}\n\n{}", values::shown(&value), member.description),
                None => member.description.to_owned(),
            };
            members.push(summary(name, member.type_name, Some(description)));
        }
        members
    }
}
