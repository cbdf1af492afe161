"""What a dialect can tell the shape analysis, besides each op's rule. `facts.TypeMeaning` is the one for types."""

from ...definitions.declarations import Trait

READS_ONLY_SHAPE = Trait("ReadsOnlyShape")
"""The op may be folded without its operand ever being computed."""
GIVES_LITERAL = Trait("GivesLiteral")
"""Its rule gives a `Fact.literal`, and so runs even where the op's types say all else."""
ACCEPTS_REFINED_TYPES = Trait("AcceptsRefinedTypes")
"""Its verifier asks only that shapes be compatible, so a `?` in any of its types may become the size that it is."""
