//! Builds values from the YAML parser's events, with Ansible's tags and YAML 1.1's merge keys.

use std::sync::Arc;

use gglint_source::SourceFile;
use minijinja::Value;
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Deferred, Map, is_secret_name, scalar};
use crate::{Cause, MAX_DEPTH, Refusal, Unknown, has_tags, marks};

/// Merge keys copy their entries, so a small file could otherwise fill the memory.
const MAX_MERGED: usize = 2_000_000;

pub(super) fn read(file: &SourceFile) -> Result<Arc<Map>, Refusal> {
    let events = Parser::new_from_str(&file.text);
    let mut reader =
        Reader { file, events, anchors: FxHashMap::default(), line: 1, merged: 0, deepest: 0 };
    let top = reader.node(&Position::default())?.unwrap_or_else(|| ().into());
    if reader.node(&Position::default())?.is_some_and(|second| !second.is_none()) {
        return Err(reader.refuse("holds more than one YAML document"));
    }
    match top.downcast_object() {
        Some(variables) => Ok(variables),
        None if top.is_none() => Ok(Arc::default()),
        None => Err(Refusal::new(file, None, "must hold variables, as in `name: value`")),
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    events: Parser<'a, StrInput<'a>>,
    /// Each anchor's value, and how deep that value nests.
    anchors: FxHashMap<usize, (Value, usize)>,
    line: usize,
    merged: usize,
    /// The greatest depth that the current node has reached.
    deepest: usize,
}

/// What a value inherits from the keys and tags above it.
#[derive(Clone, Default)]
struct Position {
    name: Arc<str>,
    depth: usize,
    is_secret: bool,
    /// The text is never rendered, because it is a key or stands under `!unsafe`.
    is_literal: bool,
}

impl Reader<'_> {
    fn refuse(&self, message: impl Into<String>) -> Refusal {
        Refusal { line: Some(self.line as u32), ..Refusal::new(self.file, None, message) }
    }

    /// Reads the next value, or gives `None` at the end of a list, a mapping or the file.
    fn node(&mut self, at: &Position) -> Result<Option<Value>, Refusal> {
        let outer_deepest = std::mem::take(&mut self.deepest);
        self.reach(at.depth)?;
        let inside = |tag: Option<&str>| Position {
            depth: at.depth + 1,
            is_literal: at.is_literal || tag == Some("unsafe"),
            ..at.clone()
        };
        let (anchor, value) = loop {
            let event = match self.events.next() {
                Some(Ok((event, span))) => {
                    self.line = span.start.line();
                    event
                }
                Some(Err(error)) => {
                    self.line = error.marker().line();
                    return Err(self.refuse(format!("is not valid YAML: {}", error.info())));
                }
                None => break (0, None),
            };
            match event {
                Event::Scalar(text, style, anchor, tag) => {
                    let tag = tag.as_ref().map(|tag| tag.suffix.as_str());
                    break (anchor, Some(scalar_value(&text, style, tag, &inside(tag))));
                }
                Event::SequenceStart(anchor, tag) => {
                    let at = inside(tag.as_ref().map(|tag| tag.suffix.as_str()));
                    let items = std::iter::from_fn(|| self.node(&at).transpose());
                    break (anchor, Some(items.collect::<Result<Vec<_>, _>>()?.into()));
                }
                Event::MappingStart(anchor, tag) => {
                    let at = inside(tag.as_ref().map(|tag| tag.suffix.as_str()));
                    break (anchor, Some(self.mapping(&at)?));
                }
                Event::Alias(anchor) => {
                    let known = self.anchors.get(&anchor).cloned();
                    let (value, depth) =
                        known.ok_or_else(|| self.refuse("has an alias inside its own anchor"))?;
                    self.reach(at.depth + depth)?;
                    let secret = value.as_str().filter(|_| at.is_secret).map(marks::secret);
                    break (0, Some(secret.unwrap_or(value)));
                }
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => break (0, None),
                _ => {}
            }
        };
        if let Some(value) = value.as_ref().filter(|_| anchor != 0) {
            self.anchors.insert(anchor, (value.clone(), self.deepest - at.depth));
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(value)
    }

    fn reach(&mut self, depth: usize) -> Result<(), Refusal> {
        self.deepest = self.deepest.max(depth);
        match depth > MAX_DEPTH {
            true => Err(self.refuse(format!("nests more than {MAX_DEPTH} deep"))),
            false => Ok(()),
        }
    }

    fn mapping(&mut self, at: &Position) -> Result<Value, Refusal> {
        let (mut merged, mut own) = (Map::new(), Map::new());
        let of_key = Position { is_secret: false, is_literal: true, ..at.clone() };
        while let Some(key) = self.node(&of_key)? {
            if key.as_object().is_some() {
                return Err(self.refuse("has a value that starts with `{` and needs quotes"));
            }
            let name = key.as_str().unwrap_or_default();
            let is_secret = at.is_secret || is_secret_name(name);
            let of_value = Position { name: name.into(), is_secret, ..at.clone() };
            let value = self.node(&of_value)?.unwrap_or_else(|| ().into());
            if name != "<<" {
                own.insert(key, value);
                continue;
            }
            let list = value.downcast_object_ref::<Vec<Value>>();
            // The first mapping of a list wins.
            for source in list.map_or(std::slice::from_ref(&value), Vec::as_slice).iter().rev() {
                let source = source.downcast_object_ref::<Map>();
                let source = source.ok_or_else(|| self.refuse("has a `<<` without a mapping"))?;
                self.merged += source.len() + 1;
                if self.merged > MAX_MERGED {
                    return Err(self.refuse(format!("merges more than {MAX_MERGED} entries")));
                }
                merged.extend(source.clone());
            }
        }
        if let Some(name) = own.contains_key(&Value::from("__ansible_vault")).then_some(&at.name) {
            return Ok(Unknown::new(&plain_name(name), Cause::Vaulted).into());
        }
        merged.extend(own);
        Ok(Value::from_object(merged))
    }
}

fn scalar_value(text: &str, style: ScalarStyle, tag: Option<&str>, at: &Position) -> Value {
    if matches!(tag, Some("vault" | "vault-encrypted")) {
        return Unknown::new(&plain_name(&at.name), Cause::Vaulted).into();
    }
    let has_type = match tag {
        None | Some("unsafe") => style == ScalarStyle::Plain,
        Some(tag) => tag != "str",
    };
    match has_type.then(|| scalar::typed(text)).flatten() {
        Some(value) if at.is_secret && value.is_number() => marks::secret(&value.to_string()),
        Some(value) => value,
        None if !at.is_literal && has_tags(text) => {
            let (name, text) = (plain_name(&at.name).into(), text.into());
            Value::from_object(Deferred { name, text, is_secret: at.is_secret })
        }
        None if at.is_secret => marks::secret(text),
        None => text.into(),
    }
}

/// A key as a name that can stand in a placeholder.
fn plain_name(key: &str) -> String {
    key.replace(|it: char| !it.is_alphanumeric(), "_")
}
