"""The words by which answers and variables are recognised, in the main European languages.

All of them are matched against `plain` text.
"""

import re
import unicodedata
from functools import lru_cache

from segdash.survey.cells import key


@lru_cache(maxsize=20_000)
def plain(text: str) -> str:
    """Lower case and without accents."""
    text = key(text)
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


@lru_cache(maxsize=20_000)
def name_words(name: str) -> str:
    """A variable's name or label as plain words: "RespId" and "resp_id" both give "resp id"."""
    return " ".join(re.findall(r"[^\W_\d]+|\d+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def _phrases(text: str) -> frozenset[str]:
    return frozenset(plain(phrase) for phrase in text.split(","))


YES = _phrases(
    "yes, y, true, t, checked, selected, ticked, mentioned, quoted, chosen, on, x, ✓, ✔, ☑, agree, applies, "
    "ja, j, wahr, ausgewählt, gewählt, genannt, trifft zu, stimme zu, oui, o, vrai, coché, sélectionné, "
    "d'accord, sí, s, verdadero, seleccionado, vero, selezionato, sim, verdadeiro, waar, tak, prawda, ano, "
    "igen, kyllä, da, да, так, ναι, evet, sant, sand, jah, taip"
)
NO = _phrases(
    "no, n, false, f, unchecked, not checked, unselected, not selected, unticked, not ticked, not mentioned, "
    "not quoted, not chosen, off, ☐, disagree, does not apply, nein, falsch, nicht ausgewählt, "
    "nicht gewählt, nicht genannt, trifft nicht zu, stimme nicht zu, non, faux, non coché, non sélectionné, "
    "pas d'accord, falso, no seleccionado, non selezionato, não, nee, onwaar, nie, fałsz, ne, nem, ei, nej, "
    "nei, nu, нет, не, ні, όχι, hayır, falskt, falsk"
)
# Alone, these say nothing: "F" may be female and "S" small.
LETTERS = _phrases("t, f, j, o, s, on, off")

# A CSV export writes a declared missing code as "Missing (7)".
MISSING_MARK = "Missing"
DONT_KNOW = re.compile(
    r"(\(?-?\d+\)?[ .:=-]*)?[(\[]?(i |i'm |i am |ich |je )?("
    r"(do ?n[o' ]?t|do not) (know|remember|recall)|dk|dk ?/ ?(na|ref\w*)|not sure|unsure|no idea|no opinion"
    r"|(can[' ]?t|cannot|hard to) (say|choose|remember|judge)|no (answer|response|reply)|not (answered|asked"
    r"|stated)|(would |'d )?(prefer|rather) not( to)? ?(say|answer|disclose|respond|state|tell|specify)?"
    r"|(do ?n[o' ]?t|do not) (want|wish) to (answer|say)( this question)?|refus(ed|al|e)( to \w+)?"
    r"|decline[ds]?( to \w+)?|not applicable|doesn't apply|inapplicable|n/a|skipped|missing|unknown"
    r"|no basis for evaluation|weiss (es )?(ich )?nicht|keine (angaben?|antwort|meinung|ahnung)|k\. ?a\.?"
    r"|nicht beantwortet|kann ich nicht (beurteilen|sagen)|mochte (ich )?(nicht|keine) \w+( machen)?"
    r"|ne sai[st] pas|ne se prononce pas|nsp( ou nvpr)?|sans (opinion|reponse|avis)|non concerne|refus"
    r"|no (lo )?se|no sabe|no contesta|ns ?/ ?nc|prefiero no \w+|non (lo )?so|non sa|non risponde"
    r"|preferisco non \w+|nao sei|nao sabe|weet (ik )?(het )?niet|geen (mening|antwoord)|wil ik niet zeggen"
    r"|nie wiem|trudno powiedziec|vet (ej|inte|ikke)|ved ikke|en osaa sanoa|nevim)[.)\]]?( ?(/|,|\bor\b"
    r"|\() ?.{0,30})?"
)
OTHER = re.compile(
    r"(others?|something else|sonstiges?|andere[sr]?|autres?|otr[oa]s?|altro|outr[oa]s?|anders|inne)\b(\W.*)?"
)
WRITE_IN = re.compile(r"\b(specify|specified|text|other|sonstiges?|comments?|preciser|precisez|open ended)\b")
NONE_OF_THESE = re.compile(
    r"none|nothing|(none|neither) of .*|keine?s?( davon| der .*)?|nichts davon|aucune?( de.*)?"
    r"|ningun[oa]( de.*)?"
)
NOTHING = re.compile(r"(none|never|zero|nothing|no \w+|keine?|nie|aucune?|jamais|ningun[oa]|nunca)\b.*")

IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|guid|identifier|token)( \d+)?|id .{1,15}|(resp|respondent|response|case|record|serial|"
    r"participant|interview|customer|person|panel|user|session|url|instance) ?(id|no|nr|num|number)"
    r"|resp|respondent|case|record|serial|pid|rid|uid|nr|no|lfdn|lfd nr|ident\w*|index|key|row|unnamed 0"
)
# Matched with the spaces taken out.
METADATA = re.compile(
    r"(start|end|recorded|submit|submission|completion|lastmodified)(date|time)?|started|datestamp|timestamp"
    r"|zeitstempel|horodateur|responsetype|responseset|progress|finished|duration(inseconds)?|ip(address"
    r"|addr)?|recipient\w+|external(data)?reference|location(latitude|longitude|accuracy)"
    r"|distributionchannel|(user|start)language|lastpage|maxpage|seed|refurl|collectorid|e?mail(address)?"
    r"|(first|last)name|customdata\d*|q(recaptcha|ballotbox|relevantid|populate|totalduration|url)\w*"
    r"|form\w*complete|redcap\w+|questnnr|lastdata|lastresp|mailsent|missrel|degtime|time(\d{3}|sum|rsi)"
    r"|dispcode|interviewtime|deviceid|finishlater|alreadydone|screenout|qviewer|validationstatus"
    r"|submittedby|\w*(firstclick|lastclick|pagesubmit|clickcount)"
)
NEVER_BASIS = re.compile(
    r"\b(gender|sex|sexe|sexo|geschlecht|geslacht|male|female|consent\w*|einwillig\w*|einverstanden|"
    r"agree to (participate|take part)|privacy policy|gdpr|attention check|screener|quota|completed?"
    r"|straight liner)\b"
)
DEMOGRAPHIC = re.compile(
    r"\b(age|ageg|alter|edad|income|einkommen|revenu|educ\w*|bildung|marital|married|household|children|kids|"
    r"kinder|occupation|employ\w*|beruf|region|state|country|zip|postcode|urban|race|ethnic\w*|religion|"
    r"homeowner|retired|student|class|segment|cluster|wave)\b"
)
UNORDERED = re.compile(
    r"\b(gender|sex|sexe|sexo|geschlecht|geslacht|region|state|country|city|marital|occupation|race"
    r"|ethnic\w*|religion|brand|type|segment|cluster|class|group|party|bundesland|language|store|channel|zip"
    r"|postcode|plz)\b"
)
COUNTED = re.compile(
    r"\b(how many|number of|no of|count|anzahl|wie viele|nombre de|combien|kids|children|kinder|visits|trips|"
    r"nights|purchases)\b|^(n|no|nb|num) "
)
WEIGHT = re.compile(
    r"(\w+ )?(\w*(weights?|wgt|wght|gewicht\w*)|wt\w{0,5}|\w{0,6}wt|gew|poids|pond\w*|peso|pesi|weging|"
    r"weegfactor|waga|vikt|paino)( (\d+|final|factor|var\w*|\w{1,4})){0,2}"
)
BODY = re.compile(r"\b(kg|kilos?|lbs?|pounds|body|birth|height|grosse|taille|bmi)\b|korper")


def is_yes(text: str) -> bool:
    return _bare(text) in YES


def is_no(text: str) -> bool:
    return _bare(text) in NO or plain(text).startswith("no to:")


def is_unticked(text: str) -> bool:
    """The noes that exports write beside an option's own text."""
    return is_no(text) and bool(
        re.search(r"sele|check|tick|mention|quot|chosen|wahlt|genannt|coche|^no to:", plain(text))
    )


@lru_cache(maxsize=20_000)
def is_dont_know(text: str) -> bool:
    return bool(DONT_KNOW.fullmatch(plain(text))) or is_marked_missing(text)


def is_marked_missing(text: str) -> bool:
    return text.endswith(")") and text.casefold().startswith(f"{MISSING_MARK.casefold()} (")


@lru_cache(maxsize=20_000)
def _bare(text: str) -> str:
    """Without the code or the full stop in "1 = Yes", "Yes (1)" and "Yes."."""
    return re.sub(r"^\(?\d\)?[ .:=)-]+|\s*\(\d\)$|[.!]$", "", plain(text))
