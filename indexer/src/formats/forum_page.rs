//! Reads a forum's web page that was saved to a file.
//!
//! A [`Layout`] is a set of CSS selectors that find the posts in the pages of one kind of forum. The layouts in the
//! configuration are tried first, then those in `data/forum_layouts.toml`, and the first that finds a post is used.
//! A thread can span several pages, so each page becomes a partial thread.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use scraper::{ElementRef, Html};
use seenit_kb::{
    id::short_id,
    thread::{Post, Thread},
};
use seenit_logs::{input::Input, pattern::data_file, patterns, text::one_line};
use serde::Deserialize;

use super::{
    Context, Coverage, Diagnostic, Flow, Format, PartialThread, Record, Sink, id_from_content, reading::read_whole,
    thread_url::thread_url,
};
use crate::{
    dates::{self, DateOrder, LocalDate},
    markup::html,
};

pub const FORMAT: Format = Format { name: "page", recognises, read };

patterns! {
    HTML_DOCUMENT = r"(?i)<(?:!doctype html|html|body)[\s>]";
    /// The comment in which a browser records where it saved a page from.
    SAVED_FROM_COMMENT = r"<!-- saved from url=\(\d+\)(\S+) -->";
}

static BUILT_IN_LAYOUTS: LazyLock<LayoutFile> =
    LazyLock::new(|| data_file(include_str!("../../data/forum_layouts.toml")));

/// Where the pages of one kind of forum keep their posts.
///
/// `page`, `title` and `post` are searched for in the whole page, and the other selectors within each post.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// An element that only this forum's pages have. Without it, the layout is tried on every page.
    page: Option<Selector>,
    title: Option<Selector>,
    post: Selector,
    body: Selector,
    author: Option<Selector>,
    date: Option<Selector>,
    /// The order of day and month in the forum's dates.
    dates: Option<DateOrder>,
    /// An element that only the accepted answer has.
    accepted: Option<Selector>,
    /// An element that only posts by staff have.
    staff: Option<Selector>,
    /// A minimal page in this layout, which a test reads.
    #[cfg_attr(not(test), expect(dead_code))]
    example: Option<String>,
}

#[derive(Deserialize)]
struct LayoutFile {
    pages: Vec<Layout>,
}

/// A CSS selector that is validated when it is deserialized.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Selector(scraper::Selector);

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        scraper::Selector::parse(&text).map(Self).map_err(|_| format!("`{text}` is not a CSS selector"))
    }
}

fn recognises(head: &str, _: &Context<'_>) -> bool {
    head.starts_with('<') && HTML_DOCUMENT.is_match(head)
}

fn read(input: Input<'_>, context: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    sink(read_whole(input).and_then(|bytes| parse(&html::decode(&bytes), context)))
}

fn parse(source: &str, context: &Context<'_>) -> Result<Record, Diagnostic> {
    let page = html::parse(source).map_err(Diagnostic::unreadable)?;
    let url = declared_url(&page).or_else(|| saved_from_url(source)).map(thread_url);
    let mut layouts = context.layouts.iter().chain(&BUILT_IN_LAYOUTS.pages);
    let Some(mut thread) = layouts.find_map(|layout| layout.read_thread(&page, url.as_deref())) else {
        return Err(Diagnostic::Skipped(
            "a web page without posts in a known layout. For another forum, give its selectors under [[pages]]",
        ));
    };
    thread.id = url.unwrap_or_else(|| id_from_content(&thread));
    Ok(PartialThread::new(Coverage::Page, thread).into())
}

impl Layout {
    /// Returns the thread on `page`, still without an id, or `None` if the page is not in this layout.
    fn read_thread(&self, page: &Html, url: Option<&str>) -> Option<Thread> {
        let root = page.root_element();
        if self.page.is_some() && first_match(root, &self.page).is_none() {
            return None;
        }
        // Some forums give all posts one id, or two in turn. Only a number makes one the post's own on other pages too.
        let anchors: Vec<&str> = page.select(&self.post.0).filter_map(|element| element.attr("id")).collect();
        let are_distinct = anchors.iter().collect::<HashSet<_>>().len() == anchors.len();
        let is_own = |anchor: &&str| are_distinct && anchor.contains(|c: char| c.is_ascii_digit());
        let read_post = |element: ElementRef<'_>| self.read_post(element, element.attr("id").filter(is_own), url);
        let mut posts: Vec<Post> = page.select(&self.post.0).filter_map(read_post).collect();
        number_repeated_ids(&mut posts);
        if posts.is_empty() {
            return None;
        }
        let title =
            first_match(root, &self.title).or_else(|| select_first(page, "h1")).or_else(|| select_first(page, "title"));
        Some(Thread {
            title: title.map(one_line_text).unwrap_or_default(),
            url: url.map(str::to_owned),
            posts,
            ..Thread::default()
        })
    }

