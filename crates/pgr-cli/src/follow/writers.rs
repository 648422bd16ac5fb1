//! Which files a program has written to and not yet closed. Only Linux tells.

#[cfg(target_os = "linux")]
pub(super) use self::linux::Writers;
#[cfg(not(target_os = "linux"))]
pub(super) use self::untold::Writers;

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::{HashMap, HashSet};
    use std::ffi::OsStr;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    pub(crate) struct Writers {
        /// The system may have none left to give, and then no file counts as open.
        events: Option<OwnedFd>,
        folders: HashMap<i32, PathBuf>,
        open: HashSet<PathBuf>,
    }

    impl Writers {
        pub(crate) fn new() -> Self {
            let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
            Self { events, folders: HashMap::new(), open: HashSet::new() }
        }

        /// Watches their folders, so that a file that is made anew is seen too.
        pub(crate) fn watch<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) {
            let Some(events) = &self.events else { return };
            let wanted = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::MOVE | WatchFlags::DELETE;
            for folder in files.filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned())) {
                if let Ok(watch) = inotify::add_watch(events, &folder, wanted | WatchFlags::EXCL_UNLINK) {
                    self.folders.insert(watch, folder);
                }
            }
        }

        pub(crate) fn catch_up(&mut self) {
            let Some(events) = &self.events else { return };
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut reader = inotify::Reader::new(events, &mut buffer);
            while let Ok(event) = reader.next() {
                if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                    self.open.clear();
                }
                let Some((folder, name)) = self.folders.get(&event.wd()).zip(event.file_name()) else {
                    continue;
                };
                let path = folder.join(OsStr::from_bytes(name.to_bytes()));
                if event.events().contains(ReadFlags::MODIFY) {
                    self.open.insert(path);
                } else {
                    self.open.remove(&path);
                }
            }
        }

        pub(crate) fn has_open(&self, file: &Path) -> bool {
            file.canonicalize().is_ok_and(|file| self.open.contains(&file))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod untold {
    use std::path::{Path, PathBuf};

    pub(crate) struct Writers;

    impl Writers {
        pub(crate) fn new() -> Self {
            Self
        }

        pub(crate) fn watch<'a>(&mut self, _files: impl Iterator<Item = &'a PathBuf>) {}

        pub(crate) fn catch_up(&mut self) {}

        pub(crate) fn has_open(&self, _file: &Path) -> bool {
            false
        }
    }
}
