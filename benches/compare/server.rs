//! Times keystrokes and requests in large files. In the first, gglint's server and ruff's take turns.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::editor::{Editor, Keystroke};
use crate::estate::{Application, Dialect};
use crate::measure::percentile;
use crate::{Bench, TYPICAL, python_library};

const MAP: &str =
    "MAP app3.extra, TARGET app3_dr.extra, COLMAP (USEDEFAULTS, note = @STRUP (note));";
const PARAMETERS: [&str; 2] = ["NOHANDLECOLLISIONS", "REPERROR (1403, DISCARD)"];
const PYTHON: &str =
    "extra = sorted(map(str.upper, dir()), key=len, reverse=True)[:100] or [None] * 10";

const REQUESTS: &str = "hover completion signatureHelp definition references documentHighlight \
                        inlayHint codeAction foldingRange documentSymbol semanticTokens/full";

/// A debug build only shows that the section runs, so it divides every size by this.
const SHRINK: usize = if cfg!(debug_assertions) { 25 } else { 1 };
const LARGE: Application = Application { tables: 5000 / SHRINK, maps: 5000 / SHRINK, ..TYPICAL };
/// The server starts to check the workspace after 300 ms without an edit.
const PAUSE: Duration = Duration::from_millis(305);

/// A Replicat that is open in gglint's server, in an estate of typical applications.
struct Replicat {
    editor: Editor,
    text: String,
    /// The lines that start a MAP.
    maps: Vec<usize>,
    /// The lines that have a warning about a keyless table.
    keyless: Vec<usize>,
}

impl Replicat {
    /// Waits until the definitions have loaded and the workspace has been checked once.
    fn open(bench: &Bench, name: &str, number: usize, application: Application) -> Result<Self> {
        let mut applications = vec![TYPICAL; (91 / SHRINK).max(number + 1)];
        applications[number] = application;
        let root = bench.estate(name, &applications, Dialect::Oracle)?;
        let file = root.join(format!("dirprm/r{number}.prm"));
        let (mut keyless, mut has_other_files) = (Vec::new(), false);
        let editor = Editor::open(&bench.gglint, &root, &file, |published| {
            let all = published["diagnostics"].as_array().into_iter().flatten();
            let lines = all.filter(|it| it["code"] == "keyless-table");
            let lines = lines.filter_map(|it| it["range"]["start"]["line"].as_u64());
            match published["version"].is_null() {
                true => has_other_files = true,
                false => keyless = lines.map(|line| line as usize).collect(),
            }
            has_other_files && !keyless.is_empty()
        })?;
        let text = fs::read_to_string(&file)?;
        Ok(Self { editor, maps: lines_with(&text, "MAP"), text, keyless })
    }

    /// Types a letter into some tables' names, and deletes it.
    fn mistype(&mut self, names: usize, rng: &mut Rng) -> Result<Vec<f64>> {
        let keys = (0..names).flat_map(|_| typo(pick(&self.maps, rng), 12));
        keys.map(|key| self.editor.edit(&key)).collect()
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    // The fourth application has a HANDLECOLLISIONS that is never turned off.
    let mut usual = Replicat::open(bench, "editor", 3, LARGE)?;
    beside_ruff(bench, &mut usual, rng)?;

    let mut times = Vec::new();
    for _ in 0..25 / SHRINK {
        thread::sleep(PAUSE);
        times.extend(usual.mistype(2, rng)?);
    }
    row("An edit while the workspace is being checked", times);

    let keyless = Application { keyless_percent: 100, ..LARGE };
    let wide = Application { tables: 50_000 / SHRINK, maps: 20, wildcards: 0, ..TYPICAL };
    for (name, title, application) in [
        ("editor-findings", format!("An edit with {} findings", keyless.maps), keyless),
        ("editor-wildcard", format!("An edit with one wildcard over {} tables", wide.tables), wide),
    ] {
        let mut replicat = Replicat::open(bench, name, 0, application)?;
        // The last MAP is the wildcard, and a typo there would leave it no tables.
        replicat.maps.pop();
        let mut times = replicat.mistype(100 / SHRINK, rng)?;
        for key in new_line(pick(&replicat.maps, rng), MAP) {
            times.push(replicat.editor.edit(&key)?);
        }
        row(&title, times);
    }

    let before = usual.editor.memory()?;
    let edits = usual.mistype(1000 / SHRINK, rng)?.len();
    let after = usual.editor.memory()?;
    requests(&mut usual, rng)?;
    println!(
        "\nResident memory: {before:.0} MB, {after:.0} MB after {edits} more edits, and {:.0} MB \
         after the requests",
        usual.editor.memory()?
    );
    Ok(())
}

/// There are three kinds of edit, and each ends by undoing itself. ruff gets the same keystrokes in
/// as much Python.
fn beside_ruff(bench: &Bench, own: &mut Replicat, rng: &mut Rng) -> Result<()> {
    let (folder, python) = (bench.scratch.join("editor-python"), python_modules(own.text.len())?);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("equal.py"), &python)?;
    let mut ruff = Editor::open(Path::new("ruff"), &folder, &folder.join("equal.py"), |_| true)?;
    let (maps, functions) = (&own.maps, &lines_with(&python, "def "));

