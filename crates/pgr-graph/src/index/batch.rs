//! Answers a batch of look-ups. Where they wait for the disk, several wait at once.

use std::thread;
use std::time::{Duration, Instant};

use super::container::Checked;

/// A look-up in memory takes a few microseconds, and one that reads several pages from a disk at least this.
const FROM_DISK: Duration = Duration::from_micros(100);
/// Reads in flight. The threads mostly wait, so the number of cores does not matter.
const THREADS: usize = 8;

/// The answers, in order.
pub(super) fn each<T: Sync, U: Send>(
    items: &[T],
    answer: impl Fn(&T) -> Checked<U> + Sync,
) -> Checked<Vec<U>> {
    let mut answers = Vec::with_capacity(items.len());
    let start = (items.len() > 2 * THREADS).then(Instant::now);
    for item in items {
        answers.push(answer(item)?);
        let (done, rest) = (answers.len(), &items[answers.len()..]);
        if done <= THREADS && start.is_some_and(|start| start.elapsed() > FROM_DISK * done as u32) {
            answers.extend(at_once(rest, &answer)?);
            break;
        }
    }
    Ok(answers)
}

#[cold]
fn at_once<T: Sync, U: Send>(items: &[T], answer: &(dyn Fn(&T) -> Checked<U> + Sync)) -> Checked<Vec<U>> {
    let in_turn = |share: &[T]| share.iter().map(answer).collect::<Checked<Vec<U>>>();
    thread::scope(|scope| {
        let start = |share| (share, thread::Builder::new().spawn_scoped(scope, move || in_turn(share)));
        let threads: Vec<_> = items.chunks(items.len().div_ceil(THREADS)).map(start).collect();
        let mut answers = Vec::with_capacity(items.len());
        for (share, thread) in threads {
            answers.extend(match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
                Err(_) => in_turn(share)?,
            });
        }
        Ok(answers)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::container::Damaged;

    #[test]
    fn slow_answers_keep_their_order_and_their_errors() {
        let items: Vec<u32> = (0..50).collect();
        let slowly = |bad| {
            each(&items, |item| {
                thread::sleep(2 * FROM_DISK);
                if *item == bad { Err(Damaged) } else { Ok(*item) }
            })
        };
        assert_eq!(slowly(50).unwrap(), items);
        assert!(slowly(49).is_err());
    }
}
