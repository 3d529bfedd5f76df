//! One case, and the parts of it that an answer shows too.

use seenit_kb::{
    case::{Case, Quote},
    store::Votes,
};

use super::{Page, Style, reading};

pub fn page(case: &Case, votes: Votes) -> Page {
    let mut page = Page::new();
    page.text(0, Style::Strong, &case.title);
    standing(&mut page, 0, case);
    page.field(0, "Case", Style::Plain, &format!("{} (thread {})", case.id, case.thread));
    case.url.iter().for_each(|url| page.field(0, "Link", Style::Plain, url));
    if votes != Votes::default() {
        page.field(0, "Votes", Style::Plain, &format!("{} fixed it, {} not this", votes.helped, votes.did_not_help));
    }
    reading::signatures(&mut page, "Errors", &case.signatures);
    reading::environment(&mut page, &case.environment);
    let is_within_fix = |cause: &&Quote| case.fix.as_ref().is_some_and(|fix| fix.text.contains(&cause.text));
    let parts = [("Problem", &case.problem)]
        .into_iter()
        .chain(case.asked.iter().map(|quote| ("Asked", quote)))
        .chain(case.tried.iter().map(|quote| ("Tried, and did not help", quote)))
        .chain(case.cause.iter().filter(|cause| !is_within_fix(cause)).map(|quote| ("Cause", quote)))
        .chain(case.fix.iter().map(|quote| (case.outcome.fix_label(), quote)))
        .chain(case.evidence.iter().map(|quote| ("Confirmation", quote)));
    for (label, quote) in parts {
        page.gap();
        page.text(0, Style::Strong, &quote.introduced(label));
        page.quote(2, &quote.text, usize::MAX);
    }
    page
}

/// The outcome, the date and the source.
pub fn standing(page: &mut Page, indent: usize, case: &Case) {
    page.text(indent, if case.outcome.is_solved() { Style::Good } else { Style::Caution }, &case.standing());
}
