//! Fixtures for this folder's tests.

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_tables::TableSet;

use super::Definitions;

/// Serves the text at each index as the include `0.inc`, `1.inc` and so on.
pub struct Includes(pub Vec<String>);

impl gglint_syntax::Host for Includes {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        let number: usize = path.trim_end_matches(".inc").parse().unwrap();
        Ok(Arc::new(SourceFile::new(Path::new(path), self.0[number].clone())))
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}

/// A Replicat's parameter file with these statements.
pub fn root(text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(Path::new("r.prm"), format!("REPLICAT r\n{text}")))
}

/// Defines these tables in the source's schema `s`.
pub fn source_tables(tables: &[&str]) -> Definitions {
    let ddl: String =
        tables.iter().map(|it| format!("CREATE TABLE s.{it} (id NUMBER);\n")).collect();
    let file = gglint_tables::read(Path::new("s.sql").into(), ddl.as_bytes(), None);
    let source = Arc::new(TableSet::build(&[(Arc::new(file), Default::default())]));
    Definitions { source, ..Default::default() }
}
