"""Writes a random Java program whose output any correct VM agrees on: `random_program.py SEED > Random.java`.

Its methods mix loops, arrays, overflow, exceptions, locks, allocation and virtual calls. They run for several rounds,
and each round widens their inputs, so that compiled code keeps meeting paths that its profile has not seen.
"""

import random
import sys
from collections.abc import Callable

TYPES = ["int", "long", "float", "double"]
ARRAYS = {"byte": "int", "char": "int", "short": "int", "int": "int", "long": "long", "double": "double"}
CONSTANTS = {
    "int": ["0", "1", "-1", "2", "3", "7", "8", "10", "31", "32", "255", "1000", "0x7fffffff", "0x80000000"],
    "long": ["0L", "1L", "-1L", "3L", "10L", "64L", "0xffffffffL", "1000000007L", "Long.MAX_VALUE", "Long.MIN_VALUE"],
    "float": ["0f", "-0f", "1f", "0.5f", "-3.25f", "1e30f", "Float.NaN"],
    "double": ["0d", "-0d", "1d", "0.1", "-2.5", "1e300", "Double.NaN"],
}
VARIABLES = 4
METHODS = 10

PROLOGUE = """\
public class Random {
    interface Shape { int area(int scale); }
    static class Box implements Shape {
        int intField; long longField; float floatField; double doubleField; Box next;
        Box(int value) { intField = value; }
        public int area(int scale) { return intField * scale; }
        synchronized int bump(int by) { return intField += 100 / by; }
    }
    static class Cube extends Box {
        Cube(int value) { super(value); }
        @Override public int area(int scale) { return super.area(scale) + scale; }
    }
    record Pair(int first, long second) implements Shape { public int area(int scale) { return first ^ scale; } }
    static class Failure extends RuntimeException { Failure() { super(null, null, false, false); } }

    static int intStatic; static long longStatic; static float floatStatic; static double doubleStatic;
    static Box shared = new Box(1);
    static int fuel;
    static Object pick(int choice) {
        return switch (choice) {
            case 5 -> null; case 1, 9 -> new Cube(choice); case 3 -> new Pair(choice, 2); case 11 -> "text";
            case 2 -> shared; default -> new Box(choice);
        };
    }
"""

