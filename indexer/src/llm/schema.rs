//! The few forms of JSON Schema that describe a reply, all of which vLLM, llama.cpp and Ollama can enforce.
//!
//! It is a type of its own because a server has the model write an object's fields in the order of the schema, and a
//! `serde_json::Value` would sort them.

use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Schema {
    Integer,
    String,
    /// A string that is one of these.
    #[serde(rename = "string")]
    Word {
        #[serde(rename = "enum")]
        choices: Value,
    },
    Array {
        items: Box<Self>,
        min_items: usize,
        max_items: usize,
    },
    Object {
        #[serde(serialize_with = "as_map")]
        properties: Vec<(&'static str, Self)>,
        required: Vec<&'static str>,
        additional_properties: bool,
    },
}

impl Schema {
    /// Returns the schema of an object that has exactly these fields.
    pub fn object(properties: Vec<(&'static str, Self)>) -> Self {
        let required = properties.iter().map(|(name, _)| *name).collect();
        Self::Object { properties, required, additional_properties: false }
    }

    /// Returns the schema of a list of these. Its length is bounded, or a weak model may go on until it is cut off.
    pub fn list(self, length: std::ops::RangeInclusive<usize>) -> Self {
        Self::Array { items: Box::new(self), min_items: *length.start(), max_items: *length.end() }
    }
}

fn as_map<S: Serializer>(properties: &[(&'static str, Schema)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(properties.iter().map(|(name, schema)| (name, schema)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_keep_their_order() {
        let word = Schema::Word { choices: serde_json::json!(["no"]) };
        let schema = Schema::object(vec![("z", Schema::Integer.list(0..=2)), ("a", word)]);
        let expected = r#"{"type":"object","properties":{"z":{"type":"array","items":{"type":"integer"},"minItems":0,"maxItems":2},"a":{"type":"string","enum":["no"]}},"required":["z","a"],"additionalProperties":false}"#;
        assert_eq!(serde_json::to_string(&schema).unwrap(), expected);
    }
}
