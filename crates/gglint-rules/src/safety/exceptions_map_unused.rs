use gglint_model::{EntryId, Model};
use gglint_source::TiVec;

use super::exceptions::{diverts, exceptions_clause, is_exceptions_only};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "exceptions-map-unused",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "An exceptions map that no REPERROR sends anything to",
    for_owner: Some(
        "The table of failed changes is never written, so it looks as if nothing ever failed.",
    ),
    explanation: "\
The exceptions table stays empty, which looks like proof that nothing has failed. An exceptions \
map receives only the failures that REPERROR answers with EXCEPTION or TRANSEXCEPTION, and the \
conflicts of RESOLVECONFLICT. Neither applies to this table.

Put `REPERROR (DEFAULT, EXCEPTION)` above the table's ordinary MAP.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*, MAPEXCEPTION (TARGET ops.failed_row, INSERTALLRECORDS);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.*, TARGET shop_dr.*, MAPEXCEPTION (TARGET ops.failed_row, INSERTALLRECORDS);
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let maps = model.with_rare_options();
    let mut maps =
        maps.filter_map(|(at, it)| Some((at, exceptions_clause(model.map(it))?))).peekable();
    if maps.peek().is_none()
        || !model.is_whole()
        || model.named("REPERROR").any(|it| it.has_placeholder())
    {
        return;
    }
    let may_feed =
        |entry| model.hides_options(entry) || model.map(entry).clause("RESOLVECONFLICT").is_some();
    let mut feeds: TiVec<EntryId, bool> = model.entries.iter().map(may_feed).collect();
    model.all_error_rules().filter(diverts).for_each(|rule| feeds[rule.entries].fill(true));
    let feeds_any = feeds.contains(&true);

    let mut unused = maps.filter(|&(position, _)| {
        let entry = &model.entries[position];
        let is_fed = match position.previous() {
            _ if !is_exceptions_only(model.map(entry)) => false,
            Some(above) if model.entries[above].source == entry.source => feeds[above],
            // The ordinary MAP is not directly above, so any MAP may be the one that feeds this
            // map.
            _ => feeds_any,
        };
        entry.is_live() && !feeds[position] && !is_fed
    });
    // One REPERROR above the first unused map mends them all, so they share a finding.
    let Some((first, clause)) = unused.next() else { return };
    let message = "No REPERROR sends failures to this exceptions map, so its table stays empty";
    let entries: Vec<_> = [first].into_iter().chain(unused.map(|(at, _)| at)).collect();
    found
        .add(&RULE, clause.keyword.span, message)
        .help("Put `REPERROR (DEFAULT, EXCEPTION)` above the table's ordinary MAP.")
        .covers(model.source_names(entries.iter().copied()))
        .wildcards(model, entries);
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const EXCEPTIONS: &str = "MAP a.t, TARGET b.e, EXCEPTIONSONLY, INSERTALLRECORDS;";

    #[test]
    fn reports_a_map_that_no_rule_reaches() {
        let pair = format!("MAP a.t, TARGET b.t;\n{EXCEPTIONS}");
        assert_eq!(lines(&RULE, &replicat(&format!("REPERROR (DEFAULT, ABEND)\n{pair}"))), [5]);
        assert_eq!(lines(&RULE, &replicat(&format!("{pair}\nREPERROR (DEFAULT, EXCEPTION)"))), [4]);
    }

    #[test]
    fn spares_a_map_that_may_be_fed() {
        for above in [
            "REPERROR (1403, EXCEPTION)\nMAP a.t, TARGET b.t;",
            "REPERROR (DEFAULT, {{ response }})\nMAP a.t, TARGET b.t;",
            "INCLUDE lost.inc\nMAP a.t, TARGET b.t;",
            "MAP A.T, TARGET b.t, REPERROR (DEFAULT, TRANSEXCEPTION);",
            "MAP a.t, TARGET b.t, RESOLVECONFLICT (INSERTROWEXISTS, (DEFAULT, OVERWRITE));",
        ] {
            silent(&RULE, &replicat(&format!("{above}\n{EXCEPTIONS}")));
        }
    }
}
