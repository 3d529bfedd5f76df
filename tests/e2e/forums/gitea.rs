//! Tests `source add` and `sync` against a real Gitea.

use std::env;

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    sandbox::{KNOWN_ERROR, Sandbox, assert_holds},
    server::{http_client, wait_until},
};

/// This is more than one page holds.
const OTHER_ISSUES: usize = 52;

/// Sends a request with the token of `user`, who is OWNER or ASKER. Returns `None` if it fails.
fn try_call(user: &str, method: Method, path: &str, body: &Value) -> Option<Value> {
    let request = http_client().request(method, format!("{}/api/v1/{path}", env::var("GITEA_URL").unwrap()));
    let response = request.bearer_auth(env::var(format!("GITEA_{user}")).unwrap()).json(body).send().unwrap();
    Some(response.error_for_status().ok()?.json().unwrap_or_default())
}

#[track_caller]
fn post(user: &str, path: &str, body: Value) -> Value {
    try_call(user, Method::POST, path, &body).unwrap()
}

#[test]
#[ignore = "needs Gitea; see tests/gitea/run"]
fn real_gitea() {
    let site = env::var("GITEA_URL").unwrap();
    let repository = "repos/owner/solver";
    post(
        "OWNER",
        "user/repos",
        json!({"name": "solver", "auto_init": true, "default_branch": "main", "private": true}),
    );
    try_call("OWNER", Method::PUT, &format!("{repository}/collaborators/asker"), &json!({})).unwrap();
    post("ASKER", &format!("{repository}/issues"), json!({"title": "Solver stops", "body": "See the log."}));
    let upload = format!(
        "--b\r\nContent-Disposition: form-data; name=\"attachment\"; filename=\"run.log\"\r\n\r\n{KNOWN_ERROR}\r\n--b--\r\n"
    );
    let request = http_client()
        .post(format!("{site}/api/v1/{repository}/issues/1/assets"))
        .bearer_auth(env::var("GITEA_ASKER").unwrap());
    request
        .header("content-type", "multipart/form-data; boundary=b")
        .body(upload)
        .send()
        .unwrap()
        .error_for_status()
        .unwrap();
    post("OWNER", &format!("{repository}/issues/1/comments"), json!({"body": "Run module load hdf5/1.10 first."}));
    post("ASKER", &format!("{repository}/issues/1/comments"), json!({"body": "That fixed it, thanks."}));
    for number in 0..OTHER_ISSUES {
        post("ASKER", &format!("{repository}/issues"), json!({"title": format!("Mesh {number} is inverted")}));
    }
    post(
        "OWNER",
        &format!("{repository}/contents/mesh.c"),
        json!({"content": BASE64_STANDARD.encode("int x;"), "new_branch": "fix"}),
    );
    let pull = post(
        "OWNER",
        &format!("{repository}/pulls"),
        json!({"title": "Turn it", "body": "Fixes #2", "head": "fix", "base": "main"}),
    );
    let merge = format!("{repository}/pulls/{}/merge", pull["number"]);
    assert!(wait_until(|| try_call("OWNER", Method::POST, &merge, &json!({"Do": "merge"})).is_some()));

    let sandbox = Sandbox::new();
    sandbox.write("token", env::var("GITEA_OWNER").unwrap());
    sandbox.run(&format!("source add {site}/owner/solver/issues/1")).exits(2).warns("takes a token");
    sandbox
        .pipe(&format!("source add {site}/owner/solver --token-file token --public"), "n\n")
        .exits(2)
        .warns("is private");
    sandbox.run(&format!("source add {site}/owner/solver/issues/1 --token-file token")).ok().prints("private");
    sandbox.run("sync").ok().prints(&format!("{} new", OTHER_ISSUES + 1));
    let best = &sandbox.ask(KNOWN_ERROR)["matches"][0];
    assert_eq!(best["outcome"], "confirmed");
    assert_holds(&best["fix"], &["module load hdf5/1.10", "/owner/solver/issues/1#issuecomment-"]);
    sandbox
        .run(&format!("show {}", sandbox.case_of("owner/solver#2")))
        .ok()
        .prints(&format!("/pulls/{}", pull["number"]));

    try_call("OWNER", Method::DELETE, &format!("{repository}/issues/3"), &Value::Null).unwrap();
    sandbox.run("sync --full").ok().prints("1 removed");
    let as_github =
        format!("source add {site}/api/v1 --kind github --name other --token-file token --set repository=owner/solver");
    sandbox.run(&as_github).ok();
    sandbox.run("sync other").ok().prints(&format!("{OTHER_ISSUES} new"));
}
