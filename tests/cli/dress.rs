//! Letter case, spacing, comments, line ends and encoding never change the findings.

use fastrand::Rng;
use gglint_rules::{example, registry};

use crate::common::Project;

/// The same statements on the same lines, typed another way.
fn retyped(text: &str, rng: &mut Rng) -> String {
    let line_end = *rng.choice(&["\n", "\r\n"]).unwrap();
    let mut typed = String::new();
    for line in text.lines() {
        // Paths, comments and quoted text keep their case and their spaces.
        if ["/", "'", "\"", "{", "--", "INCLUDE", "OBEY", "TRAIL"]
            .iter()
            .any(|it| line.contains(it))
        {
            typed += line;
        } else {
            let recased =
                [line.to_lowercase(), line.to_uppercase(), line.to_owned()][rng.usize(..3)].clone();
            typed += *rng.choice(&["", "  ", "\t"]).unwrap();
            typed += &recased.replace(' ', rng.choice(&[" ", "   ", "\t"]).unwrap());
            typed += *rng.choice(&["", " ", " -- déjà vu; MAP (", "\t--"]).unwrap();
        }
        typed += line_end;
    }
    if rng.bool() { typed.trim_end().to_owned() } else { typed }
}

fn saved(text: &str, rng: &mut Rng) -> Vec<u8> {
    match rng.u8(..4) {
        _ if text.to_uppercase().contains("CHARSET") => text.into(),
        0 => format!("\u{feff}{text}").into(),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into(),
    }
}

#[test]
fn every_rules_example_gives_the_same_findings_however_it_is_typed() {
    for (seed, rule) in registry::all().enumerate() {
        let project = Project::new(rule.bad);
        let clean = project.findings("");
        let rng = &mut Rng::with_seed(seed as u64);
        for _ in 0..3 {
            let mut shown = String::new();
            for (path, text) in
                example::files(rule.bad).iter().filter(|(path, _)| path.ends_with(".prm"))
            {
                let text = retyped(text, rng);
                project.write(path, saved(&text, rng));
                shown += &text;
            }
            assert_eq!(project.findings(""), clean, "{}:\n{shown}", rule.name);
        }
    }
}
