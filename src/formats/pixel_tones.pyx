# build: portable and avx2
#
# Turns RGBA pixels, laid over white, into a brightness and a hue.
#
# Chroma is the largest channel less the smallest. A pixel with enough of it is strongly coloured, and gets the
# nearest of 36 hues. Few rows have any, so a first pass that vectorises finds the brightness and the row's highest
# chroma, and only those rows get a second.
#
#     hue   1      7       13     19     25     31       0
#           red    yellow  green  cyan   blue   magenta  no strong colour

from libc.stdint cimport int64_t, uint8_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt


cdef enum:
    STRONG = 80  # chroma
    HUES = 36
    STRETCH = 1024  # pixels that share one verdict of the first pass


cdef inline int over_white(int value, int alpha) noexcept nogil:
    return 255 - ((255 - value) * (alpha + 1) >> 8)


cdef inline int chroma_of(uint32_t pixel) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255
    return (max(red, green, blue) - min(red, green, blue)) * (<int>(pixel >> 24) + 1) >> 8


cdef inline int brightness_of(uint32_t pixel) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255
    return over_white((77 * red + 150 * green + 29 * blue + 128) >> 8, pixel >> 24)


cdef inline int hue_of(uint32_t pixel) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255
    cdef int top = max(red, green, blue), chroma = top - min(red, green, blue), sixths
    if top == red:
        sixths = 6 * chroma + green - blue
    elif top == green:
        sixths = 2 * chroma + blue - red
    else:
        sixths = 4 * chroma + red - green
    return 1 + (HUES // 6 * sixths + chroma // 2) // chroma % HUES


cdef inline int shade(const uint32_t *pixels, Py_ssize_t count, uint8_t *brightness) noexcept nogil:
    """Fills in the brightness, and returns the highest chroma."""
    cdef Py_ssize_t i
    cdef int highest = 0, chroma
    for i in range(count):
        brightness[i] = brightness_of(pixels[i])
        chroma = chroma_of(pixels[i])
        highest = chroma if chroma > highest else highest
    return highest


def split(const uint32_t[::1] pixels not None, uint8_t[::1] brightness not None, uint8_t[::1] hues not None,
          int64_t[::1] histogram not None):
    """Fills `brightness`, sets the `hues` of strongly coloured pixels only, and adds those to the histogram."""
    cdef Py_ssize_t size = pixels.shape[0], start = 0, count, i
    cdef WorkCounter counter = WorkCounter(0)
    if brightness.shape[0] != size or hues.shape[0] != size or histogram.shape[0] <= HUES:
        raise ValueError("the outputs do not fit the pixels")
    with nogil:
        while start < size:
            count = min(STRETCH, size - start)
            if shade(&pixels[start], count, &brightness[start]) >= STRONG:
                for i in range(start, start + count):
                    if chroma_of(pixels[i]) >= STRONG:
                        hues[i] = hue_of(pixels[i])
                        histogram[hues[i]] += 1
            start += count
            poll_interrupt(&counter, count)
