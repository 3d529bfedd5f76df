//! The page of an answer, which shows the excerpt of a log beside its cases, and takes anybody's vote on them.

use std::{num::NonZeroU8, sync::Arc};

use axum::{
    extract::{Path, State},
    response::Redirect,
};
use jiff::Timestamp;
use maud::{Markup, html};
use seenit_engine::presentation;
use seenit_kb::{
    answer::{Answer, Verdict},
    audience::Audience,
    case::Case,
    kept_answer::LogExcerpt,
    options::AskOptions,
    question::Question,
    vote::Vote,
};
use seenit_logs::redact::mask_personal_in;

use super::{
    components::{fact_list, match_card},
    layout::{self, MenuItem},
    pasted_log, text,
};
use crate::{
    body::{FormBody, LimitedBody},
    caller::Caller,
    error::HttpError,
    fields::Fields,
    params::AskParams,
    state::AppState,
};

/// How many cases an answer shows.
const MAX_CARDS: u8 = 5;
/// How many cases are asked for. Those that repeat each other are left out, so more are needed than are shown.
const MAX_MATCHES: u8 = 3 * MAX_CARDS;

/// What the page of an answer is made from.
pub struct AnswerView {
    excerpt: LogExcerpt,
    /// It is `None` for an answer that could not be kept.
    kept: Option<Kept>,
}

struct Kept {
    path: String,
    question: Question,
    expires: Timestamp,
}

pub fn path(address: &str) -> String {
    format!("/answers/{address}")
}

pub fn params() -> AskParams {
    AskParams { limit: NonZeroU8::new(MAX_MATCHES), ..AskParams::default() }
}

/// Handles `GET /answers/{address}`.
pub async fn page(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    Path(address): Path<String>,
    fields: Fields,
) -> Result<Markup, HttpError> {
    state.run_read(move |state| AnswerView::at(state, &address)?.render(state, &caller, &fields)).await
}

/// Handles `POST /answers/{address}/vote`.
pub async fn vote(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    Path(address): Path<String>,
    LimitedBody(body): FormBody,
) -> Result<Redirect, HttpError> {
    let fields = Fields::parse(&body);
    let vote = if fields.is_true("helped") { Vote::Helped } else { Vote::DidNotHelp };
    let voter = caller.voter("");
    let find_case = state.run_read(move |state| {
        let mut view = AnswerView::at(state, &address)?;
        let answer = view.answer(state, &params().to_options(&caller))?;
        let shown = answer.matches.into_iter().find(|shown| Some(&shown.case.id) == fields.case("case").as_ref());
        let (kept, shown) = view.kept.zip(shown).ok_or(HttpError::NotFound("case"))?;
        // A vote from an older tab is about a fix that is gone.
        let is_outdated = fields.given("revision").is_some_and(|seen| seen != shown.case.revision());
        Ok((kept, shown, is_outdated))
    });
    let (kept, shown, is_outdated) = find_case.await?;
    if is_outdated {
        return Ok(Redirect::to(&format!("{}?changed=true", kept.path)));
    }
    let back = Redirect::to(&format!("{}#vote-{}", kept.path, shown.case.id));
    state
        .run_activity(move |state| Ok(state.engine.vote(&shown.case.id, voter, vote, Some(kept.question.id))?))
        .await?;
    Ok(back)
}

/// Handles `POST /answers/{address}/delete`.
pub async fn delete(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    Path(address): Path<String>,
) -> Result<Redirect, HttpError> {
    let deleting = state.run_activity(move |state| {
        let Some((question, _)) = state.engine.kept_answer(&address)? else { return Ok(Redirect::to("/")) };
        if !may_delete(&caller, &question) {
            return Err(HttpError::Forbidden(
                "only the asker, in the browser that they asked with, and staff can delete an answer",
            ));
        }
        state.engine.delete_kept_answer(question.id)?;
        Ok(Redirect::to("/"))
    });
    deleting.await
}

impl AnswerView {
    pub fn at(state: &AppState, address: &str) -> Result<Self, HttpError> {
        let (question, kept) = state.engine.kept_answer(address)?.ok_or(HttpError::NoAnswer)?;
        Ok(Self { excerpt: kept.excerpt, kept: Some(Kept { path: path(address), question, expires: kept.expires }) })
    }

    pub fn unkept(excerpt: LogExcerpt) -> Self {
        Self { excerpt, kept: None }
    }

