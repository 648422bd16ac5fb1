//! An invented world of any size. Every fact follows from a number, so nothing is held in memory.

use std::io::{self, Write};

pub(crate) const THING: &str = "http://example.org/resource/";
const RELATION: &str = "http://example.org/ontology/";
const LABEL: &str = "<http://www.w3.org/2000/01/rdf-schema#label>";
const TYPE: &str = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

const SYLLABLES: [&str; 64] = [
    "al", "an", "ar", "bel", "ber", "bor", "ca", "cor", "da", "del", "dor", "el", "en", "fa", "fer", "gal",
    "gor", "ha", "hel", "il", "is", "ja", "jor", "ka", "kel", "kov", "la", "len", "lin", "lo", "ma", "mar",
    "mi", "mon", "na", "nel", "nor", "ol", "os", "pa", "per", "qui", "ra", "ren", "ri", "ros", "sa", "sel",
    "son", "ta", "ter", "ti", "tor", "ul", "va", "ven", "vi", "wal", "win", "ya", "yor", "za", "zen", "zu",
];
const COUNTRIES: u64 = 200;

pub(crate) struct World {
    pub(crate) people: u64,
    towns: u64,
    firms: u64,
}

/// A number that looks random, and depends on `number` and `salt` alone.
pub(crate) fn mixed(number: u64, salt: u64) -> u64 {
    fastrand::Rng::with_seed(number.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ salt).u64(..)
}

/// Below `count`, and mostly low, which makes hubs.
fn skewed(number: u64, salt: u64, count: u64) -> u64 {
    ((mixed(number, salt) as f64 / u64::MAX as f64).powi(3) * count as f64) as u64 % count
}

/// Different numbers below 64 to the power of `syllables` give different syllables.
fn word(number: u64, syllables: u32) -> String {
    let scrambled = number.wrapping_mul(0x2545_f491);
    let mut word: String =
        (0..syllables).map(|at| SYLLABLES[(scrambled >> (6 * at)) as usize % 64]).collect();
    word[..1].make_ascii_uppercase();
    word
}

impl World {
    /// A person takes ten triples, and a town or a firm three.
    pub(crate) fn of(triples: u64) -> Self {
        let people = (triples * 100 / 1015).max(100);
        Self { people, towns: people / 50, firms: people * 3 / 100 }
    }

    /// Given names and surnames are shared, and their pairs are not.
    pub(crate) fn person(number: u64) -> String {
        let (family, member) = (number / 8, number % 8);
        format!("{}_{}", word(mixed(family, 1) % 512 * 8 + member, 2), word(family, 4))
    }

    fn town(number: u64) -> String {
        word(number, 3) + ["burg", "ville", "ford", "stad"][(number >> 18) as usize % 4]
    }

    fn firm(number: u64) -> String {
        word(number, 3) + ["_Industries", "_Holdings", "_Logistics", "_Systems"][(number >> 18) as usize % 4]
    }

    fn country(number: u64) -> String {
        word(number, 2) + "land"
    }

    pub(crate) fn birthplace(&self, person: u64) -> String {
        Self::town(skewed(person, 2, self.towns))
    }

    fn employer(&self, person: u64) -> String {
        Self::firm(skewed(person, 3, self.firms))
    }

    fn spouse(&self, person: u64) -> u64 {
        mixed(person, 4) % self.people
    }

    fn birth_year(person: u64) -> u64 {
        1900 + mixed(person, 5) % 100
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut describe =
            |name: String, class: &str, links: &[(&str, String)], literals: &[(&str, String, &str)]| {
                let head = format!("<{THING}{name}>");
                writeln!(
                    out,
                    "{head} {LABEL} \"{}\"@en .\n{head} {TYPE} <{RELATION}{class}> .",
                    name.replace('_', " ")
                )?;
                for (relation, tail) in links {
                    writeln!(out, "{head} <{RELATION}{relation}> <{THING}{tail}> .")?;
                }
                literals.iter().try_for_each(|(relation, text, kind)| {
                    writeln!(out, "{head} <{RELATION}{relation}> \"{text}\"^^<{XSD}{kind}> .")
                })
            };
        for number in 0..COUNTRIES {
            describe(Self::country(number), "Country", &[], &[])?;
        }
        for number in 0..self.towns {
            describe(
                Self::town(number),
                "Town",
                &[("country", Self::country(skewed(number, 6, COUNTRIES)))],
                &[],
            )?;
        }
        for number in 0..self.firms {
            describe(
                Self::firm(number),
                "Company",
                &[("headquarters", Self::town(skewed(number, 7, self.towns)))],
                &[],
            )?;
        }
        for number in 0..self.people {
            let links = [
                ("birthPlace", self.birthplace(number)),
                ("employer", self.employer(number)),
                ("nationality", Self::country(skewed(number, 8, COUNTRIES))),
                ("residence", Self::town(skewed(number, 9, self.towns))),
                ("spouse", Self::person(self.spouse(number))),
                ("influencedBy", Self::person(skewed(number, 10, self.people))),
            ];
            let born = format!(
                "{}-{:02}-{:02}",
                Self::birth_year(number),
                1 + mixed(number, 11) % 12,
                1 + mixed(number, 12) % 28
            );
            let literals = [
                ("birthDate", born, "date"),
                ("salary", (20_000 + mixed(number, 13) % 900_000).to_string(), "integer"),
            ];
            describe(Self::person(number), "Person", &links, &literals)?;
        }
        Ok(())
    }

    /// A claim of one of five kinds, and its verdict.
    pub(crate) fn claim(&self, number: u64) -> (String, &'static str) {
        let person = mixed(number, 14) % self.people;
        let (name, town) = (Self::person(person), self.birthplace(person));
        let (claim, verdict) = match number % 5 {
            0 => (format!("{name} was born in {town}."), "supported"),
            1 => (
                format!(
                    "{name} was born in {}.",
                    Self::town((skewed(person, 2, self.towns) + 1) % self.towns)
                ),
                "refuted",
            ),
            2 => (
                format!(
                    "{name} was born in {} and works for {}.",
                    Self::birth_year(person),
                    self.employer(person)
                ),
                "supported",
            ),
            3 => (
                format!("The spouse of {name} was born in {}.", self.birthplace(self.spouse(person))),
                "supported",
            ),
            _ => (format!("{name} was not born in {town}."), "refuted"),
        };
        (claim.replace('_', " "), verdict)
    }
}
