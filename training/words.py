"""The vocabulary of the generated sentences: ordinary English, rich in words that are nouns and verbs alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verb:
    base: str
    present: str
    past: str
    participle: str
    gerund: str


def with_s(word: str) -> str:
    if word.endswith(("s", "sh", "ch", "x")):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2] not in "aeiou" else word + "s"


def conjugate(entry: str) -> Verb:
    """Reads `base`, `base+` (which doubles its last letter) or `base/past/participle`."""
    first, *irregular = entry.split("/")
    base = first.rstrip("+")
    stem = base + base[-1] if first.endswith("+") else base.removesuffix("e")
    regular = stem[:-1] + "ied" if with_s(base).endswith("ies") and base[-1] == "y" else stem + "ed"
    past, participle = irregular or (regular, regular)
    return Verb(base, with_s(base), past, participle, "dying" if base == "die" else stem + "ing")


def verbs(entries: str) -> list[Verb]:
    return [conjugate(entry) for entry in entries.split()]


TRANSITIVE = verbs("""
    acquire advise affect approve assemble attend audit block border build/built/built buy/bought/bought call
    carry cause chair coach command compose connect contain control+ cover create cross defeat design develop
    direct discover distribute eat/ate/eaten edit employ export feature feed/fed/fed finance follow form found
    fund govern head hire hold/held/held host house hunt import include influence inhibit invent join launch
    lead/led/led lease license maintain make/made/made manage manufacture marry mentor monitor need offer
    operate orbit own paint pen+ play power precede print process produce protect provide publish receive
    record release replace report represent require review rule run+/ran/run score sell/sold/sold serve
    ship+ sign speak/spoke/spoken sponsor star+ stock store study succeed supervise supply support target
    teach/taught/taught test train treat trigger use visit voice win+/won/won write/wrote/written""")
INTRANSITIVE = verbs("""
    act appear arrive begin+/began/begun belong breed/bred/bred buy/bought/bought come/came/come compete date
    debut depend die dock end feed/fed/fed fight/fought/fought flow fly/flew/flown graduate grow/grew/grown
    interact invest land lecture live merge move nest open operate originate partner perform play premiere prey
    race rely report reside retire run+/ran/run sail sell/sold/sold serve ship+ sit+/sat/sat specialise
    stand/stood/stood star+ start stop+ study teach/taught/taught trade train winter work""")
PHRASAL = [
    (conjugate(verb), particle)
    for verb, particle in (
        entry.split(":")
        for entry in """take/took/taken:over set+/set/set:up buy/bought/bought:out pick:up put+/put/put:together
        turn:out head:up carry:out bring/brought/brought:out come/came/come:out pass:away grow/grew/grown:up
        show:up date:back take/took/taken:home shut+/shut/shut:down send/sent/sent:out""".split()
    )
]
STATES = "born based located headquartered situated buried educated found known listed affiliated named".split()
ROLES = """
    actor adviser ancestor architect author birthplace boss brother capital captain cause chair child client coach
    colleague colour competitor component creator currency customer daughter designer director editor employee
    employer father founder genre head headquarters height home host ingredient language leader length maker
    manager mayor member mother name neighbour operator origin owner parent part partner population predecessor
    president price producer publisher rival seat source sponsor spouse star status student subsidiary
    successor supplier teacher tributary type weight winner writer""".split()
KINDS = """
    airport album animal artist band bank book bridge building car city club company country course device dish
    drug film firm game group hospital institution island journal league machine man mission model movie museum
    novel organisation park person place plant player prize product project river school series service ship
    show site song species state station system team thing title tool town university woman work""".split()
MODIFIERS = """
    birth death home parent release launch start end founding record team project lead family host trade
    production music science flight power research service area cast""".split()
ADJECTIVES = "same main single official new former different other first large old famous small current total".split()
RELATIONAL_ADJECTIVES = [
    entry.split(":")
    for entry in """native:to similar:to responsible:for famous:for compatible:with adjacent:to dependent:on
    active:in available:in close:to present:in popular:in""".split()
]
COMPARATIVES = "older younger larger smaller heavier lighter taller longer shorter higher faster cheaper".split()
PREPOSITIONS = "in in in in at at from from to to for with with on on under as into near".split()
ADVERBS = "also also once later originally currently never still mainly first".split()
UNITS = "metres kg km grams tonnes miles years minutes people employees pages dollars".split()
QUANTIFIERS = ["more than", "fewer than", "at least", "at most", "exactly", "over", "about", "just", "only"]
