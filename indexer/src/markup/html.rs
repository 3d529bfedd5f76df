//! Converts HTML to plain text.
//!
//! The text is laid out roughly as a browser would show it. Code keeps its lines and its spacing, because that is where
//! logs are, and the decorations that forums put around code and quotations are dropped.

use std::borrow::Cow;

use ego_tree::{NodeId, iter::Edge};
use encoding_rs::{Encoding, UTF_8};
use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, Node};
use seenit_logs::patterns;

use super::writer::TextWriter;

/// The parser's time grows with the square of the nesting depth, so a document that is nested deeper is refused.
const MAX_DEPTH: usize = 512;
/// The parser is fed this many bytes at a time, and the depth is checked in between.
const CHUNK_BYTES: usize = 4096;
/// How many bytes at the start of a page are searched for its charset.
const CHARSET_SEARCH_BYTES: usize = 4096;
/// The CSS classes of link previews, picture captions, and the decorations around code and quotations in forums.
const IGNORED_CLASSES: [&str; 9] = [
    "onebox",
    "lightbox-wrapper",
    "quote-controls",
    "codetitle",
    "quotetitle",
    "attribution",
    "QuoteAuthor",
    "bbCodeBlock-title",
    "bbCodeBlock-expandLink",
];

patterns! {
    CHARSET_DECLARATION = r#"(?i)(?:charset|encoding)=["']?([\w-]+)"#;
}

/// Why a document cannot be parsed in reasonable time and memory.
#[derive(Debug, thiserror::Error)]
pub enum TooComplex {
    #[error("its HTML is nested more than {MAX_DEPTH} deep")]
    Depth,
    #[error("its HTML leaves too many tags open")]
    Size,
}

/// Decodes an HTML or XML document, in the charset that it declares unless it is valid UTF-8.
pub fn decode(page: &[u8]) -> Cow<'_, str> {
    // A browser that saves a page as UTF-8 may keep the old declaration.
    if let Ok(text) = str::from_utf8(page) {
        return Cow::Borrowed(text);
    }
    let head = String::from_utf8_lossy(&page[..page.len().min(CHARSET_SEARCH_BYTES)]);
    let declared = CHARSET_DECLARATION.captures(&head).and_then(|label| Encoding::for_label(label[1].as_bytes()));
    let (text, _, _) = declared.unwrap_or(UTF_8).decode(page);
    text
}

