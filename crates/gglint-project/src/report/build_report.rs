//! Turns the findings of each unit into the findings that a run reports. The steps are the flow
//! rules, suppressions, rule selection, the baseline, severities and merging.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use gglint_model::parallel;
use gglint_model::wording::MAX_NAMED;
use gglint_names::TableName;
use gglint_rules::edits::{is_in_macro, outside_macros};
use gglint_rules::{Finding, drop_outweighed};
use gglint_source::{FileId, SourceMap, Span};
use gglint_syntax::{ExpansionKind, Parsed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::baselines::Baselines;
use super::in_host::move_to_host;
use super::in_included::move_to_included;
use super::{Report, RunSummary};
use crate::load::{Loader, is_selected, severity};
use crate::pairing::Pairings;
use crate::suppress::{Acceptance, UsedComments};
use crate::unit::Unit;

/// The first `reported` units read a path in `asked`, which the user named or a walk found. The
/// others are only neighbours.
pub(crate) fn build_report(
    units: Vec<Arc<Unit>>,
    reported: usize,
    pairings: &Pairings,
    asked: &FxHashSet<&Path>,
    loader: &Loader,
) -> Report {
    let system = loader.system();
    let mut report = Report {
        system: system.clone(),
        findings: Vec::new(),
        accepted: Vec::new(),
        sources: SourceMap::default(),
        files: Vec::new(),
        summary: RunSummary::default(),
        failures: Vec::new(),
        baselines: Vec::new(),
        units,
        reported,
        secrets: OnceLock::new(),
    };
    let units = &report.units;

    // A comment in a shared include is in use if any includer needs it.
    let commented: FxHashSet<FileId> =
        units[..reported].iter().flat_map(|unit| unit.suppressions.files()).collect();
    let is_needed = |at: usize| {
        at < reported || units[at].suppressions.files().any(|file| commented.contains(&file))
    };
    let needed: Vec<_> = (0..units.len()).filter(|&at| is_needed(at)).collect();
    let mut outcomes = parallel::map(&needed, 1, |&at| {
        let unit = &units[at];
        let mut used = UsedComments::default();
        let all = if loader.options.skip_rules { Vec::new() } else { pairings.findings(at, unit) };
        let is_on = |rule: &_| is_selected(rule, &loader.options, &unit.folder.config);
        let all = all.into_iter().filter(|finding| !finding.is_restated(is_on));
        let kept =
            unit.suppressions.apply(all, unit.parsed(), &unit.folder.config, &mut used, system);
        (kept, used)
    });
    let mut used = UsedComments::default();
    outcomes.iter_mut().for_each(|(_, own)| used.extend(own.drain()));

    let mut baselines = Baselines::new(loader);
    let (mut findings, mut files, mut suppressed) = (Vec::new(), FxHashMap::default(), 0);
    for (at, (unit, ((mut kept, mut accepted), _))) in
        units[..reported].iter().zip(outcomes).enumerate()
    {
        let (parsed, config) = (unit.parsed(), &unit.folder.config);
        let is_whole = asked.contains(unit.path())
            || unit.included_templates().any(|file| asked.contains(&*file.path));
        files.extend(
            unit.included_templates().filter(|_| is_whole).map(|it| (it.id, it.path.clone())),
        );
        let shown = parsed.files.iter().filter(|file| is_whole || asked.contains(&*file.path));
        files.extend(shown.map(|file| (file.host().id, file.path.clone())));
        suppressed += if is_whole { accepted.len() } else { 0 };
        let is_asked = |finding: &Finding| {
            let mut places = parsed.places(finding.span);
            is_whole || places.any(|span| asked.contains(&*parsed.files[span.file].path))
        };
        // An environment that was left out may need the comment.
        let is_partial = loader.options.environment.is_some() && unit.environment().is_some();
        kept.extend(unit.suppressions.stale(&used, unit.is_waiting() || is_partial, system));
        kept.retain(|finding| is_selected(finding.rule, &loader.options, config));
        let mut baselined = baselines.apply(unit, &mut kept, is_asked);
        kept.retain(is_asked);
        for finding in &mut kept {
            // A fix is proved by extracting the root again, which leaves a sent include as it was.
            let is_in_derived_include = |file| {
                file != parsed.root.id
                    && parsed.files.get(file).is_some_and(|it| {
                        it.is_derived() && gglint_embedded::HostKind::of(&it.path).is_some()
                    })
            };
            finding
                .fix
                .take_if(|fix| fix.edits.iter().any(|(at, _)| is_in_derived_include(at.file)));
            finding.severity = severity(finding.rule, config).unwrap_or(finding.severity);
            finding.environments.extend(unit.environment().map(Into::into));
        }
        // This comes last, so that a finding which is ignored or accepted hides no other.
        drop_outweighed(&mut kept);
        move_to_calls(&mut kept, parsed);
        let of_unit = |mut finding: Finding, acceptance| {
            finding.processes.push(at.into());
            ReportedFinding { finding, untraced: Some(parsed), acceptance }
        };
        findings.extend(kept.into_iter().map(|finding| of_unit(finding, None)));
        if loader.options.keep_accepted {
            drop_outweighed(&mut baselined);
            move_to_calls(&mut baselined, parsed);
            accepted.extend(baselined.into_iter().map(|it| (it, Acceptance::Baseline)));
            accepted
                .retain(|(it, _)| is_asked(it) && is_selected(it.rule, &loader.options, config));
            for (mut finding, acceptance) in accepted {
                finding.environments.extend(unit.environment().map(Into::into));
                findings.push(of_unit(finding, Some(acceptance.into())));
            }
        }
    }

    report.summary = RunSummary {
        files: files.len(),
        suppressed,
        ..RunSummary::of(units[..reported].iter().map(|unit| &**unit), system)
    };
    for file in units.iter().flat_map(|unit| unit.parsed().files.iter()) {
        report.sources.insert(file.clone());
    }
    if units.iter().any(|unit| unit.included_templates().next().is_some()) {
        let templates = units.iter().flat_map(|unit| unit.included_templates());
        templates.for_each(|file| report.sources.insert(file.clone()));
        findings.iter_mut().for_each(|it| move_to_included(&mut it.finding, &report.sources));
    }
    let derived = units.iter().flat_map(|unit| unit.parsed().files.iter());
    let derived: Vec<_> = derived.filter(|file| file.is_derived()).collect();
    if !derived.is_empty() {
        derived.into_iter().for_each(|file| report.sources.insert(file.host().clone()));
        // This comes before merging, so that variants which share a line report it once.
        findings.iter_mut().for_each(|it| move_to_host(&mut it.finding, &report.sources));
    }
    report.files = files.into_values().collect();
    report.files.sort_unstable();
    let accepted = findings.extract_if(.., |it| it.acceptance.is_some()).collect();
    let accepted = sorted_and_merged(accepted, &report).into_iter();
    report.accepted =
        report.with_reasons(accepted.filter_map(|it| Some((it.finding, *it.acceptance?))));
    report.findings =
        sorted_and_merged(findings, &report).into_iter().map(|it| it.finding).collect();
    baselines.finish(&mut report);
    report
}

/// Moves each finding about a table from a macro's body to the call, which is what chose the table.
/// Several findings of one rule about one table stay, because only their places tell them apart.
fn move_to_calls(findings: &mut [Finding], parsed: &Parsed) {
    let mut by_call = FxHashMap::<_, Vec<&mut Finding>>::default();
    for finding in findings {
        if finding.tables().next().is_some() && is_in_macro(parsed, finding.span) {
            let call = outside_macros(parsed, finding.span);
            let subject = (call, finding.rule.name, finding.tables().next().cloned());
            by_call.entry(subject).or_default().push(finding);
        }
    }
    for ((call, ..), mut findings) in by_call {
        let [finding] = &mut findings[..] else { continue };
        let in_body = std::mem::replace(&mut finding.span, call);
        finding.related(in_body, "the macro writes this");
        let is_in_body = |span: Span| parsed.macros.iter().any(|it| it.body.contains(span));
        if let Some(fix) = &mut finding.fix
            && fix.edits.iter().any(|(span, _)| is_in_body(*span))
        {
            fix.title = format!("{} (in the macro, for every call)", fix.title);
        }
    }
}

struct ReportedFinding<'a> {
    finding: Finding,
    /// The parse to take the trace from, until the trace is added. Nested macros can repeat a
    /// finding very often, so the trace is made only when it is needed.
    untraced: Option<&'a Parsed>,
    acceptance: Option<Box<Acceptance>>,
}

