//! Splits a conversation where it moves on to another problem.
//!
//! That happens in two ways. The asker reports success and then a new error, or a newcomer brings another error after
//! the asker has left. In both, the turn must show an error that the current problem's report did not.
//!
//! Whoever reports a problem is its *asker*, and everybody else is a *helper*.

use std::cell::LazyCell;

use seenit_logs::{Fingerprint, LogReader, Signature, SignatureKind};

use super::{acts::Act, turn::Turn};

/// A thread gives this many cases at most. The last one takes all the remaining turns.
pub const MAX_PROBLEMS: usize = 5;
/// A turn that comes more turns than this after another is no response to it. That bounds the work on a long thread.
const MAX_RESPONSE_DISTANCE: usize = 200;

/// The consecutive turns that discuss one problem. There is at least one, and the first reports the problem.
///
/// An *index* counts within these turns, while a *position* counts the posts of the thread.
#[derive(Clone, Copy)]
pub struct ProblemTurns<'a> {
    pub turns: &'a [Turn<'a>],
}

/// Splits a conversation's turns into problems, in order.
pub fn split<'a>(turns: &'a [Turn<'a>], reader: &LogReader) -> Vec<ProblemTurns<'a>> {
    if turns.is_empty() {
        return Vec::new();
    }
    let mut problems = Vec::new();
    let mut rest = ProblemTurns { turns };
    while problems.len() + 1 < MAX_PROBLEMS {
        let Some(next_start) = start_of_next_problem(rest, reader) else { break };
        // "That worked, but now ..." ends one problem and starts the next, so that turn is in both.
        let end = if first_success(rest) == Some(next_start) { next_start + 1 } else { next_start };
        problems.push(ProblemTurns { turns: &rest.turns[..end] });
        rest = ProblemTurns { turns: &rest.turns[next_start..] };
    }
    problems.push(rest);
    problems
}

impl<'a> ProblemTurns<'a> {
    /// Returns the turn that reports the problem.
    pub fn report(self) -> &'a Turn<'a> {
        &self.turns[0]
    }

    pub fn is_by_asker(self, turn: &Turn<'_>) -> bool {
        let report = self.report();
        turn.position == report.position || turn.post.same_author(report.post)
    }

    /// Tells whether a turn is the asker's or has no author. Where authors are missing, anybody may be the asker.
    pub fn may_be_by_asker(self, turn: &Turn<'_>) -> bool {
        self.is_by_asker(turn) || turn.post.author.is_none()
    }

    /// Returns the turns after the report that have words of their own, with their indexes.
    pub fn replies(self) -> impl Iterator<Item = (usize, &'a Turn<'a>)> {
        self.spoken_turns_after(0)
    }

    /// Returns the replies that are not the asker's, with their indexes.
    pub fn helper_replies(self) -> impl Iterator<Item = (usize, &'a Turn<'a>)> {
        self.replies().filter(move |(_, turn)| !self.is_by_asker(turn))
    }

    /// Returns the asker's response to the turn at `index`, which is the next turn that may be theirs, with its index.
    pub fn response_to(self, index: usize) -> Option<(usize, &'a Turn<'a>)> {
        self.spoken_turns_after(index).take(MAX_RESPONSE_DISTANCE).find(|(_, turn)| self.may_be_by_asker(turn))
    }

    /// Tells whether the author of the turn at `index` wrote none of the turns before it.
    pub fn is_by_newcomer(self, index: usize) -> bool {
        self.turns[index].turns_since_author.is_none_or(|distance| distance > index)
    }

    /// Returns the index of the turn for the post at `position`. Where the opening post makes two turns, this is the
    /// solution that was edited into it.
    pub fn index_of_post(self, position: usize) -> Option<usize> {
        self.turns.iter().rposition(|turn| turn.position == position)
    }

    fn spoken_turns_after(self, index: usize) -> impl Iterator<Item = (usize, &'a Turn<'a>)> {
        self.turns.iter().enumerate().skip(index + 1).filter(|(_, turn)| !turn.text().is_empty())
    }
}

/// Returns the index of the first reply in which the asker says outright that it works.
fn first_success(problem: ProblemTurns<'_>) -> Option<usize> {
    let (index, _) = problem.replies().find(|(_, turn)| problem.is_by_asker(turn) && turn.acts.has(Act::Succeeds))?;
    Some(index)
}

/// Returns the index of the first reply that reports another problem than the first turn does.
fn start_of_next_problem(problem: ProblemTurns<'_>, reader: &LogReader) -> Option<usize> {
    // An accepted answer says that everything up to it is one problem. So does a solution in the opening post.
    let last_accepted =
        problem.turns.iter().rposition(|turn| turn.post.accepted || turn.is_edit_of_opening_post()).unwrap_or(0);
    let askers_last =
        problem.replies().filter(|(_, turn)| problem.may_be_by_asker(turn)).last().map_or(0, |(index, _)| index);
    let known_errors: LazyCell<Vec<Fingerprint>, _> =
        LazyCell::new(|| errors_in(problem.report(), reader).map(|error| error.fingerprint).collect());
    let mut is_solved = false;
    for (index, turn) in problem.replies() {
        let reads_as_new_problem = if problem.is_by_asker(turn) {
            is_solved |= turn.acts.has(Act::Succeeds);
            is_solved && turn.acts.has_any(&[Act::RaisesAnother, Act::Contrasts]) && !turn.acts.has(Act::HasSameProblem)
        } else {
            index >= askers_last && is_newcomers_plea(problem, index)
        };
        if reads_as_new_problem && index > last_accepted && shows_new_error(turn, &known_errors, reader) {
            return Some(index);
        }
    }
    None
}

/// Tells whether the turn at `index` is a newcomer's plea for help.
fn is_newcomers_plea(problem: ProblemTurns<'_>, index: usize) -> bool {
    let acts = problem.turns[index].acts;
    let seeks_help = acts.has_any(&[Act::HasSameProblem, Act::Asks]) && !acts.has_any(&[Act::Advises, Act::Requests]);
    let is_first_reply = index == 1;
    seeks_help && !is_first_reply && problem.is_by_newcomer(index)
}

/// Tells whether the leading error of `turn` is a specific one that is not among the `known` ones.
fn shows_new_error(turn: &Turn<'_>, known: &[Fingerprint], reader: &LogReader) -> bool {
    let Some(leading) = errors_in(turn, reader).next() else { return false };
    // Many unrelated failures print a weak line, so it is no sign of a new problem. An exit status does count.
    if leading.weak && leading.kind != SignatureKind::Exit {
        return false;
    }
    !known.contains(&leading.fingerprint)
}

/// Returns the signatures of a turn that are errors, best first.
fn errors_in(turn: &Turn<'_>, reader: &LogReader) -> impl Iterator<Item = Signature> {
    let signatures = reader.read_text(turn.text()).signatures;
    signatures
        .into_iter()
        .filter(|signature| !matches!(signature.kind, SignatureKind::LastLine | SignatureKind::Warning))
}
