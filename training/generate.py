"""Generates claims and questions with their trees.

The treebank has few questions, and few sentences in which every noun phrase is a bare name. These
sentences are nonsense, but their grammar is that of what pgr is asked, annotated as in UD English.
"""

import random

import words
from grammar import Grammar, Phrase, attach, cased, comma, join, leaf
from trees import Sentence, Word


class Sentences(Grammar):
    def claim(self) -> Phrase:
        clause = self.clause(2 if self.chance(0.5) else 1)
        if self.chance(0.06):
            return join((join(self.passive(0), comma()), "advcl"), clause)
        if self.chance(0.04):
            return join((join(self.circumstance(0), comma()), "obl"), clause)
        if self.chance(0.1):
            pause = comma() if self.chance(0.4) else (None, "")
            return join(clause, (join(pause, (self.one("and and but", "CCONJ"), "cc"), self.clause(1)), "conj"))
        if self.chance(0.03):
            verb = self.one("is 's exists", "VERB")
            return join((leaf("there", "PRON"), "expl"), verb, (self.modified(2), "nsubj"))
        return self.pick((30, lambda: clause), (1, self.cleft), (1, self.inversion))

    def cleft(self) -> Phrase:
        if self.chance(0.4):
            rest = self.with_subject(self.name(), self.bare_predicate())
            return join((self.name(), "nsubj"), *self.be("cop"), self.one("where when", "ADV"), (rest, "advcl:relcl"))
        return join((leaf("it", "PRON"), "expl"), *self.be("cop"), self.name(), (self.relative(0), "advcl:relcl"))

    def inversion(self) -> Phrase:
        fronted = cased("among", self.role(0)) if self.chance(0.6) else cased("inside", self.name())
        return join(fronted, *self.be("cop"), (self.nominal(1), "nsubj"))

    def asked(self) -> Phrase:
        if self.chance(0.4):
            return self.one("who what", "PRON")
        noun = self.noun(words.KINDS + words.ROLES, 0.6)
        if self.chance(0.15):
            return join((join((leaf("how", "ADV"), "advmod"), leaf("many", "ADJ")), "amod"), noun)
        return join((self.one("which what", "DET"), "det"), noun)

    def question(self) -> Phrase:
        subject = self.pick((5, self.name), (2, lambda: self.role(2)), (3, lambda: self.modified(2)))
        do = self.one("did does do", "AUX"), "aux"
        be = self.one("is was are were", "AUX")
        transitive = self.rng.choice(words.TRANSITIVE)
        intransitive = leaf(self.rng.choice(words.INTRANSITIVE).base, "VERB")
        inverted = (
            join(do, (subject, "nsubj"), intransitive)
            if self.chance(0.55)
            else join((be, "aux:pass"), (subject, "nsubj:pass"), leaf(self.state(), "VBN"))
        )

        def stranded() -> Phrase:
            asked, preposition = self.asked(), self.one(words.PREPOSITIONS, "ADP")
            attach(preposition, asked, "case")
            return join((asked, "obl"), inverted, preposition)

        def in_place() -> Phrase:
            verb = self.finite(transitive, False)
            return self.pick(
                (1, lambda: join(verb, (self.asked(), "obj"))),
                (
                    1,
                    lambda: join(
                        (be, "aux:pass"), leaf(transitive.participle, "VBN"), (cased("by", self.asked()), "obl:agent")
                    ),
                ),
                (1, lambda: join((be, "cop"), cased("in", self.asked()))),
            )

        def role_of() -> Phrase:
            asked, preposition = self.asked(), self.one("of of of for in", "ADP")
            attach(preposition, asked, "case")
            role = join((self.one("the a", "DET"), "det"), self.noun(words.ROLES, 0))
            if self.chance(0.3):
                return join((self.name(), "nsubj"), (be, "cop"), role, (cased("of", self.asked()), "nmod"))
            return join((asked, "nmod"), (be, "cop"), (self.name(), "nsubj"), role, preposition)

        def placed() -> Phrase:
            if self.chance(0.5):
                return join(cased("in", self.asked()), (be, "cop"), (subject, "nsubj"))
            asked, preposition = self.asked(), self.one("in in from on", "ADP")
            attach(preposition, asked, "case")
            return join(asked, (be, "cop"), (subject, "nsubj"), preposition)

        def extraposed() -> Phrase:
            noun, clause = self.described("the", 0.8), self.relative(1)
            attach(clause, noun, "acl:relcl")
            return join((self.one("where when", "ADV"), "advmod"), do, (noun, "nsubj"), intransitive, clause)

        return self.pick(
            (1, role_of),
            (1.5, placed),
            (0.4, extraposed),
            (5, lambda: self.with_subject(self.asked(), self.single_predicate(2))),
            (3, lambda: join((self.asked(), "obj"), do, (subject, "nsubj"), leaf(transitive.base, "VERB"))),
            (3, lambda: join((self.one("where when", "ADV"), "advmod"), inverted)),
            (2, stranded),
            (1, lambda: join((cased(self.rng.choice(words.PREPOSITIONS), self.asked()), "obl"), inverted)),
            (3, lambda: join(self.one("who what", "PRON"), (be, "cop"), (self.role(2), "nsubj"))),
            (1, lambda: join(self.asked(), (be, "cop"), (subject, "nsubj"))),
            (1.5, lambda: self.with_subject(subject, in_place())),
            (1.5, lambda: join(inverted, (self.circumstance(1), "obl"))),
            (1, lambda: join(do, (subject, "nsubj"), leaf(transitive.base, "VERB"), (self.nominal(1), "obj"))),
            (1, lambda: join((be, "cop"), (self.name(), "nsubj"), self.role(1))),
        )

    def sentence(self) -> Sentence:
        is_question = self.chance(0.27)
        body = self.question() if is_question else self.claim()
        all_words = join(body, self.maybe(0.8, "?" if is_question else ".", "PUNCT", "punct")).words
        following = [*all_words[1:], Word(".", "PUNCT")]
        return [w for w, after in zip(all_words, following, strict=True) if w.form != "," or after.tag != "PUNCT"]


def generate(count: int, rng: random.Random) -> list[Sentence]:
    """`count` sentences of at most 24 words."""
    grammar = Sentences(rng)
    sentences: list[Sentence] = []
    while len(sentences) < count:
        sentence = grammar.sentence()
        if len(sentence) <= 24:
            sentences.append(sentence)
    return sentences
