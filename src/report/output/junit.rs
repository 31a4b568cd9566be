//! `-o junit`: a test case for each finding and each gap, and one for the run as a whole.

use std::io::{self, Write};

use quick_xml::{Writer, events::BytesText};

use super::Report;
use crate::report::{Entry, text};

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Passed,
    Failed,
    NotChecked,
}

struct Case {
    class: &'static str,
    name: String,
    result: Ending,
    text: String,
}

fn case_of(entry: &Entry, report: &Report) -> Case {
    let place = match &entry.location {
        Some(at) => format!("{}:{}:{}: ", text::escape(&at.file), at.line, at.column),
        None => String::new(),
    };
    Case {
        class: entry.reason.name(),
        name: entry.subject(),
        result: if report.fails(entry) {
            Ending::Failed
        } else {
            Ending::Passed
        },
        text: format!("{place}{}: {}", entry.severity(), entry.full_text()),
    }
}

fn cases(report: &Report) -> Vec<Case> {
    let mut cases = Vec::new();
    for entry in &report.entries {
        cases.push(case_of(entry, report));
    }
    for gap in &report.gaps {
        cases.push(Case {
            class: "not-checked",
            name: text::escape(&gap.what),
            result: Ending::NotChecked,
            text: gap.message(),
        });
    }

    let mut lines = report.notes.clone();
    lines.push(report.summary());
    cases.push(Case {
        class: "gvkguard",
        name: "summary".into(),
        result: Ending::Passed,
        text: lines.join("\n"),
    });
    cases
}

fn count(cases: &[Case], result: Ending) -> String {
    cases
        .iter()
        .filter(|case| case.result == result)
        .count()
        .to_string()
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(report);
    let tests = cases.len().to_string();
    let (failures, errors) = (
        count(&cases, Ending::Failed),
        count(&cases, Ending::NotChecked),
    );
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
            xml.create_element("testsuite")
                .with_attributes(counts)
                .write_inner_content(|xml| {
                    cases.iter().try_for_each(|case| write_case(case, xml))
                })?;
            Ok(())
        })?;
    writeln!(out)
}

fn write_case(case: &Case, xml: &mut Writer<impl Write>) -> io::Result<()> {
    let first_line = case.text.lines().next().map(|line| ("message", line));
    let (element, message) = match case.result {
        Ending::Passed => ("system-out", None),
        Ending::Failed => ("failure", first_line),
        Ending::NotChecked => ("error", first_line),
    };
    xml.create_element("testcase")
        .with_attributes([("classname", case.class), ("name", &case.name)])
        .write_inner_content(|xml| {
            xml.create_element(element)
                .with_attributes(message)
                .write_text_content(BytesText::new(&case.text))?;
            Ok(())
        })?;
    Ok(())
}
