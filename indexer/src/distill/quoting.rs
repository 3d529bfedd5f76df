//! Picks the words of a case from a conversation, once the outcome and the fix have been chosen.
//!
//! Besides the fix and its confirmation, a case quotes the cause, the advice that was tried in vain, and what helpers
//! asked for. All of these follow from the choice.

use seenit_kb::thread::Thread;
use seenit_logs::patterns;

use super::{
    acts::{Act, SUCCESS_ACTS},
    assessment::Assessment,
    choice::FixChoice,
    draft::CaseDraft,
    passage::{self, Passage},
    problems::ProblemTurns,
    references::{self, Referent},
    resolution::is_refuted,
    turn::Turn,
};

/// A case lists this many passages as tried, and as many as asked.
pub const MAX_PASSAGES: usize = 6;
/// One turn supplies this many passages of such a list, so that a long post leaves room for the others.
const MAX_PASSAGES_PER_TURN: usize = 2;
/// Advice besides the fix is quoted only if it is a remedy with at least this probability.
const MIN_ADVICE_PROBABILITY: f32 = 0.55;
/// A refutation of at most this length can only be about the advice before it.
const MAX_PLAIN_REFUTATION_BYTES: usize = 400;
/// The asker's account is quoted beside a helper's fix if it is one with at least this probability.
const MIN_ACCOUNT_PROBABILITY: f32 = 0.25;
/// An account adds something to a helper's fix if it has this many terms that the fix lacks.
const MIN_ADDED_TERMS: usize = 2;
/// A helper's turn is quoted beside the fix if it is at least this likely to be the fix itself.
const MIN_RIVAL_PROBABILITY: f32 = 0.25;
/// A turn that follows the same author's fix continues it if it is a remedy with at least this probability.
const MIN_CONTINUATION_PROBABILITY: f32 = 0.6;
/// A sentence that is less likely than this to belong to a remedy states somebody's guess, or the symptom.
const MIN_CAUSE_PROBABILITY: f32 = 0.25;

patterns! {
    /// A phrase such as "fixed in version 4.1.2". The group is the version.
    FIXED_IN = r"(?i:\b(?:fixed|resolved|corrected|addressed|fix (?:is|will be))\b[^.\n?]{0,40}?\b(?:in|since|as of|with) (?:the )?(?:[a-z][\w-]* ){0,2}?v?(\d+(?:\.\d+)+\w*))";
}

/// Quotes everything that a case says about `problem`. The choice must name posts of that problem.
pub fn draft(thread: &Thread, assessment: &Assessment<'_>, choice: FixChoice) -> CaseDraft {
    let chosen = ChosenTurns::new(assessment, choice);
    let mut remedy = chosen.remedy().into_iter();
    let fix = remedy.next();
    let also: Vec<Passage> = remedy.collect();
    let mut tried = chosen.tried();
    tried.retain(|tried| fix.iter().chain(&also).all(|part| part.position != tried.position));
    CaseDraft {
        outcome: choice.outcome,
        fix,
        also,
        evidence: chosen.evidence(),
        cause: chosen.cause(),
        tried,
        ..unresolved_draft(thread, assessment.problem(), chosen.open_turn_count())
    }
}

/// Quotes what a case says whatever its fix is. The first `open_turn_count` turns were written while the problem was open.
pub fn unresolved_draft(thread: &Thread, problem: ProblemTurns<'_>, open_turn_count: usize) -> CaseDraft {
    let report = problem.report();
    let last_position = problem.turns.iter().map(|turn| turn.position).max().unwrap_or(0);
    let open = ProblemTurns { turns: &problem.turns[..open_turn_count.max(1)] };
    CaseDraft {
        posts: report.position..last_position + 1,
        symptoms: symptoms(open, &thread.title),
        problem: Passage::whole(report),
        fixed_in: fixed_in(problem),
        asked: list_passages(open.helper_replies().map(|(_, turn)| turn), Act::Requests),
        ..CaseDraft::default()
    }
}

/// A problem with its choice, in which the positions of posts have become indexes into the problem's turns.
struct ChosenTurns<'a> {
    assessment: &'a Assessment<'a>,
    problem: ProblemTurns<'a>,
    is_solved: bool,
    fix: Option<usize>,
    confirmation: Option<usize>,
}

