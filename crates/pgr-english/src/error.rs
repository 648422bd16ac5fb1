//! What can go wrong with the models.

use std::path::PathBuf;

const REMEDY: &str = "Copy onnx/model.onnx and tokenizer.json from \
    https://huggingface.co/Xenova/all-MiniLM-L6-v2 into a folder, and name it with --encoder or PGR_ENCODER";

/// The encoder or the parser could not be had, or a text is too long for them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The encoder is not cached, and downloads are turned off.
    #[error("the encoder is not in the cache, and HF_HUB_OFFLINE is set. Unset it for one run. Or: {REMEDY}")]
    Offline,
    /// The download failed.
    #[error("could not download the encoder from {url}: {cause}. Try again. Or: {REMEDY}")]
    Download {
        /// The file's address.
        url: String,
        /// Why it failed.
        cause: String,
    },
    /// The download has nowhere to go.
    #[error("could not store the encoder in {}: {cause}. Set HF_HOME to a folder that can be written", .folder.display())]
    Store {
        /// The cache folder.
        folder: PathBuf,
        /// Why it failed.
        cause: std::io::Error,
    },
    /// A file of the encoder is missing, damaged or of another model.
    #[error("could not load the encoder from {}: {cause}. {REMEDY}", .path.display())]
    Load {
        /// The file.
        path: PathBuf,
        /// Why it failed.
        cause: String,
    },
    /// A text is longer than the encoder can read.
    #[error("a sentence of {pieces} word pieces is past the limit of {limit}; split it")]
    TooLong {
        /// The text's length.
        pieces: usize,
        /// The most that is read.
        limit: usize,
    },
    /// The parser's head or the reader that was built in is not the network that pgr runs.
    #[error("could not load the weights that are built in: {0}")]
    Head(String),
}
