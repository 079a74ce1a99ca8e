use gglint_model::flow::{Among, Flows, Hit, ProcessId};
use gglint_model::{Activity, TableKey};
use gglint_names::Text;
use smallvec::SmallVec;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "replication-loop",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "An Extract of a two-way pair that captures its local Replicat's changes again",
    for_owner: Some(
        "Changes are sent back to the database that they came from, where they can overwrite \
         newer values.",
    ),
    explanation: "\
Every change is sent back to the database that it came from, where it collides or goes round for \
ever. When two databases replicate a table to each other, each Extract must skip the changes that \
its local Replicat has applied.

Add `TRANLOGOPTIONS EXCLUDETAG` to the Extract, with the local Replicat's tag. The tag is `00` \
unless SETTAG changes it.

The rule is also satisfied by EXCLUDEUSER, EXCLUDETRANS, a trace or filter table, or any row \
filter. A trace table with the default name works without any parameter, but gglint cannot see it \
unless you name it with TRACETABLE.

The rule checks only Oracle sources. It needs the files of all four processes, and each Extract \
must share a folder with its local Replicat. The two must also share a login, unless each site has \
a folder of its own and both use separate logins for capture and apply. If those logins reach \
different databases, accept the finding.",
    bad: "
EXTRACT ewest
USERIDALIAS gg_west
EXTTRAIL we
TABLE shop.item;
=== rwest.prm
REPLICAT rwest
USERIDALIAS gg_west
MAP shop.item, TARGET shop.item;
=== eeast.prm
EXTRACT eeast
USERIDALIAS gg_east
TRANLOGOPTIONS EXCLUDETAG 00
EXTTRAIL ea
TABLE shop.item;
=== reast.prm
REPLICAT reast
USERIDALIAS gg_east
MAP shop.item, TARGET shop.item;
",
    good: "
EXTRACT ewest
USERIDALIAS gg_west
TRANLOGOPTIONS EXCLUDETAG 00
EXTTRAIL we
TABLE shop.item;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let extract = flows.processes[process];
    let may_loop = extract.has(Activity::Captures)
        && (flows.count_at_login(process, Activity::Applies) > 0 || flows.is_a_site(process))
        && extract.facts.is_oracle
        && !extract.facts.skips_otherwise
        && flows.is_certain(process)
        && flows.feed(process).is_none();
    if !may_loop {
        return;
    }
    let items = extract.items.iter().filter(|item| item.is_ordinary && !item.is_filtered);
    let looping = items.filter_map(|item| {
        let locals = appliers(flows, process, &item.source).into_iter().filter(|local| {
            let name = if item.source.is_exact() { &item.source } else { local.item.output() };
            extract.takes(item, name) && goes_back(flows, process, *local, name)
        });
        Some((
            item,
            locals.min_by_key(|it| (&flows.processes[it.process].path, it.item.span.start))?,
        ))
    });
    let looping: Vec<_> = looping.collect();
    let Some(&(item, local)) = looping.first() else { return };
    let replicat = flows.processes[local.process];
    let tag = replicat.facts.tag.as_deref().unwrap_or("00");
    let (doubt, login) = match extract.shares_login(replicat) {
        true => ("", "the same login"),
        false => (", if the logins of the two reach one database", "another login"),
    };
    let message = format!(
        "This Extract captures what {} applies to {}, and sends it back to the database that it \
         came from{doubt}",
        replicat.name, item.source
    );
    let finding = found.add(&RULE, extract.span, message);
    finding.affects = looping.iter().map(|it| flows.table_name(process, &it.0.source)).collect();
    finding.help(format!(
        "Add TRANLOGOPTIONS EXCLUDETAG {tag}, which skips the changes of {}.",
        replicat.name
    ));
    finding.related(local.item.span, format!("{} applies it here, through {login}", replicat.name));
    finding.related(item.span, "captured again here");
}

/// The statements that apply `name` to the database that the Extract captures.
fn appliers<'a>(flows: &Flows<'a>, extract: ProcessId, name: &TableKey) -> SmallVec<[Hit<'a>; 4]> {
    let mut hits = SmallVec::new();
    let among = match flows.count_at_login(extract, Activity::Applies) {
        0 => Among::Folder(extract),
        _ => Among::Login(extract),
    };
    // A few are enough to show a loop.
    flows.any(among, Activity::Applies, name, |hit| {
        let fits = hit.item.is_ordinary
            && !hit.item.is_filtered
            && flows.is_certain(hit.process)
            && flows.processes[hit.process].gives(hit.item, name);
        hits.extend(fits.then_some(hit));
        hits.len() == 8
    });
    hits
}

/// The statements of Extracts that may supply `name` to a Replicat's statement.
fn suppliers<'a>(flows: &Flows<'a>, map: Hit, name: &TableKey) -> SmallVec<[Hit<'a>; 4]> {
    let (mut hits, source) = (SmallVec::new(), map.item.source_for(name));
    if flows.capture(map.process).is_some() {
        flows.any_supplier(map.process, &source, &mut |hit| {
            hits.push(hit);
            true
        });
    } else if flows.feed(map.process).is_none() {
        hits = flows
            .matches(Among::Folder(map.process), Activity::Writes, &source)
            .unwrap_or_default();
        hits.retain(|hit| {
            flows.processes[hit.process].has(Activity::Captures)
                && flows.feed(hit.process).is_none()
                && flows.may_feed(*hit, map.process, map.item)
        });
    }
    hits
}

