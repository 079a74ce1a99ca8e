//! The catalogue against the real parser.

mod assist;
mod entries;
mod matcher;

use std::path::Path;
use std::sync::Arc;

use gglint_catalog::{self as catalog, Entry, Fault, Match};
use gglint_source::SourceFile;
use gglint_syntax::{Body, Clause, ClauseKind, ExprKind, Host, Parsed};

/// Every include is empty.
struct Files;

impl Host for Files {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        Ok(Arc::new(SourceFile::new(Path::new(path), "")))
    }

    fn is_parameter(&self, name: &str) -> bool {
        catalog::parameter(name).is_some()
    }
}

fn parse(text: &str) -> Parsed {
    gglint_syntax::parse(Arc::new(SourceFile::new(Path::new("a.prm.j2"), text)), &mut Files)
}

/// What the parser and the matcher make of some statements.
#[derive(Default)]
struct Outcome {
    entries: Vec<&'static Entry>,
    faults: Vec<String>,
}

impl Outcome {
    fn of(text: &str) -> Self {
        let parsed = parse(text);
        let faults = parsed.errors.iter().map(|error| format!("{:?}", error.kind)).collect();
        let mut outcome = Self { entries: Vec::new(), faults };
        for statement in &parsed.statements {
            let Some(entry) = outcome.known(catalog::parameter, statement.name()) else { continue };
            match &statement.body {
                Body::Parameter(args) => {
                    outcome.add(text, entry.check(statement.keyword.span, args))
                }
                Body::Mapping(mapping) => {
                    mapping.clauses.iter().for_each(|it| outcome.clause(text, it))
                }
                Body::Unknown => {}
            }
        }
        outcome
    }

    fn known(
        &mut self,
        find: fn(&str) -> Option<&'static Entry>,
        name: &str,
    ) -> Option<&'static Entry> {
        let entry = find(name);
        match entry {
            Some(entry) => self.entries.push(entry),
            None if name.is_empty() => {}
            None => self.faults.push(format!("no entry for {name}")),
        }
        entry
    }

    fn clause(&mut self, text: &str, clause: &Clause) {
        let Some(entry) = self.known(catalog::mapping_option, &clause.keyword.text) else { return };
        self.add(text, entry.check_clause(clause));
        if let ClauseKind::SqlExec { params: Some(_), .. } = clause.kind {
            self.entries.extend(entry.option("PARAMS"));
        }
        clause.walk(&mut |expr| {
            if let ExprKind::Call { function, args } = &expr.kind
                && let Some(entry) = self.known(catalog::function, &function.text)
            {
                self.add(text, entry.check_call(function.span, args.as_deref()));
            }
        });
    }

    fn add<A>(&mut self, text: &str, matched: Match<A>) {
        self.entries.extend(matched.options().map(|(option, _)| option));
        self.faults.extend(matched.faults.into_iter().map(|fault| {
            let Fault { kind, entry, evidence, span, .. } = fault;
            let at = text.get(span.start as usize..span.end as usize).unwrap_or_default();
            format!("{kind:?} at {at} in {entry}, {evidence:?}")
        }));
    }
}
