"""The JNI functions, and the invocation API."""

from harness import Context

EMBEDDED = """\
before: 0 VMs, unsupported version -3, unknown option -6
created: 0, again -5, 1 VM
main sees embedded
unattached thread: -2
visitor is a daemon: false
detached: 0, then -2
the last thread ran
the hook ran
destroyed: 0, 0 VMs
"""


def test_functions(context: Context) -> None:
    context.java(*context.native_library("functions"), "Functions").expect("", silent=True)


def test_invocation(context: Context) -> None:
    context.embedder("embedder").expect(EMBEDDED)
