//! Brings a discussion or an issue from GitHub's GraphQL API into the form that the `gh` command gives.
//!
//! GraphQL wraps each list in a *connection*, which is `{"nodes": [...]}` or `{"edges": [{"node": ...}]}`, and holds only the
//! fields that the query named.

use serde_json::{Map, Value};

/// Returns whether a connection within `value` has further pages.
pub fn is_cut_short(value: &Value) -> bool {
    match value {
        Value::Object(fields) => value["pageInfo"]["hasNextPage"] == true || fields.values().any(is_cut_short),
        Value::Array(values) => values.iter().any(is_cut_short),
        _ => false,
    }
}

/// Returns `discussion` with plain lists, each reply after its comment, and its answer marked among them.
pub fn flattened(discussion: &Value) -> Value {
    let Value::Object(mut fields) = without_connections(discussion) else { return Value::Null };
    if fields.get("closed") == Some(&Value::Bool(true)) {
        fields.entry("state").or_insert("closed".into());
    }
    let mut comments = Vec::new();
    for mut comment in take_objects(&mut fields, "comments") {
        let replies = take_objects(&mut comment, "replies");
        comments.push(comment);
        comments.extend(replies);
    }
    if let Some(Value::Object(answer)) = fields.remove("answer") {
        mark_answer(&mut comments, answer);
    }
    // The REST API gives only the number of comments, and that must stay so.
    if !comments.is_empty() {
        fields.insert("comments".to_owned(), comments.into());
    }
    fields.into()
}

fn without_connections(value: &Value) -> Value {
    match (value, &value["nodes"], &value["edges"]) {
        (_, nodes @ Value::Array(_), _) => without_connections(nodes),
        (_, _, Value::Array(edges)) => edges.iter().map(|edge| without_connections(&edge["node"])).collect(),
        (Value::Array(values), ..) => values.iter().map(without_connections).collect(),
        (Value::Object(fields), ..) => {
            fields.iter().map(|(key, value)| (key.clone(), without_connections(value))).collect()
        }
        _ => value.clone(),
    }
}

/// Empties the list under `key`, and returns its objects. A comment that the token may not read is null.
fn take_objects(fields: &mut Map<String, Value>, key: &str) -> Vec<Map<String, Value>> {
    let Some(Value::Array(values)) = fields.get_mut(key) else { return Vec::new() };
    values.drain(..).filter_map(|value| if let Value::Object(object) = value { Some(object) } else { None }).collect()
}

fn mark_answer(comments: &mut Vec<Map<String, Value>>, mut answer: Map<String, Value>) {
    let is_answer = |comment: &&mut Map<String, Value>| {
        let shared_key = ["id", "url", "body", "bodyText"]
            .into_iter()
            .find(|key| answer.contains_key(*key) && comment.contains_key(*key));
        shared_key.is_some_and(|key| answer[key] == comment[key])
    };
    if let Some(comment) = comments.iter_mut().find(is_answer) {
        comment.insert("isAnswer".to_owned(), true.into());
    } else if answer.contains_key("body") || answer.contains_key("bodyText") {
        answer.insert("isAnswer".to_owned(), true.into());
        comments.push(answer);
    }
}
