//! Decides whether a problem was solved, and by which post.

use seenit_kb::{case::Outcome, thread::Thread};

use super::{Account, acts::Act, conversation::Turn, passage};

pub(super) fn account(thread: &Thread, turns: &[Turn<'_>]) -> Account {
    let replies = &turns[1..];
    let advises = |turn: &&Turn<'_>| !turn.by_asker && turn.acts.has(Act::Advises);
    let confirms = |turn: &&Turn<'_>| turn.by_asker && turn.acts.has(Act::Succeeds) && !turn.acts.has(Act::Fails);
    let confirmation = replies.iter().find(confirms);
    let confirmed = confirmation.and_then(|confirmation| {
        let advice = turns[..confirmation.position].iter().rfind(advises);
        let own_way = Some(confirmation).filter(|turn| turn.acts.any(&[Act::TellsMethod, Act::StatesCause]));
        if confirmation.acts.has(Act::Thanks) { advice.or(own_way) } else { own_way.or(advice) }
    });
    let failed = |advice: &&Turn<'_>| {
        turns[advice.position..].iter().find(|turn| turn.by_asker).is_some_and(|t| t.acts.has(Act::Fails))
    };
    let (fix, outcome) = (replies.iter().find(|turn| turn.post.accepted).map(|turn| (turn, Outcome::Accepted)))
        .or(confirmed.map(|turn| (turn, Outcome::Confirmed)))
        .or(replies.iter().filter(advises).find(|turn| !failed(turn)).map(|turn| (turn, Outcome::Suggested)))
        .unzip();
    let by_asker = turns[..fix.map_or(turns.len(), |fix| fix.position)].iter().filter(|turn| turn.by_asker);
    let symptoms: Vec<_> =
        [thread.title.as_str()].into_iter().chain(by_asker.map(|turn| turn.words.text.as_str())).collect();
    let is_fix = |turn: &Turn<'_>| fix.is_some_and(|fix| fix.position == turn.position);
    Account {
        posts: 0..turns.len(),
        symptoms: symptoms.join("\n\n"),
        outcome: outcome.unwrap_or(Outcome::Unresolved),
        problem: turns[0].whole(),
        fix: fix.map(passage::remedy),
        evidence: confirmation
            .filter(|_| outcome.is_some_and(Outcome::is_solved))
            .and_then(|turn| turn.sentence(Act::Succeeds)),
        cause: fix.and_then(|turn| turn.sentence(Act::StatesCause)),
        tried: replies
            .iter()
            .filter(advises)
            .filter(failed)
            .filter(|turn| !is_fix(turn))
            .filter_map(|turn| turn.sentence(Act::Advises))
            .collect(),
        asked: replies.iter().filter(|turn| !turn.by_asker).filter_map(|turn| turn.sentence(Act::Requests)).collect(),
    }
}
