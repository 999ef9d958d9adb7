"""The functions of the instrumented libMLIR that have edge counters."""

import collections
import re

from common import BUILD, MLIR_OPT, Test

(LIBRARY,) = BUILD.glob("lib/passfuzz/libMLIR.so*")


class CountersTest(Test):
    def test_every_copy_of_pass_code_is_counted(self):
        # BOLT moves what it instruments to .text, and leaves the rest behind.
        sections = self.call(MLIR_OPT.with_name("llvm-readelf"), "-SW", LIBRARY).stdout
        start = int(re.search(r" \.text +PROGBITS +(\w+)", sections)[1], 16)
        counted = collections.defaultdict(list)
        for line in self.call(MLIR_OPT.with_name("llvm-nm"), "--defined-only", "--no-sort", "-P",
                              LIBRARY).stdout.splitlines():
            name, kind, address, *_ = line.split()
            if kind == "t" and "matchAndRewrite" in name and ".cold" not in name:
                counted[name].append(int(address, 16) >= start)

        with self.subTest("patterns of one name in several files"):
            shared = {name: copies for name, copies in counted.items()
                      if len(copies) > 1 and any(copies)}
            self.assertTrue(shared)
            self.assertEqual([name for name, copies in shared.items() if not all(copies)], [])

        with self.subTest("TosaToMLProgram"):
            self.assertEqual([copies for name, copies in counted.items() if name.startswith(
                "_ZNK12_GLOBAL__N_123VariableReadOpConverter")], [[True]])
