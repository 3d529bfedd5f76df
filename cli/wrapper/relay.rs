//! Copies a command's output to where it would have gone, and keeps a bounded part of it.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, IsTerminal, Read, Write},
    os::{
        fd::{AsFd, OwnedFd},
        unix::fs::MetadataExt,
    },
    process::{Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{Mode, OFlags},
    pty::{self, OpenptFlags},
    termios::{self, OptionalActions, OutputModes},
};

const KEPT_START_BYTES: usize = 256 << 10;
const KEPT_END_BYTES: usize = 2 << 20;
const CHUNK_BYTES: usize = 64 << 10;
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// A pipe and a terminal hold no more than this many chunks.
const MAX_CHUNKS_AFTER_EXIT: usize = 32;

#[derive(Default)]
pub struct Transcript(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    end: VecDeque<u8>,
}

pub struct Relay {
    has_exited: Arc<AtomicBool>,
    thread: JoinHandle<io::Result<()>>,
}

impl Transcript {
    fn add(&self, bytes: &[u8]) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (start, rest) = bytes.split_at(bytes.len().min(KEPT_START_BYTES - kept.start.len()));
        kept.start.extend(start);
        kept.end.extend(rest);
        let excess = kept.end.len().saturating_sub(KEPT_END_BYTES);
        kept.end.drain(..excess);
    }

    pub fn text(&self) -> Vec<u8> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.start.iter().chain(&kept.end).copied().collect()
    }
}

impl Relay {
    /// Leads the output of `command` through relays. A stream for which that fails stays as it is.
    pub fn start_for(command: &mut Command, transcript: &Arc<Transcript>) -> Vec<Self> {
        let [output, errors] =
            [io::stdout().as_fd(), io::stderr().as_fd()].map(|fd| fd.try_clone_to_owned().ok().map(File::from));
        let identity = |file: &Option<File>| file.as_ref()?.metadata().ok().map(|file| (file.dev(), file.ino()));
        // Two streams that go to one place share a relay, or their lines would change their order.
        let is_one_place = identity(&output) == identity(&errors);
        let mut relays = Vec::new();
        if let Some((relay, inlet)) = output.and_then(|output| Self::start(output, transcript).ok()) {
            if is_one_place && let Ok(inlet) = inlet.try_clone() {
                command.stderr(inlet);
            }
            command.stdout(inlet);
            relays.push(relay);
        }
        if !is_one_place && let Some((relay, inlet)) = errors.and_then(|errors| Self::start(errors, transcript).ok()) {
            command.stderr(inlet);
            relays.push(relay);
        }
        relays
    }

    fn start(destination: File, transcript: &Arc<Transcript>) -> io::Result<(Self, OwnedFd)> {
        let (outlet, inlet) = if destination.is_terminal() {
            terminal_like(&destination)?
        } else {
            io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?
        };
        let has_exited = Arc::<AtomicBool>::default();
        let (exit_flag, transcript) = (Arc::clone(&has_exited), Arc::clone(transcript));
        // When the destination closes, so does the outlet, and the command notices as it would have.
        let thread = thread::Builder::new().spawn(move || copy(outlet.into(), destination, &transcript, &exit_flag))?;
        Ok((Self { has_exited, thread }, inlet))
    }

    /// Waits until all that the command has printed is passed on. Fails if some of it could not be written.
    pub fn finish(self) -> io::Result<()> {
        self.has_exited.store(true, Ordering::SeqCst);
        match self.thread.join() {
            Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
        }
    }
}

fn copy(mut outlet: File, mut destination: File, transcript: &Transcript, has_exited: &AtomicBool) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut chunks_after_exit = 0;
    loop {
        let is_over = has_exited.load(Ordering::SeqCst);
        let is_ready = match poll(&mut [PollFd::new(&outlet, PollFlags::IN)], Some(&POLL_INTERVAL)) {
            Err(rustix::io::Errno::INTR) => continue,
            ready => ready? > 0,
        };
        chunks_after_exit += usize::from(is_over);
        // The command has left a process behind that can still print. That must neither hold us up nor lose its output.
        if is_over && (!is_ready || chunks_after_exit > MAX_CHUNKS_AFTER_EXIT) {
            let _ = Command::new("cat").stdin(outlet).stdout(destination).stderr(Stdio::null()).spawn();
            return Ok(());
        }
        if is_ready {
            // A terminal that its last writer has closed gives an error in place of an end.
            let length = outlet.read(&mut chunk).unwrap_or(0);
            if length == 0 {
                return Ok(());
            }
            transcript.add(&chunk[..length]);
            write_all(&mut destination, &chunk[..length])?;
        }
    }
}

/// Some callers hand over a pipe that does not block, and being full is no reason to give up on it.
fn write_all(destination: &mut File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match destination.write(bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                let _ = poll(&mut [PollFd::new(destination, PollFlags::OUT)], None);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Opens a pseudo-terminal of the same size, so that the command keeps its colours and prints each line at once.
fn terminal_like(terminal: &File) -> io::Result<(OwnedFd, OwnedFd)> {
    let outlet = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
    pty::unlockpt(&outlet)?;
    let inlet = rustix::fs::open(
        pty::ptsname(&outlet, Vec::new())?,
        OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    let mut settings = termios::tcgetattr(terminal)?;
    // The real terminal turns line feeds into line breaks, and that must not happen twice.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&inlet, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&inlet, termios::tcgetwinsize(terminal)?)?;
    Ok((outlet, inlet))
}
