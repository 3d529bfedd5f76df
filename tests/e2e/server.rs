//! `seenit` running in the background.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, ChildStdout, Command},
    time::{Duration, Instant},
};

use crate::sandbox::Sandbox;

pub const SERVE: &str = "serve --listen 127.0.0.1:0";
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(40);

/// Is killed when it is dropped.
pub struct Server {
    child: Child,
    log: PathBuf,
}

impl Server {
    pub fn spawn(sandbox: &Sandbox, command: &mut Command) -> Self {
        let log = sandbox.path("serve.log");
        Self { child: command.stderr(File::create(&log).unwrap()).spawn().unwrap(), log }
    }

    pub fn take_standard_output(&mut self) -> ChildStdout {
        self.child.stdout.take().unwrap()
    }

    pub fn output(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    /// Waits for a line of its log that holds `marker`, and gives what follows that.
    #[track_caller]
    pub fn says(&self, marker: &str) -> String {
        self.wait(marker, || Some(self.output().split_once(marker)?.1.split_once('\n')?.0.to_owned()))
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, found: impl Fn() -> Option<T>) -> T {
        wait(found).unwrap_or_else(|| panic!("waited in vain for {what}\n{}", self.output()))
    }

    /// Sends SIGTERM, and says whether it then exited with success.
    pub fn terminate(mut self) -> bool {
        Command::new("sh").args(["-c", &format!("kill -TERM {}", self.child.id())]).status().unwrap();
        self.child.wait().unwrap().success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn wait<T>(found: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        match found() {
            None => std::thread::sleep(Duration::from_millis(25)),
            found => return found,
        }
    }
    None
}
