//! A baseline on disk: JSON Lines, sorted, so that git shows and merges it line by line.

use std::collections::BTreeMap;

use gglint_names::Text;
use gglint_source::{MAX_FILE_BYTES, SourceFile};
use serde::{Deserialize, Serialize};

use super::entries::{Entries, Entry, EntryKey, Extent};
use super::format_1::without_secrets;
use crate::Error;

const VERSION: u32 = 2;

/// The root file, relative to the baseline's folder, and its variant. The variant of an ordinary
/// file is empty.
pub(crate) type Owner = (String, String);

#[derive(Clone, Debug, Default)]
pub(crate) struct Baseline(pub(crate) BTreeMap<Owner, Entries>);

#[derive(Deserialize, Serialize)]
struct Header {
    #[serde(rename = "gglint-baseline")]
    version: u32,
}

#[derive(Deserialize, Serialize)]
struct Line {
    file: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    variant: String,
    rule: String,
    text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    table: String,
    /// Format 1 has no severity, details or except.
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    details: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    except: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
}

impl Baseline {
    pub fn read(source: &SourceFile) -> Result<Self, Error> {
        let fault =
            |line, message: &str| Error { line: Some(line), ..Error::new(&source.path, message) };
        let mut lines = source.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        // An empty file is a baseline that accepts nothing.
        match lines.next().map(|(line, _)| serde_json::from_str(line)) {
            None | Some(Ok(Header { version: 1..=VERSION })) => {}
            Some(Ok(Header { version })) => {
                let message = format!(
                    "this baseline has format {version}, and this gglint reads up to format \
                     {VERSION}; upgrade gglint"
                );
                return Err(fault(1, &message));
            }
            Some(Err(_)) => return Err(fault(1, "this file is not a gglint baseline")),
        }
        let mut baseline = Self::default();
        for (line, number) in lines {
            let damaged = || {
                fault(
                    number,
                    "this line is not a baseline entry; mend it, or any merge conflict here",
                )
            };
            let Line { file, variant, rule, text, table, severity, details, except, count } =
                serde_json::from_str(line).map_err(|_| damaged())?;
            let key = EntryKey { rule: rule.into(), text: text.into(), table: table.into() };
            let extent = Extent {
                severity: severity.map(|it| it.parse()).transpose().map_err(|_| damaged())?,
                details: details.into_iter().map(Text::from).collect(),
                except: except.into_iter().map(Text::from).collect(),
            };
            // A git merge can repeat a line, and the repeat must not accept more findings.
            let known = baseline
                .0
                .entry((file, variant))
                .or_default()
                .entry(Entry { key, extent })
                .or_default();
            *known = (*known).max(count.unwrap_or(1) as usize);
        }
        Ok(baseline)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    pub(crate) fn text(&self) -> Result<String, String> {
        let entries = self.0.iter().flat_map(|((file, variant), entries)| {
            let mut public = Entries::new();
            for (entry, count) in entries {
                *public.entry(without_secrets(entry.clone())).or_default() += count;
            }
            public.into_iter().map(|(Entry { key, extent }, count)| {
                serde_json::to_string(&Line {
                    file: file.clone(),
                    variant: variant.clone(),
                    rule: key.rule.to_string(),
                    text: key.text.to_string(),
                    table: key.table.to_string(),
                    severity: extent.severity.map(|it| it.to_string()),
                    details: extent.details.iter().map(Text::to_string).collect(),
                    except: extent.except.iter().map(Text::to_string).collect(),
                    count: (count > 1).then_some(count as u32),
                })
            })
        });
        let lines =
            [serde_json::to_string(&Header { version: VERSION })].into_iter().chain(entries);
        match lines.map(|line| Ok(line? + "\n")).collect::<serde_json::Result<String>>() {
            Ok(text) if text.len() as u64 <= MAX_FILE_BYTES => Ok(text),
            Ok(_) => Err(format!(
                "it would pass the limit of {} MiB; give each part of the project its own baseline",
                MAX_FILE_BYTES >> 20
            )),
            Err(error) => Err(error.to_string()),
        }
    }
}
