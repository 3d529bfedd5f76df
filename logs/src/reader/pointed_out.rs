//! Takes somebody's word for which lines of a text are the error.
//!
//! A reader who understands the conversation knows which of several errors it is about, and also knows an error in
//! another language, whose words give nothing away to the detectors.

use super::{
    line::LogLine,
    scan::{LogScan, Occurrence},
    signature::{Signature, SignatureKind},
};

/// A shorter line, such as `...` or `Error`, stands in too many sentences by chance.
const MIN_LINE_BYTES: usize = 8;

/// Records the first of the `errors` that stands on a line of its own, unless a detector has found one of them.
pub fn detect(scan: &mut LogScan<'_>, errors: &[&str]) {
    if scan.occurrences.iter().any(|found| is_among(&scan.lines[found.position], errors)) {
        return;
    }
    let is_undetected = |&position: &usize| scan.is_unclaimed(position) && is_among(&scan.lines[position], errors);
    if let Some(position) = (0..scan.lines.len()).find(is_undetected) {
        scan.claim(position..position + 1);
        scan.occurrences.push(Occurrence::new(position, SignatureKind::Error, scan.lines[position].text));
    }
}

/// Moves the signatures of the `errors` to the front. A weak one stays where it is, since it identifies no problem.
pub fn lead_with(signatures: &mut [Signature], lines: &[LogLine<'_>], errors: &[&str]) {
    let is_pointed_out =
        |signature: &Signature| lines.iter().any(|line| line.number == signature.line && is_among(line, errors));
    signatures.sort_by_cached_key(|signature| signature.weak || !is_pointed_out(signature));
}

/// An error that was pointed out may be a sentence that spans lines, or one that is only a part of its line.
fn is_among(line: &LogLine<'_>, errors: &[&str]) -> bool {
    let holds = |whole: &str, part: &str| part.len() >= MIN_LINE_BYTES && whole.contains(part);
    errors.iter().any(|error| holds(error, line.text) || holds(line.text, error))
}

#[cfg(test)]
mod tests {
    use crate::LogReader;

    fn leading(text: &str, errors: &[&str]) -> Option<String> {
        let reading = LogReader::default().read_with_errors(text, errors);
        crate::main_error(&reading.signatures).map(|signature| signature.example.clone())
    }

    #[test]
    fn either_of_two_errors_leads_if_it_is_pointed_out() {
        let errors = ["error: cannot open the mesh cache", "fatal: licence server refused the checkout"];
        for error in errors {
            assert_eq!(leading(&errors.join("\nstep two\n"), &[error]).as_deref(), Some(error));
        }
    }

    #[test]
    fn a_line_without_a_known_word_of_failure_becomes_an_error() {
        let error = "Gitterdatei lässt sich nicht sperren";
        let text = format!("```\nLese Eingabe\n{error}\nRäume auf\n```");
        assert_eq!(leading(&text, &[]), None);
        assert_eq!(leading(&text, &[error]).as_deref(), Some(error));
    }

    #[test]
    fn a_persons_sentence_does_not() {
        let text = "Hello, I would like to know how I can ask for more memory. Thanks for your help.";
        assert_eq!(leading(text, &["I would like to know how I can ask for more memory."]), None);
    }
}
