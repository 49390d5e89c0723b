from benchmarks.today import SCRIPT_BUDGET_KB, compressed_kb, first_scripts


def test_the_first_view_keeps_to_its_budget_and_leaves_the_other_views_unloaded(page):
    scripts = first_scripts(page)

    assert {name for name in scripts if name.endswith("View.js")} == {"TodayView.js"}
    assert compressed_kb(scripts) <= SCRIPT_BUDGET_KB
