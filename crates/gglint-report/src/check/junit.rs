//! JUnit XML, with a test case for each finding and a passing test case for each clean file.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use rustc_hash::FxHashSet;

use super::{CheckRun, description};
use crate::escape::sanitised;
use crate::output::Output;

struct Case {
    file: String,
    name: String,
    /// The name, message and text of the element that gives the result. A passing case has none.
    outcome: Option<(&'static str, String, String)>,
}

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let cases = cases(run);
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_with_totals(&mut xml, "testsuites", "gglint", &cases, |xml| {
        cases.chunk_by(|a, b| a.file == b.file).try_for_each(|suite| {
            write_with_totals(xml, "testsuite", &suite[0].file, suite, |xml| {
                suite.iter().try_for_each(|case| write_case(xml, case))
            })
        })
    })?;
    writeln!(out)
}

fn cases(run: &CheckRun) -> Vec<Case> {
    let report = run.report;
    let found = report.findings.iter().map(|finding| {
        let place = run.place(finding.span);
        let at = format!("{}:{}:{}", place.file, place.start.line, place.start.column);
        let table = finding.table.as_ref().map(|table| format!(" for {table}")).unwrap_or_default();
        let element = if finding.severity >= run.fail_on { "failure" } else { "skipped" };
        Case {
            name: format!("{} at {at}{table}", finding.rule.name),
            outcome: Some((element, finding.headline(), format!("{at}: {}", description(finding)))),
            file: place.file.into_owned(),
        }
    });
    let with_findings: FxHashSet<_> =
        report.findings.iter().map(|it| run.name(it.span.file)).collect();
    let file_case = |file, outcome| Case { file, name: "gglint".to_owned(), outcome };
    let clean = report.files.iter().map(|path| report.system.display(path));
    let clean =
        clean.filter(|file| !with_findings.contains(&**file)).map(|file| file_case(file, None));
    let failed = report.failures.iter().map(|it| {
        file_case(
            report.system.display(&it.path),
            Some(("error", it.message.clone(), it.describe(&report.system))),
        )
    });
    let mut cases: Vec<_> = found.chain(clean).chain(failed).collect();
    cases.sort_by(|a, b| a.file.cmp(&b.file));
    cases
}

fn write_with_totals<W: Write>(
    xml: &mut Writer<W>,
    element: &str,
    name: &str,
    cases: &[Case],
    content: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let count = |element| {
        let outcomes = cases.iter().flat_map(|case| &case.outcome);
        outcomes.filter(|outcome| outcome.0 == element).count().to_string()
    };
    xml.create_element(element)
        .with_attribute(("name", &*sanitised(name)))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*count("failure")))
        .with_attribute(("errors", &*count("error")))
        .write_inner_content(content)
        .map(drop)
}

fn write_case<W: Write>(xml: &mut Writer<W>, case: &Case) -> io::Result<()> {
    let (name, file) = (sanitised(&case.name), sanitised(&case.file));
    let attributes = [("name", &*name), ("classname", &*file), ("file", &*file)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let Some((outcome, message, text)) = &case.outcome else {
        return element.write_empty().map(drop);
    };
    element.write_inner_content(|xml| {
        let outcome =
            xml.create_element(*outcome).with_attribute(("message", &*sanitised(message)));
        outcome.write_text_content(BytesText::new(&sanitised(text))).map(drop)
    })?;
    Ok(())
}
