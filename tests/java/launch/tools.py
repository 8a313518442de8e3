"""The JDK's other launchers run on the VM too."""

from harness import Context, default_configuration_only, require_text


@default_configuration_only
def test_compile_pack_and_run(context: Context) -> None:
    (context.work / "Tiny.java").write_text('void main() { IO.println("tiny"); }\n')
    context.tool("javac", "Tiny.java")
    context.tool("jar", "--create", "--file", "tiny.jar", "--main-class", "Tiny", "Tiny.class")
    context.java("-jar", "tiny.jar").expect("tiny\n", silent=True)
    require_text(context.tool("javap", "-c", "Tiny.class"), "the listing", "ldc .*String tiny")
    require_text(context.tool("jdeps", "tiny.jar"), "the dependencies", "tiny.jar -> java.base")


@default_configuration_only
def test_source_launcher_in_an_awkward_folder(context: Context) -> None:
    source = context.work / "two wörds/Tiny.java"
    source.parent.mkdir()
    source.write_text("void main(String[] words) { IO.println(words[0]); }\n")
    context.java(str(source), "é", env={"LC_ALL": "C.UTF-8"}).expect("é\n", silent=True)


@default_configuration_only
def test_javadoc(context: Context) -> None:
    (context.work / "Tiny.java").write_text("/** Very small. */ public interface Tiny {}\n")
    context.tool("javadoc", "-quiet", "-d", "pages", "Tiny.java")
    require_text((context.work / "pages/Tiny.html").read_text(encoding="utf-8"), "the page", "Very small")


@default_configuration_only
def test_jshell_with_its_local_engine(context: Context) -> None:
    (context.work / "script.jsh").write_text("int twice(int n) { return 2 * n; }\nIO.println(twice(21))\n/exit\n")
    output = context.tool("jshell", f"-J-Djava.util.prefs.userRoot={context.work}", "--execution=local", "script.jsh")
    require_text(output, "the output", "^42$")


@default_configuration_only
def test_https_with_a_key_from_keytool(context: Context) -> None:
    context.tool("keytool", "-genkeypair", "-keystore", "keys.p12", "-storepass", "secret", "-keyalg", "EC",
                 "-dname", "CN=test", "-ext", "san=ip:127.0.0.1")
    stores = [f"-Djavax.net.ssl.{store}Store{setting}"
              for store in ("key", "trust") for setting in ("=keys.p12", "Password=secret")]
    context.java(*stores, "Https").expect("served over TLSv1.3\n")
