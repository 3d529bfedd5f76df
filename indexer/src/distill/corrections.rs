//! Applies what staff have decided to a freshly distilled case.
//!
//! Corrections are stored beside the thread and applied each time it is distilled, so they outlast new posts and better
//! rules. They are applied to each view apart, and must bring nothing internal into the public one.

use std::ops::RangeInclusive;

use seenit_kb::{
    audience::View,
    case::{Case, Original, Outcome, Quote},
    correction::{Correction, Edit, Wording},
    id::PostId,
    post_id::PostIds,
    thread::Thread,
};

use super::{assembly::quote, cautions, conversation, passage::Passage};

/// Returns `correction` with its chosen post named by the id that the post has at present.
///
/// This needs the whole thread. In the public view, a chosen internal post would look like an edit of a public one.
pub fn with_present_ids(correction: &Correction, thread: &Thread) -> Correction {
    let mut correction = correction.clone();
    if let Edit::ChooseFix(chosen) = &mut correction.edit {
        let ids = PostIds::of(thread);
        if let Some(position) = ids.follow(chosen) {
            *chosen = ids.id(position);
        }
    }
    correction
}

/// Returns the positions of the posts that `correction` keeps together as one case.
pub fn span_of(correction: &Correction, ids: &PostIds<'_>) -> Option<RangeInclusive<usize>> {
    let last = ids.position_of(correction.last_post.as_ref()?);
    let first = ids.position_of(&correction.problem)?;
    Some(first..=last.unwrap_or(first).max(first))
}

/// Applies `correction` to the one of `cases` that it is about. `thread` holds only the posts of `view`.
pub fn apply(correction: &Correction, cases: &mut [Case], thread: &Thread, ids: &PostIds<'_>, view: View) {
    let Some(position) = ids.position_of(&correction.problem) else { return };
    // A post that ends one problem and reports the next is in both cases, and stands for the later one.
    let Some(case) = cases.iter_mut().rfind(|case| case.posts.contains(&position)) else { return };
    match &correction.edit {
        Edit::MergeInto(original) => case.duplicate_of = Some(Original::Case(original.clone())),
        Edit::Retire(reason) => case.retired = Some(readable_text(reason, view).unwrap_or_default()),
        Edit::ChooseFix(post_id) => {
            let fix = chosen_fix(post_id, case, thread, ids);
            replace_fix(case, fix, correction);
        }
        Edit::RewriteFix(wording) => {
            let fix = readable_text(wording, view).map(|text| rewritten_fix(text, case, correction));
            replace_fix(case, fix, correction);
        }
    }
}

/// Returns the words of staff, or `None` if the readers of `view` may not see them.
fn readable_text(wording: &Wording, view: View) -> Option<String> {
    if view == View::Public && !wording.is_public {
        return None;
    }
    Some(wording.text.clone())
}

/// Quotes the post that staff chose, or returns `None` if it is not in this view.
fn chosen_fix(post_id: &PostId, case: &Case, thread: &Thread, ids: &PostIds<'_>) -> Option<Quote> {
    // Where staff agree with the distiller, its passage stays.
    if case.fix.as_ref().is_some_and(|fix| fix.post_id == *post_id) {
        return case.fix.clone();
    }
    let position = ids.position_of(post_id)?;
    Some(quote(thread, ids, whole_post(thread, position)))
}

/// Returns the own words of the post at `position`, or its whole body if it has none.
fn whole_post(thread: &Thread, position: usize) -> Passage {
    match conversation::read_turns(thread).get(position) {
        Some(turn) if !turn.text().is_empty() => Passage::whole(turn),
        _ => Passage { position, text: thread.posts[position].body.clone() },
    }
}

/// Makes a quote of a fix that staff wrote. It stands in no post, so it takes the position of the problem.
fn rewritten_fix(text: String, case: &Case, correction: &Correction) -> Quote {
    Quote {
        post: case.problem.post,
        post_id: PostId::rewritten(),
        author: Some(correction.by.clone()),
        created: Some(correction.time),
        text,
        ..Quote::default()
    }
}

/// Gives a case the fix that staff decided on. `fix` is `None` where this view may not show it.
fn replace_fix(case: &mut Case, fix: Option<Quote>, correction: &Correction) {
    if fix != case.fix {
        // These spoke for the replaced fix.
        case.also.clear();
        case.evidence = None;
        case.change = None;
        case.fixed_in = None;
        case.reproduced = None;
    }
    if let Some(fix) = &fix {
        case.outcome = Outcome::Accepted;
        case.corrected = Some(correction.time);
        let remedy: Vec<&str> = [fix].into_iter().chain(&case.also).map(|part| part.text.as_str()).collect();
        case.cautions = cautions::of(&remedy.join("\n"));
        case.tried.retain(|tried| tried.post_id != fix.post_id);
    } else {
        // Where the new fix may not be shown, the old one is still known to be wrong.
        case.outcome = Outcome::Unresolved;
        case.corrected = None;
        case.cautions.clear();
    }
    // A fix from staff overrules the source's mark as a duplicate, but not a merge that staff made.
    if matches!(case.duplicate_of, Some(Original::Thread(_))) {
        case.duplicate_of = None;
    }
    case.fix = fix;
}
