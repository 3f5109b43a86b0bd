#!/usr/bin/env python3
"""Regenerates the screenshots and the tour from the real binary, running its demo in a pseudo-terminal.

    python3 screenshots/capture.py

It builds the binary first, unless one is named. Needs the Python packages pyte and Pillow, and the DejaVu fonts.
"""

import argparse
import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 24, 14
GROUND, INK = "151821", "d5d9e2"
# The demo's last live event comes after eleven seconds.
DEMO_SECONDS = 13.0
# Each picture, and the keys that lead to it from the one before.
SHOTS = [
    ("night", "\rjj"),
    ("findings", "2"),
    ("diff", "3]]]"),
    ("side-by-side", "|"),
    ("checks", "|4"),
    ("merge", "6"),
    ("quiz", "5\r"),
]
# These start a proof of the worktree with the false excuse, which takes a few seconds.
PROOF = ["1gjj", "P", "\r"]
PROOF_SECONDS = 6.0
# The keys that lead to each further frame of the tour.
TOUR = ["1g", "2", "o", "Known, and tracked", "\r", "3", "T", "j", "\x1b"]
FRAME_MILLISECONDS = 1800


def pump(terminal: int, stream: pyte.ByteStream, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            stream.feed(os.read(terminal, 65536))


def colour(name: str, default: str) -> str:
    return "#" + (default if name == "default" else name)


def picture(screen: pyte.Screen) -> Image.Image:
    regular = ImageFont.truetype("DejaVuSansMono.ttf", FONT_SIZE)
    bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", FONT_SIZE)
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, "#" + GROUND)
    draw = ImageDraw.Draw(image)
    cells = [
        (MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT, screen.buffer[y][x])
        for y in range(screen.lines)
        for x in range(screen.columns)
    ]
    for left, top, cell in cells:
        box = (left, top, left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1)
        draw.rectangle(box, fill=colour(cell.bg, GROUND))
    for left, top, cell in cells:
        ink = colour(cell.fg, INK)
        draw.text((left, top), cell.data, font=bold if cell.bold else regular, fill=ink)
        if cell.underscore:
            baseline = top + CELL_HEIGHT - 2
            draw.line((left, baseline, left + CELL_WIDTH, baseline), fill=ink)
    return image.quantize(256, dither=Image.Dither.NONE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path)
    parser.add_argument("--out", type=Path, default=HERE)
    parser.add_argument("--columns", type=int, default=156)
    parser.add_argument("--lines", type=int, default=32)
    options = parser.parse_args()

    if options.binary is None:
        subprocess.run(["cargo", "build", "--release"], cwd=HERE.parent, check=True)
        options.binary = HERE.parent / "target/release/dawnwatch"

    terminal, child = pty.openpty()
    fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", options.lines, options.columns, 0, 0))
    environment = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PATH": os.environ["PATH"]}
    demo = subprocess.Popen(
        [options.binary, "demo", "--theme", "dark"],
        stdin=child,
        stdout=child,
        env=environment,
        start_new_session=True,
    )
    screen = pyte.Screen(options.columns, options.lines)
    stream = pyte.ByteStream(screen)
    try:
        frames: list[Image.Image] = []

        def shoot(keys: str, seconds: float = 1.0) -> Image.Image:
            os.write(terminal, keys.encode())
            pump(terminal, stream, seconds)
            shot = picture(screen)
            frames.append(shot.convert("RGB").reduce(2).quantize(256, dither=Image.Dither.NONE))
            return shot

        for _ in range(3):
            shoot("", DEMO_SECONDS / 3)
        for name, keys in SHOTS:
            shoot(keys).save(options.out / f"{name}.png", optimize=True)
        for keys in TOUR:
            shoot(keys)
        *_, proved = (shoot(keys, PROOF_SECONDS if keys == PROOF[-1] else 1.0) for keys in PROOF)
        proved.save(options.out / "proof.png", optimize=True)
        first, *rest = frames
        tour = options.out / "tour.gif"
        first.save(tour, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    finally:
        demo.terminate()
        demo.wait()


if __name__ == "__main__":
    main()
