//! A client for OpenAI-compatible chat servers.
