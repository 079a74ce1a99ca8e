//! One cause gives one finding, but accepting that finding must hide no other.
//!
//! So a rule never stays silent because another rule speaks. It reports, and says which finding
//! outweighs its own. The project drops the lesser finding last, after it has chosen the rules and
//! applied suppressions and the baseline, and only if the greater one is still there.

use gglint_names::TableName;
use gglint_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Finding, Rule, RuleName, Severity, registry};

/// Describes the findings of the same process that outweigh another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Outweigher {
    rule: &'static str,
    /// `None` matches any place.
    span: Option<Span>,
    /// `None` matches any table.
    table: Option<TableName>,
}

impl Outweigher {
    /// Matches any finding of the rule.
    pub(crate) fn any(rule: impl Into<RuleName>) -> Self {
        Self { rule: rule.into().0, span: None, table: None }
    }

    /// Narrows the match to the findings at this span.
    pub(crate) fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Narrows the match to the findings about this table.
    pub(crate) fn about(self, table: TableName) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Every outweigher that matches the finding.
    fn all_of(finding: &Finding) -> [Self; 4] {
        let any = Self::any(finding.rule);
        let about_table = Self { table: finding.table.clone(), ..any.clone() };
        [any.clone().at(finding.span), about_table.clone().at(finding.span), any, about_table]
    }
}

impl Finding {
    /// Hides this finding for as long as the other is reported.
    pub(crate) fn outweighed_by(&mut self, other: Outweigher) -> &mut Self {
        self.outweighers.push(other);
        self
    }

    /// Hides this finding for as long as `rule` reports the same table.
    pub(crate) fn outweighed_for_table_by(&mut self, rule: impl Into<RuleName>) -> &mut Self {
        self.outweighed_by(Outweigher { table: self.table.clone(), ..Outweigher::any(rule) })
    }

    /// Says that `rule` reports the same fault in more detail. A user who accepts that finding has
    /// accepted the fault, so this finding shows only if `rule` is not selected.
    pub(crate) fn restated_by(&mut self, rule: impl Into<RuleName>) -> &mut Self {
        self.restating_rule = Some(rule.into());
        self
    }

    /// Whether a selected rule reports the same fault.
    pub fn is_restated(&self, is_selected: impl Fn(&Rule) -> bool) -> bool {
        self.restating_rule.and_then(|name| registry::find(name.0).ok()).is_some_and(is_selected)
    }
}

/// Drops each finding that another finding of the same process outweighs. A finding never outweighs
/// a more severe one, so this cannot change the exit status.
pub fn drop_outweighed(findings: &mut Vec<Finding>) {
    let named = findings.iter().flat_map(|finding| &finding.outweighers);
    let rules: FxHashSet<_> = named.map(|outweigher| outweigher.rule).collect();
    if rules.is_empty() {
        return;
    }
    let mut reported = FxHashMap::<Outweigher, Severity>::default();
    for finding in findings.iter().filter(|finding| rules.contains(finding.rule.name)) {
        for description in Outweigher::all_of(finding) {
            let worst = reported.entry(description).or_insert(finding.severity);
            *worst = finding.severity.max(*worst);
        }
    }
    findings.retain(|finding| {
        let mut severities = finding.outweighers.iter().filter_map(|it| reported.get(it));
        !severities.any(|&severity| severity >= finding.severity)
    });
}
