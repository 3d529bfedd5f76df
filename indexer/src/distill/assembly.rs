//! Builds cases from drafts: it adds the id, the title, the signatures, and who wrote each quote and when.

use seenit_kb::{
    audience::SourceName,
    case::{Case, Caution, Original, Quote, Who},
    id::CaseId,
    post_id::PostIds,
    thread::Thread,
};
use seenit_logs::{
    LogReader, Reading,
    text::{head, one_line, shorten},
};

use super::{MAX_SIGNATURES, cautions, draft::CaseDraft, passage::Passage, sample_logs};
use crate::scrubbed;

/// A longer quote is cut off, so that a pasted log does not bloat the case.
const MAX_QUOTE_BYTES: usize = 16 * 1024;
const MAX_TITLE_LENGTH: usize = 200;
/// A problem with neither a title nor an error is summarised by this much of its text.
const SUMMARY_BYTES: usize = 400;
/// The title of a later problem leaves room for the thread's title by cutting its summary to this length.
const LATER_SUMMARY_LENGTH: usize = 90;

/// Builds a case from each draft of one view of a thread. No two of them have the same id.
pub fn build_cases(
    source: &SourceName,
    thread: &Thread,
    ids: &PostIds<'_>,
    drafts: Vec<CaseDraft>,
    reader: &LogReader,
) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for draft in drafts {
        let mut case = build_case(source, thread, ids, draft, reader);
        // A case's id derives from its problem post's key, which two problems of one thread can share.
        if cases.iter().any(|earlier| earlier.id == case.id) {
            case.id = CaseId::new(source.as_str(), &thread.id, ids.long_id(case.problem.post).as_str());
        }
        cases.push(case);
    }
    cases
}

/// Turns a passage into a quote, which also says who wrote it, when and where.
pub fn quote(thread: &Thread, ids: &PostIds<'_>, passage: Passage) -> Quote {
    let Passage { position, mut text } = passage;
    if text.len() > MAX_QUOTE_BYTES {
        text = format!("{}…", head(&text, MAX_QUOTE_BYTES));
    }
    let post = &thread.posts[position];
    Quote {
        post: position,
        post_id: ids.id(position),
        author: post.author.clone(),
        created: post.created,
        url: post.url.clone(),
        licence: post.licence.clone(),
        is_recovered: !text.is_empty() && scrubbed::is_lost(&post.body),
        text,
    }
}

fn original_of(thread: &Thread) -> Option<Original> {
    let solved_by = thread.saved.as_ref().and_then(|saved| saved.solved_by.clone());
    let attached_to = thread.article.as_ref().and_then(|article| article.leads_to.clone());
    solved_by.or(attached_to).map(Original::Case).or_else(|| thread.duplicate_of.clone().map(Original::Thread))
}

fn build_case(source: &SourceName, thread: &Thread, ids: &PostIds<'_>, draft: CaseDraft, reader: &LogReader) -> Case {
    let to_quote = |passage| quote(thread, ids, passage);
    let article = thread.article.as_ref();
    let is_first_problem = draft.posts.start == 0;
    let (reading, samples) = read_symptoms(thread, &draft, reader);
    let problem = to_quote(draft.problem);
    // A thread's mark as a duplicate is about its first problem.
    let duplicate_of = if is_first_problem { original_of(thread) } else { None };
    let remedy: Vec<&str> = draft.fix.iter().chain(&draft.also).map(|part| part.text.as_str()).collect();
    let mut cautions = cautions::of(&remedy.join("\n"));
    // An article for users may end with what an administrator does, and its author has said that the fix needs no root.
    if article.is_some_and(|article| article.who == Some(Who::User)) {
        cautions.retain(|&caution| caution != Caution::NeedsRoot);
    }
    let (title, url) = if thread.is_guide_page() && !problem.text.is_empty() {
        (shorten(&problem.text, MAX_TITLE_LENGTH).into_owned(), problem.url.clone())
    } else {
        (title(thread, is_first_problem, summary(&reading, &problem)), thread.url.clone())
    };
    Case {
        id: CaseId::new(source.as_str(), &thread.id, ids.key(problem.post).as_str()),
        source: source.clone(),
        thread: thread.id.clone(),
        title,
        url,
        created: problem.created.or(thread.created),
        outcome: draft.outcome,
        problem,
        cautions,
        fixed_in: draft.fixed_in,
        is_article: article.is_some(),
        is_documentation: thread.is_guide_page(),
        who: article.and_then(|article| article.who),
        reproduced: article.and_then(|article| article.reproduced),
        any_name: article.is_some_and(|article| article.any_name),
        errors: article.map(|article| article.errors.clone()).unwrap_or_default(),
        descriptions: article.map(|article| article.descriptions.clone()).unwrap_or_default(),
        error_role: article.map(|article| article.error_role).unwrap_or_default(),
        support: None,
        samples,
        chosen_by: draft.chosen_by,
        corrected: None,
        retired: None,
        held: None,
        fix: draft.fix.map(to_quote),
        also: draft.also.into_iter().map(to_quote).collect(),
        resolution: None,
        change: None,
        evidence: draft.evidence.map(to_quote),
        cause: draft.cause.map(to_quote),
        tried: draft.tried.into_iter().map(to_quote).collect(),
        asked: draft.asked.into_iter().map(to_quote).collect(),
        environment: reading.environment,
        signatures: reading.signatures,
        stacks: reading.stacks,
        duplicate_of,
        posts: draft.posts,
    }
}

/// Runs the log reader over the symptoms. For an article with sample logs, it also returns [`Case::samples`].
fn read_symptoms(thread: &Thread, draft: &CaseDraft, reader: &LogReader) -> (Reading, Option<usize>) {
    if thread.article.is_some()
        && let Some(mut merged) = sample_logs::read_and_merge(&draft.symptoms, reader)
    {
        merged.reading.signatures.truncate(MAX_SIGNATURES * merged.leading_errors);
        return (merged.reading, Some(merged.leading_errors));
    }
    // No block of this section shows a failure, so it quotes no error.
    if thread.is_guide_page() {
        return (Reading::default(), None);
    }
    let errors: Vec<&str> = draft.errors.iter().map(String::as_str).collect();
    let mut reading = reader.read_with_errors(&draft.symptoms, &errors);
    reading.signatures.truncate(MAX_SIGNATURES);
    (reading, None)
}

/// Returns the problem's first error line, or else the start of its text.
fn summary<'a>(reading: &'a Reading, problem: &'a Quote) -> &'a str {
    match reading.signatures.first() {
        Some(signature) => &signature.example,
        None => head(&problem.text, SUMMARY_BYTES),
    }
}

/// Returns the title of a case. A thread's title is about its first problem, so a later one leads with its summary.
fn title(thread: &Thread, is_first_problem: bool, summary: &str) -> String {
    let thread_title = thread.title.trim();
    let title = if thread_title.is_empty() {
        one_line(summary)
    } else if is_first_problem {
        one_line(thread_title)
    } else {
        one_line(&format!("{} (later in: {thread_title})", shorten(summary, LATER_SUMMARY_LENGTH)))
    };
    shorten(&title, MAX_TITLE_LENGTH).into_owned()
}
