"""The demo, as a user runs it."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from perceptron_lab import datasets, demo, deploy, reader
from perceptron_lab.cli import arguments, models
from perceptron_lab.cli.console import quote_for_powershell
from perceptron_lab.perceptron import Perceptron

PETS = "Id,kg,cm,pet\n1,4,30,cat\n2,30,60,dog\n3,5,25,cat\n4,25,70,dog\n5,900,150,cow\n"


def parse_try_command(message):
    """Return the arguments of the `Try:` command that ends `message`, or None."""
    heading, _, command = message.splitlines()[-1].partition(" ")
    if heading != "Try:":
        return None
    interpreter, script, *arguments = shlex.split(command, posix=os.name != "nt")
    assert Path(interpreter).samefile(sys.executable)
    assert Path(script).samefile(demo.__file__)
    return [argument.strip('"') for argument in arguments]


@pytest.fixture
def run_demo(capsys, tmp_path, monkeypatch):
    """A function that runs the demo and returns its output. It also runs any `Try:` command."""
    monkeypatch.chdir(tmp_path)

    def run_try_command(message):
        if arguments := parse_try_command(message):
            demo.main([*arguments, "--no-figures"])
            assert "Training accuracy" in capsys.readouterr().out

    def run_demo(flags, *arguments, figures=False):
        try:
            demo.main([*arguments, *flags.split(), *([] if figures else ["--no-figures"])])
        except SystemExit as error:
            if isinstance(error.code, str):
                run_try_command(error.code)
            raise
        output = capsys.readouterr().out
        run_try_command(output)
        return output

    return run_demo


def test_the_walk_through_article_a(run_demo):
    assert "makes 0 updates" in (text := run_demo(""))
    assert "7 epochs and 21 updates" in text
    saved = re.findall(r"Saved (.*)", run_demo("--learning-rate 0.1 --out a/b", figures=True))
    assert sorted(map(Path, saved)) == sorted(Path("a/b").iterdir())
    assert len(saved) == 4


def test_li_hangs_example_from_a_file(run_demo, write_file):
    text = run_demo(
        "--init-scale 0 --learning-rate 1 --margin 0", write_file("3 3 1\n4 3 1\n1 1 -1\n")
    )
    assert "7 updates" in text
    assert "w = (1, 1), b = -3" in text
    assert re.search(r"1 +2 +\(1, 1\) +-1 +7 +wrong +\(2, 2\) +0\n", text)


@pytest.mark.parametrize("model", arguments.MODEL_NAMES)
def test_every_model_learns_iris(run_demo, model):
    text = run_demo(f"--iris --standardise --model {model}")
    assert int(re.search(r"Held-out .*\((\d+) of 30", text)[1]) >= 29


def test_choosing_classes_and_a_test_file(run_demo, write_file):
    text = run_demo("--classes DOG cat", write_file(PETS))
    assert "name of an identifier" in text
    assert "Left out 1 sample " in text
    assert "'cat' as +1" in text
    write_file("CM,kg,pet\n26,4,CAT\n65,28,Dog\n140,800,cow\n", "test.csv")
    assert "(3 of 3)" in run_demo(
        "--positive cat --standardise --model svm --test test.csv", write_file(PETS)
    )
    write_file("kg,cm,pet\n1,2,hen\n1,3,cat", "test.csv")
    with pytest.raises(SystemExit, match="label 'hen'"):
        run_demo("--positive cat --test test.csv", write_file(PETS))


def test_a_standardised_model_is_saved_for_raw_samples(run_demo):
    run_demo("--iris --standardise --model logistic --save m.npz")
    assert deploy.load("m.npz").score(*datasets.iris()) == 1


def test_failure_is_diagnosed(run_demo, write_file):
    assert "not separable" in run_demo("", write_file("0,0,0\n0,1,1\n1,0,1\n1,1,0\n"))
    for rows, flag in [
        ("101,0\n102,1\n", "--standardise"),
        ("1,0\n2,0\n3,1\n4,1\n5,0\n", "--model pocket"),
    ]:
        text = run_demo("--max-iter 50", write_file(rows))
        assert flag in text.splitlines()[-1]
        assert text.splitlines()[-2].startswith("Fix:")
        assert "import" not in text
        assert "Training accuracy" in run_demo("", *parse_try_command(text))


def format_table(header, row, n=12):
    return "\n".join([header, *map(row, range(n))]).strip()


REVIEWS = [f"{('an awful', 'a lovely')[k % 2]} bowl of soup number{k}" for k in range(12)]
TWO_TRIES = {  # each file, and what the second try must print
    "label first": ("label,a,smoker\n0,1,1\n0,2,0\n1,7,1\n1,8,0", "'label'.*Features: a, smoker"),
    "Chinese label": ("类别,a,b\n0,1,1\n0,2,0\n1,7,1\n1,8,0", "'类别'.*Features: a, b"),
    "continuous last": (
        "1,0.5,1.5\n-1,2.5,0.1\n1,0.2,3.3",
        "column 0\nFeatures: column 1, column 2",
    ),
    "constant last": (
        format_table("", lambda k: f"{k % 3},{k % 3 * 9 + k},0"),
        "column 0\n.*Confusion",
    ),
    "long numbers": (
        format_table("", lambda k: f"{842302 + k * 7919 % 997},{'MB'[k % 2]},{k % 2 + k / 99}"),
        "column 1\nFeatures: column 2\n",
    ),
    "everything at once": (
        format_table(
            "kind,home,kg,day,sex",
            lambda k: f"{'ab'[k % 2]},{'pqr'[k % 3]},{k % 2}.5,1/{k}/20,{'mf'[k // 6] * (k != 3)}",
        ),
        "'kind'.*Features: home=p, home=q, home=r, kg, sex=f, sex=m\n.*11 samples",
    ),
    "only words": (
        format_table("sky,wind,play", lambda k: f"{'ab'[k % 2]},{'cde'[k % 3]},{'ny'[k % 2]}"),
        "'play'.*sky=a, sky=b, wind=c, wind=d, wind=e\n.*12 samples",
    ),
    "a line break": (
        format_table("note,a,y", lambda k: f'"call\nnumber {k} soon",{k % 2 * 3},{k % 2}'),
        "Features: a\n.*12 samples",
    ),
    "codes among numbers": (
        format_table("ticket,a,y", lambda k: f"{'A/' * (k % 3 == 0)}{k * 37},{k % 2},{k % 2}", 24),
        "Features: a\n",
    ),
    "two values first": (
        format_table("kind,a,home", lambda k: f"{'pe'[k % 2]},{k % 2 * 5},{'gmu'[k % 3]}"),
        "Label: column 0 .*100.0%",
    ),
    "sorted by the first": (
        format_table("", lambda k: f"{k // 20},{k // 20},{k % 3 // 2},{k % 2}", 40),
        "Label: column 0\n.*100.0%",
    ),
    "a feature that counts": (
        format_table("hours,sleep,passed", lambda k: f"{k + 1},{k * k % 5},{k // 6}"),
        "Features: sleep\n",
    ),
    "row numbers with no name": (
        format_table("", lambda k: f"{k + 1},{k * k % 5},{k // 6}"),
        "Features: column 1\n",
    ),
    "mostly missing": (
        format_table("a,b,y", lambda k: f"{k % 2},{'7' * (k == 1)},{k % 2}"),
        "a\n.*12 samples",
    ),
    "thousands with commas": ("income;y\n1,250;1\n950;0\n12,400;1", r"\(1250\)|\(950\)"),
    "thousands with dots": ("income;y\n1.250;1\n950;0\n12.400;1", r"\(1250\)|\(950\)"),
    "both marks": ('a,y\n"1,250.5",1\n-3,0\n"2,000.5",1', "3 samples of 1 feature "),
    "pandas, two columns": ("0,1\n0.5,0\n1.5,1", "2 samples"),
    "pandas, three columns": ("0,1,2\n5,3,0\n7,1,1", "2 samples"),
    "not pandas": ("0,1\n1,0\n2,0\n-1,1", "4 samples"),
    "sentences": (
        format_table("", lambda k: f"{('bad', 'good')[k % 2]}\t{REVIEWS[k]}"),
        "Sentences: column 1.*'good': [^\n]*lovely",
    ),
    "many columns": (
        format_table(
            "stars,title,body,useful", lambda k: f"{k % 2},t{k} x y,{REVIEWS[k] * 3},{k // 9}"
        ),
        "'stars'.*Sentences: body",
    ),
}


@pytest.mark.parametrize("name", TWO_TRIES)
def test_the_second_try_works(run_demo, write_file, name):
    text, expected = TWO_TRIES[name]
    with pytest.raises(SystemExit) as error:
        run_demo("--max-iter 20 --init-scale 0", write_file(text, "my data's.csv"))
    assert re.search(expected, run_demo("", *parse_try_command(str(error.value))), re.DOTALL)


@pytest.mark.parametrize("flags", ["--model pocket", "--margin 0", "--split 0.4 --test table.csv"])
def test_flags_that_do_not_fit_get_a_command_too(run_demo, write_file, flags):
    with pytest.raises(SystemExit) as error:
        run_demo(flags + " --max-iter 9", write_file(PETS))
    assert "Training accuracy" in run_demo("", *parse_try_command(str(error.value)))


def test_the_command_runs_in_a_shell_whose_output_has_no_chinese(write_file):
    path = write_file("类别,a,b\n是,1,1\n是,2,0\n否,7,1\n否,8,0", "a b.csv")
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "capture_output": True}
    first = subprocess.run([sys.executable, demo.__file__, path, "--no-figures"], **options)
    command = first.stderr.decode().splitlines()[-1].removeprefix("Try: ").removeprefix("& ")
    assert b"100.0%" in subprocess.run(command, shell=True, check=True, **options).stdout


def test_three_classes(run_demo, write_file):
    rows = "0,0,a\n0,1,a\n9,0,b\n0,9,c\n"
    write_file("9,0,a\n0,0,a\n0,9,c\n", "test.csv")
    text = run_demo("--label -1 --test test.csv --standardise --save m.npz", write_file(rows))
    assert text.split("prediction.")[1].split()[:15] == list("abca110b000c001")
    assert deploy.load("m.npz").predict([[9, 0], [0, 9]]).tolist() == ["b", "c"]
    with pytest.raises(SystemExit, match="measurements"):
        run_demo("--label 0", write_file(format_table("", lambda k: f"{k}.5,{k % 5},{k % 2}")))


@pytest.mark.parametrize(
    ("d", "classes", "files"),
    [
        (3, 2, "boundary plane weights"),
        (4, 2, "projection weights"),
        (64, 3, "projection weight_images"),
    ],
)
def test_the_figures_fit_the_data(run_demo, d, classes, files):
    X = np.random.RandomState(0).rand(6, d)
    np.savetxt("t.csv", np.column_stack([X, np.arange(6) % classes]))
    run_demo("t.csv --max-iter 5", figures=True)
    assert {path.stem for path in Path("figures").iterdir()} == {"errors", *files.split()}


def test_a_run_has_no_side_effects(run_demo):
    Path("figures").mkdir()
    Path("figures/learning.gif").write_text("the first run's")
    state = np.random.get_state()[1].tolist()
    with plt.rc_context():
        plt.switch_backend("svg")
        figure = plt.figure()
        try:
            run_demo("--model mlp", figures=True)
            assert plt.get_backend() == "svg"
            assert plt.get_fignums() == [figure.number]
        finally:
            plt.switch_backend("Agg")
    assert state == np.random.get_state()[1].tolist()
    assert sorted(path.name for path in Path("figures").iterdir()) == ["learning.gif", "run-2"]
    assert sorted(path.stem for path in Path("figures/run-2").iterdir()) == ["boundary", "errors"]


def test_saving_keeps_names_and_replaces_no_data(run_demo, write_file):
    np.savez("data.npz", X=[1])
    with pytest.raises(SystemExit, match="not a saved model"):
        run_demo("--positive cat --save data.npz", write_file(PETS))
    run_demo("--positive cat --standardise --save m.npz", write_file(PETS))
    with pytest.raises(ValueError, match="in order"):
        deploy.load("m.npz").predict(pd.DataFrame({"cm": [30], "kg": [4]}))


def test_a_test_file_gets_the_training_columns(run_demo, write_file):
    write_file("y,column b,column a,colour\n1,0,9,RED\n0,9,0,pink\n", "test.csv")
    rows = "colour,column a,column b,y\nred,9,0,1\nblue,0,9,0\ngreen,8,1,1\n"
    assert "Held-out accuracy: 100.0%" in run_demo("--one-hot --test test.csv", write_file(rows))
    write_file("colour,column a,y\nred,9,1\nred,0,0\n", "test.csv")
    with pytest.raises(SystemExit, match="test file: No columns match 'column b'"):
        run_demo("--one-hot --test test.csv", write_file(rows))


def test_sentences_and_their_copies(run_demo, write_file):
    lines = [f"{('awful', 'lovely')[k % 2]} item{k}\t{k % 2}" for k in range(40)]
    assert "weight for 1: lovely" in run_demo(
        "--sentences --margin 0.05", write_file("\n".join(lines))
    )
    labels = np.random.RandomState(0).randint(0, 2, 100)
    copies = [f"{word}{k}\t{y}" for k, y in enumerate(labels) for word in ("item", "ITEM", "Item")]
    text = run_demo("--sentences", write_file("\n".join(copies)))
    assert float(re.search(r"Held-out accuracy: (.*)%", text)[1]) < 70  # a leak would give 90


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("nothing.csv", "No such file"),
        ("table.csv --model svm", "--classes A B"),
        ("table.csv --positive hen", "No row has the label 'hen'"),
        ("table.csv --label tail", "No columns match 'tail'"),
        ("table.csv --classes cat CAT", "two labels"),
        ("table.csv --positive cat --split 7", "one set empty"),
        ("table.csv --positive cat --save table.csv", "ends in .npz"),
        ("table.csv --test table.csv --split 0.3", "cannot be combined"),
        ("--out table.csv", "is a file"),
        ("--learning-rate 0", "learning_rate must be"),
        ("--model svm --margin 1", "--model svm has no option --margin"),
        ("--model mlp --save m.npz", "needs a linear model"),
        ("--model svm --table", "does not visit samples"),
        ("--label 0", "needs a FILE"),
    ],
)
def test_a_usage_error_gets_one_message(run_demo, write_file, flags, message):
    write_file(PETS)
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        run_demo(flags)


def write_noisy_file(n, d=3, name="t.csv"):
    X, y, _, _ = datasets.separable(n, d)
    y[::7] *= -1
    np.savetxt(name, np.column_stack([X * 10 + 100, y]), "%.5g", ",")


@pytest.mark.parametrize(
    "more", ["", "--positive -1 --seed 4 --margin 0", "--standardise --split .3"]
)
def test_the_try_command_gives_the_accuracy_that_was_promised(run_demo, more):
    write_noisy_file(150)
    text = run_demo(f"t.csv --max-iter 30 {more}")
    promised = re.search(r"training accuracy of (.*%)", text)[1]
    assert f"Training accuracy: {promised}" in run_demo("", *parse_try_command(text))


def test_the_baseline_comes_from_the_training_samples(run_demo, write_file):
    write_file("0,a\n1,b\n5,b\n6,b\n7,b\n", "test.csv")
    text = run_demo("--test test.csv --max-iter 9", write_file("0,a\n1,a\n2,a\n5,b\n"))
    assert "Training baseline: 75.0%, by always predicting 'a'" in text
    assert "baseline: 20.0%" in text


def test_the_work_is_limited_unless_you_ask_for_more(run_demo, monkeypatch):
    write_noisy_file(150)
    monkeypatch.setattr(models, "TRAINING_WORK", 5000)
    text = run_demo("t.csv")
    epochs = int(re.search(r"Stopped after (\d+) epochs", text)[1])
    assert epochs < 50
    assert "To continue, add --max-iter 1000" in text
    assert (
        text.replace(re.search("The demo stopped.*\n", text)[0], "").split("Cause")[0]
        == (run_demo(f"t.csv --max-iter {epochs}").split("Cause")[0])
    )
    assert "after 90 epochs" in run_demo("t.csv --max-iter 90")


def test_the_whole_table_and_the_updates_of_a_batch(run_demo):
    assert "after 20 visits. To see all of it, add --table." in run_demo("")
    assert "Passes: 7. Visits: 448. Updates: 21." in run_demo("--table")
    epochs, updates = re.search(
        r"(\d+) epochs and (\d+) updates", run_demo("--model batch")
    ).groups()
    assert int(updates) == int(epochs) - 1


def test_the_scaler_never_sees_the_test_samples(run_demo, write_file):
    write_file("1000,1\n2000,1\n", "test.csv")
    text = run_demo("--standardise --test test.csv --init-scale 0", write_file("10,-1\n30,1\n"))
    assert re.search(r"1 +0 +\(-1\) +-1 ", text)
    assert "Held-out accuracy: 100.0%" in text


def test_a_new_category_is_all_zeros_with_a_note(write_file):
    train = write_file("colour,y\nblue,0\nred,1\nblue,0\nred,1\n")
    test = write_file("colour,y\npink,0\nRED,1\n", "test.csv")
    _, data = reader.read_datasets(train, reader.Options(one_hot=True, header=True), test)
    assert data.X.tolist() == [[0, 0], [0, 1]]
    assert "did not have 'pink' in column 0" in data.notes[0]


def test_labels_that_differ_only_in_case_stay_apart(run_demo, write_file):
    assert "'AA' as +1" in run_demo("--classes Aa AA", write_file("x,y\n0,Aa\n5,AA\n1,Aa\n6,AA\n"))


def test_x_and_y_in_two_files(run_demo, write_file, capsys):
    X, y = write_file("0.5,1.5\n2.5,0.1\n0.2,3.3\n", "X.csv"), write_file("1\n-1\n1\n", "y.csv")
    for path in (X, y):
        with pytest.raises(SystemExit, match=r"y = np\.loadtxt"):
            run_demo("", path)
    with pytest.raises(SystemExit):
        run_demo("", X, y)
    scope = {"np": np}
    exec("\n".join(re.findall(r"\w = np.*", capsys.readouterr().err)), scope)
    assert (scope["X"].shape, scope["y"].tolist()) == ((3, 2), [1, -1, 1])


def test_powershell_keeps_text_as_text():
    words = ["python", "sales$2024.csv", "--positive", "$50K+", "--label=-a.b", "it’s", "a`b"]
    expected = "python 'sales$2024.csv' --positive '$50K+' '--label=-a.b' 'it’’s' 'a`b'"
    assert quote_for_powershell(words) == expected


def test_a_misspelt_choice_gets_a_suggestion(run_demo, capsys):
    with pytest.raises(SystemExit):
        run_demo("--order shufle")
    assert "maybe you meant 'shuffle'" in capsys.readouterr().err


def test_control_characters_from_a_file_are_escaped(run_demo, write_file):
    rows = "\x1b[2Jkg,y\n" + "1,\x1b[31ma\n5,b\x07\n9,c\x9b\n" * 2
    path = write_file(rows)
    with pytest.raises(SystemExit) as error:
        run_demo("--model svm", path)
    output = run_demo("--max-iter 3", path) + str(error.value)
    assert r"\x1b[31ma" in output
    assert output.replace("\n", "").isprintable()


def test_a_saved_scaler_does_not_magnify_rounding_error(run_demo, write_file):
    run_demo("--standardise --save m.npz", write_file(f"-2,.3,0\n-1,.3,0\n1,{0.1 + 0.2},1\n2,.3,1"))
    assert deploy.load("m.npz").predict([[-2, 0.301], [2, 0.299]]).tolist() == [0, 1]


def test_a_test_files_code_is_not_matched_in_another_case(run_demo, write_file):
    write_file("kg,y\n1,A\n5,b\n", "test.csv")
    with pytest.raises(SystemExit, match="test file has the label 'A'"):
        run_demo("--test test.csv", write_file("kg,y\n1,a\n5,b\n"))


@pytest.mark.parametrize("gate", ["0001", "0110"])
def test_the_table_ends_at_the_final_weights(run_demo, write_file, gate):
    rows = [f"{k // 2 * 0.3},{k % 2 * 0.7},{label}" for k, label in enumerate(gate)]
    flags = "--table --init-scale 0 --learning-rate 0.1 --max-iter 9 --margin 0"
    text = run_demo(flags, write_file("\n".join(rows)))
    w, b = re.findall(r"wrong +(\(.*\)) +(.*)", text)[-1]
    assert f"w = {w}, b = {b}\n" in text


def test_one_update_is_singular(run_demo, write_file):
    output = run_demo("--init-scale 0", write_file("x,label\n2,1\n-3,0\n"))
    assert "Converged after 2 epochs and 1 update." in output


@pytest.mark.parametrize("text", ["kg,cm\n4.5,30\n3.5,20\n", "6,4.5,30\n7,3.5,20\n"])
def test_a_test_file_with_no_labels_is_told_so(text, run_demo, write_file):
    with pytest.raises(SystemExit, match="no label column"):
        run_demo("", write_file(PETS), "--test", write_file(text, "test.csv"))


def test_the_demo_trains_with_an_edited_loop(run_demo, monkeypatch):
    learn = Perceptron.learn
    monkeypatch.setattr(Perceptron, "learn", lambda *arguments: learn(*arguments))
    output = run_demo("")
    assert "model.learn is edited" in output
    assert "Training accuracy: 100.0%" in output
