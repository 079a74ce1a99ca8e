//! Prints a template as gglint renders it, secrets included, for the comparison with Ansible in
//! `.ci/templates`. The arguments are the template and its files of variables.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_template::{Refusal, Variables, VariablesFile, render};

fn read(path: &Path) -> std::io::Result<Arc<SourceFile>> {
    Ok(Arc::new(SourceFile::decode(path, &std::fs::read(path)?)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let describe = |refusal: Refusal| format!("{refusal:?}");
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let template = paths.next().ok_or("usage: render TEMPLATE [VARIABLES]...")?;
    let files =
        paths.map(|path| Ok(Arc::new(VariablesFile::read(&*read(&path)?).map_err(describe)?)));
    let variables = files.collect::<Result<Variables, Box<dyn Error>>>()?;
    let find = &mut |name: &str| read(&template.with_file_name(name)).ok();
    print!("{}", render(&read(&template)?, &variables, find).map_err(describe)?.text());
    Ok(())
}
