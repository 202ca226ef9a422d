"""Subject, predicate and object, read off the trees.

A clause gives a row for its direct object and one for each other complement, whose predicate takes
in the object and the preposition: Acme | bought | Bolt, and Acme | bought Bolt for | $5m.
"""

import numpy as np

from lexloom.annotate.syntax.clauses import SUBJECTS, Clauses
from lexloom.annotate.syntax.trees import NAMES, NONE, NOUNS, Trees, in_blocks
from lexloom.core.compute.arrays import Array, offsets_of, owners_of
from lexloom.core.text.stream import Stream

SUBJECT, OBJECT, PREDICATE = 0, 1, slice(2, 7)
"""The runs of tokens in a row. A predicate's are shared auxiliaries, verbs, direct object,
particle and preposition. An apposition has none of them."""

MOST_CONJUNCTS = 10
"""A longer list stays one phrase, since subjects and objects are paired in every way."""

_RUNS = 7
_OUTSIDE = f"""{SUBJECTS} nsubj:outer csubj:outer cop aux aux:pass expl mark cc cc:preconj case
    discourse vocative parataxis list dislocated reparandum"""


def relations(stream: Stream) -> tuple[Array, Array]:
    """Give each relation's runs as first and last tokens, which may be `NONE`, and if it is denied."""
    rows = in_blocks(stream, _rows)
    runs = rows[:, :-1].reshape(-1, _RUNS, 2)
    runs[..., 0] = runs.min(axis=2)  # In a wrong tree, a verb's helper may stand after its end.
    return runs, rows[:, -1] != NONE


class _Phrases:
    """The words that stand for each token as a subject or an object."""

    def __init__(self, clauses: Clauses) -> None:
        trees = self._trees = clauses.trees
        heads, is_copular = trees.heads, clauses.copulas != NONE
        self.is_set_off = np.roll(trees.tagged(", : -LRB-"), 1)[trees.firsts]
        asides = self.is_set_off & trees.related(
            "appos acl acl:relcl advcl advcl:relcl nmod obl dep"
        )
        whole = trees.edges(1, asides | trees.related("parataxis list"))

        conjuncts = trees.related("conj") & ~clauses.is_clause
        conjuncts &= ~trees.has(trees.related(SUBJECTS))
        counts = np.bincount(heads[conjuncts] % len(heads), minlength=len(heads))
        self.cases = trees.child(trees.related("case mark") & (trees.tokens < heads))
        stays_whole = trees.has(conjuncts & clauses.joined_by("or")) | (counts >= MOST_CONJUNCTS)
        stays_whole |= trees.saying("between among")[self.cases] | trees.tagged("CD")
        in_list = conjuncts & stays_whole[heads]
        self._members = np.flatnonzero(conjuncts & ~in_list)
        self._members = self._members[heads[self._members].argsort(kind="stable")]
        self._counts = np.where(stays_whole, 0, counts)

        cuts = trees.related(_OUTSIDE) | asides | (trees.related("conj") & ~in_list)
        cuts |= is_copular[heads] & (
            trees.related("advcl") | clauses.is_denial & trees.related("advmod")
        )
        self.lasts = trees.edges(1, cuts, whole)
        cuts |= (is_copular & trees.tagged(NOUNS))[heads] & trees.related("advmod obl")
        self.firsts = trees.edges(-1, cuts, trees.firsts)
        # A clause is quoted whole, but for the word that brings it in.
        quoted = np.flatnonzero(
            clauses.is_clause & trees.related("ccomp xcomp advcl csubj csubj:pass")
        )
        leads_in = trees.related("mark") & (trees.saying("that") | ~trees.related("ccomp")[heads])
        self.whole_firsts, self.whole_lasts = self.firsts.copy(), self.lasts.copy()
        self.whole_firsts[quoted] = trees.edges(-1, leads_in, trees.firsts)[quoted]
        self.whole_lasts[quoted] = whole[quoted]
        self._changes = trees.tagged("`` -LRB-").astype(np.int8) - trees.tagged("'' -RRB-")
        self._depths = self._changes.cumsum()
        words = np.where(trees.related("punct") & ~trees.tagged("'' -RRB-"), NONE, trees.tokens)
        self._words_before = np.maximum.accumulate(np.roll(words, 1))

    def each(self, phrases: Array) -> tuple[Array, Array]:
        """List each phrase and its conjuncts. Give their owners among `phrases`, and them."""
        offsets = offsets_of(1 + self._counts[phrases])
        owners = owners_of(offsets)
        ranks = np.arange(len(owners)) - offsets[owners]
        places = offsets_of(self._counts)[:-1][phrases][owners] + ranks - 1
        members = np.append(self._members, NONE)[np.where(ranks > 0, places, NONE)]
        return owners, np.where(ranks > 0, members, phrases[owners])

    def runs(self, phrases: Array, clauses: Array) -> Array:
        """Give the first and last token of each phrase, which stops before the clause it is in."""
        firsts, lasts = self.whole_firsts[phrases], self.whole_lasts[phrases]
        starts = self._trees.firsts[clauses]
        is_around = (phrases != NONE) & (phrases < starts) & (starts <= lasts)
        lasts = np.where(is_around, np.maximum(self._words_before[starts], phrases), lasts)
        return self.closed(firsts, lasts)

    def closed(self, firsts: Array, lasts: Array) -> Array:
        """Take in the closing mark of a bracket or a quotation that a run has opened."""
        is_open = self._depths[lasts] > self._depths[firsts] - self._changes[firsts]
        closes = (lasts != NONE) & (self._changes[(lasts + 1) % len(self._changes)] < 0)
        return np.column_stack([firsts, lasts + (is_open & closes)])


