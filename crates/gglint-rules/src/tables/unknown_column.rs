use std::cell::OnceCell;

use gglint_model::Mapping;
use gglint_model::wording::{MAX_NAMED, agree, list};
use gglint_names::{Name, Spelling, closest_among, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, Assignment, Clause, ClauseKind, Expr};
use gglint_tables::{Side, Table};

use super::references::{column, each_column};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-column",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A statement names a column that its table does not have",
    for_owner: Some(
        "The setup names a column that this table does not have, so replication stops at its \
         first change.",
    ),
    explanation: "\
The process abends when it resolves the statement. For a table that seldom changes, that can be \
weeks after the start.

Correct the name or, if the column is new, refresh the definitions. Under a wildcard, every table \
must have the column.

gglint looks up the left side of a COLMAP entry in the target table, and expressions and column \
lists in the source table. From release 12 on, text in double quotes is a column name too, so put \
literals in single quotes.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, COLSEXCEPT (cots);
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), cost NUMBER);
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, COLSEXCEPT (cost);
",
    check: Check::Mapping(check),
};

struct Search<'a> {
    /// The source and the target, each only if all its columns are known.
    tables: [Option<&'a Table>; 2],
    own_side: Side,
    quotes_make_text: bool,
    unknown: Vec<(Side, Name, Span)>,
    /// The names of each table's columns, for suggestions.
    spellings: [OnceCell<Vec<Spelling<'a>>>; 2],
}

fn check(mapping: &Mapping, found: &mut Findings) {
    let (map, settings) = (mapping.map(), mapping.settings());
    // A COLMAP suggests that the target differs from the source, so an assumed target proves
    // nothing. DEF and TARGETDEF replace the table's definition with a template.
    let is_in_doubt = |clause: &Clause| match &*clause.keyword.text {
        "COLMAP" => mapping.is_target_assumed(),
        keyword => keyword == "DEF" || keyword == "TARGETDEF",
    };
    if map.clauses.is_empty() {
        return;
    }
    let mut search = Search {
        tables: [Side::Source, Side::Target]
            .map(|side| mapping.table(side).filter(|it| it.has_all_columns())),
        own_side: mapping.own_side(),
        quotes_make_text: settings.quotes_make_text(),
        unknown: Vec::new(),
        spellings: Default::default(),
    };
    map.clauses.iter().for_each(|clause| search.clause(clause, true));
    if map.clauses.iter().any(is_in_doubt) {
        // Quoted source names are still reported: `double-quoted-literal` leaves them to this rule,
        // and they are rarely real columns.
        search.unknown.retain(|(side, name, _)| *side == Side::Source && name.quoted);
    }
    let Some((side, name, span)) = search.unknown.first() else { return };
    let Some(table) = search.tables[*side as usize] else { return };

    let mut seen = rustc_hash::FxHashSet::default();
    let same_side =
        search.unknown.iter().filter(|(other, ..)| other == side).map(|(_, name, _)| name);
    let names: Vec<_> = same_side.filter(|name| seen.insert(upper(&name.text))).collect();
    let message = format!(
        "{} has no {} {}, so the process abends when it resolves this statement",
        mapping.name_on(*side),
        agree(names.len(), "column", "columns"),
        list(&names)
    );
    let finding = found.add(&RULE, *span, message).table(mapping.source_name()).ogg("OGG-00201");
    finding.details(search.unknown.iter().map(|(_, name, _)| name));
    finding.related(&table.place, "the table is defined here");
    for (side, name, span) in search.unknown.iter().skip(1).take(MAX_NAMED) {
        finding.related(*span, format!("{} has no column {name}", mapping.name_on(*side)));
    }
    let other = search.tables[1 - *side as usize].and_then(|other| column(other, name));
    if let Some(meant) = search.meant(*side, name) {
        finding.help(format!("Did you mean {meant}?"));
        // One fix corrects the names up to the first that it cannot, so that a long COLMAP does not
        // take a round of fixes for each.
        let edits = search.unknown.iter().map_while(|(side, name, span)| {
            let is_whole_text = span.range().len() == name.to_string().len();
            if !is_whole_text || mapping.is_expanded() || mapping.text().is_in_macro(*span) {
                return None;
            }
            Some((*span, search.meant(*side, name)?.to_string()))
        });
        let mut edits: Vec<_> = edits.collect();
        // An include that is read twice gives the same text twice.
        edits.sort_by_key(|(span, _)| span.written());
        edits.dedup_by_key(|(span, _)| span.written());
        match edits.len() {
            0 => {}
            1 => _ = finding.unsafe_fix(format!("Change to {meant}"), edits),
            count => _ = finding.unsafe_fix(format!("Correct {count} column names"), edits),
        }
    } else if other.is_some() {
        finding.help(
            "Only the other table has it. COLMAP entries read `target = source`, and filters test \
             the source.",
        );
    } else if name.quoted {
        finding.help("Double quotes make a column name. Put text in single quotes.");
    } else {
        finding.help("Correct the name, or refresh the definitions if the column is new.");
    }
}

impl Search<'_> {
    /// The column that an unknown name probably misspells.
    fn meant(&self, side: Side, name: &Name) -> Option<Name> {
        let table = self.tables[side as usize]?;
        let all = || table.columns().iter().map(|column| Spelling::new(&column.name)).collect();
        let spellings = self.spellings[side as usize].get_or_init(all);
        let meant = closest_among(&name.text, spellings.iter().copied())?;
        Some(Name::stored(meant, table.database))
    }

    /// Inside MAPEXCEPTION the target is another table.
    fn clause(&mut self, clause: &Clause, has_same_target: bool) {
        match &clause.kind {
            ClauseKind::Columns(_) if clause.keyword.text == "KEYCOLS" => {}
            ClauseKind::Columns(columns) => {
                columns.iter().for_each(|it| self.look_up(Side::Source, &it.name, it.span))
            }
            ClauseKind::ColMap { entries, .. } => {
                for Assignment { target, value } in entries {
                    if has_same_target {
                        self.look_up(Side::Target, &target.name, target.span);
                    }
                    self.expression(value);
                }
            }
            ClauseKind::Tokens(entries) | ClauseKind::SqlExec { params: Some(entries), .. } => {
                entries.iter().for_each(|entry| self.expression(&entry.value));
            }
            ClauseKind::Filter { condition, .. } | ClauseKind::Where(condition) => {
                self.expression(condition)
            }
            ClauseKind::MapException { clauses, .. } => {
                clauses.iter().for_each(|it| self.clause(it, false))
            }
            ClauseKind::Other(args) => match &*clause.keyword.text {
                "COMPARECOLS" | "GETBEFORECOLS" | "RESOLVECONFLICT" => self.nested_lists(args),
                "THREADRANGE" => {
                    args.iter().filter_map(Arg::group).for_each(|group| self.list(group))
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn expression(&mut self, expr: &Expr) {
        each_column(expr, &mut |name, span, _| {
            if !(name.quoted && self.quotes_make_text) {
                self.look_up(Side::Source, name, span);
            }
        });
    }

    fn nested_lists(&mut self, args: &[Arg]) {
        const LISTS: [&str; 7] =
            ["KEYINCLUDING", "ALLEXCLUDING", "COLS", "USEMAX", "USEMAXEQ", "USEMIN", "USEMINEQ"];
        for (position, arg) in args.iter().enumerate() {
            let is_list =
                position > 0 && LISTS.iter().any(|keyword| args[position - 1].is(keyword));
            match arg.group() {
                Some(group) if is_list => self.list(group),
                Some(group) => self.nested_lists(group),
                None => {}
            }
        }
    }

    /// Oracle does not say which table the columns in these lists belong to, so a column of either
    /// is accepted.
    fn list(&mut self, args: &[Arg]) {
        for arg in args {
            let name = match &arg.kind {
                ArgKind::Word(text) if text.starts_with(char::is_alphabetic) => {
                    Name::exact(text, false)
                }
                ArgKind::Quoted(text) => Name::exact(text, true),
                _ => continue,
            };
            if self.tables.iter().flatten().all(|table| column(table, &name).is_none()) {
                self.look_up(self.own_side, &name, arg.span);
            }
        }
    }

    fn look_up(&mut self, side: Side, name: &Name, span: Span) {
        // Definitions leave out the columns that the database or GoldenGate adds.
        let is_special = |text: &str| {
            text.contains(['*', '$', '.']) || matches!(&*upper(text), "NULL" | "ROWID" | "SYSKEY")
        };
        if self.tables[side as usize].is_some_and(|table| column(table, name).is_none())
            && name.is_exact()
            && !is_special(&name.text)
        {
            self.unknown.push((side, name.clone(), span));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const DDL: &str = "=== s.sql
CREATE TABLE a.t (id INT PRIMARY KEY, total INT, \"Mixed\" INT);
CREATE TABLE a.u (id INT PRIMARY KEY);
CREATE TABLE b.t (id INT PRIMARY KEY, amount INT);\n";

    fn project(options: &str) -> String {
        replicat(&format!("MAP a.t, TARGET b.t, {options};")) + DDL
    }

    #[test]
    fn looks_in_every_option() {
        for options in [
            "COLMAP (USEDEFAULTS, nope = total)",
            "COLMAP (amount = @IF (total > 0, nope, 0))",
            "COLMAP (amount = BEFORE.nope)",
            "COLMAP (amount = @DATE ('JUL', 'YYYY', nope))",
            "FILTER (@COLTEST (nope, NULL))",
            "WHERE (nope = @PRESENT AND nope > 1)",
            "SQLEXEC (SPNAME p, PARAMS (code = nope))",
            "COMPARECOLS (ON UPDATE KEYINCLUDING (nope))",
            "RESOLVECONFLICT (UPDATEROWEXISTS, (latest, USEMAX (nope), COLS (amount)))",
            "THREADRANGE (1-4, nope)",
            "MAPEXCEPTION (TARGET b.e, COLMAP (other = nope))",
        ] {
            assert!(one(&RULE, &project(options)).text.contains("no column nope,"), "{options}");
        }
        for options in ["TOKENS (tk = total)", "COLS (id, total)", "FETCHCOLS (total)"] {
            let found = one(&RULE, &(extract(&format!("TABLE a.*, {options};")) + DDL));
            assert_eq!(found.table.unwrap(), "A.U");
        }
    }

    #[test]
    fn one_fix_corrects_the_names_up_to_the_first_that_it_cannot() {
        let options = "COLMAP (amont = totl + ttal, id = nope + otal)";
        let expected = "COLMAP (AMOUNT = TOTAL + TOTAL, id = nope + otal)";
        assert!(fixed(&RULE, &project(options)).contains(expected));
    }

    #[test]
    fn says_what_was_meant() {
        assert!(fixed(&RULE, &project("FILTER (totl > 1)")).contains("(TOTAL > 1)"));
        assert!(one(&RULE, &project("COLMAP (total = amount)")).text.contains("target = source"));
        assert!(one(&RULE, &project("COLMAP (amount = \"none\")")).text.contains("single quotes"));
        one(&RULE, &(replicat("MAP a.t, TARGET a.t, COLMAP (total = \"none\");") + DDL));
    }

    #[test]
    fn spares_words_that_are_no_columns() {
        for options in [
            "COLMAP (amount = @COLSTAT (MISSING))",
            "COLMAP (amount = @STRNUM (total, RIGHTZERO, 8))",
            "COLMAP (amount = @TOKEN (tk), id = mixed)",
            "COLMAP (amount = @GETENV (\"GGHEADER\", \"OPTYPE\"))",
            "COLMAP ({{ column }} = total)",
            "FILTER (@COLTEST (total, NULL, INVALID) OR BEFORE.total > 0)",
            "SQLEXEC (SPNAME p, PARAMS (code = id)), COLMAP (amount = @GETVAL (p.sum), id = p.id)",
            "RESOLVECONFLICT (UPDATEROWEXISTS, (delta, USEDELTA, COLS (amount)), (DEFAULT, \
             OVERWRITE))",
            "THREADRANGE (1-4, total)",
            "KEYCOLS (nope)",
        ] {
            silent(&RULE, &project(options));
        }
        let literal = project("COLMAP (amount = \"none\")");
        silent(&RULE, &format!("{literal}=== GLOBALS\nNOUSEANSISQLQUOTES"));
        silent(&RULE, &(replicat("MAP a.t, TARGET a.t, COLMAP (extra = old);") + DDL));
        silent(&RULE, &(extract("TABLE a.t, FETCHCOLS (*);") + DDL));
    }
}
