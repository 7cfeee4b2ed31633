//! Following a path's links.

use std::path::{Path, PathBuf};

/// The path, and then each name that its links lead to. The last need not exist.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let in_real_folder = |path: PathBuf| {
        let real = || Some(std::path::absolute(&path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        real().unwrap_or(path)
    };
    let follow = move |link: &PathBuf| Some(in_real_folder(link.parent()?.join(link.read_link().ok()?)));
    std::iter::successors(Some(in_real_folder(path.into())), follow).take(MOST_LINKS + 1)
}

/// The path with its links followed, so that writing through a link keeps the link.
pub(super) fn resolved(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_else(|| path.into())
}

/// The number in a name such as `/dev/fd/3`, which stands for a file that is already open.
pub(super) fn descriptor(path: &Path) -> Option<u32> {
    let is_listed = path.parent()? == Path::new("/dev/fd").canonicalize().ok()?;
    path.file_name()?.to_str()?.parse().ok().filter(|_| is_listed)
}
