//! The CPU time and the peak memory of a command.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, on all cores.
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub peak_mb: f64,
}

pub struct Run<'a> {
    pub program: &'a Path,
    pub folder: &'a Path,
    pub args: Vec<&'a str>,
    pub environment: &'a [(&'a str, &'a str)],
    /// A file that the command writes, and that must be gone before it runs again.
    pub creates: Option<&'a str>,
}

impl Run<'_> {
    fn once(&self) -> Result<Cost> {
        let start = Instant::now();
        let mut command = Command::new(self.program);
        command
            .args(&self.args)
            .envs(self.environment.iter().copied())
            .current_dir(self.folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let used = command
            .spawn()
            .with_context(|| format!("cannot run {}", self.program.display()))?
            .wait4()?;
        // Status 1 means findings.
        ensure!(matches!(used.status.code(), Some(0 | 1)), "{command:?} failed");
        let wall_ms = start.elapsed().as_secs_f64() * 1e3;
        if let Some(file) = self.creates {
            std::fs::remove_file(self.folder.join(file))?;
        }
        Ok(Cost {
            cpu_ms: (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
            wall_ms,
            peak_mb: used.rusage.maxrss as f64 / 1e6,
        })
    }
}

/// The median cost of each command. The commands take turns, so that other load on the machine
/// affects them equally.
pub fn side_by_side<const N: usize>(runs: [Run; N], times: usize) -> Result<[Cost; N]> {
    let mut costs = [(); N].map(|()| Vec::new());
    for _ in 0..times {
        for (run, costs) in runs.iter().zip(&mut costs) {
            costs.push(run.once()?);
        }
    }
    Ok(costs.map(|costs| {
        let median = |of: fn(&Cost) -> f64| percentile(costs.iter().map(of).collect(), 50);
        Cost {
            cpu_ms: median(|it| it.cpu_ms),
            wall_ms: median(|it| it.wall_ms),
            peak_mb: median(|it| it.peak_mb),
        }
    }))
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) * percent / 100]
}
