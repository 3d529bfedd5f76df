//! Helpers that read an input whole or line by line, with a bound on the memory that one record can take.

use std::io::{self, BufRead, Read};

use seenit_logs::input::Input;

use super::{Diagnostic, Flow, Sink};

/// The maximum size of one thread, message or article.
pub const MAX_RECORD_BYTES: usize = 64 << 20;
/// The warning for an input whose invalid bytes were replaced.
pub const NOT_UTF8: Diagnostic =
    Diagnostic::Warning("it is not UTF-8, so some letters are lost. Save it as UTF-8 and index it again");

/// Reads all of an input, and fails if it is larger than [`MAX_RECORD_BYTES`].
pub fn read_whole(input: Input<'_>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_RECORD_BYTES {
        return Err(record_too_large().into());
    }
    Ok(bytes)
}

/// Returns the byte that ends the lines of an input. Old Macs used a carriage return alone.
pub fn line_end_of(input: &Input<'_>) -> u8 {
    if input.head().contains(&b'\r') && !input.head().contains(&b'\n') { b'\r' } else { b'\n' }
}

/// Turns each `line_end` in `bytes` into a line feed.
pub fn with_line_feeds(mut bytes: Vec<u8>, line_end: u8) -> Vec<u8> {
    if line_end != b'\n' {
        bytes.iter_mut().filter(|byte| **byte == line_end).for_each(|byte| *byte = b'\n');
    }
    bytes
}

/// Reads a text whole, and has `parse` pass what it makes of it to `sink`.
pub fn read_text(input: Input<'_>, sink: &mut Sink<'_>, parse: impl FnOnce(&str, &mut Sink<'_>) -> Flow) -> Flow {
    let bytes = match read_whole(input) {
        Ok(bytes) => bytes,
        Err(diagnostic) => return sink(Err(diagnostic)),
    };
    if str::from_utf8(&bytes).is_err() {
        sink(Err(NOT_UTF8))?;
    }
    parse(&decode_text(&bytes), sink)
}

/// Decodes UTF-8, replacing invalid bytes, and turns all line endings into `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Returns the error for a record that exceeds [`MAX_RECORD_BYTES`].
pub fn record_too_large() -> io::Error {
    io::Error::other(format!("one record is larger than {} MiB", MAX_RECORD_BYTES >> 20))
}

/// Iterates over the lines of an input, each with its number (from 1) and its line ending.
///
/// An overlong line yields an error, and reading goes on after it. A failed read yields an error as the last item.
pub fn numbered_lines(mut input: Input<'_>) -> impl Iterator<Item = (usize, io::Result<Vec<u8>>)> {
    let line_end = line_end_of(&input);
    let mut has_failed = false;
    (1..).map_while(move |line_number| {
        if has_failed {
            return None;
        }
        let mut bytes = Vec::new();
        let line = match input.by_ref().take(MAX_RECORD_BYTES as u64).read_until(line_end, &mut bytes) {
            Ok(0) => return None,
            Ok(MAX_RECORD_BYTES) if !bytes.ends_with(&[line_end]) => {
                input.skip_until(line_end).and(Err(record_too_large()))
            }
            Ok(_) => Ok(with_line_feeds(bytes, line_end)),
            Err(cause) => {
                has_failed = true;
                Err(cause)
            }
        };
        Some((line_number, line))
    })
}
