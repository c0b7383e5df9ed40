"""`Study`, which `run` returns."""

import json
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.inputs import shell
from citadels_sim.inputs.documents import Document
from citadels_sim.reporting.document import Block, Finding, Note
from citadels_sim.reporting.encoding import Printable
from citadels_sim.reporting.exports import json_text
from citadels_sim.reporting.html import for_notebook
from citadels_sim.reporting.terminal import as_text
from citadels_sim.reporting.wording import joint_caveats
from citadels_sim.store import documents
from citadels_sim.store.filenames import STUDY
from citadels_sim.studies import folder as store
from citadels_sim.studies.findings import DRAFT, FAILED, Narrative, reasons
from citadels_sim.studies.outline import read_outline
from citadels_sim.studies.sections import Saved, study_article
from citadels_sim.verbs.replay.run import Replay
from citadels_sim.verbs.result import Result


class Study(Printable):
    """A study's results. It prints as its findings, and shows its report at the end of a notebook cell.

    Attributes:
        steps: Each step's `Result` or `Replay`, by its name. Those of a step with `each` are named `STEP/CASE`.
        folder: Where it is saved.
    """

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder, self._document = folder, documents.read_document(folder / STUDY)
        file = self._document["file"]
        outline = read_outline(Document.parse(self._document["text"], name or file), Path(file).stem)
        self.steps: dict[str, Result | Replay] = {}
        self._saved: list[Saved] = []
        outcomes: dict[str, dict[str, Result | Replay]] = {}
        for run in self._document["runs"]:
            found, label = store.outcome(folder, run), "/".join(filter(None, [run["step"], run["case"]]))
            self.steps[label] = outcomes.setdefault(run["step"], {})[run["case"]] = found
            self._saved.append(Saved(label, found.run, documents.read_manifest(store.place_of(folder, run))))
        self._telling = Narrative(outline, outcomes, self._document["quick"])

    @property
    def findings(self) -> list[str]:
        """The study's findings. Each names its players, and is marked if this run does not bear it out."""
        return list(map(str, self._telling.findings))

    @property
    def holds(self) -> bool:
        """Whether the figures meet every condition in the study's findings and other text."""
        return not any(
            self._telling.finding(claim).statement.doubts for claim in self._telling.outline.claims
        )

    @property
    def _has_failed(self) -> bool:
        """A draft has too few games to bear anything out, so it cannot fail."""
        return not (self._telling.is_draft or self.holds)

    def to_json(self) -> str:
        """Return the document that `--json` prints."""
        heading: dict[str, Any] = {key: self._document[key] for key in ("file", "seed", "quick", "version")}
        return json_text(
            {
                "format": documents.FORMAT,
                "study": heading | {"title": self._telling.outline.title, "folder": str(self.folder)},
                "findings": [{"text": str(each), "holds": each.holds} for each in self._telling.findings],
                "steps": {name: json.loads(each.to_json()) for name, each in self.steps.items()},
            }
        )

    @cached_property
    def _page(self) -> list[Block]:
        telling, outline = self._telling, self._telling.outline
        texts = {"the study": outline.claim} | {
            f'"{name}"': step.claim for name, step in outline.steps.items()
        }
        texts |= {f'the scorecard\'s "{each.title}"': each.claim for each in outline.scorecard}
        failures = [
            f"{FAILED.upper()}: the text of {name}. {reasons(found.statement)}"
            for name, claim in texts.items()
            if (found := telling.finding(claim)).statement.doubts
        ]
        caveats = joint_caveats([each.run for each in self._saved])
        told = [*telling.findings, *map(telling.point, outline.advice)]
        if outline.has_appendix:  # its author has said who the players are
            told = [replace(each, players="") for each in told]
        points = [f"- {each}" for each in (*told, *failures)]
        command = shell.command(["report", str(self.folder)])
        note = f"Seed {self._document['seed']}. For the tables and plots: {command}"
        draft = [DRAFT] if telling.is_draft else []
        return [*map(Finding, [outline.title, *draft, *points, *caveats]), Note(note)]

    def _article(self) -> list[Block]:
        return study_article(self._telling, self._saved, self._document)

    def __repr__(self) -> str:
        return as_text(self._page)

    def _repr_html_(self) -> str:
        return for_notebook(self._article())
