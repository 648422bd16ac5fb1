//! Scores the shipped parser on a CoNLL-U treebank from standard input, with its gold tokens.
//!
//! Punctuation counts, and a label must match with its subtype.

use std::error::Error;

use pgr_english::{Encoder, EncoderSource, Parser, Slot};

fn main() -> Result<(), Box<dyn Error>> {
    let (encoder, parser) = (Encoder::load(&EncoderSource::hub())?, Parser::load()?);
    let treebank = std::io::read_to_string(std::io::stdin())?;
    let (mut words, mut attached, mut labelled) = (0, 0, 0);
    for block in treebank.trim().split("\n\n") {
        let rows = block.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|row| row.len() == 10 && row[0].parse::<usize>().is_ok()).collect();
        let sentence: Vec<Slot> = rows.iter().map(|row| Slot::Word(row[1])).collect();
        for (row, arc) in rows.iter().zip(&parser.parse(&encoder, &sentence, 0)?[0].arcs) {
            let head_is_right = row[6].parse::<usize>()?.checked_sub(1) == arc.head;
            words += 1;
            attached += u32::from(head_is_right);
            labelled += u32::from(head_is_right && row[7] == arc.relation);
        }
    }
    let percent = |right: u32| 100.0 * f64::from(right) / f64::from(words);
    println!("{words} words: UAS {:.1}, LAS {:.1}", percent(attached), percent(labelled));
    Ok(())
}
