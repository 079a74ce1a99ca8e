//! Whole statements and files to fill in.

use gglint_catalog::ProcessKind;
use gglint_project::config::Day;

use super::{Candidate, Completer, Kind};

#[derive(Clone, Copy)]
enum Place {
    /// A file that does not name its process yet.
    NewFile,
    Replicat,
    Anywhere,
}

/// The name, place, description and text of each snippet. `<group>` stands for the file's name, and
/// `<day>` for a day that lies a week ahead.
const SNIPPETS: [(&str, Place, &str, &str); 8] = [
    (
        "extract",
        Place::NewFile,
        "An Extract that writes a local trail",
        "EXTRACT ${1:<group>}\nUSERIDALIAS ${2:alias}\nEXTTRAIL ${3:./dirdat/aa}\n\
         TABLE ${4:schema}.${5:*};",
    ),
    (
        "pump",
        Place::NewFile,
        "An Extract that sends a trail to another host",
        "EXTRACT ${1:<group>}\nRMTHOST ${2:host}, MGRPORT ${3:7809}\nRMTTRAIL ${4:./dirdat/bb}\n\
         TABLE ${5:schema}.${6:*};",
    ),
    (
        "replicat",
        Place::NewFile,
        "A Replicat with one mapping",
        "REPLICAT ${1:<group>}\nUSERIDALIAS ${2:alias}\n\
         MAP ${3:source}.${4:*}, TARGET ${5:target}.$4;",
    ),
    (
        "map",
        Place::Replicat,
        "Map a table to one of the same name",
        "MAP ${1:source}.${2:table}, TARGET ${3:target}.$2;",
    ),
    (
        "mapkey",
        Place::Replicat,
        "Map a table that has no key of its own",
        "MAP ${1:source}.${2:table}, TARGET ${3:target}.$2, KEYCOLS (${4:column});",
    ),
    (
        "mapcol",
        Place::Replicat,
        "Map a table whose columns differ",
        "MAP ${1:source}.${2:table}, TARGET ${3:target}.$2,\n\
         \tCOLMAP (USEDEFAULTS, ${4:target_column} = ${5:source_column});",
    ),
    (
        "reload",
        Place::Replicat,
        "HANDLECOLLISIONS for one table, accepted until a day that you choose",
        "-- gglint: ignore[handlecollisions-enabled] for ${1:source}.${2:table} until ${4:<day>} \
         reload\nHANDLECOLLISIONS\nMAP $1.$2, TARGET ${3:target}.$2;\nNOHANDLECOLLISIONS",
    ),
    (
        "macro",
        Place::Anywhere,
        "A macro with one parameter",
        "MACRO #${1:name}\nPARAMS (#${2:parameter})\nBEGIN\n$0\nEND;",
    ),
];

impl Completer<'_> {
    /// Offers the snippets that fit this file, if the word at the cursor is alone on its line.
    pub(super) fn snippets(&mut self) {
        let (file, model, word) = (self.view.file, self.view.model, self.typing.prefix_span);
        let line = file.line_range(file.line_of(word.start));
        let is_alone = file.text[line.start..word.start as usize].trim().is_empty()
            && file.text[(word.end as usize).min(line.end)..line.end]
                .trim_end()
                .chars()
                .all(char::is_alphanumeric);
        if !is_alone {
            return;
        }
        let is_new = model.group().is_none();
        let name = file.name().chars().take_while(|it| it.is_alphanumeric() || *it == '_');
        let group: String = name.collect();
        let day = Day::a_week_ahead(self.view.workspace.system()).0.to_string();
        for (name, place, description, text) in SNIPPETS {
            let fits = match place {
                Place::NewFile => is_new,
                Place::Replicat => is_new || model.is(ProcessKind::Replicat),
                Place::Anywhere => true,
            };
            self.found.candidates.extend(fits.then(|| Candidate {
                detail: Some(description.to_owned()),
                snippet: Some(text.replace("<group>", &group).replace("<day>", &day)),
                ..Candidate::new(name, Kind::Snippet)
            }));
        }
        // The editor must ask again at each letter, to learn when the word is a complete keyword.
        self.found.is_partial = true;
    }
}
