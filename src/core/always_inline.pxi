# Makes `inline` an order in a module. Only then is a Row passed in registers, and a large loop kept whole.

cdef extern from *:
    """
    #if defined(_MSC_VER)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE __forceinline
    #elif defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline, unused))
    #endif
    """
