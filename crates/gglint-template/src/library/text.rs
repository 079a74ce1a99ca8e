//! Ansible's filters for text and truth, and the methods of Python's strings.

use minijinja::value::{Kwargs, Rest, ValueKind, from_args};
use minijinja::{Environment, State, Value};

use super::{Outcome, unsupported};

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("bool", to_bool);
    environment.add_filter("int", to_int);
    environment.add_filter("comment", comment);
    environment.add_filter("indent", indent);
    environment.add_filter("quote", quote);
    environment.add_filter("basename", |path: &str| split_path(path).1.to_owned());
    environment.add_filter("dirname", |path: &str| split_path(path).0.to_owned());
    environment.add_filter("splitext", split_extension);
    environment.add_filter("path_join", join_path);
    environment.add_filter("ternary", |it: Value, yes: Value, no: Value, none: Option<Value>| {
        none.filter(|_| it.is_none()).unwrap_or(if it.is_true() { yes } else { no })
    });
    environment.add_test("truthy", |value: Value| value.is_true());
    environment.add_test("falsy", |value: Value| !value.is_true());
    environment.add_test("version", version);
    environment.add_test("version_compare", version);
}

pub(super) fn method(state: &mut State, owner: &Value, name: &str, args: &[Value]) -> Outcome {
    let Some(text) = owner.as_str().filter(|_| matches!(name, "ljust" | "rjust" | "zfill")) else {
        return minijinja_contrib::pycompat::unknown_method_callback(state, owner, name, args);
    };
    let (width, fill): (usize, Option<char>) = from_args(args)?;
    state.consume_fuel(width as u64 / 16)?;
    let fill = fill.unwrap_or(if name == "zfill" { '0' } else { ' ' });
    let padding = fill.to_string().repeat(width.saturating_sub(text.chars().count()));
    let sign = usize::from(name == "zfill" && text.starts_with(['+', '-']));
    let (before, after) = text.split_at(if name == "ljust" { text.len() } else { sign });
    Ok([before, &padding, after].concat().into())
}

fn to_bool(value: &Value) -> bool {
    match value.as_str() {
        Some(text) => ["yes", "on", "1", "true"].iter().any(|it| text.eq_ignore_ascii_case(it)),
        None => *value == Value::from(true) || *value == Value::from(1),
    }
}

/// Unlike minijinja's, Jinja's `int` gives a default for what is no number.
fn to_int(value: &Value, default: Option<Value>, options: Kwargs) -> Outcome {
    let default = default.or(options.get("default")?).unwrap_or_else(|| 0.into());
    options.assert_all_used()?;
    let text = match value.kind() {
        ValueKind::Bool => return Ok(i64::from(value.is_true()).into()),
        ValueKind::Number | ValueKind::String => value.to_string(),
        _ => return Ok(default),
    };
    let truncated =
        || text.trim().parse().ok().filter(|it: &f64| it.is_finite()).map(|it| it as i128);
    Ok(text.trim().parse().ok().or_else(truncated).map_or(default, Value::from))
}

fn comment(text: &str, style: Option<&str>, options: Kwargs) -> Outcome<String> {
    let own = match style.or(options.get("style")?) {
        None | Some("plain") => "# ",
        Some("erlang") => "% ",
        Some("c") => "// ",
        _ => return Err(unsupported()),
    };
    let decoration = options.get::<Option<&str>>("decoration")?.unwrap_or(own);
    let border = |name: &'static str| {
        let line = options.get::<Option<&str>>(name)?.unwrap_or(decoration.trim_end());
        Outcome::Ok(line)
    };
    let (prefix, postfix) = (border("prefix")?, border("postfix")?);
    options.assert_all_used()?;
    if decoration.len() > 80 {
        return Err(unsupported());
    }
    let body = format!("{decoration}{}", text.replace('\n', &format!("\n{decoration}")));
    let body = body.replace(&format!("{decoration}\n"), &format!("{}\n", decoration.trim_end()));
    let after_prefix = if prefix.is_empty() || prefix == "\n" { "" } else { "\n" };
    Ok(format!("{prefix}{after_prefix}{body}\n{postfix}"))
}

/// Unlike minijinja's, Jinja's `indent` keeps the last line end.
fn indent(
    state: &State,
    text: &str,
    width: Option<usize>,
    first: Option<bool>,
    options: Kwargs,
) -> Outcome<String> {
    let width = width.or(options.get("width")?).unwrap_or(4);
    let (first, blank) = (first.or(options.get("first")?), options.get::<Option<bool>>("blank")?);
    options.assert_all_used()?;
    state.consume_fuel(width.saturating_mul(text.split('\n').count()) as u64 / 16)?;
    let lines = text.split('\n').enumerate().map(|(at, line)| {
        let is_indented = if at == 0 { first } else { Some(!line.is_empty()).max(blank) };
        " ".repeat(if is_indented == Some(true) { width } else { 0 }) + line
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// Quotes text for a shell.
fn quote(value: &Value) -> String {
    let text = if value.is_none() { String::new() } else { value.to_string() };
    let is_safe = |it: char| it.is_ascii_alphanumeric() || "_@%+=:,./-".contains(it);
    match !text.is_empty() && text.chars().all(is_safe) {
        true => text,
        false => format!("'{}'", text.replace('\'', "'\"'\"'")),
    }
}

/// Paths are the managed host's, so they have forward slashes on every system.
fn split_path(path: &str) -> (&str, &str) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    (Some(folder.trim_end_matches('/')).filter(|it| !it.is_empty()).unwrap_or(folder), name)
}

fn split_extension(path: &str) -> Vec<String> {
    let name = split_path(path).1.trim_start_matches('.');
    let (stem, extension) =
        path.split_at(path.len() - name.rfind('.').map_or(0, |at| name.len() - at));
    vec![stem.to_owned(), extension.to_owned()]
}

fn join_path(parts: Vec<String>) -> String {
    parts.into_iter().fold(String::new(), |path, part| match () {
        () if part.starts_with('/') => part,
        () if path.is_empty() || path.ends_with('/') => path + &part,
        () => path + "/" + &part,
    })
}

/// Compares versions that are made of numbers, such as `19.1.0.0.4`.
fn version(own: &Value, other: &Value, operator: Rest<String>) -> Outcome<bool> {
    let numbers = |version: &Value| {
        let parts = version.to_string().split('.').map(str::parse).collect::<Result<Vec<u64>, _>>();
        parts.map_err(|_| unsupported())
    };
    let order = numbers(own)?.cmp(&numbers(other)?);
    match &operator.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["==" | "=" | "eq"] => Ok(order.is_eq()),
        ["!=" | "<>" | "ne"] => Ok(order.is_ne()),
        ["<" | "lt"] => Ok(order.is_lt()),
        ["<=" | "le"] => Ok(order.is_le()),
        [">" | "gt"] => Ok(order.is_gt()),
        [">=" | "ge"] => Ok(order.is_ge()),
        _ => Err(unsupported()),
    }
}
