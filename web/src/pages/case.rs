//! The page of one case: its fix and its errors, the buttons for voting, and its whole thread.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};
use seenit_engine::presentation;
use seenit_kb::{
    case::{Case, Original},
    id::CaseId,
    thread::Thread,
    vote::Votes,
};
use seenit_logs::text::short_line;

use super::{
    components::{case_facts, case_path, caveats, external_link, fact_list},
    curate, form, layout,
    lengths::{MAX_ENVIRONMENT_CHARS, MAX_ERROR_CHARS, MAX_TAB_TITLE_CHARS, MAX_TITLE_CHARS},
    posts, quotes,
};
use crate::{
    body::{FormBody, LimitedBody},
    caller::Caller,
    error::HttpError,
    fields::Fields,
    operations::{self, Feedback},
    state::AppState,
};

/// How many of a case's errors are listed above its thread.
const MAX_LISTED_ERRORS: usize = 3;

/// Handles `GET /cases/{id}`.
pub async fn page(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    Path(id): Path<String>,
    query: Fields,
) -> Result<Response, HttpError> {
    // A link must not be able to fill in the forms.
    let fields = Fields::default().with("as", query.text("as")).with("change", query.text("change"));
    state.run_read(move |state| case_page(state, &caller, &id, &fields)).await
}

/// Handles `POST /cases/{id}/curate`.
pub async fn curate(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    Path(id): Path<String>,
    LimitedBody(body): FormBody,
) -> Result<Response, HttpError> {
    let author = caller.require_curator()?;
    let mut fields = Fields::parse(&body);
    let changing = state.run_write(move |state| {
        match curate::apply(&state.engine, author, &CaseId::from_input(&id), &mut fields) {
            Err(error) if error.is_about_input() => {
                fields.problem = Some(error);
                case_page(state, &caller, &id, &fields)
            }
            result => Ok(result?.into_response()),
        }
    });
    changing.await
}

/// Handles `POST /vote`.
pub async fn vote(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    LimitedBody(body): FormBody,
) -> Result<Redirect, HttpError> {
    caller.require_writer()?;
    let feedback: Feedback = serde_urlencoded::from_bytes(&body).map_err(HttpError::bad_request)?;
    let id = CaseId::from_input(&feedback.case);
    state.run_activity(move |state| operations::vote(state, &caller, &feedback)).await?;
    // The vote succeeds only for the id of a case, so the id is safe to put into a URL.
    Ok(Redirect::to(&format!("{}#vote", case_path(&id))))
}

/// `id` is that of a case, or the one in an article's front matter.
fn case_page(state: &AppState, caller: &Caller, id: &str, fields: &Fields) -> Result<Response, HttpError> {
    let scope = fields.viewing_scope(caller);
    let is_preview = scope != caller.scope;
    let Some((case, thread)) = state.engine.discussion(&CaseId::from_input(id), &scope)? else {
        if let Some(article) = state.engine.article(id.trim(), &scope)? {
            return Ok(Redirect::to(&case_path(&article.id)).into_response());
        }
        return Err(HttpError::NotFound("case"));
    };
    let for_staff = if caller.sees_everything() && !is_preview {
        curate::section(&state.engine, caller, &case, &thread, fields)?
    } else {
        Markup::default()
    };
    let replacement = if case.is_article { state.engine.article(&case.thread, &scope)? } else { None };
    let content = html! {
        div.medium {
            @if is_preview {
                p.warning { "This is the case as the public sees it. " a href=(case_path(&case.id)) { "See it as staff" } }
            }
            (form::problem(fields))
            (header(&case, replacement.filter(|replacement| replacement.id != case.id).as_ref()))
            (summary(&case, &thread))
            @if caller.may_vote() && !is_preview && case.may_answer() {
                (vote_form(&case, state.engine.votes(&case.id)?))
            }
            (for_staff)
            (posts::render(&case, &thread))
        }
    };
    Ok(form::respond(fields, layout::page(&short_line(&case.title, MAX_TAB_TITLE_CHARS), None, caller, content)))
}

fn header(case: &Case, replacement: Option<&Case>) -> Markup {
    html! {
        h1 { (short_line(&case.title, MAX_TITLE_CHARS)) }
        p.facts {
            (case_facts(case))
            span { a href=(case_path(&case.id)) data-copy { "case " (case.id) } }
            @if case.is_article && !case.is_attached_error() && !case.is_documentation {
                span { "article " (short_line(&case.thread, MAX_TAB_TITLE_CHARS)) }
            }
            (external_link(case.url.as_deref(), "the original"))
        }
        (caveats(&presentation::caveats(case)))
        @if let Some(Original::Case(id)) = &case.duplicate_of {
            p.warning { "The same problem is dealt with in " a href=(case_path(id)) { "case " (id) } "." }
        }
        @if let Some(own) = replacement {
            p.warning { "Answers show " a href=(case_path(&own.id)) { "this site's own article" } " in its place." }
        }
    }
}

/// Renders the fix, the leading errors and the environment.
fn summary(case: &Case, thread: &Thread) -> Markup {
    // An article's fix is one of the sections below, and is not repeated unless a curator has corrected it.
    let shows_fix = thread.article.is_none() || case.is_documentation || case.corrected.is_some();
    let errors: Vec<_> = case.signatures.iter().filter(|signature| !signature.weak).take(MAX_LISTED_ERRORS).collect();
    let products: Vec<_> = case.environment.iter().map(ToString::to_string).collect();
    html! {
        @if shows_fix {
            @for quote in presentation::quotes(case) {
                (quotes::whole(case, &quote))
            }
        }
        dl {
            (fact_list(&presentation::support(case.support.as_ref())))
            @if !errors.is_empty() {
                dt { "Errors" }
                dd {
                    @for error in errors {
                        div { code { (short_line(&error.text, MAX_ERROR_CHARS)) } }
                    }
                }
            }
            @if !products.is_empty() {
                dt { "Setup" }
                dd { (short_line(&products.join(", "), MAX_ENVIRONMENT_CHARS)) }
            }
        }
    }
}

fn vote_form(case: &Case, votes: Votes) -> Markup {
    html! {
        form.row.vote #vote method="post" action="/vote" {
            input type="hidden" name="case" value=(case.id);
            @if case.fix.is_some() {
                button.quiet name="helped" value="true" { "This fixed it · " (votes.helped) }
            }
            button.quiet name="helped" value="false" { "Not this · " (votes.did_not_help) }
        }
    }
}
