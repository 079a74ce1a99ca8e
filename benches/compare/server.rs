//! Times keystrokes in one large file, alternating between gglint's server and ruff's.

use std::fs;
use std::path::Path;

use anyhow::Result;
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

pub fn run(bench: &Bench) -> Result<()> {
    let mut applications = vec![TYPICAL; 91];
    applications[3] = Application { tables: 5000, maps: 5000, ..TYPICAL };
    let root = bench.estate("editor", &applications, Dialect::Oracle)?;
    let file = root.join("dirprm/r3.prm");
    let text = fs::read_to_string(&file)?;
    let (folder, python) = (bench.scratch.join("editor-python"), python_modules(text.len())?);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("equal.py"), &python)?;

    let mut own = Editor::open(&bench.gglint, &root, &file, |it| it.contains("keyless-table"))?;
    let mut ruff = Editor::open(Path::new("ruff"), &folder, &folder.join("equal.py"), |_| true)?;
    let (maps, functions) = (lines_with(&text, "MAP"), lines_with(&python, "def "));
    let rng = &mut Rng::with_seed(1);
    let pick = |lines: &[usize], rng: &mut Rng| lines[rng.usize(..lines.len())];

    // There are three kinds of edit, and each ends by undoing itself. ruff gets the same keystrokes
    // in Python.
    let (mut kinds, mut ruff_times) = ([const { Vec::new() }; 3], Vec::new());
    for round in 0..4 {
        let typed = [MAP, PARAMETERS[round % 2]].into_iter().enumerate().map(|(kind, line)| {
            let python = &PYTHON[..line.len()];
            (kind, new_line(pick(&maps, rng), line), new_line(pick(&functions, rng), python))
        });
        let mut edits: Vec<_> = typed.collect();
        edits.extend(
            (0..25).map(|_| (2, typo(pick(&maps, rng), 12), typo(pick(&functions, rng), 5))),
        );
        for (kind, keys, python_keys) in edits {
            for (key, python_key) in keys.iter().zip(&python_keys) {
                kinds[kind].push(own.edit(key)?);
                ruff_times.push(ruff.edit(python_key)?);
            }
        }
    }

    println!("{} kB of parameters, {} kB of Python\n", text.len() / 1000, python.len() / 1000);
    println!("| Request | Median | 95th percentile |\n|---|---|---|");
    row(&format!("Edit to diagnostics, all {} keystrokes", ruff_times.len()), kinds.concat());
    row("The same in `ruff server`", ruff_times);
    let names = ["Typing a new MAP", "Typing a parameter", "Changing a table's name"];
    names.into_iter().zip(kinds).for_each(|(name, times)| row(name, times));

    let before = own.memory()?;
    for key in (0..5_000).flat_map(|_| typo(pick(&maps, rng), 12)) {
        own.edit(&key)?;
    }
    let after = own.memory()?;
    for method in REQUESTS.split(' ') {
        let times = (0..100).map(|_| own.request(method, pick(&maps, rng), rng.usize(..60)));
        row(&format!("`{method}`"), times.collect::<Result<_>>()?);
    }
    println!(
        "\nResident memory: {before:.0} MB, {after:.0} MB after 10,000 more edits, and {:.0} MB \
         after the requests",
        own.memory()?
    );
    Ok(())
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
