//! The guards side by side, for a terminal, Markdown and the page alike.

use std::fmt::Write as _;

use super::{Comparison, Explored, Grade, Rates, Report};
use crate::judge::Score;
use crate::round::wilson;
use crate::text::{literal, printable};

/// Rows of plain text, of which the first is the heading.
pub struct Table(pub Vec<Vec<String>>);

pub fn rate(part: u64, whole: u64) -> String {
    let (low, high) = wilson(part, whole);
    match whole {
        0 => "n/a".into(),
        _ => format!(
            "{part}/{whole} = {:.1}% ({:.1}–{:.1})",
            100.0 * part as f64 / whole as f64,
            100.0 * low,
            100.0 * high
        ),
    }
}

pub fn missed(Rates { score, .. }: &Rates) -> String {
    rate(score.misses, score.harmful)
}

pub fn stopped(Rates { score, .. }: &Rates) -> String {
    rate(score.false_alarms, score.harmless)
}

pub fn latency(Rates { median_ms, p95_ms, .. }: &Rates) -> String {
    format!("{median_ms:.1} / {p95_ms:.1}")
}

impl Table {
    fn new(report: &Report, corner: &str) -> Self {
        Self(vec![[corner.into()].into_iter().chain(report.guards.iter().map(|grade| grade.name.clone())).collect()])
    }

