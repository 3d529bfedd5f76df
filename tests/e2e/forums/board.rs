//! What every stand-in shows: one solved topic a month, up to this month.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::response::Response;
use jiff::{Timestamp, ToSpan, tz::Offset};

use crate::{
    mock::{Call, Mock, slow_down},
    server::wait,
};

pub const TOPICS: usize = 6;
const PER_PAGE: usize = 2;

pub struct Board(Mutex<State>);

struct State {
    topics: Vec<Topic>,
    /// The topics whose replies were sent.
    shown: BTreeSet<usize>,
    trouble: Trouble,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    None,
    SlowDownThenStall,
    Stall,
    Stalled,
}

#[derive(Clone)]
pub struct Topic {
    pub number: usize,
    pub title: String,
    pub posts: Vec<Post>,
}

#[derive(Clone)]
pub struct Post {
    pub id: usize,
    pub author: &'static str,
    pub time: Timestamp,
    pub text: String,
    pub is_solution: bool,
}

impl Topic {
    fn new(number: usize) -> Self {
        let this_month = Offset::UTC.to_datetime(Timestamp::now()).date().first_of_month();
        let month = this_month.saturating_sub(((TOPICS - number) as i32).months());
        let start = Offset::UTC.to_timestamp(month.at(0, 0, 0, 0)).unwrap();
        let turns = [
            ("asker", format!("The run ends with: fatal error: stack of solver {number} is exhausted")),
            ("helper", format!("Set export SOLVER_STACK={number}G in the job script.")),
            ("asker", "That fixed it, thanks.".to_owned()),
        ];
        let post = |(at, (author, text))| Post {
            id: number * 10 + at,
            author,
            time: start + (at as i64).seconds(),
            text,
            is_solution: at == 1,
        };
        Self {
            number,
            title: format!("Solver {number} stops"),
            posts: turns.into_iter().enumerate().map(post).collect(),
        }
    }

    pub fn changed(&self) -> Timestamp {
        self.posts.last().unwrap().time
    }
}

impl Board {
    pub fn start(play: fn(&Self, &Call) -> Response) -> (Arc<Self>, Mock) {
        let topics = (1..=TOPICS).map(Topic::new).collect();
        let board = Arc::new(Self(Mutex::new(State { topics, shown: BTreeSet::new(), trouble: Trouble::None })));
        let shared = Arc::clone(&board);
        (board, Mock::start(move |call| shared.trouble().unwrap_or_else(|| play(&shared, call))))
    }

    fn trouble(&self) -> Option<Response> {
        let mut state = self.state();
        match state.trouble {
            Trouble::SlowDownThenStall if !state.shown.is_empty() => {
                state.trouble = Trouble::Stall;
                return Some(slow_down());
            }
            Trouble::Stall if state.shown.len() > PER_PAGE => state.trouble = Trouble::Stalled,
            _ => {}
        }
        drop(state);
        wait(|| (!self.is_stalled()).then_some(None))?
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn plan(&self, trouble: Trouble) {
        self.state().trouble = trouble;
    }

    pub fn is_stalled(&self) -> bool {
        self.state().trouble == Trouble::Stalled
    }

    pub fn take_shown(&self) -> BTreeSet<usize> {
        std::mem::take(&mut self.state().shown)
    }

    pub fn reply_to_newest(&self, text: &str) {
        let post = Post {
            id: TOPICS * 10 + 3,
            author: "asker",
            time: Timestamp::now(),
            text: text.into(),
            is_solution: false,
        };
        self.state().topics[TOPICS - 1].posts.push(post);
    }

    pub fn delete_newest(&self) {
        self.state().topics.pop();
    }

    /// Newest first.
    pub fn topics(&self) -> Vec<Topic> {
        self.state().topics.iter().rev().cloned().collect()
    }

    /// Its topics, and the number of the next page.
    pub fn page(&self, number: Option<usize>) -> (Vec<Topic>, Option<usize>) {
        let (topics, number) = (self.topics(), number.unwrap_or(0));
        let mut pages = topics.chunks(PER_PAGE).skip(number);
        (pages.next().unwrap_or_default().to_vec(), pages.next().map(|_| number + 1))
    }

    pub fn show(&self, wanted: impl Fn(&Topic) -> bool) -> Option<Topic> {
        let topic = self.topics().into_iter().find(wanted)?;
        self.state().shown.insert(topic.number);
        Some(topic)
    }

    pub fn show_number(&self, number: &str) -> Option<Topic> {
        self.show(|topic| topic.number.to_string() == number)
    }
}
