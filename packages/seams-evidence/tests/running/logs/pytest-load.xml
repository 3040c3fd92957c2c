<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="4" skipped="1" tests="10" time="0.053" timestamp="2026-12-25T19:24:52.635432+00:00"><testcase classname="" name="test_b" time="0.000"><error message="collection failure">ImportError while importing test module '/project/test_b.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test_b.py:1: in &lt;module&gt;
    import nothing_here
E   ModuleNotFoundError: No module named 'nothing_here'</error></testcase><testcase classname="test_a" name="test_ok" time="0.000" /><testcase classname="test_a" name="test_plain" time="0.001"><failure message="assert 1 == 2">E   assert 1 == 2</failure></testcase><testcase classname="test_a" name="test_param[a - b]" time="0.000"><failure message="ValueError: first - line [0]&#10;FAILED second::line">E   ValueError: first - line [0]
    FAILED second::line</failure></testcase><testcase classname="test_a" name="test_param[x]y]" time="0.000"><failure message="ValueError: first - line [0]&#10;FAILED second::line">E   ValueError: first - line [0]
    FAILED second::line</failure></testcase><testcase classname="test_a" name="test_fixture" time="0.000"><error message="failed on setup with &quot;RuntimeError: no database&quot;">E   RuntimeError: no database</error></testcase><testcase classname="test_a.TestSub" name="test_s" time="0.002"><failure message="AssertionError: 1 != 0">E   AssertionError: 1 != 0</failure></testcase><testcase classname="test_a" name="test_known" time="0.000"><skipped type="pytest.xfail" message="" /></testcase></testsuite></testsuites>