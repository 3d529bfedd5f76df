//! The built-in choice of a problem's outcome, its fix and its confirmation.
//!
//! The models supply probabilities: `confirmation` says which turn reports that the problem is solved, and `remedy` ranks
//! the turns that may hold the fix. The rules here decide which turns are eligible at all, and how much may be claimed.
//! They try three kinds of evidence, strongest first:
//!
//! 1. A person marked a reply as the answer. The outcome is `accepted`.
//! 2. The asker says that it works, and it is clear enough which turn they mean. The outcome is `confirmed` or
//!    `workaround`.
//! 3. A reply offers something that the asker did not refute. The outcome is `suggested`, or `accepted` if the thread
//!    is marked as solved and that mark speaks for the reply.
//!
//! With none of these, the problem is `unresolved`. Every index in this module is an index into the problem's turns.

use seenit_kb::{case::Outcome, thread::Thread};

use super::{
    acts::{Act, SUCCESS_ACTS},
    assessment::Assessment,
    choice::{FixChoice, find_marked_answer, has_solved_mark},
    problems::ProblemTurns,
    references,
    remedy::RankedTurn,
    substance::has_substance,
    turn::Turn,
};

/// A problem counts as confirmed only if it is at least this likely that one of its turns confirms a fix.
const MIN_CONFIRMED_PROBABILITY: f32 = 0.75;
/// The evidence is shown alone, so by its own words it must tell of success with at least this probability.
const MIN_EVIDENCE_PROBABILITY: f32 = 0.35;
/// A fix counts as confirmed only if it has at least this share of the probability of all the turns that the
/// confirmation could mean. With less, it is unclear which of them worked.
const MIN_FIX_SHARE: f32 = 0.25;
/// A helper's turn is suggested only if one of its pieces is a remedy with at least this probability.
const MIN_ADVICE_PROBABILITY: f32 = 0.2;
/// A confirmation is itself a sign that there was a remedy, so then a helper's turn needs only this probability.
const MIN_CONFIRMED_ADVICE_PROBABILITY: f32 = 0.1;
/// The same for a turn of the asker's.
const MIN_ACCOUNT_PROBABILITY: f32 = 0.12;
/// A mark on the whole thread names no post, so it is taken to mean only advice that is this plain.
const MIN_MARKED_ADVICE_PROBABILITY: f32 = 0.55;
/// Without a confirmed fix, a turn of the asker's is suggested only if it is more likely than this to report success.
/// The asker's other turns describe the problem.
const MIN_OWN_FIX_PROBABILITY: f32 = 0.3;
/// A response refutes advice only within this many pieces of its start. A later failure may be about something else.
const REFUTATION_PIECES: usize = 3;
/// A response refutes nothing if one of its sentences tells of success with this probability.
const MAX_SUCCESS_IN_REFUTATION: f32 = 0.2;
/// A "but it still fails" qualifies a report of success only within this many pieces, counting the report itself.
const QUALIFICATION_PIECES: usize = 2;

/// Chooses the outcome of a problem, the post that holds its fix, and the post that confirms it.
pub fn choose(thread: &Thread, assessment: &Assessment<'_>) -> FixChoice {
    let problem = assessment.problem();
    let confirmation = find_confirmation(assessment);

    if let Some(answer) = find_marked_answer(problem) {
        // A report of success that came before the marked answer is not about that answer.
        let confirmation = confirmation.filter(|&index| index >= answer);
        return choice_of(problem, Outcome::Accepted, answer, confirmation);
    }

    if let Some(confirmation) = confirmation
        && let Some(fix) = find_confirmed_fix(assessment, confirmation)
    {
        let is_workaround = is_workaround(&problem.turns[fix], &problem.turns[confirmation]);
        let outcome = if is_workaround { Outcome::Workaround } else { Outcome::Confirmed };
        return choice_of(problem, outcome, fix, Some(confirmation));
    }

    let Some(fix) = find_suggested_fix(assessment) else {
        return FixChoice { outcome: Outcome::Unresolved, fix: None, confirmation: None };
    };
    let is_accepted = has_solved_mark(thread, problem) && solved_mark_applies_to(thread, assessment, fix);
    let outcome = if is_accepted { Outcome::Accepted } else { Outcome::Suggested };
    choice_of(problem, outcome, fix, None)
}

