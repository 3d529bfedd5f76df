//! Finds the lines of a plain-text thread at which a new post starts.
//!
//! A header is `author — date`, `author | date | #1` or `[author]`. Posts contain lines that look the same, such as `[global]` in a
//! configuration file or `[code]` in forum markup, so most of this module is about telling those apart.

use jiff::Timestamp;
use seenit_logs::{patterns, text::is_fence};

use crate::dates;

/// How many lines after `[name]` are searched for `[/name]`. The limit keeps the time linear in the file's length.
const MAX_CLOSING_TAG_DISTANCE: usize = 500;

patterns! {
    /// An author, a dash and what may be a date. The dash may have been lost to a wrong encoding.
    DATED_HEADER = r"^(?<author>\S.{0,60}?)[\s\x{a0}]+(?:—|–|--?|\x{fffd})[\s\x{a0}]+(?<date>\S.{7,40})$";
    /// A header in the raw Markdown of a Discourse topic, such as `ann | 2024-03-01 09:00:00 UTC | #1`.
    DISCOURSE_HEADER = r"^(?<author>\S.{0,60}?) \| (?<date>\d.{7,40}) \| #\d+$";
    /// An author in brackets. Paths, times and plain numbers in brackets, as logs have them, do not match.
    BRACKET_HEADER = r"^\[(?<author>\d*[^\[\]/=:.,\d\s-][^\[\]/=:]{0,60})\]:?$";
    /// A `key = value` line of a configuration file.
    CONFIG_ASSIGNMENT = r"^[\w.-]+ *=";
    /// A date in digits, which may be too ambiguous to parse but still marks a header.
    NUMERIC_DATE = r"^\d{1,4}[./-]\d{1,2}[./-]\d{1,4},?(?: +\d{1,2}:\d\d.{0,12})?$";
}

/// The start of a post.
pub struct PostHeader {
    /// The index of the header's line.
    pub line: usize,
    /// The index of the first line of the post's body.
    pub body_start: usize,
    pub author: Option<String>,
    pub created: Option<Timestamp>,
}

impl PostHeader {
    /// Returns the start of a post that has no header line, and whose body starts at `line`.
    pub fn implicit(line: usize) -> Self {
        Self { line, body_start: line, author: None, created: None }
    }

    fn new(line: usize, author: &str, created: Option<Timestamp>) -> Self {
        Self { line, body_start: line + 1, author: Some(author.trim().to_owned()), created }
    }
}

/// Returns the headers of the posts in `lines`, in order.
pub fn find_headers(lines: &[&str]) -> Vec<PostHeader> {
    let candidates = candidate_lines(lines);
    let dated: Vec<_> = candidates.iter().filter_map(|&index| dated_header(lines, index)).collect();
    let mut bracketed: Vec<_> = candidates.iter().filter_map(|&index| bracket_header(lines, index)).collect();
    // If a blank line follows the first header, then one follows every real header of this file.
    if bracketed.first().is_some_and(|first| is_blank(lines, first.body_start)) {
        bracketed.retain(|header| is_blank(lines, header.body_start));
    }
    // The style that appears first is the file's. Lines in the other style are part of some post.
    match (dated.first(), bracketed.first()) {
        (Some(first_dated), Some(first_bracketed)) if first_bracketed.line < first_dated.line => bracketed,
        (Some(_), _) => dated,
        (None, _) => bracketed,
    }
}

/// Returns the indices of the lines where a header could be: outside code blocks, and either after a blank line or
/// among the first two lines.
fn candidate_lines(lines: &[&str]) -> Vec<usize> {
    // A fence that is never closed would hide all later posts, so fences count only if they pair up.
    let fences_are_balanced = lines.iter().filter(|line| is_fence(line)).count().is_multiple_of(2);
    let mut in_code_block = false;
    let mut candidates = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if fences_are_balanced && is_fence(line.trim_end()) {
            in_code_block = !in_code_block;
        }
        if !in_code_block && (index <= 1 || is_blank(lines, index - 1)) {
            candidates.push(index);
        }
    }
    candidates
}

fn dated_header(lines: &[&str], index: usize) -> Option<PostHeader> {
    let line = lines[index].trim_end();
    let captures = DISCOURSE_HEADER.captures(line).or_else(|| DATED_HEADER.captures(line))?;
    let created = dates::parse(&captures["date"]);
    if created.is_none() && !NUMERIC_DATE.is_match(&captures["date"]) {
        return None;
    }
    Some(PostHeader::new(index, &captures["author"], created))
}

fn bracket_header(lines: &[&str], index: usize) -> Option<PostHeader> {
    let author = BRACKET_HEADER.captures(lines[index].trim_end())?.name("author")?.as_str();
    let closing_tag = format!("[/{author}]");
    let is_markup_tag = lines[index..].iter().take(MAX_CLOSING_TAG_DISTANCE).any(|line| line.contains(&closing_tag));
    let is_config_section = lines.get(index + 1).is_some_and(|next| CONFIG_ASSIGNMENT.is_match(next));
    if is_markup_tag || is_config_section {
        return None;
    }
    Some(PostHeader::new(index, author, None))
}

/// Returns whether the line at `index` is blank or past the end.
fn is_blank(lines: &[&str], index: usize) -> bool {
    lines.get(index).is_none_or(|line| line.trim().is_empty())
}
