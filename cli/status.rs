//! The exit status of a command. Scripts depend on these numbers.

use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommandStatus {
    /// The command did its work, or found what it looked for.
    Done,
    /// The command worked, but found nothing.
    NothingFound,
    /// The command failed, wholly or in part.
    Failed,
    /// `run` ends as the command that it has wrapped did.
    Wrapped(u8),
}

impl From<CommandStatus> for ExitCode {
    fn from(status: CommandStatus) -> Self {
        Self::from(match status {
            CommandStatus::Done => 0,
            CommandStatus::NothingFound => 1,
            CommandStatus::Failed => 2,
            CommandStatus::Wrapped(code) => code,
        })
    }
}
