//! A folder to run `seenit` in.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const HISTORY: &str = include_str!("../../examples/history.jsonl");
/// The error of the history's solved thread, from another user on another host.
pub const KNOWN_ERROR: &str = "[n17:4711] ./mesher: error while loading shared libraries: libhdf5.so.103: \
                               cannot open shared object file: No such file or directory";
pub const UNKNOWN_ERROR: &str =
    "Traceback (most recent call last):\n  File \"a.py\", line 3, in load\nKeyError: 'colour'";

pub struct Sandbox(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_history() -> Self {
        let sandbox = Self::new();
        sandbox.write("history.jsonl", HISTORY).run("index history.jsonl").ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// `arguments` are split at spaces. The base is the folder `kb`, unless they name another.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seenit"));
        command.current_dir(self.0.path()).env_clear().env("HOME", self.0.path()).env("SEENIT_KB", "kb");
        // A `~` stands for a space within an argument.
        command.args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        piped(&mut command);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(arguments), input)
    }

    pub fn ask(&self, log: &str) -> Value {
        self.pipe("ask --json --no-starter", log).json()
    }

    pub fn export(&self) -> Vec<Value> {
        self.run("export").ok().out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn case_of(&self, thread: &str) -> String {
        self.export().iter().find(|case| case["thread"] == thread).unwrap()["id"].as_str().unwrap().to_owned()
    }

    /// Whether any file of the base holds `text`.
    pub fn base_holds(&self, text: &str) -> bool {
        let mut files =
            ["kb", "kb/seenit.index"].into_iter().flat_map(|folder| fs::read_dir(self.path(folder)).unwrap());
        files.any(|file| {
            fs::read(file.unwrap().path()).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
        })
    }
}

impl Run {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = piped(command).spawn().unwrap();
        // It may exit without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

fn piped(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

/// One line of thread JSON Lines. The asker and a helper take turns.
pub fn thread(id: &str, title: &str, bodies: &[&str]) -> String {
    let posts = bodies
        .iter()
        .zip(["asker", "helper"].iter().cycle())
        .map(|(body, author)| json!({"author": author, "body": body}));
    format!("{}\n", json!({"id": id, "title": title, "posts": posts.collect::<Vec<_>>()}))
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
pub fn assert_holds(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
}
