from seams_testing.readmes import run_example


def test_the_example_runs(tmp_path):
    assert run_example("seams-brand", tmp_path) == "#0b5fff\n"