/// Whether, wherever `local` gets `name` from, a Replicat there takes the Extract's changes back.
fn goes_back(flows: &Flows, extract: ProcessId, local: Hit, name: &TableKey) -> bool {
    let Some(tag) = &flows.processes[local.process].facts.tag else { return false };
    let skips = |process: ProcessId| {
        let is_tag =
            |it: &Text| it == "+" || it.trim_start_matches('0') == tag.trim_start_matches('0');
        flows.processes[process].facts.skipped_tags.iter().any(is_tag)
    };
    if skips(extract) || flows.readers(extract).iter().any(|edge| skips(edge.to)) {
        return false;
    }
    let sources = suppliers(flows, local, name);
    // Where one site has a single login for its database, two logins at the other are two databases.
    let shares_login =
        |a: ProcessId, b: ProcessId| flows.processes[a].shares_login(flows.processes[b]);
    let are_alike = |source: &Hit, remote: Hit| match shares_login(extract, local.process) {
        true => shares_login(source.process, remote.process),
        false => {
            !shares_login(source.process, remote.process)
                && !flows.in_one_folder(source.process, extract)
        }
    };
    let takes_back = |source: &Hit| {
        let here = local.item.source_for(name);
        let there = source.item.source_for(&here);
        appliers(flows, source.process, &there).into_iter().any(|remote| {
            remote.item.source_for(&there).may_overlap(name)
                && are_alike(source, remote)
                && !skips(remote.process)
                && suppliers(flows, remote, &there).iter().any(|it| it.process == extract)
        })
    };
    // Source and target hosts often give their logins one name, so one login shows no second site.
    let is_elsewhere = |it: &Hit| !shares_login(it.process, extract);
    !sources.is_empty()
        && sources
            .iter()
            .all(|it| flows.is_certain(it.process) && is_elsewhere(it) && takes_back(it))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    const MAP: &str = "MAP a.*, TARGET a.*;";

    fn site(name: &str, in_extract: &str, in_replicat: &str) -> String {
        capture(&format!("e{name}"), name, &name[..2], &format!("{in_extract}\nTABLE a.t;"))
            + &apply(&format!("r{name}"), name, &format!("{in_replicat}\n{MAP}"))
    }

    fn east() -> String {
        site("east", "TRANLOGOPTIONS EXCLUDETAG +", "")
    }

    #[test]
    fn each_kind_of_guard_counts() {
        assert_eq!(places(&RULE, &(east() + &site("west", "", ""))), ["ewest.prm:1"]);
        for guard in
            ["EXCLUDETAG 00", "EXCLUDEUSER gg", "EXCLUDETRANS x", "FILTERTABLE g.c", "{{ guard }}"]
        {
            silent(&RULE, &(east() + &site("west", &format!("TRANLOGOPTIONS {guard}"), "")));
        }
        for guard in ["TRACETABLE g.trace", "INCLUDE lost.inc"] {
            silent(&RULE, &(east() + &site("west", guard, "")));
        }
        silent(
            &RULE,
            &(site("east", "TRANLOGOPTIONS EXCLUDETAG +", "EXCLUDETAG 00") + &site("west", "", "")),
        );
    }

    #[test]
    fn the_tag_must_be_the_replicats() {
        let west = |tag| {
            east()
                + &site(
                    "west",
                    &format!("TRANLOGOPTIONS EXCLUDETAG {tag}"),
                    "DBOPTIONS SETTAG 0935",
                )
        };
        assert!(one(&RULE, &west("00")).text.contains("EXCLUDETAG 0935"));
        silent(&RULE, &west("0935"));
    }

    #[test]
    fn a_cascade_or_half_a_pair_is_no_loop() {
        let middle = site("west", "", "");
        silent(&RULE, &middle);
        silent(&RULE, &(middle.clone() + &extract("TABLE a.t;") + &replicat(MAP)));
        let other_tables =
            capture("e", "east", "aa", "TABLE a.u;") + &apply("r", "east", "MAP a.t, TARGET a.t;");
        silent(&RULE, &(middle + &other_tables));
    }

    #[test]
    fn one_way_replication_with_one_login_name_is_no_loop() {
        let pump = "=== pwest.prm\nEXTRACT pwest\nPASSTHRU\nRMTHOST far, MGRPORT 7809\n\
                    RMTTRAIL rt\nTABLE a.*;\n";
        silent(&RULE, &(site("west", "", "") + pump));
    }

    #[test]
    fn separate_logins_for_capture_and_apply_count_only_if_both_sites_have_them() {
        let separate =
            |name: &str| capture("e", "capture", "aa", "TABLE a.t;") + &apply("r", name, MAP);
        let links = configured(&[("x/e", "y/r"), ("y/e", "x/r")]);
        let pair = |x, y| within("x", &separate(x)) + &within("y", &separate(y)) + &links;
        assert_eq!(places(&RULE, &pair("apply", "apply")), ["x/e.prm:1", "y/e.prm:1"]);
        silent(&RULE, &pair("reports", "capture"));
    }

    #[test]
    fn three_sites_and_separate_folders() {
        let mesh =
            east() + &site("west", "", "") + &site("north", "TRANLOGOPTIONS EXCLUDETAG 00", "");
        assert_eq!(places(&RULE, &mesh), ["ewest.prm:1"]);
        let apart = within("x", &east()) + &within("y", &site("west", "", ""));
        silent(&RULE, &apart);
        let links = configured(&[("x/eeast", "y/rwest"), ("y/ewest", "x/reast")]);
        assert_eq!(places(&RULE, &(apart + &links)), ["y/ewest.prm:1"]);
    }
}
