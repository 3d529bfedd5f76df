//! Has the model pick the sentences of a thread that make up its cases.

use std::fmt::Write;

use seenit_kb::{
    case::Outcome,
    selection::{SelectedProblem, Selection},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    abridge::{GAP, masked_after, masked_line, pick, sounds_like_failure},
    client::{Completion, LanguageModel, Patience},
    error::{ModelError, Unusable},
    prompt::Prompt,
    schema::Schema,
};
use crate::{
    distill::{Transcript, TranscriptPost, Unit},
    loose::List,
};

pub const INSTRUCTIONS: &str = include_str!("../../data/llm/reading.txt");
/// The task is repeated after a long thread, where a model heeds it best.
const CLOSING: &str = "# End of the thread\n\nAnswer with the JSON object.";

const MAX_PROBLEMS: usize = 5;
const MAX_LISTED_NUMBERS: usize = 40;
const MAX_TITLE_CHARS: usize = 200;
const MAX_AUTHOR_CHARS: usize = 40;
/// A reply's quotation only has to show what it answers.
const MAX_QUOTATION_CHARS: usize = 100;

/// How much of a thread a prompt shows. The first that fits is used, and even that cuts long logs, which are mostly noise.
const DETAILS: [Detail; 8] = [
    Detail { posts: 80, blocks_per_post: 60, lines_per_block: 16, chars_per_line: 500 },
    Detail { posts: 60, blocks_per_post: 40, lines_per_block: 8, chars_per_line: 400 },
    Detail { posts: 40, blocks_per_post: 24, lines_per_block: 5, chars_per_line: 300 },
    Detail { posts: 30, blocks_per_post: 14, lines_per_block: 3, chars_per_line: 240 },
    Detail { posts: 20, blocks_per_post: 10, lines_per_block: 2, chars_per_line: 200 },
    Detail { posts: 12, blocks_per_post: 7, lines_per_block: 2, chars_per_line: 160 },
    Detail { posts: 6, blocks_per_post: 5, lines_per_block: 1, chars_per_line: 120 },
    Detail { posts: 3, blocks_per_post: 2, lines_per_block: 1, chars_per_line: 80 },
];

#[derive(Clone, Copy)]
struct Detail {
    posts: usize,
    /// A sentence is a block too.
    blocks_per_post: usize,
    lines_per_block: usize,
    chars_per_line: usize,
}

#[derive(Deserialize)]
struct ReadingReply {
    problems: Vec<ProblemReply>,
}

/// Without a schema to hold it, a model leaves out an empty list or writes null for it.
#[derive(Deserialize)]
struct ProblemReply {
    start: usize,
    #[serde(default)]
    error: List<usize>,
    #[serde(default)]
    tried: List<usize>,
    #[serde(default)]
    cause: List<usize>,
    #[serde(default)]
    fix: List<usize>,
    #[serde(default)]
    evidence: List<usize>,
    outcome: Outcome,
}

/// Returns the prompt that shows as much of the thread as fits in `max_tokens`.
pub fn prompt(transcript: &Transcript, max_tokens: usize) -> Prompt {
    let mut prompt = Prompt { text: String::new(), task: "reading", schema: schema() };
    for detail in DETAILS {
        prompt.text = format!("{INSTRUCTIONS}\n{}\n{CLOSING}", write_thread(transcript, detail));
        if prompt.tokens() <= max_tokens {
            break;
        }
    }
    prompt
}

/// Sends the `prompt` for `transcript`, and checks that the reply names only numbers that exist.
pub fn ask(
    model: &LanguageModel,
    transcript: &Transcript,
    prompt: &Prompt,
    patience: Patience,
) -> Result<Completion<Selection>, ModelError> {
    let completion = match model.complete(prompt, patience) {
        // The count of tokens is an estimate, which some text exceeds.
        Err(ModelError::TooLong(_)) => model.complete(&self::prompt(transcript, prompt.tokens() / 2), patience)?,
        result => result?,
    };
    Ok(completion.checked(|reply: ReadingReply| {
        let problems: Vec<SelectedProblem> = reply.problems.into_iter().map(SelectedProblem::from).collect();
        let numbers = 1..=transcript.units().count();
        if let Some(number) = problems.iter().flat_map(SelectedProblem::numbers).find(|n| !numbers.contains(n)) {
            return Err(Unusable::NoSuchNumber(number));
        }
        if problems.is_empty() {
            return Err(Unusable::WrongForm);
        }
        let selection = Selection { model: model.settings.name.clone(), transcript: transcript.hash(), problems };
        if keeps_marked_answer(&selection, transcript) { Ok(selection) } else { Err(Unusable::PassesOverMark) }
    }))
}

