//! `backup` and `restore`.

use std::path::Path;

use seenit_kb::base::Base;

use super::Status;
use crate::{
    render,
    site::{Site, Starter},
};

pub fn back_up(site: &Site, file: &Path) -> anyhow::Result<Status> {
    site.open_existing(Starter::Off)?.own_base()?.back_up(file)?;
    render::say(&format!("Wrote {}. It holds the private cases too.", file.display()))
}

pub fn restore(site: &Site, file: &Path) -> anyhow::Result<Status> {
    let folder = site.folder()?;
    Base::restore(file, &folder)?;
    render::say(&format!(
        "Restored {}. Repeat any `seenit forget` that was run after the backup was made.",
        folder.display()
    ))
}
