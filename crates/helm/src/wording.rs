//! Words the faults of a chart.

use manifix_diagnostic::wording::{backticked, list};
use manifix_template::ValuePath;

use crate::limits::{
    MAX_ARCHIVE_FILES, MAX_CHART_DEPTH, MAX_CHARTS, MAX_DOCUMENTS_PER_FILE, MAX_FILE_BYTES, MAX_KEY_PARTS,
    MAX_KEYS_PER_MAP, MAX_MERGED_VALUES, MAX_SET_INDEX, MAX_TEMPLATES, MAX_UNPACKED_BYTES,
};
use crate::{ArchiveProblem, Expected, Fault, MetadataProblem, Problem, SchemaProblem, SetProblem};

impl Fault {
    /// One or two sentences for a reader who may be new to Helm.
    pub fn message(&self) -> String {
        match &self.problem {
            Problem::Template(problem) => problem.message(),
            Problem::NoChartFile => "A chart needs a `Chart.yaml`, and there is none here.".into(),
            Problem::NotASubchart(name) => format!(
                "{} under `charts/` is not a chart: it needs a `Chart.yaml`, or to be a `.tgz`. Move it, or list it in `.helmignore`.",
                backticked(name)
            ),
            Problem::Metadata(problem) => metadata(problem),
            Problem::Library => "A library chart only defines helpers, so it has nothing to render.".into(),
            Problem::KubeVersion { constraint, version } => format!(
                "The chart needs Kubernetes {}, which {} is not.",
                backticked(constraint),
                backticked(version)
            ),
            Problem::MissingDependency { name, .. } => format!(
                "The dependency {} is not in `charts/`. Run `helm dependency build` to fetch it.",
                backticked(name)
            ),
            Problem::Archive { name, problem } => format!("{} {problem}", backticked(name)),
            Problem::FileTooLarge(name) => format!(
                "{} is larger than the {} MiB that Helm allows a file. List it in `.helmignore` if the chart does not need it.",
                backticked(name),
                MAX_FILE_BYTES >> 20
            ),
            Problem::BadIgnorePattern => {
                "Helm refuses this pattern: it knows no `**`, and each `[` needs its `]`.".into()
            }
            Problem::TooLarge => format!(
                "The chart is past the limits: {MAX_CHARTS} charts, nested {MAX_CHART_DEPTH} deep, with {MAX_TEMPLATES} templates \
                 and {MAX_MERGED_VALUES} values to merge, and in a values file {MAX_DOCUMENTS_PER_FILE} documents and \
                 {MAX_KEYS_PER_MAP} keys to a map."
            ),
            Problem::Yaml(problem) => problem.to_string(),
            Problem::NotAMap(found) => format!("This file must hold keys and values, and it holds {}.", found.phrase()),
            Problem::MissingValuesFile(path) => {
                format!("There is no values file {}.", backticked(&path.to_string_lossy()))
            }
            Problem::Set { argument, problem } => set(argument, *problem),
            Problem::BadReleaseName(name) => format!(
                "{} is not a release's name: that has at most 53 lowercase letters, digits, dashes and dots.",
                backticked(name)
            ),
            Problem::SubchartValues { name, found } => format!(
                "{} holds the values of a subchart, so it must be a map. It is {}.",
                backticked(name),
                found.phrase()
            ),
            Problem::Schema { path, problem } => schema(path, problem),
            Problem::BadSchema(reason) => format!("This is not a valid JSON schema: {}.", backticked(reason)),
            Problem::SchemaNotChecked => {
                "This schema refers to another document, which is not fetched, so the values were not held against it."
                    .into()
            }
            Problem::OutputYaml(error) => format!("The rendered text is not YAML. {}", error.problem),
            Problem::Header { field, expected, .. } if field.is_empty() => {
                format!(
                    "A rendered document must be {}, such as a Kubernetes object.",
                    expected.phrase()
                )
            }
            Problem::Header { field, expected, .. } => {
                format!(
                    "{} must be {} in the rendered text.",
                    backticked(field),
                    expected.phrase()
                )
            }
        }
    }
}

