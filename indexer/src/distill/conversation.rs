//! A thread as turns: who speaks, and what each sentence does.

use seenit_kb::thread::{Post, Thread};

use super::{
    Account, Passage,
    acts::{Act, Acts},
    own_words::{Earlier, OwnWords},
    pieces::{self, Kind, Piece},
    resolution,
};

pub struct Conversation<'a> {
    pub thread: &'a Thread,
    pub turns: Vec<Turn<'a>>,
}

pub struct Turn<'a> {
    pub position: usize,
    pub post: &'a Post,
    pub by_asker: bool,
    pub words: OwnWords,
    pub pieces: Vec<(Piece, Acts)>,
    /// The acts of all its sentences.
    pub acts: Acts,
}

impl<'a> Conversation<'a> {
    pub fn new(thread: &'a Thread) -> Self {
        let mut earlier = Earlier::default();
        let turns = thread.posts.iter().enumerate().map(|(position, post)| {
            let words = OwnWords::of(&post.body, &mut earlier);
            earlier.push(&post.body);
            let acts_of = |piece: &Piece| match piece.kind {
                Kind::Sentence => Acts::of(&words.text[piece.range.clone()]),
                Kind::Code => Acts::default(),
            };
            let pieces: Vec<_> = pieces::split(&words.text)
                .into_iter()
                .map(|piece| (acts_of(&piece), piece))
                .map(|(a, p)| (p, a))
                .collect();
            let acts = pieces.iter().map(|(_, acts)| *acts).collect();
            Turn { position, post, by_asker: position == 0 || post.same_author(&thread.posts[0]), words, pieces, acts }
        });
        Self { thread, turns: turns.collect() }
    }

    pub(super) fn accounts(&self) -> Vec<Account> {
        vec![resolution::account(self.thread, &self.turns)]
    }
}

impl Turn<'_> {
    /// Its first sentence that does `act`.
    pub(super) fn sentence(&self, act: Act) -> Option<Passage> {
        let (piece, _) = self.pieces.iter().find(|(_, acts)| acts.has(act))?;
        Some(Passage { post: self.position, text: self.words.text[piece.range.clone()].to_owned() })
    }

    pub(super) fn whole(&self) -> Passage {
        Passage { post: self.position, text: self.words.text.clone() }
    }
}
