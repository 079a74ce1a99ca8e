//! Runs the samples in the README and in the manual.
//!
//! Each page has its own copy of `examples/`, committed to git. A `console` block shows `$ gglint`
//! commands with what they print there, and `GGLINT_REGENERATE=1` rewrites it. A `diff` block
//! changes the copy for the next `console` block. The commands in an `sh` block name the reader's
//! own files, so only their arguments are checked.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::common::{Project, Run, regenerates};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Block {
    language: String,
    text: String,
    /// Its place in the page, with the fences.
    range: Range<usize>,
}

/// Each page's path and text. The rules' pages are left to the tests of their examples.
fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|it| it == "md"));
    manual.chain([Path::new(ROOT).join("README.md")]).map(|path| {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        (path, text)
    })
}

fn fenced_blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (event, range) in Parser::new(page).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                blocks.push(Block { language: language.to_string(), text: String::new(), range });
            }
            (Event::Text(text), Some(block)) if block.range.contains(&range.start) => {
                block.text += &text;
            }
            _ => {}
        }
    }
    blocks
}

fn committed_examples() -> Project {
    let project = Project::new("");
    project.copy_from(&Path::new(ROOT).join("examples"));
    ["init", "add .", "commit -m examples"].into_iter().for_each(|args| project.git(args));
    project
}

/// The arguments of a shell command that starts gglint, up to any redirection.
fn arguments(command: &str) -> Option<Vec<String>> {
    let rest = ["gglint ", "cargo run -- "].iter().find_map(|it| command.strip_prefix(it))?;
    let words = shlex::split(rest).unwrap_or_else(|| panic!("bad quoting in {command}"));
    Some(words.into_iter().take_while(|word| !word.starts_with(['>', '<', '|'])).collect())
}

/// The console block as it should read.
fn replay(project: &Project, block: &Block) -> String {
    assert!(block.text.starts_with("$ "), "a console block starts with a command: {}", block.text);
    let mut text = "```console\n".to_owned();
    for command in block.text.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let arguments = arguments(command).unwrap_or_else(|| panic!("{command} is not gglint"));
        let run = Run::of(project.command("").args(arguments));
        assert!(matches!(run.status, 0 | 1), "{command}: {run:#?}");
        text += &format!("$ {command}\n{}{}", run.stdout, run.stderr);
    }
    text + "```"
}

#[test]
fn console_samples_show_what_gglint_prints() {
    let mut replayed = 0;
    for (path, page) in pages().filter(|(_, page)| page.contains("```console")) {
        let project = committed_examples();
        let (mut fresh, mut copied_to) = (String::new(), 0);
        for block in fenced_blocks(&page) {
            if block.language == "diff" {
                project.write(".git/sample.diff", &block.text);
                project.git("apply --index --ignore-whitespace .git/sample.diff");
            } else if block.language == "console" {
                fresh += &page[copied_to..block.range.start];
                fresh += &replay(&project, &block);
                copied_to = block.range.end;
                replayed += 1;
                project.git("reset --hard");
            }
        }
        fresh += &page[copied_to..];
        if fresh != page {
            let changes = similar::TextDiff::from_lines(&page, &fresh).unified_diff().to_string();
            assert!(regenerates(), "GGLINT_REGENERATE=1 rewrites {}:\n{changes}", path.display());
            fs::write(path, fresh).unwrap();
        }
    }
    assert!(replayed > 0);
}

#[test]
fn shell_samples_have_valid_arguments() {
    let project = Project::new("");
    // gglint parses what stands before `--help`, and then stops without reading any file.
    let parse = |arguments| Run::of(project.command("").args::<Vec<_>, _>(arguments).arg("--help"));
    for mistake in ["gglint chek", "gglint check --fixx", "gglint check --release 7 dirprm"] {
        assert_eq!(parse(arguments(mistake).unwrap()).status, 2, "{mistake}");
    }

    let mut checked = 0;
    for (path, page) in pages() {
        for block in fenced_blocks(&page).iter().filter(|block| block.language == "sh") {
            for run in block.text.lines().filter_map(arguments).map(parse) {
                assert_eq!(run.status, 0, "{}:\n{}{}", path.display(), block.text, run.stderr);
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_readmes_first_command_finds_both_faults() {
    let project = Project::new("");
    let run = Run::of(project.command("check examples").current_dir(ROOT));
    run.expect(1, "[handlecollisions-unbounded]").expect(1, "[keyless-lob-table]");
}

#[test]
fn each_help_has_exit_statuses_and_valid_examples() {
    let project = Project::new("");
    let help = |words: &[String]| Run::of(project.command("").args(words).arg("--help"));
    let (mut commands, mut seen) = (vec![Vec::new()], 0);
    while let Some(command) = commands.pop() {
        let text = help(&command).stdout;
        assert!(command.is_empty() || text.contains("\nExit status:\n"), "{text}");
        let (_, examples) = text.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{text}"));
        for line in examples.lines() {
            assert_eq!(help(&arguments(line.trim()).unwrap()).status, 0, "{line}");
        }
        let listed = text.lines().skip_while(|&line| line != "Commands:").skip(1);
        // The wrapped end of a description is indented further than a command's name.
        let names = listed
            .map_while(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|&name| !matches!(name, "" | "help"));
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        seen += 1;
    }
    assert!(seen > 10);
}
