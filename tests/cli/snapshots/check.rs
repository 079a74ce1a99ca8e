//! `gglint check` in each output format.

use super::commands;
use crate::common::Project;

/// It has each severity, a fix, a finding in a macro, one for two tables, a password, a suppressed
/// finding, a clean file and a mapping that cannot be checked.
const FAULTY: &str = "
=== mgr.prm
PORT 7809
=== common.mac
MACRO #reloading BEGIN
HANDLECOLLISIONS
END;
=== rhr.prm
INCLUDE common.mac
REPLICAT rhr
USERID ggadmin@standby, PASSWORD tiger
#reloading ()
MAP hr.jobs, TARGET hr_dr.jobs;
=== rshop.prm
REPLICAT rshop
USERIDALIAS standby
REPORTCOUNTS EVERY 30 MINUTES
DDL INCLUDE MAPPED
DDLERROR 942 IGNORE
-- gglint: ignore[checkparams-left-in] a trial run
CHECKPARAMS
MAP shop.*, TARGET shop_dr.*;
=== schema.sql
CREATE TABLE shop.item (id NUMBER PRIMARY KEY);
CREATE TABLE shop.visit (door NUMBER);
CREATE TABLE shop.vote (stars NUMBER);
";

commands!("check", Project::new(FAULTY), {
    full: "check",
    concise: "check --output-format concise",
    json: "check --output-format json",
    sarif: "check --output-format sarif",
    github: "check --output-format github",
    gitlab: "check --output-format gitlab",
    junit: "check --output-format junit",
    statistics: "check --statistics",
    statistics_json: "check --statistics --output-format json",
    safe_fixes: "check --diff",
    unsafe_fixes: "check --diff --unsafe-fixes",
    clean: "check mgr.prm",
});
