import static java.lang.classfile.ClassFile.ACC_PUBLIC;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The boot loader finds classes in the folders and jars of -Xbootclasspath/a and --patch-module, and checks them. */
public class BootPath {
    static class Child {
        public static void main(String[] names) {
            for (String name : names) {
                Outcome.show(name, () -> {
                    Class<?> type = Class.forName(name, true, null);
                    return type.getClassLoader() + " " + type.getModule().getName() + " " + type.getPackage();
                });
            }
        }
    }

    static byte[] emptyClass(String name) {
        return Forge.build(name, ACC_PUBLIC, "Object", builder -> {});
    }

    static void write(Path folder, String name, byte[] file) throws IOException {
        Path path = folder.resolve(name.replace('.', '/') + ".class");
        Files.createDirectories(path.getParent());
        Files.write(path, file);
    }

    static void populate(Path root) throws IOException {
        write(root.resolve("folder"), "extra.InFolder", emptyClass("extra.InFolder"));
        write(root.resolve("folder"), "extra.Empty", new byte[0]);
        write(root.resolve("folder"), "java.util.Intruder", emptyClass("java.util.Intruder"));
        write(root.resolve("patch"), "java.util.Patched", emptyClass("java.util.Patched"));
        Files.writeString(root.resolve("broken.jar"), "not a jar");
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(root.resolve("good.jar")))) {
            jar.putNextEntry(new ZipEntry("packed/InJar.class"));
            jar.write(emptyClass("packed.InJar"));
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory("boot-path");
        try {
            populate(root);
            int status = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xbootclasspath/a:" + String.join(File.pathSeparator, "absent", "broken.jar", "folder", "good.jar"),
                    "--patch-module=java.base=patch", "-cp", absoluteClassPath(), Child.class.getName(),
                    "extra.InFolder", "packed.InJar", "extra.Empty", "extra.Absent", "java.util.Intruder", "java.util.Patched")
                    .directory(root.toFile()).inheritIO().start().waitFor();
            System.out.println("status " + status);
        } finally {
            try (var paths = Files.walk(root)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    static String absoluteClassPath() {
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator);
        for (int i = 0; i < entries.length; i++) {
            entries[i] = new File(entries[i]).getAbsolutePath();
        }
        return String.join(File.pathSeparator, entries);
    }
}
