//! Walks JSON of any size, holding one item at a time.

use std::{
    cell::Cell,
    fmt,
    io::{self, BufReader, Read},
};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::formats::{Flow, RECORD_BYTES, too_large};

/// The keys under which exports list their items.
const LISTS: [&str; 4] = ["issues", "messages", "items", "threads"];

type Visit<'a> = dyn FnMut(&Value, &Map<String, Value>) -> Flow + 'a;

/// Visits each object that stands alone, in an array, or in one of the [`LISTS`]. Documents may follow each other.
pub fn items(input: impl Read, visit: &mut Visit<'_>) -> serde_json::Result<()> {
    let since_last_item = Cell::new(0);
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Bounded { input, count: &since_last_item }));
    let mut counted = |value: &Value, envelope: &Map<String, Value>| {
        since_last_item.set(0);
        visit(value, envelope)
    };
    while json.end().is_err() {
        Walk { visit: &mut counted, envelope: &Map::new() }.deserialize(&mut json)?;
    }
    Ok(())
}

struct Bounded<'a, R> {
    input: R,
    count: &'a Cell<usize>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.input.read(buffer)?;
        self.count.update(|count| count + bytes);
        if self.count.get() > RECORD_BYTES { Err(too_large()) } else { Ok(bytes) }
    }
}

struct Walk<'a, 'b> {
    visit: &'a mut Visit<'b>,
    envelope: &'a Map<String, Value>,
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

macro_rules! passed_over {
    ($($method:ident($($type:ty)?)),+) => {$(
        fn $method<E: Error>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    passed_over!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Walk { visit: self.visit, envelope: self.envelope })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut fields = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if LISTS.contains(&key.as_str()) {
                entries.next_value_seed(Walk { visit: self.visit, envelope: &fields })?;
            } else {
                fields.insert(key, entries.next_value()?);
            }
        }
        (self.visit)(&Value::Object(fields), self.envelope).continue_value().ok_or_else(|| A::Error::custom("stopped"))
    }
}
