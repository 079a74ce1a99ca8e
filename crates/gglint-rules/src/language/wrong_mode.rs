use gglint_catalog::{Evidence, Fact, Mode, Modes, ProcessKind, Release};
use gglint_model::Model;
use gglint_model::wording::joined;
use gglint_names::Database;

use super::wording::{backed_by, refuses};
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "wrong-mode",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter or option that the process cannot use in its mode",
    for_owner: None,
    explanation: "\
The process refuses this parameter or option, or ignores it. Some are only for an integrated, \
parallel or coordinated process, a pump or an initial load, and some are not allowed there. \
Examples are DDL in a pump, PASSTHRU in a primary Extract, and ALLOWDUPTARGETMAP in an integrated \
or parallel Replicat on Oracle.

Remove it. If gglint has the process's mode wrong, set `mode` in `gglint.toml`.

gglint takes the mode from `mode`, from an ADD command in an obey file, or from parameters such \
as INTEGRATEDPARAMS. If it has to guess the mode, the finding is only a warning. If the mode is \
not known, the rule is silent.",
    bad: "
EXTRACT pshop
PASSTHRU
DDL INCLUDE MAPPED
RMTHOST target.example.com, MGRPORT 7809
RMTTRAIL ./dirdat/sh
TABLE shop.*;
",
    good: "
EXTRACT pshop
PASSTHRU
RMTHOST target.example.com, MGRPORT 7809
RMTTRAIL ./dirdat/sh
TABLE shop.*;
",
    check: Check::Name(Aspect::Mode, check),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let kind = model.kind.filter(|_| model.modes != Modes::NONE)?;
    if entry.barred_modes(kind) == Modes::NONE && entry.modes() == Modes::NONE {
        return None;
    }
    let backing = match entry.name() {
        "ALLOWDUPTARGETMAP" => bar_on_duplicate_maps(model)?,
        _ => entry.evidence(Fact::Modes),
    };
    let mut known = model.modes.iter().filter(|&mode| is_believed(model, mode));
    let mode = known.find(|&mode| {
        entry.barred_modes(kind).has(mode)
            || entry.modes() != Modes::NONE
                && entry
                    .modes()
                    .iter()
                    .all(|needed| !model.settings.modes.has(needed) && rules_out(mode, needed))
    })?;
    let is_guess = model.guessed_modes.has(mode);
    let evidence = if is_guess { Evidence::Recalled } else { backing };
    let effect = match evidence {
        Evidence::Documented => refuses(Some(kind), evidence),
        _ => "it is refused or has no effect".to_owned(),
    };
    let is = if is_guess { "looks like" } else { "is" };
    let message = if entry.barred_modes(kind).has(mode) {
        format!("{entry} is not valid in {}, which this {is}, so {effect}", named(mode, kind))
    } else {
        let needed = joined(entry.modes().iter().map(|mode| named(mode, kind)), " or ");
        format!("{entry} is only for {needed}, and this {is} {}, so {effect}", named(mode, kind))
    };
    let finding = found.add(&RULE, span, message).at_most(backed_by(evidence));
    finding.help("Remove it or, if the process runs in another mode, set `mode` in gglint.toml.");
    finding.ogg_code = entry.code(Fact::Modes);
    if let Some(sign) = model.mode_shown_at(mode) {
        finding.related(sign, "This shows the mode");
    }
    Some(Refusal::by(finding))
}

