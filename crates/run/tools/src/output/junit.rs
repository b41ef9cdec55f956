//! Reports as JUnit XML: a suite for each run, and a case for each expectation.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::xml::xml_text;
use dragnet_runner::Report;

/// What every report begins with.
pub const JUNIT_START: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"dragnet\"";

pub fn write_junit(out: impl Write, reports: &[Report]) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("dragnet");
    junit.add_test_suites(reports.iter().map(suite));
    junit.serialize(out).map_err(io::Error::other)
}

fn suite(report: &Report) -> TestSuite {
    let case = |name: &str, failure: Option<String>| {
        let status = failure.map_or_else(TestCaseStatus::success, |message| {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(xml_text(&message));
            status
        });
        let mut case = TestCase::new(xml_text(name), status);
        case.set_classname(xml_text(&report.scenario));
        case
    };
    let mut suite = TestSuite::new(xml_text(&report.scenario));
    suite.set_time(Duration::from_secs_f64(report.wall_seconds));
    suite.add_properties([
        ("seed", report.seed.to_string().as_str()),
        ("state_hash", &report.state_hash),
    ]);
    suite.add_test_case(case(
        "runs to its end",
        (!report.failures.is_empty()).then(|| report.failures.join("; ")),
    ));
    suite.add_test_cases(report.expectations.iter().map(|outcome| {
        let failure = || format!("expected: {}; actual: {}", outcome.what, outcome.actual_text());
        case(&outcome.what, (!outcome.passed).then(failure))
    }));
    suite
}
