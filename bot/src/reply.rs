//! Lays out an answer as a reply, without any platform's markup.
//!
//! A reply is a headline, some remarks, and a card for each case. Every text in it is plain and may have been written
//! by a stranger, so a renderer must escape it.

use seenit_engine::{excerpt::TextBlock, presentation};
use seenit_kb::{
    answer::{Answer, Match},
    case::Case,
    question::QuestionId,
};
use seenit_logs::text::{printable, short_line};

use crate::{
    button::{AnswerButton, Button},
    card::{self, Card, CardFact, CardQuote, MAX_LINE_CHARS},
    case_pages,
};

/// How many cases a helpdesk's note shows, and a press of "More cases".
pub const CARDS_PER_PAGE: usize = 3;
const MAX_BUTTONS_IN_ROW: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The first line.
    pub headline: String,
    /// What the reply is about, such as the question or the errors that were read from it.
    pub quotes: Vec<CardQuote>,
    /// Paragraphs above the cards, such as pinned notices and warnings.
    pub remarks: Vec<String>,
    pub cards: Vec<Card>,
    /// The buttons that apply to the whole reply.
    pub buttons: Vec<Button>,
    /// The ids of the roles, user groups and people that it pings. They come from the configuration alone.
    pub pings: Vec<String>,
}

impl Reply {
    /// Makes a reply that consists of a headline alone.
    pub fn text(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    pub fn with_buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        self.buttons.extend(buttons);
        self
    }

    /// Makes the reply that leads with the best case of an answer.
    pub fn from_answer(question: QuestionId, answer: &Answer) -> Self {
        let mut reply = Self::one_case(question, answer, 0, answer.verdict.headline());
        reply.add_general_advice(answer);
        reply
    }

    /// Makes a reply that shows the case at `position` among the answer's distinct ones, if it has that many.
    pub fn one_case(question: QuestionId, answer: &Answer, position: usize, headline: &str) -> Self {
        let matches = answer.distinct_matches();
        let mut reply = Self::text(headline);
        reply.cards.extend(matches.get(position).map(|matched| Card::brief(question, matched)));
        reply.offer_more(question, &matches, position + 1);
        reply
    }

    /// Makes the reply that shows the cases after the first `skip`.
    pub fn page(question: QuestionId, answer: &Answer, skip: usize) -> Self {
        let matches = answer.distinct_matches();
        let mut reply = Self::text("More cases.");
        for (position, matched) in matches.iter().enumerate().skip(skip).take(CARDS_PER_PAGE) {
            reply.cards.push(Card::brief(question, matched).numbered(position + 1));
        }
        reply.offer_more(question, &matches, skip + CARDS_PER_PAGE);
        reply
    }

    /// Makes the reply that says what to do when no case of an answer is left to try.
    pub fn nothing_left(answer: &Answer, support: &[presentation::Fact]) -> Self {
        let mut reply = Self::text("That was all I have on record.");
        reply.remarks.push(answer.what_to_add().to_owned());
        reply.remarks.extend(support.iter().map(|fact| format!("{}: {}", fact.label, fact.text)));
        reply
    }

    /// Makes the reply for a helpdesk's note.
    pub fn note(answer: &Answer) -> Self {
        let mut reply = Self::text(answer.verdict.headline());
        for (position, matched) in answer.distinct_matches().iter().enumerate().take(CARDS_PER_PAGE) {
            reply.cards.push(Card::for_note(matched).numbered(position + 1));
        }
        reply.add_general_advice(answer);
        reply
    }

    /// Makes the reply that shows one page of a whole case. Returns `None` if the case has no such page.
    pub fn full_case(question: QuestionId, case: &Case, page: usize) -> Option<Self> {
        let pages = case_pages::pages(case);
        let mut card = Card::without_quotes(case, case.status_line(), &presentation::caveats(case));
        card.quotes = pages.get(page)?.clone();
        card.buttons = card::vote_buttons(question, case);
        if page + 1 < pages.len() {
            card.buttons
                .push(Button::Answer(question, AnswerButton::FullCase { case: case.id.clone(), page: page + 1 }));
        } else {
            card.facts = presentation::support(case.support.as_ref()).iter().map(CardFact::new).collect();
        }
        let headline = match pages.len() {
            1 => "The full case.".to_owned(),
            total => format!("The full case, page {} of {total}.", page + 1),
        };
        Some(Self { cards: vec![card], ..Self::text(headline) })
    }

    /// Returns all buttons together, if they are about one case at most and fit into a row.
    pub fn buttons_in_one_row(&self) -> Option<Vec<Button>> {
        let buttons: Vec<Button> =
            self.cards.iter().flat_map(|card| &card.buttons).chain(&self.buttons).cloned().collect();
        if self.cards.len() <= 1 && buttons.len() <= MAX_BUTTONS_IN_ROW { Some(buttons) } else { None }
    }

    pub fn without_links(&self) -> Self {
        let mut reply = self.clone();
        for card in &mut reply.cards {
            card.url = None;
        }
        reply
    }

    fn offer_more(&mut self, question: QuestionId, matches: &[&Match], skip: usize) {
        if matches.len() > skip {
            self.buttons.push(Button::Answer(question, AnswerButton::More { skip }));
        }
    }

    /// Adds what an answer says besides its cases: notices, the meaning of an exit status, and what to add.
    fn add_general_advice(&mut self, answer: &Answer) {
        for notice in &answer.notices {
            self.remarks.push(format!("{}: {}", notice.label(), printable(&notice.text)));
        }
        if let Some(hint) = &answer.exit_hint {
            self.remarks.push(format!("{}: {} {}", hint.label(), hint.meaning, hint.next));
        }
        self.remarks.extend(answer.hang_hint.clone());
        if !answer.is_empty() {
            return;
        }
        let errors: Vec<_> =
            answer.key_signatures().iter().map(|signature| short_line(&signature.text, MAX_LINE_CHARS)).collect();
        if !errors.is_empty() {
            self.quotes
                .push(CardQuote { label: "I read:".to_owned(), blocks: vec![TextBlock::Code(errors.join("\n"))] });
        }
        self.remarks.push(answer.what_to_add().to_owned());
        let support = presentation::support(answer.support.as_ref());
        self.remarks.extend(support.iter().map(|fact| format!("{}: {}", fact.label, fact.text)));
    }
}