    let (mut kinds, mut ruff_times) = ([const { Vec::new() }; 3], Vec::new());
    for round in 0..4_usize.div_ceil(SHRINK) {
        let typed = [MAP, PARAMETERS[round % 2]].into_iter().enumerate().map(|(kind, line)| {
            let python = &PYTHON[..line.len()];
            (kind, new_line(pick(maps, rng), line), new_line(pick(functions, rng), python))
        });
        let mut edits: Vec<_> = typed.collect();
        edits
            .extend((0..25).map(|_| (2, typo(pick(maps, rng), 12), typo(pick(functions, rng), 5))));
        for (kind, keys, python_keys) in edits {
            for (key, python_key) in keys.iter().zip(&python_keys) {
                kinds[kind].push(own.editor.edit(key)?);
                ruff_times.push(ruff.edit(python_key)?);
            }
        }
    }

    println!("{} kB of parameters, {} kB of Python\n", own.text.len() / 1000, python.len() / 1000);
    println!("| Request | Median | 95th percentile |\n|---|---|---|");
    row(&format!("Edit to diagnostics, all {} keystrokes", ruff_times.len()), kinds.concat());
    row("The same in `ruff server`", ruff_times);
    let names = ["Typing a new MAP", "Typing a parameter", "Changing a table's name"];
    names.into_iter().zip(kinds).for_each(|(name, times)| row(name, times));
    Ok(())
}

fn requests(Replicat { editor, text, maps, keyless }: &mut Replicat, rng: &mut Rng) -> Result<()> {
    for method in REQUESTS.split(' ') {
        let place = |rng: &mut Rng| (pick(maps, rng), rng.usize(..60));
        repeat(&format!("`{method}`"), || editor.request(method, place(rng), ""))?;
    }
    keyless.retain(|line| maps.contains(line));
    let call = *lines_with(text, "#audited").first().context("no macro is called")?;
    for (name, method, lines, expected) in [
        ("`codeAction` on a keyless table", "codeAction", &keyless[..], "Add KEYCOLS"),
        ("`formatting`", "formatting", &maps[..], "\"result\":["),
        ("`rangeFormatting`", "rangeFormatting", &maps[..], "\"result\":["),
        ("`rename` of a macro in every file", "rename", &[call][..], "#renamed"),
        ("`workspace/symbol`", "workspace/symbol", &[call][..], "#stamp"),
    ] {
        repeat(name, || editor.request(method, (pick(lines, rng), 2), expected))?;
    }
    Ok(())
}

/// Times a request 100 times, or for two seconds if it is slow.
fn repeat(name: &str, mut request: impl FnMut() -> Result<f64>) -> Result<()> {
    let start = Instant::now();
    let rounds = (0..100 / SHRINK).take_while(|&at| at < 3 || start.elapsed().as_secs() < 2);
    row(name, rounds.map(|_| request()).collect::<Result<_>>()?);
    Ok(())
}

fn pick(lines: &[usize], rng: &mut Rng) -> usize {
    lines[rng.usize(..lines.len())]
}

fn row(name: &str, times: Vec<f64>) {
    let [median, slow] = [50, 95].map(|percent| percentile(times.clone(), percent));
    println!("| {name} | {median:.1} ms | {slow:.1} ms |");
}

/// Joins whole modules of Python's standard library, up to `size` bytes.
fn python_modules(size: usize) -> Result<String> {
    let mut modules: Vec<_> =
        fs::read_dir(python_library()?)?.flatten().map(|it| it.path()).collect();
    modules.retain(|it| it.extension().is_some_and(|it| it == "py"));
    modules.sort();
    let mut python = String::new();
    for module in modules.iter().flat_map(fs::read_to_string) {
        python += if python.len() + module.len() <= size { &module } else { "" };
    }
    Ok(python)
}

fn lines_with(text: &str, start: &str) -> Vec<usize> {
    text.lines().enumerate().filter(|(_, it)| it.starts_with(start)).map(|(at, _)| at).collect()
}

/// Opens a line, types it one character at a time, and deletes it.
fn new_line(line: usize, text: &str) -> Vec<Keystroke> {
    let insert = |column, typed: char| Keystroke {
        from: (line, column),
        to: (line, column),
        typed: typed.into(),
    };
    let delete = Keystroke { from: (line, 0), to: (line + 1, 0), typed: String::new() };
    let typed = text.chars().enumerate().map(|(column, character)| insert(column, character));
    [insert(0, '\n')].into_iter().chain(typed).chain([delete]).collect()
}

/// Types a letter into a name, and deletes it.
fn typo(line: usize, column: usize) -> Vec<Keystroke> {
    let from = (line, column);
    vec![
        Keystroke { from, to: from, typed: "x".into() },
        Keystroke { from, to: (line, column + 1), typed: String::new() },
    ]
}
