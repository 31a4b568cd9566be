//! `-o junit`: a test case for each finding and each gap, and one for the run as a whole.

use std::io::{self, Write};

use quick_xml::{Writer, events::BytesText};

use super::Report;
use crate::report::text;

struct Case {
    class: String,
    name: String,
    /// `failure`, `error`, or `system-out` for a pass.
    element: &'static str,
    text: String,
}

fn cases(report: &Report) -> Vec<Case> {
    let findings = report.entries.iter().map(|entry| {
        let place = entry
            .location
            .as_ref()
            .map(|at| format!("{}:{}:{}: ", text::escape(&at.file), at.line, at.column));
        Case {
            class: entry.reason.name().into(),
            name: entry.subject(),
            element: if report.fails(entry) {
                "failure"
            } else {
                "system-out"
            },
            text: format!(
                "{}{}: {}",
                place.unwrap_or_default(),
                entry.severity(),
                entry.full_text()
            ),
        }
    });
    let gaps = report.gaps.iter().map(|gap| Case {
        class: "not-checked".into(),
        name: text::escape(&gap.what),
        element: "error",
        text: gap.message(),
    });
    let text = report
        .notes
        .iter()
        .cloned()
        .chain([report.summary()])
        .collect::<Vec<_>>()
        .join("\n");
    findings
        .chain(gaps)
        .chain([Case {
            class: "gvkguard".into(),
            name: "summary".into(),
            element: "system-out",
            text,
        }])
        .collect()
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(report);
    let number = |element| {
        cases
            .iter()
            .filter(|case| case.element == element)
            .count()
            .to_string()
    };
    let (tests, failures, errors) = (cases.len().to_string(), number("failure"), number("error"));
    let counts = [
        ("name", "gvkguard"),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
    ];
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let mut xml = Writer::new_with_indent(&mut *out, b' ', 2);
    xml.create_element("testsuites")
        .with_attributes(counts)
        .write_inner_content(|xml| {
            let suite = xml.create_element("testsuite").with_attributes(counts);
            suite
                .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(case, xml)))
                .map(drop)
        })?;
    writeln!(out)
}

fn write_case(case: &Case, xml: &mut Writer<impl Write>) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", case.class.as_str()), ("name", &case.name)]);
    let message = case
        .text
        .lines()
        .next()
        .filter(|_| case.element != "system-out")
        .map(|line| ("message", line));
    element
        .write_inner_content(|xml| {
            xml.create_element(case.element)
                .with_attributes(message)
                .write_text_content(BytesText::new(&case.text))
                .map(drop)
        })
        .map(drop)
}