/// The evidence that this process refuses ALLOWDUPTARGETMAP, if it does. The ban holds only on
/// Oracle, and has widened from release to release.
fn bar_on_duplicate_maps(model: &Model) -> Option<Evidence> {
    let (is_integrated, is_parallel) =
        (model.modes.has(Mode::Integrated), model.modes.has(Mode::Parallel));
    let (database, release) = (model.settings.database, model.settings.release);
    // Only other databases are named with TARGETDB.
    let may_be_oracle =
        database.map_or(model.named("TARGETDB").next().is_none(), |it| it == Database::Oracle);
    let is_barred = match release {
        Some(Release::V11_2 | Release::V12_1 | Release::V12_2) => false,
        Some(Release::V12_3) => is_integrated && is_parallel,
        Some(Release::V18) => is_integrated,
        _ => true,
    };
    let is_sure = is_integrated || database.is_some() && release >= Some(Release::V21);
    (may_be_oracle && is_barred).then_some(if is_sure {
        Evidence::Documented
    } else {
        Evidence::Recalled
    })
}

/// In a file that shows a primary Extract, PASSTHRU is a mistake and does not make it a pump.
fn is_believed(model: &Model, mode: Mode) -> bool {
    mode != Mode::Pump
        || model.settings.modes.has(mode)
        || !(model.modes.has(Mode::Integrated) || model.modes.has(Mode::InitialLoad))
}

/// Whether a process in one mode cannot also be in the other.
fn rules_out(mode: Mode, needed: Mode) -> bool {
    use Mode::*;
    match needed {
        Classic => mode == Integrated,
        Integrated => matches!(mode, Classic | Coordinated | Pump),
        Parallel => mode == Coordinated,
        Coordinated => matches!(mode, Integrated | Parallel),
        Pump => matches!(mode, Classic | Integrated | InitialLoad),
        InitialLoad => mode == Pump,
    }
}

fn named(mode: Mode, kind: ProcessKind) -> String {
    match mode {
        Mode::Pump => "a pump".to_owned(),
        Mode::InitialLoad => "an initial load".to_owned(),
        Mode::Integrated => format!("an integrated {kind}"),
        _ => format!("a {} {kind}", mode.id()),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on, replicat};
    use super::RULE;
    use crate::testing::{found, lines, one, silent};

    #[test]
    fn a_bar_on_integrated_mode_is_about_replicat() {
        let file = replicat("DBOPTIONS INTEGRATEDPARAMS (PARALLELISM 2)\nALLOWDUPTARGETMAP");
        assert_eq!(one(&RULE, &file).severity, "error");
        silent(
            &RULE,
            &extract("TRANLOGOPTIONS INTEGRATEDPARAMS (PARALLELISM 2)\nALLOWDUPTARGETMAP"),
        );
    }

    #[test]
    fn an_unknown_mode_is_silent_and_a_guessed_one_warns() {
        silent(&RULE, &replicat("ALLOWDUPTARGETMAP\nHANDLECOLLISIONS THREADS (1)"));
        let pump = "EXTRACT pshop\nDDL\nRMTHOST b, MGRPORT 7809\nRMTTRAIL sh\nTABLE shop.*;\n";
        assert_eq!(one(&RULE, pump).severity, "warning");
    }

    #[test]
    fn passthru_in_a_primary_extract_is_one_finding() {
        let file = extract("TRANLOGOPTIONS INTEGRATEDPARAMS (PARALLELISM 2)\nDDL\nPASSTHRU");
        assert_eq!(lines(&RULE, &file), [6]);
    }

    #[test]
    fn the_bar_on_duplicate_maps_follows_the_database_and_the_release() {
        let (parallel, integrated) =
            ("MAP_PARALLELISM 2", "DBOPTIONS INTEGRATEDPARAMS (PARALLELISM 2)");
        for (sign, release, database, severity) in [
            (parallel, "23", "database = 'oracle'", Some("error")),
            (parallel, "23", "", Some("warning")),
            (parallel, "23", "database = 'postgresql'", None),
            (parallel, "12.3", "database = 'oracle'", None),
            (integrated, "12.3", "", None),
            (integrated, "19", "", Some("error")),
        ] {
            let project = on(release, &replicat(&format!("{sign}\nALLOWDUPTARGETMAP"))) + database;
            assert_eq!(found(&RULE, &project).first().map(|it| it.severity), severity, "{project}");
        }
    }
}
