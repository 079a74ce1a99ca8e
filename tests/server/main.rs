//! The language server, driven over standard input and output as an editor drives it.

mod client;
#[path = "../common/mod.rs"]
mod common;

mod actions;
mod completion;
mod diagnostics;
mod formatting;
mod hosts;
mod hover;
mod messages;
mod navigation;
mod properties;
mod protocol;
mod reload;
mod rename;
mod snapshots;
mod structure;
mod verdicts;
mod workspace;

/// A Replicat with both headline faults.
const SHOP: &str = "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.customer, TARGET shop_dr.customer;
HANDLECOLLISIONS
MAP shop.orders, TARGET shop_dr.orders;
MAP shop.item, TARGET shop_dr.item, NOHANDLECOLLISIONS;
MAP shop.review, TARGET shop_dr.review;
=== schema.sql
CREATE TABLE shop.customer (id NUMBER PRIMARY KEY, name VARCHAR2(40) NOT NULL);
CREATE TABLE shop.orders (id NUMBER PRIMARY KEY, total NUMBER);
CREATE TABLE shop.item (id NUMBER PRIMARY KEY);
CREATE TABLE shop.review (stars NUMBER, lang VARCHAR2(10), body CLOB);
CREATE TABLE shop.visit (door NUMBER);
CREATE TABLE shop_dr.customer (id NUMBER PRIMARY KEY, name VARCHAR2(40) NOT NULL);
CREATE TABLE shop_dr.orders (id NUMBER PRIMARY KEY, total NUMBER, note VARCHAR2(9));
CREATE TABLE shop_dr.item (id NUMBER PRIMARY KEY);
CREATE TABLE shop_dr.review (stars NUMBER, lang VARCHAR2(10), body CLOB);
CREATE TABLE shop_dr.visit (door NUMBER);
";

/// The first lines of a sound Replicat named `rshop`.
const HEAD: &str = "REPLICAT rshop\nUSERIDALIAS gg_target\n";

/// Every request about a document that the server offers.
const REQUESTS: [&str; 13] = [
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "prepareRename",
    "documentHighlight",
    "documentSymbol",
    "foldingRange",
    "inlayHint",
    "codeAction",
    "semanticTokens/full",
    "semanticTokens/range",
];

/// A Replicat with this body, and the tables of [`SHOP`].
fn shop_with(body: &str) -> String {
    format!("{HEAD}{body}\n{}", &SHOP[SHOP.find("=== schema.sql").unwrap()..])
}