/// Parses a document, and gives up as soon as it turns out to be too complex.
pub fn parse(html: &str) -> Result<Html, TooComplex> {
    let mut parser = html5ever::parse_document(scraper::HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = html;
    let mut node_count = 0;
    let mut size = 0;
    while !rest.is_empty() {
        let (chunk, after_chunk) = rest.split_at(rest.ceil_char_boundary(CHUNK_BYTES.min(rest.len())));
        parser.process(chunk.into());
        let parsed_so_far = parser.tokenizer.sink.sink.0.borrow();
        let newest_node = parsed_so_far.tree.nodes().next_back();
        if newest_node.is_some_and(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err(TooComplex::Depth);
        }
        // The parser copies each formatting tag that was left open into every later paragraph. Without such copies, a
        // document has fewer nodes and attributes than bytes.
        let nodes = parsed_so_far.tree.values();
        let new_count = nodes.len() - std::mem::replace(&mut node_count, nodes.len());
        size += nodes
            .rev()
            .take(new_count)
            .map(|node| 1 + node.as_element().map_or(0, |tag| tag.attrs.len()))
            .sum::<usize>();
        if size > html.len() + CHUNK_BYTES {
            return Err(TooComplex::Size);
        }
        rest = after_chunk;
    }
    Ok(parser.finish())
}

/// Converts a document or a snippet to text. One that is too complex becomes a note that says so.
pub fn to_text(html: &str) -> String {
    match parse(html) {
        Ok(document) => text_of(document.root_element()),
        Err(cause) => format!("[Not read: {cause}.]"),
    }
}

/// Converts an element of a parsed document to text.
pub fn text_of(root: ElementRef<'_>) -> String {
    let mut writer = TextWriter::default();
    // The traversal cannot leave out a subtree, so its edges are ignored until this element closes.
    let mut skipped_element: Option<NodeId> = None;
    for edge in root.traverse() {
        match edge {
            Edge::Close(node) if skipped_element == Some(node.id()) => skipped_element = None,
            _ if skipped_element.is_some() => {}
            Edge::Open(node) => {
                if let Some(text) = node.value().as_text() {
                    write_running_text(&mut writer, text);
                } else if let Some(element) = ElementRef::wrap(node) {
                    let role = ElementRole::of(element);
                    open_element(&mut writer, element, role);
                    if role.skips_children() {
                        skipped_element = Some(node.id());
                    }
                }
            }
            Edge::Close(node) => {
                if let Some(element) = ElementRef::wrap(node) {
                    close_element(&mut writer, element, ElementRole::of(element));
                }
            }
        }
    }
    writer.finish()
}

/// What an element means for the text.
#[derive(Clone, Copy)]
enum ElementRole {
    /// Neither the element nor its content is shown.
    Ignored,
    CodeBlock,
    InlineCode,
    Quotation,
    /// A block with blank lines around it.
    Paragraph,
    /// A block that starts and ends a line.
    Line,
    ListItem,
    LineBreak,
    TableCell,
    Link,
    /// Only the element's content matters.
    Inline,
}

impl ElementRole {
    fn of(node: ElementRef<'_>) -> Self {
        let element = node.value();
        let has_class = |names: &[&str]| element.classes().any(|class| names.contains(&class));
        match element.name() {
            "head" | "script" | "style" | "noscript" | "template" | "svg" | "button" => Self::Ignored,
            // Discourse gives this class both to a link's preview and to the bare link that has none.
            "a" if has_class(&["onebox"]) => Self::Link,
            _ if has_class(&IGNORED_CLASSES) => Self::Ignored,
            "pre" => Self::CodeBlock,
            _ if has_class(&["codebox", "codecontent"]) => Self::CodeBlock,
            "code" | "tt" | "kbd" | "samp" => Self::InlineCode,
            "blockquote" => Self::Quotation,
            "aside" if has_class(&["quote"]) => Self::Quotation,
            "div" if has_class(&["quotecontent"]) => Self::Quotation,
            // Outlook makes each line a paragraph.
            "p" if has_class(&["MsoNormal", "MsoPlainText"]) => Self::Line,
            // It must stay on the line of its bullet, or in its row.
            "p" if opens_item_or_cell(node) => Self::Inline,
            "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "ul" | "ol" | "table" | "hr" | "details" => Self::Paragraph,
            "div" | "tr" | "dt" | "dd" | "summary" | "section" | "article" | "cite" => Self::Line,
            "li" => Self::ListItem,
            "br" => Self::LineBreak,
            "td" | "th" | "label" => Self::TableCell,
            "a" => Self::Link,
            _ => Self::Inline,
        }
    }

    /// Returns whether [`open_element`] deals with the element's whole content.
    fn skips_children(self) -> bool {
        matches!(self, Self::Ignored | Self::CodeBlock | Self::InlineCode)
    }
}

fn opens_item_or_cell(element: ElementRef<'_>) -> bool {
    let parent = element.parent().and_then(ElementRef::wrap);
    let is_blank = |node: &Node| node.as_text().is_some_and(|text| text.trim().is_empty());
    parent.is_some_and(|parent| matches!(parent.value().name(), "li" | "td" | "th"))
        && element.prev_siblings().all(|before| is_blank(before.value()))
}

fn open_element(writer: &mut TextWriter, element: ElementRef<'_>, role: ElementRole) {
    match role {
        ElementRole::CodeBlock => writer.code_block(&preformatted_text(code_element_in(element))),
        ElementRole::InlineCode => {
            let code = preformatted_text(element);
            if code.trim().contains('\n') {
                writer.code_block(&code);
            } else {
                writer.inline_code(code.trim_matches('\n'));
            }
        }
        ElementRole::Quotation => {
            writer.end_paragraph();
            writer.open_quote();
        }
        ElementRole::Paragraph => writer.end_paragraph(),
        ElementRole::Line => writer.end_line(),
        ElementRole::ListItem => {
            writer.end_line();
            writer.write("- ");
        }
        ElementRole::LineBreak => writer.line_break(),
        ElementRole::TableCell => writer.write_space(),
        ElementRole::Ignored | ElementRole::Link | ElementRole::Inline => {}
    }
}

fn close_element(writer: &mut TextWriter, element: ElementRef<'_>, role: ElementRole) {
    match role {
        ElementRole::Quotation => {
            writer.end_paragraph();
            writer.close_quote();
        }
        ElementRole::Paragraph => writer.end_paragraph(),
        ElementRole::Line | ElementRole::ListItem => writer.end_line(),
        ElementRole::TableCell => writer.write_space(),
        ElementRole::Link => {
            let label: String = element.text().collect();
            writer.link_target(&label, element.attr("href").unwrap_or_default());
        }
        ElementRole::Ignored
        | ElementRole::CodeBlock
        | ElementRole::InlineCode
        | ElementRole::LineBreak
        | ElementRole::Inline => {}
    }
}

/// Writes text outside code. As in a browser, a run of white space becomes one space, and no-break spaces are kept.
fn write_running_text(writer: &mut TextWriter, text: &str) {
    for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
        if index > 0 {
            writer.write_space();
        }
        writer.write(&word.replace('\u{a0}', " "));
    }
}

