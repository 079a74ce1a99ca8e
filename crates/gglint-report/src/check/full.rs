//! The default format: each group of findings with its excerpts, notes and help.

use std::io;
use std::io::Write;

use annotate_snippets::{Group, Level, Renderer};
use gglint_model::parallel;
use gglint_model::wording::MAX_NAMED;
use gglint_rules::{Severity, Site};

use super::CheckRun;
use super::excerpt::{Mark, excerpts};
use super::told::Told;
use crate::escape::sanitised;
use crate::output::{Colour, Output};

/// How many groups are rendered in parallel before they are written.
const BATCH: usize = 512;

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let renderer = if out.colour == Colour::On { Renderer::styled() } else { Renderer::plain() };
    let render = |group: &Told| renderer.render(&[describe(group, run)]);
    for batch in Told::all(run).chunks(BATCH) {
        let texts = parallel::map(batch, BATCH / 4, render);
        texts.iter().try_for_each(|text| writeln!(out, "{text}\n"))?;
    }
    Ok(())
}

fn describe<'a>(group: &'a Told, run: &'a CheckRun) -> Group<'a> {
    let finding = group.findings[0];
    let mut marks = vec![Mark { span: finding.span, label: None }];
    let mut notes = Vec::new();
    for related in finding.related.iter().take(MAX_NAMED) {
        match &related.at {
            Site::Text(span) => marks.push(Mark { span: *span, label: Some(&related.message) }),
            // Definitions files hold passwords that nothing masks, so they get no excerpt.
            Site::Definition(at) => {
                let place = run.place(at);
                notes.push(format!("{}:{}: {}", place.file, place.start.line, related.message));
            }
        }
    }
    notes.extend(group.notes(run));
    let fix = run.report.fixable(finding).map(|fix| {
        let option = if fix.is_safe { "--fix" } else { "--fix --unsafe-fixes" };
        (Level::HELP.with_name("fix"), format!("{} ({option})", fix.title))
    });
    let impact = (Level::NOTE.with_name("impact"), finding.impact.to_string());
    let footers = [impact].into_iter().chain(notes.into_iter().map(|note| (Level::NOTE, note)));
    let footers = footers.chain(finding.help.clone().map(|help| (Level::HELP, help))).chain(fix);
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let title =
        level.primary_title(sanitised(&finding.headline()).into_owned()).id(finding.rule.name);
    title
        .elements(excerpts(marks, run))
        .elements(footers.map(|(level, text)| level.message(sanitised(&text).into_owned())))
}
