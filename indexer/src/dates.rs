//! Dates as exports write them.

use jiff::{Timestamp, civil::DateTime, fmt::rfc2822, tz::Offset};

/// Reads ISO 8601 and mail dates. One without a zone is taken as UTC. `01/02/2024` is ambiguous, and so no date.
pub fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    let in_utc = |time: DateTime| Offset::UTC.to_timestamp(time).ok();
    let spelled_out = || {
        ["%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%Y/%m/%d"].into_iter().find_map(|form| {
            let in_form = |time: &str| DateTime::strptime(format!("{form}{time}"), text).ok();
            [" %H:%M:%S", " %H:%M", ", %H:%M", ""].into_iter().find_map(in_form)
        })
    };
    (text.parse().ok())
        .or_else(|| rfc2822::DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text).ok())
        .or_else(|| text.trim_end_matches(" UTC").parse().ok().or_else(spelled_out).and_then(in_utc))
        .filter(|time| *time >= Timestamp::UNIX_EPOCH)
}

/// Seconds since 1970 or, where that would be after the year 5000, milliseconds.
pub fn from_epoch(number: i64) -> Option<Timestamp> {
    if number > 100_000_000_000 { Timestamp::from_millisecond(number) } else { Timestamp::from_second(number) }.ok()
}

#[test]
fn spellings_of_one_time_agree() {
    let spellings = [
        "2024-03-01T09:00:00Z",
        "2024-03-01T10:00+01:00",
        "2024-03-01 09:00",
        "Fri, 01 Mar 2024 09:00:00 GMT",
        "1 March 2024 09:00",
    ];
    for text in spellings {
        assert_eq!(parse(text), from_epoch(1_709_283_600), "{text}");
    }
    assert_eq!(parse("March 1, 2024"), parse("2024-03-01"));
    assert_eq!(parse("01/02/2024"), None);
}
