//! A small editor: it keeps its own copy of each open text, and the diagnostics that it was sent.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::common::{Project, Run};

/// Only a hung server takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub project: Project,
    /// Each open file's text and version.
    pub open: BTreeMap<String, (String, i64)>,
    /// The latest `publishDiagnostics` for each URI.
    pub published: BTreeMap<String, Value>,
    /// The file of each `publishDiagnostics`, in order.
    pub publications: Vec<String>,
    /// Every other notification and request from the server.
    pub messages: Vec<Value>,
    pub capabilities: Value,
    pub server: Child,
    pub input: Option<ChildStdin>,
    output: Receiver<Value>,
    last_id: i64,
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

impl Editor {
    /// Starts a server on a project, and opens its first file.
    pub fn new(files: &str) -> Self {
        Self::with(files, json!({}))
    }

    pub fn with(files: &str, capabilities: Value) -> Self {
        let mut editor = Self::start(Project::new(files), capabilities);
        editor.open(&gglint_rules::example::files(files)[0].0);
        editor
    }

    /// Starts a server with the project as the editor's folder, and opens no file.
    pub fn in_folder(files: &str) -> Self {
        let project = Project::new(files);
        let folders = json!([{"uri": Url::from_file_path(&project.root).unwrap(), "name": ""}]);
        Self::start_in(project, json!({}), folders)
    }

    pub fn start(project: Project, capabilities: Value) -> Self {
        Self::start_in(project, capabilities, Value::Null)
    }

