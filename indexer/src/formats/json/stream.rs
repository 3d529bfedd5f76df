//! Streams the objects out of a JSON file of any size, holding only one in memory at a time.
//!
//! An item is an object that stands at the top level, in a top-level array, or under one of the [`LIST_KEYS`]. For
//! `{"channel": "help", "messages": [{"id": 1}, {"id": 2}]}` the callback gets each message, with
//! `{"channel": "help"}` as its envelope. Last it gets the outer object itself, without `messages`.

use std::{
    cell::Cell,
    fmt,
    io::{self, BufReader, Read},
};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::formats::{
    Flow,
    reading::{MAX_RECORD_BYTES, record_too_large},
};

/// The keys under which exports list their items, and those that lead there in a reply from GitHub's GraphQL API.
const LIST_KEYS: [&str; 10] =
    ["issues", "messages", "items", "threads", "data", "repository", "discussions", "edges", "nodes", "node"];

/// Receives an item and its envelope.
type ItemCallback<'a> = dyn FnMut(&Value, &Map<String, Value>) -> Flow + 'a;

/// Calls `callback` for each item in `input`, which may hold several JSON documents one after another.
///
/// If `callback` returns `Break`, parsing ends with an error.
pub fn for_each_item(input: impl Read, callback: &mut ItemCallback<'_>) -> serde_json::Result<()> {
    let bytes_since_last_item = Cell::new(0);
    let reader = ItemSizeLimiter { input, bytes_since_last_item: &bytes_since_last_item };
    let mut deserializer = serde_json::Deserializer::from_reader(BufReader::new(reader));
    let mut on_item = |value: &Value, envelope: &Map<String, Value>| {
        bytes_since_last_item.set(0);
        callback(value, envelope)
    };
    // `end` fails as long as anything but white space is left.
    while deserializer.end().is_err() {
        ItemVisitor { on_item: &mut on_item, envelope: &Map::new() }.deserialize(&mut deserializer)?;
    }
    Ok(())
}

/// A reader that fails when more than [`MAX_RECORD_BYTES`] are read without an item being completed.
struct ItemSizeLimiter<'a, R> {
    input: R,
    bytes_since_last_item: &'a Cell<usize>,
}

impl<R: Read> Read for ItemSizeLimiter<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.input.read(buffer)?;
        self.bytes_since_last_item.update(|count| count + bytes);
        if self.bytes_since_last_item.get() > MAX_RECORD_BYTES {
            return Err(record_too_large());
        }
        Ok(bytes)
    }
}

/// A serde visitor that descends into arrays and lists, passes each object to `on_item`, and ignores scalars.
struct ItemVisitor<'a, 'b> {
    on_item: &'a mut ItemCallback<'b>,
    envelope: &'a Map<String, Value>,
}

impl<'de> DeserializeSeed<'de> for ItemVisitor<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ItemVisitor<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while elements.next_element_seed(ItemVisitor { on_item: self.on_item, envelope: self.envelope })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut fields = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if LIST_KEYS.contains(&key.as_str()) {
                entries.next_value_seed(ItemVisitor { on_item: self.on_item, envelope: &fields })?;
            } else {
                fields.insert(key, entries.next_value()?);
            }
        }
        match (self.on_item)(&Value::Object(fields), self.envelope) {
            Flow::Continue(()) => Ok(()),
            // An error is the only way to make the parser stop.
            Flow::Break(()) => Err(A::Error::custom("stopped")),
        }
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}
