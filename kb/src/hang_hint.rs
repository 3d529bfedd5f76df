//! Names the next step for a question that tells of a hang. Helpers ask for the stacks, and askers do not know how to get them.

use seenit_logs::{Reading, main_error, patterns};

const HINT: &str = "To see where it hangs, run `seenit hang --job ID` or `seenit hang PID` while it does, and ask again with what \
    that prints. It takes the stacks, and leaves the program running.";

patterns! {
    HANG = r"(?i)\b(?:hangs?|hanging|hung|deadlock(?:s|ed)?|stuck|stalls|stalled|freezes|frozen|never (?:finishes|returns|exits|ends))\b";
    PROGRAM = r"(?i)mpi|\b(?:jobs?|ranks?|srun|programs?|process(?:es)?|simulations?|solver|nodes?|application)\b";
    /// What is stuck there is no running process.
    NOT_RUNNING = r"(?i)\b(?:pending|queued?|PD|completing|CG|log ?in)\b";
}

/// A program's own error may speak of a deadlock too, and then the program has ended.
pub(crate) fn for_question(reading: &Reading) -> Option<String> {
    let error = main_error(&reading.signatures).map_or("", |error| error.example.as_str());
    let tells_of_hang = |line: &str| {
        HANG.is_match(line) && !NOT_RUNNING.is_match(line) && !(line.contains(error) && error.contains(':'))
    };
    let is_wanted = reading.stacks.is_empty() && HANG.is_match(&reading.text) && PROGRAM.is_match(&reading.text);
    if is_wanted && reading.text.lines().any(tells_of_hang) { Some(HINT.to_owned()) } else { None }
}

#[cfg(test)]
mod tests {
    use seenit_logs::LogReader;

    #[test]
    fn only_a_running_program_without_stacks_gets_the_hint() {
        for (question, has_hint) in [
            ("My MPI job hangs on two nodes.", true),
            ("The job hangs.\n#0  0x7f in PMPI_Recv () from libmpi.so\n#1  0x55 in relax () at a.c:1", false),
            ("My job is stuck in the queue.", false),
            ("The browser freezes.", false),
            ("My job was killed.", false),
        ] {
            assert_eq!(
                super::for_question(&LogReader::default().read_text(question)).is_some(),
                has_hint,
                "{question}"
            );
        }
    }
}
