//! JUnit XML: a test case for each finding, and one that passes for each file that has none.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use rustc_hash::FxHashSet;

use super::{CheckRun, description};
use crate::escape::plain;
use crate::output::Output;

struct Case {
    file: String,
    name: String,
    /// The element that says how it ended, with its message and its text.
    outcome: Option<(&'static str, String, String)>,
}

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let cases = cases(run);
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    counted(&mut xml, "testsuites", "gglint", &cases, |xml| {
        cases.chunk_by(|a, b| a.file == b.file).try_for_each(|suite| {
            counted(xml, "testsuite", &suite[0].file, suite, |xml| {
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
    let faulty: FxHashSet<_> = report.findings.iter().map(|it| run.name(it.span.file)).collect();
    let whole = |file, outcome| Case { file, name: "gglint".to_owned(), outcome };
    let clean = report.files.iter().map(|path| report.system.display(path));
    let clean = clean.filter(|file| !faulty.contains(&**file)).map(|file| whole(file, None));
    let failed = report.failures.iter().map(|it| {
        whole(
            report.system.display(&it.path),
            Some(("error", it.message.clone(), it.describe(&report.system))),
        )
    });
    let mut cases: Vec<_> = found.chain(clean).chain(failed).collect();
    cases.sort_by(|a, b| a.file.cmp(&b.file));
    cases
}

fn counted<W: Write>(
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
        .with_attribute(("name", &*plain(name)))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*count("failure")))
        .with_attribute(("errors", &*count("error")))
        .write_inner_content(content)
        .map(drop)
}

fn write_case<W: Write>(xml: &mut Writer<W>, case: &Case) -> io::Result<()> {
    let (name, file) = (plain(&case.name), plain(&case.file));
    let attributes = [("name", &*name), ("classname", &*file), ("file", &*file)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let Some((outcome, message, text)) = &case.outcome else {
        return element.write_empty().map(drop);
    };
    element.write_inner_content(|xml| {
        let outcome = xml.create_element(*outcome).with_attribute(("message", &*plain(message)));
        outcome.write_text_content(BytesText::new(&plain(text))).map(drop)
    })?;
    Ok(())
}