impl ReportedFinding<'_> {
    /// Adds the macro calls and includes that led to the finding as related places.
    fn add_trace(&mut self) {
        let Some(parsed) = self.untraced.take() else { return };
        for step in parsed.trace(self.finding.span) {
            let message = match step.kind {
                ExpansionKind::Macro(_) => "through this macro call",
                ExpansionKind::Include(_) => "included here",
            };
            let site = parsed.files.in_host(step.site);
            // The finding may already say something about this include or call.
            if self.finding.related.iter().all(|it| it.at != site.into()) {
                self.finding.related(site, message);
            }
        }
    }

    fn subject(&self) -> (&Option<TableName>, &str) {
        (&self.finding.table, &self.finding.message)
    }

    /// A finding in a shared include may need the same edit in each file that includes it. One fix
    /// then makes them all.
    fn absorb_fix(&mut self, same: &mut Self) {
        let includer = same.untraced.map(|parsed| parsed.root.id);
        let includer = includer.filter(|&root| root != same.finding.span.file);
        let (Some(own), Some(other)) = (&mut self.finding.fix, &mut same.finding.fix) else {
            return;
        };
        let is_in_includer = |(span, _): &(Span, String)| Some(span.file) == includer;
        if own.title == other.title
            && other.edits.iter().all(is_in_includer)
            && own.edits.last().is_some_and(|last| !is_in_includer(last))
        {
            own.may_be_safe &= other.may_be_safe;
            own.edits.append(&mut other.edits);
        }
    }

    fn absorb(&mut self, same: &mut Self) {
        self.add_trace();
        self.absorb_fix(same);
        self.finding.environments.append(&mut same.finding.environments);
        if self.finding.processes.last() != same.finding.processes.last() {
            self.finding.processes.append(&mut same.finding.processes);
        }
        self.finding.affects.extend(same.finding.affects.iter().cloned());
        self.finding.covers.extend(same.finding.covers.iter().cloned());
        let known = &mut self.finding.related;
        if known.len() < MAX_NAMED {
            same.add_trace();
        }
        for related in same.finding.related.drain(..) {
            if known.len() < MAX_NAMED && !known.iter().any(|it| it.is_same_as(&related)) {
                known.push(related);
            }
        }
    }
}

