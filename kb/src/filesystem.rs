//! The folder that holds a knowledge base.

use std::{fs::DirBuilder, io, path::Path};

/// Creates `folder` so that only its owner can read it. An existing folder keeps its permissions.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The name of the network file system that `folder` is or would be on, if it is one.
#[cfg(target_os = "linux")]
pub fn network_file_system(folder: &Path) -> Option<&'static str> {
    let folder = std::path::absolute(folder).ok()?;
    let stats = folder.ancestors().find_map(|path| rustix::fs::statfs(path).ok())?;
    match stats.f_type as u32 {
        0x6969 => Some("NFS"),
        0x0bd0_0bd0 => Some("Lustre"),
        0x4750_4653 => Some("GPFS"),
        0x1983_0326 => Some("BeeGFS"),
        0x00c3_6400 => Some("CephFS"),
        0xaad7_aaea => Some("PanFS"),
        0x5346_414f => Some("AFS"),
        0x517b | 0xfe53_4d42 | 0xff53_4d42 => Some("SMB"),
        _ => None,
    }
}

#[cfg(not(target_os = "linux"))]
pub fn network_file_system(_folder: &Path) -> Option<&'static str> {
    None
}
