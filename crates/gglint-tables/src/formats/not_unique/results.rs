//! Splits a spool into the results of its queries, because only some may come from the view.

pub(super) const VIEW: &str = "GOLDENGATE_NOT_UNIQUE";

/// What the query above a result selects from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Query {
    #[default]
    NotShown,
    View,
    /// The query uses the view, but its rows may come from elsewhere.
    Mixed,
    Other,
}

#[derive(Debug, Default)]
pub(super) struct QueryResult {
    pub query: Query,
    /// Empty for `Query::Other`.
    pub text: String,
    pub lines_before: u32,
    /// True if this is the file's first result.
    pub is_first: bool,
}

pub(super) struct Results<V> {
    visit: V,
    current: QueryResult,
    /// The echoed query in upper case, while more of its lines may follow.
    echo: Option<String>,
    last_query: Query,
    has_result: bool,
}

impl<V: FnMut(&QueryResult)> Results<V> {
    pub fn new(visit: V) -> Self {
        let (current, last_query) = Default::default();
        Self { visit, current, echo: None, last_query, has_result: false }
    }

    pub fn push(&mut self, line: &str, number: u32) {
        let upper = line.trim().to_ascii_uppercase();
        if let Some(mut echo) = self.echo.take() {
            if !echo.ends_with([';', '/']) && continues_query(line, &upper) {
                echo.extend([" ", &upper]);
                self.echo = Some(echo);
                return;
            }
            self.last_query = classify(&echo);
            self.start(self.last_query, number - 1);
        }
        let command = after_prompt(&upper);
        if matches!(first_word(command.unwrap_or(&upper)), "SELECT" | "WITH") {
            self.echo = Some(upper);
        } else if let Some(command) = command {
            let runs_again = matches!(command, "/" | "R" | "RUN");
            self.start(if runs_again { self.last_query } else { Query::NotShown }, number);
        } else {
            if self.current.query != Query::Other {
                self.current.text.extend([line, "\n"]);
            }
            if is_feedback(&upper) {
                self.start(Query::NotShown, number);
                self.has_result = true;
            }
        }
    }

    pub fn finish(mut self) {
        self.start(Query::NotShown, 0);
    }

    fn start(&mut self, query: Query, lines_before: u32) {
        self.current.is_first = !self.has_result;
        self.has_result |= self.current.query != Query::NotShown;
        if !self.current.text.trim().is_empty() {
            (self.visit)(&self.current);
        }
        self.current = QueryResult { query, lines_before, ..QueryResult::default() };
    }
}

/// The text after `SQL>`, or after a custom prompt such as `10:42:07 SYS@orcl >`.
fn after_prompt(upper: &str) -> Option<&str> {
    let (prompt, command) = upper.split_once('>')?;
    let is_prompt = !prompt.contains([',', ';', '"', '<']) && prompt.split(' ').count() <= 5;
    is_prompt.then_some(command.trim())
}

fn first_word(upper: &str) -> &str {
    upper.split([' ', '\t', '*']).next().unwrap_or_default()
}

/// Whether a line continues a query. SQL*Plus numbers such lines, and people indent them.
fn continues_query(line: &str, upper: &str) -> bool {
    let starts_clause = matches!(
        first_word(upper),
        "FROM" | "WHERE" | "AND" | "OR" | "JOIN" | "LEFT" | "ORDER" | "UNION" | "MINUS" | "SELECT"
    );
    !upper.is_empty() && (starts_clause || line.starts_with([' ', '\t']))
}

/// `12 rows selected.`, `1 row selected.` or `no rows selected`.
fn is_feedback(upper: &str) -> bool {
    let upper = upper.trim_end_matches('.');
    upper.ends_with(" ROWS SELECTED") || upper.ends_with(" ROW SELECTED")
}

fn classify(query: &str) -> Query {
    let words = query.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c));
    let mut words = words.filter(|word| word.contains(char::is_alphabetic));
    let widens = words.clone().any(|word| matches!(word, "UNION" | "RIGHT" | "FULL"));
    let source = words.find(|&word| word == "FROM").and_then(|_| words.next());
    match source {
        Some(source) if source.ends_with(VIEW) && !widens => Query::View,
        _ if query.contains(VIEW) || query.contains("BAD_COLUMN") => Query::Mixed,
        Some(_) => Query::Other,
        None => Query::NotShown,
    }
}
