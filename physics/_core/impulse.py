"""The `impulse` solver: sequential impulses, with warm starting and soft constraints in substeps.

It follows Erin Catto's "Iterative Dynamics with Temporal Coherence" (2005), and Box2D version 3.
A soft contact acts as a stiff, damped spring. With ω its frequency, ζ its damping ratio and h the
length of a substep, the solver needs only two numbers:

    bias_rate  = ω / (2ζ + ωh)      how fast an overlap opens, as a share of its depth each second
    mass_scale = s / (1 + s)        the share of a rigid impulse that is kept, for s = ωh (2ζ + ωh)
"""

from physics._core import cython
from physics._core.balls import Balls
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import ColumnStore
from physics._core.contacts import Contacts, clamp, positive
from physics._core.integrator import Integrator
from physics._core.solver import Solver, add_scaled
from physics._core.warm_start import WarmStartCache

SUBSTEPS = cython.declare(cython.int, 3)
# This is ωh: the radians that the spring swings through in a substep. Deep piles jitter from 1.5.
STIFFNESS = cython.declare(cython.double, 1.4)
# This is ζ. It is far past critical damping, so that balls that overlap ease apart.
DAMPING_RATIO = cython.declare(cython.double, 10.0)
# A light ball passes on only a little of a heavy one's weight in each substep. So a world takes
# more substeps if one of its masses is more than this many times another. Its spring has to be
# softer, because `relax` still damps it only once a step.
UNEQUAL_MASSES = cython.declare(cython.double, 20.0)
UNEQUAL_SUBSTEPS = cython.declare(cython.int, 4)
UNEQUAL_STIFFNESS = cython.declare(cython.double, 1.19)
# Impacts slower than this (units/s) do not bounce, which lets a ball come to rest.
RESTITUTION_THRESHOLD = cython.declare(cython.double, 1.0)
# Balls that overlap by more than their load accounts for, such as two that were added on one spot,
# are pushed apart no faster than this (units/s). The full spring would throw them.
MAX_PUSH_OUT_SPEED = cython.declare(cython.double, 2.0)


@cython.final
@cython.cclass
class BatchBuffer(ColumnStore):
    """One row to a contact of a batch. It holds relative speeds first, and then impulses."""

    normal: cython.p_double
    tangent: cython.p_double
    loaded: cython.p_int  # the contacts that `relax_batch` has to visit

    @cython.cfunc
    def bind(self) -> cython.void:
        self.normal = self.doubles()
        self.tangent = self.doubles()
        self.loaded = self.ints()


