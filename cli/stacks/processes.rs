//! Finds the caller's own ranks on this node, through `/proc`.

use std::{fs, os::unix::fs::MetadataExt};

use anyhow::bail;
use seenit_logs::patterns;

/// The variables in which launchers tell a process its rank. Slurm's comes last, since `mpirun` passes on that of its own step.
const RANK_VARIABLES: [&str; 4] = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"];

patterns! {
    /// A program that only starts others or waits for them. The kernel keeps 15 characters of a name.
    LAUNCHER = r"^(?:mpi(?:run|exec).*|orte(?:d|run)|prte(?:d|run)?|hydra_.*|pmi_proxy|srun|slurmstepd|slurm_script|ssh|(?:ba|da|z|tc|c|k)?sh|time(?:out)?|tee|seenit|gdb|eu-stack)$";
    MPI_LIBRARY = r"/libmpi(?:ch|_\w+)?\.so";
}

#[derive(Clone)]
pub struct Process {
    pub pid: u32,
    parent: u32,
    name: String,
}

impl Process {
    /// Returns `None` if there is no such process, or if it is another user's.
    fn own(pid: u32) -> Option<Self> {
        if fs::metadata(format!("/proc/{pid}")).ok()?.uid() != rustix::process::getuid().as_raw() {
            return None;
        }
        let process = Self { pid, parent: status(pid, "PPid:")?.parse().ok()?, name: status(pid, "Name:")? };
        if process.state() == Some('Z') { None } else { Some(process) }
    }

    /// Returns the letter that `ps` shows for it, such as `T` if it is stopped.
    pub fn state(&self) -> Option<char> {
        status(self.pid, "State:")?.chars().next()
    }

    pub fn is_traced(&self) -> bool {
        status(self.pid, "TracerPid:").is_some_and(|tracer| tracer != "0")
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        let environment = fs::read(format!("/proc/{}/environ", self.pid)).ok()?;
        let value = environment
            .split(|&byte| byte == 0)
            .find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
        Some(String::from_utf8_lossy(value).into_owned())
    }

    pub fn rank(&self) -> Option<u32> {
        RANK_VARIABLES.iter().find_map(|name| self.variable(name))?.parse().ok()
    }

    fn uses_mpi(&self) -> bool {
        fs::read(format!("/proc/{}/maps", self.pid))
            .is_ok_and(|maps| MPI_LIBRARY.is_match(&String::from_utf8_lossy(&maps)))
    }
}

/// Returns the processes with these ids, and in place of a launcher the ranks that it has started.
pub fn ranks_under(pids: &[u32]) -> anyhow::Result<Vec<Process>> {
    let all = own_processes();
    let mut ranks = Vec::new();
    for &pid in pids {
        let Some(process) = Process::own(pid) else { bail!("you have no process {pid} on this machine") };
        let mut family = vec![process.clone()];
        let mut position = 0;
        while let Some(parent) = family.get(position).map(|parent| parent.pid) {
            family.extend(all.iter().filter(|child| child.parent == parent).cloned());
            position += 1;
        }
        let started = if LAUNCHER.is_match(&process.name) { workers_among(family) } else { Vec::new() };
        ranks.extend(if started.is_empty() { vec![process] } else { started });
    }
    ranks.sort_by_key(|process| process.pid);
    ranks.dedup_by_key(|process| process.pid);
    Ok(ranks)
}

/// Returns the ranks whose environment has `id` in the scheduler's `variable`.
pub fn ranks_of_job(variable: &str, id: &str) -> Vec<Process> {
    workers_among(
        own_processes().into_iter().filter(|process| process.variable(variable).as_deref() == Some(id)).collect(),
    )
}

fn workers_among(mut processes: Vec<Process>) -> Vec<Process> {
    processes.retain(|process| !LAUNCHER.is_match(&process.name));
    if processes.iter().any(Process::uses_mpi) {
        processes.retain(Process::uses_mpi);
    }
    processes
}

fn own_processes() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| pid != std::process::id()).filter_map(Process::own).collect()
}

fn status(pid: u32, field: &str) -> Option<String> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    Some(String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix(field))?.trim().to_owned())
}
