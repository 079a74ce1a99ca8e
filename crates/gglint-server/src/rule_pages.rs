//! Writes rules' pages to a temporary folder, so that a rule's name can be a link without a network.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;

use gglint_report::{Colour, Output};
use gglint_rules::registry;
use tempfile::TempDir;
use tower_lsp::lsp_types::{CodeDescription, Diagnostic, NumberOrString, Url};

/// Dropping this removes the pages.
#[derive(Default)]
pub struct RulePages {
    folder: Option<TempDir>,
    /// `None` marks a page that could not be written. Its rule's name stays plain text.
    written: BTreeMap<String, Option<Url>>,
}

impl RulePages {
    pub fn link(&mut self, diagnostic: &mut Diagnostic) {
        let Some(NumberOrString::String(rule)) = &diagnostic.code else { return };
        if !self.written.contains_key(rule) {
            let page = self.write(rule);
            self.written.insert(rule.clone(), page);
        }
        diagnostic.code_description =
            self.written[rule].clone().map(|href| CodeDescription { href });
    }

    fn write(&mut self, name: &str) -> Option<Url> {
        if self.folder.is_none() {
            self.folder = TempDir::with_prefix("gglint-rules-").ok();
        }
        let path = self.folder.as_ref()?.path().join(format!("{name}.md"));
        let mut file = File::create(&path).ok()?;
        let mut out = Output::new(&mut file, Colour::Off);
        gglint_report::rules::write_page(&mut out, registry::find(name).ok()?).ok()?;
        out.flush().ok()?;
        Url::from_file_path(path).ok()
    }
}
