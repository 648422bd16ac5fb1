//! `pgr run`

use pgr::program::{limits, parse};
use pgr::{Input, Record};

use super::{conclude, dry_run};
use crate::args::{Format, RunArgs};
use crate::failure::Failure;
use crate::setup::Purpose;
use crate::{Status, input};

pub(crate) fn run(args: &RunArgs) -> Result<Status, Failure> {
    args.verifier.graph.leave_standard_input_to(&args.program)?;
    let source = input::text(&args.program, limits::SOURCE_BYTES)?;
    let open_output = || args.output.open(&args.verifier.files(Some(&args.program)));
    match parse(&source) {
        Ok(program) => {
            let record = args.verifier.verifier(Purpose::Run)?.run(&program);
            if args.verifier.chat.dry_run {
                return dry_run::single(record, &args.output);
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