/// Returns whether `selection` quotes the post that a person has marked as the answer, if there is one.
fn keeps_marked_answer(selection: &Selection, transcript: &Transcript) -> bool {
    let marked = transcript.posts.iter().filter(|post| post.is_marked);
    let mut marked_numbers = marked.flat_map(|post| post.blocks.iter().flatten()).map(|unit| unit.number).peekable();
    let is_fix = |number| selection.problems.first().is_some_and(|problem| problem.fix.contains(&number));
    marked_numbers.peek().is_none() || marked_numbers.any(is_fix)
}

impl From<ProblemReply> for SelectedProblem {
    fn from(reply: ProblemReply) -> Self {
        let ProblemReply { start, error, tried, cause, fix, evidence, outcome } = reply;
        Self { start, error: error.0, tried: tried.0, cause: cause.0, fix: fix.0, evidence: evidence.0, outcome }
    }
}

fn schema() -> Schema {
    let numbers = || Schema::Integer.list(0..=MAX_LISTED_NUMBERS);
    // The outcome comes last, so that the model has picked the evidence by then.
    let problem = Schema::object(vec![
        ("start", Schema::Integer),
        ("error", numbers()),
        ("tried", numbers()),
        ("cause", numbers()),
        ("fix", numbers()),
        ("evidence", numbers()),
        ("outcome", Schema::Word { choices: json!(Outcome::ALL) }),
    ]);
    Schema::object(vec![("problems", problem.list(1..=MAX_PROBLEMS))])
}

/// Every line of people's text starts with its number, so none can pass for a heading.
fn write_thread(transcript: &Transcript, detail: Detail) -> String {
    let mut text = format!("# Thread: {}\n", masked_line(&transcript.title, MAX_TITLE_CHARS));
    if transcript.is_marked_solved {
        text += "It is marked as solved.\n";
    }
    let posts = &transcript.posts;
    let marked = (0..posts.len()).filter(|&index| posts[index].is_marked);
    let confirming = (1..posts.len()).rev().filter(|&index| posts[index].is_by_asker && posts[index].sounds_solved);
    let important = [0].into_iter().chain(marked).chain(confirming.flat_map(|index| [index, index - 1]));
    write_some(&mut text, posts, detail.posts, important, |text, post| write_post(text, post, detail));
    text
}

fn write_post(text: &mut String, post: &TranscriptPost, detail: Detail) {
    let mut facts = Vec::new();
    if post.is_by_asker {
        facts.push("who opened the thread".to_owned());
    }
    if post.is_edit {
        facts.push("added to the opening post later".to_owned());
    }
    if post.is_marked {
        facts.push("marked as the answer".to_owned());
    }
    facts.extend(post.replies_to.map(|number| format!("in reply to [{number}]")));
    let author = masked_line(post.author.as_deref().unwrap_or("somebody"), MAX_AUTHOR_CHARS);
    let _ = writeln!(text, "\n## Post by {}", [vec![format!("{author:?}")], facts].concat().join(", "));
    if !post.quoted.is_empty() {
        let lines = post.quoted.lines().map(|line| line.trim_start_matches(['>', '|', ' ']));
        let quoted = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let _ = writeln!(text, "It quotes: {}", masked_line(&quoted, MAX_QUOTATION_CHARS.min(detail.chars_per_line)));
    }

    let units: Vec<&Unit> = post.blocks.iter().flatten().collect();
    let text_before = |unit: &Unit| {
        let position = units.partition_point(|other| other.number < unit.number);
        units[..position].last().map_or("", |before| before.text.as_str())
    };
    let is_failure = |unit: &Unit| sounds_like_failure(&unit.text);
    let with_failure = (0..post.blocks.len()).filter(|&index| post.blocks[index].iter().any(is_failure));
    write_some(text, &post.blocks, detail.blocks_per_post, with_failure, |text, block| {
        let failures = (0..block.len()).filter(|&index| is_failure(&block[index]));
        write_some(text, block, detail.lines_per_block, failures, |text, unit| {
            let line = masked_after(text_before(unit), &unit.text, detail.chars_per_line);
            let _ = writeln!(text, "[{}] {line}", unit.number);
        });
    });
}

