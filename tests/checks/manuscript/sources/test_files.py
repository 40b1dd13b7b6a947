import gzip
import io
import tarfile
import zipfile

import pytest
from lemmata.checks.manuscript.document import Inline
from lemmata.checks.manuscript.sources import files
from lemmata.checks.manuscript.sources.reading import read_document
from lemmata.theory.errors import InputError

PROJECT = {
    "paper.tex": r"\documentclass{own}\usepackage{style}\begin{document}$\a$\input parts/one"
    "\n" + r"\subimport{parts/}{two}\subfile{parts/four}\end{document}",
    "own.cls": r"\def\a{a}\renewcommand\section{\@startsection{section}}\ifdim\x>0pt $ \fi",
    "style.sty": r"\def\my@b{b}\newcommand\b{\my@b}\DeclareOption{x}{\def\b{x}}Not prose.\endinput\def\b{y}",
    "parts/one.tex": "\n$\\b$",
    "parts/two.tex": r"\input{three.tex}",
    "parts/three.tex": "$c$",
    "parts/four.tex": r"\documentclass[../paper]{subfiles}\begin{document}$d$\end{document}",
    "figure.tex": r"\documentclass{standalone}\begin{document}\end{document}",
}
READ = [
    ("a", "paper.tex", 1),
    ("b", "parts/one.tex", 2),
    ("c", "parts/three.tex", 1),
    ("d", "parts/four.tex", 1),
]


def saved(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def packed(path, texts):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in texts.items():
                archive.writestr(name, text)
        return path
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
        for name, text in texts.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def formulas(document):
    inline = [piece for _, piece in document.body.walk() if isinstance(piece, Inline)]
    return [
        ("".join(token.text for token in each.tokens), each.token.file.name, each.token.line)
        for each in inline
    ]


@pytest.mark.parametrize("root", ["", "paper.tex"])
def test_a_project_on_disk(tmp_path, root):
    document = read_document(saved(tmp_path, PROJECT) / root)
    assert (formulas(document), document.notices, len(document.body.pieces)) == (READ, [], 4)
    assert (document.name, document.folder) == ("paper.tex", tmp_path)
    assert set(document.paths) == {tmp_path / name for name in PROJECT if name != "figure.tex"}


@pytest.mark.parametrize(
    ("name", "prefix"), [("p.zip", "top/"), ("p.tar", "./"), ("p.tar.gz", ""), ("2401.00001", "")]
)
def test_an_archive_is_read_and_not_unpacked(tmp_path, name, prefix):
    path = packed(tmp_path / name, {prefix + member: text for member, text in PROJECT.items()})
    assert formulas(read_document(path)) == READ
    assert list(tmp_path.iterdir()) == [path]


def test_a_single_gzipped_file(tmp_path):
    (tmp_path / "note.gz").write_bytes(gzip.compress(b"$x$"))
    assert formulas(read_document(tmp_path / "note.gz")) == [("x", "note.tex", 1)]


def test_line_ends_a_byte_order_mark_and_a_bad_byte(tmp_path):
    document = read_document(saved(tmp_path, {"a.tex": b"\xef\xbb\xbf$a$ % \xe9\r\n\r\n$b\xff$\r$c$"}))
    assert formulas(document) == [("a", "a.tex", 1), ("b\ufffd", "a.tex", 3), ("c", "a.tex", 4)]
    assert document.notices == [("a.tex", 3, "a byte here is not UTF-8")]


def test_many_bad_bytes_are_counted(tmp_path):
    notices = read_document(saved(tmp_path, {"a.tex": b"\xe9\n" * 25})).notices
    assert notices[4:] == [("a.tex", 5, "a byte here is not UTF-8, nor is one on 20 later lines")]


@pytest.mark.parametrize("data", [b"%PDF-1.5", b"\x89PNG\r\n\x1a\n\0\0", "$x$".encode("utf-16")])
def test_a_file_that_is_no_text_is_refused(tmp_path, data):
    saved(tmp_path, {"a.tex": data, "a.gz": gzip.compress(data)})
    for name in ("a.tex", "a.gz"):
        with pytest.raises(InputError, match="is not LaTeX"):
            read_document(tmp_path / name)


def test_the_file_beside_a_manuscript(tmp_path):
    side = "% why\nassume $\\e > 0$\nat a.tex:3: skip\nat eq: complete\nat b.tex:1: skip"
    source = "\\def\\e{x}\n\\begin{proof}\nSo.\\end{proof}"
    document = read_document(saved(tmp_path, {"a.tex": source, "a.lemmata": side}))
    assert document.annotations == [
        ("assume $x > 0$", "a.lemmata", 2, document.body),
        ("skip", "a.tex", 3, document.body.pieces[0]),
        ("at eq: complete", "a.lemmata", 4, document.body),
    ]
    assert document.notices == [("a.lemmata", 5, "b.tex is no file of the manuscript")]
    assert len(read_document(packed(tmp_path / "a.tar.gz", {"a.tex": source})).annotations) == 3


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (
            {"main.tex": r"\documentclass{x}\input{a}", "a.tex": r"\input{b}", "b.tex": r"\input{a}"},
            "a.tex -> b.tex -> a.tex",
        ),
        ({"main.tex": r"\input{../secret}"}, "main.tex:1: ../secret lies outside"),
        ({"main.tex": r"\usepackage{a/../../secret}"}, "lies outside"),
        ({"a.tex": r"\documentclass{x}", "b.tex": r"\documentclass{x}"}, r"several .*a.tex, b.tex"),
        ({"a.txt": ""}, "holds no .tex file"),
    ],
)
def test_refusals(tmp_path, texts, message):
    for path in (saved(tmp_path / "paper", texts), packed(tmp_path / "paper.zip", texts)):
        with pytest.raises(InputError, match=message):
            read_document(path)


def test_no_path_or_link_leads_outside(tmp_path):
    saved(
        tmp_path,
        {
            "secret.tex": "$s$",
            "p/a.tex": r"\input{link}",
            "p/b.tex": f"\\input{{{tmp_path.as_posix()}/secret}}",
        },
    )
    (tmp_path / "p/link.tex").symlink_to(tmp_path / "secret.tex")
    for path in (tmp_path / "p/a.tex", tmp_path / "p/b.tex", packed(tmp_path / "p.tar", {"../a.tex": ""})):
        with pytest.raises(InputError, match="outside"):
            read_document(path)


@pytest.mark.parametrize("name", ["big.zip", "big.tgz"])
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "MOST_UNPACKED", 2**20)
    with pytest.raises(InputError, match="too large"):
        read_document(packed(tmp_path / name, {"a.tex": "x", "b.dat": "0" * 2**21}))


def test_a_broken_archive_and_a_missing_root_are_named(tmp_path):
    path = packed(tmp_path / "p.tgz", PROJECT)
    path.write_bytes(path.read_bytes()[:100])
    for each in (path, tmp_path / "absent.tex"):
        with pytest.raises(InputError, match=f"{each.name} cannot be read"):
            read_document(each)
