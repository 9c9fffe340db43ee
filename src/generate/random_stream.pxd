# The random numbers behind every seed: SplitMix64 (Steele, Lea and Flood, 2014).
#
# A seed gives the same maze for ever and on every platform, so this file uses only integers of a fixed width, and
# neither its functions nor the order in which a generator calls them may ever change. Draw at most once in a
# statement: C leaves the order of a statement's calls to the compiler.

from libc.stdint cimport uint32_t, uint64_t


ctypedef struct Stream:
    uint64_t state


cdef inline void skip(Stream *stream, uint64_t draws) noexcept nogil:
    stream.state += draws * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t draw(Stream *stream) noexcept nogil:
    """64 random bits."""
    skip(stream, 1)
    cdef uint64_t bits = stream.state
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline Stream stream_of(uint64_t key, uint64_t item) noexcept nogil:
    """The stream of maze `item` of a stack. Both numbers are hashed, so near ones give unrelated streams."""
    cdef Stream stream
    stream.state = key
    stream.state = draw(&stream)
    stream.state ^= item
    stream.state = draw(&stream)
    return stream


cdef inline uint32_t below(Stream *stream, uint32_t bound) noexcept nogil:
    """One of 0 .. bound - 1, all exactly as likely: a scaled draw, made again if it falls in the uneven remainder."""
    cdef uint64_t scaled
    while True:
        scaled = (draw(stream) >> 32) * bound
        if <uint32_t> scaled >= bound or <uint32_t> scaled >= ((1ULL << 32) - bound) % bound:
            return <uint32_t> (scaled >> 32)


cdef inline uint32_t peek_below(const Stream *stream, uint64_t draws, uint32_t bound) noexcept nogil:
    """What `below` will most likely give after that many draws. The stream stays as it is."""
    cdef Stream later = stream[0]
    skip(&later, draws)
    return <uint32_t> ((draw(&later) >> 32) * bound >> 32)


cdef inline bint coin(Stream *stream) noexcept nogil:
    return <bint> (draw(stream) >> 63)


cdef inline void shuffle_in(Stream *stream, uint32_t *items, uint32_t count, uint32_t item) noexcept nogil:
    """Add one item to `count` shuffled ones, so that all orders stay equally likely (Fisher and Yates)."""
    cdef uint32_t place = below(stream, count + 1)
    items[count] = item
    items[count] = items[place]
    items[place] = item
