"""Past each stated limit the answer is a refusal, in a process with capped memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest

CHILD = """
import resource, sys
import psutil, python_calamine
import lexloom as lx

lx.read, lx.load, lx.Vectors
words = lx.Corpus("red fox").tokenize()
process = psutil.Process()
resource.setrlimit(resource.RLIMIT_AS, (process.memory_info().vms + (1 << 30),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + 30,) * 2)
attempts = [lambda: words.ngrams(1, 33), lambda: lx.load("saved.lexloom")]
for attempt in attempts + [lambda name=name: lx.read(name) for name in sys.argv[1:]]:
    try:
        print("Accepted", type(attempt()))
    except lx.LexloomError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
def test_refusals(tmp_path, save, zipped, workbook):
    blanks = bytes(90 << 20)
    packed = gzip.compress(blanks)
    bomb = zipped({"manifest.json": blanks * 3})
    nested = zipped({"a.txt": "Hi"})
    for _ in range(3):
        nested = zipped({"a.zip": nested})
    with zipfile.ZipFile(io.BytesIO(workbook(One=[["text"], ["Hi"]]))) as book:
        corner = {n: book.read(n).replace(b'r="A2"', b'r="XFD1048576"') for n in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    wide = b'<sheetData><row r="1">%b</row><row r="1000000"><c><v>1</v></c></row></sheetData>'
    unplaced = corner | {sheet: wide % (b"<c><v>1</v></c>" * 16_000)}
    repeats = corner | {
        sheet: b"<sheetData>%b</sheetData>" % (b'<row><c t="s"><v>0</v></c></row>' * 10_000),
        "xl/sharedStrings.xml": b"<sst><si><t>%b</t></si></sst>" % (b"a" * 10**6),
    }
    one = zipped({"a.txt": ""})
    entry, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    part = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    cases = {
        "a.txt.gz": (packed * 4, "200 times"),
        "large.zip": (bomb, "200 times"),
        "shared.zip": (zipped({f"{n}.txt.gz": packed for n in range(4)}), "200 times"),
        "nested.zip": (nested, "over 3 deep"),
        "many.zip": (one[:entry] + one[entry:end] * 500_001 + one[end:], "500,000 files"),
        "large.xlsx": (bomb, "200 times"),
        "large.docx": (bomb, "200 times"),
        "large.odt": (bomb, "200 times"),
        "large.epub": (bomb, "200 times"),
        "office.zip": (zipped({"a.docx": bomb}), "200 times"),
        "corner.xlsx": (zipped(corner), "1,048,576 rows by 16,384 columns"),
        "unplaced.xlsx": (zipped(unplaced), "1,000,000 rows by 16,000 columns"),
        "repeats.xlsx": (zipped(repeats), "200 times"),
        "formulas.xlsx": (
            zipped(repeats | {sheet: repeats[sheet].replace(b"<v>", b"<f>A1</f><v>")}),
            "200 times",
        ),
        "cased.xlsx": (
            zipped({name.replace("/shared", "/Shared"): part for name, part in repeats.items()}),
            "200 times",
        ),
        "deep.json": ("[" * 10**6, "nested too deeply"),
        "deep.eml": (b"".join(part % (n, n) for n in range(1200)), "recursion"),
    }
    save("saved.lexloom", bomb)
    for name, (content, _) in cases.items():
        save(name, content)
    command = [sys.executable, "-c", CHILD, *cases]
    child = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert child.returncode == 0, child.stderr
    expected = ["at most 32", "compressed", *(message for _, message in cases.values())]
    for message, line in zip(expected, child.stdout.splitlines(), strict=True):
        assert message in line
