//! No crate has a circle of imports between sibling folders.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The path of a module or an item from its crate's root.
type Item = Vec<String>;

/// Each path in a use tree such as `a::{b, c::D as E}`, with the name that it is imported as.
fn leaves(tree: &str) -> Vec<(Item, String)> {
    let spaced = tree.replace("::", " ").replace('{', " { ").replace('}', " , } ");
    let spaced = spaced.replace(',', " , ") + " ,";
    let (mut all, mut path, mut groups, mut alias) = (Vec::new(), Item::new(), vec![0], None);
    let mut words = spaced.split_whitespace();
    while let Some(word) = words.next() {
        match word {
            "{" => groups.push(path.len()),
            "}" | "," => {
                let start = *groups.last().unwrap();
                if path.len() > start {
                    all.push((path.clone(), alias.take().unwrap_or(path[path.len() - 1].clone())));
                }
                if word == "}" {
                    groups.pop();
                }
                path.truncate(*groups.last().unwrap());
            }
            "as" => alias = words.next().map(str::to_owned),
            name => path.push(name.to_owned()),
        }
    }
    all
}

/// What a file imports, and the `crate::` paths in its code. Its inline tests are left out.
fn imports(text: &str) -> Vec<(Item, String)> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let code = lines.collect::<Vec<_>>().join(" ");
    let statements =
        code.split(';').filter_map(|it| Some(format!(" {it}").rsplit_once(" use ")?.1.to_owned()));
    let is_in_path = |it: char| it.is_alphanumeric() || it == '_' || it == ':';
    let inline = code.split(|it| !is_in_path(it)).filter(|it| it.starts_with("crate::"));
    // A message can have the word "use" too, but always ends in a quote.
    let trees = statements.filter(|it| !it.contains('"')).chain(inline.map(str::to_owned));
    trees.flat_map(|tree| leaves(&tree)).collect()
}

fn resolve(module: &[String], path: Item) -> Item {
    let mut item = module.to_vec();
    for part in path {
        match part.as_str() {
            "crate" => item.clear(),
            "super" => _ = item.pop(),
            "self" => {}
            _ => item.push(part),
        }
    }
    item
}

/// The folders that lie on a circle, given each source file's path in the crate and its text.
fn circles(files: &[(String, String)]) -> BTreeSet<String> {
    let (mut folders, mut uses, mut aliases) = (BTreeSet::new(), Vec::new(), BTreeMap::new());
    for (path, text) in files {
        let mut module: Item = path.trim_end_matches(".rs").split('/').map(str::to_owned).collect();
        folders.extend((1..module.len()).map(|end| module[..end].to_vec()));
        module.pop_if(|name| ["mod", "lib", "main"].contains(&name.as_str()));
        for (path, name) in imports(text) {
            let item = resolve(&module, path);
            // A name that the root re-exports counts for the folder that defines it.
            if module.is_empty() {
                aliases.insert(name, item.clone());
            }
            uses.push((module.clone(), item));
        }
    }
    let mut edges = BTreeSet::new();
    for (module, item) in &uses {
        let is_in_root = item.len() == 1 && !folders.contains(item);
        let item =
            item.first().and_then(|it| aliases.get(it)).filter(|_| is_in_root).unwrap_or(item);
        let shared = module.iter().zip(item).take_while(|(a, b)| a == b).count();
        if let (Some(from), Some(to)) = (module.get(..=shared), item.get(..=shared))
            && folders.contains(from)
            && folders.contains(to)
        {
            edges.insert((from.join("/"), to.join("/")));
        }
    }
    // Only the circles remain once every edge that nothing enters or leaves is gone.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|it| it.1 == *from) && before.iter().any(|it| it.0 == *to)
        });
        if edges.len() == before.len() {
            return edges.into_iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        }
    }
}

#[test]
fn no_folders_import_each_other() {
    let (mut found, mut read) = (Vec::new(), 0);
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")).unwrap() {
        let folder = folder.unwrap().path();
        let root = Some(folder.join("src")).filter(|it| it.is_dir()).unwrap_or(folder.clone());
        let paths = WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path());
        let file = |path: std::path::PathBuf| {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            (name, fs::read_to_string(path).unwrap().replace("\r\n", "\n"))
        };
        let is_source =
            |it: &Path| it.extension() == Some("rs".as_ref()) && !it.ends_with("tests.rs");
        let files: Vec<_> = paths.filter(|it| is_source(it)).map(file).collect();
        read += files.len();
        found.extend(circles(&files).iter().map(|edge| format!("{}: {edge}", folder.display())));
    }
    assert!(read > 100, "only {read} files were read");
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_is_found_however_the_import_is_written() {
    let with = |last: &str| {
        let files = [
            ("lib.rs", "pub use a::{inner::Thing as Renamed};"),
            ("a/mod.rs", "use super::b::B;"),
            ("b/x.rs", "use crate::{\n    Other,\n    c::{self, C},\n};"),
            ("c/mod.rs", last),
        ];
        circles(&files.map(|(path, text)| (path.to_owned(), text.to_owned()))).len()
    };
    for closing in ["use crate::a::A;", "use crate::Renamed;", "fn f() { crate::a::f() }"] {
        assert_eq!(with(closing), 3, "{closing}");
    }
    for harmless in ["// use crate::a::A;", "#[cfg(test)]\nmod tests {\nuse crate::a::A;\n}"] {
        assert_eq!(with(harmless), 0, "{harmless}");
    }
}
