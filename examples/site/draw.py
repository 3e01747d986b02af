#!/usr/bin/python3
"""Draws the images of the example site: a workshop of 24 m by 14 m, at 5 cm a cell."""

from pathlib import Path

from PIL import Image, ImageDraw

Box = tuple[float, float, float, float]  # Left, bottom, right and top, in metres.

WIDTH, HEIGHT, RESOLUTION = 24, 14, 0.05

OUTER_WALLS: list[Box] = [(0, 0, 24, 0.2), (0, 13.8, 24, 14), (0, 0, 0.2, 14), (23.8, 0, 24, 14)]
RACKS: list[Box] = [(2.5, y, 9, y + 0.8) for y in (6.5, 9, 11.5)]
OFFICE: list[Box] = [(17, 8.5, 17.2, 11), (17, 12.5, 17.2, 14), (17, 8.5, 20.5, 8.7), (22, 8.5, 24, 8.7)]
WASH_BAY: list[Box] = [(19, 0, 19.2, 1.5), (19, 3, 19.2, 4.5), (19, 4.3, 24, 4.5)]
PILLARS: list[Box] = [(x, y, x + 0.4, y + 0.4) for x, y in ((6, 3.5), (12, 3.5), (12, 12), (16, 6))]

IMAGES: dict[str, list[Box]] = {
    "map": OUTER_WALLS + RACKS + OFFICE + WASH_BAY + PILLARS,
    "keep_out": [(13, 0.2, 16.5, 2.6)],
    "gravel": [(9.5, 4.5, 14.5, 9.5)],
    "carpet": [(17.2, 8.7, 23.8, 13.8)],
    "wet_floor": [(18.2, 0.2, 21, 4.3)],
}


def draw(boxes: list[Box]) -> Image.Image:
    image = Image.new("L", (round(WIDTH / RESOLUTION), round(HEIGHT / RESOLUTION)), 254)
    for box in boxes:
        left, bottom, right, top = (round(metres / RESOLUTION) for metres in box)
        ImageDraw.Draw(image).rectangle((left, image.height - top, right - 1, image.height - bottom - 1), fill=0)
    return image


if __name__ == "__main__":
    for name, boxes in IMAGES.items():
        draw(boxes).save(Path(__file__).with_name(f"{name}.png"), optimize=True)
