"""The `impulse` solver: sequential impulses, warm-started, in soft substeps.

After Erin Catto, "Iterative Dynamics with Temporal Coherence" (2005), and Box2D version 3.

A contact asks that its balls part at `bias_rate` times their overlap. The overlap changes as they
move, so during the substeps a ball's velocity fields hold its *lead*: the velocity plus `bias_rate`
times its move so far. A contact then reads one vector from each ball rather than two.
"""

from physics._core import cython
from physics._core.balls import Balls
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import ColumnStore
from physics._core.contacts import Contacts, clamp, positive
from physics._core.solver import Solver, add_scaled
from physics._core.warm_start import WarmStartCache

# An overlap is a damped spring, and a stiffness is the radians that it swings through in a substep.
SUBSTEPS = cython.declare(cython.int, 3)
STIFFNESS = cython.declare(cython.double, 1.4)  # deep piles jitter from 1.5
# A light ball hands on a heavy one's weight only a little at each substep. So where one mass is
# over so many times another, a tick takes more substeps.
UNEQUAL_MASSES = cython.declare(cython.double, 20.0)
UNEQUAL_SUBSTEPS = cython.declare(cython.int, 4)
UNEQUAL_STIFFNESS = cython.declare(cython.double, 1.19)  # less, since `relax` damps it less often
# Impacts slower than this (units/s) do not bounce, which lets a ball come to rest.
RESTITUTION_THRESHOLD = cython.declare(cython.double, 1.0)
DAMPING_RATIO = cython.declare(cython.double, 10.0)  # far past critical, so overlaps ease apart
# An overlap that no load explains opens no faster than this (units/s), or it would throw the balls.
MAX_PUSH_OUT_SPEED = cython.declare(cython.double, 2.0)


@cython.final
@cython.cclass
class Integrator(ColumnStore):
    """The balls' progress through a tick in one of x, y and spin."""

    before: cython.p_double  # the velocity as the substep began
    moved: cython.p_double

    @cython.cfunc
    def bind(self) -> cython.void:
        self.before = self.doubles()
        self.moved = self.doubles()

    @cython.cfunc
    def begin(self, velocity: cython.p_double, count: cython.int) -> cython.void:
        """Start a tick."""
        self.reserve(count)
        self.count = count
        for ball in range(count):
            self.before[ball], self.moved[ball] = velocity[ball], 0.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def advance(self, lead: cython.p_double, h: float, bias_rate: float) -> cython.void:
        """End a substep, and warm-start the next: each ball repeats its last change of velocity."""
        for ball in range(self.count):
            velocity = lead[ball] - bias_rate * self.moved[ball]
            moved = self.moved[ball] + h * velocity
            lead[ball] = velocity + (velocity - self.before[ball]) + bias_rate * moved
            self.before[ball], self.moved[ball] = velocity, moved

    @cython.cfunc
    @cython.exceptval(check=False)
    def finish(self, lead: cython.p_double, h: float, bias_rate: float) -> cython.void:
        """End the last substep, and turn the leads back into velocities."""
        for ball in range(self.count):
            lead[ball] -= bias_rate * self.moved[ball]
            self.moved[ball] += h * lead[ball]


@cython.final
@cython.cclass
class BatchBuffer(ColumnStore):
    """A batch's speeds on their way in, and its impulses on their way out."""

    across: cython.p_double
    along: cython.p_double

    @cython.cfunc
    def bind(self) -> cython.void:
        self.across = self.doubles()
        self.along = self.doubles()