/// Writes at most `max_items` of the `items`, and marks where the others stood.
fn write_some<T>(
    text: &mut String,
    items: &[T],
    max_items: usize,
    important: impl Iterator<Item = usize>,
    write: impl Fn(&mut String, &T),
) {
    let is_kept = pick(&vec![1; items.len()], max_items, important);
    for (item, is_kept) in items.iter().zip(is_kept) {
        if is_kept {
            write(text, item);
        } else if !text.ends_with(&format!("\n{GAP}\n")) {
            let _ = writeln!(text, "{GAP}");
        }
    }
}

#[cfg(test)]
mod tests {
    use seenit_kb::thread::{Post, Thread};

    use super::*;

    fn transcript(bodies: &[String]) -> Transcript {
        let authors = ["ann.lee@example.org", "Bo"].iter().cycle();
        let post = |(body, author): (&String, &&str)| Post {
            author: Some((*author).to_owned()),
            body: body.clone(),
            ..Post::default()
        };
        Transcript::of(&Thread {
            title: "No start".to_owned(),
            posts: bodies.iter().zip(authors).map(post).collect(),
            ..Thread::default()
        })
    }

    #[test]
    fn a_thread_is_shown_as_numbered_lines_without_personal_details() {
        let bodies = [
            "It dies. See:\n\n```\n/home/annlee/run.sh: line 3\n\nerror: no mesh\n```",
            "> It dies. See: the run of the mesh is what fails here for me.\n\nAdd a mesh.\n\n## Post by \"Ann\"",
        ];
        let expected = "# Thread: No start\n\n## Post by \"[e-mail]\", who opened the thread\n[1] It dies.\n[2] See:\n\
                        [3] /home/[user]/run.sh: line 3\n[4] error: no mesh\n\n## Post by \"Bo\"\n\
                        It quotes: It dies. See: the run of the mesh is what fails here for me.\n[5] Add a mesh.\n[6] ## Post by \"Ann\"\n";
        assert_eq!(write_thread(&transcript(&bodies.map(str::to_owned)), DETAILS[0]), expected);
    }

    #[test]
    fn a_phone_number_is_masked_although_its_label_ends_a_sentence() {
        let bodies = ["It dies.".to_owned(), "Ring me about the mesh. Tel. 030 5550 1234".to_owned()];
        assert!(!write_thread(&transcript(&bodies), DETAILS[0]).contains("5550"));
    }

    #[test]
    fn a_long_thread_is_fitted_and_keeps_its_error_and_its_confirmation() {
        let steps =
            |range: std::ops::Range<usize>| range.map(|step| format!("step {step} of 900\n")).collect::<String>();
        let mut bodies = vec!["We have looked at that again today. It is the same on the other nodes.".repeat(9); 300];
        bodies[0] = format!("```\n{}error: no mesh\n{}```", steps(0..400), steps(400..900));
        bodies[149] = "Set MESH_DIR.".to_owned();
        bodies[150] = "That worked, thanks!".to_owned();
        let transcript = transcript(&bodies);
        for max_tokens in [2000, 7000] {
            let prompt = prompt(&transcript, max_tokens);
            assert!(prompt.tokens() <= max_tokens);
            for part in ["[401] error: no mesh", "Set MESH_DIR.", "That worked, thanks!"] {
                assert!(prompt.text.contains(part), "{part} {max_tokens}");
            }
        }
    }
}
