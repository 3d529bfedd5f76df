//! The bots against stand-ins on loopback, which speak the real protocols and refuse what the real services refuse.

mod discord;
mod discord_only;
mod scene;
mod slack;
mod slack_only;
mod standin;
mod stories;
