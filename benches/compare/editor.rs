//! Types into a language server, as an editor does, and times its answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// An edit that replaces the text between two positions, each a line and a column.
pub struct Keystroke {
    pub from: (usize, usize),
    pub to: (usize, usize),
    pub typed: String,
}

pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u64,
    requests: u64,
}

impl Editor {
    /// Opens a file in a workspace, and waits for diagnostics that `is_ready` accepts.
    pub fn open(
        program: &Path,
        root: &Path,
        file: &Path,
        mut is_ready: impl FnMut(&Value) -> bool,
    ) -> Result<Self> {
        let mut server = Command::new(program)
            .arg("server")
            .current_dir(root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = BufReader::new(server.stdout.take().context("no output")?);
        let mut editor = Self {
            server,
            output,
            uri: format!("file://{}", file.display()),
            version: 1,
            requests: 0,
        };
        let folders = json!([{ "uri": format!("file://{}", root.display()), "name": "root" }]);
        let capabilities = json!({
            "textDocument": {
                "publishDiagnostics": { "codeDescriptionSupport": true },
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            },
            "window": { "showDocument": { "support": true } },
        });
        let params = json!({ "capabilities": capabilities, "workspaceFolders": folders });
        editor.ask("initialize", params, "")?;
        editor.send(json!({ "method": "initialized", "params": {} }))?;
        let document = json!({ "uri": editor.uri, "languageId": "", "version": 1, "text": std::fs::read_to_string(file)? });
        editor.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        )?;
        loop {
            let (text, _) = editor.receive(|text| text.contains("publishDiagnostics"))?;
            if is_ready(&serde_json::from_str::<Value>(&text)?["params"]) {
                return Ok(editor);
            }
        }
    }

    /// Sends an edit, and gives the milliseconds until the new diagnostics arrive. Those of files
    /// that are not open have no version, and are passed over.
    pub fn edit(&mut self, Keystroke { from, to, typed }: &Keystroke) -> Result<f64> {
        self.version += 1;
        let [start, end] =
            [from, to].map(|(line, character)| json!({ "line": line, "character": character }));
        let params = json!({
            "textDocument": { "uri": self.uri, "version": self.version },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": typed }],
        });
        let (start, version) = (Instant::now(), format!("\"version\":{}", self.version));
        self.send(json!({ "method": "textDocument/didChange", "params": params }))?;
        let (_, end) = self.receive(|text| text.contains(&version))?;
        Ok((end - start).as_secs_f64() * 1e3)
    }

    /// Sends a request about a place in the open file, and gives the milliseconds until the answer
    /// arrives. The answer must hold `expected`, so that a refusal is never timed.
    pub fn request(
        &mut self,
        method: &str,
        (line, character): (usize, usize),
        expected: &str,
    ) -> Result<f64> {
        let lines = if matches!(method, "inlayHint" | "rangeFormatting") { 60 } else { 1 };
        let at = |line, character| json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri },
            "position": at(line, character),
            "range": { "start": at(line, 0), "end": at(line + lines, 0) },
            "options": { "tabSize": 2, "insertSpaces": true },
            "newName": "renamed",
            "query": "stamp",
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
        });
        let group = if method.starts_with("workspace/") { "" } else { "textDocument/" };
        self.ask(&format!("{group}{method}"), params, expected)
    }

    /// The server's resident memory in megabytes. This works only on Linux.
    pub fn memory(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id()))?;
        let mut words = status.split_whitespace().skip_while(|word| *word != "VmRSS:");
        Ok(words.nth(1).context("no VmRSS")?.parse::<f64>()? * 1024.0 / 1e6)
    }

    fn ask(&mut self, method: &str, params: Value, expected: &str) -> Result<f64> {
        self.requests += 1;
        let (start, id) = (Instant::now(), format!("request {}.", self.requests));
        self.send(json!({ "id": id, "method": method, "params": params }))?;
        let (text, end) = self.receive(|text| text.contains(&id))?;
        ensure!(text.contains("\"result\"") && text.contains(expected), "{method}: {text}");
        Ok((end - start).as_secs_f64() * 1e3)
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let text = message.to_string();
        let input = self.server.stdin.as_mut().context("no input")?;
        Ok(input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes())?)
    }

    /// The next wanted message, and when it arrived. The message is not parsed, because parsing
    /// would count towards the time.
    fn receive(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<(String, Instant)> {
        loop {
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") {
                ensure!(self.output.read_line(&mut head)? > 0, "the server stopped");
            }
            let mut body = vec![0; head.split_whitespace().nth(1).context("no length")?.parse()?];
            self.output.read_exact(&mut body)?;
            let (arrived, text) = (Instant::now(), String::from_utf8(body)?);
            if is_wanted(&text) {
                return Ok((text, arrived));
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // gglint removes its temporary files when it is asked to stop.
        _ = self.ask("shutdown", Value::Null, "");
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
