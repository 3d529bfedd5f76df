//! Which cases a person wants to see, within those that they may.

use jiff::{Timestamp, civil::Date, tz::Offset};

use crate::case::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    pub outcome: Option<Outcome>,
    /// The first day and the last, in UTC. A case without a date passes neither.
    pub since: Option<Date>,
    pub until: Option<Date>,
}

impl Filter {
    /// In seconds since 1970, where `i64::MAX` stands for no date.
    pub(crate) fn times(&self) -> std::ops::RangeInclusive<i64> {
        let end = self.until.map(|day| start_of(day).as_second() + 86_399);
        self.since.map_or(i64::MIN, |day| start_of(day).as_second())
            ..=end.unwrap_or(i64::MAX - i64::from(self.since.is_some()))
    }
}

pub fn start_of(day: Date) -> Timestamp {
    Offset::UTC.to_timestamp(day.into()).unwrap_or(if day.year() < 0 { Timestamp::MIN } else { Timestamp::MAX })
}
