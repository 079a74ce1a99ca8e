//! Writes the modes, trails and paths as the Admin Client commands that `gglint check` reads.

use gglint_catalog::ProcessKind;

use crate::answer::{DistributionPath, Input, Process};

pub(crate) const NAME: &str = "deployment.oby";

pub(crate) fn text(processes: &[Process], paths: &[DistributionPath]) -> String {
    let mut lines =
        vec!["-- `gglint pull` wrote this to describe the deployment. Do not run it.".to_owned()];
    for process @ Process { name, .. } in processes {
        lines.extend(match process.kind {
            ProcessKind::Replicat => add_replicat(process),
            _ => add_extract(process),
        });
        lines.extend(process.trails.iter().map(|(trail, is_remote)| {
            let command = if *is_remote { "RMTTRAIL" } else { "EXTTRAIL" };
            format!("ADD {command} {trail}, EXTRACT {name}")
        }));
    }
    lines.extend(paths.iter().map(|DistributionPath { name, source, target, .. }| {
        format!("ADD DISTPATH {} SOURCE {source} TARGET {target}", name.replace("--", "-"))
    }));
    lines.join("\n") + "\n"
}

fn add_extract(process: &Process) -> Option<String> {
    let input = match process.input.as_ref()? {
        Input::Log if process.is_integrated => "INTEGRATED TRANLOG".to_owned(),
        Input::Log => "TRANLOG".to_owned(),
        Input::Tables => "SOURCEISTABLE".to_owned(),
        Input::Trail(trail) => format!("EXTTRAILSOURCE {trail}"),
        Input::File(file) => format!("EXTFILESOURCE {file}"),
    };
    Some(format!("ADD EXTRACT {}, {input}", process.name))
}

fn add_replicat(process: &Process) -> Option<String> {
    let input = match process.input.as_ref()? {
        Input::Trail(trail) => format!("EXTTRAIL {trail}"),
        Input::File(file) => format!("EXTFILE {file}"),
        Input::Log | Input::Tables => return None,
    };
    let modes = [
        (process.is_parallel, "PARALLEL, "),
        (process.is_integrated, "INTEGRATED, "),
        (process.mode.as_deref() == Some("coordinated"), "COORDINATED, "),
    ];
    let modes: String = modes.into_iter().filter(|(has, _)| *has).map(|(_, word)| word).collect();
    Some(format!("ADD REPLICAT {}, {modes}{input}", process.name))
}
