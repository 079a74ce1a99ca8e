//! Inlay hints, which show the facts about a mapping that the mapping's own line does not.

use std::collections::BTreeMap;

use gglint_model::wording::count;
use gglint_model::{EntryId, KeyRisk, Switch};
use gglint_source::Span;

use super::{FileView, risk};

/// The hints in a range, keyed by where each is shown.
pub fn within(view: FileView, range: Span) -> BTreeMap<Span, String> {
    let mut all = BTreeMap::<Span, Vec<String>>::new();
    let is_shared = view.readers().nth(1).is_some();
    for view in view.readers() {
        let is_in_range = |(_, span): &(EntryId, Span)| span.end <= range.end;
        for (entry, written) in view.entries_within(range).filter(is_in_range) {
            for label in
                [collisions(view, entry, is_shared), keys(view, entry)].into_iter().flatten()
            {
                let labels = all.entry(written.at_end().written()).or_default();
                if !labels.contains(&label) {
                    labels.push(label);
                }
            }
        }
    }
    all.into_iter().map(|(span, labels)| (span, labels.join(" · "))).collect()
}

fn collisions(view: FileView, entry: EntryId, is_shared: bool) -> Option<String> {
    let entry = Some(&view.model.entries[entry]).filter(|entry| entry.is_live())?;
    let state = Some(view.model.in_force(entry, Switch::HandleCollisions)).filter(|it| it.on)?;
    let doubt = if state.is_certain { "" } else { "?" };
    let cause = match (state.is_own_option(), state.set_at?) {
        (true, _) => "here".to_owned(),
        (_, span) if is_shared && span.file == view.file.id => "above".to_owned(),
        _ if is_shared => "by an includer".to_owned(),
        (_, span) => format!("at {}", view.place(span)),
    };
    let threads = state.only.map(|threads| format!(", in {threads}")).unwrap_or_default();
    Some(format!("HANDLECOLLISIONS{doubt} (set {cause}{threads})"))
}

fn keys(view: FileView, entry: EntryId) -> Option<String> {
    let mappings = view.model.mappings_of(entry);
    let risks = mappings.clone().map(|it| it.key_risk()).filter(|risk| risk.is_keyless());
    let (number, worst) =
        risks.fold((0, KeyRisk::None), |(number, worst), risk| (number + 1, worst.min(risk)));
    match mappings.clone().next()?.is_expanded() {
        _ if number == 0 => None,
        true => Some(format!("{} with no key", count(number, "table"))),
        false => Some(risk::label(worst).to_owned()),
    }
}
