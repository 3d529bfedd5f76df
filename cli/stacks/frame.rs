//! One frame of a stack, as `gdb` or `eu-stack` prints it. No argument's value is kept, since it may be a secret.

use std::fmt;

use seenit_logs::patterns;
use serde::{Deserialize, Serialize};

patterns! {
    GDB_FRAME = r"^#\d+ +(?:0x[0-9a-f]+ in )?(?<function>.+?) \((?:[^()]*)\)(?: at (?<source>\S+:\d+)| from (?<library>.+))?$";
    EU_STACK_FRAME = r"^#\d+ +0x[0-9a-f]+(?: (?<function>[^-].*?))?(?: +- (?<library>\S.*))?\s*$";
    /// `eu-stack` gives the place in the source a line of its own.
    EU_STACK_SOURCE = r"^ +(\S.*?:\d+)(?::\d+)?$";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub function: Option<String>,
    /// The file and the line, such as `solver.c:88`.
    pub source: Option<String>,
    pub library: Option<String>,
}

/// Returns the frames in a tracer's output, innermost first.
pub fn parse(output: &str) -> Vec<Frame> {
    let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let mut frames: Vec<Frame> = Vec::new();
    for line in output.lines() {
        if let Some(frame) = GDB_FRAME.captures(line).or_else(|| EU_STACK_FRAME.captures(line)) {
            let part = |name| frame.name(name).map(|part| part.as_str());
            let function = part("function")
                .and_then(|name| name.trim().split('@').next())
                .filter(|name| !matches!(*name, "??" | ""));
            frames.push(Frame {
                function: function.map(str::to_owned),
                source: part("source").map(file_name),
                library: part("library").map(file_name),
            });
        } else if let Some((source, frame)) = EU_STACK_SOURCE.captures(line).zip(frames.last_mut()) {
            frame.source = Some(file_name(&source[1]));
        }
    }
    frames
}

/// It is written as `gdb` would, since that is what the cases quote.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ()", self.function.as_deref().unwrap_or("??"))?;
        match (&self.source, &self.library) {
            (Some(source), _) => write!(f, " at {source}"),
            (None, Some(library)) => write!(f, " from {library}"),
            (None, None) => Ok(()),
        }
    }
}
