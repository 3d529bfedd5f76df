//! A conversation as numbered sentences and lines, which is how a language model is shown a thread.
//!
//! The numbers run through the whole thread, from 1. They do not depend on what is left out of a prompt to make it fit,
//! so a [`Selection`](seenit_kb::selection::Selection) stays valid for as long as the transcript has the same hash.

use std::ops::Range;

use seenit_kb::{id::digest, thread::Thread};
use seenit_logs::text::is_fence;

use super::{
    acts::{Act, Acts},
    choice::is_marked_solved,
    conversation,
    pieces::{self, PieceKind},
    problems::ProblemTurns,
    turn::Turn,
};

/// Chinese and Japanese end a sentence with one of these, and put no space after it.
const WIDE_FULL_STOPS: [char; 3] = ['。', '！', '？'];

pub struct Transcript {
    pub title: String,
    /// A person has marked the thread as solved.
    pub is_marked_solved: bool,
    /// The posts that have words of their own.
    pub posts: Vec<TranscriptPost>,
}

pub struct TranscriptPost {
    pub author: Option<String>,
    /// Its author opened the thread.
    pub is_by_asker: bool,
    /// A person has marked it as the answer.
    pub is_marked: bool,
    /// It was edited into the opening post.
    pub is_edit: bool,
    /// By its English phrases, it tells of success. Such a post is the last to be left out of a prompt.
    pub sounds_solved: bool,
    /// The number of the first sentence of the post that it answers, if the source links the two.
    pub replies_to: Option<usize>,
    /// What it quotes of other posts.
    pub quoted: String,
    /// Its paragraphs' sentences, each a block of its own, and its blocks of code or output.
    pub blocks: Vec<Vec<Unit>>,
}

/// One sentence, or one line of code or output.
pub struct Unit {
    pub number: usize,
    pub text: String,
    /// The index of its turn.
    pub(super) turn: usize,
    /// Its bytes within the text of its turn.
    pub(super) range: Range<usize>,
    /// The bytes of the block that it is a line of. For a sentence, these are its own.
    pub(super) block: Range<usize>,
    pub(super) is_code: bool,
    pub(super) acts: Acts,
}

impl Transcript {
    /// `thread` holds only the posts of one view.
    pub fn of(thread: &Thread) -> Self {
        Self::of_turns(thread, &conversation::read_turns(thread))
    }

    pub(super) fn of_turns(thread: &Thread, turns: &[Turn<'_>]) -> Self {
        let whole_thread = ProblemTurns { turns };
        let mut posts = Vec::new();
        let mut first_numbers = foldhash::HashMap::default();
        let mut next_number = 1;
        for (index, turn) in turns.iter().enumerate() {
            let first_number = next_number;
            let blocks = blocks_of(turn, index, &mut next_number);
            if blocks.is_empty() {
                continue;
            }
            posts.push(TranscriptPost {
                author: turn.post.author.clone(),
                is_by_asker: whole_thread.is_by_asker(turn),
                is_marked: turn.post.accepted && index > 0,
                is_edit: turn.is_edit_of_opening_post(),
                sounds_solved: turn.acts.has_any(&[Act::Succeeds, Act::Finds]),
                replies_to: turn.post.reply_to.as_ref().and_then(|id| first_numbers.get(id)).copied(),
                quoted: turn.words.quoted.clone(),
                blocks,
            });
            if let Some(id) = &turn.post.id {
                first_numbers.entry(id).or_insert(first_number);
            }
        }
        Self { title: thread.title.clone(), is_marked_solved: is_marked_solved(thread), posts }
    }

    /// Returns all sentences and lines, in the order of their numbers.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.posts.iter().flat_map(|post| &post.blocks).flatten()
    }

    /// Returns a hash of the words, of who wrote them, and of people's marks.
    pub fn hash(&self) -> String {
        let flag = |is_set: bool| if is_set { "yes" } else { "no" };
        let mut parts = vec![self.title.as_str(), flag(self.is_marked_solved)];
        for post in &self.posts {
            // No sentence is empty, so an empty part shows where a post starts.
            parts.extend(["", post.author.as_deref().unwrap_or_default(), flag(post.is_marked)]);
            parts.extend(post.blocks.iter().flatten().map(|unit| unit.text.as_str()));
        }
        hex::encode(digest(&parts))
    }
}

/// Numbers the sentences and lines of the turn at `index`.
fn blocks_of(turn: &Turn<'_>, index: usize, next_number: &mut usize) -> Vec<Vec<Unit>> {
    let mut blocks = Vec::new();
    for (position, piece) in pieces::split(turn.text()).into_iter().enumerate() {
        // The opening turn has no tagged pieces.
        let acts = turn.pieces.get(position).map(|tagged| tagged.acts).unwrap_or_default();
        let mut unit = |range: Range<usize>, block: Range<usize>| {
            let number = std::mem::replace(next_number, *next_number + 1);
            let text = turn.text()[range.clone()].trim().to_owned();
            // A block of code starts with its fence, or has further lines.
            Unit { number, text, turn: index, is_code: range != block, range, block, acts }
        };
        let text = &turn.text()[piece.range.clone()];
        match piece.kind {
            // For its lack of spaces, such prose may have been taken for code.
            _ if text.contains(WIDE_FULL_STOPS) && !text.lines().any(is_fence) => {
                let lines = parts_of(turn.text(), &piece.range, &['\n']);
                let sentences = lines.flat_map(|line| parts_of(turn.text(), &line, &WIDE_FULL_STOPS));
                blocks.extend(sentences.map(|sentence| vec![unit(sentence.clone(), sentence)]));
            }
            PieceKind::Sentence if text.trim().is_empty() => {}
            PieceKind::Sentence => {
                let sentence = piece.range.start..piece.range.start + text.trim_end().len();
                blocks.push(vec![unit(sentence.clone(), sentence)]);
            }
            PieceKind::Code => {
                let lines = parts_of(turn.text(), &piece.range, &['\n']);
                let lines = lines.filter(|line| !is_fence(&turn.text()[line.clone()]));
                blocks.push(lines.map(|line| unit(line, piece.range.clone())).collect());
            }
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// Splits the bytes of `text` at `range` after each of the `ends`, and leaves out the parts that are blank.
fn parts_of<'a>(text: &'a str, range: &Range<usize>, ends: &'a [char]) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let mut next_start = range.start;
    text[range.clone()].split_inclusive(ends).filter_map(move |part| {
        let start = next_start;
        next_start += part.len();
        if part.trim().is_empty() { None } else { Some(start..start + part.trim_end().len()) }
    })
}
