//! Drafts cases from a language model's [`Selection`], and holds it to the rules that every case must keep.
//!
//! The model only names sentences, so each quote is a person's words. What it claims about them is checked here:
//!
//! - A solved outcome needs a person's mark, or a statement of the asker's after the report that does not plainly say
//!   otherwise and is not taken back. Without either, the fix is only suggested.
//! - A post that a person marked as the answer stays the fix. A selection that passes it over is not used.

use std::ops::Range;

use seenit_kb::{
    case::Outcome,
    selection::{SelectedProblem, Selection},
    thread::Thread,
};

use super::{
    acts::{Act, SUCCESS_ACTS},
    choice::{find_marked_answer, has_solved_mark},
    draft::CaseDraft,
    passage::Passage,
    problems::{MAX_PROBLEMS, ProblemTurns},
    quoting::{self, MAX_PASSAGES},
    transcript::{Transcript, Unit},
    turn::Turn,
};

/// A remedy is quoted from this many posts at most.
const MAX_REMEDY_PARTS: usize = 3;
/// A sentence with one of these acts confirms nothing, unless it also tells of success.
const UNCONFIRMING_ACTS: [Act; 3] = [Act::Refutes, Act::Retracts, Act::Defers];

/// Returns a draft for each problem of the one of `selections` that is about these very turns, if there is a usable one.
pub fn drafts(thread: &Thread, turns: &[Turn<'_>], selections: &[Selection]) -> Option<Vec<CaseDraft>> {
    if selections.is_empty() {
        return None;
    }
    let transcript = Transcript::of_turns(thread, turns);
    let hash = transcript.hash();
    let selection = selections.iter().find(|selection| selection.transcript == hash)?;
    let units: Vec<&Unit> = transcript.units().collect();
    let starts = starts_of(&selection.problems, &units, turns);
    let marked_answer = find_marked_answer(ProblemTurns { turns });

    let mut drafts = Vec::new();
    for (position, &(start, selected)) in starts.iter().enumerate() {
        let next_start = starts.get(position + 1).map_or(turns.len(), |&(next_start, _)| next_start);
        let problem = PickedProblem { thread, turns, units: &units, selected, own_turns: start..next_start };
        // A marked answer is the answer to the opening post.
        let draft = problem.draft(marked_answer.filter(|_| start == 0))?;
        drafts.push(CaseDraft { chosen_by: Some(selection.model.clone()), ..draft });
    }
    if drafts.is_empty() { None } else { Some(drafts) }
}

/// Returns each problem with the index of the turn that reports it. The first is reported by the opening post, and one
/// that does not start in a later post than the one before it is left out.
fn starts_of<'a>(
    problems: &'a [SelectedProblem],
    units: &[&Unit],
    turns: &[Turn<'_>],
) -> Vec<(usize, &'a SelectedProblem)> {
    let mut starts: Vec<(usize, &SelectedProblem)> = Vec::new();
    for problem in problems.iter().take(MAX_PROBLEMS) {
        let Some(&(previous, _)) = starts.last() else {
            starts.push((0, problem));
            continue;
        };
        if let Some(unit) = unit_numbered(units, problem.start)
            && turns[unit.turn].position > turns[previous].position
        {
            starts.push((unit.turn, problem));
        }
    }
    starts
}

fn unit_numbered<'a>(units: &[&'a Unit], number: usize) -> Option<&'a Unit> {
    units.get(number.checked_sub(1)?).copied()
}

/// One problem of a selection, with what its numbers refer to. Every index here is one into all the thread's turns.
struct PickedProblem<'a> {
    thread: &'a Thread,
    turns: &'a [Turn<'a>],
    units: &'a [&'a Unit],
    selected: &'a SelectedProblem,
    /// The turns from its report up to that of the next problem. Its fix may come later still.
    own_turns: Range<usize>,
}

/// An unbroken run of sentences and blocks in one turn.
struct Run {
    turn: usize,
    bytes: Range<usize>,
}

impl<'a> PickedProblem<'a> {
    /// Returns `None` if the selection passes over the `marked_answer`.
    fn draft(&self, marked_answer: Option<usize>) -> Option<CaseDraft> {
        let mut remedy = self.remedy();
        if let Some(marked_answer) = marked_answer {
            let position = remedy.iter().position(|part| part.turn == marked_answer)?;
            remedy[..=position].rotate_right(1);
        }
        let evidence = remedy.first().and_then(|fix| self.evidence_for(fix));
        let outcome = match remedy.first() {
            None => Outcome::Unresolved,
            Some(_) if marked_answer.is_some() => Outcome::Accepted,
            Some(fix) => self.outcome(fix, evidence.as_ref()),
        };

        let cause = self.runs(&self.selected.cause).into_iter().next().filter(|_| outcome.is_solved());
        let mut tried = self.runs(&self.selected.tried);
        tried.retain(|tried| remedy.iter().all(|part| !part.overlaps(tried)));
        let quoted = remedy.iter().chain(&evidence).chain(&cause).chain(&tried);
        let end = quoted.map(|run| run.turn + 1).fold(self.own_turns.end, usize::max);
        let solving = remedy.first().into_iter().chain(&evidence).filter(|_| outcome.is_solved());
        let open_end = solving.map(|run| run.turn).fold(self.own_turns.end, usize::min);
        let problem = ProblemTurns { turns: &self.turns[self.own_turns.start..end] };

        let mut remedy = remedy.iter().map(|part| self.passage(part));
        Some(CaseDraft {
            errors: self.units_numbered(&self.selected.error).map(|unit| unit.text.clone()).collect(),
            outcome,
            fix: remedy.next(),
            also: remedy.collect(),
            evidence: evidence.map(|run| self.passage(&run)),
            cause: cause.map(|run| self.passage(&run)),
            tried: tried.iter().take(MAX_PASSAGES).map(|run| self.passage(run)).collect(),
            ..quoting::unresolved_draft(self.thread, problem, open_end - self.own_turns.start)
        })
    }

