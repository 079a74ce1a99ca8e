//! `gglint report`. The HTML has a test of its own in a browser, and holds the date.

use super::{SHOP, commands};
use crate::common::Project;

commands!("report", Project::new(SHOP), {
    text: "report",
    one_table: "report --table shop.review",
    csv: "report --output-format csv",
    json: "report --output-format json",
});
