//! Renders a thread as it was written, with its quotations folded and the words that its case quotes highlighted.

use std::ops::Range;

use maud::{Markup, html};
use seenit_indexer::distill::{PartKind, PostPart, post_parts, recovered_bodies};
use seenit_kb::{
    case::{Case, Quote},
    thread::{Post, Thread},
};
use seenit_logs::text::{counted, is_fence, printable, short_line};

use super::{
    components::external_link,
    lengths::{MAX_AUTHOR_CHARS, MAX_LICENCE_CHARS},
    quotes, text,
};

/// A shorter line of a quote could stand anywhere in its post.
const MIN_LOCATED_BYTES: usize = 8;

/// Renders the posts of a thread, or the sections of an article.
pub fn render(case: &Case, thread: &Thread) -> Markup {
    // The rest of a guide's page is about other matters, and a link leads there.
    if case.is_documentation {
        return Markup::default();
    }
    if thread.article.is_some() {
        return sections(case, thread);
    }
    let recovered = recovered_bodies(&thread.posts);
    let bodies = thread.posts.iter().zip(&recovered).map(|(post, recovered)| recovered.as_ref().unwrap_or(&post.body));
    let bodies: Vec<_> = bodies.map(|body| printable(body)).collect();
    let parts = post_parts(bodies.iter().map(AsRef::as_ref));
    html! {
        h2 { "The thread" }
        @for (position, post) in thread.posts.iter().enumerate().filter(|(_, post)| !post.body.is_empty()) {
            @let role = PostRole::of(case, position);
            article.card.post.solved[role.solves_case].internal[post.internal] #{ "post-" (position) } {
                p.facts {
                    (post_facts(post, position))
                    (role_badges(case, &role))
                    @if recovered[position].is_some() { span.badge { "as a reply quotes it" } }
                }
                (body(&bodies[position], &parts[position], &role.quotes()))
            }
        }
    }
}

/// The id of an article's section is its heading.
fn sections(case: &Case, thread: &Thread) -> Markup {
    html! {
        @for (position, post) in thread.posts.iter().enumerate() {
            article.card.post.solved[PostRole::of(case, position).solves_case] #{ "post-" (position) } {
                h2.sentence { (post.id.as_deref().unwrap_or_default()) }
                (quotes::blocks(&post.body))
            }
        }
    }
}

fn body(body: &str, parts: &[PostPart], quoted: &[&Quote]) -> Markup {
    let mut marks: Vec<Range<usize>> =
        quoted.iter().flat_map(|quote| locate(&printable(&quote.text), body, parts)).collect();
    marks.sort_by_key(|mark| mark.start);
    html! {
        @for PostPart { kind, range } in parts {
            @let lines = counted(body[range.clone()].lines().count(), "line");
            @match kind {
                PartKind::Prose => p.written { (text::with_marks(body, range.clone(), &marks, text::prose)) },
                PartKind::Code => pre tabindex="0" { (text::with_marks(body, without_fences(body, range), &marks, text::plain)) },
                PartKind::Quotation | PartKind::Footer => details.folded {
                    summary { @if *kind == PartKind::Quotation { "Quotation" } @else { "Footer" } ", " (lines) }
                    p.written { (text::prose(&body[range.clone()])) }
                },
            }
        }
    }
}

fn without_fences(body: &str, block: &Range<usize>) -> Range<usize> {
    let code = &body[block.clone()];
    let start = code.split_once('\n').filter(|(first, _)| is_fence(first)).map_or(0, |(first, _)| first.len() + 1);
    let end = code.rsplit_once('\n').filter(|(_, last)| is_fence(last)).map_or(code.len(), |(rest, _)| rest.len());
    block.start + start..block.start + end.max(start)
}

/// Finds a quote in the author's own parts of a post, however its lines were broken. It may have left some out.
fn locate(quote: &str, body: &str, parts: &[PostPart]) -> Vec<Range<usize>> {
    let is_compared = |character: char| !character.is_whitespace() && character != '`';
    let own = parts.iter().filter(|part| matches!(part.kind, PartKind::Prose | PartKind::Code));
    let characters =
        own.flat_map(|part| body[part.range.clone()].char_indices().map(|(at, c)| (part.range.start + at, c)));
    // `offsets` has the place in the body of each byte of `squeezed`.
    let (mut squeezed, mut offsets) = (String::new(), Vec::new());
    for (offset, character) in characters.filter(|&(_, character)| is_compared(character)) {
        squeezed.push(character);
        offsets.extend(offset..offset + character.len_utf8());
    }
    let find = |wanted: &str, min_bytes: usize| {
        let wanted: String = wanted.chars().filter(|&character| is_compared(character)).collect();
        let start = squeezed.find(&wanted).filter(|_| wanted.len() >= min_bytes)?;
        let (start, end) = (offsets[start], offsets[start + wanted.len() - 1] + 1);
        // A span of inline code at either end needs both its backticks.
        Some(body[..start].trim_end_matches('`').len()..body.len() - body[end..].trim_start_matches('`').len())
    };
    match find(quote, 1) {
        Some(whole) => vec![whole],
        None => quote.lines().filter_map(|line| find(line, MIN_LOCATED_BYTES)).collect(),
    }
}

fn post_facts(post: &Post, position: usize) -> Markup {
    let author = post.author.as_deref().unwrap_or("unknown");
    html! {
        span { "#" (position) }
        span { b { (short_line(author, MAX_AUTHOR_CHARS)) } }
        @if let Some(created) = post.created {
            span { (created.strftime("%F %R")) }
        }
        (external_link(post.url.as_deref(), "link"))
        @if let Some(licence) = &post.licence {
            span { (short_line(licence, MAX_LICENCE_CHARS)) }
        }
        @if post.internal {
            span.badge { "internal note" }
        }
    }
}

fn role_badges(case: &Case, role: &PostRole<'_>) -> Markup {
    html! {
        @if role.fix.is_some() {
            span.badge.solved[role.solves_case] { (case.outcome.fix_label().to_lowercase()) }
        }
        @if role.evidence.is_some() {
            span.badge.solved[role.solves_case] { "confirmation" }
        }
        @if role.did_not_help {
            span.badge { "did not help" }
        }
    }
}

/// What one post contributes to a case.
struct PostRole<'a> {
    /// The part of the case's remedy that is quoted from this post.
    fix: Option<&'a Quote>,
    /// The sentence that confirms the fix, if it is quoted from this post.
    evidence: Option<&'a Quote>,
    /// Whether the case is solved, and this post holds its fix or the confirmation.
    solves_case: bool,
    did_not_help: bool,
}

impl<'a> PostRole<'a> {
    fn of(case: &'a Case, position: usize) -> Self {
        let fix = case.remedy().find(|quote| quote.is_from(position));
        let evidence = case.evidence.as_ref().filter(|quote| quote.is_from(position));
        Self {
            fix,
            evidence,
            solves_case: case.counts_as_solved() && (fix.is_some() || evidence.is_some()),
            did_not_help: case.tried.iter().any(|tried| tried.post == position),
        }
    }

    /// Returns the quotes to highlight in the post.
    fn quotes(&self) -> Vec<&'a Quote> {
        self.fix.into_iter().chain(self.evidence).collect()
    }
}
