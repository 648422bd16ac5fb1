//! Keeps a password on the command line out of messages.

/// The message, without the rest of any URL among the arguments that may hold a password.
pub(crate) fn hidden(message: &str) -> String {
    let mut message = message.to_owned();
    for argument in std::env::args_os() {
        let argument = argument.to_string_lossy();
        let Some((_, rest)) = argument.split_once("://") else { continue };
        if rest.contains("password=")
            || rest.rsplit_once('@').is_some_and(|(account, _)| account.contains(':'))
        {
            message = message.replace(rest, "…");
        }
    }
    message
}
