//! A call from start to end: the cache, the limits, and the attempts.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::cache::{self, Cache, Key};
use crate::dialect::Dialect;
use crate::gate::Gate;
use crate::refusal::{self, Setback};
use crate::reply::{self, Reply};
use crate::transport::{Breakdown, Transport};
use crate::{ChatError, Request, Settings, Usage};

/// A server that asks for a longer wait than this is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_BACKOFF: Duration = Duration::from_secs(16);
const LONGEST_DEADLINE: Duration = Duration::from_secs(86_400);
/// A refused connection is a wrong address more often than a restart.
const CONNECTION_RETRIES: u32 = 2;

/// One model on one server. Threads may share it.
pub struct Client {
    settings: Settings,
    transport: Transport,
    cache: Option<Cache>,
    gate: Gate,
    state: Mutex<State>,
    halted: Condvar,
}

#[derive(Default)]
struct State {
    dialect: Dialect,
    calls_started: u64,
    halt: Option<ChatError>,
    /// In a dry run, the requests that have been counted.
    counted: HashSet<Key>,
}

impl Client {
    /// Checks the settings and opens the cache. Nothing is sent.
    pub fn new(settings: Settings) -> Result<Self, ChatError> {
        let invalid = |message: &str| Err(ChatError::Settings(message.into()));
        if settings.model.trim().is_empty() {
            return invalid("the chat model's name is empty");
        } else if settings.concurrency == 0 {
            return invalid("the number of calls at once must be at least 1");
        } else if settings.deadline.is_zero() || settings.deadline > LONGEST_DEADLINE {
            return invalid("the time limit for a call must be more than zero and at most a day");
        }
        Ok(Self {
            transport: Transport::new(&settings)?,
            cache: settings.cache.as_deref().map(Cache::open).transpose()?,
            gate: Gate::new(settings.concurrency),
            state: Mutex::default(),
            halted: Condvar::new(),
            settings,
        })
    }

