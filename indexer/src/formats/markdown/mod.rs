//! Reads and writes articles in Markdown.
//!
//! An article has front matter, a title, and sections for the problem, the environment, the cause and the resolution.
//! All of these are optional. It is read as a thread with one post for each section.
//!
//! ```markdown
//! ---
//! tags: storage
//! ---
//! # Disk full
//! ## Problem
//! Writing fails with `No space left on device`.
//! ## Resolution
//! Delete the old checkpoints.
//! ```

mod front_matter;
mod inert;
mod outline;
mod write;

use seenit_kb::{
    case::Outcome,
    thread::{Post, Thread},
};
use seenit_logs::{input::Input, patterns};
pub use write::article;

use self::{
    front_matter::FrontMatter,
    outline::{Heading, Outline, split_sections},
};
use super::{Context, Diagnostic, Flow, Format, Record, Sink, Unreadable, id_from_content, reading::read_text};

pub const FORMAT: Format = Format { name: "markdown", recognises: |head, _| recognises(head), read };

/// A text with this many lines that look like the header of a post is a saved conversation.
const MIN_POST_HEADERS: usize = 2;
/// A text with more headings, none of which names a section, is a document on several matters.
const MAX_HEADINGS_OF_NOTE: usize = 3;
const NOT_AN_ARTICLE: Diagnostic = Diagnostic::Warning(
    "it is not laid out as an article, so its text counts only as a suggestion. Give an article a title and a \
     Resolution section, and read a user guide with --format docs",
);

patterns! {
    FRONT_MATTER = r"\A---[ \t]*\n(?:\w+:|#)[^\n]*\n(?s:.*?)(?m:^(?:---|\.\.\.)[ \t]*$)";
    SECTION_HEADING = r"(?mi)^#{1,4} +(?:problem|symptoms?|issue|resolution|solution|fix|cause):?[ \t]*$";
    PROJECT_FILE = r"(?i)^(?:readme|changelog|contributing|licen[sc]e|code_of_conduct|todo)\.";
    /// A short line with a name before a date, or one such as "ann wrote:".
    POST_HEADER = r"(?m)^[\W_]{0,6}\pL[^\n]{0,50}(?:\b(?:wrote|said|replied|commented)\b[^\n.]{0,30}|\d{4},? +(?:at )?\d\d?:\d\d.{0,20}|\d{4}-\d\d-\d\d[ T]\d\d:\d\d.{0,20})$";
}

fn read(input: Input<'_>, context: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    read_text(input, sink, |text, sink| match parse_with_form(text, context.file_name()) {
        Ok((thread, form)) => {
            if form == Form::Other {
                sink(Err(NOT_AN_ARTICLE))?;
            }
            sink(Ok(Record::Thread(thread)))
        }
        Err(unreadable) => sink(Err(unreadable.into())),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Article,
    /// Nothing shows that somebody wrote it as the answer to a problem.
    Other,
}

/// Parses an article. This fails if its front matter is invalid or if it describes more than one problem.
pub fn parse(text: &str) -> Result<Thread, Unreadable> {
    parse_with_form(text, "").map(|(thread, _)| thread)
}

fn parse_with_form(text: &str, file_name: &str) -> Result<(Thread, Form), Unreadable> {
    // Word processors and web pages put a no-break space after a heading's `#`.
    let text = text.trim_start().replace('\u{a0}', " ");
    let outline = Outline::parse(&text);
    let front_matter = match &outline.front_matter {
        Some(yaml) => FrontMatter::parse(yaml)?,
        None => FrontMatter::default(),
    };
    check_single_problem(&text, &outline.headings)?;
    let created = front_matter.created()?;
    let mut article = front_matter.article()?;

    let title_heading = title_heading(&text, &outline);
    let is_project_file = outline.front_matter.is_none() && PROJECT_FILE.is_match(file_name);
    let form = if is_project_file { Form::Other } else { form_of(&text, &outline) };
    if form == Form::Other {
        article.outcome = Outcome::Suggested;
    }
    let sections = match title_heading {
        Some(heading) => split_sections(&text, heading.range.end, &outline.headings[1..]),
        None => split_sections(&text, outline.body_start, &outline.headings),
    };
    let posts = sections.into_iter().map(|(section, body)| Post {
        id: Some(section.id().to_owned()),
        author: front_matter.author(),
        licence: front_matter.licence(),
        created,
        body: body.trim_matches('\n').trim_end().to_owned(),
        ..Post::default()
    });
    let mut thread = Thread {
        title: front_matter.title().or(title_heading.map(|heading| heading.text.clone())).unwrap_or_default(),
        url: front_matter.url.clone(),
        created,
        tags: front_matter.tags(),
        posts: posts.collect(),
        article: Some(article),
        ..Thread::default()
    };
    thread.id = front_matter.id().or(thread.url.clone()).unwrap_or_else(|| id_from_content(&thread));
    Ok((thread, form))
}

