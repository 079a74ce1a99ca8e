//! A fuzzer's input as a parameter file with its includes.

use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_syntax::Host;

pub struct Files(Vec<Arc<SourceFile>>);

impl Files {
    /// Cuts at each 0x01 byte into the root file and `a.inc`, `b.inc` and so on.
    pub fn cut(bytes: &[u8]) -> Self {
        let names = ["root.prm", "a.inc", "b.inc", "c.inc"];
        let parts = names.iter().zip(bytes.split(|&byte| byte == 1));
        let files = parts.map(|(name, bytes)| SourceFile::decode(Path::new(name), bytes));
        Self(files.map(Arc::new).collect())
    }

    pub fn root(&self) -> Arc<SourceFile> {
        self.0[0].clone()
    }
}

impl Host for Files {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        let file = self.0.iter().find(|file| file.name().bytes().next() == path.bytes().next());
        file.cloned().ok_or_else(|| "was not found".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        ["REPLICAT", "USERID", "SETENV", "DDL", "HANDLECOLLISIONS", "SQLEXEC"].contains(&name)
    }
}
