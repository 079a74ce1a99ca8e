//! The tables that the page does not show in full, as compact JSON for its script.
//!
//! The document is `{"shared": […], "tables": […]}`. A table is
//! `[schema, name, findings, routes, has accepted findings]`.
//! Its schema and each route are positions in `shared`, and each finding is such a position followed
//! by a line. `report.js` reads the shared values.

use gglint_names::TableName;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::risk::ranking::Ranking;
use crate::risk::routes::RouteSummary;

/// The most that the remedies may take. They come second to listing every table.
const MAX_REMEDY_BYTES: usize = 1_000_000;
/// Stands in a remedy for the table's own name, so that many tables can share one text.
const OWN_NAME: &str = "\0";

#[derive(Default, Serialize)]
pub(super) struct Index {
    pub json: String,
    /// The tables that did not fit.
    pub left_out: usize,
    /// Those of them that have findings.
    pub left_out_at_risk: usize,
}

/// Values that many tables use, as JSON.
#[derive(Default)]
struct Shared {
    values: IndexSet<String>,
    bytes: usize,
    remedy_bytes: usize,
}

impl Shared {
    fn position_of(&mut self, value: &impl Serialize) -> usize {
        let json = in_script(value);
        let bytes = json.len() + 1;
        let (position, is_new) = self.values.insert_full(json);
        self.bytes += if is_new { bytes } else { 0 };
        position
    }

    /// `None` if there is no room left for a new remedy.
    fn remedy(&mut self, help: &str, table: &str) -> Option<usize> {
        let is_reversible = !table.is_empty() && !help.contains(OWN_NAME);
        let text = is_reversible.then(|| help.replace(table, OWN_NAME))?;
        if self.remedy_bytes >= MAX_REMEDY_BYTES {
            return self.values.get_index_of(&in_script(&text));
        }
        let before = self.bytes;
        let position = self.position_of(&text);
        self.remedy_bytes += self.bytes - before;
        Some(position)
    }
}

/// JSON that cannot end the element that holds it.
fn in_script(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

/// The start of a name, such as `SHOP.`.
pub(super) fn schema_of(name: &TableName) -> String {
    name.container.iter().chain(&name.schema).flat_map(|part| [part.as_str(), "."]).collect()
}

impl Index {
    /// The tables after the first `in_full`, worst first, for as long as they fit in `room` bytes.
    pub fn of(ranking: &Ranking, in_full: usize, room: usize) -> Self {
        let (mut shared, mut rows, mut end) = (Shared::default(), String::new(), in_full);
        let (mut known_routes, mut known_causes) = (FxHashMap::default(), FxHashMap::default());
        let mut shared_in_use = 0;
        for entry in ranking.tables().skip(in_full) {
            let mut findings = Vec::new();
            for fault in ranking.faults(entry) {
                let summary = fault.finding.rule.summary;
                let remedy = shared.remedy(fault.help.unwrap_or_default(), &entry.name.table);
                for at in [fault.at].into_iter().chain(fault.also_at) {
                    let environment = fault.environment.clone();
                    let key = (fault.impact, fault.rule, at.file.clone(), environment, remedy);
                    let cause = known_causes.entry(key).or_insert_with_key(
                        |(impact, rule, file, environment, remedy)| {
                            shared.position_of(&(
                                impact,
                                rule,
                                summary,
                                fault.consequence,
                                &**file,
                                environment,
                                remedy,
                            ))
                        },
                    );
                    findings.extend([*cause, at.line as usize]);
                }
            }
            let routes = entry.routes().map(|route| {
                let known = known_routes.entry(std::ptr::from_ref(route));
                *known.or_insert_with(|| shared.position_of(&route_value(ranking, route)))
            });
            let routes: Vec<_> = routes.collect();
            let schema = shared.position_of(&schema_of(entry.name));
            let is_accepted = u8::from(entry.has_accepted_findings());
            let row =
                in_script(&(schema, entry.name.table.as_str(), findings, routes, is_accepted));
            if rows.len() + row.len() + shared.bytes > room {
                break;
            }
            rows.extend([if rows.is_empty() { "" } else { "," }, &row]);
            (end, shared_in_use) = (end + 1, shared.values.len());
        }
        let shared: Vec<_> = shared.values.into_iter().take(shared_in_use).collect();
        Self {
            json: format!(r#"{{"shared":[{}],"tables":[{rows}]}}"#, shared.join(",")),
            left_out: ranking.tables().len() - end,
            left_out_at_risk: ranking.at_risk.saturating_sub(end),
        }
    }
}

fn route_value(ranking: &Ranking, route: &RouteSummary) -> impl Serialize {
    let processes: Vec<_> = route.processes.iter().map(|&it| ranking.process_name(it)).collect();
    let target = route.target.as_ref().map(|it| (schema_of(it), it.table.to_string()));
    (processes, target, route.operations(), route.environment.as_deref().map(str::to_owned))
}
