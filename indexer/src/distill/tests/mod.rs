//! Tests that distill small made-up threads. This file has the helpers and the tests of the built-in rules.

mod labels;
mod selections;
mod shared_keys;
mod weights;

use seenit_kb::{
    audience::SourceName,
    case::{Case, Caution},
    thread::{Post, Status, Thread},
};

use super::Distiller;

const REPORT: &str = "A: My job dies at start with:\n\nerror: cannot map the shared segment";

/// Makes a thread of posts that are written as "author: body". A star after the author marks the accepted answer.
fn thread(posts: &[&str]) -> Thread {
    let post = |text: &&str| {
        let (author, body) = text.split_once(": ").unwrap();
        Post {
            author: Some(author.trim_end_matches('*').to_owned()),
            accepted: author.ends_with('*'),
            body: body.to_owned(),
            ..Post::default()
        }
    };
    Thread { id: "1".to_owned(), posts: posts.iter().map(post).collect(), ..Thread::default() }
}

fn cases(thread: &Thread) -> Vec<Case> {
    Distiller::default().cases(&SourceName::local(), thread).into_iter().map(|(_, case)| case).collect()
}

/// Checks the cases of a thread, each of which is written as "outcome" or as "outcome post: fix".
#[track_caller]
fn check_thread(thread: &Thread, expected: &[&str]) {
    let show = |case: &Case| {
        case.fix.as_ref().map_or(case.outcome.to_string(), |fix| format!("{} {}: {}", case.outcome, fix.post, fix.text))
    };
    assert_eq!(cases(thread).iter().map(show).collect::<Vec<_>>(), expected);
}

/// Checks the cases of a thread in which `replies` follow [`REPORT`].
#[track_caller]
fn check(replies: &[&str], expected: &[&str]) {
    check_thread(&thread(&[&[REPORT], replies].concat()), expected);
}

#[test]
fn thanks_and_hopes_confirm_nothing() {
    for response in ["A: Thanks, I'll try.", "A: I hope that works.", "A: It works on one node."] {
        check(&["B: Try a larger segment.", response], &["suggested 1: Try a larger segment."]);
    }
    check(&["B: Try a larger segment.", "A: That worked, thanks!"], &["confirmed 1: Try a larger segment."]);
}

#[test]
fn quotes_greetings_signatures_and_footers_are_nobodys_fix() {
    let advice = "B: Hi Ann,\n\nOn Monday, A wrote:\n> My job dies at start with:\n\nTry a larger segment:\n\n> options(segment = 64)\n\n\
                  Regards,\nB\nSupport desk\n\n________________________\nusers mailing list";
    let outlook = "A: Thanks, I'll try.\n\n-----Original Message-----\nFrom: B\nSent: Monday\n\nThat worked for me, problem solved.";
    check(
        &[advice, outlook, "C: I am out of the office. Try again later."],
        &["suggested 1: Try a larger segment:\n\n> options(segment = 64)"],
    );
}

#[test]
fn an_attribution_in_any_language_is_known_by_its_time_and_address() {
    let advice =
        "B: Try a larger segment.\n\nDen tis 4 mars 2025 kl 09:12 A <a@example.org> skrev:\n> My job dies at start";
    check(&[advice], &["suggested 1: Try a larger segment."]);
}

#[test]
fn a_confirmation_goes_to_the_advice_that_it_takes_up() {
    let posts = [
        "B: Try raising kernel.shmmax with sysctl.",
        "C: You could reinstall the compiler.",
        "A: Thanks! Raising kernel.shmmax with sysctl worked.",
    ];
    let fix = cases(&thread(&[&[REPORT], &posts[..]].concat())).remove(0).fix.unwrap();
    assert!(fix.post != 2 && fix.text.contains("kernel.shmmax"), "{fix:?}");
}

#[test]
fn failed_advice_and_requests_are_kept_apart_from_the_fix() {
    let posts = [
        REPORT,
        "B: Which version is it? Try the -fast option.",
        "A: I still get the same error.",
        "B: Then set SHM_SIZE=64.",
        "A: That did the trick.",
    ];
    let case = cases(&thread(&posts)).remove(0);
    let texts =
        [&case.asked[0], &case.tried[0], &case.fix.unwrap(), &case.evidence.unwrap()].map(|quote| quote.text.clone());
    assert_eq!(
        texts,
        ["Which version is it?", "Try the -fast option.", "Then set SHM_SIZE=64.", "That did the trick."]
    );
    check(&["B: Try the -fast option.", "A: That didn't help."], &["unresolved"]);
    check(&["B: Could you send a stack trace?"], &["unresolved"]);
}

