from engram.audit.course import MOST_STEPS, find_course
from engram.audit.syntax import parse

PLAIN = """
total = 0
for line in sys.stdin:
    price, count = map(int, line.split())
    if count > 12:
        total += price * count
print("Total", total % 97)
"""
CUT_UP = """
def show(till):
    sys.stdout.write("Total %d" % (till.sum % 97))

def ring_up(till, row):
    if row[1] <= 12:
        return
    till.sum = till.sum + row[1] * row[0]

def unused(a):
    return a ** 3


rows = [[int(word) for word in text.split()] for text in sys.stdin]
for row in rows:
    ring_up(till, row)
show(till)
"""


def course(code, grammar="python"):
    return find_course(parse(code.encode(), grammar).tree, ())


def test_functions_records_input_and_output_leave_the_course_as_it_was():
    assert course(PLAIN) == ["[", "<", "12", "*", "update +", "]", "%", "97"]
    assert course(CUT_UP) == course(PLAIN)


def test_a_branch_that_is_never_taken_is_no_part_of_it():
    assert course("if 3 > 5:\n    a *= b\n" + PLAIN) == course(PLAIN)
    assert course("if 5 > 3:\n    a *= b\n" + PLAIN) != course(PLAIN)


def test_a_counter_that_steps_inside_an_expression_is_no_constant():
    code = "class A { void main() { int i = 7; while (++i < n) show(i * n); } }"
    assert "7" not in course(code, "java")


def test_calls_that_nest_as_deep_as_the_program_is_long_end():
    code = "".join(f"def f{n}(a):\n    return f{n + 1}(a * 3) + f{n // 2}(a) / 5\n" for n in range(4000))
    assert MOST_STEPS <= len(course(code + "f0(1)\n")) < MOST_STEPS + 3
