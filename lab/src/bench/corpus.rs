//! Generated threads. Words and errors follow Zipf's law, as they do in real support history.

use fastrand::Rng;
use seenit_kb::thread::{Post, Thread};

const WORDS: f64 = 200_000.0;
const FILLERS: [&str; 12] = ["the", "I", "to", "a", "and", "is", "it", "in", "of", "with", "that", "my"];

/// The same thread for the same number, whatever the size of the corpus.
pub fn thread(number: u64, size: u64) -> Thread {
    let mut rng = Rng::with_seed(number);
    let post = |author: &str, body| Post { author: Some(author.to_owned()), body, ..Post::default() };
    let mut posts = vec![post("asker", report(&mut rng, size))];
    for reply in 0..rng.usize(0..4) {
        let (author, start) = [("helper", "Try "), ("asker", "That worked. "), ("helper", "")][reply];
        posts.push(post(author, format!("{start}{}", prose(&mut rng, 30))));
    }
    Thread { id: number.to_string(), title: prose(&mut rng, 7), posts, ..Thread::default() }
}

/// Prose and, two times in three, an error. There is one kind of error for every five threads.
pub fn report(rng: &mut Rng, size: u64) -> String {
    let words = rng.usize(40..120);
    let mut text = prose(rng, words);
    if rng.u8(0..3) > 0 {
        let mut error = Rng::with_seed(u64::MAX - zipf(rng, size as f64 / 5.0));
        let [a, b, c, d] = [(); 4].map(|()| word(zipf(&mut error, WORDS)));
        text += &format!(
            "\n\n```\n[n{}:{}] error: cannot {a} {b}: {c}_{d} failed at 0x{:x}\n```",
            rng.u8(..),
            rng.u16(..),
            rng.u32(..)
        );
    }
    text
}

fn prose(rng: &mut Rng, words: usize) -> String {
    let one = |at: usize| {
        let word =
            if rng.u8(0..5) < 2 { FILLERS[rng.usize(..FILLERS.len())].to_owned() } else { word(zipf(rng, WORDS)) };
        word + if at % 14 == 13 { ". " } else { " " }
    };
    (0..words).map(one).collect()
}

/// From 1 to `most`, with a probability that falls as one over the number.
fn zipf(rng: &mut Rng, most: f64) -> u64 {
    most.powf(rng.f64()) as u64
}

fn word(rank: u64) -> String {
    let syllable = |n: u64| [b"bdfgklmnprtv"[(n % 12) as usize], b"aiou"[(n / 12 % 4) as usize]].map(char::from);
    std::iter::successors(Some(rank + 48), |n| Some(n / 48).filter(|&n| n > 0)).flat_map(syllable).collect()
}
