from collections import Counter

from analysis import catalogue
from engram.tasks.capabilities import CAPABILITIES
from engram.tasks.catalogue import select


def test_thirty_learning_tasks_practise_each_capability_four_times():
    tasks = select("learning")
    assert sorted(Counter(task.spec.domain for task in tasks).values()) == [5] * 6
    uses = Counter(capability for task in tasks for capability in task.spec.capabilities)
    assert [capability for capability in CAPABILITIES if uses[capability] < 4] == []


def test_a_task_lies_in_the_folder_of_its_split():
    folders = {(task.path.parent.name, task.split) for task in select("all")}
    assert folders <= {("tasks", "learning"), ("transfer_tasks", "transfer")}


def test_the_catalogue_is_fresh():
    assert catalogue.PAGE.read_text() == catalogue.page(), "Run `python -m analysis.catalogue`."
