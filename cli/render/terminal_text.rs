//! Builds wrapped and styled text for the terminal.
//!
//! Control characters are removed from everything that is added, so people's text can neither move the cursor nor
//! change the colours. Output that goes to a pipe is not wrapped, so that `grep` finds whole sentences.

use std::{
    env,
    io::{self, IsTerminal, Write},
};

use anstyle::AnsiColor;
use seenit_indexer::distill::{TextBlock, text_blocks};
use seenit_logs::text::{one_line, printable, shorten};
use textwrap::{Options, WordSeparator, WordSplitter};

/// The width of a field's label, with the space after it.
const LABEL_WIDTH: usize = 9;
/// Even the narrowest line must have room for an indent, a label and a few words.
const MIN_WIDTH: usize = 30;
/// Longer lines are hard to read, however wide the terminal is.
const MAX_WIDTH: usize = 110;

/// The room that a short field leaves unused, because wrapping at spaces does not fill its two lines.
const WRAPPING_SLACK: usize = 16;
/// The length of a short field when output is not wrapped.
const MAX_UNWRAPPED_FIELD_CHARS: usize = 400;

/// A block of code may pass a quote's limit by this many lines, so that a short one is not cut in the middle.
const EXTRA_CODE_LINES: usize = 15;
/// An unwrapped paragraph counts as one more line for each this many bytes, as a terminal would wrap it.
const BYTES_PER_UNWRAPPED_LINE: usize = MAX_WIDTH + 10;

/// Text that is collected piece by piece, and then printed at once.
pub struct TerminalText {
    text: String,
    /// The column to wrap at, or `None` if the output is not wrapped.
    width: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    Strong,
    Faint,
    Good,
    Caution,
    Code,
}

impl TerminalText {
    pub fn new() -> Self {
        let width = output_width().map(|width| width.clamp(MIN_WIDTH, MAX_WIDTH));
        Self { text: String::new(), width }
    }

    /// Writes the text to standard output. The styles are left out if that is no terminal, or if `NO_COLOR` is set.
    pub fn print(&self) -> io::Result<()> {
        anstream::stdout().write_all(self.text.as_bytes())
    }

    pub fn print_to_standard_error(&self) -> io::Result<()> {
        anstream::stderr().write_all(self.text.as_bytes())
    }

    /// Adds a blank line, unless the text is empty or already ends with one.
    pub fn blank_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn paragraph(&mut self, indent: usize, style: TextStyle, text: &str) {
        for line in self.wrap(indent, text) {
            self.push_line(&" ".repeat(indent), style, &line);
        }
    }

    /// Adds a label with text beside it. Further lines of the text are indented to stand under its first.
    pub fn field(&mut self, indent: usize, label: &str, style: TextStyle, text: &str) {
        let faint = TextStyle::Faint.ansi();
        let mut margin = format!("{:indent$}{faint}{label:LABEL_WIDTH$}{faint:#}", "");
        for line in self.wrap(indent + LABEL_WIDTH, &one_line(text)) {
            self.push_line(&margin, style, &line);
            margin = " ".repeat(indent + LABEL_WIDTH);
        }
    }

    /// Adds a field whose text is shortened to about two lines.
    pub fn short_field(&mut self, indent: usize, label: &str, style: TextStyle, text: &str) {
        let max_chars = match self.width {
            Some(width) => 2 * (width - indent - LABEL_WIDTH) - WRAPPING_SLACK,
            None => MAX_UNWRAPPED_FIELD_CHARS,
        };
        self.field(indent, label, style, &shorten(&one_line(text), max_chars));
    }

    /// Adds somebody's words in full. Code and commands are not wrapped, so that they can be copied.
    pub fn quote(&mut self, indent: usize, text: &str) {
        self.quote_start(indent, text, usize::MAX);
    }

    /// Adds about the first `max_lines` of somebody's words, and a mark if more follow.
    pub fn excerpt(&mut self, indent: usize, text: &str, max_lines: usize) {
        let is_complete = self.quote_start(indent, text, max_lines);
        if !is_complete {
            self.paragraph(indent, TextStyle::Faint, "[…]");
        }
    }

    /// Adds about the first `max_lines` of somebody's words, and returns whether those were all.
    pub fn quote_start(&mut self, indent: usize, text: &str, max_lines: usize) -> bool {
        let margin = " ".repeat(indent);
        let mut lines_used = 0;
        for block in text_blocks(&printable(text)) {
            match &block {
                TextBlock::Prose(prose) => {
                    let lines: Vec<_> = prose.lines().flat_map(|line| self.wrap(indent, line)).collect();
                    for line in lines {
                        if lines_used >= max_lines {
                            return false;
                        }
                        lines_used += 1 + line.len() / BYTES_PER_UNWRAPPED_LINE;
                        self.push_line(&margin, TextStyle::Plain, &line);
                    }
                }
                TextBlock::Code(code) => {
                    for line in code.lines() {
                        if lines_used >= max_lines.saturating_add(EXTRA_CODE_LINES) {
                            return false;
                        }
                        lines_used += 1;
                        self.push_line(&margin, TextStyle::Code, line);
                    }
                }
            }
        }
        true
    }

    /// Breaks `text` into lines at spaces only, so that a path or a link stays whole.
    fn wrap(&self, indent: usize, text: &str) -> Vec<String> {
        let text = printable(text);
        let Some(width) = self.width else { return vec![text.into_owned()] };
        let options = Options::new(width - indent)
            .break_words(false)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(&text, options).into_iter().map(Into::into).collect()
    }

    fn push_line(&mut self, margin: &str, style: TextStyle, line: &str) {
        if !line.trim().is_empty() {
            let style = style.ansi();
            self.text.push_str(&format!("{margin}{style}{line}{style:#}"));
        }
        self.text.push('\n');
    }
}

impl TextStyle {
    fn ansi(self) -> anstyle::Style {
        match self {
            Self::Plain => anstyle::Style::new(),
            Self::Strong => anstyle::Style::new().bold(),
            Self::Faint => anstyle::Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Caution => AnsiColor::Yellow.on_default(),
            Self::Code => AnsiColor::Cyan.on_default(),
        }
    }
}

/// Returns the width that `COLUMNS` sets, or else the terminal's. A pipe has none.
fn output_width() -> Option<usize> {
    if let Ok(columns) = env::var("COLUMNS")
        && let Ok(width) = columns.parse()
    {
        return Some(width);
    }
    if io::stdout().is_terminal() { Some(textwrap::termwidth()) } else { None }
}