impl<'a> ChosenTurns<'a> {
    fn new(assessment: &'a Assessment<'a>, choice: FixChoice) -> Self {
        let problem = assessment.problem();
        Self {
            assessment,
            problem,
            is_solved: choice.outcome.is_solved(),
            fix: choice.fix.and_then(|position| problem.index_of_post(position)),
            confirmation: choice.confirmation.and_then(|position| problem.index_of_post(position)),
        }
    }

    /// Returns the fix, followed by the parts of the remedy that stand in other posts.
    fn remedy(&self) -> Vec<Passage> {
        let Some(fix) = self.fix else { return Vec::new() };
        let mut parts = match references::find(&self.assessment.scored, fix) {
            Some(Referent::Advice(meant)) => vec![self.passage_of(meant)],
            Some(Referent::Proposal(proposal)) => vec![proposal, Passage::whole(&self.problem.turns[fix])],
            None => vec![self.passage_of(fix)],
        };
        let others_part = self.continuation(fix).or_else(|| self.earlier_step(fix)).or_else(|| self.rival(fix));
        for index in [others_part, self.account(fix)].into_iter().flatten() {
            if parts.iter().all(|part| part.position != self.problem.turns[index].position) {
                parts.push(self.passage_of(index));
            }
        }
        parts
    }

    fn passage_of(&self, index: usize) -> Passage {
        let confirming = self.confirmation.map(|confirmation| &self.problem.turns[confirmation]);
        passage::best_remedy(&self.problem.turns[index], &self.assessment.scored.turns[index], confirming)
    }

    /// Finds the turn in which the author of the fix goes on with it, or corrects it.
    fn continuation(&self, fix: usize) -> Option<usize> {
        let next = self.problem.turns.get(fix + 1)?;
        let continues = next.post.same_author(self.problem.turns[fix].post)
            && !self.problem.is_by_asker(next)
            && (next.acts.has(Act::Corrects)
                || self.assessment.scored.turns[fix + 1].best_remedy() >= MIN_CONTINUATION_PROBABILITY);
        if continues { Some(fix + 1) } else { None }
    }

    /// Finds the turn that the fix corrects, or the step before it after which the asker only asked for the next.
    fn earlier_step(&self, fix: usize) -> Option<usize> {
        let turns = self.problem.turns;
        let previous = &turns[fix.checked_sub(1)?];
        let step = if previous.acts.has(Act::AwaitsNextStep) && !previous.acts.has(Act::Fails) {
            fix.checked_sub(2)?
        } else if turns[fix].acts.has(Act::Corrects) {
            fix - 1
        } else {
            return None;
        };
        let is_same_helpers = turns[step].post.same_author(turns[fix].post) && !self.problem.is_by_asker(&turns[step]);
        if is_same_helpers { Some(step) } else { None }
    }

    /// Finds other advice that the confirmation may mean as well, and that the asker did not refute.
    fn rival(&self, fix: usize) -> Option<usize> {
        let confirmation = self.confirmation?;
        // A person has said which post is the answer.
        if self.problem.turns[fix].post.accepted {
            return None;
        }
        let (index, _) = self.problem.helper_replies().find(|&(index, turn)| {
            let confirming = &self.problem.turns[confirmation];
            // Advice belongs beside the asker's own fix only if they took some of it up, or give credit for it.
            let is_taken_up =
                fix != confirmation || turn.echoes_in(confirming) > 0 || confirming.acts.has(Act::Credits);
            index != fix
                && index < confirmation
                && self.assessment.fix_probability(index) >= MIN_RIVAL_PROBABILITY
                && self.assessment.scored.turns[index].best_remedy() >= MIN_ADVICE_PROBABILITY
                && is_taken_up
                && !is_refuted(self.assessment, index)
        })?;
        Some(index)
    }

    /// Finds the confirmation, if the asker tells in it what they did, and that adds to the fix.
    fn account(&self, fix: usize) -> Option<usize> {
        let confirmation = self.confirmation?;
        let scored = &self.assessment.scored;
        let known_terms = &self.problem.turns[fix].terms;
        let adds_to_fix = scored.turns[confirmation].best_remedy() >= MIN_ACCOUNT_PROBABILITY
            && scored.account_terms(confirmation).difference(known_terms).count() >= MIN_ADDED_TERMS;
        if adds_to_fix { Some(confirmation) } else { None }
    }

