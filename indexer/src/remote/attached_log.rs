//! Adds an attached log to the text of its post, so that the errors in it are indexed with the post.

use seenit_kb::thread::Post;
use seenit_logs::LogReader;

use super::Result;
use crate::{attachment, screenshot};

/// Downloads the file called `name`, appends it to `post`, and returns whether it did.
///
/// A file that is gone, too large or not text is skipped. Only a transient failure is an error, so that the whole
/// thread is fetched again later.
pub fn append_log(post: &mut Post, name: &str, download: impl FnOnce() -> Result<Vec<u8>>) -> Result<bool> {
    if !attachment::may_be_a_log(name) {
        return Ok(false);
    }
    Ok(unless_left_out(download())?.is_some_and(|bytes| append(post, name, &bytes)))
}

/// Does the same for the text of a picture, if that shows an error. Most pictures in mail are logos.
pub fn append_screenshot(post: &mut Post, name: &str, download: impl FnOnce() -> Result<Vec<u8>>) -> Result<bool> {
    let Some(bytes) = unless_left_out(download())? else { return Ok(false) };
    match screenshot::read(&bytes) {
        Ok(text) => {
            Ok(!LogReader::default().read_text(&text).signatures.is_empty() && append(post, name, text.as_bytes()))
        }
        Err(error) => {
            tracing::debug!("a picture was left out: {error}");
            Ok(false)
        }
    }
}

fn unless_left_out(download: Result<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    match download {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.is_transient() => Err(error),
        Err(error) => {
            tracing::warn!("an attachment was left out: {error}");
            Ok(None)
        }
    }
}

fn append(post: &mut Post, name: &str, log: &[u8]) -> bool {
    let Some(text) = attachment::as_text(name, log) else { return false };
    post.body = format!("{}\n\n{text}", post.body).trim_start().to_owned();
    true
}
