//! Finds the encoder's files: in a folder, in the Hugging Face cache, or on the hub.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::ModelError;

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const DOWNLOAD_DEADLINE: Duration = Duration::from_secs(3600);

/// A file of the pinned revision. The parser's head fits these weights and no others.
pub(crate) struct HubFile {
    path: &'static str,
    bytes: u64,
    sha256: &'static str,
}

pub(crate) const WEIGHTS: HubFile = HubFile {
    path: "onnx/model.onnx",
    bytes: 90_387_606,
    sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
};

pub(crate) const TOKENIZER: HubFile = HubFile {
    path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

/// Where the encoder comes from.
#[derive(Clone, Default)]
pub struct EncoderSource {
    folder: Option<PathBuf>,
    progress: Option<Progress>,
}

impl std::fmt::Debug for EncoderSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EncoderSource").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl EncoderSource {
    /// The Hugging Face cache, filled from the hub on first use. Honours `HF_HOME`, `HF_HUB_CACHE`,
    /// `HF_ENDPOINT` and `HF_HUB_OFFLINE`.
    pub fn hub() -> Self {
        Self::default()
    }

    /// A folder that holds `tokenizer.json`, and `model.onnx` or `onnx/model.onnx`.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self { folder: Some(path.into()), progress: None }
    }

    /// Calls `progress` with the bytes done and in all while the weights download.
    #[must_use]
    pub fn on_progress(mut self, progress: Arc<dyn Fn(u64, u64) + Send + Sync>) -> Self {
        self.progress = Some(progress);
        self
    }

    pub(crate) fn locate(&self, file: &HubFile) -> Result<PathBuf, ModelError> {
        if let Some(folder) = &self.folder {
            return in_folder(folder, file);
        }
        let path = snapshot_folder().join(file.path);
        if fs::metadata(&path).is_ok_and(|found| found.len() == file.bytes) {
            return Ok(path);
        }
        let offline = setting("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if ["1", "true", "yes", "on"].contains(&offline.as_str()) {
            return Err(ModelError::Offline);
        }
        let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let progress = self.progress.as_ref().filter(|_| file.path == WEIGHTS.path);
        download(&endpoint, file, &path, progress)?;
        Ok(path)
    }
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn in_folder(folder: &Path, file: &HubFile) -> Result<PathBuf, ModelError> {
    let nested = folder.join(file.path);
    let path = if nested.exists() { nested } else { folder.join(file.path.trim_start_matches("onnx/")) };
    // Another model's numbers would parse as noise, with no error. A copy of the tokenizer may differ in line ends.
    let cause = match fs::metadata(&path) {
        Ok(found) if found.len() == file.bytes || file.path != WEIGHTS.path => return Ok(path),
        Ok(found) => format!("it has {} bytes, and the encoder has {}", found.len(), file.bytes),
        Err(cause) => cause.to_string(),
    };
    Err(ModelError::Load { path, cause })
}

fn snapshot_folder() -> PathBuf {
    let caches = setting("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| dirs::home_dir().map(|home| home.join(".cache")))
        .unwrap_or_else(env::temp_dir);
    let home = setting("HF_HOME").map_or_else(|| caches.join("huggingface"), PathBuf::from);
    let hub = setting("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from);
    hub.join(format!("models--{}", REPOSITORY.replace('/', "--"))).join("snapshots").join(REVISION)
}

/// The file appears whole and checked, or not at all.
fn download(
    endpoint: &str,
    file: &HubFile,
    path: &Path,
    progress: Option<&Progress>,
) -> Result<(), ModelError> {
    let url = format!("{}/{REPOSITORY}/resolve/{REVISION}/{}", endpoint.trim_end_matches('/'), file.path);
    let failed = |cause: String| ModelError::Download { url: url.clone(), cause };
    let folder = path.parent().unwrap_or(Path::new("."));
    let unstored = |cause: io::Error| ModelError::Store { folder: folder.into(), cause };
    fs::create_dir_all(folder).map_err(unstored)?;

    let response = agent().get(&url).call().map_err(|cause| failed(cause.to_string()))?;
    let mut body = response.into_body().into_reader();
    // Held in memory until it is whole, so that a kill during the download leaves no litter.
    let mut content = Vec::new();
    while content.len() as u64 <= file.bytes {
        let read = body.by_ref().take(1 << 18).read_to_end(&mut content);
        if read.map_err(|cause| failed(cause.to_string()))? == 0 {
            break;
        }
        if let Some(progress) = progress {
            progress(content.len() as u64, file.bytes);
        }
    }
    if format!("{:x}", Sha256::digest(&content)) != file.sha256 {
        return Err(failed("the reply is not the expected file".into()));
    }
    store(&content, folder, path).map_err(unstored)
}

/// Processes take turns, so one name serves for the unfinished file, and the next writer reuses what a kill leaves.
fn store(content: &[u8], folder: &Path, path: &Path) -> io::Result<()> {
    // Where a folder cannot be locked, a clash at worst leaves a short file, which is fetched again.
    let _turn = File::open(folder).inspect(|folder| _ = folder.lock());
    let partial = path.with_added_extension("partial");
    let written =
        File::create(&partial).and_then(|mut file| file.write_all(content).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&partial, path)).inspect_err(|_| _ = fs::remove_file(&partial))
}

#[allow(deprecated, reason = "ring builds with a C compiler alone, and the file is public and checksummed")]
fn agent() -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_global(Some(DOWNLOAD_DEADLINE))
        .build()
        .into()
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_wrong_download_is_an_error_and_is_not_kept() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let _ = stream.read(&mut [0; 4096]).unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nsign in").unwrap();
        });
        let folder = tempfile::tempdir().unwrap();
        let error = download(&endpoint, &TOKENIZER, &folder.path().join("tokenizer.json"), None).unwrap_err();
        server.join().unwrap();
        assert!(error.to_string().contains("not the expected file"), "{error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn what_a_killed_download_left_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, partial) = (folder.path().join("model.onnx"), folder.path().join("model.onnx.partial"));
        fs::write(&partial, "the first half of an older file").unwrap();
        store(b"whole", folder.path(), &path).unwrap();
        assert_eq!((fs::read(path).unwrap(), partial.exists()), (b"whole".to_vec(), false));
    }

    #[test]
    fn a_folder_with_another_model_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("model.onnx"), "other weights").unwrap();
        let error = EncoderSource::folder(folder.path()).locate(&WEIGHTS).unwrap_err().to_string();
        assert!(error.contains("13 bytes") && error.contains("--encoder"), "{error}");
    }
}
