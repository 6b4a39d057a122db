"""Takes one scenario through diagnosis, each remedy that can be applied by machine, and diagnosis again."""

from dataclasses import dataclass, field

from proof.bench import Bench, Measurement, Treatment
from proof.doctor import Doctor, Json
from proof.scenario import Scenario
from proof.scenarios import FALSE_CURES, FUTILE

TOLERANCE = 0.25
# Its code is a query that informs the reader. It is no change to the job.
ONLY_INFORMS = {"CHECK_DUPLICATE_KEYS"}
# These say themselves that the cause stays: the host is still slow, and the files are still small.
ONLY_EASES = {"SPECULATION", "PACK_FILES"}


@dataclass(frozen=True)
class Pair:
    remedy: str
    languages: list[str]
    same_rows: bool
    gone: bool
    before: float
    after: float
    predicted: float

    @property
    def saved(self) -> float:
        return self.before - self.after

    @property
    def as_predicted(self) -> bool:
        return abs(self.predicted - self.saved) <= TOLERANCE * self.saved

    @property
    def effective(self) -> bool:
        return self.gone or (self.remedy in ONLY_EASES and self.saved >= self.predicted / 2)

    @property
    def futile(self) -> bool:
        return self.same_rows and not self.gone and self.saved < TOLERANCE * self.predicted


@dataclass
class Outcome:
    scenario: Scenario
    found: bool = False
    faults: list[str] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    false_cures: list[Pair] = field(default_factory=list)


class Trial:
    def __init__(self, scenario: Scenario, bench: Bench, doctor: Doctor) -> None:
        self.scenario, self.bench, self.doctor = scenario, bench, doctor

    def run(self) -> Outcome:
        outcome = Outcome(self.scenario)
        before = self.bench.measure(self.scenario, Treatment())
        diagnosis = self.doctor.diagnose(self.bench.logs / before.log)
        finding = self.planted(diagnosis, before)
        if finding is None:
            outcome.faults.append(f"{before.log} has {[one['cause'] for one in diagnosis['findings']]}")
            return outcome
        outcome.found = True
        key = finding.get("hotKey") or {}
        candidates = [candidate["value"] for candidate in key.get("candidates", [])[:3]]
        outcome.faults += [
            f"{value!r} is not in {candidates}" for value in self.scenario.hot_value if value not in candidates
        ]
        if self.scenario.confirm:
            counts = self.bench.count_keys(self.scenario, key["query"])
            finding = self.planted(self.doctor.confirm(diagnosis, finding["stages"][0], counts), before) or finding
            if not finding["hotKey"]["confirmed"]:
                outcome.faults.append("the counted key was not confirmed")
        if self.scenario is FUTILE:
            avoided = [
                Treatment(cure["id"], FALSE_CURES[cure["id"]]) for cure in finding["avoid"] if cure["id"] in FALSE_CURES
            ]
            outcome.false_cures = [self.pair(before, finding, cure) for cure in avoided]
            return outcome
        for treatment in treatments(finding):
            try:
                outcome.pairs.append(self.pair(before, finding, treatment))
            except Exception as error:  # Whatever a snippet raises is a result, and the others are still worth running.
                outcome.faults.append(f"{treatment.name} failed: {str(error)[:600]}")
        return outcome

    def planted(self, diagnosis: Json, run: Measurement) -> Json | None:
        findings = (one for one in diagnosis["findings"] if one["cause"] == self.scenario.cause)
        return next((one for one in findings if max(one["stages"]) >= run.first_stage), None)

    def pair(self, before: Measurement, finding: Json, treatment: Treatment) -> Pair:
        after = self.bench.measure(self.scenario, treatment)
        return Pair(
            remedy=treatment.name,
            languages=sorted(after.checksums.keys() & treatment.code.keys()),
            same_rows=all(checksum == before.checksums["pyspark"] for checksum in after.checksums.values()),
            gone=self.planted(self.doctor.diagnose(self.bench.logs / after.log), after) is None,
            before=before.seconds,
            after=after.seconds,
            predicted=finding.get("secondsLost") or 0.0,
        )


def treatments(finding: Json) -> list[Treatment]:
    """Every remedy that has code or settings, and the replacement of the hosts that the finding names."""
    applicable = []
    for remedy in finding["remedies"]:
        code = {language: text for language, text in (remedy.get("code") or {}).items() if text}
        hosts = tuple(finding["hosts"]) if remedy["id"] == "REPLACE_HOST" else ()
        if (code or hosts or remedy.get("settings")) and remedy["id"] not in ONLY_INFORMS:
            applicable.append(Treatment(remedy["id"], remedy.get("settings") or {}, code, hosts))
    return applicable
