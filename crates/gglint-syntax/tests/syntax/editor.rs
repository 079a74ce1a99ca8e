use gglint_source::OriginId;
use gglint_syntax::{expansion_text, looks_like_parameters, raw_tokens};

use crate::support::*;

#[test]
fn raw_tokens_are_unexpanded() {
    let file = parsed("MACROCHAR ^\n^m (1, 'a' \"b\" @f ${X}) -- c").root;
    let tokens: Vec<_> =
        raw_tokens(&file).skip(2).map(|token| format!("{:?}", token.kind)).collect();
    assert_eq!(
        tokens.join(" "),
        "MacroName Punctuation Number Punctuation String QuotedName Function Placeholder \
         Punctuation Comment"
    );
}

#[test]
fn an_expansion_keeps_its_layout() {
    let parsed = parsed(
        "MACRO #key PARAMS (#c) BEGIN KEYCOLS (#c) END;
MACRO #m PARAMS (#t, #k) BEGIN
TABLE hr.#t, -- why
  #key ({#k, id})
END;
#m (jobs, code);",
    );
    assert_eq!(expansion_text(&parsed, OriginId(1)), "TABLE hr.jobs, -- why\n  KEYCOLS (code, id)");
    assert_eq!(expansion_text(&parsed, OriginId(2)), "KEYCOLS (code, id)");
    assert_eq!(expansion_text(&parsed, OriginId::ROOT), "");
}

#[test]
fn parameter_files_are_told_from_other_programs_files() {
    for text in [
        "",
        "-- nothing yet",
        "PORT 7809",
        "P\0O\0R\0T\0 \x001\0",
        "Orders to the warehouse\n=======\nREPLICAT r1",
        "REPLICTA r1\nUSERIDALAIS a\nmap a.b, target c.d;",
        "MAP a.b\nTARGET c.d",
        "# manager\nPORT 7809\nAUTOSTRAT ER *",
        "INCLUDE ./dirprm/all.inc",
        "{% if a %}EXTRACT {{ name }}{% endif %}",
        "{# one\ntwo\nthree #}\n{{ body }}",
        "MACRO #m\nBEGIN\na = 1,\nb = 2,\nc = 3,\nd = 4\nEND;",
    ] {
        assert!(looks_like_parameters(text, is_parameter), "{text}");
    }
    for text in [
        "# steps\nsteps = 10\nport = 80\nreport = 1",
        "# only a note",
        "list alpha 1 2\nlist beta 3\nvar gamma 4",
        "[ bondtypes ]\n; i j\nC H 1 0.1",
        "subsection Mesh\n set Size = 1\nend",
        "NAMES END\nSEGMENTS\n ROM = READ_ONLY 0x4000 TO 0x7FFF;\nEND\nPLACEMENT\nEND",
        "\u{7F}ELF\0\0",
        "map 0.5\ntable 3",
    ] {
        assert!(!looks_like_parameters(text, is_parameter), "{text}");
    }
}
