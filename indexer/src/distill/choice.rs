//! The choice of a problem's outcome and fix, and the marks by which people say that a problem is solved.

use seenit_kb::{
    case::Outcome,
    thread::{Status, Thread},
};
use seenit_logs::patterns;

use super::{acts::Act, problems::ProblemTurns, substance::has_substance, turn::Turn};

const CLOSING_ACTS: [Act; 4] = [Act::ClosesOrRedirects, Act::ClosesForInactivity, Act::Declines, Act::Succeeds];

patterns! {
    /// A title to which somebody added that the problem is solved, as in `[SOLVED] Job hangs`.
    SOLVED_TITLE = r"(?i:[\[(] ?(?:solved|resolved|fixed) ?[\])]|^(?:solved|resolved)\b|[-:] ?solved\W*$)";
    /// A title that ends in "solved" to say the opposite.
    UNSOLVED_TITLE = r"(?i:\b(?:not|un)[- ]solved)";
}

/// What became of one problem. Posts are named by their position, from 0, in the view that is being distilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixChoice {
    pub outcome: Outcome,
    /// The post that holds the fix.
    pub fix: Option<usize>,
    /// The post that says that the fix worked. It may be the post that holds the fix.
    pub confirmation: Option<usize>,
}

/// Tells whether somebody added to a title that the problem is solved.
pub fn title_says_solved(title: &str) -> bool {
    SOLVED_TITLE.is_match(title) && !UNSOLVED_TITLE.is_match(title)
}

/// Tells whether a person marked the thread as solved, by its status or its title.
pub fn is_marked_solved(thread: &Thread) -> bool {
    thread.status == Some(Status::Resolved) || title_says_solved(&thread.title)
}

/// Tells whether a person marked the thread as solved, or a post of the problem as the answer.
pub fn has_solved_mark(thread: &Thread, problem: ProblemTurns<'_>) -> bool {
    is_marked_solved(thread) || problem.turns.iter().any(|turn| turn.post.accepted)
}

/// Finds the first reply that a person marked as the answer and that does hold an answer, and returns its index.
pub fn find_marked_answer(problem: ProblemTurns<'_>) -> Option<usize> {
    // People also mark an asker's "thanks, that worked" and a helpdesk's closing note.
    let is_thanks_or_closing =
        |turn: &Turn<'_>| !has_substance(turn) && (problem.is_by_asker(turn) || turn.acts.has_any(&CLOSING_ACTS));
    let (index, _) = problem.replies().find(|(_, turn)| turn.post.accepted && !is_thanks_or_closing(turn))?;
    Some(index)
}
