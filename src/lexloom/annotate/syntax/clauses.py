"""Each clause's subject and verbs, and whether its sentence states it, denies it or leaves it open."""

from functools import cached_property

import numpy as np

from lexloom.annotate.syntax.trees import NONE, VERBS, Trees
from lexloom.core.compute.arrays import Array

SUBJECTS = "nsubj nsubj:pass csubj csubj:pass"

_DENIALS = "not never neither nor no nowhere hardly scarcely almost nearly"
_HELPERS = (
    "don doesn didn isn aren wasn weren hasn haven hadn can won ain couldn wouldn shouldn mustn"
)
_FUSED = " ".join(verb + end for verb in _HELPERS.split() for end in ("t", "'t", "ʼt"))
"""As people type them, or as ready tokens have them."""
_NOTHING = "nobody nothing none neither noone nowhere"
_NOT_DOING = "fail refuse decline deny neglect forget avoid unable unwilling unlikely cease stop"
_DOUBTS = """deny doubt doubtful false untrue wrong unlikely impossible myth lie rumor rumour refute
    dispute wish hope suppose imagine pretend dream wonder ask demand request propose recommend
    reject dismiss"""
_CONDITIONS = "if unless whether lest until till provided"


class Clauses:
    """What holds of each token, if it is the head of a clause."""

    def __init__(self, trees: Trees) -> None:
        self.trees, heads = trees, trees.heads
        self.copulas = trees.child(trees.related("cop"))
        self.objects = trees.child(trees.related("obj"))
        self.own_subjects = trees.child(trees.related(SUBJECTS))
        self.is_verb = trees.tagged(VERBS) & ~trees.related(
            "aux aux:pass cop amod compound case fixed mark flat reparandum discourse"
        )
        self.is_clause = self.is_verb | (self.copulas != NONE)
        self._is_bare = self.is_clause & (self.own_subjects == NONE)
        self.is_conjunct = self._is_bare & trees.related("conj") & self.is_clause[heads]
        self.is_chained = self._is_bare & trees.related("xcomp") & self.is_clause[heads]
        """As "buy" in "wants to buy", which has the subject of "wants"."""
        self.is_chained &= ~trees.has(trees.related("obj iobj"))[heads] & (heads < trees.tokens)
        self._marks = trees.child(trees.related("mark"))
        self._is_emphasis = np.roll(trees.saying("only merely"), -1)

    def joined_by(self, words: str) -> Array:
        """Mark the conjuncts that come after one of some conjunctions."""
        return self.trees.has(self.trees.related("cc") & self.trees.saying(words))

    @cached_property
    def is_denial(self) -> Array:
        """Marks "not" and its like, but not in "not only", or "almost" before anything but a verb."""
        trees = self.trees
        is_degree = trees.saying("almost nearly") & ~self.is_verb[trees.heads]
        is_degree |= trees.saying("almost nearly") & (trees.tokens > trees.heads)
        denials = trees.saying(_DENIALS) & ~self._is_emphasis & ~is_degree
        denials &= trees.related("advmod det cc cc:preconj")
        denials |= trees.saying("rather instead") & trees.related("cc")
        # As in "no longer" and "not yet".
        adverbs = trees.related("advmod") & trees.has(denials)
        return denials | adverbs  # type: ignore[no-any-return]

    @cached_property
    def is_negative(self) -> Array:
        """Marks phrases such as "nobody", "no firm" and the second of "not A or B"."""
        trees = self.trees
        own = trees.has(self.is_denial) | (trees.saying(_NOTHING) & ~trees.related("det"))
        own |= trees.saying("one") & np.roll(trees.saying("no"), 2) & np.roll(trees.saying("-"), 1)
        is_apart = self.joined_by("but") | trees.has(trees.related("det nmod:poss"))
        links = trees.related("conj") & ~self.is_clause & (~is_apart | self.joined_by("or"))
        return trees.handed_down(own, links)

    @cached_property
    def _is_participle(self) -> Array:
        return self._is_bare & (self.trees.tagged("VBG VBN") | (self.copulas != NONE))  # type: ignore[no-any-return]

    @cached_property
    def subjects(self) -> Array:
        """Its own, or that of the clause that it goes on from, or the noun that it describes."""
        trees, marks = self.trees, self._marks
        is_unmarked = marks == NONE
        describes = self._is_participle & trees.related("acl") & is_unmarked
        is_beside = self._is_participle & trees.related("advcl") & trees.tagged("VBG VBN")
        is_beside &= is_unmarked | trees.saying("after by while without")[marks]
        is_beside &= ~trees.saying("accord base compare give include regard consider")
        links = self.is_conjunct | self.is_chained | is_beside
        return np.where(describes, trees.heads, self.own_subjects)[trees.climbed(links)]

    @cached_property
    def _own_starts(self) -> Array:
        trees, subjects = self.trees, self.own_subjects[self.trees.heads]
        is_helper = trees.related("aux aux:pass cop") | self.is_denial & trees.related("advmod")
        follows_subject = (subjects != NONE) & (subjects < trees.tokens) & ~trees.tagged("WRB")
        is_helper |= follows_subject & (trees.related("advmod") | trees.tagged("TO"))
        is_helper |= trees.related("mark") & trees.saying("without instead")
        is_inside = (subjects < trees.tokens) | (subjects > trees.heads)
        helpers = trees.child(is_helper & is_inside & (trees.tokens < trees.heads))
        bare = np.where(self.copulas == NONE, trees.tokens, self.copulas)
        return np.where(helpers == NONE, bare, trees.firsts[helpers])

    @cached_property
    def _origins(self) -> Array:
        return self.trees.climbed(self.is_chained)

    @cached_property
    def starts(self) -> Array:
        """The first word of its verbs, as "has" in "has long wanted to buy"."""
        return self._own_starts[self._origins]

    @cached_property
    def _has_own_denial(self) -> Array:
        trees = self.trees
        is_without = trees.has(
            trees.saying("without instead rather") & (trees.tokens < trees.heads)
        )
        is_without &= self._is_bare & trees.tagged("VBG VB")
        is_without |= np.roll(trees.saying("yet"), 2) & np.roll(trees.tagged("TO"), 1)
        stops = trees.saying(_NOT_DOING)[trees.heads] & self._is_bare & (trees.heads < trees.tokens)
        stops &= self.is_chained | (trees.heads == trees.tokens - 1)
        # A wrong arc must not turn a denial into a statement, so the words before the verb count too.
        is_not = trees.saying(f"not never cannot {_FUSED}") & ~self._is_emphasis
        is_not |= trees.saying("t") & np.roll(trees.saying(f"{_HELPERS} ' ´ `"), 1)
        nots = is_not.cumsum() - is_not
        is_near = (nots > nots[self._own_starts]) | np.roll(is_not, 1)
        is_near |= trees.has(is_not & trees.related("aux aux:pass"))
        return (  # type: ignore[no-any-return]
            trees.has(self.is_denial)
            | is_without
            | stops
            | (is_near & self.is_verb)
            | trees.has(is_not & trees.related("cop"))
        )

    @cached_property
    def _shares_helpers(self) -> Array:
        """Marks "sell" in "did not buy or sell", but not "sold" in "did not buy but sold"."""
        trees, heads = self.trees, self.trees.heads
        is_alike = self.joined_by("or") & ~trees.tagged("VBZ")
        for tag in ("VB", "VBN", "VBG"):
            is_alike |= trees.tagged(tag) & trees.tagged(tag)[heads]
        is_contrast = self.joined_by("but") & self._has_own_denial[heads]
        return self.is_conjunct & is_alike & (self._own_starts == trees.tokens) & ~is_contrast  # type: ignore[no-any-return]

    @cached_property
    def models(self) -> Array:
        """The earlier conjunct whose auxiliaries it shares, if any."""
        return np.where(self._shares_helpers, self.trees.heads, NONE)[self._origins]

    @cached_property
    def is_negated(self) -> Array:
        """Whether its verbs deny it."""
        return self.trees.handed_down(self._has_own_denial, self.is_chained | self._shares_helpers)

    @cached_property
    def is_open(self) -> Array:
        """Marks questions, conditions, and clauses that are doubted or that hang on a denied one."""
        trees, heads, subjects = self.trees, self.trees.heads, self.own_subjects
        is_open = trees.has(trees.related("mark") & trees.saying(_CONDITIONS))
        is_open |= trees.has(trees.saying("?"))
        helpers = trees.child(trees.related("aux aux:pass cop"))
        is_inverted = (helpers != NONE) & (helpers < subjects) & (subjects < trees.tokens)
        is_open |= is_inverted & ~self.is_negated & ~trees.saying("say")
        is_content = trees.related("ccomp csubj csubj:pass")
        is_content |= trees.related("acl") & (subjects != NONE)
        is_doubted = self.is_negated | self.is_negative[self.subjects] | trees.saying(_DOUBTS)
        is_doubted |= is_doubted[heads] & trees.related("obj")  # As "reports" in "denied reports".
        is_content |= (
            trees.related("acl:relcl")
            & (self.objects != NONE)
            & trees.has(trees.tagged("PRP") & trees.related("nsubj"))
        )
        is_open |= is_content & (is_doubted | self.is_negative[self.objects])[heads]
        is_open |= trees.related("acl acl:relcl") & self.is_negative[heads]
        links = is_content | trees.related("conj xcomp") | (trees.related("advcl") & self._is_bare)
        return trees.handed_down(is_open, links)
