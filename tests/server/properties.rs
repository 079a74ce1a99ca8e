//! Seeded random sessions.

use fastrand::Rng;
use serde_json::json;

use crate::client::Editor;
use crate::{REQUESTS, shop_with};

const FILES: [&str; 3] = ["rshop.prm", "lib.inc", "eshop.prm"];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "", " ", "\n", "\r\n", "\r", ";", ",", "(", ")", "'", "\"", ".", "*", "&", "#", "@", "é", "😀", "--",
    "\nHANDLECOLLISIONS\n", "\nNOHANDLECOLLISIONS\n", "\nIGNOREDELETES\n", "\nINCLUDE lib.inc\n", "\n#copy (review)\n",
    "\nMAP shop.*, TARGET shop_dr.*;\n", "\nMAPEXCLUDE shop.visit\n", "\nTABLE shop.visit;\n", ", KEYCOLS (stars)",
    ", COLMAP (USEDEFAULTS, note = @GETENV ('GGHEADER', 'OPTYPE'))", "\n-- gglint: ignore[keyless-table]\n",
    "{{ x }}", "{% if a %}", "{% else %}", "{% endif %}", "\nMACROCHAR $\n", "\nEND;\n",
];

fn session(seed: u64) {
    let files = shop_with(
        "INCLUDE lib.inc\nHANDLECOLLISIONS\n#copy (visit)\n\
         MAP shop.orders, TARGET shop_dr.orders, FILTER (@STREQ (id, 'é'));\n\
         MAP shop.*, TARGET shop_dr.*;",
    ) + "=== lib.inc\nMACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t;\nEND;\n\
           === eshop.prm\nEXTRACT eshop\nUSERIDALIAS gg\nEXTTRAIL sh\nTABLE shop.*;\n";
    let encoding = ["utf-8", "utf-16"][seed as usize % 2];
    let mut editor = Editor::with(&files, json!({"general": {"positionEncodings": [encoding]}}));
    let mut random = Rng::with_seed(seed);
    for step in 1..=60 {
        let file = FILES[random.usize(..5) % 3];
        if !editor.open.contains_key(file) {
            editor.open(file);
        } else if file != FILES[0] && random.usize(..6) == 0 {
            editor.close(file);
            continue;
        }
        let offsets =
            |editor: &Editor| Vec::from_iter(editor.positions(editor.text(file)).map(|it| it.0));
        let before = offsets(&editor);
        let start = random.usize(..before.len());
        let end = (start + random.usize(..12).saturating_sub(6)).min(before.len() - 1);
        editor.edit(file, before[start]..before[end], random.choice(PIECES).unwrap());
        for method in REQUESTS {
            editor.ask_at_offset(file, method, random.choice(offsets(&editor)).unwrap());
        }
        if step % 6 == 0 {
            editor.assert_agrees_with_check();
        }
    }
}

#[test]
fn after_random_edits_every_request_answers_and_the_server_agrees_with_check() {
    (0..8).for_each(session);
}
