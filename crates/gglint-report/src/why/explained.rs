//! One incident with all that the project says about it. Text and JSON print the same fields.

use gglint_logs::Outcome;
use gglint_model::wording::{agree, list};
use gglint_model::{KeyChoice, KeyDescription, Mapping, Model, Role, Updates};
use gglint_names::{Case, Pattern, Text};
use gglint_project::Routes;
use gglint_rules::edits::outside_macros;
use serde::{Serialize, Serializer};

use super::LogFile;
use super::causes::{Cause, Findings};
use super::drift::Drift;
use super::incident::Incident;
use super::place::Place;
use super::processes::{Processes, groups_of_thread};
use crate::listing::{Locator, group, title};

const DDL_FAILED: &str = "OGG-00519";

pub(super) struct Context<'c, 'a> {
    pub files: &'c [LogFile],
    /// One for each file.
    pub drifts: &'c [Option<Drift>],
    pub processes: &'c Processes<'a>,
    pub findings: &'c Findings<'c>,
    pub locator: &'c Locator,
    pub routes: &'c Routes<'c, 'a>,
}

#[derive(Serialize)]
pub(super) struct Explained {
    pub process: Option<String>,
    #[serde(skip)]
    pub title: String,
    pub in_project: bool,
    pub threads: Vec<String>,
    #[serde(serialize_with = "outcome_id")]
    pub outcome: Outcome,
    pub count: u64,
    pub first: Option<String>,
    pub last: Option<String>,
    pub codes: Vec<String>,
    pub meanings: Vec<&'static str>,
    pub logs: Vec<LogLine>,
    /// The table's name at the start of its route.
    pub table: Option<String>,
    pub target: Option<String>,
    pub column: Option<String>,
    pub constraint: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip)]
    pub keyword: &'static str,
    pub route: Vec<String>,
    pub feeder_known: bool,
    pub key: Option<String>,
    pub logging: Option<String>,
    /// Whether the causes are more than the statement that none was found.
    pub cause_found: bool,
    pub causes: Vec<Cause>,
    pub advice: Vec<&'static str>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct LogLine {
    pub file: String,
    pub line: u64,
}

fn outcome_id<S: Serializer>(outcome: &Outcome, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(outcome.id())
}

impl Explained {
    pub fn of(incident: &Incident, context: &Context) -> Self {
        let mut explained = Self::from_logs(incident, context);
        let mut candidates = candidates(incident, context).into_iter();
        let Some((model, place)) = candidates.next() else {
            let reason = match &explained.process {
                Some(name) => {
                    format!("{name} is not in this project, so its parameters were not looked at")
                }
                None => {
                    "The log does not name its process, so no parameters were looked at".to_owned()
                }
            };
            explained.say_no_cause(&reason, incident);
            return explained;
        };
        let (locator, place) = (context.locator, place.as_ref());
        (explained.title, explained.in_project) = (title(model), true);
        explained.process = group(model).or(explained.process);
        explained.file = Some(locator.file(&model.parsed.root.path).to_string());
        if incident.facts.process.is_none() {
            let note =
                "The log names no process. This is the only Replicat here that maps the table.";
            explained.notes.push(note.to_owned());
        }
        let others: Vec<_> = candidates.map(|(other, _)| described(other, locator)).collect();
        if !others.is_empty() {
            let (own, others) = (described(model, locator), list(others));
            let note = format!("This is explained against {own}. The same name is in {others}.");
            explained.notes.push(note);
        }
        match place {
            Some(place) => explained.add_place(place, locator),
            None if incident.facts.names_table() => {
                explained.file = None;
                let own = described(model, locator);
                let guess = match incident.facts.has(DDL_FAILED) {
                    true => "the DDL parameter may select more than the MAPs do",
                    false => "the process may have run with other parameters",
                };
                explained
                    .notes
                    .push(format!("No statement in {own} takes this table, so {guess}."));
            }
            None => {}
        }
        explained.add_drift(incident, context);
        explained.causes = context.findings.causes(incident, (model, place), context);
        explained.cause_found = !explained.causes.is_empty();
        if !explained.cause_found {
            explained.say_no_cause("The files do not show the cause", incident);
        }
        explained
    }

