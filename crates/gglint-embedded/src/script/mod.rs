//! Reads a shell script. `outputs` collects the texts that it writes or sends, and this file decides
//! what each of them is: a payload, a parameter file, GGSCI commands or another script.

mod outputs;
mod text;

use std::sync::Arc;
use std::thread;

use gglint_source::{DerivedText, SourceFile};
use gglint_tables::Format;
use shuck_parser::parser::Parser;

use self::outputs::Output;
use crate::found::{Declared, EmbeddedFile, Found};
use crate::json;
use crate::request::Request;
use crate::signs::{self, has_placeholder};

/// A script may hand a script to `ssh` or `su`, down to this depth.
const MAX_SCRIPT_DEPTH: usize = 3;
/// The parser limits nesting, but a chain of `&&` or `|` makes a tree as deep as the chain is long.
/// Only the part of the stack that is used takes memory.
const STACK_BYTES: usize = 512 << 20;
/// The parser's steps are limited to this many for each byte, so that its time stays linear.
const FUEL_PER_BYTE: usize = 16;

pub(crate) fn read(host: &Arc<SourceFile>, found: &mut Found) {
    let is_read = thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK_BYTES);
        let reader = reader.spawn_scoped(scope, || read_script(&without_cr(host), 0, found));
        reader.is_ok_and(|reader| reader.join().is_ok())
    });
    if !is_read {
        found.give_up(host, 0, "the script could not be parsed");
    } else if found.unread.is_empty()
        && let Some(at) = found.first_uncovered(signs::statements(&host.text))
    {
        found.give_up(
            host,
            at,
            "the script builds its parameters in a way that gglint cannot follow",
        );
    }
}

/// To a shell, a backslash before CR LF does not continue the line. A script that was checked out
/// on Windows is read as it will be on the server.
fn without_cr(host: &Arc<SourceFile>) -> Arc<SourceFile> {
    if !host.text.contains("\r\n") {
        return host.clone();
    }
    let (mut text, mut done) = (DerivedText::new(host, |new| !new.contains('\n')), 0);
    for (at, _) in host.text.match_indices("\r\n") {
        text.copy(done..at);
        done = at + 2;
        text.substitute(at..done, "\n");
    }
    text.copy(done..host.text.len());
    Arc::new(text.finish(""))
}

fn read_script(script: &Arc<SourceFile>, depth: usize, found: &mut Found) {
    let parsed = Parser::with_fuel(&script.text, FUEL_PER_BYTE * (script.text.len() + 100)).parse();
    if parsed.is_err() && depth == 0 && signs::statements(&script.text).next().is_some() {
        let at = parsed.diagnostics.first().map_or(0, |it| it.span.start.offset());
        return found.give_up(script, at, "the script is not valid there");
    }
    for output in outputs::of(&script.text, &parsed.file.body) {
        read_output(script, &output, depth, found);
    }
}

fn read_output(script: &Arc<SourceFile>, output: &Output, depth: usize, found: &mut Found) {
    let Output { text, request, .. } = output;
    let plain = text.plain(&script.text);
    text.commands().for_each(|range| found.hide(script, range));
    let unnamed = || Arc::new(text.derive(script, String::new()));
    let is_named_file = matches!(request, Request::File(_)) && signs::fits_parameter_file(&plain);
    if json::starts_as_json(&plain) {
        json::read(&unnamed(), request, found);
    } else if !is_named_file && is_script(&plain) {
        if depth < MAX_SCRIPT_DEPTH {
            read_script(&unnamed(), depth + 1, found);
        }
    } else if is_named_file || signs::is_process(&plain) {
        let file = text.derive(script, request.file_name(&plain));
        found.files.push(EmbeddedFile { text: file, group: None });
        text.ranges().for_each(|range| found.cover(script, range));
    } else if plain.lines().any(|line| signs::first_word(line).eq_ignore_ascii_case("ADD")) {
        read_commands(&unnamed(), &mut found.declared);
    }
}

fn is_script(text: &str) -> bool {
    let runs = |line: &str| {
        let redirects = matches!(signs::first_word(line), "echo" | "printf") && line.contains('>');
        !line.trim_start().starts_with("--")
            && (redirects || line.contains("<<") || line.contains("curl "))
    };
    text.lines().any(runs) && signs::may_be_goldengate_script(text)
}

/// Reads the ADD commands of a GGSCI or Admin Client session, which may hold placeholders.
pub fn read_commands(session: &Arc<SourceFile>, declared: &mut Declared) {
    let commands = gglint_tables::read(session.path.clone(), session.text.as_bytes(), None);
    if commands.format() != Some(Format::Commands) {
        return;
    }
    // A variable may hold any option, such as INTEGRATED.
    let may_hide_options = session.text.lines().any(|line| {
        let is_add = signs::first_word(line).eq_ignore_ascii_case("ADD");
        is_add && line.split(',').any(|option| has_placeholder(signs::first_word(option)))
    });
    for group in commands.groups() {
        let mut group = group.clone();
        group.reads.take_if(|trail| has_placeholder(trail.rsplit('/').next().unwrap_or_default()));
        let trails = commands.added_trails().iter().filter(|trail| trail.group == group.name);
        group.trails = trails.cloned().collect();
        for trail in &mut group.trails {
            let in_session = session.line_range(trail.place.line.saturating_sub(1));
            trail.place.line = session.line_number(session.span(in_session));
        }
        if may_hide_options {
            group.mode = gglint_tables::GroupMode::Unstated;
        }
        declared.groups.push(group);
    }
    declared.paths.extend_from_slice(commands.distribution_paths());
}
