"""The order of answers given as text: rating words, frequencies, bands, and labels that carry a number."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from segdash.survey.propose.words import NOTHING, plain

Places = list[float | None]


def _table(rows: dict[float, str]) -> dict[str, float]:
    return {plain(phrase): value for value, phrases in rows.items() for phrase in phrases.split(",")}


def _any_of(phrases: dict[str, float]) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})\b")


# How far a word moves an answer from the middle; an answer without one lies at 2.
_STRENGTH = _table({
    4: "extremely, completely, totally, entirely, absolutely, fully, definitely, at all, voll und ganz, "
    "voll, völlig, vollständig, äußerst, extrem, gar, überhaupt, auf jeden fall, tout à fait, du tout, "
    "extrêmement, totalmente, completamente, del tutto, affatto, helemaal, volledig, zdecydowanie, "
    "a great deal",
    3.5: "too, zu viel, trop, demasiado",
    3: "strongly, very, highly, much, a lot, sehr, très, muy, mucho, molto, muito, zeer, heel, bardzo",
    1.7: "quite, mostly, largely, probably, ziemlich, überwiegend, assez, bastante, abbastanza",
    1.4: "fairly, rather, tend to, eher, plutôt, piuttosto, redelijk, raczej",
    1.2: "moderately, a moderate amount, mäßig, mittelmäßig, moyennement, moderadamente",
    1: "somewhat, partly, partially, some, etwas, teilweise, algo, enigszins",
    0.6: "slightly, a little, a bit, mildly, ein wenig, un peu, un poco",
    0.3: "hardly, barely, little, kaum, wenig, weniger, peu, poco, pouco",
})  # fmt: skip
# Words that have a place of their own.
_ANCHOR = _table({
    -3: "never, none, nie, niemals, jamais, nunca, mai, nooit, nigdy, terrible, awful, hate, ungenügend",
    -2.2: "almost never, hardly ever, fast nie, casi nunca, presque jamais",
    -1: "rarely, seldom, selten, rarement, raramente, rara vez, zelden, bad, poor, schlecht, mauvais, malo, "
    "mala, slecht, low, niedrig, gering, faible, bajo, difficult, hard, schwer, schwierig, worse, "
    "schlechter, oppose, negative, negativ, weak, schwach, small, dislike, below average, desacuerdo, "
    "disaccordo, oneens, lehne, cheap, false, less",
    -0.2: "occasionally, gelegentlich, occasionnellement",
    0.1: "sometimes, manchmal, parfois, a veces, as vezes, a volte, qualche volta, soms, fair, befriedigend",
    1: "often, frequently, häufig, oft, souvent, a menudo, spesso, vaak, good, gut, bon, bien, bueno, "
    "buena, buono, goed, high, hoch, élevé, alto, easy, einfach, leicht, better, besser, support, favor, "
    "favour, positive, positiv, strong, stark, large, like, above average, expensive, true, more, agree, "
    "zu, d'accord, acuerdo, d'accordo, eens, concordo, yes, ja, oui",
    1.8: "usually, most of the time, meistens",
    2.2: "almost always, nearly always, fast immer, casi siempre, presque toujours",
    3: "always, immer, toujours, siempre, sempre, altijd, zawsze, excellent, ausgezeichnet, excelente, "
    "ottimo, love, extreme",
})  # fmt: skip
_MIDDLE = re.compile(
    r"\b(neither|neutra\w*|neutre|neutro|undecided|indifferent|maybe|might or|about the same|no change"
    r"|medium|middle|moderate(?! amount)|(?<!ove )(?<!low )average|ok|okay|weder|teils|mittel|unentschieden"
    r"|vielleicht|moyen|regular|ni .* ni|ne .* ne|nem .* nem|noch)\b"
)
_NEGATION = re.compile(r"\b(not|no|nicht|nein|keine?n?|pas|non|nada|niet|nao|nie|per niente)\b|n't")
_NOT_VERY = re.compile(
    r"\b(not|nicht|pas|no|non|niet) (very|so|too|that|really|much|sehr|tres|muy|molto|zo)\b"
)
_OPPOSITE = re.compile(r"(?:dis|des|un|in|im|ir|on|me|nie)(\w{4,})")
_KNOWN_OPPOSITES = re.compile(
    r"\b(disagree|dissatisf|unsatisf|unlikely|unimportant|unzufrieden|unwichtig|discordo)"
)
_STRENGTHS, _ANCHORS = _any_of(_STRENGTH), _any_of(_ANCHOR)

_DAYS = _table({
    1 / 1440: "min, mins, minute, minutes, minuten",
    1 / 24: "hour, hours, hr, hrs, stunde, stunden, heure, heures",
    1: "day, days, daily, everyday, tag, tage, täglich, jour, jours, día, días",
    7: "week, weeks, weekly, woche, wochen, wöchentlich, semaine, semaines, semana",
    14: "fortnight, fortnightly",
    30: "month, months, monthly, monat, monate, monatlich, mois, mes, meses",
    91: "quarter, quarterly",
    365: "year, years, yearly, annually, jahr, jahre, jahren, jährlich, an, ans, année, año, años",
})  # fmt: skip
_SPELLED = _table({
    1: "one, once, einmal, une fois, una vez", 2: "two, twice, zweimal",
    3: "three, few, several, mehrmals, plusieurs", 4: "four", 5: "five", 6: "six", 10: "ten",
})  # fmt: skip
_UNIT, _NUMBER_WORD = _any_of(_DAYS), _any_of(_SPELLED)
_RATE = re.compile(
    r"\b(once|twice|times?|every|per|pro|par|fois|\w*mal|mehrmals|vez|veces|days? a|\w+ly|\w+lich)\b"
)
_AMOUNT = re.compile(r"(\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?) ?(k\b)?")
_BELOW = re.compile(
    r"<|\b(less|fewer|under|below|up to|within|younger|unter|weniger|seltener|moins|menos|meno)\b|^bis"
)
_ABOVE = re.compile(r">|\d\S* ?\+|\b(more|over|above|older|and up|uber|mehr|alter|ab|plus|mas|oltre)\b")
_RANGE = re.compile(r"\d[^\d]{0,9}(-|,\s?|\b(to|and|or|bis|a|et)\b)\D{0,5}\d")
_POINT = re.compile(r"\(?([+-]?\d{1,2})\)?(?:$|[ .:=)-]+\D*)|\D*?\(?([+-]?\d{1,2})\)?")
_SIGNS = {"--": -2.0, "-": -1.0, "0": 0.0, "o": 0.0, "+/-": 0.0, "+": 1.0, "++": 2.0}


def scale_places(answers: Sequence[str]) -> tuple[list[float], bool] | None:
    """Where each answer lies, if they form a scale, and whether those places are the scale's own scores."""
    texts = [plain(answer) for answer in answers]
    if points := _points(texts):
        return points, True
    for read in _READERS:
        places = [place for place in read(texts) if place is not None]
        if len(set(places)) == len(texts):
            return places, False
    return None