/// An article has front matter or names a section. At the least, it is a title above a short note.
fn form_of(text: &str, outline: &Outline) -> Form {
    let names_section = outline.headings.iter().any(|heading| heading.section().is_some() || heading.suggests_fix());
    let is_titled_note = outline.headings.len() <= MAX_HEADINGS_OF_NOTE && title_heading(text, outline).is_some();
    // Lines of a log have times too.
    let prose: String = text.split("```").step_by(2).collect();
    let is_conversation = POST_HEADER.find_iter(&prose).count() >= MIN_POST_HEADERS;
    if outline.front_matter.is_some() || names_section || (is_titled_note && !is_conversation) {
        Form::Article
    } else {
        Form::Other
    }
}

/// Returns whether a text has front matter or a section's heading. A title alone is not enough, since scripts and
/// configuration files start with `# ` too.
pub(super) fn recognises(head: &str) -> bool {
    FRONT_MATTER.is_match(head) || SECTION_HEADING.is_match(head)
}

/// Returns the first heading if it is the article's title: no text comes before it, and it names no section.
fn title_heading<'a>(text: &str, outline: &'a Outline) -> Option<&'a Heading> {
    let first = outline.headings.first()?;
    let is_title = first.section().is_none() && text[outline.body_start..first.range.start].trim().is_empty();
    if is_title { Some(first) } else { None }
}

/// Fails if there are two headings "Problem". Read as one article, each problem would get the other's fix too.
fn check_single_problem(text: &str, headings: &[Heading]) -> Result<(), Unreadable> {
    let is_problem = |heading: &&Heading| heading.text.trim_end_matches(':').eq_ignore_ascii_case("problem");
    let Some(second) = headings.iter().filter(is_problem).nth(1) else { return Ok(()) };
    let line = 1 + text[..second.range.start].matches('\n').count();
    Err(Unreadable::at(line, "a second problem starts here. Give each problem a file of its own"))
}

#[cfg(test)]
mod tests {
    use seenit_kb::case::Outcome;

    use crate::formats::{read_all, read_thread};

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let thread = read_thread(text);
        let posts = thread.posts.iter().map(|post| format!("{}: {}", post.id.as_deref().unwrap(), post.body));
        assert_eq!([thread.title.clone()].into_iter().chain(posts).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn sections_come_in_any_order_and_code_holds_no_headings() {
        check(
            "# Disk `full`\n## Solution:\n```\n# Cause\nrm x\n```\n### Also\nmore\n## PROBLEM\nIt is full.",
            &["Disk full", "problem: It is full.", "resolution: ```\n# Cause\nrm x\n```\n### Also\nmore"],
        );
    }

    #[test]
    fn every_heading_is_optional() {
        check("---\nid: a\n---\n# Disk full\nDelete x.", &["Disk full", "problem: Delete x.", "resolution: Delete x."]);
        check("## Problem\nFull.\n## Steps\nDelete x.", &["", "problem: Full.", "resolution: ## Steps\nDelete x."]);
        check(
            "## Problem\n[Service]\n## Steps to reproduce\nDelete x.",
            &["", "problem: [Service]\n## Steps to reproduce\nDelete x."],
        );
        check("# Disk full\nFull.\n## Fix\nDelete x.", &["Disk full", "problem: Full.", "resolution: Delete x."]);
    }

    #[test]
    fn front_matter_gives_id_tags_and_outcome() {
        let thread = read_thread("---\nid: 12\ntitle: Full\ntags: a, b\noutcome: Workaround\nlayout: x\n---\nText");
        assert_eq!((thread.id.as_str(), thread.title.as_str(), thread.tags.join("+").as_str()), ("12", "Full", "a+b"));
        assert_eq!(thread.article.unwrap().outcome, Outcome::Workaround);
    }

    #[test]
    fn broken_front_matter_is_named_by_line() {
        assert_eq!(read_all(b"---\nid: 1\ntitle: a: b\n---\nText").remove(0).err().unwrap().line, Some(3));
    }
}
