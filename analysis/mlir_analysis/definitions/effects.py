"""What an op may do to memory, or to a resource."""

from .declarations import Effect

READ = Effect("read")
WRITE = Effect("write")
ALLOCATE = Effect("allocate")
FREE = Effect("free")
PURE: tuple[Effect, ...] = ()
"""For `effects=`: none, besides those that its operands and results declare."""
