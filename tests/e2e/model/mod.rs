//! Tests of a site's own language model, against a stand-in that can be told how to behave.

mod faults;
mod judging;
mod reading;
mod real_server;
pub mod standin;

use serde_json::Value;

use self::standin::ModelServer;
use crate::sandbox::{Sandbox, thread};

/// The error of the thread that [`german`] makes, and the fix that only a model finds in it.
const ERROR: &str = "error: cannot map the shared segment";
const FIX: &str = "Setze SHM_SIZE auf 64.";
/// A question that the ranking takes for related to that thread, and not for a match.
const DOUBTFUL: &str = "Is there a limit on the size of a shared segment? My solver seems to hit one.";

/// Returns a solved thread whose confirmation the rules cannot read. Its id is in the title, so each has its own prompt.
fn german(id: &str) -> String {
    let report = format!("Mein Job stirbt beim Start:\n\n```\n{ERROR}\n```");
    let posts = [&report, "Try a larger stack.", "Das ändert nichts.", FIX, "Danke, damit läuft es."];
    thread(id, &format!("Solver dies at start ({id})"), &posts)
}

/// A base with public threads, and a model that may see everything and needs no trial.
struct Site {
    sandbox: Sandbox,
    model: ModelServer,
}

impl Site {
    fn with_threads(ids: &[&str]) -> Self {
        let site = Self { sandbox: Sandbox::new(), model: ModelServer::start() };
        if !ids.is_empty() {
            site.index(&ids.iter().map(|id| german(id)).collect::<String>(), "--source forum --public");
        }
        site.configure("audience = 'staff'\ntrial = false");
        site
    }

    fn configure(&self, keys: &str) {
        self.sandbox.write("seenit.toml", format!("starter = false\n{}{keys}\n", self.model.table()));
    }

    #[track_caller]
    fn index(&self, threads: &str, flags: &str) {
        self.sandbox.write("threads.jsonl", threads).run(&format!("index threads.jsonl {flags}")).ok();
    }

    /// Runs `refine` with `flags`, which start with a space, and returns its counts.
    #[track_caller]
    fn refine(&self, flags: &str) -> Value {
        self.sandbox.run(&format!("refine --json{flags}")).ok().json()
    }

    fn outcomes(&self) -> Vec<String> {
        self.sandbox.export().iter().map(|case| case["outcome"].as_str().unwrap().to_owned()).collect()
    }
}
