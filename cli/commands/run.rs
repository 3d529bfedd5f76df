//! `run`: wraps a command, and answers its failure on standard error.
//!
//! Nothing of seenit's is read before the command has failed, and whatever goes wrong then leaves its exit status as it is.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    os::unix::process::ExitStatusExt,
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use seenit_kb::answer::Answer;
use serde::Serialize;
use signal_hook::consts::{SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use crate::{
    answerer::Answerer,
    args::{
        GlobalArgs,
        asking::AnswerArgs,
        failures::{BundleArgs, RunArgs},
        shared::OutputArgs,
    },
    bundle::Bundle,
    installation::Installation,
    render::{self, TerminalText, TextStyle, warn},
    status::CommandStatus,
    wrapper::{self, AFTER_SIGNAL, Finished, SignalRelay},
};

/// A command that has written to a full disk itself would have failed too.
const OUTPUT_LOST: u8 = 1;
// These are the codes that a shell gives.
const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;
/// Somebody wanted the command to end, so there is no failure to explain.
const ASKED_TO_END: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGPIPE];
const MAX_ANSWER_TIME: Duration = Duration::from_secs(30);
const CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// This is also the output of `run --json`.
#[derive(Serialize)]
struct Failure {
    exit_code: Option<u8>,
    signal: Option<u8>,
    answer: Option<Answer>,
    #[serde(skip)]
    output: Vec<u8>,
}

/// What the thread that answers needs to know of the command line.
struct Request {
    global: GlobalArgs,
    command: String,
    server: Option<String>,
    output: OutputArgs,
    bundle: BundleArgs,
}

pub fn run(global: &GlobalArgs, args: &RunArgs) -> CommandStatus {
    let Some((program, arguments)) = args.command.split_first() else { return CommandStatus::Failed };
    let signals = SignalRelay::start();
    let Finished { status, output, write_error } = match wrapper::run(program, arguments, &signals) {
        Ok(finished) => finished,
        Err(error) => {
            warn(format_args!("cannot run {}: {error}", program.display()));
            return CommandStatus::Wrapped(if error.kind() == io::ErrorKind::NotFound {
                NOT_FOUND
            } else {
                NOT_EXECUTABLE
            });
        }
    };
    let [exit_code, signal] =
        [status.code(), status.signal()].map(|number| number.and_then(|number| u8::try_from(number).ok()));
    if let Some(error) = write_error {
        warn(format_args!("the command's output could not be written: {error}"));
        if status.success() {
            return CommandStatus::Wrapped(OUTPUT_LOST);
        }
    }
    let ended_by = signal.or_else(|| exit_code?.checked_sub(AFTER_SIGNAL));
    if !status.success() && !ended_by.is_some_and(|signal| ASKED_TO_END.contains(&signal.into())) {
        let command = args.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let request = Request {
            global: global.clone(),
            command,
            server: args.server.clone(),
            output: args.output,
            bundle: args.bundle.clone(),
        };
        explain_in_time(Failure { exit_code, signal, answer: None, output }, request, &signals);
    }
    if let Some(signal) = signal {
        wrapper::end_by_signal(signal.into());
    }
    CommandStatus::Wrapped(exit_code.unwrap_or(AFTER_SIGNAL.saturating_add(signal.unwrap_or(0))))
}

/// In a thread of its own, neither a panic nor a server that stalls can keep us from ending as the command did.
fn explain_in_time(failure: Failure, request: Request, signals: &SignalRelay) {
    let work =
        move || failure.explain(&request).unwrap_or_else(|error| warn(format_args!("there is no answer: {error:#}")));
    let Ok(thread) = thread::Builder::new().spawn(work) else { return };
    let start = Instant::now();
    while !thread.is_finished() && !signals.is_interrupted() {
        if start.elapsed() > MAX_ANSWER_TIME {
            return warn("there was no answer in time");
        }
        thread::sleep(CHECK_INTERVAL);
    }
}

impl Failure {
    fn explain(mut self, request: &Request) -> anyhow::Result<()> {
        let server =
            request.server.as_deref().map(str::parse).transpose().context("the server's address is not valid")?;
        let args = AnswerArgs::plain(server, request.output, NonZeroUsize::MIN);
        let answerer = Answerer::open(&Installation::load(&request.global)?, &args)?;
        let ending = wrapper::ending_line(self.exit_code, self.signal);
        let reading = answerer.engine.rules()?.reader().read(&self.output[..])?;
        let asked = answerer.answer_failure(&reading, &ending, &args);

        let mut bundle = Bundle::default();
        bundle.add("Command", &format!("{}\n{ending}", request.command));
        bundle.add_log(&reading);
        asked.iter().for_each(|answer| bundle.add_answer(answer));
        bundle.add_own_modules("Modules");
        bundle.write(&request.bundle).unwrap_or_else(|error| warn(format_args!("{error:#}")));

        let answer = asked?;
        if args.output.json {
            self.answer = Some(answer);
            // The command's last line may lack its line break.
            return Ok(writeln!(io::stderr(), "\n{}", serde_json::to_string(&self)?)?);
        }
        let mut out = TerminalText::new();
        out.paragraph(0, TextStyle::Faint, &format!("seenit: {ending}."));
        render::answer::add_answer(&mut out, &answer, &args);
        writeln!(io::stderr())?;
        Ok(out.print_to_standard_error()?)
    }
}
