//! Tests of making cases from what a language model has picked.

use jiff::Timestamp;
use proptest::{prelude::*, test_runner::RngSeed};
use seenit_kb::{
    audience::{SourceName, View},
    case::{
        Case,
        Outcome::{self, Accepted, Confirmed, Suggested, Unresolved, Workaround},
    },
    correction::{Correction, Edit, Wording},
    post_id::PostIds,
    selection::{SelectedProblem, Selection},
    thread::{Status, Thread},
};

use super::{REPORT, cases, thread};
use crate::distill::{Distiller, Reviews, Transcript};

/// Returns a thread whose confirmation the built-in phrases cannot read. Its sentences have the numbers 1 to 9.
fn german_thread() -> Thread {
    thread(&[
        REPORT,
        "B: Versuch es mit einem größeren Segment.",
        "A: Das ändert leider nichts.",
        "C: Das Limit des Kernels ist zu klein. Setze es herauf:\n\n```\nsudo sysctl -w kernel.shmmax=64\nsudo sysctl -p\n```",
        "A: Danke, damit läuft es jetzt.",
    ])
}

/// Returns a thread with two problems, of which the rules see one. The second starts with sentence 5.
fn thread_with_two_problems() -> Thread {
    let next = "A: Das hilft. Nun fehlt aber das Gitter.";
    thread(&[REPORT, "B: Set SHM_SIZE=64.", next, "B: Add a mesh section.", "A: Jetzt geht alles."])
}

fn picked(outcome: Outcome, fix: &[usize], evidence: &[usize]) -> SelectedProblem {
    let (fix, evidence) = (fix.to_vec(), evidence.to_vec());
    SelectedProblem { start: 1, error: Vec::new(), tried: Vec::new(), cause: Vec::new(), fix, evidence, outcome }
}

fn two_problems() -> Vec<SelectedProblem> {
    vec![picked(Confirmed, &[3], &[4]), SelectedProblem { start: 5, ..picked(Confirmed, &[6], &[7]) }]
}

fn reviews(seen: &Thread, problems: Vec<SelectedProblem>) -> Reviews {
    let selection = Selection { model: "reader".to_owned(), transcript: Transcript::of(seen).hash(), problems };
    Reviews { selections: vec![selection], corrections: Vec::new() }
}

fn cases_in(view: View, thread: &Thread, reviews: &Reviews) -> Vec<Case> {
    let cases = Distiller::default().reviewed_cases(&SourceName::local(), thread, reviews);
    cases.into_iter().filter(|(other, _)| *other == view).map(|(_, case)| case).collect()
}

fn first_case(thread: &Thread, problem: SelectedProblem) -> Case {
    cases_in(View::Whole, thread, &reviews(thread, vec![problem])).remove(0)
}

/// Checks the outcome of a thread's first case, and the post that holds its fix.
#[track_caller]
fn check(thread: &Thread, problem: SelectedProblem, outcome: Outcome, fix_post: Option<usize>) {
    let case = first_case(thread, problem);
    assert_eq!((case.outcome, case.fix.map(|fix| fix.post)), (outcome, fix_post));
}

#[test]
fn the_picked_sentences_are_quoted_and_a_line_brings_its_whole_block() {
    let thread = german_thread();
    let case =
        first_case(&thread, SelectedProblem { tried: vec![3], cause: vec![5], ..picked(Confirmed, &[6, 7], &[9]) });
    assert_eq!((&case.id, case.outcome, case.chosen_by.as_deref()), (&cases(&thread)[0].id, Confirmed, Some("reader")));
    assert_eq!(case.fix.unwrap().text, "Setze es herauf:\n\n```\nsudo sysctl -w kernel.shmmax=64\nsudo sysctl -p\n```");
    assert_eq!(case.cause.unwrap().text, "Das Limit des Kernels ist zu klein.");
    assert_eq!(case.tried[0].text, "Versuch es mit einem größeren Segment.");
    assert_eq!(case.evidence.unwrap().text, "Danke, damit läuft es jetzt.");
    assert!(!case.cautions.is_empty());
}

