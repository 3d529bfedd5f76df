//! Reads a page of a built guide, without the navigation that its theme puts around the text.

use std::sync::LazyLock;

use ego_tree::NodeId;
use foldhash::HashSet;
use scraper::{ElementRef, Html, Selector};
use seenit_logs::text::one_line;

use super::page::{Page, QUESTION_LEVEL};
use crate::markup::html::{self, TooComplex};

/// Where themes keep a page's own text. The first that a page has is used.
const CONTENT: [&str; 5] = ["article.md-content__inner", "[role=main]", "main", "article", "body"];
const DECORATIONS: &str = "nav, footer, .headerlink, .toctree-wrapper, .contents, .toc, .linenos, .md-source-file, \
    .md-content__button, .md-feedback, .viewcode-link, [role=navigation]";
const INLINE_ELEMENTS: [&str; 7] = ["a", "b", "code", "em", "i", "kbd", "strong"];
/// What may start an entry. A paragraph does so only if it is one question in bold.
const LABELS: &str = "h1, h2, h3, h4, h5, h6, summary, dt, .admonition-title, p > strong:only-child";

static SELECTORS: LazyLock<[Option<Selector>; 2]> =
    LazyLock::new(|| [DECORATIONS, LABELS].map(|css| Selector::parse(css).ok()));

pub fn read(bytes: &[u8]) -> Result<Page, TooComplex> {
    let mut document = html::parse(&html::decode(bytes))?;
    let mut page = Page::default();
    let [Some(decorations), Some(labels)] = &*SELECTORS else { return Ok(page) };
    let Some(content) = content_without(&mut document, decorations) else { return Ok(page) };
    let mut holds_label = HashSet::default();
    for label in content.select(labels) {
        holds_label.extend(label.ancestors().map(|ancestor| ancestor.id()));
    }
    read_element(content, &holds_label, &mut page);
    Ok(page)
}

fn content_without<'a>(document: &'a mut Html, decorations: &Selector) -> Option<ElementRef<'a>> {
    let content = CONTENT.iter().find_map(|css| document.select(&Selector::parse(css).ok()?).next())?;
    let unwanted: Vec<NodeId> = content.select(decorations).map(|element| element.id()).collect();
    let content = content.id();
    for id in unwanted {
        document.tree.get_mut(id)?.detach();
    }
    ElementRef::wrap(document.tree.get(content)?)
}

/// The depth of the recursion is bounded, because [`html::parse`] refuses deep nesting.
fn read_element(element: ElementRef<'_>, holds_label: &HashSet<NodeId>, page: &mut Page) {
    if let Some(level) = level_of(element, page) {
        return page.heading(level, &element.text().collect::<String>(), anchor_of(element));
    }
    // Taken apart, these would lose their lines and their marks.
    let is_one_block = matches!(element.value().name(), "p" | "ul" | "ol" | "table" | "pre");
    if is_one_block || !holds_label.contains(&element.id()) {
        return page.text(&html::text_of(element));
    }
    // A sentence that stands in no paragraph comes in pieces.
    let mut sentence = String::new();
    for child in element.children() {
        match ElementRef::wrap(child) {
            Some(child) if INLINE_ELEMENTS.contains(&child.value().name()) => sentence += &html::text_of(child),
            Some(child) => {
                page.text(&one_line(&std::mem::take(&mut sentence)));
                read_element(child, holds_label, page);
            }
            None => sentence += child.value().as_text().map_or("", |text| text),
        }
    }
    page.text(&one_line(&sentence));
}

/// Returns the level of the entry that `element` starts, if it starts one.
fn level_of(element: ElementRef<'_>, page: &Page) -> Option<usize> {
    let name = element.value().name();
    let label = || element.text().collect::<String>();
    let is_question = match name {
        "summary" | "dt" => page.is_entry_label(&label()),
        "p" => {
            let is_bold = |child: ElementRef<'_>| {
                child.value().name() == "strong" && child.text().collect::<String>() == label().trim()
            };
            let is_label = element.value().classes().any(|class| class == "admonition-title")
                || element.child_elements().take(1).any(is_bold);
            is_label && label().trim_end().ends_with('?')
        }
        _ => return name.strip_prefix('h')?.parse().ok(),
    };
    if is_question { Some(QUESTION_LEVEL) } else { None }
}

/// MkDocs puts the id on the heading, and Sphinx on the section that starts with it.
fn anchor_of(heading: ElementRef<'_>) -> Option<String> {
    let follows_text =
        heading.prev_siblings().filter_map(ElementRef::wrap).any(|before| before.text().next().is_some());
    let section = heading.parent().and_then(ElementRef::wrap).filter(|_| !follows_text);
    let own = heading.descendent_elements().find_map(|element| element.attr("id"));
    heading.attr("id").or_else(|| section?.attr("id")).or(own).map(str::to_owned)
}
