//! The figures of one run, which are printed as a table and stored as the baseline.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::cases::{Case, Damage, stable_hash};
use super::figures::{Counts, Figure, Outcome};

#[derive(Serialize, Deserialize)]
pub(super) struct Scorecard {
    /// A hash of all cases. The figures of two runs can be compared only if it is the same.
    fingerprint: String,
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    damage: String,
    #[serde(flatten)]
    counts: Counts,
}

impl Scorecard {
    pub(super) fn new(cases: &[Case], outcomes: &[Outcome]) -> Self {
        let mut scorecard = Self {
            fingerprint: fingerprint(cases),
            rows: Vec::new(),
        };
        let mut total = Counts::default();
        for (case, outcome) in cases.iter().zip(outcomes) {
            scorecard.counts_mut(case.damage).add(outcome);
            // A flattened text has a fault on nearly every line, so restoring it is a task of another size.
            if case.damage != Damage::Flattened {
                total.add(outcome);
            }
        }
        scorecard.rows.push(Row {
            damage: "all".to_owned(),
            counts: total,
        });
        scorecard
    }

    /// The counts of a kind of damage, whose row is added on first use.
    fn counts_mut(&mut self, damage: Damage) -> &mut Counts {
        let damage = damage.to_string();
        let found = self.rows.iter().position(|row| row.damage == damage);
        let index = found.unwrap_or(self.rows.len());
        if found.is_none() {
            self.rows.push(Row {
                damage,
                counts: Counts::default(),
            });
        }
        &mut self.rows[index].counts
    }

    fn counts(&self, damage: &str) -> Option<Counts> {
        let row = self.rows.iter().find(|row| row.damage == damage)?;
        Some(row.counts)
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(serde_json::from_str(&fs::read_to_string(path)?)?)
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        Ok(fs::write(path, serde_json::to_string_pretty(self)? + "\n")?)
    }

    pub(super) fn has_same_cases(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }

    /// Names each figure that is worse than in `baseline`.
    pub(super) fn regressions(&self, baseline: &Self) -> Vec<String> {
        let mut regressions = Vec::new();
        for row in &self.rows {
            let Some(before) = baseline.counts(&row.damage) else {
                continue;
            };
            for figure in Figure::VARIANTS {
                if figure.is_worse(row.counts, before) {
                    regressions.push(format!("{figure} of {}", row.damage));
                }
            }
        }
        regressions
    }

    pub(super) fn table(&self, baseline: Option<&Self>) -> String {
        let headings: Vec<String> = Figure::VARIANTS.iter().map(Figure::to_string).collect();
        let mut table = table_line("damage", "cases", &headings);
        for row in &self.rows {
            let before = baseline.and_then(|baseline| baseline.counts(&row.damage));
            let cells: Vec<String> = Figure::VARIANTS
                .iter()
                .map(|&figure| cell(figure, row.counts, before))
                .collect();
            table += &table_line(&row.damage, &row.counts.cases.to_string(), &cells);
        }
        table
    }
}

fn fingerprint(cases: &[Case]) -> String {
    let mut texts = String::new();
    for case in cases {
        texts += &case.damage.to_string();
        texts += &case.damaged;
        texts += &case.manifest.text;
    }
    format!("{:016x}", stable_hash(&texts))
}

fn table_line(damage: &str, cases: &str, cells: &[String]) -> String {
    let mut line = format!("{damage:<22}{cases:>5}  ");
    for cell in cells {
        line += &format!(" {cell:<17}");
    }
    format!("{}\n", line.trim_end())
}

/// Such as `97 (99) -2`: the figure, the baseline's, and the difference.
fn cell(figure: Figure, counts: Counts, baseline: Option<Counts>) -> String {
    let count = figure.of(counts);
    let Some(baseline) = baseline else {
        return format!("{count:>4}");
    };
    let before = figure.of(baseline);
    match i64::from(count) - i64::from(before) {
        0 => format!("{count:>4} ({before})"),
        difference => format!("{count:>4} ({before}) {difference:+}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::in_repository;
    use crate::score::{BASELINE, DEFAULT_CASES, DEFAULT_SEED, MANIFESTS, cases};

    fn scorecard(restored: u32, wrong_sure: u32) -> Scorecard {
        let counts = Counts {
            cases: 9,
            caught: 9,
            restored,
            restored_sure: 4,
            wrong_sure,
        };
        Scorecard {
            fingerprint: String::new(),
            rows: vec![Row {
                damage: "tab".to_owned(),
                counts,
            }],
        }
    }

    #[test]
    fn fewer_restored_or_more_wrong_is_worse() {
        let baseline = scorecard(7, 1);
        assert!(baseline.regressions(&baseline).is_empty());
        assert!(scorecard(8, 0).regressions(&baseline).is_empty());
        assert_eq!(
            scorecard(6, 2).regressions(&baseline),
            ["restored of tab", "wrong-sure of tab"]
        );
    }

    #[test]
    fn the_table_has_each_figure_beside_the_baseline() {
        let table = scorecard(6, 2).table(Some(&scorecard(7, 1)));
        let words: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
        assert_eq!(words.join(" "), "tab 9 9 (9) 6 (7) -1 4 (4) 2 (1) +1");
    }

    #[test]
    fn the_committed_baseline_is_of_the_current_cases() {
        let manifests = cases::read_manifests(&in_repository(MANIFESTS)).unwrap();
        let cases = cases::generate(&manifests, DEFAULT_SEED, DEFAULT_CASES).unwrap();
        let baseline = Scorecard::read(&in_repository(BASELINE)).unwrap();
        assert_eq!(baseline.fingerprint, fingerprint(&cases), "run `./dev score --write`");
    }
}
