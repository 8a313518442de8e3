"""The JDK's other launchers run on the VM too."""

from harness import Context, default_configuration_only


@default_configuration_only
def test_compile_pack_and_run(context: Context) -> None:
    (context.work / "Tiny.java").write_text('void main() { IO.println("tiny"); }\n')
    context.tool("javac", "Tiny.java")
    context.tool("jar", "--create", "--file", "tiny.jar", "--main-class", "Tiny", "Tiny.class")
    context.java("-jar", "tiny.jar").expect("tiny\n", silent=True)
