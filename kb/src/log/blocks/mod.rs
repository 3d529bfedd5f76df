//! Messages that span several lines and are one thing.

mod banner;
mod exit_table;
mod mpich;
mod open_mpi;
mod petsc;

use super::{
    finding::{Finding, Findings},
    lines::Line,
};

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
            findings.found.extend(block.findings.into_iter().map(|found| Finding { at: at + found.at, ..found }));
        }
    }
}
