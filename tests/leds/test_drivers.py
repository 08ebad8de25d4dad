"""Each driver through its real library, judged by what the emulated LEDs latch."""

import json

import numpy as np
import pytest

from tests.leds.programs import FRAMES, picture
from tests.leds.support import config_on, on_pi, program, run_cleanly
from tests.support import PIMAZE, require, wait_for
from tests.virtual_pi import build, videocore
from tests.virtual_pi.pio import PioDevice


@pytest.fixture(scope="module")
def mailbox(tmp_path_factory):
    require(build.can_build(), build.NEEDS)
    return videocore.build(tmp_path_factory.mktemp("videocore"))


def assert_black_pictures_black(frames, size=(16, 16), order="GRB", **wiring):
    wait_for(lambda: len(frames) >= FRAMES + 2)
    first, *shown, last = frames
    assert first.data == last.data == bytes(size[0] * size[1] * len(order))
    assert len(shown) == FRAMES
    for number, frame in enumerate(shown):
        assert len(frame.data) == len(first.data)
        assert np.array_equal(frame.pixels(*size, order=order, **wiring), picture(size, number))


@pytest.mark.parametrize(
    ("model", "bufsiz", "keys"),
    [
        ("zero", 4096, {}),
        ("pi5", 8192, {}),
        ("pi4", 4096, {"color_order": "BRGW"}),
        ("zero2w", 4096, {"driver": "ws281x"}),
        ("pi4", 4096, {"driver": "ws281x", "color_order": "GRBW"}),
    ],
)
def test_spi_sends_each_frame_exactly_and_within_the_leds_timing(boot_pi, model, bufsiz, keys):
    pi = boot_pi(model, bufsiz)
    run_cleanly(pi, "pictures", **keys)
    assert_black_pictures_black(pi.frames, order=keys.get("color_order", "GRB"))
    assert not pi.violations


@pytest.mark.parametrize(
    ("model", "waveform", "accepted"),
    [("zero2w", "3-bit", False), ("zero2w", "auto", True), ("pi4", "auto", True)],
)
def test_the_default_waveform_suits_old_and_new_ws2812b_and_sk6812(
    boot_pi, model, waveform, accepted
):
    pi = boot_pi(model)
    pi.chain.T0H, pi.chain.T1H = (250, 380), (650, 750)  # what all three data sheets allow
    run_cleanly(pi, "pictures", spi_waveform=waveform, width=32, height=8, lines="columns")
    assert_black_pictures_black(pi.frames, (32, 8), columns=True)
    assert (not pi.violations) == accepted


def test_a_panel_that_fits_the_buffer_only_in_3_bits_plays(boot_pi):
    pi = boot_pi()
    run_cleanly(pi, "pictures", width=20, height=20)
    assert_black_pictures_black(pi.frames, (20, 20))


def test_the_largest_frame_goes_in_one_piece_and_under_the_cap(boot_pi):
    """It is past the 65,535 bytes at which spidev's own writebytes2 splits."""
    pi = boot_pi("pi5", 102400)
    run_cleanly(pi, "white", width=64, height=64, brightness=1, max_milliamps=6000)
    wait_for(lambda: len(pi.frames) >= 3)
    assert [len(frame.data) for frame in pi.frames] == [64 * 64 * 3] * 3
    assert 5000 < pi.frames[1].milliamps() <= 6000
    assert not pi.violations


@pytest.mark.parametrize("driver", ["spi", "ws281x"])
def test_other_threads_run_while_a_frame_is_on_the_wire(boot_pi, driver):
    pi = boot_pi(bufsiz=65536)
    times = json.loads(run_cleanly(pi, "beside_a_thread", driver=driver, width=64, height=48))
    assert any(frame.start + 0.01 < t < frame.time - 0.01 for frame in pi.frames for t in times)


@pytest.mark.parametrize("gpio", videocore.PINS)
def test_pwm_and_pcm_pins(boot_pi, mailbox, gpio):
    pi = boot_pi("zero2w")
    with videocore.VideoCore(pi, mailbox, gpio) as core:
        run_cleanly(pi, "pictures", gpio=gpio)
    assert_black_pictures_black(pi.frames)
    assert (core.torn_frames, core.memory_taken, pi.violations) == (0, False, {})


