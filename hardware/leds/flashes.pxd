# The C types with which flashes.py is compiled. A name that is not here stays a Python object.

cimport cython

cdef double WINDOW, _LUMINANCE_THRESHOLD, _REDNESS_THRESHOLD, _MIN_SHARE_IN_HUE, _HELD_RISE
cdef double _WHITE_SECONDS, _FAST_PERIOD, _CROWD_SHARE, _NEW_HUE, _NEAR_BALL_SHARE, _NEVER
cdef double _STRICTNESS


@cython.final
cdef class FlashLimiter:
    cdef list _leds
    cdef int _max_permits
    cdef double _max_white, _white, _white_at, _short_until
    cdef object _last_light

    @cython.locals(led=_Led, values=bytes)
    cpdef frame(self, frame, light, double white, double now)
    @cython.locals(led=_Led)
    cdef bint _follow_white(self, double white, double now)
    @cython.locals(led=_Led, spare=int, near=double)
    cdef list _refuse(self, list asking, light, double now)
    @cython.locals(led=_Led, whitest=int)
    cdef list _balls(self)


@cython.final
cdef class _Led:
    cdef int at, row, column, red, green, blue, whiteness
    cdef _Signal luminance, redness
    cdef double permitted_until

    @cython.locals(red=int, green=int, blue=int)
    cdef inline bint take(self, bytes values)
    cdef void set(self, int red, int green, int blue) noexcept
    cdef bint is_spent(self, double now) noexcept
    cdef double spent_until(self) noexcept
    cdef bint is_fast(self, double now) noexcept
    @cython.locals(other=_Led)
    cdef double squared_distance(self, list others)
    @cython.locals(red=int, green=int, blue=int, most_red=int, is_paled=bint, has_room=bint)
    cdef void hold(self) noexcept
    cdef void show(self, double now) noexcept


@cython.final
cdef class _Signal:
    cdef double value, threshold, _extreme, _last_fall, _second_fall, _third_fall
    cdef double _max_threshold, _full_fall
    cdef bint _is_high

    cdef bint rises(self) noexcept
    cdef double spent_until(self) noexcept
    cdef bint is_fast(self, double now) noexcept
    cdef double ceiling(self) noexcept
    cdef void follow(self, double now) noexcept


cdef double _luminance(double red, double green, double blue) noexcept

@cython.locals(led=_Led, values=bytearray)
cdef bytearray _holding(bytes drawn, list leds)

@cython.locals(
    red=double, green=double, blue=double, other_red=double, other_green=double, other_blue=double
)
cdef bint _differs_in_hue(colours, others, int at)
