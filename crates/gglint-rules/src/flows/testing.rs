//! Small estates for the tests of the flow rules.

/// `e.prm`, whose body starts on line 4.
pub fn extract(body: &str) -> String {
    capture("e", "source", "aa", body)
}

/// `r.prm`, whose body starts on line 3.
pub fn replicat(body: &str) -> String {
    apply("r", "target", body)
}

pub fn pair(tables: &str, maps: &str) -> String {
    extract(tables) + &replicat(maps)
}

pub fn capture(name: &str, login: &str, trail: &str, body: &str) -> String {
    format!("=== {name}.prm\nEXTRACT {name}\nUSERIDALIAS {login}\nEXTTRAIL {trail}\n{body}\n")
}

pub fn apply(name: &str, login: &str, body: &str) -> String {
    format!("=== {name}.prm\nREPLICAT {name}\nUSERIDALIAS {login}\n{body}\n")
}

/// `p.prm`, whose body starts on line 4.
pub fn pump(body: &str) -> String {
    format!("=== p.prm\nEXTRACT p\nRMTHOST far, MGRPORT 7809\nRMTTRAIL bb\n{body}\n")
}

/// The same project with each file in `folder`.
pub fn within(folder: &str, project: &str) -> String {
    project.replace("=== ", &format!("=== {folder}/"))
}

pub fn configured(flows: &[(&str, &str)]) -> String {
    let flow =
        |(from, to): &(&str, &str)| format!("[[flows]]\nfrom = '{from}.prm'\nto = '{to}.prm'\n");
    format!("=== gglint.toml\n{}", flows.iter().map(flow).collect::<String>())
}

/// Where the rule reports, as `file:line`.
pub fn places(rule: &crate::Rule, project: &str) -> Vec<String> {
    let found = crate::testing::found(rule, project);
    found.iter().map(|it| format!("{}:{}", it.file, it.line)).collect()
}
