//! The progress indicators of `index`, `sync` and `refine`. They are drawn on standard error, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tracing::Level;

/// How often an indicator is drawn again, so that it keeps moving during one long step.
pub const TICK_INTERVAL: Duration = Duration::from_millis(120);

/// Returns a bar that shows how many of `total_bytes` have been read.
pub fn bytes_read(total_bytes: u64) -> ProgressBar {
    styled(ProgressBar::new(total_bytes), "{spinner} {bar:24} {bytes}/{total_bytes} {wide_msg}")
}

/// Returns a spinner that counts the items that have been fetched from a source.
pub fn items_fetched(source_name: String) -> ProgressBar {
    styled(ProgressBar::no_length(), "{spinner} {msg}: {pos} fetched").with_message(source_name)
}

/// Returns a bar that shows how many threads of a queue are done.
pub fn threads_read() -> ProgressBar {
    styled(ProgressBar::new(0), "{spinner} {bar:24} {pos}/{len} threads, {eta} left")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    // Debug events go to the same terminal, and the indicator would be drawn into their lines.
    if tracing::enabled!(Level::DEBUG) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style)
}
