//! Runs another program, such as `sacct` or `gdb`, for its output and under a time limit.

use std::{
    fs::File,
    io::{self, Read, Seek},
    process::{Command, Stdio},
    time::Duration,
};

use wait_timeout::ChildExt;

const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub struct Captured {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    TimedOut,
}

/// Fails only if the program cannot be started.
pub fn capture(command: &mut Command, limit: Duration) -> io::Result<Captured> {
    // Files need no reader while the program runs, and a child of its own cannot keep them open against us.
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    tracing::debug!(program = ?command.get_program(), "running a program");
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let ending = match child.wait_timeout(limit)? {
        Some(status) if status.success() => Ending::Succeeded,
        Some(_) => Ending::Failed,
        None => {
            child.kill()?;
            child.wait()?;
            Ending::TimedOut
        }
    };
    Ok(Captured { ending, output: text_of(output)?, errors: text_of(errors)? })
}

impl Captured {
    /// Returns the program's own words on why it failed.
    pub fn complaint(&self) -> &str {
        match self.ending {
            Ending::TimedOut => "it did not answer in time",
            _ => self.errors.lines().find(|line| !line.trim().is_empty()).unwrap_or("it gave no reason").trim(),
        }
    }
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
