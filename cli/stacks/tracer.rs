//! Takes one stack with `gdb` or `eu-stack`, and sees to it that the process runs on afterwards.

use std::{
    fs,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process};

use super::{
    frame::{self, Frame},
    processes::Process,
};
use crate::subprocess::{Ending, capture};

const MAX_TIME_PER_STACK: Duration = Duration::from_secs(30);
const YAMA_SETTING: &str = "/proc/sys/kernel/yama/ptrace_scope";
/// No script of the user's or the program's is run, and no value is printed.
const GDB_OPTIONS: [&str; 11] = [
    "-nx",
    "-batch",
    "-iex",
    "set auto-load off",
    "-ex",
    "set print frame-arguments none",
    "-ex",
    "set width 0",
    "-ex",
    "bt 64",
    "-p",
];
const EU_STACK_OPTIONS: [&str; 6] = ["-1", "-m", "-s", "-n", "64", "-p"];

#[derive(Clone, Copy)]
pub enum Tracer {
    EuStack,
    Gdb,
}

impl Tracer {
    /// `eu-stack` is preferred, because it pauses a process for less time.
    pub fn find() -> anyhow::Result<Self> {
        let runs = |tracer: &Self| capture(Command::new(tracer.program()).arg("--version"), MAX_TIME_PER_STACK).is_ok();
        [Self::EuStack, Self::Gdb]
            .into_iter()
            .find(runs)
            .context("neither `eu-stack` nor `gdb` is on the PATH. Load a module that has one, and try again")
    }

    /// The error is a sentence that says what to do.
    pub fn stack_of(self, process: &Process, deadline: Instant) -> Result<Vec<Frame>, String> {
        let limit = deadline.saturating_duration_since(Instant::now()).min(MAX_TIME_PER_STACK);
        if limit.is_zero() {
            return Err("the time was up. Raise --timeout".to_owned());
        }
        if process.state() == Some('T') {
            return Err(format!("it is stopped, and `kill -CONT {}` lets it run on", process.pid));
        }
        let options = match self {
            Self::EuStack => &EU_STACK_OPTIONS[..],
            Self::Gdb => &GDB_OPTIONS[..],
        };
        // Fetching symbols from a server would keep the process paused for long.
        let result = capture(
            Command::new(self.program()).args(options).arg(process.pid.to_string()).env_remove("DEBUGINFOD_URLS"),
            limit,
        );
        let captured = result.map_err(|error| format!("{} cannot be run: {error}", self.program()))?;
        // A tracer that is killed can leave the stop behind with which it has attached.
        let may_be_stopped = captured.ending == Ending::TimedOut || process.state() == Some('T');
        if may_be_stopped && let Some(pid) = i32::try_from(process.pid).ok().and_then(Pid::from_raw) {
            let _ = kill_process(pid, Signal::CONT);
        }
        let frames = frame::parse(&captured.output);
        match process.state() {
            _ if !frames.is_empty() => Ok(frames),
            None => Err("it has ended".to_owned()),
            Some('D') => {
                Err("it waits in the kernel, most likely for a file system. Tell your site's staff".to_owned())
            }
            _ if process.is_traced() => Err("a debugger is attached to it already. Take the stack there".to_owned()),
            _ if captured.errors.contains("not permitted") || captured.errors.contains("ermission denied") => {
                Err(advice_if_forbidden())
            }
            _ => Err(format!("{} gave no stack: {}", self.program(), captured.complaint())),
        }
    }

    fn program(self) -> &'static str {
        match self {
            Self::EuStack => "eu-stack",
            Self::Gdb => "gdb",
        }
    }
}

fn advice_if_forbidden() -> String {
    let advice = match fs::read_to_string(YAMA_SETTING).unwrap_or_default().trim() {
        "1" => {
            "Ask your administrator for `sysctl kernel.yama.ptrace_scope=0`, or have the program call \
                `prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY)` at its start"
        }
        "2" | "3" => "`kernel.yama.ptrace_scope` allows it to no user, so ask your administrator to take the stacks",
        _ => {
            "If the program is in a container, run seenit in there, and give Docker `--cap-add SYS_PTRACE`. Otherwise ask your administrator"
        }
    };
    format!(
        "tracing is forbidden here. {advice}. If you can give the run up, `kill -ABRT` on a rank makes most MPI libraries print its stack"
    )
}
