"""A file as people really save it gives the clean file's table, or a message with the cause."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_lab.datasets import load_csv, load_sentences
from perceptron_lab.reader import grid
from perceptron_lab.reader.errors import FileError

CLEAN = "kg,cm,pet\n4.5,30,cat\n-1.25,2,dog\n7,41,cat\n"
X, Y = [[4.5, 30], [-1.25, 2], [7, 41]], ["cat", "dog", "cat"]
ARFF = "@relation pets\n@attribute kg real\n@ATTRIBUTE 'cm' real\n@attribute pet {cat,dog}\n@data\n"
IDENTIFIERS = ["User ID", "PassengerId", "Unnamed: 0.1", "flower_id", "Sample code number", "编号"]
THOROUGH = settings(max_examples=100)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "   ", " \t", ", ", "|")),
        *(CLEAN.replace(",", separator) for separator in ("，", "， ", "；")),
        CLEAN.replace("4.5,30", "4.5，30"),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,\n", ",\n")),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("4.5", '"4,5"').replace("-1.25", '"-1,25"'),
        CLEAN.replace("cat", '"cat"').replace("kg", '"kg"'),
        CLEAN.replace("41,cat", "41, CAT "),
        CLEAN.replace("41,cat", "41,ｃａｔ."),
        "kg,,cm,pet\n4.5,,30,cat\n-1.25,,2,dog\n7,,41,cat",
        CLEAN.replace("pet\n", "pet\n-,-,\n"),
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "% a comment, of words\n" * 150 + CLEAN,
        "% a comment\n" * 150 + ARFF + CLEAN[10:].replace("dog", "'dog'") + "% the end\n",
        '"kg","cm","pet"\n"1",4.5,30,"cat"\n"2",-1.25,2,"dog"\n"5",7,41,"cat"',
        "kg cm pet\ntom 4.5 30 cat\nrex -1.25 2 dog\nkit 7 41 cat",
        *(f"kg,{name},cm,pet\n4.5,71,30,cat\n-1.25,9,2,dog\n7,40,41,cat" for name in IDENTIFIERS),
        "\ufeff" + CLEAN,
        "My pets, 2024\n\n" + CLEAN,
        "My pets,,\n" + CLEAN,
        "Id,kg,cm,pet\n1,4.5,30,cat\n2,-1.25,2,dog\n3,7,41,cat",
        ",kg,cm,pet\n0,4.5,30,cat\n1,-1.25,2,dog\n2,7,41,cat",
    ],
)
def test_every_form_gives_the_clean_table(write_file, text):
    table = load_csv(write_file(text))
    assert (table.X.tolist(), table.y.tolist(), table.feature_names) == (X, Y, ["kg", "cm"])


def test_columns_are_chosen_by_name_or_number(write_file):
    path = write_file("Pet,Id,kg\ncat,1,4\ndog,2,9\n")
    assert (
        load_csv(path, label=" PET ").X.tolist() == load_csv(path, label=0).X.tolist() == [[4], [9]]
    )
    assert load_csv(path, label=0, features=["KG", "id"]).X.tolist() == [[4, 1], [9, 2]]
    assert "name of an identifier" in load_csv(path, label=0).notes[0]
    with pytest.raises(ValueError, match="other than the label"):
        load_csv(write_file("a,b,c\n1,0,1\n2,1,0"), features=["a", "c"])


@pytest.mark.parametrize("gap", ["?", "NA", "", "nan"])
def test_a_missing_value_is_rejected_or_counted(write_file, gap):
    path = write_file(CLEAN.replace(",2,", f",{gap},"))
    with pytest.raises(ValueError, match=r"Line 3, column 1 .* missing value"):
        load_csv(path)
    table = load_csv(path, drop_missing=True)
    assert (table.X.tolist(), table.dropped) == ([X[0], X[2]], 1)


def test_an_empty_label_column_is_named(write_file):
    with pytest.raises(ValueError, match=r"In column 2 \('label'\), 3 cells are missing"):
        load_csv(write_file("kg,cm,label\n4.5,30,\n-1.25,2,\n7,41,\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace(",2,", ",two,"), r"Line 3, column 1 .* not a number"),
        (CLEAN.replace(",2,", ",inf,"), r"Line 3, column 1 .* not a number"),
        ("1,2,0\n3,4,1\nSource: a book\n5,6,1\n7,8,0\n", "Line 3, which starts 'Source"),
        ("1,2,0\n3,4,1,9\n5,6,1\n7,8,0\n", "Line 2"),
        ("1,x2,0\n3,4,1\n5,6,1\n", "Line 1, column 1"),
        ("1,2,0\n3,4,l\n5,6,1\n7,8,0\n", "mix numbers and text"),
        ('a,y\n"1,234",0\n"2,500",1\n', "decimals or thousands"),
        (CLEAN.replace("dog", '"dog'), "Line 3 opens a quote"),
        (CLEAN.replace("cat", "小猫咪").encode("gbk"), "encoding option"),
        (CLEAN.encode("utf-16"), "encoding option"),
        (b"PK\x03\x04 and so on", "save it as CSV"),
        ("", "no table"),
        ('"1,2,0"\n"3,4,1"\n', "^Each row is inside one pair of quotes"),
        ('"a;""b"";y"\n"1; 2; 0"\n"3; 4; 1"\n', "^Each row is inside one pair of quotes"),
        ("kg,cm,pet\n", "no row of data"),
        ("a;b;y\n4,5;1;0\n2,5;2;1\n3,5;1 250;0\n1 250,5;3;1", "'1 250,5' is not a number"),
        ("+1 1:0.5 3:1\n-1 2:0.25 3:-1\n", "LIBSVM.*load_svmlight_file"),
        ("a;b;y\n1.5;2,5;0\n2.5;1,5;1", "decimal point, and some a decimal comma"),
    ],
)
def test_an_invalid_file_is_named(write_file, content, message):
    with pytest.raises(ValueError, match=message):
        load_csv(write_file(content), drop_missing=True)


def test_only_a_name_marks_an_identifier(write_file):
    rows = "".join(f"{k * k % 7},{501 + k},{k * k % 5},{k % 2}\n" for k in range(12))
    path = write_file("acid,hours,body mass index,y\n" + rows)
    with pytest.raises(ValueError, match=r"'hours'\) count upwards"):
        load_csv(path)
    assert load_csv(path, skip=[]).feature_names == ["acid", "hours", "body mass index"]
    assert load_csv(path, skip="hours").feature_names == ["acid", "body mass index"]
    assert "used as a feature" in load_csv(path, skip="acid").notes[0]
    assert load_csv(write_file("".join(f"{k},{k // 9}\n" for k in range(18)))).X.shape == (18, 1)
    assert load_csv(write_file(CLEAN), skip=["KG"]).feature_names == ["cm"]


@pytest.mark.parametrize(
    ("text", "X"),
    [
        ("x,y,colour\n1,0,red\n2,1,blue\n3,1,red", [[1, 0], [2, 1], [3, 1]]),
        ("1.125,0\n2,1\n3.375,0", [[1.125], [2], [3.375]]),
        ("1.250,0\n950.000,1", [[1.25], [950]]),
        ("1,250;0,5;1\n950;2;0", [[1.25, 0.5], [950, 2]]),
        ("0,1,1\n1,0,0", [[0, 1], [1, 0]]),
        ("0,0,1\n0,1,1\n1,1,0", [[0, 0], [0, 1], [1, 1]]),
        ("3，3，1\n1，1，0", [[3, 3], [1, 1]]),
        ("3，3，1\n4,3，1\n1,1,0\n2,1,0", [[3, 3], [4, 3], [1, 1], [2, 1]]),
        (",0,1\n0,7,1\n1,8,0", [[7], [8]]),
        ("1.5 2.5\t1\n3.5 4.5\t0", [[1.5, 2.5], [3.5, 4.5]]),
    ],
)
def test_what_is_clear_needs_no_question(write_file, text, X):
    assert load_csv(write_file(text)).X.tolist() == X


def test_a_long_file_is_read_in_parts(write_file):
    rows = "".join(f"{k % 97};{k % 13},5;{'ab'[k % 2]}\n" for k in range(70_000))
    table = load_csv(write_file(rows))
    assert (table.X[-1].tolist(), table.y[-1]) == ([69_999 % 97, 69_999 % 13 + 0.5], "b")
    with pytest.raises(ValueError, match=r"Line 70001, column 0 .*'1O'"):
        load_csv(write_file(rows + "1O;2;a"), one_hot=True)


def test_categories_get_readable_names(write_file):
    rows = ["Red,2,2020-01-01,a", "blue,3,2020-01-02,b", "RED,4,2020-01-03,a"]
    table = load_csv(write_file("\n".join(["colour,n,day,y", *rows])), one_hot=True, skip=["day"])
    assert table.feature_names == ["colour=blue", "colour=Red", "n"]
    assert table.X.tolist() == [[0, 1, 2], [1, 0, 3], [0, 1, 4]]


def test_nothing_is_dropped_or_encoded_unless_you_ask(write_file):
    with pytest.raises(ValueError, match="one_hot=True"):
        load_csv(write_file("a,b,y\n1,red,0\n2,blue,1\n3,red,1"))
    with pytest.raises(ValueError, match="drop_missing=True"):
        load_sentences(write_file("Good\t1\n\t0\nBad\t0\nFine\t1"))


def test_the_library_names_its_own_options(write_file):
    with pytest.raises(ValueError, match=r"with label='class', drop_missing=True\.$"):
        load_csv(write_file("class,a,b\n0,?,1\n1,2,0\n0,3,1"))


@pytest.mark.parametrize(
    ("text", "sentences", "labels"),
    [
        ("good\tnice soup\nbad\tcold soup\ngood\tfine", None, ["good", "bad", "good"]),
        ('label,review\n1,nice soup\n0,"cold soup"\n1,fine', None, [1, 0, 1]),
        ('1,"nice,\nhot"\n0,10\n1,"a ""b"""', ["nice,\nhot", "10", 'a "b"'], [1, 0, 1]),
        (
            "很好，不错,1\n太差，退了,0\n还行，便宜,1",
            ["很好，不错", "太差，退了", "还行，便宜"],
            [1, 0, 1],
        ),
        ("很好，不错\t1\n太差，退了\t0", ["很好，不错", "太差，退了"], [1, 0]),
        ('"open\t1\nno\t0\nshut"\t1', ['"open', "no", 'shut"'], [1, 0, 1]),
        (
            "id,text,类别\n1,很好,好评\n2,太差了,差评\n3,不错,好评",
            ["很好", "太差了", "不错"],
            ["好评", "差评", "好评"],
        ),
    ],
)
def test_sentences_in_their_usual_forms(write_file, text, sentences, labels):
    X, y = load_sentences(write_file(text))
    assert (X.tolist(), y.tolist()) == (sentences or ["nice soup", "cold soup", "fine"], labels)