    fn from_logs(incident: &Incident, context: &Context) -> Self {
        let (facts, entries) = (&incident.facts, incident.entries());
        let owned = |text: &Option<Text>| text.as_ref().map(Text::to_string);
        let stored = |name: &Option<Text>| {
            Some(Pattern::parse(name.as_deref()?)?.folded(Case::Insensitive).to_string())
        };
        let threads = incident.accounts.iter().filter_map(|(_, it)| it.facts.process.as_ref());
        let is_thread = |it: &&Text| {
            facts.process.as_ref().is_some_and(|group| groups_of_thread(it).any(|it| it == group))
        };
        let mut threads: Vec<_> = threads.filter(is_thread).map(Text::to_string).collect();
        threads.sort_unstable();
        threads.dedup();
        let mut codes: Vec<_> = facts.codes.iter().map(Text::to_string).collect();
        codes.sort_unstable();
        let mut accounts = incident.accounts.clone();
        accounts.sort_by_key(|(file, _)| *file);
        accounts.dedup_by_key(|(file, _)| *file);
        let logs = accounts.iter().map(|(file, failure)| LogLine {
            file: context.locator.file(&context.files[*file].path).to_string(),
            line: failure.line,
        });
        let unknown = incident.unknown_codes();
        // A general entry's advice is to find the very code that is not known here.
        let advised =
            entries.iter().filter(|it| unknown.is_empty() || !gglint_logs::is_general(it.codes[0]));
        let unknown = (!unknown.is_empty()).then(|| {
            let codes = list(&unknown);
            format!("gglint has no entry for {codes}. Read the message in the log, since it is not printed here.")
        });
        let withheld = incident.has_withheld_name.then(|| {
            "A name in this record is not shown, because the project does not have it and it may be \
             a value of the row above. Give the table definitions, or the report as well."
                .to_owned()
        });
        Self {
            process: owned(&facts.process),
            title: owned(&facts.process).unwrap_or_else(|| "A process".to_owned()),
            in_project: false,
            threads,
            outcome: incident.outcome(),
            count: incident.count(),
            first: incident.first().map(|it| it.to_string()),
            last: incident.last().map(|it| it.to_string()),
            codes,
            meanings: entries.iter().map(|it| it.meaning.as_str()).collect(),
            logs: logs.collect(),
            table: stored(&facts.source),
            target: stored(&facts.target),
            column: owned(&facts.column),
            constraint: owned(&facts.constraint),
            file: None,
            line: None,
            keyword: "File",
            route: Vec::new(),
            feeder_known: false,
            key: None,
            logging: None,
            cause_found: false,
            causes: Vec::new(),
            advice: advised.map(|it| it.advice.as_str()).take(1).collect(),
            notes: unknown.into_iter().chain(withheld).collect(),
        }
    }

    fn add_place(&mut self, place: &Place, locator: &Locator) {
        let (model, mapping) = (place.own().model, place.own().mapping());
        let at = locator.of(model, outside_macros(&model.parsed, mapping.statement().span));
        (self.file, self.line) = (Some(at.file.to_string()), Some(at.line));
        self.keyword = if model.role() == Some(Role::Apply) { "MAP" } else { "TABLE" };
        self.table = Some(place.legs[0].mapping().source_name().to_string());
        let logged = self.target.as_deref().and_then(Pattern::parse);
        if let Some((logged, target)) = logged.zip(mapping.target())
            && !logged.may_overlap(&target)
            && !logged.may_overlap(mapping.source)
        {
            let target = mapping.name_on(gglint_tables::Side::Target);
            self.notes
                .push(format!("The files map the table to {target}, and not to the log's target."));
        } else {
            self.target = mapping.target_name().map(|name| name.to_string());
        }
        self.route = place.legs.iter().map(|leg| title(leg.model)).collect();
        self.feeder_known = place.legs[0].mapping().is_captured();
        let (_, key) = mapping.key_in_use();
        if key.choice() != KeyChoice::Unknown {
            self.key = Some(KeyDescription::from(&key).to_string());
        }
        self.logging = logging(&mapping, &key.columns(), locator);
    }

    fn add_drift(&mut self, incident: &Incident, context: &Context) {
        let mut drifts = incident.accounts.iter().flat_map(|(file, _)| &context.drifts[*file]);
        if let Some(drift) = drifts.next().filter(|drift| !drift.differences.is_empty()) {
            let report = &drift.report;
            self.notes.push(format!("The parameters in {report} differ from the files, and the causes here come from the files."));
        }
    }

    fn say_no_cause(&mut self, reason: &str, incident: &Incident) {
        let is_explained = incident.unknown_codes().is_empty();
        let entry = incident.entries().first().copied().filter(|_| is_explained);
        let usual = entry.map_or("", |it| &it.usual_causes);
        let message = format!("{reason}. {usual}").trim_end().to_owned();
        self.causes = vec![Cause::without_rule(message, None)];
    }
}

/// The processes of the incident's name, the likeliest first: one that takes the table, that the
/// report is most like, and that lies nearest to the log.
fn candidates<'a>(
    incident: &Incident,
    context: &Context<'_, 'a>,
) -> Vec<(&'a Model, Option<Place<'a>>)> {
    let log = &context.files[incident.accounts[0].0].path;
    let models = match &incident.facts.process {
        Some(name) => context.processes.nearest(name, log),
        None => context.processes.only_replicat_for(&incident.facts).into_iter().collect(),
    };
    let mut drifts = incident.accounts.iter().flat_map(|(file, _)| &context.drifts[*file]);
    let echoed = drifts.find_map(|drift| drift.file.as_deref());
    let with_place = |model| (model, Place::of(&incident.facts, model, context.routes));
    let mut all: Vec<_> = models.into_iter().map(with_place).collect();
    all.sort_by_key(|(model, place)| {
        (echoed != Some(&*context.locator.file(&model.parsed.root.path)), place.is_none())
    });
    all
}

fn described(model: &Model, locator: &Locator) -> String {
    let environment = model.parsed.root.environment().map(|name| format!(" for {name}"));
    format!("{}{}", locator.file(&model.parsed.root.path), environment.unwrap_or_default())
}

/// What the definitions say of the logging of the key's columns. `None` if they say nothing.
fn logging(mapping: &Mapping, key: &[Text], locator: &Locator) -> Option<String> {
    let incoming = mapping.incoming();
    let at = locator.of_place(&incoming.captured_table()?.logging()?.place);
    let unsent = key.iter().filter(|name| incoming.unsent_named(name, Updates::All).is_some());
    let unsent: Vec<_> = unsent.collect();
    Some(match unsent.len() {
        0 => format!("no key column is known to be left out ({at})"),
        number => {
            let pronoun = agree(number, "it", "them");
            format!("an update lacks {} unless it changes {pronoun} ({at})", list(unsent))
        }
    })
}
