//! Tests of posts that have no id and share an author and a day, and so have the same key.

use foldhash::HashSet;
use jiff::Timestamp;
use seenit_kb::{
    audience::{SourceName, View},
    correction::{Correction, Edit},
    post_id::PostIds,
    thread::Thread,
};

use super::{REPORT, cases, thread};
use crate::distill::{Distiller, Reviews};

const FIRST: &str = "Try a larger segment.";
const SECOND: &str = "Try the -fast option.";
const THIRD: &str = "Set SHM_SIZE=64.";
const NOTE: &str = "Internal: restart the broken node.";

fn written_on_one_day(mut thread: Thread) -> Thread {
    for post in &mut thread.posts {
        post.created = Some("2024-03-01T00:00:00Z".parse().unwrap());
    }
    thread
}

/// Has one helper write `replies` on one day, and staff choose `chosen` among them. Checks the fix of each view.
#[track_caller]
fn check_chosen_fix(replies: &[&str], chosen: &str, expected: &[(View, Option<&str>)]) {
    let replies: Vec<String> = replies.iter().map(|reply| format!("B: {reply}")).collect();
    let posts: Vec<&str> = [REPORT].into_iter().chain(replies.iter().map(String::as_str)).collect();
    let mut thread = written_on_one_day(thread(&posts));
    for post in &mut thread.posts {
        post.internal = post.body == NOTE;
    }
    let ids = PostIds::of(&thread);
    let position = thread.posts.iter().position(|post| post.body == chosen).unwrap();
    let edit = Edit::ChooseFix(ids.reference(position));
    let correction =
        Correction { problem: ids.id(0), last_post: None, edit, by: "staff".to_owned(), time: Timestamp::UNIX_EPOCH };

    let cases = Distiller::default().reviewed_cases(
        &SourceName::local(),
        &thread,
        &Reviews { corrections: vec![correction], ..Reviews::default() },
    );
    let fixes: Vec<_> =
        cases.iter().map(|(view, case)| (*view, case.fix.as_ref().map(|fix| fix.text.as_str()))).collect();
    assert_eq!(fixes, expected);
}

#[test]
fn a_correction_gets_the_very_post_that_it_chose() {
    for chosen in [FIRST, SECOND, THIRD] {
        check_chosen_fix(&[FIRST, SECOND, THIRD], chosen, &[(View::Whole, Some(chosen))]);
    }
}

#[test]
fn an_internal_note_does_not_shift_the_chosen_post_in_either_view() {
    for replies in [[NOTE, FIRST, SECOND, THIRD], [FIRST, SECOND, NOTE, THIRD], [FIRST, SECOND, THIRD, NOTE]] {
        for chosen in [FIRST, THIRD] {
            check_chosen_fix(&replies, chosen, &[(View::Staff, Some(chosen)), (View::Public, Some(chosen))]);
        }
    }
}

#[test]
fn the_public_view_takes_no_other_post_for_a_chosen_internal_note() {
    let replies: [&[&str]; 3] = [&[NOTE, FIRST], &[FIRST, NOTE], &[FIRST, SECOND, NOTE, THIRD]];
    for replies in replies {
        check_chosen_fix(replies, NOTE, &[(View::Staff, Some(NOTE)), (View::Public, None)]);
    }
}

#[test]
fn two_problems_of_one_thread_never_share_a_case_id() {
    let mesh = "A: That worked, but now I get another error:\n\nKeyError: 'mesh'";
    let solver = "A: That worked, but now I get another error:\n\nValueError: unknown solver";
    let advice = "B: Add the missing section.";
    let thread = written_on_one_day(thread(&[REPORT, advice, mesh, advice, solver, advice, mesh, advice, solver]));
    let ids = PostIds::of(&thread);
    assert_eq!(ids.key(2), ids.key(4));

    let cases = cases(&thread);
    assert_eq!(cases.iter().map(|case| case.problem.post).collect::<Vec<_>>(), [0, 2, 4, 6, 8]);
    assert_eq!(cases.iter().map(|case| &case.id).collect::<HashSet<_>>().len(), cases.len());
}
