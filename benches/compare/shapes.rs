//! Small projects in which one thing is repeated, to show any cost that grows faster than the input.
//!
//! `shapes.txt` describes them:
//!
//! | Line | Meaning |
//! |---|---|
//! | `== Name, 200: check; diff` | Starts a shape. It is timed with 200 and 2,000 of the thing. |
//! | `-- path` | Starts a file. With `{i}` in the path, there is one for each repeat. |
//! | `* text` | A run of such lines is repeated |
//!
//! `{i}` counts the repeats from 0 and `{j}` from 1, and `{n}` is their number. `{v}` is 1, but 0 in
//! the old version that `diff` compares with.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::{Bench, print_growth, run};

const SHAPES: &str = include_str!("shapes.txt");

/// Prints a row of the scaling table for each shape and command.
pub fn print_rows(bench: &Bench) -> Result<()> {
    for shape in SHAPES.split("== ").skip(1) {
        let (heading, files) = shape.split_once('\n').context("a shape has no files")?;
        let (name, commands) = heading.split_once(": ").context("a shape has no commands")?;
        let (name, count) = name.rsplit_once(", ").context("a shape has no size")?;
        let count: usize = count.parse()?;
        let root = bench.scratch.join("shape");
        _ = fs::remove_dir_all(&root);
        for (size, count) in [("one", count), ("ten", count * 10)] {
            for version in ["0", "1"] {
                let files = files.replace("{n}", &count.to_string()).replace("{v}", version);
                write(&root.join(size).join(version), &files, count)?;
            }
        }
        let folders = ["one/1", "ten/1"].map(|folder| root.join(folder));
        for command in commands.split("; ") {
            let runs = folders.each_ref().map(|it| run(&bench.gglint, it, arguments(command)));
            print_growth(&format!("{name}, from {count}: `{command}`"), runs, 3)?;
        }
    }
    Ok(())
}

/// Spells out a command so that it changes no parameter file.
fn arguments(command: &str) -> &str {
    match command {
        "check --fix" => "check --diff --unsafe-fixes",
        "diff" => "diff ../0 .",
        "format" => "format --diff",
        _ => command,
    }
}

fn write(root: &Path, files: &str, count: usize) -> Result<()> {
    let numbered = |text: &str, at: usize| {
        text.replace("{i}", &at.to_string()).replace("{j}", &(at + 1).to_string())
    };
    for file in format!("\n{files}").split("\n-- ").skip(1) {
        let lines: Vec<_> = file.lines().collect();
        let (path, lines) = lines.split_first().context("a file has no path")?;
        let mut text = String::new();
        for run in lines.chunk_by(|a, b| a.starts_with("* ") == b.starts_with("* ")) {
            let lines = run.iter().flat_map(|line| [line.strip_prefix("* ").unwrap_or(line), "\n"]);
            let block: String = lines.collect();
            match run[0].starts_with("* ") {
                true => text.extend((0..count).map(|at| numbered(&block, at))),
                false => text += &block,
            }
        }
        for at in 0..if path.contains("{i}") { count } else { 1 } {
            let path = root.join(numbered(path, at));
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, numbered(&text, at))?;
        }
    }
    Ok(())
}
