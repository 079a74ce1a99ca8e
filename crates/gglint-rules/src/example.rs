//! The small projects in rules' documentation and tests.
//!
//! A line of `=== path` starts each file. Text before the first such line is a parameter file,
//! named after its group.

/// Each file's path and text.
pub fn files(example: &str) -> Vec<(String, String)> {
    let mut files = vec![(String::new(), String::new())];
    for line in example.trim_start_matches('\n').split_inclusive('\n') {
        match (line.strip_prefix("=== "), files.last_mut()) {
            (None, Some((_, text))) => text.push_str(line),
            (path, _) => files.push((path.unwrap_or_default().trim().to_owned(), String::new())),
        }
    }
    files[0].0 = format!("{}.prm", group_name(&files[0].1).unwrap_or("example"));
    if files[0].1.is_empty() {
        files.remove(0);
    }
    files
}

fn group_name(text: &str) -> Option<&str> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let keyword = words.next()?.to_ascii_uppercase();
        words.next().filter(|_| keyword == "EXTRACT" || keyword == "REPLICAT")
    })
}