impl Expected {
    fn phrase(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Bool => "`true` or `false`",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

/// What is said of an archive, after its name.
impl std::fmt::Display for ArchiveProblem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Corrupt => write!(formatter, "is not a gzipped tar archive of a chart, or it is damaged."),
            Self::BadPath(path) => write!(
                formatter,
                "holds {}, which is outside the chart's folder.",
                backticked(path)
            ),
            Self::TooLarge => write!(
                formatter,
                "unpacks to more than is allowed: {} MiB for a file, and {} MiB for all archives of a chart.",
                MAX_FILE_BYTES >> 20,
                MAX_UNPACKED_BYTES >> 20
            ),
            Self::TooManyFiles => write!(
                formatter,
                "holds more than {MAX_ARCHIVE_FILES} files, which is past the limit."
            ),
        }
    }
}

fn metadata(problem: &MetadataProblem) -> String {
    match problem {
        MetadataProblem::Missing(field) => format!("A chart needs a `{field}`."),
        MetadataProblem::WrongType { field, expected } => {
            format!("Under `{field}`, this must be {}.", expected.phrase())
        }
        MetadataProblem::BadApiVersion => "A chart's `apiVersion` is `v2`, or `v1` for an old one.".into(),
        MetadataProblem::BadName => "A chart's name cannot be a path.".into(),
        MetadataProblem::BadVersion => "A chart's `version` must be a version number, such as `1.2.3`.".into(),
        MetadataProblem::BadType => "A chart's `type` is `application` or `library`.".into(),
        MetadataProblem::BadAlias => "An alias may hold only letters, digits, `_` and `-`.".into(),
        MetadataProblem::DuplicateDependency(name) => {
            format!(
                "Two dependencies go by the name {}. Give one an `alias`.",
                backticked(name)
            )
        }
    }
}

/// It names only the key, since the value may be a secret.
fn set(argument: &str, problem: SetProblem) -> String {
    let key = backticked(argument.split('=').next().unwrap_or_default());
    let reason = match problem {
        SetProblem::NoValue => "a key has no `=` and value. Write a comma in a value as `\\,`".into(),
        SetProblem::BadIndex => format!("an index must be a number from 0 to {MAX_SET_INDEX} in brackets"),
        SetProblem::UnclosedList => "a list that starts with `{` must end with `}`".into(),
        SetProblem::Conflict => "a key goes into a value that is already something else".into(),
        SetProblem::TooDeep => format!("a key has more than {MAX_KEY_PARTS} parts"),
    };
    format!("In the `--set` that starts with {key}, {reason}.")
}

fn schema(path: &ValuePath, problem: &SchemaProblem) -> String {
    let subject = if path.0.is_empty() {
        "the values".into()
    } else {
        backticked(&path.to_string())
    };
    let demand = match problem {
        SchemaProblem::Required(key) => format!("requires {} in {subject}", backticked(key)),
        SchemaProblem::UnknownKey => format!("has no key {subject}"),
        SchemaProblem::Type { expected, found } => {
            let expected = list(expected.iter().map(String::as_str), "or");
            format!("wants the type {expected} for {subject}, which is {}", found.phrase())
        }
        SchemaProblem::NotOneOf(options) => {
            format!(
                "allows only {} for {subject}",
                list(options.iter().map(String::as_str), "or")
            )
        }
        SchemaProblem::Pattern(pattern) => format!("wants {subject} to match {}", backticked(pattern)),
        SchemaProblem::Keyword { keyword, value } => match value {
            Some(value) => format!(
                "has {} for {subject}, which is not met",
                backticked(&format!("{keyword}: {value}"))
            ),
            None => format!("has a rule {} for {subject}, which is not met", backticked(keyword)),
        },
    };
    format!("The chart's `values.schema.json` {demand}.")
}
