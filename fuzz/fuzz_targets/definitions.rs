//! What the targets for table definitions share.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Database, Pattern};
use gglint_tables::{KeyKind, KeyRules, Prefix, TableSet, choose_key, read};

/// Splits `data` at each 0xff into files of these names, each of which starts with `head`.
pub fn check(data: &[u8], names: &[&str], head: &str) {
    let database = Database::ALL.get(data.len() % 8).copied();
    let files = names.iter().zip(data.split(|&byte| byte == 0xff)).map(|(name, text)| {
        let file = read(Path::new(name).into(), head.as_bytes().chain(text), database);
        (Arc::new(file), Prefix::default())
    });
    let set = TableSet::build(&files.collect::<Vec<_>>());
    for (id, table) in set.iter() {
        let key = choose_key(table, &KeyRules::default());
        assert!(table.is_known() || key.kind == KeyKind::Unknown);
        assert!(key.columns().count() <= gglint_tables::MAX_COLUMNS);
        assert!(!key.reason().is_empty() && key.place().line > 0);
        for column in table.columns() {
            table.is_logged(column);
        }
        for key in table.foreign_keys() {
            assert_eq!(table.columns_at(&key.columns).count(), key.columns.len());
            set.parent(table, key);
        }
        let pattern = Pattern::stored(&table.name, table.database);
        assert!(table.name.container.is_none() || set.matching(&pattern).any(|found| found == id));
    }
}