#[test]
fn chinese_sentences_are_told_apart() {
    let thread = thread(&[REPORT, "B: 你好。请增大共享内存。", "A: 谢谢！现在可以了。"]);
    let case = first_case(&thread, picked(Confirmed, &[4], &[6]));
    assert_eq!([case.fix.unwrap().text, case.evidence.unwrap().text], ["请增大共享内存。", "现在可以了。"]);
}

#[test]
fn a_solved_outcome_takes_the_askers_words_after_the_advice() {
    let thread = german_thread();
    check(&thread, picked(Workaround, &[7], &[9]), Workaround, Some(3));
    for evidence in [&[][..], &[5], &[4], &[1], &[99]] {
        check(&thread, picked(Confirmed, &[7], evidence), Suggested, Some(3));
    }
    check(&thread, picked(Confirmed, &[], &[9]), Unresolved, None);
    check(&thread, picked(Unresolved, &[7], &[9]), Unresolved, None);
    check(&thread, picked(Suggested, &[1], &[]), Unresolved, None);
}

#[test]
fn words_that_plainly_say_otherwise_confirm_nothing() {
    for response in ["A: That did not help.", "A: I will try that tomorrow."] {
        check(&thread(&[REPORT, "B: Set SHM_SIZE=64.", response]), picked(Confirmed, &[3], &[4]), Suggested, Some(1));
    }
}

#[test]
fn a_report_a_question_output_and_what_is_taken_back_confirm_nothing() {
    check(&german_thread(), picked(Confirmed, &[1], &[2]), Unresolved, None);
    for responses in [
        &["A: Wo setze ich das?"][..],
        &["A: ```\nrank 0 of 4\n```"],
        &["A: That worked, thanks!", "A: I spoke too soon, the error is back."],
    ] {
        let thread = thread(&[&[REPORT, "B: Set SHM_SIZE=64."], responses].concat());
        check(&thread, picked(Confirmed, &[3], &[4]), Suggested, Some(1));
    }
}

#[test]
fn accepted_takes_a_persons_mark() {
    check(&german_thread(), picked(Accepted, &[7], &[]), Suggested, Some(3));
    let resolved = Thread { status: Some(Status::Resolved), ..german_thread() };
    check(&resolved, picked(Accepted, &[7], &[]), Accepted, Some(3));
}

#[test]
fn a_post_that_is_marked_as_the_answer_stays_the_fix() {
    let mut thread = german_thread();
    thread.posts[3].accepted = true;
    check(&thread, picked(Suggested, &[3, 7], &[]), Accepted, Some(3));
    assert_eq!(first_case(&thread, picked(Confirmed, &[3], &[9])), cases(&thread)[0]);
}

#[test]
fn the_picked_error_leads_the_signatures() {
    let errors = ["error: cannot open the mesh cache", "fatal: licence server refused the checkout"];
    let thread = thread(&[&format!("A: ```\n{}\n```", errors.join("\nstep two\n")), "B: Try again."]);
    for (number, error) in [(1, errors[0]), (3, errors[1])] {
        let case = first_case(&thread, SelectedProblem { error: vec![number], ..picked(Unresolved, &[], &[]) });
        assert_eq!(case.signatures[0].example, error);
    }
}

#[test]
fn a_selection_is_not_used_once_the_thread_has_other_words() {
    let reviews = reviews(&german_thread(), vec![picked(Confirmed, &[7], &[9])]);
    let mut thread = german_thread();
    thread.posts[4].body = "Nein, es läuft nicht.".to_owned();
    assert_eq!(cases_in(View::Whole, &thread, &reviews), cases(&thread));
}

