from seams_testing.readmes import run_example


def test_the_example_works(tmp_path):
    assert run_example("seams-ledger", tmp_path) == "{'edits': 1}\n"
