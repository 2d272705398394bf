"""Images and point clouds to and from NumPy.

This does without cv_bridge, whose binary is built for one major version of NumPy and OpenCV and
crashes beside the others. It follows the same encodings.
"""

import re
import struct
from array import array

import cv2
import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2, PointField
from tandem_msgs.msg import Raster

from tandem import pictures
from tandem.arrays import Array
from tandem.camera import Intrinsics
from tandem.clouds import read_points
from tandem.errors import BadInput

COLOUR_ENCODINGS = ("rgb8", "bgr8", "rgba8", "bgra8")
_PNG_HEADER = re.compile(rb"\x89PNG.{8}IHDR(.{8})", re.DOTALL)
"""It holds the width and the height. A small file can unpack to gigabytes."""
_LAYOUTS = {
    "rgb8": ("u1", 3), "bgr8": ("u1", 3), "rgba8": ("u1", 4), "bgra8": ("u1", 4),
    "8UC1": ("u1", 1), "16UC1": ("u2", 1), "mono16": ("u2", 1),
    "32SC1": ("i4", 1), "32FC1": ("f4", 1),
}  # fmt: skip


def to_image(pixels: Array) -> Image:
    """An (h, w) array, or an (h, w, 3) RGB one."""
    layout = pixels.dtype.str[1:], pixels.shape[2] if pixels.ndim == 3 else 1
    return Image(
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=next(name for name, known in _LAYOUTS.items() if known == layout),
        step=pixels.shape[1] * layout[1] * pixels.itemsize,
        data=array("B", pixels.tobytes()),
    )


def check_size(width: int, height: int) -> None:
    """Refuse more pixels than a node should make arrays for."""
    if width * height > pictures.MAX_PICTURE_PIXELS:
        raise BadInput(
            f"{width} x {height} is too large: "
            f"an image may have at most {pictures.MAX_PICTURE_PIXELS:,} pixels"
        )


def check(image: Image, *encodings: str) -> None:
    """Refuse an image that is too large, has none of the encodings, or has too few bytes."""
    check_size(image.width, image.height)
    if image.encoding not in encodings:
        raise BadInput(f"the encoding is '{image.encoding}', not one of {', '.join(encodings)}")
    kind, channels = _LAYOUTS[image.encoding]
    row_bytes = image.width * channels * np.dtype(kind).itemsize
    if not 0 < row_bytes <= image.step or not 0 < image.step * image.height <= len(image.data):
        raise BadInput(
            f"{len(image.data)} bytes do not make a {image.width} x {image.height} image"
        )


def from_image(image: Image, *encodings: str) -> Array:
    """The pixels, whatever the row padding and byte order. Given `encodings`, it must have one."""
    check(image, *(encodings or _LAYOUTS))
    kind, channels = _LAYOUTS[image.encoding]
    dtype = np.dtype((">" if image.is_bigendian else "<") + kind)
    strides = image.step, channels * dtype.itemsize, dtype.itemsize
    pixels: Array = np.ndarray(
        (image.height, image.width, channels), dtype, image.data, strides=strides
    )
    return np.ascontiguousarray(pixels if channels > 1 else pixels[..., 0], kind)


def rgb_from(image: Image) -> Array:
    """(h, w, 3) RGB."""
    pixels = from_image(image, *COLOUR_ENCODINGS)
    return np.ascontiguousarray(pixels[..., :3] if image.encoding[0] == "r" else pixels[..., 2::-1])


def depth_from(image: Image) -> Array:
    """(h, w) metres, from millimetres or metres. Whatever is not a distance becomes zero."""
    values = from_image(image, "16UC1", "mono16", "32FC1")
    metres = values if image.encoding == "32FC1" else values.astype(np.float32) / 1000
    return np.where((metres > 0) & (metres < 65), metres, np.float32(0))


def lens_from(info: CameraInfo) -> Intrinsics:
    """The pinhole model, if it could be of a picture that is within the limit."""
    if not info.k[0]:
        raise BadInput("the camera is not calibrated")
    check_size(info.width, info.height)
    fx, fy, cx, cy = (float(info.k[n]) for n in (0, 4, 2, 5))
    return Intrinsics(fx, fy, cx, cy, info.width, info.height).checked()


def to_compressed(rgb: Array) -> CompressedImage:
    """A JPEG."""
    return CompressedImage(format="jpeg", data=array("B", pictures.to_jpeg(rgb, quality=92)))


def from_compressed(image: CompressedImage) -> Array:
    """(h, w, 3) RGB from a JPEG or a PNG."""
    return pictures.decoded(bytes(image.data))


def to_raster(values: Array) -> Raster:
    """From (h, w) whole numbers."""
    narrow = values if values.dtype == np.uint8 else values.astype(np.uint16)
    return Raster(png=array("B", cv2.imencode(".png", narrow)[1].tobytes()))


def from_raster(raster: Raster) -> Array:
    """(h, w) uint8 or uint16."""
    encoded, header = np.frombuffer(raster.png, np.uint8), _PNG_HEADER.match(raster.png)
    if header:
        check_size(*struct.unpack(">II", header[1]))
    if not header or (values := cv2.imdecode(encoded, cv2.IMREAD_ANYDEPTH)) is None:
        raise BadInput("a raster is not a readable PNG")
    return values


def to_cloud(points: Array) -> PointCloud2:
    """From (n, 3) points."""
    fields = [
        PointField(name=name, offset=4 * n, datatype=PointField.FLOAT32, count=1)
        for n, name in enumerate("xyz")
    ]
    data = array("B", points.astype(np.float32).tobytes())
    return PointCloud2(
        height=1, width=len(points), fields=fields, point_step=12, row_step=len(data), data=data
    )


def from_cloud(cloud: PointCloud2) -> Array:
    """The (n, 3) real returns."""
    return read_points(cloud).astype(float)
