"""A world's state, and the phases of a step. Start reading here."""

import numpy as np
from numpy.typing import NDArray

from physics._core import cython
from physics._core.balls import Balls
from physics._core.contacts import Contacts
from physics._core.detector import Detector
from physics._core.energy import EnergyGuard
from physics._core.impacts import Impacts
from physics._core.motion import Mover, apply_drag
from physics._core.pinch import PinchGuard
from physics._core.scenery import Scenery
from physics._core.snapshot import Snapshot
from physics._core.solver import Solver
from physics._core.warm_start import WarmStartCache

# A step is cut into slices, at most this many, until no impact closes by more than a radius in one
# of them. Otherwise a struck ball could be thrown past neighbours that it has no contact with.
MAX_SLICES = cython.declare(cython.double, 32.0)
# A contact's normal does not turn with its wall, so the slices are also made short enough that no
# wall near a ball turns by more than this (radians).
MAX_SLICE_TURN = cython.declare(cython.double, 0.05)


@cython.nonecheck(True)  # A subclass may forget to call __init__.
@cython.cclass
class Simulation:
    """The part of a `World` that steps, saves and restores. `World` adds what fills it."""

    _settings: object
    _dt: float
    _gravity_x: float
    _gravity_y: float
    _balls: Balls
    _scenery: Scenery
    _contacts: Contacts
    _cache: WarmStartCache
    _detector: Detector
    _impacts: Impacts
    _solver: Solver
    _energy: EnergyGuard
    _pinch: PinchGuard
    _mover: Mover
    # The views that callers get are kept until the balls change in number or move in memory.
    _positions: NDArray[np.float64] | None
    _velocities: NDArray[np.float64] | None

    def __init__(self, dt: float, friction: float, restitution: float, solver: Solver) -> None:
        self._dt, self._solver = dt, solver
        self._balls, self._scenery = Balls(), Scenery()
        self._contacts, self._cache = Contacts(), WarmStartCache()
        self._detector, self._impacts = Detector(friction), Impacts(restitution, solver.threshold)
        self._energy, self._pinch, self._mover = EnergyGuard(), PinchGuard(), Mover()
        self._gravity_x = self._gravity_y = 0.0
        self._positions = self._velocities = None

    def step(self) -> None:
        """Advance by `dt`."""
        self._begin_step()
        slices = self._detect(self._dt)
        dt = self._dt / slices
        if slices > 1:  # The whole step's contacts include all those of its first slice.
            self._scenery.moving.plan_moves(dt)
        self._advance(dt)
        for _ in range(slices - 1):
            self._detect(dt)
            self._advance(dt)

    @cython.cfunc
    def _begin_step(self) -> cython.void:
        """Forget what the last step reported, and catch up with walls that have come or gone."""
        self._impacts.hits.count = 0
        if self._scenery.moving.count:
            self._balls.clear_squeezed()
        if self._scenery.needs_compacting():
            self._cache.renumber_fixtures(self._scenery.compact())
        if self._scenery.grid.indexed != self._scenery.fixtures.count:
            self._scenery.grid.build()

    @cython.cfunc
    def _detect(self, dt: float) -> cython.int:
        """Find the contacts and impacts of the next `dt` seconds. Return the slices they need."""
        balls, scenery, contacts = self._balls, self._scenery, self._contacts
        capacity = balls.capacity
        scenery.moving.plan_moves(dt)
        try:
            self._detector.detect(balls, scenery, contacts, self._gravity_x, self._gravity_y, dt)
        finally:
            if balls.capacity != capacity:  # The rows of moving walls have made the table grow.
                self._positions = self._velocities = None
        closing = self._impacts.predict(balls, scenery, contacts, dt)
        turning = self._detector.max_wall_spin * dt / MAX_SLICE_TURN
        return 1 + cython.cast(cython.int, min(max(closing, turning), MAX_SLICES - 1.0))

    @cython.cfunc
    def _advance(self, dt: float) -> cython.void:
        """Bounce the impacts, solve the resting contacts, and move."""
        balls, scenery, contacts = self._balls, self._scenery, self._contacts
        if balls.near_moving_wall():
            self._pinch.note_energies(balls)
        self._impacts.resolve(balls, scenery, contacts, dt)
        self._energy.predict_free_flight(balls, dt)
        self._solver.solve(balls, contacts, self._cache, dt)
        self._energy.enforce(balls, contacts)
        if balls.near_moving_wall():
            self._pinch.enforce(balls, scenery, contacts, dt)
        self._mover.move_balls(balls, scenery, dt, dt / self._solver.substeps)
        scenery.moving.make_moves()
        apply_drag(balls, dt)

    def snapshot(self) -> Snapshot:
        """Save the whole world. The fixed walls are shared, not copied."""
        saved: Snapshot = Snapshot.__new__(Snapshot)
        saved.settings = self._settings
        saved.gravity_x, saved.gravity_y = self._gravity_x, self._gravity_y
        saved.balls, saved.cache = self._balls.pack(), self._cache.pack()
        saved.hits, saved.moving = self._impacts.hits.pack(), self._scenery.moving.pack()
        saved.grid, saved.removals = self._scenery.grid, self._scenery.save_removals()
        self._scenery.fixtures.shared = True
        return saved

    def restore(self, snapshot: object) -> None:
        """Become what this world, or another with the same settings, was at a snapshot."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"expected a snapshot, not {type(snapshot).__name__}")
        saved: Snapshot = snapshot
        if saved.settings != self._settings:
            raise ValueError("the snapshot is of a world with other settings")
        count = self._balls.count
        self._balls.unpack(saved.balls)
        self._balls.reset_ground()
        if self._balls.count != count:
            self._positions = self._velocities = None
        self._cache.unpack(saved.cache)
        self._impacts.hits.unpack(saved.hits)
        self._scenery.restore(saved.grid, saved.removals)
        self._scenery.moving.unpack(saved.moving)
        self._gravity_x, self._gravity_y = saved.gravity_x, saved.gravity_y
