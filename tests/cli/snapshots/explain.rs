//! `gglint explain` and `gglint defs show`, in each view and format.

use super::{SHOP, commands};
use crate::common::Project;

commands!("explain", Project::new(SHOP), {
    text: "explain",
    json: "explain rshop.prm --output-format json",
    csv: "explain --output-format csv",
    mermaid: "explain --output-format mermaid",
    routes: "explain --routes",
    routes_csv: "explain --routes --output-format csv",
    table_json: "explain --table shop.item --output-format json",
    keyless: "explain --keyless",
    uncaptured: "explain --uncaptured",
    uncaptured_json: "explain --uncaptured --output-format json",
    uncaptured_csv: "explain --uncaptured --output-format csv",
    table_with_options: "explain --table shop.item",
    table_from_a_macro: "explain --table dr.review",
    table_that_is_shadowed: "explain --table payment",
    table_that_is_excluded: "explain --table shop.tmp_import",
    table_that_is_not_defined: "explain --table shop.coupon",
    table_without_definitions: "explain --table fin.budget",
    table_wildcard: "explain --table shop.p*",
    definitions: "defs show",
    definitions_json: "defs show --output-format json",
    definitions_csv: "defs show --output-format csv",
});
