<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="4" skipped="1" tests="9" time="0.059" timestamp="2026-12-25T19:24:31.556119+00:00"><testcase classname="test_a" name="test_ok" time="0.000" /><testcase classname="test_a" name="test_plain" time="0.001"><failure message="assert 1 == 2">def test_plain():
        print("FAILED not/a_test.py::printed - by the test")
&gt;       assert 1 == 2
E       assert 1 == 2

test_a.py:5: AssertionError</failure></testcase><testcase classname="test_a" name="test_param[a - b]" time="0.001"><failure message="ValueError: first - line [0]&#10;FAILED second::line">v = 'a - b'

    @pytest.mark.parametrize("v", ["a - b", "x]y"])
&gt;   def test_param(v): raise ValueError("first - line [0]\nFAILED second::line")
                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E   ValueError: first - line [0]
E   FAILED second::line

test_a.py:7: ValueError</failure></testcase><testcase classname="test_a" name="test_param[x]y]" time="0.001"><failure message="ValueError: first - line [0]&#10;FAILED second::line">v = 'x]y'

    @pytest.mark.parametrize("v", ["a - b", "x]y"])
&gt;   def test_param(v): raise ValueError("first - line [0]\nFAILED second::line")
                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E   ValueError: first - line [0]
E   FAILED second::line

test_a.py:7: ValueError</failure></testcase><testcase classname="test_a" name="test_fixture" time="0.000"><error message="failed on setup with &quot;RuntimeError: no database&quot;">@pytest.fixture
&gt;   def broken(): raise RuntimeError("no database")
                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E   RuntimeError: no database

test_a.py:9: RuntimeError</error></testcase><testcase classname="test_a.TestSub" name="test_s" time="0.004"><failure message="AssertionError: 1 != 0">self = &lt;test_a.TestSub testMethod=test_s&gt;

    def test_s(self):
        for i in range(2):
&gt;           with self.subTest(i=i): self.assertEqual(i, 0)
                                    ^^^^^^^^^^^^^^^^^^^^^^
E           AssertionError: 1 != 0

test_a.py:14: AssertionError</failure></testcase><testcase classname="test_a" name="test_known" time="0.000"><skipped type="pytest.xfail" message="" /></testcase></testsuite></testsuites>