EPILOGUE = """\
    public static void main(String[] args) {
        java.util.Random random = new java.util.Random(1);
        for (int round = 0; round < 8; round++) {
            long hash = 0;
            for (int call = 0; call < 600; call++) {
                int bound = 2 << 2 * round;
                for (int method = 0; method < %d; method++) {
                    fuel = 20;
                    int first = random.nextInt(bound) - (round > 3 ? bound / 2 : 0);
                    try {
                        hash = hash * 31 + run(method, first, random.nextInt(bound), random.nextInt(bound) / 4.0);
                    } catch (RuntimeException e) {
                        hash = hash * 31 + e.getClass().getName().hashCode();
                    }
                }
            }
            System.out.println(hash + " " + intStatic + " " + longStatic + " " + doubleStatic + " " + shared.intField);
        }
    }
}
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.method = 0
        self.names = 0
        self.counters: list[str] = []

    def one_of(self, *choices: tuple[int, Callable[[], str]]) -> str:
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def element(self, kind: str, depth: int) -> str:
        index = self.one_of(
            (6, lambda: f"({self.value('int', depth)}) & 7"),
            (4 if self.counters else 0, lambda: self.random.choice(self.counters)),
            (1, lambda: f"({self.value('int', depth)}) % 10"),
        )
        return f"{kind}s[{index}]"

    def place(self, kind: str, depth: int) -> str:
        return self.one_of(
            (8, lambda: f"{kind[0]}{self.random.randrange(VARIABLES)}"),
            (1, lambda: f"{kind}Static"),
            (3, lambda: f"{self.random.choice(['box', 'other', 'shared'])}.{kind}Field"),
            (0 if kind == "float" else 2, lambda: self.element(self.array_of(kind), depth - 1)),
        )

    def array_of(self, kind: str) -> str:
        return self.random.choice([name for name, value in ARRAYS.items() if value == kind])

    def value(self, kind: str, depth: int) -> str:
        pick, below = self.random.choice, depth - 1
        if depth <= 0:
            variable = f"{kind[0]}{self.random.randrange(VARIABLES)}"
            return pick([variable, variable, pick(CONSTANTS[kind]), *(self.counters if kind == "int" else [])])
        integral = kind in ("int", "long")
        operators = "+ - * & | ^ + -".split() if integral else "+ - * / %".split()
        boxed = {"int": "Integer", "long": "Long"}.get(kind)
        bits = ["bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes"]

        def same() -> str:
            return self.value(kind, below)

        return self.one_of(
            (4, lambda: self.place(kind, depth)),
            (2, lambda: self.value(kind, 0)),
            (8, lambda: f"({same()} {pick(operators)} {same()})"),
            (2 * integral, lambda: f"({same()} {pick(['<<', '>>', '>>>'])} {self.value('int', below)})"),
            (2 * integral, lambda: f"({same()} {pick('/%')} {pick(CONSTANTS[kind][1:])})"),
            (integral, lambda: f"({same()} {pick('/%')} ({same()} {pick(['| 1', '| 1', '+ 9'])}))"),
            (integral, lambda: f"({kind}) {boxed}.{pick(bits)}({same()})"),
            (3, lambda: f"(({kind}) ({self.value(pick(TYPES), below)}))"),
            (kind == "int", lambda: f"((int) ({pick(['byte', 'char', 'short'])}) ({same()}))"),
            (1, lambda: f"(-({same()}))"),
            (1, lambda: f"Math.{pick(['min', 'max'])}({same()}, {same()})"),
            (1, lambda: f"Math.abs({same()})"),
            (kind == "double", lambda: f"Math.{pick(['sqrt', 'floor', 'ceil', 'rint'])}({same()})"),
            (2, lambda: f"({self.condition(below)} ? {same()} : {same()})"),
            (kind == "int", lambda: f"(thing instanceof Shape ? ((Shape) thing).area({same()}) : 3)"),
            (kind == "int", lambda: f"{pick(['box', 'other'])}.{pick(['area', 'bump'])}({same()} | 1)"),
            (kind == "int", lambda: f"new Pair({same()}, {self.value('long', below)}).first()"),
            (kind == "int", lambda: f"Integer.valueOf({same()}).intValue()"),
            (2 * (kind == "long" and self.method > 0), lambda: self.call(below)),
        )

    def call(self, depth: int) -> str:
        arguments = ", ".join(self.value(kind, depth) for kind in ("int", "long", "double"))
        return f"m{self.random.randrange(self.method)}({arguments}, box, ints)"

    def condition(self, depth: int) -> str:
        pick, kind = self.random.choice, self.random.choice([*TYPES, "int", "int"])
        return self.one_of(
            (8, lambda: f"{self.value(kind, depth)} {pick('< <= > >= == !='.split())} {self.value(kind, depth)}"),
            (2, lambda: f"(i0 & {pick([1, 6, 48, 512])}) == 0"),
            (2, lambda: f"thing instanceof {pick(['Box', 'Cube', 'Shape', 'String'])}"),
            (1, lambda: pick(["thing == null", "box.next != null", "box == other"])),
            (2 * (depth > 0), lambda: f"!({self.condition(depth - 1)} {pick(['&&', '||'])} {self.condition(0)})"),
        )

    def loop(self, depth: int) -> str:
        counter, pick = self.fresh("k"), self.random.choice
        header = pick(
            [
                f"int {counter} = 0; {counter} < ints.length; {counter}++",
                f"int {counter} = 0; {counter} < (i1 & 7); {counter}++",
                f"int {counter} = 7; {counter} >= 0; {counter} -= 2",
                f"int {counter} = i2 & 3; {counter} <= (i0 >> 6 & 1) + 7; {counter} += 3",
            ]
        )
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"for ({header}) {body}"

    def switch(self, depth: int) -> str:
        keys = self.random.sample(range(self.random.choice([8, 16, 3000])), self.random.randint(2, 7))
        cases = "".join(f"case {key}: {self.block(depth - 2)} {self.random.choice(['break;', ''])}\n" for key in keys)
        return f"switch ({self.value('int', 1)} & {self.random.choice([7, 15, 4095])}) {{ {cases} default: i1++; }}"

    def attempt(self, depth: int) -> str:
        caught = self.random.choice(["ArithmeticException", "Failure", "RuntimeException", "NullPointerException"])
        ending = self.random.choice(["", f" finally {{ l1 += {self.value('int', 0)}; }}"])
        return f"try {self.block(depth - 1)} catch ({caught} {self.fresh('e')}) {self.block(depth - 2)}{ending}"

    def statement(self, depth: int) -> str:
        pick, kind, nested = self.random.choice, self.random.choice([*TYPES, "int", "long"]), depth > 0
        rarely = f"if (({self.value('int', 1)} & 15) == 9)"
        return self.one_of(
            (10, lambda: f"{self.place(kind, 2)} {pick(['+=', '-=', '*='])} {self.value(kind, 3)};"),
            (4, lambda: f"{kind[0]}{self.random.randrange(VARIABLES)} = {self.value(kind, 3)};"),
            (2, lambda: f"thing = pick({self.value('int', 1)} & 15);"),
            (2, lambda: pick(["other = new Box(i1);", "box.next = other;", "other = box;", "box = new Cube(i2);"])),
            (1, lambda: f"{rarely} {pick(['other = (Box) thing;', 'other = box.next;', 'throw new Failure();'])}"),
            (1, lambda: pick(["ints = ints.clone();", "System.arraycopy(ints, i0 & 3, ints, i1 & 3, i2 & 5);"])),
            (1, lambda: f"{rarely} {pick(['break;', 'continue;']) if self.counters else 'return l2;'}"),
            (4 * nested, lambda: f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 2)}"),
            (3 * nested * (len(self.counters) < 2), lambda: self.loop(depth)),
            (nested, lambda: self.switch(depth)),
            (2 * nested, lambda: self.attempt(depth)),
            (nested, lambda: f"synchronized ({pick(['box', 'shared', 'ints'])}) {self.block(depth - 1)}"),
        )

    def block(self, depth: int) -> str:
        return "{\n" + "".join(self.statement(depth) + "\n" for _ in range(self.random.randint(1, 3))) + "}"

    def method_text(self) -> str:
        lines = [
            f"static {self.random.choice(['', '', 'synchronized'])} long m{self.method}"
            "(int first, long second, double third, Box box, int[] ints) {",
            "if (--fuel < 0) return first;",
            "Box other = new Box(first); Object thing = pick(first & 15);",
            *(f"{kind}[] {kind}s = new {kind}[8];" for kind in ARRAYS if kind != "int"),
        ]
        for kind in TYPES:
            seeds = ["first", "second", "third", "(first + 1)"]
            lines += [f"{kind} {kind[0]}{index} = ({kind}) {seed};" for index, seed in enumerate(seeds)]
        lines += [self.statement(3) for _ in range(self.random.choice([1, 2, 4, 8]))]
        floats = "Double.doubleToLongBits(f0 + f1 + d0 + d2)"
        return "\n".join([*lines, f"return i0 + i1 * 3 + i2 + l0 + l1 * 5 + bytes[1] + chars[2] + {floats};", "}\n"])

    def program(self) -> str:
        text = PROLOGUE
        for self.method in range(METHODS):
            text += self.method_text()
        cases = "".join(f"case {n} -> m{n}(first, second, third, new Box(3), new int[8]);\n" for n in range(METHODS))
        text += "static long run(int method, int first, long second, double third) {\n"
        return text + f"return switch (method) {{ {cases} default -> 0; }};\n}}\n" + EPILOGUE % METHODS


def program_for(seed: int) -> str:
    return Writer(seed).program()


if __name__ == "__main__":
    print(program_for(int(sys.argv[1])))