/// Sorts the findings, and merges the identical findings that come from a shared include or a macro
/// body.
fn sorted_and_merged<'a>(
    mut findings: Vec<ReportedFinding<'a>>,
    report: &Report,
) -> Vec<ReportedFinding<'a>> {
    let files: FxHashSet<FileId> = findings.iter().map(|it| it.finding.span.file).collect();
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_unstable_by_key(|&file| &report.sources[file].path);
    let rank: FxHashMap<FileId, usize> = files.into_iter().zip(0..).collect();
    // Findings are large, so this sorts their keys and then moves each finding once.
    let key = |ReportedFinding { finding: it, .. }: &ReportedFinding| {
        (rank[&it.span.file], it.span.start, it.span.end, it.rule.name, it.severity)
    };
    findings.sort_by_cached_key(key);
    for run in findings.chunk_by_mut(|a, b| key(a) == key(b)) {
        run.sort_by(|a, b| a.subject().cmp(&b.subject()));
    }
    findings.dedup_by(|later, first| {
        let is_same = key(later) == key(first) && later.subject() == first.subject();
        if is_same {
            first.absorb(later);
        }
        is_same
    });
    for ReportedFinding { finding, .. } in &mut findings {
        finding.environments.sort_unstable();
        finding.environments.dedup();
    }
    // Output shows adjacent findings as one only if they have the same environments.
    for run in findings.chunk_by_mut(|a, b| key(a) == key(b)) {
        run.sort_by(|a, b| a.finding.environments.cmp(&b.finding.environments));
    }
    findings.iter_mut().for_each(ReportedFinding::add_trace);
    findings
}
