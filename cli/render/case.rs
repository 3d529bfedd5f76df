//! Lays out one case, and the thread that it was made from.

use seenit_engine::presentation::{self, Fact, FactKind, QuoteRole};
use seenit_indexer::distill;
use seenit_kb::{
    case::{Case, Original, Quote},
    thread::Thread,
    vote::Votes,
};

use super::{
    reading,
    terminal_text::{TerminalText, TextStyle},
};

/// How much of each post `show --explain` quotes.
const MAX_POST_LINES: usize = 6;

/// Adds the whole case, with every quote in full.
pub fn add_case(out: &mut TerminalText, case: &Case, votes: Votes) {
    add_heading(out, case, votes);
    reading::add_signature_list(out, "Errors", &case.signatures);
    reading::add_environment(out, &case.environment);
    if !case.is_documentation {
        add_quote(out, "Problem", &case.problem);
    }
    for question in &case.asked {
        add_quote(out, "Asked", question);
    }
    for attempt in &case.tried {
        add_quote(out, "Tried, and did not help", attempt);
    }
    if let Some(cause) = case.cause_beyond_fix() {
        add_quote(out, "Cause", cause);
    }
    add_fix(out, case);
    if case.support.is_some() {
        out.blank_line();
        add_caveats(out, 0, &presentation::support(case.support.as_ref()));
    }
    if let Some(evidence) = &case.evidence {
        add_quote(out, "Confirmation", evidence);
    }
}

/// Adds the case's title, outcome, id, link and votes.
pub fn add_heading(out: &mut TerminalText, case: &Case, votes: Votes) {
    out.paragraph(0, TextStyle::Strong, &case.title);
    out.paragraph(0, outcome_style(case), &case.status_line());
    add_caveats(out, 0, &presentation::caveats(case));
    let origin = match (case.is_documentation, case.is_article) {
        (true, _) => "page",
        (_, true) => "article",
        _ => "thread",
    };
    out.field(0, "Case", TextStyle::Plain, &format!("{} ({origin} {})", case.id, case.thread));
    if let Some(Original::Case(id)) = &case.duplicate_of {
        out.field(0, "Same as", TextStyle::Plain, &format!("seenit show {id}"));
    }
    if let Some(url) = case.link() {
        out.field(0, "Link", TextStyle::Plain, url);
    }
    if votes != Votes::default() {
        let counts = format!("{} fixed it, {} not this", votes.helped, votes.did_not_help);
        out.field(0, "Votes", TextStyle::Plain, &counts);
    }
}

/// Adds the case's remedy in full, if it has one.
pub fn add_fix(out: &mut TerminalText, case: &Case) {
    for part in presentation::quotes(case) {
        if matches!(part.role, QuoteRole::Fix | QuoteRole::Also) {
            out.blank_line();
            out.paragraph(0, TextStyle::Strong, &part.label);
            out.quote(2, &part.quote.text);
        }
    }
}

pub fn add_caveats(out: &mut TerminalText, indent: usize, caveats: &[Fact]) {
    for caveat in caveats {
        let style = if caveat.kind == FactKind::Warning { TextStyle::Caution } else { TextStyle::Plain };
        out.field(indent, caveat.label, style, &caveat.text);
    }
}

/// Adds who chose the fix, and the thread post by post, with the role of each post and what the case takes from it.
pub fn add_thread_explanation(out: &mut TerminalText, case: &Case, thread: &Thread) {
    out.blank_line();
    out.paragraph(0, TextStyle::Plain, &format!("Chosen by {}.", chooser(case, thread)));
    for post in distill::explain(thread) {
        let position = post.position;
        let author = thread.posts.get(position).and_then(|post| post.author.as_deref()).unwrap_or("unknown");
        let roles: Vec<_> = post.roles.iter().map(ToString::to_string).collect();
        let note = if thread.posts.get(position).is_some_and(|post| post.internal) { ", an internal note" } else { "" };
        out.blank_line();
        out.paragraph(0, TextStyle::Strong, &format!("Post {position}, by {author}{note}: {}", roles.join(", ")));
        let uses = uses_of_post(case, position);
        if !uses.is_empty() {
            out.paragraph(2, TextStyle::Good, &format!("[{}]", uses.join(", ")));
        }
        out.excerpt(2, &post.own_words, MAX_POST_LINES);
    }
}

pub fn outcome_style(case: &Case) -> TextStyle {
    if case.outcome.is_solved() { TextStyle::Good } else { TextStyle::Caution }
}

fn add_quote(out: &mut TerminalText, label: &str, quote: &Quote) {
    out.blank_line();
    out.paragraph(0, TextStyle::Strong, &quote.attribution(label));
    out.quote(2, &quote.text);
}

/// Says who decided what the case quotes.
fn chooser(case: &Case, thread: &Thread) -> String {
    let reader = match &case.chosen_by {
        Some(model) => format!("the language model {model}"),
        None => "seenit's rules".to_owned(),
    };
    let is_marked = |fix: &Quote| fix.is_from(fix.post) && thread.posts.get(fix.post).is_some_and(|post| post.accepted);
    if case.corrected.is_some() {
        format!("staff for the fix, and {reader} for the rest")
    } else if case.is_fixed_by_tracker() {
        format!("the tracker for the fix, and {reader} for the rest")
    } else if case.fix.as_ref().is_some_and(is_marked) {
        format!("a person's mark for the post with the fix, and {reader} for the rest")
    } else if case.chosen_by.is_some() {
        format!("{reader}. The roles of the posts below are as seenit's rules read them")
    } else {
        reader
    }
}

/// Names the parts of `case` that come from the post at `position`.
fn uses_of_post(case: &Case, position: usize) -> Vec<&'static str> {
    let mut uses = Vec::new();
    if case.problem.post == position {
        uses.push("the problem");
    }
    let quoted_parts = [
        ("the fix", case.fix.as_slice()),
        ("a part of the fix", case.also.as_slice()),
        ("the cause", case.cause.as_slice()),
        ("the confirmation", case.evidence.as_slice()),
        ("tried", case.tried.as_slice()),
        ("asked", case.asked.as_slice()),
    ];
    for (name, quotes) in quoted_parts {
        if quotes.iter().any(|quote| quote.is_from(position)) {
            uses.push(name);
        }
    }
    if !case.posts.contains(&position) {
        uses.push("another case");
    }
    uses
}
