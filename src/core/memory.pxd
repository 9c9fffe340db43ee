# Allocation for kernels that run without the GIL. A failure raises MemoryError, and tracemalloc sees every block.

from cpython.exc cimport PyErr_NoMemory

from simd.intrinsics cimport prefer_huge_pages


cdef extern from "Python.h" nogil:
    void *PyMem_RawMalloc(size_t size) noexcept
    void *PyMem_RawCalloc(size_t count, size_t size) noexcept
    void *PyMem_RawRealloc(void *block, size_t size) noexcept
    void release "PyMem_RawFree"(void *block) noexcept  # takes NULL too


cdef inline void *allocated(void *block) except NULL nogil:
    if block == NULL:
        with gil:
            PyErr_NoMemory()
    return block


cdef inline void *allocate(size_t size) except NULL nogil:
    return allocated(PyMem_RawMalloc(size))


cdef inline void *allocate_zeros(size_t size) except NULL nogil:
    return allocated(PyMem_RawCalloc(size, 1))


cdef inline void *resize(void *block, size_t size) except NULL nogil:
    """On failure the old block stays, for the caller to release."""
    return allocated(PyMem_RawRealloc(block, size))


cdef inline void *allocate_big(size_t size) except NULL nogil:
    """For scratch space in proportion to a grid."""
    cdef void *block = allocate(size)
    prefer_huge_pages(block, size)
    return block