    /// Returns the sentence of the confirmation that tells most plainly of success.
    fn evidence(&self) -> Option<Passage> {
        let index = self.confirmation?;
        let turn = &self.problem.turns[index];
        let probabilities = self.assessment.scored.turns[index].pieces.iter().map(|piece| piece.success_probability());
        let (piece, _) = probabilities.enumerate().max_by(|(_, left), (_, right)| left.total_cmp(right))?;
        Some(passage::sentence(turn, piece))
    }

    /// Returns how many turns were written while the problem was open, which is until its fix or its confirmation.
    fn open_turn_count(&self) -> usize {
        let all = self.problem.turns.len();
        if !self.is_solved {
            return all;
        }
        [self.fix, self.confirmation].into_iter().flatten().min().unwrap_or(all)
    }

    /// Returns the sentence that states the cause of a solved problem, from the confirmation or else from the fix.
    fn cause(&self) -> Option<Passage> {
        if !self.is_solved {
            return None;
        }
        for index in [self.confirmation, self.fix].into_iter().flatten() {
            let turn = &self.problem.turns[index];
            let mut pieces = turn.pieces.iter().zip(&self.assessment.scored.turns[index].pieces);
            let cause = pieces.position(|(piece, scores)| {
                piece.acts.has(Act::StatesCause) && scores.remedy_probability() >= MIN_CAUSE_PROBABILITY
            });
            if let Some(piece) = cause {
                return Some(passage::sentence(turn, piece));
            }
        }
        None
    }

    /// Returns the helpers' advice that did not help.
    fn tried(&self) -> Vec<Passage> {
        let turns = self.problem.helper_replies().filter(|&(index, _)| self.was_tried_in_vain(index));
        let passage_of = |(index, turn)| passage::best_remedy(turn, &self.assessment.scored.turns[index], None);
        turns.take(MAX_PASSAGES).map(passage_of).collect()
    }

    /// Tells whether the asker says that the advice of the helper's turn at `index` did not help.
    fn was_tried_in_vain(&self, index: usize) -> bool {
        let Some((response_index, response)) = self.problem.response_to(index) else { return false };
        let is_advice = |index: usize| self.assessment.scored.turns[index].best_remedy() >= MIN_ADVICE_PROBABILITY;
        if !is_advice(index) || self.confirmation == Some(response_index) || !is_refuted(self.assessment, index) {
            return false;
        }
        // Where several helpers advised, "that did not help" is about the one whose words it takes up.
        let turn = &self.problem.turns[index];
        let run = (1..response_index).rev().take_while(|&other| !self.problem.is_by_asker(&self.problem.turns[other]));
        let is_only_advice = run.filter(|&other| is_advice(other)).take(2).count() == 1;
        let is_plain = is_only_advice && response.text().len() <= MAX_PLAIN_REFUTATION_BYTES;
        let refutation = response.pieces.iter().position(|piece| piece.acts.has(Act::Refutes)).unwrap_or(0);
        let is_echoed = response
            .pieces
            .iter()
            .take(refutation + 1)
            .any(|piece| !response.terms_of(piece).is_disjoint(&turn.new_terms));
        (is_plain || is_echoed) && !response.acts.has_any(&SUCCESS_ACTS)
    }
}

/// Joins what the asker wrote in the `open` turns. The thread's title counts for its first problem.
fn symptoms(open: ProblemTurns<'_>, thread_title: &str) -> String {
    let mut texts: Vec<&str> = open.turns.iter().filter(|turn| open.is_by_asker(turn)).map(Turn::text).collect();
    if open.report().position == 0 {
        texts.push(thread_title);
    }
    texts.join("\n\n")
}

/// Returns the first version that a reply announces as having the fix, unless the failure is reported again after that.
fn fixed_in(problem: ProblemTurns<'_>) -> Option<String> {
    let mut version = None;
    for (_, turn) in problem.replies() {
        if turn.acts.has(Act::Retracts) {
            version = None;
        }
        if turn.acts.has(Act::AnnouncesFix)
            && let Some(captures) = FIXED_IN.captures(turn.text())
        {
            version.get_or_insert_with(|| captures[1].to_owned());
        }
    }
    version
}

/// Lists the first few passages of `turns` that perform `act`.
fn list_passages<'a>(turns: impl Iterator<Item = &'a Turn<'a>>, act: Act) -> Vec<Passage> {
    turns.flat_map(|turn| passage::all_with(turn, act).take(MAX_PASSAGES_PER_TURN)).take(MAX_PASSAGES).collect()
}
