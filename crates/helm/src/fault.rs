//! What can go wrong with a chart.

use std::path::PathBuf;

use manifix_diagnostic::FileSpan;
use manifix_template::{Kind, Step, ValuePath};

use crate::ArchiveProblem;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub problem: Problem,
    /// The place to edit. For text in an archive, the nearest call in a file, or else the dependency's entry in
    /// `Chart.yaml`. `None` only for a fault in the options, or for a chart without a `Chart.yaml`.
    pub span: Option<FileSpan>,
    /// The action that was running, if it is in a file.
    pub action: Option<FileSpan>,
    /// The calls that led there, from the innermost outwards.
    pub calls: Vec<Step>,
    /// Where the offending value is written, if that is another place.
    pub value: Option<FileSpan>,
    /// The key of the values whose absence is to blame, from the root chart's values.
    pub absent: Option<ValuePath>,
    /// The template that it stopped, or whose output it is in: an index into
    /// [`Rendering::templates`](crate::Rendering::templates).
    pub template: Option<usize>,
    /// Set if it would likely go away with another fault, and so says nothing by itself.
    pub follows_from: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    MissingDependency,
    /// A template or a subchart that could not be read.
    BrokenFile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A template does not parse, or stops while it runs. That includes `required`, `fail` and the limits on running.
    Template(manifix_template::Problem),

    NoChartFile,
    /// A folder under `charts/` without a `Chart.yaml`, or a file there that is no archive.
    NotASubchart(String),
    Metadata(MetadataProblem),
    /// A library chart is rendered by itself. Helm refuses to, but nothing is wrong with the chart.
    Library,
    /// The chart's `kubeVersion` rules out the version that it is rendered for.
    KubeVersion {
        constraint: String,
        version: String,
    },
    /// `is_direct` is false for a dependency of a subchart, whose absence Helm does not notice.
    MissingDependency {
        name: String,
        is_direct: bool,
        is_enabled: bool,
    },
    Archive {
        name: String,
        problem: ArchiveProblem,
    },
    FileTooLarge(String),
    /// A line of `.helmignore` that Helm refuses.
    BadIgnorePattern,
    /// Charts that nest too deep, or too many charts, templates or values.
    TooLarge,

    /// A values file, `Chart.yaml` or `requirements.yaml` does not parse.
    Yaml(manifix_yaml::Problem),
    /// Such a file holds something other than a map.
    NotAMap(Kind),
    MissingValuesFile(PathBuf),
    Set {
        argument: String,
        problem: SetProblem,
    },
    BadReleaseName(String),
    /// The values under a subchart's name are not a map.
    SubchartValues {
        name: String,
        found: Kind,
    },
    /// `path` is from the root chart's values.
    Schema {
        path: ValuePath,
        problem: SchemaProblem,
    },
    /// `values.schema.json` is not JSON, or not a schema. It holds the parser's words.
    BadSchema(String),
    /// The schema refers to another document, so the values were not held against it.
    SchemaNotChecked,

    /// A document of the output does not parse. The span of `error` is in the template's output.
    OutputYaml(manifix_yaml::SyntaxError),
    /// A part of a document's header, which Helm reads itself, has the wrong type. `field` is such as `metadata.name`,
    /// or empty for the whole document. `output` is its span in the template's output.
    Header {
        field: String,
        expected: Expected,
        output: manifix_diagnostic::Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Text,
    Bool,
    List,
    Map,
}

/// Why Helm refuses a `Chart.yaml`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MetadataProblem {
    Missing(&'static str),
    WrongType { field: &'static str, expected: Expected },
    BadApiVersion,
    BadName,
    BadVersion,
    BadType,
    BadAlias,
    DuplicateDependency(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetProblem {
    NoValue,
    BadIndex,
    UnclosedList,
    /// The key goes through a value that is not a map, or not a list.
    Conflict,
    TooDeep,
}

/// How a value breaks `values.schema.json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SchemaProblem {
    /// The value at the path lacks this key.
    Required(String),
    /// The last key of the path is not allowed.
    UnknownKey,
    /// `expected` holds JSON's names of types.
    Type {
        expected: Vec<String>,
        found: Kind,
    },
    /// Each allowed value, as JSON.
    NotOneOf(Vec<String>),
    Pattern(String),
    /// Another keyword, with its value as JSON if that is short.
    Keyword {
        keyword: String,
        value: Option<String>,
    },
}

impl Fault {
    pub(crate) fn new(problem: Problem, span: Option<FileSpan>) -> Self {
        Self {
            problem,
            span,
            action: None,
            calls: Vec::new(),
            value: None,
            absent: None,
            template: None,
            follows_from: None,
        }
    }

    /// Whether it is one of our limits, which says nothing of what Helm would do.
    pub fn is_limit(&self) -> bool {
        use manifix_template::Problem as Template;
        use manifix_template::syntax::SyntaxProblem;
        match &self.problem {
            Problem::Template(Template::Limit(_) | Template::Syntax(SyntaxProblem::Limit(_))) | Problem::TooLarge => {
                true
            }
            Problem::Archive { problem, .. } => *problem == ArchiveProblem::TooManyFiles,
            Problem::Yaml(problem) => problem.is_limit(),
            Problem::OutputYaml(error) => error.problem.is_limit(),
            _ => false,
        }
    }

    /// Whether `helm template` is known to fail because of it.
    pub fn stops_helm(&self) -> bool {
        match self.problem {
            Problem::MissingDependency { is_direct, .. } => is_direct,
            Problem::SchemaNotChecked => false,
            _ => !self.is_limit(),
        }
    }
}
