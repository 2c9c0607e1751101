//! The limits on a chart. Those on running its templates are in [`manifix_template::limits`].

/// Helm's own limit on one file of a chart. Past it, Helm refuses the chart.
pub const MAX_FILE_BYTES: usize = 5 << 20;

/// How much a chart's archives may hold in all, unpacked. Helm has the same limit on each. Past it, none is loaded.
pub const MAX_UNPACKED_BYTES: usize = 100 << 20;

/// How many files one archive may hold. Past it, the archive is not loaded.
pub const MAX_ARCHIVE_FILES: usize = 20_000;

/// How deep charts may nest, as folders or as archives. A deeper one is not loaded.
pub const MAX_CHART_DEPTH: usize = 12;

/// How many charts one release may have, counting each alias. Past it, nothing is rendered.
pub const MAX_CHARTS: usize = 1000;

/// How many templates one release may have, counting those of each alias. Past it, nothing is rendered.
pub const MAX_TEMPLATES: usize = 50_000;

/// How many values may be copied while those of all charts are merged. Past it, nothing is rendered.
pub const MAX_MERGED_VALUES: usize = 10_000_000;

/// How many keys one map of a values file may have, since a merge moves them all. Past it, nothing is rendered.
pub const MAX_KEYS_PER_MAP: usize = 20_000;

/// How many documents one values file may have, since each is merged into a copy. Past it, nothing is rendered.
pub const MAX_DOCUMENTS_PER_FILE: usize = 100;

/// How many parts the key of a `--set` or the target of an import may have. It is Helm's own limit on the former.
pub const MAX_KEY_PARTS: usize = 30;

/// Helm's own limit on an index in a `--set`.
pub const MAX_SET_INDEX: usize = 65_536;

/// How many violations of one values schema are reported.
pub const MAX_SCHEMA_VIOLATIONS: usize = 100;