def _rows(trees: Trees) -> Array:
    clauses = Clauses(trees)
    phrases = _Phrases(clauses)
    rows = np.concatenate([_of_clauses(clauses, phrases), _of_appositions(clauses, phrases)])
    return rows[np.lexsort([rows[:, 2], rows[:, 6], rows[:, 0]])]


def _complements(clauses: Clauses, objects: Array) -> tuple[Array, Array]:
    """Pair each clause with each of its complements, or with `NONE` if it has none."""
    trees = clauses.trees
    is_complement = trees.related("obl obl:agent obl:unmarked ccomp xcomp")
    is_marked = trees.has(trees.related("mark")) & (clauses.own_subjects == NONE)
    is_complement |= trees.related("advcl") & is_marked & (trees.heads < trees.tokens)
    is_complement &= (
        ~clauses.is_chained & (clauses.is_verb & (clauses.copulas == NONE))[trees.heads]
    )
    # "Made Jo happy" does not say that Jo was made.
    is_unfinished = trees.has(trees.related("xcomp"))
    mains = np.where(clauses.copulas != NONE, trees.tokens, objects)
    is_main = clauses.is_clause & ~is_unfinished & ((mains != NONE) | ~trees.has(is_complement))
    verbs = np.concatenate([np.flatnonzero(is_main), trees.heads[is_complement]])
    return verbs, np.concatenate([mains[is_main], np.flatnonzero(is_complement)])


def _antecedents(clauses: Clauses) -> tuple[Array, Array]:
    """Give the noun that each relative pronoun stands for, and each verb's direct object."""
    trees, heads = clauses.trees, clauses.trees.heads
    is_relative = trees.related("acl:relcl")
    tops = trees.climbed(clauses.is_chained | (trees.related("conj") & clauses.is_clause))
    is_pronoun = trees.saying("who whom which that") & is_relative[tops[heads]]
    is_pronoun &= trees.related("nsubj nsubj:pass obj iobj obl obl:agent")
    referents = np.where(is_pronoun, heads[tops[heads]], trees.tokens)
    # "The firm Acme bought" leaves the pronoun out.
    has_gap = is_relative & clauses.is_verb & trees.has(trees.related("nsubj"))
    has_gap &= ~trees.has(
        trees.tagged("WDT WP WRB") | trees.related("obj ccomp xcomp") | is_pronoun
    )
    has_gap &= ~trees.has(
        trees.has(trees.tagged("WP$ WDT")) | trees.related("obl") & trees.tagged("IN")
    )
    has_gap &= ~trees.saying("time way place reason day year moment")[heads]
    objects = np.where(has_gap, heads, clauses.objects)
    # "Bought and sold Bolt" names it once.
    shared = clauses.is_conjunct & (objects == NONE) & (objects[heads] > trees.tokens)
    objects = np.where(shared, objects[heads], objects)
    later = trees.child(clauses.is_conjunct & (trees.tokens == heads + 2) & (objects != NONE))
    return referents, np.where(objects == NONE, objects[later], objects)


