"""The code in CONTRIBUTING.md is taken from files that are compiled."""

import re

from common import SOURCE, Test


class ContributingTest(Test):
    def test_each_example_is_in_the_file_that_it_names(self) -> None:
        page = (SOURCE / "CONTRIBUTING.md").read_text()
        blocks = re.findall(r"^```cpp\n(.*?)\n(.*?)^```", page, re.M | re.S)
        self.assertGreaterEqual(len(blocks), 3)
        for comment, code in blocks:
            source = (SOURCE / comment.removeprefix("// ")).read_text()
            self.assertIn("".join(code.split()), "".join(source.split()), comment)