#[test]
fn what_was_picked_with_an_internal_note_in_sight_does_not_shape_the_public_case() {
    let mut thread = german_thread();
    thread.posts[1].internal = true;
    let reviews = reviews(&thread, vec![picked(Confirmed, &[7], &[9])]);
    assert_eq!(cases_in(View::Staff, &thread, &reviews)[0].outcome, Confirmed);
    assert_eq!(cases_in(View::Public, &thread, &reviews), cases(&thread.public_view().unwrap()));
}

#[test]
fn staff_have_a_case_for_each_problem_that_was_found_in_the_public_view() {
    let public = thread_with_two_problems();
    let mut thread = public.clone();
    thread.posts.insert(1, super::thread(&["C: Which queue is this?"]).posts.remove(0));
    thread.posts[1].internal = true;
    let reviews = reviews(&public, two_problems());
    let ids = |view| cases_in(view, &thread, &reviews).into_iter().map(|case| case.id).collect::<Vec<_>>();
    assert_eq!(ids(View::Public).len(), 2);
    assert_eq!(ids(View::Staff), ids(View::Public));
}

#[test]
fn a_correction_wins_and_stays_with_its_problem_when_the_selection_goes() {
    let thread = thread_with_two_problems();
    assert_eq!(cases(&thread).len(), 1);
    let mut reviews = reviews(&thread, two_problems());
    reviews.corrections.push(Correction {
        problem: PostIds::of(&thread).id(2),
        last_post: Some(PostIds::of(&thread).id(4)),
        edit: Edit::RewriteFix(Wording { text: "Name a mesh file.".to_owned(), is_public: true }),
        by: "staff".to_owned(),
        time: Timestamp::UNIX_EPOCH,
    });
    let corrected = |reviews: &Reviews| -> Vec<bool> {
        cases_in(View::Whole, &thread, reviews).iter().map(|case| case.corrected.is_some()).collect()
    };
    assert_eq!(corrected(&reviews), [false, true]);
    reviews.selections.clear();
    assert_eq!(corrected(&reviews), [false, true]);
}

#[test]
fn a_retired_case_stays_whole_however_the_thread_is_split_later() {
    let thread = thread_with_two_problems();
    let ids = PostIds::of(&thread);
    let mut reviews = reviews(&thread, two_problems());
    reviews.corrections.push(Correction {
        problem: ids.id(0),
        last_post: Some(ids.id(4)),
        edit: Edit::Retire(Wording { text: "That cluster is gone.".to_owned(), is_public: true }),
        by: "staff".to_owned(),
        time: Timestamp::UNIX_EPOCH,
    });
    let retired: Vec<bool> =
        cases_in(View::Whole, &thread, &reviews).iter().map(|case| case.retired.is_some()).collect();
    assert_eq!(retired, [true]);
}

fn any_problem() -> impl Strategy<Value = SelectedProblem> {
    let numbers = || prop::collection::vec(0..14usize, 0..4);
    let outcomes = prop::sample::select(Outcome::ALL.to_vec());
    (0..14usize, [numbers(), numbers(), numbers(), numbers(), numbers()], outcomes).prop_map(
        |(start, [error, tried, cause, fix, evidence], outcome)| SelectedProblem {
            start,
            error,
            tried,
            cause,
            fix,
            evidence,
            outcome,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_quote_only_what_people_wrote(problems in prop::collection::vec(any_problem(), 0..4)) {
        let mut thread = german_thread();
        thread.posts[0].body += "\n\nEDIT: Solved it by clearing /dev/shm.";
        let cases = cases_in(View::Whole, &thread, &reviews(&thread, problems));
        prop_assert_eq!(cases[0].problem.post, 0);
        for case in cases {
            prop_assert!(case.quotes().all(|quote| thread.posts[quote.post].body.contains(&quote.text)));
            prop_assert_eq!(case.fix.is_none(), case.outcome == Unresolved);
            let is_confirmed_by_asker = case.evidence.is_some_and(|evidence| evidence.author == case.problem.author);
            prop_assert_eq!(case.outcome.is_solved(), is_confirmed_by_asker);
        }
    }
}
