"""The printed sheet as a pinhole camera with a real lens sees it. It shares no geometry with calibration."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
import pypdfium2

from sockcheck.calibration.sheet import sheet_pdf
from sockcheck.deck.pdf import Paper
from training.scenes.noise import Array

PRINT_PIXELS_PER_MM = 5
# Levels of 255 that black toner and white paper come out as.
INK, PAPER = 25, 225
# Where the sheet is slid to for the lens, as fractions of the picture.
CORNERS = ((0.17, 0.3), (0.83, 0.3), (0.83, 0.7), (0.17, 0.7))


@cache
def printed(paper: Paper = "a4", page: int = 0) -> Array:
    """A page of the real PDF, (H, W) grey."""
    sheet = pypdfium2.PdfDocument(sheet_pdf(paper))[page]
    scale = PRINT_PIXELS_PER_MM * 25.4 / 72
    # The renderer snaps edges and the page's size to whole pixels, which is a coarse printer's error.
    fine = sheet.render(3 * scale, grayscale=True).to_numpy()
    size = [round(side * scale) for side in sheet.get_size()]
    return cv2.resize(fine, size, interpolation=cv2.INTER_AREA)


def filmed(frame: Array, light: tuple[float, float, float], seed: int) -> Array:
    """The frame in a light of that colour, after noise and a webcam's JPEG."""
    noise = np.random.default_rng(seed).integers(0, 13, frame.shape, np.uint8)
    lit = cv2.addWeighted(cv2.transform(frame, np.diag(light).astype(float)), 1, noise, 1, -6)
    jpeg = cv2.imencode(".jpg", lit, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Pinhole:
    """It looks at the table's origin from `distance` mm, `tilt` degrees off the vertical, leaning
    towards `heading`. 1920 pixels at a focal length of 1400 make a webcam's 69 degrees."""

    tilt: float = 0.0
    heading: float = 0.0
    distance: float = 800.0
    k1: float = 0.0
    k2: float = 0.0
    size: tuple[int, int] = (1920, 1080)

    @cached_property
    def _optics(self) -> tuple[Array, Array, Array, Array]:
        focal, heading = self.size[0] * 1400 / 1920, np.radians(self.heading)
        # No lens is mounted exactly over the sensor's middle.
        matrix = np.array([[focal, 0, self.size[0] * 0.505], [0, focal, self.size[1] * 0.493], [0, 0, 1]])
        turn = np.array([np.cos(heading), np.sin(heading), 0]) * np.radians(self.tilt)
        return turn, np.array([0.0, 0, self.distance]), matrix, np.array([self.k1, self.k2, 0, 0])

    def to_pixels(self, mm: Array) -> Array:
        points = np.column_stack([mm, np.zeros(len(mm))])
        return np.asarray(cv2.projectPoints(points, *self._optics)[0]).reshape(-1, 2)

    def to_mm(self, pixels: Array) -> Array:
        turn, shift, matrix, distortion = self._optics
        seen = (pixels - matrix[:2, 2]) / matrix[0, 0]
        rays = seen
        for _ in range(25 if distortion.any() else 0):
            squared = (rays**2).sum(axis=1, keepdims=True)
            rays = seen / (1 + self.k1 * squared + self.k2 * squared**2)
        to_table = np.linalg.inv(np.column_stack([np.asarray(cv2.Rodrigues(turn)[0])[:, :2], shift]))
        return np.asarray(cv2.perspectiveTransform(rays[None], to_table)[0])

    def see(self, flat: Array, pixels_per_mm: float, at: Array, turn: float, background: Array) -> Array:
        """`background` with a flat RGB picture laid on it, its middle `at` these millimetres."""
        # Worked out on a coarse grid, between whose points the mapping is as good as straight.
        step, (width, height) = 8, self.size
        grid = np.dstack(np.meshgrid(*((np.arange(-1, n // step + 1) + 0.5) * step - 0.5 for n in self.size)))
        cos, sin = np.cos(turn), np.sin(turn)
        on_flat = (self.to_mm(grid.reshape(-1, 2)) - at) @ np.array([[cos, -sin], [sin, cos]]) * pixels_per_mm
        coarse = (on_flat + np.array(flat.shape[1::-1]) / 2 - 0.5).reshape(grid.shape).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=step, fy=step)[step : step + height, step : step + width]
        soft = cv2.GaussianBlur(flat, (0, 0), 0.5 * pixels_per_mm * self.distance / self._optics[2][0, 0])
        x, y = cv2.split(fine)
        return cv2.remap(soft, x, y, cv2.INTER_LINEAR, background.copy(), cv2.BORDER_TRANSPARENT)

    def see_sheet(
        self,
        place: tuple[float, float] = (0.5, 0.5),
        turn: float = 0.3,
        *,
        paper: Paper = "a4",
        light: tuple[float, float, float] = (1, 1, 1),
        seed: int = 0,
    ) -> Array:
        """An RGB frame with the sheet at a fraction of the picture, after noise and a webcam's JPEG."""
        page = cv2.convertScaleAbs(printed(paper), alpha=(PAPER - INK) / 255, beta=INK)
        table = np.full((*self.size[::-1], 3), (150, 110, 80), np.uint8)
        at = self.to_mm(np.array([place]) * self.size)[0]
        return filmed(self.see(np.dstack([page] * 3), PRINT_PIXELS_PER_MM, at, turn, table), light, seed)

    def worst_error_mm(self, measured_mm: Array, pixels: Array) -> float:
        """How far measured points are from the truth, once the two are laid over each other rigidly."""
        true, measured = (points @ (1, 1j) for points in (self.to_mm(pixels), measured_mm))
        true, measured = true - true.mean(), measured - measured.mean()
        return float(np.abs(measured * np.exp(1j * np.angle(np.vdot(measured, true))) - true).max())

    def table_points(self, width_mm: float = 900, depth_mm: float = 550) -> Array:
        """Pixels of a grid over a table of that size, as far as it is in the picture."""
        grid = np.meshgrid(np.linspace(-1, 1, 19) * width_mm / 2, np.linspace(-1, 1, 12) * depth_mm / 2)
        pixels = self.to_pixels(np.dstack(grid).reshape(-1, 2))
        return np.asarray(pixels[((pixels >= 0) & (pixels < self.size)).all(axis=1)])
