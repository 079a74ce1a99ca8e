//! Compiles the text of a grammar into a nondeterministic automaton.

use crate::Result;
use crate::fact::ValueKind;
use crate::read::Data;

pub enum Token {
    End,
    Keyword { text: String, is_quoted: bool, option: Option<usize> },
    Value { label: String, kind: ValueKind, range: Option<(i64, i64)> },
    Equals,
    Group(usize),
}

pub struct Step {
    pub token: Token,
    /// The entry whose grammar holds the step.
    pub owner: usize,
    pub is_offered: bool,
    /// The node that the step leads to.
    pub next: usize,
}

/// A state of the automaton. It offers its own step, and the steps of the nodes in `leads`, which
/// are reached without consuming an argument.
#[derive(Default)]
struct Node {
    step: Option<usize>,
    leads: Vec<usize>,
}

pub struct Automaton<'a> {
    data: &'a Data,
    nodes: Vec<Node>,
    pub steps: Vec<Step>,
    /// False while the forms after a `||` are added.
    is_offered: bool,
}

/// The node at which the arguments may end.
const END: usize = 0;

type Tokens<'a> = std::iter::Peekable<std::vec::IntoIter<&'a str>>;

impl<'a> Automaton<'a> {
    pub fn new(data: &'a Data) -> Self {
        let end = Step { token: Token::End, owner: 0, is_offered: true, next: END };
        Self {
            data,
            nodes: vec![Node { step: Some(0), leads: Vec::new() }],
            steps: vec![end],
            is_offered: true,
        }
    }

    /// Adds the grammar of an entry, and returns its first node.
    pub fn add(&mut self, entry: usize) -> Result<usize> {
        let start = self.node();
        let end = self.text(&self.data.entries[entry].syntax, entry, start)?;
        self.lead(end, END);
        Ok(start)
    }