    /// Returns the post in `element`, or `None` if it has no body.
    fn read_post(&self, element: ElementRef<'_>, anchor: Option<&str>, thread_url: Option<&str>) -> Option<Post> {
        let body = html::text_of(element.select(&self.body.0).next()?);
        let author = first_match(element, &self.author).map(one_line_text).filter(|name| !name.is_empty());
        let created = first_match(element, &self.date).and_then(|date| self.read_date(date));
        let author_name = author.as_deref().unwrap_or_default();
        let id = match (anchor, created) {
            (Some(anchor), _) => anchor.to_owned(),
            (None, Some(created)) => short_id(&[author_name, &created.to_string()]),
            (None, None) => short_id(&[author_name, &body]),
        };
        Some(Post {
            id: Some(id),
            url: thread_url.zip(anchor).map(|(thread_url, anchor)| format!("{thread_url}#{anchor}")),
            accepted: first_match(element, &self.accepted).is_some(),
            staff: first_match(element, &self.staff).is_some(),
            author,
            created,
            body,
            ..Post::default()
        })
    }

    /// Reads a date from a `datetime` attribute, or else from the text that the page shows.
    fn read_date(&self, element: ElementRef<'_>) -> Option<Timestamp> {
        let attribute = element.descendent_elements().find_map(|descendant| descendant.attr("datetime"));
        if let Some(timestamp) = attribute.and_then(dates::parse) {
            return Some(timestamp);
        }
        // Beside the date there may be a name, in an element of its own, so each text node is tried alone too.
        let parse_date = |text: &str| LocalDate::parse(text)?.resolve(self.dates);
        parse_date(&one_line_text(element)).or_else(|| element.text().filter_map(parse_date).last())
    }
}

/// Keeps apart the posts that one person wrote within the same day or minute, whichever the page shows.
fn number_repeated_ids(posts: &mut [Post]) {
    let mut counts: HashMap<String, usize> = HashMap::default();
    for id in posts.iter_mut().filter_map(|post| post.id.as_mut()) {
        let count = counts.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *id = format!("{id}-{count}");
        }
    }
}

/// Returns the absolute URL that a page gives as its own.
fn declared_url(page: &Html) -> Option<&str> {
    let canonical = select_first(page, "link[rel=canonical]").and_then(|link| link.attr("href"));
    let url = canonical.or_else(|| select_first(page, "meta[property='og:url']")?.attr("content"));
    url.filter(|url| url.starts_with("http"))
}

fn saved_from_url(source: &str) -> Option<&str> {
    Some(SAVED_FROM_COMMENT.captures(source)?.get(1)?.as_str())
}

fn select_first<'a>(page: &'a Html, selector: &str) -> Option<ElementRef<'a>> {
    page.select(&scraper::Selector::parse(selector).ok()?).next()
}

/// Returns the first element that `selector` matches, among `root` itself and its descendants.
fn first_match<'a>(root: ElementRef<'a>, selector: &Option<Selector>) -> Option<ElementRef<'a>> {
    let Selector(selector) = selector.as_ref()?;
    root.descendent_elements().find(|element| selector.matches(element))
}

fn one_line_text(element: ElementRef<'_>) -> String {
    one_line(&element.text().collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::read_thread;

    #[test]
    fn each_built_in_layout_reads_its_example() {
        for layout in &BUILT_IN_LAYOUTS.pages {
            let Thread { title, posts, .. } = read_thread(layout.example.as_ref().unwrap());
            assert_eq!(title, "It dies");
            assert_eq!(posts[0].body, "Help");
            assert_eq!(posts[0].author.as_deref(), Some("asker"));
            assert_eq!(posts[0].created, dates::parse("2024-03-01 09:00"));
        }
    }
}
