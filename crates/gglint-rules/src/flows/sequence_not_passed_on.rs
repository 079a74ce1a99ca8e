use gglint_model::flow::{Among, Flows, ProcessId};
use gglint_model::{Activity, EntrySummary, Role};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sequence-not-passed-on",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A captured sequence that the pump has no SEQUENCE for",
    for_owner: None,
    explanation: "\
The target's sequence can fall behind, and then gives out values that are already in use after a \
switchover. Oracle asks for the same SEQUENCE statement in a pump as in the Extract that feeds \
it.

Copy the Extract's SEQUENCE statement to the pump.

The rule checks only a pump that is paired with an Extract that writes one trail. It is silent if \
another reader of that trail names the sequence or could apply it.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.item;
SEQUENCE shop.item_seq;
=== pshop.prm
EXTRACT pshop
RMTHOST far, MGRPORT 7809
RMTTRAIL sb
TABLE shop.item;
",
    good: "
=== pshop.prm
EXTRACT pshop
RMTHOST far, MGRPORT 7809
RMTTRAIL sb
TABLE shop.item;
SEQUENCE shop.item_seq;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let writer = flows.processes[process];
    if writer.sequences().is_empty() || writer.trails.len() != 1 || !flows.is_certain(process) {
        return;
    }
    let readers = flows.readers(process);
    let pump = readers.iter().map(|edge| edge.to).find(|&to| flows.processes[to].is(Role::Forward));
    let Some(pump) = pump.filter(|_| readers.iter().all(|edge| flows.is_certain(edge.to))) else {
        return;
    };
    // A Replicat takes a sequence with a MAP, and a pump with a SEQUENCE.
    let takes = |reader: ProcessId, sequence: &EntrySummary| {
        let applies = flows.processes[reader].is(Role::Apply);
        flows.any(Among::Process(reader), Activity::Reads, &sequence.source, |hit| {
            applies || !hit.item.is_ordinary
        })
    };
    for sequence in writer.sequences() {
        if readers.iter().any(|edge| takes(edge.to, sequence)) {
            continue;
        }
        let (name, reader) = (&sequence.source, flows.processes[pump]);
        let message = format!(
            "{} has no SEQUENCE for {name}, so the target's sequence may fall behind",
            reader.name
        );
        let finding = found.add(&RULE, sequence.span, message).details([name]);
        finding.help(format!("Add `SEQUENCE {};` to {}.", name.pattern(), reader.name));
        finding.related(reader.span, format!("{} reads the trail", reader.name));
        super::note_inference(flows, pump, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    const BOTH: &str = "TABLE a.t;\nSEQUENCE a.s;";

    #[test]
    fn a_table_wildcard_or_another_sequence_is_not_enough() {
        for body in ["TABLE a.t;", "TABLE a.*;", "TABLE a.t;\nSEQUENCE a.other;"] {
            assert_eq!(places(&RULE, &(extract(BOTH) + &pump(body))), ["e.prm:5"], "{body}");
        }
    }

    #[test]
    fn spares_a_sequence_that_may_be_passed_on_or_needs_no_pump() {
        for body in [BOTH, "TABLE a.t;\nSEQUENCE A.*;", "TABLE a.t;\nINCLUDE lost.inc"] {
            silent(&RULE, &(extract(BOTH) + &pump(body)));
        }
        silent(&RULE, &pair(BOTH, "MAP a.*, TARGET b.*;"));
        silent(
            &RULE,
            &(extract(&format!("TABLE a.t;\nEXTTRAIL ab\n{BOTH}")) + &pump("TABLE a.t;")),
        );
    }
}
