//! Lays out the answer to a question: what was read, the verdict, any notices, and the matching cases.

use seenit_engine::presentation::{self, FactKind, LabelledQuote, Presentation, QuoteRole};
use seenit_kb::answer::{Answer, Match};

use super::{
    case, reading,
    terminal_text::{TerminalText, TextStyle},
};
use crate::args::asking::AnswerArgs;

/// A match's details stand under its title, after the "1. " of the list.
const INDENT: usize = 3;
/// The first match's fix must fit on the first screen.
const MAX_FIRST_FIX_LINES: usize = 12;
/// The later matches are only there to be compared with the first.
const MAX_LATER_FIX_LINES: usize = 5;
const MAX_OTHER_QUOTE_LINES: usize = 5;
/// An article tells several causes apart and has a remedy for each, so its start alone may be the wrong one.
const MAX_ARTICLE_LINES: usize = 40;

pub fn add_answer(out: &mut TerminalText, answer: &Answer, args: &AnswerArgs) {
    reading::add_signature_list(out, "Read", answer.key_signatures());
    reading::add_environment(out, &answer.environment);
    out.blank_line();
    add_verdict_and_cases(out, answer, args);
}

/// Adds an answer without what was read, for a command that has shown that in its own way.
pub fn add_verdict_and_cases(out: &mut TerminalText, answer: &Answer, args: &AnswerArgs) {
    if let Some(corrected) = answer.search.as_ref().and_then(|search| search.corrected.as_ref()) {
        out.paragraph(
            0,
            TextStyle::Caution,
            &format!("No case holds the words as you typed them. Searched for: {corrected}"),
        );
    }
    out.paragraph(0, TextStyle::Strong, &answer.headline());
    for notice in &answer.notices {
        out.blank_line();
        out.paragraph(0, TextStyle::Caution, &format!("{}:", notice.label()));
        out.paragraph(2, TextStyle::Strong, &notice.text);
    }
    if let Some(hint) = &answer.exit_hint {
        out.blank_line();
        out.paragraph(0, TextStyle::Faint, &format!("{}:", hint.label()));
        out.paragraph(2, TextStyle::Plain, &hint.meaning);
        out.paragraph(2, TextStyle::Plain, &hint.next);
        out.blank_line();
    }
    if answer.is_empty() {
        out.paragraph(0, TextStyle::Plain, &format!("{} Add --all to list the nearest cases.", answer.what_to_add()));
        case::add_caveats(out, 0, &presentation::support(answer.support.as_ref()));
    }
    if args.explain
        && let Some(reason) = &answer.reason
    {
        out.field(0, "Reason", TextStyle::Faint, &reason.to_string());
    }

    let matches = if args.all { answer.matches.iter().collect() } else { answer.distinct_matches() };
    for (position, matched) in matches.into_iter().take(args.limit.get()).enumerate() {
        let max_fix_lines = if position == 0 { MAX_FIRST_FIX_LINES } else { MAX_LATER_FIX_LINES };
        out.blank_line();
        out.paragraph(0, TextStyle::Strong, &format!("{}. {}", position + 1, matched.case.title));
        add_match_details(out, matched, max_fix_lines);
    }
    if let Some(hint) = &answer.hang_hint {
        out.blank_line();
        out.paragraph(0, TextStyle::Plain, hint);
    }
}

/// Adds everything that stands under a match's title: its outcome, its cause and fix, and why it was chosen.
pub fn add_match_details(out: &mut TerminalText, matched: &Match, max_fix_lines: usize) {
    let case = &matched.case;
    let presentation = Presentation::of(matched);
    out.paragraph(INDENT, case::outcome_style(case), &matched.status_line());
    case::add_caveats(out, INDENT, &presentation.caveats);
    for LabelledQuote { label, quote, role } in &presentation.quotes {
        let max_lines = match role {
            // The later matches are there for their fixes.
            QuoteRole::Cause if max_fix_lines <= MAX_LATER_FIX_LINES => continue,
            QuoteRole::Cause | QuoteRole::Fix if case.is_article && max_fix_lines > MAX_LATER_FIX_LINES => {
                MAX_ARTICLE_LINES
            }
            QuoteRole::Fix => max_fix_lines,
            QuoteRole::Cause | QuoteRole::Also | QuoteRole::Asked => MAX_OTHER_QUOTE_LINES,
        };
        out.paragraph(INDENT, TextStyle::Faint, &format!("{label}:"));
        if !out.quote_start(INDENT + 2, &quote.text, max_lines) {
            out.paragraph(INDENT + 2, TextStyle::Faint, &format!("[… the rest: seenit show {}]", case.id));
        }
    }
    for fact in &presentation.grounds {
        if fact.kind == FactKind::Link {
            out.field(INDENT, fact.label, TextStyle::Plain, &fact.text);
        } else {
            out.short_field(INDENT, fact.label, TextStyle::Plain, &fact.text);
        }
    }
    out.field(INDENT, "Why", TextStyle::Plain, &presentation.reasons);
    if let Some(features) = &matched.features {
        out.field(INDENT, "Features", TextStyle::Faint, &reading::format_features(features));
    }
    if let Some(url) = case.link() {
        out.field(INDENT, "Link", TextStyle::Plain, url);
    }
    out.field(INDENT, "More", TextStyle::Plain, &format!("seenit show {}", case.id));
}