def test_the_encoding_option(write_file):
    assert (
        load_csv(write_file(CLEAN.replace("cat", "猫").encode("gbk")), encoding="gbk").y[0] == "猫"
    )


def test_a_huge_file_is_rejected(write_file, monkeypatch):
    monkeypatch.setattr(grid, "MAX_FILE_BYTES", 10)
    with pytest.raises(ValueError, match="MAX_FILE_BYTES"):
        load_csv(write_file(CLEAN))


def test_sentences(write_file):
    text, y = load_sentences(write_file('text\tlabel\r\nSaid "no\t0\r\n\r\n很好\t1\r\nFine\t1\r\n'))
    assert (text.tolist(), y.tolist()) == (['Said "no', "很好", "Fine"], [0, 1, 1])
    with pytest.raises(ValueError, match="Line 2"):
        load_sentences(write_file("Good\t1\nNo label here\n"))
    with pytest.raises(ValueError, match="Line 2"):
        load_sentences(write_file("label,review\nl,Good\n0,Bad\n1,Fine\n0,Poor"))


@given(st.data())
@THOROUGH
def test_any_table_in_any_form_reads_back(tmp_path_factory, data):
    def draw_choice(*choices):
        return data.draw(st.sampled_from(choices))

    n, d = draw_choice(2, 3, 8), draw_choice(1, 2, 5)
    number = st.floats(-1e9, 1e9) | st.integers(-9999, 9999).map(lambda k: k / 100)
    X = data.draw(st.lists(st.lists(number, min_size=d, max_size=d), min_size=n, max_size=n))
    labels = draw_choice((0, 1), (-1, 1), ("cat", "big dog"), ("是", "否"))
    y, where, separator = (
        [draw_choice(*labels) for _ in X],
        draw_choice(*range(d + 1)),
        draw_choice(",", ";", "\t", " "),
    )
    point, header = draw_choice(".", ",") if separator == ";" else ".", draw_choice(True, False)
    rows = [[f"x{k}" for k in range(d)]] * header + [
        [repr(v).replace(".", point) for v in x] for x in X
    ]
    rows = [[*row[:where], label, *row[where:]] for row, label in zip(rows, ["kind"] * header + y)]
    text = io.StringIO(draw_choice("", "\ufeff") + draw_choice("", "Results\n\n") * header)
    text.seek(0, io.SEEK_END)
    style = {"quoting": draw_choice(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), "delimiter": separator}
    csv.writer(text, lineterminator=draw_choice("\n", "\r\n", "\n\n"), **style).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(text.getvalue().encode())
    table = load_csv(
        path, label=where, features=[*range(where), *range(where + 1, d + 1)], decimal=point
    )
    assert (table.X.tolist(), table.y.tolist()) == (X, y)