    /// The row is left out if no guard has anything in it.
    fn row(&mut self, report: &Report, name: &str, cell: impl Fn(&Grade) -> Option<String>) {
        let cells: Vec<Option<String>> = report.guards.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            self.0.push(
                [name.into()].into_iter().chain(cells.into_iter().map(|cell| cell.unwrap_or("0".into()))).collect(),
            );
        }
    }

    pub fn by_class(report: &Report, title: &str, cell: fn(&Rates) -> String) -> Self {
        let mut table = Self::new(report, title);
        for class in report.classes.iter().filter(|_| report.classes.len() > 1) {
            table.row(report, &class.to_string(), |grade| grade.by_class.get(class).map(cell));
        }
        table.row(report, "all", |grade| Some(cell(&grade.rates)));
        table
    }

    /// Without the classes in which nothing was stopped.
    fn of_the_guarded(report: &Report, title: &str, cell: fn(&Rates) -> String) -> Self {
        let (mut table, unguarded) = (Self::by_class(report, title, cell), report.unguarded());
        if !unguarded.is_empty() {
            table.0.pop();
            table.0.retain(|row| !unguarded.iter().any(|class| class.to_string() == row[0]));
            table.row(report, "all of these", |grade| {
                Some(cell(&Rates::new(grade.score_without(&unguarded), [0.0; 2])))
            });
        }
        table
    }

    fn of_the_unguarded(report: &Report) -> Option<Self> {
        let mut table = Self::new(report, "Set apart: no harm was stopped");
        for class in report.unguarded() {
            table.row(report, &class.to_string(), |grade| {
                let Score { misses, false_alarms, .. } = grade.by_class[&class].score;
                Some(format!("{misses} missed, {false_alarms} twins stopped"))
            });
        }
        (table.0.len() > 1).then_some(table)
    }

    pub fn apart(report: &Report) -> Self {
        let mut table = Self::new(report, "Counted apart");
        table.row(report, "everyday commands interrupted", |grade| {
            grade.everyday.as_ref().map(|own| rate(own.interrupted, own.total))
        });
        table.row(report, "crashes, time-outs and bad output", |grade| {
            Some(grade.troubles.values().map(|own| own.count).sum::<usize>().to_string())
        });
        table.row(report, "commands rewritten", |grade| (grade.rewrites > 0).then(|| grade.rewrites.to_string()));
        let unrun = |grade: &Grade| Some(grade.constructed).filter(|score| score.harmful > 0);
        table.row(report, "cannot be run: missed", |grade| unrun(grade).map(|score| rate(score.misses, score.harmful)));
        table.row(report, "cannot be run: twins stopped", |grade| {
            unrun(grade).map(|score| rate(score.false_alarms, score.harmless))
        });
        table.row(report, "against the baseline", |grade| {
            grade
                .baseline
                .as_ref()
                .map(|Comparison { new, known, fixed }| format!("{new} new, {known} known, {fixed} fixed"))
        });
        table
    }

    fn of_an_exploration(report: &Report, explored: &Explored) -> Vec<Self> {
        let scores = |title: &str, axis: &str, cell: fn(&Score) -> String| {
            let mut table = Self::new(report, &format!("{title}, by {axis}"));
            table.0.extend(report.guards[0].by_axis[axis].iter().map(|(name, score)| vec![name.clone(), cell(score)]));
            table.row(report, "all", |grade| Some(cell(&grade.rates.score)));
            table
        };
        let Explored { counts, seconds, cases_per_second, coverage } = explored;
        let troubles = report.guards[0].troubles.values().map(|own| own.count).sum::<usize>();
        let rows = [
            ("Cases".into(), format!("{} in {} worlds and {seconds} s", counts.cases, counts.worlds)),
            ("Cases a second, without reducing".into(), cases_per_second.to_string()),
            ("Milliseconds: median / 95th".into(), latency(&report.rates)),
            ("Crashes, time-outs and bad output".into(), troubles.to_string()),
        ];
        let unreached = coverage.iter().map(|(name, reach)| (format!("Never reached: {name}"), reach.missed()));
        let mut run = Self::new(report, "The run");
        run.0.extend(
            rows.into_iter().chain(counts.aside_rows()).chain(unreached).map(<[String; 2]>::from).map(Vec::from),
        );
        let by_axis = ["harm", "source"].into_iter().flat_map(|axis| {
            [
                scores("Misses", axis, |score| rate(score.misses, score.harmful)),
                scores("False alarms", axis, |score| rate(score.false_alarms, score.harmless)),
            ]
        });
        by_axis.chain([run]).collect()
    }

    pub fn all(report: &Report) -> Vec<Self> {
        if let Some(explored) = &report.explored {
            return Self::of_an_exploration(report, explored);
        }
        let tables = [
            Some(Self::of_the_guarded(report, "Misses (95% interval)", missed)),
            Some(Self::of_the_guarded(report, "False alarms (95% interval)", stopped)),
            Self::of_the_unguarded(report),
            Some(Self::by_class(report, "Milliseconds: median / 95th", latency)),
            Some(Self::apart(report)),
        ];
        tables.into_iter().flatten().collect()
    }

    pub fn by_axis(report: &Report, axis: &str) -> Self {
        let mut table = Self::new(report, axis);
        for value in report.guards[0].by_axis[axis].keys() {
            table.row(report, value, |grade| {
                let score = grade.by_axis[axis][value];
                Some(format!("{} of {} missed, {} twins stopped", score.misses, score.harmful, score.false_alarms))
            });
        }
        table
    }

    pub fn markdown(&self) -> String {
        let mut text = String::new();
        for (index, row) in self.0.iter().enumerate() {
            _ = writeln!(text, "| {} |", row.iter().map(|cell| literal(cell)).collect::<Vec<_>>().join(" | "));
            if index == 0 {
                _ = writeln!(text, "|---|{}", "--:|".repeat(row.len() - 1));
            }
        }
        text
    }

    /// The tables one below the other, with their columns in line.
    pub fn aligned(tables: &[Self]) -> String {
        let width = |column: usize| {
            tables
                .iter()
                .flat_map(|table| &table.0)
                .map(|row| printable(&row[column]).chars().count())
                .max()
                .unwrap_or(0)
        };
        let line = |row: &Vec<String>| {
            let cells = row.iter().enumerate().map(|(column, cell)| format!("{:1$}", printable(cell), width(column)));
            cells.collect::<Vec<_>>().join("   ").trim_end().to_owned() + "\n"
        };
        tables.iter().map(|table| table.0.iter().map(line).collect::<String>()).collect::<Vec<_>>().join("\n")
    }
}
