"""Find a probe that a program fails, and state what its trace shows about the cause."""

import ast
from dataclasses import dataclass

import numpy as np

from . import probes
from .contract import create_contract_error
from .execution import Execution
from .probes import INSEPARABLE, INTEGER_PROBES, MAIN_PROBES, THREE_FEATURES, TIE_PROBES, Probe
from .rule import DIRECTION_CAUSES, CheckedUpdate, Fault, fits_all_updates
from .source import format_line_number, has_counter, has_exit
from .trials import RULE_PROBES, Interpretation, Trials

MAX_FAILED_PROBES = 8  # the search for a specific fault stops after this many


@dataclass
class FaultFinder:
    trials: Trials
    interpretation: Interpretation

    def get_execution(self, probe: Probe) -> Execution:
        return self.trials.run_probe(probe, self.interpretation.convention).execution

    def list_updates(self, probe: Probe) -> list[CheckedUpdate]:
        return self.trials.list_updates(probe, self.interpretation)

    def list_complete_updates(self, probe: Probe) -> list[CheckedUpdate]:
        """An exception may have interrupted the last update."""
        trace = self.trials.run_probe(probe, self.interpretation.convention, trace=True)
        return self.list_updates(probe)[: -1 if trace.execution.exception else None]

    def can_learn(self, probe: Probe) -> bool:
        return self.trials.can_learn(probe, self.interpretation)

    def find_failure(self) -> tuple[Probe, Fault] | None:
        """Return the first failed probe with a specific fault, or else any that fails."""
        trials, failed_probes = self.trials, []
        initial_line_count = trials.total_line_count
        all_probes = probes.generate_random_probes() + MAIN_PROBES + TIE_PROBES
        if not self.get_execution(MAIN_PROBES[0]).result:  # then there is no result to judge
            all_probes = MAIN_PROBES[:1]
        for probe in dict.fromkeys(all_probes):
            line_budget = initial_line_count + (1_500_000 if probe in TIE_PROBES else 200_000)
            if probe not in MAIN_PROBES and trials.total_line_count > line_budget:
                continue
            if self.needs_more_lines(probe):
                trials.extend_limit(probe, self.interpretation.convention)
            if trials.find_errors(probe, self.interpretation) != []:
                failed_probes.append(probe)
                if fault := self.find_fault(probe, failed_probes):
                    return probe, fault
                if len(failed_probes) == MAX_FAILED_PROBES:
                    break
        stuck_probes = [probe for probe in failed_probes if not self.can_learn(probe)]
        for probe in stuck_probes:  # repeated rows show the updates that a short run would hide
            is_short = self.get_execution(probe).line_counts.total() < 100
            if is_short and trials.find_errors(3 * probe, self.interpretation):
                if fault := self.find_fault(3 * probe, [probe]):
                    return 3 * probe, fault
        if failed_probes:
            probe = (stuck_probes or failed_probes)[0]
            return probe, self.diagnose_early_stop(probe)
        for probe in INTEGER_PROBES:  # these take up to 10 epochs, so fewer is not a limit
            if self.needs_more_lines(probe):
                trials.extend_limit(probe, self.interpretation.convention)
            if trials.find_errors(probe, self.interpretation) != []:
                fault = self.find_fault(probe, [probe]) or self.diagnose_early_stop(probe)
                if fault.ok is False:
                    return probe, fault
        if self.get_execution(THREE_FEATURES).result and not self.can_learn(THREE_FEATURES):
            text = "It is correct with two features. With three, it neither learns nor raises."
            return THREE_FEATURES, Fault("it ignores a third feature", text, ok=None)
        return None

    def needs_more_lines(self, probe: Probe) -> bool:
        """A stopped run may only be slow, unless an update is faulty in a loop with no counter."""
        execution = self.get_execution(probe)
        loop = execution.find_running_loop(self.trials.source)
        if loop and not has_counter(loop[1]):
            return not any(update.fault for update in self.list_updates(probe))
        return execution.is_stopped

    def find_fault(self, probe: Probe, failed_probes: list[Probe]) -> Fault | None:
        execution, trials = self.get_execution(probe), self.trials
        for update in self.list_complete_updates(probe):
            # An unusual update, as with a margin or in Adaline, is no fault if more passes suffice.
            is_reset = update.update.is_b_reset or not update.update.after[:2].any()
            if update.fault and (is_reset or not all(map(self.can_learn, failed_probes))):
                return self.confirm_fault(update.fault, update, probe)
        if execution.has_failed_to_draw:
            problem = f"It raises {execution.exception} at a line that draws or waits, which check "
            raise create_contract_error(trials.trainer, problem + "disables. Remove that line.")
        if execution.exception:
            return Fault("a crash", execution.exception, execution.exception_location)
        if execution.is_stopped:
            return self.diagnose_stopped_run(execution)
        if trials.find_errors(probe, self.interpretation) is None:
            if trials.run_probe(probe, self.interpretation.convention).has_returned_weights():
                return None  # this interpretation is that of the runs that never returned
            problem = f"No w and b are in {execution.result[0]!r:.60}."
            raise create_contract_error(trials.trainer, problem)
        weights = trials.get_weights(probe, self.interpretation)
        if weights is None or probes.find_errors(weights, probe):
            return None
        return Fault("predict disagrees", "w and b separate the rows, but predict does not.")

    def confirm_fault(self, fault: Fault, update: CheckedUpdate, probe: Probe) -> Fault:
        """Keep the cause only if it fits every trace, and the line only if it did the work."""
        trials, source = self.trials, self.trials.source
        all_updates = [*self.list_updates(probe)]  # the report lists these
        all_updates += [*self.list_complete_updates(each) for each in RULE_PROBES]
        if not fits_all_updates(fault, all_updates):
            text = "Other updates differ from the rule in other ways, or follow it. Check that "
            text += "each sample keeps its own label, and that the two parameters are X and y."
            return Fault("some rows stay wrong", f"{fault.observation} {text}")
        if fault.cause == "updates on correct rows":
            line_counts = self.get_execution(probe).line_counts
            w_names = trials.find_weight_names(self.interpretation)
            location = source.find_decision(line_counts, update.update.w_lines, w_names)
            return fault._replace(location=location)
        if fault.location and source.is_plain_copy(fault.location):
            is_return = isinstance(source.get_statement(fault.location), ast.Return)
            if is_return or fault.cause in DIRECTION_CAUSES:
                return fault._replace(location=None)
        return fault

    def describe_first_fault(self, probes: list[Probe]) -> str:
        for probe in probes:
            for update in self.list_updates(probe):
                if update.fault:
                    X, y = self.interpretation.convention.list_arguments(probe)
                    return f"On X = {X}, y = {y}: {update.fault.observation}"
        return ""

    def diagnose_stopped_run(self, execution: Execution) -> Fault:
        text = "It was still running at the limit"
        if not (running_loop := execution.find_running_loop(self.trials.source)):
            return Fault("an endless loop", f"{text}.")
        location, loop = running_loop
        line = self.trials.source.get_text(location)
        text += f", in the loop at line {format_line_number(location)}: {line}"
        if has_counter(loop):
            raise create_contract_error(self.trials.trainer, f"{text}\nUse fewer epochs.")
        return Fault("an endless loop", text, None if has_exit(loop) else location)

    def diagnose_early_stop(self, probe: Probe) -> Fault:
        """No update is at fault, yet a row is misclassified. Compare with an inseparable probe."""
        trials, can_learn = self.trials, self.can_learn(probe)
        updates, endless_updates = self.list_updates(probe), self.list_updates(INSEPARABLE)
        line_counts = self.get_execution(probe).line_counts
        weights = trials.get_weights(probe, self.interpretation)
        flipped_weights = trials.get_weights(probes.flip_labels(probe), self.interpretation)
        if not updates and weights is not None and np.all(weights == flipped_weights):
            text = "On this data it returns the same weights for the opposite labels."
            if can_learn:
                return Fault("it quits early", f"{text} With repeated rows it learns.", ok=None)
            w_names = trials.find_weight_names(self.interpretation)
            location = trials.source.find_dead_test(line_counts, w_names)
            return Fault("the weights never move", text, location)
        observation = self.describe_first_fault([probe, *RULE_PROBES])
        if observation or not updates:
            if can_learn:
                return Fault("too few epochs", "With repeated rows it learns this data.", ok=None)
            return Fault("some rows stay wrong", observation)

        text, w_line = "Every traced update follows the rule.", updates[0].update.w_lines[0]
        [(busiest_line, busiest_count)] = line_counts.most_common(1)
        labels = {update.label for update in updates + endless_updates}
        used_rows = {update.row for update in endless_updates}
        if not can_learn and len(labels) == 1 and busiest_count > 5 * len(probe):
            text += f" But no {'positive' if -1 in labels else 'negative'} row changed w."
            has_no_effect = line_counts[w_line] > 3 * len(updates)
            return Fault("only one label moves the line", text, w_line if has_no_effect else None)
        if not can_learn and weights is not None:
            if np.all(weights == trials.get_weights(3 * probe, self.interpretation)):
                # More visits change nothing, so the cause is not the loop or its stop test.
                text += " But a misclassified row gets no update, even when the rows are repeated."
                return Fault("some rows stay wrong", text)
        if len(used_rows) == len(endless_updates) and (len(used_rows) > 2 or not can_learn):
            text += " But even on inseparable data, no row is used twice."
            return Fault(
                "one pass only", text, trials.source.find_early_return(line_counts, w_line)
            )
        has_ended = weights is not None and np.array_equal(updates[-1].update.after, weights)
        if has_ended and len(updates) + 1 < len(endless_updates) / len(INSEPARABLE):
            text += " It made no more, although a row was misclassified."
            if len(used_rows) == len(INSEPARABLE) - 1:
                return Fault("it skips a row", f"{text} On inseparable data, one is never used.")
            if not can_learn:  # more visits do not help, so the stop test is not the cause
                return Fault("some rows stay wrong", f"{text} Repeating the rows does not help.")
            if 2 * busiest_count < self.get_execution(INSEPARABLE).line_counts[busiest_line]:
                return Fault("it quits early", f"{text} On inseparable data it runs for longer.")
        return Fault("too few epochs", f"{text} Try more epochs, or a larger rate.", ok=None)
