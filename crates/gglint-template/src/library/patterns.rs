//! Ansible's filters and tests with regular expressions. A pattern that needs Python's own engine,
//! such as one with a look-ahead, fails, and so its result is unknown.

use minijinja::value::{Kwargs, Rest};
use minijinja::{Environment, State, Value};
use regex_lite::{Captures, Regex, RegexBuilder};

use super::{Outcome, unsupported};

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("regex_replace", replace);
    environment.add_filter("regex_search", search);
    environment.add_filter("regex_findall", find_all);
    environment.add_filter("regex_escape", |text: &str| regex_lite::escape(text));
    for (name, anchor) in [("match", r"\A"), ("search", ""), ("regex", "")] {
        environment.add_test(name, move |state: &State, text: String, pattern: &str, options| {
            let pattern = format!("{anchor}(?:{pattern})");
            Outcome::Ok(compile(state, &pattern, &text, &options)?.is_match(&text))
        });
    }
}

fn compile(state: &State, pattern: &str, text: &str, options: &Kwargs) -> Outcome<Regex> {
    // Finding every match can take as long as the square of the text.
    let size = (text.len() as u64).saturating_pow(2) / 256 + text.len() as u64;
    state.consume_fuel((size + 32).saturating_mul(pattern.len() as u64 + 1) / 32)?;
    // Python's `\w`, `\b` and letter case cover all of Unicode, and this engine's do not.
    if !text.is_ascii() && (pattern.contains('\\') || options.has("ignorecase")) {
        return Err(unsupported());
    }
    let is_on =
        |name| Outcome::Ok(options.get::<Option<Value>>(name)?.is_some_and(|it| it.is_true()));
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(is_on("ignorecase")?).multi_line(is_on("multiline")?);
    options.assert_all_used()?;
    builder.size_limit(1 << 16).build().map_err(|_| unsupported())
}

/// Reads the name of a group after a backslash, as in `1` or `g<name>`, and gives the rest too.
fn group_reference(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take(2).take_while(u8::is_ascii_digit).count();
    if digits > 0 { Some(text.split_at(digits)) } else { text.strip_prefix("g<")?.split_once('>') }
}

fn group<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    name.parse().map_or_else(|_| found.name(name), |number| found.get(number)).map(|it| it.as_str())
}

fn expand(found: &Captures, mut replacement: &str, result: &mut String) -> Outcome<()> {
    while let Some((before, after)) = replacement.split_once('\\') {
        let (text, rest) = match (group_reference(after), after.split_at_checked(1)) {
            (Some((name, rest)), _) => (group(found, name).unwrap_or_default(), rest),
            (_, Some(("n", rest))) => ("\n", rest),
            (_, Some(("t", rest))) => ("\t", rest),
            (_, Some(("\\", rest))) => ("\\", rest),
            _ => return Err(unsupported()),
        };
        result.extend([before, text]);
        replacement = rest;
    }
    result.push_str(replacement);
    Ok(())
}

fn replace(
    state: &State,
    text: String,
    pattern: &str,
    new: Option<&str>,
    options: Kwargs,
) -> Outcome<String> {
    let count = options.get::<Option<usize>>("count")?.filter(|&count| count > 0);
    let regex = compile(state, pattern, &text, &options)?;
    let (new, mut result, mut done) = (new.unwrap_or_default(), String::new(), 0);
    let mut matches: Vec<_> = regex.captures_iter(&text).collect();
    // Python also finds an empty match right after another match, so `(.*)` matches twice.
    let ends_last = matches.last().and_then(|it| it.get(0)).filter(|it| it.end() == text.len());
    if ends_last.is_some_and(|it| !it.is_empty()) {
        matches.extend(regex.captures_at(&text, text.len()));
    }
    for found in matches.iter().take(count.unwrap_or(usize::MAX)) {
        let whole = found.get(0).ok_or_else(unsupported)?;
        state.consume_fuel(((whole.len() + 1) * new.len()) as u64 / 128)?;
        result += &text[done..whole.start()];
        expand(found, new, &mut result)?;
        done = whole.end();
    }
    Ok(result + &text[done..])
}

fn search(
    state: &State,
    text: String,
    pattern: &str,
    groups: Rest<String>,
    options: Kwargs,
) -> Outcome {
    let regex = compile(state, pattern, &text, &options)?;
    let Some(found) = regex.captures(&text) else { return Ok(().into()) };
    if groups.is_empty() {
        return Ok(found[0].into());
    }
    let each = groups.iter().map(|reference| {
        let reference = reference.strip_prefix('\\').and_then(group_reference);
        Ok(Value::from(group(&found, reference.ok_or_else(unsupported)?.0)))
    });
    each.collect()
}

fn find_all(state: &State, text: String, pattern: &str, options: Kwargs) -> Outcome {
    let regex = compile(state, pattern, &text, &options)?;
    let each = regex.captures_iter(&text).map(|found| {
        let mut groups = found.iter().map(|it| Value::from(it.map_or("", |it| it.as_str())));
        match found.len() {
            1 | 2 => groups.last().unwrap_or_default(),
            _ => groups.by_ref().skip(1).collect(),
        }
    });
    Ok(each.collect())
}
