//! Reads a thread that was saved as plain text.
//!
//! A preamble with the title and perhaps a link comes first. Each post follows under a header line, which is either
//! `[author]` or `author — date`:
//!
//! ```text
//! Job dies
//! https://forum.example/t/7
//!
//! asker — 2024-03-01 09:00
//! It dies after an hour.
//!
//! helper — 2024-03-01 10:00
//! Raise the time limit.
//! ```
//!
//! Many such files are forum feeds with the XML stripped. They repeat the feed's title and each post's subject between
//! the posts, and those lines are removed.

mod headers;

use seenit_kb::thread::{Post, Thread};
use seenit_logs::patterns;

use self::headers::{PostHeader, find_headers};
use super::{Format, Record, id_from_content, markdown, reading::read_text};

pub const FORMAT: Format = Format {
    name: "text",
    recognises: |head, _| recognises(head),
    read: |input, _, sink| read_text(input, sink, |text, sink| sink(Ok(Record::Thread(parse(text))))),
};

/// If more non-blank lines than this come before the first header, the file is some other kind of text.
const MAX_PREAMBLE_LINES: usize = 20;
/// Discourse ends each post of a topic's raw Markdown with this line.
const DISCOURSE_RULE: &str = "-------------------------";

patterns! {
    /// The title of a thread's feed, such as "topic Job dies in Clusters". The group is the thread's title.
    FEED_TITLE = r"^(?:topic|thread|rss\.\S+) (.+) in \S.*$";
    LINK_LINE = r"^(?i:(?:url|link): *)?https?://\S+$";
    /// A line such as "Forum: Clusters", or one that underlines the title.
    METADATA_LINE = r"^[A-Z][\w -]{1,15}: .{1,80}$|^[-=]+$";
    /// A mailing list's tag at the start of a title, such as "[hpc] ".
    LIST_TAG = r"^\[[^\]]+\] +";
}

fn recognises(head: &str) -> bool {
    let lines: Vec<_> = head.lines().collect();
    let headers = find_headers(&lines);
    let Some(first) = headers.first() else { return false };
    let preamble_lines = lines[..first.line].iter().filter(|line| !line.trim().is_empty()).count();
    if preamble_lines > MAX_PREAMBLE_LINES {
        return false;
    }
    // An article may hold a line in brackets too, so only a dated header outweighs the signs of Markdown.
    first.created.is_some() || !markdown::recognises(head)
}

fn parse(text: &str) -> Thread {
    let text = text.replace('\u{a0}', " ");
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut headers = find_headers(&lines);
    let preamble_end = headers.first().map_or(lines.len(), |first| first.line);
    let preamble = Preamble::parse(&lines[..preamble_end]);

    // Without headers the whole text is one post, and a link in it need not be the thread's own.
    let url = if headers.is_empty() { None } else { preamble.url };
    if let Some(line) = preamble.question_start {
        headers.insert(0, PostHeader::implicit(line));
    } else if headers.is_empty() {
        headers.push(PostHeader::implicit(0));
    }

    let posts = read_posts(&lines, headers, preamble.title);
    let mut thread = Thread {
        title: strip_list_tag(preamble.title).to_owned(),
        url: url.map(str::to_owned),
        created: posts.first().and_then(|post| post.created),
        posts,
        ..Thread::default()
    };
    thread.id = thread.url.clone().unwrap_or_else(|| id_from_content(&thread));
    thread
}

/// What the lines before the first header say.
struct Preamble<'a> {
    title: &'a str,
    url: Option<&'a str>,
    /// The index of the line at which the question starts, if it stands under the title with no header of its own.
    question_start: Option<usize>,
}

