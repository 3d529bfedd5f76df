//! Runs a command as if nothing stood between it and its caller, and keeps the start and the end of what it prints.

mod relay;
mod signals;

use std::{
    ffi::OsString,
    io,
    process::{Command, ExitStatus},
    sync::Arc,
};

use rustix::io::Errno;

use self::relay::{Relay, Transcript};
pub use self::signals::{SignalRelay, end_by_signal};

/// A shell adds this to the number of the signal that has ended a command.
pub const AFTER_SIGNAL: u8 = 128;
/// These are SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL and SIGSEGV.
const CRASH_SIGNALS: [u8; 6] = [4, 6, 7, 8, 9, 11];

pub struct Finished {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    /// Why some of its output could not be written. The command may not have noticed.
    pub write_error: Option<io::Error>,
}

/// Fails only if the command cannot be started. If its output cannot be kept, it runs all the same.
pub fn run(program: &OsString, arguments: &[OsString], signals: &SignalRelay) -> io::Result<Finished> {
    match run_command(Command::new(program), arguments, signals) {
        // A shell runs a script that has no `#!` line itself.
        Err(error) if error.raw_os_error() == Some(Errno::NOEXEC.raw_os_error()) => {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", r#"exec "$0" "$@""#]).arg(program);
            run_command(shell, arguments, signals)
        }
        result => result,
    }
}

fn run_command(mut command: Command, arguments: &[OsString], signals: &SignalRelay) -> io::Result<Finished> {
    command.args(arguments);
    let transcript = Arc::new(Transcript::default());
    let relays = Relay::start_for(&mut command, &transcript);
    let child = command.spawn();
    // The command holds the relays' other ends, and they must close with the child.
    drop(command);
    let status = child.and_then(|mut child| signals.pass_on_until_exit(&mut child));
    let write_errors: Vec<io::Error> = relays.into_iter().filter_map(|relay| relay.finish().err()).collect();
    Ok(Finished { status: status?, output: transcript.text(), write_error: write_errors.into_iter().next() })
}

/// Returns the signal that a shell or a launcher reports with this exit code.
fn signal_in(exit_code: u8) -> Option<u8> {
    exit_code.checked_sub(AFTER_SIGNAL).filter(|signal| CRASH_SIGNALS.contains(signal))
}

/// Says how a program has ended in the words of GNU `time`, which cases and articles know.
pub fn ending_line(exit_code: Option<u8>, signal: Option<u8>) -> String {
    match (signal.or_else(|| signal_in(exit_code?)), exit_code) {
        (Some(signal), _) => format!("Command terminated by signal {signal}"),
        (None, code) => format!("Command exited with non-zero status {}", code.unwrap_or(1)),
    }
}
