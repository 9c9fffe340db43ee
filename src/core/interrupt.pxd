# Lets Ctrl-C stop a kernel that runs without the GIL.
#
# A long loop keeps a WorkCounter and reports its work to `poll_interrupt`, in units of about one cell. Whenever the
# budget is used up, that takes the GIL, and raises if a signal has arrived or this thread's job was abandoned.

from libc.stdint cimport int64_t


cdef enum:
    WORK_BUDGET = 1 << 22  # 2 to 200 ms of work, from the quickest kernel to the slowest

ctypedef struct WorkCounter:
    int64_t spent  # start it at 0


cdef inline int check_interrupt() except -1 with gil:
    from mazefast._native.cancel import checkpoint
    checkpoint()
    return 0


cdef inline int poll_interrupt(WorkCounter *counter, int64_t work) except -1 nogil:
    counter.spent += work
    if counter.spent < WORK_BUDGET:
        return 0
    counter.spent = 0
    return check_interrupt()
