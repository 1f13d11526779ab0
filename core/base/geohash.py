"""A place to about a kilometre. Coordinates become this as they arrive, and are kept nowhere."""

import math

_DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz"
_BITS = 15  # of each coordinate, which makes six characters
_EARTH_RADIUS = 6371  # km


def encode(latitude: float, longitude: float) -> str:
    """Return the geohash of a point, or an empty string for what is no place on Earth."""
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return ""
    shares = ((longitude + 180) / 360, (latitude + 90) / 180)
    east, north = (f"{min(int(share * 2**_BITS), 2**_BITS - 1):0{_BITS}b}" for share in shares)
    bits = "".join(one + other for one, other in zip(east, north, strict=True))
    return "".join(_DIGITS[int(bits[at : at + 5], 2)] for at in range(0, len(bits), 5))


def centre(geohash: str) -> tuple[float, float]:
    """Return the latitude and longitude of the middle of a geohash's cell."""
    bits = "".join(f"{_DIGITS.index(digit):05b}" for digit in geohash)
    latitude = (int(bits[1::2], 2) + 0.5) / 2**_BITS * 180 - 90
    longitude = (int(bits[::2], 2) + 0.5) / 2**_BITS * 360 - 180
    return latitude, longitude


def kilometres(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Return the great-circle distance between two points, each a latitude and a longitude."""
    north, east = map(math.radians, one)
    other_north, other_east = map(math.radians, other)
    cosine = math.sin(north) * math.sin(other_north)
    cosine += math.cos(north) * math.cos(other_north) * math.cos(east - other_east)
    return _EARTH_RADIUS * math.acos(max(-1, min(cosine, 1)))
