//! Progress bars. They are drawn on standard error, and only when that is a terminal.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pgr::graph::OnProgress;

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(style(template)).with_finish(ProgressFinish::AndClear)
}

/// A bar over the bytes of a batch, whose message is the count of rows.
pub(crate) fn batch(length: Option<u64>) -> ProgressBar {
    match length {
        Some(length) => styled(ProgressBar::new(length), "{wide_bar} {msg}, {eta} left"),
        None => styled(ProgressBar::new_spinner(), "{spinner} {msg}"),
    }
}

/// Draws the encoder's download, if there is one.
pub(crate) fn download() -> Arc<dyn Fn(u64, u64) + Send + Sync> {
    let bar = OnceLock::new();
    Arc::new(move |done, total| {
        let template = "Downloading the encoder {wide_bar} {bytes}/{total_bytes}";
        let bar = bar.get_or_init(|| styled(ProgressBar::new(total), template));
        if bar.is_finished() {
            bar.reset();
        }
        bar.set_length(total);
        bar.set_position(done);
        if done >= total {
            bar.finish_and_clear();
        }
    })
}

/// Shows a spinner while `work` runs, and a bar for each stage of indexing that it reports.
pub(crate) fn indexing<T>(message: &'static str, work: impl FnOnce(OnProgress) -> T) -> T {
    let bar = styled(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}").with_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    let (drawn, shown) = (bar.clone(), Mutex::new(None));
    let result = work(Arc::new(move |stage, done, total| {
        if shown.lock().is_ok_and(|mut shown| shown.replace(stage) != Some(stage)) {
            let template = if total.is_some() {
                "{msg:13} {wide_bar} {percent:>3}% {elapsed}"
            } else {
                "{spinner} {msg} {human_pos} {elapsed}"
            };
            drawn.set_style(style(template));
            drawn.set_length(total.unwrap_or(0));
            drawn.set_message(stage.to_string());
        }
        drawn.set_position(done);
    }));
    bar.finish_and_clear();
    result
}