    pub fn render(mut self, state: &AppState, caller: &Caller, fields: &Fields) -> Result<Markup, HttpError> {
        let scope = fields.viewing_scope(caller);
        let is_preview = scope != caller.scope;
        let answer = self.answer(state, &AskOptions { scope, ..params().to_options(caller) })?;
        let mut cards = Vec::new();
        for matched in answer.distinct_matches().into_iter().take(MAX_CARDS.into()) {
            cards.push(match_card(matched, &self.vote_form(state, caller, &matched.case)?));
        }
        let content = html! {
            div.row.heading {
                h1.solved[answer.verdict == Verdict::Match] { (answer.verdict.headline()) }
                a href="/" { "Ask about another log" }
            }
            @if is_preview {
                p.warning { "This is the answer as the public sees it." }
            }
            @if fields.is_true("changed") {
                p.warning role="status" { "That case has changed since you opened this page, so your vote was not counted." }
            }
            (self.remarks())
            div.columns {
                section.cases {
                    h2 { "Cases" }
                    (notices_and_hints(&answer))
                    @for card in cards { (card) }
                    @if answer.is_empty() { (what_to_do(&answer, caller)) }
                    (self.sharing(caller))
                }
                section.pasted { (pasted_log::render(&self.excerpt, &answer.signatures)) }
            }
        };
        Ok(layout::page("Answer", Some(MenuItem::Ask), caller, content))
    }

    /// Masks the excerpt for whoever looks at it, and finds the cases that they may see.
    fn answer(&mut self, state: &AppState, options: &AskOptions) -> Result<Answer, HttpError> {
        if options.scope.audience == Audience::Public {
            mask_personal_in(&mut self.excerpt.text);
        }
        Ok(state.engine.answer_kept(&self.excerpt, options)?)
    }

    fn remarks(&self) -> Markup {
        html! {
            @if self.excerpt.layout.held_secret {
                p.warning { "The log holds a password, token or key. It is not shown or stored here." }
            }
            @if self.excerpt.layout.is_from_picture {
                p.faint { "This was read from a picture, so some letters may be misread." }
            }
            @if self.excerpt.text.contains(char::REPLACEMENT_CHARACTER) {
                p.faint { "The log is not all UTF-8, so some letters are lost." }
            }
        }
    }

    fn vote_form(&self, state: &AppState, caller: &Caller, case: &Case) -> Result<Markup, HttpError> {
        let Some(kept) = &self.kept else { return Ok(Markup::default()) };
        let own_vote = state.engine.vote_of(&case.id, caller.voter(""), Some(kept.question.id))?;
        Ok(html! {
            form.row.vote #{ "vote-" (case.id) } method="post" action={ (kept.path) "/vote" } {
                input type="hidden" name="case" value=(case.id);
                input type="hidden" name="revision" value=(case.revision());
                @if case.fix.is_some() {
                    button.quiet name="helped" value="true" aria-pressed=(own_vote == Some(Vote::Helped)) { "This fixed it" }
                }
                button.quiet name="helped" value="false" aria-pressed=(own_vote == Some(Vote::DidNotHelp)) { "Not this" }
                @if own_vote.is_some() {
                    span.faint role="status" { "Thanks, that is noted." }
                }
            }
        })
    }

    fn sharing(&self, caller: &Caller) -> Markup {
        let Some(Kept { path, question, expires }) = &self.kept else {
            return html! { p.faint { "This answer has no address, so it cannot be shared or opened again." } };
        };
        html! {
            div.sharing {
                p.faint {
                    a href=(path) data-copy { "This answer's address" }
                    " works until " (expires.strftime("%F")) ". Anybody who has it can read these lines of the log, and the cases that they may see."
                }
                div.row {
                    @if caller.may_curate() {
                        a.button href={ "/teach?question=" (question.id.0) } { "Write a fix for this" }
                    }
                    @if caller.scope.audience == Audience::Staff {
                        a href={ (path) "?as=public" } { "See it as the public does" }
                    }
                    @if may_delete(caller, question) {
                        form method="post" action={ (path) "/delete" } { button.quiet { "Delete this answer" } }
                    }
                }
            }
        }
    }
}

fn may_delete(caller: &Caller, question: &Question) -> bool {
    caller.may_curate() || caller.asker() == question.origin.person
}

fn notices_and_hints(answer: &Answer) -> Markup {
    html! {
        @for notice in &answer.notices {
            p.warning { b { (notice.label()) ": " } (text::prose(&notice.text)) }
        }
        @if let Some(hint) = &answer.hang_hint {
            div.card { p { (text::prose(hint)) } }
        }
        @if let Some(hint) = &answer.exit_hint {
            div.card {
                h3 { (hint.label()) }
                p { (text::prose(&hint.meaning)) }
                p { (text::prose(&hint.next)) }
            }
        }
    }
}

fn what_to_do(answer: &Answer, caller: &Caller) -> Markup {
    html! {
        div.card {
            p { (answer.what_to_add()) }
            @if answer.support.is_some() {
                dl { (fact_list(&presentation::support(answer.support.as_ref()))) }
            }
            @if caller.name().is_none() {
                p.faint { "Only public cases were searched. Staff can " a href="/signin" data-returns { "sign in" } "." }
            }
        }
    }
}