    /// It takes code action literals, as every common editor does, unless `capabilities` says.
    fn start_in(project: Project, mut capabilities: Value, folders: Value) -> Self {
        let actions = &mut capabilities["textDocument"]["codeAction"];
        if actions.is_null() {
            *actions = json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}});
        }
        let mut command = project.command("server --stdio --clientProcessId=1");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut header = String::new();
            while reader.read_line(&mut header).unwrap() > 0 {
                if let Some(length) = header.strip_suffix("\r\n\r\n") {
                    let length = length.strip_prefix("Content-Length: ").unwrap();
                    let mut body = vec![0; length.parse().unwrap()];
                    reader.read_exact(&mut body).unwrap();
                    _ = sender.send(serde_json::from_slice(&body).unwrap());
                    header.clear();
                }
            }
        });
        let (open, published, messages) = Default::default();
        let mut editor = Self {
            project,
            open,
            published,
            publications: Vec::new(),
            messages,
            capabilities: Value::Null,
            input: server.stdin.take(),
            server,
            output,
            last_id: 0,
        };
        let answer = editor.request(
            "initialize",
            json!({"capabilities": capabilities, "workspaceFolders": folders}),
        );
        editor.capabilities = answer["capabilities"].clone();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.input.as_mut().unwrap().write_all(&frame).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Takes in one message, and gives it if it is a response.
    fn receive(&mut self) -> Option<Value> {
        let Ok(message) = self.output.recv_timeout(PATIENCE) else {
            panic!("the server went quiet, showing {:?}", self.shown());
        };
        match message["method"].as_str() {
            None => return Some(message),
            Some("textDocument/publishDiagnostics") => {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                self.publications.push(self.file(&uri));
                self.published.insert(uri, message["params"].clone());
            }
            Some(_) => {
                if let Some(id) = message.get("id") {
                    self.send(json!({"id": id, "result": null}));
                }
                self.messages.push(message);
            }
        }
        None
    }

    pub fn response(&mut self) -> Value {
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            assert_eq!(self.receive(), None);
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        let mut response = self.response();
        assert!(
            response["id"] == self.last_id && response.get("error").is_none(),
            "{method} {params}: {response}\n{:?}",
            self.open
        );
        response["result"].take()
    }

    /// The server sends every diagnostic that is due before it answers a request.
    pub fn settle(&mut self) {
        self.ask("untitled:none", "hover", json!({"position": {"line": 0, "character": 0}}));
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, file: &str) -> String {
        match file.contains(':') {
            true => file.to_owned(),
            false => Url::from_file_path(self.project.path(file)).unwrap().into(),
        }
    }

    pub fn file(&self, uri: &str) -> String {
        match Url::parse(uri).unwrap().to_file_path() {
            Ok(path) => gglint_project::paths::relative(&path, &self.project.root),
            Err(()) => uri.to_owned(),
        }
    }

    pub fn open(&mut self, file: &str) {
        self.open_with(file, &self.project.read(file));
    }

    pub fn open_with(&mut self, file: &str, text: &str) {
        self.open_as(file, "goldengate", text);
    }

    pub fn open_as(&mut self, file: &str, language: &str, text: &str) {
        self.open.insert(file.to_owned(), (text.to_owned(), 1));
        let item =
            json!({"uri": self.uri(file), "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, file: &str) {
        self.open.remove(file);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(file)}}));
    }

    pub fn text(&self, file: &str) -> &str {
        &self.open[file].0
    }

    fn width(&self, character: char) -> usize {
        if self.capabilities["positionEncoding"] == "utf-8" {
            character.len_utf8()
        } else {
            character.len_utf16()
        }
    }

    /// Every offset that a position can name, with that position.
    pub fn positions(&self, text: &str) -> impl Iterator<Item = (usize, (usize, usize))> {
        let mut next = (0, 0);
        let characters = text.char_indices().chain([(text.len(), ' ')]);
        let characters = characters.filter(|&(at, c)| c != '\n' || !text[..at].ends_with('\r'));
        characters.map(move |(at, c)| {
            let own = next;
            next = if "\r\n".contains(c) { (own.0 + 1, 0) } else { (own.0, own.1 + self.width(c)) };
            (at, own)
        })
    }

    pub fn position(&self, file: &str, offset: usize) -> Value {
        let (_, (line, character)) =
            self.positions(self.text(file)).find(|it| it.0 == offset).unwrap();
        json!({"line": line, "character": character})
    }

    /// It fails for a position that the text does not have.
    pub fn range(&self, text: &str, range: &Value) -> std::ops::Range<usize> {
        let offset = |at: &Value| {
            let is_it = |(_, (line, column)): &(usize, (usize, usize))| {
                at["line"] == *line && at["character"] == *column
            };
            self.positions(text).find(is_it).unwrap_or_else(|| panic!("no {at} in {text:?}")).0
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// The text of an open file under a range.
    pub fn slice(&self, file: &str, range: &Value) -> &str {
        &self.text(file)[self.range(self.text(file), range)]
    }

    pub fn change(&mut self, file: &str, changes: Value) {
        let version = &mut self.open.get_mut(file).unwrap().1;
        *version += 1;
        let version = *version;
        let document = json!({"uri": self.uri(file), "version": version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    pub fn edit(&mut self, file: &str, range: std::ops::Range<usize>, text: &str) {
        let (start, end) = (self.position(file, range.start), self.position(file, range.end));
        self.open.get_mut(file).unwrap().0.replace_range(range, text);
        self.change(file, json!([{"range": {"start": start, "end": end}, "text": text}]));
    }

    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.text(file).find(old).unwrap();
        self.edit(file, start..start + old.len(), new);
    }

    /// Applies a workspace edit as an editor does, opening the files that it changes.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let file = self.file(uri);
            if !self.open.contains_key(&file) {
                self.open(&file);
            }
            let edits = list(edits)
                .iter()
                .map(|it| (self.range(self.text(&file), &it["range"]), text(&it["newText"])));
            let mut edits: Vec<_> = edits.collect();
            edits.sort_by_key(|(range, _)| (range.start, range.end));
            assert!(edits.windows(2).all(|it| it[0].0.end <= it[1].0.start), "{edits:?} overlap");
            edits.into_iter().rev().for_each(|(range, text)| self.edit(&file, range, &text));
        }
    }

    /// Applies the action with this title at a place in `rshop.prm`, and gives it.
    #[track_caller]
    pub fn choose(&mut self, at: &str, title: &str) -> Value {
        let actions = self.ask_at("rshop.prm", "codeAction", at);
        let action = list(&actions).iter().find(|it| text(&it["title"]).contains(title));
        let action = action.unwrap_or_else(|| panic!("{:?}", each(&actions, "title")));
        self.apply(&action["edit"]);
        action.clone()
    }

    /// A `textDocument` request.
    #[track_caller]
    pub fn ask(&mut self, file: &str, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(file)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The same, with the parameters that any request at an offset needs.
    #[track_caller]
    pub fn ask_at_offset(&mut self, file: &str, method: &str, offset: usize) -> Value {
        let at = self.position(file, offset);
        let context = match method {
            "codeAction" => json!({"diagnostics": []}),
            "references" => json!({"includeDeclaration": true}),
            _ => Value::Null,
        };
        self.ask(
            file,
            method,
            json!({"position": at, "range": {"start": at, "end": at}, "context": context}),
        )
    }

    /// The same at the first match of `text`, where a `|` marks the cursor if it is not at the start.
    #[track_caller]
    pub fn ask_at(&mut self, file: &str, method: &str, text: &str) -> Value {
        let start =
            self.text(file).find(&text.replace('|', "")).unwrap_or_else(|| panic!("no {text}"));
        self.ask_at_offset(file, method, start + text.find('|').unwrap_or(0))
    }

    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.settle();
        self.published
            .get(&self.uri(file))
            .map(|it| list(&it["diagnostics"]).to_vec())
            .unwrap_or_default()
    }

    /// All the diagnostics that stand, each as `file:line rule`.
    pub fn findings(&mut self) -> Vec<String> {
        self.settle();
        self.shown()
    }

    /// Waits until these are all the diagnostics, as the check of the folders takes its time.
    pub fn wait_for(&mut self, findings: &[impl AsRef<str>]) {
        self.wait_until(|it| it.shown().iter().eq(findings.iter().map(AsRef::as_ref)));
    }

    fn shown(&self) -> Vec<String> {
        let each = self
            .published
            .iter()
            .flat_map(|(uri, it)| list(&it["diagnostics"]).iter().map(move |it| (uri, it)));
        let described = each.map(|(uri, it)| {
            let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!("{}:{line} {}", self.file(uri), it["code"].as_str().unwrap_or("-"))
        });
        described.collect()
    }

    /// Saves every open file, and compares the diagnostics with what `gglint check` finds in them.
    #[track_caller]
    pub fn assert_agrees_with_check(&mut self) {
        self.settle();
        self.open.iter().for_each(|(file, (text, _))| self.project.write(file, text));
        let run =
            Run::of(self.project.command("check --output-format json").args(self.open.keys()));
        // `check` refuses a file with no parameter left in it, which the editor goes on checking.
        let failures = list(&run.json()["summary"]["failures"]).to_vec();
        let is_refused = |uri: &str| {
            let is_own = |it: &&Value| it["file"] == self.file(uri);
            failures.iter().filter(is_own).any(|it| text(&it["message"]).starts_with("holds no"))
        };
        let (mut expected, mut shown) = (BTreeMap::new(), BTreeMap::new());
        for it in list(&run.json()["findings"]) {
            let at = |end: &str| {
                [&it[end]["line"], &it[end]["column"]].map(|it| it.as_u64().unwrap() as usize)
            };
            let place = (
                text(&it["file"]),
                at("start"),
                at("end"),
                text(&it["rule"]),
                text(&it["severity"]),
            );
            expected.entry(place).or_insert(text(&it["message"]));
        }
        for (uri, published) in self.published.iter().filter(|(uri, _)| !is_refused(uri)) {
            for it in list(&published["diagnostics"]) {
                let (file, content) = (self.file(uri), self.project.read(&self.file(uri)));
                let range = self.range(&content, &it["range"]);
                let at = |offset: usize| {
                    let before = content[..offset].replace("\r\n", "\n").replace('\r', "\n");
                    [
                        before.split('\n').count(),
                        before.chars().rev().take_while(|&c| c != '\n').count() + 1,
                    ]
                };
                let severity =
                    ["error", "warning", "info"][it["severity"].as_u64().unwrap() as usize - 1];
                let place =
                    (file, at(range.start), at(range.end), text(&it["code"]), severity.to_owned());
                shown.entry(place).or_insert(text(&it["message"]));
            }
        }
        assert_eq!(
            Vec::from_iter(shown.keys()),
            Vec::from_iter(expected.keys()),
            "{:?}",
            self.open
        );
        // The editor shows the first clauses of a message, and then its code and its environments.
        for (shown, message) in shown.values().zip(expected.values()) {
            let start = shown.lines().next().unwrap().split(" (OGG-").next().unwrap();
            let start = unquoted(start.split(" [in ").next().unwrap());
            assert!(
                !start.is_empty() && unquoted(message).starts_with(&start),
                "{shown}\n{message}"
            );
        }
    }
}

/// The editor shows quotes where the command line has backticks.
fn unquoted(message: &str) -> String {
    message.replace(['`', '"', '\''], "")
}

/// A string. `null` is empty.
pub fn text(value: &Value) -> String {
    if value.is_null() { String::new() } else { value.as_str().unwrap().to_owned() }
}

/// One field of each item of an array.
pub fn each(items: &Value, field: &str) -> Vec<String> {
    list(items).iter().map(|item| text(&item[field])).collect()
}

/// The items of an array. `null` has none.
pub fn list(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { value.as_array().unwrap() }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
