use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn errors_are_told_apart_by_how_they_came() {
    let report_of = |error: &str, person: usize, day: &str, replies: &[&str]| {
        let replies = replies
            .iter()
            .zip(["helper".to_owned(), format!("user{person}")])
            .map(|(body, author)| json!({"author": author, "body": body}));
        let opening = json!({"author": format!("user{person}"), "body": format!("error: {error}"), "created": format!("2024-{day}T09:00:00Z")});
        let posts: Vec<_> = [opening].into_iter().chain(replies).collect();
        json!({"id": format!("{error}{person}{day}"), "posts": posts}).to_string()
    };
    let (steady, sudden, lonely) = ("licence server is away", "scratch volume is not mounted", "plotter jammed badly");
    let mut threads = vec![report_of(steady, 0, "01-02", &["You need to restart flexd.", "That worked."])];
    threads.extend(
        ["05-06", "05-20", "06-03", "06-17"].iter().zip(1..).map(|(day, person)| report_of(steady, person, day, &[])),
    );
    threads.extend((1..4).map(|person| report_of(sudden, person, "06-20", &[])));
    threads.extend(["05-28", "05-29", "05-30"].map(|day| report_of(lonely, 1, day, &[])));
    let sandbox = Sandbox::new();
    sandbox.write("t.jsonl", threads.join("\n")).run("index t.jsonl").ok();

    let report = sandbox.run("report --json").json();
    let errors = |list: &str| {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|trend| trend["error"].as_str().unwrap()[7..].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(errors("recurring"), [steady, sudden, lonely]);
    assert_eq!(errors("without_fix"), [sudden, lonely]);
    assert_eq!([errors("spikes"), errors("new")], [[sudden]; 2]);
    assert_eq!(report["recurring"][0]["by_week"], json!([0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1]));
    assert_eq!(sandbox.run("report --json --until 2023-01-01").json()["recurring"], Value::Array(vec![]));
    sandbox.run("report").ok().prints("From 2024-03-29 to 2024-06-20").prints("3 reports by 3 people · spike");
}