@pytest.mark.parametrize(("gpio", "leds"), [(18, 2728), (21, 5459)])
def test_the_probe_stays_within_one_dma_transfer(boot_pi, mailbox, gpio, leds):
    pi = boot_pi("zero2w")
    with videocore.VideoCore(pi, mailbox, gpio):
        assert int(run_cleanly(pi, "probe", gpio=gpio)) == 3 * leds
    assert np.flatnonzero(bytearray(pi.frames[1].data)).tolist() == [1, 3 * leds - 1]


def test_the_daemon_on_pwm_stops_dark_and_gives_its_video_memory_back(boot_pi, mailbox, tmp_path):
    pi = boot_pi("zero2w")
    config = config_on(pi, gpio=18, brightness=1, max_milliamps=400)
    with videocore.VideoCore(pi, mailbox, 18) as core:
        daemon = pi.spawn([*PIMAZE, "run", "--config", config, "--state-dir", tmp_path])
        wait_for(lambda: any(frame.milliamps() > 300 for frame in pi.frames))
        assert pi.stop(daemon) == 0
    assert pi.frames[0].data == pi.frames[-1].data == bytes(768)
    assert max(frame.milliamps() for frame in pi.frames) <= 400
    assert (core.torn_frames, core.memory_taken) == (0, False)


def test_video_memory_lost_to_a_kill_asks_for_a_reboot(boot_pi, mailbox):
    pi = boot_pi("zero2w")
    with videocore.VideoCore(pi, mailbox, 18):
        child = pi.spawn(program("until_killed", gpio=18))
        pi.wait_frames(2)
        child.kill()
        child.wait()
        done = on_pi(pi, "service", "blank", gpio=18)
    assert done.returncode == 78
    assert "(error -2)" in done.stderr and "Reboot" in done.stderr


def test_a_dma_error_ends_cleanly(boot_pi, mailbox):
    pi = boot_pi("zero2w")
    with videocore.VideoCore(pi, mailbox, 18) as core:
        core.dma_fails = True
        done = on_pi(pi, "service", "blank", gpio=18)
    assert (done.returncode, core.memory_taken) == (1, False)
    assert "(error -10)" in done.stderr


@pytest.mark.parametrize(("order", "overlay_leds"), [("GRB", 256), ("BRGW", 300)])
def test_pio_undoes_the_kernels_gamma_and_colour_order(boot_pi, order, overlay_leds):
    pi, device = boot_pi("pi5"), PioDevice(overlay_leds, rgbw="W" in order, brightness=0)
    pi.attach("/dev/leds0", device)
    run_cleanly(pi, "pictures", gpio=18, color_order=order)
    first, *shown, last = device.frames[-FRAMES - 2 :]
    assert not any(any(frame.data) for frame in [first, last, *device.late_frames])
    for number, frame in enumerate(shown):
        wanted = picture((16, 16), number).astype(int)
        shortfall = wanted - frame.pixels(16, 16, order=order)
        assert not shortfall[wanted < 75].any(), "dim values are exact"
        assert 0 <= shortfall.min() <= shortfall.max() <= 2, "none is brighter than asked"


@pytest.mark.parametrize(
    ("keys", "bufsiz", "leds"),
    [
        ({}, 4096, 322),
        ({"width": 19, "height": 19}, 4096, 435),
        ({"driver": "ws281x"}, 4096, 339),
        ({"gpio": 18}, 4096, 100),
        ({}, 131072, 5442),
    ],
)
def test_the_probe_reaches_as_far_as_the_system_can_under_the_cap(boot_pi, keys, bufsiz, leds):
    pi, device = boot_pi("pi5" if "gpio" in keys else "zero2w", bufsiz), PioDevice(leds)
    pi.attach("/dev/leds0", device)
    capacity = int(run_cleanly(pi, "probe", max_milliamps=400, **keys))
    assert capacity == 3 * leds
    frames = device.frames if "gpio" in keys else pi.frames
    wait_for(lambda: len(frames) >= 4)
    two_bytes, everything, last = (np.frombuffer(f.data, np.uint8) for f in frames[-3:])
    assert np.flatnonzero(two_bytes).tolist() == [1, capacity - 1]
    assert 0 < int(everything.sum()) * 20 / 255 <= 400 - 256
    assert not last.any()