@given(st.text() | st.text('01.,;\t "\n\n\nae-?#'), st.sampled_from([None, True, False]))
@THOROUGH
def test_any_text_gives_a_table_or_our_own_error(tmp_path_factory, text, header):
    path = tmp_path_factory.getbasetemp() / "anything.csv"
    path.write_bytes(text.encode())
    try:
        table = load_csv(path, header=header)
    except ValueError as error:
        assert type(error) is FileError
        assert str(error)[0].isupper()
        assert str(error)[-1] in ".?"
    else:
        assert table.X.shape == (len(table.y), len(table.feature_names))
        assert table.X.size


def test_letter_case_is_merged_with_a_note_and_never_down_to_one_value(write_file):
    table = load_csv(write_file("gene,y\n" + "AA,0\nAa,1\naa,1\n" * 2), one_hot=True)
    assert table.feature_names == ["gene=AA", "gene=Aa", "gene=aa"]
    assert not table.notes
    assert table.X[:3].tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    table = load_csv(write_file(CLEAN.replace("41,cat", "41,CAT")))
    assert table.notes == ["In column 2 ('pet'), read 'CAT' as 'cat'."]


def test_long_codes_stay_apart(write_file):
    table = load_csv(write_file("code,y\n" + "1000001,0\n1000002,1\nnone,1\n" * 3), one_hot=True)
    assert table.feature_names == ["code=1000001", "code=1000002", "code=none"]


