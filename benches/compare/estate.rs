//! Writes a seeded estate: for each application an Extract, a pump and a Replicat, with the DDL of
//! both sides. A few per cent of the tables and processes have faults.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write as _};
use std::path::Path;

use fastrand::Rng;

const COLUMNS: usize = 20;
const WORDS: [&str; 24] = [
    "account", "address", "amount", "batch", "branch", "claim", "contract", "currency", "customer",
    "delivery", "event", "invoice", "ledger", "line", "note", "party", "payment", "period",
    "policy", "product", "rate", "region", "status", "stock",
];

#[derive(Clone, Copy)]
pub enum Dialect {
    Oracle,
    PostgreSql,
}

const MACROS: &str = "\
-- Shared by every process.
MACRO #reporting
BEGIN
REPORTCOUNT EVERY 30 MINUTES, RATE
REPORTROLLOVER AT 00:05
END;

MACRO #stamp
BEGIN
changed_at = @GETENV ('GGHEADER', 'COMMITTIMESTAMP'),
changed_by = @GETENV ('GGHEADER', 'OPTYPE')
END;

MACRO #audited
PARAMS (#from, #to, #name)
BEGIN
MAP #from.#name, TARGET #to.#name, COLMAP (USEDEFAULTS, #stamp ())
END;
";

/// One application's schema and processes.
#[derive(Clone, Copy)]
pub struct Application {
    pub tables: usize,
    /// The tables that have a MAP of their own. Wildcards take the rest.
    pub maps: usize,
    /// The number of wildcards, not counting the final wildcard that takes the whole schema.
    pub wildcards: usize,
    pub excludes: usize,
    pub keyless_percent: usize,
}

impl Application {
    pub const TYPICAL: Self =
        Self { tables: 500, maps: 250, wildcards: 4, excludes: 4, keyless_percent: 3 };
}

struct Table {
    name: String,
    columns: Vec<String>,
    has_key: bool,
    has_lob: bool,
}

impl Table {
    fn new(number: usize, application: &Application, rng: &mut Rng) -> Self {
        let mut word = || WORDS[rng.usize(..WORDS.len())];
        Self {
            name: format!(
                "m{}_{}_{}{number}",
                number % (application.wildcards + 1),
                word(),
                word()
            ),
            columns: (1..COLUMNS - 2)
                .map(|column| format!("{}_{}{column}", word(), word()))
                .collect(),
            has_key: rng.usize(..100) >= application.keyless_percent,
            has_lob: rng.usize(..100) < 10,
        }
    }

    fn write_ddl(
        &self,
        schema: &str,
        dialect: Dialect,
        out: &mut impl io::Write,
    ) -> io::Result<()> {
        let (types, lob, storage) = match dialect {
            Dialect::Oracle => (
                ["NUMBER(12,0)", "VARCHAR2(60 BYTE)", "DATE", "NUMBER(14,2)"],
                "CLOB",
                " PCTFREE 10 TABLESPACE users",
            ),
            Dialect::PostgreSql => (
                ["bigint", "character varying(60)", "timestamp with time zone", "numeric(14,2)"],
                "text",
                "",
            ),
        };
        let name = &self.name;
        writeln!(out, "CREATE TABLE {schema}.{name} (\n    id {} NOT NULL,", types[0])?;
        for (at, column) in self.columns.iter().enumerate() {
            let kind = if self.has_lob && at + 1 == self.columns.len() {
                lob
            } else {
                types[at % types.len()]
            };
            writeln!(out, "    {column} {kind}{},", if at % 5 == 0 { " NOT NULL" } else { "" })?;
        }
        writeln!(out, "    changed_at {},\n    changed_by {}\n){storage};", types[2], types[1])?;
        if self.has_key {
            writeln!(
                out,
                "ALTER TABLE {schema}.{name} ADD CONSTRAINT {name}_pk PRIMARY KEY (id);"
            )?;
        }
        writeln!(out)
    }

    fn map(&self, schema: &str, rng: &mut Rng) -> String {
        let Self { name, columns, .. } = self;
        let (number, text, day) = (&columns[0], &columns[1], &columns[2]);
        let head = format!("MAP {schema}.{name}, TARGET {schema}_dr.{name}");
        match rng.usize(..100) {
            0..50 => format!("{head};\n"),
            50..60 => format!("#audited ({schema}, {schema}_dr, {name});\n"),
            60..70 => format!("{head},\n  COLMAP (USEDEFAULTS, #stamp ());\n"),
            70..78 => format!(
                "-- Rows from before the migration stay at the source.\n{head},\n  FILTER (id > {});\n",
                rng.u32(..100_000)
            ),
            78..84 => format!("{head}, WHERE (id >= 1000 AND id <> 9999);\n"),
            _ => format!(
                "{head},\n  COLMAP (USEDEFAULTS,\n    {text} = @STRUP (@STRTRIM ({text})),\n    {number} = @IF ({number} < 0, 0, {number}),\n    changed_at = {day});\n"
            ),
        }
    }
}

pub fn write(root: &Path, applications: &[Application], dialect: Dialect) -> io::Result<()> {
    let folder = root.join("dirprm");
    fs::create_dir_all(&folder)?;
    fs::write(
        root.join("gglint.toml"),
        "[defs]\nsource = \"source.sql\"\ntarget = \"target.sql\"\n",
    )?;
    fs::write(root.join("no-defs.toml"), "")?;
    fs::write(folder.join("common.mac"), MACROS)?;
    let open = |name| File::create(root.join(name)).map(BufWriter::new);
    let (mut source, mut target) = (open("source.sql")?, open("target.sql")?);
    for (number, application) in applications.iter().enumerate() {
        let rng = &mut Rng::with_seed(number as u64);
        let (schema, mut maps) = (format!("app{number}"), String::new());
        let reload = (number % 25 == 3).then(|| rng.usize(..application.maps.max(1)));
        for at in 0..application.tables {
            let table = Table::new(at, application, rng);
            table.write_ddl(&schema, dialect, &mut source)?;
            table.write_ddl(&format!("{schema}_dr"), dialect, &mut target)?;
            maps += if reload == Some(at) { "HANDLECOLLISIONS\n" } else { "" };
            if at < application.maps {
                maps += &table.map(&schema, rng);
            }
        }
        write_processes(&folder, number, application, &maps)?;
    }
    source.flush().and(target.flush())
}

fn write_processes(
    folder: &Path,
    number: usize,
    application: &Application,
    maps: &str,
) -> io::Result<()> {
    let (schema, library) = (format!("app{number}"), "INCLUDE ./dirprm/common.mac");
    let trail = format!("./dirdat/{schema}/aa");
    let (mut excludes, mut wildcards) = (String::new(), String::new());
    for at in 0..application.excludes {
        _ = writeln!(excludes, "TABLEEXCLUDE {schema}.work{at}_*");
    }
    for at in 0..application.wildcards {
        _ = writeln!(wildcards, "MAP {schema}.m{at}_*, TARGET {schema}_dr.*;");
    }
    let extract = format!(
        "-- Captures {schema}.\n{library}\nEXTRACT e{number}\nUSERIDALIAS source{number} DOMAIN prod\n#reporting ()\n\
         TRANLOGOPTIONS INTEGRATEDPARAMS (MAX_SGA_SIZE 512, PARALLELISM 2)\nWARNLONGTRANS 2h, CHECKINTERVAL 10m\n\
         EXTTRAIL {trail}\n{excludes}TABLE {schema}.*;\n"
    );
    let pump = format!(
        "EXTRACT p{number}\nPASSTHRU\nRMTHOST standby.example.com, MGRPORT 7809, COMPRESS\nRMTTRAIL {trail}\nTABLE {schema}.*;\n"
    );
    let mut replicat = format!(
        "-- Applies {schema}.\n{library}\nREPLICAT r{number}\nUSERIDALIAS target{number} DOMAIN standby\n#reporting ()\n\
         DISCARDFILE ./dirrpt/r{number}.dsc, APPEND, MEGABYTES 100\nREPERROR (DEFAULT, ABEND)\nBATCHSQL\n\n"
    );
    if number % 5 == 4 {
        fs::write(folder.join(format!("{schema}.inc")), maps)?;
        _ = writeln!(replicat, "INCLUDE ./dirprm/{schema}.inc");
    } else {
        replicat += maps;
    }
    _ = writeln!(replicat, "{wildcards}MAP {schema}.*, TARGET {schema}_dr.*;");
    [("e", extract), ("p", pump), ("r", replicat)]
        .into_iter()
        .try_for_each(|(kind, text)| fs::write(folder.join(format!("{kind}{number}.prm")), text))
}

/// Writes a Replicat of 20 lines, alone in its folder.
pub fn write_small(root: &Path) -> io::Result<()> {
    let maps = WORDS[..17].iter().map(|word| format!("MAP app.{word}, TARGET app_dr.{word};\n"));
    fs::create_dir_all(root)?;
    fs::write(
        root.join("r0.prm"),
        format!("REPLICAT r0\nUSERIDALIAS target\nBATCHSQL\n{}", maps.collect::<String>()),
    )
}

/// Writes a stand-in for the report of the first Replicat, which abended on its first table. Gives
/// that table's name.
pub fn write_report(path: &Path) -> io::Result<String> {
    let name = Table::new(0, &Application::TYPICAL, &mut Rng::with_seed(0)).name.to_uppercase();
    let tables = format!("APP0.{name} to APP0_DR.{name}");
    let report = format!(
        "REPLICAT r0\n\
         2026-11-09 02:14:07  WARNING OGG-01154  SQL error 1403 mapping {tables} ORA-01403.\n\
         2026-11-09 02:14:07  ERROR   OGG-01296  Error mapping from {tables}.\n\
         2026-11-09 02:14:08  ERROR   OGG-01668  PROCESS ABENDING.\n"
    );
    fs::write(path, report).map(|()| format!("APP0.{name}"))
}
