"""The table `learning` and the record of a run's learners, which say how far to trust them."""

import numpy as np

from citadels_sim.engine.score_direction import score_sign
from citadels_sim.reporting.run_record import LearningRecord
from citadels_sim.runner.runner import Runner
from citadels_sim.runs.estimates import columns
from citadels_sim.runs.jobs import Findings, Rows
from citadels_sim.stats.blocks import mean_of
from citadels_sim.strategies.network.player import unpack


def with_gains(findings: Findings, runner: Runner) -> Findings:
    """Add what the learners gained over their start, and over themselves at half of their budget."""
    (run, tables), rows, rising = findings, Rows(), []
    if stand_in := runner.roster.stand_in:
        return run | {"stand_in": stand_in.label}, tables
    groups = [each for each in runner.roster.groups.values() if set(each.files) <= runner.files.keys()]
    groups = [
        each for each in groups if len(each.files) == len(groups[0].files)
    ]  # not a sample's lone learners
    if not groups:
        return findings
    for group in groups:
        notes = [unpack(runner.files[name])[0]["learning"] for name in group.files]
        aim, ruleset = notes[0]["aim"], group.task.ruleset
        about = {"variant": group.name, "trained": notes[0]["budget"]}
        for place, (rival, _) in enumerate(notes[0]["gains"]):
            gain = mean_of(np.array([each["gains"][place][1] for each in notes]), run["confidence"])
            rows.append({**about, "rival": rival, "metric": aim, **columns(gain)})
        is_lower_better = aim == "score" and score_sign(ruleset) < 0
        if (-gain.high if is_lower_better else gain.low) > 0:
            rising.append(group.name)
    record: LearningRecord = {
        "runs": len(groups[0].files),
        "budget": max(row["trained"] for row in rows),
        "start": rows[0]["rival"],
        "still_rising": list(dict.fromkeys(rising)),
    }
    return run | {"learning": record}, tables | {"learning": rows}
