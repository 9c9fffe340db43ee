# The pool of scratch space, by which searches reuse what earlier ones prepared and no two threads share any.

cimport cython


@cython.final
cdef class ScratchPool:
    """Lends out what `make(*arguments)` makes. A list's `pop` and `append` are atomic, so it needs no lock."""

    cdef object make, take_idle, keep_idle
    cdef list idle
    cdef tuple arguments

    def __cinit__(self, make, *arguments):
        self.idle = idle = []
        self.make, self.arguments, self.take_idle, self.keep_idle = make, arguments, idle.pop, idle.append

    @classmethod
    def __class_getitem__(cls, scratch, /):
        return cls

    cpdef borrow(self):
        try:
            if self.idle:
                return self.take_idle()
        except IndexError:  # another thread has taken the last
            pass
        return self.make(*self.arguments)

    cpdef give_back(self, scratch):
        """Only after a search that has ended normally: one that raised may have left it in any state."""
        self.keep_idle(scratch)

    def route(self, start, goal, limit, /):
        """That of some scratch space, for which every call counts."""
        scratch = self.borrow()
        found = scratch.route(start, goal, limit)
        self.give_back(scratch)
        return found
