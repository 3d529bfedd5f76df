//! Picks the part of a post that is worth quoting.

use super::{Passage, acts::Act, conversation::Turn, pieces::Kind};

/// The paragraphs from the first to the last that offer a remedy, with the code that follows them.
pub fn remedy(turn: &Turn<'_>) -> Passage {
    let offers = |at: &usize| turn.pieces[*at].1.any(&[Act::Advises, Act::TellsMethod, Act::StatesCause]);
    let mut offering = (0..turn.pieces.len()).filter(offers);
    let Some(first) = offering.next() else { return turn.whole() };
    let paragraphs = turn.pieces[first].0.paragraph..=turn.pieces[offering.next_back().unwrap_or(first)].0.paragraph;
    let pieces = turn.pieces.iter().map(|(piece, _)| piece).skip_while(|piece| !paragraphs.contains(&piece.paragraph));
    let kept: Vec<_> =
        pieces.take_while(|piece| paragraphs.contains(&piece.paragraph) || piece.kind == Kind::Code).collect();
    let range = kept.first().zip(kept.last()).map(|(first, last)| first.range.start..last.range.end);
    Passage { post: turn.position, text: turn.words.text[range.unwrap_or_default()].to_owned() }
}