/// Returns the element that holds the code of a block. A forum's box for code also holds a caption.
fn code_element_in(block: ElementRef<'_>) -> ElementRef<'_> {
    block.descendent_elements().find(|element| matches!(element.value().name(), "pre" | "code")).unwrap_or(block)
}

/// Returns an element's text with its white space intact and its lines as a browser shows them.
fn preformatted_text(element: ElementRef<'_>) -> String {
    let mut code = String::new();
    let mut follows_br = false;
    for edge in element.traverse() {
        match edge {
            Edge::Open(node) => match node.value() {
                Node::Text(text) => {
                    // Forums write a line's end as both a tag and a character.
                    let text: &str = if follows_br { text.strip_prefix('\n').unwrap_or(text) } else { text };
                    code.push_str(text);
                    follows_br = false;
                }
                Node::Element(child) if child.name() == "br" => {
                    code.push('\n');
                    follows_br = true;
                }
                _ => {}
            },
            Edge::Close(node) => {
                let ends_line =
                    node.value().as_element().is_some_and(|child| matches!(child.name(), "div" | "p" | "li"));
                if ends_line && !code.ends_with('\n') {
                    code.push('\n');
                }
            }
        }
    }
    code.replace('\u{a0}', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_survives_line_for_line() {
        let expected = "Run:\n\n```\nif a<b\n\n  *p = x_y;\n```";
        assert_eq!(to_text("<p>Run:</p><pre><code>if a&lt;b\n\n  *p = <span>x_y</span>;\n</code></pre>"), expected);
        let forum =
            "Run:<div class=codebox><p>Code: Select all</p><code>if a&lt;b<br>\n<br>&nbsp; *p = x_y;</code></div>";
        assert_eq!(to_text(forum), expected);
    }

    #[test]
    fn prose_gets_no_escapes() {
        let html = "<blockquote>old<br>text</blockquote>Set  <code>A_B</code> to *1*,\n see <a href='https://x.example/a'>this</a>\
                    <script>no()</script><ul><li>one</li><li>two</li></ul>";
        assert_eq!(to_text(html), "> old\n> text\n\nSet `A_B` to *1*, see this (https://x.example/a)\n\n- one\n- two");
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert!(parse(&"<div>".repeat(200_000)).is_err());
    }
}
