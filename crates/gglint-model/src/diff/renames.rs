//! Names that `diff --rename` takes for the same. The old version is compared under the new names.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use gglint_names::{Database, Name, Pattern, TableName, Text, upper};

use super::region::canonical;

/// The words of a statement that are followed by a bare container, schema, alias or host.
const NAMING_WORDS: [&str; 15] = [
    "CATALOGEXCLUDE",
    "DOMAIN",
    "EXCLUDEUSER",
    "GGSCHEMA",
    "MININGUSER",
    "MININGUSERALIAS",
    "RMTHOST",
    "SCHEMAEXCLUDE",
    "SOURCECATALOG",
    "SOURCEDB",
    "TARGETCATALOG",
    "TARGETDB",
    "USERID",
    "USERIDALIAS",
    // A trail's setting ends in `on HOST`.
    "on",
];

/// One `OLD=NEW`.
#[derive(Clone, Debug)]
pub struct Rename {
    old: Name,
    new: Name,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = |text: &str| {
            let (text, bare) = (text.trim(), text.trim().trim_matches('"'));
            let name = Name::part(bare, bare.len() < text.len());
            (!bare.is_empty() && !bare.contains('=') && name.is_exact()).then_some(name)
        };
        let names = text.split_once('=').and_then(|(old, new)| name(old).zip(name(new)));
        let (old, new) = names.ok_or("write OLD=NEW, without wildcards, such as hr_test=hr")?;
        Ok(Self { old, new })
    }
}

/// The renames of one version. The new version has none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Renames<'a>(pub &'a [Rename]);

impl<'a> Renames<'a> {
    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The new name for a container, a schema, an alias or a host, in any letter case.
    pub(super) fn new_name(self, old: &str) -> Option<&'a Name> {
        let old = (!self.is_empty()).then(|| upper(old.trim_matches('"')))?;
        self.0.iter().find(|it| upper(&it.old.text) == old).map(|it| &it.new)
    }

    /// The names of a folder's path in the form in which the versions are compared, because a
    /// folder is often named after its host.
    pub(super) fn folder(self, path: &Path) -> Vec<Text> {
        let names = path.iter().map(|name| name.to_string_lossy());
        names.map(|name| upper(self.new_name(&name).map_or(&name, |new| &new.text))).collect()
    }

    /// A table's name in the form in which the versions are compared. The table's own part is never
    /// renamed.
    pub(super) fn canonical(self, name: &Pattern, database: Database) -> Pattern {
        canonical(&self.pattern(name), database)
    }

    pub(super) fn pattern(self, name: &Pattern) -> Cow<'_, Pattern> {
        if self.is_empty() {
            return Cow::Borrowed(name);
        }
        let part = |part: &Option<Name>| {
            part.as_ref().map(|it| self.new_name(&it.text).unwrap_or(it).clone())
        };
        let (container, schema) = (part(&name.container), part(&name.schema));
        Cow::Owned(Pattern { container, schema, table: name.table.clone() })
    }

    /// What a statement whose source is `written` calls the compared name `name`.
    pub(super) fn as_written<'n>(self, name: &'n Pattern, written: &Pattern) -> Cow<'n, Pattern> {
        if self.is_empty() {
            return Cow::Borrowed(name);
        }
        let part = |part: &Option<Name>, written: &Option<Name>| {
            let part = part.as_ref()?;
            let mut renames = self.0.iter().filter(|it| it.new.key() == part.key());
            let is_written = |old: &Name| written.as_ref().is_some_and(|it| it.may_overlap(old));
            Some(renames.find(|it| is_written(&it.old)).map_or(part, |it| &it.old).clone())
        };
        let container = part(&name.container, &written.container);
        let schema = part(&name.schema, &written.schema);
        Cow::Owned(Pattern { container, schema, table: name.table.clone() })
    }

    pub(super) fn is_same_table(self, old: &TableName, new: &TableName) -> bool {
        let compared = |renames: Self, name| {
            renames.canonical(&Pattern::stored(name, Database::Oracle), Database::MySql)
        };
        old == new || (!self.is_empty() && compared(self, old) == compared(Renames(&[]), new))
    }

    /// A statement's canonical text under the new names. Literals, columns and paths keep theirs.
    pub(super) fn text(self, text: String) -> String {
        if self.is_empty() {
            return text;
        }
        let (mut words, mut previous, mut is_in_literal) = (Vec::new(), "", false);
        for word in text.split(' ') {
            let name = word.trim_start_matches('(').trim_end_matches([')', ',']);
            words.push(
                match is_in_literal || word.contains(['\'', '/', '\\']) || name.is_empty() {
                    true => word.to_owned(),
                    false => word.replacen(name, &self.word(name, previous), 1),
                },
            );
            is_in_literal ^= word.matches('\'').count() % 2 == 1;
            previous = name;
        }
        words.join(" ")
    }

    fn word(self, word: &str, previous: &str) -> String {
        let renamed = |part: &str| match self.new_name(part) {
            Some(new) if previous == "on" => new.text.as_str().to_lowercase(),
            Some(new) if new.quoted && upper(&new.text) != new.text => new.to_string(),
            Some(new) => upper(&new.text).into(),
            None => part.to_owned(),
        };
        let is_named = NAMING_WORDS.contains(&previous);
        if is_named && self.new_name(word).is_some() {
            return renamed(word);
        }
        let qualifiers = word.matches('.').count() + usize::from(is_named);
        let parts = word.split('.').enumerate();
        let parts = parts.map(|(at, it)| if at < qualifiers { renamed(it) } else { it.to_owned() });
        parts.collect::<Vec<_>>().join(".")
    }
}
