"""The sound and the rumble of each event, for a buzzer, a motor, a speaker or a gamepad."""
