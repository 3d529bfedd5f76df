//! The version of the built-in rules, which says whether stored threads must be redacted and distilled again.
//!
//! Nobody raises it by hand. It is a hash of two kinds of file:
//!
//! - The rules and weights of the log reader, of redaction and of the distiller.
//! - `recorded.txt`, which records what the code makes of the threads in `samples.jsonl` and of some hundred logs.
//!
//! A test fails when the code no longer gives what that record holds. `UPDATE_EXPECT=1 cargo test -p seenit-engine recorded`
//! writes it again, and that changes the version. If you change what is stored and no test fails, add a sample that
//! shows the change.

use std::sync::LazyLock;

use seenit_indexer::distill;
use seenit_logs::rule_files::{self, contents_of};

const RECORDED: &str = include_str!("recorded.txt");

/// The version of this build's rules, as 16 hexadecimal digits.
pub fn built_in() -> String {
    static DIGEST: LazyLock<u64> = LazyLock::new(|| rule_files::digest(&inputs()));
    format!("{:016x}", *DIGEST)
}

fn inputs() -> Vec<&'static [u8]> {
    let mut inputs = vec![RECORDED.as_bytes()];
    for folder in [&rule_files::DATA, &rule_files::REDACTION_CODE, &distill::DATA] {
        inputs.extend(contents_of(folder));
    }
    inputs
}

#[cfg(test)]
mod tests {
    use std::{fmt::Write, fs, path::Path};

    use seenit_indexer::distill::{Distiller, Reviews, Transcript};
    use seenit_kb::{audience::SourceName, thread::Thread};
    use serde_json::json;

    use super::*;

    /// Everything that would be stored for the samples: each thread without its secrets, and its cases.
    fn stored_form_of_samples() -> String {
        let distiller = Distiller::default();
        let mut stored = String::new();
        for line in include_str!("samples.jsonl").lines() {
            let mut thread: Thread = serde_json::from_str(line).unwrap();
            thread.remove_secrets();
            writeln!(stored, "thread {}", serde_json::to_string(&thread).unwrap()).unwrap();
            for (view, case) in distiller.cases(&SourceName::local(), &thread) {
                writeln!(stored, "  {view:?} case {}", serde_json::to_string(&case).unwrap()).unwrap();
            }
            writeln!(stored, "  selected {:016x}", digest_of_selected_cases(&distiller, &thread)).unwrap();
        }
        writeln!(stored, "readings {:016x}", digest_of_readings(&distiller)).unwrap();
        stored
    }

    /// Stands for the cases that are made of a thread if a language model picks its middle sentence as the fix.
    fn digest_of_selected_cases(distiller: &Distiller, thread: &Thread) -> u64 {
        let transcript = Transcript::of(thread);
        let last = transcript.units().count();
        let problem = json!({"start": 1, "error": [2], "tried": [3], "cause": [last / 2], "fix": [last / 2], "evidence": [last], "outcome": "confirmed"});
        let selection = json!({"model": "sample", "transcript": transcript.hash(), "problems": [problem]});
        let reviews = Reviews { selections: vec![serde_json::from_value(selection).unwrap()], corrections: Vec::new() };
        let cases = distiller.reviewed_cases(&SourceName::local(), thread, &reviews);
        rule_files::digest(&[transcript.hash().as_bytes(), &serde_json::to_vec(&cases).unwrap()])
    }

    /// The readings of the lab's reports are too long to record, so a hash stands for them.
    fn digest_of_readings(distiller: &Distiller) -> u64 {
        let mut readings = Vec::new();
        for line in include_str!("../../../lab/labels/reports.jsonl").lines() {
            let report: serde_json::Value = serde_json::from_str(line).unwrap();
            let reading = distiller.reader.read_text(report["text"].as_str().unwrap());
            serde_json::to_writer(&mut readings, &(reading.signatures, reading.stacks, reading.environment)).unwrap();
        }
        rule_files::digest(&[&readings])
    }

    #[test]
    fn what_is_stored_is_as_recorded_for_this_version() {
        expect_test::expect_file!["recorded.txt"].assert_eq(&stored_form_of_samples());
    }

    #[test]
    fn the_version_depends_on_the_record_and_on_each_kind_of_rule() {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        for path in [
            "engine/src/version/recorded.txt",
            "logs/data/secrets/words.toml",
            "logs/data/weights/lines.toml",
            "logs/src/redact/rules.rs",
            "indexer/data/distill/acts.toml",
            "indexer/data/distill/weights/remedy.toml",
        ] {
            let content = fs::read(workspace.join(path)).unwrap();
            let mut edited = inputs();
            let position = edited.iter().position(|input| *input == content).unwrap_or_else(|| panic!("{path}"));
            edited[position] = &content[1..];
            assert_ne!(rule_files::digest(&edited), rule_files::digest(&inputs()), "{path}");
        }
    }
}