/// Makes a choice, which names posts by their position in the thread, from indexes into the problem's turns.
fn choice_of(problem: ProblemTurns<'_>, outcome: Outcome, fix: usize, confirmation: Option<usize>) -> FixChoice {
    FixChoice {
        outcome,
        fix: Some(problem.turns[fix].position),
        confirmation: confirmation.map(|index| problem.turns[index].position),
    }
}

/// Finds the turn that confirms a fix: the likeliest among those that tell of success in so many words.
///
/// The threshold applies to the sum over all turns, because an asker who says twice that it works splits the
/// probability between those turns.
fn find_confirmation(assessment: &Assessment<'_>) -> Option<usize> {
    let probabilities = &assessment.confirmations;
    if probabilities.iter().sum::<f32>() < MIN_CONFIRMED_PROBABILITY {
        return None;
    }
    let confirmation = (0..probabilities.len())
        .filter(|&index| assessment.scored.turns[index].best_success() >= MIN_EVIDENCE_PROBABILITY)
        .max_by(|&left, &right| probabilities[left].total_cmp(&probabilities[right]))?;
    if is_retracted(assessment, confirmation) { None } else { Some(confirmation) }
}

/// Tells whether the asker takes the success back, in the turn at `confirmation` or later, and does not report it again.
fn is_retracted(assessment: &Assessment<'_>, confirmation: usize) -> bool {
    let problem = assessment.problem();
    let mut is_retracted = false;
    for (index, turn) in
        problem.replies().filter(|&(index, turn)| index >= confirmation && problem.may_be_by_asker(turn))
    {
        for (piece, scores) in turn.pieces.iter().zip(&assessment.scored.turns[index].pieces) {
            if scores.success_probability() >= MIN_EVIDENCE_PROBABILITY {
                is_retracted = false;
            }
            // In "that worked, but now another problem remains", what remains is the next problem.
            is_retracted |= piece.acts.has(Act::Retracts) && !piece.acts.has(Act::RaisesAnother);
        }
    }
    is_retracted
}

/// Finds the turn that the confirmation is about, or `None` if there is none or it is unclear which.
fn find_confirmed_fix(assessment: &Assessment<'_>, confirmation: usize) -> Option<usize> {
    let eligible: Vec<&RankedTurn> =
        assessment.ranking.iter().filter(|ranked| can_mean(assessment, confirmation, ranked.index)).collect();
    let best = eligible.first()?;
    let total_probability: f32 = eligible.iter().map(|ranked| ranked.probability).sum();
    if best.probability >= MIN_FIX_SHARE * total_probability { Some(best.index) } else { None }
}

/// Tells whether the turn at `index` can be the fix that the turn at `confirmation` is about.
fn can_mean(assessment: &Assessment<'_>, confirmation: usize, index: usize) -> bool {
    let problem = assessment.problem();
    let (candidate, confirming) = (&problem.turns[index], &problem.turns[confirmation]);
    if problem.is_by_asker(candidate) {
        // An asker may explain in a turn of its own, before or after saying that it works.
        let tells_of_success = index == confirmation || candidate.acts.has_any(&SUCCESS_ACTS);
        let is_disowned = candidate.acts.has(Act::Disowns) && !candidate.acts.has(Act::TellsMethod);
        return tells_of_success && !is_disowned && holds_account(assessment, index);
    }
    // "Never mind, I fixed it" confirms nobody's advice, unless it takes up some of its words.
    let solved_it_alone = confirming.acts.has(Act::Finds)
        && !confirming.acts.has_any(&[Act::Credits, Act::Thanks])
        && candidate.echoes_in(confirming) == 0;
    // Advice whose success was taken back is not what worked in the end, if there was other advice after that.
    let between = problem.turns.get(index..confirmation).unwrap_or_default();
    let mut after_retraction =
        between.iter().skip_while(|turn| !(problem.is_by_asker(turn) && turn.acts.has(Act::Retracts)));
    let is_superseded = after_retraction.any(|turn| !problem.is_by_asker(turn) && turn.acts.has(Act::Advises));
    index < confirmation
        && !is_superseded
        && !solved_it_alone
        && !confirming.acts.has(Act::Disowns)
        && holds_advice(assessment, index, MIN_CONFIRMED_ADVICE_PROBABILITY)
}

