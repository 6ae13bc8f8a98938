"""Mapping the tags of the usual tag sets to n, v, a or r."""

import re
from functools import lru_cache

#: The tag of a bound morpheme. It is not a word, though it may be spelled like one.
AFFIX = "AFFIX"
NAME, OTHER = "name", "other"

#: Positional tags, which are matched whole and are case-sensitive.
_POSITIONAL = {
    # MULTEXT-East, Prague, EAGLES, CGN, and RFTagger.
    NAME: r"Np[-a-z0-9]*|NP[A-Z0-9]{5}|N\(eigen.*|SPEC\(deeleigen.*|N\.Name.*",
    "n": r"Nc[-a-z0-9]*|N[NS][-A-Z0-9]{13}|NC[MFC0][SPN0][A-Z0-9]{2,4}",
    "v": r"Vm[-a-z0-9]*|V\w[-A-Z0-9]{13}|VM[A-Z0-9]{5}",
    "a": r"A[fgpqso][-a-z0-9]*|A[ACG][-A-Z0-9]{13}|A[QO][A-Z0-9]{4,5}",
    "r": r"Rg[-a-z]*|D[bg][-A-Z0-9]{13}",
    OTHER: r"(?:V[aoc]|P[pdisqrxzgt]|D[dis]|S[pt]|C[cs]|M[codlr])[-a-z0-9]+"
    r"|\S{2}[-A-Z0-9]{13}|V[AS][A-Z0-9]{5}",
}
#: Each line has one tag set's tags, except those listed above it. Letter case does not matter.
_LISTED = {
    NAME: (
        "PROPN",  # Universal Dependencies
        "NNPS?|NPS?",  # Penn, Brown, TreeTagger
        "NP[012]|NP[DM][12]",  # CLAWS
        "NE|NAM|NPR|NPP|nounprop|PM",  # STTS, TreeTagger for French, Italian and Dutch, SUC
    ),
    "n": (
        "n|nouns?",
        "NNS?|NRS?",  # Penn, Brown, STTS, SUC
        "NN[012ABJ]|NN[JLOTU][12]?|ND1",  # CLAWS
        "NOM|NC|NMEA|NMON|noun(sg|pl)|subst|depr|ger",  # TreeTagger, NKJP
    ),
    "v": (
        "v|verbs?",
        "V[BHV][DGNPZ]?|DO[DZ]?|HV[DGNZ]?|BE(D|DZ|G|M|N|R|Z)?",  # Penn, TreeTagger for English, Brown
        "V[BDHV][0BDGIMNRZ]|VBD[RZ]|VV[GN]K",  # CLAWS
        "VV(FIN|IMP|INF|IZU|PP)|V(FIN|IMP|INF|PP)",  # STTS, RFTagger
        "VER|V[LSEH](fin|inf|ger|adj)|VCLI(fin|inf|ger)|verb(inf|pa|pres)[a-z]*|WW",  # TreeTagger, CGN
        "fin|praet|inf|impt|imps|pcon|pant|pact|ppas",  # NKJP
    ),
    "a": ("a|s|j|adjectives?", "ADJ[ADP]?|JJ[RST]?|JK|AJ[0CS]"),
    "r": (
        "r|adv|adverbs?|BW|AB",
        "RB[RST]?|RN|QLP?",  # Penn, Brown
        "AV[0Q]|RA|REX|R[GR](Q|QV|R|T)?|RL|RT",  # CLAWS, and RG in EAGLES
    ),
    OTHER: (
        "ADP|AUX|CCONJ|CONJ|DET|INTJ|NUM|PART|PRON|PUNCT|SCONJ|SYM|X|AFFIX",
        "CC|CD|DT|EX|FW|IN|LS|MD|PDT|POS|PRP|PP|RP|TO|UH|WDT|WP|WRB|SENT|HYPH|NFP|ADD|GW|AFX",
        "AT[01]?|AP|AB[LNX]|CS[ANTW]?|DT[0IQSX]|OD|PN[1IPQX]?|PP[A-Z]{1,2}[12]?|WP[OS]|WQL",
        "APPGE|AVP|BCL|CCB|CJ[CST]|CRD|D[ABD][12QRT]?|DPS|EX0|F[OU]|GE|I[FIOW]|ITJ|M[CF][12]?|ORD|PRF",
        "PU[LNQR]|RPK|TO0|UNC|VM[0K]?|XX0?|Y[A-Z]{0,4}|ZZ[012]",
        "APP[OR]|APPRART|APZR|ART|CARD|FM|KO(N|KOM|UI|US)|P[A-Z]{1,3}(AT|S)|PRO?AV|PAV|PPER|PTK[A-Z]+",
        "TRUNC|V[AM](FIN|IMP|INF|PP|ger|adj)|XY",
        "ABR|INT|KON|PRO|PUN|PRE|PON|PREP|FS|CM|CQUE|CSUB[FIX]|DM|NEG|QU|REL|SE|ITJN|PAL|PDEL|PE|VER2",
        "O|[BI]|LID|VZ|VG|VNW|TW|TSW|LET|SPEC|interp|qub|comp",
    ),
}
_PATTERNS = {kind: re.compile("|".join(lines), re.I) for kind, lines in _LISTED.items()}
#: A tag's first part, as in NN1-VVB, nn-tl, VER:pres and WW(pv,tgw). CLAWS numbers a phrase's words: NN121.
_HEAD = re.compile(r"[^\W_]+?(?=(?:[2-4][1-4])?(?:[\W_]|$))")
_PARTICLES = ("RP", "PTKVZ", "AVP", "COMPOUND:PRT", "COMPOUND_PRT")


def word_class(tag: str) -> str:
    """`n`, `v`, `a` or `r`. Any other tag is only lower-cased."""
    kind = _kind(tag)
    return tag.lower() if kind in (NAME, OTHER, None) else str(kind)


def is_name(tag: str) -> bool:
    return _kind(tag) == NAME


def is_particle(tag: str) -> bool:
    return tag.upper() in _PARTICLES


def is_known_tag(tag: str) -> bool:
    return _kind(tag) is not None


@lru_cache(4096)
def _kind(tag: str) -> str | None:
    for kind, pattern in _POSITIONAL.items():
        if re.fullmatch(pattern, tag):
            return kind
    if head := _HEAD.match(tag):
        return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(head[0])), None)
    # Punctuation is its own tag.
    return OTHER if tag and (not any(map(str.isalnum, tag)) or tag in ("-LRB-", "-RRB-")) else None
