//! Searches JSON, at any depth, for the bodies of GoldenGate's REST requests.

use std::sync::Arc;

use gglint_source::{DerivedText, SourceFile};
use jsonc_parser::ast::{Object, StringLit, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::found::Found;
use crate::request::Request;
use crate::{payload, signs};

/// JSON may hold JSON in a string, as a Postman collection does, down to this depth.
const MAX_STRING_DEPTH: usize = 3;

/// `request` is where the JSON is sent, if that is known.
pub(crate) fn read(file: &Arc<SourceFile>, request: &Request, found: &mut Found) {
    Reader { file, found, string_depth: 0 }.read(request);
}

pub(crate) fn starts_as_json(text: &str) -> bool {
    let mut rest = after_comments(text);
    let is_opened = rest.starts_with(['{', '[']);
    while let Some(inside) = rest.strip_prefix(['{', '[']) {
        rest = after_comments(inside);
    }
    is_opened && rest.starts_with('"')
}

/// Postman allows comments in a body, and leaves them out when it sends the request.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).unwrap_or_default().1;
    }
}

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    found: &'a mut Found,
    string_depth: usize,
}

impl Reader<'_> {
    fn read(&mut self, request: &Request) {
        // People type tabs in the strings of a request, which the parser would refuse.
        let text = without_bare_placeholders(&self.file.text).replace('\t', " ");
        let options = ParseOptions {
            allow_single_quoted_strings: false,
            allow_extended_string_escapes: false,
            ..ParseOptions::default()
        };
        match parse_to_ast(&text, &CollectOptions::default(), &options) {
            Ok(parsed) => parsed.value.iter().for_each(|value| self.value(value, request)),
            Err(error) if signs::broken_json_has_parameters(&text) => {
                self.found.give_up(self.file, error.range().start, "the JSON is not valid there");
            }
            Err(_) => {}
        }
    }

    fn value(&mut self, value: &Value, request: &Request) {
        match value {
            Value::Object(object) => self.object(object, request),
            Value::Array(array) => {
                array.elements.iter().for_each(|it| self.value(it, &Request::Unknown));
            }
            Value::StringLit(string)
                if self.string_depth < MAX_STRING_DEPTH && starts_as_json(&string.value) =>
            {
                let mut text = DerivedText::new(self.file, needs_no_escape);
                unescape(self.file, string, &mut text);
                let (file, string_depth) = (&Arc::new(text.finish("")), self.string_depth + 1);
                Reader { file, found: self.found, string_depth }.read(request);
            }
            _ => {}
        }
    }

    fn object(&mut self, object: &Object, request: &Request) {
        // A reply that Postman saved as an example repeats the request, and is not deployed.
        if object.get("originalRequest").is_some() {
            return;
        }
        let url = object.get_string("url").or_else(|| object.get_object("url")?.get_string("raw"));
        let own = url.map(|url| Request::from_url(&url.value).unwrap_or_default());
        let request = own.as_ref().unwrap_or(request);
        payload::read(self.file, object, request, self.found);
        for member in &object.properties {
            match Request::for_file(member.name.as_str()) {
                Request::Unknown => self.value(&member.value, request),
                named => self.value(&member.value, &named),
            }
        }
    }
}

/// Whether a fix's text can stand in a JSON string as it is.
pub(crate) fn needs_no_escape(text: &str) -> bool {
    !text.contains(|it: char| it.is_control() || matches!(it, '"' | '\\'))
}

/// Appends a string's value. The parser gives that value too, but not where each part came from.
pub(crate) fn unescape(file: &SourceFile, string: &StringLit, text: &mut DerivedText) {
    let (mut done, end) = (string.range.start + 1, string.range.end - 1);
    let mut decoded = &*string.value;
    while let Some(plain) = file.text.get(done..end).and_then(|rest| rest.find('\\'))
        && let Some(rest) = decoded.get(plain..)
        && let Some(character) = rest.chars().next()
    {
        let start = done + plain;
        let len = if file.text[start..].starts_with("\\u") { 6 * character.len_utf16() } else { 2 };
        text.copy(done..start);
        text.substitute(start..start + len, &rest[..character.len_utf8()]);
        (done, decoded) = (start + len, &rest[character.len_utf8()..]);
    }
    text.copy(done..end);
}

/// Puts a number of the same length in place of each `{{size}}` or `${size}` that stands outside a
/// string, so that the text parses and every offset stays the same.
fn without_bare_placeholders(text: &str) -> String {
    let (mut result, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (len, is_placeholder) = match rest.as_bytes() {
            [b'"', ..] => {
                let mut is_escaped = true;
                let end = rest.bytes().position(|byte| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = !was_escaped && byte == b'\\';
                    !was_escaped && byte == b'"'
                });
                (end.map_or(rest.len(), |at| at + 1), false)
            }
            [b'/', b'/', ..] => (until("\n"), false),
            [b'/', b'*', ..] => (until("*/"), false),
            [b'{', b'{', ..] => (until("}}"), true),
            [b'$', b'{', ..] => (until("}"), true),
            [b'$', name @ ..] => {
                let is_in_name = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_';
                (1 + name.iter().take_while(is_in_name).count(), true)
            }
            _ => (rest.ceil_char_boundary(1), false),
        };
        match is_placeholder {
            true => result.extend(std::iter::once('0').chain(std::iter::repeat_n(' ', len - 1))),
            false => result += &rest[..len],
        }
        rest = &rest[len..];
    }
    result
}