def direction(answers: Sequence[str]) -> int:
    """For answers already in order: 1 if they rise, -1 if they fall, and 0 if they are no scale."""
    texts = [plain(answer) for answer in answers]
    readings: list[Sequence[float | None]] = [_points(texts) or [], *(read(texts) for read in _READERS)]
    for found in readings:
        steps = [b - a for a, b in pairwise(place for place in found if place is not None)]
        rises, falls = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
        if max(rises, falls) >= max(0.6 * (len(texts) - 1), 1) and min(rises, falls) <= len(steps) // 6:
            return 1 if rises > falls else -1
    return 0


def natural_order(text: str) -> list[tuple[int, str]]:
    """Alphabetical, with "Brand 2" before "Brand 10"."""
    parts = re.findall(r"(\d{1,18})|(\D+)", plain(text))
    return [(int(digits), "") if digits else (-1, letters) for digits, letters in parts]


def _points(texts: list[str]) -> list[float] | None:
    """ "1 - Poor", "2" … "I love it!+5"."""
    if {"+", "-"} <= set(texts) <= set(_SIGNS):
        return [_SIGNS[text] for text in texts]
    matches = [match for text in texts if (match := _POINT.fullmatch(text))]
    if len(matches) < len(texts) or any(_BELOW.match(text) or text.endswith("+") for text in texts):
        return None
    points = [float(match[1] or match[2]) for match in matches]
    if len(set(points)) < len(points) or max(points) - min(points) > 10:
        return None
    bare = sum(not re.search(r"[^\W\d]", text) for text in texts)
    worded = _ratings([re.sub(r"[+-]?\d+", "", text) for text in texts])
    return points if bare >= len(texts) / 3 or sum(p is not None for p in worded) > len(texts) / 2 else None


