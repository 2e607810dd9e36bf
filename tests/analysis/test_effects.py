import math

import numpy as np
import pytest
from scipy import stats

from analysis.estimator_simulation import figures
from tests.analysis.examples import effect, said, table_report

RATIOS = [0.5, 0.6, 0.4, 0.55, 0.45, 0.7]
TIMES = "task,arm,repeat,outcome,coding_seconds"


def timed(ratios, repeats=1, outcome="delivered"):
    return [
        row
        for task, ratio in enumerate(ratios)
        for repeat in range(1, repeats + 1)
        for row in (
            (task, "baseline", repeat, "delivered", 100 * (task + 1)),
            (task, "bank", repeat, outcome, 100 * (task + 1) * ratio),
        )
    ]


def test_a_ratio_is_the_t_interval_of_log_differences(tmp_path):
    found = effect(table_report(tmp_path, TIMES, timed(RATIOS)), "coding_seconds")
    test = stats.ttest_1samp(np.log(RATIOS), 0)
    assert (found.kind, found.pairs, found.verdict) == ("ratio", 6, "better")
    assert found.estimate == pytest.approx(stats.gmean(RATIOS))
    assert [found.low, found.high] == pytest.approx(np.exp(test.confidence_interval()))
    assert found.p_value == pytest.approx(test.pvalue)
    assert found.ratio_of_sums == pytest.approx(1155 / 2100)


def test_repeats_are_not_further_pairs(tmp_path):
    once, often = (effect(table_report(tmp_path, TIMES, timed(RATIOS, n)), "coding_seconds") for n in (1, 5))
    assert (often.pairs, often.low, often.high) == pytest.approx((6, once.low, once.high))


def test_uneven_repeats_use_the_mean_of_logs(tmp_path):
    spread = [("baseline", 1, 10), ("baseline", 2, 1000), ("bank", 1, 100)]
    rows = [(task, arm, repeat, "delivered", time) for task in "abc" for arm, repeat, time in spread]
    found = effect(table_report(tmp_path, TIMES, rows), "coding_seconds")
    assert (found.estimate, found.verdict) == (pytest.approx(1), "unclear")


def test_time_is_floored_at_a_second(tmp_path):
    rows = [("a", "baseline", 1, "delivered", 4), ("a", "bank", 1, "delivered", 0)]
    assert effect(table_report(tmp_path, TIMES, rows), "coding_seconds").estimate == pytest.approx(0.25)


def test_two_pairs_have_no_interval(tmp_path):
    report = table_report(tmp_path, TIMES, timed(RATIOS[:2]))
    found = effect(report, "coding_seconds")
    assert (found.low, found.high, found.verdict) == (None, None, "unclear")
    assert "Repeats alone cannot settle it" in said(report)


def test_quitting_is_not_speed(tmp_path):
    report = table_report(tmp_path, TIMES, timed(RATIOS, outcome="incomplete"))
    found = effect(report, "coding_seconds")
    assert found.high < 1
    assert (found.verdict, found.charged_estimate) == ("unclear", pytest.approx(1))
    assert "may come from quitting" in said(report)


def test_slowness_beside_an_arm_that_quits_is_explained(tmp_path):
    report = table_report(tmp_path, TIMES, timed(RATIOS, outcome="incomplete"), versus="bank")
    assert effect(report, "coding_seconds", "baseline").verdict == "worse"
    assert "trajectories of bank that quit early" in said(report)


@pytest.mark.parametrize(("drop", "is_doubted"), [(0.0, False), (0.2, True)])
def test_a_faster_arm_must_also_keep_its_score(tmp_path, drop, is_doubted):
    rows = [(*row, 0.9 - drop * (row[1] == "bank") * (row[0] % 2)) for row in timed(RATIOS)]
    report = table_report(tmp_path, TIMES + ",score", rows)
    assert ("A loss of quality is not ruled out" in said(report)) == is_doubted


def test_all_but_the_primary_contrast_are_holm_corrected(tmp_path):
    ratios = [0.5, 0.9, 0.6, 1.05, 0.7, 0.8]  # p is 0.037
    rows = [(*row, row[-1], row[-1]) for row in timed(ratios)]
    report = table_report(tmp_path, TIMES + ",context_tokens,cost_usd", rows)
    primary, other = effect(report, "coding_seconds"), effect(report, "cost_usd")
    assert (primary.verdict, other.verdict) == ("better", "unclear")
    assert other.p_adjusted == pytest.approx(2 * primary.p_value)


def test_an_unknown_is_left_out_of_its_own_measure_alone(tmp_path):
    rows = [(*row, "" if row[:2] == (0, "bank") else row[-1]) for row in timed(RATIOS)]
    report = table_report(tmp_path, TIMES + ",context_tokens", rows)
    tokens = effect(report, "context_tokens")
    assert (effect(report, "coding_seconds").pairs, tokens.pairs, tokens.unknown) == (6, 5, 1)
    assert tokens.estimate == pytest.approx(stats.gmean(RATIOS[1:]))
    assert "0/bank/1" in said(report)


def test_an_infrastructure_error_is_never_a_zero(tmp_path):
    rows = [(task, arm, "delivered", 1) for task in "abc" for arm in ("baseline", "bank")]
    rows += [("d", "baseline", "delivered", 1), ("d", "bank", "infrastructure_error", 0)]
    report = table_report(tmp_path, "task,arm,outcome,score", rows)
    assert (effect(report, "score").estimate, effect(report, "score").pairs) == (0, 3)
    assert "Missing pairs: 1 of 4" in said(report)


def test_a_few_equal_differences_are_flagged(tmp_path):
    rows = [(task, arm, int(arm == "bank")) for task in "abc" for arm in ("baseline", "bank")]
    assert "so few can do by chance" in said(table_report(tmp_path, "task,arm,score", rows))


def test_many_budget_hits_are_a_warning(tmp_path):
    assert "a budget hides effects" in said(table_report(tmp_path, TIMES, timed(RATIOS, outcome="budget")))


def test_repeats_settle_noise_and_not_a_spread_between_tasks(tmp_path):
    differences = np.array([-0.5, 0.3, -0.4, 0.1, -0.3, 0.2, -0.6, 0.0])

    def with_noise(noise):
        rows = [
            (task, arm, repeat, "delivered", 100 * math.exp(shift + sign * noise))
            for task, difference in enumerate(differences)
            for arm, shift in (("baseline", 0), ("bank", difference))
            for repeat, sign in ((1, 1), (2, -1))
        ]
        return table_report(tmp_path, TIMES, rows)

    assert "Repeats alone cannot settle it" in said(with_noise(0))
    needed = effect(with_noise(0.5), "coding_seconds").repeats_needed
    shift = abs(differences.mean()) / (differences.std(ddof=1) * math.sqrt(2 / needed)) * math.sqrt(8)
    assert stats.nct.sf(stats.t.ppf(0.975, 7), 7, shift) == pytest.approx(0.8, abs=0.03)
    assert f"about {needed} repeats" in said(with_noise(0.5))


@pytest.mark.slow
def test_the_simulation_meets_its_targets():
    assert [figure for figure in figures(studies=1000, seed=0) if not figure.is_met] == []
