//! Times gglint beside ruff and squawk, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench compare -- [SECTION]...` runs some sections only.

mod editor;
mod estate;
mod measure;
mod pull;
mod server;
mod shapes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use estate::{Application, Dialect};
use measure::{Run, side_by_side};

const TYPICAL: Application = Application::TYPICAL;
const CHECK: &str = "check --output-format concise";
const CHECK_WITHOUT_DEFS: &str = "check --output-format concise --config no-defs.toml";

struct Bench {
    gglint: PathBuf,
    scratch: PathBuf,
}

type Section = fn(&Bench) -> Result<()>;

fn main() -> Result<()> {
    let sections: [(&str, Section); 4] = [
        ("yardsticks", Bench::yardsticks),
        ("server", server::run),
        ("commands", Bench::commands),
        ("scaling", Bench::scaling),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let bench = Bench {
        gglint: env!("CARGO_BIN_EXE_gglint").into(),
        // Inside this checkout, gglint would take its test cases for part of the same project.
        scratch: std::env::temp_dir().join("gglint-benchmark"),
    };
    for (name, section) in
        sections.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        section(&bench)?;
    }
    Ok(())
}

fn run<'a>(program: &'a (impl AsRef<Path> + ?Sized), folder: &'a Path, args: &'a str) -> Run<'a> {
    let args = args.split(' ').collect();
    Run { program: program.as_ref(), folder, args, environment: &[], creates: None }
}

/// Prints a row of the scaling table. The second run has ten times the input of the first.
fn print_growth(name: &str, runs: [Run; 2], times: usize) -> Result<()> {
    let [small, large] = side_by_side(runs, times)?;
    println!(
        "| {name} | {:.0} to {:.0} ms | {:.1} | {:.0} to {:.0} MB | {:.1} |",
        small.cpu_ms,
        large.cpu_ms,
        large.cpu_ms / small.cpu_ms,
        small.peak_mb,
        large.peak_mb,
        large.peak_mb / small.peak_mb
    );
    Ok(())
}

fn megabytes(files: impl IntoIterator<Item = PathBuf>) -> f64 {
    files
        .into_iter()
        .filter_map(|file| file.metadata().ok())
        .map(|found| found.len() as f64 / 1e6)
        .sum()
}

