# Turns RGBA pixels, laid over white, into a brightness and a hue; and finds the faint lines in a brightness.
#
# Chroma is the largest channel less the smallest. A pixel with much of it, or a dark one with little else, is strongly
# coloured, and gets the nearest of 36 hues. Few rows have any, so a first pass that vectorises finds the brightness and
# whether a row has, and only those rows get a second.
#
#     hue   1      7       13     19     25     31       0
#           red    yellow  green  cyan   blue   magenta  no strong colour

cdef enum:
    STRONG = 80  # chroma
    DIM = 40  # the chroma of a pure colour in shadow
    DARK = 64
    DARK_GREEN = 22  # green ink is dark to begin with, and in shadow has only so much more green than red or blue
    HUES = 36
    STRETCH = 1024  # pixels that share one verdict of the first pass


cdef inline int over_white(int value, int alpha) noexcept nogil:
    return 255 - ((255 - value) * (alpha + 1) >> 8)


cdef inline int chroma_of(uint32_t pixel) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255
    return (max(red, green, blue) - min(red, green, blue)) * (<int>(pixel >> 24) + 1) >> 8


cdef inline bint is_coloured(uint32_t pixel) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255, chroma = chroma_of(pixel)
    cdef bint is_green = (green < DARK) & (green - max(red, blue) >= DARK_GREEN) & (chroma >= DARK_GREEN)
    return (chroma >= STRONG) | ((chroma >= DIM) & (3 * chroma >= 2 * max(red, green, blue))) | is_green


cdef inline int brightness_of(uint32_t pixel, int flip) noexcept nogil:
    cdef int red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255
    return over_white((77 * red + 150 * green + 29 * blue + 128) >> 8 ^ flip, pixel >> 24)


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


cdef inline int shade(const uint32_t *pixels, Py_ssize_t count, int flip, uint8_t *brightness) noexcept nogil:
    """Fills in the brightness, and returns whether any pixel is coloured."""
    cdef Py_ssize_t i
    cdef int coloured = 0
    for i in range(count):
        brightness[i] = brightness_of(pixels[i], flip)
        coloured |= is_coloured(pixels[i])
    return coloured


def split(const uint32_t[::1] pixels not None, uint8_t[::1] brightness not None, uint8_t[::1] hues not None,
          int64_t[::1] histogram not None, bint negative):
    """Fills `brightness`, sets the `hues` of strongly coloured pixels only, and adds those to the histogram.

    The brightness of a `negative` is turned round before it is laid over white, so what is transparent stays light.
    """
    cdef Py_ssize_t size = pixels.shape[0], start = 0, count, i
    cdef WorkCounter counter = WorkCounter(0)
    if brightness.shape[0] != size or hues.shape[0] != size or histogram.shape[0] <= HUES:
        raise ValueError("the outputs do not fit the pixels")
    with nogil:
        while start < size:
            count = min(STRETCH, size - start)
            if shade(&pixels[start], count, 255 * negative, &brightness[start]):
                for i in range(start, start + count):
                    if is_coloured(pixels[i]):
                        hues[i] = hue_of(pixels[i])
                        histogram[hues[i]] += 1
            start += count
            poll_interrupt(&counter, count)


cdef inline bint is_valley(const uint8_t *pixel, Py_ssize_t stride, uint8_t depth) noexcept nogil:
    """Whether a pixel is the darkest of three in line, and the next on either side are lighter by `depth`."""
    cdef uint8_t banks = min(pixel[-2 * stride], pixel[2 * stride])
    return (pixel[0] <= min(pixel[-stride], pixel[stride])) & (<uint8_t> (max(banks, pixel[0]) - pixel[0]) >= depth)


def faint_lines(const uint8_t[:, ::1] brightness not None, uint8_t threshold, uint8_t depth):
    """A mask of the pixels at the bottom of a narrow valley, across or down, that are not below the threshold."""
    cdef Py_ssize_t rows = brightness.shape[0], cols = brightness.shape[1], row, col
    array = np.zeros((rows, cols), np.uint8)
    cdef uint8_t[:, ::1] mask = array
    cdef const uint8_t *pixels
    cdef uint8_t *lines
    cdef WorkCounter counter = WorkCounter(0)
    with nogil:
        for row in range(rows):
            pixels, lines = &brightness[row, 0], &mask[row, 0]
            for col in range(2, cols - 2):
                lines[col] = is_valley(pixels + col, 1, depth) & (pixels[col] >= threshold)
            for col in range(cols if 2 <= row < rows - 2 else 0):
                lines[col] |= is_valley(pixels + col, cols, depth) & (pixels[col] >= threshold)
            poll_interrupt(&counter, cols)
    return array
