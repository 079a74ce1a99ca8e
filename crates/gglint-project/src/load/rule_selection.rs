//! Decides which rules are reported, and at what severity.

use gglint_rules::{Rule, Severity};

use crate::WorkspaceOptions;
use crate::config::Config;

/// Whether a rule is reported. `--select` replaces both of the configuration's lists.
pub(crate) fn is_selected(rule: &Rule, options: &WorkspaceOptions, config: &Config) -> bool {
    let is_chosen = if options.select.is_empty() {
        let (select, ignore) = (&config.file.select.0, &config.file.ignore.0);
        (select.is_empty() || select.iter().any(|set| set.0.has(rule)))
            && !ignore.iter().any(|set| set.0.has(rule))
    } else {
        options.select.iter().any(|set| set.has(rule))
    };
    is_chosen && !options.ignore.iter().any(|set| set.has(rule))
}

/// The severity that the configuration gives a rule. If several entries match, the entry that
/// covers the fewest rules wins.
pub(crate) fn severity(rule: &Rule, config: &Config) -> Option<Severity> {
    let entries = config.severities.iter().filter(|(set, _)| set.has(rule));
    entries.min_by_key(|(set, _)| set.0.len()).map(|&(_, severity)| severity)
}
