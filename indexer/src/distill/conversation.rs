//! Reads the posts of a thread as the turns of a conversation.
//!
//! Each post becomes one [`Turn`]: its author's own words, split into sentences and code, with the dialogue acts of
//! each sentence and the terms that the post is the first to use.
//!
//! Askers often add the solution to their opening post, as in "EDIT: solved it by ...". They wrote that after reading
//! the replies, so it is cut out of the opening turn and becomes one more turn at the end, with the same position 0.

use foldhash::{HashMap, HashSet};
use seenit_kb::thread::Thread;
use seenit_logs::{patterns, text::name_key};

use super::{
    acts::{Act, Acts, normalize},
    own_words::{EarlierPosts, OwnWords},
    pieces::{self, PieceKind},
    recovery,
    turn::{TaggedPiece, Turn, distinct_terms},
};

/// Only this many sentences of a turn are tagged with dialogue acts, which bounds the work on a very long post.
const MAX_TAGGED_SENTENCES: usize = 60;
/// Only this many edit marks of an opening post are examined.
const MAX_EDIT_MARKS: usize = 5;
/// An edit is a solution if it says so within this many pieces of its mark.
const EDIT_OPENING_PIECES: usize = 3;

patterns! {
    /// The start of a line such as `EDIT:`, `Update 2:` or `[SOLVED]`.
    EDIT_MARK = r"(?m)^\W{0,3}(?i:edit(?:ed)?|update|solved|solution|resolved|fixed)(?: ?#?\d)?\W{0,3}[:\]-]";
}

/// Returns a turn for each post in order, and then one for a solution that was edited into the opening post.
pub fn read_turns(thread: &Thread) -> Vec<Turn<'_>> {
    let words_of_turns = own_words_of_turns(thread);
    let has_several_turns = words_of_turns.len() > 1;
    let mut used_terms = distinct_terms(&thread.title);
    let mut turns = Vec::with_capacity(words_of_turns.len());
    let mut last_turn_of_author = HashMap::default();
    for (position, words) in words_of_turns {
        // Terms only serve to compare turns, so a lone turn needs none.
        let terms = if has_several_turns { distinct_terms(&words.text) } else { HashSet::default() };
        let new_terms: HashSet<u64> = terms.difference(&used_terms).copied().collect();
        used_terms.extend(&new_terms);

        // The opening turn is not tagged, because what it does is known: it reports the problem.
        let pieces = if turns.is_empty() { Vec::new() } else { tag_pieces(&words.text) };
        let acts = pieces.iter().map(|piece| piece.acts).collect();
        let post = &thread.posts[position];
        let last_turn =
            post.author.as_ref().and_then(|author| last_turn_of_author.insert(name_key(author), turns.len()));
        let turns_since_author = last_turn.map(|last| turns.len() - last);
        turns.push(Turn { position, post, turns_since_author, words, pieces, acts, terms, new_terms });
    }
    turns
}

/// Returns the words of each turn, with the position of the post that they stand in.
fn own_words_of_turns(thread: &Thread) -> Vec<(usize, OwnWords)> {
    let recovered = recovery::recovered_bodies(&thread.posts);
    let mut earlier = EarlierPosts::default();
    let mut words_of_turns = Vec::new();
    for (position, post) in thread.posts.iter().enumerate() {
        let body = recovered[position].as_deref().unwrap_or(&post.body);
        let mut words = OwnWords::of(body, post.author.as_deref(), &mut earlier);
        // An opening post that only forwards a mail has its question there.
        if position == 0 && words.text.is_empty() {
            words = OwnWords::of(&recovery::quoted_mail(body), None, &mut earlier);
        }
        words_of_turns.push((position, words));
        earlier.push(body);
    }
    if let Some((_, opening)) = words_of_turns.first_mut()
        && let Some(solution) = split_off_solution(opening)
    {
        words_of_turns.push((0, solution));
    }
    words_of_turns
}

/// Splits a text into sentences and code, and tags the sentences with their dialogue acts.
pub fn tag_pieces(text: &str) -> Vec<TaggedPiece> {
    let mut tagged = Vec::new();
    let mut sentence_count = 0;
    for piece in pieces::split(text) {
        let mut acts = Acts::default();
        let mut normalized = String::new();
        if piece.kind == PieceKind::Sentence && sentence_count < MAX_TAGGED_SENTENCES {
            normalized = normalize(&text[piece.range.clone()]);
            acts = Acts::of(&normalized);
            sentence_count += 1;
        }
        tagged.push(TaggedPiece { range: piece.range, kind: piece.kind, acts, normalized });
    }
    tagged
}

/// Removes an edit such as "EDIT: solved it by ..." from the opening post, and returns it.
fn split_off_solution(opening: &mut OwnWords) -> Option<OwnWords> {
    let start = EDIT_MARK
        .find_iter(&opening.text)
        .take(MAX_EDIT_MARKS)
        .map(|mark| mark.start())
        .find(|&start| announces_solution(&opening.text[start..]))?;
    // An edit at the top ends with its paragraph, and the question follows. Any other runs to the end of the post.
    let end = if start == 0 { opening.text.find("\n\n")? } else { opening.text.len() };
    let text = opening.text.drain(start..end).collect();
    opening.text = opening.text.trim().to_owned();
    Some(OwnWords { text, quoted: String::new() })
}

fn announces_solution(edit: &str) -> bool {
    tag_pieces(edit).iter().take(EDIT_OPENING_PIECES).any(|piece| piece.acts.has_any(&[Act::Succeeds, Act::Finds]))
}
