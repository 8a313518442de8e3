"""The JNI functions, and the invocation API."""

from harness import Context, require_text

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


def test_binding_without_native_access_names_the_method(context: Context) -> None:
    library_path, _ = context.native_library("binder")
    module = context.jar("opener.jar", {"opener/Opener.class": (context.classes / "opener/Opener.class").read_bytes()})
    result = context.java(library_path, f"--module-path={module}", "--add-modules=opener",
                          "--enable-native-access=opener", "Binder")
    result.expect("42\n")
    require_text(result.stderr, "the warning", "^WARNING: Binder::answer is declared in an unnamed module")
