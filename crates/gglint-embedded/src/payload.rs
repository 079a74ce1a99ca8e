//! Reads one JSON object as the body of a request: a process, a file or a distribution path.

use std::sync::Arc;

use gglint_names::{Text, is_one_of, upper};
use gglint_source::{DerivedText, SourceFile};
use gglint_tables::{AddedTrail, DistributionPath, Group, GroupMode, Place, TrailAddress};
use jsonc_parser::ast::{Array, Object, Value};
use jsonc_parser::common::Ranged;

use crate::found::{EmbeddedFile, Found};
use crate::json::{needs_no_escape, unescape};
use crate::request::Request;
use crate::signs::{self, has_placeholder};

pub(crate) fn read(file: &Arc<SourceFile>, body: &Object, request: &Request, found: &mut Found) {
    found.declared.paths.extend(distribution_path(body));
    let lines = parameter_lines(body, request);
    let header = lines.as_ref().and_then(|(_, text)| signs::header(text));
    let process = match (request, header) {
        (Request::Extract(name), _) => Some((true, &**name)),
        (Request::Replicat(name), _) => Some((false, &**name)),
        (_, header) => header.map(|it| (it.is_extract, it.name)),
    };
    let group = process.and_then(|(is_extract, name)| group(file, body, is_extract, name));
    found.declared.groups.extend(group.clone());
    if let Some((array, plain)) = &lines {
        let text = derive(file, array, body, plain).finish(request.file_name(plain));
        found.files.push(EmbeddedFile { text, group });
        found.cover(file, array.range.start..array.range.end);
    }
}

/// The array that holds parameters, and its text.
fn parameter_lines<'a>(body: &'a Object, request: &Request) -> Option<(&'a Array<'a>, String)> {
    let schema = string(body, "$schema").unwrap_or_default();
    let (array, is_expected) = match (body.get_array("config"), request) {
        (Some(config), Request::Extract(_) | Request::Replicat(_)) => (config, true),
        (Some(config), _) => (config, matches!(schema, "ogg:extract" | "ogg:replicat")),
        // ENCKEYS and a handler's properties are sent in the same way.
        (_, Request::File(name)) if name == "ENCKEYS" || name.ends_with(".properties") => {
            return None;
        }
        (_, Request::File(name)) => (body.get_array("lines")?, !has_placeholder(name)),
        _ if schema == "ogg:report" => return None,
        _ => (body.get_array("lines")?, false),
    };
    let lines: Vec<_> = strings(array).collect();
    let text = lines.join("\n");
    (!lines.is_empty() && (is_expected || signs::is_parameter_text(&text))).then_some((array, text))
}

fn strings<'a>(array: &'a Array) -> impl Iterator<Item = &'a str> {
    array.elements.iter().filter_map(|it| Some(&*it.as_string_lit()?.value))
}

fn derive(file: &Arc<SourceFile>, array: &Array, body: &Object, plain: &str) -> DerivedText {
    let mut text = DerivedText::new(file, needs_no_escape);
    let mut login = added_login(body, array, plain);
    for element in &array.elements {
        let (start, end) = (element.start(), element.end());
        let Value::StringLit(line) = element else {
            // A variable stands for any number of lines.
            let name = file.text[start..].split(['\n', ',', ']', '"']).next().unwrap_or_default();
            let name = name.trim_end();
            let shown = if has_placeholder(name) { name } else { "${lines}" };
            text.substitute(start..start + name.len(), &format!("{shown}\n"));
            continue;
        };
        unescape(file, line, &mut text);
        text.substitute(end - 1..end - 1, "\n");
        if let Some((alias, login)) = login.take_if(|_| signs::as_header(&line.value).is_some()) {
            text.substitute(alias, &login);
        }
    }
    text
}