def test_a_class_of_one_row_is_named_with_its_line(write_file):
    table = load_csv(write_file("a,y\n1,0\n?,1\n5,1\n\n7,05\n2,0\n6,1\n"), drop_missing=True)
    assert table.notes[-1] == "Line 6, column 1 (from 0): '05' is a class of one row."


def test_arff_comments_escapes_and_declared_categories(write_file):
    text = "@relation r\n@attribute size {1,2,3}\n@attribute kg real\n@attribute class {a}\n@data\n"
    text += "1,5,'women\\'s' % don't\n2,6,men %x\n3,7,\"5% \\\"off\\\", men\"\n1,8,men\n"
    table = load_csv(write_file(text, "t.arff"), label=-1, one_hot=True)
    assert table.y.tolist() == ["women's", "men", '5% "off", men', "men"]
    assert table.feature_names == ["size=1", "size=2", "size=3", "kg"]
    assert table.X[1].tolist() == [0, 1, 0, 6]


@pytest.mark.parametrize(
    ("name", "reader"), [("a.MAT", "loadmat"), ("a.npy", "np.load"), ("a.npz", "np.load")]
)
def test_a_file_of_arrays_names_its_reader(write_file, name, reader):
    with pytest.raises(ValueError, match=f"{name[1:].lower()} format.*{reader}"):
        load_csv(write_file(b"PK\x03\x04\x93", name))


def read_with_proposed_options(path, **options):
    """Return the reader's question, and the table that its proposed answer gives."""
    with pytest.raises(FileError) as error:
        load_csv(path, **options)
    assert error.value.options
    return str(error.value), load_csv(path, **options | error.value.options)


def split_lines(text):
    return text.replace(" / ", "\n").replace("⇥", "\t")


