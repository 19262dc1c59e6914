#!/bin/sh
# Makes the recordings: 4 s of tone, with gaps from 1 to 1.5 s, 2 to 2.15 s and 2.6 to 3.4 s, and a click at 3 s.
# The arguments of tone are the levels of the left and right channels, and of the hiss and hum.
tone() {
  python3 -c '
import math, random, struct, sys
left, right, noise = map(float, sys.argv[1:])
random.seed(1)
for i in range(4 * 44100):
    t = i / 44100
    on = t < 1 or 1.5 <= t < 2 or 2.15 <= t < 2.6 or 3 <= t < 3.003 or t >= 3.4
    wave = on * math.sin(2 * math.pi * 700 * t) * (0.5 if t >= 3.4 else 1)
    room = noise * (random.uniform(-1, 1) + math.sin(2 * math.pi * 50 * t))
    sys.stdout.buffer.write(struct.pack("<hh", *(int(32767 * (level * wave + room)) for level in (left, right))))' "$@"
}
encode() { lame --quiet -r -s 44.1 "$@"; }

tone 0.5 -0.5 0 | encode -V 9 --resample 44.1 --tt Tour --add-id3v2 - stereo-vbr.mp3
tone 0.5 0.5 0.03 | encode -a -b 32 --resample 22.05 - mono-noisy-mpeg2.mp3
tone 0 0.01 0 | encode -b 48 -p --resample 16 - right-quiet-checksums.mp3
tone 0.5 0.5 0 | encode -a -b 32 -t --resample 48 - no-summary.mp3
tone 0.5 0.5 0 | encode -a -b 8 --resample 8 - mpeg25.mp3