fn output_of(program: &str, args: &[&str]) -> Result<String> {
    let output = Command::new(program)
        .args(args)
        .output()
        .with_context(|| format!("{program} must be on the PATH"))?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn python_library() -> Result<PathBuf> {
    Ok(output_of("python3", &["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"])?
        .into())
}

impl Bench {
    /// Writes an estate. It is left on disk, so that it can be profiled afterwards.
    fn estate(
        &self,
        name: &str,
        applications: &[Application],
        dialect: Dialect,
    ) -> Result<PathBuf> {
        let root = self.scratch.join(name);
        _ = fs::remove_dir_all(&root);
        estate::write(&root, applications, dialect)?;
        Ok(root)
    }

    fn copy_of_examples(&self) -> Result<PathBuf> {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
        let copy = self.scratch.join("examples");
        for entry in walkdir::WalkDir::new(&original) {
            let entry = entry?;
            let path = copy.join(entry.path().strip_prefix(&original)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(path)?;
            } else {
                fs::copy(entry.path(), path)?;
            }
        }
        Ok(copy)
    }

    fn yardsticks(&self) -> Result<()> {
        println!(
            "{}, {}\n",
            output_of("ruff", &["--version"])?,
            output_of("squawk", &["--version"])?
        );
        println!("| Measure | gglint | Yardstick | Ratio |\n|---|---|---|---|");
        let row = |measure: &str, unit: &str, own: f64, tool: &str, other: f64| {
            println!(
                "| {measure} | {own:.1} {unit} | {tool} {other:.1} {unit} | {:.2} |",
                own / other
            );
        };
        const RUFF: &str = "check --no-cache --isolated --output-format concise";
        let library = python_library()?;
        let listed = output_of(
            "ruff",
            &["check", "--isolated", "--show-files", &library.to_string_lossy()],
        )?;
        let python = megabytes(listed.lines().map(PathBuf::from));
        for (files, applications) in [("300", 100), ("3,000", 1000)] {
            let root = self.estate(
                &format!("estate{applications}"),
                &vec![TYPICAL; applications],
                Dialect::Oracle,
            )?;
            let text =
                megabytes(fs::read_dir(root.join("dirprm"))?.flatten().map(|file| file.path()));
            let [own, ruff] = side_by_side(
                [run(&self.gglint, &root, CHECK_WITHOUT_DEFS), run("ruff", &library, RUFF)],
                21,
            )?;
            let measure = format!("Parameter text per CPU-second, {files} files ({text:.1} MB)");
            row(&measure, "MB", text / own.cpu_ms * 1e3, "ruff", python / ruff.cpu_ms * 1e3);
        }

        // Python's own tests hold syntax errors, which fail `ruff format`.
        const NO_TESTS: &str = "--exclude=test,tests,site-packages";
        let listed = output_of(
            "ruff",
            &["check", "--isolated", "--show-files", NO_TESTS, &library.to_string_lossy()],
        )?;
        let python = megabytes(listed.lines().map(PathBuf::from));
        let root = self.estate("format", &[TYPICAL; 1000], Dialect::Oracle)?;
        let text = megabytes(fs::read_dir(root.join("dirprm"))?.flatten().map(|file| file.path()));
        let ruff = format!("format --check --no-cache --isolated {NO_TESTS}");
        let [own, ruff] = side_by_side(
            [run(&self.gglint, &root, "format --check"), run("ruff", &library, &ruff)],
            21,
        )?;
        let measure = format!("`format --check` per CPU-second, 3,000 files ({text:.1} MB)");
        row(&measure, "MB", text / own.cpu_ms * 1e3, "ruff", python / ruff.cpu_ms * 1e3);

        // The folder is not called `ddl`, because the projects beside it would read it as theirs.
        let root = self.estate("postgresql", &[TYPICAL; 20], Dialect::PostgreSql)?;
        estate::write_small(&root.join("small"))?;
        let ddl = megabytes([root.join("source.sql")]);
        let own = run(
            &self.gglint,
            &root,
            "check --output-format concise --config no-defs.toml --defs source.sql small",
        );
        let [own, squawk] =
            side_by_side([own, run("squawk", &root, "--reporter gcc source.sql")], 5)?;
        row(
            &format!("DDL per CPU-second ({ddl:.1} MB)"),
            "MB",
            ddl / own.cpu_ms * 1e3,
            "squawk",
            ddl / squawk.cpu_ms * 1e3,
        );

        let (small, python) = (self.scratch.join("small"), self.scratch.join("small-python"));
        estate::write_small(&small)?;
        fs::create_dir_all(&python)?;
        fs::write(
            python.join("small.py"),
            (0..10)
                .map(|n| format!("def times{n}(value):\n    return value * {n}\n"))
                .collect::<String>(),
        )?;
        let ruff = run("ruff", &python, "check --no-cache --output-format concise small.py");
        let [own, ruff] = side_by_side(
            [run(&self.gglint, &small, "check --output-format concise r0.prm"), ruff],
            301,
        )?;
        row("CPU time for a 20-line file", "ms", own.cpu_ms, "ruff", ruff.cpu_ms);
        Ok(())
    }

    fn commands(&self) -> Result<()> {
        let root = self.estate("estate100", &[TYPICAL; 100], Dialect::Oracle)?;
        let mut changed = [TYPICAL; 100];
        changed[50].maps -= 10;
        self.estate("copy", &changed, Dialect::Oracle)?;
        let examples = self.copy_of_examples()?;
        let formats = |command: &str, formats: &str| {
            formats
                .split(' ')
                .map(|format| format!("{command} --output-format {format}"))
                .collect::<Vec<_>>()
        };
        let failed = estate::write_report(&root.join("r0.rpt"))?;
        let commands = [
            formats("check", "full concise json sarif github gitlab junit"),
            ["check --diff --unsafe-fixes", "format --check", "format --diff"]
                .map(String::from)
                .into(),
            formats("explain", "text json csv mermaid"),
            formats("explain --routes", "text json csv"),
            formats("explain --table TABLE", "text json"),
            formats("diff . COPY", "text markdown json"),
            formats("why REPORT", "text json"),
            formats("report", "text html csv json"),
            ["keycols TABLE", "keycols TABLE COLUMN", "defs show"].map(String::from).into(),
        ];
        // Each word stands for something else in `examples/` than in the estate.
        let words = [
            ("COPY", [".", "../copy"]),
            ("REPORT", ["standby/dirrpt/RSHOP.rpt", "r0.rpt"]),
            ("TABLE", ["shop.review", &failed]),
            ("COLUMN", ["stars", "id"]),
        ];
        println!("| Command | `examples/` | Estate | CPU | Peak memory |\n|---|---|---|---|---|");
        let row = |command: &str, small: Run, large: Run| -> Result<()> {
            let ([small], [large]) = (side_by_side([small], 21)?, side_by_side([large], 3)?);
            println!(
                "| `{command}` | {:.1} ms | {:.0} ms | {:.0} ms | {:.0} MB |",
                small.wall_ms, large.wall_ms, large.cpu_ms, large.peak_mb
            );
            Ok(())
        };
        for command in commands.concat() {
            let [small, large] = [0, 1].map(|size| {
                words
                    .iter()
                    .fold(command.clone(), |text, (word, values)| text.replace(word, values[size]))
            });
            row(&command, run(&self.gglint, &examples, &small), run(&self.gglint, &root, &large))?;
        }

        // `init` needs a project without a gglint.toml, so one application stands in for `examples/`.
        let small = self.estate("init", &[TYPICAL], Dialect::Oracle)?;
        let large = self.scratch.join("copy");
        [&small, &large].iter().try_for_each(|it| fs::remove_file(it.join("gglint.toml")))?;
        let init =
            |folder| Run { creates: Some("gglint.toml"), ..run(&self.gglint, folder, "init") };
        row("init", init(&small), init(&large))?;

        let (small, large) = (self.served(1)?, self.served(100)?);
        row("pull", small.pull(&self.gglint), large.pull(&self.gglint))
    }

    fn served(&self, applications: usize) -> Result<pull::Served> {
        let name = format!("pull{applications}");
        pull::Served::start(self.estate(&name, &vec![TYPICAL; applications], Dialect::Oracle)?)
    }

    fn scaling(&self) -> Result<()> {
        type Grow = fn(usize) -> Vec<Application>;
        let dimensions: [(&str, &str, Grow); 7] = [
            ("Files, from 300", CHECK_WITHOUT_DEFS, |n| vec![TYPICAL; 100 * n]),
            ("MAPs in one file, from 5,000", CHECK_WITHOUT_DEFS, |n| {
                vec![Application { tables: 5000 * n, maps: 5000 * n, ..TYPICAL }]
            }),
            ("Wildcards, from 2,000", CHECK, |n| {
                vec![Application { tables: 2000, wildcards: 2000 * n, ..TYPICAL }]
            }),
            ("Excludes, from 2,000", CHECK, |n| {
                vec![Application { tables: 2000, excludes: 2000 * n, ..TYPICAL }]
            }),
            ("Tables, from 10,000", CHECK, |n| vec![Application { tables: 5000 * n, ..TYPICAL }]),
            ("Findings, from 4,000", "check", |n| {
                vec![Application {
                    tables: 20_000,
                    maps: 20_000,
                    keyless_percent: 10 * n,
                    ..TYPICAL
                }]
            }),
            ("The whole estate", CHECK, |n| vec![TYPICAL; 100 * n]),
        ];
        println!(
            "| Ten times the | CPU time | Ratio | Peak memory | Ratio |\n|---|---|---|---|---|"
        );
        shapes::print_rows(self)?;
        let served = [self.served(10)?, self.served(100)?];
        let pulls = served.each_ref().map(|it| it.pull(&self.gglint));
        print_growth("Processes of a deployment, from 30: `pull`", pulls, 3)?;
        for (name, command, grow) in dimensions {
            let (small, large) = (
                self.estate("one", &grow(1), Dialect::Oracle)?,
                self.estate("ten", &grow(10), Dialect::Oracle)?,
            );
            print_growth(name, [&small, &large].map(|it| run(&self.gglint, it, command)), 5)?;
        }
        Ok(())
    }
}