@cython.final
@cython.cclass
class ImpulseSolver(Solver):
    """Fast and steady, for masses within about 100:1."""

    tick: float  # s; a slice of it has the same spring, and so swings less
    x: Integrator
    y: Integrator
    rim_speed: Integrator
    buffer: BatchBuffer

    def __init__(self, dt: float) -> None:
        self.threshold, self.tick = RESTITUTION_THRESHOLD, dt
        self.x, self.y, self.rim_speed = Integrator(), Integrator(), Integrator()
        self.buffer = BatchBuffer()

    @cython.cfunc
    def solve(
        self, balls: Balls, contacts: Contacts, cache: WarmStartCache, dt: float
    ) -> cython.void:
        unequal = balls.mass_ratio() > UNEQUAL_MASSES
        self.steps = UNEQUAL_SUBSTEPS if unequal else SUBSTEPS
        h = dt / self.steps
        swing = (UNEQUAL_STIFFNESS if unequal else STIFFNESS) * (dt / self.tick)
        spring = swing * (2.0 * DAMPING_RATIO + swing)
        bias_rate = swing / (h * (2.0 * DAMPING_RATIO + swing))  # 1/s
        cache.load(contacts, balls.count, h)
        set_biases(balls, contacts, dt, bias_rate, spring)
        self.warm_start(balls, contacts, h)
        for substep in range(self.steps):
            if substep:
                self.x.advance(balls.vx, h, bias_rate)
                self.y.advance(balls.vy, h, bias_rate)
                self.rim_speed.advance(balls.rim_speed, h, bias_rate)
            self.solve_contacts(balls, contacts, spring / (1.0 + spring))
        self.x.finish(balls.vx, h, bias_rate)
        self.y.finish(balls.vy, h, bias_rate)
        self.rim_speed.finish(balls.rim_speed, h, bias_rate)
        add_scaled(balls.dx, self.x.moved, 1.0, balls.body_count)
        add_scaled(balls.dy, self.y.moved, 1.0, balls.body_count)
        self.relax(balls, contacts, h)
        cache.save(contacts, h)

    @cython.cfunc
    def warm_start(self, balls: Balls, contacts: Contacts, h: float) -> cython.void:
        """Begin the first substep with gravity and the recalled impulses."""
        self.buffer.reserve(min(contacts.count, BLOCK_SIZE))
        self.x.begin(balls.vx, balls.body_count)
        self.y.begin(balls.vy, balls.body_count)
        self.rim_speed.begin(balls.rim_speed, balls.body_count)
        add_scaled(balls.vx, balls.ax, h, balls.count)
        add_scaled(balls.vy, balls.ay, h, balls.count)
        for k in range(contacts.ball_pairs):
            contacts.apply_impulse(
                k, balls, contacts.normal_impulse[k], contacts.tangent_impulse[k]
            )
        for k in range(contacts.ball_pairs, contacts.count):
            contacts.apply_wall_impulse(
                k, balls, contacts.normal_impulse[k], contacts.tangent_impulse[k]
            )

    @cython.cfunc
    @cython.exceptval(check=False)
    def solve_contacts(self, balls: Balls, contacts: Contacts, mass_scale: float) -> cython.void:
        """Correct each contact's impulses once."""
        start: cython.int = 0
        for batch in range(contacts.batch_ends.count):
            stop = contacts.batch_ends.at[batch]
            self.solve_batch(balls, contacts, start, stop, mass_scale)
            start = stop
        # Then the fixtures, every other one at a time: a ball in a corner has two in a row.
        for first in range(start, start + 2):
            for k in range(first, contacts.count, 2):
                across, along = (
                    contacts.normal_part(k, balls.vx, balls.vy),
                    contacts.slip_speed(k, balls),
                )
                push = solve_normal(contacts, k, across, mass_scale)
                contacts.apply_wall_impulse(
                    k, balls, push, contacts.solve_friction(k, contacts.normal_mass[k], along)
                )

    @cython.cfunc
    @cython.exceptval(check=False)
    def solve_batch(
        self,
        balls: Balls,
        contacts: Contacts,
        start: cython.int,
        stop: cython.int,
        mass_scale: float,
    ) -> cython.void:
        """Correct a batch in stages. The middle two touch no ball, and compile to vector code."""
        across, along = self.buffer.across, self.buffer.along
        first: cython.longlong = start  # a 32-bit difference might wrap, for all that gcc knows
        for k in range(start, stop):
            speed, slip = contacts.normal_part(k, balls.vx, balls.vy), contacts.slip_speed(k, balls)
            across[k - first], along[k - first] = speed, slip
        for k in range(start, stop):
            across[k - first] = solve_normal(contacts, k, across[k - first], mass_scale)
        for k in range(start, stop):
            along[k - first] = contacts.solve_friction(k, contacts.normal_mass[k], along[k - first])
        for k in range(start, stop):
            contacts.apply_impulse(k, balls, across[k - first], along[k - first])

    @cython.cfunc
    @cython.exceptval(check=False)
    def relax(self, balls: Balls, contacts: Contacts, h: float) -> cython.void:
        """Take back the speed that opening the overlaps has added."""
        rate = 1.0 / h
        for k in range(contacts.count):
            a, b, total = contacts.a[k], contacts.b[k], contacts.total_impulse[k]
            contacts.bias[k] = rate * positive(contacts.gap_now(k, balls))
            balls.total_impulse[a], balls.total_impulse[b] = (
                balls.total_impulse[a] + total,
                balls.total_impulse[b] + total,
            )
        start: cython.int = 0
        for batch in range(contacts.batch_ends.count):
            stop = contacts.batch_ends.at[batch]
            self.relax_batch(balls, contacts, start, stop)
            start = stop
        for k in range(start, contacts.count):
            across = contacts.normal_part(k, balls.vx, balls.vy)
            contacts.apply_wall_impulse(k, balls, relax_normal(contacts, k, across), 0.0)

    @cython.cfunc
    @cython.exceptval(check=False)
    def relax_batch(
        self, balls: Balls, contacts: Contacts, start: cython.int, stop: cython.int
    ) -> cython.void:
        """Relax a batch in stages, as `solve_batch` does."""
        across = self.buffer.across
        first: cython.longlong = start
        for k in range(start, stop):
            across[k - first] = contacts.normal_part(k, balls.vx, balls.vy)
        for k in range(start, stop):
            across[k - first] = relax_normal(contacts, k, across[k - first])
        for k in range(start, stop):
            contacts.apply_normal_impulse(k, balls, across[k - first])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def relax_normal(contacts: Contacts, k: cython.int, across: float) -> float:
    """Update the normal impulse with no spring in it, and return the impulse to apply."""
    # In proportion to the tick's impulse, so that an impact still to come is left to bounce.
    change = clamp(
        -contacts.normal_mass[k] * (across + contacts.bias[k]), contacts.total_impulse[k]
    )
    contacts.normal_impulse[k] = positive(contacts.normal_impulse[k] + change)
    return change


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def solve_normal(contacts: Contacts, k: cython.int, across: float, mass_scale: float) -> float:
    """Update the normal impulse, which may never pull, and return its change."""
    old = contacts.normal_impulse[k]
    new = positive(mass_scale * (old - contacts.normal_mass[k] * (across + contacts.bias[k])))
    contacts.normal_impulse[k] = new
    contacts.total_impulse[k] += new
    return new - old


@cython.cfunc
@cython.exceptval(check=False)
def set_biases(
    balls: Balls, contacts: Contacts, dt: float, bias_rate: float, spring: float
) -> cython.void:
    """A gap may close within the tick; an overlap is to open at the spring's pace."""
    rate, bias = 1.0 / dt, contacts.bias
    for k in range(contacts.count):
        # A ball that a bounce has set back only seems to start inside what it struck.
        set_back = contacts.normal_part(k, balls.dx, balls.dy)
        gap = max(contacts.gap[k] + set_back, -positive(-contacts.gap[k]))
        contacts.gap[k], bias[k] = gap - set_back, gap
    for k in range(contacts.count):  # apart from the above, this compiles to vector code
        gap, explained = bias[k], contacts.normal_impulse[k] / (spring * contacts.normal_mass[k])
        bias[k] = max(bias_rate * gap + rate * positive(gap), -MAX_PUSH_OUT_SPEED - explained)
        contacts.total_impulse[k] = 0.0
