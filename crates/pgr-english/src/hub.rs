//! Finds the encoder's files: in a folder, in the Hugging Face cache, or on the hub.
//!
//! The `hf-hub` crate is not used: version 1 needs an async runtime and a second HTTP client, and 0.5 has no time-outs
//! and trusts the system's certificates only through OpenSSL.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::ModelError;

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const DOWNLOAD_DEADLINE: Duration = Duration::from_secs(3600);
/// A server that sends nothing for this long has stalled.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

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
    /// `HUGGINGFACE_HUB_CACHE`, `HF_ENDPOINT` and `HF_HUB_OFFLINE`.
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
        let path = snapshot_folder(&setting).join(file.path);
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

/// A service's or a container's settings pass through no shell, so `~` and `$NAME` are expanded here, as the hub's
/// own client does.
fn expanded(path: &str, setting: &dyn Fn(&str) -> Option<String>) -> PathBuf {
    let home = || dirs::home_dir().map(|home| home.display().to_string());
    shellexpand::full_with_context_no_errors(path, home, setting).into_owned().into()
}

fn snapshot_folder(setting: &dyn Fn(&str) -> Option<String>) -> PathBuf {
    let folder = |name| setting(name).map(|path| expanded(&path, setting));
    let caches = folder("XDG_CACHE_HOME")
        .or_else(|| dirs::home_dir().map(|home| home.join(".cache")))
        .unwrap_or_else(env::temp_dir);
    let home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
    let hub = folder("HF_HUB_CACHE")
        .or_else(|| folder("HUGGINGFACE_HUB_CACHE"))
        .unwrap_or_else(|| home.join("hub"));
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

    let chosen = setting("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
    let longest_silence = chosen.filter(|seconds| *seconds > 0).map_or(LONGEST_SILENCE, Duration::from_secs);
    let mut body = request(&url, longest_silence.min(DOWNLOAD_DEADLINE)).map_err(failed)?;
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

/// The body of the reply. A busy server is asked again.
fn request(url: &str, longest_silence: Duration) -> Result<impl Read + use<>, String> {
    let (agent, mut retries) = (agent(longest_silence), 0);
    loop {
        let response = agent.get(url).call().map_err(|cause| cause.to_string())?;
        let status = response.status().as_u16();
        if status == 200 {
            return Ok(response.into_body().into_reader());
        }
        let asked =
            response.headers().get("retry-after").and_then(|wait| wait.to_str().ok()?.trim().parse().ok());
        let wait = asked.map_or(FIRST_WAIT * 2u32.pow(retries), Duration::from_secs);
        if !matches!(status, 429 | 500 | 502..=504) || retries == RETRIES || wait > LONGEST_WAIT {
            return Err(format!("http status: {status}"));
        }
        thread::sleep(wait);
        retries += 1;
    }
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
fn agent(longest_silence: Duration) -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .timeout_connect(Some(LONGEST_SILENCE))
        .timeout_per_read(Some(longest_silence))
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
    fn a_busy_server_is_asked_again() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for status in ["429 Slow", "503 Busy", "200 OK", "404 No"] {
                let (mut stream, _) = listener.accept().unwrap();
                let _ = stream.read(&mut [0; 4096]).unwrap();
                let reply =
                    format!("HTTP/1.1 {status}\r\nRetry-After: 0\r\nConnection: close\r\n\r\n{status}");
                stream.write_all(reply.as_bytes()).unwrap();
            }
        });
        assert_eq!(io::read_to_string(request(&url, LONGEST_SILENCE).unwrap()).unwrap(), "200 OK");
        assert_eq!(request(&url, LONGEST_SILENCE).err().unwrap(), "http status: 404");
    }

    #[test]
    fn a_stall_is_an_error() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nhalf").unwrap();
            _ = io::read_to_string(stream);
        });
        let body = request(&url, Duration::from_millis(100));
        let error =
            body.and_then(|body| io::read_to_string(body).map_err(|cause| cause.to_string())).unwrap_err();
        assert!(error.contains("timeout"), "{error}");
    }

    #[test]
    fn the_cache_is_where_the_hub_s_own_client_has_it() {
        let cache = |settings: &[(&str, &str)]| {
            let setting = |name: &str| {
                settings.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
            };
            snapshot_folder(&setting).ancestors().nth(3).unwrap().to_owned()
        };
        assert_eq!(cache(&[("HF_HOME", "~/hf")]), dirs::home_dir().unwrap().join("hf/hub"));
        assert_eq!(cache(&[("HF_HOME", "${DATA}/~/$NONE"), ("DATA", "/d")]), Path::new("/d/~/$NONE/hub"));
        assert_eq!(cache(&[("HF_HOME", "/a"), ("HUGGINGFACE_HUB_CACHE", "/b")]), Path::new("/b"));
        assert_eq!(cache(&[("HF_HUB_CACHE", "/c"), ("HUGGINGFACE_HUB_CACHE", "/b")]), Path::new("/c"));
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
