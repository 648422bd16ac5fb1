//! `pgr run`

use std::path::Path;

use pgr::program::{limits, parse};
use pgr::{Input, Record, Vocabulary};

use super::{conclude, dry_run};
use crate::args::{Format, RunArgs};
use crate::failure::Failure;
use crate::result_file::ResultFile;
use crate::setup::{Purpose, VOCABULARY_BYTES};
use crate::{Status, input};

pub(crate) fn run(args: &RunArgs) -> Result<Status, Failure> {
    args.verifier.graph.leave_standard_input_to(&args.program)?;
    let source = input::text(&args.program, limits::SOURCE_BYTES)?;
    let open_output = || args.output.open(&args.verifier.files(Some(&args.program)));
    match parse(&source) {
        Ok(program) => {
            let lesson = args.learn.as_deref().zip(args.verifier.vocabulary.as_deref());
            if let Some((_, path)) = lesson.filter(|(_, path)| !path.exists()) {
                keep(path, "")?;
            }
            let record = args.verifier.verifier(Purpose::Run)?.run(&program);
            if args.verifier.chat.dry_run {
                return dry_run::single(record, &args.output);
            }
            if let Some((sentence, path)) = lesson.filter(|_| record.error.is_none()) {
                let known = input::text(path, VOCABULARY_BYTES)?;
                let lesson = Vocabulary::lesson(sentence, &program);
                keep(
                    path,
                    &String::from_iter(known.lines().chain([&*lesson]).flat_map(|line| [line, "\n"])),
                )?;
            }
            conclude(&record, open_output()?)
        }
        Err(error) => {
            let output = open_output()?;
            if output.format != Format::Text {
                output.finish_with(&Record::failure(Input::Claim(None), &error), "")?;
            }
            Err(error.into())
        }
    }
}

fn keep(path: &Path, vocabulary: &str) -> Result<(), Failure> {
    let write = |mut file: ResultFile| file.append(vocabulary.as_bytes()).and_then(|()| file.finish());
    ResultFile::create(path)
        .and_then(write)
        .map_err(|cause| Failure::Write { name: input::name(path), cause })
}
