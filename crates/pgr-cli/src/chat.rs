//! Flags and the environment to a chat model's settings.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pgr::{ChatOptions, ChatSettings, Prompts};

use crate::args::{ChatArgs, Method};
use crate::failure::Failure;
use crate::input;
use crate::setup::Purpose;

const PROMPT_BYTES: usize = 1 << 20;
const NO_URL: &str = "this method needs a chat server, and there is no default one: give --llm-url, \
    or set PGR_LLM_URL or OPENAI_BASE_URL";

impl ChatArgs {
    /// `None` where no model is used, whatever the environment names.
    pub(crate) fn options(&self, method: Method, purpose: Purpose) -> Result<Option<ChatOptions>, Failure> {
        let url = self.llm_url.clone().or_else(|| variable(&["PGR_LLM_URL", "OPENAI_BASE_URL"]));
        let model = self.llm_model.clone().or_else(|| variable(&["PGR_LLM_MODEL"]));
        match (method, purpose) {
            (Method::ClaimOnly, Purpose::Read | Purpose::Run) => {
                return Err(Failure::Flags(
                    "--method claim-only never looks at the graph, so only eval has it",
                ));
            }
            (Method::Builtin, _) | (Method::Llm | Method::Auto, Purpose::Run) => return Ok(None),
            (Method::Paper, Purpose::Run) if self.llm_url.is_none() && model.is_none() => return Ok(None),
            _ => {}
        }
        // A dry run calls nobody. It needs these only to find the replies that are already paid for.
        let stand_in = |text: &str| self.dry_run.then(|| text.to_owned());
        let url = url.or_else(|| stand_in("http://127.0.0.1/v1")).ok_or(Failure::Flags(NO_URL))?;
        let model = model
            .or_else(|| stand_in("unnamed"))
            .ok_or(Failure::Flags("name the chat model: give --llm-model, or set PGR_LLM_MODEL"))?;
        let mut settings = ChatSettings::new(url, model);
        settings.key = variable(&["PGR_LLM_KEY", "OPENAI_API_KEY"]);
        settings.concurrency = self.llm_concurrency.into();
        settings.deadline = Duration::from_secs(self.llm_timeout);
        settings.retries = self.llm_retries;
        settings.cache = self.cache()?;
        settings.max_calls = self.max_calls;
        settings.dry_run = self.dry_run;
        let mut options = ChatOptions::new(settings);
        options.max_prompt_tokens = self.max_prompt_tokens;
        options.titles_only = self.llm_titles_only;
        if let Some(folder) = &self.prompts {
            options.prompts = prompts(folder)?;
        }
        Ok(Some(options))
    }

    fn cache(&self) -> Result<Option<PathBuf>, Failure> {
        if self.no_llm_cache || self.llm_cache.is_some() {
            return Ok(self.llm_cache.clone());
        }
        let chosen = env::var_os("PGR_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        match chosen.or_else(|| Some(dirs::cache_dir()?.join("pgr"))) {
            Some(folder) => Ok(Some(folder.join("replies.sqlite"))),
            None => Err(Failure::Flags(
                "there is no cache folder for replies: give --llm-cache or --no-llm-cache",
            )),
        }
    }
}

/// The first of these variables that is set and not empty.
fn variable(names: &[&str]) -> Option<String> {
    let values = names.iter().filter_map(env::var_os).map(|value| value.to_string_lossy().trim().to_owned());
    values.into_iter().find(|value| !value.is_empty())
}

/// The built-in prompts, with each `.txt` file of `folder` in the place of its namesake.
fn prompts(folder: &Path) -> Result<Prompts, Failure> {
    let unreadable = |cause| Failure::Read { name: input::name(folder), cause };
    let (mut prompts, mut is_any_replaced) = (Prompts::default(), false);
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".txt") && !name.starts_with('.') {
            let text = input::text(&entry.path(), PROMPT_BYTES)?;
            let invalid = |error: pgr::Error| Failure::BadFile {
                name: input::name(&entry.path()),
                problem: error.to_string(),
            };
            prompts.replace(&name, &text).map_err(invalid)?;
            is_any_replaced = true;
        }
    }
    let problem = "there is no prompt here; \"pgr prompts\" writes the built-in ones".to_owned();
    if is_any_replaced { Ok(prompts) } else { Err(Failure::BadFile { name: input::name(folder), problem }) }
}