@cython.final
@cython.cclass
class ImpulseSolver(Solver):
    """Fast and steady, for masses within about 100:1."""

    # The full step, in seconds. When a step is cut into slices the spring's frequency stays the
    # same, so the stiffness of each substep is scaled down.
    full_dt: float
    x: Integrator
    y: Integrator
    rim: Integrator
    buffer: BatchBuffer
    rough: cython.bint  # whether any pair of balls has friction; if none has, it is left out

    def __init__(self, dt: float) -> None:
        self.threshold, self.full_dt = RESTITUTION_THRESHOLD, dt
        self.x, self.y, self.rim = Integrator(), Integrator(), Integrator()
        self.buffer = BatchBuffer()

    @cython.cfunc
    def solve(
        self, balls: Balls, contacts: Contacts, cache: WarmStartCache, dt: float
    ) -> cython.void:
        unequal = balls.mass_ratio() > UNEQUAL_MASSES
        self.substeps = UNEQUAL_SUBSTEPS if unequal else SUBSTEPS
        h = dt / self.substeps
        omega_h = (UNEQUAL_STIFFNESS if unequal else STIFFNESS) * (dt / self.full_dt)
        spring = omega_h * (2.0 * DAMPING_RATIO + omega_h)
        bias_rate = omega_h / (h * (2.0 * DAMPING_RATIO + omega_h))
        cache.load(contacts, balls.count, h)
        contacts.drop_occluded()
        self.rough = contacts.any_rough_pair()
        set_biases(balls, contacts, dt, bias_rate, spring)
        self.warm_start(balls, contacts, h)
        for substep in range(self.substeps):
            if substep:
                self.x.advance(balls.vx, h, bias_rate)
                self.y.advance(balls.vy, h, bias_rate)
                self.rim.advance(balls.rim_speed, h, bias_rate)
            self.solve_contacts(balls, contacts, spring / (1.0 + spring))
        self.x.finish(balls.vx, h, bias_rate)
        self.y.finish(balls.vy, h, bias_rate)
        self.rim.finish(balls.rim_speed, h, bias_rate)
        add_scaled(balls.dx, self.x.moved, 1.0, balls.body_count)
        add_scaled(balls.dy, self.y.moved, 1.0, balls.body_count)
        self.relax(balls, contacts, h)
        cache.save(contacts, h)

    @cython.cfunc
    def warm_start(self, balls: Balls, contacts: Contacts, h: float) -> cython.void:
        """Begin the first substep by applying gravity and the cached impulses."""
        self.buffer.reserve(min(contacts.count, BLOCK_SIZE))
        self.x.begin(balls.vx, balls.body_count)
        self.y.begin(balls.vy, balls.body_count)
        self.rim.begin(balls.rim_speed, balls.body_count)
        add_scaled(balls.vx, balls.ax, h, balls.count)
        add_scaled(balls.vy, balls.ay, h, balls.count)
        normal, tangent = contacts.normal_impulse, contacts.tangent_impulse
        for k in range(contacts.ball_pairs):
            if self.rough:
                contacts.apply_impulse(k, balls, normal[k], tangent[k])
            else:
                contacts.apply_normal_impulse(k, balls, normal[k])
        for k in range(contacts.ball_pairs, contacts.count):
            contacts.apply_wall_impulse(k, balls, normal[k], tangent[k])

    @cython.cfunc
    @cython.exceptval(check=False)
    def solve_contacts(self, balls: Balls, contacts: Contacts, mass_scale: float) -> cython.void:
        """Make one iteration: correct each contact's impulses once."""
        start: cython.int = 0
        for batch in range(contacts.batch_ends.count):
            stop = contacts.batch_ends.at[batch]
            self.solve_batch(balls, contacts, start, stop, mass_scale)
            start = stop
        # The contacts with fixtures come last. A ball in a corner has two in a row, and the second
        # would have to wait for the first, so every other one is left to a second round.
        for first in range(start, start + 2):
            for k in range(first, contacts.count, 2):
                speed = contacts.normal_part(k, balls.vx, balls.vy)
                slip = contacts.slip_speed(k, balls)
                normal = solve_normal(contacts, k, speed, mass_scale)
                tangent = contacts.solve_friction(k, contacts.normal_mass[k], slip)
                contacts.apply_wall_impulse(k, balls, normal, tangent)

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
        """Gather speeds, solve, and scatter impulses. The two middle loops become vector code."""
        normal, tangent = self.buffer.normal, self.buffer.tangent
        if not self.rough:  # There is too little arithmetic then to repay the gathering.
            for k in range(start, stop):
                speed = contacts.normal_part(k, balls.vx, balls.vy)
                change = solve_normal(contacts, k, speed, mass_scale)
                contacts.apply_normal_impulse(k, balls, change)
            return
        for k in range(start, stop):
            speed, slip = contacts.normal_part(k, balls.vx, balls.vy), contacts.slip_speed(k, balls)
            normal[k - start], tangent[k - start] = speed, slip
        for k in range(start, stop):
            normal[k - start] = solve_normal(contacts, k, normal[k - start], mass_scale)
        for k in range(start, stop):
            slip = tangent[k - start]
            tangent[k - start] = contacts.solve_friction(k, contacts.normal_mass[k], slip)
        for k in range(start, stop):
            contacts.apply_impulse(k, balls, normal[k - start], tangent[k - start])

    @cython.cfunc
    @cython.exceptval(check=False)
    def relax(self, balls: Balls, contacts: Contacts, h: float) -> cython.void:
        """Make one iteration with rigid contacts, to take back the speed that the springs added."""
        rate, on_ball = 1.0 / h, balls.total_impulse
        start: cython.int = 0
        for batch in range(contacts.batch_ends.count):
            stop = contacts.batch_ends.at[batch]
            self.relax_batch(balls, contacts, start, stop, rate)
            start = stop
        for k in range(start, contacts.count):
            speed = speed_to_spare(balls, contacts, k, rate)
            contacts.apply_wall_impulse(k, balls, relax_normal(contacts, k, speed), 0.0)
            on_ball[contacts.a[k]] += contacts.total_impulse[k]
            on_ball[contacts.b[k]] += contacts.total_impulse[k]

    @cython.cfunc
    @cython.exceptval(check=False)
    def relax_batch(
        self, balls: Balls, contacts: Contacts, start: cython.int, stop: cython.int, rate: float
    ) -> cython.void:
        """Relax a batch. Contacts that bore no load, half of all in a loose heap, are skipped."""
        normal, on_ball = self.buffer.normal, balls.total_impulse
        rows, count = self.buffer.loaded, 0
        for k in range(start, stop):
            rows[count] = k
            count += cython.cast(cython.int, contacts.total_impulse[k] > 0.0)
        for entry in range(count):
            k = rows[entry]
            normal[entry] = relax_normal(contacts, k, speed_to_spare(balls, contacts, k, rate))
        for entry in range(count):
            k = rows[entry]
            a, b, total = contacts.a[k], contacts.b[k], contacts.total_impulse[k]
            contacts.apply_normal_impulse(k, balls, normal[entry])
            on_ball[a], on_ball[b] = on_ball[a] + total, on_ball[b] + total


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def solve_normal(contacts: Contacts, k: cython.int, speed: float, mass_scale: float) -> float:
    """Update the accumulated normal impulse, which may never pull, and return its change."""
    old = contacts.normal_impulse[k]
    new = positive(mass_scale * (old - contacts.normal_mass[k] * (speed + contacts.bias[k])))
    contacts.normal_impulse[k] = new
    contacts.total_impulse[k] += new
    return new - old


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def speed_to_spare(balls: Balls, contacts: Contacts, k: cython.int, rate: float) -> float:
    """How much faster a pair could approach without overlapping more in 1 / `rate` seconds."""
    return contacts.normal_part(k, balls.vx, balls.vy) + rate * positive(contacts.gap_now(k, balls))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def relax_normal(contacts: Contacts, k: cython.int, spare_speed: float) -> float:
    """Update the normal impulse of a rigid contact, and return the impulse to apply."""
    # The change is at most what the contact has applied in this step. A pair that has not touched
    # yet is therefore left alone, and can bounce in the next step.
    change = clamp(-contacts.normal_mass[k] * spare_speed, contacts.total_impulse[k])
    contacts.normal_impulse[k] = positive(contacts.normal_impulse[k] + change)
    return change


@cython.cfunc
@cython.exceptval(check=False)
def set_biases(
    balls: Balls, contacts: Contacts, dt: float, bias_rate: float, spring: float
) -> cython.void:
    """Let each gap close within the step, and make each overlap open at the spring's pace."""
    rate, bias = 1.0 / dt, contacts.bias
    for k in range(contacts.count):
        # A bounce displaces a ball, which may then seem to start inside what it struck. That must
        # not count as overlap. The gap waits in `bias` for the next loop.
        displacement = contacts.normal_part(k, balls.dx, balls.dy)
        gap = max(contacts.gap[k] + displacement, -positive(-contacts.gap[k]))
        contacts.gap[k], bias[k] = gap - displacement, gap
    for k in range(contacts.count):  # This loop reads no ball, so it becomes vector code.
        gap = bias[k]
        load_bias = contacts.normal_impulse[k] / (spring * contacts.normal_mass[k])
        bias[k] = max(bias_rate * gap + rate * positive(gap), -MAX_PUSH_OUT_SPEED - load_bias)
        contacts.total_impulse[k] = 0.0