    /// The model's answer, without its thoughts. What it cost is added to `usage`, even if it fails.
    ///
    /// After a [fatal](ChatError::is_fatal) error nothing more is sent: only the cache answers.
    pub fn complete(&self, request: &Request, usage: &mut Usage) -> Result<String, ChatError> {
        let key = cache::key(&self.transport.endpoint, &self.settings.model, request);
        // Looking inside the gate finds the reply that a twin of this request was waiting for.
        let pass = self.gate.enter(key);
        if let Some(reply) = self.cached(&key, request)? {
            *usage += reply.usage;
            return Ok(reply.text);
        }
        if self.settings.dry_run {
            if self.state().counted.insert(key) || self.cache.is_none() {
                *usage += Usage { calls: 1, prompt_tokens: request.estimated_tokens(), ..Usage::default() };
            }
            return Err(ChatError::DryRun);
        }
        let mut spent = Usage::default();
        let answer = self.call(request, &mut spent);
        spent.seconds = pass.seconds();
        *usage += spent;
        if let Some(error) = answer.as_ref().err().filter(|error| error.is_fatal()) {
            self.halt(error);
        }
        let reply = Reply { text: answer?, usage: spent };
        if let Some(cache) = &self.cache {
            cache.put(&key, &reply).inspect_err(|error| self.halt(error))?;
        }
        Ok(reply.text)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn cached(&self, key: &Key, request: &Request) -> Result<Option<Reply>, ChatError> {
        let Some(cache) = &self.cache else { return Ok(None) };
        match (cache.get(key)?, &request.former_messages) {
            (None, Some(former)) => {
                let former = Request { messages: former.clone(), ..request.clone() };
                cache.get(&cache::key(&self.transport.endpoint, &self.settings.model, &former))
            }
            (reply, _) => Ok(reply),
        }
    }

    fn call(&self, request: &Request, spent: &mut Usage) -> Result<String, ChatError> {
        self.count_call()?;
        let deadline = Instant::now() + self.settings.deadline;
        let (mut attempts, mut own) = (0, Dialect::default());
        loop {
            if let Some(error) = &self.state().halt {
                return Err(error.clone());
            }
            let calls_before = spent.calls;
            let (error, wait) = match self.attempt(request, own, deadline, spent) {
                Ok(text) => return Ok(text),
                Err(Setback::Lesson(lesson)) => {
                    self.learn(lesson);
                    if spent.calls > calls_before {
                        self.count_call()?;
                    }
                    continue;
                }
                Err(Setback::NoRoom) => {
                    own = Dialect::NO_LIMIT;
                    continue;
                }
                Err(Setback::Passing { cause, wait }) => {
                    (ChatError::Unavailable { attempts: attempts + 1, cause }, wait)
                }
                Err(Setback::Final(error @ ChatError::Unreachable { .. }))
                    if attempts < CONNECTION_RETRIES =>
                {
                    (error, None)
                }
                Err(Setback::Final(error)) => return Err(error),
            };
            let wait = wait.unwrap_or_else(|| self.backoff(attempts));
            attempts += 1;
            if attempts > self.settings.retries || wait > LONGEST_WAIT || Instant::now() + wait >= deadline {
                return Err(error);
            }
            drop(self.halted.wait_timeout_while(self.state(), wait, |state| state.halt.is_none()));
        }
    }

    /// `own` is what was learnt for this request alone.
    fn attempt(
        &self,
        request: &Request,
        own: Dialect,
        deadline: Instant,
        spent: &mut Usage,
    ) -> Result<String, Setback> {
        let dialect = self.state().dialect.with(own);
        let body = dialect.body(&self.settings.model, request);
        let response = (self.transport.post(&body, deadline.saturating_duration_since(Instant::now())))
            .map_err(|breakdown| self.setback(breakdown))?;
        let completion = (response.status == 200).then(|| reply::read(&response.body, request)).flatten();
        let completion = completion.ok_or_else(|| refusal::interpret(&response, &body, &self.transport))?;
        *spent += completion.usage;
        if completion.has_thoughts {
            self.learn(Dialect::THINKS);
        }
        completion.answer.map_err(|error| match error {
            ChatError::CutOff(_) | ChatError::Empty
                if completion.has_thoughts && !dialect.has(Dialect::THINKS) =>
            {
                Setback::Lesson(Dialect::THINKS)
            }
            ChatError::Refused(said) => Setback::Final(ChatError::Refused(self.transport.quote(&said))),
            error => Setback::Final(error),
        })
    }

    fn setback(&self, breakdown: Breakdown) -> Setback {
        Setback::Final(match breakdown {
            Breakdown::Interrupted(cause) => {
                return Setback::Passing { cause: self.transport.quote(&cause), wait: None };
            }
            Breakdown::NoConnection(cause) => ChatError::Unreachable {
                url: self.transport.endpoint.clone(),
                cause: self.transport.quote(&cause),
            },
            Breakdown::TooLong(limit) => {
                ChatError::CutOff(format!("it is longer than the limit of {limit} bytes"))
            }
            Breakdown::TimedOut => ChatError::Deadline(self.settings.deadline.as_secs_f64()),
        })
    }

    /// Jittered, so that calls that failed together do not come back together.
    fn backoff(&self, attempts: u32) -> Duration {
        let doubled = self.settings.backoff.saturating_mul(2_u32.saturating_pow(attempts));
        doubled.min(LONGEST_BACKOFF).mul_f64(1.0 - fastrand::f64() / 4.0)
    }

    fn count_call(&self) -> Result<(), ChatError> {
        let mut state = self.state();
        match (&state.halt, self.settings.max_calls) {
            (Some(error), _) => return Err(error.clone()),
            (None, Some(limit)) if state.calls_started >= limit => return Err(ChatError::CallLimit(limit)),
            _ => state.calls_started += 1,
        }
        Ok(())
    }

    fn learn(&self, lesson: Dialect) {
        let mut state = self.state();
        state.dialect = state.dialect.with(lesson);
    }

    /// Calls in flight are within the cap on calls, so reaching it lets them finish.
    fn halt(&self, error: &ChatError) {
        if !matches!(error, ChatError::CallLimit(_)) {
            self.state().halt.get_or_insert_with(|| error.clone());
            self.halted.notify_all();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("settings", &self.settings).finish_non_exhaustive()
    }
}
