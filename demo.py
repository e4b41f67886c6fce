"""Train a perceptron, show its first steps, report the result and save the figures.  [A 4; B 4]

    python demo.py                    article A, from start to end
    python demo.py --iris             article B's Iris example
    python demo.py FILE               your own table. The label is its last column
    python demo.py FILE --sentences   sentences, each with a label

After `pip install`, the command is `perceptron`.
"""

import sys
from argparse import Namespace

from perceptron_lab.cli import arguments, console
lazy from perceptron_lab import deploy, plotting
lazy from perceptron_lab.cli import data, figures, models, report


def run_demo(args: Namespace) -> None:
    """The whole demo. Each step is a function in perceptron_lab/cli."""
    arguments.check_arguments(args)
    if args.save:
        deploy.check_replaceable(args.save)

    # 1. Load the data: the training set, and then any test set.
    datasets, classes = data.load_datasets(args)
    model = models.create_model(args, datasets[0], classes)
    datasets = data.split_dataset(args, datasets)
    transformed_datasets, scaler = data.transform_datasets(args, datasets)
    training_set = transformed_datasets[0]
    report.print_data_summary(transformed_datasets, classes)

    # 2. Train.
    fit_options = {"classes": classes} | models.choose_initial_weights(args, model)
    requested_epochs = model.max_iter
    models.limit_epochs(args, model, training_set)
    report.print_first_steps(args, model, training_set, fit_options)
    history = plotting.record(model, training_set.X, training_set.y, **fit_options)

    # 3. Report.
    report.print_outcome(args, model, history, requested_epochs)
    report.print_results(args, model, transformed_datasets)
    report.print_diagnosis(args, model, training_set)

    # 4. Save the model and the figures.
    if args.save:
        deploy.save(models.export_model(model, datasets[0], scaler), args.save)
        console.print_text(f"Saved {args.save}")
    if not args.no_figures:
        figures.save_figures(args, model, training_set, history)


def main(argv: list[str] | None = None) -> None:
    """Run the command. Invalid input ends in one message, and exit status 1.

    >>> main(["--iris", "--no-figures"])  # doctest: +ELLIPSIS
    Article B's Iris: setosa is +1, and versicolor is -1.
    Data: 70 samples of 2 features for training, and 30 for testing.
    ...
    Held-out accuracy: 100.0% (30 of 30).
    """
    args = arguments.parse_arguments(argv, __doc__)
    console.configure_stdout()
    try:
        run_demo(args)
    except (ValueError, OSError, MemoryError) as error:
        message = f"error: {error}"
        if isinstance(error, arguments.UsageError) and error.changes:
            message += f"\nTry: {arguments.format_command(args, error.changes)}"
        sys.exit(console.escape_lines(message))
    except KeyboardInterrupt:
        sys.exit("\nStopped.")


if __name__ == "__main__":
    main()
