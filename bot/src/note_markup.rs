//! Renders a reply as a helpdesk's note, in HTML, Markdown, Jira's wiki markup or plain text.
//!
//! Everything that other people wrote is escaped, so that it can neither format the note nor mention anybody.

use maud::{Markup as Html, html};
use regex::Captures;
use seenit_engine::excerpt::{TextBlock, inline_spans};
use seenit_indexer::remote::helpdesk::{Markup, NOTE_OPENING};
use seenit_logs::patterns;

use crate::{card::Card, reply::Reply};

patterns! {
    WIKI_SPECIAL_CHARACTER = r"[\\\[\]{}!|*_+^~?#&-]";
    NOFORMAT_TAG = r"(?i)\{(noformat)";
    /// Markdown lets a backslash stand before each of these. That keeps GitLab from reading `/close` or `@all` too.
    PUNCTUATION = r"[[:punct:]]";
    CODE_TAG = r"(?i)\[(/?code)";
}

pub fn render_note(reply: &Reply, markup: Markup) -> String {
    match markup {
        Markup::Html => html_note(reply).into_string(),
        Markup::JiraWiki => wiki_note(reply),
        Markup::Markdown => markdown_note(reply),
        Markup::Journal => CODE_TAG.replace_all(&plain_note(reply), "[ $1").into_owned(),
    }
}

fn html_note(reply: &Reply) -> Html {
    html! {
        p { (NOTE_OPENING) " " b { (reply.headline) } }
        @for remark in &reply.remarks { p { (remark) } }
        @for card in &reply.cards { (html_card(card)) }
    }
}

fn html_card(card: &Card) -> Html {
    html! {
        p {
            b { @if let Some(url) = &card.url { a href=(url) { (card.title) } } @else { (card.title) } }
            br;
            (html_lines(&card.status))
        }
        @for quote in &card.quotes {
            p { (quote.label) ":" }
            blockquote {
                @for block in &quote.blocks {
                    @match block {
                        TextBlock::Prose(text) => p { @for span in inline_spans(text) { (html_span(&span)) } },
                        TextBlock::Code(code) => pre { (code) },
                    }
                }
            }
        }
        p {
            @for fact in &card.facts { (fact.label) ": " (html_span(&fact.value)) br; }
            i { (card.footer) }
        }
    }
}

fn html_span(span: &TextBlock) -> Html {
    match span {
        TextBlock::Prose(text) => html_lines(text),
        TextBlock::Code(code) => html! { code { (code) } },
    }
}

/// Renders text with its line breaks kept.
fn html_lines(text: &str) -> Html {
    html! {
        @for (position, line) in text.split('\n').enumerate() {
            @if position > 0 { br; }
            (line)
        }
    }
}

fn markdown_note(reply: &Reply) -> String {
    let mut paragraphs = vec![format!("{NOTE_OPENING} **{}**", markdown_prose(&reply.headline))];
    paragraphs.extend(reply.remarks.iter().map(|remark| markdown_prose(remark)));
    for card in &reply.cards {
        let title = format!("**{}**", markdown_prose(&card.title));
        let link = card.url.as_ref().map(|url| format!("[{title}](<{}>)", url.replace(['<', '>', '\n', '\r'], "")));
        paragraphs.push(format!("{}  \n{}", link.unwrap_or(title), markdown_prose(&card.status)));
        for quote in &card.quotes {
            paragraphs.push(format!("{}:", markdown_prose(&quote.label)));
            paragraphs.extend(quote.blocks.iter().map(markdown_quotation));
        }
        let facts = card.facts.iter().map(|fact| format!("{}: {}", fact.label, markdown_span(&fact.value)));
        paragraphs.push(facts.chain([markdown_prose(&card.footer)]).collect::<Vec<_>>().join("  \n"));
    }
    paragraphs.join("\n\n")
}

/// Code is indented and not fenced, so that no line of it can end its block.
fn markdown_quotation(block: &TextBlock) -> String {
    let (text, mark) = match block {
        TextBlock::Prose(text) => (inline_spans(text).iter().map(markdown_span).collect(), "> "),
        TextBlock::Code(code) => (code.clone(), ">     "),
    };
    text.split(['\n', '\r']).map(|line| format!("{mark}{line}")).collect::<Vec<_>>().join("\n")
}

fn markdown_span(span: &TextBlock) -> String {
    match span {
        TextBlock::Code(code) if !code.contains(['`', '\n', '\r']) => format!("`{code}`"),
        span => markdown_prose(span.text()),
    }
}

fn markdown_prose(text: &str) -> String {
    PUNCTUATION.replace_all(text, r"\$0").replace('\n', "  \n")
}

fn plain_note(reply: &Reply) -> String {
    let mut paragraphs = vec![format!("{NOTE_OPENING} {}", reply.headline)];
    paragraphs.extend(reply.remarks.iter().cloned());
    for card in &reply.cards {
        let heading = [&card.title, &card.status].into_iter().chain(&card.url);
        paragraphs.push(heading.cloned().collect::<Vec<_>>().join("\n"));
        for quote in &card.quotes {
            // The indentation also keeps a quoted line from passing for the start of another entry in the journal.
            let text = quote.blocks.iter().map(TextBlock::text).collect::<Vec<_>>().join("\n\n");
            paragraphs.push(format!("{}:\n    {}", quote.label, text.replace('\n', "\n    ")));
        }
        let facts = card.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value.text()));
        paragraphs.push(facts.chain([card.footer.clone()]).collect::<Vec<_>>().join("\n"));
    }
    paragraphs.join("\n\n")
}

fn wiki_note(reply: &Reply) -> String {
    let mut paragraphs = vec![format!("{NOTE_OPENING} *{}*", reply.headline)];
    paragraphs.extend(reply.remarks.iter().map(|remark| escape_wiki(remark)));
    paragraphs.extend(reply.cards.iter().map(wiki_card));
    paragraphs.join("\n\n")
}

fn wiki_card(card: &Card) -> String {
    let mut lines = vec![format!("*{}*", escape_wiki(&card.title))];
    if let Some(url) = &card.url {
        lines.push(format!("[{}]", url.replace('|', "%7C").replace('[', "%5B").replace(']', "%5D")));
    }
    lines.push(escape_wiki(&card.status));
    for quote in &card.quotes {
        lines.push(format!("{}:", escape_wiki(&quote.label)));
        lines.push(wiki_quote(&quote.blocks));
    }
    for fact in &card.facts {
        lines.push(format!("{}: {}", fact.label, escape_wiki(fact.value.text())));
    }
    lines.push(escape_wiki(&card.footer));
    lines.join("\n")
}

/// Puts a quote into a `{noformat}` block. The same tag inside the quote would end the block, so it gets a space.
fn wiki_quote(quote: &[TextBlock]) -> String {
    let text = quote.iter().map(TextBlock::text).collect::<Vec<_>>().join("\n\n");
    format!("{{noformat}}\n{}\n{{noformat}}", NOFORMAT_TAG.replace_all(&text, "{ $1"))
}

fn escape_wiki(text: &str) -> String {
    let escape = |captures: &Captures<'_>| match &captures[0] {
        // Two backslashes would be a line break.
        "\\" => "&#92;".to_owned(),
        "&" => "&amp;".to_owned(),
        other => format!("\\{other}"),
    };
    WIKI_SPECIAL_CHARACTER.replace_all(text, escape).into_owned()
}