/// Tells whether the asker's turn at `index` says what they did, and not only that it works.
fn holds_account(assessment: &Assessment<'_>, index: usize) -> bool {
    assessment.scored.turns[index].best_remedy() >= MIN_ACCOUNT_PROBABILITY
        && has_substance(&assessment.problem().turns[index])
}

/// Tells whether a helper's turn is more than questions, courtesies or "me too".
fn holds_advice(assessment: &Assessment<'_>, index: usize, min_probability: f32) -> bool {
    if references::find(&assessment.scored, index).is_some() {
        return true;
    }
    let turn = &assessment.problem().turns[index];
    let only_joins = turn.acts.has(Act::HasSameProblem)
        && !turn.acts.has_any(&[Act::Succeeds, Act::Finds, Act::TellsMethod, Act::Advises]);
    // A notice that an issue is stale may well say how to keep it open, which is no remedy.
    let mut pieces = turn.pieces.iter().zip(&assessment.scored.turns[index].pieces);
    let has_remedy = pieces.any(|(piece, scores)| {
        scores.remedy_probability() >= min_probability
            && !piece.acts.has_any(&[Act::Declines, Act::ClosesForInactivity])
    });
    !only_joins && has_substance(turn) && has_remedy
}

/// Tells whether a confirmed fix only gets around the problem. That is so if either turn calls it a workaround, or if
/// the confirmation goes on to say that the original way still fails.
fn is_workaround(fix: &Turn<'_>, confirming: &Turn<'_>) -> bool {
    if confirming.acts.has(Act::GetsAround) || fix.acts.has(Act::GetsAround) {
        return true;
    }
    let first_success = confirming.pieces.iter().position(|piece| piece.acts.has_any(&SUCCESS_ACTS)).unwrap_or(0);
    let still_fails = confirming.pieces[first_success..]
        .iter()
        .take(QUALIFICATION_PIECES)
        .any(|piece| piece.acts.has(Act::Contrasts) && piece.acts.has(Act::Fails));
    // In "that worked, but now I get another error", what fails is the next problem.
    still_fails && !confirming.acts.has(Act::RaisesAnother)
}

/// Finds the likeliest turn that is worth suggesting although nobody confirmed it.
fn find_suggested_fix(assessment: &Assessment<'_>) -> Option<usize> {
    let problem = assessment.problem();
    assessment.ranking.iter().map(|ranked| ranked.index).find(|&index| {
        if problem.is_by_asker(&problem.turns[index]) {
            assessment.confirmations[index] > MIN_OWN_FIX_PROBABILITY && holds_account(assessment, index)
        } else {
            holds_advice(assessment, index, MIN_ADVICE_PROBABILITY) && !is_refuted(assessment, index)
        }
    })
}

/// Tells whether the asker's response to the turn at `index` starts by saying that it did not help, and nowhere reports
/// success or understanding.
pub fn is_refuted(assessment: &Assessment<'_>, index: usize) -> bool {
    let Some((response_index, response)) = assessment.problem().response_to(index) else { return false };
    response.opening_acts(REFUTATION_PIECES).has(Act::Refutes)
        && assessment.scored.turns[response_index].best_success() < MAX_SUCCESS_IN_REFUTATION
        && !response.acts.has(Act::Understands)
}

/// Tells whether a thread's mark as solved can be taken to mean the turn at `fix`.
///
/// The mark is about the thread's last problem, and the turn must hold something to do. Tickets are also marked as
/// solved because the asker went silent or helped themself, so no later turn may say that, or that the advice failed.
fn solved_mark_applies_to(thread: &Thread, assessment: &Assessment<'_>, fix: usize) -> bool {
    let problem = assessment.problem();
    let is_last_problem = problem.turns.iter().any(|turn| turn.position + 1 == thread.posts.len());
    let holds_remedy = problem.is_by_asker(&problem.turns[fix])
        || assessment.scored.turns[fix].best_remedy() >= MIN_MARKED_ADVICE_PROBABILITY;
    let closed_for_silence = problem.turns[fix..].iter().any(|turn| turn.acts.has(Act::ClosesForInactivity));
    let asker_moved_on = problem.turns[fix + 1..]
        .iter()
        .any(|turn| problem.is_by_asker(turn) && turn.acts.has_any(&[Act::Finds, Act::Fails]));
    is_last_problem && holds_remedy && !closed_for_silence && !asker_moved_on
}
