//! Finds the keys that JSON-LD drops in silence: those that no context defines.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Read};

/// Keys are only noted, so those past these sizes go unnoticed.
const MOST_PATHS: usize = 100_000;
const LONGEST_KEY: usize = 200;
const KEYS_NAMED: usize = 10;

/// The containers whose keys are data, and no terms.
const MAPS: [&str; 4] = ["@language", "@index", "@id", "@type"];

/// A key under the keys that lead to it. In a context, a keyword that is a value counts as a key.
struct Path {
    parent: Option<usize>,
    key: String,
    is_in_context: bool,
}

/// Passes JSON on, and remembers each distinct path of keys. The parser judges the syntax.
pub(super) struct Keys<R> {
    bytes: R,
    paths: Vec<Path>,
    positions: HashMap<(Option<usize>, Vec<u8>), usize>,
    /// The path of the value that is being read, and that of each open object.
    current: Option<usize>,
    open: Vec<Option<usize>>,
    string: Vec<u8>,
    is_in_string: bool,
    is_escaped: bool,
}

impl<R: Read> Read for Keys<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.bytes.read(buffer)?;
        buffer[..len].iter().for_each(|byte| self.take(*byte));
        Ok(len)
    }
}

impl<R> Keys<R> {
    pub(super) fn new(bytes: R) -> Self {
        let (paths, positions, current, open, string, is_in_string, is_escaped) = Default::default();
        Self { bytes, paths, positions, current, open, string, is_in_string, is_escaped }
    }

    fn take(&mut self, byte: u8) {
        match byte {
            _ if self.paths.len() >= MOST_PATHS => {}
            b'"' if self.is_in_string && !self.is_escaped => {
                self.is_in_string = false;
                let is_setting =
                    |path: &Path| path.is_in_context && matches!(&*path.key, "@container" | "@type");
                if self.string.starts_with(b"@") && self.current.is_some_and(|at| is_setting(&self.paths[at]))
                {
                    self.add(self.current);
                }
            }
            _ if self.is_in_string => {
                self.is_escaped = !self.is_escaped && byte == b'\\';
                self.string.extend((self.string.len() < LONGEST_KEY).then_some(byte));
            }
            b'"' => {
                self.is_in_string = true;
                self.string.clear();
            }
            b':' => self.current = Some(self.add(self.open.last().copied().flatten())),
            b'{' => self.open.push(self.current),
            b'}' => self.current = self.open.pop().flatten(),
            _ => {}
        }
    }

    fn add(&mut self, parent: Option<usize>) -> usize {
        *self.positions.entry((parent, self.string.clone())).or_insert_with(|| {
            let written = String::from_utf8_lossy(&self.string);
            let key =
                serde_json::from_str(&format!("\"{written}\"")).unwrap_or_else(|_| written.into_owned());
            let above = parent.map(|parent| &self.paths[parent]);
            let is_in_context = above.is_some_and(|above| above.is_in_context || above.key == "@context");
            self.paths.push(Path { parent, key, is_in_context });
            self.paths.len() - 1
        })
    }

    /// The note, once the file has been read. All of its contexts are taken to apply everywhere.
    pub(super) fn note(&self) -> Option<String> {
        let parent = |path: &Path| path.parent.map(|parent| &self.paths[parent]);
        let (mut terms, mut maps, mut opaque) = (HashSet::new(), HashSet::new(), HashSet::from(["@value"]));
        for path in self.paths.iter().filter(|path| path.is_in_context) {
            let term = parent(path).and_then(parent).map_or("", |term| &term.key);
            match (parent(path).map_or("", |parent| &parent.key), &*path.key) {
                ("@context", key) => _ = terms.insert(key),
                ("@container", kind) if MAPS.contains(&kind) => _ = maps.insert(term),
                ("@type", "@json") => _ = opaque.insert(term),
                _ => {}
            }
        }
        // A parent comes before its children.
        let (mut is_passed_over, mut dropped) = (Vec::<bool>::new(), BTreeSet::new());
        for path in &self.paths {
            let key = &*path.key;
            let is_inside = path.is_in_context || path.parent.is_some_and(|parent| is_passed_over[parent]);
            let makes_iri = (key.contains(':') || terms.contains("@vocab"))
                && !key.contains([' ', '<', '>', '"', '{', '}', '|', '^', '`', '\\']);
            let is_known = key.starts_with('@')
                || terms.contains(key)
                || makes_iri
                || parent(path).is_some_and(|parent| maps.contains(&*parent.key));
            dropped.extend((!is_inside && !is_known).then(|| format!("{key:?}")));
            is_passed_over.push(is_inside || !is_known || opaque.contains(key));
        }
        let more = dropped.len().saturating_sub(KEYS_NAMED);
        let named =
            dropped.into_iter().take(KEYS_NAMED).chain((more > 0).then(|| format!("and {more} more")));
        let named = Vec::from_iter(named).join(", ");
        (!named.is_empty())
            .then(|| format!("keys that give no facts, since the @context does not define them: {named}"))
    }
}