    fn outcome(&self, fix: &Run, evidence: Option<&Run>) -> Outcome {
        let problem = ProblemTurns { turns: &self.turns[self.own_turns.clone()] };
        // A helpdesk also marks a ticket as solved when the asker has gone silent.
        let is_given_up = self.turns[fix.turn..].iter().any(|turn| turn.acts.has(Act::ClosesForInactivity));
        match (self.selected.outcome, evidence) {
            (Outcome::Workaround, Some(_)) => Outcome::Workaround,
            (_, Some(_)) => Outcome::Confirmed,
            (Outcome::Accepted, None) if has_solved_mark(self.thread, problem) && !is_given_up => Outcome::Accepted,
            _ => Outcome::Suggested,
        }
    }

    /// Returns one run for each post that has a part of the remedy, in the model's order.
    fn remedy(&self) -> Vec<Run> {
        if self.selected.outcome == Outcome::Unresolved {
            return Vec::new();
        }
        let mut parts: Vec<Run> = Vec::new();
        for unit in self.units_after_report(&self.selected.fix) {
            // What stands between two steps is quoted too, or a "not" or a condition could get lost.
            match parts.iter_mut().find(|part| part.turn == unit.turn) {
                Some(part) => part.bytes = part.bytes.start.min(unit.block.start)..part.bytes.end.max(unit.block.end),
                None => parts.push(Run { turn: unit.turn, bytes: unit.block.clone() }),
            }
        }
        parts.truncate(MAX_REMEDY_PARTS);
        parts
    }

    /// Returns the first sentence that the model gives as evidence and that can confirm `fix`.
    fn evidence_for(&self, fix: &Run) -> Option<Run> {
        if !self.selected.outcome.is_solved() {
            return None;
        }
        let problem = ProblemTurns { turns: &self.turns[self.own_turns.start..] };
        // An asker may first say that it works, and explain how in a later post.
        let is_own_fix = problem.is_by_asker(&self.turns[fix.turn]);
        let unit = self.units_after_report(&self.selected.evidence).find(|unit| {
            // Where authors are missing, a helper's advice must not confirm itself.
            let is_in_order = is_own_fix || unit.turn > fix.turn || (unit.turn == fix.turn && tells_of_success(unit));
            problem.may_be_by_asker(&self.turns[unit.turn]) && is_in_order && may_confirm(unit)
        })?;
        let is_taken_back = |turn: &Turn<'_>| problem.is_by_asker(turn) && turn.acts.has(Act::Retracts);
        if self.turns[..self.own_turns.end].iter().skip(unit.turn.max(fix.turn) + 1).any(is_taken_back) {
            return None;
        }
        Some(Run { turn: unit.turn, bytes: unit.range.clone() })
    }

    /// Joins the numbers that follow each other in one post into runs.
    fn runs(&self, numbers: &[usize]) -> Vec<Run> {
        let mut units: Vec<&Unit> = self.units_numbered(numbers).collect();
        units.sort_by_key(|unit| unit.number);
        let goes_on = |unit: &&Unit, next: &&Unit| {
            unit.turn == next.turn && (next.number <= unit.number + 1 || next.block == unit.block)
        };
        let run_of = |units: &[&Unit]| Run {
            turn: units[0].turn,
            bytes: units[0].block.start..units[units.len() - 1].block.end,
        };
        units.chunk_by(goes_on).map(run_of).collect()
    }

    /// Returns the units with these numbers, without any that were written before the problem was reported.
    fn units_numbered(&self, numbers: &[usize]) -> impl Iterator<Item = &'a Unit> {
        let units = numbers.iter().filter_map(|&number| unit_numbered(self.units, number));
        units.filter(|unit| unit.turn >= self.own_turns.start)
    }

    /// A report cannot be its own fix or confirm one. What the asker edited into it later is a turn of its own.
    fn units_after_report(&self, numbers: &[usize]) -> impl Iterator<Item = &'a Unit> {
        self.units_numbered(numbers).filter(|unit| unit.turn > self.own_turns.start)
    }

    fn passage(&self, run: &Run) -> Passage {
        let turn = &self.turns[run.turn];
        Passage { position: turn.position, text: turn.text()[run.bytes.clone()].to_owned() }
    }
}

fn tells_of_success(unit: &Unit) -> bool {
    unit.acts.has_any(&SUCCESS_ACTS)
}

fn may_confirm(unit: &Unit) -> bool {
    let is_doubtful = unit.is_code || unit.text.ends_with(['?', '？']) || unit.acts.has_any(&UNCONFIRMING_ACTS);
    !is_doubtful || tells_of_success(unit)
}

impl Run {
    fn overlaps(&self, other: &Self) -> bool {
        self.turn == other.turn && self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }
}
