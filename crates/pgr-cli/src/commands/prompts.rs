//! `pgr prompts`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};

use pgr::Prompts;

use crate::args::{Format, PromptsArgs};
use crate::failure::{Failure, unless_closed};
use crate::output::Output;
use crate::render::Plain;
use crate::{Status, input};

pub(crate) fn run(args: &PromptsArgs) -> Result<Status, Failure> {
    fs::create_dir_all(&args.folder)
        .map_err(|cause| Failure::Write { name: input::name(&args.folder), cause })?;
    let mut output = Output::standard(Format::Text);
    for (file, text) in Prompts::built_in() {
        let path = args.folder.join(file);
        let name = input::name(&path);
        let done = match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => "wrote",
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => "kept",
            Err(cause) => return Err(Failure::Write { name, cause }),
        };
        unless_closed(output.print(&(), format!("{done} {}\n", Plain(&name))))?;
    }
    Ok(Status::Success)
}