    /// The steps that may be taken from a node, in the order written.
    pub fn choices(&self, node: usize) -> Vec<usize> {
        let mut seen = std::collections::BTreeSet::new();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                pending.extend(&self.nodes[node].leads);
            }
        }
        seen.into_iter().filter_map(|node| self.nodes[node].step).collect()
    }

    fn node(&mut self) -> usize {
        self.nodes.push(Node::default());
        self.nodes.len() - 1
    }

    fn lead(&mut self, from: usize, to: usize) {
        self.nodes[from].leads.push(to);
    }

    // Each method below adds a part that starts at the node `from`, and returns its last node.

    fn step(&mut self, token: Token, owner: usize, from: usize) -> usize {
        let (node, next) = (self.node(), self.node());
        self.nodes[node].step = Some(self.steps.len());
        self.steps.push(Step { token, owner, is_offered: self.is_offered, next });
        self.lead(from, node);
        next
    }

    fn text(&mut self, text: &'a str, owner: usize, from: usize) -> Result<usize> {
        self.choice(&mut tokens(text).into_iter().peekable(), None, owner, from)
    }

    fn choice(
        &mut self,
        tokens: &mut Tokens<'a>,
        closer: Option<&str>,
        owner: usize,
        from: usize,
    ) -> Result<usize> {
        let end = self.node();
        let mut last = from;
        let was_offered = self.is_offered;
        loop {
            match tokens.next() {
                token if token == closer => {
                    self.lead(last, end);
                    self.is_offered = was_offered;
                    return Ok(end);
                }
                None => return Err("a bracket is not closed".into()),
                Some(bar @ ("|" | "||")) => {
                    self.is_offered &= bar == "|";
                    self.lead(last, end);
                    last = from;
                }
                Some(token) => {
                    let start = self.node();
                    self.lead(last, start);
                    last = self.item(token, tokens, owner, start)?;
                    if tokens.next_if_eq(&"...").is_some() {
                        self.lead(last, start);
                    }
                }
            }
        }
    }

    fn item(
        &mut self,
        token: &'a str,
        tokens: &mut Tokens<'a>,
        owner: usize,
        from: usize,
    ) -> Result<usize> {
        match token {
            "{" => self.choice(tokens, Some("}"), owner, from),
            "[" => {
                let end = self.choice(tokens, Some("]"), owner, from)?;
                self.lead(from, end);
                Ok(end)
            }
            "(" => {
                let inner = self.node();
                let end = self.choice(tokens, Some(")"), owner, inner)?;
                self.lead(end, END);
                Ok(self.step(Token::Group(inner), owner, from))
            }
            "=" => Ok(self.step(Token::Equals, owner, from)),
            "}" | "]" | ")" | "..." => Err(format!("stray `{token}`")),
            _ if token.starts_with('<') => self.value(token.trim_matches(['<', '>']), owner, from),
            _ => match self.data.option(owner, token)? {
                Some(option) => self.option(option, owner, from),
                None => {
                    let text = token.trim_matches('\'').to_owned();
                    let token = Token::Keyword { is_quoted: text != token, text, option: None };
                    Ok(self.step(token, owner, from))
                }
            },
        }
    }

    /// Adds an option under its name and each alias, followed by its arguments.
    fn option(&mut self, option: usize, owner: usize, from: usize) -> Result<usize> {
        let raw = &self.data.entries[option];
        let arguments = self.node();
        for name in [raw.name.as_str()].into_iter().chain(raw.words("alias")) {
            let (text, is_quoted) = (name.into(), raw.is_quoted);
            let token = Token::Keyword { text, is_quoted, option: Some(option) };
            let end = self.step(token, owner, from);
            if let Some(step) = self.steps.last_mut() {
                step.is_offered &= name == raw.name && !name.starts_with('_');
            }
            self.lead(end, arguments);
        }
        self.text(&raw.syntax, option, arguments)
    }

    /// Adds a choice between the options of `owner` that its grammar does not mention by name.
    fn any_option(&mut self, owner: usize, from: usize) -> Result<usize> {
        let entries = &self.data.entries;
        let placed = tokens(&entries[owner].syntax);
        let end = self.node();
        for &option in &entries[entries[owner].scope].options {
            if !placed.contains(&entries[option].name.as_str()) {
                let last = self.option(option, owner, from)?;
                self.lead(last, end);
            }
        }
        Ok(end)
    }

    fn value(&mut self, text: &'a str, owner: usize, from: usize) -> Result<usize> {
        let (label, kind) = text.split_once(':').unwrap_or((text, text));
        let range = kind
            .split_once("..")
            .and_then(|(low, high)| Some((low.parse().ok()?, high.parse().ok()?)));
        let known = ValueKind::KEYS.into_iter().find(|&(_, key)| key == kind);
        let kind = match (kind, known) {
            // The parser takes this part out before the arguments are matched.
            ("parsed", _) => return Ok(from),
            ("option", _) => return self.any_option(owner, from),
            (_, Some((kind, _))) => kind,
            _ if range.is_some() => ValueKind::Integer,
            _ if let Some(fragment) = self.data.fragments.get(kind) => {
                return self.text(fragment, owner, from);
            }
            _ if let Some(path) = kind.strip_suffix(".option") => {
                return self.any_option(self.data.at(path)?, from);
            }
            _ if let Some(path) = kind.strip_suffix(".args") => {
                let other = self.data.at(path)?;
                return self.text(&self.data.entries[other].syntax, other, from);
            }
            _ if label == text => ValueKind::Text,
            _ => return Err(format!("unknown type in <{text}>")),
        };
        Ok(self.step(Token::Value { label: label.into(), kind, range }, owner, from))
    }
}

/// Splits a grammar into tokens. Commas and semicolons are only for display, because the parser
/// drops them from statements.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', ',', ';']);
        let length = match rest.chars().next() {
            None => return tokens,
            Some('<') => rest.find('>').map_or(rest.len(), |end| end + 1),
            _ if rest.starts_with("||") => 2,
            Some('[' | ']' | '{' | '}' | '(' | ')' | '|' | '=') => 1,
            _ if rest.starts_with("...") => 3,
            _ => rest.find(|c| " ,;[]{}()|=<".contains(c)).unwrap_or(rest.len()),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
}

/// An entry's grammar as users see it: without types, paths or the forms after `||`, and with
/// the arguments of the options that it names.
pub fn display(data: &Data, entry: usize) -> String {
    let raw = &data.entries[entry];
    let mut rest = raw.syntax.split(" || ").next().unwrap_or_default();
    let mut shown = String::new();
    for token in tokens(rest) {
        let (before, after) = rest.split_once(token).unwrap_or_default();
        rest = after;
        shown += before;
        let inner = token.trim_matches(['<', '>']);
        shown += &match inner.split_once(':') {
            Some((label, range)) if range.contains("..") => format!("<{label} {range}>"),
            Some((label, _)) => format!("<{label}>"),
            _ if inner.ends_with(".option") => "<option>".into(),
            _ if let Some(Ok(other)) = inner.strip_suffix(".args").map(|path| data.at(path)) => {
                display(data, other)
            }
            _ if let Ok(Some(option)) = data.option(entry, token) => {
                let name = &data.entries[option].name;
                format!("{name} {}", display(data, option)).trim_end().into()
            }
            _ => token.into(),
        };
    }
    shown + rest
}
