//! Finds a job's output files, by the names that the scheduler gives or else by the job's id in a file's name.

use std::{
    fs,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use regex::Regex;
use walkdir::WalkDir;

use super::job::{Job, JobState};

/// Logs often have a folder of their own, right under the one that the job was submitted from.
const SEARCH_DEPTH: usize = 2;
const MAX_SEARCHED_ENTRIES: usize = 50_000;
const MAX_FILES: usize = 20;
/// The file server's clock is not the scheduler's, and a node writes its last lines after the job has ended.
const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_mins(5);

/// What could not be found is added to `gaps`.
pub fn output_files(job: &Job, gaps: &mut Vec<String>) -> Vec<PathBuf> {
    let folder = job.folder.as_deref().unwrap_or(Path::new("."));
    let mut files: Vec<PathBuf> = job.output_names.iter().flat_map(|name| files_named(&folder.join(name))).collect();
    if files.is_empty() {
        files = logs_with_id(job, folder);
    }
    files.sort();
    files.dedup();
    if files.is_empty() {
        gaps.push(match job.output_names.first().map(|name| folder.join(name)) {
            Some(path) if path.parent().is_some_and(|parent| !parent.is_dir()) => {
                format!(
                    "The folder for the output file {} does not exist, and the scheduler makes none.",
                    path.display()
                )
            }
            Some(path) => format!("There is no output file {}.", path.display()),
            None => format!("No log under {} has the job's id in its name.", folder.display()),
        });
    }
    for file in files.extract_if(.., |file| is_from_another_job(file, job)) {
        gaps.push(format!("{} was not read, because another job was the last to write to it.", file.display()));
    }
    files.truncate(MAX_FILES);
    files
}

/// Only files count, so that an output of `/dev/null` or a pipe is never read.
fn files_named(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !name.contains('*') {
        return if path.is_file() { vec![path.to_owned()] } else { Vec::new() };
    }
    let pattern = format!("^{}$", regex::escape(&name).replace(r"\*", ".*"));
    matching_files(path.parent().unwrap_or(path), 1, &pattern)
}

fn logs_with_id(job: &Job, folder: &Path) -> Vec<PathBuf> {
    let ids = [&job.id, &job.number].map(|id| regex::escape(id).replace('_', "[_.-]0*"));
    // The id must not be the start of a task's, and a file of data may have it in its name too.
    let pattern = format!(
        r"^(?:.*[^\d_]|.*\D_)?0*(?:{})(?:[._-][A-Za-z].*)?\.(?:out|err|log|txt|stdout|stderr)$|\.[oe](?:{})$",
        ids.join("|"),
        ids[0]
    );
    matching_files(folder, SEARCH_DEPTH, &pattern)
}

fn matching_files(folder: &Path, depth: usize, pattern: &str) -> Vec<PathBuf> {
    let Ok(pattern) = Regex::new(pattern) else { return Vec::new() };
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten().take(MAX_SEARCHED_ENTRIES);
    let named = entries.filter(|entry| pattern.is_match(&entry.file_name().to_string_lossy()));
    named.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// A name without the job's id is used again by the next job, whose error would be taken for this one's.
fn is_from_another_job(file: &Path, job: &Job) -> bool {
    let array = job.id.split('_').next().unwrap_or_default();
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let modified =
        fs::metadata(file).and_then(|file| file.modified()).ok().and_then(|time| Timestamp::try_from(time).ok());
    let run_time =
        SignedDuration::from_secs(job.elapsed_seconds.and_then(|seconds| seconds.try_into().ok()).unwrap_or(0));
    let after_end = modified
        .zip(job.end.filter(|_| job.state != JobState::Running))
        .map(|(modified, end)| modified.duration_since(end));
    let is_outside_run =
        after_end.is_some_and(|after_end| after_end > CLOCK_TOLERANCE || -after_end > run_time + CLOCK_TOLERANCE);
    is_outside_run && !name.contains(array) && !name.contains(&job.number)
}
