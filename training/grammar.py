"""A random grammar of noun phrases and clauses, annotated as in UD English."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import words
from trees import STAND_INS, Word


@dataclass
class Phrase:
    words: list[Word]
    head: Word


Part = tuple[Phrase | None, str]


def leaf(form: str, tag: str) -> Phrase:
    word = Word(form, tag)
    return Phrase([word], word)


def attach(dependent: Phrase, head: Phrase, relation: str) -> None:
    dependent.head.head, dependent.head.relation = head.head, relation


def join(*parts: Phrase | Part) -> Phrase:
    """Joins parts in order. The first bare phrase is the head; later bare ones are attached already."""
    head = next(part for part in parts if isinstance(part, Phrase))
    joined: list[Word] = []
    for part in parts:
        phrase, relation = (part, "") if isinstance(part, Phrase) else part
        if phrase is not None:
            if relation:
                attach(phrase, head, relation)
            joined += phrase.words
    return Phrase(joined, head.head)


def comma() -> Part:
    return leaf(",", "PUNCT"), "punct"


def cased(preposition: str, noun: Phrase) -> Phrase:
    return join((leaf(preposition, "ADP"), "case"), noun)


class Grammar:
    """Each method makes one kind of phrase. `depth` bounds the nesting."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one(self, forms: list[str] | str, tag: str) -> Phrase:
        return leaf(self.rng.choice(forms.split() if isinstance(forms, str) else forms), tag)

    def maybe(self, probability: float, forms: list[str] | str, tag: str, relation: str) -> Part:
        return (self.one(forms, tag) if self.chance(probability) else None), relation

    def pick(self, *options: tuple[float, Callable[[], Phrase]]) -> Phrase:
        return self.rng.choices([make for _, make in options], [weight for weight, _ in options])[0]()

    def bare_name(self) -> Phrase:
        name = self.one(STAND_INS, "PROPN")
        name.head.is_name = True
        return name

    def name(self) -> Phrase:
        return join(self.maybe(0.25, "the", "DET", "det"), self.bare_name())

    def year(self) -> Phrase:
        return leaf(str(self.rng.randint(1900, 2020)), "NUM")

    def number(self) -> Phrase:
        number = self.one("two three four five ten 12 40 250", "NUM")
        if self.chance(0.5):
            return number
        first, *rest = self.rng.choice(words.QUANTIFIERS).split()
        if first == "at":
            return join((cased("at", leaf(rest[0], "ADJ")), "nmod"), number)
        modifier = join(leaf(first, "ADJ"), (leaf("than", "ADP"), "fixed")) if rest else leaf(first, "ADV")
        return join((modifier, "advmod"), number)

    def noun(self, forms: list[str], plural: float = 0.25) -> Phrase:
        form = self.rng.choice(forms)
        noun = leaf(words.with_s(form) if self.chance(plural) else form, "NOUN")
        return join(self.maybe(0.12, words.MODIFIERS, "NOUN", "compound"), noun)

    def hyphenated(self) -> Phrase:
        hyphen = leaf("-", "PUNCT"), "punct"
        first = join(self.bare_name(), hyphen), "compound"
        if self.chance(0.25):
            return join(first, self.one(words.ROLES, "NOUN"))
        return join(first, leaf(self.state(), "VBN"))

    def state(self) -> str:
        return self.rng.choice(words.STATES) if self.chance(0.35) else self.rng.choice(words.TRANSITIVE).participle

    def described(self, determiners: str = "a a a the the the some no", plural: float = 0.2) -> Phrase:
        noun = self.noun(words.KINDS if self.chance(0.75) else words.ROLES, plural)
        if self.chance(0.08):
            noun = self.bare_name()
        if self.chance(0.2):
            noun = join((self.bare_name(), "compound"), noun)
        if self.chance(0.05):
            noun = join((self.year(), "compound"), noun)
        if self.chance(0.07):
            modifier = self.hyphenated()
            noun = join((modifier, "amod" if modifier.head.tag == "VBN" else "compound"), noun)
        return join(self.maybe(0.9, determiners, "DET", "det"), self.maybe(0.12, words.ADJECTIVES, "ADJ", "amod"), noun)

    def role(self, depth: int) -> Phrase:
        noun = join(self.maybe(0.1, words.ADJECTIVES, "ADJ", "amod"), self.noun(words.ROLES))
        if self.chance(0.4):
            if self.chance(0.15):
                noun = join(noun, (cased("of", self.one(words.MODIFIERS, "NOUN")), "nmod"))
            owner = self.name() if depth <= 0 or self.chance(0.85) else self.role(0)
            if owner.words[-1] is not owner.head:
                owner = self.name()
            return join((join(owner, (self.one("'s 's 's '", "PART"), "case")), "nmod:poss"), noun)
        if self.chance(0.12):
            return join(self.maybe(0.7, "the", "DET", "det"), (self.bare_name(), "compound"), noun)
        preposition = "of" if self.chance(0.85) else self.rng.choice(["to", "for", "in", "at"])
        complement = cased(preposition, self.nominal(depth - 1))
        return join((self.one("the the a", "DET"), "det"), noun, (complement, "nmod"))

    def modified(self, depth: int) -> Phrase:
        noun = self.described() if self.chance(0.85) else self.one("someone something somebody", "PRON")
        if self.chance(0.2):
            return join(noun, (self.prepositional(depth - 1), "nmod"))
        if self.chance(0.45):
            return join(noun, (self.participial(depth - 1), "acl"))
        return join(noun, (self.relative(depth - 1), "acl:relcl"))

    def coordinate(self, make: Callable[[], Phrase], comma_chance: float = 0.05) -> Phrase:
        opener, conjunction = self.rng.choice(
            [("", "and")] * 8 + [("", "or"), ("", "or"), ("both", "and"), ("either", "or"), ("neither", "nor")]
        )
        middle = [(join(comma(), make()), "conj") for _ in range(self.rng.choice([0, 0, 0, 1]))]
        pause = comma() if self.chance(comma_chance) else (None, "")
        last = join(pause, (leaf(conjunction, "CCONJ"), "cc"), make())
        return join((leaf(opener, "CCONJ") if opener else None, "cc:preconj"), make(), *middle, (last, "conj"))

    def commented(self, depth: int) -> Phrase:
        kind = self.rng.choice(["appos", "appos", "acl:relcl", "acl:relcl", "acl"])
        if kind == "appos":
            comment = self.pick((2, lambda: self.role(0)), (1, lambda: self.described("a a the", 0)))
        else:
            comment = self.participial(depth - 1) if kind == "acl" else self.relative(depth - 1, "which who")
        return join(self.name(), (join(comma(), comment, comma()), kind))

    def nominal(self, depth: int) -> Phrase:
        if depth <= 0:
            return self.name()
        return self.pick(
            (12, self.name),
            (2.5, lambda: self.role(depth)),
            (2.5, lambda: self.modified(depth)),
            (1.2, self.described),
            (1.5, lambda: self.coordinate(self.name)),
            (0.3, lambda: join(self.bare_name(), (join(comma(), self.bare_name()), "appos"))),
            (0.4, lambda: join((leaf("the", "DET"), "det"), (self.bare_name(), "compound"), self.noun(words.KINDS, 0))),
            (1.2, lambda: self.commented(depth)),
            (0.7, lambda: join(self.described("the", 0), (self.bare_name(), "appos"))),
            (0.4, lambda: join(leaf("one", "NUM"), (cased("of", self.role(depth - 1)), "nmod"))),
            (0.8, lambda: join((self.number(), "nummod"), self.noun(words.KINDS + words.ROLES, 1))),
        )

    def prepositional(self, depth: int) -> Phrase:
        return cased(self.rng.choice(words.PREPOSITIONS), self.nominal(depth))

    def circumstance(self, depth: int) -> Phrase:
        if self.chance(0.02):
            return cased("in", self.coordinate(self.year))
        if self.chance(0.25):
            return cased(self.rng.choice(["in", "in", "in", "on", "on", "before", "after"]), self.year())
        return self.prepositional(depth)

    def adjunct(self, probability: float) -> Part:
        return (self.circumstance(0) if self.chance(probability) else None), "obl"

    def finite(self, verb: words.Verb, with_auxiliary: bool = True) -> Phrase:
        adverb = self.maybe(0.1, words.ADVERBS, "ADV", "advmod")
        if with_auxiliary and self.chance(0.1):
            negation = self.one("not n't", "PART"), "advmod"
            return join((self.one("does did do", "AUX"), "aux"), negation, leaf(verb.base, "VERB"))
        if with_auxiliary and self.chance(0.08):
            return join((self.one("has have had", "AUX"), "aux"), adverb, leaf(verb.participle, "VBN"))
        return join(adverb, self.one([verb.present, verb.present, verb.past, verb.past, verb.base], "VERB"))

    def be(self, relation: str) -> list[Part]:
        negation = self.maybe(0.12, "not n't", "PART", "advmod")
        return [(self.one("is is was was are were", "AUX"), relation), negation]

    def participial(self, depth: int) -> Phrase:
        if self.chance(0.15):
            return join(leaf(self.rng.choice(words.TRANSITIVE).gerund, "VBG"), (self.nominal(depth), "obj"))
        return self.passive(depth)

    def passive(self, depth: int) -> Phrase:
        if self.chance(0.5):
            verb = leaf(self.rng.choice(words.TRANSITIVE).participle, "VBN")
            return join(verb, self.adjunct(0.08), (cased("by", self.nominal(depth)), "obl:agent"), self.adjunct(0.1))
        return join(leaf(self.state(), "VBN"), (self.circumstance(depth), "obl"), self.adjunct(0.15))

    def active(self, depth: int) -> Phrase:
        def transitive() -> Phrase:
            verb = self.finite(self.rng.choice(words.TRANSITIVE))
            if self.chance(0.12):
                bare = self.noun(words.KINDS + words.MODIFIERS, 0.5)
                return join(verb, (bare, "obj"), (self.prepositional(depth), "obl"))
            return join(verb, (self.nominal(depth), "obj"), self.adjunct(0.12))

        def intransitive() -> Phrase:
            verb = self.finite(self.rng.choice(words.INTRANSITIVE))
            return join(verb, (self.circumstance(depth), "obl"), self.adjunct(0.15))

        def phrasal() -> Phrase:
            verb, particle = self.rng.choice(words.PHRASAL)
            rest = (self.nominal(depth), "obj") if self.chance(0.5) else (self.circumstance(depth), "obl")
            return join(self.finite(verb), (leaf(particle, "ADP"), "compound:prt"), rest)

        def possession() -> Phrase:
            verb = self.finite(words.Verb("have", "has", "had", "had", "having"))
            role = join((self.one("a a the no", "DET"), "det"), self.noun(words.ROLES))
            if self.chance(0.25):
                its = join((self.one("its his her their", "PRON"), "nmod:poss"), self.noun(words.ROLES))
                return join(verb, (self.name(), "obj"), (cased("as", its), "obl"))
            amount = join((self.number(), "nummod"), self.one(words.UNITS, "NOUN"))
            measure = cased("of", amount if self.chance(0.5) else self.bare_name())
            return join(verb, (join(role, (measure if self.chance(0.5) else None, "nmod")), "obj"))

        def shared_object() -> Phrase:
            verbs = self.coordinate(lambda: leaf(self.rng.choice(words.TRANSITIVE).past, "VERB"))
            return join(verbs, (self.nominal(depth), "obj"))

        return self.pick((8, transitive), (5, intransitive), (1, phrasal), (1.5, possession), (0.5, shared_object))

    def copular(self, depth: int) -> Phrase:
        def relational() -> Phrase:
            adjective, preposition = self.rng.choice(words.RELATIONAL_ADJECTIVES)
            if self.chance(0.4):
                adjective, preposition = self.rng.choice(words.COMPARATIVES), "than"
            return join(leaf(adjective, "ADJ"), (cased(preposition, self.nominal(depth)), "obl"))

        complement = self.pick(
            (4, lambda: self.role(depth)),
            (2, lambda: self.modified(depth)),
            (1.5, lambda: self.described("a", 0)),
            (2, lambda: self.prepositional(0)),
            (1.5, relational),
            (1.5, self.name),
            (0.4, self.measured),
            (0.3, lambda: join(leaf("one", "NUM"), (cased("of", self.role(0)), "nmod"))),
        )
        return join(*self.be("cop"), complement)

    def measured(self) -> Phrase:
        measure = (
            self.bare_name() if self.chance(0.7) else join((self.number(), "nummod"), self.one(words.UNITS, "NOUN"))
        )
        if self.chance(0.25):
            return join(leaf("worth", "ADJ"), (measure, "obj"))
        if self.chance(0.3):
            return join(measure, (cased("in", self.one("length height width area", "NOUN")), "nmod"))
        return join((measure, "obl:unmarked"), self.one("long high tall wide deep old", "ADJ"))

    def compared(self) -> Phrase:
        verb = self.finite(self.rng.choice(words.TRANSITIVE))
        if self.chance(0.4):
            same = join(
                (leaf("the", "DET"), "det"), (leaf("same", "ADJ"), "amod"), self.noun(words.ROLES + words.KINDS)
            )
            return join(verb, (join(same, (cased("as", self.name()), "nmod")), "obj"))
        more = join((self.one("more fewer", "ADJ"), "amod"), self.noun(words.ROLES + words.KINDS, 1))
        return join(verb, (more, "obj"), (cased("than", self.name()), "obl"))

    def single_predicate(self, depth: int) -> Phrase:
        return self.pick(
            (5, lambda: self.active(depth)),
            (0.3, self.compared),
            (2.5, lambda: join(*self.be("aux:pass"), self.passive(depth))),
            (2.5, lambda: self.copular(depth)),
        )

    def predicate(self, depth: int) -> Phrase:
        first = self.single_predicate(depth)
        if not self.chance(0.15):
            return first
        middle = join(comma(), self.single_predicate(0)) if self.chance(0.25) else None
        last = join((self.one("and and and but or", "CCONJ"), "cc"), self.single_predicate(depth - 1))
        return join(first, (middle, "conj"), (last, "conj"))

    def with_subject(self, subject: Phrase, predicate: Phrase) -> Phrase:
        passive = any(word.head is predicate.head and word.relation == "aux:pass" for word in predicate.words)
        return join((subject, "nsubj:pass" if passive else "nsubj"), predicate)

    def relative(self, depth: int, pronouns: str = "that that which who") -> Phrase:
        def object_gap() -> Phrase:
            verb = self.finite(self.rng.choice(words.TRANSITIVE))
            return join(self.maybe(0.5, pronouns, "PRON", "obj"), (self.name(), "nsubj"), verb)

        def stranded_gap() -> Phrase:
            preposition = self.one(words.PREPOSITIONS, "ADP"), "obl"
            return self.with_subject(self.name(), join(self.bare_predicate(), preposition))

        def place_gap() -> Phrase:
            gap = (leaf("where", "ADV"), "advmod") if self.chance(0.7) else (cased("in", leaf("which", "PRON")), "obl")
            if self.chance(0.25):
                return join(gap, self.with_subject(self.nominal(1), self.single_predicate(0)))
            return join(gap, self.with_subject(self.name(), self.bare_predicate()))

        def possessive() -> Phrase:
            subject = join((leaf("whose", "PRON"), "nmod:poss"), self.noun(words.ROLES))
            return self.with_subject(subject, self.single_predicate(depth))

        return self.pick(
            (6, lambda: self.with_subject(self.one(pronouns, "PRON"), self.predicate(depth))),
            (2, object_gap),
            (0.5, stranded_gap),
            (1.2, place_gap),
            (1, possessive),
        )

    def bare_predicate(self) -> Phrase:
        if self.chance(0.5):
            return self.finite(self.rng.choice(words.INTRANSITIVE))
        return join((self.one("is was are", "AUX"), "aux:pass"), leaf(self.state(), "VBN"))

    def clause(self, depth: int) -> Phrase:
        if self.chance(0.08):
            return join((self.role(depth), "nsubj"), *self.be("cop"), self.name() if self.chance(0.8) else self.year())
        subject = self.one("it he she they", "PRON") if self.chance(0.07) else self.nominal(depth)
        return self.with_subject(subject, self.predicate(depth))
