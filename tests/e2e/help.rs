//! Tests what tells a user about the command itself: the help, the completions, the man pages, and `-v`.

use std::fs;

use crate::{
    chat::{
        discord::{self, Discord},
        scene::{NO_RATE_LIMIT, Scene},
        slack::{self, Slack},
        standin::{PUBLIC, Protocol},
    },
    sandbox::{HISTORY, KNOWN_ERROR, Run, Sandbox, assert_holds, assert_lacks},
    server::{SERVE, Server},
};

const HEADINGS: [&str; 6] = [
    "Asking:",
    "Asking where it fails:",
    "Adding history:",
    "Curating:",
    "Running the bots and the web server:",
    "Maintenance:",
];

/// Returns the names of the commands. They come from the completions, which know nothing of the groups in the help.
fn command_names(sandbox: &Sandbox) -> Vec<String> {
    let script = sandbox.run("completions fish").ok().out;
    let mut names = Vec::new();
    for line in script.lines() {
        if let Some((_, rest)) = line.split_once("needs_command\" -f -a \"") {
            names.push(rest.split('"').next().unwrap().to_owned());
        }
    }
    assert!(names.len() > 25, "too few commands in:\n{script}");
    names
}

fn run_with_variable(sandbox: &Sandbox, arguments: &str, name: &str, value: &str) -> Run {
    Run::of(sandbox.command(arguments).env(name, value), "")
}

#[test]
fn the_help_lists_every_command_once_under_a_heading() {
    let sandbox = Sandbox::new();
    let mut expected = command_names(&sandbox);
    expected.sort();
    for arguments in ["--help", "-h", "help"] {
        let help = sandbox.run(arguments).ok().out;
        let mut listed = Vec::new();
        for heading in HEADINGS {
            let (_, after_heading) = help.split_once(&format!("\n{heading}\n")).unwrap();
            let lines = after_heading.lines().take_while(|line| !line.is_empty());
            // The further lines of a wrapped summary are indented more.
            let first_lines = lines.filter(|line| !line.starts_with("   "));
            listed.extend(first_lines.map(|line| line.split_whitespace().next().unwrap()));
        }
        listed.sort();
        assert_eq!(listed, expected, "{arguments}");
        assert_holds(&help, &["--kb", "--config", "--verbose", "--version", "exit status"]);
    }
}

#[test]
fn every_command_has_help_that_fits_80_columns() {
    let sandbox = Sandbox::new();
    let mut requests = vec!["--help".to_owned()];
    requests.extend(command_names(&sandbox).iter().map(|name| format!("help {name}")));
    requests.extend(["help source add", "help curate fix", "help curate retire", "help notice pin"].map(String::from));
    for request in requests {
        let help = run_with_variable(&sandbox, &request, "COLUMNS", "80").ok().prints("Usage: seenit").out;
        // clap does not wrap the line of usage.
        for line in help.lines().filter(|line| !line.starts_with("Usage:")) {
            assert!(line.chars().count() <= 80, "{request} has the long line {line:?}");
        }
    }
    sandbox.run("ask --help").ok().prints("Examples:\n  seenit ask ");
}

#[test]
fn there_are_completions_and_a_man_page_for_each_command() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).ok().prints("signatures").prints("verbose");
    }
    sandbox.run("man").ok().prints(".TH seenit 1").prints("seenit\\-ask(1)");
    sandbox.run("man --out pages").ok();
    for name in command_names(&sandbox).iter().filter(|name| *name != "help") {
        assert_holds(fs::read_to_string(sandbox.path(&format!("pages/seenit-{name}.1"))).unwrap(), &["SYNOPSIS"]);
    }
}

#[test]
fn verbose_names_the_configuration_the_base_and_each_file() {
    let sandbox = Sandbox::new();
    sandbox.write("seenit.toml", "starter = false").write("history.jsonl", HISTORY);
    let verbose = sandbox.run("-v index history.jsonl --json").ok();
    assert_holds(&verbose.err, &["Z DEBUG seenit::config: ", "\"seenit.toml\"", "folder=\"kb\""]);
    assert_holds(&verbose.err, &["file=\"history.jsonl\" format="]);
    assert_eq!(verbose.json()["new"], 2);
    sandbox.run("status --verbose").ok().warns("opening the knowledge base");
    assert_eq!(sandbox.run("index history.jsonl").ok().err, "");
}

#[test]
fn without_verbose_an_event_looks_like_any_other_warning() {
    let sandbox = Sandbox::with_history();
    sandbox.write("seenit.toml", "[logs]\nnoise = ['^licence check']");
    assert_eq!(sandbox.run("status").ok().err, "seenit: bringing the stored cases up to date\n");
}

#[test]
fn rust_log_takes_precedence_unless_it_is_malformed() {
    let sandbox = Sandbox::with_history();
    let run = |arguments, value| run_with_variable(&sandbox, arguments, "RUST_LOG", value).ok();
    run("status", "debug").warns("opening the knowledge base");
    run("status", "seenit::config=debug").warns("default configuration").omits("opening the knowledge base");
    assert_eq!(run("status -v", "warn").err, "");
    assert_eq!(run("status", "").err, "");
    run("status", "seenit=loud").warns("seenit: RUST_LOG is ignored, because `seenit=loud`").omits("DEBUG");
    run("status -v", "seenit=loud").warns("RUST_LOG is ignored").warns("opening the knowledge base");
}

/// Returns all that a bot logs at the highest level while it connects and answers a question.
fn log_of_a_traced_bot(protocol: &'static dyn Protocol) -> String {
    let scene = Scene::new(protocol, NO_RATE_LIMIT);
    let mut command = scene.command(&format!("{SERVE} -vv"));
    let bot = Server::spawn(&scene.sandbox, command.env("RUST_LOG", "trace"));
    bot.says(": connected");
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &["module load hdf5"]);
    scene.wait_for_acknowledgements();
    assert!(bot.terminate());

    let log = scene.output();
    assert_holds(&log, &[" DEBUG seenit"]);
    for line in log.lines().filter(|line| line.contains(" DEBUG ") || line.contains(" TRACE ")) {
        assert!(line.contains(" DEBUG seenit") || line.contains(" TRACE seenit"), "a library logged {line}");
    }
    assert_lacks(&log, &["libhdf5.so.103"]);
    log
}

#[test]
fn no_level_of_logging_prints_the_token_of_discord() {
    let log = log_of_a_traced_bot(&Discord);
    assert_lacks(&log, &[discord::TOKEN]);
    // A span, whose fields hold whole requests, would stand between the level and the module.
    assert_holds(&log, &[" INFO serenity::"]);
    for line in log.lines().filter(|line| line.contains(" serenity::")) {
        assert!(line.split_whitespace().nth(2).unwrap().starts_with("serenity::"), "a span was logged in {line}");
    }
}

#[test]
fn no_level_of_logging_prints_the_tokens_of_slack() {
    assert_lacks(log_of_a_traced_bot(&Slack::Socket), &[slack::BOT_TOKEN, slack::APP_TOKEN]);
}
