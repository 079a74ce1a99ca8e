//! A parse that takes statements over from the version before an edit must equal a fresh one.

#![no_main]

mod files;

use gglint_syntax::{Parsed, parse_edited};

use files::Files;

/// What stands between two 0x02 bytes is the edit: one version has it, and the other does not.
fn version(bytes: &[u8], has_edit: bool) -> Files {
    let parts = bytes.split(|&byte| byte == 2).step_by(if has_edit { 1 } else { 2 });
    Files::cut(&parts.collect::<Vec<_>>().concat())
}

fn parsed(files: &mut Files, earlier: Option<Parsed>) -> Parsed {
    parse_edited(files.root(), files, earlier)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut last = None;
    for has_edit in [false, true, false] {
        let files = &mut version(bytes, has_edit);
        let (edited, fresh) = (parsed(files, last), parsed(files, None));
        assert_eq!((&edited.statements, &edited.errors), (&fresh.statements, &fresh.errors));
        assert_eq!((&edited.macros, &edited.expansions), (&fresh.macros, &fresh.expansions));
        assert_eq!((&edited.secrets, &edited.directives), (&fresh.secrets, &fresh.directives));
        assert_eq!((&edited.branches, edited.is_template), (&fresh.branches, fresh.is_template));
        last = Some(edited);
    }
});
