//! Has the model rate the cases that were found for a question.

use std::fmt::Write;

use seenit_kb::{case::Case, rating::Rating};
use seenit_logs::{Reading, Signature, text::one_line};
use serde::Deserialize;
use serde_json::json;

use super::{
    abridge::excerpt,
    client::{Completion, LanguageModel, Patience},
    error::{ModelError, Unusable},
    prompt::Prompt,
    schema::Schema,
};

pub const INSTRUCTIONS: &str = include_str!("../../data/llm/judging.txt");
const CLOSING: &str = "# End of the cases\n\nAnswer with the JSON object.";

/// The tokens that each part may take. An asker is waiting, so they do not grow with the context.
const QUESTION_TOKENS: usize = 1200;
const TITLE_TOKENS: usize = 80;
const PROBLEM_TOKENS: usize = 450;
const CAUSE_TOKENS: usize = 100;
const FIX_TOKENS: usize = 160;
/// Where the context is too small, every part shrinks by these shares in turn.
const SHARES_IN_PERCENT: [usize; 6] = [100, 75, 50, 30, 15, 5];
/// This many errors of each side are kept first when its text is cut.
const LEADING_ERRORS: usize = 3;

#[derive(Deserialize)]
struct JudgingReply {
    ratings: Vec<RatedCase>,
}

#[derive(Deserialize)]
struct RatedCase {
    case: usize,
    rating: Rating,
}

/// Returns the prompt that shows as much of the question and the cases as fits in `max_tokens`.
pub fn prompt(question: &Reading, cases: &[&Case], max_tokens: usize) -> Prompt {
    let mut prompt = Prompt { text: String::new(), task: "judging", schema: schema(cases.len()) };
    for percent in SHARES_IN_PERCENT {
        let part = |text: &str, signatures: &[Signature], tokens: usize| {
            let errors: Vec<&str> =
                signatures.iter().take(LEADING_ERRORS).map(|error| error.example.as_str()).collect();
            excerpt(text, &errors, tokens * percent / 100)
        };
        let mut text =
            format!("{INSTRUCTIONS}\n# The question\n{}", part(&question.text, &question.signatures, QUESTION_TOKENS));
        for (position, case) in cases.iter().enumerate() {
            let _ = write!(text, "\n# Case {}\n{}", position + 1, excerpt(&case.title, &[], TITLE_TOKENS));
            let _ = write!(text, "Problem:\n{}", part(&symptoms_of(case), &case.signatures, PROBLEM_TOKENS));
            if let Some(cause) = case.cause_beyond_fix() {
                let _ = write!(text, "Cause:\n{}", part(&cause.text, &[], CAUSE_TOKENS));
            }
            if let Some(fix) = &case.fix {
                let _ = write!(text, "{}:\n{}", case.outcome.fix_label(), part(&fix.text, &[], FIX_TOKENS));
            }
        }
        prompt.text = format!("{text}\n{CLOSING}");
        if prompt.tokens() <= max_tokens {
            break;
        }
    }
    prompt
}

/// Sends the `prompt` for `case_count` cases, and returns their ratings in the order of the cases.
pub fn ask(
    model: &LanguageModel,
    prompt: &Prompt,
    case_count: usize,
    patience: Patience,
) -> Result<Completion<Vec<Rating>>, ModelError> {
    Ok(model.complete(prompt, patience)?.checked(|reply: JudgingReply| {
        let mut ratings = reply.ratings;
        ratings.sort_by_key(|rated| rated.case);
        if let Some(stray) = ratings.iter().find(|rated| !(1..=case_count).contains(&rated.case)) {
            return Err(Unusable::NoSuchNumber(stray.case));
        }
        if !ratings.iter().map(|rated| rated.case).eq(1..=case_count) {
            return Err(Unusable::WrongForm);
        }
        Ok(ratings.into_iter().map(|rated| rated.rating).collect())
    }))
}

/// Returns the report of a case, and its leading errors that the asker sent only in a later post.
fn symptoms_of(case: &Case) -> String {
    let errors = case.signatures.iter().take(LEADING_ERRORS).map(|error| error.example.as_str());
    let report = one_line(&case.problem.text);
    let later = errors.filter(|error| !report.contains(error.trim_end_matches('…')) && !case.title.contains(error));
    [case.problem.text.as_str()].into_iter().chain(later).collect::<Vec<_>>().join("\n")
}

fn schema(case_count: usize) -> Schema {
    let rated =
        Schema::object(vec![("case", Schema::Integer), ("rating", Schema::Word { choices: json!(Rating::ALL) })]);
    Schema::object(vec![("ratings", rated.list(case_count..=case_count))])
}
