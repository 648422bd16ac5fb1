//! Asks the model what a phrase means, where grounding left a toss-up that changes the result.

use pgr_planner::Plan;
use pgr_program::Program;

use crate::Error;
use crate::chat::{Dialogue, Prompt, one_line, reply};

/// Settles the first doubt about a phrase for which `matters` holds of some reading, if the model can.
///
/// The model sees the text and the choices, and nothing of what the graph holds under each.
pub(crate) fn settle(
    dialogue: &mut Dialogue<'_>,
    text: &str,
    plan: &mut Plan,
    matters: impl Fn(&Program) -> bool,
) -> Result<(), Error> {
    // Which namesake is meant is a matter of fact, not of English.
    let is_name =
        |phrase: &String| plan.mentions.iter().any(|m| m.text == *phrase || m.nodes.contains(phrase));
    let at =
        plan.doubts.iter().position(|doubt| !is_name(&doubt.phrase) && doubt.readings.iter().any(&matters));
    let Some(at) = at else { return Ok(()) };
    let doubt = plan.doubts[at].clone();

    let choices =
        doubt.choices.iter().zip(1..).map(|(choice, number)| format!("{number}. {}", one_line(choice)));
    let choices = choices.collect::<Vec<_>>().join("\n");
    let values = [("text", &*one_line(text)), ("phrase", &one_line(&doubt.phrase)), ("choices", &choices)];
    let mut request = dialogue.chat.request(Prompt::LlmSettle, &values);
    let numbers = (0..=doubt.choices.len()).map(|number| format!("\"{number}\""));
    request.grammar = Some(format!("root ::= {}", numbers.collect::<Vec<_>>().join(" | ")));
    let Some(choice) = reply::number(&dialogue.ask(&request)?).and_then(|number| number.checked_sub(1))
    else {
        return Ok(());
    };
    let chosen = [&plan.program].into_iter().chain(&doubt.readings).nth(choice);
    let (Some(chosen), Some(meaning)) = (chosen, doubt.choices.get(choice)) else { return Ok(()) };

    let mut settled = plan.clone();
    settled.doubts.remove(at);
    settled.program = chosen.clone();
    let rivals =
        settled.doubts.iter_mut().flat_map(|doubt| doubt.readings.iter_mut().chain([&mut doubt.undecided]));
    let fits_the_rest = rivals.into_iter().all(|rival| carry_over(&plan.program, chosen, rival));
    if fits_the_rest {
        settled.assumed.push(format!("the model took \"{}\" for {meaning}", doubt.phrase));
        *plan = settled;
    }
    Ok(())
}

/// Makes in `rival` the change from `before` to `after`. False if the two changes meet.
fn carry_over(before: &Program, after: &Program, rival: &mut Program) -> bool {
    if before.steps.len() != after.steps.len() || before.conclusion != after.conclusion {
        return false;
    }
    before.steps.iter().zip(&after.steps).filter(|(old, new)| old != new).all(|(old, new)| {
        rival.steps.iter_mut().find(|step| *step == old).map(|step| *step = new.clone()).is_some()
    })
}
