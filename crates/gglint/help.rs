//! The end of each command's help: its exit statuses, then examples. The lines fit 80 columns.

pub const GGLINT: &str = "\
`gglint COMMAND --help` gives a command's options and exit statuses.

Examples:
  gglint check dirprm    # check the parameter files in a folder
  gglint explain dirprm  # see what is in force for each TABLE and MAP";

pub const CHECK: &str = "\
Exit status:
  0  No finding is at the --fail-on severity or above
  1  At least one finding is; with --diff, a fix would change a file
  2  The command could not run, or a file could not be read or written

Examples:
  gglint check dirprm --defs schema.sql  # also check keys and columns
  gglint check --release 23              # see what an upgrade would break";

pub const EXPLAIN: &str = "\
Exit status:
  0  The result was printed
  2  The command could not run, or a parameter file could not be read

Examples:
  gglint explain dirprm/rshop.prm   # what is in force for each MAP
  gglint explain --table shop.item  # one table, from capture to apply";

pub const REPORT: &str = "\
Exit status:
  0  The report was printed, whatever it found
  2  The command could not run, a file could not be read, or --table matches
     no table

Examples:
  gglint report --table 'shop.*'                  # the tables of one schema
  gglint report --output-format html > risk.html  # one page to send on";

pub const WHY: &str = "\
Run it in the folder that holds your parameter files, or in one above it, so
that it can name the line to blame.

Exit status:
  0  The files were read, whether or not they show a failure
  2  The command could not run, or a file is unreadable or is not GoldenGate's

Examples:
  gglint why dirrpt/RSHOP.rpt dirrpt/RSHOP.dsc  # a report and its discard file
  gglint why ggserr.log                         # the failures in the log";

pub const KEYCOLS: &str = "\
Run it in the folder that holds your parameter files, or in one above it. It
changes no file without --write.

Exit status:
  0  The candidates or the edits were printed, or the edits were made
  2  The command could not run, a file could not be read, or an edit could not
     be made

Examples:
  gglint keycols shop.review            # list the candidates for a key
  gglint keycols shop.review review_no  # show the edits for this key";

pub const DIFF: &str = "\
Exit status:
  0  Nothing changes that affects the data
  1  Something does, or a statement could not be compared
  2  The command could not run, or a parameter file could not be read

Examples:
  gglint diff --base HEAD                  # what your uncommitted edits do
  gglint diff test prod --rename hr_qa=hr  # two folders whose schemas differ";

pub const DEFS: &str = "\
Exit status:
  0  The tables or the query were printed
  2  The command could not run

Examples:
  gglint defs query > export.sql  # write the SQL that exports the definitions
  gglint defs show                # see which key each table has";

pub const DEFS_SHOW: &str = "\
Exit status:
  0  The tables were listed
  2  The command could not run, or found no table definitions

Examples:
  gglint defs show schema.sql        # the tables in one file
  gglint defs show --table 'shop.*'  # the tables of one schema";

pub const DEFS_QUERY: &str = "\
gglint never connects to a database. The top of the query says how to run it.

Exit status:
  0  The query was printed
  2  The command could not run, or has no query for that database

Examples:
  gglint defs query --database postgresql > export.sql";

pub const PULL: &str = "\
gglint asks for a user and a password, unless GGLINT_USER and GGLINT_PASSWORD
are set. The User role is enough.

Exit status:
  0  Everything was fetched
  1  The snapshot was written, but lacks something
  2  No snapshot was written

Examples:
  gglint pull https://ogg1.example.com/services/east live/east
  gglint check live/east  # then check the snapshot like any other folder";

pub const FORMAT: &str = "\
Exit status:
  0  The files are formatted
  1  With --check or --diff, a file would change
  2  The command could not run, or a file could not be read, safely formatted
     or written

Examples:
  gglint format --diff  # see what would change
  gglint format dirprm  # rewrite the files in a folder";

pub const RULE: &str = "\
Exit status:
  0  The list or the page was printed
  2  gglint does not know that rule or code

Examples:
  gglint rule keyless-table  # why the finding matters, and what to do
  gglint rule OGG-06439      # what the message means, and what can cause it";

pub const INIT: &str = "\
Exit status:
  0  gglint.toml was written
  2  It was not written

Examples:
  gglint init --release 19 --database oracle";

pub const COMPLETIONS: &str = "\
Exit status:
  0  The script was printed
  2  The command could not run

Examples:
  gglint completions bash > ~/.local/share/bash-completion/completions/gglint";

pub const SERVER: &str = "\
Your editor starts the server, and talks to it on standard input and output.

Exit status:
  0  The editor shut the server down
  1  The server ended without being shut down

Examples:
  gglint server  # the command to give in the editor's settings";
