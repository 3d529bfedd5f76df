//! Passes on the signals that are sent to seenit, and lets seenit end by the signal that has ended its command.

use std::{
    fs, io,
    process::{Child, ExitStatus},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, kill_process, setrlimit, waitid};
use signal_hook::{
    consts::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU},
    iterator::{SignalsInfo, exfiltrator::WithOrigin},
    low_level::{emulate_default_handler, siginfo::Cause},
};

const PASSED_ON: [i32; 8] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];

#[derive(Clone, Default)]
pub struct SignalRelay(Arc<Mutex<Stage>>);

#[derive(Default)]
struct Stage {
    child: Option<Pid>,
    /// The signals that have come while no command ran.
    waiting: Vec<Signal>,
}

impl SignalRelay {
    /// If the signals cannot be caught, they keep their usual effect.
    pub fn start() -> Self {
        let relay = Self::default();
        // A signal that the caller ignores, as `nohup` does, must stay ignored for the command.
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored = status
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
            .unwrap_or(0);
        let Ok(mut signals) =
            SignalsInfo::<WithOrigin>::new(PASSED_ON.iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0))
        else {
            return relay;
        };
        // While this one is ignored, the kernel throws the command's exit status away.
        let _ = signal_hook::flag::register(SIGCHLD, Arc::default());
        let shared = relay.clone();
        let _ = thread::Builder::new().spawn(move || {
            for origin in &mut signals {
                let Some(signal) = Signal::from_named_raw(origin.signal) else { continue };
                // A terminal sends its keys' signals to the command too.
                let is_from_keyboard = origin.cause == Cause::Kernel && matches!(origin.signal, SIGINT | SIGQUIT);
                let mut stage = shared.stage();
                match stage.child {
                    Some(_) if is_from_keyboard => {}
                    Some(child) => _ = kill_process(child, signal),
                    None => stage.waiting.push(signal),
                }
            }
        });
        relay
    }

    pub fn pass_on_until_exit(&self, child: &mut Child) -> io::Result<ExitStatus> {
        let pid = Pid::from_child(child);
        {
            let mut stage = self.stage();
            stage.child = Some(pid);
            stage.waiting.drain(..).for_each(|signal| _ = kill_process(pid, signal));
        }
        // Its id stays taken until it is reaped, so no signal can reach another process.
        let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
        self.stage().child = None;
        child.wait()
    }

    /// Returns whether a signal has come since the command ended.
    pub fn is_interrupted(&self) -> bool {
        !self.stage().waiting.is_empty()
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns only if the signal does not end a process.
pub fn end_by_signal(signal: i32) {
    // A core of ours would overwrite the command's.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    let _ = emulate_default_handler(signal);
}
