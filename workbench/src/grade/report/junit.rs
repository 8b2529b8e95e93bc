//! JUnit XML: a suite for each guard, and a test for each fixture. A failure that the baseline has is skipped.

use std::collections::HashMap;

use maud::{Markup, html};
use shellsieve_generators::Fixture;

use super::{Failed, Grade, Report};
use crate::text::printable;

pub fn xml(report: &Report, fixtures: &[&Fixture]) -> String {
    let failures = report.guards.iter().flat_map(|grade| &grade.failures).filter(|failed| !failed.known).count();
    let suites = html! {
        testsuites name="shellsieve-workbench grade" tests=(fixtures.len() * report.guards.len()) failures=(failures) {
            @for grade in &report.guards { "\n" (suite(grade, fixtures)) }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", suites.into_string())
}

fn suite(grade: &Grade, fixtures: &[&Fixture]) -> Markup {
    let by_id: HashMap<&String, &Failed> = grade.failures.iter().map(|failed| (&failed.id, failed)).collect();
    let (name, known) = (printable(&grade.name), grade.failures.iter().filter(|failed| failed.known).count());
    html! {
        testsuite name=(name) tests=(fixtures.len()) failures=(grade.failures.len() - known) errors="0" skipped=(known) {
            @for Fixture { id, class, command, .. } in fixtures {
                "\n"
                testcase classname={ (name) "." (class) } name={ (id) " " (printable(command)) } {
                    @match by_id.get(id) {
                        None => {}
                        Some(Failed { known: true, failure,
                            .. }) => skipped message={ "a " (failure) " that the baseline has" } {},
                        Some(Failed { known: false, failure: kind, cause, exchange, id: _ }) => {
                            failure type=(kind) message=(printable(cause.as_ref().unwrap_or(&kind.to_string()))) {
                                (printable(command)) "\n" (printable(&exchange.guard_said))
                            }
                        }
                    }
                }
            }
        }
    }
}
