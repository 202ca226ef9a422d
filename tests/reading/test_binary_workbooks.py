from struct import pack

import pytest

from lexloom import LexloomError
from lexloom.reading.binary_workbooks import measure

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def record(kind, data=b""):
    return pack("<HH", kind, len(data)) + data


def xls(shared, cells):
    """Build a workbook from the records of its shared texts, and each cell's row, column and text."""
    start = [record(0x809, pack("<HH12x", 0x600, kind)) for kind in (5, 16)]
    texts = record(0xFC, pack("<II", 2, 2) + shared[0])
    texts += b"".join(record(0x3C, more) for more in shared[1:]) + record(0x0A)
    name = record(0x85, pack("<IHBB", len(start[0]) + 13 + len(texts), 0, 1, 0) + b"A")
    sheet = b"".join(record(0xFD, pack("<HHHI", row, place, 0, it)) for row, place, it in cells)
    stream = start[0] + name + texts + start[1] + sheet + record(0x0A)
    size = max(len(stream) // 512 + 1, 8)
    tables = size // 127 + 2
    links = [*range(1, size), END, END, *[0xFFFFFFFD] * tables]

    def entry(name, kind, child, first, length):
        spelled = f"{name}\0".encode("utf-16-le")
        return pack(
            "<64sHBB3I36xIQ", spelled, len(spelled), kind, 1, FREE, FREE, child, first, length
        )

    head = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    head += pack(
        f"<{8 + tables}I", tables, size, 0, 4096, END, 0, END, 0, *range(size + 1, len(links))
    )
    folder = entry("Root Entry", 5, 1, END, 0) + entry("Workbook", 2, FREE, 0, 512 * size)
    return (
        head.ljust(512, b"\xff")
        + stream.ljust(512 * size, b"\0")
        + folder.ljust(512, b"\0")
        + pack(f"<{len(links)}I", *links).ljust(512 * tables, b"\xff")
    )


HEADER = pack("<HB", 4, 0) + b"text"
LONG = [HEADER + pack("<HB", 32_000, 0) + b"a" * 8000, *[b"\0" + b"a" * 8000] * 3]


def test_a_text_may_change_its_width_between_records(save, read):
    rich = pack("<HBH", 5, 8, 1)
    shared = [HEADER + rich + b"ab ", b"\1" + "жз".encode("utf-16-le") + bytes(4) + HEADER]
    content = xls(shared, [(0, 0, 0), (1, 0, 1), (2, 0, 1), (3, 0, 2)])
    assert measure(content) == (4, 18)
    assert read(save("a.xls", content), text="text").texts == ["ab жз", "ab жз", "text"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([(row, 0, 1) for row in range(1, 9000)], "200 times"),
        ([(65_535, 400, 0)], "nearly empty"),
    ],
)
def test_refusals(save, read, cells, message):
    with pytest.raises(LexloomError, match=message):
        read(save("a.xls", xls(LONG, [(0, 0, 0), *cells])))