@pytest.mark.parametrize(
    ("text", "feature_names", "y"),
    [
        (
            "x1,x2,smoker,class_id / 1.5,2.5,1,0 / 2.5,1.5,0,0 / 7.5,8.5,1,1 / 8.5,7.5,0,1",
            ["x1", "x2", "smoker"],
            [0, 0, 1, 1],
        ),
        ("NO,has_id,y / 12,0,a / 45,1,b / 33,1,a / 80,0,b", ["NO", "has_id"], list("abab")),
        ("No,kg,y / 1,5.5,a / 2,9.5,b / 3,4.5,a", ["kg"], list("aba")),
        ("kg,y / 1,Spam / 2,ham / 3,spam / 4,HAM", ["kg"], ["Spam", "ham", "Spam", "ham"]),
        ("kg,y / 1,No / 2,yes / 3,no", ["kg"], ["No", "yes", "No"]),
        ("0,0,0 / 0,1,1 / 1,0,1 / 1,1,1", ["column 0", "column 1"], [0, 1, 1, 1]),
    ],
)
def test_only_decisive_evidence_omits_or_merges(write_file, text, feature_names, y):
    table = load_csv(write_file(split_lines(text)))
    assert (table.feature_names, table.y.tolist()) == (feature_names, y)


def test_an_identifiers_name_above_repeated_values_is_a_question(write_file):
    rows = "".join(f"{k * 7 % 30},{k % 7}.5,{k % 2}\n" for k in range(60))
    question, table = read_with_proposed_options(write_file("user_id,kg,y\n" + rows))
    assert "suggests an identifier" in question
    assert table.feature_names == ["kg"]


@pytest.mark.parametrize("first_line", ["2,4,16", "2019,2020,label"])
@pytest.mark.parametrize("labels", ["0011", "aabb"])
def test_a_first_line_with_a_label_of_its_own_is_a_question(write_file, first_line, labels):
    rows = [f"{k}.5,{k * k}.5,{label}" for k, label in enumerate(labels)]
    question, table = read_with_proposed_options(write_file("\n".join([first_line, *rows])))
    assert "is a label that no other row has" in question
    assert "".join(map(str, table.y)) == labels


def test_a_header_or_units_row_with_a_label_of_the_data_is_not_dropped(write_file):
    with pytest.raises(FileError, match="also a value of its column"):
        load_csv(write_file(split_lines("4.5kg,cat / 3,dog / 5,cat / 9,dog")))
    with pytest.raises(FileError, match="'low' is not a number"):
        load_csv(write_file(split_lines("kg,pet / low,cat / 3,dog / 5,cat / 9,dog")))


@pytest.mark.parametrize("row_count", [4, 30])
@pytest.mark.parametrize("cell", ["${}.5", "{} 200", "{}%", "2020-01-{:02}"])
def test_one_hot_drops_no_column_unasked(write_file, cell, row_count):
    rows = [f"{cell.format(k + 1)},{k % 2}" for k in range(row_count)]
    with pytest.raises(FileError, match=r"is not a number: column 0 \('price'\) holds"):
        load_csv(write_file("\n".join(["price,y", *rows])), one_hot=True)


def test_codes_that_differ_only_in_case_are_a_question(write_file):
    path = write_file(split_lines("gene,y / AA,a / Aa,A / aa,b / BB,B"))
    question, table = read_with_proposed_options(path, one_hot=True)
    assert "'AA' and 'Aa' differ only in letter case" in question
    assert table.feature_names == ["gene=AA", "gene=Aa", "gene=aa", "gene=BB"]
    assert table.y.tolist() == list("aAbB")
    assert load_csv(path, one_hot=True, case_sensitive=False).y.tolist() == list("aabb")


@pytest.mark.parametrize("labels", ["001101", "nnppnp"])
def test_a_sentence_may_start_like_a_comment(write_file, labels):
    sentences = ["# awful", "#fail again", "#love it", "Good one", "Bad one", "Very fine"]
    rows = [f"{sentence}\t{label}" for sentence, label in zip(sentences, labels)]
    assert load_sentences(write_file("\n".join(["# a comment", *rows])))[0].tolist() == sentences


