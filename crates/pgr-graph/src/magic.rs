//! How an index starts. Readers know it too, to tell a user who gives one as text.

/// Not text in any encoding, and altered by any tool that rewrites line ends.
pub(crate) const MAGIC: [u8; 8] = *b"\x89PGR\r\n\x1a\n";