def _ratings(texts: list[str]) -> Places:
    words = [set(re.findall(r"[\w']+", text)) for text in texts]
    everywhere = set().union(*words)
    places: Places = []
    for text, own in zip(texts, words, strict=True):
        text = re.sub(r"\(.*\)", "", text)
        anchor = _ANCHORS.search(text)
        strength = _STRENGTHS.search(_ANCHORS.sub("", text))
        opposite = _KNOWN_OPPOSITES.search(text) or any(
            (match := _OPPOSITE.fullmatch(word)) and match[1] in everywhere for word in own
        )
        negated = _NEGATION.search(text)
        # "Important" has no mark of its own, but stands among "Very important" and "Unimportant".
        unmarked = any(own < other or any(w.endswith(text) and w != text for w in other) for other in words)
        if len(own) > 9 or not own:
            places.append(None)
        elif _MIDDLE.search(text):
            places.append(0)
        elif _NOT_VERY.search(text):
            places.append(-0.8)
        elif (
            negated
            and not anchor
            and re.fullmatch(r"(not at all|(gar|uberhaupt) nicht|pas du tout|nada)\b.*", text)
        ):
            places.append(-12)
        elif anchor or strength or opposite or negated or unmarked:
            size = (_ANCHOR[anchor[0]] if anchor else 1) * (_STRENGTH[strength[0]] if strength else 2)
            places.append(-abs(size) if negated or opposite else size)
        else:
            places.append(None)
    return places


def _amounts(text: str) -> list[float]:
    text = _NUMBER_WORD.sub(lambda match: f"{_SPELLED[match[0]]:g}", text)
    found = _AMOUNT.findall(text)
    scale = 1000 if any(thousands for _, thousands in found) else 1
    numbers = [float(re.sub(r"[,.' ](?=\d{3}(\D|$))", "", digits).replace(",", ".")) for digits, _ in found]
    return [number * scale if number < 1000 else number for number in numbers]


def _nudge(text: str) -> float:
    """Orders "under 5", "5", "5 to 9" and "over 5"."""
    factors = ((_BELOW, 0.999), (_ABOVE, 1.002), (_RANGE, 1.001))
    return next((factor for words, factor in factors if words.search(text)), 1)


def _frequencies(texts: list[str]) -> Places:
    """Times a day."""
    places: Places = []
    for text in texts:
        units = list(_UNIT.finditer(text))
        if units and (_RATE.search(text) or len(units) > 1 or "everyday" in text):
            times, _, interval = re.sub(r"\b(every|alle|tous les)\b", "|", text).partition("|")
            days = _DAYS[units[-1][0]] * max([1, *_amounts(interval)[:1]])
            places.append((_amounts(times) or [1])[0] / days * _nudge(text))
        elif NOTHING.fullmatch(text):
            places.append(0)
        else:
            places.append(1e-4 if re.match(r"rarely|less often|seldom|selten|moins souvent", text) else None)
    return places if sum(bool(place) for place in places) >= 2 else []


def _bands(texts: list[str]) -> Places:
    """ "Under 18", "18-24", "$75-125k", "Between 30 minutes and 1 hour"."""
    if sum(_nudge(text) != 1 for text in texts) < max(1, sum(not text.isdigit() for text in texts) / 3):
        return []
    units = [_UNIT.search(text) for text in texts]
    timed = len({_DAYS[unit[0]] for unit in units if unit}) > 1
    places: Places = []
    for text, unit in zip(texts, units, strict=True):
        amounts = _amounts(text) or ([1] if unit and _nudge(text) != 1 else [])
        if amounts:
            places.append((amounts[0] * (_DAYS[unit[0]] if unit and timed else 1) + 1e-9) * _nudge(text))
        else:
            places.append(-1 if NOTHING.fullmatch(text) else None)
    return places


_READERS: tuple[Callable[[list[str]], Places], ...] = (_frequencies, _bands, _ratings)
