//! Messages that span several lines and are one thing.

mod banner;
mod exit_table;
mod mpich;
mod open_mpi;
mod petsc;

use super::{
    finding::{Finding, Findings},
    lines::Line,
    shapes::Shape,
};

crate::patterns! {
    /// All that Open MPI knows when ssh or the remote shell has failed, which have said why just above.
    NO_DAEMON = r"^(?:ORTE|PRTE) (?:was unable to reliably start|has lost communication)";
    SSH_FAILURE = r"^ssh: |^Host key |Permission denied|command not found|No such file|error while loading";
}

/// A block that starts at the first of the lines given to a reader. Positions count from there.
struct Block {
    length: usize,
    findings: Vec<Finding>,
}

type Reader = fn(&[Line<'_>]) -> Option<Block>;

const READERS: [Reader; 5] = [petsc::read, banner::read, mpich::read, open_mpi::read, exit_table::read];

pub fn find(findings: &mut Findings<'_>) {
    let lines = findings.lines;
    for at in 0..lines.len() {
        if findings.is_taken(at) {
            continue;
        }
        if let Some(block) = READERS.iter().find_map(|read| read(&lines[at..])) {
            findings.take(at..at + block.length);
            for mut found in block.findings {
                let follows_ssh = || lines[at.saturating_sub(2)..at].iter().any(|line| SSH_FAILURE.is_match(line.text));
                if NO_DAEMON.is_match(&found.message) && follows_ssh() {
                    found.shapes = found.shapes.with(Shape::Aftermath);
                }
                findings.found.push(Finding { at: at + found.at, ..found });
            }
        }
    }
}
