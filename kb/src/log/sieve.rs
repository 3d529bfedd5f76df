//! Reduces a log of any size to an excerpt of bounded size.
//!
//! The start and the end are kept whole. Of the middle, each distinct passage with a sign of trouble is kept once,
//! with a count.

use std::{
    collections::VecDeque,
    io::{self, Read},
    ops::Range,
};

use foldhash::HashMap;
use memchr::{memchr, memchr_iter, memrchr};

use super::cues::{self, Severity};

const CHUNK_BYTES: usize = 128 * 1024;
const TAIL_CHUNKS: usize = 6;
const HEAD_BYTES: usize = 16 * 1024;
/// Each severity has a budget of its own, so that a flood of errors cannot crowd out a later crash.
const BUDGET_BYTES: usize = 192 * 1024;
const PASSAGE_BYTES: usize = 8 * 1024;
/// Lines kept on either side of a passage: a banner or an assertion goes on without indentation.
const CONTEXT_LINES: usize = 3;

#[derive(Default)]
pub struct Excerpt {
    pub runs: Vec<Run>,
}

/// Consecutive lines of the log.
pub struct Run {
    pub first_line: u64,
    pub bytes: Vec<u8>,
    /// How often the log holds a passage of this shape.
    pub repeats: u64,
}

#[derive(Default)]
struct Sieve {
    runs: Vec<Run>,
    run_of_shape: HashMap<u64, usize>,
    spent: HashMap<Severity, usize>,
    lowercase: Vec<u8>,
}

impl Excerpt {
    pub fn of(mut log: impl Read) -> io::Result<Self> {
        let mut sieve = Sieve::default();
        let mut tail = VecDeque::<Run>::new();
        let (mut next_line, mut bytes) = (1, Vec::new());
        loop {
            let at_end = log.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? < CHUNK_BYTES;
            let whole_lines = if at_end { bytes.len() } else { cut_point(&bytes) };
            let mut rest = Vec::new();
            if tail.len() == TAIL_CHUNKS
                && let Some(oldest) = tail.pop_front()
            {
                sieve.sift(&oldest);
                rest = oldest.bytes;
                rest.clear();
            }
            rest.extend(bytes.drain(whole_lines..));
            let lines = count_lines(&bytes);
            tail.push_back(Run { first_line: next_line, bytes, repeats: 1 });
            (next_line, bytes) = (next_line + lines, rest);
            if at_end {
                sieve.runs.extend(tail);
                return Ok(Self { runs: sieve.runs });
            }
        }
    }
}

impl Sieve {
    fn sift(&mut self, chunk: &Run) {
        let mut cursor = Cursor { chunk, kept: 0, line: chunk.first_line };
        if self.runs.is_empty() {
            self.runs.extend(cursor.take(0..line_end(&chunk.bytes, HEAD_BYTES)));
        }
        let mut lowercase = std::mem::take(&mut self.lowercase);
        lowercase.clear();
        lowercase.extend(chunk.bytes.iter().map(u8::to_ascii_lowercase));
        let mut from = cursor.kept;
        while let Some((hit, severity)) = cues::next_hint(&lowercase, from) {
            let passage = passage_around(&lowercase, from, hit);
            from = passage.end;
            let shape = shape_of(&lowercase[passage.clone()]);
            if let Some(&run) = self.run_of_shape.get(&shape) {
                self.runs[run].repeats += 1;
                continue;
            }
            let spent = self.spent.entry(severity).or_default();
            if *spent >= BUDGET_BYTES {
                continue;
            }
            let before = (0..CONTEXT_LINES).fold(passage.start, |at, _| line_start(&lowercase, at.saturating_sub(1)));
            let after = (0..CONTEXT_LINES).fold(passage.end, |at, _| line_end(&lowercase, at));
            // A line with trouble of its own is left to be a passage, so that it gets its own count.
            let next = cues::next_hint(&lowercase[..after], passage.end);
            let after = next.map_or(after, |(hit, _)| line_start(&lowercase, hit));
            *spent += after.saturating_sub(before.max(cursor.kept));
            self.runs.extend(cursor.take(before..passage.start));
            if let Some(run) = cursor.take(passage.clone()) {
                self.run_of_shape.insert(shape, self.runs.len());
                self.runs.push(run);
            }
            self.runs.extend(cursor.take(passage.end..after));
        }
        self.lowercase = lowercase;
    }
}

/// Copies parts of a chunk in order, none of them twice.
struct Cursor<'a> {
    chunk: &'a Run,
    kept: usize,
    line: u64,
}

impl Cursor<'_> {
    fn take(&mut self, range: Range<usize>) -> Option<Run> {
        let start = range.start.max(self.kept);
        let bytes = self.chunk.bytes.get(start..range.end).filter(|bytes| !bytes.is_empty())?;
        let first_line = self.line + count_lines(&self.chunk.bytes[self.kept..start]);
        (self.kept, self.line) = (range.end, first_line + count_lines(bytes));
        Some(Run { first_line, bytes: bytes.to_vec(), repeats: 1 })
    }
}

/// The line at `hit` with the indented lines and frames that follow it. It starts at `floor` or later.
fn passage_around(bytes: &[u8], floor: usize, hit: usize) -> Range<usize> {
    let start = line_start(bytes, hit).max(floor);
    let mut end = line_end(bytes, hit);
    while end - start < PASSAGE_BYTES && matches!(bytes[end..], [b' ' | b'\t', ..] | [b'#', b'1'..=b'9', ..]) {
        end = line_end(bytes, end);
    }
    start..end
}

/// A quick stand-in for a fingerprint: the words without digits, and the numbers that are codes.
fn shape_of(lowercase: &[u8]) -> u64 {
    let mut shape = 0u64;
    let mut previous: &[u8] = &[];
    for word in lowercase.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if !word.iter().any(u8::is_ascii_digit)
            || matches!(previous, b"code" | b"signal" | b"errno" | b"status" | b"so")
        {
            shape = xxhash_rust::xxh3::xxh3_64_with_seed(word, shape);
        }
        previous = word;
    }
    shape
}

/// Where to end a chunk: after its last line or, within a very long line, after its last word.
fn cut_point(bytes: &[u8]) -> usize {
    let late = |at: &usize| *at >= bytes.len() / 2;
    let last = memrchr(b'\n', bytes).filter(late).or_else(|| memrchr(b' ', bytes).filter(late));
    last.map_or(bytes.len(), |at| at + 1)
}

/// A stretch without line ends is taken as lines of this length.
const LONGEST_LINE: usize = 1024;

fn line_start(bytes: &[u8], at: usize) -> usize {
    let floor = at.saturating_sub(LONGEST_LINE);
    memrchr(b'\n', &bytes[floor..at]).map_or(floor, |newline| floor + newline + 1)
}

fn line_end(bytes: &[u8], at: usize) -> usize {
    let ceiling = bytes.len().min(at + LONGEST_LINE);
    memchr(b'\n', &bytes[at.min(ceiling)..ceiling]).map_or(ceiling, |newline| at + newline + 1)
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
