//! Reads the Markdown source of a page, with the admonitions, folded blocks and tabs that MkDocs adds to the language.

use foldhash::HashMap;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use seenit_logs::{patterns, text::is_fence};

use super::page::{Page, QUESTION_LEVEL};

/// The content of an admonition is indented by this much.
const BLOCK_INDENT: usize = 4;
/// Once the blocks are flattened, this starts the heading that stands for the label of a folded one.
const FOLDED: &str = "###### ???";

patterns! {
    /// A line such as `!!! warning "Quota"`, `??? question "Why?"` or `=== "Python"`.
    BLOCK_START = r#"^(?<mark>!!!|\?\?\?\+?|===) *(?<kind>[\w -]*?) *(?:"(?<label>.*)")?$"#;
    SUMMARY = r"^(?:<details[^>]*>)? *<summary>(?:<\w+>)?(?<label>.+?)(?:</\w+>)?</summary>$";
    BOLD_QUESTION = r"^\*\*(?<label>[^*]+\?)\*\*$";
    /// A comment, what is left of a folded block in HTML, or a table of contents.
    UNSEEN = r"(?s:<!--.*?-->)|</?details[^>]*>|(?m:^\[TOC\]$)";
    NOT_IN_ANCHOR = r"[^\w\s-]";
    SEPARATORS = r"[\s-]+";
}

pub fn read(source: &str) -> Page {
    let text = without_blocks(source);
    let mut page = Page::default();
    let mut anchor_counts: HashMap<String, usize> = HashMap::default();
    let mut copied = 0;
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut events = Parser::new_ext(&text, options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let (level, id) = match event {
            Event::Start(Tag::Heading { level, id, .. }) => (level as usize, id),
            Event::Start(Tag::MetadataBlock(_)) if range.start == 0 => {
                copied = range.end;
                continue;
            }
            _ => continue,
        };
        page.text(&UNSEEN.replace_all(&text[copied..range.start], ""));
        copied = range.end;
        let inside = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(TagEnd::Heading(_))));
        let words =
            inside.filter_map(
                |(event, _)| if let Event::Text(words) | Event::Code(words) = event { Some(words) } else { None },
            );
        let heading: String = words.map(|words| words.to_string()).collect();
        match heading.strip_prefix("???") {
            Some(label) if page.is_entry_label(label) => page.heading(QUESTION_LEVEL, label, None),
            Some(label) => page.text(label.trim()),
            None => page.heading(
                level,
                &heading,
                Some(id.map_or_else(|| anchor(&heading, &mut anchor_counts), String::from)),
            ),
        }
    }
    page.text(&UNSEEN.replace_all(&text[copied..], ""));
    page
}

/// Returns the anchor that MkDocs gives a heading.
fn anchor(heading: &str, counts: &mut HashMap<String, usize>) -> String {
    let anchor =
        SEPARATORS.replace_all(NOT_IN_ANCHOR.replace_all(&heading.to_lowercase(), "").trim(), "-").into_owned();
    let count = counts.entry(anchor.clone()).or_default();
    *count += 1;
    if *count == 1 { anchor } else { format!("{anchor}_{}", *count - 1) }
}

/// Turns each block into its label and its content, without the indentation that would make code of it.
fn without_blocks(source: &str) -> String {
    let mut text = String::new();
    // The indentation of the content of each block that is open.
    let mut indents: Vec<usize> = Vec::new();
    let mut in_fence = false;
    for line in source.lines() {
        let line = line.replace('\t', &" ".repeat(BLOCK_INDENT));
        let content = line.trim();
        let indent = line.len() - line.trim_start_matches(' ').len();
        if !content.is_empty() && !in_fence {
            indents.retain(|&open| open <= indent);
        }
        let outer = indents.last().map_or(0, |&open| open.min(indent));
        in_fence ^= is_fence(content);
        // A row of equals signs alone underlines a heading.
        let block = BLOCK_START.captures(content).filter(|_| !in_fence && content != "===");
        if let Some(block) = block {
            let label = block.name("label").map_or(&block["kind"], |label| label.as_str());
            let may_be_entry = block["mark"].starts_with('?') || label.ends_with('?');
            text += &if may_be_entry { format!("\n{FOLDED} {label}\n") } else { format!("\n{label}:\n") };
            indents.push(indent + BLOCK_INDENT);
        } else if let Some(summary) =
            SUMMARY.captures(content).or_else(|| BOLD_QUESTION.captures(content)).filter(|_| !in_fence)
        {
            text += &format!("\n{FOLDED} {}\n", &summary["label"]);
        } else {
            text += &format!("{}\n", &line[outer..]);
        }
    }
    text
}