@pytest.mark.parametrize(
    "text",
    [
        "1.1 ⇥2.1 ⇥3.1  cat / 1.5 ⇥2.5  3.5  cat / 7.1 ⇥8.1 ⇥9.1  dog / 7.5 ⇥8.5 ⇥9.5  dog",
        "1.1⇥2.1⇥3.1⇥cat / 1.5⇥2.5 3.5 cat / 7.1⇥8.1⇥9.1⇥dog / 7.5⇥8.5⇥9.5⇥dog",
        "1.1 ⇥2.1 ⇥3.1  cat / 1.5 ⇥2.5 ⇥3.5  cat / 7.1 ⇥8.1 ⇥9.1  dog / 7.5 ⇥8.5 ⇥9.5  dog",
        "mass, tail, kind (cat is 0 and dog is 1) / 1.1 2.1 3.1 cat / 1.5 2.5 3.5 cat"
        " / 7.1 8.1 9.1 dog / 7.5 8.5 9.5 dog",
    ],
)
def test_mixed_whitespace_and_a_title_with_numbers(write_file, text):
    table = load_csv(write_file(split_lines(text)))
    assert table.X[:, 2].tolist() == [3.1, 3.5, 9.1, 9.5]
    assert table.y.tolist() == ["cat", "cat", "dog", "dog"]


def test_a_label_after_a_space_is_rejected_with_its_cause(write_file):
    with pytest.raises(FileError, match="A space cannot separate a label"):
        load_sentences(write_file(split_lines("Pos warm room, kind staff / Neg the lift broke")))


@pytest.mark.parametrize("template", ['"{}",1\nbad,0\nfine,1', "{}\t1\nbad\t0\nfine\t1"])
def test_a_very_long_cell_is_valid(write_file, template):
    sentence, limit = "so good " * 20_000 + "really", csv.field_size_limit()
    assert load_sentences(write_file(template.format(sentence)))[0][0] == sentence
    assert csv.field_size_limit() == limit


def write_arff(write_file, types, rows):
    attributes = [f"@attribute a{index} {name}" for index, name in enumerate(types)]
    return write_file("\n".join(["@relation r", *attributes, "@data", *rows]), "t.arff")


def test_arff_follows_wekas_specification(write_file):
    path = write_arff(write_file, ["string", "{0,1}"], [r"'good\nphone',1", r"'a\tb',0"])
    assert load_sentences(path)[0].tolist() == ["good\nphone", "a\tb"]
    rows = ["950\tNA\tx", "1.250 , EU\tX", "?,NA,x"]
    path = write_arff(write_file, ["real", "{NA,EU}", "{x,X}"], rows)
    table = load_csv(path, one_hot=True, drop_missing=True)
    assert table.X.tolist() == [[950, 0, 1], [1.25, 1, 0]]
    assert table.y.tolist() == ["x", "X"]


@pytest.mark.parametrize(("row", "name"), [("{0 1, 1 a}", "sparse"), ("1,a,{5}", "weighted")])
def test_sparse_and_weighted_arff_rows_are_rejected_by_name(write_file, row, name):
    with pytest.raises(FileError, match=f"Line 6 is a {name} ARFF row"):
        load_csv(write_arff(write_file, ["real", "{a,b}"], ["2,b", row]))


@pytest.mark.parametrize("cell", ["{}%", "${}.50", "3 {:03}", "€ {}", "{}％", "{} kg", "USD {}.5"])
def test_repeated_numbers_with_symbols_are_not_categories(write_file, cell):
    rows = [f"{cell.format(k % 12)},{k % 5},{k % 2}" for k in range(100)]
    path = write_file("\n".join(["price,a,y", *rows]))
    question, table = read_with_proposed_options(path, one_hot=True)
    assert "('price') holds numbers with spaces or symbols" in question
    assert table.feature_names == ["a"]


@pytest.mark.parametrize("cells", ["0 1 2 3+", "10-19 20-29 30-39", "3G 4G 5G", "T1 T2 T3"])
def test_categories_may_have_digits(write_file, cells):
    rows = [f"{cell},{k % 2}" for k, cell in enumerate(cells.split() * 9)]
    table = load_csv(write_file("\n".join(["a,y", *rows])), one_hot=True)
    assert table.feature_names == [f"a={cell}" for cell in cells.split()]


