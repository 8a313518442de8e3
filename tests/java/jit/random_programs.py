"""Random programs give the same results compiled as interpreted. DEWAR_TEST_SEEDS=FIRST:END tries others."""

import os

from harness import Context, default_configuration_only
from harness.random_program import program_for

COMPILED = (("-Xbatch",), ("-Xbatch", "-XX:CompileThreshold=20", "-XX:StressDeoptimization=7", "-XX:StressGC=256"))


@default_configuration_only
def test_tiers_agree(context: Context) -> None:
    seeds = range(*map(int, os.environ.get("DEWAR_TEST_SEEDS", "0:12").split(":")))
    for seed in seeds:
        (context.work / f"seed{seed}").mkdir()
        (context.work / f"seed{seed}/Random.java").write_text(f"package seed{seed};\n{program_for(seed)}")
    context.tool("javac", "-nowarn", *(f"seed{seed}/Random.java" for seed in seeds))
    for seed in seeds:
        expected = context.java("-Xint", f"seed{seed}.Random", classpath=[context.work]).succeeded()
        for options in COMPILED:
            context.java(*options, "-XX:+VerifyIR", f"seed{seed}.Random", classpath=[context.work]).expect(expected)
