//! The bots against stand-ins on loopback, which speak the real protocols and refuse what the real services refuse.

pub mod discord;
mod discord_only;
pub mod scene;
mod slack;
mod slack_only;
pub mod standin;
mod stories;
