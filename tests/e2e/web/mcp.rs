//! Tests the tools for assistants, on standard input and over HTTP. One test uses the official Python client.

use std::{env, process::Command};

use serde_json::{Value, json};

use super::{KIOSK, PRIVATE_ERROR, READER, Website, outcome};
use crate::sandbox::{KNOWN_ERROR, assert_holds, assert_lacks};

#[test]
fn a_call_is_answered_for_its_token() {
    let site = Website::with_history();
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "ask", "arguments": {"text": PRIVATE_ERROR}}});
    let send = |token| {
        outcome(site.request(token, "POST /mcp").header("accept", "application/json, text/event-stream").json(&call))
    };
    assert_holds(send(READER).1, &["Verdict match", r"\n> You need to restart flexd."]);
    for token in [KIOSK, ""] {
        assert_holds(send(token).1, &["Verdict none"]);
    }
    assert_eq!(send("forged").0, 401);
}

#[test]
#[ignore = "needs the Python package mcp; see tests/mcp/run"]
fn real_mcp_client() {
    let site = Website::with_history();
    let calls = json!([
        ["ask", {"text": KNOWN_ERROR}],
        ["ask", {"text": PRIVATE_ERROR}],
        ["search", {"query": "licence daemon"}],
        ["case", {"id": site.case_of("9")}],
        ["case", {"id": site.case_of("x")}],
        ["ask", {"log": "the wrong key"}],
    ]);
    let over_http = |token: &str| json!({"url": format!("{}/mcp", site.url), "token": token});
    let as_command = |flags: &[&str], token: &str| {
        let environment = json!({"SEENIT_KB": "kb", "SEENIT_TOKEN": token});
        json!({"command": env!("CARGO_BIN_EXE_seenit"), "args": ([&["mcp"], flags].concat()), "env": environment, "cwd": site.sandbox.path("")})
    };
    for (server, is_staff) in [
        (over_http(READER), true),
        (over_http(KIOSK), false),
        (as_command(&[], ""), true),
        (as_command(&["--public"], ""), false),
        (as_command(&["--server", &site.url], READER), true),
        (as_command(&["--server", &site.url], KIOSK), false),
    ] {
        for handshake in ["auto", "legacy"] {
            let mut client = Command::new(env::var("MCP_PYTHON").unwrap());
            client.args([
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/client.py"),
                &server.to_string(),
                &calls.to_string(),
                handshake,
            ]);
            let output = client.output().unwrap();
            assert!(output.status.success(), "{server} {}", String::from_utf8_lossy(&output.stderr));
            let report: Value = serde_json::from_slice(&output.stdout).unwrap();
            let results = &report["results"];
            assert_eq!(report["read_only_tools"], json!(["ask", "search", "case"]));
            assert_holds(&results[0], &["Verdict match", "> module load hdf5/1.10"]);
            assert_eq!(results[5], json!({"error": true, "text": "`text` must be a text that is not empty"}));
            if is_staff {
                (1..=3).for_each(|position| assert_holds(&results[position], &["> You need to restart flexd."]));
            } else {
                assert_lacks(results, &["flexd", "No licence", "zanzibar", "asker@example.org"]);
                assert_eq!([&results[3]["error"], &results[4]["error"]], [true, false]);
            }
        }
    }
}
