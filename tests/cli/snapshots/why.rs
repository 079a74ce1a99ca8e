//! `gglint why` and `gglint rule CODE`.

use super::{SHOP, commands};
use crate::common::Project;

const LOGS: &str = "
=== ggserr.log
2026-03-01 09:00:00  ERROR   OGG-01044  Oracle GoldenGate Capture for Oracle, pshop.prm:  The trail './dirdat/rs' is not assigned to Extract 'PSHOP'.
2026-03-01 09:00:00  ERROR   OGG-01668  Oracle GoldenGate Capture for Oracle, pshop.prm:  PROCESS ABENDING.
2026-03-01 10:00:00  WARNING OGG-01154  Oracle GoldenGate Delivery for Oracle, rshop.prm:  SQL error 1403 mapping SHOP.ITEM to DR.ITEM OCI Error ORA-01403: no data found.
2026-03-01 10:00:00  ERROR   OGG-01296  Oracle GoldenGate Delivery for Oracle, rshop.prm:  Error mapping from SHOP.ITEM to DR.ITEM.
2026-03-01 10:00:00  ERROR   OGG-01668  Oracle GoldenGate Delivery for Oracle, rshop.prm:  PROCESS ABENDING.
2026-03-01 11:00:00  ERROR   OGG-00519  Oracle GoldenGate Delivery for Oracle, rhr.prm:  Fatal error executing DDL replication: error [Error code [1918], ORA-01918: user does not exist SQL ALTER USER ann IDENTIFIED BY tiger], no error handler present.
=== RSHOP.dsc
Oracle GoldenGate Delivery for Oracle process started, group RSHOP discard file opened: 2026-03-01 08:00:00
Key column LANG (1) is missing from update on table DR.REVIEW
Current time: 2026-03-01 08:30:00
Discarding record on action DISCARD on error 0
Problem replicating SHOP.REVIEW to DR.REVIEW
*
STARS = 4
*
";

commands!("why", Project::new(&[SHOP, LOGS].concat()), {
    text: "why ggserr.log RSHOP.dsc",
    json: "why RSHOP.dsc --output-format json",
    code: "rule ORA-01403",
});
