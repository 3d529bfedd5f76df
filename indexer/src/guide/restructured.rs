//! Reads the reStructuredText source of a Sphinx page: its headings, its prose and its code.
//!
//! What only Sphinx can fill in, such as an included file or a docstring, is missing. A built guide has that too.

use seenit_logs::{patterns, text::fenced};

use super::page::{Page, QUESTION_LEVEL, slug};

const MIN_UNDERLINE_CHARS: usize = 3;
const CODE_DIRECTIVES: [&str; 5] = ["code", "code-block", "sourcecode", "parsed-literal", "prompt"];
/// These show nothing that a reader of one section needs.
const UNSEEN_DIRECTIVES: [&str; 9] =
    ["toctree", "contents", "index", "image", "figure", "raw", "meta", "include", "highlight"];

patterns! {
    DIRECTIVE = r"^\.\. +(?<name>[\w:-]+?):: *(?<argument>.*)$";
    OPTION = r"^:[\w-]+:(?: |$)";
    /// A cross-reference or a link, such as ``:ref:`the quota <quota>` `` or `` `the portal <https://…>`_ ``.
    REFERENCE = r"(?::[\w:-]+:)?`(?<label>[^`<]+?)\s*<(?:(?<url>http[^>`]+)|[^>`]+)>`_{0,2}";
    ROLE = r":[\w:-]+:`";
}

pub fn read(source: &str) -> Page {
    let lines: Vec<&str> = source.lines().map(str::trim_end).collect();
    let mut page = Page::default();
    // A style of underlining has the level at which it first appears.
    let mut styles: Vec<(char, bool)> = Vec::new();
    let mut start = 0;
    for position in 1..lines.len() {
        let title = lines[position - 1].trim();
        if position > start && is_question(lines[position - 1], lines[position]) {
            page.text(&body_text(&lines[start..position - 1]));
            page.heading(QUESTION_LEVEL, &inline_text(title.trim_matches('*')), None);
            start = position;
        }
        let Some(mark) = underline_mark(lines[position]) else { continue };
        if position <= start || title.is_empty() || underline_mark(title).is_some() {
            continue;
        }
        let has_overline = position >= start + 2 && lines[position - 2] == lines[position];
        if !styles.contains(&(mark, has_overline)) {
            styles.push((mark, has_overline));
        }
        let level = 1 + styles.iter().take_while(|style| **style != (mark, has_overline)).count();
        page.text(&body_text(&lines[start..position - 1 - usize::from(has_overline)]));
        let heading = inline_text(title).replace('`', "");
        let anchor = slug(&heading).trim_start_matches(|c: char| !c.is_alphabetic()).to_owned();
        page.heading(level, &heading, Some(anchor).filter(|anchor| !anchor.is_empty()));
        start = position + 1;
    }
    page.text(&body_text(&lines[start..]));
    page
}

/// Returns whether `line` is a question in bold, or one that a list of definitions answers in the `next` line.
fn is_question(line: &str, next: &str) -> bool {
    let is_bold = line.starts_with("**") && line.ends_with("?**") && underline_mark(next).is_none();
    is_bold || (line.starts_with(char::is_uppercase) && line.ends_with('?') && indent_of(next) > 0)
}

fn underline_mark(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    if line.len() >= MIN_UNDERLINE_CHARS && line.chars().all(|other| other == mark) { Some(mark) } else { None }
}

fn body_text(lines: &[&str]) -> String {
    let mut text = String::new();
    let mut rest = lines;
    while let [line, following @ ..] = rest {
        let content = line.trim_start();
        let directive = DIRECTIVE.captures(content).map(|captures| captures.extract().1);
        let (block, after_block) = match directive.is_some() || content.starts_with("..") || content.ends_with("::") {
            true => following.split_at(block_length(line, following)),
            false => (&following[..0], following),
        };
        rest = following;
        match directive {
            Some([name, _]) if CODE_DIRECTIVES.contains(&name) => {
                text += &code_text(block);
                rest = after_block;
            }
            Some([name, _]) if UNSEEN_DIRECTIVES.contains(&name) || name.starts_with("auto") => rest = after_block,
            Some([name, argument]) => text += &format!("{name}: {}\n", inline_text(argument)),
            // A comment, or the target of a reference.
            None if content.starts_with(".. ") || content == ".." => rest = after_block,
            None if content.ends_with("::") => {
                text += &format!(
                    "{}\n{}",
                    inline_text(content[..content.len() - 1].trim_start_matches(':')),
                    code_text(block)
                );
                rest = after_block;
            }
            None if OPTION.is_match(content) && indent_of(line) > 0 => {}
            None => text += &format!("{}\n", inline_text(content)),
        }
    }
    text
}

/// Counts the `following` lines that are indented under `line`.
fn block_length(line: &str, following: &[&str]) -> usize {
    let text_indent = line.len() - line.trim_start_matches([' ', '*', '-']).len();
    following.iter().take_while(|next| next.is_empty() || indent_of(next) > text_indent).count()
}

fn code_text(block: &[&str]) -> String {
    let code: Vec<&str> = block.iter().copied().skip_while(|line| OPTION.is_match(line.trim_start())).collect();
    let indent = code.iter().filter(|line| !line.is_empty()).map(|line| indent_of(line)).min().unwrap_or(0);
    let lines: Vec<&str> = code.iter().map(|line| line.get(indent..).unwrap_or_default()).collect();
    format!("\n{}\n\n", fenced(lines.join("\n").trim_matches('\n')))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn inline_text(line: &str) -> String {
    // Angle brackets within code are no link.
    let is_code = |position: usize| position % 2 == 1;
    let part = |(position, part): (usize, &str)| {
        if is_code(position) {
            return part.to_owned();
        }
        let linked = REFERENCE.replace_all(part, |reference: &regex::Captures<'_>| match reference.name("url") {
            Some(url) => format!("{} ({})", &reference["label"], url.as_str()),
            None => reference["label"].to_owned(),
        });
        ROLE.replace_all(&linked, "`").replace("`_", "`")
    };
    line.split("``").enumerate().map(part).collect::<Vec<_>>().join("`")
}