#[test]
fn askers_find_fixes_themselves_and_edit_them_in() {
    check(
        &["B: Which version is it?", "A: I figured it out. I had to clear /dev/shm, and now it works."],
        &["confirmed 2: I had to clear /dev/shm, and now it works."],
    );
    let edited = thread(&[&format!("{REPORT}\n\nEDIT: Solved it by clearing /dev/shm.")]);
    check_thread(&edited, &["confirmed 0: EDIT: Solved it by clearing /dev/shm."]);
    assert!(!cases(&edited)[0].problem.text.contains("EDIT"));
    check(
        &["A: As a workaround I switched to TCP, and now it works."],
        &["workaround 1: As a workaround I switched to TCP, and now it works."],
    );
}

#[test]
fn a_fix_without_a_method_is_none() {
    check(&["A: Fixed it, thanks."], &["unresolved"]);
    check(&["B: Try a larger segment.", "A: Never mind, I figured it out."], &["suggested 1: Try a larger segment."]);
}

#[test]
fn marks_count_but_closing_is_not_fixing() {
    check(&["B: Try this.", "C*: Set SHM_SIZE=64."], &["accepted 2: Set SHM_SIZE=64."]);
    check(&["B: Set SHM_SIZE=64.", "A*: That worked, thanks!"], &["confirmed 1: Set SHM_SIZE=64."]);
    let resolved =
        |replies: &[&str]| Thread { status: Some(Status::Resolved), ..thread(&[&[REPORT], replies].concat()) };
    check_thread(
        &resolved(&["B: Set SHM_SIZE=64.", "B: Closing this ticket. Feel free to reopen it."]),
        &["accepted 1: Set SHM_SIZE=64."],
    );
    check_thread(&resolved(&["B: Set SHM_SIZE=64.", "B: Closed for no response."]), &["suggested 1: Set SHM_SIZE=64."]);
    check_thread(&resolved(&["B: Please open a ticket with the vendor."]), &["unresolved"]);
}

#[test]
fn a_second_problem_is_a_second_case_with_its_own_error() {
    let next = "A: That worked, but now I get another error:\n\nKeyError: 'mesh'";
    let both =
        cases(&thread(&[REPORT, "B: Set SHM_SIZE=64.", next, "B: Add a mesh section.", "A: Thanks, that fixed it."]));
    let summary =
        |case: &Case| (case.problem.post, case.fix.as_ref().map(|fix| fix.post), case.signatures[0].text.clone());
    let expected =
        [(0, Some(1), "error: cannot map the shared segment".to_owned()), (2, Some(3), "KeyError: 'mesh'".to_owned())];
    assert_eq!(both.iter().map(summary).collect::<Vec<_>>(), expected);
    let later =
        "A: Now I have another problem. It runs successfully after I changed the mesh, but prints:\n\nKeyError: 'mesh'";
    check(&["B: Set SHM_SIZE=64.", "A: That worked.", later], &["confirmed 1: Set SHM_SIZE=64.", "unresolved"]);
    assert!(both[0].id != both[1].id && both[0].signatures.iter().all(|signature| !signature.text.contains("mesh")));
}

#[test]
fn the_fix_is_the_passage_that_matters_with_its_cause_version_and_cautions() {
    let aside = "Our cluster was bought some years ago and it has seen many kinds of jobs since then, large and small ones alike. ".repeat(4);
    let advice = format!(
        "B: {aside}\n\nThe problem is that old segments stay behind. This was fixed in version 4.1.2. Run this:\n\n```\nsudo rm -rf /dev/shm/job*\n\nls /dev/shm\n```\n\n{aside}"
    );
    let case = cases(&thread(&[REPORT, &advice, "A: That worked, thanks!"])).remove(0);
    let fix = case.fix.unwrap().text;
    assert!(fix.starts_with("The problem is") && fix.ends_with("ls /dev/shm\n```"), "{fix}");
    assert_eq!(
        (case.cause.unwrap().text.as_str(), case.fixed_in.as_deref()),
        ("The problem is that old segments stay behind.", Some("4.1.2"))
    );
    assert_eq!(case.cautions, [Caution::NeedsRoot, Caution::Destructive]);
}

#[test]
fn an_askers_own_way_confirms_nobodys_advice() {
    let own = "I managed to solve this by creating a symlink to the library.";
    check(&["B: Try reinstalling with another compiler.", &format!("A: {own}")], &[&format!("confirmed 2: {own}")]);
}

#[test]
fn a_helpers_success_is_never_the_askers_confirmation() {
    let replies =
        ["B: Try a larger limit.", "C: That worked for me.", "A: Thanks. The problem is solved, unlike before."];
    let case = cases(&thread(&[&[REPORT], &replies[..]].concat())).remove(0);
    assert_ne!(case.evidence.map(|evidence| evidence.post), Some(2));
}

#[test]
fn a_title_that_says_unsolved_is_no_mark_of_a_solution() {
    for title in ["[SOLVED] Job hangs", "Job hangs (fixed)", "Job hangs - solved"] {
        assert!(super::title_says_solved(title), "{title}");
    }
    for title in ["Job hangs [UNSOLVED]", "Job hangs [unresolved]", "[NOT SOLVED] Job hangs", "Job hangs, un-solved"] {
        assert!(!super::title_says_solved(title), "{title}");
    }
}
