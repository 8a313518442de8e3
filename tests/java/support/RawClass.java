import java.io.ByteArrayOutputStream;
import java.lang.classfile.Opcode;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Writes a class file exactly as told, however wrong. Code and attributes are words: a mnemonic, `7` for one byte, `s7`
 * for two, `i7` for four, or the two-byte index of a constant, such as `U:text`, `C:Name`, `S:text`, `J:7`,
 * `F:Holder:name:descriptor`, and likewise `M:` for a method and `I:` for an interface's.
 */
public final class RawClass {
    private final ByteArrayOutputStream pool = new ByteArrayOutputStream();
    private final ByteArrayOutputStream fields = new ByteArrayOutputStream();
    private final ByteArrayOutputStream methods = new ByteArrayOutputStream();
    private final Map<String, Integer> indexes = new HashMap<>();
    private final int version;
    private final byte[] header;
    private int nextIndex = 1;
    private int fieldCount;
    private int methodCount;

    public RawClass(int version, int flags, String name, String superclass, String... interfaces) {
        this.version = version;
        StringBuilder words = new StringBuilder("s" + flags + " C:" + name + " C:" + superclass + " s" + interfaces.length);
        for (String each : interfaces) {
            words.append(" C:").append(each);
        }
        header = assemble(words.toString());
    }

    public RawClass field(int flags, String name, String descriptor) {
        fields.writeBytes(assemble("s" + flags + " U:" + name + " U:" + descriptor + " s0"));
        fieldCount++;
        return this;
    }

    /** `handlers` has four words for each. An attribute's first word is its name. */
    public RawClass method(int flags, String signature, int maxStack, int maxLocals, String code, String handlers,
            String... attributes) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes(assemble("s" + maxStack + " s" + maxLocals));
        writeCounted(body, assemble(code));
        body.writeBytes(assemble("s" + assemble(handlers).length / 8 + " " + handlers + " s" + attributes.length));
        for (String attribute : attributes) {
            String[] parts = attribute.split(" ", 2);
            body.writeBytes(assemble("U:" + parts[0]));
            writeCounted(body, assemble(parts[1]));
        }
        methods.writeBytes(assemble("s" + flags + " U:" + signature.replace("(", " U:(") + " s1 U:Code"));
        writeCounted(methods, body.toByteArray());
        methodCount++;
        return this;
    }

    public byte[] bytes() {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(assemble("i" + 0xcafebabe + " s0 s" + version + " s" + nextIndex));
        file.writeBytes(pool.toByteArray());
        file.writeBytes(header);
        write(file, fieldCount, 2);
        file.writeBytes(fields.toByteArray());
        write(file, methodCount, 2);
        file.writeBytes(methods.toByteArray());
        write(file, 0, 2);
        return file.toByteArray();
    }

    private byte[] assemble(String words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (String word : words.split(" ")) {
            if (word.isEmpty()) {
                continue;
            }
            if (word.indexOf(':') > 0) {
                write(out, constant(word), 2);
            } else if (!isNumber(word)) {
                out.write(word.equals("wide") ? 196 : Opcode.valueOf(word.toUpperCase(Locale.ROOT)).bytecode());
            } else {
                int size = word.charAt(0) == 'i' ? 4 : word.charAt(0) == 's' ? 2 : 1;
                write(out, Integer.parseInt(word.substring(size > 1 ? 1 : 0)), size);
            }
        }
        return out.toByteArray();
    }

    private static boolean isNumber(String word) {
        return word.chars().skip(1).allMatch(each -> each == '-' || Character.isDigit(each));
    }

    private int constant(String word) {
        if (!indexes.containsKey(word)) {
            String[] parts = word.split(":");
            byte[] entry = switch (parts[0]) {
                case "U" -> assemble("1 s" + parts[1].length());
                case "J" -> assemble("5 i0 i" + parts[1]);
                case "C" -> assemble("7 U:" + parts[1]);
                case "S" -> assemble("8 U:" + parts[1]);
                case "N" -> assemble("12 U:" + parts[1] + " U:" + parts[2]);
                default -> assemble(9 + "FMI".indexOf(parts[0]) + " C:" + parts[1] + " N:" + parts[2] + ":" + parts[3]);
            };
            pool.writeBytes(entry);
            if (parts[0].equals("U")) {
                pool.writeBytes(parts[1].getBytes(StandardCharsets.US_ASCII));
            }
            indexes.put(word, nextIndex);
            nextIndex += parts[0].equals("J") ? 2 : 1;
        }
        return indexes.get(word);
    }

    private static void writeCounted(ByteArrayOutputStream out, byte[] contents) {
        write(out, contents.length, 4);
        out.writeBytes(contents);
    }

    private static void write(ByteArrayOutputStream out, int value, int size) {
        for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
            out.write(value >> shift);
        }
    }
}