@pytest.mark.parametrize("name", ["S.No", "Roll No", "number", "hours"])
def test_the_proposed_answer_skips_a_column_that_counts(write_file, name):
    rows = "".join(f"{k + 1},{k * k % 7},{k // 50}\n" for k in range(100))
    _, table = read_with_proposed_options(write_file(f"{name},kg,y\n{rows}"))
    assert table.feature_names == ["kg"]


@pytest.mark.parametrize(
    "X",
    [
        np.random.RandomState(0).rand(9, 4),
        np.random.RandomState(0).rand(9, 1),
        np.random.RandomState(0).randint(0, 9, (9, 3)),
        np.array([[0, 0], [0, 1], [1, 0], [1, 1]]),
    ],
)
def test_the_header_of_a_frame_joined_to_a_series_is_not_a_sample(write_file, X):
    frame = pd.concat([pd.DataFrame(X), pd.Series(np.arange(len(X)) % 2)], axis=1)
    question, table = read_with_proposed_options(write_file(frame.to_csv(index=False)))
    assert question.startswith("Line 1 may be names or data")
    assert np.array_equal(table.X, X)


def test_rows_that_are_sorted_by_a_first_column_of_words(write_file):
    rows = [f"{('well', 'ill')[k // 30]},{k % 7},{k % 5},{('no', 'yes')[k % 2]}" for k in range(60)]
    question, table = read_with_proposed_options(write_file("\n".join(rows)))
    assert question.startswith("The rows are sorted by the first column")
    assert set(table.y) == {"well", "ill"}


def test_an_error_opens_with_its_cause(write_file):
    with pytest.raises(FileError, match=r"^Line 3, column 1"):
        load_csv(write_file(CLEAN.replace(",2,", ",?,")))


def test_a_full_width_comma_inside_a_quoted_cell_stays_text(write_file):
    sentences = ["很好，\n不错，再买\n真的，好", "太差", "还行", "退了", "便宜"]
    text = "".join(f'"{sentence}",{k % 2}\n' for k, sentence in enumerate(sentences))
    assert load_sentences(write_file(text))[0].tolist() == sentences


@pytest.mark.parametrize("zero", ["0", "-1"])
def test_one_column_per_class_does_not_become_features_in_silence(zero, write_file):
    targets = "1,Z,Z", "Z,1,Z", "Z,Z,1"
    path = write_file("".join(f"{k}.5,{targets[k % 3]}\n" for k in range(9)).replace("Z", zero))
    with pytest.raises(FileError, match="last 3 columns look like one column per class") as error:
        load_csv(path)
    assert load_csv(path, **error.value.options).X.shape == (9, 1)
    assert "one column per class" in load_csv(path, label=2).notes[0]


@pytest.mark.parametrize("cell", ['"[0.{0}, 2, 3]"', '"({0}.5, 1)"', "1{0} 20 30 40 50 60"])
def test_a_list_of_numbers_is_not_a_sentence(cell, write_file):
    path = write_file("pixels,label\n" + "".join(f"{cell.format(k)},{k % 2}\n" for k in range(12)))
    with pytest.raises(FileError, match=r"column 0 .* holds lists of numbers\. Split it"):
        load_csv(path)


@pytest.mark.parametrize("first_line", ["3", "2 2 3", "3,2"])
def test_a_line_that_counts_the_rows_is_skipped_with_a_note(first_line, write_file):
    table = load_csv(write_file(first_line + "\n" + CLEAN.partition("\n")[2]))
    assert table.X.tolist() == X
    assert table.notes == [f"Skipped line 1, which counts the rows: {first_line!r}."]
    with pytest.raises(FileError, match="wrong number of cells"):
        load_csv(write_file("7,2\n" + CLEAN.partition("\n")[2]))


def test_an_empty_last_column_gets_a_note(write_file):
    [note] = load_csv(write_file("0,0,\n0,1,\n1,0,\n1,1,\n")).notes
    assert note == "Left out column 2, the last: it is empty. So the label is column 1."


def test_a_quote_inside_a_cell_with_full_width_commas(write_file):
    table = load_csv(write_file('kg，screen\n4.5，27"\n3，24"\n5，27"\n2，24"\n'))
    assert table.y.tolist() == ['27"', '24"', '27"', '24"']
