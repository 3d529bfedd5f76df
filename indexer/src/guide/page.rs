//! Collects the headings and the text of one page, whatever its markup, and divides them into entries.

use foldhash::HashSet;
use seenit_kb::thread::{Article, Post, Thread};
use seenit_logs::{
    patterns,
    text::{is_fence, one_line, short_line},
};

/// The level of a question in an FAQ, which is below that of any heading.
pub const QUESTION_LEVEL: usize = 7;
/// A heading with fewer words, such as "Usage", means little without the one above it.
const MIN_WORDS_OF_TITLE: usize = 4;
/// An entry with fewer words only leads to others.
const MIN_WORDS_OF_TEXT: usize = 3;
const MAX_ITEM_HEADING_CHARS: usize = 120;

patterns! {
    /// A heading that names a part of one answer, and no matter of its own.
    PART_HEADING = r"(?i)^(?:the |possible )?(?:problem|symptoms?|issue|error(?: message)?|description|(?:root )?causes?|reason|explanation|diagnosis|resolution|solutions?|fix|remedy|answer|workarounds?|status|examples?|note)(?: \d)?:?$";
    FAQ_HEADING = r"(?i)\bfaqs?\b|frequently asked|troubleshooting|(?:known|common) (?:issues|problems|errors|bugs)";
    KNOWN_ISSUES = r"(?i)known (?:issues|problems|bugs)";
    SECTION_NUMBER = r"^(?:\d+\.)+ ";
    SENTENCE_END = r"\. |\n\n";
    NOT_IN_SLUG = r"[\W_]+";
}

#[derive(Default)]
pub struct Page {
    entries: Vec<Entry>,
    /// The positions of the latest entry and of those whose headings stand above it.
    open: Vec<usize>,
}

#[derive(Clone, Default)]
struct Entry {
    level: usize,
    heading: String,
    /// The heading, with the one above it if it needs that.
    title: String,
    anchor: Option<String>,
    /// The anchor that a link leads to. Without one of its own, it is that of the heading above it.
    target: Option<String>,
    text: String,
}

impl Page {
    /// Starts an entry, unless `heading` only names a part of the present one.
    pub(super) fn heading(&mut self, level: usize, heading: &str, anchor: Option<String>) {
        let heading = SECTION_NUMBER.replace(&one_line(heading), "").into_owned();
        let is_below_present = self.entries.last().is_some_and(|present| level > present.level);
        if heading.is_empty() || (is_below_present && PART_HEADING.is_match(&heading)) {
            return self.text(&heading);
        }
        self.open.retain(|&position| self.entries[position].level < level);
        let parent = self.open.last().map(|&position| &self.entries[position]);
        let title = match parent {
            Some(parent) if heading.split(' ').count() < MIN_WORDS_OF_TITLE => format!("{}: {heading}", parent.heading),
            _ => heading.clone(),
        };
        let target = anchor.clone().or_else(|| parent?.target.clone());
        self.open.push(self.entries.len());
        self.entries.push(Entry { level, heading, title, anchor, target, text: String::new() });
    }

    /// Adds paragraphs or code to the present entry.
    pub(super) fn text(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if self.entries.is_empty() {
            self.entries.push(Entry::default());
        }
        if let Some(entry) = self.entries.last_mut() {
            entry.text += &format!("{}\n\n", text.trim_matches('\n').trim_end());
        }
    }

    /// Returns whether a folded block with this `label` is a question or a known issue of its own.
    pub(super) fn is_entry_label(&self, label: &str) -> bool {
        label.trim_end().ends_with('?')
            || self.open.iter().any(|&position| FAQ_HEADING.is_match(&self.entries[position].heading))
    }

    /// Returns the page as a thread with the given `id` in the guide at `guide`, or `None` if it has no text.
    pub fn into_thread(self, guide: &str, id: &str, url: Option<&str>) -> Option<Thread> {
        let page_title = self.entries.first()?.title.clone();
        // The first post of a thread is known by its position. This one keeps the others' ids the same when they move.
        let mut posts = vec![Post::default()];
        let mut ids = HashSet::default();
        for (position, entry) in self.entries.into_iter().flat_map(split_known_issues).enumerate() {
            if entry.text.split_whitespace().count() < MIN_WORDS_OF_TEXT {
                continue;
            }
            let mut id = entry.anchor.unwrap_or_else(|| slug(&entry.heading));
            if !ids.insert(id.clone()) {
                id = format!("{id}-{position}");
            }
            let link = |page: &str| entry.target.as_ref().map_or(page.to_owned(), |anchor| format!("{page}#{anchor}"));
            let body = format!("{}\n{}", entry.title, entry.text.trim_end());
            posts.push(Post { id: Some(id), url: url.map(link), body, ..Post::default() });
        }
        if posts.len() == 1 {
            return None;
        }
        let (id, url, article) = (id.to_owned(), url.map(str::to_owned), Some(Article::in_guide(guide)));
        Some(Thread { id, title: page_title, url, posts, article, ..Thread::default() })
    }
}

/// Returns the words of a heading in lower case, joined by hyphens.
pub(super) fn slug(heading: &str) -> String {
    NOT_IN_SLUG.replace_all(&heading.to_lowercase(), "-").trim_matches('-').to_owned()
}

/// Makes an entry of each item in a list of known issues. Read as one, each would get the others' workarounds too.
fn split_known_issues(entry: Entry) -> Vec<Entry> {
    if !KNOWN_ISSUES.is_match(&entry.heading) {
        return vec![entry];
    }
    let mut texts = vec![String::new()];
    let mut in_fence = false;
    for line in entry.text.split_inclusive('\n') {
        in_fence ^= is_fence(line.trim());
        match (line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")), texts.last_mut()) {
            (Some(item), _) if !in_fence => texts.push(item.to_owned()),
            (_, Some(text)) => text.push_str(line),
            (_, None) => {}
        }
    }
    let introduction = Entry { text: texts.remove(0), ..entry };
    let item = |text: String| {
        let heading = short_line(SENTENCE_END.split(text.trim()).next().unwrap_or_default(), MAX_ITEM_HEADING_CHARS);
        Entry {
            title: heading.clone(),
            heading,
            anchor: None,
            target: introduction.target.clone(),
            text,
            level: QUESTION_LEVEL,
        }
    };
    let mut entries: Vec<Entry> = texts.into_iter().map(item).collect();
    entries.insert(0, introduction);
    entries
}
