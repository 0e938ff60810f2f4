"""The chart of dividends and worth over the years. Every line has its name beside it, so colour is only an aid."""

import io
import unicodedata
from functools import cache, lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from pbem.reports.views import Chart

WIDTH = 640
_SCALE = 2
_INK, _FAINT, _GRID, _BAR = "#1c2430", "#525c6b", "#dfe3e8", "#b9d6f5"
_COLOURS = ("#0b5cad", "#b3400b", "#17703f", "#8a2d9c", "#8a6500", "#b0205a")
_COLOURS_TWICE = (*_COLOURS, "#00707a", "#4b4bc4", "#5c6b00", "#7a4a2b", "#333333", "#c21f1f")
_ROW, _PAYMENTS_SHOWN = 28, 6

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@lru_cache(maxsize=8)
def draw(chart: Chart) -> bytes:
    top = 78 + _ROW * len(chart.dividends)
    canvas = _Canvas(top + 90 + max(170, 23 * len(chart.worths)))
    canvas.text(12, 20, chart.titles[0], 22, _INK)
    _dividends(canvas, 52, chart)
    canvas.text(12, top + 12, chart.titles[1], 22, _INK)
    _worths(canvas, top + 50, canvas.height - 42, chart)
    return canvas.png()


def _dividends(canvas: "_Canvas", top: int, chart: Chart) -> None:
    """A row for each company and a column for each of the latest payments, with a bar behind each amount."""
    left, count = 170, min(_PAYMENTS_SHOWN, len(chart.dividends[0][1]))
    width = min(110, (WIDTH - left) // count)
    for at, tick in enumerate(chart.ticks[-count:]):
        canvas.text(left + at * width + 4, top, tick, 19, _FAINT)
    for row, (name, values) in enumerate(chart.dividends, 1):
        y = top + row * _ROW
        canvas.text(12, y, name, 19, _INK, room=left - 18)
        for at, value in enumerate(values[-count:]):
            x = left + at * width
            canvas.line([(x, y), (x + 1 + (width - 7) * value / chart.highest_dividend, y)], _BAR, _ROW - 5)
            canvas.text(x + 4, y, str(value), 19, _INK, room=width - 8)


def _worths(canvas: "_Canvas", top: int, bottom: int, chart: Chart) -> None:
    left, right = 84, 460
    values = [value for _, each in chart.worths for value in each]
    steps = (factor * 10**power for power in range(2, 20) for factor in (1, 2, 5))
    step = next(step for step in steps if (max(values) - min(values)) / step <= 4)
    low = min(values) // step * step
    high = max(ceil(max(values) / step) * step, low + step)

    def point(at: int, value: int) -> tuple[float, float]:
        across, up = at / (len(chart.ticks) - 1), (value - low) / (high - low)
        return left + (right - left) * across, bottom - (bottom - top) * up

    for value in range(low, high + 1, step):
        y = point(0, value)[1]
        canvas.line([(left, y), (right, y)], _GRID, 1)
        canvas.text(left - 8, y, str(value), 18, _FAINT, anchor="rm", room=74)
    for at, tick in list(enumerate(chart.ticks))[:: ceil(len(chart.ticks) / 10)]:
        canvas.text(point(at, low)[0], bottom + 22, tick, 18, _FAINT, anchor="mm")
    ranked = sorted(enumerate(chart.worths), key=lambda entry: -entry[1][1][-1])
    label_y = top - 23.0
    for place, (seat, (name, each)) in enumerate(ranked):
        points = [point(at, value) for at, value in enumerate(each)]
        label_y = min(max(points[-1][1], label_y + 23), bottom + 10 - 23 * (len(ranked) - 1 - place))
        canvas.line(points, _COLOURS_TWICE[seat], 3)
        canvas.line([points[-1], (right + 24, label_y)], _COLOURS_TWICE[seat], 1)
        canvas.text(right + 28, label_y, _drawable(name) or f"#{place + 1}", 19, _COLOURS_TWICE[seat], room=146)


class _Canvas:
    """Draws large and shrinks, which smooths the lines."""

    def __init__(self, height: int) -> None:
        self.height = height
        self.image = Image.new("RGB", (WIDTH * _SCALE, height * _SCALE), "white")
        self.pen = ImageDraw.Draw(self.image)

    def line(self, points: list[tuple[float, float]], colour: str, width: int) -> None:
        self.pen.line([(x * _SCALE, y * _SCALE) for x, y in points], colour, width * _SCALE, joint="curve")

    def text(
        self, x: float, y: float, text: str, size: int, colour: str, anchor: str = "lm", room: int = WIDTH
    ) -> None:
        text = _drawable(text) or text
        smallest = size - 4
        while _font(size).getlength(text) > room * _SCALE and len(text) > 4:
            size, text = (size - 1, text) if size > smallest else (size, text.removesuffix("...")[:-1] + "...")
        self.pen.text((x * _SCALE, y * _SCALE), text, colour, _font(size), anchor)

    def png(self) -> bytes:
        out = io.BytesIO()
        self.image.reduce(_SCALE).quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(out, "PNG")
        return out.getvalue()


@cache
def _font(size: int) -> Font:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size * _SCALE)
    except OSError:
        return ImageFont.load_default(size * _SCALE)


def _drawable(text: str) -> str | None:
    """The text on one line, without its accents if the font lacks them, or None if it lacks the letters too."""
    text = " ".join(text.split())
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return next((option for option in (text, bare) if all(map(_has_glyph, option))), None)


@lru_cache(maxsize=1024)
def _has_glyph(character: str) -> bool:
    return character.isascii() or _shape(character) != _shape("\U0010fffd")


def _shape(character: str) -> bytes:
    image = Image.new("L", (48, 48))
    ImageDraw.Draw(image).text((0, 0), character, 255, _font(18))
    return image.tobytes()