impl<'a> Preamble<'a> {
    fn parse(lines: &[&'a str]) -> Self {
        let mut title = None;
        let mut url = None;
        let mut question_start = None;
        for (index, line) in lines.iter().enumerate() {
            let line = line.trim();
            if line.is_empty() {
                continue;
            }
            if LINK_LINE.is_match(line) {
                url = url.or(line.split_whitespace().next_back());
            } else if title.is_none() {
                title = Some(title_in_feed_title(line).unwrap_or(line).trim_start_matches("# "));
            } else if question_start.is_none() {
                let is_metadata = title == Some(line) || FEED_TITLE.is_match(line) || METADATA_LINE.is_match(line);
                if !is_metadata {
                    question_start = Some(index);
                }
            }
        }
        Self { title: title.unwrap_or_default(), url, question_start }
    }
}

/// Returns one post for each header, with the lines up to the next header as its body.
fn read_posts(lines: &[&str], headers: Vec<PostHeader>, title: &str) -> Vec<Post> {
    let mut bodies = Vec::new();
    for (index, header) in headers.iter().enumerate() {
        let end = headers.get(index + 1).map_or(lines.len(), |next| next.line);
        bodies.push(lines.get(header.body_start..end).unwrap_or_default());
    }
    // A feed puts each post's subject above its header, where it seems to end the previous post. The subject is the
    // thread's title or the start of the post itself.
    let subjects: Vec<&str> = bodies.windows(2).filter_map(|pair| subject_of_next_post(pair[0], pair[1])).collect();

    let mut posts = Vec::new();
    for (header, body) in headers.into_iter().zip(bodies) {
        let last_line = body.iter().rposition(|line| !is_blank_or_subject(line, title, &subjects));
        // A post that holds nothing but subjects is kept whole.
        let end = last_line.map_or(body.len(), |last_line| last_line + 1);
        let body = body[..end].join("\n").trim_matches('\n').to_owned();
        posts.push(Post { author: header.author, created: header.created, body, ..Post::default() });
    }
    posts
}

/// Returns the last line of `body` if it is a paragraph of its own and `next_body` starts with the same words.
fn subject_of_next_post<'a>(body: &[&'a str], next_body: &[&str]) -> Option<&'a str> {
    let last_index = body.iter().rposition(|line| !line.is_empty())?;
    let last_line = body[last_index];
    let next_first_line = next_body.iter().find(|line| !line.is_empty())?;
    let stands_alone = last_index > 0 && body[last_index - 1].is_empty();
    // A long subject is cut short with an ellipsis.
    let is_repeated = next_first_line.starts_with(last_line.trim_end_matches(['.', '…']));
    if stands_alone && is_repeated { Some(last_line) } else { None }
}

fn is_blank_or_subject(line: &str, title: &str, subjects: &[&str]) -> bool {
    let unprefixed = line.trim().trim_start_matches("Re: ").trim_start_matches("RE: ");
    unprefixed.is_empty()
        || unprefixed == DISCOURSE_RULE
        || unprefixed == title
        || subjects.contains(&line)
        || title_in_feed_title(unprefixed) == Some(title)
}

/// Returns the thread's title if `line` is the title of its feed.
fn title_in_feed_title(line: &str) -> Option<&str> {
    Some(FEED_TITLE.captures(line)?.get(1)?.as_str())
}

/// Removes a list's tag from a title. A tag such as "[SOLVED]" stays, because it tells how the thread ended.
fn strip_list_tag(title: &str) -> &str {
    match LIST_TAG.find(title) {
        Some(tag) if !tag.as_str().to_lowercase().contains("solved") => &title[tag.end()..],
        _ => title,
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::read_thread;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let thread = read_thread(text);
        let posts = thread.posts.iter().map(|post| format!("{}: {}", post.author.as_deref().unwrap_or("?"), post.body));
        assert_eq!([thread.title.clone()].into_iter().chain(posts).collect::<Vec<_>>(), expected);
        assert_eq!(read_thread(&text.replace('\n', "\r\n")), thread);
    }

    #[test]
    fn bracket_headers_are_told_from_sections_and_markup() {
        check(
            "[hpc] Job dies\n\n[asker]\n\nMy file:\n\n[global]\nsize = 4\n\n[code]\n\nx\n[/code]\n\n[helper]\n\nRaise it.",
            &["Job dies", "asker: My file:\n\n[global]\nsize = 4\n\n[code]\n\nx\n[/code]", "helper: Raise it."],
        );
    }

    #[test]
    fn feed_titles_and_repeated_subjects_are_no_part_of_a_post() {
        check(
            "topic Job dies in Clusters\n\nJob dies\n\nasker — Fri, 01 Mar 2024 09:00:00 GMT\n\nIt dies.\n\nHello,\n\n\
             helper — Fri, 01 Mar 2024 10:00:00 GMT\n\nHello,\n\nRaise it.\n\nRe: Job dies\n\n\
             asker — 2024-03-02 08:00\n\nDone.\n\ntopic Job dies in Clusters\n\nJob dies\n\nHello,\n",
            &["Job dies", "asker: It dies.", "helper: Hello,\n\nRaise it.", "asker: Done."],
        );
    }

    #[test]
    fn odd_threads_lose_no_post() {
        check(
            "Cannot clone https://example.org/x\n\nIt hangs.\n\n[2fast]\n\nUse ssh.",
            &["Cannot clone https://example.org/x", "?: It hangs.", "2fast: Use ssh."],
        );
        check(
            "T\n\nasker — 01/02/2024 10:00\n\n```\nx\n\nhelper — 03/02/2024\n\ny",
            &["T", "asker: ```\nx", "helper: y"],
        );
    }

    #[test]
    fn a_reply_does_not_change_the_id() {
        let opening = "Job dies\n\n[asker]\n\nIt dies.\n";
        assert_eq!(read_thread(opening).id, read_thread(&format!("{opening}\n[helper]\n\nRaise it.")).id);
    }
}
