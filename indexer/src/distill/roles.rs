//! What each post does, for a person who wants to see how a thread was read.

use std::fmt;

use seenit_kb::thread::Thread;

use super::{
    acts::Act,
    conversation::{Conversation, Problem, Turn},
};

pub struct PostReading {
    pub position: usize,
    pub roles: Vec<Role>,
    pub own_words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reports,
    AsksForInformation,
    Suggests,
    ReportsFailure,
    Confirms,
    MerelyThanks,
    Joins,
    Closes,
    Comments,
    /// Only a quotation, a notice or an automatic reply.
    SaysNothing,
}

const OF_ASKER: &[(&[Act], Role)] = &[
    (&[Act::Succeeds, Act::Finds], Role::Confirms),
    (&[Act::Fails], Role::ReportsFailure),
    (&[Act::RaisesAnother], Role::Reports),
];
const OF_HELPER: &[(&[Act], Role)] = &[
    (&[Act::Joins], Role::Joins),
    (&[Act::Advises, Act::AnnouncesFix], Role::Suggests),
    (&[Act::Requests], Role::AsksForInformation),
    (&[Act::Dismisses, Act::GivesUp], Role::Closes),
];

pub fn explain(thread: &Thread) -> Vec<PostReading> {
    let conversation = Conversation::new(thread);
    let whole = Problem { turns: &conversation.turns };
    let read = |(index, turn): (usize, &Turn<'_>)| PostReading {
        position: turn.position,
        roles: if index == 0 { vec![Role::Reports] } else { roles(turn, whole) },
        own_words: turn.words.text.clone(),
    };
    conversation.turns.iter().enumerate().map(read).collect()
}

fn roles(turn: &Turn<'_>, problem: Problem<'_>) -> Vec<Role> {
    let table = if problem.is_askers(turn) { OF_ASKER } else { OF_HELPER };
    let roles: Vec<_> = table.iter().filter(|(acts, _)| turn.acts.any(acts)).map(|(_, role)| *role).collect();
    match () {
        () if !roles.is_empty() => roles,
        () if turn.words.text.is_empty() => vec![Role::SaysNothing],
        () if turn.acts.has(Act::Thanks) && !super::passage::has_substance(turn) => vec![Role::MerelyThanks],
        () => vec![Role::Comments],
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reports => "reports a problem",
            Self::AsksForInformation => "asks for information",
            Self::Suggests => "suggests",
            Self::ReportsFailure => "reports failure",
            Self::Confirms => "says that it works",
            Self::MerelyThanks => "merely thanks",
            Self::Joins => "joins with a problem",
            Self::Closes => "closes or passes on",
            Self::Comments => "comments",
            Self::SaysNothing => "says nothing of its own",
        })
    }
}
