# Lets Ctrl-C stop a kernel that runs without the GIL.
#
# A long loop keeps a Pace and reports its work to `spend`, in units of about one cell. Whenever the budget is used
# up, `spend` takes the GIL and raises if a signal has arrived or the job that this thread works for was abandoned.

from libc.stdint cimport int64_t


cdef enum:
    WORK_BUDGET = 1 << 22  # 2 to 200 ms of work, from the quickest kernel to the slowest

ctypedef struct Pace:
    int64_t spent  # start it at 0


cdef inline int check_interrupt() except -1 with gil:
    from mazefast._native.cancel import checkpoint
    checkpoint()
    return 0


cdef inline int spend(Pace *pace, int64_t work) except -1 nogil:
    pace.spent += work
    if pace.spent < WORK_BUDGET:
        return 0
    pace.spent = 0
    return check_interrupt()
