//! `gglint diff` in each output format.

use super::{SHOP, commands};
use crate::common::Project;

/// Each edit replaces the first text by the second, wherever [`SHOP`] has it.
const EDITS: [(&str, &str); 10] = [
    ("TABLEEXCLUDE shop.tmp_*", "TABLEEXCLUDE shop.payment"),
    ("RMTTRAIL ./dirdat/rs", "RMTTRAIL ./dirdat/rt"),
    ("PASSWORD tiger", "PASSWORD lion"),
    ("MAP shop.item,", "HANDLECOLLISIONS\nMAP shop.item,"),
    ("price > 0", "price > 10"),
    ("label = title", "label = @UPPER (title)"),
    ("TARGET dr.visit, KEYCOLS (door)", "TARGET dr.visit, REPERROR (1403, DISCARD)"),
    ("MAP hr.jobs, TARGET dr.jobs;", "IGNOREDELETES\nMAP hr.jobs, TARGET hr_dr.jobs;"),
    ("USERIDALIAS standby", "USERIDALIAS standby\nBATCHSQL"),
    (
        "=== common.mac",
        "=== rfin.prm\nREPLICAT rfin\nUSERIDALIAS standby\nINCLUDE lost.inc\n\
         MAP fin.ledger, TARGET dr.ledger;\n=== common.mac",
    ),
];

/// The folder `old` holds [`SHOP`], and `new` holds it after the edits.
fn two_versions() -> Project {
    let edited = EDITS.iter().fold(SHOP.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    Project::new(&(SHOP.replace("=== ", "=== old/") + &edited.replace("=== ", "=== new/")))
}

commands!("diff", two_versions(), {
    text: "diff old new",
    markdown: "diff old new --output-format markdown",
    json: "diff old new --output-format json",
    no_change: "diff old old",
});
