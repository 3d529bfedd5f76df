//! Everything that is served over HTTP.

pub(crate) mod body;
pub(crate) mod listener;

use seenit_kb::id::digest;

/// Compares hashes, so that the time taken says nothing about the secret.
pub(crate) fn is_same_secret(given: &str, secret: &str) -> bool {
    digest(&[given]) == digest(&[secret])
}