def _of_clauses(clauses: Clauses, phrases: _Phrases) -> Array:
    trees = clauses.trees
    referents, objects = _antecedents(clauses)
    verbs, complements = _complements(clauses, objects)
    is_stated = (clauses.subjects[verbs] != NONE) & ~clauses.is_open[verbs]
    is_stated &= ~trees.tagged("WDT WP WRB EX")[referents[clauses.subjects[verbs]]]
    is_stated &= ~trees.tagged("WDT WP WRB IN")[referents[complements]]
    # "I did" and "there is a dog" relate nothing.
    is_empty = (
        trees.tagged("PRP DT")[clauses.subjects[verbs]] | trees.has(trees.tagged("EX"))[verbs]
    )
    is_stated &= ~is_empty | (complements != NONE)
    verbs, complements = verbs[is_stated], complements[is_stated]
    owners, subjects = phrases.each(referents[clauses.subjects[verbs]])
    more, others = phrases.each(referents[complements[owners]])
    subjects, verbs, complements = subjects[more], verbs[owners][more], complements[owners][more]

    is_copular = clauses.copulas[verbs] != NONE
    is_secondary = ~is_copular & (complements != objects[verbs])
    direct = np.where(is_secondary, referents[objects[verbs]], NONE)
    indirect = trees.child(trees.related("iobj"))[verbs]
    direct = np.where((direct == NONE) & (indirect < others), indirect, direct)
    cases = np.where(
        phrases.cases[others] == NONE, phrases.cases[complements], phrases.cases[others]
    )
    cases = np.where(is_secondary & ~trees.related("ccomp")[complements], cases, NONE)
    particles = trees.child(trees.related("compound:prt"))[verbs]
    is_close = particles == verbs + 1
    starts, models = clauses.starts[verbs], clauses.models[verbs]
    ends = np.where(
        is_copular, np.maximum(phrases.firsts[verbs] - 1, clauses.copulas[verbs]), verbs + is_close
    )
    shares = clauses.starts[models] < models

    def run(firsts: Array, lasts: Array, where: Array) -> Array:
        return np.where(where[:, np.newaxis], np.column_stack([firsts, lasts]), NONE)

    # The clause that a noun's phrase must stop before is the outermost one that describes it.
    links = trees.related("conj xcomp advcl") & clauses.is_clause[trees.heads]
    described = trees.climbed(links)[verbs]
    is_own = is_copular[:, np.newaxis]
    own_runs = phrases.closed(phrases.firsts[others], phrases.lasts[others])
    negative = clauses.is_negative
    is_negated = clauses.is_negated[verbs] | negative[subjects] | negative[direct]
    is_negated = np.where(
        is_copular & clauses.joined_by("but")[others] & (others != verbs), False, is_negated
    )
    is_negated |= negative[others] & ~(clauses.is_clause[others] & ~is_copular)
    return np.column_stack(
        [
            phrases.runs(subjects, described),
            np.where(is_own, own_runs, phrases.runs(others, described)),
            run(clauses.starts[models], models - 1, shares),
            starts,
            np.where(
                is_copular & (others != verbs) & ~is_negated & clauses.is_negated[verbs],
                clauses.copulas[verbs],
                ends,
            ),
            phrases.runs(direct, described),
            run(particles, particles, ~is_close),
            run(cases, phrases.lasts[cases], cases != NONE),
            np.where(is_negated, verbs, NONE),
        ]
    )


def _of_appositions(clauses: Clauses, phrases: _Phrases) -> Array:
    """Read "Jo, the chair" and "the chair, Jo" as Jo being the chair, but not "Paris, Texas"."""
    trees, heads = clauses.trees, clauses.trees.heads
    is_name, is_noun = trees.tagged(NAMES), trees.tagged(f"{NOUNS} CD")
    is_described = trees.has(trees.related("det nmod:poss nmod"))
    is_role = is_noun & (is_described | ~is_name & ~trees.tagged("CD"))
    follows = is_role & (is_name | is_described)[heads] & (is_name[heads] | is_described)
    leads = is_name & ~follows & (is_role & ~trees.tagged("NNS"))[heads]
    is_aside = np.roll(trees.tagged("-LRB- :"), 1)[trees.firsts] & ~is_described
    seconds = np.flatnonzero(
        trees.related("appos") & phrases.is_set_off & ~is_aside & (follows | leads)
    )
    runs = phrases.runs(heads[seconds], seconds), phrases.runs(seconds, seconds)
    rows = np.full((len(seconds), 2 * _RUNS + 1), NONE)
    rows[:, :4] = np.where(leads[seconds, np.newaxis], np.hstack(runs[::-1]), np.hstack(runs))
    rows[:, -1] = np.where(clauses.is_negative[seconds], seconds, NONE)
    return rows