/// The login that `credentials` stands for, if the parameters cannot hold one of their own.
fn added_login(
    body: &Object,
    array: &Array,
    plain: &str,
) -> Option<(std::ops::Range<usize>, String)> {
    let credentials = body.get_object("credentials")?;
    let alias = credentials.get_string("alias").filter(|it| !it.value.is_empty())?;
    let may_log_in = |line: &str| {
        let word = upper(signs::first_word(line));
        word.starts_with(['#', '$', '{'])
            || word.starts_with("USER")
            || is_one_of(&word, &["SOURCEDB", "TARGETDB", "INCLUDE", "OBEY", "NOUSERID"])
    };
    if plain.lines().any(may_log_in) || strings(array).count() < array.elements.len() {
        return None;
    }
    let domain = string(credentials, "domain").map(|it| format!(" DOMAIN {it}"));
    let line = format!("USERIDALIAS {}{}\n", alias.value, domain.unwrap_or_default());
    Some((alias.range.start..alias.range.end, line))
}

fn string<'a>(object: &'a Object, name: &str) -> Option<&'a str> {
    Some(&object.get_string(name)?.value)
}

/// The trail that `{"name": "ro", "path": "east/"}` names, unless a variable decides it.
fn trail(object: &Object) -> Option<Text> {
    let name = string(object, "name").or_else(|| string(object, "filename"))?;
    let trail = match string(object, "path").unwrap_or_default().trim_end_matches('/') {
        "" => name.to_owned(),
        path => format!("{path}/{name}"),
    };
    (!has_placeholder(&trail)).then(|| Text::new(trail))
}

/// What the members beside `config` say. A request that only changes parameters says nothing.
fn group(file: &Arc<SourceFile>, body: &Object, is_extract: bool, name: &str) -> Option<Group> {
    ["source", "mode", "targets"].into_iter().find_map(|member| body.get(member))?;
    let (source, mode) = (body.get_object("source"), body.get_object("mode"));
    let kind = match is_extract {
        true => source.and_then(|it| string(it, "tranlogs")).or_else(|| string(body, "type")),
        false => mode.and_then(|it| string(it, "type")),
    };
    let kind = upper(kind.unwrap_or_default());
    let parallel = mode.and_then(|it| it.get("parallel")).map(|it| it.value.as_boolean_lit());
    let mode = match &*kind {
        _ if string(body, "source") == Some("tables") => GroupMode::InitialLoad,
        _ if is_extract && source.is_some_and(|it| it.get("name").is_some()) => GroupMode::Pump,
        _ if parallel.flatten().is_some_and(|it| it.value) => GroupMode::Parallel,
        _ if matches!(parallel, Some(None)) => GroupMode::Unstated,
        "INITIAL LOAD" => GroupMode::InitialLoad,
        "INTEGRATED" => GroupMode::Integrated,
        "COORDINATED" => GroupMode::Coordinated,
        "NONINTEGRATED" | "CLASSIC" => GroupMode::Classic,
        _ => GroupMode::Unstated,
    };
    let name = upper(name);
    let targets = body.get_array("targets").map_or(&[][..], |it| &it.elements);
    let trails = targets.iter().map(|target| {
        let line = file.line_number(file.span(target.start()..target.start() + 1));
        let place = Place::line(&file.path.to_path_buf().into(), line);
        Some(AddedTrail { group: name.clone(), name: trail(target.as_object()?)?, place })
    });
    Some(Group {
        trails: trails.collect::<Option<_>>().unwrap_or_default(),
        name,
        mode,
        integrated: kind == "INTEGRATED",
        reads: source.and_then(trail),
        params: None,
        paths: Vec::new(),
    })
}

fn distribution_path(body: &Object) -> Option<DistributionPath> {
    let end = |name| {
        let end = body.get_object(name)?;
        let uri = string(end, "uri").or_else(|| strings(end.get_array("uri")?).next())?;
        TrailAddress::from_uri(uri).filter(|it| !has_placeholder(&it.trail))
    };
    Some(DistributionPath { source: end("source")?, target: end("target")? })
}
