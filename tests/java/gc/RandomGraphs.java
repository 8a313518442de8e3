// options: -Xmx96m
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.SplittableRandom;

/** Threads rewire seeded random graphs of objects of all sizes. Each node records whom it should point to. */
public class RandomGraphs {
    static final class Node {
        final int id;
        final Node[] edges;
        final int[] edgeIds;
        final byte[] payload;
        int hash;

        Node(int id, SplittableRandom random) {
            this.id = id;
            edges = new Node[random.nextInt(3000) == 0 ? 33_000 + random.nextInt(50_000) : 1 + random.nextInt(4)];
            edgeIds = new int[edges.length];
            payload = new byte[1 + random.nextInt(random.nextInt(1000) == 0 ? 300_000 : 40)];
            Expect.that(payload[0] == 0 && payload[payload.length - 1] == 0, "new memory is zero");
            payload[0] = payload[payload.length - 1] = (byte) id;
        }

        void link(int index, Node target) {
            edges[index] = target;
            edgeIds[index] = target == null ? 0 : target.id;
        }

        void check() {
            Expect.that(payload[0] == (byte) id && payload[payload.length - 1] == (byte) id, "payload");
            Expect.that(hash == 0 || hash == hashCode(), "identity hash");
            for (int i = 0; i < edges.length; i++) {
                Expect.that(edgeIds[i] == (edges[i] == null ? 0 : edges[i].id), "edge");
            }
        }
    }

    static void checkAll(Node[] roots) {
        BitSet seen = new BitSet();
        ArrayDeque<Node[]> unvisited = new ArrayDeque<>();
        for (Node[] nodes = roots; nodes != null; nodes = unvisited.poll()) {
            for (Node node : nodes) {
                if (node != null && !seen.get(node.id)) {
                    seen.set(node.id);
                    node.check();
                    unvisited.add(node.edges);
                }
            }
        }
        Expect.that(seen.cardinality() > 1000, "the graph is not trivial");
    }

    static void mutate(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Node[] roots = new Node[6000];
        for (int id = 1; id <= 150_000; id++) {
            Node node = new Node(id, random);
            if (random.nextInt(8) == 0) {
                node.hash = node.hashCode();
            }
            Node other = roots[random.nextInt(roots.length)];
            if (other != null && random.nextInt(3) == 0) {
                other.link(random.nextInt(other.edges.length), node);
            } else {
                node.link(0, random.nextInt(3) == 0 ? other : null);
                roots[random.nextInt(roots.length)] = node;
            }
            if (id % 30_000 == 0) {
                if (random.nextBoolean()) {
                    System.gc();
                }
                checkAll(roots);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Crew.run(3, RandomGraphs::mutate);
    }
}
